//! Plain text as documents: one a line, or one a paragraph if its lines were wrapped.

use super::CorpusReader;
use crate::formats::read::table::{LONE_HEADER, heads_text};
use crate::formats::read::{Result, Skips, Text};

/// The widths at which editors and mail programs wrap.
const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 40..=132;

pub(super) fn read(text: Text, corpus: &mut CorpusReader, skips: &mut Skips) -> Result<()> {
    let wrapped = is_hard_wrapped(&text.head);
    corpus.check_lone_column(text.head_lines().next())?;
    let mut header = !wrapped && heads_text(text.head_lines());
    let mut paragraph = String::new();
    let mut start = 0;
    text.for_each_line(skips, |line, number, skips| {
        let blank = line.trim().is_empty();
        if !blank && std::mem::take(&mut header) {
            skips.row(LONE_HEADER, number);
        } else if !blank {
            if paragraph.is_empty() {
                start = number;
            } else {
                paragraph.push(' ');
            }
            paragraph.push_str(if wrapped { line.trim() } else { line });
            corpus.limits.check_document(paragraph.len(), start)?;
        }
        if (blank || !wrapped) && !paragraph.is_empty() {
            corpus.add_text(&std::mem::take(&mut paragraph), start)?;
        }
        corpus.flush_if_full(skips)
    })?;
    if paragraph.is_empty() { Ok(()) } else { corpus.add_text(&paragraph, start) }
}

/// Wrapped lines break in mid-sentence, just where the next word would not have fitted.
fn is_hard_wrapped(head: &str) -> bool {
    let lines: Vec<_> = head.trim().lines().map(str::trim_end).collect();
    let breaks: Vec<_> = lines.windows(2).filter(|pair| !pair[0].is_empty() && !pair[1].is_empty()).collect();
    let mut widths: Vec<_> = breaks.iter().map(|pair| pair[0].chars().count()).collect();
    widths.sort_unstable();
    // Not the very widest, which may be a URL that could not be broken.
    let Some(&width) = widths.get(widths.len() * 9 / 10) else { return false };
    let forced = breaks.iter().filter(|pair| {
        let next_word = pair[1].split_whitespace().next().unwrap_or_default();
        pair[0].chars().count() + 1 + next_word.chars().count() > width * 9 / 10
    });
    let mid_sentence = breaks.iter().filter(|pair| !pair[0].ends_with(['.', '?', '!']));
    // Without blank lines between paragraphs, the whole file would become one document.
    let has_paragraphs = lines.contains(&"");
    let four_in_five_are_forced = forced.count() * 5 >= breaks.len() * 4;
    let most_are_mid_sentence = mid_sentence.count() * 2 > breaks.len();
    has_paragraphs && WRAP_WIDTHS.contains(&width) && four_in_five_are_forced && most_are_mid_sentence
}
