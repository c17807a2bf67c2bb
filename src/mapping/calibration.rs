//! From a phrase's candidates to the chance that each is right.
//!
//! A small network gives each candidate two log-odds: that it means the same as the phrase, and that it is the nearest
//! broader concept. These compete with each other and with "none of them". `training::mapper` fits the network.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, Listing};
use super::features::MatchFeatures;
use super::query::Query;
use super::{Mapped, MappedBy, Mapping, Proposal};
use crate::ml::{Choice, FeatureNames, Network, model_file};
use crate::vocabulary::Relation;

pub(crate) const SHIPPED: &[u8] = include_bytes!("../../assets/models/mapper.bin");

/// The relation that each of the network's outputs stands for.
pub const RELATIONS: [Relation; 2] = [Relation::Exact, Relation::Broad];

/// The first mapping is proposed from this chance on: below it, a curator is better off searching.
const PROPOSED: f32 = 0.5;
const CONFIDENT: f32 = 0.9;
/// A mapping is listed from this chance on, plus a share that grows steeply with the chance that nothing fits. So a phrase
/// that means something near keeps its runners-up, and one with nothing near gets no noise.
const LISTED: f32 = 0.0001;
const LISTED_SHARE_OF_NONE: f32 = 0.05;
/// Where a concept lists the phrase itself, any other stays this far behind in log-odds.
const BEHIND_LISTED: f32 = 3.5;
/// The popularity that is added to every sense's, so that one that nobody uses keeps a chance.
const MIN_POPULARITY: f32 = 0.3;
/// The log-odds that a corpus adds by showing which reading it means.
const ATTESTED: f32 = 1.5;
/// The log-odds that a concept loses, and so leaves to the others, by having a qualifier that the phrase lacks.
const UNSAID_QUALIFIER: f32 = 1.0;
/// The least log-odds that a concept is broader than its own name with a qualifier. The network underrates that, since
/// its labels credit only the nearest concept, and not every true broader one.
const QUALIFIED_NAME: f32 = 0.7;
/// The most that a sense can score where only a list speaks for it, or where it wins only as the commonest of several.
const MAX_UNATTESTED: f32 = 0.8;
/// The senses of a name this long are shades of one meaning. Those of a short one, such as `cold`, are far apart.
const MIN_SPECIFIC_NAME_BYTES: usize = 7;

#[derive(Serialize, Deserialize)]
pub struct Calibration {
    pub features: FeatureNames,
    pub with_encoder: Network,
    pub by_spelling: Network,
}

impl Listing {
    /// The log-odds of a listed sense, before its popularity is added.
    fn log_odds(self) -> f32 {
        match self {
            Listing::Initials => 0.8,
            Listing::Abbreviation => 2.8,
            Listing::Reference => 4.5,
            Listing::Paraphrase => 5.0,
            Listing::Vocabulary => 12.0,
            Listing::Curators => 24.0,
        }
    }

    /// How often such a listing is right at best. A blind second reading passed 97% of the paraphrases.
    fn max_chance(self) -> f32 {
        if self >= Listing::Vocabulary { 1.0 } else { 0.97 }
    }
}

struct Weighed<'a, 'b> {
    candidate: &'b Candidate<'a>,
    chance: f32,
    relation: Relation,
}

