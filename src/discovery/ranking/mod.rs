//! In what order should a curator see the candidates? One file per method, behind one trait.

mod bag_of_words;
mod baselines;
mod context;
pub mod default;
pub mod internal_context;
mod knowledge;
mod learned;
mod logistic;
mod nearest_names;
mod profile;
pub mod simiterm;

use serde::{Deserialize, Serialize};

pub use context::{PhraseClass, RankingContext};
pub use knowledge::{Decision, Knowledge};
pub use logistic::{Regression, enough_votes};
pub use nearest_names::NearestNames;

use crate::discovery::mining::PhraseId;

/// Fewer seeds than this say nothing of what the vocabulary's terms look like.
const MIN_SEEDS: usize = 10;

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
    clap::ValueEnum,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Method {
    /// The terms that a curator is most likely to add.
    Default,
    /// Boosted trees, fitted to this job: how much a phrase looks like the vocabulary's terms.
    Learned,
    /// He et al. 2017: nearness to a cluster of the vocabulary's terms.
    Simiterm,
    /// Mujib et al. 2018: the likelihood of the phrase's internal contexts.
    Context,
    /// Zeng et al. 2007: stepwise logistic regression.
    Logistic,
    /// The C-value of Frantzi et al.
    Cvalue,
    /// How often the phrase occurs.
    Frequency,
    /// He et al.'s baseline: `simiterm` on the terms that share a sentence.
    BagOfWords,
    /// A seeded shuffle.
    Random,
}

trait Ranker {
    /// A score for every phrase of the table. Higher is better.
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores>;

    fn learns_from_seeds(&self) -> bool {
        true
    }
}

#[derive(Default)]
struct Scores {
    values: Vec<f32>,
    factors: Factors,
    regression: Option<Regression>,
}

/// The named parts of a score, for every phrase.
pub type Factors = Vec<(&'static str, Vec<f32>)>;

impl From<Vec<f32>> for Scores {
    fn from(values: Vec<f32>) -> Self {
        Scores { values, ..Scores::default() }
    }
}

pub struct Ranking {
    pub method: Method,
    /// The candidates with their scores, best first. Ties break by term.
    pub order: Vec<(PhraseId, f32)>,
    pub factors: Factors,
    pub regression: Option<Regression>,
}

impl Method {
    fn ranker(self) -> &'static dyn Ranker {
        match self {
            Method::Default => &default::Curated,
            Method::Learned => &learned::Learned,
            Method::Simiterm => &simiterm::SimiTerm,
            Method::Context => &internal_context::Context,
            Method::Logistic => &logistic::Logistic,
            Method::BagOfWords => &bag_of_words::BagOfWords,
            Method::Random => &baselines::Random,
            Method::Cvalue => &baselines::CValue,
            Method::Frequency => &baselines::Frequency,
        }
    }

    /// Whether it ranks with the encoder, if there is one.
    pub fn uses_encoder(&self) -> bool {
        *self == Method::Default
    }

    /// Fails, saying what to change, if the corpus has too few seeds for this method.
    pub fn check(self, context: &RankingContext) -> anyhow::Result<()> {
        let (found, needed) = (context.seeds.len(), if self.ranker().learns_from_seeds() { MIN_SEEDS } else { 1 });
        anyhow::ensure!(
            found >= needed,
            "too few seeds: {found} of the vocabulary's terms occur at least {} times in the corpus, and `{self}` needs \
             {needed}. Add more text, use a larger vocabulary, or lower min_frequency. A repeated sentence counts once, \
             unless keep_duplicates is set",
            context.corpus.min_frequency()
        );
        Ok(())
    }

    pub fn rank(self, context: &RankingContext) -> anyhow::Result<Ranking> {
        self.check(context)?;
        let scores = self.ranker().score(context)?;
        Ok(Ranking {
            method: self,
            order: context.order(&scores.values),
            factors: scores.factors,
            regression: scores.regression,
        })
    }
}
