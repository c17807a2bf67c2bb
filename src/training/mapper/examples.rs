//! The phrases that the mapper learns from.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::discovery::ranking::default::prior;
use crate::mapping::paraphrases::{self, Paraphrase};
use crate::mapping::{Candidate, find_shipped};
use crate::training::holdout;
use crate::vocabulary::{Relation, Vocabulary};

/// Misspellings, brands and other words that no dictionary has. Only the mapper learns from them, so all stay unknown.
const UNKNOWN_WORDS: &str = include_str!("../../../assets/labels/unknown_words.tsv");
/// The source of the ranker's labels whose rejected terms have no concept, whoever asks.
const NOT_HEALTH: &str = "reddit_not_health";
/// Of the ranker's other rejected terms, one in so many stands for what a job finds that has no concept.
const REJECTED_FOR_ONE_TAKEN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It was written for its concept.
    Written,
    /// It was found in use, and then labelled.
    InUse,
    /// It was found in use, and is no term.
    Rejected,
}

/// A phrase with its labels. It may have none.
pub struct Example {
    pub text: String,
    pub origin: Origin,
    senses: Vec<Paraphrase>,
}

/// The held-out wordings and labelled terms, the unknown words, and terms that have no concept.
pub fn labelled(held_out: &[Paraphrase]) -> Vec<Example> {
    let unknown_words = || paraphrases::labelled_in(UNKNOWN_WORDS);
    let labelled: HashSet<&str> =
        paraphrases::labelled().chain(unknown_words()).map(|paraphrase| paraphrase.text).collect();
    let unlabelled = |text: &str, origin| Example { text: text.into(), origin, senses: Vec::new() };
    let mut by_family = BTreeMap::new();
    for paraphrase in held_out.iter().copied().chain(unknown_words()) {
        let origin = if labelled.contains(paraphrase.text) { Origin::InUse } else { Origin::Written };
        let example =
            by_family.entry(holdout::family(&paraphrase)).or_insert_with(|| unlabelled(paraphrase.text, origin));
        example.senses.push(paraphrase);
    }
    let rejected = prior::labels().filter(|label| !label.is_worth_adding && !labelled.contains(label.term));
    let (not_health, others): (Vec<_>, Vec<_>) = rejected.partition(|label| label.sources == NOT_HEALTH);
    let not_health = not_health.iter().map(|label| unlabelled(label.term, Origin::InUse));
    let others = others.iter().step_by(REJECTED_FOR_ONE_TAKEN).map(|label| unlabelled(label.term, Origin::Rejected));
    by_family.into_values().chain(not_health).chain(others).collect()
}

impl Example {
    /// People also send `map` terms like those that jobs find, so a third of those count as asked about.
    pub fn describe(&self, place: usize, candidates: &mut [Candidate]) {
        let is_mined = self.origin != Origin::Written && !place.is_multiple_of(3);
        candidates.iter_mut().for_each(|candidate| candidate.features.is_mined = is_mined);
    }

    pub fn means(&self, vocabulary: &Vocabulary, cui: &str, relation: Relation) -> bool {
        let senses = self.senses.iter().filter(|sense| sense.relation == relation);
        senses.filter_map(|sense| find_shipped(vocabulary, sense.cui)).any(|id| *vocabulary.concept(id).cui == *cui)
    }
}
