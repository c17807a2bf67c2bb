//! A phrase is judged by its nearest neighbours among the corpus's words. That carries what is known of `metformin` over to a new drug that
//! is talked about in the same way.

use ndarray::{Array1, Array2, ArrayView1, Axis};
use rayon::prelude::*;

use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::ml::algebra::eigen;
use crate::text::tagger::Tagger;

/// A phrase's kin are this many of the corpus's commonest words.
const NEIGHBOURS: usize = 10;
const COMMON_WORDS: usize = 2500;

/// How good the phrases that share each phrase's contexts look: their scores, regressed on their corpus vectors.
pub fn trend(vectors: &Array2<f32>, scores: &[f32]) -> anyhow::Result<Array1<f32>> {
    let scores = Array1::from(scores.to_vec());
    let scores = &scores - scores.mean().unwrap_or(0.0);
    let (variances, axes) = eigen(vectors.t().dot(vectors).view())?;
    Ok(vectors.dot(&axes.dot(&(scores.dot(vectors).dot(&axes) / (variances + 1.0)))))
}

/// Whether a phrase is one word of the vocabulary that general English lacks, as most drugs' names are.
pub fn is_technical(context: &RankingContext, id: PhraseId) -> bool {
    let phrase = &context.table[id];
    context.is_seed(id) && phrase.words.len() == 1 && Tagger::shipped().general_count(&phrase.key) == 0
}

/// Of the common words that are used most like each of some phrases: their mean score, the share that is technical,
/// and how alike they are.
pub fn summarise(context: &RankingContext, ids: &[PhraseId], scores: &[f32]) -> anyhow::Result<Vec<[f32; 3]>> {
    let (table, vectors) = (context.table, context.table.vectors(context.corpus)?);
    let mut words: Vec<PhraseId> = table.ids().filter(|&id| table[id].words.len() == 1).collect();
    words.sort_by_key(|&id| std::cmp::Reverse(table[id].frequency()));
    words.truncate(COMMON_WORDS);
    let common = vectors.select(Axis(0), &words);
    let marks: Vec<[f32; 2]> = words.iter().map(|&id| [scores[id], is_technical(context, id).into()]).collect();
    let of_phrase = |(&id, likenesses): (&PhraseId, ArrayView1<f32>)| {
        let mut best = [(0.0, [0.0; 2]); NEIGHBOURS];
        for (place, &likeness) in likenesses.iter().enumerate() {
            if likeness > best[NEIGHBOURS - 1].0 && !table[id].words.contains(&table[words[place]].words[0]) {
                let at = best.partition_point(|&(other, _)| other >= likeness);
                best.copy_within(at..NEIGHBOURS - 1, at + 1);
                best[at] = (likeness, marks[place]);
            }
        }
        let add = |[a, b, c]: [f32; 3], (likeness, [score, technical]): (f32, [f32; 2])| {
            [a + score, b + technical, c + likeness]
        };
        best.into_iter().fold([0.0; 3], add).map(|sum| sum / NEIGHBOURS as f32)
    };
    let of_block = |ids: &[PhraseId]| {
        context.corpus.progress.check()?;
        let likenesses = vectors.select(Axis(0), ids).dot(&common.t());
        Ok(ids.iter().zip(likenesses.rows()).map(of_phrase).collect::<Vec<_>>())
    };
    Ok(ids.par_chunks(128).map(of_block).collect::<anyhow::Result<Vec<_>>>()?.concat())
}
