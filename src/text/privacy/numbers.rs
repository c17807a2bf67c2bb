//! Phone numbers, record numbers, and handles that have no `@`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::traits::*;
use super::{Mark, Passage};

/// Seven or more digits with only a phone number's separators between them, or a number such as `1-800-FLOWERS`.
static PHONE: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"\+?\(?[0-9](?:(?:[\s()./\p{Pd}\p{Cf}−]|&(?:amp;)*#?[A-Za-z0-9]{2,8};){0,3}[0-9]){6,}";
    Regex::new(&format!("1-8[0-9]{{2}}-[A-Za-z0-9-]{{7,}}|{digits}")).expect("the pattern is valid")
});

/// Genes and drug codes have fewer digits than this: `BRCA1`, `C677T`, `AMG-133`.
const MIN_RECORD_DIGITS: usize = 5;
/// Fewer are enough after a label such as `MRN`. With two, `patient 45` would be one.
const MIN_LABELLED_DIGITS: usize = 4;

pub fn mark(passage: &Passage, marks: &mut [Mark]) {
    let mut has_digits = false;
    let mut at = 0;
    while at < marks.len() {
        if !passage.has(at, HAS_DIGIT | HANDLE) {
            at += 1;
            continue;
        }
        has_digits = true;
        let compound = passage.compound(at);
        if passage.is_record_number(compound.clone()) || passage.is_handle(compound.clone()) {
            marks[compound.clone()].fill(Mark::Private);
        }
        at = compound.end;
    }
    // Numbers are sought in the text, since a stop inside one may have ended the sentence.
    for phone in has_digits.then(|| PHONE.find_iter(passage.text)).into_iter().flatten() {
        let first = passage.tokens.partition_point(|token| token.end <= phone.start());
        let end = passage.tokens.partition_point(|token| token.start < phone.end());
        if !is_genetic_variant(passage.spelling(first)) {
            marks[first..end].fill(Mark::Private);
        }
    }
}

/// `rs1801133`, as dbSNP numbers it.
fn is_genetic_variant(word: &str) -> bool {
    word.strip_prefix("rs").is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Passage<'_> {
    /// The tokens that hyphens and underscores join to one.
    fn compound(&self, at: usize) -> Range<usize> {
        let has_underscore = |at: usize| self.spelling(at) == "_" || self.spelling(at - 1) == "_";
        let is_joined = |at: usize| self.follows_hyphen(at) || self.touches_previous(at) && has_underscore(at);
        let start = (0..=at).rev().find(|&at| !is_joined(at)).unwrap_or(0);
        let end = (at + 1..).find(|&at| !is_joined(at)).unwrap_or(at + 1);
        start..end
    }

    /// `priya1987` or `gout_mama`. Underscores around a word are Markdown's emphasis.
    fn is_handle(&self, compound: Range<usize>) -> bool {
        let is_inside = |at: usize| {
            let is_between_words = at > compound.start && at + 1 < compound.end;
            is_between_words && self.tokens[at - 1].is_wordlike() && self.tokens[at + 1].is_wordlike()
        };
        compound.clone().any(|at| self.has(at, HANDLE) && (self.has(at, CODE) || is_inside(at)))
    }

    fn is_record_number(&self, compound: Range<usize>) -> bool {
        let text = &self.text[self.tokens[compound.start].start..self.tokens[compound.end - 1].end];
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        if digits < MIN_LABELLED_DIGITS {
            return false;
        }
        // An amount starts with its digits, and has few letters after them: `50000IU`, `500-1000mg`.
        let is_amount = text.trim_end_matches(char::is_alphabetic).bytes().all(|byte| !byte.is_ascii_alphabetic());
        digits >= MIN_RECORD_DIGITS && !is_genetic_variant(text) && !is_amount || self.is_labelled(compound.start)
    }

    /// Whether a label comes before a number, as in `MRN: 4471` or `policy no. is 4471`.
    fn is_labelled(&self, number: usize) -> bool {
        let is_filler = |at: usize| matches!(self.spelling(at), ":" | "#" | "." | "no" | "No" | "is" | "was");
        (0..number).rev().take(4).find(|&at| !is_filler(at)).is_some_and(|at| self.has(at, RECORD_LABEL))
    }
}
