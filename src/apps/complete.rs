//! Completes what a person has typed so far.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;
use smallvec::SmallVec;

use super::{Index, strangeness};
use crate::text::{self, TokenKind, term_key};
use crate::vocabulary::{Concept, ConceptName, Term, TermId, letters, typos_allowed, typos_within};

/// Beginnings of words up to this many bytes are indexed.
const INDEXED: usize = 6;
const SIGNED: usize = 4;
const MAX_WORDS: usize = 12;

#[derive(Serialize, utoipa::ToSchema)]
pub struct Completion<'a> {
    pub term: &'a str,
    pub cui: &'a str,
    /// The concept's professional name.
    pub name: &'a str,
    pub consumer_name: &'a str,
    /// Present for a drug's brand.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ingredients: Vec<ConceptName>,
}

pub struct Completer {
    /// The terms that may be offered, most familiar first, each with its folded words.
    offers: Vec<(TermId, Box<str>)>,
    /// For each offer, the [`sign`] of each short beginning of its words. Most offers are ruled out by that alone.
    signs: Vec<u64>,
    /// For each beginning of a word, the offers that have it, in order.
    beginnings: HashMap<u64, Vec<u32>>,
    /// Each distinct word, those of familiar terms first.
    words: Vec<Box<str>>,
    /// For each length and byte, the distinct beginnings that have the byte first or second: the set of their letters,
    /// and the place of their first word.
    openings: HashMap<(usize, u8), Vec<(u32, u32)>>,
}

fn beginning(word: &[u8]) -> u64 {
    word.iter().take(INDEXED).fold(0, |packed, &byte| packed << 8 | u64::from(byte))
}

/// One bit that stands for a word's first bytes, up to four.
fn sign(word: &[u8]) -> u64 {
    1 << (crate::ml::mix(0, beginning(&word[..word.len().min(SIGNED)])) >> 58)
}

/// Whether a set of letters has no more than one, or than two. Counting bits is slow without a newer CPU's instruction.
fn has_at_most(set: u32, most: usize) -> bool {
    let without_one = |set: u32| set & set.wrapping_sub(1);
    without_one(if most > 1 { without_one(set) } else { set }) == 0
}

/// The words that find a term: its own, each with its sign, and the digits of its Roman numerals.
fn offered_words(term: &str) -> String {
    let numerals = text::tokenize(term).filter(|token| token.kind == TokenKind::Numeral);
    let digits = numerals.map(|token| token.standard_text(term).into());
    text::join_words(text::words(term).chain(digits))
}

/// Whether a term says the opposite of a typed sign.
fn contradicts(term: &Term, sign: char) -> bool {
    let opposites = if sign == '+' { ["-", "negative"] } else { ["+", "positive"] };
    term.key.split(' ').any(|word| opposites.contains(&word))
}

impl Completer {
    fn new(index: &Index) -> Completer {
        let vocabulary = &index.vocabulary;
        let mut terms: Vec<&Term> = vocabulary.concepts().iter().flat_map(|concept| index.offered(concept)).collect();
        terms.sort_by_cached_key(|term| strangeness(term));
        let offer = |term: &Term| (term.id, offered_words(&term.text).into());
        let offers: Vec<(TermId, Box<str>)> = terms.into_iter().map(offer).collect();
        let (mut beginnings, mut words, mut seen) =
            (HashMap::<u64, Vec<u32>>::default(), Vec::new(), foldhash::HashSet::default());
        let mut signs = vec![0; offers.len()];
        let (mut openings, mut opened) = (HashMap::<_, Vec<_>>::default(), foldhash::HashSet::default());
        for (word, place) in
            offers.iter().zip(0..).flat_map(|((_, words), place)| words.split(' ').map(move |word| (word, place)))
        {
            for length in 1..=word.len().min(INDEXED) {
                signs[place as usize] |= sign(&word.as_bytes()[..length]);
                let places = beginnings.entry(beginning(&word.as_bytes()[..length])).or_default();
                if places.last() != Some(&place) {
                    places.push(place);
                }
            }
            if seen.insert(word) {
                let longest_first = (3..=word.len()).rev().filter_map(|length| word.get(..length));
                for start in longest_first.take_while(|&start| opened.insert(start)) {
                    for byte in word.bytes().take(2) {
                        openings.entry((start.len(), byte)).or_default().push((letters(start), words.len() as u32));
                    }
                }
                words.push(word.into());
            }
        }
        Completer { offers, signs, beginnings, words, openings }
    }

    fn places(&self, word: &str) -> &[u32] {
        self.beginnings.get(&beginning(word.as_bytes())).map_or(&[], Vec::as_slice)
    }

