//! Has a term's share of a corpus's health talk grown by more than chance?
//!
//! If it has not, its uses fall before and after a date as all terms' uses do. So the test is a binomial one.

use std::f64::consts::TAU;

/// The share of the terms called rising that may be so by chance.
const FALSE_DISCOVERY_RATE: f64 = 0.05;
/// In a large corpus, a drift that nobody would notice is significant too.
const MIN_GROWTH: f64 = 1.5;
/// Terms are ordered by the growth that they have at least, at this many standard errors.
const CAUTION: f64 = 2.0;

/// A count, in two parts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split {
    pub before: f64,
    pub since: f64,
}

impl Split {
    fn total(self) -> f64 {
        self.before + self.since
    }

    fn odds(self) -> f64 {
        self.since / self.before
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rise {
    /// Its share since the date, over its share before.
    pub growth: f64,
    /// The growth that even a cautious reading of the counts leaves.
    pub least_growth: f64,
    p_value: f64,
}

impl Rise {
    /// None if the term has not grown enough to matter.
    pub fn of(term: Split, all_terms: Split) -> Option<Rise> {
        if term.since < 1.0 || all_terms.before < 1.0 || all_terms.since < 1.0 {
            return None;
        }
        // Half a use stands in for a term that nobody used before.
        let growth = term.since / term.before.max(0.5) / all_terms.odds();
        let is_ahead = term.since * all_terms.before > term.before * all_terms.since;
        (is_ahead && growth >= MIN_GROWTH).then(|| {
            let least_share = wilson_lower_bound(term);
            let least_growth = least_share / (1.0 - least_share) / all_terms.odds();
            Rise { growth, least_growth, p_value: binomial_tail(term, all_terms.since / all_terms.total()) }
        })
    }
}

/// The least share that `since` plausibly has (Wilson, 1927).
fn wilson_lower_bound(count: Split) -> f64 {
    let square = CAUTION * CAUTION;
    let margin = CAUTION * (count.since * count.before / count.total() + square / 4.0).sqrt();
    (count.since + square / 2.0 - margin) / (count.total() + square)
}

/// A close upper bound on the chance of at least so many `since`, which must be more than expected. Counts need not be whole.
fn binomial_tail(count: Split, expected_share: f64) -> f64 {
    let surprise = |part: f64, share: f64| if part > 0.0 { part * (part / count.total() / share).ln() } else { 0.0 };
    let chernoff = (-surprise(count.since, expected_share) - surprise(count.before, 1.0 - expected_share)).exp();
    // By Stirling's formula, and since the tail falls faster than a geometric series.
    let exactly_so_many = chernoff / (TAU * count.since * count.before / count.total()).sqrt();
    let ratio = count.before / (count.since + 1.0) * expected_share / (1.0 - expected_share);
    chernoff.min(exactly_so_many / (1.0 - ratio))
}

/// Keeps the rises that are significant among so many tests (Benjamini and Hochberg, 1995).
pub fn keep_significant<T>(rises: &mut Vec<(T, Rise)>, tests: usize) {
    rises.sort_by(|(_, a), (_, b)| a.p_value.total_cmp(&b.p_value));
    let passes = |&rank: &usize| rises[rank - 1].1.p_value <= FALSE_DISCOVERY_RATE * rank as f64 / tests as f64;
    rises.truncate((1..=rises.len()).rfind(passes).unwrap_or(0));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_is_at_least_the_exact_one_and_close_to_it() {
        for (since, before, share) in [(5, 0, 0.25), (9, 1, 0.3), (12, 8, 0.2), (60, 40, 0.4), (4, 90, 0.005)] {
            let total = since + before;
            let exactly = |count: i32| {
                let ways: f64 = (0..count).map(|at| f64::from(total - at) / f64::from(at + 1)).product();
                ways * f64::powi(share, count) * f64::powi(1.0 - share, total - count)
            };
            let exact: f64 = (since..=total).map(exactly).sum();
            let bound = binomial_tail(Split { before: before.into(), since: since.into() }, share);
            assert!((0.999..1.2).contains(&(bound / exact)), "{since} of {total}: {bound} for {exact}");
        }
    }

    #[test]
    fn keeping_up_with_a_growing_forum_is_no_rise() {
        let forum = Split { before: 1000.0, since: 9000.0 };
        assert!(Rise::of(Split { before: 10.0, since: 90.0 }, forum).is_none());
        assert_eq!(Rise::of(Split { before: 10.0, since: 360.0 }, forum).unwrap().growth, 4.0);
    }
}
