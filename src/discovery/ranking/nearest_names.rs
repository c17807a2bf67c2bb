//! The known terms that are spelled most like each phrase. Two methods and the mapper read them.

use super::RankingContext;
use crate::discovery::mining::PhraseId;
use crate::vocabulary::{Effort, Hit, Vocabulary};

/// A few are of the phrase's own family, or from a reference, and some must be left without those.
const KEPT: usize = 6;

/// For each phrase, nearest first: those in the vocabulary, and those in the job's references.
pub struct NearestNames(Vec<[Vec<Hit>; 2]>);

impl NearestNames {
    pub fn of<'a>(context: &'a RankingContext) -> anyhow::Result<&'a NearestNames> {
        context.memo.get_or_compute(|| {
            let indexes = context.knowledge.both().map(Vocabulary::spelling);
            let search = |id: PhraseId| indexes.map(|index| index.search(&context.table[id].key, Effort::QUICK, KEPT));
            context.map(search).map(NearestNames)
        })
    }

    pub fn in_vocabulary(&self, id: PhraseId) -> &[Hit] {
        &self.0[id][0]
    }

    pub fn in_references(&self, id: PhraseId) -> &[Hit] {
        &self.0[id][1]
    }
}
