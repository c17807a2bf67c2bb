//! `layterm evaluate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::local::Inputs;
use super::mine::Format;
use crate::discovery::evaluation::{Design, Experiment, Table};
use crate::discovery::ranking::{Decision, Method};
use crate::formats::write::spreadsheet;

#[derive(clap::Args)]
pub struct Evaluate {
    #[command(flatten)]
    design: Design,
    /// The methods to compare
    #[arg(long = "method", value_enum, value_delimiter = ',', default_value = "default", value_name = "METHOD")]
    methods: Vec<Method>,
    /// For zeng2007: a CSV or .tsv file with a header, terms in its first column, and 1 or 0 in its last
    #[arg(long, value_name = "FILE", required_if_eq("protocol", "zeng2007"))]
    labels: Option<PathBuf>,
    /// JSON has both the table and the curves
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// Print the curves in place of the table
    #[arg(long)]
    curves: bool,
    #[command(flatten)]
    inputs: Inputs,
}

fn read_labels(path: &Path) -> anyhow::Result<Vec<Decision>> {
    let is_tsv = path.extension().is_some_and(|extension| extension == "tsv");
    let mut reader =
        csv::ReaderBuilder::new().delimiter(if is_tsv { b'\t' } else { b',' }).quoting(!is_tsv).from_path(path)?;
    let label = |row: csv::Result<csv::StringRecord>| {
        let row = row?;
        let is_accepted = match row.iter().skip(1).last().unwrap_or_default().trim().to_lowercase().as_str() {
            "1" | "yes" | "true" | "accept" => true,
            "0" | "no" | "false" | "reject" => false,
            _ => bail!("line {} does not end in 1 or 0", row.position().map_or(0, csv::Position::line)),
        };
        Ok(Decision::new(&row[0], is_accepted))
    };
    reader.records().map(label).collect()
}

fn aligned(table: &Table) -> String {
    let rows: Vec<Vec<String>> = table.cells().collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        row.iter().enumerate().map(|(at, cell)| format!("{cell:0$}", width(at))).collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

impl Evaluate {
    pub fn run(mut self) -> anyhow::Result<()> {
        self.design.validate()?;
        if !self.methods.iter().any(Method::uses_encoder) {
            self.inputs.resources.encoder = crate::ml::encoder::EncoderSource::None;
        }
        let labels = self
            .labels
            .as_deref()
            .map(|path| read_labels(path).with_context(|| format!("cannot read the labels in {}", path.display())));
        let decisions = &labels.transpose()?.unwrap_or_default();
        let results =
            self.inputs.run(decisions, |context| Experiment::of(context, &self.methods, &self.design).run())?;
        let table = if self.curves { &results.curves } else { &results.table };
        super::print(match self.format {
            Format::Table => aligned(table).into_bytes(),
            Format::Csv => spreadsheet::rows(table.cells()),
            Format::Json => (serde_json::to_string_pretty(&results)? + "\n").into_bytes(),
        })
    }
}
