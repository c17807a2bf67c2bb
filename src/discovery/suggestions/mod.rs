//! What should a curator see? Runs a whole mining job, from an analysed corpus to ranked, mapped suggestions.

mod clusters;
mod conflicts;
pub mod csv;
mod examples;
mod expansions;
mod groups;
mod interpretation;
mod references;
mod topics;
mod usage;
mod view;

pub use clusters::{Basis, ClusterMap, Place};
pub use conflicts::{Conflict, MinedConflict};
pub use examples::{Example, find_example};
pub use groups::Group;
pub use interpretation::{Interpretation, Kind};
pub use references::References;
pub use usage::CorpusUsage;
pub use view::{ClusterOf, ClusterSummary, Description, Seed, Suggestion};

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::discovery::coverage::HealthLanguage;
use crate::discovery::health_terms::HealthTerms;
use crate::discovery::mining::{PhraseId, PrivateWords};
use crate::discovery::ranking::simiterm::Features;
use crate::discovery::ranking::{Method, Ranking, RankingContext, Regression, internal_context};
use crate::discovery::trends::Trends;
use crate::mapping::{ConceptIndex, Mapping};
use crate::progress::Stage;
use crate::review::Status;

/// How many suggestions get a thorough search for their concept.
const THOROUGHLY_MAPPED: usize = 2000;

/// One candidate, with all that a job keeps of it.
pub struct MinedTerm {
    pub description: Description,
    pub phrase: PhraseId,
    pub key: String,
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
    /// One on each basis that the methods have.
    pub cluster_maps: Vec<ClusterMap>,
    pub feature_names: Vec<String>,
    pub seed_count: usize,
    pub min_frequency: u32,
    pub groups: Vec<Group>,
    pub conflicts: Vec<MinedConflict>,
    /// None if no document has a time.
    pub trends: Option<Trends>,
    pub health_language: HealthLanguage,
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

impl MiningResult {
    pub fn of(context: &RankingContext, index: &ConceptIndex, methods: &[Method]) -> anyhow::Result<MiningResult> {
        let (progress, table, knowledge) = (context.corpus.progress, context.table, context.knowledge);
        methods.iter().try_for_each(|method| method.check(context))?;

        progress.enter(Stage::Clustering)?;
        let features = Features::of(context)?;
        let has_basis = |basis| methods.iter().any(|&method| Basis::of(method) == basis);
        let mut cluster_maps =
            Vec::from_iter(has_basis(Basis::Form).then(|| ClusterMap::by_form(context)).transpose()?);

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
            let phrase = &table[id];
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
                    group_id: None,
                },
                phrase: id,
                key: phrase.key.clone(),
                features: columns.iter().map(|values| values[id]).collect(),
                affixes: features.affix_names(id).collect(),
                examples: phrase.evidence.examples().collect(),
            }
        };
        let candidates = &context.candidates;
        let mut terms: Vec<MinedTerm> = candidates.par_iter().zip(interpretations).map(find).collect();
        let place = |&(id, score): &(PhraseId, f32)| (candidates.partition_point(|&other| other < id), score);
        let orders: Vec<(Method, Vec<_>)> =
            rankings.iter().map(|ranking| (ranking.method, ranking.order.iter().map(place).collect())).collect();

        progress.enter(Stage::Summarising)?;
        let health = HealthTerms::of(context, &rankings)?;
        let groups = groups::find(context, &health, &terms, orders[0].1.iter().map(|&(at, _)| at))?;
        for group in &groups {
            group.members.iter().for_each(|member| terms[member.number].description.group_id = Some(group.id));
        }
        if has_basis(Basis::Meaning) {
            cluster_maps.push(topics::map(context, &health, &terms)?);
        }
        Ok(MiningResult {
            terms,
            regression: rankings.iter().find_map(|ranking| ranking.regression.clone()),
            rankings: orders,
            cluster_maps,
            feature_names,
            seed_count: context.seeds.len(),
            min_frequency: context.corpus.min_frequency(),
            groups,
            conflicts: conflicts::find(context, index, &health)?,
            trends: Trends::of(context, &health)?,
            health_language: HealthLanguage::of(context, &health)?,
            private_words: table.private_words.clone(),
        })
    }

    /// The clusters that go with one of the job's methods.
    pub fn cluster_map(&self, method: Method) -> &ClusterMap {
        let basis = Basis::of(method);
        self.cluster_maps.iter().find(|map| map.basis == basis).expect("each method's clusters were made")
    }

    /// The first method's suggestions, best first.
    pub fn suggestions(&self) -> impl Iterator<Item = Suggestion> {
        let (method, order) = &self.rankings[0];
        let map = self.cluster_map(*method);
        order.iter().zip(1..).map(|(&(at, score), rank)| {
            let place = map.places[at];
            let cluster = &map.clusters[place.cluster as usize];
            Suggestion {
                id: at.to_string(),
                rank,
                score,
                description: self.terms[at].description.clone(),
                status: Status::Open,
                decision: None,
                votes: 0,
                cluster: ClusterOf::new(place, cluster.name.clone(), &cluster.seeds),
            }
        })
    }
}
