//! Gives a search query its lay and professional synonyms.

use serde::Serialize;
use utoipa::ToSchema;

use super::reading::Purpose;
use super::{Index, Meaning, Unit, wording};
use crate::text::{Family, has_notation, is_stop_word, term_key};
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
    /// Whether the query denies it, as in `rash without fever`. Its synonyms then need the denial too.
    pub negated: bool,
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

/// Words that a name can do without.
const DISPENSABLE: [&str; 8] = ["disease", "disorder", "syndrome", "condition", "level", "mellitus", "feel", "feeling"];

/// Whether a synonym is only a part of what was typed. The CHV gives `acute bronchitis` the synonym `bronchitis`.
fn drops_a_word(typed: &str, synonym: &str) -> bool {
    let has = |key: &str, word: &str| key.split(' ').any(|own| own == word);
    let is_negative = |word: &str| matches!(word, "no" | "not" | "without") || word.ends_with("n't");
    let matters =
        |word: &str| is_negative(word) || word.len() == 1 || !is_stop_word(word) && !DISPENSABLE.contains(&word);
    synonym.split(' ').all(|word| has(typed, word)) && typed.split(' ').any(|word| matters(word) && !has(synonym, word))
}

/// All that a concept can be expanded to, the best first. A query that names it often has this made once.
struct Offers<'a> {
    lay: Vec<&'a Term>,
    professional: Vec<&'a Term>,
    brands: Vec<ConceptName>,
}

impl Index {
    fn offers<'a>(&'a self, concept: &'a Concept) -> Offers<'a> {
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
        terms.retain(|term| term.key.len() > 3);
        terms.sort_by_key(|term| !is_called(term, &concept.consumer_name) && !is_called(term, &concept.name));
        let (lay, professional) = terms.into_iter().partition(is_lay);
        let mut brands = self.brands_of(concept);
        brands.truncate(MAX_SYNONYMS);
        Offers { lay, professional, brands }
    }

    fn synonyms_for<'a>(&self, concept: &'a Concept, offers: &Offers<'a>, text: &str) -> Synonyms<'a> {
        let key = term_key(text);
        let typed = (Family::of_key(&key), has_notation(text));
        let texts = |terms: &[&'a Term]| {
            let others = terms.iter().filter(|term| wording(term) != typed && !drops_a_word(&key, &term.key));
            others.take(MAX_SYNONYMS).map(|term| &*term.text).collect()
        };
        Synonyms {
            meaning: self.meaning(concept),
            lay: texts(&offers.lay),
            professional: texts(&offers.professional),
            brands: offers.brands.clone(),
        }
    }

    pub fn expand<'a>(&'a self, query: &'a str, unit: Unit) -> Vec<Expansion<'a>> {
        let mut offsets = unit.spans(query);
        let mut expansions = Vec::new();
        let mut offers = foldhash::HashMap::default();
        self.read(query, Purpose::Search, |found| {
            let (start, end) = offsets(found.span.clone());
            let text = &query[found.span];
            // A broader concept's synonyms would lose some of the words.
            let concepts = found.concepts.iter().filter(|&&concept| Some(concept) != found.broader);
            let synonyms = |&id| {
                let concept = self.vocabulary.concept(id);
                self.synonyms_for(concept, offers.entry(id).or_insert_with(|| self.offers(concept)), text)
            };
            let concepts = concepts.map(synonyms).collect();
            expansions.push(Expansion { start, end, text, negated: found.is_negated, concepts });
        });
        expansions
    }
}
