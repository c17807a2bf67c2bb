//! Boosted trees, over forust.

use forust_ml::{GradientBooster, Matrix};
use ndarray::Axis;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{FeatureNames, FeatureTable};

/// The learning rate times the number of trees: more trees take smaller steps, and go about as far.
const TOTAL_STEP: f32 = 10.0;
/// Few bins, half the features for each tree and heavy leaves keep small, noisy label sets from being memorised.
const BINS: u16 = 32;
const FEATURE_SHARE: f64 = 0.5;
const L2_PENALTY: f32 = 5.0;
const MIN_LEAF_WEIGHT: f32 = 2.0;

/// A classifier that gives log-odds.
#[derive(Serialize, Deserialize)]
pub struct Trees {
    features: FeatureNames,
    #[serde(with = "as_json")]
    booster: GradientBooster,
}

#[derive(Clone, Copy)]
pub struct Forest {
    pub trees: usize,
    pub depth: usize,
}

/// forust reads its input column by column.
fn by_column(table: &FeatureTable, chosen: &[usize]) -> Vec<f64> {
    table.values.select(Axis(0), chosen).t().iter().map(|&value| value.into()).collect()
}

impl Trees {
    /// Fits the chosen rows, on one thread, so that the result is the same on any machine.
    pub fn fit(
        table: &FeatureTable,
        chosen: &[usize],
        label: impl Fn(usize) -> bool,
        forest: Forest,
    ) -> anyhow::Result<Trees> {
        let mut booster = GradientBooster::default()
            .set_iterations(forest.trees)
            .set_learning_rate(TOTAL_STEP / forest.trees as f32)
            .set_max_depth(forest.depth)
            .set_nbins(BINS)
            .set_l2(L2_PENALTY)
            .set_min_leaf_weight(MIN_LEAF_WEIGHT)
            .set_colsample_bytree(FEATURE_SHARE)
            .set_parallel(false)
            .set_initialize_base_score(false)
            .set_base_score(0.0);
        if !chosen.is_empty() {
            let labels: Vec<f64> = chosen.iter().map(|&at| label(at).into()).collect();
            let values = by_column(table, chosen);
            booster.fit_unweighted(&Matrix::new(&values, chosen.len(), table.values.ncols()), &labels, None)?;
        }
        Ok(Trees { features: table.names.clone(), booster })
    }

    /// Fails if the table's features are not those that the trees were fitted to.
    pub fn score(&self, table: &FeatureTable, chosen: &[usize]) -> anyhow::Result<Vec<f32>> {
        if !chosen.is_empty() {
            self.features.check(&table.names)?;
        }
        let score = |chosen: &[usize]| {
            let values = by_column(table, chosen);
            self.booster.predict(&Matrix::new(&values, chosen.len(), table.values.ncols()), false)
        };
        Ok(chosen.par_chunks(256).flat_map_iter(score).map(|log_odds| log_odds as f32).collect())
    }

    pub fn score_all(&self, table: &FeatureTable) -> anyhow::Result<Vec<f32>> {
        self.score(table, &Vec::from_iter(0..table.values.nrows()))
    }
}

/// forust's own serialisation needs a self-describing format, so it is kept as its JSON.
mod as_json {
    use forust_ml::GradientBooster;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(booster: &GradientBooster, serializer: S) -> Result<S::Ok, S::Error> {
        booster.json_dump().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<GradientBooster, D::Error> {
        GradientBooster::from_json(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[test]
fn saved_trees_keep_their_rule_and_refuse_other_features() {
    use super::model_file::{pack, unpack};
    let table = |second| FeatureTable::new(400, |at| vec![("noise", (at % 7) as f32), (second, (at % 20) as f32)]);
    let label = |at: usize| (5..12).contains(&(at % 20));
    let trees = Trees::fit(&table("age"), &Vec::from_iter(0..300), label, Forest { trees: 30, depth: 3 }).unwrap();
    let trees: Trees = unpack(&pack(&trees).unwrap()).unwrap();
    let scores = trees.score_all(&table("age")).unwrap();
    assert!((300..400).all(|at| (scores[at] > 0.0) == label(at)));
    let refusal = trees.score_all(&table("weight")).unwrap_err().to_string();
    assert!(refusal.contains("`age` where this build has `weight`"), "{refusal}");
}
