//! Which concept does an unknown phrase mean?
//!
//! A [`Query`] holds the ways to read the phrase. For each, `retrieval` finds some concepts by meaning and by spelling,
//! among their terms and shipped lay `paraphrases`. `candidate` drops the opposites and measures the rest, and
//! `calibration` turns that into chances and a proposal. [`Mapper`] runs these steps.

pub mod abbreviations;
pub mod alignment;
pub mod calibration;
mod candidate;
mod concept_ids;
mod dose;
mod features;
mod index;
mod mapper;
mod name_vectors;
pub mod paraphrases;
pub mod polarity;
pub mod popularity;
mod query;
mod retrieval;
mod stems;
mod typo;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use candidate::{Candidate, Listing};
pub use concept_ids::{find_shipped, shipped_id};
pub use features::{FEATURE_COUNT, MatchFeatures};
pub use index::{ConceptIndex, IndexedConcept, Name, RATE_OF_A_PARAPHRASE, Source};
pub use mapper::Mapper;
pub use query::{Query, Reading, Rewrite, is_abbreviation};
pub use retrieval::Depth;

use crate::vocabulary::{Code, Concept, ConceptName, Relation, SemanticGroup, Term, Vocabulary};

/// A hash of all the shipped files that decide a mapping.
pub fn fingerprint() -> u64 {
    let models = [calibration::SHIPPED, popularity::SHIPPED, crate::ml::encoder::builtin::SHIPPED];
    let labels = paraphrases::WRITTEN.into_iter().chain([paraphrases::LABELLED, abbreviations::ABBREVIATIONS]);
    let files = models.into_iter().chain(labels.map(str::as_bytes));
    files.map(xxhash_rust::xxh3::xxh3_64).fold(0, crate::ml::mix)
}

/// Which of a mapping's strings a licence restricts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Restricted {
    MatchedTerm,
    All,
}

/// A concept that a phrase may mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Mapping {
    pub cui: String,
    /// The concept's professional name.
    pub name: String,
    pub consumer_name: String,
    /// The concept's term that is nearest to the phrase.
    pub matched_term: String,
    /// The estimated chance that the concept is right.
    pub score: f32,
    #[serde(default)]
    pub group: Option<SemanticGroup>,
    #[serde(default)]
    pub codes: Vec<Code>,
    /// Present for a drug's brand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ingredients: Vec<ConceptName>,
    /// Present if a licence restricts some of these strings. Below the role of curator, they are replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub restricted: Option<Restricted>,
}

impl Mapping {
    /// `source` is the vocabulary that has the concept.
    pub fn new(source: &Vocabulary, concept: &Concept, term: &Term, score: f32) -> Mapping {
        Mapping {
            cui: concept.cui.to_string(),
            name: concept.name.to_string(),
            consumer_name: concept.consumer_name.to_string(),
            matched_term: term.text.to_string(),
            score: (score * 1e4).round() / 1e4,
            group: concept.group,
            codes: concept.codes.clone(),
            ingredients: source.names_of(&concept.ingredients),
            restricted: concept
                .is_restricted
                .then_some(Restricted::All)
                .or(term.is_restricted.then_some(Restricted::MatchedTerm)),
        }
    }

    /// Replaces restricted strings with the concept's open name, or else with its CUI.
    pub fn withhold_restricted(&mut self) {
        if self.restricted == Some(Restricted::All) {
            (self.name, self.consumer_name) = (self.cui.clone(), self.cui.clone());
        }
        if self.restricted.is_some() {
            self.matched_term.clone_from(&self.name);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MappedBy {
    Encoder,
    Spelling,
}

/// The one mapping that pages and exports offer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Proposal {
    #[serde(flatten)]
    pub mapping: Mapping,
    /// `broad` where the phrase names only a kind or a part of the concept.
    pub relation: Relation,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Mapped {
    /// The nearest concepts, best first. With nothing near, there are few or none.
    pub mappings: Vec<Mapping>,
    /// The first mapping, if it is more likely right than not.
    #[schema(required)]
    pub proposal: Option<Proposal>,
    /// Whether the proposal is very likely to be right.
    pub confident: bool,
    pub mapped_by: MappedBy,
}

impl Mapped {
    pub fn withhold_restricted(&mut self) {
        let proposed = self.proposal.iter_mut().map(|proposal| &mut proposal.mapping);
        self.mappings.iter_mut().chain(proposed).for_each(Mapping::withhold_restricted);
    }
}
