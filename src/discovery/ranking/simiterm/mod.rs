//! simiTerm (He et al. 2017): cluster the seeds by their features, and rank candidates by the nearest centre.

mod affixes;
mod clustering;
mod features;

pub use clustering::{Cluster, Clustering, Space, nearest_centres};
pub use features::Features;

use super::{Ranker, RankingContext, Scores};
use crate::discovery::mining::{Phrase, PhraseId};

pub struct SimiTerm;

impl Ranker for SimiTerm {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        Ok(by_nearness(context, Clustering::of(context)?).into())
    }
}

/// He et al. drop phrases that have no noun, a digit at an edge, or fewer than five uses.
fn is_dropped(phrase: &Phrase) -> bool {
    !phrase.has_noun()
        || phrase.frequency() < 5
        || phrase.key.starts_with(char::is_numeric)
        || phrase.key.ends_with(char::is_numeric)
}

/// 1 / (1 + distance), which lies in 0..1. Ordering by cluster adds the number of less important clusters.
///
/// The phrases that He et al. drop stay, below all the others.
pub fn by_nearness(context: &RankingContext, clustering: &Clustering) -> Vec<f32> {
    let tiers = if context.corpus.parameters.order_by_cluster { clustering.clusters.len() } else { 1 };
    context.table.map(|id| {
        let nearest = clustering.memberships[id];
        let tier = (tiers - 1).saturating_sub(nearest.cluster) as f32
            - if is_dropped(&context.table[id]) { tiers as f32 } else { 0.0 };
        tier + 1.0 / (1.0 + nearest.distance)
    })
}

/// The ranking with another number of clusters, for the paper's sweep.
pub fn rank_with_k(context: &RankingContext, k: usize) -> anyhow::Result<Vec<(PhraseId, f32)>> {
    super::Method::Simiterm.check(context)?;
    Ok(context.order(&by_nearness(context, &Clustering::fit(context, Features::of(context)?, k)?)))
}
