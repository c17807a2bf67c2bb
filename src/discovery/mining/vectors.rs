//! A vector for each phrase from the words around it: positive pointwise mutual information, reduced by an SVD.

use std::borrow::Cow;

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::sketch::merge_maps;
use super::trie::NONE;
use super::{Corpus, PhraseTable, Round, Shard, Trie};
use crate::ml::algebra::{eigen, fill_rows, normalise, row};
use crate::ml::mix;

pub const DIMENSIONS: usize = 64;
/// The commonest words count as the word just before and as the word just after; the commonest content words also
/// count anywhere in the window.
const ADJACENT_WORDS: usize = 1500;
const WINDOW_WORDS: usize = 5000;
const WINDOW: usize = 4;
const CONTEXT_BITS: u32 = 13;
/// Rarer phrases than these take the mean of their words' vectors.
const MAX_ROWS: usize = 100_000;
/// About this many uses of each phrase are sampled, so the work does not grow with the corpus.
const USES_SAMPLED: u64 = 200;
/// The axes are fitted to this many of the commonest phrases.
const ROWS_FITTED: usize = 16_000;
const POWER_ITERATIONS: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct SampleContexts<'a> {
    trie: Cow<'a, Trie>,
    /// For each phrase, its row or [`NONE`], and how many uses it has to be sampled from.
    rows: Vec<(u32, u32)>,
    /// For each word, its number as an adjacent word and as a word of the window, or [`NONE`].
    contexts: Vec<[u32; 2]>,
    /// Whether copies of a sentence were kept. They are all drawn or none, so they count once here.
    has_copies: bool,
}

/// Pairs of a row and a context, packed, in any order.
#[derive(Default, Serialize, Deserialize)]
pub struct Sample {
    pairs: Vec<u32>,
    /// The pairs of each use that may recur, by its hash.
    once: foldhash::HashMap<u64, Vec<u32>>,
}

impl Round for SampleContexts<'_> {
    const NAME: &'static str = "sample contexts";
    type Total = Sample;

    fn run(&self, shard: &Shard) -> Sample {
        let mut sample = Sample::default();
        self.trie.occurrences(shard, |walk, found| {
            let context = |at: usize, kind: usize| {
                let word = walk.words.get(at).filter(|&&word| word != NONE)?;
                Some(self.contexts[*word as usize][kind]).filter(|&number| number != NONE)
            };
            for found in found {
                let ((row, frequency), span) = (self.rows[found.phrase as usize], found.span());
                let draw = mix(walk.hash, u64::from(found.start) << 32 | u64::from(row));
                if row == NONE || draw % u64::from(frequency) >= USES_SAMPLED {
                    continue;
                }
                let window = (span.start.saturating_sub(WINDOW)..span.start).chain(span.end..span.end + WINDOW);
                let before = context(span.start.wrapping_sub(1), 0).map(|number| number + WINDOW_WORDS as u32);
                let after = context(span.end, 0).map(|number| number + (WINDOW_WORDS + ADJACENT_WORDS) as u32);
                let contexts = window.filter_map(|at| context(at, 1)).chain(before).chain(after);
                let pairs = contexts.map(|context| row << CONTEXT_BITS | context);
                match self.has_copies {
                    true => keep_least(sample.once.entry(draw).or_default(), pairs.collect()),
                    false => sample.pairs.extend(pairs),
                }
            }
        });
        sample
    }

    fn merge(total: &mut Sample, part: Sample) {
        total.pairs.extend(part.pairs);
        merge_maps(&mut total.once, part.once, keep_least);
    }

    fn bytes(total: &Sample) -> usize {
        total.pairs.capacity() * 12 + total.once.capacity() * 160
    }
}

/// Copies may differ in their punctuation, and the choice among them must not depend on their order.
fn keep_least(kept: &mut Vec<u32>, other: Vec<u32>) {
    if kept.is_empty() || !other.is_empty() && other < *kept {
        *kept = other;
    }
}

type SparseRow = Vec<(u32, f32)>;

/// Each item's place by falling count, or [`NONE`] if it has no count or comes after the first `most`.
fn places(counts: impl Iterator<Item = u32>, most: usize) -> Vec<u32> {
    let mut order: Vec<_> = counts.map(std::cmp::Reverse).zip(0..).collect();
    let mut places = vec![NONE; order.len()];
    order.sort_unstable();
    order
        .iter()
        .take_while(|(count, _)| count.0 > 0)
        .zip(0..most as u32)
        .for_each(|(&(_, at), place)| places[at] = place);
    places
}

