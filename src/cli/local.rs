//! What the commands that work on files, without a database, have in common.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::discovery::mining::{Corpus, CorpusKind, Document, DocumentSink, Parameters};
use crate::discovery::pipeline::Pipeline;
use crate::discovery::ranking::{Decision, RankingContext};
use crate::discovery::suggestions::References;
use crate::formats::read::{self as input, CorpusOptions, InputFile, Limits, Report, VocabularyOptions};
use crate::progress::Progress;
use crate::server::settings::Resources;
use crate::standard::Source;
use crate::vocabulary::{Record, Vocabulary, VocabularyBuilder};

#[derive(Clone, clap::Args)]
pub struct Inputs {
    /// JSON Lines, JSON, CSV, TSV, xlsx or plain text; packed with gzip, zstd or zip, or not
    #[arg(required = true, value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// The vocabulary to extend, such as the CHV's zip. Repeat it for MRCONSO.RRF and MRSTY.RRF
    /// [default: the standard vocabulary, which is fetched on first use]
    #[arg(long, value_name = "FILE")]
    vocabulary: Vec<PathBuf>,
    /// Take the CHV that --vocabulary names as it is, without layterm's errata and twins
    #[arg(long, requires = "vocabulary")]
    no_errata: bool,
    /// A vocabulary to merge into that one, such as RxNorm's zip. Repeat it for more
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// Of an MRCONSO.RRF given as the vocabulary, keep only this source, such as CHV
    #[arg(long, value_name = "SAB", value_delimiter = ',', requires = "vocabulary")]
    source: Vec<String>,
    /// A reference vocabulary: the UMLS's files, or OBO. Repeat it for more
    #[arg(long, value_name = "FILE")]
    reference: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub resources: Resources,
    #[command(flatten)]
    parameters: Parameters,
    #[command(flatten, next_help_heading = "Limits")]
    pub limits: Limits,
}

/// How corpus files are read.
#[derive(Clone, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct Reading {
    /// What the documents are
    #[arg(long, value_enum, default_value = "posts")]
    kind: CorpusKind,
    /// A column or field that holds text. By default, those that have a usual name or hold prose
    #[arg(long, value_name = "NAME")]
    text_field: Vec<String>,
    /// The column or field that holds the author
    #[arg(long, value_name = "NAME")]
    author_field: Option<String>,
    /// The column or field that holds the time
    #[arg(long, value_name = "NAME")]
    time_field: Option<String>,
    /// The column or field that says how many times each query was made
    #[arg(long, value_name = "NAME")]
    count_field: Option<String>,
}

impl Reading {
    /// Gives the documents to the sink, numbered from `first`.
    pub fn read(
        &self,
        files: &[InputFile],
        limits: &Limits,
        first: u64,
        bar: &ProgressBar,
        sink: DocumentSink,
    ) -> anyhow::Result<()> {
        let Reading { kind, text_field: text_fields, author_field, time_field, count_field } = self.clone();
        let options = CorpusOptions { text_fields, author_field, time_field, count_field };
        kind.check_options(&options)?;
        let mut numbers = first..;
        let report = input::read_corpus(files, &options, limits, &mut |document| {
            sink(Document::numbered(numbers.next().unwrap_or_default(), kind, document))
        })?;
        warn_of_skips(bar, "corpus", &report);
        Ok(())
    }
}

const STEPS: u64 = 1000;

/// A bar on standard error, hidden unless that is a terminal.
pub fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:12} {wide_bar} {percent:>3}% {elapsed}").expect("the template is valid");
    ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear)
}

pub fn show_progress(bar: &ProgressBar, stage: &str, fraction: f32) {
    bar.set_message(stage.to_owned());
    bar.set_position((fraction * STEPS as f32) as u64);
}

/// Runs some work on the job's threads, with a progress bar.
pub fn with_progress<T: Send>(
    resources: &Resources,
    work: impl FnOnce(&Progress, &ProgressBar) -> anyhow::Result<T> + Send,
) -> anyhow::Result<T> {
    let (progress, bar, pool) = (&Progress::default(), &progress_bar(), resources.thread_pool()?);
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                let (stage, fraction) = progress.now();
                show_progress(bar, stage.into(), fraction);
            }
        });
        pool.install(|| work(progress, bar))
    })
}

