//! Trains the `default` ranker's prior on the labelled terms, as they occur in some corpora.

use anyhow::Context;
use foldhash::HashMap;
use ndarray::Axis;

use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::discovery::ranking::default::neighbours::is_technical;
use crate::discovery::ranking::default::prior::{self, Label, Prior};
use crate::ml::encoder::{Encoder, Wording};
use crate::ml::{FeatureTable, Forest, Linear, Network, Sparse, Trees, cross_fit, model_file};
use crate::progress::Progress;
use crate::text::lexicon::Lexicon;
use crate::text::{Family, term_key};

const FOLDS: u64 = 6;
/// A corpus adds one known name for so many of its labelled candidates.
const LABELS_FOR_A_NAME: usize = 25;
const FOREST: Forest = Forest { trees: 200, depth: 4 };

/// One phrase in one corpus.
#[derive(Clone, Copy)]
struct Example {
    is_worth_adding: bool,
    /// From models that did not see its family: the trees must learn how far to trust those models on new terms.
    spelling_score: f32,
    meaning_score: f32,
}

pub struct Trainer {
    spelling: Linear,
    meaning: Network,
    encoder: u64,
    /// By term key.
    labelled: HashMap<String, Example>,
    /// The examples that the corpora gave, and for each corpus how it uses them.
    examples: Vec<Example>,
    usages: Vec<FeatureTable>,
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
        let vectors = prior::encode_labels(&labels, encoder, progress)?;
        let fit_spelling = |chosen: &[usize]| {
            Linear::default().fine_tune(chosen.iter().map(|&at| (&features[at], labels[at].is_worth_adding)).collect())
        };
        let fit_meaning = |chosen: &[usize]| prior::fit_meaning(&vectors, chosen, &labels);

        let folds: Vec<usize> = keys.iter().map(|key| (Family::of_key(key).0 % FOLDS) as usize).collect();
        let spelling_scores = cross_fit(&folds, |fitted, held_out| {
            let model = fit_spelling(fitted);
            Ok(held_out.iter().map(|&at| model.score(&features[at])).collect())
        })?;
        let meaning_scores =
            cross_fit(&folds, |fitted, held_out| Ok(fit_meaning(fitted).score(&vectors.select(Axis(0), held_out))))?;
        let example = |at: usize| Example {
            is_worth_adding: labels[at].is_worth_adding,
            spelling_score: spelling_scores[at],
            meaning_score: meaning_scores[at],
        };
        let all = Vec::from_iter(0..labels.len());
        Ok(Trainer {
            spelling: fit_spelling(&all),
            meaning: fit_meaning(&all),
            encoder: encoder.fingerprint(),
            labelled: keys.into_iter().zip(all.into_iter().map(example)).collect(),
            examples: Vec::new(),
            usages: Vec::new(),
        })
    }

    pub fn add_corpus(&mut self, context: &RankingContext) -> anyhow::Result<()> {
        let table = context.table;
        let labelled = context.candidates.iter().filter_map(|&id| Some((id, *self.labelled.get(&table[id].key)?)));
        let (mut ids, examples): (Vec<_>, Vec<_>) = labelled.unzip();
        self.examples.extend(examples);

        let spelling = context.map(|id| self.spelling.score(&prior::spelling_features(&table[id].key)))?;
        let names = known_names(context, ids.len() / LABELS_FOR_A_NAME);
        let wordings: Vec<Wording> = names.iter().map(|&id| table[id].wording()).collect();
        let encoder = context.knowledge.encoder.context("training needs an encoder")?;
        let meaning_scores = self.meaning.score(&prior::encode(&wordings, encoder, context.corpus.progress)?);
        for (id, meaning_score) in names.into_iter().zip(meaning_scores) {
            ids.push(id);
            self.examples.push(Example { is_worth_adding: true, spelling_score: spelling[id], meaning_score });
        }
        self.usages.push(prior::usage(context, &ids, &spelling)?);
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<Vec<u8>> {
        let examples = &self.examples;
        anyhow::ensure!(examples.len() >= 100, "the corpora hold only {} labelled candidates", examples.len());
        let usage = FeatureTable::stack(&self.usages)?;
        let with_spelling = usage.with_column(prior::SPELLING, examples.iter().map(|example| example.spelling_score));
        let with_both = with_spelling.with_column(prior::MEANING, examples.iter().map(|example| example.meaning_score));
        let all = Vec::from_iter(0..examples.len());
        let fit = |features| Trees::fit(features, &all, |at| examples[at].is_worth_adding, FOREST);
        let (without_meaning, with_meaning) = rayon::join(|| fit(&with_spelling), || fit(&with_both));

        let label =
            |(key, example): (&String, &Example)| (xxhash_rust::xxh3::xxh3_64(key.as_bytes()), example.is_worth_adding);
        let mut remembered: Vec<_> = self.labelled.iter().map(label).collect();
        remembered.sort_unstable();
        model_file::pack(&Prior {
            remembered,
            spelling: self.spelling,
            meaning: self.meaning,
            encoder: self.encoder,
            without_meaning: without_meaning?,
            with_meaning: with_meaning?,
        })
    }
}
