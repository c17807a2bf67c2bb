//! The shipped judgement of whether a curator would add a phrase. `training::prior` makes it from labelled terms.
//!
//! Two models read only the phrase: one its spelling, one its meaning. Trees then weigh their scores together with how
//! the corpus uses the phrase: first without the meaning, and again with it for the phrases that get encoded.

use std::sync::LazyLock;

use ndarray::{Array1, Array2, Axis, concatenate};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::neighbours;
use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::{RankingContext, profile};
use crate::ml::algebra::{fill_rows, row, sigmoid};
use crate::ml::encoder::Encoder;
use crate::ml::{Linear, Network, Sparse, Trees};
use crate::progress::Progress;
use crate::vocabulary::Hit;

pub(crate) const SHIPPED: &[u8] = include_bytes!("../../../../assets/models/prior.bin");
const LABELS: &str = include_str!("../../../../assets/labels/terms.tsv");
pub(super) const LEARNING_RATE: f32 = 3e-3;
pub(super) const DROPOUT: f32 = 0.2;

#[derive(Serialize, Deserialize)]
pub struct Prior {
    pub spelling: Linear,
    pub meaning: Network,
    /// The fingerprint of the encoder whose vectors `meaning` reads.
    pub encoder: u64,
    pub without_meaning: Trees,
    pub with_meaning: Trees,
    /// The labels that it was trained on, by the hash of their term's key, in order.
    pub remembered: Vec<(u64, bool)>,
}

pub struct Label {
    pub term: &'static str,
    /// The corpora that offered it for labelling, or `written`, separated by commas.
    pub sources: &'static str,
    pub is_worth_adding: bool,
}

pub fn labels() -> impl Iterator<Item = Label> {
    LABELS.lines().skip(1).filter_map(|line| {
        let [term, sources, label] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        Some(Label { term, sources, is_worth_adding: label == "1" })
    })
}

impl Prior {
    pub fn shipped() -> &'static Prior {
        static PRIOR: LazyLock<Prior> =
            LazyLock::new(|| crate::ml::model_file::unpack(SHIPPED).expect("the shipped prior is valid"));
        &PRIOR
    }

    /// The chance that a term is worth adding, from the trees' log-odds and from the term's own label, if it has one.
    pub fn worth(&self, key: &str, log_odds: f32) -> f32 {
        /// About the log-odds that a second labelling agrees with the first.
        const LABEL: f32 = 3.5;
        let label = self
            .remembered
            .binary_search_by_key(&xxh3_64(key.as_bytes()), |&(hash, _)| hash)
            .map(|at| self.remembered[at].1);
        sigmoid(label.map_or(log_odds, |is_worth_adding| log_odds / 2.0 + if is_worth_adding { LABEL } else { -LABEL }))
    }

    /// The network for an encoder. For any but the one that the prior was trained with, it is fitted now.
    pub fn meaning_for(&self, encoder: &Encoder, progress: &Progress) -> anyhow::Result<Network> {
        if encoder.fingerprint == self.encoder {
            return Ok(self.meaning.clone());
        }
        let labels: Vec<Label> = labels().collect();
        let vectors = encoder.encode_and_keep(&labels.iter().map(|label| label.term).collect::<Vec<_>>(), progress)?;
        let all: Vec<usize> = (0..labels.len()).collect();
        Ok(fit_meaning(&vectors, &all, &labels))
    }
}

/// A new network, fitted to the chosen labels' vectors.
pub fn fit_meaning(vectors: &Array2<f32>, chosen: &[usize], labels: &[Label]) -> Network {
    Network::new(vectors.ncols(), 192).fine_tune(
        vectors,
        chosen,
        |at| labels[at].is_worth_adding,
        LEARNING_RATE,
        DROPOUT,
    )
}

/// The words of a term key, its first, its last, their number, and its runs of three to five letters.
pub fn spelling_features(key: &str) -> Sparse {
    let hash = |kind: u64, text: &[u8]| xxh3_64_with_seed(text, kind) as u16;
    let (words, padded): (Vec<&[u8]>, _) = (key.split(' ').map(str::as_bytes).collect(), format!("^{key}$"));
    // Whole words count twice, or their letters would drown them.
    let mut features: Sparse = [0, 1].iter().flat_map(|&kind| words.iter().map(move |word| hash(kind, word))).collect();
    features.extend([2, 3].into_iter().flat_map(|kind| [hash(kind, words[0]), hash(kind + 2, words[words.len() - 1])]));
    features.push(hash(6, &[words.len() as u8]));
    features.extend((3..=5).flat_map(|length| padded.as_bytes().windows(length)).map(|letters| hash(7, letters)));
    features
}

/// What the trees read of some phrases, apart from the two scores of their text.
pub fn usage(context: &RankingContext, ids: &[PhraseId], spelling: &[f32]) -> anyhow::Result<Array2<f32>> {
    let (profiles, likeness, nearest) = (context.profiles()?, context.likeness()?, context.nearest()?);
    let (trend, neighbourhoods) = (
        neighbours::trend(context.table.vectors(context.corpus)?, spelling)?,
        neighbours::summarise(context, ids, spelling)?,
    );
    let mut sorted = likeness.clone();
    sorted.sort_unstable_by(f32::total_cmp);
    Ok(fill_rows(ids.len(), profile::WIDTH + 6, |at, features| {
        let id = ids[at];
        let percentile = sorted.partition_point(|&other| other < likeness[id]) as f32 / sorted.len() as f32;
        let is_other = |hit: &&Hit| {
            context.knowledge.vocabulary.named(hit.name).all(|term| term.family != context.table[id].family)
        };
        let similarity = nearest[id][0].iter().find(is_other).map_or(0.0, |hit| hit.similarity);
        features
            .copy_from_slice(&[row(profiles, id), &[percentile, similarity, trend[id]], &neighbourhoods[at]].concat());
    }))
}

pub fn with_column(matrix: &Array2<f32>, column: impl IntoIterator<Item = f32>) -> Array2<f32> {
    concatenate![Axis(1), *matrix, Array1::from_iter(column).insert_axis(Axis(1))]
}
