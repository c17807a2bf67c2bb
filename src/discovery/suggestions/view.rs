//! A suggestion as users get it, from the API and from the command line alike.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::discovery::suggestions::Interpretation;
use crate::mapping::Mapping;
use crate::review::{MasterVote, Status};
use crate::vocabulary::SemanticType;

/// What is true of a suggestion whichever method ranks it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Description {
    /// The commonest spelling in the text.
    pub term: String,
    /// Other spellings, commonest first.
    pub variants: Vec<String>,
    /// Its commonest parts of speech, as Universal Dependencies tags.
    pub tags: String,
    pub frequency: u32,
    pub documents: u32,
    /// Distinct authors, where a document without one is its own. Exact up to 65,535, and within 2% beyond.
    pub authors: u32,
    #[serde(flatten)]
    pub interpretation: Interpretation,
    /// The concept that Mujib et al.'s model finds likeliest, if the job ran `context`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub context_mapping: Option<Mapping>,
    /// Whether a reference vocabulary, such as the UMLS, has the term already.
    pub in_references: bool,
    /// Those of the proposal's concept.
    pub semantic_types: Vec<SemanticType>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Suggestion {
    /// Unique within its job.
    pub id: String,
    /// Its place in the method's whole list, from 1.
    pub rank: u32,
    /// Higher is better. Scores of different methods cannot be compared.
    pub score: f32,
    #[serde(flatten)]
    pub description: Description,
    pub status: Status,
    /// Present for curators, once it is accepted or rejected.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub decision: Option<MasterVote>,
    /// How many people's votes on it stand.
    pub votes: u32,
    pub cluster: ClusterOf,
}

/// The cluster of known terms that is nearest to a suggestion.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ClusterOf {
    pub id: u32,
    pub distance: f32,
    /// Its most frequent seeds.
    pub seeds: Vec<String>,
}

impl ClusterOf {
    pub const SEEDS: usize = 5;

    pub fn new(id: u32, distance: f32, seeds: &[String]) -> Self {
        ClusterOf { id, distance, seeds: seeds.iter().take(Self::SEEDS).cloned().collect() }
    }
}

/// A cluster of seeds. The lower its id, the higher its mean frequency.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Cluster)]
pub struct ClusterSummary {
    pub id: u32,
    /// How many seeds it has.
    pub size: u32,
    pub mean_frequency: f32,
    /// Its most frequent seeds, up to 50.
    pub seeds: Vec<String>,
}

/// A term of the vocabulary that the corpus has.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Seed {
    /// Its place by falling frequency, from 0.
    pub id: u32,
    pub term: String,
    pub frequency: u32,
    pub cluster: u32,
    /// Its features on the seeds' first three principal components.
    pub position: Vec<f32>,
}

impl Description {
    pub fn withhold_restricted(&mut self) {
        self.interpretation.mapped.withhold_restricted();
        self.context_mapping.iter_mut().for_each(Mapping::withhold_restricted);
    }
}