impl Calibration {
    pub fn shipped() -> &'static Calibration {
        static CALIBRATION: LazyLock<Calibration> =
            LazyLock::new(|| Calibration::from_file(SHIPPED).expect("the shipped mapper is valid"));
        &CALIBRATION
    }

    fn from_file(file: &[u8]) -> anyhow::Result<Calibration> {
        let calibration: Calibration = model_file::unpack(file)?;
        calibration.features.check(&MatchFeatures::names())?;
        Ok(calibration)
    }

    /// Each candidate's log-odds for each of the [`RELATIONS`].
    fn log_odds(&self, candidates: &[Candidate], mapped_by: MappedBy) -> Vec<[f32; 2]> {
        let network = if mapped_by == MappedBy::Encoder { &self.with_encoder } else { &self.by_spelling };
        let from_corpus = |candidate: &Candidate| candidate.evidence + ATTESTED * f32::from(candidate.is_attested);
        let as_listed = |candidate: &Candidate| {
            Some(candidate.listing?.log_odds() + (candidate.popularity + MIN_POPULARITY).ln() + from_corpus(candidate))
        };
        let best_listed = candidates.iter().filter_map(as_listed).reduce(f32::max);
        let estimate = |candidate: &Candidate| {
            let added = from_corpus(candidate) - UNSAID_QUALIFIER * f32::from(candidate.has_unsaid_qualifier());
            let [same, broader] = network.score_one(&candidate.features.values()).map(|log_odds| log_odds + added);
            [same, if candidate.is_qualified_name { broader.max(QUALIFIED_NAME) } else { broader }]
        };
        let mut all: Vec<[f32; 2]> = candidates.iter().map(estimate).collect();

        // The unlisted are moved back together, which keeps their order.
        let unlisted = candidates.iter().zip(&all).filter(|(candidate, _)| candidate.listing.is_none());
        let best_unlisted = unlisted.flat_map(|(_, log_odds)| *log_odds).fold(f32::MIN, f32::max);
        let setback = best_listed.map_or(0.0, |listed| (best_unlisted + BEHIND_LISTED - listed).max(0.0));
        for (candidate, log_odds) in candidates.iter().zip(&mut all) {
            *log_odds = match as_listed(candidate) {
                Some(listed) => [listed, f32::NEG_INFINITY],
                None => log_odds.map(|unlisted| unlisted - setback),
            };
        }
        all
    }

    /// Ranks a phrase's candidates, and decides whether to propose the first.
    pub fn conclude(&self, query: &Query, candidates: &[Candidate], mapped_by: MappedBy, limit: usize) -> Mapped {
        let mut chances = self.log_odds(candidates, mapped_by);
        let none = Choice::chances(chances.as_flattened_mut());
        let weigh = |(candidate, [same, broader]): (_, [f32; 2])| {
            let candidate: &Candidate = candidate;
            let likelier = if same >= broader { Relation::Exact } else { Relation::Broad };
            let relation = match candidate.relation.unwrap_or(likelier) {
                Relation::Exact if query.with_dose.is_some() => Relation::Broad,
                relation => relation,
            };
            Weighed { candidate, chance: same + broader, relation }
        };
        let mut ranked: Vec<Weighed> = candidates.iter().zip(chances).map(weigh).collect();
        ranked
            .sort_by(|a, b| b.chance.total_cmp(&a.chance).then(a.candidate.concept.cui.cmp(&b.candidate.concept.cui)));
        allow_for_other_senses(query, &mut ranked);
        join_senses_of_a_misspelled_name(&mut ranked);

        // What is set back behind a listed sense is still worth seeing.
        let has_listed = ranked.first().is_some_and(|first| first.candidate.listing.is_some());
        let floor = if has_listed { 0.0 } else { LISTED + LISTED_SHARE_OF_NONE * none.powi(4) };
        let mapping = |weighed: &Weighed| {
            Mapping::new(
                weighed.candidate.vocabulary,
                weighed.candidate.concept,
                weighed.candidate.term,
                weighed.chance,
            )
        };
        let proposed = ranked.first().filter(|first| first.chance >= PROPOSED && first.candidate.may_be_proposed());
        Mapped {
            mappings: ranked.iter().take(limit).take_while(|weighed| weighed.chance >= floor).map(mapping).collect(),
            proposal: proposed.map(|first| Proposal { mapping: mapping(first), relation: first.relation }),
            confident: proposed.is_some_and(|first| first.chance >= CONFIDENT),
            mapped_by,
        }
    }
}

/// Corrects the first chance where the phrase is listed: its senses may overlap, or a list may lack the one meant.
fn allow_for_other_senses(query: &Query, ranked: &mut [Weighed]) {
    let listed = ranked.iter().filter(|weighed| weighed.candidate.listing.is_some());
    let all_senses: f32 = listed.map(|weighed| weighed.chance).sum();
    let Some(first) = ranked.first_mut() else { return };
    let Some(listing) = first.candidate.listing else { return };
    if listing.is_abbreviation() && !first.candidate.is_attested && !first.candidate.term_is(query) {
        first.chance = first.chance.min(MAX_UNATTESTED);
    } else if !listing.is_abbreviation() && query.typed().key.len() >= MIN_SPECIFIC_NAME_BYTES {
        first.chance = first.chance.max(all_senses.min(MAX_UNATTESTED));
    }
    first.chance = first.chance.min(listing.max_chance());
}

/// A name's senses share its chance, but `tetracyline` is no less a misspelling for naming a drug and its class.
fn join_senses_of_a_misspelled_name(ranked: &mut [Weighed]) {
    let Some(first) = ranked.first().filter(|first| first.candidate.features.likeness.is_one_typo) else { return };
    let senses = ranked.iter().filter(|other| other.candidate.term.key == first.candidate.term.key);
    let all_senses: f32 = senses.map(|weighed| weighed.chance).sum();
    ranked[0].chance = first.chance.max(all_senses.min(MAX_UNATTESTED));
}

impl Candidate<'_> {
    /// Whether the vocabulary itself, and not a reference or a shipped list, has the phrase as this concept's term.
    fn term_is(&self, query: &Query) -> bool {
        !self.term.is_attached && *self.term.key == *query.typed().key
    }
}

#[test]
fn a_mapper_of_other_features_is_refused() {
    let network = Network::new(1, 1, 2);
    let features = ["nearest_name", "older_feature"].into_iter().collect();
    let file =
        model_file::pack(&Calibration { features, with_encoder: network.clone(), by_spelling: network }).unwrap();
    let refusal = Calibration::from_file(&file).err().unwrap().to_string();
    assert!(refusal.contains("`older_feature` where this build has `second_name`"), "{refusal}");
}
