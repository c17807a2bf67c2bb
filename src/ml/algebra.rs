//! The linear algebra that ranking and mapping share.

use linfa_linalg::eigh::{EigSort, Eigh};
use ndarray::{Array1, Array2, ArrayView2, Axis};
use wide::f32x8;

/// The eigenvalues of a symmetric matrix, greatest first, with the eigenvectors as columns.
pub fn eigen(symmetric: ArrayView2<f32>) -> anyhow::Result<(Array1<f32>, Array2<f32>)> {
    let (values, vectors) = symmetric.mapv(f64::from).eigh()?.sort_eig_desc();
    Ok((values.mapv(|value| value.max(0.0) as f32), vectors.mapv(|value| value as f32)))
}

/// Principal components.
pub struct Pca {
    mean: Array1<f32>,
    /// Each component's variance, greatest first.
    pub variances: Array1<f32>,
    components: Array2<f32>,
}

impl Pca {
    pub fn fit(rows: ArrayView2<f32>) -> anyhow::Result<Pca> {
        let mean = rows.mean_axis(Axis(0)).unwrap_or_else(|| Array1::zeros(rows.ncols()));
        let centred = &rows - &mean;
        let (variances, components) = eigen((centred.t().dot(&centred) / rows.nrows().max(1) as f32).view())?;
        Ok(Pca { mean, variances, components })
    }

    /// The rows' coordinates on the first components, of which there may be fewer than asked for.
    pub fn project(&self, rows: ArrayView2<f32>, dimensions: usize) -> Array2<f32> {
        (&rows - &self.mean).dot(&self.components.slice(ndarray::s![.., ..dimensions.min(self.variances.len())]))
    }
}

/// Sums a function of two slices' elements, sixteen at a time. The compiler does not vectorise this well unaided.
#[inline]
fn sum_pairs(a: &[f32], b: &[f32], wide: impl Fn(f32x8, f32x8) -> f32x8, single: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let halves = |chunk: &[f32; 16]| [0, 1].map(|half| f32x8::from(chunk.as_chunks::<8>().0[half]));
    let mut sums = [f32x8::ZERO; 2];
    for (a, b) in a_chunks.iter().map(halves).zip(b_chunks.iter().map(halves)) {
        sums = [sums[0] + wide(a[0], b[0]), sums[1] + wide(a[1], b[1])];
    }
    (sums[0] + sums[1]).reduce_add() + a_rest.iter().zip(b_rest).map(|(&a, &b)| single(a, b)).sum::<f32>()
}

#[inline]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| a * b, |a, b| a * b)
}

#[inline]
pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| (a - b) * (a - b), |a, b| (a - b) * (a - b))
}

/// Scales a vector to length one, unless it is zero.
pub fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// A row of a matrix in standard layout.
pub fn row(matrix: &Array2<f32>, at: usize) -> &[f32] {
    matrix.row(at).to_slice().expect("the matrix is in standard layout")
}

/// Builds a matrix by filling each of its rows, on all cores.
pub fn fill_rows(rows: usize, columns: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Array2<f32> {
    use rayon::prelude::*;
    let mut values = vec![0.0; rows * columns];
    values.par_chunks_mut(columns.max(1)).enumerate().for_each(|(at, row)| fill(at, row));
    Array2::from_shape_vec((rows, columns), values).expect("the shape fits the values")
}
