//! From a concept's matches to the chance that it is right: a small network, which `training::mapper` fits.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Mapper, Match, Query, paraphrases};
use crate::ml::Network;
use crate::text::tagger::Tagger;
use crate::text::{Family, is_stop_word};
use crate::vocabulary::{Concept, Term, typos};

pub(crate) const SHIPPED: &[u8] = include_bytes!("../../assets/models/mapper.bin");
pub const MATCH_FEATURES: usize = 19;
/// How fast a further match loses its say as it falls behind the concept's best.
const SHARPNESS: f32 = 12.0;

/// Log-odds from which a vocabulary's own term starts: it means what the vocabulary says, whatever else is near.
const LISTED: f32 = 6.0;

#[derive(Serialize, Deserialize)]
pub struct Calibration {
    pub with_encoder: Network,
    pub by_spelling: Network,
}

impl Calibration {
    pub fn shipped() -> &'static Calibration {
        static CALIBRATION: LazyLock<Calibration> =
            LazyLock::new(|| crate::ml::model_file::unpack(SHIPPED).expect("the shipped weights are valid"));
        &CALIBRATION
    }

    pub fn log_odds(&self, features: &MatchFeatures) -> f32 {
        let estimate =
            if features.is_encoded { &self.with_encoder } else { &self.by_spelling }.score_one(&features.values());
        if features.is_listed { LISTED + estimate / LISTED + f32::from(features.is_verbatim) } else { estimate }
    }
}

pub struct MatchFeatures {
    /// Of the concept's best match.
    similarity: f32,
    /// Its matches, each counted by how near it comes to the best.
    support: f32,
    others: [f32; MATCH_FEATURES - 2],
    is_encoded: bool,
    is_listed: bool,
    is_verbatim: bool,
}

/// The words of one key that another lacks, allowing for typos and endings. Stop words do not count.
fn unmatched<'a>(key: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    let shares_stem = |a: &str, b: &str| {
        let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
        a == b || shared >= 4 && shared + 2 >= a.len().min(b.len()) || shared >= 1 && typos(a, b).is_some()
    };
    key.split(' ').filter(move |word| !other.split(' ').any(|other| shares_stem(word, other)) && !is_stop_word(word))
}

fn is_negated(key: &str) -> bool {
    key.split(' ').any(|word| {
        matches!(word, "no" | "not" | "non" | "without" | "cant" | "cannot" | "never") || word.ends_with("n't")
    })
}

impl MatchFeatures {
    /// `best` is the similarity of the query's best match with any concept.
    pub(super) fn new(
        mapper: &Mapper,
        query: &Query,
        found: Match,
        best: f32,
        name: &Term,
        concept: &Concept,
        is_own: bool,
    ) -> MatchFeatures {
        let share = |key: &str, other: &str| unmatched(key, other).count() as f32 / key.split(' ').count() as f32;
        let (lacking, extra) = (share(&query.key, &name.key), share(&name.key, &query.key));
        // `levels` or `severe` may go unmatched, but not `thyroid`.
        let rarity = |word| {
            1.0 - (Tagger::shipped().general_count(word) as f32 + mapper.vocabulary.words().count(word) as f32 / 10.0)
                .ln_1p()
                / 6.0
        };
        let rarest = |key, other| unmatched(key, other).map(rarity).fold(0.0, f32::max);
        let is_same = name.family == Family::of_key(&query.key);
        let others = [
            best - found.similarity(),
            found.hit.similarity,
            is_same.into(),
            lacking,
            extra,
            (lacking == 0.0).into(),
            (extra == 0.0).into(),
            // A word that nothing explains is often the name of something new, such as a drug.
            unmatched(&query.key, &name.key).any(|word| mapper.vocabulary.words().is_unknown(word)).into(),
            (is_negated(&query.key) != is_negated(&name.key)).into(),
            query.is_guess.into(),
            (!is_own).into(),
            paraphrases().find_concept(&concept.cui).is_some().into(),
            (concept.terms.len() as f32).ln() / 4.0,
            rarest(&query.key, &name.key),
            rarest(&name.key, &query.key),
            (query.key.split(' ').count() as f32).recip(),
            (name.key.split(' ').count() as f32).recip(),
        ];
        let is_listed = is_own && !query.is_guess && *name.key == *query.key;
        MatchFeatures {
            similarity: found.similarity(),
            support: 1.0,
            others,
            is_encoded: found.meaning.is_some(),
            is_listed,
            is_verbatim: name.text.eq_ignore_ascii_case(&query.text),
        }
    }

    pub(super) fn add(&mut self, similarity: f32) {
        self.support += (SHARPNESS * (similarity - self.similarity)).exp();
    }

    pub fn values(&self) -> [f32; MATCH_FEATURES] {
        std::array::from_fn(|at| match at {
            0 => self.similarity,
            1 => self.support.ln() / 2.0,
            _ => self.others[at - 2],
        })
    }
}
