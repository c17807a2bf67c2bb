//! Times and counts, as people write them.

use chrono::{DateTime, NaiveDate, NaiveTime};

const ZONED: [&str; 3] = ["%Y-%m-%dT%H:%M:%S%.f%#z", "%Y-%m-%d %H:%M:%S%.f%#z", "%a %b %d %H:%M:%S %z %Y"];
const DATES: [&str; 9] =
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"];
const CLOCKS: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
/// The years 1970 to 2099, as a spreadsheet numbers their days.
const SPREADSHEET_DAYS: std::ops::Range<f64> = 25_569.0..73_051.0;

/// `1200`, `1,200`, `1.200` or, from a column that has gaps, `1200.0`.
pub(super) fn count(written: &str) -> Option<u32> {
    let groups: Vec<&str> =
        written.strip_suffix(".0").unwrap_or(written).split([',', '.', ' ', '\u{a0}', '\'']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    groups.concat().parse().ok().filter(|&count| is_grouped && count > 0 && !written.starts_with('0'))
}

/// `None` for what is no time, and for what could be two, such as `01/02/2024`. A time without a zone is UTC.
pub(super) fn unix_seconds(written: &str) -> Option<i64> {
    if let Ok(number) = written.parse::<f64>() {
        return from_number(number, written);
    }
    let zoned = DateTime::parse_from_rfc3339(written).or_else(|_| DateTime::parse_from_rfc2822(written)).ok();
    if let Some(time) = zoned.or_else(|| ZONED.iter().find_map(|form| DateTime::parse_from_str(written, form).ok())) {
        return Some(time.timestamp());
    }
    let mut readings = DATES.iter().filter_map(|form| {
        let (date, rest) = NaiveDate::parse_and_remainder(written, form).ok()?;
        let clock = match rest.trim_start_matches(['T', ',', ' ']).trim_end_matches("UTC").trim_end_matches(['Z', ' '])
        {
            "" => NaiveTime::MIN,
            rest => CLOCKS.iter().find_map(|form| NaiveTime::parse_from_str(rest, form).ok())?,
        };
        // A year of two digits could be any of the three numbers.
        (chrono::Datelike::year(&date) >= 1900).then(|| date.and_time(clock).and_utc().timestamp())
    });
    let first = readings.next()?;
    readings.all(|other| other == first).then_some(first)
}

fn from_number(number: f64, written: &str) -> Option<i64> {
    if written.len() == "20240131".len()
        && let Ok(date) = NaiveDate::parse_from_str(written, "%Y%m%d")
    {
        return Some(date.and_time(NaiveTime::MIN).and_utc().timestamp());
    }
    if SPREADSHEET_DAYS.contains(&number) {
        return Some(((number - SPREADSHEET_DAYS.start) * 86_400.0).round() as i64);
    }
    // Seconds, or thousandths, millionths or billionths of them: only one gives a year from 1973 to 2128.
    [1.0, 1e3, 1e6, 1e9].iter().map(|unit| number / unit).find(|seconds| (1e8..5e9).contains(seconds)).map(|s| s as i64)
}
