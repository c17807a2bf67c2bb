//! How patients use a vocabulary's concepts: how much they talk about each, and in what words.

use super::Index;
use crate::mapping::{RATE_OF_A_PARAPHRASE, find_shipped, paraphrases, popularity};
use crate::text::term_key;
use crate::vocabulary::{ConceptId, SemanticGroup, Term};

/// Among concepts that nobody was seen to name, one with more terms is the better known.
const RATE_OF_A_TERM: f32 = 0.002;
/// Curators add what their own community talks about. This is the rate of a fairly common symptom.
const RATE_OF_A_LOCAL_TERM: f32 = 10.0;
/// From here on, a concept was seen, or has a paraphrase.
const COMMON: f32 = 0.1;

pub struct Usage {
    /// By concept, the posts that name it for every million words, and its logarithm.
    popularity: Vec<(f32, f32)>,
    /// The shipped wordings of the concepts that apps may see.
    paraphrases: Vec<(ConceptId, &'static Term)>,
    /// By concept, whether it has any.
    is_worded: Vec<bool>,
}

/// Whether somebody wrote a term's words in its order. The CHV's other orders are made by machine.
pub fn is_attested(term: &Term) -> bool {
    term.is_in_references || term.is_local || paraphrases::shipped().with_key(&term.key).next().is_some()
}

impl Usage {
    fn new(index: &Index) -> Usage {
        let vocabulary = &index.vocabulary;
        let mut rates = popularity::rates(vocabulary);
        let mut wordings = Vec::new();
        for paraphrased in paraphrases::shipped().concepts() {
            let Some(concept) = find_shipped(vocabulary, &paraphrased.cui).filter(|&id| index.is_shown(id)) else {
                continue;
            };
            for wording in paraphrases::shipped().terms_of(paraphrased) {
                // What curators or the errata ruled out stays ruled out.
                let cui = &vocabulary.concept(concept).cui;
                if !vocabulary.forbids(&wording.text, wording.family, cui) && !vocabulary.has_retired(&wording.key) {
                    rates[concept.0 as usize] += RATE_OF_A_PARAPHRASE;
                    wordings.push((concept, wording));
                }
            }
        }
        for term in vocabulary.terms() {
            if let Some(concept) = term.concept {
                rates[concept.0 as usize] += if term.is_local { RATE_OF_A_LOCAL_TERM } else { RATE_OF_A_TERM };
            }
        }
        let mut is_worded = vec![false; rates.len()];
        wordings.iter().for_each(|(concept, _)| is_worded[concept.0 as usize] = true);
        Usage {
            is_worded,
            popularity: rates.into_iter().map(|rate| (rate, rate.max(RATE_OF_A_TERM).ln())).collect(),
            paraphrases: wordings,
        }
    }

    pub fn popularity(&self, concept: ConceptId) -> f32 {
        self.popularity[concept.0 as usize].0
    }

    /// The logarithm of its popularity, from about -6 to 7.
    #[inline]
    pub fn prior(&self, concept: ConceptId) -> f32 {
        self.popularity[concept.0 as usize].1
    }

    pub fn is_common(&self, concept: ConceptId) -> bool {
        self.popularity(concept) >= COMMON
    }

    /// Wordings were written for all that patients commonly speak of, so a common concept without one is about
    /// something else: weddings, sharks or Finland.
    pub fn is_worded(&self, concept: ConceptId) -> bool {
        self.is_worded[concept.0 as usize]
    }

    pub fn paraphrases(&self) -> &[(ConceptId, &'static Term)] {
        &self.paraphrases
    }
}

impl Index {
    pub(super) fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Usage::new(self))
    }

    fn is_shown(&self, concept: ConceptId) -> bool {
        self.vocabulary.terms_of(self.vocabulary.concept(concept)).any(|term| self.concept_of(term).is_some())
    }

    pub(super) fn group(&self, concept: ConceptId) -> Option<SemanticGroup> {
        self.vocabulary.concept(concept).group
    }

    /// The CHV and MeSH also name countries, trades and ideas. What an operator listed is wanted, whatever it is.
    pub(super) fn is_about_health(&self, concept: ConceptId, term: &Term) -> bool {
        self.group(concept) != Some(SemanticGroup::Other) || !term.is_from_chv && !term.is_attached
    }

    /// The concept that most people mean by a term key.
    pub(super) fn concept_with_key(&self, key: &str) -> Option<ConceptId> {
        let rows = self.vocabulary.with_key(key).filter(|term| self.concept_of(term).is_some());
        let score = |term: &Term, concept| {
            let is_a_name = term.is_consumer_preferred || term.is_professional_preferred;
            self.usage().prior(concept) + f32::from(u8::from(is_a_name))
        };
        let scored = rows.filter_map(|term| Some((score(term, term.concept?), term.concept?)));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, concept)| concept)
    }

    /// The concept of the first of some names, joined by `; `, that the vocabulary has.
    pub(super) fn concept_named(&self, names: &str) -> Option<ConceptId> {
        names.split("; ").filter(|name| !name.is_empty()).find_map(|name| self.concept_with_key(&term_key(name)))
    }
}
