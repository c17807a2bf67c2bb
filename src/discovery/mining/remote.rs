//! Runs rounds on a cluster, which need only move opaque frames between processes of this binary.
//!
//! Each partition is analysed into shards. For each round, the request is sent to every partition, whose total is cut
//! into parts by key; the cluster brings like parts together; and each part's merged, pruned total comes back.

use std::io::{self, Read, Write};
use std::sync::Mutex;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::calendar::FindDays;
use super::companions::CountCompanions;
use super::corpus::{SHARD_BYTES, analyse_batches};
use super::counting::{Count, Sequences, SingleWords};
use super::evidence::Gather;
use super::excerpts::FetchExcerpts;
use super::exclusions::{Exclusions, FindRepeats};
use super::history::TraceHistories;
use super::mentions::CountMentions;
use super::private_words::FindPrivateWords;
use super::surroundings::Survey;
use super::vectors::SampleContexts;
use super::{DocumentSink, FindDefinitions, Parameters, Round};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub trait ComputeCluster: Sync {
    /// Has a request [performed](perform) in both its steps, and returns the merged parts.
    fn run(&self, request: &[u8]) -> anyhow::Result<Vec<Vec<u8>>>;
}

/// A frame is its length, in eight bytes, and then its bytes.
pub fn write_frame(output: &mut dyn Write, frame: &[u8]) -> io::Result<()> {
    output.write_all(&(frame.len() as u64).to_le_bytes())?;
    output.write_all(frame)?;
    output.flush()
}

/// An empty frame ends a list of them, so that a list that was cut short is an error.
pub fn read_frame(input: &mut dyn Read) -> io::Result<Option<Vec<u8>>> {
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    let mut frame = vec![0; u64::from_le_bytes(length) as usize];
    input.read_exact(&mut frame)?;
    Ok(Some(frame).filter(|frame| !frame.is_empty()))
}

#[derive(Serialize, Deserialize)]
struct Request<'a> {
    version: &'a str,
    name: &'a str,
    exclusions: &'a [u8],
    round: &'a [u8],
}

pub(super) fn run<R: Round>(
    cluster: &dyn ComputeCluster,
    round: &R,
    exclusions: &Exclusions,
) -> anyhow::Result<R::Total> {
    let (exclusions, round) = (&postcard::to_stdvec(exclusions)?, &postcard::to_stdvec(round)?);
    let mut total = R::Total::default();
    for part in cluster.run(&postcard::to_stdvec(&Request { version: VERSION, name: R::NAME, exclusions, round })?)? {
        R::merge(&mut total, postcard::from_bytes(&part)?);
    }
    Ok(total)
}

/// Writes the shards of one partition's documents.
pub fn analyse(
    read: impl FnOnce(DocumentSink) -> anyhow::Result<()> + Send,
    parameters: &Parameters,
    output: &mut (dyn Write + Send),
) -> anyhow::Result<()> {
    let output = Mutex::new(output);
    let write =
        |shard| Ok(write_frame(*output.lock().expect("writing does not panic"), &postcard::to_stdvec(&shard)?)?);
    analyse_batches(read, SHARD_BYTES, parameters, write).map(drop)
}

#[derive(Clone, Copy)]
pub enum Step {
    /// Reads shards, and writes their total in up to this many parts.
    Run(usize),
    /// Reads like parts, and writes their sum.
    Merge,
}

fn perform_round<R: Round>(
    request: &Request,
    step: Step,
    input: &mut dyn Read,
    output: &mut dyn Write,
) -> anyhow::Result<()> {
    let (round, exclusions): (R, Exclusions) =
        (postcard::from_bytes(request.round)?, postcard::from_bytes(request.exclusions)?);
    let mut total = R::Total::default();
    while let Some(frame) = read_frame(input)? {
        let part = match step {
            Step::Merge => postcard::from_bytes(&frame)?,
            Step::Run(_) => {
                let mut shard = postcard::from_bytes(&frame)?;
                exclusions.apply(&mut shard);
                round.run(&shard)
            }
        };
        R::merge(&mut total, part);
    }
    let parts = match step {
        Step::Run(parts) => R::split(total, parts),
        Step::Merge => {
            round.prune(&mut total);
            vec![total]
        }
    };
    parts.iter().try_for_each(|part| Ok(write_frame(output, &postcard::to_stdvec(part)?)?))
}

/// Reads a request, and does one of its steps on the frames that follow.
pub fn perform(step: Step, input: &mut dyn Read, output: &mut dyn Write) -> anyhow::Result<()> {
    let frame = read_frame(input)?.context("there is no request")?;
    let request: Request = postcard::from_bytes(&frame)?;
    ensure!(request.version == VERSION, "the driver has layterm {}, and this machine {VERSION}", request.version);
    macro_rules! dispatch {
        ($($round:ty),*) => {
            match request.name {
                $(name if name == <$round>::NAME => perform_round::<$round>(&request, step, input, output),)*
                name => bail!("there is no round `{name}`"),
            }
        };
    }
    dispatch!(
        FindRepeats,
        FindPrivateWords,
        Count<SingleWords>,
        Count<Sequences>,
        Gather,
        Survey,
        SampleContexts,
        FindDefinitions,
        CountCompanions,
        FindDays,
        TraceHistories,
        CountMentions,
        FetchExcerpts
    )
}
