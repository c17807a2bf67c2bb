//! How our CSV exports keep a formula from running, and how such a cell is read back.

use std::borrow::Cow;

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    let is_number = || cell.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number() { format!("'{cell}").into() } else { cell.into() }
}

/// A cell of ours without that apostrophe.
pub fn as_given(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| inert(rest) == cell).unwrap_or(cell)
}
