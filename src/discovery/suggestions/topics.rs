//! Clusters by meaning: k-means over a corpus's health terms, known and new, by what they mean and how they are used.

use ndarray::{Array2, Axis, s};
use rayon::prelude::*;

use super::clusters::{TERMS_IN_A_NAME, TERMS_LISTED, seeds_by_frequency, show_seeds};
use super::{Basis, ClusterMap, ClusterSummary, MinedTerm, Place};
use crate::discovery::health_terms::HealthTerms;
use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::discovery::ranking::simiterm::{Space, nearest_centres};
use crate::ml::ByteVectors;
use crate::ml::algebra::{Pca, normalise, row};
use crate::ml::encoder::Wording;
use crate::ml::encoder::builtin::StaticEncoder;
use crate::ml::k_means::{self, BLOCK, Membership};
use crate::ml::layout::lay_out;
use crate::text::term_key;

/// The centres are fitted to this many of the most used health terms.
const MAX_FITTED: usize = 4000;
/// With fewer, a topic is one term and its rewordings.
const MIN_TERMS_A_TOPIC: usize = 20;
/// The length of a term's corpus vector, beside an encoder's vector of length one. The encoder alone would sort terms by
/// the words that they share, and knows nothing of a new drug.
const USAGE_WEIGHT: f32 = 0.8;
/// In distance from the centre, what an e-fold of authors is worth when a topic's typical terms are chosen.
const REACH_WEIGHT: f32 = 0.06;
/// How far a term is drawn from its topic's centre, for each unit by which it differs. Centres are about one apart.
const SPREAD: f32 = 3.0;

struct Meanings<'a> {
    encoded: ByteVectors,
    usage: &'a Array2<f32>,
}

impl<'a> Meanings<'a> {
    /// The built-in encoder serves whichever one the job maps with, since every phrase has to be read.
    fn of(context: &'a RankingContext, terms: &[MinedTerm]) -> anyhow::Result<Meanings<'a>> {
        let long_form =
            |mined: &MinedTerm| Some((mined.phrase, term_key(mined.description.interpretation.long_form.as_ref()?)));
        let long_forms: Vec<(PhraseId, String)> = terms.iter().filter_map(long_form).collect();
        let mut wordings: Vec<Wording> = context.table.phrases.iter().map(|phrase| phrase.wording()).collect();
        long_forms.iter().for_each(|(id, key)| wordings[*id].key = key);
        Ok(Meanings {
            encoded: StaticEncoder::shipped().encode(&wordings),
            usage: context.table.vectors(context.corpus)?,
        })
    }
}

impl Space for Meanings<'_> {
    fn dimensions(&self) -> usize {
        self.encoded.dimensions() + self.usage.ncols()
    }

    fn fill(&self, id: PhraseId, vector: &mut [f32]) {
        let (meaning, usage) = vector.split_at_mut(self.encoded.dimensions());
        self.encoded.add_to(id, meaning);
        normalise(meaning);
        usage.iter_mut().zip(row(self.usage, id)).for_each(|(own, value)| *own = USAGE_WEIGHT * value);
    }
}

/// The topics' centres, with the most talked about first. Each has at least one of the terms.
fn find_centres(context: &RankingContext, meanings: &Meanings, fitted: &[PhraseId]) -> anyhow::Result<Array2<f32>> {
    let parameters = context.corpus.parameters;
    let k = parameters.clusters.min(fitted.len() / MIN_TERMS_A_TOPIC).max(1);
    let centres = k_means::fit(&meanings.matrix(fitted), k, parameters.seed, context.corpus.progress)?;
    let mut uses = vec![0u64; centres.nrows()];
    for (&id, membership) in fitted.iter().zip(nearest_centres(meanings, &centres, fitted)) {
        uses[membership.cluster] += u64::from(context.table[id].frequency());
    }
    let mut order: Vec<usize> = (0..uses.len()).filter(|&topic| uses[topic] > 0).collect();
    order.sort_by_key(|&topic| std::cmp::Reverse(uses[topic]));
    Ok(centres.select(Axis(0), &order))
}

/// Draws each topic near those like it, and each term near its topic's centre.
struct Projection {
    centres: Array2<f32>,
    centre_positions: Array2<f32>,
    /// The two directions in which terms differ most from their centres.
    differences: Pca,
}

