//! `learned`: does this phrase look like the vocabulary's terms? Boosted trees on the seeds against the rest.

use ndarray::Array2;

use super::{PhraseClass, Ranker, RankingContext, Scores, profile};
use crate::discovery::mining::PhraseId;
use crate::ml::algebra::{fill_rows, row, sigmoid};
use crate::ml::mix;
use crate::ml::{Trees, cross_fit};

/// Folds hold whole families, and no phrase is scored by a model that saw its family.
const FOLDS: u64 = 3;
/// More rows than this would make the fit slower, and no better.
const MAX_ROWS: usize = 24_000;
const VECTOR_DIMENSIONS: usize = 24;

pub struct Learned;

impl Ranker for Learned {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        Ok(context.likeness()?.iter().map(|&log_odds| sigmoid(log_odds)).collect::<Vec<_>>().into())
    }
}

fn features(context: &RankingContext) -> anyhow::Result<Array2<f32>> {
    let (profiles, columns, vectors) =
        (context.profiles()?, &context.features()?.columns, context.table.vectors(context.corpus)?);
    Ok(fill_rows(profiles.nrows(), profile::WIDTH + columns.len() + VECTOR_DIMENSIONS, |id, features| {
        let values = row(profiles, id).iter().copied().chain(columns.iter().map(|column| column.values[id]));
        features
            .iter_mut()
            .zip(values.chain(row(vectors, id).iter().copied()))
            .for_each(|(feature, value)| *feature = value);
    }))
}

/// For every phrase, the log-odds that a phrase like it is a seed.
pub(super) fn likeness(context: &RankingContext) -> anyhow::Result<Vec<f32>> {
    let features = features(context)?;
    let hash = |id: PhraseId, purpose: u64| {
        mix(mix(purpose, context.corpus.parameters.seed.into()), context.table[id].family.0) >> 32
    };
    let folds: Vec<usize> = context.table.ids().map(|id| (hash(id, 0) % FOLDS) as usize).collect();
    let fit = |ids: &[PhraseId]| {
        context.corpus.progress.check()?;
        let mut ids: Vec<_> = ids.iter().copied().filter(|&id| context.classes[id] != PhraseClass::Variant).collect();
        // Seeds are the rarer kind, so a sample favours them.
        ids.sort_by_cached_key(|&id| hash(id, 1) >> if context.is_seed(id) { 2 } else { 0 });
        ids.truncate(MAX_ROWS);
        Trees::fit(&features, &ids, |id| context.is_seed(id), 100, 5)
    };
    cross_fit(&folds, fit, |trees, ids| trees.score(&features, ids))
}
