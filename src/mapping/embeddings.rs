//! The encoder's vectors of a vocabulary's names, and the search among them.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::{Match, NAMES, Query, paraphrases};
use crate::ml::algebra::{dot, row};
use crate::ml::encoder::Encoder;
use crate::progress::{Progress, Stage};
use crate::vocabulary::{Hit, NameId, Vocabulary};

/// A vocabulary with more names than this is not encoded whole, and nor is any reference.
const MAX_NAMES: usize = 400_000;
/// Of those, only the names that are spelled most like a query are encoded.
const SHORTLIST: usize = 4;

pub struct TermEmbeddings {
    pub encoder: Arc<Encoder>,
    /// In the order of the mapper's sources, a row for each name.
    whole: [Option<Array2<f32>>; 3],
}

/// What the encoder reads for a name: its first row's spelling.
fn spelling(source: &Vocabulary, name: NameId) -> String {
    source.named(name).next().map(|term| term.text.to_lowercase()).unwrap_or_default()
}

/// For each query, the rows nearest to it.
fn nearest(rows: &Array2<f32>, queries: ArrayView2<f32>) -> Vec<Vec<NameId>> {
    /// Rows are taken in blocks whose products stay in the cache.
    const BLOCK: usize = 2048;
    let mut best = vec![Vec::<(f32, u32)>::new(); queries.nrows()];
    for (block, first) in rows.axis_chunks_iter(Axis(0), BLOCK).zip((0..).step_by(BLOCK)) {
        for (products, best) in queries.dot(&block.t()).rows().into_iter().zip(&mut best) {
            let floor = best.get(NAMES - 1).map_or(f32::MIN, |&(product, _)| product);
            best.extend(products.iter().copied().zip(first..).filter(|&(product, _)| product > floor));
            best.sort_by(|a, b| b.0.total_cmp(&a.0));
            best.truncate(NAMES);
        }
    }
    best.into_iter().map(|best| best.into_iter().map(|(_, name)| NameId(name)).collect()).collect()
}

impl TermEmbeddings {
    /// Encodes those of the vocabulary's names whose vectors have not been kept.
    pub fn of(vocabulary: &Vocabulary, encoder: Arc<Encoder>, progress: &Progress) -> anyhow::Result<TermEmbeddings> {
        progress.enter(Stage::Encoding)?;
        let encode = |source: &Vocabulary| {
            let names = Some(source.spelling().names()).filter(|names| names.len() <= MAX_NAMES);
            names
                .map(|names| {
                    encoder.encode_and_keep(&names.map(|name| spelling(source, name)).collect::<Vec<_>>(), progress)
                })
                .transpose()
        };
        Ok(TermEmbeddings { whole: [encode(vocabulary)?, None, encode(paraphrases())?], encoder })
    }

    /// Adds the names that are nearest in meaning to each query's hits by spelling, and measures all of them both ways.
    pub(super) fn compare(
        &self,
        place: usize,
        source: &Vocabulary,
        queries: &[Query],
        vectors: &Array2<f32>,
        mut hits: Vec<Vec<Hit>>,
        progress: &Progress,
    ) -> anyhow::Result<Vec<Vec<Match>>> {
        let measure = |hits: &[Vec<Hit>], rows: &Array2<f32>, row_of: &dyn Fn(NameId) -> usize| {
            let measure =
                |at, &hit: &Hit| Match { hit, meaning: Some(dot(row(vectors, at), row(rows, row_of(hit.name)))) };
            hits.iter().enumerate().map(|(at, hits)| hits.iter().map(|hit| measure(at, hit)).collect()).collect()
        };
        let Some(rows) = &self.whole[place] else {
            hits.iter_mut().for_each(|hits| hits.truncate(SHORTLIST));
            let mut names: Vec<NameId> = hits.iter().flatten().map(|hit| hit.name).collect();
            names.sort_unstable();
            names.dedup();
            // Which names were shortlisted would tell of the phrases, so their vectors are not kept.
            let rows =
                self.encoder.encode(&names.iter().map(|&name| spelling(source, name)).collect::<Vec<_>>(), progress)?;
            return Ok(measure(&hits, &rows, &|name| names.partition_point(|&other| other < name)));
        };
        let batch = queries.len().div_ceil(rayon::current_num_threads()).clamp(1, 256);
        let batches: Vec<_> = vectors.axis_chunks_iter(Axis(0), batch).collect();
        let found = batches
            .into_par_iter()
            .map(|batch| progress.check().map(|()| nearest(rows, batch)))
            .collect::<Result<Vec<_>, _>>()?;
        for ((query, hits), names) in queries.iter().zip(&mut hits).zip(found.into_iter().flatten()) {
            let more =
                names.into_iter().filter(|&name| !query.key.is_empty() && hits.iter().all(|hit| hit.name != name));
            hits.extend(source.spelling().similarities(&query.key, more));
        }
        Ok(measure(&hits, rows, &|name| name.0 as usize))
    }
}
