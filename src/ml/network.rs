//! A network with one hidden layer of rectified units, for where a linear model does much worse.

use ndarray::{Array2, ArrayView2, Axis, s};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256Plus;
use serde::{Deserialize, Serialize};

use super::algebra::dot;
use super::{Adam, Objective};

/// Examples in one step.
const BATCH: usize = 128;
/// Keeps weights that the examples say little about near zero.
const WEIGHT_DECAY: f32 = 1e-4;

#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    inputs: usize,
    outputs: usize,
    /// A row for each hidden unit: its input weights, its bias, and its output weights.
    weights: Vec<f32>,
}

#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: usize,
    pub learning_rate: f32,
    /// The share of the inputs that is left out at each step.
    pub dropout: f32,
}

impl Network {
    /// Starts from Glorot's random weights, the same on every run.
    pub fn new(inputs: usize, units: usize, outputs: usize) -> Network {
        let mut random = Xoshiro256Plus::seed_from_u64(0);
        let limit = (6.0 / (inputs + units) as f32).sqrt();
        let weights = (0..units * (inputs + 1 + outputs)).map(|_| random.gen_range(-limit..limit)).collect();
        Network { inputs, outputs, weights }
    }

    fn units(&self) -> ArrayView2<'_, f32> {
        let width = self.inputs + 1 + self.outputs;
        ArrayView2::from_shape((self.weights.len() / width, width), &self.weights).expect("each unit has a whole row")
    }

    /// The activations of the hidden units, and the outputs, for each row of inputs.
    fn forward(&self, rows: &Array2<f32>) -> (Array2<f32>, Array2<f32>) {
        let units = self.units();
        let sums = rows.dot(&units.slice(s![.., ..self.inputs]).t()) + units.column(self.inputs);
        let hidden = sums.mapv_into(|sum| sum.max(0.0));
        let outputs = hidden.dot(&units.slice(s![.., self.inputs + 1..]));
        (hidden, outputs)
    }

    /// The outputs of each row, one row after another.
    pub fn score(&self, rows: &Array2<f32>) -> Vec<f32> {
        self.forward(rows).1.iter().copied().collect()
    }

    pub fn score_one<const OUTPUTS: usize>(&self, inputs: &[f32]) -> [f32; OUTPUTS] {
        let mut outputs = [0.0; OUTPUTS];
        for unit in self.weights.chunks(inputs.len() + 1 + OUTPUTS) {
            let (input_weights, rest) = unit.split_at(inputs.len());
            let activation = (dot(input_weights, inputs) + rest[0]).max(0.0);
            for (output, weight) in outputs.iter_mut().zip(&rest[1..]) {
                *output += activation * weight;
            }
        }
        outputs
    }

    /// The summed loss of some examples, whose rows are `inputs`, and its gradient for each weight.
    fn backpropagate(
        &self,
        inputs: &Array2<f32>,
        examples: &[usize],
        objective: &impl Objective,
    ) -> (f32, Array2<f32>) {
        let (hidden, outputs) = self.forward(inputs);
        let mut values: Vec<f32> = outputs.iter().copied().collect();
        let mut rest = &mut values[..];
        let mut loss = 0.0;
        for &example in examples {
            let own;
            (own, rest) = rest.split_at_mut(objective.rows(example).len() * self.outputs);
            loss += objective.replace_with_gradients(example, own);
        }
        let output_gradients = Array2::from_shape_vec(outputs.dim(), values).expect("each output has a gradient");

        let units = self.units();
        let is_active = hidden.mapv(|activation| f32::from(activation > 0.0));
        let hidden_gradients = output_gradients.dot(&units.slice(s![.., self.inputs + 1..]).t()) * is_active;
        let mut gradients = Array2::zeros(units.dim());
        gradients.slice_mut(s![.., ..self.inputs]).assign(&hidden_gradients.t().dot(inputs));
        gradients.column_mut(self.inputs).assign(&hidden_gradients.sum_axis(Axis(0)));
        gradients.slice_mut(s![.., self.inputs + 1..]).assign(&hidden.t().dot(&output_gradients));
        (loss, gradients)
    }

    /// This network, trained further on some of an objective's examples.
    pub fn fine_tune(
        mut self,
        rows: &Array2<f32>,
        examples: &[usize],
        objective: &impl Objective,
        Schedule { epochs, learning_rate, dropout }: Schedule,
    ) -> Network {
        let mut adam = Adam::new(self.weights.len(), learning_rate, epochs * examples.len().div_ceil(BATCH));
        let mut random = Xoshiro256Plus::seed_from_u64(0);
        let mut order = examples.to_vec();
        for _ in 0..epochs {
            order.shuffle(&mut random);
            for batch in order.chunks(BATCH) {
                let batch_rows: Vec<usize> = batch.iter().flat_map(|&example| objective.rows(example)).collect();
                let drop_out = |value: f32| if random.gen_bool(dropout.into()) { 0.0 } else { value / (1.0 - dropout) };
                let inputs = rows.select(Axis(0), &batch_rows).mapv_into(drop_out);
                let (_, gradients) = self.backpropagate(&inputs, batch, objective);
                let gradients = gradients / BATCH as f32 + &self.units() * WEIGHT_DECAY;
                adam.begin_step();
                adam.update(0, &mut self.weights, gradients.as_slice().expect("it was made in standard layout"));
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ml::objective::assert_gradients;
    use crate::ml::{Choice, YesOrNo};

    fn random_rows(rows: usize, columns: usize) -> Array2<f32> {
        let mut random = Xoshiro256Plus::seed_from_u64(7);
        Array2::from_shape_simple_fn((rows, columns), || random.gen_range(-1.0..1.0))
    }

    fn check_gradients(network: Network, objective: &impl Objective, examples: &[usize]) {
        let rows = random_rows(5, network.inputs);
        let (_, gradients) = network.backpropagate(&rows, examples, objective);
        assert_gradients(&network.weights, gradients.as_slice().unwrap(), |weights| {
            Network { weights: weights.to_vec(), ..network }.backpropagate(&rows, examples, objective).0
        });
    }

    #[test]
    fn gradients_match_finite_differences() {
        check_gradients(Network::new(3, 4, 1), &YesOrNo(|row| row % 2 == 0), &[0, 1, 2, 3, 4]);
        let choices = vec![Choice { rows: 0..3, right: vec![1, 4] }, Choice { rows: 3..5, right: Vec::new() }];
        check_gradients(Network::new(3, 4, 2), &choices, &[0, 1]);
    }

    #[test]
    fn it_learns_what_no_line_separates() {
        let rows = random_rows(600, 2);
        let label = |row: usize| rows[(row, 0)] * rows[(row, 1)] > 0.0;
        let schedule = Schedule { epochs: 150, learning_rate: 2e-2, dropout: 0.0 };
        let network = Network::new(2, 16, 1).fine_tune(&rows, &Vec::from_iter(0..500), &YesOrNo(label), schedule);
        let scores = network.score(&rows);
        assert!((500..600).filter(|&row| (scores[row] > 0.0) == label(row)).count() >= 92);
        let [alone] = network.score_one(rows.row(3).as_slice().unwrap());
        assert!((alone - scores[3]).abs() < 1e-4);
    }
}
