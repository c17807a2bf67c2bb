//! `default`: would a curator add this phrase? The chance of that, times its reach, its novelty and its variety.

pub mod neighbours;
pub mod prior;
mod variety;

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Decision, Ranker, RankingContext, Scores};
use crate::discovery::mining::{Phrase, PhraseId};
use crate::ml::encoder::{Encoder, Wording};
use crate::ml::{Schedule, YesOrNo};
use crate::text::{Family, term_key};

/// An encoder reads only this many of the most promising phrases. The rest come too far down the list to matter.
const SHORTLIST: usize = 3000;
const FAST_ENCODER_SHORTLIST: usize = 12_000;
/// With this power, a term of ten authors has about half the reach of one that everybody uses.
const REACH_POWER: f32 = 0.45;
/// What is left of the reach of a phrase that only a template or one or two people repeat.
const REACH_OF_A_TEMPLATE: f32 = 0.25;
/// What a phrase would lose if a known term made up all of it.
const KNOWN_PART_DISCOUNT: f32 = 0.25;
/// The prior is trained without references. One that lists a phrase as a drug or a disease is about as sure as a label.
const REFERENCE_LOG_ODDS: f32 = 2.0;
/// Decisions refine the meaning network, and must not wipe out what it has learnt from many more labels.
const DECISIONS_SCHEDULE: Schedule =
    Schedule { learning_rate: prior::MEANING_SCHEDULE.learning_rate / 10.0, ..prior::MEANING_SCHEDULE };

pub const WORTH: &str = "default_worth";
const REACH: &str = "default_reach";
const NOVELTY: &str = "default_novelty";
const VARIETY: &str = "default_variety";

pub struct Curated;

/// Grows slowly with the number of people who use a phrase in words of their own. A template or a spammer counts once.
fn reach(context: &RankingContext, id: PhraseId) -> f32 {
    let evidence = &context.table[id].evidence;
    let uses = evidence.authors().min(evidence.distinct_contexts());
    let reach = ((uses as f32).ln_1p() / (context.table.widest_use as f32).ln_1p()).powf(REACH_POWER);
    if uses < context.corpus.parameters.min_authors { reach * REACH_OF_A_TEMPLATE } else { reach }
}

/// The vocabulary's decisions, with their term keys.
struct Decided<'a> {
    all: Vec<(&'a Decision, String)>,
    /// Once it is published, an accepted term covers its other word orders too.
    accepted: HashSet<Family>,
    /// A rejection covers only what was judged: `control blood sugar` is no term, and `blood sugar control` is one.
    rejected: HashSet<String>,
}

