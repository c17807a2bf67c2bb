//! The values in a table of terms, as people and their programs write them. `None` is for what cannot be understood.

use crate::formats::read::format::is_cui;
use crate::vocabulary::Relation;

/// What R, pandas, databases and a spreadsheet's failed lookup leave where there is no value.
const MISSING: [&str; 12] = ["na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n", "-", "?", "#ref!", "#value!"];

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

/// The CUIs that a cell lists, in any letter case. Any other id is taken whole.
pub(super) fn concept_ids(cell: &str) -> Vec<String> {
    let parts = cell.split([';', ',', '|', ' ']).filter(|part| !part.is_empty());
    let cuis: Vec<String> = parts.map(str::to_ascii_uppercase).collect();
    if !cuis.is_empty() && cuis.iter().all(|cui| is_cui(cui)) { cuis } else { vec![cell.to_owned()] }
}

pub(super) fn lists_cuis(cell: &str) -> bool {
    is_cui(&concept_ids(cell)[0])
}

/// pandas writes `3.0` in a column that has a gap.
pub(super) fn restriction(cell: &str) -> Option<u8> {
    if cell.is_empty() { Some(0) } else { cell.trim_end_matches(".0").parse().ok() }
}

pub(super) fn flag(cell: &str) -> Option<bool> {
    match &*cell.to_lowercase() {
        "true" | "t" | "yes" | "y" | "x" | "1" | "1.0" => Some(true),
        "false" | "f" | "no" | "n" | "" | "0" | "0.0" => Some(false),
        _ => None,
    }
}

/// Also as SKOS and SSSOM name it: `skos:broadMatch`.
pub(super) fn relation(cell: &str) -> Option<Relation> {
    let cell = cell.to_lowercase();
    if cell.is_empty() {
        Some(Relation::Exact)
    } else {
        cell.trim_start_matches("skos:").trim_end_matches("match").parse().ok()
    }
}
