//! What should a curator see? Runs a whole mining job, from an analysed corpus to ranked, mapped suggestions.

pub mod csv;
mod examples;
mod expansions;
mod interpretation;
mod references;
mod usage;
mod view;

pub use examples::{Example, find_example};
pub use interpretation::{Interpretation, Kind};
pub use references::References;
pub use usage::CorpusUsage;
pub use view::{ClusterOf, ClusterSummary, Description, Seed, Suggestion};

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::discovery::mining::{PhraseId, PrivateWords};
use crate::discovery::ranking::simiterm::{Clustering, Features, Space};
use crate::discovery::ranking::{Method, Ranking, RankingContext, Regression, internal_context};
use crate::mapping::{ConceptIndex, Mapping};
use crate::ml::algebra::Pca;
use crate::progress::Stage;
use crate::review::Status;

const SEEDS_LISTED: usize = 50;
/// How many suggestions get a thorough search for their concept.
const THOROUGHLY_MAPPED: usize = 2000;

/// One candidate, with all that a job keeps of it.
pub struct MinedTerm {
    pub description: Description,
    pub phrase: PhraseId,
    pub key: String,
    pub cluster: usize,
    pub distance: f32,
    /// In the order of [`MiningResult::feature_names`].
    pub features: Vec<f32>,
    pub affixes: Vec<&'static str>,
    /// The numbers of some documents that use it.
    pub examples: Vec<u64>,
}

pub struct MiningResult {
    pub terms: Vec<MinedTerm>,
    /// For each method, indexes into `terms` with their scores, best first.
    pub rankings: Vec<(Method, Vec<(usize, f32)>)>,
    pub clusters: Vec<ClusterSummary>,
    pub feature_names: Vec<String>,
    pub seeds: Vec<Seed>,
    /// For masking the examples.
    pub private_words: PrivateWords,
    pub regression: Option<Regression>,
}

/// The candidates that any method ranks highest.
fn most_visible(rankings: &[Ranking]) -> Vec<PhraseId> {
    let by_rank =
        (0..THOROUGHLY_MAPPED).flat_map(|rank| rankings.iter().filter_map(move |ranking| ranking.order.get(rank)));
    let mut seen = BTreeSet::new();
    by_rank.map(|&(id, _)| id).filter(|&id| seen.insert(id)).take(THOROUGHLY_MAPPED).collect()
}

/// Readers see the seeds, so those that few people use, or that only a restricted source has, are not named.
fn is_public(context: &RankingContext, seed: PhraseId) -> bool {
    let phrase = &context.table[seed];
    phrase.evidence.authors() >= context.corpus.parameters.min_authors
        && context.knowledge.vocabulary.own_with_key(&phrase.key).any(|term| !term.is_restricted)
}

fn project_seeds(context: &RankingContext) -> anyhow::Result<Vec<Seed>> {
    let mut seeds: Vec<_> = context.seeds.iter().map(|&id| (id, context.table[id].frequency() as f32)).collect();
    context.sort(&mut seeds);
    let ids: Vec<PhraseId> = seeds.into_iter().map(|(id, _)| id).collect();
    let (features, memberships) = (Features::of(context)?.matrix(&ids), &Clustering::of(context)?.memberships);
    let positions = Pca::fit(features.view())?.project(features.view(), 3);
    let seed = |(place, &id): (usize, &PhraseId)| Seed {
        id: place as u32,
        term: context.table[id].term.clone(),
        frequency: context.table[id].frequency(),
        cluster: memberships[id].cluster as u32,
        position: positions.row(place).to_vec(),
    };
    let public = ids.iter().enumerate().filter(|&(_, &id)| is_public(context, id));
    Ok(public.map(seed).collect())
}

