//! Whether the first line of a single column names that column.

use super::{is_name, name_words};
use crate::formats::read::corpus::is_text_column;
use crate::formats::read::{InputError, Result};

pub(in crate::formats::read) const LONE_HEADER: &str = "a first line that looks like the name of a column";

/// Words for a column's content, in the singular.
const LABELS: &str = "chv code column concept consumer cui data entry field id input item keyword label lay list \
    name phrase preferred professional queries query search searches string synonym term top umls value vocabulary word";

/// `Search terms`, `Keywords`, `free_text` or `Symptoms:`
fn is_label(line: &str) -> bool {
    let is_known = |word: &str| LABELS.split(' ').any(|label| label == word) || is_text_column(word);
    let is_label_word = |word: &str| is_known(word) || word.strip_suffix('s').is_some_and(is_known);
    line.ends_with(':') || line.contains('_') && !line.contains(' ') || name_words(line).split(' ').all(is_label_word)
}

/// `None` if the lines do not tell: the first is a word or two, and so are many of the others.
fn stands_out<'a>(mut lines: impl Iterator<Item = &'a str> + Clone) -> Option<bool> {
    let Some(first) = lines.next().map(str::trim).filter(|first| is_name(first)) else { return Some(false) };
    let sentences = lines.clone().filter(|line| !is_name(line)).count();
    if is_label(first) {
        return Some(true);
    }
    (sentences * 5 > lines.count() * 4).then(|| first.ends_with(char::is_alphanumeric))
}

/// Plain text has no header unless it shows, and two words above sentences may well be a document.
pub(in crate::formats::read) fn heads_text<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let may_head = |first: &str| is_label(first) || !first.contains(' ');
    lines.clone().next().is_some_and(|first| may_head(first.trim())) && stands_out(lines) == Some(true)
}

/// A table is as likely to have a header as not, so one that does not show is refused, with this remedy.
pub(in crate::formats::read) fn heads_table<'a>(
    cells: impl Iterator<Item = &'a str> + Clone,
    remedy: &str,
) -> Result<bool> {
    stands_out(cells).ok_or_else(|| {
        InputError::Unreadable(format!(
            "the table has one column, and it is unclear whether its first row is a header; {remedy}"
        ))
    })
}
