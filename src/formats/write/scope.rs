//! What an export holds, and the names that it gives to things, which are the same in every format.

use std::borrow::Cow;

use chrono::{DateTime, Utc};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use uuid::Uuid;

use crate::apps::Index;
use crate::vocabulary::{Code, Concept, Relation, Term, is_umls_cui};

const URN: &str = "urn:layterm:";
pub(super) const UMLS: &str = "https://uts.nlm.nih.gov/uts/umls/concept/";
pub(super) const ERRATUM: &str = "Added by layterm's model-labelled errata to the CHV";
pub(super) const LOCAL_CONCEPT: &str = "A local concept, which is neither the CHV's nor the UMLS's";

/// A vocabulary version, or only what curators added to it.
pub struct ExportScope {
    pub id: Uuid,
    pub name: String,
    pub number: i32,
    /// None for a draft.
    pub published_at: Option<DateTime<Utc>>,
    pub only_additions: bool,
}

impl ExportScope {
    /// The vocabulary's canonical URL, which all its versions share.
    pub fn url(&self) -> String {
        format!("{URN}{}", encoded(&self.name))
    }

    /// A draft's number may yet go to other rows.
    pub fn version(&self) -> String {
        format!("{}{}", self.number, if self.published_at.is_some() { "" } else { "-draft" })
    }

    pub(super) fn title(&self) -> String {
        format!("{}{}", if self.only_additions { "Local additions to " } else { "" }, self.name)
    }

    /// The start of the IRI of every `concept`, imported `term` or `local` term.
    pub(super) fn namespace(&self, kind: &str) -> String {
        format!("{}:{kind}:", self.url())
    }

    pub fn includes(&self, is_local: bool) -> bool {
        is_local || !self.only_additions
    }

    /// The concepts that apps may see, each with its terms, most familiar first.
    pub(super) fn concepts<'a>(&self, index: &'a Index) -> impl Iterator<Item = (&'a Concept, Vec<&'a Term>)> {
        index.vocabulary().concepts().iter().filter_map(|concept| {
            let mut terms = index.terms_of(concept);
            terms.retain(|term| self.includes(term.is_local));
            (!terms.is_empty()).then_some((concept, terms))
        })
    }
}

/// The name in a canonical URL. Anything else is taken for a bare name.
pub fn vocabulary_name(url: &str) -> Cow<'_, str> {
    url.strip_prefix(URN).map_or(url.into(), |name| percent_decode_str(name).decode_utf8_lossy())
}

pub(super) fn encoded(text: &str) -> Cow<'_, str> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(text, RESERVED).into()
}

/// For a place where a tab or a line break would end the text.
pub(super) fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ")
}

/// A string as JSON writes it, which Turtle and YAML read too.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(one_line(text)).to_string()
}

pub(super) fn is_umls(concept: &Concept) -> bool {
    is_umls_cui(&concept.cui)
}

/// From a concept to one of its codes.
pub(super) fn code_predicate(code: &Code) -> &'static str {
    if code.approximate { "skos:closeMatch" } else { "skos:exactMatch" }
}

/// The prefix alone does not tell, since the NCI Metathesaurus uses it too.
pub(super) fn is_local(index: &Index, concept: &Concept) -> bool {
    concept.cui.starts_with("CL") && index.vocabulary().terms_of(concept).all(|term| term.is_local)
}

/// What to call a concept. A file may leave the names blank.
pub fn display(concept: &Concept) -> &str {
    [&concept.consumer_name, &concept.name].into_iter().find(|name| !name.trim().is_empty()).unwrap_or(&concept.cui)
}

/// Names a term in one sense, in every version. With one id for all its senses, exact matches would equate them.
pub(super) fn sense_id(term: &Term, concept: &Concept) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{}\t{}", concept.cui, term.text).as_bytes()))
}

/// From the term to its concept.
pub(super) fn predicate(relation: Relation) -> &'static str {
    match relation {
        Relation::Exact => "skos:exactMatch",
        Relation::Broad => "skos:broadMatch",
        Relation::Narrow => "skos:narrowMatch",
        Relation::Related => "skos:relatedMatch",
    }
}

/// Says that curators added a term, if they did.
pub(super) fn local_note(term: &Term) -> Option<String> {
    let provenance = term.provenance.as_ref().map_or("imported from an earlier export", |provenance| &provenance.0);
    term.is_local.then(|| one_line(&format!("Local term \"{}\", {provenance}", term.text)))
}

/// Which [namespace](ExportScope::namespace) a term is in.
pub(super) fn term_kind(term: &Term) -> &'static str {
    if term.is_local { "local" } else { "term" }
}
