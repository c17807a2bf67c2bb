//! A vocabulary's rows as CSV, under the column names that an upload recognises.

use std::io::{Result, Write};

use super::{ExportScope, spreadsheet};
use crate::vocabulary::Entry;

const HEADER: [&str; 14] = [
    "term",
    "cui",
    "name",
    "consumer_name",
    "explanation",
    "consumer_preferred",
    "professional_preferred",
    "disparaged",
    "familiarity",
    "relation",
    "source",
    "provenance",
    "vocabulary",
    "version",
];

pub fn write_header(out: &mut dyn Write) -> Result<()> {
    out.write_all(&spreadsheet::rows([HEADER]))
}

pub fn write_row(out: &mut dyn Write, scope: &ExportScope, entry: &Entry) -> Result<()> {
    let row: [&str; HEADER.len()] = [
        &entry.term,
        &entry.cui,
        &entry.name,
        &entry.consumer_name,
        &entry.explanation,
        &entry.consumer_preferred.to_string(),
        &entry.professional_preferred.to_string(),
        &entry.disparaged.to_string(),
        &entry.familiarity.map(|score| score.to_string()).unwrap_or_default(),
        entry.relation.into(),
        &entry.source,
        entry.provenance.as_deref().unwrap_or_default(),
        &scope.name,
        &scope.version(),
    ];
    out.write_all(&spreadsheet::rows([row]))
}
