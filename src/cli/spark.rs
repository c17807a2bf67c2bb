//! `layterm spark`: the steps that the Spark driver runs. They speak in frames, on standard input and output.

use std::io::{BufWriter, Write, stdin, stdout};
use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;

use super::local::{self, Reading};
use super::serve::Worker;
use crate::discovery::mining::remote::{self, ComputeCluster, Step, read_frame, write_frame};
use crate::discovery::mining::{DocumentSink, Parameters};
use crate::discovery::ranking::Method;
use crate::formats::read::{InputError, Limits};
use crate::server::jobs::{self, JobRequest};
use crate::server::service::Service;

/// A document's number is its partition's, above this many bits for its place in the partition.
const PLACE_BITS: u32 = 32;

#[derive(clap::Subcommand)]
pub enum Spark {
    /// On the driver: write what `analyse` needs, then each round's request, an empty frame, and the job's id
    Job(Box<Job>),
    /// Read that first frame, and write the shards of a file
    Analyse {
        file: PathBuf,
        #[arg(long)]
        partition: u32,
    },
    /// Read a request and shards, and write their total in parts
    Run {
        #[arg(long)]
        parts: std::num::NonZeroUsize,
    },
    /// Read a request and like parts, and write their sum
    Merge,
}

#[derive(clap::Args)]
pub struct Job {
    /// What to call the corpus
    #[arg(long, default_value = "Spark")]
    name: String,
    /// The id or name of an uploaded vocabulary
    #[arg(long)]
    vocabulary: String,
    /// Likewise, a reference vocabulary. Repeat it for more
    #[arg(long)]
    reference: Vec<String>,
    #[arg(long = "method", value_enum, value_delimiter = ',')]
    methods: Vec<Method>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    worker: Worker,
    #[command(flatten)]
    parameters: Parameters,
}

/// The limits of an executor, from its environment.
#[derive(Parser)]
struct Environment {
    #[command(flatten)]
    limits: Limits,
}

/// The Spark driver, at the other end of our standard input and output.
struct Driver;

impl ComputeCluster for Driver {
    fn run(&self, request: &[u8]) -> anyhow::Result<Vec<Vec<u8>>> {
        write_frame(&mut stdout(), request)?;
        std::iter::from_fn(|| read_frame(&mut stdin()).transpose())
            .collect::<Result<_, _>>()
            .context("Spark gave no answer")
    }
}

impl Job {
    async fn run(self) -> anyhow::Result<()> {
        self.worker.logging.start("warn");
        let database = self.worker.database.open(true).await?;
        let service = Service::new(database.store.clone(), self.worker.settings).await?;
        write_frame(&mut stdout(), &serde_json::to_vec(&(&self.reading, &self.parameters))?)?;
        let Job { vocabulary, reference: references, methods, parameters, .. } = self;
        let request = JobRequest { name: None, corpora: Vec::new(), vocabulary, references, methods, parameters };
        let id = jobs::mine_remotely(&service, &request, &self.name, Driver).await?;
        write_frame(&mut stdout(), &[])?;
        Ok(write_frame(&mut stdout(), id.to_string().as_bytes())?)
    }
}

impl Spark {
    pub fn run(self) -> anyhow::Result<()> {
        let mut output = BufWriter::new(stdout());
        match self {
            Spark::Job(job) => return super::block_on(job.run()),
            Spark::Analyse { file, partition } => {
                let (reading, parameters): (Reading, Parameters) =
                    serde_json::from_slice(&read_frame(&mut stdin())?.unwrap_or_default())?;
                let (files, limits) = (local::files(&[file])?, Environment::try_parse_from(["layterm"])?.limits);
                let read = |sink: DocumentSink| {
                    let (first, bar) = (u64::from(partition) << PLACE_BITS, indicatif::ProgressBar::hidden());
                    // One machine would only skip these rows. The job fails if no partition has any text.
                    let mut is_empty = true;
                    let read = reading.read(&files, &limits, first, &bar, &mut |document| {
                        is_empty = false;
                        sink(document)
                    });
                    read.or_else(|error| match error.downcast_ref() {
                        Some(InputError::Unreadable(why)) if is_empty => {
                            eprintln!("partition {partition} was skipped: {why}");
                            Ok(())
                        }
                        _ => Err(error),
                    })
                };
                remote::analyse(read, &parameters, &mut output)?;
            }
            Spark::Run { parts } => remote::perform(Step::Run(parts.get()), &mut stdin(), &mut output)?,
            Spark::Merge => remote::perform(Step::Merge, &mut stdin(), &mut output)?,
        }
        write_frame(&mut output, &[])?;
        Ok(output.flush()?)
    }
}
