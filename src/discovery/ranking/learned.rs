//! `learned`: does this phrase look like the vocabulary's terms? Boosted trees on the seeds against the rest.

use super::profile::Profiles;
use super::simiterm::Features;
use super::{PhraseClass, Ranker, RankingContext, Scores};
use crate::discovery::mining::PhraseId;
use crate::ml::algebra::{row, sigmoid};
use crate::ml::{FeatureTable, Forest, Trees, cross_fit, mix};

/// Folds hold whole families, and no phrase is scored by a model that saw its family.
const FOLDS: u64 = 3;
/// More rows than this would make the fit slower, and no better.
const MAX_ROWS: usize = 24_000;
/// Of a phrase's corpus vector. The later dimensions are mostly noise.
const VECTOR_DIMENSIONS: usize = 24;
const FOREST: Forest = Forest { trees: 100, depth: 5 };

pub struct Learned;

impl Ranker for Learned {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        let chances: Vec<f32> = seed_log_odds(context)?.into_iter().map(sigmoid).collect();
        Ok(chances.into())
    }
}

fn features(context: &RankingContext) -> anyhow::Result<FeatureTable> {
    let profiles = &Profiles::of(context)?.0;
    let columns = &Features::of(context)?.columns;
    let vectors = context.table.vectors(context.corpus)?;
    let dimensions: Vec<String> = (0..VECTOR_DIMENSIONS).map(|at| format!("corpus_vector_{at}")).collect();
    Ok(FeatureTable::new(context.table.phrases.len(), |id| {
        let of_simiterm = columns.iter().map(|column| (column.name.as_str(), column.values[id]));
        let of_vector = dimensions.iter().map(String::as_str).zip(row(vectors, id).iter().copied());
        profiles.row(id).chain(of_simiterm).chain(of_vector).collect()
    }))
}

/// For every phrase, the log-odds that a phrase like it is a seed.
fn seed_log_odds(context: &RankingContext) -> anyhow::Result<Vec<f32>> {
    let features = features(context)?;
    let hash = |id: PhraseId, purpose: u64| {
        mix(mix(purpose, context.corpus.parameters.seed.into()), context.table[id].family.0) >> 32
    };
    let folds: Vec<usize> = context.table.ids().map(|id| (hash(id, 0) % FOLDS) as usize).collect();
    cross_fit(&folds, |fitted, held_out| {
        context.corpus.progress.check()?;
        let mut sample: Vec<_> =
            fitted.iter().copied().filter(|&id| context.classes[id] != PhraseClass::Variant).collect();
        // Seeds are the rarer kind, so each is four times as likely to be drawn.
        sample.sort_by_cached_key(|&id| hash(id, 1) / if context.is_seed(id) { 4 } else { 1 });
        sample.truncate(MAX_ROWS);
        Trees::fit(&features, &sample, |id| context.is_seed(id), FOREST)?.score(&features, held_out)
    })
}
