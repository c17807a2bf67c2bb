//! Known terms that a corpus uses in another sense than the vocabulary's.
//!
//! A term that means its concept is used like terms of related meaning: `insulin` like `metformin`. Among dieters,
//! `shake` is used like `coffee` and `protein`, which have nothing to do with tremor, and `CW` like `current weight`.

use std::collections::BTreeSet;

use foldhash::HashMap;
use ndarray::{Array2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::expansions::initials;
use crate::apps::is_everyday;
use crate::discovery::health_terms::HealthTerms;
use crate::discovery::mining::{Phrase, PhraseId};
use crate::discovery::ranking::RankingContext;
use crate::discovery::ranking::default::{neighbours, prior};
use crate::mapping::abbreviations::long_forms;
use crate::mapping::{ConceptIndex, Mapper, Mapping, Proposal, Source};
use crate::ml::algebra::{dot, nearest_rows, normalise, row, sigmoid};
use crate::ml::encoder::Wording;
use crate::ml::encoder::builtin::StaticEncoder;
use crate::review::Status;
use crate::text::lexicon::Lexicon;
use crate::text::tagger::Tagger;
use crate::text::term_key;
use crate::vocabulary::{Concept, ConceptId, Relation, SemanticGroup, split_semantic_tag};

/// The contexts of a term that fewer people use are noise.
const MIN_AUTHORS: u32 = 5;
/// These bound the work in a large corpus. Each takes the most used first.
const MAX_EXAMINED: usize = 5000;
const MAX_LANDMARKS: usize = 5000;
const MAX_NAMES: usize = 12;
const MAX_CONFLICTS: usize = 200;

const NEIGHBOURS: usize = 15;
const NEIGHBOURS_SHOWN: usize = 5;
/// A few neighbours of related meaning bear a concept out, whatever the others are.
const NEAREST_IN_MEANING: usize = 3;
/// A technical word's neighbours are at least this likely to be health terms, once enough people use it.
const USUAL_HEALTH_OF_NEIGHBOURS: f32 = 0.4;
const MIN_AUTHORS_TO_STRAY: u32 = 20;
/// This and the weights of the evidence were set by reading the lists of three forums.
const BASE_LOG_ODDS: f32 = 1.5;
/// Below this, too few are real to be worth a curator's time.
const MIN_DOUBT: f32 = 0.25;
/// With this power, a sure conflict of ten authors comes before a doubtful one of a thousand.
const REACH_POWER: f32 = 0.3;
/// The letters of a word this short spell some medical name by chance.
const MAX_ACRONYM_BYTES: usize = 3;

/// How alike the contexts of a term and its long form must be.
const MIN_LIKENESS: f32 = 0.3;
/// A phrase is what its last word is short for only if it has this share of that word's uses.
const MIN_SHARE_WRITTEN_OUT: f32 = 0.2;
/// A long form counts against a concept once it is this much more alike than the concept's own names are.
const MIN_LEAD: f32 = 0.2;
/// The least log-odds of a conflict with such a long form, and what each further unit of its lead adds.
const WRITTEN_OUT_LOG_ODDS: f32 = 0.5;
const LEAD_WEIGHT: f32 = 8.0;

/// A term of the vocabulary that the corpus seems to use in another sense.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Conflict {
    /// From 1.
    pub rank: u32,
    /// The commonest spelling in the text.
    pub term: String,
    /// Higher where its use fits worse, and where more people use it.
    pub score: f32,
    pub frequency: u32,
    pub authors: u32,
    /// What the vocabulary says it means. Each one's `score` is how well the corpus's use fits it, from 0 to 1.
    pub concepts: Vec<Mapping>,
    /// The words that the corpus uses most like it.
    pub used_like: Vec<String>,
    /// What it stands for here, if the corpus shows that.
    #[schema(required)]
    pub long_form: Option<String>,
    /// A concept that fits better, if there is one.
    #[schema(required)]
    pub proposal: Option<Proposal>,
    pub status: Status,
    /// Whether the caller has voted on it.
    pub voted: bool,
}

