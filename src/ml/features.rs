//! Features with names, so that a model can refuse those that it was not trained on.

use ndarray::{Array1, Array2, Axis, concatenate};
use serde::{Deserialize, Serialize};

use super::algebra::{fill_rows, row};

/// The names of a model's features, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureNames(Vec<String>);

impl<Name: Into<String>> FromIterator<Name> for FeatureNames {
    fn from_iter<I: IntoIterator<Item = Name>>(names: I) -> Self {
        FeatureNames(names.into_iter().map(Into::into).collect())
    }
}

impl FeatureNames {
    /// Fails unless `given` are these very features.
    pub fn check(&self, given: &FeatureNames) -> anyhow::Result<()> {
        let places = 0..self.0.len().max(given.0.len());
        let Some(at) = places.into_iter().find(|&at| self.0.get(at) != given.0.get(at)) else { return Ok(()) };
        let name = |names: &FeatureNames| names.0.get(at).map_or("nothing".to_owned(), |name| format!("`{name}`"));
        anyhow::bail!(
            "the model was trained on other features: it has {} where this build has {}. Train it again",
            name(self),
            name(given)
        )
    }
}

/// A row for each item, and a named column for each feature.
#[derive(Clone)]
pub struct FeatureTable {
    pub names: FeatureNames,
    pub values: Array2<f32>,
}

impl FeatureTable {
    /// Fills the rows on all cores. `describe` gives every item the same features, in the same order.
    pub fn new<'a>(items: usize, describe: impl Fn(usize) -> Vec<(&'a str, f32)> + Sync) -> FeatureTable {
        let first = if items == 0 { Vec::new() } else { describe(0) };
        let values = fill_rows(items, first.len(), |item, values| {
            for (value, (_, described)) in values.iter_mut().zip(describe(item)) {
                *value = described;
            }
        });
        FeatureTable { names: first.iter().map(|&(name, _)| name).collect(), values }
    }

    pub fn row(&self, item: usize) -> impl Iterator<Item = (&str, f32)> {
        self.names.0.iter().map(String::as_str).zip(row(&self.values, item).iter().copied())
    }

    pub fn select(&self, items: &[usize]) -> FeatureTable {
        FeatureTable { names: self.names.clone(), values: self.values.select(Axis(0), items) }
    }

    pub fn with_column(&self, name: &str, column: impl IntoIterator<Item = f32>) -> FeatureTable {
        let column = Array1::from_iter(column).insert_axis(Axis(1));
        FeatureTable {
            names: self.names.0.iter().map(String::as_str).chain([name]).collect(),
            values: concatenate![Axis(1), self.values, column],
        }
    }

    /// The rows of all the tables that have any.
    pub fn stack(tables: &[FeatureTable]) -> anyhow::Result<FeatureTable> {
        let filled = || tables.iter().filter(|table| table.values.nrows() > 0);
        let values = concatenate(Axis(0), &filled().map(|table| table.values.view()).collect::<Vec<_>>())?;
        Ok(FeatureTable { names: filled().next().map(|table| table.names.clone()).unwrap_or_default(), values })
    }
}
