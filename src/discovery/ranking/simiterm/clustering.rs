//! k-means over the seeds, and every phrase's nearest centre (He et al., section 3.3.3).

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::ml::algebra::fill_rows;
use crate::ml::k_means::{self, BLOCK, Membership, assign};

const MIN_SEEDS_A_CLUSTER: usize = 5;

/// A vector for each phrase. They are made on demand, since all of them together would be large.
pub trait Space: Sync {
    fn dimensions(&self) -> usize;

    /// Writes a phrase's vector into a row of zeros.
    fn fill(&self, id: PhraseId, row: &mut [f32]);

    fn matrix(&self, ids: &[PhraseId]) -> Array2<f32> {
        fill_rows(ids.len(), self.dimensions(), |at, row| self.fill(ids[at], row))
    }
}

pub struct Cluster {
    /// Most frequent first.
    pub seeds: Vec<PhraseId>,
    /// The paper's importance of a cluster.
    pub mean_frequency: f32,
}

pub struct Clustering {
    /// Most important first.
    pub clusters: Vec<Cluster>,
    /// For every phrase.
    pub memberships: Vec<Membership>,
}

pub fn nearest_centres(space: &dyn Space, centres: &Array2<f32>, ids: &[PhraseId]) -> Vec<Membership> {
    ids.par_chunks(BLOCK).flat_map_iter(|ids| assign(space.matrix(ids).view(), centres)).collect()
}

impl Clustering {
    /// The clustering of the job's own parameters.
    pub fn of<'a>(context: &'a RankingContext) -> anyhow::Result<&'a Clustering> {
        let clusters = context.corpus.parameters.clusters;
        context.memo.get_or_compute(|| Clustering::fit(context, super::Features::of(context)?, clusters))
    }

    pub fn fit(context: &RankingContext, space: &dyn Space, clusters: usize) -> anyhow::Result<Clustering> {
        // The centres are fitted to the seeds that the paper would keep, unless those are few.
        let kept: Vec<PhraseId> =
            context.seeds.iter().copied().filter(|&id| !super::is_dropped(&context.table[id])).collect();
        let fitted = if kept.len() >= 2 * MIN_SEEDS_A_CLUSTER { &kept } else { &context.seeds };
        let k = clusters.min(fitted.len() / MIN_SEEDS_A_CLUSTER).max(1);
        let centres = k_means::fit(&space.matrix(fitted), k, context.corpus.parameters.seed, context.corpus.progress)?;
        let group = |centres: &Array2<f32>, seeds: &[PhraseId]| {
            let mut groups = vec![Vec::new(); centres.nrows()];
            for (&seed, membership) in seeds.iter().zip(nearest_centres(space, centres, seeds)) {
                groups[membership.cluster].push((seed, context.table[seed].frequency() as f32));
            }
            groups
        };
        // Clusters under a tenth of the mean size are dissolved into the others.
        let sizes = group(&centres, fitted).into_iter().map(|seeds| seeds.len()).enumerate();
        let kept: Vec<usize> = sizes.filter(|(_, size)| size * 10 * k >= fitted.len()).map(|(at, _)| at).collect();
        let centres = centres.select(Axis(0), &kept);
        let summarise = |mut seeds: Vec<(PhraseId, f32)>| {
            context.sort(&mut seeds);
            let mean_frequency = seeds.iter().map(|(_, frequency)| frequency).sum::<f32>() / seeds.len() as f32;
            Cluster { seeds: seeds.into_iter().map(|(seed, _)| seed).collect(), mean_frequency }
        };
        let mut clusters: Vec<(usize, Cluster)> =
            group(&centres, &context.seeds).into_iter().map(summarise).enumerate().collect();
        clusters.sort_by(|(_, a), (_, b)| b.mean_frequency.total_cmp(&a.mean_frequency));
        let (order, clusters): (Vec<usize>, _) = clusters.into_iter().unzip();
        let memberships =
            nearest_centres(space, &centres.select(Axis(0), &order), &context.table.ids().collect::<Vec<_>>());
        Ok(Clustering { clusters, memberships })
    }
}
