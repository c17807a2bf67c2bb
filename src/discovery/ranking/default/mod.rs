//! `default`: would a curator add this phrase? The chance of that, times its reach, its novelty and its variety.

pub mod neighbours;
pub mod prior;
mod variety;

use std::collections::BTreeMap;

use foldhash::HashSet;
use ndarray::Axis;

use super::{Ranker, RankingContext, Scores};
use crate::discovery::mining::PhraseId;
use crate::ml::encoder::Encoder;
use crate::text::{Family, term_key};

/// The encoder is the slow part, so it reads only this many of the most promising phrases.
const SHORTLIST: usize = 3000;

const WORTH: &str = "default_worth";
const REACH: &str = "default_reach";
const NOVELTY: &str = "default_novelty";
const VARIETY: &str = "default_variety";

pub struct Curated;

/// Grows slowly with the number of people who use a phrase in words of their own. A template or a spammer counts once.
fn reach(context: &RankingContext, id: PhraseId) -> f32 {
    let evidence = &context.table[id].evidence;
    let uses = evidence.authors().min(evidence.distinct_contexts()) as f32;
    let widest = context.table.widest_use as f32;
    let reach = (uses.ln_1p() / widest.ln_1p()).powf(0.45);
    if uses < context.corpus.parameters.min_authors as f32 { reach / 4.0 } else { reach }
}

/// Lower for a phrase that is mostly a known term already, and nothing for one that curators have decided.
fn novelty(context: &RankingContext, decided: &HashSet<Family>, id: PhraseId) -> f32 {
    if decided.contains(&context.table[id].family) { 0.0 } else { 1.0 - 0.25 * context.known_share(id) }
}

/// The meaning model's log-odds for some phrases, after it has learnt from the vocabulary's decisions.
fn embeddings(context: &RankingContext, encoder: &Encoder, ids: &[PhraseId]) -> anyhow::Result<Vec<f32>> {
    let (decisions, progress) = (context.knowledge.decisions, context.corpus.progress);
    let mut network = context.knowledge.prior().meaning_for(encoder, progress)?;
    if !decisions.is_empty() {
        let latest = &decisions[decisions.len().saturating_sub(SHORTLIST)..];
        let vectors = encoder
            .encode(&latest.iter().map(|decision| decision.term.to_lowercase()).collect::<Vec<_>>(), progress)?;
        let all: Vec<usize> = (0..latest.len()).collect();
        network =
            network.fine_tune(&vectors, &all, |at| latest[at].is_accepted, prior::LEARNING_RATE / 10.0, prior::DROPOUT);
    }
    Ok(network.score(&context.encode(encoder, ids.iter().map(|&id| &*context.table[id].term))?))
}

impl Ranker for Curated {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        let (table, candidates, prior) = (context.table, &context.candidates, context.knowledge.prior());
        let decided_keys: Vec<String> =
            context.knowledge.decisions.iter().map(|decision| term_key(&decision.term)).collect();
        let decided_features: Vec<_> = decided_keys.iter().map(|key| prior::spelling_features(key)).collect();
        let verdicts = context.knowledge.decisions.iter().map(|decision| decision.is_accepted);
        let speller = prior.spelling.fine_tune(decided_features.iter().zip(verdicts).collect());
        let spelling = context.map(|id| speller.score(&prior::spelling_features(&table[id].key)))?;
        let features = prior::with_column(
            &prior::usage(context, candidates, &spelling)?,
            candidates.iter().map(|&id| spelling[id]),
        );

        let mut worth = vec![0.0; table.phrases.len()];
        candidates
            .iter()
            .zip(prior.without_meaning.score_all(&features))
            .for_each(|(&id, log_odds)| worth[id] = prior.worth(&table[id].key, log_odds));
        let decided = decided_keys.iter().map(|key| Family::of_key(key)).collect();
        let (reach, novelty) = (table.map(|id| reach(context, id)), table.map(|id| novelty(context, &decided, id)));

        if let Some(encoder) = context.knowledge.encoder {
            let promise = |at: usize| worth[candidates[at]] * reach[candidates[at]].powi(3) * novelty[candidates[at]];
            let mut shortlist: Vec<usize> = (0..candidates.len()).collect();
            shortlist.sort_by(|&a, &b| promise(b).total_cmp(&promise(a)));
            shortlist.truncate(SHORTLIST);
            let ids: Vec<PhraseId> = shortlist.iter().map(|&at| candidates[at]).collect();
            let features =
                prior::with_column(&features.select(Axis(0), &shortlist), embeddings(context, encoder, &ids)?);
            ids.iter()
                .zip(prior.with_meaning.score_all(&features))
                .for_each(|(&id, log_odds)| worth[id] = prior.worth(&table[id].key, log_odds));
        }

        let merit = |id: PhraseId| worth[id].powi(2) * reach[id] * novelty[id];
        let variety = variety::discounts(table, candidates.iter().map(|&id| (id, merit(id))));
        let values = table.map(|id| merit(id) * variety[id]);
        Ok(Scores {
            values,
            factors: vec![(WORTH, worth), (REACH, reach), (NOVELTY, novelty), (VARIETY, variety)],
            ..Scores::default()
        })
    }
}

/// Why a suggestion with these features ranks where it does under `default`. Empty if the job did not run it.
pub fn reasons(features: &BTreeMap<String, f32>, authors: u32) -> Vec<String> {
    let [Some(worth), Some(reach), Some(novelty), Some(variety)] =
        [WORTH, REACH, NOVELTY, VARIETY].map(|name| features.get(name).copied())
    else {
        return Vec::new();
    };
    let novelty = match novelty {
        0.0 => Some("Curators have decided it already, so it comes last.".to_owned()),
        1.0 => None,
        _ => Some(format!("It holds a known term, so it adds less (× {novelty:.2}).")),
    };
    let variety = match variety {
        1.0 => None,
        ..0.05 => Some(format!("A term above it has the same words or letters (× {variety:.2}).")),
        _ => Some(format!("Terms above it share one of its words (× {variety:.2}).")),
    };
    let worth =
        format!("From its wording and its use, the chance that it is a whole health term is {:.0}%.", worth * 100.0);
    let reach = format!("{authors} authors or documents use it; repeated wording counts once (× {reach:.2}).");
    [Some(worth), Some(reach), novelty, variety].into_iter().flatten().collect()
}