impl<'a> Decided<'a> {
    fn new(decisions: &'a [Decision]) -> Decided<'a> {
        let all: Vec<_> = decisions.iter().map(|decision| (decision, term_key(&decision.term))).collect();
        let keys = |is_accepted| all.iter().filter(move |(one, _)| one.is_accepted == is_accepted).map(|(_, key)| key);
        let accepted = keys(true).map(|key| Family::of_key(key)).collect();
        let rejected = keys(false).cloned().collect();
        Decided { all, accepted, rejected }
    }

    fn covers(&self, phrase: &Phrase) -> bool {
        self.accepted.contains(&phrase.family) || self.rejected.contains(&phrase.key)
    }
}

/// Lower for a phrase that is mostly a known term already, and nothing for one that curators have decided.
fn novelty(context: &RankingContext, decided: &Decided, id: PhraseId) -> f32 {
    if decided.covers(&context.table[id]) { 0.0 } else { 1.0 - KNOWN_PART_DISCOUNT * context.known_share(id) }
}

/// The spelling model's log-odds for every phrase, after it has learnt from the decisions.
fn spelling_scores(context: &RankingContext, decided: &Decided) -> anyhow::Result<Vec<f32>> {
    let features: Vec<_> = decided.all.iter().map(|(_, key)| prior::spelling_features(key)).collect();
    let verdicts = decided.all.iter().map(|(decision, _)| decision.is_accepted);
    let model = context.knowledge.prior().spelling.fine_tune(features.iter().zip(verdicts).collect());
    context.map(|id| model.score(&prior::spelling_features(&context.table[id].key)))
}

/// The meaning model's log-odds for some phrases, after it has learnt from the latest decisions.
fn meaning_scores(
    context: &RankingContext,
    decided: &Decided,
    encoder: &Encoder,
    ids: &[PhraseId],
) -> anyhow::Result<Vec<f32>> {
    let progress = context.corpus.progress;
    let latest = &decided.all[decided.all.len().saturating_sub(SHORTLIST)..];
    let judged: Vec<Wording> = latest.iter().map(|(decision, key)| Wording { text: &decision.term, key }).collect();
    let network = context.knowledge.prior().meaning_for(encoder, progress)?.fine_tune(
        &prior::encode(&judged, encoder, progress)?,
        &Vec::from_iter(0..latest.len()),
        &YesOrNo(|at: usize| latest[at].0.is_accepted),
        DECISIONS_SCHEDULE,
    );
    let phrases: Vec<Wording> = ids.iter().map(|&id| context.table[id].wording()).collect();
    Ok(network.score(&prior::encode(&phrases, encoder, progress)?))
}

/// For every phrase, the chance that it is a whole health term; zero for one that is no candidate. `importance` says
/// how far up the list a phrase would come, and so whether the encoder should read it.
fn worth(
    context: &RankingContext,
    decided: &Decided,
    importance: impl Fn(PhraseId) -> f32,
) -> anyhow::Result<Vec<f32>> {
    let (candidates, prior) = (&context.candidates, context.knowledge.prior());
    let spelling = spelling_scores(context, decided)?;
    let usage = prior::usage(context, candidates, &spelling)?;
    let features = usage.with_column(prior::SPELLING, candidates.iter().map(|&id| spelling[id]));
    let worth_of = |id: PhraseId, log_odds: f32| {
        let key = &context.table[id].key;
        let backing = if context.knowledge.is_clinical_in_references(key) { REFERENCE_LOG_ODDS } else { 0.0 };
        prior.worth(key, log_odds + backing)
    };
    let mut worth = vec![0.0; context.table.phrases.len()];
    for (&id, log_odds) in candidates.iter().zip(prior.without_meaning.score_all(&features)?) {
        worth[id] = worth_of(id, log_odds);
    }
    let Some(encoder) = context.knowledge.encoder else { return Ok(worth) };

    let promise = |at: usize| worth[candidates[at]] * importance(candidates[at]);
    let mut shortlist = Vec::from_iter(0..candidates.len());
    shortlist.sort_by_cached_key(|&at| std::cmp::Reverse(promise(at).to_bits()));
    shortlist.truncate(if encoder.is_fast() { FAST_ENCODER_SHORTLIST } else { SHORTLIST });
    let ids: Vec<PhraseId> = shortlist.iter().map(|&at| candidates[at]).collect();
    let features =
        features.select(&shortlist).with_column(prior::MEANING, meaning_scores(context, decided, encoder, &ids)?);
    for (&id, log_odds) in ids.iter().zip(prior.with_meaning.score_all(&features)?) {
        worth[id] = worth_of(id, log_odds);
    }
    Ok(worth)
}

impl Ranker for Curated {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        let table = context.table;
        let decided = Decided::new(context.knowledge.decisions);
        let reach = table.map(|id| reach(context, id));
        let novelty = table.map(|id| novelty(context, &decided, id));
        // Cubed, reach gets a much-used phrase a second look even where its spelling speaks against it.
        let worth = worth(context, &decided, |id| reach[id].powi(3) * novelty[id])?;
        // Squared, worth keeps a doubtful phrase below a sure one that far fewer people use.
        let merit = |id: PhraseId| worth[id].powi(2) * reach[id] * novelty[id];
        let variety = variety::discounts(table, context.candidates.iter().map(|&id| (id, merit(id))));
        Ok(Scores {
            values: table.map(|id| merit(id) * variety[id]),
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