impl Conflict {
    pub fn withhold_restricted(&mut self) {
        let proposed = self.proposal.iter_mut().map(|proposal| &mut proposal.mapping);
        self.concepts.iter_mut().chain(proposed).for_each(Mapping::withhold_restricted);
    }
}

pub struct MinedConflict {
    pub conflict: Conflict,
    pub phrase: PhraseId,
    /// The numbers of some documents that use it.
    pub examples: Vec<u64>,
}

/// What the corpus shows of one term, whatever it means.
struct Usage {
    id: PhraseId,
    /// The terms that are used most like it, most alike first, as places among the landmarks.
    neighbours: Vec<usize>,
    /// Their mean chance of being health terms.
    health_of_neighbours: f32,
    /// How alike its contexts are to those of another name of one of its concepts.
    likeness_to_synonym: f32,
}

/// A term whose every sense is in doubt.
struct Doubt {
    usage: Usage,
    /// Each with the chance that the corpus does not mean it.
    senses: Vec<(ConceptId, f32)>,
    long_form: Option<PhraseId>,
    score: f32,
}

struct Examiner<'a> {
    context: &'a RankingContext<'a>,
    source: Source<'a>,
    health: &'a HealthTerms,
    vectors: &'a Array2<f32>,
    /// The much-used words and health terms among which a term's neighbours are sought, and what each means.
    landmarks: Vec<PhraseId>,
    meanings: Array2<f32>,
    /// The phrases that may be shown and that enough people use, by key; and those that a word may shorten, by that word.
    by_key: HashMap<&'a str, PhraseId>,
    by_short_form: HashMap<String, Vec<PhraseId>>,
}

/// The mean direction of some keys' vectors. It is the built-in encoder's, whichever one the job maps with.
fn meaning_of<'a>(keys: impl IntoIterator<Item = &'a str>) -> Vec<f32> {
    let wordings: Vec<Wording> = keys.into_iter().map(|key| Wording { text: key, key }).collect();
    let encoded = StaticEncoder::shipped().encode(&wordings);
    let mut meaning = vec![0.0; encoded.dimensions()];
    (0..wordings.len()).for_each(|at| encoded.add_to(at, &mut meaning));
    normalise(&mut meaning);
    meaning
}

fn is_medical(group: SemanticGroup) -> bool {
    group.is_clinical() || matches!(group, SemanticGroup::Physiology | SemanticGroup::Substance)
}

/// Whether two keys have words that begin alike, as `bottle` and `bottle device` do.
fn share_a_stem(key: &str, other: &str) -> bool {
    const STEM_BYTES: usize = 4;
    key.split(' ')
        .any(|word| other.split(' ').any(|own| own.bytes().take(STEM_BYTES).eq(word.bytes().take(STEM_BYTES))))
}

impl<'a> Examiner<'a> {
    fn new(context: &'a RankingContext, index: &'a ConceptIndex, health: &'a HealthTerms) -> anyhow::Result<Self> {
        let table = context.table;
        let common = context.by_reach(|id| table[id].evidence.authors() >= MIN_AUTHORS && context.may_show(id));
        let is_landmark = |&id: &PhraseId| table[id].words.len() == 1 || health.contains(id);
        let landmarks: Vec<PhraseId> = common.iter().copied().filter(is_landmark).take(MAX_LANDMARKS).collect();
        let wordings: Vec<Wording> = landmarks.iter().map(|&id| table[id].wording()).collect();

        let mut by_short_form = HashMap::<String, Vec<PhraseId>>::default();
        for &id in common.iter().filter(|&&id| table[id].is_noun_phrase()) {
            let key = &table[id].key;
            // Only its last word can stand for a phrase: `sleeve` for `gastric sleeve`.
            if let Some((_, last)) = key.rsplit_once(' ') {
                by_short_form.entry(initials(key)).or_default().push(id);
                by_short_form.entry(last.to_owned()).or_default().push(id);
            }
        }
        Ok(Examiner {
            context,
            source: Source { vocabulary: context.knowledge.vocabulary, index },
            health,
            vectors: table.vectors(context.corpus)?,
            meanings: StaticEncoder::shipped().encode(&wordings).to_matrix(),
            landmarks,
            by_key: common.iter().map(|&id| (table[id].key.as_str(), id)).collect(),
            by_short_form,
        })
    }

