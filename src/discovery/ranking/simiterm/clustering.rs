//! k-means over the seeds, and every phrase's nearest centre (He et al., section 3.3.3).

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rand::distributions::WeightedIndex;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;
use rayon::prelude::*;

use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::ml::algebra::{fill_rows, row, squared_distance};

const MAX_ITERATIONS: u64 = 1000;
/// It has converged when the mean squared move of the centres is less than this.
const TOLERANCE: f32 = 1e-4;
/// Rows that one thread takes at a time.
const BLOCK: usize = 1024;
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

#[derive(Clone, Copy)]
pub struct Membership {
    pub cluster: usize,
    pub distance: f32,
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

/// k-means++.
fn first_centres(seeds: &Array2<f32>, k: usize, random: &mut impl Rng) -> Array2<f32> {
    let mut chosen = vec![random.gen_range(0..seeds.nrows())];
    let mut distances = vec![f32::INFINITY; seeds.nrows()];
    while chosen.len() < k {
        let centre = row(seeds, chosen[chosen.len() - 1]);
        distances
            .par_iter_mut()
            .enumerate()
            .for_each(|(at, least)| *least = least.min(squared_distance(row(seeds, at), centre)));
        // There are no weights once every seed coincides with a centre.
        let Ok(weights) = WeightedIndex::new(&distances) else { break };
        chosen.push(random.sample(weights));
    }
    seeds.select(Axis(0), &chosen)
}

/// Lloyd's algorithm. Distances come from one matrix product, which is several times faster than a library's pair by pair.
fn k_means(context: &RankingContext, seeds: Array2<f32>, k: usize) -> anyhow::Result<Array2<f32>> {
    let mut random = Xoshiro256Plus::seed_from_u64(context.corpus.parameters.seed.into());
    let mut centres = first_centres(&seeds, k, &mut random);
    let blocks: Vec<_> = seeds.axis_chunks_iter(Axis(0), BLOCK).collect();
    for _ in 0..MAX_ITERATIONS {
        context.corpus.progress.check()?;
        let memberships: Vec<_> = blocks.par_iter().flat_map_iter(|&block| assign(block, &centres)).collect();
        // A centre counts as one of its own members, so one that has lost all others stays where it is.
        let mut sums = centres.clone();
        let mut sizes = Array1::<f32>::ones(centres.nrows());
        for (seed, Membership { cluster, .. }) in seeds.rows().into_iter().zip(memberships) {
            sums.row_mut(cluster).scaled_add(1.0, &seed);
            sizes[cluster] += 1.0;
        }
        let before = std::mem::replace(&mut centres, sums / sizes.insert_axis(Axis(1)));
        if (&before - &centres).pow2().sum() < TOLERANCE * centres.nrows() as f32 {
            break;
        }
    }
    Ok(centres)
}

/// Each row's nearest centre.
fn assign(rows: ArrayView2<f32>, centres: &Array2<f32>) -> Vec<Membership> {
    let half_norms = centres.map_axis(Axis(1), |centre| centre.dot(&centre) / 2.0);
    let closeness = rows.dot(&centres.t()) - &half_norms;
    let nearest = |at: usize| {
        let closeness = closeness.row(at);
        let cluster =
            (1..closeness.len()).fold(0, |best, other| if closeness[other] > closeness[best] { other } else { best });
        let vector = rows.row(at).to_slice().expect("the matrix is in standard layout");
        Membership { cluster, distance: squared_distance(vector, row(centres, cluster)).sqrt() }
    };
    (0..rows.nrows()).map(nearest).collect()
}

fn nearest_centres(space: &dyn Space, centres: &Array2<f32>, ids: &[PhraseId]) -> Vec<Membership> {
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
        let centres = k_means(context, space.matrix(fitted), k)?;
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
