//! Gives a search query its lay and professional synonyms.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Index, Meaning, Unit, wording};
use crate::text::{Family, has_notation, term_key};
use crate::vocabulary::{Concept, ConceptName, Term};

/// A term is lay from this familiarity on.
const LAY: f32 = 0.6;
const MAX_SYNONYMS: usize = 8;

/// A term of the query.
#[derive(Serialize, ToSchema)]
pub struct Expansion<'a> {
    pub start: usize,
    pub end: usize,
    pub text: &'a str,
    /// Its meanings, kept apart so that an app can choose among them.
    pub concepts: Vec<Synonyms<'a>>,
}

#[derive(Serialize, ToSchema)]
pub struct Synonyms<'a> {
    #[serde(flatten)]
    pub meaning: Meaning<'a>,
    /// Each list has up to eight, the preferred name first. Neither repeats the query's own words.
    pub lay: Vec<&'a str>,
    pub professional: Vec<&'a str>,
    /// Present for a drug that has brands: up to eight, the best known first. A brand has `ingredients` in its place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub brands: Vec<ConceptName>,
}

impl Index {
    fn synonyms_for<'a>(&'a self, concept: &'a Concept, typed: (Family, bool)) -> Synonyms<'a> {
        let is_called = |term: &Term, name: &str| term.text.eq_ignore_ascii_case(name);
        let is_lay = |term: &&Term| match (is_called(term, &concept.consumer_name), is_called(term, &concept.name)) {
            (true, false) => true,
            (false, true) => false,
            _ if term.is_local => true,
            _ if let Some(familiarity) = term.familiarity => familiarity >= LAY,
            // The references are written for professionals.
            _ => !term.is_professional_preferred && !term.is_from_chv && !term.is_attached,
        };
        let mut terms = self.synonyms(concept);
        // A short abbreviation would bring a search every other meaning of its letters.
        terms.retain(|term| wording(term) != typed && term.key.len() > 3);
        terms.sort_by_key(|term| !is_called(term, &concept.consumer_name) && !is_called(term, &concept.name));
        let (lay, professional): (Vec<&Term>, _) = terms.into_iter().partition(is_lay);
        let texts = |terms: Vec<&'a Term>| terms.into_iter().take(MAX_SYNONYMS).map(|term| &*term.text).collect();
        let mut brands = self.brands_of(concept);
        brands.truncate(MAX_SYNONYMS);
        Synonyms { meaning: self.meaning(concept), lay: texts(lay), professional: texts(professional), brands }
    }

    pub fn expand<'a>(&'a self, query: &'a str, unit: Unit) -> Vec<Expansion<'a>> {
        let mut offsets = unit.spans(query);
        let expand = |found: super::annotate::Found<'a>| {
            let ((start, end), text) = (offsets(found.span.clone()), &query[found.span.clone()]);
            let typed = (Family::of_key(&term_key(text)), has_notation(text));
            Expansion {
                start,
                end,
                text,
                concepts: self
                    .senses(&found)
                    .into_iter()
                    .map(|(concept, _)| self.synonyms_for(concept, typed))
                    .collect(),
            }
        };
        self.find(query).into_iter().map(expand).collect()
    }
}
