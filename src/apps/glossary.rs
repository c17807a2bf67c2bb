//! The shipped glosses of the jargon in notes and reports. They are model-written, and need no vocabulary.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use crate::text::lexicon::Lexicon;
use crate::text::{self, Gap, Token, table_rows};

/// Each row has a meaning's spellings, its gloss, and whether the gloss can stand in their place.
const GLOSSES: [&str; 3] = [
    include_str!("../../assets/labels/glosses/notes.tsv"),
    include_str!("../../assets/labels/glosses/reports.tsv"),
    include_str!("../../assets/labels/glosses/phrases.tsv"),
];
/// Each row has the first spelling of a term whose gloss gives several senses, one of those, and its cues.
const SENSES: &str = include_str!("../../assets/labels/glosses/senses.tsv");
/// Fewer letters begin other words by chance, so they take no plural, and as a cue must be the whole word.
const MIN_STEM_BYTES: usize = 4;
/// A cue counts within so many tokens, in the same sentence.
const NEAR: usize = 20;
/// The endings of a singular and its plural, English, Latin and Greek.
const PLURALS: [(&str, &str); 11] = [
    ("", "s"),
    ("s", "ses"),
    ("x", "xes"),
    ("h", "hes"),
    ("y", "ies"),
    ("a", "ae"),
    ("um", "a"),
    ("us", "i"),
    ("is", "es"),
    ("ix", "ices"),
    ("ex", "ices"),
];

#[derive(Clone)]
struct Entry {
    /// The tokens of one spelling.
    tokens: Box<[Box<str>]>,
    gloss: &'static str,
    senses: Vec<Sense>,
    replaces: bool,
    is_plural: bool,
}

#[derive(Clone, Copy)]
struct Sense {
    gloss: &'static str,
    /// Separated by spaces.
    cues: &'static str,
}

impl Sense {
    fn has_cue(&self, word: &str) -> bool {
        self.cues.split(' ').any(|cue| word == cue || cue.len() >= MIN_STEM_BYTES && word.starts_with(cue))
    }
}

impl Entry {
    /// The gloss of the one sense that the words around a use speak for, or else of all.
    fn gloss_at(&self, text: &str, tokens: &[Token], place: Range<usize>) -> &'static str {
        if self.senses.is_empty() {
            return self.gloss;
        }
        let goes_on = |at: usize| tokens[at].gap != Gap::Sentence;
        let before = (0..place.start).rev().take_while(|&at| goes_on(at + 1)).take(NEAR);
        let after = (place.end..tokens.len()).take_while(|&at| goes_on(at)).take(NEAR);
        let words: Vec<_> = before.chain(after).map(|at| tokens[at].folded(text)).collect();
        let mut cued = self.senses.iter().filter(|sense| words.iter().any(|word| sense.has_cue(word)));
        match (cued.next(), cued.next()) {
            (Some(only), None) => only.gloss,
            _ => self.gloss,
        }
    }
}

/// By their first token in lower case. The longest come first, and a listed spelling before a plural that looks like it.
static ENTRIES: LazyLock<HashMap<String, Vec<Entry>>> = LazyLock::new(|| {
    let mut entries = HashMap::<String, Vec<Entry>>::default();
    let mut senses = HashMap::<&str, Vec<Sense>>::default();
    for [term, gloss, cues] in table_rows(SENSES) {
        senses.entry(term).or_default().push(Sense { gloss, cues });
    }
    for [spellings, gloss, replaces] in GLOSSES.into_iter().flat_map(table_rows) {
        let senses = spellings.split("; ").next().and_then(|first| senses.remove(first)).unwrap_or_default();
        for spelling in spellings.split("; ") {
            let forms =
                [(spelling.to_owned(), false)].into_iter().chain(plurals(spelling).map(|plural| (plural, true)));
            for (form, is_plural) in forms {
                let tokens: Box<[Box<str>]> =
                    text::tokenize(&form).map(|token| bare(token.text(&form)).into()).collect();
                let alike = entries.entry(text::fold(&tokens[0]).into_owned()).or_default();
                alike.push(Entry { tokens, gloss, senses: senses.clone(), replaces: replaces == "1", is_plural });
            }
        }
    }
    for alike in entries.values_mut() {
        alike.sort_by_key(|entry| (std::cmp::Reverse(entry.tokens.len()), entry.is_plural));
        // The last stop of `b.i.d.` may as well end the sentence.
        for entry in alike.iter_mut().filter(|entry| entry.tokens.last().is_some_and(|last| last.is_empty())) {
            entry.tokens = entry.tokens[..entry.tokens.len() - 1].into();
        }
    }
    entries
});