    fn likeness(&self, a: PhraseId, b: PhraseId) -> f32 {
        dot(row(self.vectors, a), row(self.vectors, b))
    }

    fn senses(&self, id: PhraseId) -> Vec<ConceptId> {
        let rows = self.source.vocabulary.with_key(&self.context.table[id].key);
        let senses: BTreeSet<ConceptId> = rows.filter_map(|term| term.concept).collect();
        senses.into_iter().collect()
    }

    fn usage(&self, id: PhraseId, senses: &[ConceptId], nearest: Vec<(f32, usize)>) -> Usage {
        let table = self.context.table;
        let is_other =
            |&place: &usize| !table[self.landmarks[place]].words.iter().any(|word| table[id].words.contains(word));
        let neighbours: Vec<usize> =
            nearest.into_iter().map(|(_, place)| place).filter(is_other).take(NEIGHBOURS).collect();
        let health: f32 = neighbours.iter().map(|&place| self.health.chances[self.landmarks[place]]).sum();
        let names = senses.iter().flat_map(|&concept| self.source.names_of(concept));
        let synonyms = names.filter_map(|name| self.by_key.get(&*name.term.key)).filter(|&&other| other != id);
        Usage {
            id,
            health_of_neighbours: health / neighbours.len().max(1) as f32,
            neighbours,
            likeness_to_synonym: synonyms.map(|&other| self.likeness(id, other)).fold(0.0, f32::max),
        }
    }

    /// What the term's use adds to the log-odds that the corpus does not mean this concept by it.
    fn doubt_from_usage(&self, usage: &Usage, concept: ConceptId) -> f32 {
        let meaning = meaning_of(self.source.names_of(concept).take(MAX_NAMES).map(|name| &*name.term.key));
        let mut cosines: Vec<f32> =
            usage.neighbours.iter().map(|&place| dot(row(&self.meanings, place), &meaning)).collect();
        cosines.sort_by(|a, b| b.total_cmp(a));
        let neighbours_meaning_it = cosines.iter().take(NEAREST_IN_MEANING).sum::<f32>() / NEAREST_IN_MEANING as f32;
        let phrase = &self.context.table[usage.id];
        let authors = phrase.evidence.authors() as f32;
        let group = self.source.vocabulary.concept(concept).group;
        let is_technical = matches!(group, Some(SemanticGroup::Condition | SemanticGroup::Drug))
            && neighbours::is_technical(self.context, usage.id)
            && phrase.evidence.authors() >= MIN_AUTHORS_TO_STRAY;
        let estrangement = (1.0 - usage.health_of_neighbours / USUAL_HEALTH_OF_NEIGHBOURS).max(0.0);
        let evidence = [
            -6.0 * neighbours_meaning_it,
            -3.0 * usage.health_of_neighbours,
            -3.0 * usage.likeness_to_synonym,
            // The name of a disease or a drug is all but always used like others.
            if is_technical { 4.0 * estrangement } else { 0.0 },
            // Contexts say little of a term that few people use.
            -2.0 / authors.sqrt(),
        ];
        evidence.iter().sum()
    }

