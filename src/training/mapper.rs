//! Fits the mapper's calibration to labelled pairs of a phrase and a concept.

use ndarray::Array2;

use crate::mapping::calibration::{Calibration, MATCH_FEATURES};
use crate::mapping::{Mapper, TermEmbeddings};
use crate::ml::Network;
use crate::progress::Progress;
use crate::vocabulary::Vocabulary;

/// Each row has a phrase, the CUIs that are right for it, and those that were judged wrong.
const LABELS: &str = include_str!("../../assets/labels/mappings.tsv");

fn fit(mapper: Mapper, progress: &Progress) -> anyhow::Result<Network> {
    let rows: Vec<Vec<&str>> = LABELS.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let phrases: Vec<&str> = rows.iter().map(|row| row[0]).collect();
    let (mut features, mut labels) = (Vec::new(), Vec::new());
    for (row, candidates) in rows.iter().zip(mapper.candidates_of(&phrases, progress)?) {
        for (place, candidate) in candidates.into_iter().enumerate() {
            let is_among = |column: usize| row[column].split(' ').any(|cui| *cui == *candidate.concept.cui);
            // Only the nearest were judged. A sample of the rest, nearly all wrong, teaches what a poor match looks like.
            if is_among(1) || is_among(2) || place % 4 == 3 {
                features.extend(candidate.features.values());
                labels.push(is_among(1));
            }
        }
    }
    anyhow::ensure!(labels.len() >= 1000, "the vocabulary has few of the labelled concepts; use the CHV");
    let (rows, all) =
        (Array2::from_shape_vec((labels.len(), MATCH_FEATURES), features)?, Vec::from_iter(0..labels.len()));
    Ok(Network::new(MATCH_FEATURES, 16).fine_tune(&rows, &all, |at| labels[at], 1e-2, 0.0))
}

pub fn train(vocabulary: &Vocabulary, embeddings: &TermEmbeddings, progress: &Progress) -> anyhow::Result<Vec<u8>> {
    let references = &Vocabulary::default();
    let calibration = Calibration {
        with_encoder: fit(Mapper { vocabulary, references, embeddings: Some(embeddings) }, progress)?,
        by_spelling: fit(Mapper { vocabulary, references, embeddings: None }, progress)?,
    };
    crate::ml::model_file::pack(&calibration)
}
