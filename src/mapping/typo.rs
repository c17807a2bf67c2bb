//! How a word that no dictionary has is spelled beside a concept's names.
//!
//! The encoder can only guess at such a word from runs of its letters, and finds `memory` in `somemore`. This tells the
//! model how far to trust that guess, or a correction.

use super::index::{Name, Source};
use super::query::is_used;
use crate::ml::encoder::builtin::StaticEncoder;
use crate::vocabulary::{is_misspelling, typos_within};

/// Shorter words are acronyms and clippings more often than typos.
const MIN_LETTERS: usize = 5;
/// Shorter words stand inside others by chance.
const MIN_HELD_LETTERS: usize = 4;

/// A word of a phrase that is in no term, no lay wording and no dictionary.
#[derive(Clone, Copy)]
pub struct UnknownWord<'a>(&'a str);

/// How an [`UnknownWord`] compares with the nearest word of a concept's names. All is zero for a phrase without one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Likeness {
    pub letters: usize,
    /// Whether the encoder has met it in general English, as it has `midtown`. It is then seldom a typo.
    pub is_english: bool,
    /// One, less the edits between the two for each letter of the longer.
    pub similarity: f32,
    pub is_one_typo: bool,
    /// Whether it is that word mistyped, and not a form of it or its opposite.
    pub is_misspelling: bool,
    /// The share of its letters that begin both words.
    pub shared_start: f32,
    /// The share that end both.
    pub shared_end: f32,
    /// Whether it has the whole of that word in it, as `doctorand` has.
    pub holds_word: bool,
}

impl<'a> UnknownWord<'a> {
    /// The first in a term key.
    pub fn find(key: &'a str, sources: &[Source]) -> Option<UnknownWord<'a>> {
        let is_unknown = |word: &&str| {
            word.len() >= MIN_LETTERS
                && word.bytes().all(|byte| byte.is_ascii_lowercase())
                && sources.iter().all(|&source| source.vocabulary.words().is_unknown(word) && !is_used(source, word))
        };
        key.split(' ').find(is_unknown).map(UnknownWord)
    }

    pub fn likeness<'n>(self, names: impl Iterator<Item = Name<'n>>) -> Likeness {
        let words = names.flat_map(|name| name.term.key.split(' '));
        words.map(|word| self.beside(word)).fold(Likeness::default(), Likeness::or_nearer)
    }

    fn beside(self, word: &str) -> Likeness {
        let typed = self.0;
        let share = |letters: usize| letters as f32 / typed.len() as f32;
        Likeness {
            letters: typed.len(),
            is_english: StaticEncoder::shipped().importance(typed).is_some(),
            similarity: 1.0 - strsim::osa_distance(typed, word) as f32 / typed.len().max(word.len()) as f32,
            is_one_typo: typos_within(typed, word, 1).is_some(),
            is_misspelling: is_misspelling(typed, word),
            shared_start: share(leading_matches(typed.bytes(), word.bytes())),
            shared_end: share(leading_matches(typed.bytes().rev(), word.bytes().rev())),
            holds_word: word.len() >= MIN_HELD_LETTERS && typed.contains(word),
        }
    }
}

fn leading_matches(one: impl Iterator<Item = u8>, other: impl Iterator<Item = u8>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}

impl Likeness {
    pub fn or_nearer(self, other: Likeness) -> Likeness {
        if other.similarity >= self.similarity { other } else { self }
    }
}

/// The log-odds that a correction gains in a small vocabulary. The model is fitted on a large one, where a name is far
/// more often one letter away by chance, as `Nitella` is from `nutella`.
pub fn evidence(concepts: usize) -> f32 {
    const FITTED_CONCEPTS: f32 = 50_000.0;
    const WEIGHT: f32 = 0.3;
    WEIGHT * (FITTED_CONCEPTS / concepts as f32).ln().max(0.0)
}

#[test]
fn a_typo_is_told_from_a_word_that_only_holds_a_name() {
    let typo = UnknownWord("laprotomy").beside("laparotomy");
    assert!(typo.is_one_typo && typo.is_misspelling && !typo.holds_word);
    assert_eq!((typo.similarity, typo.shared_start, typo.shared_end), (0.9, 3.0 / 9.0, 6.0 / 9.0));
    let joined = UnknownWord("doctorand").beside("doctor");
    assert!(joined.holds_word && !joined.is_one_typo && !joined.is_misspelling);
    assert!(joined.or_nearer(typo).is_one_typo && typo.or_nearer(joined).is_one_typo);
}
