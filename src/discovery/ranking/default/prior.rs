//! The shipped judgement of whether a curator would add a phrase. `training::prior` makes it from labelled terms.
//!
//! Two models read only the phrase: one its spelling, one its meaning. Trees then weigh their scores together with how
//! the corpus uses the phrase: first without the meaning, and again with it for the phrases that get encoded.

use std::sync::LazyLock;

use foldhash::HashSet;
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::neighbours;
use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::profile::Profiles;
use crate::discovery::ranking::{NearestNames, RankingContext};
use crate::mapping::{abbreviations, paraphrases};
use crate::ml::algebra::sigmoid;
use crate::ml::encoder::{Encoder, Wording};
use crate::ml::{FeatureTable, Linear, Network, Schedule, Sparse, Trees, YesOrNo, model_file};
use crate::progress::Progress;
use crate::text::{table_rows, term_key};
use crate::vocabulary::Hit;

pub(crate) const SHIPPED: &[u8] = include_bytes!("../../../../assets/models/prior.bin");
const LABELS: &str = include_str!("../../../../assets/labels/terms.tsv");

/// Their term keys. The terms that were labelled with concepts are left out: those came from the training corpora, so
/// the trees would trust them more than a new community bears out.
static LAY_WORDINGS: LazyLock<HashSet<String>> =
    LazyLock::new(|| paraphrases::written().map(|wording| term_key(wording.text)).collect());

/// The names of the two scores of a phrase's text, among the trees' features.
pub const SPELLING: &str = "spelling_score";
pub const MEANING: &str = "meaning_score";
pub(super) const MEANING_SCHEDULE: Schedule = Schedule { epochs: 24, learning_rate: 3e-3, dropout: 0.2 };
const MEANING_UNITS: usize = 128;
/// Unit vectors have small components, and a network learns faster from them when they are lengthened.
const MEANING_GAIN: f32 = 6.0;
/// About the log-odds that a second labelling agrees with the first.
const LABEL_LOG_ODDS: f32 = 3.5;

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
    table_rows(LABELS).map(|[term, sources, label]| Label { term, sources, is_worth_adding: label == "1" })
}

impl Prior {
    pub fn shipped() -> &'static Prior {
        static PRIOR: LazyLock<Prior> =
            LazyLock::new(|| model_file::unpack(SHIPPED).expect("the shipped prior is valid"));
        &PRIOR
    }

    /// The chance that a term is worth adding, from the trees' log-odds and from the term's own label, if it has one.
    pub fn worth(&self, key: &str, log_odds: f32) -> f32 {
        let Ok(at) = self.remembered.binary_search_by_key(&xxh3_64(key.as_bytes()), |&(hash, _)| hash) else {
            return sigmoid(log_odds);
        };
        let (_, is_worth_adding) = self.remembered[at];
        // The trees have seen this label too, so their say is halved.
        sigmoid(log_odds / 2.0 + if is_worth_adding { LABEL_LOG_ODDS } else { -LABEL_LOG_ODDS })
    }

    /// The network for an encoder. For any but the one that the prior was trained with, it is fitted now.
    pub fn meaning_for(&self, encoder: &Encoder, progress: &Progress) -> anyhow::Result<Network> {
        if encoder.fingerprint() == self.encoder {
            return Ok(self.meaning.clone());
        }
        let labels: Vec<Label> = labels().collect();
        let vectors = encode_labels(&labels, encoder, progress)?;
        Ok(fit_meaning(&vectors, &Vec::from_iter(0..labels.len()), &labels))
    }
}

/// What the meaning network reads of some phrases.
pub fn encode(phrases: &[Wording], encoder: &Encoder, progress: &Progress) -> anyhow::Result<Array2<f32>> {
    Ok(encoder.encode(phrases, progress)? * MEANING_GAIN)
}

/// The same of some labels, whose vectors may be kept.
pub fn encode_labels(labels: &[Label], encoder: &Encoder, progress: &Progress) -> anyhow::Result<Array2<f32>> {
    let keys: Vec<String> = labels.iter().map(|label| term_key(label.term)).collect();
    let wordings: Vec<Wording> =
        labels.iter().zip(&keys).map(|(label, key)| Wording { text: label.term, key }).collect();
    Ok(encoder.encode_and_keep(&wordings, progress)?.to_matrix() * MEANING_GAIN)
}

/// A new network, fitted to the chosen labels' vectors.
pub fn fit_meaning(vectors: &Array2<f32>, chosen: &[usize], labels: &[Label]) -> Network {
    let objective = YesOrNo(|at: usize| labels[at].is_worth_adding);
    Network::new(vectors.ncols(), MEANING_UNITS, 1).fine_tune(vectors, chosen, &objective, MEANING_SCHEDULE)
}

/// The words of a term key, its first, its last, their number, and its runs of three to five letters.
pub fn spelling_features(key: &str) -> Sparse {
    let hash = |kind: u64, text: &[u8]| xxh3_64_with_seed(text, kind) as u16;
    let words: Vec<&[u8]> = key.split(' ').map(str::as_bytes).collect();
    let padded = format!("^{key}$");
    // Whole words count twice, or their letters would drown them.
    let mut features: Sparse = [0, 1].iter().flat_map(|&kind| words.iter().map(move |word| hash(kind, word))).collect();
    features.extend([2, 3].into_iter().flat_map(|kind| [hash(kind, words[0]), hash(kind + 2, words[words.len() - 1])]));
    features.push(hash(6, &[words.len() as u8]));
    features.extend((3..=5).flat_map(|length| padded.as_bytes().windows(length)).map(|letters| hash(7, letters)));
    features
}

/// What the trees read of some phrases, apart from the two scores of their text. `spelling` has the first of those for
/// every phrase of the table.
pub fn usage(context: &RankingContext, ids: &[PhraseId], spelling: &[f32]) -> anyhow::Result<FeatureTable> {
    let profiles = &Profiles::of(context)?.0;
    let nearest = NearestNames::of(context)?;
    let from_vectors = neighbours::scores_from_vectors(context.table.vectors(context.corpus)?, spelling)?;
    let neighbourhoods = neighbours::summarise(context, ids, spelling)?;
    Ok(FeatureTable::new(ids.len(), |at| {
        let id = ids[at];
        let is_other_term = |hit: &&Hit| {
            let mut terms = context.knowledge.vocabulary.named(hit.name);
            terms.any(|term| !term.is_attached && term.family != context.table[id].family)
        };
        let nearest_term = nearest.in_vocabulary(id).iter().find(is_other_term);
        let key = &context.table[id].key;
        let from_others = [
            ("is_lay_wording", LAY_WORDINGS.contains(key).into()),
            ("is_known_abbreviation", abbreviations::long_forms(key).next().is_some().into()),
            ("nearest_term", nearest_term.map_or(0.0, |hit| hit.similarity)),
            ("score_from_vector", from_vectors[id]),
            ("neighbours_score", neighbourhoods[at].score),
            ("neighbours_technical_share", neighbourhoods[at].technical_share),
            ("neighbours_likeness", neighbourhoods[at].likeness),
        ];
        profiles.row(id).chain(from_others).collect()
    }))
}
