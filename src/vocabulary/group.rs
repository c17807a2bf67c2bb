//! What kind of thing a concept is.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, EnumString, IntoStaticStr, VariantArray};

/// What kind of thing a concept is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
    EnumCount,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum SemanticGroup {
    /// A symptom, sign or finding.
    Symptom,
    Condition,
    Drug,
    /// A test, treatment or service.
    Procedure,
    Device,
    Anatomy,
    /// What a healthy body does.
    Physiology,
    Substance,
    Food,
    Organism,
    Person,
    /// What people do, think and feel.
    Behaviour,
    Other,
}

impl SemanticGroup {
    /// Whether sources may differ in this way about one concept: anxiety is a feeling to one, and a sign to another.
    pub fn is_compatible_with(self, other: SemanticGroup) -> bool {
        use SemanticGroup::*;
        let broadly = |group| match group {
            Symptom | Condition | Physiology | Behaviour => Condition,
            Drug | Substance | Food => Substance,
            other => other,
        };
        broadly(self) == broadly(other)
    }

    /// Whether naming such a concept shows that a text is about health.
    pub fn is_clinical(self) -> bool {
        use SemanticGroup::*;
        matches!(self, Symptom | Condition | Drug | Procedure | Anatomy)
    }

    /// The group of a UMLS semantic type, such as `T047`.
    pub fn of_semantic_type(tui: &str) -> Option<SemanticGroup> {
        use SemanticGroup::*;
        Some(match tui.strip_prefix('T')?.parse::<u16>().ok()? {
            33 | 34 | 184 => Symptom,
            19 | 20 | 37 | 46..=50 | 190 | 191 => Condition,
            121 | 195 | 200 => Drug,
            58..=61 | 63 => Procedure,
            74 | 75 | 203 => Device,
            17 | 18 | 21..=26 | 29..=31 => Anatomy,
            32 | 39 | 40 | 42..=45 | 201 => Physiology,
            103 | 104 | 109 | 114 | 116 | 120 | 122 | 123 | 125..=127 | 129..=131 | 167 | 192 | 196 | 197 => Substance,
            168 => Food,
            1 | 2 | 4 | 5 | 7 | 8 | 10..=15 | 194 | 204 => Organism,
            16 | 96..=101 => Person,
            41 | 53..=56 => Behaviour,
            _ => Other,
        })
    }

    /// The UMLS semantic type that most of the group's concepts have.
    pub fn usual_semantic_type(self) -> Option<&'static str> {
        use SemanticGroup::*;
        match self {
            Symptom => Some("T184"),
            Condition => Some("T047"),
            Drug => Some("T121"),
            Procedure => Some("T061"),
            Device => Some("T074"),
            Anatomy => Some("T023"),
            Substance => Some("T123"),
            Food => Some("T168"),
            Physiology | Organism | Person | Behaviour | Other => None,
        }
    }
}

/// Parts a name such as `Cramp (finding)` from its SNOMED CT semantic tag, and gives the group that the tag stands for.
pub fn split_semantic_tag(name: &str) -> (&str, Option<SemanticGroup>) {
    use SemanticGroup::*;
    let Some((bare, tag)) = name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")) else { return (name, None) };
    let group = match tag {
        "finding" => Some(Symptom),
        "disorder" | "morphologic abnormality" => Some(Condition),
        "product" | "medicinal product" | "medicinal product form" | "clinical drug" => Some(Drug),
        "procedure" | "regime/therapy" => Some(Procedure),
        "physical object" => Some(Device),
        "body structure" | "cell structure" | "cell" => Some(Anatomy),
        "substance" => Some(Substance),
        "organism" => Some(Organism),
        "person" | "occupation" => Some(Person),
        // These hold concepts of every kind.
        "qualifier value" | "observable entity" | "situation" | "context-dependent category" | "event" | "function" => {
            None
        }
        "attribute" | "environment" | "geographic location" | "specimen" | "assessment scale" => Some(Other),
        _ => return (name, None),
    };
    (bare, group)
}