impl Projection {
    fn fit(centres: Array2<f32>, fitted: Array2<f32>) -> anyhow::Result<Projection> {
        let topics: Vec<usize> = k_means::assign(fitted.view(), &centres).iter().map(|one| one.cluster).collect();
        let differences = Pca::fit((fitted - centres.select(Axis(0), &topics)).view())?;
        let mut directions = centres.clone();
        directions.rows_mut().into_iter().filter_map(|row| row.into_slice()).for_each(normalise);
        Ok(Projection { centre_positions: lay_out(directions.view())?, centres, differences })
    }

    fn places(&self, meanings: &Meanings, ids: &[PhraseId]) -> Vec<Place> {
        let of_block = |ids: &[PhraseId]| {
            let vectors = meanings.matrix(ids);
            let memberships = k_means::assign(vectors.view(), &self.centres);
            let topics: Vec<usize> = memberships.iter().map(|one| one.cluster).collect();
            let offsets = self.differences.project((vectors - self.centres.select(Axis(0), &topics)).view(), 2);
            let positions = self.centre_positions.select(Axis(0), &topics) + offsets * SPREAD;
            let place = move |(at, Membership { cluster, distance })| {
                let position = positions.slice(s![at, ..]);
                Place { cluster: cluster as u32, distance, position: Some([position[0], position[1]]) }
            };
            memberships.into_iter().enumerate().map(place)
        };
        ids.par_chunks(BLOCK).flat_map_iter(of_block).collect()
    }
}

/// The most typical terms, as far as they have no word in common.
fn name(context: &RankingContext, typical: &[PhraseId]) -> String {
    let mut chosen: Vec<PhraseId> = Vec::new();
    for &id in typical {
        let shares_word =
            |&other: &PhraseId| context.table[other].words.iter().any(|word| context.table[id].words.contains(word));
        if chosen.len() < TERMS_IN_A_NAME && !chosen.iter().any(shares_word) {
            chosen.push(id);
        }
    }
    Vec::from_iter(chosen.iter().map(|&id| context.table[id].term.as_str())).join(", ")
}

pub fn map(context: &RankingContext, health: &HealthTerms, terms: &[MinedTerm]) -> anyhow::Result<ClusterMap> {
    let table = context.table;
    let meanings = Meanings::of(context, terms)?;
    let mut fitted = context.by_reach(|id| health.contains(id));
    fitted.truncate(MAX_FITTED);
    if fitted.is_empty() {
        fitted.clone_from(&context.seeds);
    }
    let projection = Projection::fit(find_centres(context, &meanings, &fitted)?, meanings.matrix(&fitted))?;
    let seeds = seeds_by_frequency(context);
    let seed_places = projection.places(&meanings, &seeds);
    let places = projection.places(&meanings, &context.candidates);

    let mut members = vec![Vec::new(); projection.centres.nrows()];
    for (&id, place) in seeds.iter().zip(&seed_places).chain(context.candidates.iter().zip(&places)) {
        if context.is_seed(id) || health.contains(id) {
            let typicality = REACH_WEIGHT * (table[id].evidence.authors() as f32).ln() - place.distance;
            members[place.cluster as usize].push((id, typicality));
        }
    }
    let summarise = |(mut members, id): (Vec<(PhraseId, f32)>, u32)| {
        context.sort(&mut members);
        let ids = || members.iter().map(|&(id, _)| id);
        let frequencies: Vec<u32> = ids().filter(|&id| context.is_seed(id)).map(|id| table[id].frequency()).collect();
        let typical: Vec<PhraseId> = ids().filter(|&id| health.contains(id)).collect();
        let listed = |is_seed: bool| {
            let wanted = typical.iter().filter(|&&id| context.is_seed(id) == is_seed);
            wanted.take(TERMS_LISTED).map(|&id| table[id].term.clone()).collect()
        };
        ClusterSummary {
            id,
            name: name(context, &typical),
            size: frequencies.len() as u32,
            mean_frequency: frequencies.iter().map(|&uses| uses as f32).sum::<f32>() / frequencies.len().max(1) as f32,
            seeds: listed(true),
            new_terms: listed(false),
        }
    };
    let locate = |at: usize| (seed_places[at].cluster, seed_places[at].position.into_iter().flatten().collect());
    Ok(ClusterMap {
        basis: Basis::Meaning,
        clusters: members.into_iter().zip(0..).map(summarise).collect(),
        seeds: show_seeds(context, &seeds, locate),
        places,
    })
}
