//! The one rule on stop concepts and wrong mappings.

use foldhash::{HashMap, HashSet};

use super::{FactKind, Record};

#[derive(Clone, Default)]
pub struct Exclusions {
    stop_cuis: HashSet<Box<str>>,
    /// For each concept, the terms that are wrong for it, in lower case.
    wrong_terms: HashMap<Box<str>, HashSet<String>>,
}

impl Exclusions {
    /// Takes note of a stop concept, a wrong mapping or an erratum, and ignores any other record.
    pub fn add(&mut self, record: &Record) {
        match record {
            Record::StopConcept { cui, .. } => {
                self.stop_cuis.insert(cui.as_str().into());
            }
            Record::WrongMapping { cui, term } | Record::Fact { cui, kind: FactKind::Erratum, value: term } => {
                self.wrong_terms.entry(cui.as_str().into()).or_default().insert(term.to_lowercase());
            }
            _ => {}
        }
    }

    pub fn is_stop_concept(&self, cui: &str) -> bool {
        self.stop_cuis.contains(cui)
    }

    /// Whether an imported row names no concept. A wrong mapping says nothing against a term that is spelled otherwise.
    pub fn excludes(&self, term: &str, cui: &str) -> bool {
        let is_wrong = self.wrong_terms.get(cui).is_some_and(|wrong| wrong.contains(&term.to_lowercase()));
        is_wrong || self.is_stop_concept(cui)
    }

    /// Each wrong mapping's term and concept.
    pub(super) fn wrong_mappings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.wrong_terms.iter().flat_map(|(cui, terms)| terms.iter().map(move |term| (term.as_str(), &**cui)))
    }
}
