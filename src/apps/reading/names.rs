//! Gathers the names that a text is read with: the vocabulary's terms of common concepts, and the shipped wordings.

use super::classes::*;
use super::phrases::{Phrase, Phrases};
use super::words::Words;
use super::{Method, senses};
use crate::apps::Index;
use crate::apps::matcher::{Condition, is_everyday};
use crate::mapping::abbreviations;
use crate::text::lexicon::Lexicon;
use crate::text::{self, table_rows, term_key};
use crate::vocabulary::{ConceptId, Relation};

/// Each row has a name of a concept, and wordings that are to be read as it before any other concept.
const WORDINGS: &str = include_str!("../../../assets/labels/reading/wordings.tsv");

// What each kind of name adds to the logarithm of its concept's popularity.
const LISTED_HERE: f32 = 6.0;
/// A wording was written for the sense that patients mean, whereas a vocabulary lists every sense.
const PARAPHRASE: f32 = 1.0;
const NARROWER: f32 = -1.5;

struct Gatherer<'a> {
    index: &'a Index,
    words: &'a mut Words,
    phrases: Vec<Phrase>,
}

pub fn gather(index: &Index, words: &mut Words) -> Phrases {
    let mut gatherer = Gatherer { index, words, phrases: Vec::new() };
    gatherer.add_terms();
    gatherer.add_paraphrases();
    gatherer.add_abbreviations();
    let rows = table_rows(WORDINGS);
    let listed = rows.flat_map(|[name, wordings]| wordings.split("; ").map(move |wording| (wording, name)));
    for (wording, name) in listed.chain(senses::wordings()) {
        if let Some(concept) = index.concept_named(name) {
            gatherer.add(wording, concept, Method::Paraphrase, LISTED_HERE);
        }
    }
    Phrases::new(gatherer.phrases)
}

pub fn is_dictionary_word(folded: &str) -> bool {
    text::is_stop_word(folded) || Lexicon::shipped().is_word(folded)
}

impl Gatherer<'_> {
    fn add(&mut self, name: &str, concept: ConceptId, method: Method, weight: f32) {
        // A shipped wording must not bring back what curators retired.
        if method != Method::Term && self.index.vocabulary.has_retired(&term_key(name)) {
            return;
        }
        let pieces = self.words.learn(name);
        if let Some(mut phrase) = Phrase::new(name, &pieces, concept, self.index.may_be_finding(concept)) {
            let is_plain = |piece: &super::Piece| !piece.is(BODY | SYMPTOM | INABILITY);
            let are_everyday =
                || pieces.iter().all(is_plain) && text::words(name).all(|word| is_dictionary_word(&word));
            phrase.is_doubtful = method != Method::Abbreviation && weight < LISTED_HERE && are_everyday();
            phrase.method = method;
            phrase.weight = weight;
            self.phrases.push(phrase);
            self.words.allow_typos(name, self.index.usage().popularity(concept).min(1.0));
        }
    }

    /// A rare concept's terms are found only as they are written.
    fn add_terms(&mut self) {
        let (index, matcher) = (self.index, self.index.matcher());
        for row in matcher.all_rows().iter().filter(|row| row.condition == Condition::Always) {
            let term = index.vocabulary.term(row.term);
            let is_common = index.usage().is_common(row.concept) || !term.is_from_chv && !term.is_attached;
            let is_plain = || matcher.marks(row).is_empty() && matcher.spelling(row).len() > 3;
            if is_common && is_plain() && index.is_about_health(row.concept, term) {
                self.add(&term.text, row.concept, Method::Term, 0.0);
            }
        }
    }

    fn add_paraphrases(&mut self) {
        for &(concept, paraphrase) in self.index.usage().paraphrases() {
            let is_letters = paraphrase.key.len() < 3;
            if !is_letters && !is_everyday(&paraphrase.text) && !text::is_stop_word(paraphrase.key.as_ref()) {
                let weight = if paraphrase.relation == Relation::Exact { PARAPHRASE } else { NARROWER };
                // Once `femer` is taken for `fever`, it would make that word a name of the femur.
                let is_taken = self.words.learn_misspellings(&paraphrase.text) && !paraphrase.key.contains(' ');
                if !is_taken {
                    self.add(&paraphrase.text, concept, Method::Paraphrase, weight);
                }
            }
        }
    }

    fn add_abbreviations(&mut self) {
        for (short, long_forms) in abbreviations::all() {
            let concepts = long_forms.filter_map(|long| self.index.concept_with_key(&term_key(long)));
            for (concept, place) in concepts.zip(0u8..) {
                self.add(short, concept, Method::Abbreviation, PARAPHRASE - f32::from(place));
            }
        }
    }
}
