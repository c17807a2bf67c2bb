//! Machine learning that knows nothing of health: linear algebra, small models, phrase encoders and model files.

pub mod algebra;
pub mod encoder;
mod hash;
mod linear;
pub mod model_file;
mod network;
mod trees;

pub use hash::mix;
pub use linear::{Linear, Sparse};
pub use network::Network;
pub use trees::Trees;

/// Scores each item with a model that was fitted without that item's fold.
pub fn cross_fit<M: Send + Sync>(
    folds: &[usize],
    fit: impl Fn(&[usize]) -> anyhow::Result<M> + Sync,
    score: impl Fn(&M, &[usize]) -> Vec<f32> + Sync,
) -> anyhow::Result<Vec<f32>> {
    use rayon::prelude::*;
    let score_fold = |fold: usize| {
        let (held, rest): (Vec<usize>, Vec<usize>) = (0..folds.len()).partition(|&at| folds[at] == fold);
        Ok((score(&fit(&rest)?, &held), held))
    };
    let count = folds.iter().max().map_or(0, |last| last + 1);
    let mut scores = vec![0.0; folds.len()];
    for (values, held) in (0..count).into_par_iter().map(score_fold).collect::<anyhow::Result<Vec<_>>>()? {
        held.into_iter().zip(values).for_each(|(at, value)| scores[at] = value);
    }
    Ok(scores)
}
