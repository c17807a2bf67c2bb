//! The built-in encoder. A phrase's vector is the sum of its words' vectors, so word order is lost.
//!
//! A word's vector is its own row of a table, if it has one, plus the rows of its runs of letters, as in fastText. So
//! a misspelled or new word lands near the words that it looks like. `training::encoder` makes the table.

use std::sync::LazyLock;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::Wording;
use crate::ml::algebra::dot;
use crate::ml::{ByteVectors, model_file, quantise};

pub(crate) const SHIPPED: &[u8] = include_bytes!("../../../assets/models/encoder.bin");

pub const DIMENSIONS: usize = 128;
/// Runs of letters are hashed into the table's first rows.
pub const BUCKETS: usize = 1 << 14;
const RUN_LENGTHS: std::ops::RangeInclusive<usize> = 3..=5;
/// The rest of a longer word is ignored.
const MAX_WORD_BYTES: usize = 40;
/// Stored weights run from minus this to this. Finer steps make a larger file, and no better encoder.
const MAX_STORED_WEIGHT: i8 = 15;

pub type Vector = [f32; DIMENSIONS];

#[derive(Serialize, Deserialize)]
struct Table {
    /// The words whose rows follow the buckets.
    words: Vec<Box<str>>,
    /// The length of each of those words' whole vectors.
    lengths: Vec<f32>,
    /// What one step of each row's weights is worth.
    steps: Vec<f32>,
    weights: Vec<i8>,
}

pub struct StaticEncoder {
    table: Table,
    places: HashMap<Box<str>, usize>,
}

/// The rows that add up to a word's vector, each with its share. `own_row` counts from the first row after the buckets.
pub fn rows_of(word: &str, own_row: Option<usize>) -> impl Iterator<Item = (usize, f32)> + use<> {
    let padded: SmallVec<[u8; 48]> =
        [b'<'].into_iter().chain(word.bytes().take(MAX_WORD_BYTES)).chain([b'>']).collect();
    let runs = RUN_LENGTHS.flat_map(|length| padded.windows(length));
    let buckets: SmallVec<[usize; 32]> = runs.map(|run| xxh3_64(run) as usize % BUCKETS).collect();
    // So that long words and short ones get vectors of about one length.
    let share = (buckets.len() as f32).sqrt().recip();
    buckets.into_iter().map(move |bucket| (bucket, share)).chain(own_row.map(|row| (BUCKETS + row, 1.0)))
}

impl StaticEncoder {
    pub fn shipped() -> &'static StaticEncoder {
        static ENCODER: LazyLock<StaticEncoder> =
            LazyLock::new(|| StaticEncoder::of(model_file::unpack(SHIPPED).expect("the shipped encoder is valid")));
        &ENCODER
    }

    fn of(table: Table) -> StaticEncoder {
        StaticEncoder { places: table.words.iter().cloned().zip(0..).collect(), table }
    }

    /// Rounds a trained table, which has the buckets' rows and then the words'.
    pub fn new(words: Vec<Box<str>>, trained: &[f32]) -> StaticEncoder {
        let mut weights = vec![0; trained.len()];
        let rows = trained.chunks(DIMENSIONS).zip(weights.chunks_mut(DIMENSIONS));
        let steps = rows.map(|(row, rounded)| quantise(row, MAX_STORED_WEIGHT, rounded)).collect();
        let mut encoder = StaticEncoder::of(Table { words, lengths: Vec::new(), steps, weights });
        let vectors = encoder.table.words.iter().map(|word| encoder.word_vector(word));
        encoder.table.lengths = vectors.map(|vector| dot(&vector, &vector).sqrt()).collect();
        encoder
    }

    pub fn to_file(&self) -> anyhow::Result<Vec<u8>> {
        model_file::pack(&self.table)
    }

    /// How much a word counts in a phrase, around one: `feel` has learnt to count for little, and `thyroid` for much.
    pub fn importance(&self, word: &str) -> Option<f32> {
        self.places.get(word).map(|&place| self.table.lengths[place])
    }

    pub fn word_vector(&self, word: &str) -> Vector {
        let mut vector = [0.0; DIMENSIONS];
        for (row, share) in rows_of(word, self.places.get(word).copied()) {
            let scale = share * self.table.steps[row];
            for (sum, &weight) in vector.iter_mut().zip(&self.table.weights[row * DIMENSIONS..][..DIMENSIONS]) {
                *sum += scale * f32::from(weight);
            }
        }
        vector
    }

    pub fn encode(&self, phrases: &[Wording]) -> ByteVectors {
        /// Within so many phrases, each distinct word's vector is made once.
        const BATCH: usize = 16_384;
        let mut rounded = vec![0; phrases.len() * DIMENSIONS];
        rounded.par_chunks_mut(BATCH * DIMENSIONS).zip(phrases.par_chunks(BATCH)).for_each(|(rounded, phrases)| {
            let mut word_vectors = HashMap::<&str, Box<Vector>>::default();
            for (rounded, phrase) in rounded.chunks_mut(DIMENSIONS).zip(phrases) {
                let mut sum = [0.0; DIMENSIONS];
                for word in phrase.key.split(' ') {
                    let vector = word_vectors.entry(word).or_insert_with(|| Box::new(self.word_vector(word)));
                    sum.iter_mut().zip(vector.iter()).for_each(|(sum, value)| *sum += value);
                }
                quantise(&sum, i8::MAX, rounded);
            }
        });
        ByteVectors::new(DIMENSIONS, rounded)
    }
}
