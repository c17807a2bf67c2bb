//! Trains the `default` ranker's prior on the labelled terms, as they occur in some corpora.

use anyhow::Context;
use foldhash::HashMap;
use ndarray::{Array2, Axis};

use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::discovery::ranking::default::neighbours::is_technical;
use crate::discovery::ranking::default::prior::{self, Label, Prior, with_column};
use crate::ml::encoder::Encoder;
use crate::ml::{Linear, Network, Sparse, Trees, cross_fit};
use crate::progress::Progress;
use crate::text::lexicon::Lexicon;
use crate::text::{Family, term_key};

const FOLDS: u64 = 6;
const LABELS_FOR_A_NAME: usize = 25;

pub struct Trainer {
    labels: Vec<Label>,
    by_key: HashMap<String, usize>,
    spelling: Linear,
    meaning: Network,
    encoder: u64,
    /// Each label's spelling and meaning scores, from models that did not see its family: the trees must learn how
    /// far to trust those models on new terms.
    unseen_scores: [Vec<f32>; 2],
    /// For each corpus, the labels that are candidates in it, and how it uses them.
    usages: Vec<(Vec<usize>, Array2<f32>)>,
}

/// The commonest seeds that no dictionary has. Few labelled terms are new drugs or devices, and these were once, so
/// they stand in as terms worth adding.
fn known_names(context: &RankingContext, most: usize) -> Vec<PhraseId> {
    let is_name = |&id: &PhraseId| {
        let key = &context.table[id].key;
        is_technical(context, id) && key.len() > 3 && Lexicon::shipped().get(key).is_none()
    };
    let mut names: Vec<PhraseId> = context.seeds.iter().copied().filter(is_name).collect();
    names.sort_by_key(|&id| std::cmp::Reverse(context.table[id].frequency()));
    names.truncate(most);
    names
}

impl Trainer {
    /// Leaves out the labels that only the corpora named in `without` offered.
    pub fn new(without: &[String], encoder: &Encoder, progress: &Progress) -> anyhow::Result<Trainer> {
        let is_kept = |label: &Label| label.sources.split(',').any(|source| !without.iter().any(|name| name == source));
        let labels: Vec<Label> = prior::labels().filter(is_kept).collect();
        let keys: Vec<String> = labels.iter().map(|label| term_key(label.term)).collect();
        let features: Vec<Sparse> = keys.iter().map(|key| prior::spelling_features(key)).collect();
        let vectors = encoder.encode_and_keep(&labels.iter().map(|label| label.term).collect::<Vec<_>>(), progress)?;
        let fit_spelling = |chosen: &[usize]| {
            Ok(Linear::default()
                .fine_tune(chosen.iter().map(|&at| (&features[at], labels[at].is_worth_adding)).collect()))
        };
        let fit_meaning = |chosen: &[usize]| Ok(prior::fit_meaning(&vectors, chosen, &labels));
        let folds: Vec<usize> = keys.iter().map(|key| (Family::of_key(key).0 % FOLDS) as usize).collect();
        let unseen_scores = [
            cross_fit(&folds, fit_spelling, |model, held| held.iter().map(|&at| model.score(&features[at])).collect())?,
            cross_fit(&folds, fit_meaning, |model, held| model.score(&vectors.select(Axis(0), held)))?,
        ];
        let all: Vec<usize> = (0..labels.len()).collect();
        let (spelling, meaning) = (fit_spelling(&all)?, fit_meaning(&all)?);
        let by_key = keys.into_iter().zip(0..).collect();
        Ok(Trainer {
            labels,
            by_key,
            spelling,
            meaning,
            encoder: encoder.fingerprint,
            unseen_scores,
            usages: Vec::new(),
        })
    }

    pub fn add_corpus(&mut self, context: &RankingContext) -> anyhow::Result<()> {
        let labelled =
            context.candidates.iter().filter_map(|&id| Some((id, *self.by_key.get(&context.table[id].key)?)));
        let (mut ids, mut labels): (Vec<_>, Vec<_>) = labelled.unzip();
        let spelling = context.map(|id| self.spelling.score(&prior::spelling_features(&context.table[id].key)))?;
        let names = known_names(context, ids.len() / LABELS_FOR_A_NAME);
        let encoder = context.knowledge.encoder.context("training needs an encoder")?;
        let embeddings =
            self.meaning.score(&context.encode(encoder, names.iter().map(|&id| &*context.table[id].term))?);
        for (id, meaning) in names.into_iter().zip(embeddings) {
            ids.push(id);
            labels.push(self.labels.len());
            self.labels.push(Label { term: "", sources: "", is_worth_adding: true });
            self.unseen_scores[0].push(spelling[id]);
            self.unseen_scores[1].push(meaning);
        }
        self.usages.push((labels, prior::usage(context, &ids, &spelling)?));
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<Vec<u8>> {
        let labels: Vec<usize> = self.usages.iter().flat_map(|(labels, _)| labels.clone()).collect();
        anyhow::ensure!(labels.len() >= 100, "the corpora hold only {} labelled candidates", labels.len());
        let mut rows =
            ndarray::concatenate(Axis(0), &self.usages.iter().map(|(_, usage)| usage.view()).collect::<Vec<_>>())?;
        let all: Vec<usize> = (0..labels.len()).collect();
        let [without_meaning, with_meaning] = self.unseen_scores.map(|scores| {
            rows = with_column(&rows, labels.iter().map(|&label| scores[label]));
            Trees::fit(&rows, &all, |at| self.labels[labels[at]].is_worth_adding, 200, 4)
        });
        let (without_meaning, with_meaning) = (without_meaning?, with_meaning?);
        let label = |(key, &at): (&String, &usize)| {
            (xxhash_rust::xxh3::xxh3_64(key.as_bytes()), self.labels[at].is_worth_adding)
        };
        let mut remembered: Vec<_> = self.by_key.iter().map(label).collect();
        remembered.sort_unstable();
        crate::ml::model_file::pack(&Prior {
            remembered,
            spelling: self.spelling,
            meaning: self.meaning,
            encoder: self.encoder,
            without_meaning,
            with_meaning,
        })
    }
}