pub struct Jargon {
    pub span: Range<usize>,
    pub gloss: &'static str,
    /// Whether the gloss can stand in the place of the singular.
    pub replaces: bool,
    pub is_plural: bool,
    pub is_abbreviation: bool,
}

fn bare(token: &str) -> &str {
    token.trim_end_matches('.')
}

/// A short form may be a word in its own right: `media` is more than the plural of `medium`.
fn is_own_word(form: &str) -> bool {
    const MAX_BYTES: usize = 6;
    form.len() <= MAX_BYTES && Lexicon::shipped().get(form).is_some_and(|known| known.base.is_none())
}

/// A spelling's possible plurals, made on its last word.
fn plurals(spelling: &str) -> impl Iterator<Item = String> {
    let last = spelling.rsplit([' ', '-', '/']).next().unwrap_or(spelling);
    let is_acronym = text::is_acronym(last);
    let fitting = PLURALS.into_iter().filter(move |&(singular, plural)| match last.strip_suffix(singular) {
        _ if is_acronym => plural == "s",
        Some(stem) => stem.len() >= MIN_STEM_BYTES && !is_own_word(&format!("{stem}{plural}")),
        None => false,
    });
    fitting.map(move |(singular, plural)| format!("{}{plural}", &spelling[..spelling.len() - singular.len()]))
}

/// Whether a word is an abbreviation, whose case then counts.
fn has_inner_capital(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase) || word.len() <= 2 && word.contains(char::is_uppercase)
}

fn is_use_of(typed: &str, listed: &str, is_alone: bool) -> bool {
    // Short words in capitals are abbreviations of something else: `ALL`, `TIC`.
    let is_case_bound = is_alone && typed.len() <= 4 && has_inner_capital(typed)
        || has_inner_capital(listed) && (is_alone || listed.len() > 1);
    typed == listed
        || !is_case_bound
            && !listed.is_empty()
            && text::fold(typed) == text::fold(listed)
            && listed.contains(char::is_alphanumeric)
}

/// The jargon that begins at a place, and how many tokens it takes.
fn longest(text: &str, all: &[Token], at: usize) -> Option<(Jargon, usize)> {
    let tokens = &all[at..];
    let is_used = |entry: &&Entry| {
        let Some(used) = tokens.get(..entry.tokens.len()) else { return false };
        let is_in_one_sentence = used[1..].iter().all(|token| token.gap != Gap::Sentence);
        let mut pairs = used.iter().zip(&entry.tokens);
        is_in_one_sentence && pairs.all(|(token, listed)| is_use_of(bare(token.text(text)), listed, used.len() == 1))
    };
    let entry = ENTRIES.get(&*text::fold(bare(tokens[0].text(text))))?.iter().find(is_used)?;
    let jargon = Jargon {
        span: tokens[0].start..tokens[entry.tokens.len() - 1].end,
        gloss: entry.gloss_at(text, all, at..at + entry.tokens.len()),
        replaces: entry.replaces,
        is_plural: entry.is_plural,
        is_abbreviation: entry.tokens.iter().any(|token| has_inner_capital(token))
            || entry.tokens.iter().all(|token| token.len() <= 3),
    };
    Some((jargon, entry.tokens.len()))
}

/// A text's jargon in order. The leftmost of the longest wins.
pub fn find(text: &str) -> Vec<Jargon> {
    let tokens: Vec<Token> = text::tokenize(text).collect();
    let mut all = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let found = longest(text, &tokens, at);
        at += found.as_ref().map_or(1, |&(_, length)| length);
        all.extend(found.map(|(jargon, _)| jargon));
    }
    all
}
