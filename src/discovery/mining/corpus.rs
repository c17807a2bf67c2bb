//! An analysed corpus, and how a round runs over its shards.

use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};

use anyhow::ensure;
use rayon::prelude::*;

use super::exclusions::{Exclusions, FindRepeats};
use super::remote::{self, ComputeCluster};
use super::storage::{Storage, Stored};
use super::{Document, Parameters, Round, Shard};
use crate::progress::{Progress, Stage};

/// The text of one shard. Larger shards repeat less work per distinct word; smaller ones spread over more cores.
pub(super) const SHARD_BYTES: usize = 2 << 20;
/// Shards may take one part in this of the memory budget, and tables the rest.
const SHARDS_SHARE: usize = 16;

pub type DocumentSink<'a> = &'a mut dyn FnMut(Document) -> ControlFlow<()>;

enum Shards<'a> {
    Here(Vec<Stored>, Storage),
    Elsewhere(&'a dyn ComputeCluster),
}

pub struct Corpus<'a> {
    shards: Shards<'a>,
    memory_budget: usize,
    pub(super) exclusions: Exclusions,
    pub parameters: &'a Parameters,
    pub progress: &'a Progress,
}

impl<'a> Corpus<'a> {
    /// Analyses the documents that `read` gives its sink, on all cores, and drops what should not be counted.
    pub fn analyse(
        read: impl FnOnce(DocumentSink) -> anyhow::Result<()> + Send,
        parameters: &'a Parameters,
        memory_budget: usize,
        progress: &'a Progress,
    ) -> anyhow::Result<Self> {
        Self::in_shards_of(SHARD_BYTES, read, parameters, memory_budget, progress)
    }

    pub fn in_shards_of(
        shard_bytes: usize,
        read: impl FnOnce(DocumentSink) -> anyhow::Result<()> + Send,
        parameters: &'a Parameters,
        memory_budget: usize,
        progress: &'a Progress,
    ) -> anyhow::Result<Self> {
        progress.enter(Stage::Analysing)?;
        let storage = Storage::new(memory_budget / SHARDS_SHARE);
        let shards = analyse_batches(read, shard_bytes, parameters, |shard| {
            progress.check()?;
            storage.store(shard)
        })?;
        Self::without_exclusions(Shards::Here(shards, storage), parameters, memory_budget, progress)
    }

    /// A corpus whose shards other machines have analysed, and keep.
    pub fn on_cluster(
        cluster: &'a dyn ComputeCluster,
        parameters: &'a Parameters,
        memory_budget: usize,
        progress: &'a Progress,
    ) -> anyhow::Result<Self> {
        let corpus = Self::without_exclusions(Shards::Elsewhere(cluster), parameters, memory_budget, progress)?;
        anyhow::ensure!(
            corpus.exclusions.words > 0,
            "no partition holds any text; check --text-field. The executors' logs say why each was skipped"
        );
        Ok(corpus)
    }

    fn without_exclusions(
        shards: Shards<'a>,
        parameters: &'a Parameters,
        memory_budget: usize,
        progress: &'a Progress,
    ) -> anyhow::Result<Self> {
        progress.enter(Stage::Counting)?;
        let mut corpus = Corpus { shards, memory_budget, exclusions: Exclusions::default(), parameters, progress };
        let exclusions = corpus.run(&FindRepeats { keep_duplicates: parameters.keep_duplicates })?.into_exclusions();
        ensure!(
            exclusions.words > 0 || !parameters.limits_dates(),
            "no document has a time within `from` and `until`; widen them, and check that the corpus has times"
        );
        if let Shards::Here(shards, _) = &mut corpus.shards {
            shards.par_iter_mut().for_each(|stored| {
                if let Stored::Memory(shard) = stored {
                    exclusions.apply(shard);
                }
            });
        }
        Ok(Corpus { exclusions, ..corpus })
    }

    pub fn run<R: Round>(&self, round: &R) -> anyhow::Result<R::Total> {
        let (shards, storage) = match &self.shards {
            Shards::Here(shards, storage) => (shards, storage),
            Shards::Elsewhere(cluster) => return remote::run(*cluster, round, &self.exclusions),
        };
        let total = Mutex::new(R::Total::default());
        shards.par_iter().try_for_each(|stored| {
            self.progress.check()?;
            let part = match *stored {
                Stored::Memory(ref shard) => round.run(shard),
                Stored::Spilled { offset, length } => {
                    let mut shard = storage.load(offset, length)?;
                    self.exclusions.apply(&mut shard);
                    round.run(&shard)
                }
            };
            let mut total = total.lock().expect("a merge does not panic");
            R::merge(&mut total, part);
            self.reserve(R::bytes(&total))
        })?;
        let mut total = total.into_inner().expect("a merge does not panic");
        round.prune(&mut total);
        Ok(total)
    }

    /// Fails if a table of this size would not fit in the memory budget.
    pub fn reserve(&self, bytes: usize) -> anyhow::Result<()> {
        let budget = self.memory_budget;
        ensure!(
            bytes <= budget - budget / SHARDS_SHARE,
            "the job needs more than its memory budget of {} MiB: raise min_frequency, lower max_words, or raise \
             --memory-budget-mib",
            budget >> 20
        );
        Ok(())
    }

    pub fn min_frequency(&self) -> u32 {
        self.parameters.min_frequency_for(self.exclusions.words)
    }

    /// Whether any document is a search query.
    pub fn has_queries(&self) -> bool {
        self.exclusions.has_queries
    }
}

/// Reads on a thread of its own, analyses on all cores, and gives each shard to `keep`.
pub(super) fn analyse_batches<T: Send>(
    read: impl FnOnce(DocumentSink) -> anyhow::Result<()> + Send,
    shard_bytes: usize,
    parameters: &Parameters,
    keep: impl Fn(Shard) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    let (sender, batches) = mpsc::sync_channel::<Vec<Document>>(2);
    std::thread::scope(|scope| {
        let reader = scope.spawn(move || send_batches(read, shard_bytes, parameters, sender));
        let kept = batches
            .into_iter()
            .par_bridge()
            .map(|batch| keep(Shard::analyse(&batch, parameters)))
            .collect::<anyhow::Result<Vec<_>>>();
        let read = reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        kept.and_then(|kept| read.map(|()| kept))
    })
}

fn send_batches(
    read: impl FnOnce(DocumentSink) -> anyhow::Result<()>,
    shard_bytes: usize,
    parameters: &Parameters,
    sender: mpsc::SyncSender<Vec<Document>>,
) -> anyhow::Result<()> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    let mut add = |document: Document| {
        if !parameters.admits(document.time) {
            return ControlFlow::Continue(());
        }
        bytes += document.text.len() + size_of::<Document>();
        batch.push(document);
        if bytes >= shard_bytes {
            bytes = 0;
            if sender.send(std::mem::take(&mut batch)).is_err() {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    };
    read(&mut |document| document.into_copies().try_for_each(&mut add))?;
    Ok(sender.send(batch).map_err(|_| crate::progress::Cancelled)?)
}
