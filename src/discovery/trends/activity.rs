//! What the test for a rise counts of a term, and of all terms together.
//!
//! A person counts once, however often they write. And a term's busiest few days are left out, since one thread or one
//! piece of news can fill those.

use std::ops::Range;

use super::rise::Split;
use crate::discovery::mining::{Authors, Calendar, History, PeriodUnit};

/// Most of a thread is written within this many days.
const BURST_DAYS: i64 = 3;

/// All followed terms together. It grows with the forum, and with the length of its posts.
pub struct Baseline<'a> {
    calendar: &'a Calendar,
    /// Authors, summed over the terms, of the periods before each; and last of all periods.
    authors_before: Vec<f64>,
    /// Documents, summed over the terms.
    documents_by_period: Vec<f64>,
    documents_by_day: Vec<f64>,
}

pub struct Activity {
    /// The authors in the periods before each period that has any, and last in all.
    authors_before: Vec<f64>,
    periods: Vec<usize>,
    /// What the baseline has in the days that are left out, each with its period.
    left_out: Vec<(usize, f64)>,
}

fn running_totals(counts: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let totals = counts.into_iter().scan(0.0, |total, count| {
        *total += count;
        Some(*total)
    });
    std::iter::once(0.0).chain(totals).collect()
}

fn split_at(running_totals: &[f64], place: usize) -> Split {
    let before = running_totals[place];
    Split { before, since: running_totals[running_totals.len() - 1] - before }
}

impl<'a> Baseline<'a> {
    pub fn of(calendar: &'a Calendar, histories: &[History]) -> Baseline<'a> {
        let mut authors_by_period = vec![0.0; calendar.starts.len()];
        let mut documents_by_period = vec![0.0; calendar.starts.len()];
        let mut documents_by_day = vec![0.0; calendar.days.len()];
        for history in histories {
            for (&period, authors) in &history.by_period {
                authors_by_period[period as usize] += f64::from(authors.count());
                documents_by_period[period as usize] += f64::from(authors.documents());
            }
            for (&day, &documents) in &history.documents_by_day {
                documents_by_day[day as usize] += f64::from(documents);
            }
        }
        Baseline { calendar, authors_before: running_totals(authors_by_period), documents_by_period, documents_by_day }
    }

    pub fn split(&self, period: usize) -> Split {
        split_at(&self.authors_before, period)
    }

    /// The days in which a term is furthest above its usual share, as places in the calendar.
    fn burst(&self, history: &History) -> Range<usize> {
        let days = &self.calendar.days;
        // Where periods are days, three would be a large part of the corpus.
        let length = if self.calendar.unit == PeriodUnit::Day { 1 } else { BURST_DAYS };
        let documents = |span: &Range<usize>| {
            let within = history.documents_by_day.range(span.start as u32..span.end as u32);
            within.map(|(_, &documents)| f64::from(documents)).sum::<f64>()
        };
        let usual_share = documents(&(0..days.len())) / self.documents_by_period.iter().sum::<f64>();
        let from = |&first: &u32| {
            let first = first as usize;
            let count = days[first..].iter().take_while(|&&day| (day - days[first]).num_days() < length).count();
            let span = first..first + count;
            (documents(&span) - usual_share * self.documents_by_day[span.clone()].iter().sum::<f64>(), span)
        };
        let busiest = history.documents_by_day.keys().map(from).max_by(|a, b| a.0.total_cmp(&b.0));
        busiest.map_or(0..0, |(_, span)| span)
    }

    pub fn activity(&self, history: &History) -> Activity {
        let burst = self.burst(history);
        let mut everyone = Authors::default();
        history.by_period.values().for_each(|authors| everyone.merge(authors));
        let appearances: u32 = history.by_period.values().map(Authors::count).sum();
        let weight = f64::from(everyone.count()) / f64::from(appearances);

        let outside_burst = |(&period, authors): (&u32, &Authors)| {
            let days = history.documents_by_day.range(burst.start as u32..burst.end as u32);
            let in_period = days.filter(|&(&day, _)| self.calendar.period_of(day as usize) == period as usize);
            let in_burst: u32 = in_period.map(|(_, &documents)| documents).sum();
            weight * f64::from(authors.count()) * (1.0 - f64::from(in_burst) / f64::from(authors.documents()))
        };
        let baseline_of = |day: usize| {
            let period = self.calendar.period_of(day);
            let authors = self.authors_before[period + 1] - self.authors_before[period];
            (period, authors * self.documents_by_day[day] / self.documents_by_period[period].max(1.0))
        };
        Activity {
            authors_before: running_totals(history.by_period.iter().map(outside_burst)),
            periods: history.by_period.keys().map(|&period| period as usize).collect(),
            left_out: burst.map(baseline_of).collect(),
        }
    }
}

impl Activity {
    /// The term's count and the baseline's, before a period and from it on.
    pub fn split(&self, baseline: &Baseline, period: usize) -> (Split, Split) {
        let mut all_terms = baseline.split(period);
        for &(other, authors) in &self.left_out {
            *(if other < period { &mut all_terms.before } else { &mut all_terms.since }) -= authors;
        }
        (split_at(&self.authors_before, self.periods.partition_point(|&other| other < period)), all_terms)
    }
}
