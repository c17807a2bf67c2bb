//! Short, masked extracts that show a term in use.

use std::ops::Range;

use serde::Serialize;

use crate::discovery::mining::PrivateWords;
use crate::text::privacy::{self, Mark, Traits};
use crate::text::{self, Gap, Token};

/// Tokens shown on each side of the term.
const CONTEXT: usize = 12;
/// A longer token is no word, and could be anything.
const MAX_TOKEN_BYTES: usize = 48;
const MASK: &str = "[…]";

/// Part of a sentence. People's names, addresses, handles, and phone and record numbers are replaced by `[…]`.
#[derive(Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Example {
    pub text: String,
    /// Where the term lies in `text`, in code points.
    pub start: usize,
    pub end: usize,
}

/// The places of the tokens that use a term, in order.
fn uses_of<'a>(key: &'a str, document: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = Range<usize>> + Clone {
    // A job that was mined under an earlier key may have taken a numeral for a word.
    let is_base = move |(token, base): (&Token, &str)| {
        let readings = [token.standard_text(document), token.text(document)];
        token.is_wordlike() && readings.iter().any(|reading| text::base_form(&text::fold(reading)) == base)
    };
    let length = key.split(' ').count();
    let is_use = move |words: &[Token]| {
        words.iter().zip(key.split(' ')).all(is_base) && words[1..].iter().all(|word| word.gap != Gap::Sentence)
    };
    tokens.windows(length).enumerate().filter(move |(_, words)| is_use(words)).map(move |(at, _)| at..at + length)
}

/// Writes some tokens out. One mask stands for each run of those that are hidden.
fn write(document: &str, tokens: &[Token], term: Range<usize>, is_hidden: &[bool], opening: &str) -> Example {
    let mut text = opening.to_owned();
    let mut spans = Vec::<Range<usize>>::new();
    for (at, token) in tokens.iter().enumerate() {
        if at > 0 && is_hidden[at] && is_hidden[at - 1] {
            spans.push(spans[at - 1].clone());
            continue;
        }
        text += match token.gap {
            _ if at == 0 => "",
            Gap::Hyphen => "-",
            Gap::Stop => ". ",
            _ if tokens[at - 1].end < token.start => " ",
            _ => "",
        };
        let start = text.chars().count();
        text += &if is_hidden[at] { MASK.into() } else { text::decode_entities(token.text(document)) };
        spans.push(start..text.chars().count());
    }
    Example { text, start: spans[term.start].start, end: spans[term.end - 1].end }
}

/// The first use in a document of the term with this key, preferring the writer's own words to those they quote.
///
/// `private_words` are those that the job found. Without them, all that looks like a name is masked.
pub fn find_example(document: &str, key: &str, private_words: Option<&PrivateWords>) -> Option<Example> {
    let among = |tokens: Vec<Token>| example_among(document, &tokens, key, private_words);
    among(text::own_tokens(document).collect()).or_else(|| among(text::tokenize(document).collect()))
}

fn example_among(document: &str, tokens: &[Token], key: &str, private_words: Option<&PrivateWords>) -> Option<Example> {
    let traits: Vec<Traits> = tokens.iter().map(|token| Traits::of(token.text(document), token.kind)).collect();
    let marks = privacy::mark(document, tokens, &traits);
    let mut uses = uses_of(key, document, tokens);
    let term = uses.clone().find(|span| !marks[span.clone()].contains(&Mark::Private)).or_else(|| uses.next())?;

    let starts_sentence = |&at: &usize| tokens[at].gap == Gap::Sentence;
    let sentence_start = (0..=term.start).rfind(starts_sentence).unwrap_or(0);
    let sentence_end = (term.end..tokens.len()).find(starts_sentence).unwrap_or(tokens.len());
    let shown = term.start.saturating_sub(CONTEXT).max(sentence_start)..sentence_end.min(term.end + CONTEXT);

    let is_name = |at: usize| match private_words {
        Some(words) => words.contains(text::base_form(&tokens[at].folded(document))),
        None => marks[at] == Mark::Suspect,
    };
    let is_hidden = |at: usize| {
        let is_long = tokens[at].end - tokens[at].start > MAX_TOKEN_BYTES;
        marks[at] == Mark::Private || is_long || !term.contains(&at) && is_name(at)
    };
    let hidden: Vec<bool> = shown.clone().map(is_hidden).collect();
    let opening = if shown.start > sentence_start { "… " } else { "" };
    let term_shown = term.start - shown.start..term.end - shown.start;
    let mut example = write(document, &tokens[shown.clone()], term_shown, &hidden, opening);
    example.text += if shown.end < sentence_end { " …" } else { "" };
    Some(example)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_the_term_in_its_sentence() {
        let example =
            find_example("Hello all. The café’s Brain-fogs<b>hit</b> &amp; stay. Bye", "brain fog", None).unwrap();
        assert_eq!(example, Example { text: "The café’s Brain-fogs hit & stay.".into(), start: 11, end: 21 });
        assert_eq!(find_example("my brain. Fog outside", "brain fog", None), None);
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
            "@zoé42",
            "@42balloon",
            "Ottilie Brandvold",
            "okonkwo",
            "14b Alderfen Road",
            "B4471902",
        ] {
            let example = find_example(&format!("a1c help from {contact} please"), "a1c", None).unwrap();
            assert_eq!(example.text, "a1c help from […] please");
        }
    }

    #[test]
    fn a_term_inside_a_mask_is_marked_as_that_mask() {
        let example = find_example("call 555 010 9999 now", "010", None).unwrap();
        assert_eq!(example, Example { text: "call […] now".into(), start: 5, end: 8 });
    }

    #[test]
    fn a_long_sentence_is_cut_on_both_sides() {
        let example = find_example(&format!("{0}a1c {0}", "and so ".repeat(50)), "a1c", None).unwrap();
        assert_eq!(example.text, format!("… {0}a1c {0}…", "and so ".repeat(6)));
    }
}
