//! Who used each term when, and which terms are rising.
//!
//! A job ranks its terms once for each period, so that any date can be asked for, and no count under the privacy floor
//! has to be kept.

mod activity;
mod rise;

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::health_terms::{HealthTerms, is_new_word};
use super::mining::{Authors, Calendar, History, PeriodUnit, PhraseId, histories};
use super::ranking::RankingContext;
use activity::{Activity, Baseline};
use rise::{Rise, keep_significant};

/// What is new is what the prior knows least, so a term is followed from this chance on.
const MIN_CHANCE: f32 = 0.25;
/// The counts of a term's documents on a day that a job may hold. They take about 200 MB.
const MAX_DAILY_COUNTS: usize = 8_000_000;
const MAX_RISING: usize = 500;
/// Unless a date is given, the latest periods that hold this share of the health talk are compared with the rest.
const RECENT_SHARE: f64 = 0.25;

pub const NO_TIMES: &str = "trends need the documents' times, and none of these has one. Give the corpus a column such \
                            as `time` or `created_at`, or name its column with time_field";

/// A period in which something was written.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Period {
    pub start: NaiveDate,
    /// How many people wrote anything. Null under the privacy floor.
    #[schema(required)]
    pub authors: Option<u32>,
}

/// How a job's time is cut up.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Periods {
    pub unit: PeriodUnit,
    /// Oldest first. Those in which nothing was written are left out.
    pub periods: Vec<Period>,
    /// From this day on, use is compared with the use before it.
    pub since: NaiveDate,
}

impl Periods {
    /// The place of the first period that counts as recent, which `since` then names. An error says what to change.
    pub fn choose(&mut self, since: Option<NaiveDate>) -> Result<usize, String> {
        let unit = self.unit;
        let [_, second, ..] = &self.periods[..] else {
            return Err("trends need documents of at least two days, and all of these are of one".to_owned());
        };
        let start = unit.start_of(since.unwrap_or(self.since));
        let place = self.periods.partition_point(|period| period.start < start);
        if place == 0 || place == self.periods.len() {
            let (first, last) = (second.start, self.periods[self.periods.len() - 1].start);
            return Err(format!(
                "since must leave a {unit} with documents on each side; choose a day from {first} to {last}"
            ));
        }
        self.since = self.periods[place].start;
        Ok(place)
    }
}

/// A term's use over time, in the form that is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TermHistory {
    pub term: String,
    pub is_known: bool,
    suggestion: Option<usize>,
    first_period: Option<u32>,
    /// The periods that reach the privacy floor, each with its authors.
    authors: Vec<(u32, u32)>,
}

/// A term's use over time.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Timeline {
    pub term: String,
    /// Whether the job's vocabulary has it.
    pub known: bool,
    /// Its id among the job's suggestions, if it is new.
    #[schema(required)]
    pub suggestion: Option<String>,
    /// The start of the period by which `min_authors` people had used it.
    #[schema(required)]
    pub first_used: Option<NaiveDate>,
    /// How many people used it in each of `periods`. Null where fewer than `min_authors` did, or nobody.
    pub authors: Vec<Option<u32>>,
}

impl TermHistory {
    pub fn timeline(&self, Periods { periods, .. }: &Periods) -> Timeline {
        let mut authors = vec![None; periods.len()];
        self.authors.iter().for_each(|&(period, count)| authors[period as usize] = Some(count));
        Timeline {
            term: self.term.clone(),
            known: self.is_known,
            suggestion: self.suggestion.map(|number| number.to_string()),
            first_used: self.first_period.map(|period| periods[period as usize].start),
            authors,
        }
    }
}

/// A term that is rising.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Trend {
    /// From 1, by the growth that its counts show beyond doubt.
    pub rank: u32,
    /// Its share of the health talk since the date, over its share before, apart from its busiest days.
    pub growth: f32,
    #[serde(flatten)]
    pub timeline: Timeline,
}

pub struct Trends {
    pub periods: Periods,
    pub terms: Vec<TermHistory>,
    /// For each period, the terms that have risen since its start, fastest first: places in `terms`, with their growth.
    pub rising: Vec<Vec<(usize, f32)>>,
}

/// The likely health terms, and the words that no dictionary has, as far as there is room for them.
fn followed_terms(context: &RankingContext, health: &HealthTerms, calendar: &Calendar) -> Vec<PhraseId> {
    let mut ids = context.by_reach(|id| health.chances[id] >= MIN_CHANCE || is_new_word(context, id));
    let mut daily_counts = 0;
    ids.retain(|&id| {
        daily_counts += calendar.days.len().min(context.table[id].evidence.documents as usize);
        daily_counts <= MAX_DAILY_COUNTS
    });
    ids
}

