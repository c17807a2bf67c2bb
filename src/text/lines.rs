//! Tells a line break that only wraps a sentence from one that ends it.

/// No line is read further than this, so tokenising stays linear whatever the input.
const MAX_LINE_BYTES: usize = 200;
/// A line of more words than this is prose, and no bare item of a list.
const MAX_ITEM_WORDS: usize = 4;

/// Whether a line starts with a bullet, a number such as `2.` or `b)`, or the mark of a heading or a table.
fn is_marked_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered =
        after_number.len() < line.len() && (after_number.starts_with(". ") || after_number.starts_with(')'));
    let is_lettered = line.get(1..3) == Some(") ");
    is_numbered || is_lettered || line.starts_with(['-', '*', '+', '•', '·', '–', '#', '|'])
}

fn is_short(line: &str) -> bool {
    (1..=MAX_ITEM_WORDS).contains(&line.split_whitespace().count())
}

/// Whether the sentence runs on over a line break, given the texts on each side of it.
pub fn is_soft_break(before: &str, after: &str) -> bool {
    let after = &after[..after.floor_char_boundary(MAX_LINE_BYTES)];
    let mut following = after.lines();
    let next = following.next().unwrap_or_default();
    // Many who start a sentence with `i` would start any other with a capital.
    let starts_sentence = !next.trim_start().starts_with(char::is_lowercase) || next.starts_with("i ");
    if starts_sentence || is_marked_item(next) {
        return false;
    }
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(MAX_LINE_BYTES))..];
    let mut preceding = before.rsplit('\n');
    let line = preceding.next().unwrap_or_default();
    if !line.trim_end().ends_with(char::is_alphanumeric) {
        return false;
    }
    if is_marked_item(line) {
        // An item goes on only in a line that is indented.
        return next.starts_with([' ', '\t']);
    }
    // Short lines are a list without bullets if there are three, or if a colon announces them.
    let is_announced = preceding.next().is_some_and(|earlier| is_short(earlier) || earlier.trim_end().ends_with(':'));
    let is_list = is_short(line) && is_short(next) && (is_announced || following.next().is_some_and(is_short));
    !is_list
}
