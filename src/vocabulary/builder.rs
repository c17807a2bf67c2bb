//! Assembles a vocabulary from the records of a file or of the store.

use super::{Concept, ConceptId, SemanticType, Term, TermId, Vocabulary};
use crate::text::{Family, term_key};
use crate::vocabulary::{Entry, Record};

/// The `source` of the rows that curators added.
pub const LOCAL_SOURCE: &str = "LOCAL";
pub const CHV_SOURCE: &str = "CHV";

#[derive(Default)]
pub struct VocabularyBuilder {
    vocabulary: Vocabulary,
    /// Each wrong mapping as it is spelled. It says nothing against an entry that is spelled otherwise.
    wrong_spellings: foldhash::HashSet<(String, String)>,
}

impl VocabularyBuilder {
    pub fn add(&mut self, record: Record) {
        let vocabulary = &mut self.vocabulary;
        match record {
            Record::Entry(entry) => self.add_entry(entry),
            Record::SemanticType { cui, tui, name } => {
                let (types, new) =
                    (vocabulary.semantic_types.entry(cui.into()).or_default(), SemanticType { tui, name });
                if let Err(at) = types.binary_search(&new) {
                    types.insert(at, new);
                }
            }
            Record::StopConcept { cui, name } => {
                vocabulary.stop_families.insert(Family::of_key(&term_key(&name)));
                vocabulary.stop_cuis.insert(cui.into());
            }
            Record::WrongMapping { cui, term } => {
                vocabulary
                    .wrong_mappings
                    .entry(Family::of_key(&term_key(&term)))
                    .or_default()
                    .push(cui.as_str().into());
                self.wrong_spellings.insert((term.to_lowercase(), cui));
            }
        }
    }

    fn add_entry(&mut self, entry: Entry) {
        let key = term_key(&entry.term);
        let term = Term {
            id: TermId(0),
            relation: entry.relation,
            family: Family::of_key(&key),
            key: key.into(),
            concept: (!entry.cui.is_empty()).then(|| self.concept_of(&entry)),
            familiarity: entry.familiarity,
            is_consumer_preferred: entry.consumer_preferred,
            is_professional_preferred: entry.professional_preferred,
            is_disparaged: entry.disparaged,
            is_restricted: entry.restriction > 0,
            is_local: entry.source == LOCAL_SOURCE,
            is_from_chv: entry.source == CHV_SOURCE,
            provenance: entry.provenance.map(Into::into),
            text: entry.term.into(),
        };
        self.vocabulary.terms.push(term);
    }

    /// A concept takes its names from its first unrestricted row, else from its first row.
    fn concept_of(&mut self, entry: &Entry) -> ConceptId {
        let Vocabulary { concepts, by_cui, .. } = &mut self.vocabulary;
        let named = || Concept {
            cui: entry.cui.as_str().into(),
            name: entry.name.as_str().into(),
            consumer_name: entry.consumer_name.as_str().into(),
            explanation: entry.explanation.as_str().into(),
            is_restricted: entry.restriction > 0,
            ..Concept::default()
        };
        let Some(&id) = by_cui.get(entry.cui.as_str()) else {
            concepts.push(named());
            return *by_cui.entry(entry.cui.as_str().into()).or_insert(ConceptId(concepts.len() as u32 - 1));
        };
        let concept = &mut concepts[id.0 as usize];
        if concept.is_restricted && entry.restriction == 0 {
            *concept = named();
        } else if concept.explanation.is_empty() && entry.restriction == 0 {
            concept.explanation = entry.explanation.as_str().into();
        }
        id
    }

    pub fn build(self) -> Vocabulary {
        let mut vocabulary = self.vocabulary;
        let doubted: foldhash::HashSet<&str> = self.wrong_spellings.iter().map(|(_, cui)| cui.as_str()).collect();
        for term in vocabulary.terms.iter_mut().filter(|term| !term.is_local) {
            term.concept = term.concept.filter(|id| {
                let cui = &*vocabulary.concepts[id.0 as usize].cui;
                let is_wrong = || self.wrong_spellings.contains(&(term.text.to_lowercase(), cui.to_owned()));
                !(vocabulary.stop_cuis.contains(cui) || doubted.contains(cui) && is_wrong())
            });
        }
        vocabulary.index_terms();
        vocabulary
    }
}

impl FromIterator<Record> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut builder = VocabularyBuilder::default();
        records.into_iter().for_each(|record| builder.add(record));
        builder.build()
    }
}

impl Vocabulary {
    fn index_terms(&mut self) {
        self.by_family.reserve(self.terms.len());
        for (term, id) in self.terms.iter_mut().zip((0..).map(TermId)) {
            term.id = id;
            self.by_family.entry(term.family).or_default().push(id);
            if let Some(concept) = term.concept {
                self.concepts[concept.0 as usize].terms.push(id);
            }
        }
    }

    /// The vocabulary as it would be without some of its rows.
    pub fn without(&self, is_dropped: impl Fn(&Term) -> bool) -> Vocabulary {
        let mut rest = Vocabulary {
            concepts: self
                .concepts
                .iter()
                .map(|concept| Concept { terms: Default::default(), ..concept.clone() })
                .collect(),
            terms: self.terms.iter().filter(|term| !is_dropped(term)).cloned().collect(),
            by_cui: self.by_cui.clone(),
            stop_families: self.stop_families.clone(),
            semantic_types: self.semantic_types.clone(),
            stop_cuis: self.stop_cuis.clone(),
            wrong_mappings: self.wrong_mappings.clone(),
            ..Vocabulary::default()
        };
        rest.index_terms();
        rest
    }
}
