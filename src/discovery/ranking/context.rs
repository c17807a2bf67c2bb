//! A phrase table seen against a vocabulary: its seeds, its candidates, and what several methods compute of them.

use std::sync::{Mutex, OnceLock};

use foldhash::HashMap;
use ndarray::Array2;
use rayon::prelude::*;

use super::simiterm::{Clustering, Features};
use super::{Knowledge, internal_context, learned, profile};
use crate::discovery::mining::{Corpus, Landmark, PhraseId, PhraseTable, Surroundings, surroundings};
use crate::discovery::once::once;
use crate::ml::algebra::fill_rows;
use crate::ml::encoder::Encoder;
use crate::text::Family;
use crate::vocabulary::{Effort, Hit, Vocabulary};

/// How many similarly spelled names are kept for each phrase.
const NEAREST_NAMES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhraseClass {
    /// A term of the vocabulary.
    Seed,
    /// It only reorders a term of the vocabulary, or names a stop concept.
    Variant,
    /// Too few people use it for it to be shown.
    Private,
    Candidate,
}

pub struct RankingContext<'a> {
    pub corpus: &'a Corpus<'a>,
    pub table: &'a PhraseTable,
    pub knowledge: Knowledge<'a>,
    pub classes: Vec<PhraseClass>,
    pub seeds: Vec<PhraseId>,
    pub candidates: Vec<PhraseId>,
    /// Whether each phrase is a term of a reference vocabulary.
    pub in_references: Vec<bool>,
    surroundings: OnceLock<Vec<Surroundings>>,
    nearest: OnceLock<Vec<[Vec<Hit>; 2]>>,
    features: OnceLock<Features>,
    clustering: OnceLock<Clustering>,
    profiles: OnceLock<Array2<f32>>,
    likeness: OnceLock<Vec<f32>>,
    context_model: OnceLock<internal_context::Model>,
    /// Vectors of phrases. They live only as long as the job.
    encoded: Mutex<HashMap<String, Vec<f32>>>,
}

impl<'a> RankingContext<'a> {
    pub fn is_seed(&self, id: PhraseId) -> bool {
        self.classes[id] == PhraseClass::Seed
    }

    /// The shorter phrases inside one, apart from those of its own family.
    pub fn parts(&self, id: PhraseId) -> impl Iterator<Item = PhraseId> {
        let family: Family = self.table[id].family;
        self.table.parts(id).into_iter().filter(move |&part| self.table[part].family != family)
    }

    /// The share of a phrase's words that its longest known part has.
    pub fn known_share(&self, id: PhraseId) -> f32 {
        let seeds = self.parts(id).filter(|&part| self.is_seed(part));
        seeds.map(|seed| self.table[seed].words.len()).max().unwrap_or(0) as f32 / self.table[id].words.len() as f32
    }

    /// Computes something of every phrase on all cores, and stops early if the job is cancelled.
    pub fn map<T: Send>(&self, compute: impl Fn(PhraseId) -> T + Sync) -> anyhow::Result<Vec<T>> {
        Ok(self
            .table
            .ids()
            .into_par_iter()
            .map(|id| self.corpus.progress.check().map(|()| compute(id)))
            .collect::<Result<_, _>>()?)
    }

    /// The candidates with their scores, best first.
    pub(super) fn order(&self, scores: &[f32]) -> Vec<(PhraseId, f32)> {
        let mut order: Vec<_> = self.candidates.iter().map(|&id| (id, scores[id])).collect();
        self.sort(&mut order);
        order
    }

