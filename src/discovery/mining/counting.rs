//! Counts word sequences one length at a time. A sequence is counted only if its prefix and last word are frequent.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::shard::role;
use super::sketch::{add_counts, merge_maps, split_map};
use super::trie::{NONE, Walk, Word};
use super::{Corpus, Round, Shard, Trie};

/// Which sequences are counted, and how their uses are sorted into a [`Tally`].
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Spans {
    /// Those that start as a phrase may. A use counts under 1 if it is a phrase, else under 0.
    Phrases,
    /// All, each under the number of its ends that touch punctuation or an end of the sentence.
    All,
}

pub type Tally = [u32; 3];

impl Spans {
    #[inline]
    fn class(self, walk: &Walk, span: Range<usize>) -> usize {
        let is_boundary = |at: usize| walk.tokens.get(at).is_none_or(|token| !token.can(role::INSIDE));
        match self {
            Spans::Phrases => usize::from(walk.is_phrase(span)),
            Spans::All => usize::from(is_boundary(span.start.wrapping_sub(1))) + usize::from(is_boundary(span.end)),
        }
    }
}

/// What a round counts.
pub trait Counted: Serialize + DeserializeOwned + Sync {
    const NAME: &'static str;
    /// The memory that one key and its tally take.
    const BYTES: usize;
    type Key: Eq + std::hash::Hash + Serialize + DeserializeOwned + Send;

    fn count(&self, trie: &Trie, spans: Spans, shard: &Shard) -> HashMap<Self::Key, Tally>;
}

#[derive(Serialize, Deserialize)]
pub struct Count<'a, C> {
    trie: Cow<'a, Trie>,
    spans: Spans,
    least: u32,
    counted: C,
}

impl<C: Counted> Round for Count<'_, C> {
    const NAME: &'static str = C::NAME;
    type Total = HashMap<C::Key, Tally>;

    fn run(&self, shard: &Shard) -> Self::Total {
        self.counted.count(&self.trie, self.spans, shard)
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        merge_maps(total, part, |total, part| add_counts(total, &part));
    }

    fn prune(&self, total: &mut Self::Total) {
        total.retain(|_, tally| tally.iter().sum::<u32>() >= self.least);
    }

    fn split(total: Self::Total, parts: usize) -> Vec<Self::Total> {
        split_map(total, parts)
    }

    fn bytes(total: &Self::Total) -> usize {
        total.capacity() * C::BYTES
    }
}

#[derive(Serialize, Deserialize)]
pub struct SingleWords;

impl Counted for SingleWords {
    const NAME: &'static str = "count words";
    const BYTES: usize = 64;
    type Key = Word;

    fn count(&self, trie: &Trie, spans: Spans, shard: &Shard) -> HashMap<Word, Tally> {
        let mut tallies = HashMap::<_, Tally>::default();
        trie.walk(shard, |walk| {
            for (at, &token) in walk.tokens.iter().enumerate().filter(|(_, token)| token.can(role::INSIDE)) {
                let word = (shard.form(token).base, trie.tag_of(token));
                tallies.entry(word).or_default()[spans.class(&walk, at..at + 1)] += 1;
            }
        });
        tallies.into_iter().map(|((base, tag), tally)| ((shard.bases[base as usize].clone(), tag), tally)).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Sequences {
    length: usize,
}

impl Counted for Sequences {
    const NAME: &'static str = "count sequences";
    const BYTES: usize = 24;
    type Key = (u32, u32);

    fn count(&self, trie: &Trie, spans: Spans, shard: &Shard) -> HashMap<(u32, u32), Tally> {
        let mut tallies = HashMap::<_, Tally>::default();
        trie.walk(shard, |walk| {
            for (start, words) in walk.words.windows(self.length).enumerate() {
                let (&last, prefix) = words.split_last().expect("a window is not empty");
                if last != NONE
                    && (spans == Spans::All || walk.tokens[start].can(role::FIRST))
                    && let Some(prefix) = trie.find(prefix)
                {
                    tallies.entry((prefix, last)).or_default()[spans.class(&walk, start..start + self.length)] += 1;
                }
            }
        });
        tallies
    }
}

/// The sequences that reach `min_frequency`, numbered the same way on every run.
pub struct Counts {
    pub trie: Trie,
    /// The base form of each word.
    pub bases: Vec<Box<str>>,
    /// The words of each node of the trie, and its uses.
    pub sequences: Vec<(SmallVec<[u32; 5]>, Tally)>,
}

/// Fills an empty trie with the corpus's frequent sequences.
pub fn count_phrases(corpus: &Corpus, mut trie: Trie, spans: Spans) -> anyhow::Result<Counts> {
    fn in_order<K: Ord>(tallies: HashMap<K, Tally>) -> Vec<(K, Tally)> {
        let mut sorted = Vec::from_iter(tallies);
        sorted.sort_unstable();
        sorted
    }
    let (least, longest) = (corpus.min_frequency(), corpus.parameters.max_words);
    let (mut bases, mut sequences) = (Vec::new(), Vec::<(SmallVec<_>, _)>::new());
    for (word, tally) in
        in_order(corpus.run(&Count { trie: Cow::Borrowed(&trie), spans, least, counted: SingleWords })?)
    {
        let number = sequences.len() as u32;
        sequences.push((smallvec![number], tally));
        trie.words.insert((xxhash_rust::xxh3::xxh3_64(word.0.as_bytes()), word.1), number);
        bases.push(word.0);
    }
    for length in 2..=longest {
        let tallies = corpus.run(&Count { trie: Cow::Borrowed(&trie), spans, least, counted: Sequences { length } })?;
        for ((prefix, word), tally) in in_order(tallies) {
            trie.children.insert((prefix, word), sequences.len() as u32);
            let mut words = sequences[prefix as usize].0.clone();
            words.push(word);
            sequences.push((words, tally));
        }
        corpus.reserve(sequences.len() * 80)?;
    }
    Ok(Counts { trie, bases, sequences })
}
