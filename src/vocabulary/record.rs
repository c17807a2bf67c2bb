//! What readers give, the store keeps, and a vocabulary is built from.

/// One row of a vocabulary: a term, with one of its concepts.
#[derive(Clone, Debug, Default, PartialEq)]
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
    serde::Serialize,
    serde::Deserialize,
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

/// Anything that a vocabulary's file can state.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Entry(Entry),
    SemanticType { cui: String, tui: String, name: String },
    StopConcept { cui: String, name: String },
    WrongMapping { cui: String, term: String },
}