    /// Sorts scored phrases, best first. Ties break by term.
    pub fn sort(&self, scored: &mut [(PhraseId, f32)]) {
        let term = |id: PhraseId| (&self.table[id].term, id);
        scored.par_sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| term(a.0).cmp(&term(b.0))));
    }

    pub fn new(corpus: &'a Corpus, table: &'a PhraseTable, knowledge: Knowledge<'a>) -> RankingContext<'a> {
        let classes = table.map(|id| match &table[id] {
            phrase if knowledge.vocabulary.own_with_key(&phrase.key).next().is_some() => PhraseClass::Seed,
            phrase if knowledge.vocabulary.covers(phrase.family) => PhraseClass::Variant,
            phrase if phrase.evidence.authors() < corpus.parameters.min_authors => PhraseClass::Private,
            _ => PhraseClass::Candidate,
        });
        let with = |standing| table.ids().filter(|&id| classes[id] == standing).collect();
        let (seeds, candidates) = (with(PhraseClass::Seed), with(PhraseClass::Candidate));
        let in_references = table.map(|id| knowledge.is_in_references(&table[id].key));
        RankingContext {
            corpus,
            table,
            knowledge,
            classes,
            seeds,
            candidates,
            in_references,
            surroundings: OnceLock::new(),
            nearest: OnceLock::new(),
            features: OnceLock::new(),
            clustering: OnceLock::new(),
            profiles: OnceLock::new(),
            likeness: OnceLock::new(),
            context_model: OnceLock::new(),
            encoded: Mutex::default(),
        }
    }

    pub fn surroundings(&self) -> anyhow::Result<&Vec<Surroundings>> {
        once(&self.surroundings, || {
            let landmarks = self.map(|id| Landmark {
                family: self.table[id].family.0,
                is_seed: self.is_seed(id),
                semantic_types: self.knowledge.semantic_context(&self.table[id].key),
            })?;
            surroundings(self.corpus, self.table, &landmarks)
        })
    }

    /// For each phrase, the names spelled most like it in the vocabulary and in the references.
    pub fn nearest(&self) -> anyhow::Result<&Vec<[Vec<Hit>; 2]>> {
        once(&self.nearest, || {
            let indexes = self.knowledge.both().map(Vocabulary::spelling);
            self.map(|id| indexes.map(|index| index.search(&self.table[id].key, Effort::QUICK, NEAREST_NAMES)))
        })
    }

    pub fn features(&self) -> anyhow::Result<&Features> {
        once(&self.features, || Features::compute(self))
    }

    pub(super) fn profiles(&self) -> anyhow::Result<&Array2<f32>> {
        once(&self.profiles, || Ok(profile::compute(self)))
    }

    /// For each phrase, the log-odds that a phrase like it is a seed.
    pub(super) fn likeness(&self) -> anyhow::Result<&Vec<f32>> {
        once(&self.likeness, || learned::likeness(self))
    }

    pub(super) fn context_model(&self) -> anyhow::Result<&internal_context::Model> {
        once(&self.context_model, || internal_context::Model::fit(self))
    }

    /// The vectors of some phrases. Ranking and mapping ask for much the same ones, and each is encoded once.
    pub fn encode<'t>(&self, encoder: &Encoder, phrases: impl Iterator<Item = &'t str>) -> anyhow::Result<Array2<f32>> {
        let phrases: Vec<String> = phrases.map(str::to_lowercase).collect();
        let lock = || self.encoded.lock().expect("no thread panics while it holds the vectors");
        let mut encoded = std::mem::take(&mut *lock());
        let missing: Vec<&String> = phrases.iter().filter(|phrase| !encoded.contains_key(*phrase)).collect();
        let made = encoder.encode(&missing, self.corpus.progress)?;
        encoded.extend(missing.into_iter().cloned().zip(made.rows().into_iter().map(|row| row.to_vec())));
        let vectors = fill_rows(phrases.len(), made.ncols(), |at, row| row.copy_from_slice(&encoded[&phrases[at]]));
        *lock() = encoded;
        Ok(vectors)
    }

    pub fn clustering(&self) -> anyhow::Result<&Clustering> {
        once(&self.clustering, || Clustering::fit(self, self.features()?, self.corpus.parameters.clusters))
    }
}
