//! Finds the lay name that can stand in a term's place. A wrong replacement in health text does harm, so in doubt there is none.

use super::Index;
use crate::text::lexicon::{Lexicon, WordForm};
use crate::text::tagger::Tagger;
use crate::text::{self, inflect, term_key};
use crate::vocabulary::Relation;
use crate::vocabulary::{Concept, Term};

/// A term that is this familiar needs no replacing.
const FAMILIAR: f32 = 0.75;
/// A replacement must be this familiar, and more so than the term by a margin.
const KNOWN: f32 = 0.5;
const MARGIN: f32 = 0.05;
/// Concepts whose consumer name in the CHV changes the meaning, or does not fit a sentence.
const UNSAFE: &str = include_str!("../../assets/labels/unsafe_replacements.txt");

/// The word that takes a phrase's plural: the last, or the last before a preposition.
fn head(words: &[&str]) -> usize {
    words
        .iter()
        .skip(1)
        .position(|word| matches!(*word, "of" | "in" | "on" | "for" | "with" | "to" | "from"))
        .unwrap_or(words.len() - 1)
}

pub fn is_plural(phrase: &str) -> bool {
    let folded: Vec<_> = text::words(phrase).collect();
    let words: Vec<&str> = folded.iter().map(|word| &**word).collect();
    !words.is_empty() && inflect::is_plural(words[head(&words)])
}

/// Lay words in the plural, or in the singular. None if that cannot be done safely.
pub fn in_number(lay: &str, wants_plural: bool) -> Option<String> {
    let mut words: Vec<&str> = lay.split(' ').collect();
    let at = head(&words);
    let inflected = match (wants_plural, is_plural(lay)) {
        (true, false) => inflect::plural(words[at])?,
        (false, true) => text::base_form(words[at]).to_owned(),
        _ => words[at].to_owned(),
    };
    words[at] = &inflected;
    Some(words.join(" "))
}

pub fn capitalised(words: &str) -> String {
    words.chars().take(1).flat_map(char::to_uppercase).chain(words.chars().skip(1)).collect()
}

/// Lay words in the case of the original.
pub fn in_case_of(lay: &str, original: &str, starts_sentence: bool) -> String {
    let is_title =
        original.split(' ').filter(|word| !text::is_stop_word(word)).all(|word| word.starts_with(char::is_uppercase));
    let in_title = |word: &str| if text::is_stop_word(word) { word.to_owned() } else { capitalised(word) };
    match original {
        _ if !original.contains(char::is_lowercase) => lay.to_uppercase(),
        _ if is_title && (original.contains(' ') || !starts_sentence) => {
            lay.split(' ').map(in_title).collect::<Vec<_>>().join(" ")
        }
        _ if original.starts_with(char::is_uppercase) && starts_sentence => capitalised(lay),
        _ => lay.to_owned(),
    }
}

/// Whether both phrases are nouns. The CHV gives `diabetic` the concept of diabetes, and `anxiety` the name `anxious`.
fn are_nouns(phrases: [&str; 2]) -> bool {
    phrases.iter().all(|phrase| {
        let words: Vec<&str> = phrase.split(' ').collect();
        let classes = Lexicon::shipped().classes(&text::fold(words[head(&words)]));
        let looks_adjectival =
            ["al", "ic", "ous", "ive", "ed", "ly"].iter().any(|ending| words[head(&words)].ends_with(ending));
        classes & WordForm::NOUN != 0 && (classes & WordForm::ADJECTIVE == 0 || !looks_adjectival)
            || classes == 0 && !looks_adjectival
    })
}

/// Whether a lay name reads well in the place of a term, and says the same thing in other words.
fn can_replace(term: &Term, lay: &str) -> bool {
    let (key, words) = (term_key(lay), lay.split(' ').collect::<Vec<_>>());
    // `light hurts eye` and `the period after childbirth` are glosses.
    let is_phrase = words.len() <= 4
        && !text::is_stop_word(words[0])
        && !words[..head(&words)]
            .iter()
            .any(|word| inflect::is_plural(word) && words.len() > 2 && !lay.contains(" and "));
    let is_plain = lay.chars().all(|c| c.is_alphabetic() || " -'".contains(c)) && key.len() > 3 && term.key.len() > 4;
    // With only some of the term's words, the name has lost a distinction, and with all of them it explains nothing.
    let has_all = |key: &str, other: &str| other.split(' ').all(|word| key.split(' ').any(|own| own == word));
    let is_respelling = strsim::jaro(&term.key, &key) > 0.9
        || !term.key.contains(' ')
            && key.split(' ').any(|word| word.len() > 2 && !text::is_stop_word(word) && term.key.starts_with(word));
    let drops_hard_word = term
        .key
        .split(' ')
        .any(|word| !has_all(&key, word) && Tagger::shipped().general_count(word) < 3 && word.len() > 4);
    is_phrase
        && is_plain
        && drops_hard_word
        && !is_respelling
        && !has_all(&term.key, &key)
        && !has_all(&key, &term.key)
        && are_nouns([&term.text, lay])
}

impl Index {
    /// The lay name for a term. Only a concept's own professional name is replaced: the CHV's other terms are often
    /// broader or narrower than their concept.
    pub(super) fn lay_name<'a>(&'a self, concept: &'a Concept, term: &Term) -> Option<&'a str> {
        let rows = |key: &str| self.vocabulary.with_key(key).filter(|row| row.concept.is_some()).collect::<Vec<_>>();
        let is_its_own = |row: &&Term| row.concept == term.concept && row.relation == Relation::Exact;
        let own_rows = rows(&term.key);
        let is_professional =
            own_rows.iter().any(|row| row.is_professional_preferred) || *term.key == *term_key(&concept.name);
        // The CHV lists a few terms under twin concepts that have one lay name.
        let is_a_twins = |row: &&Term| {
            row.is_disparaged && self.concept_of(row).is_some_and(|twin| twin.consumer_name == concept.consumer_name)
        };
        if !is_professional || !own_rows.iter().all(|row| is_its_own(row) || is_a_twins(row)) {
            return None;
        }
        if concept.is_renamed {
            return (*term.key != *term_key(&concept.consumer_name)).then_some(&concept.consumer_name);
        }
        // The CHV adds a word to some names only to tell them from a neighbouring concept's.
        let bare = [" disorder", " level"].iter().find_map(|word| concept.consumer_name.strip_suffix(word));
        let lay = bare.filter(|bare| bare.contains(' ')).unwrap_or(&concept.consumer_name);
        let lay_rows = [rows(&term_key(lay)), rows(&term_key(&concept.consumer_name))].concat();
        let familiarity = |rows: &[&Term]| {
            rows.iter().filter(|row| is_its_own(row)).filter_map(|row| row.familiarity).reduce(f32::max)
        };
        let is_plainer = match (familiarity(&own_rows), familiarity(&lay_rows)) {
            (own, Some(lay)) => lay >= KNOWN && own.is_none_or(|own| own < FAMILIAR && lay >= own + MARGIN),
            // A vocabulary without scores says which name is the lay one, and nothing more.
            (own, None) => own.is_none() && !term.is_from_chv,
        };
        let is_unsafe = || {
            lay_rows.iter().all(|row| row.is_from_chv)
                && term.is_from_chv
                && UNSAFE.lines().any(|cui| *cui == *concept.cui)
        };
        (is_plainer && can_replace(term, lay) && !is_unsafe()).then_some(lay)
    }
}
