//! Frequency-conserving counts (Mujib et al. 2018): how often a phrase comes out whole when each boundary between
//! words is cut with chance q. Stop words are ordinary words here, and punctuation bounds a sentence.

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::counting::Tally;
use super::{Corpus, Spans, Trie, count_phrases};

/// The hashes of a phrase's base forms, and its frequency.
pub type Partition = (SmallVec<[u64; 6]>, f64);

/// The sum of q^(2 − b) (1 − q)^(words − 1) over a phrase's uses, tallied by the b boundaries that each shares with its
/// sentence.
pub fn partition_frequency(words: usize, tally: &Tally, q: f64) -> f64 {
    let [inside, at_one_end, whole] = tally.map(f64::from);
    (inside * q * q + at_one_end * q + whole) * (1.0 - q).powi(words as i32 - 1)
}

pub(super) fn compute(corpus: &Corpus) -> anyhow::Result<Vec<Partition>> {
    let counts = count_phrases(corpus, Trie::default(), Spans::All)?;
    let hashes: Vec<u64> = counts.bases.iter().map(|base| xxh3_64(base.as_bytes())).collect();
    let partition = |(words, tally): &(SmallVec<[u32; 5]>, Tally)| {
        (
            words.iter().map(|&word| hashes[word as usize]).collect(),
            partition_frequency(words.len(), tally, corpus.parameters.q),
        )
    };
    Ok(counts.sequences.iter().map(partition).collect())
}
