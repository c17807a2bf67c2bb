//! What did this person type, and how do we say it in their words? The index behind the routes that apps call.

mod annotate;
mod complete;
mod dictionary;
mod expand;
mod glossary;
mod matcher;
mod offsets;
mod prefixes;
mod reading;
mod recent;
mod replace;
mod simplify;
mod usage;

use std::sync::{Arc, Once, OnceLock};

use serde::Serialize;
use utoipa::ToSchema;

pub use annotate::{Annotation, Selection};
pub use complete::Completion;
pub use expand::Expansion;
pub use matcher::is_everyday;
pub use offsets::Unit;
pub use reading::Method;
pub use simplify::{Simplified, Style};

use crate::mapping::{ConceptIndex, Mapper, Source};
use crate::text::{Family, has_notation, is_same_spelling, term_key};
use crate::vocabulary::{
    Amendments, Code, CodeSystem, Concept, ConceptId, ConceptName, Relation, SemanticGroup, SemanticType, Term,
    Vocabulary,
};

/// One meaning of a term.
#[derive(Serialize, ToSchema)]
pub struct Meaning<'a> {
    pub cui: &'a str,
    /// The concept's professional name.
    pub name: &'a str,
    pub consumer_name: &'a str,
    /// Present for a drug's brand.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ingredients: Vec<ConceptName>,
}

/// One meaning of a term, with what the vocabulary says of the pair.
#[derive(Serialize, ToSchema)]
pub struct Definition<'a> {
    #[serde(flatten)]
    pub meaning: Meaning<'a>,
    pub explanation: Option<&'a str>,
    pub group: Option<SemanticGroup>,
    pub codes: &'a [Code],
    #[serde(flatten)]
    pub term: Wording<'a>,
}

#[derive(Serialize, ToSchema)]
pub struct Wording<'a> {
    /// As the vocabulary spells it.
    pub term: &'a str,
    /// How likely a lay person is to know the term, from 0 to 1.
    pub familiarity: Option<f32>,
    /// A misspelling or an improper form: recognise it, but do not show it.
    pub disparaged: bool,
    /// Whether curators added it here, so that it is neither the CHV's nor the UMLS's.
    pub local: bool,
    /// Whether only an attached reference has it.
    pub attached: bool,
    /// Whether layterm's model-labelled errata added it to the CHV.
    pub erratum: bool,
    pub relation: Relation,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Concept)]
pub struct ConceptView<'a> {
    #[serde(flatten)]
    pub meaning: Meaning<'a>,
    pub explanation: Option<&'a str>,
    /// That of its most familiar term.
    pub familiarity: Option<f32>,
    pub semantic_types: &'a [SemanticType],
    /// As a source states it, or else as the concept's wording suggests.
    pub group: Option<SemanticGroup>,
    pub codes: &'a [Code],
    /// The next broader concepts.
    pub parents: Vec<ConceptName>,
    /// Present for a drug that has brands. The best known come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub brands: Vec<ConceptName>,
    /// Present if layterm's errata changed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub errata: Option<&'a Amendments>,
    /// Most familiar first.
    pub terms: Vec<Wording<'a>>,
}

impl<'a> From<&'a Term> for Wording<'a> {
    fn from(term: &'a Term) -> Self {
        Wording {
            term: &term.text,
            familiarity: term.familiarity,
            disparaged: term.is_disparaged,
            local: term.is_local,
            attached: term.is_attached,
            erratum: term.is_erratum,
            relation: term.relation,
        }
    }
}

/// Orders terms from the most familiar. A curator's addition is what people say, so it counts as fairly familiar.
fn strangeness(term: &Term) -> impl Ord + use<> {
    let familiarity = term.familiarity.unwrap_or(if term.is_local { 0.6 } else { 0.0 });
    (std::cmp::Reverse(familiarity.max(0.0).to_bits()), !term.is_consumer_preferred, term.text.len())
}

/// What terms share when a search for one finds the other. `type II` and `type 2` are one term, but two wordings.
fn wording(term: &Term) -> (Family, bool) {
    (term.family, has_notation(&term.text))
}

/// Orders the terms of one wording from the most natural: `tummy ache` before `ache tummy` and `ache, tummy`.
fn awkwardness(concept: &Concept, term: &Term) -> impl Ord + use<> {
    let is_a_name = [&concept.consumer_name, &concept.name].iter().any(|name| name.eq_ignore_ascii_case(&term.text));
    let is_preferred = term.is_consumer_preferred || term.is_professional_preferred;
    (term.text.contains(", "), !is_a_name, !usage::is_attested(term), !is_preferred)
}

pub struct Index {
    vocabulary: Arc<Vocabulary>,
    shows_restricted: bool,
    built: Once,
    matcher: OnceLock<matcher::Matcher>,
    usage: OnceLock<usage::Usage>,
    reader: OnceLock<reading::Reader>,
    completer: OnceLock<complete::Completer>,
    concept_index: OnceLock<Arc<ConceptIndex>>,
    /// By concept.
    written: OnceLock<Box<[OnceLock<Box<annotate::WrittenMeaning>>]>>,
}

impl Index {
    /// Its parts are built when they are first used.
    pub fn new(vocabulary: Arc<Vocabulary>, shows_restricted: bool) -> Index {
        Index {
            vocabulary,
            shows_restricted,
            built: Once::new(),
            matcher: OnceLock::new(),
            usage: OnceLock::new(),
            reader: OnceLock::new(),
            written: OnceLock::new(),
            concept_index: OnceLock::new(),
            completer: OnceLock::new(),
        }
    }

    pub fn is_built(&self) -> bool {
        self.built.is_completed()
    }

