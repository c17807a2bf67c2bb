//! A suggestion as users get it, from the API and from the command line alike.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::discovery::suggestions::{Interpretation, Place};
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
    /// The group of the job's suggestions that mean the same as this one, if there are any.
    #[serde(default)]
    #[schema(required)]
    pub group_id: Option<u32>,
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

/// The cluster that is nearest to a suggestion: by meaning under `default`, and else by form, as in simiTerm.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ClusterOf {
    pub id: u32,
    pub name: String,
    pub distance: f32,
    /// The first of its seeds.
    pub seeds: Vec<String>,
    /// Where the suggestion lies on the map of the seeds. Only clusters by meaning have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, value_type = Option<Vec<f32>>)]
    pub position: Option<[f32; 2]>,
}

impl ClusterOf {
    pub const SEEDS: usize = 5;

    pub fn new(Place { cluster, distance, position }: Place, name: String, seeds: &[String]) -> Self {
        ClusterOf { id: cluster, name, distance, seeds: seeds.iter().take(Self::SEEDS).cloned().collect(), position }
    }
}

/// A cluster of terms. The lower its id, the more they are used.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Cluster)]
pub struct ClusterSummary {
    pub id: u32,
    /// Three of its terms.
    pub name: String,
    /// How many seeds it has.
    pub size: u32,
    pub mean_frequency: f32,
    /// Up to 50 seeds: by form, the most frequent; by meaning, the most typical health terms.
    pub seeds: Vec<String>,
    /// In a cluster by meaning, up to 50 of the most typical health terms that the vocabulary lacks.
    pub new_terms: Vec<String>,
}

/// A term of the vocabulary that the corpus has.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Seed {
    /// Its place by falling frequency, from 0.
    pub id: u32,
    pub term: String,
    pub frequency: u32,
    pub cluster: u32,
    /// By form, its features on the seeds' first three principal components. By meaning, its place on a map.
    pub position: Vec<f32>,
}

impl Description {
    pub fn withhold_restricted(&mut self) {
        self.interpretation.mapped.withhold_restricted();
        self.context_mapping.iter_mut().for_each(Mapping::withhold_restricted);
    }
}
