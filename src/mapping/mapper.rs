//! Runs many phrases through retrieval and comparison, on all cores.

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::alignment::AnalysedKey;
use super::calibration::Calibration;
use super::candidate::{Candidate, Comparison, Listing};
use super::index::Source;
use super::query::{Query, Reading, Rewrite};
use super::retrieval::{self, Depth};
use super::typo::UnknownWord;
use super::{Mapped, MappedBy};
use crate::ml::Probe;
use crate::ml::algebra::row;
use crate::ml::encoder::{Encoder, Wording};
use crate::progress::Progress;
use crate::text::Family;
use crate::vocabulary::ConceptId;

/// Queries that are encoded at once. It bounds the memory that their vectors take.
const BATCH: usize = 8192;
/// Readings that are compared with the concepts in one matrix product.
const BLOCK: usize = 128;

pub struct Mapper<'a> {
    /// The vocabulary to extend, and then any others that may be drawn on.
    sources: Vec<Source<'a>>,
}

/// The vector of each reading of a batch, and the concepts of one source that are nearest to it.
struct Neighbours {
    vectors: Array2<f32>,
    concepts: Vec<Vec<ConceptId>>,
}

fn encoder_at<'a>(source: Source<'a>, depth: Depth) -> Option<&'a Encoder> {
    source.index.encoder.as_deref().filter(|encoder| encoder.is_fast() || depth.allows_slow_encoder)
}

