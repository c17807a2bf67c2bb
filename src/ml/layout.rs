//! Places a few vectors on a plane so that neighbours stay together: t-SNE (van der Maaten and Hinton, 2008), with
//! each point's affinities taken from the ranks of its neighbours.

use ndarray::{Array2, ArrayView2, Axis, s};

use super::algebra::{Pca, nearest_rows};

const NEIGHBOURS: usize = 6;
const STEPS: usize = 200;
const LEARNING_RATE: f32 = 0.5;

/// Two coordinates for each row. Neighbours end up about one apart.
pub fn lay_out(rows: ArrayView2<f32>) -> anyhow::Result<Array2<f32>> {
    let count = rows.nrows();
    let mut affinities = Array2::<f32>::zeros((count, count));
    for (one, nearest) in nearest_rows(rows, rows, NEIGHBOURS + 1).into_iter().enumerate() {
        for ((_, other), rank) in nearest.into_iter().filter(|&(_, other)| other != one).zip(1u8..) {
            affinities[(one, other)] += f32::from(rank).recip();
            affinities[(other, one)] += f32::from(rank).recip();
        }
    }
    affinities /= affinities.sum().max(f32::MIN_POSITIVE);

    let mut places = Array2::<f32>::zeros((count, 2));
    let start = Pca::fit(rows)?.project(rows, 2);
    places.slice_mut(s![.., ..start.ncols()]).assign(&start);
    for _ in 0..STEPS {
        let mut closeness = Array2::from_shape_fn((count, count), |(one, other)| {
            let (across, down) = (places[(one, 0)] - places[(other, 0)], places[(one, 1)] - places[(other, 1)]);
            (1.0 + across * across + down * down).recip()
        });
        closeness.diag_mut().fill(0.0);
        let pulls = (&affinities - &closeness / closeness.sum().max(f32::MIN_POSITIVE)) * &closeness;
        let gradient = &places * &pulls.sum_axis(Axis(1)).insert_axis(Axis(1)) - pulls.dot(&places);
        places.scaled_add(-LEARNING_RATE * count as f32, &gradient);
    }
    Ok(places)
}

#[test]
fn two_families_of_vectors_lie_apart() {
    let rows = Array2::from_shape_fn((20, 8), |(row, column)| {
        f32::from(column == row % 2) + 0.1 * ((row * 8 + column) as f32).sin()
    });
    let places = lay_out(rows.view()).unwrap();
    let distance = |a: usize, b: usize| (&places.row(a) - &places.row(b)).pow2().sum();
    for one in 0..20 {
        let nearest =
            (0..20).filter(|&other| other != one).min_by(|&a, &b| distance(one, a).total_cmp(&distance(one, b)));
        assert_eq!(nearest.unwrap() % 2, one % 2);
    }
}
