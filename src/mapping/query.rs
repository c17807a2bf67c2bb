//! The ways to read a phrase: as it was typed, and with its spacing, spelling or abbreviations put right.

use super::abbreviations::long_forms;
use super::dose::without_dose;
use super::index::Source;
use crate::ml::encoder::Wording;
use crate::text::lexicon::Lexicon;
use crate::text::{self, Family, base_form, is_stop_word, term_key};
use crate::vocabulary::Hit;

/// Each reading costs a search of its own.
const MAX_READINGS: usize = 6;
const MAX_CORRECTIONS: usize = 2;
/// A longer phrase is a sentence, and its first words must do.
const MAX_WORDS: usize = 24;
/// Shorter words than this join and split into other words by chance.
const MIN_COMPOUND_BYTES: usize = 6;
const MIN_PART_BYTES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rewrite {
    None,
    /// `arm pit`, `bloodsugar`.
    Spacing,
    Spelling,
    Abbreviation,
}

pub struct Reading {
    pub text: String,
    pub key: String,
    pub rewrite: Rewrite,
    /// Whether the phrase's corpus shows this reading to be the right one.
    pub is_attested: bool,
    /// The vocabulary's names that are spelled most like it, where the caller has searched for them already.
    pub hits: Option<Vec<Hit>>,
}

impl Reading {
    pub fn new(text: &str, rewrite: Rewrite) -> Reading {
        let mut key = term_key(text);
        key.truncate(key.match_indices(' ').nth(MAX_WORDS - 1).map_or(key.len(), |(at, _)| at));
        Reading { text: text.trim().to_lowercase(), key, rewrite, is_attested: false, hits: None }
    }

    pub(super) fn wording(&self) -> Wording<'_> {
        Wording { text: &self.text, key: &self.key }
    }
}

/// A phrase to map.
pub struct Query {
    /// The first is the phrase as it was typed, apart from any dose.
    pub(super) readings: Vec<Reading>,
    /// The whole phrase, if it has a dose. It is then narrower than what its readings mean.
    pub(super) with_dose: Option<Reading>,
}

/// Whether a key is so short, and so unlike a word, that it may well stand for other things than a vocabulary says.
pub fn is_abbreviation(key: &str) -> bool {
    let is_word = Lexicon::shipped().is_word(key);
    key.len() <= 2 || key.len() <= 4 && !is_word || long_forms(key).nth(1).is_some() && !key.contains(' ')
}

impl Query {
    pub fn new(typed: Reading, source: Source) -> Query {
        let is_listed = || source.named(Family::of_key(&typed.key)).next().is_some();
        let rest = without_dose(&typed.text).map(|rest| Reading::new(&rest, typed.rewrite));
        // The `er` of `50 mg er` is no emergency room.
        match rest.filter(|rest| !is_abbreviation(&rest.key) && !is_listed()) {
            Some(rest) => Query { readings: vec![rest], with_dose: Some(typed) },
            None => Query { readings: vec![typed], with_dose: None },
        }
    }

    pub fn typed(&self) -> &Reading {
        &self.readings[0]
    }

    pub fn add(&mut self, mut reading: Reading) {
        if let Some(rest) = self.with_dose.as_ref().and_then(|_| without_dose(&reading.text)) {
            reading = Reading { is_attested: reading.is_attested, ..Reading::new(&rest, reading.rewrite) };
        }
        match self.readings.iter().position(|other| other.key == reading.key) {
            Some(same) => self.readings[same].is_attested |= reading.is_attested,
            None if self.readings.len() < MAX_READINGS => self.readings.push(reading),
            None => {}
        }
    }

    /// Adds the readings that the phrase's own letters suggest.
    pub fn add_guesses(&mut self, source: Source, may_be_misspelled: bool) {
        let typed = self.typed();
        if !source.senses(&typed.key).is_empty() && !is_abbreviation(&typed.key) {
            return;
        }
        let words: Vec<String> = text::words(&typed.text).take(MAX_WORDS).map(String::from).collect();
        let mut options: Vec<_> = words.iter().map(|word| word_rewrites(source, word, words.len() == 1)).collect();
        for options in &mut options {
            options.retain(|&(_, rewrite)| may_be_misspelled || rewrite != Rewrite::Spelling);
        }
        for choice in 0..options.iter().map(Vec::len).max().unwrap_or(0) {
            // A word with fewer options keeps its first.
            let chosen: Vec<_> = options.iter().map(|options| options.get(choice).or(options.first())).collect();
            let rewritten = words.iter().zip(&chosen).map(|(word, chosen)| chosen.map_or(word, |(text, _)| text));
            let rewrite = chosen.iter().flatten().next().map_or(Rewrite::None, |&&(_, rewrite)| rewrite);
            self.add(Reading::new(&text::join_words(rewritten), rewrite));
        }
        for at in 1..words.len() {
            let compound = words[at - 1..=at].concat();
            if compound.len() >= MIN_COMPOUND_BYTES && is_used(source, &compound) {
                let joined = words[..at - 1].iter().chain([&compound]).chain(&words[at + 1..]);
                self.add(Reading::new(&text::join_words(joined), Rewrite::Spacing));
            }
        }
    }
}

/// Whether a word stands in any term or paraphrase.
pub(super) fn is_used(source: Source, word: &str) -> bool {
    [source.vocabulary, source.index.paraphrases()].iter().any(|names| names.words().count(base_form(word)) > 0)
}

/// What a folded word may stand for, likeliest first.
fn word_rewrites(source: Source, word: &str, is_alone: bool) -> Vec<(String, Rewrite)> {
    let base = base_form(word);
    let is_dictionary_word = Lexicon::shipped().is_word(word) || is_stop_word(word);
    let mut rewrites = Vec::new();
    if is_alone || !is_dictionary_word {
        rewrites.extend(long_forms(word).map(|long| (long.to_owned(), Rewrite::Abbreviation)));
    }
    if !is_dictionary_word && word.len() >= MIN_COMPOUND_BYTES {
        let splits = (MIN_PART_BYTES..=word.len() - MIN_PART_BYTES).filter_map(|at| word.split_at_checked(at));
        let mut splits = splits.map(|(first, second)| format!("{first} {second}"));
        let known = splits.find(|split| !source.senses(&term_key(split)).is_empty());
        rewrites.extend(known.map(|split| (split, Rewrite::Spacing)));
    }
    if rewrites.is_empty() {
        let mut corrections = source.vocabulary.words().look_alikes(base);
        if corrections.is_empty() && !is_used(source, word) {
            corrections = source.index.paraphrases().words().look_alikes(base);
        }
        rewrites.extend(corrections.into_iter().take(MAX_CORRECTIONS).map(|word| (word.to_owned(), Rewrite::Spelling)));
    }
    rewrites
}