impl MiningResult {
    pub fn of(context: &RankingContext, index: &ConceptIndex, methods: &[Method]) -> anyhow::Result<MiningResult> {
        let (progress, table, knowledge) = (context.corpus.progress, context.table, context.knowledge);
        methods.iter().try_for_each(|method| method.check(context))?;

        progress.enter(Stage::Clustering)?;
        let (features, clustering) = (Features::of(context)?, Clustering::of(context)?);

        progress.enter(Stage::Ranking)?;
        let rankings = methods.iter().map(|method| method.rank(context)).collect::<anyhow::Result<Vec<_>>>()?;

        progress.enter(Stage::Mapping)?;
        let interpretations = interpretation::interpret(context, index, &most_visible(&rankings))?;
        let context_concepts =
            methods.contains(&Method::Context).then(|| internal_context::best_concepts(context)).transpose()?;
        let context_mapping = |id: PhraseId| {
            let (likelihood, concept) = context_concepts.as_ref()?[id]?;
            let concept = knowledge.vocabulary.concept(concept);
            let is_allowed = !knowledge.vocabulary.forbids(&table[id].term, table[id].family, &concept.cui);
            is_allowed.then_some(Mapping::new(
                knowledge.vocabulary,
                concept,
                knowledge.vocabulary.plainest_term(concept)?,
                likelihood as f32,
            ))
        };
        let measured = features.columns.iter().map(|column| (column.name.as_str(), &column.values));
        let factors = rankings.iter().flat_map(|ranking| &ranking.factors).map(|(name, values)| (*name, values));
        let (feature_names, columns): (Vec<String>, Vec<_>) =
            measured.chain(factors).map(|(name, values)| (name.to_owned(), values)).unzip();
        let find = |(&id, interpretation): (&PhraseId, Interpretation)| {
            let (phrase, membership) = (&table[id], clustering.memberships[id]);
            let concept = interpretation.mapped.proposal.as_ref().map(|proposal| &proposal.mapping);
            let semantic_types: BTreeSet<_> =
                concept.into_iter().flat_map(|best| knowledge.semantic_types(&best.cui)).cloned().collect();
            MinedTerm {
                description: Description {
                    term: phrase.term.clone(),
                    variants: phrase.variants.clone(),
                    tags: phrase.tags.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
                    frequency: phrase.frequency(),
                    documents: phrase.evidence.documents,
                    authors: phrase.evidence.authors(),
                    interpretation,
                    context_mapping: context_mapping(id),
                    in_references: context.in_references[id],
                    semantic_types: semantic_types.into_iter().collect(),
                },
                phrase: id,
                key: phrase.key.clone(),
                cluster: membership.cluster,
                distance: membership.distance,
                features: columns.iter().map(|values| values[id]).collect(),
                affixes: features.affix_names(id).collect(),
                examples: phrase.evidence.examples().collect(),
            }
        };
        let candidates = &context.candidates;
        let place = |(id, score): (PhraseId, f32)| (candidates.partition_point(|&other| other < id), score);
        let summaries = clustering.clusters.iter().zip(0..).map(|(cluster, id)| ClusterSummary {
            id,
            size: cluster.seeds.len() as u32,
            mean_frequency: cluster.mean_frequency,
            seeds: cluster
                .seeds
                .iter()
                .filter(|&&seed| is_public(context, seed))
                .take(SEEDS_LISTED)
                .map(|&seed| table[seed].term.clone())
                .collect(),
        });
        Ok(MiningResult {
            terms: candidates.par_iter().zip(interpretations).map(find).collect(),
            regression: rankings.iter().find_map(|ranking| ranking.regression.clone()),
            rankings: rankings
                .into_iter()
                .map(|ranking| (ranking.method, ranking.order.into_iter().map(place).collect()))
                .collect(),
            clusters: summaries.collect(),
            feature_names,
            seeds: project_seeds(context)?,
            private_words: table.private_words.clone(),
        })
    }

    /// The first method's suggestions, best first.
    pub fn suggestions(&self) -> impl Iterator<Item = Suggestion> {
        self.rankings[0].1.iter().zip(1..).map(|(&(at, score), rank)| {
            let mined = &self.terms[at];
            Suggestion {
                id: at.to_string(),
                rank,
                score,
                description: mined.description.clone(),
                status: Status::Open,
                decision: None,
                votes: 0,
                cluster: ClusterOf::new(mined.cluster as u32, mined.distance, &self.clusters[mined.cluster].seeds),
            }
        })
    }
}
