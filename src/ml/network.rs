//! A network with one hidden layer, for where a linear model does much worse.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, s};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256Plus;
use serde::{Deserialize, Serialize};

use crate::ml::algebra::{dot, sigmoid};

const BATCH: usize = 128;
const EPOCHS: usize = 24;
const DECAY: f32 = 1e-4;
/// Unit vectors have small components, and learn faster when they are lengthened.
const GAIN: f32 = 6.0;

/// A row for each hidden unit: its input weights, its bias, and its output weight.
#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    units: usize,
    weights: Vec<f32>,
}

impl Network {
    pub fn new(inputs: usize, units: usize) -> Network {
        let (mut random, limit) = (Xoshiro256Plus::seed_from_u64(0), (6.0 / (inputs + units) as f32).sqrt());
        Network { units, weights: (0..units * (inputs + 2)).map(|_| random.gen_range(-limit..limit)).collect() }
    }

    fn weights(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.units, self.weights.len() / self.units), &self.weights)
            .expect("there is a row for each unit")
    }

    fn hidden(weights: ArrayView2<f32>, rows: &Array2<f32>) -> Array2<f32> {
        let width = rows.ncols();
        let sums: Array2<f32> = rows.dot(&weights.split_at(Axis(1), width).0.t());
        (sums * GAIN + weights.column(width)).mapv_into(|sum| sum.max(0.0))
    }

    /// The log-odds of each row.
    pub fn score(&self, rows: &Array2<f32>) -> Vec<f32> {
        Self::hidden(self.weights(), rows).dot(&self.weights().column(rows.ncols() + 1)).to_vec()
    }

    pub fn score_one(&self, inputs: &[f32]) -> f32 {
        let unit = |weights: &[f32]| {
            (dot(&weights[..inputs.len()], inputs) * GAIN + weights[inputs.len()]).max(0.0) * weights[inputs.len() + 1]
        };
        self.weights.chunks(inputs.len() + 2).map(unit).sum()
    }

    /// This network, taken further on the chosen rows by Adam, with a share of the inputs dropped at each step.
    pub fn fine_tune(
        &self,
        rows: &Array2<f32>,
        chosen: &[usize],
        label: impl Fn(usize) -> bool,
        rate: f32,
        dropout: f32,
    ) -> Network {
        let mut weights = self.weights().to_owned();
        let (mut means, mut squares) = (Array2::<f32>::zeros(weights.dim()), Array2::<f32>::zeros(weights.dim()));
        let (mut order, mut random, mut step) = (chosen.to_vec(), Xoshiro256Plus::seed_from_u64(0), 0);
        for epoch in 0..EPOCHS {
            order.shuffle(&mut random);
            for batch in order.chunks(BATCH) {
                let keep = |value: f32| if random.gen_bool(dropout.into()) { 0.0 } else { value / (1.0 - dropout) };
                let inputs = rows.select(Axis(0), batch).mapv_into(keep);
                let (hidden, outputs) = (Self::hidden(weights.view(), &inputs), weights.column(rows.ncols() + 1));
                let error =
                    |(&log_odds, &at): (&f32, &usize)| (sigmoid(log_odds) - f32::from(label(at))) / BATCH as f32;
                let errors: Array1<f32> = hidden.dot(&outputs).iter().zip(batch).map(error).collect();
                let hidden_gradients = Array2::from_shape_fn(hidden.dim(), |at| {
                    f32::from(hidden[at] > 0.0) * errors[at.0] * outputs[at.1]
                });
                let mut gradients = &weights * DECAY;
                gradients.slice_mut(s![.., ..-2]).scaled_add(GAIN, &hidden_gradients.t().dot(&inputs));
                gradients.slice_mut(s![.., -2]).scaled_add(1.0, &hidden_gradients.sum_axis(Axis(0)));
                gradients.slice_mut(s![.., -1]).scaled_add(1.0, &errors.dot(&hidden));
                step += 1;
                let unbiased = (1.0 - 0.999f32.powi(step)).sqrt() / (1.0 - 0.9f32.powi(step));
                let size = rate * unbiased * (1.0 - epoch as f32 / EPOCHS as f32);
                Zip::from(&mut weights).and(&mut means).and(&mut squares).and(&gradients).for_each(
                    |weight, mean, square, &gradient| {
                        *mean = 0.9 * *mean + 0.1 * gradient;
                        *square = 0.999 * *square + 0.001 * gradient * gradient;
                        *weight -= size * *mean / (square.sqrt() + 1e-8);
                    },
                );
            }
        }
        Network { units: self.units, weights: weights.iter().copied().collect() }
    }
}
