//! A phrase table seen against a vocabulary: which phrases are seeds, and which are candidates.

use rayon::prelude::*;

use super::Knowledge;
use crate::discovery::memo::Memo;
use crate::discovery::mining::{Corpus, Phrase, PhraseId, PhraseTable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhraseClass {
    /// A term of the vocabulary.
    Seed,
    /// It only reorders a term of the vocabulary, or names a stop concept.
    Variant,
    /// Too few people use it for it to be shown.
    Private,
    /// It may be suggested.
    Candidate,
}

/// All that a ranking method reads. An evaluation makes one for each fold, over the same corpus and table.
pub struct RankingContext<'a> {
    pub corpus: &'a Corpus<'a>,
    pub table: &'a PhraseTable,
    pub knowledge: Knowledge<'a>,
    /// For each phrase.
    pub classes: Vec<PhraseClass>,
    pub seeds: Vec<PhraseId>,
    pub candidates: Vec<PhraseId>,
    /// Whether each phrase is a term of a reference vocabulary.
    pub in_references: Vec<bool>,
    /// Where a method keeps what it has computed from this context, for itself and for the methods that build on it.
    pub(super) memo: Memo,
}

impl<'a> RankingContext<'a> {
    pub fn new(corpus: &'a Corpus, table: &'a PhraseTable, knowledge: Knowledge<'a>) -> RankingContext<'a> {
        let classify = |phrase: &Phrase| {
            if knowledge.vocabulary.own_with_key(&phrase.key).next().is_some() {
                PhraseClass::Seed
            } else if knowledge.vocabulary.covers(phrase.family) {
                PhraseClass::Variant
            } else if phrase.evidence.authors() < corpus.parameters.min_authors {
                PhraseClass::Private
            } else {
                PhraseClass::Candidate
            }
        };
        let classes = table.map(|id| classify(&table[id]));
        let of_class = |class| table.ids().filter(|&id| classes[id] == class).collect();
        RankingContext {
            corpus,
            table,
            knowledge,
            seeds: of_class(PhraseClass::Seed),
            candidates: of_class(PhraseClass::Candidate),
            classes,
            in_references: table.map(|id| knowledge.is_in_references(&table[id].key)),
            memo: Memo::default(),
        }
    }

    pub fn is_seed(&self, id: PhraseId) -> bool {
        self.classes[id] == PhraseClass::Seed
    }

    /// Whether readers may see a phrase. They may not see a seed that few people use, or that only a restricted source has.
    pub fn may_show(&self, id: PhraseId) -> bool {
        let phrase = &self.table[id];
        let is_open = || self.knowledge.vocabulary.own_with_key(&phrase.key).any(|term| !term.is_restricted);
        phrase.evidence.authors() >= self.corpus.parameters.min_authors && (!self.is_seed(id) || is_open())
    }

    /// Some phrases, with those that most people use first.
    pub fn by_reach(&self, is_wanted: impl Fn(PhraseId) -> bool) -> Vec<PhraseId> {
        let wanted = self.table.ids().filter(|&id| is_wanted(id));
        let mut scored: Vec<_> = wanted.map(|id| (id, self.table[id].evidence.authors() as f32)).collect();
        self.sort(&mut scored);
        scored.into_iter().map(|(id, _)| id).collect()
    }

    /// The shorter phrases inside one, apart from those of its own family.
    pub fn parts(&self, id: PhraseId) -> impl Iterator<Item = PhraseId> {
        let family = self.table[id].family;
        self.table.parts(id).into_iter().filter(move |&part| self.table[part].family != family)
    }

    /// The share of a phrase's words that its longest known part has.
    pub fn known_share(&self, id: PhraseId) -> f32 {
        let known_parts = self.parts(id).filter(|&part| self.is_seed(part));
        let longest = known_parts.map(|part| self.table[part].words.len()).max().unwrap_or(0);
        longest as f32 / self.table[id].words.len() as f32
    }

    /// Computes something of every phrase on all cores, and stops early if the job is cancelled.
    pub fn map<T: Send>(&self, compute: impl Fn(PhraseId) -> T + Sync) -> anyhow::Result<Vec<T>> {
        let unless_cancelled = |id| self.corpus.progress.check().map(|()| compute(id));
        Ok(self.table.ids().into_par_iter().map(unless_cancelled).collect::<Result<_, _>>()?)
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
}
