//! The linear algebra that ranking and mapping share.

use linfa_linalg::eigh::{EigSort, Eigh};
use ndarray::{Array1, Array2, ArrayView2, Axis};
use rayon::prelude::*;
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
    let (a_chunks, a_rest) = a.as_chunks::<16>();
    let (b_chunks, b_rest) = b.as_chunks::<16>();
    let half = |chunk: &[f32; 16], half: usize| f32x8::from(chunk.as_chunks::<8>().0[half]);
    let mut sums = [f32x8::ZERO; 2];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        sums = [sums[0] + wide(half(a, 0), half(b, 0)), sums[1] + wide(half(a, 1), half(b, 1))];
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

/// Turns scores into chances that add up to one.
pub fn softmax(scores: &mut [f32]) {
    let greatest = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - greatest).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// The weights that best predict `targets` from `rows`, under a penalty on their squares.
pub fn ridge_regression(rows: &Array2<f32>, targets: &Array1<f32>, penalty: f32) -> anyhow::Result<Array1<f32>> {
    // Along the principal axes, the normal equations are one division each.
    let (variances, axes) = eigen(rows.t().dot(rows).view())?;
    let covariances = targets.dot(rows).dot(&axes);
    let weights_along_axes = covariances / (variances + penalty);
    Ok(axes.dot(&weights_along_axes))
}

/// For each query, the `count` rows with the greatest dot product: the products and the rows' places, greatest first.
pub fn nearest_rows(rows: ArrayView2<f32>, queries: ArrayView2<f32>, count: usize) -> Vec<Vec<(f32, usize)>> {
    /// Rows are taken in blocks whose products stay in the cache.
    const BLOCK: usize = 1024;
    /// Most runs of this many products hold nothing that is among the nearest, and are passed over at once.
    const RUN: usize = 16;
    let mut nearest = vec![Vec::<(f32, usize)>::with_capacity(count + 1); queries.nrows()];
    for (block, block_start) in rows.axis_chunks_iter(Axis(0), BLOCK).zip((0..).step_by(BLOCK)) {
        let products = queries.dot(&block.t());
        let products = products.as_standard_layout();
        for (products, nearest) in products.rows().into_iter().zip(&mut nearest) {
            let products = products.to_slice().expect("it was made in standard layout");
            for (run, run_start) in products.chunks(RUN).zip((block_start..).step_by(RUN)) {
                let floor = nearest.get(count - 1).map_or(f32::MIN, |&(product, _)| product);
                if !run.iter().fold(false, |any, &product| any | (product > floor)) {
                    continue;
                }
                for (&product, place) in run.iter().zip(run_start..).filter(|&(&product, _)| product > floor) {
                    nearest.insert(nearest.partition_point(|&(other, _)| other >= product), (product, place));
                    nearest.truncate(count);
                }
            }
        }
    }
    nearest
}

/// A row of a matrix in standard layout.
pub fn row(matrix: &Array2<f32>, at: usize) -> &[f32] {
    matrix.row(at).to_slice().expect("the matrix is in standard layout")
}

/// Builds a matrix by filling each of its rows, on all cores.
pub fn fill_rows(rows: usize, columns: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Array2<f32> {
    let mut values = vec![0.0; rows * columns];
    values.par_chunks_mut(columns.max(1)).enumerate().for_each(|(at, row)| fill(at, row));
    Array2::from_shape_vec((rows, columns), values).expect("the shape fits the values")
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn ridge_regression_shrinks_the_exact_weights() {
        // The columns are orthogonal, each with a square of 2, so a penalty of 2 halves the weights 3 and -1.
        let rows = array![[1.0, 1.0], [1.0, -1.0]];
        let weights = ridge_regression(&rows, &array![2.0, 4.0], 2.0).unwrap();
        assert!(squared_distance(weights.as_slice().unwrap(), &[1.5, -0.5]) < 1e-8, "{weights}");
    }

    #[test]
    fn the_nearest_rows_are_those_of_a_full_sort() {
        let rows = Array2::from_shape_fn((3000, 2), |(row, column)| ((row * 2 + column) as f32).sin());
        let mut sorted: Vec<usize> = (0..rows.nrows()).collect();
        sorted.sort_by(|&a, &b| rows[(b, 1)].total_cmp(&rows[(a, 1)]));
        let found = nearest_rows(rows.view(), array![[0.0, 1.0]].view(), 7).remove(0);
        assert_eq!(found.iter().map(|&(_, place)| place).collect::<Vec<_>>(), sorted[..7]);
    }
}
