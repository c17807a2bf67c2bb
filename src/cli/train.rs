//! `layterm train`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use super::local::{Inputs, read_vocabulary, with_progress};
use crate::ml::encoder::{Encoder, MINILM};
use crate::progress::Progress;
use crate::server::settings::Resources;
use crate::training;

#[derive(clap::Subcommand)]
pub enum Train {
    /// Make the dictionary of word forms
    Lexicon {
        /// LemmInflect's gzipped table of form, part of speech and lemma
        table: PathBuf,
        #[arg(long)]
        output: PathBuf,
    },
    /// Train the tagger. It uses the lexicon that this binary was built with
    Tagger {
        /// A gzipped treebank in CoNLL-U format
        treebank: PathBuf,
        /// Treebanks on which to print the accuracy
        #[arg(long)]
        test: Vec<PathBuf>,
        #[arg(long)]
        output: PathBuf,
    },
    /// Train the `default` ranker's prior on the built-in labels, as the corpora use those terms
    Prior {
        /// Leave out the labels that only this source offered
        #[arg(long, value_name = "SOURCE")]
        without: Vec<String>,
        #[arg(long)]
        output: PathBuf,
        #[command(flatten)]
        inputs: Box<Inputs>,
    },
    /// Train the built-in encoder on a vocabulary's synonyms and the built-in paraphrases
    Encoder {
        /// The model to learn general English from
        #[arg(long, default_value = MINILM, value_name = "MODEL")]
        teacher: String,
        #[command(flatten)]
        from: FromVocabulary,
    },
    /// Count how much the corpora talk about each concept
    Popularity {
        #[arg(long)]
        output: PathBuf,
        #[command(flatten)]
        inputs: Box<Inputs>,
    },
    /// Fit the mapper's weights to the built-in paraphrases, and print how well its scores are calibrated
    Mapper(FromVocabulary),
}

#[derive(clap::Args)]
pub struct FromVocabulary {
    /// One that has the concepts which the paraphrases name [default: the standard vocabulary]
    vocabulary: Option<PathBuf>,
    #[arg(long)]
    output: PathBuf,
    #[command(flatten)]
    resources: Resources,
}

fn own_encoder(resources: &Resources, progress: &Progress) -> anyhow::Result<Arc<Encoder>> {
    resources.open_encoder(&resources.encoder, progress)?.context("training needs an encoder")
}

fn encoder(teacher: &str, FromVocabulary { vocabulary, resources, .. }: &FromVocabulary) -> anyhow::Result<Vec<u8>> {
    with_progress(resources, |progress, bar| {
        let vocabulary = read_vocabulary(vocabulary.clone(), resources, progress, bar)?;
        let teacher = resources.open_encoder(&teacher.into(), progress)?.context("training needs a teacher")?;
        training::encoder::train(&vocabulary, &teacher, progress)
    })
}

fn mapper(FromVocabulary { vocabulary, resources, .. }: &FromVocabulary) -> anyhow::Result<Vec<u8>> {
    let (model, reliability) = with_progress(resources, |progress, bar| {
        let vocabulary = read_vocabulary(vocabulary.clone(), resources, progress, bar)?;
        training::mapper::train(&vocabulary, own_encoder(resources, progress)?, progress)
    })?;
    super::print(reliability)?;
    Ok(model)
}

fn popularity(inputs: &Inputs) -> anyhow::Result<Vec<u8>> {
    let mut trainer = training::popularity::Trainer::default();
    for one in inputs.separately() {
        one.run(&[], |context| trainer.add_corpus(context))?;
    }
    trainer.finish()
}

fn prior(inputs: &Inputs, without: &[String]) -> anyhow::Result<Vec<u8>> {
    let mut trainer = with_progress(&inputs.resources, |progress, _| {
        training::prior::Trainer::new(without, &*own_encoder(&inputs.resources, progress)?, progress)
    })?;
    for one in inputs.separately() {
        one.run(&[], |context| trainer.add_corpus(context))?;
    }
    trainer.finish()
}

fn gunzip(path: &Path) -> anyhow::Result<String> {
    let mut text = String::new();
    let read = std::fs::File::open(path).and_then(|file| flate2::read::GzDecoder::new(file).read_to_string(&mut text));
    read.with_context(|| format!("cannot read {} as gzipped text", path.display()))?;
    Ok(text)
}

impl Train {
    pub fn run(self) -> anyhow::Result<()> {
        let (model, output) = match self {
            Train::Lexicon { table, output } => (training::lexicon::train(&gunzip(&table)?)?, output),
            Train::Tagger { treebank, test, output } => {
                let model = training::tagger::train(&gunzip(&treebank)?)?;
                for path in test {
                    let accuracy = training::tagger::accuracy(&crate::ml::model_file::unpack(&model)?, &gunzip(&path)?);
                    super::print(format!("{}: {:.2}% UPOS\n", path.display(), accuracy * 100.0))?;
                }
                (model, output)
            }
            Train::Prior { without, output, inputs } => (prior(&inputs, &without)?, output),
            Train::Encoder { teacher, from } => (encoder(&teacher, &from)?, from.output),
            Train::Popularity { output, inputs } => (popularity(&inputs)?, output),
            Train::Mapper(from) => (mapper(&from)?, from.output),
        };
        std::fs::write(&output, model).with_context(|| format!("cannot write {}", output.display()))
    }
}
