//! Which concepts does this phrase name? A vocabulary version, held in memory with its attached references.

mod builder;
mod code;
mod errata;
mod exclusions;
mod group;
mod merge;
mod record;
mod spelling;
mod words;

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use thin_vec::ThinVec;

pub use builder::VocabularyBuilder;
pub use code::{Code, CodeSystem, is_umls_cui};
pub use errata::Errata;
pub use exclusions::Exclusions;
pub use group::{SemanticGroup, split_semantic_tag};
pub use merge::{Merge, Reason};
pub use record::{CHV_SOURCE, ERRATA_SOURCE, Entry, FactKind, LOCAL_SOURCE, Record, Relation};
pub use spelling::{Effort, Hit, NameId, SpellingIndex};
pub use words::{WordIndex, is_misspelling, letters, typos, typos_allowed, typos_within};

use crate::ml::encoder::Wording;
use crate::packed::Groups;
use crate::text::Family;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConceptId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
pub struct SemanticType {
    /// The UMLS type identifier, such as `T047`.
    pub tui: String,
    pub name: String,
}

#[derive(Clone, Debug, Default)]
pub struct Concept {
    pub cui: Box<str>,
    pub name: Box<str>,
    pub consumer_name: Box<str>,
    pub explanation: Box<str>,
    /// Whether curators chose its consumer name.
    pub is_renamed: bool,
    /// Whether its professional name is a term that curators retired from it.
    pub is_name_retired: bool,
    /// Whether a licence restricts the names, which happens only if it restricts every term.
    pub is_restricted: bool,
    /// The terms that are right for it, so none for a stop concept.
    pub terms: SmallVec<[TermId; 4]>,
    /// As a source states it, or else as the concept's wording suggests.
    pub group: Option<SemanticGroup>,
    pub codes: Vec<Code>,
    /// The next broader concepts. They come from several sources, so a walk upwards may, rarely, come back to its start.
    pub parents: ThinVec<ConceptId>,
    /// For a brand, the drugs that are in it.
    pub ingredients: ThinVec<ConceptId>,
    /// For a drug, the brands that have it.
    pub brands: ThinVec<ConceptId>,
}

/// A concept that another refers to.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
pub struct ConceptName {
    pub cui: String,
    /// Its CUI again, if a licence restricts its name.
    pub name: String,
}

/// What layterm's model-labelled errata changed in a concept of the CHV.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, utoipa::ToSchema)]
pub struct Amendments {
    /// The concepts of the same meaning that were merged into it.
    #[schema(value_type = Vec<String>)]
    pub twins: Vec<Box<str>>,
    /// The terms that the CHV lists for it, and that do not mean it.
    #[schema(value_type = Vec<String>)]
    pub withdrawn_terms: Vec<Box<str>>,
}

impl Concept {
    pub fn explanation(&self) -> Option<&str> {
        // The CHV has a few of its database's nulls here.
        Some(&*self.explanation).filter(|text| !matches!(*text, "" | "\\N"))
    }
}

#[derive(Clone, Debug)]
pub struct Term {
    pub id: TermId,
    pub text: Box<str>,
    pub key: Box<str>,
    pub family: Family,
    /// None if its row has no concept, a stop concept or a mapping known to be wrong.
    pub concept: Option<ConceptId>,
    pub familiarity: Option<f32>,
    pub is_consumer_preferred: bool,
    pub is_professional_preferred: bool,
    pub is_disparaged: bool,
    pub is_restricted: bool,
    /// Whether curators added it here.
    pub is_local: bool,
    /// Who accepted it and when, if a decision made it. Few rows have one, so the others keep only a thin pointer.
    pub provenance: Option<Box<Provenance>>,
    pub is_from_chv: bool,
    /// Whether our errata added it to the CHV.
    pub is_erratum: bool,
    /// Whether only an attached reference has it. It is then still a term that the vocabulary could gain.
    pub is_attached: bool,
    /// Whether an attached reference has it, alone or as well.
    pub is_in_references: bool,
    pub relation: Relation,
}

#[derive(Clone, Debug)]
pub struct Provenance(pub String);

impl Term {
    pub fn wording(&self) -> Wording<'_> {
        Wording { text: &self.text, key: &self.key }
    }
}

#[derive(Default)]
pub struct Vocabulary {
    concepts: Vec<Concept>,
    terms: Vec<Term>,
    /// Also by the ids of the concepts that were merged into others.
    by_cui: HashMap<Box<str>, ConceptId>,
    by_family: Groups<Family, TermId>,
    /// The families of stop concepts' names, which are not new either.
    stop_families: HashSet<Family>,
    /// By CUI, since a reference may give types to concepts of which it has no term.
    semantic_types: HashMap<Box<str>, Vec<SemanticType>>,
    exclusions: Exclusions,
    wrong_mappings: HashMap<Family, Vec<Box<str>>>,
    amendments: HashMap<ConceptId, Amendments>,
    has_references: bool,
    /// The keys of the rows that curators retired.
    retired: HashSet<String>,
    words: OnceLock<WordIndex>,
    spelling: OnceLock<SpellingIndex>,
}

impl Vocabulary {
    pub fn concepts(&self) -> &[Concept] {
        &self.concepts
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// All rows but those that only an attached reference has.
    pub fn own_terms(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| !term.is_attached)
    }

