//! He et al., section 3.3.4: repeated random 70/30 splits.

use super::measures::{at_percent, hits, mean_and_deviation};
use super::{Experiment, Results, Series, Table};
use crate::ml::mix;
use crate::text::Family;

const HELD_OUT_PERCENT: u64 = 30;
/// `percent` is the length of the list, as a percentage of the held-out terms that the corpus has.
const COLUMNS: [&str; 7] = ["percent", "precision", "recall", "f_half", "precision_sd", "held_out_terms", "candidates"];

pub fn is_held_out(family: Family, seed: u32, split: u32) -> bool {
    (mix(mix(seed.into(), split.into()), family.0) >> 32) % 100 < HELD_OUT_PERCENT
}

fn step(series: &Series, percent: usize) -> [f64; COLUMNS.len()] {
    let measured: Vec<_> =
        series.folds.iter().map(|list| (at_percent(list, percent), hits(list), list.len())).collect();
    let [[precision, deviation], [recall, _], [f_half, _]] =
        [0, 1, 2].map(|at| mean_and_deviation(measured.iter().map(|fold| fold.0[at])));
    let [terms, _] = mean_and_deviation(measured.iter().map(|fold| fold.1 as f64));
    let [candidates, _] = mean_and_deviation(measured.iter().map(|fold| fold.2 as f64));
    [percent as f64, precision, recall, f_half, deviation, terms, candidates]
}

pub(super) fn run(experiment: &Experiment) -> anyhow::Result<Results> {
    let all = experiment.recovery(|family, split| is_held_out(family, experiment.corpus.parameters.seed, split))?;
    let table = |first: usize, every: usize| {
        let steps = all
            .iter()
            .flat_map(|series| (first..=200).step_by(every).map(move |percent| (&series.name, step(series, percent))));
        Table::new(COLUMNS, steps)
    };
    Ok(Results { table: table(50, 25), curves: table(5, 5) })
}