    /// What the wording adds. An everyday word under a medical name that it does not resemble is seldom meant so.
    fn doubt_from_wording(&self, phrase: &Phrase, concept: &Concept) -> f32 {
        let [name, consumer_name] =
            [&concept.name, &concept.consumer_name].map(|name| term_key(split_semantic_tag(name).0));
        let name_is_medical = sigmoid(self.context.knowledge.prior().spelling.score(&prior::spelling_features(&name)));
        let reads_as_name = dot(&meaning_of([&*phrase.key]), &meaning_of([&*name]));
        let is_literal = share_a_stem(&phrase.key, &name) || share_a_stem(&phrase.key, &consumer_name);
        let general_uses = Tagger::shipped().general_count(&phrase.key) as f32;
        let evidence = [
            1.5 * name_is_medical,
            -2.0 * reads_as_name,
            match (is_everyday(&phrase.term.to_lowercase()), is_literal) {
                (true, false) if phrase.key.len() <= MAX_ACRONYM_BYTES => 2.5,
                (true, false) => 1.5,
                (true, true) => -2.0,
                (false, true) => -2.0 * (1.0 - name_is_medical),
                (false, false) => 0.0,
            },
            // That a unit, a plant or a qualifier is used among everyday words is as it should be.
            if concept.group.is_some_and(is_medical) { 0.0 } else { -2.5 },
            // A word that all English uses is no news about this community.
            -0.25 * general_uses.ln_1p(),
        ];
        evidence.iter().sum()
    }

