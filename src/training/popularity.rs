//! Counts how much some communities talk about each concept.

use std::collections::BTreeMap;

use crate::discovery::ranking::RankingContext;
use crate::discovery::suggestions::CorpusUsage;
use crate::mapping::popularity::Rates;
use crate::mapping::{ConceptIndex, Source, shipped_id};
use crate::ml::model_file;
use crate::vocabulary::ConceptId;

#[derive(Default)]
pub struct Trainer {
    /// For each CUI, the sum of the square roots of its rates. Roots keep one forum's own subject from outweighing what
    /// all of them mention.
    root_sums: BTreeMap<Box<str>, f32>,
    corpora: u32,
}

impl Trainer {
    pub fn add_corpus(&mut self, context: &RankingContext) -> anyhow::Result<()> {
        let vocabulary = context.knowledge.vocabulary;
        let index = &ConceptIndex::new(vocabulary, None, context.corpus.progress)?;
        let usage = CorpusUsage::count(context.table, Source { vocabulary, index });
        for (concept, id) in vocabulary.concepts().iter().zip((0..).map(ConceptId)) {
            let rate = usage.rate(id);
            if rate > 0.0 {
                *self.root_sums.entry(shipped_id(concept).into()).or_default() += rate.sqrt();
            }
        }
        self.corpora += 1;
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<Vec<u8>> {
        let mean = |(cui, root_sum): (Box<str>, f32)| (cui, (root_sum / self.corpora as f32).powi(2));
        model_file::pack(&self.root_sums.into_iter().map(mean).collect::<Rates>())
    }
}
