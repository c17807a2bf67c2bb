//! Measures of one ranked list of scores and truths, best first.

type List<'a> = &'a [(f32, bool)];

pub fn hits(list: List) -> usize {
    list.iter().filter(|(_, is_term)| *is_term).count()
}

/// Precision, recall and F0.5 of the top of a list, as long as a percentage of the terms in all of it.
pub fn at_percent(list: List, percent: usize) -> [f64; 3] {
    let terms = hits(list);
    let top = &list[..((terms * percent + 50) / 100).clamp(1, list.len())];
    let (precision, recall) = (hits(top) as f64 / top.len() as f64, hits(top) as f64 / terms as f64);
    [precision, recall, if precision > 0.0 { 1.25 * precision * recall / (0.25 * precision + recall) } else { 0.0 }]
}

/// The false and true positive rates at each distinct score, from (0, 0) to (1, 1).
pub fn roc(list: List) -> Vec<[f64; 2]> {
    let totals = [list.len() - hits(list), hits(list)];
    let steps = list.chunk_by(|a, b| a.0 == b.0).scan([0, 0], |seen, tied| {
        *seen = [seen[0] + tied.len() - hits(tied), seen[1] + hits(tied)];
        Some([0, 1].map(|kind| seen[kind] as f64 / totals[kind] as f64))
    });
    [[0.0, 0.0]].into_iter().chain(steps).collect()
}

/// The area under the ROC curve, which is the c-statistic: the share of concordant pairs, with ties as half.
pub fn area(roc: &[[f64; 2]]) -> f64 {
    roc.windows(2).map(|step| (step[1][0] - step[0][0]) * (step[0][1] + step[1][1]) / 2.0).sum()
}

/// The true positive rate of a curve at a false positive rate.
pub fn true_rate_at(roc: &[[f64; 2]], false_rate: f64) -> f64 {
    let after = roc.partition_point(|point| point[0] <= false_rate);
    let (from, Some(to)) = (roc[after - 1], roc.get(after)) else { return 1.0 };
    from[1] + (to[1] - from[1]) * (false_rate - from[0]) / (to[0] - from[0])
}

/// The mean, and the sample standard deviation.
pub fn mean_and_deviation(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let values: Vec<f64> = values.collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    [mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1).max(1) as f64).sqrt()]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn precision_recall_and_f_at_half_the_terms() {
        let list = [true, false, true, true, false, true].map(|is_term| (0.0, is_term));
        assert_eq!(at_percent(&list, 50), [0.5, 0.25, 1.25 * 0.125 / 0.375]);
        assert_eq!(at_percent(&list, 200)[..2], [4.0 / 6.0, 1.0]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(128))]
        #[test]
        fn the_area_is_zengs_c_statistic(drawn in prop::collection::vec((0..5u8, any::<bool>()), 0..30)) {
            let mut list: Vec<(f32, bool)> = drawn.into_iter().chain([(2, true), (2, false)]).map(|(s, t)| (s.into(), t)).collect();
            list.sort_by(|a, b| b.0.total_cmp(&a.0));
            let pairs: Vec<_> = list.iter().filter(|yes| yes.1).flat_map(|yes| list.iter().filter(|no| !no.1).map(|no| yes.0 - no.0)).collect();
            let (concordant, tied) = (pairs.iter().filter(|&&gap| gap > 0.0).count(), pairs.iter().filter(|&&gap| gap == 0.0).count());
            prop_assert!((area(&roc(&list)) - (concordant as f64 + 0.5 * tied as f64) / pairs.len() as f64).abs() < 1e-9);
        }
    }
}
