//! Counts some phrases so that no word counts twice: of those that overlap, the first, and then the longest.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Corpus, PhraseId, PhraseTable, Round, Shard, Trie};

#[derive(Serialize, Deserialize)]
pub struct CountMentions<'a> {
    trie: Cow<'a, Trie>,
    wanted: HashSet<u32>,
}

impl Round for CountMentions<'_> {
    const NAME: &'static str = "count mentions";
    type Total = HashMap<u32, u64>;

    fn run(&self, shard: &Shard) -> Self::Total {
        let mut counts = Self::Total::default();
        self.trie.occurrences(shard, |_, found| {
            let mut end = 0;
            for from_one_start in found.chunk_by(|a, b| a.start == b.start) {
                let longest = from_one_start.iter().rfind(|found| self.wanted.contains(&found.phrase));
                if let Some(mention) = longest.filter(|longest| longest.start >= end) {
                    *counts.entry(mention.phrase).or_default() += 1;
                    end = mention.end;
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

/// How often each of some phrases is mentioned.
pub fn mentions(corpus: &Corpus, table: &PhraseTable, ids: &[PhraseId]) -> anyhow::Result<Vec<u64>> {
    let wanted = ids.iter().map(|&id| id as u32).collect();
    let counts = corpus.run(&CountMentions { trie: Cow::Borrowed(&table.trie), wanted })?;
    Ok(ids.iter().map(|&id| counts.get(&(id as u32)).copied().unwrap_or(0)).collect())
}
