//! A vocabulary's rows as CSV, under the column names that an upload recognises.

use std::io::{Result, Write};

use super::{ExportScope, concept_cells, spreadsheet};
use crate::vocabulary::{Entry, Vocabulary};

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

/// Whether there is anything for the columns of codes and ingredients. Without that, the table does not have them.
pub fn has_codes(vocabulary: &Vocabulary) -> bool {
    vocabulary.concepts().iter().any(|concept| !concept.codes.is_empty() || !concept.ingredients.is_empty())
}

pub fn write_header(out: &mut dyn Write, with_codes: bool) -> Result<()> {
    let more = concept_cells::HEADER.into_iter().filter(|_| with_codes);
    out.write_all(&spreadsheet::rows([HEADER.into_iter().chain(more)]))
}

/// `coded` is the version in memory, if the table has its codes.
pub fn write_row(out: &mut dyn Write, scope: &ExportScope, coded: Option<&Vocabulary>, entry: &Entry) -> Result<()> {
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
    let more = coded.map(|vocabulary| {
        let Some(concept) = vocabulary.find_concept(&entry.cui).map(|id| vocabulary.concept(id)) else {
            return Default::default();
        };
        concept_cells::cells(concept.group, &concept.codes, &vocabulary.names_of(&concept.ingredients))
    });
    out.write_all(&spreadsheet::rows([row.into_iter().chain(more.iter().flatten().map(String::as_str))]))
}
