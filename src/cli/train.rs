//! `layterm train`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::local::{Inputs, read_vocabulary, with_progress};
use crate::mapping::TermEmbeddings;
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
    /// Fit the mapper's weights to the built-in labels
    Mapper {
        /// The CHV, whose concepts the labels name
        vocabulary: PathBuf,
        #[arg(long)]
        output: PathBuf,
        #[command(flatten)]
        resources: Resources,
    },
}

fn mapper(vocabulary: PathBuf, resources: &Resources) -> anyhow::Result<Vec<u8>> {
    with_progress(resources, |progress, bar| {
        let vocabulary = read_vocabulary(&[vocabulary], bar)?;
        let encoder = resources.open_encoder(&resources.encoder, progress)?.context("training needs an encoder")?;
        training::mapper::train(&vocabulary, &TermEmbeddings::of(&vocabulary, encoder, progress)?, progress)
    })
}

fn prior(inputs: &Inputs, without: &[String]) -> anyhow::Result<Vec<u8>> {
    let mut trainer = with_progress(&inputs.resources, |progress, _| {
        let encoder = inputs.resources.open_encoder(&inputs.resources.encoder, progress)?;
        training::prior::Trainer::new(without, &*encoder.context("training needs an encoder")?, progress)
    })?;
    for one in inputs.separately() {
        one.context(|context| trainer.add_corpus(context))?;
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
            Train::Mapper { vocabulary, output, resources } => (mapper(vocabulary, &resources)?, output),
        };
        std::fs::write(&output, model).with_context(|| format!("cannot write {}", output.display()))
    }
}
