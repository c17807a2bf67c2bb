//! Logistic regression on hashed features, which no dense matrix could hold.

use rand::prelude::*;
use rand_xoshiro::Xoshiro256Plus;
use serde::{Deserialize, Serialize};

use crate::ml::algebra::sigmoid;

const EPOCHS: usize = 12;
const LEARNING_RATE: f32 = 0.3;
/// Pulls each weight back to where it was, so that a few decisions refine a shipped model and do not replace it.
const DECAY: f32 = 2e-3;
/// AdaGrad's sums start here and not at zero, which keeps a rare feature's first step small.
const INITIAL_SQUARE: f32 = 0.02;
/// Weights are stored in steps of one part in this.
const RESOLUTION: f32 = 16.0;

/// The hashes of the features that an item has.
pub type Sparse = Vec<u16>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Linear(Vec<i8>);

impl Default for Linear {
    fn default() -> Self {
        Linear(vec![0; 1 << u16::BITS])
    }
}

/// Items with many features and with few weigh the same.
fn scale(item: &Sparse) -> f32 {
    (item.len().max(1) as f32).sqrt().recip()
}

impl Linear {
    /// The log-odds of an item.
    pub fn score(&self, item: &Sparse) -> f32 {
        item.iter().map(|&feature| f32::from(self.0[usize::from(feature)])).sum::<f32>() * scale(item) / RESOLUTION
    }

    /// This model, taken further on some examples by AdaGrad. Weights decay towards where they were.
    pub fn fine_tune(&self, mut examples: Vec<(&Sparse, bool)>) -> Linear {
        let mut changes = vec![0.0f32; self.0.len()];
        let mut squares = vec![INITIAL_SQUARE; self.0.len()];
        let mut random = Xoshiro256Plus::seed_from_u64(0);
        for _ in 0..EPOCHS {
            examples.shuffle(&mut random);
            for &(item, label) in &examples {
                let change: f32 = item.iter().map(|&feature| changes[usize::from(feature)]).sum();
                let error = (sigmoid(self.score(item) + change * scale(item)) - f32::from(label)) * scale(item);
                for feature in item.iter().map(|&feature| usize::from(feature)) {
                    let gradient = error + DECAY * changes[feature];
                    squares[feature] += gradient * gradient;
                    changes[feature] -= LEARNING_RATE * gradient / squares[feature].sqrt();
                }
            }
        }
        let changed = |(&weight, change): (&i8, f32)| (f32::from(weight) + change * RESOLUTION).round() as i8;
        Linear(self.0.iter().zip(changes).map(changed).collect())
    }
}

#[test]
fn fine_tuning_moves_only_the_features_that_it_sees() {
    let (good, bad, unseen) = (vec![1, 2], vec![1, 3], vec![4]);
    let model = Linear::default().fine_tune([(&good, true), (&bad, false)].repeat(5));
    assert!(model.score(&good) > 1.0 && model.score(&bad) < -1.0 && model.score(&unseen) == 0.0);
    let corrected = model.fine_tune(vec![(&vec![2], false); 20]);
    assert!(corrected.score(&good) < 0.0 && corrected.score(&bad) == model.score(&bad));
}
