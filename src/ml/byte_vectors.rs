//! Vectors of length one, kept in a byte for each dimension.

use ndarray::Array2;
use wide::{i8x16, i16x16, i32x8};

use super::algebra::fill_rows;

const LANES: usize = 16;

#[derive(Default)]
pub struct ByteVectors {
    dimensions: usize,
    values: Vec<i8>,
    inverse_lengths: Vec<f32>,
}

/// A vector of length one, in the form in which it is compared with [`ByteVectors`].
pub struct Probe(Vec<i16>);

impl Probe {
    /// Fine enough to add no error, and small enough that no sum of products overflows.
    const SCALE: f32 = 8192.0;

    pub fn new(vector: &[f32]) -> Probe {
        Probe(vector.iter().map(|value| (value * Self::SCALE) as i16).collect())
    }
}

/// Scales a vector so that its largest value is `largest`, and rounds it. Returns what one step is worth.
pub fn quantise(vector: &[f32], largest: i8, rounded: &mut [i8]) -> f32 {
    let step = vector.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / f32::from(largest);
    for (rounded, value) in rounded.iter_mut().zip(vector) {
        // `round` is a call into libm on older processors, and this is a hot loop.
        *rounded = (value / step + 0.5f32.copysign(*value)) as i8;
    }
    step
}

impl ByteVectors {
    pub fn new(dimensions: usize, values: Vec<i8>) -> ByteVectors {
        let inverse_length = |vector: &[i8]| {
            let square: i32 = vector.iter().map(|&value| i32::from(value).pow(2)).sum();
            (square.max(1) as f32).sqrt().recip()
        };
        let inverse_lengths = values.chunks(dimensions).map(inverse_length).collect();
        ByteVectors { dimensions, values, inverse_lengths }
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    fn get(&self, at: usize) -> &[i8] {
        &self.values[at * self.dimensions..][..self.dimensions]
    }

    #[inline]
    pub fn cosine(&self, at: usize, probe: &Probe) -> f32 {
        let (chunks, rest) = self.get(at).as_chunks::<LANES>();
        let (probe_chunks, probe_rest) = probe.0.as_chunks::<LANES>();
        let mut sums = i32x8::ZERO;
        for (&chunk, &probe_chunk) in chunks.iter().zip(probe_chunks) {
            sums += i16x16::from_i8x16(i8x16::from(chunk)).dot(i16x16::from(probe_chunk));
        }
        let rest: i32 = rest.iter().zip(probe_rest).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        (sums.reduce_add() + rest) as f32 * self.inverse_lengths[at] / Probe::SCALE
    }

    pub fn add_to(&self, at: usize, sum: &mut [f32]) {
        for (sum, &value) in sum.iter_mut().zip(self.get(at)) {
            *sum += f32::from(value) * self.inverse_lengths[at];
        }
    }

    pub fn to_matrix(&self) -> Array2<f32> {
        fill_rows(self.inverse_lengths.len(), self.dimensions, |at, row| self.add_to(at, row))
    }
}

#[test]
fn rounding_keeps_cosines() {
    let vector = |seed: f32| {
        let mut vector: Vec<f32> = (0..40).map(|at| (at as f32 * seed).sin()).collect();
        super::algebra::normalise(&mut vector);
        vector
    };
    let (kept, other) = (vector(0.30), vector(0.33));
    let mut rounded = vec![0; kept.len()];
    quantise(&kept, i8::MAX, &mut rounded);
    let cosine = ByteVectors::new(kept.len(), rounded).cosine(0, &Probe::new(&other));
    assert!(cosine > 0.5 && (cosine - super::algebra::dot(&kept, &other)).abs() < 0.005);
}
