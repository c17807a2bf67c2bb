//! Fetches the sentences that serve as examples, for a corpus whose text is not in the store.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Corpus, PhraseId, PhraseTable, Round, Shard, Trie};

/// More tokens on each side than an example shows, so that it can tell where it was cut.
const CONTEXT: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct FetchExcerpts<'a> {
    trie: Cow<'a, Trie>,
    /// Pairs of a phrase and a document.
    wanted: HashSet<(u32, u64)>,
}

impl Round for FetchExcerpts<'_> {
    const NAME: &'static str = "fetch excerpts";
    type Total = HashMap<(u32, u64), String>;

    fn run(&self, shard: &Shard) -> Self::Total {
        let (mut excerpts, mut sentences) = (Self::Total::default(), shard.sentences.iter());
        self.trie.occurrences(shard, |walk, found| {
            let document = shard.source(sentences.next().expect("each sentence is visited once")).number;
            for found in found.iter().filter(|found| self.wanted.contains(&(found.phrase, document))) {
                let around =
                    found.span().start.saturating_sub(CONTEXT)..walk.tokens.len().min(found.span().end + CONTEXT);
                excerpts.entry((found.phrase, document)).or_insert_with(|| shard.spell(&walk.tokens[around]));
            }
        });
        excerpts
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        total.extend(part);
    }

    fn bytes(total: &Self::Total) -> usize {
        total.len() * 250
    }
}

/// The words around each of some phrases, in each of its example documents.
pub fn excerpts(corpus: &Corpus, table: &PhraseTable, ids: &[PhraseId]) -> anyhow::Result<Vec<Vec<String>>> {
    let pairs = |id: PhraseId| table[id].evidence.examples().map(move |document| (id as u32, document));
    let mut found = corpus.run(&FetchExcerpts {
        trie: Cow::Borrowed(&table.trie),
        wanted: ids.iter().flat_map(|&id| pairs(id)).collect(),
    })?;
    Ok(ids.iter().map(|&id| pairs(id).filter_map(|pair| found.remove(&pair)).collect()).collect())
}