fn mutual_information(mut pairs: Vec<u32>, rows: usize) -> Vec<SparseRow> {
    let context = |pair: u32| pair & ((1 << CONTEXT_BITS) - 1);
    pairs.par_sort_unstable();
    // Smoothing keeps rare contexts from looking the most telling.
    let mut expected = vec![0.0f64; 1 << CONTEXT_BITS];
    pairs.iter().for_each(|&pair| expected[context(pair) as usize] += 1.0);
    expected.iter_mut().for_each(|count| *count = count.powf(0.75));
    let total: f64 = expected.iter().sum();
    let of_row = |row: u32| {
        let start = |row| pairs.partition_point(|pair| pair >> CONTEXT_BITS < row);
        let own = &pairs[start(row)..start(row + 1)];
        let information = |same: &[u32]| {
            let ratio = same.len() as f64 / own.len() as f64 * total / expected[context(same[0]) as usize];
            (ratio > 1.0).then(|| (context(same[0]), (ratio as f32).ln()))
        };
        let mut row: SparseRow = own.chunk_by(|a, b| a == b).filter_map(information).collect();
        let length = row.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
        row.iter_mut().for_each(|(_, value)| *value /= length);
        row
    };
    (0..rows as u32).into_par_iter().map(of_row).collect()
}

fn multiply(sparse: &[SparseRow], dense: &Array2<f32>) -> Array2<f32> {
    fill_rows(sparse.len(), DIMENSIONS, |at, sum| {
        for &(column, weight) in &sparse[at] {
            sum.iter_mut().zip(row(dense, column as usize)).for_each(|(sum, value)| *sum += weight * value);
        }
    })
}

/// The rotation onto a matrix's singular vectors, each scaled by its singular value to the given power.
fn rescaling(matrix: &Array2<f32>, power: f32) -> anyhow::Result<Array2<f32>> {
    let (squares, vectors) = eigen(matrix.t().dot(matrix).view())?;
    Ok(vectors * squares.mapv(|square| if square > squares[0] * 1e-6 { square.powf(power / 2.0) } else { 0.0 }))
}

/// The matrix that takes a row of contexts to its vector, by subspace iteration.
fn axes(rows: &[SparseRow]) -> anyhow::Result<Array2<f32>> {
    let mut columns = vec![SparseRow::new(); 1 << CONTEXT_BITS];
    for (row, at) in rows.iter().zip(0..) {
        row.iter().for_each(|&(column, value)| columns[column as usize].push((at, value)));
    }
    let times = |a: &Array2<f32>, b: Array2<f32>| a.dot(&b).as_standard_layout().into_owned();
    let random_sign = |(row, column)| if mix(row as u64, column as u64) >> 63 == 0 { 1.0 } else { -1.0 };
    let mut axes = Array2::from_shape_fn((columns.len(), DIMENSIONS), random_sign);
    for _ in 0..POWER_ITERATIONS {
        axes = multiply(&columns, &multiply(rows, &axes));
        axes = times(&axes, rescaling(&axes, -1.0)?);
    }
    Ok(times(&axes, rescaling(&multiply(rows, &axes), -0.5)?))
}

/// A row of length one for each phrase, the most telling dimensions first.
pub(super) fn compute(corpus: &Corpus, table: &PhraseTable) -> anyhow::Result<Array2<f32>> {
    let rows = places(table.phrases.iter().map(|phrase| phrase.frequency()), MAX_ROWS);
    let alone = |word: u32| table.find(&[word]);
    let as_content = (0..table.bases.len() as u32).map(|word| alone(word).map_or(0, |id| table[id].frequency()));
    let contexts =
        places(table.word_counts.iter().copied(), ADJACENT_WORDS).into_iter().zip(places(as_content, WINDOW_WORDS));
    let has_copies = corpus.has_queries() || corpus.parameters.keep_duplicates;
    let uses = table
        .phrases
        .iter()
        .map(|phrase| if has_copies { phrase.evidence.distinct_contexts() } else { phrase.frequency() });
    let Sample { mut pairs, once } = corpus.run(&SampleContexts {
        trie: Cow::Borrowed(&table.trie),
        rows: rows.iter().copied().zip(uses).collect(),
        contexts: contexts.map(<[u32; 2]>::from).collect(),
        has_copies,
    })?;
    pairs.extend(once.into_values().flatten());
    let sparse = mutual_information(pairs, rows.len().min(MAX_ROWS));
    corpus.progress.check()?;
    let mut dense = multiply(&sparse, &axes(&sparse[..sparse.len().min(ROWS_FITTED)])?);
    // What all phrases have in common says nothing of any.
    if let Some(mean) = dense.mean_axis(Axis(0)) {
        dense -= &mean;
    }
    Ok(fill_rows(rows.len(), DIMENSIONS, |id, vector| {
        let words = table[id].words.iter().filter_map(|&word| alone(word)).filter(|_| rows[id] == NONE);
        for source in words.chain([id]).filter(|&source| rows[source] != NONE) {
            vector.iter_mut().zip(row(&dense, rows[source] as usize)).for_each(|(sum, value)| *sum += value);
        }
        normalise(vector);
    }))
}
