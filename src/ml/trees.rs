//! Boosted trees, over forust.

use forust_ml::{GradientBooster, Matrix};
use ndarray::{Array2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A classifier that gives log-odds.
pub struct Trees(GradientBooster);

/// forust reads its input column by column.
fn by_column(rows: &Array2<f32>, chosen: &[usize]) -> Vec<f64> {
    rows.select(Axis(0), chosen).t().iter().map(|&value| value.into()).collect()
}

impl Trees {
    /// Fits the chosen rows, on one thread, so that the result is the same on any machine.
    pub fn fit(
        rows: &Array2<f32>,
        chosen: &[usize],
        label: impl Fn(usize) -> bool,
        count: usize,
        depth: usize,
    ) -> anyhow::Result<Trees> {
        let labels: Vec<f64> = chosen.iter().map(|&at| label(at).into()).collect();
        // More trees take smaller steps, so that any number of them goes about as far.
        let settings = GradientBooster::default()
            .set_iterations(count)
            .set_learning_rate(10.0 / count as f32)
            .set_max_depth(depth);
        let mut booster =
            settings.set_nbins(32).set_l2(5.0).set_min_leaf_weight(2.0).set_colsample_bytree(0.5).set_parallel(false);
        booster = booster.set_initialize_base_score(false).set_base_score(0.0);
        if !chosen.is_empty() {
            booster.fit_unweighted(
                &Matrix::new(&by_column(rows, chosen), chosen.len(), rows.ncols()),
                &labels,
                None,
            )?;
        }
        Ok(Trees(booster))
    }

    pub fn score(&self, rows: &Array2<f32>, chosen: &[usize]) -> Vec<f32> {
        let score = |chosen: &[usize]| {
            self.0.predict(&Matrix::new(&by_column(rows, chosen), chosen.len(), rows.ncols()), false)
        };
        chosen.par_chunks(256).flat_map_iter(score).map(|log_odds| log_odds as f32).collect()
    }

    pub fn score_all(&self, rows: &Array2<f32>) -> Vec<f32> {
        self.score(rows, &(0..rows.nrows()).collect::<Vec<_>>())
    }
}

/// forust's own serialisation needs a self-describing format, so it is kept as its JSON.
impl Serialize for Trees {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.json_dump().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Trees {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        GradientBooster::from_json(&String::deserialize(deserializer)?).map(Trees).map_err(serde::de::Error::custom)
    }
}
