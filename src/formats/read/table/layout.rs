//! Finds a table's header among its first rows.

use super::{Row, TableReader};
use crate::formats::read::corpus::is_usual_column;
use crate::formats::read::format::is_cui;
use crate::formats::read::{InputError, Result};
use crate::text::is_prose;

const ROWS_EXAMINED: usize = 30;

pub(in crate::formats::read) enum Layout {
    /// A header with a column that the reader knows.
    Known(Row),
    /// Plainly a header, without such a column.
    Unknown(Row),
    /// Its first row may be health data, which no message may quote.
    Headless { width: usize },
    /// One column and no header.
    List,
}

impl Layout {
    /// `None` if the rows are too uneven for a table. `is_table` says that the file is known to be one, and
    /// `is_delimited` that its cells are no accident of punctuation.
    pub(super) fn of(rows: &[Row], reader: &impl TableReader, is_table: bool, is_delimited: bool) -> Option<Self> {
        let is_header = |&index: &usize| {
            let (above, row, below) = (&rows[..index], &rows[index], &rows[index + 1..]);
            let filled = row.filled().count();
            let under_titles = above.iter().all(|title| title.filled().count() < filled.max(3));
            // In plain text, a line such as "question" or "sorry, question" is no header.
            let stands_out = is_table || if row.cells.len() == 1 { index == 0 } else { is_even(row, below, 0.5) };
            row.filled().any(|name| reader.is_key_column(name))
                && (index == 0 && (is_table || !is_spaced(row)) || row.filled().all(is_name))
                && (filled > 1 || index <= 4)
                && under_titles
                && stands_out
        };
        // A title may itself read "Title" or "Comment", so the fullest candidate wins, and then the first.
        if let Some(index) = (0..rows.len()).filter(is_header).rev().max_by_key(|&index| rows[index].filled().count()) {
            return Some(Self::Known(rows[index].clone()));
        }
        if rows.iter().all(|row| row.cells.len() == 1) {
            return Some(Self::List);
        }
        let start = rows.iter().take(5).position(|row| row.filled().count() > 1)?;
        let (first, below) = (&rows[start], &rows[start + 1..]);
        if !is_even(first, below, 0.8) || !(is_delimited || !is_spaced(first) && !below.is_empty()) {
            return None;
        }
        let width = first.cells.len();
        Some(if is_plainly_header(first, below) { Self::Unknown(first.clone()) } else { Self::Headless { width } })
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Known(header) | Self::Unknown(header) => header.cells.len(),
            Self::Headless { width } => *width,
            Self::List => 1,
        }
    }

    pub(super) fn strength(&self) -> (bool, usize) {
        (matches!(self, Self::Known(_)), self.width())
    }

    pub(super) fn header_line(&self) -> u64 {
        if let Self::Known(header) | Self::Unknown(header) = self { header.line } else { 0 }
    }

    /// Some programs add or drop empty cells at the end of a row. A filled cell past the header, though, means that
    /// a delimiter inside the text has shifted the others.
    pub(super) fn fits(&self, row: &Row) -> bool {
        row.cells.iter().skip(self.width()).all(|cell| cell.trim().is_empty())
    }
}

/// Breaks off the reading once the sample is full.
pub(super) fn add_to_sample(sample: &mut Vec<Row>, row: Row) -> Result<()> {
    sample.push(row);
    if sample.len() < ROWS_EXAMINED { Ok(()) } else { Err(InputError::Stopped) }
}

/// Qualtrics and SurveyMonkey put a row or two below the header, which word the questions or give their kinds.
pub(in crate::formats::read) fn further_header_rows<'a>(header: &Row, below: &'a [Row]) -> &'a [Row] {
    let restates =
        |(name, cell): &(&String, &String)| !name.is_empty() && name.eq_ignore_ascii_case(&cell.replace(' ', ""));
    let is_kind = |cell: &str| cell.starts_with("{\"ImportId\"") || cell == "Open-Ended Response";
    let is_header =
        |row: &Row| row.filled().any(is_kind) || header.cells.iter().zip(&row.cells).filter(restates).count() > 1;
    &below[..below.iter().take(2).rposition(is_header).map_or(0, |last| last + 1)]
}

/// It is all questions, or has a name that only columns have, or one that is unlike all that stands below it.
fn is_plainly_header(first: &Row, below: &[Row]) -> bool {
    const USUAL: &str = "id index name nickname url link forum category label source cui code";
    let is_usual = |name: &str| {
        let words = name_words(name);
        USUAL.split(' ').any(|usual| usual == words) || words.ends_with(" id") || is_usual_column(name)
    };
    let below = &below[further_header_rows(first, below).len()..];
    let is_code = |cell: &str| {
        is_cui(cell) || cell.starts_with(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_lowercase)
    };
    let heads_column = |(column, name): (usize, &String)| {
        let (name, mut cells) = (name.trim(), below.iter().map(|row| row.cell(column).trim()));
        // pandas leaves its index without a name.
        let is_named = is_name(name) && (column == 0 || !name.is_empty());
        let heads_codes = !below.is_empty() && cells.clone().all(is_code);
        let sentences = cells.clone().filter(|cell| is_prose(cell)).count();
        let heads_sentences = !name.contains(' ') && sentences > 1 && sentences * 5 > below.len() * 4;
        is_named && (heads_codes || heads_sentences || is_usual(name) && !cells.any(|cell| cell == name))
    };
    let is_questions = first.filled().all(|cell| cell.ends_with('?'));
    !first.filled().any(is_cui) && (is_questions || first.cells.iter().enumerate().any(heads_column))
}

/// Prose puts a space after its commas.
fn is_spaced(row: &Row) -> bool {
    row.cells.iter().any(|cell| cell.starts_with(' ')) && !row.filled().any(is_cui)
}

fn is_even(first: &Row, below: &[Row], share: f64) -> bool {
    let widths = first.filled().count().min(first.cells.len() - 1).max(2)..=first.cells.len() + 1;
    let alike = |row: &&Row| widths.contains(&row.cells.len());
    below.iter().filter(alike).count() as f64 >= (share * below.len() as f64).floor().max(below.len().min(1) as f64)
}

/// Whether this could name a column. Only such cells are ever shown in a message.
pub(in crate::formats::read) fn is_name(cell: &str) -> bool {
    cell.len() <= 40
        && cell.split_whitespace().count() <= 4
        && !cell.starts_with(|letter: char| letter.is_ascii_digit())
        && !cell.ends_with(['!', '?'])
        && !is_cui(cell)
}

/// `Post Title`, `post_title` and `postTitle` all give `post title`.
pub(in crate::formats::read) fn name_words(name: &str) -> String {
    heck::AsSnakeCase(name).to_string().replace('_', " ")
}
