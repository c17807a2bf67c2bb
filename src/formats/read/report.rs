//! What was left out of a file, and which of its fields were used.

use serde::{Deserialize, Serialize};

use super::{InputError, printable};

const LINES_KEPT: usize = 5;
/// An archive of thousands of files must not give thousands of reasons.
const REASONS_WITH_FILE_NAMES: usize = 30;
/// Nor must a table of thousands of columns.
const MAX_REASONS: usize = 100;

/// Rows that were left out for one reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Skipped {
    pub reason: String,
    pub count: u64,
    /// Where the first few are, counted from 1.
    pub first_lines: Vec<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub skipped: Vec<Skipped>,
    /// The columns or keys of a corpus's first file that has any.
    pub columns: Vec<String>,
    pub text_fields: Vec<String>,
    pub author_field: Option<String>,
    pub time_field: Option<String>,
    /// The release of a vocabulary, if its files state one.
    pub release: Option<String>,
}

#[derive(Default)]
pub(super) struct Skips {
    /// The file being read, in brackets, where there are several: a line number needs it.
    file: String,
    pub tallies: Vec<Skipped>,
}

impl Skips {
    pub fn enter(&mut self, file: &str) {
        self.file = if file.is_empty() { String::new() } else { format!(" ({})", printable(file)) };
    }

    pub fn row(&mut self, reason: &str, line: u64) {
        let lines = &mut self.count(reason).first_lines;
        if lines.len() < LINES_KEPT {
            lines.push(line);
        }
    }

    /// Counts a row under the first reason that applies. Returns whether one did.
    pub fn row_if<const N: usize>(&mut self, reasons: [(bool, &str); N], line: u64) -> bool {
        reasons.into_iter().find(|(applies, _)| *applies).map(|(_, reason)| self.row(reason, line)).is_some()
    }

    pub fn whole(&mut self, reason: &str) {
        self.count(reason);
    }

    fn count(&mut self, reason: &str) -> &mut Skipped {
        let find = |reason, file| self.tallies.iter().position(|tally| tally.reason.strip_suffix(file) == Some(reason));
        let (reason, file) = match self.tallies.len() {
            count if count < REASONS_WITH_FILE_NAMES || find(reason, &*self.file).is_some() => (reason, &*self.file),
            count if count < MAX_REASONS || find(reason, "").is_some() => (reason, ""),
            _ => ("other reasons", ""),
        };
        let index = find(reason, file).unwrap_or(self.tallies.len());
        if index == self.tallies.len() {
            self.tallies.push(Skipped { reason: format!("{reason}{file}"), count: 0, first_lines: Vec::new() });
        }
        self.tallies[index].count += 1;
        &mut self.tallies[index]
    }

    pub fn nothing_usable(self, wanted: &str, accepted: &str) -> InputError {
        let describe = |skipped: Skipped| match skipped.first_lines.first() {
            Some(line) => format!("; skipped {}, from line {line}: {}", skipped.count, skipped.reason),
            None => format!("; skipped {}: {}", skipped.count, skipped.reason),
        };
        let reasons: String = self.tallies.into_iter().map(describe).collect();
        InputError::Unreadable(format!("the upload holds no usable {wanted}{reasons}; {accepted}"))
    }
}
