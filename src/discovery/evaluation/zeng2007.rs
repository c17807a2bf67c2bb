//! Zeng et al.: ROC curves and the c-statistic against master votes.
//!
//! The paper scores its regression on the votes that it was fitted to. Here each vote is scored in a fold that knows
//! neither it nor its family, and the folds' scores are pooled.

use anyhow::ensure;
use foldhash::HashSet;

use super::measures::{area, hits, roc};
use super::{Experiment, Judged, Results, Series, Table};
use crate::discovery::ranking::enough_votes;
use crate::text::Family;

pub(super) fn run(experiment: &Experiment) -> anyhow::Result<Results> {
    let (mut knowledge, votes) = (experiment.knowledge, experiment.knowledge.votes());
    // Scores are pooled, so `logistic` must fit to the votes in every fold or in none.
    if enough_votes(experiment.table, knowledge).is_some() {
        knowledge.min_votes = 1;
    }
    let experiment = &Experiment { knowledge, ..*experiment };
    let families: HashSet<Family> = votes.keys().map(|key| Family::of_key(key)).collect();
    let is_held = |family, fold| families.contains(&family) && experiment.fold_of(family) == fold;
    let pool = |series: Series| {
        let mut list: Judged = series.folds.concat();
        list.sort_by(|a, b| b.0.total_cmp(&a.0));
        (series.name, [list])
    };
    let all =
        experiment.series(is_held, |key, family, fold| votes.get(key).copied().filter(|_| is_held(family, fold)))?;
    let all: Vec<_> = all.into_iter().map(pool).collect();
    ensure!(
        all.iter().all(|(_, [list])| (1..list.len()).contains(&hits(list))),
        "the corpus's candidates must include an accepted and a rejected term; review some suggestions, or give `labels`"
    );
    let measure = |list: &Judged| {
        [
            area(&roc(list)),
            hits(list) as f64,
            (list.len() - hits(list)) as f64,
            votes.len().saturating_sub(list.len()) as f64,
        ]
    };
    Ok(Results {
        table: Table::new(
            ["c_statistic", "accepted", "rejected", "not_candidates"],
            all.iter().map(|(name, [list])| (name, measure(list))),
        ),
        curves: Table::of_roc_curves(all.iter().map(|(name, lists)| (name, &lists[..]))),
    })
}
