//! Short, masked extracts that show a term in use.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::text::{self, Gap, Token, TokenKind};

/// Tokens shown on each side of the term.
const CONTEXT: usize = 12;
/// A longer token is no word, and could be anything.
const MAX_TOKEN_BYTES: usize = 48;
const MASK: &str = "[…]";

/// Part of a sentence. E-mail addresses, URLs, handles and phone numbers are replaced by `[…]`.
#[derive(Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Example {
    pub text: String,
    /// Where the term lies in `text`, in code points.
    pub start: usize,
    pub end: usize,
}

/// Seven or more digits with only a phone number's separators between them.
static PHONE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\+?\(?\d(?:(?:[\s()./\p{Pd}\p{Cf}−]|&(?:amp;)*#?\w{2,8};){0,3}\d){6,}").expect("the pattern is valid")
});

/// The first use in a document of the term with this key.
pub fn find_example(document: &str, key: &str) -> Option<Example> {
    let tokens: Vec<Token> = text::tokenize(document).collect();
    let bases: Vec<&str> = key.split(' ').collect();
    let is_base = |(token, base): (&Token, &&str)| {
        token.is_wordlike() && text::base_form(&text::fold(token.standard_text(document))) == *base
    };
    let (sentence, start) = tokens.chunk_by(|_, next| next.gap != Gap::Sentence).find_map(|sentence| {
        Some((sentence, sentence.windows(bases.len()).position(|words| words.iter().zip(&bases).all(is_base))?))
    })?;
    let term = start..start + bases.len();
    let shown = start.saturating_sub(CONTEXT)..sentence.len().min(term.end + CONTEXT);

    // Numbers are sought in the whole document, since a stop inside one may have ended the sentence.
    let phones: Vec<Range<usize>> = PHONE.find_iter(document).map(|phone| phone.range()).collect();
    let is_private = |token: &Token| {
        token.kind == TokenKind::Address
            || token.end - token.start > MAX_TOKEN_BYTES
            || phones.iter().any(|phone| phone.start < token.end && token.start < phone.end)
    };
    let mut example =
        Example { text: if shown.start > 0 { "… ".to_owned() } else { String::new() }, start: 0, end: 0 };
    for at in shown.clone() {
        let token = &sentence[at];
        if at > shown.start {
            if is_private(token) && is_private(&sentence[at - 1]) {
                // One mask stands for both.
                if at == term.start {
                    example.end = example.text.chars().count();
                    example.start = example.end - MASK.chars().count();
                }
                continue;
            }
            example.text += match token.gap {
                Gap::Hyphen => "-",
                Gap::Stop => ". ",
                _ if sentence[at - 1].end < token.start => " ",
                _ => "",
            };
        }
        if at == term.start {
            example.start = example.text.chars().count();
        }
        example.text += &if is_private(token) { MASK.into() } else { text::decode_entities(token.text(document)) };
        if at < term.end {
            example.end = example.text.chars().count();
        }
    }
    example.text += if shown.end < sentence.len() { " …" } else { "" };
    Some(example)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_the_term_in_its_sentence() {
        let example = find_example("Hello all. The café’s Brain-fogs<b>hit</b> &amp; stay. Bye", "brain fog").unwrap();
        assert_eq!(example, Example { text: "The café’s Brain-fogs hit & stay.".into(), start: 11, end: 21 });
        assert_eq!(find_example("my brain. Fog outside", "brain fog"), None);
    }

    #[test]
    fn masks_ways_to_reach_a_person() {
        for contact in [
            "some.one+tag@mail.example",
            "o'some_one@mail.example",
            "zoë@mail.example",
            "https://forum.example/profile/77",
            "www.forum.example",
            "@some_one",
            "u/some_one",
            "+1 (555) 010-9999",
            "555.010.9999",
            "020 7946 0000",
            "555&nbsp;010&nbsp;9999",
            "555‑010‑9999",
        ] {
            let example = find_example(&format!("a1c help from {contact} please"), "a1c").unwrap();
            assert_eq!(example.text, "a1c help from […] please");
        }
    }

    #[test]
    fn a_term_inside_a_mask_is_marked_as_that_mask() {
        let example = find_example("call 555 010 9999 now", "010").unwrap();
        assert_eq!(example, Example { text: "call […] now".into(), start: 5, end: 8 });
    }

    #[test]
    fn a_long_sentence_is_cut_on_both_sides() {
        let example = find_example(&format!("{0}a1c {0}", "and so ".repeat(50)), "a1c").unwrap();
        assert_eq!(example.text, format!("… {0}a1c {0}…", "and so ".repeat(6)));
    }
}