    /// Builds every part, so that no request has to. `sibling` is that of another version, with which it shares memory.
    pub fn build(&self, sibling: Option<&Index>) {
        self.built.call_once(|| {
            self.usage();
            // The parts that need most memory while they are built come first.
            std::thread::scope(|scope| {
                scope.spawn(|| (self.completer(), self.vocabulary.spelling(), self.vocabulary.words()));
                self.reader();
                // Here, so that it runs on the caller's thread pool.
                let sibling = sibling.map(Index::source);
                self.concept_index.get_or_init(|| Arc::new(ConceptIndex::builtin(&self.vocabulary, sibling)));
            });
            Mapper::new(self.source()).load_models();
        });
    }

    fn source(&self) -> Source<'_> {
        Source { vocabulary: &self.vocabulary, index: self.concept_index() }
    }

    /// The mapper's index, with the built-in encoder.
    pub fn concept_index(&self) -> &Arc<ConceptIndex> {
        self.concept_index.get_or_init(|| Arc::new(ConceptIndex::builtin(&self.vocabulary, None)))
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    pub fn meaning<'a>(&self, concept: &'a Concept) -> Meaning<'a> {
        let ingredients = self.names_of(&concept.ingredients);
        Meaning { cui: &concept.cui, name: &concept.name, consumer_name: &concept.consumer_name, ingredients }
    }

    /// Those of some concepts that apps may see.
    pub fn shown(&self, concepts: &[ConceptId]) -> impl Iterator<Item = &Concept> {
        let concepts = concepts.iter().map(|&id| self.vocabulary.concept(id));
        concepts.filter(|concept| self.vocabulary.terms_of(concept).any(|term| self.concept_of(term).is_some()))
    }

    fn names_of(&self, concepts: &[ConceptId]) -> Vec<ConceptName> {
        self.shown(concepts)
            .map(|concept| ConceptName { cui: concept.cui.to_string(), name: concept.name.to_string() })
            .collect()
    }

    /// A drug's brands: first those that have no other drug, that are sold today, and that the vocabulary itself lists.
    fn brands_of(&self, drug: &Concept) -> Vec<ConceptName> {
        let mut brands = drug.brands.clone();
        brands.sort_by_cached_key(|&id| {
            let brand = self.vocabulary.concept(id);
            let is_sold = brand.codes.iter().any(|code| code.system == CodeSystem::RxNorm);
            let is_listed = self.vocabulary.terms_of(brand).any(|term| !term.is_attached);
            (brand.ingredients.len() > 1, !is_sold, !is_listed, brand.name.len(), &brand.name)
        });
        self.names_of(&brands)
    }

    /// A row's concept, if apps may see the row.
    pub fn concept_of(&self, term: &Term) -> Option<&Concept> {
        term.concept.filter(|_| self.shows_restricted || !term.is_restricted).map(|id| self.vocabulary.concept(id))
    }

    /// The terms of a concept that apps may see, most familiar first.
    pub fn terms_of<'a>(&'a self, concept: &'a Concept) -> Vec<&'a Term> {
        let mut terms: Vec<&Term> =
            self.vocabulary.terms_of(concept).filter(|term| self.concept_of(term).is_some()).collect();
        terms.sort_by_key(|term| strangeness(term));
        let mut seen = foldhash::HashSet::default();
        terms.retain(|term| seen.insert(&term.text));
        terms
    }

    /// The terms of a concept that are fit to offer for it: exact, well spelled, and one of each [`wording`], since the CHV
    /// has machine-made twins such as `attack heart`. Most familiar first.
    pub fn synonyms<'a>(&'a self, concept: &'a Concept) -> Vec<&'a Term> {
        let mut terms = self.terms_of(concept);
        terms.retain(|term| !term.is_disparaged && term.relation == Relation::Exact && !term.key.is_empty());
        terms.sort_by_cached_key(|term| (wording(term), awkwardness(concept, term)));
        terms.dedup_by(|a, b| a.family == b.family && wording(a) == wording(b));
        terms.sort_by_key(|term| strangeness(term));
        terms
    }

    /// Every meaning of a phrase: first those of the rows that are spelled as it is, then the vocabulary's own, then by CUI.
    pub fn lookup(&self, phrase: &str) -> Vec<Definition<'_>> {
        let key = term_key(phrase);
        let rows = self.vocabulary.with_key(&key).filter(|_| !key.is_empty());
        let mut rows: Vec<_> = rows
            .filter_map(|term| Some((!is_same_spelling(&term.text, phrase.trim()), self.concept_of(term)?, term)))
            .collect();
        rows.sort_by_key(|&(differs, concept, term)| (differs, term.is_attached, &concept.cui, term.is_disparaged));
        let mut seen = foldhash::HashSet::default();
        rows.retain(|(_, concept, _)| seen.insert(&concept.cui));
        rows.into_iter()
            .map(|(_, concept, term)| Definition {
                meaning: self.meaning(concept),
                explanation: concept.explanation(),
                group: concept.group,
                codes: &concept.codes,
                term: term.into(),
            })
            .collect()
    }

    pub fn concept(&self, cui: &str) -> Option<ConceptView<'_>> {
        let id = self.vocabulary.find_concept(cui)?;
        let concept = self.vocabulary.concept(id);
        let terms = self.terms_of(concept);
        Some(ConceptView {
            meaning: self.meaning(concept),
            explanation: concept.explanation(),
            familiarity: terms.first()?.familiarity,
            semantic_types: self.vocabulary.semantic_types(&concept.cui),
            group: concept.group,
            codes: &concept.codes,
            parents: self.names_of(&concept.parents),
            brands: self.brands_of(concept),
            errata: self.vocabulary.amendments(id),
            terms: terms.into_iter().map(Wording::from).collect(),
        })
    }
}