impl<'a> Mapper<'a> {
    pub fn new(vocabulary: Source<'a>) -> Mapper<'a> {
        Mapper { sources: vec![vocabulary] }
    }

    /// Also draws on another vocabulary.
    pub fn and(mut self, other: Source<'a>) -> Mapper<'a> {
        self.sources.extend((!other.vocabulary.terms().is_empty()).then_some(other));
        self
    }

    pub fn main_source(&self) -> Source<'a> {
        self.sources[0]
    }

    /// The shipped models and lists are read when they are first used, which a quick request should not wait for.
    pub fn load_models(&self) {
        self.main_source().index.paraphrases().words();
        self.map_at(Depth::QUICK, &["high blood pressure at night"], 1, &Progress::default()).ok();
    }

    pub fn mapped_by(&self, depth: Depth) -> MappedBy {
        if encoder_at(self.main_source(), depth).is_some() { MappedBy::Encoder } else { MappedBy::Spelling }
    }

    /// The queries for phrases that come without a corpus.
    pub fn queries(&self, phrases: &[impl AsRef<str> + Sync]) -> Vec<Query> {
        let query = |phrase: &str| {
            let mut query = Query::new(Reading::new(phrase, Rewrite::None), self.main_source());
            query.add_guesses(self.main_source(), true);
            query
        };
        phrases.par_iter().map(|phrase| query(phrase.as_ref())).collect()
    }

    /// Maps phrases that come without a corpus, each to at most `limit` concepts.
    pub fn map(
        &self,
        phrases: &[impl AsRef<str> + Sync],
        limit: usize,
        progress: &Progress,
    ) -> anyhow::Result<Vec<Mapped>> {
        self.map_at(Depth::THOROUGH, phrases, limit, progress)
    }

    /// The same, with a search that goes only so far.
    pub fn map_at(
        &self,
        depth: Depth,
        phrases: &[impl AsRef<str> + Sync],
        limit: usize,
        progress: &Progress,
    ) -> anyhow::Result<Vec<Mapped>> {
        let queries = self.queries(phrases);
        let mapped_by = self.mapped_by(depth);
        self.search(&queries, depth, progress, |at, candidates| {
            Calibration::shipped().conclude(&queries[at], &candidates, mapped_by, limit)
        })
    }

    /// Finds each query's candidates, and returns what `conclude` makes of the query's place and its candidates.
    pub fn search<T: Send>(
        &self,
        queries: &[Query],
        depth: Depth,
        progress: &Progress,
        conclude: impl Fn(usize, Vec<Candidate<'a>>) -> T + Sync,
    ) -> anyhow::Result<Vec<T>> {
        let mut results = Vec::with_capacity(queries.len());
        for batch in queries.chunks(BATCH) {
            let mut wordings = Vec::new();
            let mut first_readings = Vec::new();
            for query in batch {
                first_readings.push(wordings.len());
                wordings.extend(query.readings.iter().map(Reading::wording));
            }
            let neighbours = self.sources.iter().map(|&source| self.neighbours(source, &wordings, depth, progress));
            let neighbours = neighbours.collect::<anyhow::Result<Vec<_>>>()?;
            let done = results.len();
            let concluded = batch.par_iter().zip(first_readings).enumerate().map(|(at, (query, first_reading))| {
                progress
                    .check()
                    .map(|()| conclude(done + at, self.candidates(query, first_reading, &neighbours, depth)))
            });
            results.extend(concluded.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(results)
    }

    fn neighbours(
        &self,
        source: Source,
        wordings: &[Wording],
        depth: Depth,
        progress: &Progress,
    ) -> anyhow::Result<Option<Neighbours>> {
        // One calibration weighs all of a query's candidates, so either every source has vectors or none has.
        let Some(encoder) = encoder_at(self.main_source(), depth).and(encoder_at(source, depth)) else {
            return Ok(None);
        };
        let vectors = encoder.encode(wordings, progress)?;
        let blocks: Vec<_> = vectors.axis_chunks_iter(Axis(0), BLOCK).collect();
        let nearest = |block| source.index.nearest_concepts(block, depth.compared_by_meaning, depth.kept_by_meaning);
        let concepts = blocks.into_par_iter().flat_map_iter(nearest).collect();
        Ok(Some(Neighbours { vectors, concepts }))
    }

    /// One candidate for each concept, most similar first.
    fn candidates(
        &self,
        query: &Query,
        first_reading: usize,
        neighbours: &[Option<Neighbours>],
        depth: Depth,
    ) -> Vec<Candidate<'a>> {
        let typed = query.typed();
        let unknown_word = UnknownWord::find(&typed.key, &self.sources);
        let mut candidates = Vec::new();
        for (reading, place) in
            query.readings.iter().zip(first_reading..).filter(|(reading, _)| !reading.key.is_empty())
        {
            let words = AnalysedKey::new(&reading.key);
            for (number, (&source, neighbours)) in self.sources.iter().zip(neighbours).enumerate() {
                let vector = neighbours.as_ref().map(|neighbours| Probe::new(row(&neighbours.vectors, place)));
                let by_meaning = neighbours.as_ref().map(|neighbours| &neighbours.concepts[place][..]);
                let known_hits = reading.hits.as_deref().filter(|_| number == 0);
                let comparison = Comparison { source, typed, unknown_word, reading, words: &words, vector };
                for lead in retrieval::leads(source, reading, by_meaning, known_hits, depth) {
                    if let Some(candidate) = comparison.candidate(&lead) {
                        keep_stronger(&mut candidates, self.in_main_vocabulary(candidate));
                    }
                }
            }
        }
        let vocabulary = self.main_source().vocabulary;
        for phrase in [typed].into_iter().chain(&query.with_dose) {
            let family = Family::of_key(&phrase.key);
            candidates.retain(|candidate| {
                candidate.term.is_local || !vocabulary.forbids(&phrase.text, family, &candidate.concept.cui)
            });
        }
        favour_first_senses(&mut candidates);
        measure_leads(&mut candidates);
        candidates
    }

    /// A concept that the main vocabulary has goes by its names there, whichever source led to it.
    fn in_main_vocabulary(&self, candidate: Candidate<'a>) -> Candidate<'a> {
        let Source { vocabulary, index } = self.main_source();
        if std::ptr::eq(candidate.vocabulary, vocabulary) {
            return candidate;
        }
        match vocabulary.find_concept(&candidate.concept.cui).filter(|&id| index.concept(id).terms > 0) {
            Some(id) => Candidate { vocabulary, id, concept: vocabulary.concept(id), ..candidate },
            None => candidate,
        }
    }
}

fn keep_stronger<'a>(candidates: &mut Vec<Candidate<'a>>, new: Candidate<'a>) {
    let Some(kept) = candidates.iter_mut().find(|kept| std::ptr::eq(kept.concept, new.concept)) else {
        return candidates.push(new);
    };
    let is_attested = kept.is_attested || new.is_attested;
    let is_qualified_name = kept.is_qualified_name || new.is_qualified_name;
    let likeness = kept.features.likeness.or_nearer(new.features.likeness);
    if new.strength() > kept.strength() {
        *kept = new;
    }
    kept.is_attested = is_attested;
    kept.is_qualified_name = is_qualified_name;
    kept.features.likeness = likeness;
}

/// A concept's popularity says little about how often a short form means it: `abs` are seldom antibiotics. So the order
/// of the shipped senses counts too, which is the order in which they were found.
fn favour_first_senses(candidates: &mut [Candidate]) {
    /// About the lead that seven times the popularity gives.
    const LATER_SENSE: f32 = 2.0;
    let is_short_form = |candidate: &&mut Candidate| candidate.listing.is_some_and(Listing::is_abbreviation);
    let senses = candidates.iter_mut().filter(is_short_form).filter(|candidate| candidate.is_shipped_sense);
    senses.skip(1).for_each(|later| later.evidence -= LATER_SENSE);
}

fn measure_leads(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| b.features.similarity().total_cmp(&a.features.similarity()));
    let [best, second] = [0, 1].map(|place| candidates.get(place).map(|candidate| candidate.features.similarity()));
    let most_alike = candidates.iter().map(|candidate| candidate.features.likeness.similarity).fold(0.0, f32::max);
    for (place, candidate) in candidates.iter_mut().enumerate() {
        let own = candidate.features.similarity();
        candidate.features.lead = own - if place == 0 { second } else { best }.unwrap_or(own);
        candidate.features.letters_behind = most_alike - candidate.features.likeness.similarity;
    }
}
