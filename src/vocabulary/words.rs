//! The words that a vocabulary's terms are made of, and the correction of a misspelled one.

use foldhash::HashMap;

use super::Term;
use crate::packed::{Lists, Strings};
use crate::text::is_stop_word;
use crate::text::lexicon::Lexicon;

pub struct WordIndex {
    /// In how many well-spelled terms each word stands.
    counts: HashMap<Box<str>, u32>,
    /// The same words by their first byte, each as its place in `words` and the set of its letters.
    by_initial: Lists<(u32, u32)>,
    words: Strings,
}

/// The set of the letters in a word.
pub fn letters(word: &str) -> u32 {
    word.bytes().fold(0, |set, byte| set | 1 << (byte % 32))
}

/// How many typos a word of this length can hold and still be recognised.
pub fn typos_allowed(word: &str) -> usize {
    match word.len() {
        ..5 => 0,
        5..9 => 1,
        _ => 2,
    }
}

/// The number of typos that turn one word into another, if it is few enough for them to be one word.
pub fn typos(typed: &str, word: &str) -> Option<usize> {
    typos_within(typed, word, typos_allowed(typed))
}

pub fn typos_within(typed: &str, word: &str, allowed: usize) -> Option<usize> {
    if typed.len().abs_diff(word.len()) > allowed {
        return None;
    }
    // A typo adds at most one letter and drops at most one, which rules most words out far faster than their distance.
    let mut surplus = [0i32; 32];
    typed.bytes().for_each(|byte| surplus[usize::from(byte % 32)] += 1);
    word.bytes().for_each(|byte| surplus[usize::from(byte % 32)] -= 1);
    let changed = surplus.iter().map(|count| count.unsigned_abs()).sum::<u32>() as usize;
    // A letter in the wrong place, as in `chron` for `crohn`, is one typo, though it takes two edits.
    let count = |edits| if edits == 2 && changed == 0 { 1 } else { edits };
    let is_close = changed + typed.len().abs_diff(word.len()) <= 2 * allowed;
    is_close.then(|| count(strsim::osa_distance(typed, word))).filter(|&typos| typos <= allowed)
}

/// Whether a word differs from another only by a proper ending of its own, as `prediabetic` does from `prediabetes`.
fn is_derived(typed: &str, word: &str) -> bool {
    let stems =
        ["ic", "ist", "al", "ed", "ing", "er", "ly", "ness", "y"].into_iter().filter(|ending| !word.ends_with(ending));
    stems
        .filter_map(|ending| typed.strip_suffix(ending))
        .any(|stem| word.starts_with(&stem[..stem.len().saturating_sub(1)]))
}

/// Whether a word is a compound whose last part is inflected, as `breastfed` is of `breastfeed`.
fn is_inflected_compound(typed: &str, word: &str) -> bool {
    /// Shorter parts are words by chance.
    const MIN_PART_BYTES: usize = 3;
    let splits =
        (MIN_PART_BYTES..=typed.len().saturating_sub(MIN_PART_BYTES)).filter_map(|at| typed.split_at_checked(at));
    splits.into_iter().any(|(first, last)| {
        let base = Lexicon::shipped().get(last).and_then(|form| form.base.as_deref());
        base.is_some() && word.strip_prefix(first) == base && Lexicon::shipped().get(first).is_some()
    })
}

/// Whether a word is another with a start of its own, as `scanxiety` is.
fn is_blend(typed: &str, word: &str) -> bool {
    typed.strip_suffix(word).is_some_and(|start| start.len() > 1)
}

/// Whether two words begin with prefixes that look alike and mean different things.
fn is_opposed(typed: &str, word: &str) -> bool {
    let begin = |first, second| typed.starts_with(first) && word.starts_with(second);
    [("hypo", "hyper"), ("macro", "micro"), ("inter", "intra"), ("pre", "pro"), ("endo", "exo")]
        .into_iter()
        .any(|(one, other)| begin(one, other) || begin(other, one))
}

/// Whether an unknown word is another with a typo, and not a proper form of it or its opposite.
pub fn is_misspelling(typed: &str, word: &str) -> bool {
    typos(typed, word).is_some()
        && !is_derived(typed, word)
        && !is_inflected_compound(typed, word)
        && !is_blend(typed, word)
        && !is_opposed(typed, word)
}

impl WordIndex {
    pub(super) fn new(terms: &[Term]) -> WordIndex {
        let mut counts = HashMap::<&str, u32>::default();
        for word in
            terms.iter().filter(|term| !term.is_disparaged && !term.is_restricted).flat_map(|term| term.key.split(' '))
        {
            *counts.entry(word).or_default() += 1;
        }
        let words: Strings = counts.keys().filter(|word| !word.is_empty()).collect();
        let initial = |(word, place): (&str, u32)| (word.as_bytes()[0].into(), (place, letters(word)));
        let by_initial = Lists::dealt(1 << u8::BITS, words.iter().zip(0..).map(initial));
        WordIndex { counts: counts.into_iter().map(|(word, count)| (word.into(), count)).collect(), by_initial, words }
    }

    pub fn count(&self, base: &str) -> u32 {
        self.counts.get(base).copied().unwrap_or(0)
    }

    /// Whether a base form is in neither the vocabulary nor the dictionary.
    pub fn is_unknown(&self, base: &str) -> bool {
        !self.counts.contains_key(base) && Lexicon::shipped().get(base).is_none() && !is_stop_word(base)
    }

    /// The words that an unknown one could be a misspelling of: the nearest, and among those the commonest, first.
    pub fn corrections(&self, base: &str) -> Vec<&str> {
        let mut words = self.look_alikes(base);
        words.retain(|word| is_misspelling(base, word));
        words
    }

    /// The same, with the words that it may be a proper form of.
    pub fn look_alikes(&self, base: &str) -> Vec<&str> {
        if typos_allowed(base) == 0 || !base.bytes().all(|byte| byte.is_ascii_lowercase()) || !self.is_unknown(base) {
            return Vec::new();
        }
        // People seldom get the first letter wrong.
        let (alike, own) = (self.by_initial.get(base.as_bytes()[0].into()), letters(base));
        let alike = alike.iter().filter(|(_, letters)| (letters ^ own).count_ones() <= 4);
        let mut found: Vec<_> = alike
            .map(|&(place, _)| self.words.get(place as usize))
            .filter_map(|word| Some((typos(base, word)?, std::cmp::Reverse(self.counts[word]), word)))
            .collect();
        found.retain(|(.., word)| !is_opposed(base, word));
        found.sort_unstable();
        found.into_iter().map(|(.., word)| word).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_prefix_or_ending_is_no_typo() {
        assert!(is_opposed("macronutrient", "micronutrient") && is_opposed("hypertonia", "hypotonia"));
        assert!(!is_opposed("hypothyriod", "hypothyroid"));
        assert!(is_inflected_compound("breastfed", "breastfeed") && !is_inflected_compound("nosebled", "nosebleeds"));
        assert!(is_derived("prediabetic", "prediabetes") && !is_derived("bolous", "bolus"));
        assert!(is_derived("pukey", "puke"));
        assert!(!is_misspelling("scanxiety", "anxiety") && is_misspelling("aanxiety", "anxiety"));
    }
}
