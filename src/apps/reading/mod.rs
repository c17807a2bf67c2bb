//! Reads a text as its writer meant it.
//!
//! Each sentence gives candidates: the dictionary's matches, and the names whose words it has close together. Those
//! in an everyday sense are dropped, the fullest of the rest win, and `context` says which are denied or another's.

mod candidates;
mod classes;
mod combining;
mod concepts;
mod context;
mod names;
mod pairs;
mod phrases;
mod senses;
mod words;

use std::ops::Range;

use serde::Serialize;
use smallvec::SmallVec;

use super::Index;
use crate::text::{self, Gap, Token};
use crate::vocabulary::ConceptId;
use candidates::Sentence;
use pairs::Pairs;
use phrases::{Phrases, Places};
use senses::Senses;
use words::{Piece, Words};

/// A text without a stop is cut after so many tokens, so that the work on a sentence is bounded.
const MAX_SENTENCE_TOKENS: usize = 400;

/// How a match was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = MatchMethod)]
pub enum Method {
    /// A term of the vocabulary.
    Term,
    /// One of layterm's model-written lay wordings.
    Paraphrase,
    Abbreviation,
    /// A name's words, or their synonyms, in another order or with others between them.
    WordsApart,
    /// A name, once a word's spelling is corrected.
    Typo,
    /// Two words that together suggest something urgent.
    Cue,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Prose,
    /// Also the terms that lie inside longer matches.
    ProseWithOverlaps,
    /// A query is about health, so `cold` needs no cue. Nothing is guessed, since a guess would replace its words.
    Search,
}

#[derive(Clone, Debug)]
pub struct Match {
    /// In bytes.
    pub span: Range<usize>,
    /// The likeliest first.
    pub concepts: SmallVec<[ConceptId; 4]>,
    /// One of the concepts, which only some of the words name: headache, in `splitting headache`.
    pub broader: Option<ConceptId>,
    pub method: Method,
    pub is_negated: bool,
    pub is_other_person: bool,
    /// Whether the words have an everyday sense too, which their neighbours spoke against.
    is_doubtful: bool,
    is_finding: bool,
    is_local: bool,
    /// In pieces.
    range: Range<usize>,
    /// Those of its content words.
    places: Places,
}

impl Match {
    /// A grade for the first concept. It orders matches, and is no measured probability.
    pub fn confidence(&self) -> f32 {
        let percent: u8 = match self.method {
            Method::Term => 95,
            Method::Paraphrase => 90,
            Method::WordsApart | Method::Abbreviation => 80,
            Method::Typo => 75,
            Method::Cue => 60,
        };
        let has_rival = self.concepts.len() > 1 + usize::from(self.broader.is_some());
        f32::from(percent - 10 * u8::from(self.is_doubtful) - 10 * u8::from(has_rival)) / 100.0
    }
}

pub struct Reader {
    words: Words,
    phrases: Phrases,
    senses: Senses,
    pairs: Pairs,
    /// The stem of `pain`.
    pain: u32,
}

impl Reader {
    pub fn new(index: &Index) -> Reader {
        let mut words = Words::new();
        let phrases = names::gather(index, &mut words);
        let senses = Senses::new(index, &mut words);
        let pairs = Pairs::new(index, &mut words);
        let pain = words.learn("pain")[0].word.stem;
        Reader { words, phrases, senses, pairs, pain }
    }
}

impl Index {
    pub(super) fn reader(&self) -> &Reader {
        self.reader.get_or_init(|| Reader::new(self))
    }

    /// Visits what a text means, by start and then the longest first.
    pub(super) fn read(&self, text: &str, purpose: Purpose, mut visit: impl FnMut(Match)) {
        let mut sentence = Sentence::new(self, text, purpose);
        let mut tokens = Vec::<Token>::with_capacity(64);
        for token in text::tokenize(text) {
            if token.gap == Gap::Sentence || tokens.len() == MAX_SENTENCE_TOKENS {
                sentence.read(&tokens).for_each(&mut visit);
                tokens.clear();
            }
            tokens.push(token);
        }
        sentence.read(&tokens).for_each(&mut visit);
    }
}