fn describe(context: &RankingContext, id: PhraseId, history: &History) -> TermHistory {
    let floor = context.corpus.parameters.min_authors;
    let mut so_far = Authors::default();
    let first = history.by_period.iter().find(|(_, authors)| {
        so_far.merge(authors);
        so_far.count() >= floor
    });
    let counts = history.by_period.iter().map(|(&period, authors)| (period, authors.count()));
    TermHistory {
        term: context.table[id].term.clone(),
        is_known: context.is_seed(id),
        suggestion: context.candidates.binary_search(&id).ok(),
        first_period: first.map(|(&period, _)| period),
        authors: counts.filter(|&(_, count)| count >= floor).collect(),
    }
}

/// Two digits say all that the counts can, and too little to give away one that is under the privacy floor.
fn round_growth(growth: f64) -> f32 {
    let step = 10f64.powf(growth.log10().floor() - 1.0);
    ((growth / step).round() * step) as f32
}

struct Ranker<'a> {
    context: &'a RankingContext<'a>,
    health: &'a HealthTerms,
    ids: &'a [PhraseId],
    baseline: Baseline<'a>,
    activities: Vec<Activity>,
}

impl Ranker<'_> {
    fn rising_since(&self, period: usize) -> Vec<(usize, f32)> {
        let rise = |(at, activity): (usize, &Activity)| {
            let (term, all_terms) = activity.split(&self.baseline, period);
            Some((at, Rise::of(term, all_terms)?))
        };
        let mut rises: Vec<_> = self.activities.iter().enumerate().filter_map(rise).collect();
        keep_significant(&mut rises, self.ids.len());
        let chance = |at: usize| self.health.chances[self.ids[at]];
        rises.sort_by(|(a, one), (b, other)| {
            other.least_growth.total_cmp(&one.least_growth).then(chance(*b).total_cmp(&chance(*a))).then(a.cmp(b))
        });
        let mut listed = Listed::default();
        let distinct = rises.into_iter().filter(|&(at, _)| listed.add(self.context, self.ids[at]));
        distinct.take(MAX_RISING).map(|(at, rise)| (at, round_growth(rise.growth))).collect()
    }
}

/// The phrases around a rising term rise with it, and so do its own words. Only the fastest of them is listed.
#[derive(Default)]
struct Listed {
    phrases: HashSet<PhraseId>,
    /// For each of their parts, the most authors of a listed phrase that holds it.
    parts: HashMap<PhraseId, u32>,
}

impl Listed {
    /// False if the phrase only echoes one that is listed.
    fn add(&mut self, context: &RankingContext, id: PhraseId) -> bool {
        let authors = context.table[id].evidence.authors();
        let parts = context.table.parts(id);
        let is_fragment = self.parts.get(&id).is_some_and(|&of_whole| 2 * of_whole >= authors);
        if is_fragment || parts.iter().any(|part| self.phrases.contains(part)) {
            return false;
        }
        for part in parts {
            let most = self.parts.entry(part).or_default();
            *most = authors.max(*most);
        }
        self.phrases.insert(id)
    }
}

impl Trends {
    /// None if no document has a time.
    pub fn of(context: &RankingContext, health: &HealthTerms) -> anyhow::Result<Option<Trends>> {
        let Some(calendar) = Calendar::of(context.corpus)? else { return Ok(None) };
        let ids = followed_terms(context, health, &calendar);
        let (whole, histories) = histories(context.corpus, context.table, &calendar, &ids)?;
        let baseline = Baseline::of(&calendar, &histories);

        let places = 0..calendar.starts.len();
        let is_enough = |&period: &usize| {
            let split = baseline.split(period);
            split.since >= RECENT_SHARE * (split.before + split.since)
        };
        let recent = places.clone().rfind(is_enough).unwrap_or(0).max(1).min(places.end - 1);
        let period = |(&start, authors): (&NaiveDate, &Authors)| Period {
            start,
            authors: Some(authors.count()).filter(|&count| count >= context.corpus.parameters.min_authors),
        };
        let periods = calendar.starts.iter().zip(whole.by_period.values()).map(period).collect();

        let activities = histories.par_iter().map(|history| baseline.activity(history)).collect();
        let ranker = Ranker { context, health, ids: &ids, baseline, activities };
        Ok(Some(Trends {
            periods: Periods { unit: calendar.unit, periods, since: calendar.starts[recent] },
            terms: ids.iter().zip(&histories).map(|(&id, history)| describe(context, id, history)).collect(),
            rising: places.into_par_iter().map(|period| ranker.rising_since(period)).collect(),
        }))
    }

    /// The terms that have risen since the start of a period.
    pub fn since(&self, period: usize) -> impl Iterator<Item = Trend> {
        let trend = |(&(at, growth), rank): (&(usize, f32), u32)| Trend {
            rank,
            growth,
            timeline: self.terms[at].timeline(&self.periods),
        };
        self.rising[period].iter().zip(1..).map(trend)
    }
}