    /// The offers in which each typed word begins a word of its own, in order.
    fn matching<'a>(&'a self, typed: &'a [&str]) -> impl Iterator<Item = TermId> {
        let rarest = typed.iter().map(|word| self.places(word)).min_by_key(|places| places.len()).unwrap_or_default();
        let mut longest_first: SmallVec<[&str; 4]> = typed.into();
        longest_first.sort_by_key(|word| Reverse(word.len()));
        let needed = typed.iter().fold(0, |signs, word| signs | sign(word.as_bytes()));
        let likely = rarest.iter().filter(move |&&place| self.signs[place as usize] & needed == needed);
        likely.map(|&place| &self.offers[place as usize]).filter_map(move |(term, words)| {
            let mut taken = 0u64;
            let mut take = |typed: &&str| {
                let mut own = words.as_bytes().split(|&byte| byte == b' ').zip(0..u64::BITS);
                let free = own.find(|(word, at)| taken >> at & 1 == 0 && word.starts_with(typed.as_bytes()));
                free.map(|(_, at)| taken |= 1 << at).is_some()
            };
            longest_first.iter().all(&mut take).then_some(*term)
        })
    }

    /// The few beginnings of words that a typed word may be a typo for, likeliest first.
    fn repairs(&self, typed: &str) -> SmallVec<[&str; 4]> {
        let (allowed, needed) = (typos_allowed(typed).max((typed.len() == 4).into()), letters(typed));
        if allowed == 0 {
            return SmallVec::new();
        }
        let mut near = Vec::new();
        for length in typed.len() - allowed..=typed.len() + allowed {
            // One of the first two letters is nearly always right, and in place or next to it.
            let alike = typed.bytes().take(2).filter_map(|byte| self.openings.get(&(length, byte))).flatten();
            let is_near =
                |&&(own, _): &&(u32, u32)| has_at_most(needed & !own, allowed) && has_at_most(own & !needed, allowed);
            near.extend(alike.filter(is_near).map(|&(_, place)| (place, Reverse(length))));
        }
        near.sort_unstable();
        near.dedup();
        let starts = near.into_iter().map(|(place, Reverse(length))| &self.words[place as usize][..length]);
        let mut found: Vec<_> =
            starts.filter_map(|start| Some((typos_within(typed, start, allowed)?, start))).collect();
        found.sort_by_key(|&(typos, start)| (typos, start.len() < typed.len()));
        found.into_iter().take(4).map(|(_, start)| start).collect()
    }
}

impl Index {
    pub(super) fn completer(&self) -> &Completer {
        self.completer.get_or_init(|| Completer::new(self))
    }

    /// A concept's synonyms, and its well-spelled terms that are broader or narrower.
    fn offered<'a>(&'a self, concept: &'a Concept) -> impl Iterator<Item = &'a Term> {
        let inexact = self
            .vocabulary
            .terms_of(concept)
            .filter(|term| !term.is_disparaged && term.relation != crate::vocabulary::Relation::Exact);
        self.synonyms(concept).into_iter().chain(inexact)
    }

    /// One row for each concept: those of the typed term itself first, and then by familiarity.
    pub fn complete(&self, typed: &str, limit: usize) -> Vec<Completion<'_>> {
        let (completer, key) = (self.completer(), term_key(typed));
        let folded = text::join_words(text::words(typed).take(MAX_WORDS));
        let words: SmallVec<[&str; 4]> = folded.split_whitespace().collect();
        let mut items = Vec::<Completion>::with_capacity(limit);
        let add = |items: &mut Vec<_>, terms: &mut dyn Iterator<Item = TermId>| {
            while items.len() < limit
                && let Some(term) = terms.next().map(|id| self.vocabulary.term(id))
            {
                if let Some(concept) = self
                    .concept_of(term)
                    .filter(|concept| items.iter().all(|item: &Completion| *item.cui != *concept.cui))
                {
                    items.push(Completion {
                        term: &term.text,
                        cui: &concept.cui,
                        name: &concept.name,
                        consumer_name: &concept.consumer_name,
                        ingredients: self.names_of(&concept.ingredients),
                    });
                }
            }
        };
        let mut exact: SmallVec<[&Term; 4]> = self.vocabulary.with_key(&key).filter(|_| !key.is_empty()).collect();
        exact.sort_by_key(|term| {
            (!text::is_same_spelling(&term.text, typed.trim()), term.is_disparaged, strangeness(term))
        });
        // A misspelling that the vocabulary lists leads to its concept's best spelling.
        let shown = |term| match term {
            term @ &Term { is_disparaged: false, .. } => Some(term),
            term => self.synonyms(self.concept_of(term)?).first().copied(),
        };
        add(&mut items, &mut exact.into_iter().filter_map(shown).map(|term| term.id));
        add(&mut items, &mut completer.matching(&words));
        if text::has_notation(typed) {
            let in_digits = text::join_words(text::key_words(typed).take(MAX_WORDS));
            add(&mut items, &mut completer.matching(&Vec::from_iter(in_digits.split_whitespace())));
        }
        // A last dash may be the hyphen of a compound that is still being typed: `covid-`.
        if let Some(sign) = folded.chars().next_back().filter(|last| matches!(last, '+' | '-')) {
            let unsigned = Vec::from_iter(folded.trim_end_matches(sign).split_whitespace());
            let agrees = |&id: &TermId| !contradicts(self.vocabulary.term(id), sign);
            add(&mut items, &mut completer.matching(&unsigned).filter(agrees));
        }
        // A sign is never a typo.
        if items.is_empty() && !folded.contains(['+', '-']) {
            let is_unknown = |at: &usize| completer.matching(&words[*at..=*at]).next().is_none();
            let mut repaired = words.clone();
            let unknown: SmallVec<[_; 4]> = (0..words.len()).filter(is_unknown).take(2).collect();
            let suspects = if unknown.is_empty() { (0..words.len()).rev().take(2).collect() } else { unknown.clone() };
            for at in suspects {
                let repairs = completer.repairs(words[at]);
                for &repair in &repairs {
                    repaired[at] = repair;
                    add(&mut items, &mut completer.matching(&repaired));
                }
                repaired[at] = repairs.first().filter(|_| unknown.contains(&at)).copied().unwrap_or(words[at]);
            }
        }
        items
    }
}
