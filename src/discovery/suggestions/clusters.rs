//! A job's clusters as users see them, whether they are simiTerm's or `topics`.

use super::{ClusterSummary, Seed};
use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::simiterm::{Clustering, Features, Space};
use crate::discovery::ranking::{Method, RankingContext};
use crate::ml::algebra::Pca;

pub(super) const TERMS_LISTED: usize = 50;
pub(super) const TERMS_IN_A_NAME: usize = 3;

/// What the terms of a cluster have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Form,
    Meaning,
}

impl Basis {
    pub fn of(method: Method) -> Basis {
        if method == Method::Default { Basis::Meaning } else { Basis::Form }
    }
}

/// Where a suggestion lies among the clusters.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub cluster: u32,
    pub distance: f32,
    pub position: Option<[f32; 2]>,
}

pub struct ClusterMap {
    pub basis: Basis,
    pub clusters: Vec<ClusterSummary>,
    pub seeds: Vec<Seed>,
    /// For each candidate.
    pub places: Vec<Place>,
}

/// All seeds, most frequent first.
pub(super) fn seeds_by_frequency(context: &RankingContext) -> Vec<PhraseId> {
    let mut seeds: Vec<_> = context.seeds.iter().map(|&id| (id, context.table[id].frequency() as f32)).collect();
    context.sort(&mut seeds);
    seeds.into_iter().map(|(id, _)| id).collect()
}

/// Those of the seeds that may be shown. `locate` gives the cluster and the position of the one at a place.
pub(super) fn show_seeds(
    context: &RankingContext,
    seeds: &[PhraseId],
    locate: impl Fn(usize) -> (u32, Vec<f32>),
) -> Vec<Seed> {
    let seed = |(place, &id): (usize, &PhraseId)| {
        let (phrase, (cluster, position)) = (&context.table[id], locate(place));
        Seed { id: place as u32, term: phrase.term.clone(), frequency: phrase.frequency(), cluster, position }
    };
    seeds.iter().enumerate().filter(|&(_, &id)| context.may_show(id)).map(seed).collect()
}

impl ClusterMap {
    pub(super) fn by_form(context: &RankingContext) -> anyhow::Result<ClusterMap> {
        let Clustering { clusters, memberships } = Clustering::of(context)?;
        let summaries = clusters.iter().zip(0..).map(|(cluster, id)| {
            let public = cluster.seeds.iter().filter(|&&seed| context.may_show(seed));
            let seeds: Vec<String> = public.take(TERMS_LISTED).map(|&seed| context.table[seed].term.clone()).collect();
            ClusterSummary {
                id,
                name: seeds[..seeds.len().min(TERMS_IN_A_NAME)].join(", "),
                size: cluster.seeds.len() as u32,
                mean_frequency: cluster.mean_frequency,
                seeds,
                new_terms: Vec::new(),
            }
        });
        let seeds = seeds_by_frequency(context);
        let features = Features::of(context)?.matrix(&seeds);
        let positions = Pca::fit(features.view())?.project(features.view(), 3);
        let locate = |place: usize| (memberships[seeds[place]].cluster as u32, positions.row(place).to_vec());
        let place = |&id: &PhraseId| Place {
            cluster: memberships[id].cluster as u32,
            distance: memberships[id].distance,
            position: None,
        };
        Ok(ClusterMap {
            basis: Basis::Form,
            clusters: summaries.collect(),
            seeds: show_seeds(context, &seeds, locate),
            places: context.candidates.iter().map(place).collect(),
        })
    }
}
