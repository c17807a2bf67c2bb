//! What is known before the corpus is read.

use std::sync::Arc;

use super::default::prior::Prior;
use crate::discovery::mining::SEMANTIC_CONTEXT;
use crate::ml::encoder::Encoder;
use crate::review::Sense;
use crate::vocabulary::{Concept, SemanticGroup, SemanticType, Vocabulary};

const MAX_ACRONYM_LETTERS: usize = 5;

/// A master vote.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TermLabel)]
pub struct Decision {
    pub term: String,
    #[serde(rename = "accepted")]
    pub is_accepted: bool,
    /// What an accepted term was decided to mean.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(ignore)]
    pub concepts: Vec<Sense>,
}

impl Decision {
    /// A verdict alone, as a label for an evaluation is.
    pub fn new(term: impl Into<String>, is_accepted: bool) -> Decision {
        Decision { term: term.into(), is_accepted, concepts: Vec::new() }
    }
}

/// The vocabulary, its decisions and the models that a ranking may draw on.
#[derive(Clone, Copy)]
pub struct Knowledge<'a> {
    /// The vocabulary to extend.
    pub vocabulary: &'a Vocabulary,
    /// The references that are not attached to it, as one. It may be empty.
    pub references: &'a Vocabulary,
    /// Oldest first.
    pub decisions: &'a [Decision],
    /// How many accepted and how many rejected terms `logistic` needs in order to fit to them.
    pub min_votes: usize,
    pub encoder: Option<&'a Arc<Encoder>>,
    /// One to use in place of the shipped prior.
    pub own_prior: Option<&'a Prior>,
}

impl<'a> Knowledge<'a> {
    pub fn new(vocabulary: &'a Vocabulary, references: &'a Vocabulary) -> Self {
        Knowledge { vocabulary, references, decisions: &[], min_votes: 50, encoder: None, own_prior: None }
    }

    pub fn prior(self) -> &'a Prior {
        self.own_prior.unwrap_or_else(|| Prior::shipped())
    }

    /// Whether each decided term key was accepted.
    pub fn votes(self) -> foldhash::HashMap<String, bool> {
        self.decisions.iter().map(|vote| (crate::text::term_key(&vote.term), vote.is_accepted)).collect()
    }

    pub fn both(self) -> [&'a Vocabulary; 2] {
        [self.vocabulary, self.references]
    }

    pub fn has_references(self) -> bool {
        !self.references.terms().is_empty() || self.vocabulary.has_references()
    }

    /// Whether a reference has a term key, be it the job's or one that is attached to the vocabulary.
    pub fn is_in_references(self, key: &str) -> bool {
        self.references.with_key(key).next().is_some()
            || self.vocabulary.with_key(key).any(|term| term.is_in_references)
    }

    /// Whether a reference has a term key as something clinical, and not as a country or a trade.
    pub fn is_clinical_in_references(self, key: &str) -> bool {
        let is_clinical_in = |source: &Vocabulary| {
            let mut groups = source.with_key(key).filter_map(|term| source.concept(term.concept?).group);
            groups.any(SemanticGroup::is_clinical)
        };
        // Mondo has a rare disease for nearly every few letters.
        key.len() > MAX_ACRONYM_LETTERS && self.is_in_references(key) && self.both().into_iter().any(is_clinical_in)
    }

    pub fn semantic_types(self, cui: &str) -> impl Iterator<Item = &'a SemanticType> {
        self.both().into_iter().flat_map(move |source| source.semantic_types(cui))
    }

    /// The semantic types of all the concepts that a term key names, as bits in the order of [`SEMANTIC_CONTEXT`].
    pub(super) fn semantic_context(self, key: &str) -> u16 {
        let concepts = self
            .both()
            .into_iter()
            .flat_map(|source| source.with_key(key).filter_map(move |term| Some(source.concept(term.concept?))));
        let types_of = |concept: &'a Concept| {
            let mut stated = self.semantic_types(&concept.cui).map(|stated| stated.tui.as_str()).peekable();
            // The open references have no semantic types, so their groups stand in.
            let usual = concept.group.filter(|_| stated.peek().is_none()).and_then(SemanticGroup::usual_semantic_type);
            stated.chain(usual)
        };
        let bit = |tui: &str| SEMANTIC_CONTEXT.iter().position(|&counted| counted == tui);
        concepts.flat_map(types_of).filter_map(bit).fold(0, |bits, bit| bits | 1 << bit)
    }
}
