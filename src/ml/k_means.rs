//! k-means.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rand::distributions::WeightedIndex;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;
use rayon::prelude::*;

use super::algebra::{row, squared_distance};
use crate::progress::Progress;

const MAX_ITERATIONS: u64 = 1000;
/// It has converged when the mean squared move of the centres is less than this.
const TOLERANCE: f32 = 1e-4;
/// Rows that one thread takes at a time.
pub const BLOCK: usize = 1024;

#[derive(Clone, Copy)]
pub struct Membership {
    pub cluster: usize,
    pub distance: f32,
}

/// k-means++.
fn first_centres(points: &Array2<f32>, k: usize, random: &mut impl Rng) -> Array2<f32> {
    let mut chosen = vec![random.gen_range(0..points.nrows())];
    let mut distances = vec![f32::INFINITY; points.nrows()];
    while chosen.len() < k {
        let centre = row(points, chosen[chosen.len() - 1]);
        distances
            .par_iter_mut()
            .enumerate()
            .for_each(|(at, least)| *least = least.min(squared_distance(row(points, at), centre)));
        // There are no weights once every point coincides with a centre.
        let Ok(weights) = WeightedIndex::new(&distances) else { break };
        chosen.push(random.sample(weights));
    }
    points.select(Axis(0), &chosen)
}

/// Lloyd's algorithm. Distances come from one matrix product, which is several times faster than a library's pair by pair.
pub fn fit(points: &Array2<f32>, k: usize, seed: u32, progress: &Progress) -> anyhow::Result<Array2<f32>> {
    let mut random = Xoshiro256Plus::seed_from_u64(seed.into());
    let mut centres = first_centres(points, k, &mut random);
    let blocks: Vec<_> = points.axis_chunks_iter(Axis(0), BLOCK).collect();
    for _ in 0..MAX_ITERATIONS {
        progress.check()?;
        let memberships: Vec<_> = blocks.par_iter().flat_map_iter(|&block| assign(block, &centres)).collect();
        // A centre counts as one of its own members, so one that has lost all others stays where it is.
        let mut sums = centres.clone();
        let mut sizes = Array1::<f32>::ones(centres.nrows());
        for (point, Membership { cluster, .. }) in points.rows().into_iter().zip(memberships) {
            sums.row_mut(cluster).scaled_add(1.0, &point);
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
pub fn assign(rows: ArrayView2<f32>, centres: &Array2<f32>) -> Vec<Membership> {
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
