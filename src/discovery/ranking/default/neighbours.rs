//! Judges a phrase by the words that are used like it. That carries what is known of `metformin` over to a new drug
//! that is talked about in the same way.

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::ml::algebra::{nearest_rows, ridge_regression};
use crate::text::tagger::Tagger;

/// A phrase's neighbours are this many of the corpus's commonest words.
const NEIGHBOURS: usize = 10;
const COMMON_WORDS: usize = 2500;
/// It only keeps the regression stable where a tiny corpus leaves some dimensions empty.
const RIDGE_PENALTY: f32 = 1.0;

/// Means over the common words that are used most like a phrase.
#[derive(Default)]
pub struct Neighbourhood {
    pub score: f32,
    pub technical_share: f32,
    pub likeness: f32,
}

/// Each phrase's score as its corpus vector alone predicts it, less the mean score.
pub fn scores_from_vectors(vectors: &Array2<f32>, scores: &[f32]) -> anyhow::Result<Array1<f32>> {
    let scores = Array1::from(scores.to_vec());
    let centred = &scores - scores.mean().unwrap_or(0.0);
    let weights = ridge_regression(vectors, &centred, RIDGE_PENALTY)?;
    Ok(vectors.dot(&weights))
}

/// Whether a phrase is one word of the vocabulary that general English lacks, as most drugs' names are.
pub fn is_technical(context: &RankingContext, id: PhraseId) -> bool {
    let phrase = &context.table[id];
    context.is_seed(id) && phrase.words.len() == 1 && Tagger::shipped().general_count(&phrase.key) == 0
}

/// The neighbourhood of each of some phrases. `scores` has one for every phrase of the table.
pub fn summarise(context: &RankingContext, ids: &[PhraseId], scores: &[f32]) -> anyhow::Result<Vec<Neighbourhood>> {
    let table = context.table;
    let vectors = table.vectors(context.corpus)?;
    let mut common: Vec<PhraseId> = table.ids().filter(|&id| table[id].words.len() == 1).collect();
    common.sort_by_key(|&id| std::cmp::Reverse(table[id].frequency()));
    common.truncate(COMMON_WORDS);
    let common_vectors = vectors.select(Axis(0), &common);
    let technical: Vec<bool> = common.iter().map(|&id| is_technical(context, id)).collect();

    let of_phrase = |(&id, nearest): (&PhraseId, Vec<(f32, usize)>)| {
        let others =
            nearest.into_iter().filter(|&(_, place)| !table[id].words.contains(&table[common[place]].words[0]));
        let mut mean = Neighbourhood::default();
        for (likeness, place) in others.take(NEIGHBOURS) {
            mean.score += scores[common[place]] / NEIGHBOURS as f32;
            mean.technical_share += f32::from(technical[place]) / NEIGHBOURS as f32;
            mean.likeness += likeness / NEIGHBOURS as f32;
        }
        mean
    };
    let of_block = |ids: &[PhraseId]| {
        context.corpus.progress.check()?;
        // Its own words are among the nearest, and are passed over.
        let nearest = nearest_rows(common_vectors.view(), vectors.select(Axis(0), ids).view(), NEIGHBOURS + 2);
        Ok(ids.iter().zip(nearest).map(of_phrase).collect::<Vec<_>>())
    };
    let blocks = ids.par_chunks(128).map(of_block).collect::<anyhow::Result<Vec<_>>>()?;
    Ok(blocks.into_iter().flatten().collect())
}
