//! What was left out of a file, and which of its fields were used.

use serde::{Deserialize, Serialize};

use super::error::InputError;
use super::text::printable;

const LINES_KEPT: usize = 5;
/// An archive of thousands of files must not give thousands of reasons.
const REASONS_WITH_FILE_NAMES: usize = 30;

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
    pub text_fields: Vec<String>,
    pub author_field: Option<String>,
    pub time_field: Option<String>,
    /// The release of a vocabulary, if its files state one.
    pub release: Option<String>,
}

#[derive(Default)]
pub(super) struct Skips {
    /// The file being read, where there are several: a line number needs it.
    file: String,
    tallies: Vec<Tally>,
}

struct Tally {
    reason: &'static str,
    file: String,
    count: u64,
    first_lines: Vec<u64>,
}

impl Skips {
    pub fn enter(&mut self, file: &str) {
        self.file = printable(file);
    }

    pub fn row(&mut self, reason: &'static str, line: u64) {
        let lines = &mut self.count(reason).first_lines;
        if lines.len() < LINES_KEPT {
            lines.push(line);
        }
    }

    pub fn whole(&mut self, reason: &'static str) {
        self.count(reason);
    }

    fn count(&mut self, reason: &'static str) -> &mut Tally {
        let find = |file: &str| self.tallies.iter().position(|tally| tally.reason == reason && tally.file == file);
        let file = if self.tallies.len() < REASONS_WITH_FILE_NAMES { self.file.as_str() } else { "" };
        let index = find(&self.file).or_else(|| find(file)).unwrap_or(self.tallies.len());
        if index == self.tallies.len() {
            self.tallies.push(Tally { reason, file: file.to_owned(), count: 0, first_lines: Vec::new() });
        }
        self.tallies[index].count += 1;
        &mut self.tallies[index]
    }

    pub fn finish(self) -> Vec<Skipped> {
        let describe = |Tally { reason, file, count, first_lines }| {
            let reason = if file.is_empty() { reason.to_owned() } else { format!("{reason} ({file})") };
            Skipped { reason, count, first_lines }
        };
        self.tallies.into_iter().map(describe).collect()
    }

    pub fn nothing_usable(self, wanted: &str, accepted: &str) -> InputError {
        let describe = |skipped: Skipped| match skipped.first_lines.first() {
            Some(line) => format!("; skipped {}, from line {line}: {}", skipped.count, skipped.reason),
            None => format!("; skipped {}: {}", skipped.count, skipped.reason),
        };
        let reasons: String = self.finish().into_iter().map(describe).collect();
        InputError::Unreadable(format!("the upload holds no usable {wanted}{reasons}; {accepted}"))
    }
}