    pub fn has_references(&self) -> bool {
        self.has_references
    }

    pub fn concept(&self, id: ConceptId) -> &Concept {
        &self.concepts[id.0 as usize]
    }

    pub fn term(&self, id: TermId) -> &Term {
        &self.terms[id.0 as usize]
    }

    /// The concept with this id, or the one that it was merged into.
    pub fn find_concept(&self, cui: &str) -> Option<ConceptId> {
        self.by_cui.get(cui).copied()
    }

    /// The id that a concept goes by here, which is another if it was merged.
    pub fn current_cui<'a>(&'a self, cui: &'a str) -> &'a str {
        self.find_concept(cui).map_or(cui, |id| &self.concept(id).cui)
    }

    /// The concept with this id, or else those with this text in a name, the shortest name first. Case is ignored.
    pub fn concepts_named(&self, text: &str) -> Vec<&Concept> {
        let text = text.trim();
        let by_id = self.find_concept(text).or_else(|| self.find_concept(&text.to_uppercase()));
        if let Some(concept) = by_id.map(|id| self.concept(id)).filter(|concept| !concept.terms.is_empty()) {
            return vec![concept];
        }
        let wanted = text.to_lowercase();
        let length = |concept: &Concept| {
            let names = [&concept.name, &concept.consumer_name].map(|name| name.to_lowercase());
            // `cramp (finding)` is as near as `cramp`.
            names.iter().filter(|name| name.contains(&wanted)).map(|name| split_semantic_tag(name).0.len()).min()
        };
        let in_use = self.concepts.iter().filter(|concept| !concept.terms.is_empty());
        let mut found: Vec<_> = in_use.filter_map(|concept| Some((length(concept)?, concept))).collect();
        found.sort_by_key(|&(length, concept)| (length, &concept.cui));
        found.into_iter().map(|(_, concept)| concept).collect()
    }

    /// Some concepts by name, such as a brand's ingredients.
    pub fn names_of(&self, concepts: &[ConceptId]) -> Vec<ConceptName> {
        let name = |&id: &ConceptId| {
            let Concept { cui, name, is_restricted, .. } = self.concept(id);
            ConceptName { cui: cui.to_string(), name: if *is_restricted { cui } else { name }.to_string() }
        };
        concepts.iter().map(name).collect()
    }

    pub fn amendments(&self, concept: ConceptId) -> Option<&Amendments> {
        self.amendments.get(&concept)
    }

    pub fn terms_of<'a>(&'a self, concept: &'a Concept) -> impl Iterator<Item = &'a Term> + Clone {
        concept.terms.iter().map(|&id| self.term(id))
    }

    /// The term that best stands for a concept. None if it has no term left, as a stop concept has not.
    pub fn plainest_term<'a>(&'a self, concept: &'a Concept) -> Option<&'a Term> {
        self.terms_of(concept).min_by_key(|term| (term.is_restricted, !term.is_consumer_preferred, term.is_disparaged))
    }

    pub fn semantic_types(&self, cui: &str) -> &[SemanticType] {
        self.semantic_types.get(cui).map_or(&[], Vec::as_slice)
    }

    pub fn family(&self, family: Family) -> impl Iterator<Item = &Term> {
        self.by_family.get(&family).iter().map(|&id| self.term(id))
    }

    /// The rows whose term has this [key](crate::text::term_key).
    pub fn with_key<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a Term> {
        self.family(Family::of_key(key)).filter(move |term| *term.key == *key)
    }

    /// Those of them that are not only an attached reference's.
    pub fn own_with_key<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a Term> {
        self.with_key(key).filter(|term| !term.is_attached)
    }

    pub fn spelling(&self) -> &SpellingIndex {
        self.spelling.get_or_init(|| SpellingIndex::new(&self.terms))
    }

    pub fn words(&self) -> &WordIndex {
        self.words.get_or_init(|| WordIndex::new(&self.terms))
    }

    /// The rows that share a name.
    pub fn named(&self, name: NameId) -> impl Iterator<Item = &Term> + Clone {
        self.spelling().terms(name).iter().map(|&id| self.term(id))
    }

    /// Whether curators retired a sense of the term with this key.
    pub fn has_retired(&self, key: &str) -> bool {
        self.retired.contains(key)
    }

    pub fn is_stop_concept(&self, cui: &str) -> bool {
        self.exclusions.is_stop_concept(cui)
    }

    /// Whether a phrase of this family would add nothing new.
    pub fn covers(&self, family: Family) -> bool {
        self.family(family).any(|term| !term.is_attached) || self.stop_families.contains(&family)
    }

    /// Whether the concept is a stop concept, or is known to be wrong for the phrase's family. A row that is spelled
    /// as the phrase outweighs the latter: that `aid` is not the disease says nothing against `AIDS`.
    pub fn forbids(&self, phrase: &str, family: Family, cui: &str) -> bool {
        let is_doubted =
            self.wrong_mappings.get(&family).is_some_and(|wrong| wrong.iter().any(|wrong| **wrong == *cui));
        let affirms = |term: &Term| {
            term.text.eq_ignore_ascii_case(phrase) && term.concept.is_some_and(|id| *self.concept(id).cui == *cui)
        };
        self.is_stop_concept(cui) || is_doubted && !self.family(family).any(affirms)
    }
}
