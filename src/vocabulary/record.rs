//! What readers give, the store keeps, and a vocabulary is built from.

use serde::{Deserialize, Serialize};

/// The `source` of the rows that curators added.
pub const LOCAL_SOURCE: &str = "LOCAL";
pub const CHV_SOURCE: &str = "CHV";
/// The `source` of the rows that our errata add to the CHV.
pub const ERRATA_SOURCE: &str = "LAYTERM_ERRATA";

/// One row of a vocabulary: a term, with one of its concepts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Empty when a plain table gives no concept.
    pub cui: String,
    pub term: String,
    /// The concept's professional name.
    pub name: String,
    /// Its everyday name, or the professional one where it has none.
    pub consumer_name: String,
    pub explanation: String,
    pub consumer_preferred: bool,
    pub professional_preferred: bool,
    pub disparaged: bool,
    /// The CHV's combined score, from 0 to 1.
    pub familiarity: Option<f32>,
    /// `CHV`, an RRF row's SAB, an ontology's prefix such as `HP`, or `table`.
    pub source: String,
    /// An RRF row's source restriction level (SRL), else 0.
    pub restriction: u8,
    /// The CHV's columns 9 to 15 as written, so that an export gives back the same rows.
    pub chv_columns: Option<String>,
    pub relation: Relation,
    /// Who accepted it and when, for a row that was made from a decision.
    pub provenance: Option<String>,
}

/// How a term's meaning stands to its concept's: `broad` means that the concept is the broader.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Relation {
    #[default]
    Exact,
    Broad,
    Narrow,
    Related,
}

/// What a fact says of its concept, and so what its value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum FactKind {
    /// The source's own id for it, where the rows carry a CUI in its place.
    Identifier,
    /// The CURIE of a code that is stated to mean the same.
    Equivalent,
    /// The CURIE of a code that is only referred to.
    CrossReference,
    /// The id of a broader concept.
    Parent,
    /// The id of a drug of which it is a brand.
    Ingredient,
    /// Its semantic group.
    Group,
    /// The id of the concept that our errata merge it into.
    TwinOf,
    /// A term that our errata take from it.
    Erratum,
    /// The CURIE of a code that curators gave a concept of their own. Each version makes these anew.
    LocalCode,
    /// The id of a reference's concept that our errata merge into it.
    ReferenceTwin,
    /// The consumer name that curators gave it. Each version makes these anew.
    ConsumerName,
    /// Their explanation of it, likewise.
    Explanation,
}

/// Anything that a vocabulary's file can state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    Entry(Entry),
    SemanticType { cui: String, tui: String, name: String },
    StopConcept { cui: String, name: String },
    WrongMapping { cui: String, term: String },
    Fact { cui: String, kind: FactKind, value: String },
}

impl Record {
    pub fn fact(cui: &str, kind: FactKind, value: &str) -> Record {
        Record::Fact { cui: cui.to_owned(), kind, value: value.to_owned() }
    }
}
