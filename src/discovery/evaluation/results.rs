//! What an evaluation gives: a table and curves, for JSON and CSV alike.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Judged, measures};

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = Row)]
pub struct ResultRow {
    pub method: String,
    /// A number for each of the table's columns.
    #[serde(flatten)]
    pub values: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Table {
    /// The rows' fields after `method`, in order. Of curves, the first is the horizontal axis.
    pub columns: Vec<String>,
    pub rows: Vec<ResultRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Results {
    /// The table of the protocol's paper.
    pub table: Table,
    pub curves: Table,
}

impl Table {
    pub(super) fn new<'a, const N: usize>(
        columns: [&str; N],
        rows: impl Iterator<Item = (&'a String, [f64; N])>,
    ) -> Table {
        let columns = columns.map(str::to_owned).to_vec();
        let row = |(method, values): (&String, [f64; N])| {
            let rounded = values.map(|value| (value * 1e5).round() / 1e5);
            ResultRow { method: method.clone(), values: columns.iter().cloned().zip(rounded).collect() }
        };
        Table { rows: rows.map(row).collect(), columns }
    }

    /// Each method's ROC curve in steps of one percent, as the mean over its lists.
    pub(super) fn of_roc_curves<'a>(methods: impl Iterator<Item = (&'a String, &'a [Judged])>) -> Table {
        let points = methods.flat_map(|(name, lists)| {
            let curves: Vec<_> = lists.iter().map(|list| measures::roc(list)).collect();
            let mean = move |rate| {
                measures::mean_and_deviation(curves.iter().map(|curve| measures::true_rate_at(curve, rate)))[0]
            };
            (0..=100).map(|step| f64::from(step) / 100.0).map(move |rate| (name, [rate, mean(rate)]))
        });
        Table::new(["false_positive_rate", "true_positive_rate"], points)
    }

    /// The header, and then each row, as text.
    pub fn cells(&self) -> impl Iterator<Item = Vec<String>> {
        let header = ["method".to_owned()].into_iter().chain(self.columns.iter().cloned()).collect();
        let cells = |row: &ResultRow| {
            [row.method.clone()]
                .into_iter()
                .chain(self.columns.iter().map(|name| row.values[name].to_string()))
                .collect()
        };
        [header].into_iter().chain(self.rows.iter().map(cells))
    }
}