pub fn files(paths: &[PathBuf]) -> anyhow::Result<Vec<InputFile>> {
    let file = |path: &PathBuf| {
        let metadata = std::fs::File::open(path).and_then(|file| file.metadata());
        let metadata = metadata.with_context(|| format!("cannot read {}", path.display()))?;
        anyhow::ensure!(metadata.is_file(), "{} is not a regular file; name the files themselves", path.display());
        Ok(InputFile { path: path.clone(), name: path.display().to_string() })
    };
    paths.iter().map(file).collect()
}

fn warn_of_skips(bar: &ProgressBar, what: &str, report: &Report) {
    for skipped in &report.skipped {
        bar.suspend(|| {
            eprintln!(
                "skipped {} of the {what}'s rows: {} (lines {:?})",
                skipped.count, skipped.reason, skipped.first_lines
            )
        });
    }
}

fn read_records(
    paths: &[PathBuf],
    options: &VocabularyOptions,
    limits: &Limits,
    bar: &ProgressBar,
    mut add: impl FnMut(Record),
) -> anyhow::Result<()> {
    let report = input::read_vocabulary(&files(paths)?, options, limits, &mut |record| {
        add(record);
        ControlFlow::Continue(())
    })?;
    warn_of_skips(bar, "vocabulary", &report);
    Ok(())
}

fn standard_vocabulary(
    resources: &Resources,
    progress: &Progress,
    bar: &ProgressBar,
) -> anyhow::Result<VocabularyBuilder> {
    let announce = |source: Source| bar.suspend(|| eprintln!("fetching {}", source.title()));
    resources.fetcher()?.builder(progress, announce)
}

/// The vocabulary in a file, or else the standard one.
pub fn read_vocabulary(
    path: Option<PathBuf>,
    resources: &Resources,
    progress: &Progress,
    bar: &ProgressBar,
) -> anyhow::Result<Vocabulary> {
    let Some(path) = path else { return Ok(standard_vocabulary(resources, progress, bar)?.build()) };
    let mut builder = VocabularyBuilder::default();
    read_records(&[path], &Default::default(), &Default::default(), bar, |record| builder.add(record))?;
    Ok(builder.build())
}

impl Inputs {
    /// The same inputs, one corpus at a time.
    pub fn separately(&self) -> impl Iterator<Item = Inputs> {
        self.corpora.iter().map(|path| Inputs { corpora: vec![path.clone()], ..self.clone() })
    }

    /// The vocabulary that was named, or else the standard one, with what is to be attached.
    fn vocabulary(&self, progress: &Progress, bar: &ProgressBar) -> anyhow::Result<Vocabulary> {
        let mut builder = VocabularyBuilder::default();
        if self.vocabulary.is_empty() {
            builder = standard_vocabulary(&self.resources, progress, bar)?;
        } else {
            let options = VocabularyOptions { sources: self.source.clone(), without_errata: self.no_errata };
            read_records(&self.vocabulary, &options, &self.limits, bar, |record| builder.add(record))?;
        }
        for path in self.attach.chunks(1) {
            builder.begin_reference();
            read_records(path, &Default::default(), &self.limits, bar, |record| builder.add(record))?;
        }
        Ok(builder.build())
    }

    /// Reads and analyses the files, and hands them to `work`.
    pub fn run<T: Send>(
        &self,
        decisions: &[Decision],
        work: impl FnOnce(&RankingContext) -> anyhow::Result<T> + Send,
    ) -> anyhow::Result<T> {
        self.parameters.validate()?;
        let corpora = files(&self.corpora)?;
        with_progress(&self.resources, |progress, bar| {
            let read = |sink: DocumentSink| self.reading.read(&corpora, &self.limits, 0, bar, sink);
            let (vocabulary, corpus) = rayon::join(
                || self.vocabulary(progress, bar).inspect_err(|_| progress.cancel()),
                || Corpus::analyse(read, &self.parameters, self.resources.memory_budget(), progress),
            );
            let (vocabulary, corpus) = (vocabulary?, corpus?);
            let pipeline = Pipeline {
                vocabulary: &vocabulary,
                decisions,
                encoder: self.resources.open_encoder(&self.resources.encoder, progress)?,
                own_prior: self.resources.own_prior()?,
            };
            let read_references = |references: &mut References| match &self.reference[..] {
                [] => Ok(()),
                paths => read_records(paths, &Default::default(), &self.limits, bar, |record| references.add(record)),
            };
            pipeline.run(&corpus, read_references, work)
        })
    }
}
