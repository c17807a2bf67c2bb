//! Machine learning that knows nothing of health: linear algebra, small models, phrase encoders and model files.

mod adam;
pub mod algebra;
mod byte_vectors;
pub mod encoder;
mod features;
mod hash;
pub mod k_means;
pub mod layout;
mod linear;
pub mod model_file;
mod network;
pub mod objective;
mod trees;

use rayon::prelude::*;

pub use adam::Adam;
pub use byte_vectors::{ByteVectors, Probe, quantise};
pub use features::{FeatureNames, FeatureTable};
pub use hash::mix;
pub use linear::{Linear, Sparse};
pub use network::{Network, Schedule};
pub use objective::{Choice, Objective, YesOrNo};
pub use trees::{Forest, Trees};

/// Scores each item with a model that was fitted without that item's fold. `fit_and_score` takes the items to fit to,
/// and the held-out items to score.
pub fn cross_fit(
    folds: &[usize],
    fit_and_score: impl Fn(&[usize], &[usize]) -> anyhow::Result<Vec<f32>> + Sync,
) -> anyhow::Result<Vec<f32>> {
    let score_fold = |fold: usize| {
        let (held_out, rest): (Vec<usize>, Vec<usize>) = (0..folds.len()).partition(|&item| folds[item] == fold);
        let scores = fit_and_score(&rest, &held_out)?;
        Ok(held_out.into_iter().zip(scores))
    };
    let fold_count = folds.iter().max().map_or(0, |last| last + 1);
    let scored_folds: Vec<_> = (0..fold_count).into_par_iter().map(score_fold).collect::<anyhow::Result<_>>()?;
    let mut scores = vec![0.0; folds.len()];
    for (item, score) in scored_folds.into_iter().flatten() {
        scores[item] = score;
    }
    Ok(scores)
}

#[test]
fn cross_fitting_scores_each_item_without_its_fold() {
    let sum_of_the_rest =
        |rest: &[usize], held_out: &[usize]| Ok(vec![rest.iter().sum::<usize>() as f32; held_out.len()]);
    assert_eq!(cross_fit(&[0, 1, 0, 1], sum_of_the_rest).unwrap(), [4.0, 2.0, 4.0, 2.0]);
}
