//! The one assembly of a job. The server's workers, the command line and the Spark driver all run it.

use std::sync::Arc;

use super::mining::{Corpus, PhraseTable};
use super::ranking::default::prior::Prior;
use super::ranking::{Decision, Knowledge, RankingContext};
use super::suggestions::References;
use crate::ml::encoder::Encoder;
use crate::vocabulary::Vocabulary;

/// What a job knows before it reads its corpus.
pub struct Pipeline<'a> {
    /// The vocabulary to extend.
    pub vocabulary: &'a Vocabulary,
    /// Its master votes, oldest first.
    pub decisions: &'a [Decision],
    pub encoder: Option<Arc<Encoder>>,
    /// One to use in place of the shipped prior.
    pub own_prior: Option<Prior>,
}

impl Pipeline<'_> {
    /// Finds the corpus's phrases, keeps what bears on them of the references, and hands all that to `work`: which
    /// is [`MiningResult::of`](super::suggestions::MiningResult::of), an
    /// [`Experiment`](super::evaluation::Experiment) or a trainer.
    pub fn run<T>(
        &self,
        corpus: &Corpus,
        read_references: impl FnOnce(&mut References) -> anyhow::Result<()>,
        work: impl FnOnce(&RankingContext) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let table = PhraseTable::mine(corpus, self.vocabulary)?;
        let mut references = References::for_table(&table);
        read_references(&mut references)?;
        let references = references.finish(self.vocabulary);
        let knowledge = Knowledge {
            decisions: self.decisions,
            encoder: self.encoder.as_ref(),
            own_prior: self.own_prior.as_ref(),
            ..Knowledge::new(self.vocabulary, &references)
        };
        work(&RankingContext::new(corpus, &table, knowledge))
    }
}
