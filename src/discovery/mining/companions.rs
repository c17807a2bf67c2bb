//! How often each phrase shares a sentence with each of the commonest phrases: He et al.'s bag of words.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Corpus, PhraseId, PhraseTable, Round, Shard, Trie};

/// A sentence without end would take quadratic time, so its phrases are paired in runs of this many.
const MAX_RUN: usize = 256;

#[derive(Serialize, Deserialize)]
pub struct CountCompanions<'a> {
    trie: Cow<'a, Trie>,
    columns: HashMap<u32, u16>,
}

impl Round for CountCompanions<'_> {
    const NAME: &'static str = "count companions";
    type Total = HashMap<(u32, u16), u32>;

    fn run(&self, shard: &Shard) -> Self::Total {
        let mut counts = Self::Total::default();
        self.trie.occurrences(shard, |_, found| {
            for run in found.chunks(MAX_RUN) {
                for (companion, &column) in
                    run.iter().filter_map(|&found| Some((found, self.columns.get(&found.phrase)?)))
                {
                    for own in run.iter().filter(|own| !own.overlaps(companion)) {
                        *counts.entry((own.phrase, column)).or_default() += 1;
                    }
                }
            }
        });
        counts
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        super::sketch::merge_maps(total, part, |total, part| *total += part);
    }

    fn bytes(total: &Self::Total) -> usize {
        total.capacity() * 16
    }
}

/// For each phrase, its counts by the companion's place among `columns`.
pub fn companions(corpus: &Corpus, table: &PhraseTable, columns: &[PhraseId]) -> anyhow::Result<Vec<Vec<(u16, u32)>>> {
    let round = CountCompanions {
        trie: Cow::Borrowed(&table.trie),
        columns: columns.iter().map(|&id| id as u32).zip(0..).collect(),
    };
    let mut rows = vec![Vec::new(); table.phrases.len()];
    corpus.run(&round)?.into_iter().for_each(|((id, column), count)| rows[id as usize].push((column, count)));
    Ok(rows)
}
