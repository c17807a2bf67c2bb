//! The life of one job on one worker: run it, watch it, and record how it ended.

use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::progress::{Cancelled, Progress};
use crate::server::problem::{Code, Problem};
use crate::server::service::Service;
use crate::server::store::jobs::Job;

const REPORT_EVERY: Duration = Duration::from_millis(250);
/// How long a worker waits for a database that could not be reached.
pub const RETRY_AFTER: Duration = Duration::from_secs(1);
/// A job that has been through this many dead workers may be what kills them.
const MAX_INTERRUPTIONS: i32 = 5;

/// A job that a shutdown or an outage cuts short goes back into the queue, and nothing is held against it.
pub async fn run(service: &Arc<Service>, job: &Job, shutdown: &CancellationToken) {
    tracing::info!(job = %job.id, "job started");
    let progress = Arc::new(Progress::default());
    let outcome = tokio::select! {
        outcome = perform(service, job, &progress) => outcome,
        () = watch(service, job, &progress) => unreachable!("watching never ends"),
        () = shutdown.cancelled() => Err(Cancelled.into()),
    };
    // Stops any thread that is still working for this attempt.
    progress.cancel();
    let Err(error) = outcome else {
        return tracing::info!(job = %job.id, "job succeeded");
    };
    let is_outage = error.downcast_ref::<Problem>().is_some_and(|problem| problem.code == Code::DatabaseUnavailable);
    let failure = (!is_outage && !error.is::<Cancelled>()).then(|| format!("{error:#}"));
    if let Some(error) = &failure {
        tracing::warn!(job = %job.id, error, "job failed");
    }
    while let Err(problem) = service.store.abandon_job(job, failure.as_deref()).await
        && problem.code == Code::DatabaseUnavailable
        && !shutdown.is_cancelled()
    {
        sleep(RETRY_AFTER).await;
    }
}

async fn perform(service: &Arc<Service>, job: &Job, progress: &Arc<Progress>) -> anyhow::Result<()> {
    ensure!(
        job.interruptions < MAX_INTERRUPTIONS,
        "the worker died during each of {MAX_INTERRUPTIONS} attempts. If it ran out of memory, give it more or raise min_frequency"
    );
    super::work::perform(service, job, progress).await
}

/// Reports progress, which is the worker's heartbeat, and stops the work when the job is no longer this attempt's.
async fn watch(service: &Service, job: &Job, progress: &Progress) {
    loop {
        sleep(REPORT_EVERY).await;
        if matches!(service.store.report_progress(job, progress).await, Ok(false)) {
            progress.cancel();
        }
    }
}
