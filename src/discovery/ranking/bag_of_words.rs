//! He et al.'s bag-of-words baseline: simiTerm's clustering, on principal components of the terms that share a sentence.

use ndarray::{Array1, Array2};
use rayon::prelude::*;

use super::simiterm::{Clustering, Space, by_nearness};
use super::{Ranker, RankingContext, Scores};
use crate::discovery::mining::{Corpus, PhraseId, PhraseTable, companions};
use crate::ml::algebra::{Pca, fill_rows, row};

/// The paper takes every term above a frequency of 100. We take the commonest terms, so that the PCA stays small and
/// a small corpus has any.
const COLUMNS: usize = 500;
const VARIANCE_KEPT: f32 = 0.95;
const ROWS_FITTED: usize = 20_000;
const ROWS_A_PART: usize = 2048;

pub struct BagOfWords;

/// Each phrase's bag of words, on its principal components.
struct Bags(Array2<f32>);

impl Space for Bags {
    fn dimensions(&self) -> usize {
        self.0.ncols()
    }

    fn fill(&self, id: PhraseId, vector: &mut [f32]) {
        vector.copy_from_slice(row(&self.0, id));
    }
}

/// How many of the first components explain [`VARIANCE_KEPT`].
fn components_needed(variances: &Array1<f32>) -> usize {
    let wanted = variances.sum() * VARIANCE_KEPT;
    let mut explained = 0.0;
    let mut count = 0;
    while count < variances.len() && explained < wanted {
        explained += variances[count];
        count += 1;
    }
    count.max(1)
}

fn components(corpus: &Corpus, table: &PhraseTable) -> anyhow::Result<Array2<f32>> {
    let mut commonest: Vec<PhraseId> = table.ids().collect();
    commonest.sort_by_key(|&id| std::cmp::Reverse(table[id].frequency()));
    let columns = &commonest[..commonest.len().min(COLUMNS)];
    let counts = companions(corpus, table, columns)?;
    let bags = |ids: &[PhraseId]| {
        fill_rows(ids.len(), columns.len(), |at, bag| {
            let uses = table[ids[at]].frequency() as f32;
            counts[ids[at]].iter().for_each(|&(column, count)| bag[usize::from(column)] = count as f32 / uses);
        })
    };
    let pca = Pca::fit(bags(&commonest[..commonest.len().min(ROWS_FITTED)]).view())?;
    let kept = components_needed(&pca.variances);
    let all: Vec<PhraseId> = table.ids().collect();
    let parts: Vec<_> = all.par_chunks(ROWS_A_PART).map(|ids| pca.project(bags(ids).view(), kept)).collect();
    Ok(fill_rows(all.len(), kept, |id, vector| {
        vector.iter_mut().zip(parts[id / ROWS_A_PART].row(id % ROWS_A_PART)).for_each(|(to, from)| *to = *from)
    }))
}

impl Ranker for BagOfWords {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        let space = context.table.memo.get_or_compute(|| components(context.corpus, context.table).map(Bags))?;
        Ok(by_nearness(context, &Clustering::fit(context, space, context.corpus.parameters.clusters)?).into())
    }
}
