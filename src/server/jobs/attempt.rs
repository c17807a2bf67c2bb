//! The life of one job on one worker: claim it, watch it, and record how it ended.

use std::sync::Arc;
use std::time::Duration;

use futures_util::TryFutureExt;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::progress::{Cancelled, Progress};
use crate::server::problem::{Code, Problem, Result};
use crate::server::service::Service;
use crate::server::store::jobs::Job;

const REPORT_EVERY: Duration = Duration::from_millis(250);
/// A job that has been through this many dead workers may be what kills them.
const MAX_INTERRUPTIONS: i32 = 5;

/// Success removes the job from the queue, whoever holds it there, so only a job that has finished counts as that.
pub async fn run(service: &Arc<Service>, id: Uuid, shutdown: &CancellationToken) -> Result<(), &'static str> {
    let mut unfinished = None;
    // An outage is waited out here, since the queue could not be told of a failure either.
    while !shutdown.is_cancelled() {
        let attempted = attempt(service, id, shutdown, &mut unfinished);
        match attempted.and_then(|()| service.store.is_job_finished(id)).await {
            Ok(true) => return Ok(()),
            Ok(false) => break,
            Err(_) => drop(shutdown.run_until_cancelled(tokio::time::sleep(Duration::from_secs(1))).await),
        }
    }
    Err("the worker is shutting down, or the job has passed to another")
}

/// `unfinished` is the attempt that an outage cut short, which is not held against the job.
async fn attempt(
    service: &Arc<Service>,
    id: Uuid,
    shutdown: &CancellationToken,
    unfinished: &mut Option<Job>,
) -> Result<()> {
    let store = &service.store;
    if let Some(job) = unfinished
        && !store.abandon_job(job, None).await?
    {
        return Ok(());
    }
    *unfinished = None;
    let own_models = super::work::own_models(&service.settings.resources);
    let Some(job) = crate::server::store::jobs::claim(store.pool(), id, &own_models).await? else { return Ok(()) };
    let job = unfinished.insert(job);
    if job.interruptions >= MAX_INTERRUPTIONS {
        let reason = format!(
            "the worker died during each of {MAX_INTERRUPTIONS} attempts. If it ran out of memory, give it more or raise min_frequency"
        );
        return store.abandon_job(job, Some(&reason)).await.map(drop);
    }
    tracing::info!(job = %id, "job started");
    let progress = Arc::new(Progress::default());
    let outcome = tokio::select! {
        outcome = super::work::perform(service, job, &progress) => outcome,
        () = watch(service, job, &progress, shutdown) => unreachable!("watching never ends"),
    };
    let Err(error) = outcome else {
        tracing::info!(job = %id, "job succeeded");
        return Ok(());
    };
    match error.downcast_ref::<Problem>() {
        Some(problem) if problem.code == Code::DatabaseUnavailable => Err(problem.clone()),
        _ if error.is::<Cancelled>() => store.abandon_job(job, None).await.map(drop),
        _ => {
            tracing::warn!(job = %id, error = format!("{error:#}"), "job failed");
            store.abandon_job(job, Some(&format!("{error:#}"))).await.map(drop)
        }
    }
}

/// Reports progress, and stops the work when the job is no longer this attempt's or the process is stopping.
async fn watch(service: &Service, job: &Job, progress: &Progress, shutdown: &CancellationToken) {
    loop {
        tokio::time::sleep(REPORT_EVERY).await;
        if shutdown.is_cancelled() || matches!(service.store.report_progress(job, progress).await, Ok(false)) {
            progress.cancel();
        }
    }
}
