//! What kind of thing a concept is, as far as reading a sentence depends on it.

use crate::apps::Index;
use crate::apps::matcher::Pattern;
use crate::text::lexicon::Lexicon;
use crate::vocabulary::{ConceptId, SemanticGroup};

impl Index {
    /// Whether a concept is something that a person can have or feel. Without references, few concepts have a group.
    pub(super) fn may_be_finding(&self, concept: ConceptId) -> bool {
        self.group(concept).is_none_or(|group| group.is_compatible_with(SemanticGroup::Symptom))
    }

    pub(super) fn is_finding(&self, concept: ConceptId) -> bool {
        self.group(concept).is_none_or(|group| {
            matches!(group, SemanticGroup::Symptom | SemanticGroup::Condition | SemanticGroup::Behaviour)
        })
    }

    /// Whether naming a concept shows that a sentence is about health.
    pub(super) fn is_clinical(&self, concept: ConceptId) -> bool {
        self.group(concept).is_none_or(SemanticGroup::is_clinical)
    }

    /// Whether a term is a word, a name or a few letters that people use for something else than this rare concept.
    pub(super) fn is_obscure(&self, row: &Pattern) -> bool {
        let term = self.vocabulary.term(row.term);
        if !term.is_from_chv && !term.is_attached {
            return false;
        }
        let spelling = self.matcher().spelling(row);
        let is_ordinary = || spelling.split(' ').all(|word| Lexicon::shipped().get(word).is_some());
        let is_medical =
            self.is_clinical(row.concept) && (self.group(row.concept).is_some() || !self.vocabulary.has_references());
        let is_vague = self.vocabulary.concept(row.concept).name.ends_with("(qualifier value)");
        let is_rare = !self.usage().is_common(row.concept);
        let is_off_topic =
            !is_medical && (is_rare || !self.usage().is_worded(row.concept) && self.group(row.concept).is_none());
        is_rare && spelling.len() <= 3 || (is_vague || is_off_topic) && is_ordinary()
    }

    /// Whether a concept is only that some finding is not there.
    pub(super) fn is_absence(&self, concept: ConceptId) -> bool {
        let name = self.vocabulary.concept(concept).name.to_lowercase();
        let is_marker =
            |word: &str| matches!(word, "no" | "not" | "non" | "free" | "absent" | "absence" | "without" | "negative");
        name.split([' ', '-']).any(is_marker)
    }
}
