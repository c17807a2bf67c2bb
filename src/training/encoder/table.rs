//! The encoder's table while it is trained: from phrases to unit vectors, and from their gradients back to its rows.

use foldhash::HashMap;
use ndarray::Array2;
use rand::Rng;
use smallvec::SmallVec;

use crate::ml::Adam;
use crate::ml::algebra::{dot, row};
use crate::ml::encoder::builtin::{BUCKETS, DIMENSIONS, Vector, rows_of};

/// How often a word goes without its own row, so that its letters learn to stand for it, as they must in a typo.
const WORD_DROPOUT: f64 = 0.08;
/// Buckets start at random with about this length, which tells rare words apart. Words start at length one.
const BUCKET_LENGTH: f32 = 0.3;

pub struct Table {
    weights: Vec<f32>,
    places: HashMap<Box<str>, usize>,
    adam: Adam,
    /// Zero between steps.
    gradients: Vec<f32>,
}

/// What the way back needs to know of a batch.
pub struct Pass {
    /// Of length one.
    pub vectors: Array2<f32>,
    lengths: Vec<f32>,
    /// For each phrase, its places among `words`.
    phrases: Vec<SmallVec<[usize; 8]>>,
    /// For each distinct word, its rows of the table with their shares.
    words: Vec<Vec<(usize, f32)>>,
}

fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

impl Table {
    /// Each word starts as the teacher's vector of it, which is the row of `taught` at its own place.
    pub fn new(
        words: &[Box<str>],
        taught: &Array2<f32>,
        learning_rate: f32,
        steps: usize,
        random: &mut impl Rng,
    ) -> Table {
        let limit = BUCKET_LENGTH * (3.0 / DIMENSIONS as f32).sqrt();
        let mut weights: Vec<f32> = (0..BUCKETS * DIMENSIONS).map(|_| random.gen_range(-limit..limit)).collect();
        weights.extend((0..words.len()).flat_map(|word| row(taught, word)));
        Table {
            places: words.iter().cloned().zip(0..).collect(),
            adam: Adam::new(weights.len(), learning_rate, steps),
            gradients: vec![0.0; weights.len()],
            weights,
        }
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    pub fn forward<'a>(&self, keys: impl Iterator<Item = &'a str>, random: &mut impl Rng) -> Pass {
        let mut words = Vec::new();
        let mut seen = HashMap::default();
        let mut place_of = |word: &'a str| {
            let own_row = self.places.get(word).copied().filter(|_| !random.gen_bool(WORD_DROPOUT));
            *seen.entry((word, own_row)).or_insert_with(|| {
                words.push(Vec::from_iter(rows_of(word, own_row)));
                words.len() - 1
            })
        };
        let phrases: Vec<SmallVec<[usize; 8]>> = keys.map(|key| key.split(' ').map(&mut place_of).collect()).collect();

        let mut word_vectors: Vec<Vector> = vec![[0.0; DIMENSIONS]; words.len()];
        for (vector, rows) in word_vectors.iter_mut().zip(&words) {
            for &(row, share) in rows {
                add_scaled(vector, share, &self.weights[row * DIMENSIONS..][..DIMENSIONS]);
            }
        }
        let mut values = Vec::with_capacity(phrases.len() * DIMENSIONS);
        let mut lengths = Vec::with_capacity(phrases.len());
        for phrase in &phrases {
            let mut sum: Vector = [0.0; DIMENSIONS];
            phrase.iter().for_each(|&word| add_scaled(&mut sum, 1.0, &word_vectors[word]));
            let length = dot(&sum, &sum).sqrt().max(f32::EPSILON);
            values.extend(sum.map(|value| value / length));
            lengths.push(length);
        }
        let vectors = Array2::from_shape_vec((phrases.len(), DIMENSIONS), values).expect("each phrase has a row");
        Pass { vectors, lengths, phrases, words }
    }

    /// Adds up the gradients of the table's rows, and returns the rows that have one.
    fn backpropagate(&mut self, pass: &Pass, of_vectors: &Array2<f32>) -> Vec<usize> {
        let mut of_words = vec![[0.0; DIMENSIONS]; pass.words.len()];
        for (at, phrase) in pass.phrases.iter().enumerate() {
            // A change along the vector itself is undone by scaling it to length one.
            let (gradient, vector) = (row(of_vectors, at), row(&pass.vectors, at));
            let along = dot(gradient, vector);
            let of_sum: Vector = std::array::from_fn(|axis| (gradient[axis] - along * vector[axis]) / pass.lengths[at]);
            phrase.iter().for_each(|&word| add_scaled(&mut of_words[word], 1.0, &of_sum));
        }
        let mut is_used = vec![false; self.weights.len() / DIMENSIONS];
        for (rows, of_word) in pass.words.iter().zip(&of_words) {
            for &(row, share) in rows {
                add_scaled(&mut self.gradients[row * DIMENSIONS..][..DIMENSIONS], share, of_word);
                is_used[row] = true;
            }
        }
        (0..is_used.len()).filter(|&row| is_used[row]).collect()
    }

    pub fn learn(&mut self, pass: &Pass, of_vectors: &Array2<f32>) {
        self.adam.begin_step();
        for row in self.backpropagate(pass, of_vectors) {
            let values = row * DIMENSIONS..(row + 1) * DIMENSIONS;
            self.adam.update(values.start, &mut self.weights[values.clone()], &self.gradients[values.clone()]);
            self.gradients[values].fill(0.0);
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    use rand::SeedableRng;
    let seeded = || rand_xoshiro::Xoshiro256Plus::seed_from_u64(1);
    let wavy =
        |rows| Array2::from_shape_fn((rows, DIMENSIONS), |(row, axis)| ((row + 2) as f32 * axis as f32).sin() / 8.0);
    let mut table = Table::new(&["sore".into()], &wavy(1), 0.0, 1, &mut seeded());
    let forward = |table: &Table| table.forward(["sore throat", "sore"].into_iter(), &mut seeded());
    // With this loss, the gradient of each vector is its target.
    let targets = wavy(4).slice(ndarray::s![2.., ..]).to_owned() * 4.0;
    let used = table.backpropagate(&forward(&table), &targets);
    for row in [used[0], BUCKETS] {
        let values = row * DIMENSIONS..row * DIMENSIONS + 16;
        let (weights, gradients) = (table.weights[values.clone()].to_vec(), table.gradients[values.clone()].to_vec());
        let table = std::cell::RefCell::new(&mut table);
        crate::ml::objective::assert_gradients(&weights, &gradients, |nudged| {
            let mut table = table.borrow_mut();
            table.weights[values.clone()].copy_from_slice(nudged);
            (forward(&table).vectors * &targets).sum()
        });
    }
}
