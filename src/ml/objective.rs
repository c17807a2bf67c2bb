//! Losses, and their gradients.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};

use super::algebra::{sigmoid, softmax};

/// What a [`Network`](super::Network) is trained to do with each example.
pub trait Objective {
    /// The rows of inputs that the example consists of.
    fn rows(&self, example: usize) -> Range<usize>;

    /// Takes the outputs of the example's rows, leaves their gradients in their place, and returns the loss.
    fn replace_with_gradients(&self, example: usize, outputs: &mut [f32]) -> f32;
}

/// Each row is an example, and its one output is the log-odds of its label.
pub struct YesOrNo<Label>(pub Label);

impl<Label: Fn(usize) -> bool> Objective for YesOrNo<Label> {
    fn rows(&self, example: usize) -> Range<usize> {
        example..example + 1
    }

    fn replace_with_gradients(&self, example: usize, outputs: &mut [f32]) -> f32 {
        let label = self.0(example);
        let chance = sigmoid(outputs[0]);
        outputs[0] = chance - f32::from(label);
        -(if label { chance } else { 1.0 - chance }).ln()
    }
}

/// Some rows whose outputs compete with each other, and with "none of these".
pub struct Choice {
    pub rows: Range<usize>,
    /// The places of the outputs that are right. It is enough to choose one of them.
    pub right: Vec<usize>,
}

impl Choice {
    /// Turns the options' log-odds against "none of these" into chances, and returns the chance of none.
    pub fn chances(options: &mut [f32]) -> f32 {
        let greatest = options.iter().copied().fold(0.0, f32::max);
        options.iter_mut().for_each(|option| *option = (*option - greatest).exp());
        let none = (-greatest).exp();
        let total = none + options.iter().sum::<f32>();
        options.iter_mut().for_each(|option| *option /= total);
        none / total
    }
}

impl Objective for Vec<Choice> {
    fn rows(&self, example: usize) -> Range<usize> {
        self[example].rows.clone()
    }

    fn replace_with_gradients(&self, example: usize, outputs: &mut [f32]) -> f32 {
        let right = &self[example].right;
        let none = Choice::chances(outputs);
        let chance = if right.is_empty() { none } else { right.iter().map(|&option| outputs[option]).sum() };
        let chance = chance.max(f32::MIN_POSITIVE);
        for &option in right {
            outputs[option] -= outputs[option] / chance;
        }
        -chance.ln()
    }
}

/// InfoNCE: each row of `queries` should pick out the same row of `targets` from all of them, by `scale` times their
/// dot product. Returns the summed loss, and its gradients for the queries and for the targets.
pub fn contrastive(queries: ArrayView2<f32>, targets: ArrayView2<f32>, scale: f32) -> (f32, [Array2<f32>; 2]) {
    let mut errors = (&queries * scale).dot(&targets.t()).as_standard_layout().into_owned();
    let mut loss = 0.0;
    for (own, mut row) in errors.rows_mut().into_iter().enumerate() {
        softmax(row.as_slice_mut().expect("it was made in standard layout"));
        loss -= row[own].ln();
        row[own] -= 1.0;
    }
    (loss, [errors.dot(&targets) * scale, errors.t().dot(&queries) * scale])
}

/// Compares gradients with the slope of the loss around each value.
#[cfg(test)]
pub(crate) fn assert_gradients(values: &[f32], gradients: &[f32], loss: impl Fn(&[f32]) -> f32) {
    const NUDGE: f32 = 1e-3;
    assert!(gradients.iter().any(|gradient| gradient.abs() > 0.05), "there is nothing to compare");
    for (at, gradient) in gradients.iter().enumerate() {
        let nudged = |by: f32| {
            let mut values = values.to_vec();
            values[at] += by;
            loss(&values)
        };
        let slope = (nudged(NUDGE) - nudged(-NUDGE)) / (2.0 * NUDGE);
        assert!((slope - gradient).abs() < 5e-3, "value {at}: the slope is {slope}, and the gradient {gradient}");
    }
}

#[test]
fn contrastive_gradients_match_finite_differences() {
    let values: Vec<f32> = (0..12).map(|at| (at as f32 * 1.7).sin()).collect();
    let evaluate = |values: &[f32]| {
        let matrix = |values| ArrayView2::from_shape((3, 2), values).unwrap();
        contrastive(matrix(&values[..6]), matrix(&values[6..]), 2.0)
    };
    let gradients: Vec<f32> = evaluate(&values).1.iter().flatten().copied().collect();
    assert_gradients(&values, &gradients, |values| evaluate(values).0);
}
