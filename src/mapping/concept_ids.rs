//! How the shipped labels and counts name a concept.
//!
//! That is by its id, except for a drug that only RxNorm has, which goes by its name, as in `RXNORM:plan_b`. They were
//! made with an abridged RxNorm whose codes for brands are not the publisher's.

use std::borrow::Cow;

use crate::text::term_key;
use crate::vocabulary::{Concept, ConceptId, SemanticGroup, Vocabulary};

const RXNORM: &str = "RXNORM:";

pub fn shipped_id(concept: &Concept) -> Cow<'_, str> {
    if !concept.cui.starts_with(RXNORM) {
        return Cow::Borrowed(&concept.cui);
    }
    Cow::Owned(format!("{RXNORM}{}", concept.name.to_lowercase().replace(' ', "_")))
}

pub fn find_shipped(vocabulary: &Vocabulary, shipped_id: &str) -> Option<ConceptId> {
    let Some(name) = shipped_id.strip_prefix(RXNORM) else { return vocabulary.find_concept(shipped_id) };
    let key = term_key(&name.replace('_', " "));
    let mut named = vocabulary.with_key(&key).filter_map(|term| term.concept);
    named.find(|&id| vocabulary.concept(id).group == Some(SemanticGroup::Drug))
}
