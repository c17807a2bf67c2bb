//! The periods into which a corpus's time is cut. All days are UTC.

use std::collections::BTreeSet;

use chrono::{DateTime, Datelike, NaiveDate, Weekday};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{Corpus, Round, Shard};

/// A corpus takes the longest of months, weeks and days of which it spans about this many.
const MIN_PERIODS: i64 = 6;
/// Fifty years. More months than this come only from wrong times.
const MAX_MONTHS: usize = 600;

/// How long a period is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PeriodUnit {
    Day,
    Week,
    Month,
    Year,
}

impl PeriodUnit {
    /// The first day of the period that a day is in.
    pub fn start_of(self, day: NaiveDate) -> NaiveDate {
        let start = match self {
            PeriodUnit::Day => Some(day),
            PeriodUnit::Week => day.week(Weekday::Mon).checked_first_day(),
            PeriodUnit::Month => day.with_day(1),
            PeriodUnit::Year => day.with_ordinal(1),
        };
        start.unwrap_or(day)
    }
}

pub fn day_of(unix_seconds: i64) -> Option<NaiveDate> {
    DateTime::from_timestamp(unix_seconds, 0).map(|time| time.date_naive())
}

#[derive(Serialize, Deserialize)]
pub struct FindDays;

impl Round for FindDays {
    const NAME: &'static str = "find days";
    type Total = HashSet<NaiveDate>;

    fn run(&self, shard: &Shard) -> Self::Total {
        let posts = shard.sentences.chunk_by(|a, b| a.document == b.document);
        posts.filter_map(|sentences| day_of(shard.source(&sentences[0]).time?)).collect()
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        total.extend(part);
    }

    fn bytes(total: &Self::Total) -> usize {
        total.capacity() * size_of::<NaiveDate>()
    }
}

/// Only the days and periods in which something was written are listed, each oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calendar {
    pub unit: PeriodUnit,
    pub days: Vec<NaiveDate>,
    /// The first day of each period.
    pub starts: Vec<NaiveDate>,
}

impl Calendar {
    /// None if no document has a time.
    pub fn of(corpus: &Corpus) -> anyhow::Result<Option<Calendar>> {
        Ok(Calendar::of_days(corpus.run(&FindDays)?.into_iter().collect()))
    }

    fn of_days(days: BTreeSet<NaiveDate>) -> Option<Calendar> {
        let span = *days.last()? - *days.first()?;
        let starts = |unit: PeriodUnit| days.iter().map(|&day| unit.start_of(day)).collect::<BTreeSet<_>>();
        let unit = match span.num_days() / MIN_PERIODS {
            ..7 => PeriodUnit::Day,
            7..28 => PeriodUnit::Week,
            _ if starts(PeriodUnit::Month).len() <= MAX_MONTHS => PeriodUnit::Month,
            _ => PeriodUnit::Year,
        };
        Some(Calendar { unit, starts: starts(unit).into_iter().collect(), days: days.into_iter().collect() })
    }

    /// The place among `starts` of the period of a day, which is given by its place among `days`.
    pub fn period_of(&self, day: usize) -> usize {
        self.starts.partition_point(|&start| start <= self.days[day]) - 1
    }
}

#[test]
fn the_unit_follows_the_span_and_empty_periods_are_left_out() {
    let calendar = |days: &[&str]| Calendar::of_days(days.iter().map(|day| day.parse().unwrap()).collect()).unwrap();
    assert_eq!(calendar(&["2024-03-01", "2024-03-31"]).unit, PeriodUnit::Day);
    let weeks = calendar(&["2024-03-03", "2024-03-04", "2024-03-10", "2024-06-01"]);
    assert_eq!(
        Vec::from_iter(weeks.starts.iter().map(ToString::to_string)),
        ["2024-02-26", "2024-03-04", "2024-05-27"]
    );
    assert_eq!([0, 1, 2, 3].map(|day| weeks.period_of(day)), [0, 1, 1, 2]);
    let months = calendar(&["1970-01-01", "2024-02-29"]);
    assert_eq!((months.unit, months.starts.len()), (PeriodUnit::Month, 2));
}
