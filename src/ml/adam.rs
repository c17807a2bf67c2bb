//! Adam (Kingma and Ba, 2015), with a learning rate that falls evenly to nothing.

/// How slowly the running mean of the gradients, and that of their squares, change. These are the paper's values.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;

pub struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    learning_rate: f32,
    step: usize,
    steps: usize,
    step_size: f32,
}

impl Adam {
    pub fn new(weights: usize, learning_rate: f32, steps: usize) -> Adam {
        Adam { means: vec![0.0; weights], squares: vec![0.0; weights], learning_rate, step: 0, steps, step_size: 0.0 }
    }

    pub fn begin_step(&mut self) {
        let remaining = 1.0 - self.step as f32 / self.steps as f32;
        self.step += 1;
        let unbiased = (1.0 - SQUARE_DECAY.powi(self.step as i32)).sqrt() / (1.0 - MEAN_DECAY.powi(self.step as i32));
        self.step_size = self.learning_rate * remaining * unbiased;
    }

    /// Moves the run of weights that starts at `offset`. A sparse model moves only the runs that a step has used.
    pub fn update(&mut self, offset: usize, weights: &mut [f32], gradients: &[f32]) {
        let moments = self.means[offset..].iter_mut().zip(&mut self.squares[offset..]);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradients).zip(moments) {
            *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient;
            *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * gradient * gradient;
            *weight -= self.step_size * *mean / (square.sqrt() + 1e-8);
        }
    }
}
