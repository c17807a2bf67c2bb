//! Mujib et al., section VII: k-fold cross-validation over the vocabulary.

use super::measures::{area, hits, mean_and_deviation, roc};
use super::{Experiment, Judged, Results, Series, Table};

/// Table III, in its order.
const COLUMNS: [&str; 8] = [
    "auc",
    "auc_sd",
    "optimal_length",
    "optimal_length_sd",
    "precision_at_optimal",
    "max_precision",
    "length_at_max_precision",
    "precision_at_100",
];

/// The area; the length that maximises TPR − FPR, and its precision; the greatest precision, and the longest list that
/// has it; the precision at 100.
fn measure(list: &Judged) -> [f64; 6] {
    let (terms, others) = (hits(list) as f64, (list.len() - hits(list)) as f64);
    let mut found = 0.0;
    let tops: Vec<(f64, f64)> = (1..)
        .zip(list)
        .map(|(length, &(_, is_term))| {
            (f64::from(length), {
                found += f64::from(is_term);
                found
            })
        })
        .collect();
    let best = |merit: &dyn Fn(f64, f64) -> f64| {
        let (length, found) =
            tops.iter().copied().max_by(|a, b| merit(a.0, a.1).total_cmp(&merit(b.0, b.1))).unwrap_or_default();
        (length, found / length)
    };
    let (optimal, precise) =
        (best(&|length, found| found / terms - (length - found) / others), best(&|length, found| found / length));
    [area(&roc(list)), optimal.0, optimal.1, precise.1, precise.0, hits(&list[..list.len().min(100)]) as f64 / 100.0]
}

fn summarise(series: &Series) -> [f64; COLUMNS.len()] {
    let folds: Vec<_> = series.folds.iter().map(measure).collect();
    let [auc, length, precision, most, length_at_most, at_100] =
        std::array::from_fn(|at| mean_and_deviation(folds.iter().map(|fold| fold[at])));
    [auc[0], auc[1], length[0], length[1], precision[0], most[0], length_at_most[0], at_100[0]]
}

pub(super) fn run(experiment: &Experiment) -> anyhow::Result<Results> {
    let all = experiment.recovery(|family, fold| experiment.fold_of(family) == fold)?;
    Ok(Results {
        table: Table::new(COLUMNS, all.iter().map(|series| (&series.name, summarise(series)))),
        curves: Table::of_roc_curves(all.iter().map(|series| (&series.name, &series.folds[..]))),
    })
}

#[test]
fn the_measures_of_a_small_list() {
    let list = [false, true, true, false, false, false].into_iter().zip([6.0, 5.0, 4.0, 3.0, 2.0, 1.0]);
    assert_eq!(
        measure(&list.map(|(is_term, score)| (score, is_term)).collect()),
        [0.75, 3.0, 2.0 / 3.0, 2.0 / 3.0, 3.0, 0.02]
    );
}