    /// Of the phrases that a term may be short for and that name none of its concepts, the one used most like it.
    fn long_form(&self, id: PhraseId, senses: &[ConceptId]) -> Option<(PhraseId, f32)> {
        let (table, phrase) = (self.context.table, &self.context.table[id]);
        let is_plausible = |&long: &PhraseId| match table[long].words.ends_with(&phrase.words) {
            true => table[long].frequency() as f32 >= MIN_SHARE_WRITTEN_OUT * phrase.frequency() as f32,
            false => !Lexicon::shipped().is_word(&phrase.key) && !table[long].words.contains(&phrase.words[0]),
        };
        let listed = long_forms(&phrase.key).filter_map(|long| self.by_key.get(&*term_key(long)));
        let shortened = self.by_short_form.get(&phrase.key).into_iter().flatten();
        let is_new =
            |&long: &PhraseId| !self.source.senses(&table[long].key).iter().any(|sense| senses.contains(sense));
        let scored = listed
            .chain(shortened)
            .copied()
            .filter(is_plausible)
            .filter(is_new)
            .map(|long| (long, self.likeness(id, long)));
        scored.filter(|&(_, likeness)| likeness >= MIN_LIKENESS).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn examine(&self, id: PhraseId, nearest: Vec<(f32, usize)>) -> Option<Doubt> {
        let (table, senses) = (self.context.table, self.senses(id));
        let usage = self.usage(id, &senses, nearest);
        let long_form = self.long_form(id, &senses);
        // A phrase that holds the term shares its contexts anyway, so only an abbreviation's long form is evidence.
        let written_out = long_form.filter(|&(long, _)| !table[long].words.ends_with(&table[id].words));
        let lead =
            written_out.map(|(_, likeness)| likeness - usage.likeness_to_synonym - MIN_LEAD).filter(|&lead| lead > 0.0);
        let doubt = |concept: ConceptId| {
            let wording = self.doubt_from_wording(&table[id], self.source.vocabulary.concept(concept));
            let misfit = BASE_LOG_ODDS + wording + self.doubt_from_usage(&usage, concept);
            (concept, sigmoid(lead.map_or(misfit, |lead| misfit.max(WRITTEN_OUT_LOG_ODDS) + LEAD_WEIGHT * lead)))
        };
        let senses: Vec<(ConceptId, f32)> = senses.into_iter().map(doubt).collect();
        let least = senses.iter().map(|&(_, doubt)| doubt).reduce(f32::min)?;
        let score = least * (table[id].evidence.authors() as f32).ln_1p().powf(REACH_POWER);
        (least >= MIN_DOUBT).then(|| Doubt { usage, senses, long_form: long_form.map(|(long, _)| long), score })
    }

    /// None if its long form turns out to mean one of the concepts that the term has.
    fn describe(&self, doubt: &Doubt, proposal: Option<Proposal>) -> Option<MinedConflict> {
        let (table, vocabulary) = (self.context.table, self.source.vocabulary);
        let phrase = &table[doubt.usage.id];
        let mapping = |&(concept, doubt): &(ConceptId, f32)| {
            let term = vocabulary.with_key(&phrase.key).find(|term| term.concept == Some(concept))?;
            Some(Mapping::new(vocabulary, vocabulary.concept(concept), term, 1.0 - doubt))
        };
        let concepts: Vec<Mapping> = doubt.senses.iter().filter_map(mapping).collect();
        let is_listed = |proposal: &Proposal| concepts.iter().any(|concept| concept.cui == proposal.mapping.cui);
        if proposal.as_ref().is_some_and(|proposal| is_listed(proposal) && proposal.relation == Relation::Exact) {
            return None;
        }
        let used_like = doubt.usage.neighbours.iter().take(NEIGHBOURS_SHOWN);
        let conflict = Conflict {
            rank: 0,
            term: phrase.term.clone(),
            score: doubt.score,
            frequency: phrase.frequency(),
            authors: phrase.evidence.authors(),
            used_like: used_like.map(|&place| table[self.landmarks[place]].term.clone()).collect(),
            long_form: doubt.long_form.map(|long| table[long].term.clone()),
            proposal: proposal.filter(|proposal| !is_listed(proposal)),
            concepts,
            status: Status::Open,
            voted: false,
        };
        Some(MinedConflict { conflict, phrase: doubt.usage.id, examples: phrase.evidence.examples().collect() })
    }
}

/// The conflicts, likeliest and most used first. What curators have decided is not asked again.
pub fn find(
    context: &RankingContext,
    index: &ConceptIndex,
    health: &HealthTerms,
) -> anyhow::Result<Vec<MinedConflict>> {
    let (table, progress) = (context.table, context.corpus.progress);
    let examiner = Examiner::new(context, index, health)?;
    let decided = context.knowledge.votes();
    let mut seeds = context.by_reach(|id| {
        let key = table[id].key.as_str();
        context.is_seed(id)
            && examiner.by_key.contains_key(key)
            && key.starts_with(char::is_alphabetic)
            && !decided.contains_key(key)
    });
    seeds.truncate(MAX_EXAMINED);

    let landmarks = examiner.vectors.select(Axis(0), &examiner.landmarks);
    let examine = |ids: &[PhraseId]| {
        // Some of the nearest hold its own words, and are passed over.
        let nearest = nearest_rows(landmarks.view(), examiner.vectors.select(Axis(0), ids).view(), 2 * NEIGHBOURS);
        Vec::from_iter(ids.iter().zip(nearest).filter_map(|(&id, nearest)| examiner.examine(id, nearest)))
    };
    let mut doubts: Vec<Doubt> = seeds.par_chunks(128).flat_map_iter(examine).collect();
    progress.check()?;
    doubts.sort_by(|a, b| b.score.total_cmp(&a.score));
    doubts.truncate(MAX_CONFLICTS);

    let long_forms: Vec<&str> = doubts.iter().filter_map(|doubt| Some(&*table[doubt.long_form?].term)).collect();
    let mut mapped = Mapper::new(examiner.source).map(&long_forms, 1, progress)?.into_iter();
    let describe = |doubt: &Doubt| examiner.describe(doubt, doubt.long_form.and_then(|_| mapped.next()?.proposal));
    let mut conflicts: Vec<MinedConflict> = doubts.iter().filter_map(describe).collect();
    conflicts.iter_mut().zip(1..).for_each(|(mined, rank)| mined.conflict.rank = rank);
    Ok(conflicts)
}
