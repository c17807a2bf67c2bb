//! Our use of graphile_worker.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use graphile_worker::{IntoTaskHandlerResult, JobSpec, TaskHandler, WorkerContext, WorkerOptions, WorkerUtils};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::server::problem::{Code, Result};
use crate::server::service::Service;
use crate::server::store::QUEUE_SCHEMA;

const HEARTBEAT: Duration = Duration::from_secs(2);
/// A worker that has been silent for this long loses its jobs.
const SILENCE: Duration = Duration::from_secs(12);

#[derive(Serialize, Deserialize)]
struct RunJob {
    id: Uuid,
}

#[derive(Clone)]
struct Shared {
    service: Arc<Service>,
    shutdown: CancellationToken,
    /// The jobs that this process is running.
    running: Arc<Mutex<HashSet<Uuid>>>,
}

impl std::fmt::Debug for Shared {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Shared")
    }
}

impl TaskHandler for RunJob {
    const IDENTIFIER: &'static str = "run_job";

    async fn run(self, context: WorkerContext) -> impl IntoTaskHandlerResult {
        let Shared { service, shutdown, running } =
            context.get_ext::<Shared>().expect("the worker was given it").clone();
        let running = || running.lock().unwrap_or_else(PoisonError::into_inner);
        // After an outage, the queue may hand a job to another slot of the process that is still running it.
        while !running().insert(self.id) {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        let outcome = super::attempt::run(&service, self.id, &shutdown).await;
        running().remove(&self.id);
        // The queue takes one job for each notice or poll, so short jobs would otherwise run only one a second.
        sqlx::query(r#"NOTIFY "jobs:insert""#).execute(service.store.pool()).await.ok();
        outcome
    }
}

pub(super) async fn enqueue(service: &Service, transaction: &mut PgConnection, id: Uuid) -> Result<()> {
    let mut queue = WorkerUtils::new(service.store.pool().clone(), QUEUE_SCHEMA).with_executor(transaction);
    // Our own table bounds the attempts, and records why a job was given up.
    let spec = JobSpec { max_attempts: Some(i16::MAX), ..JobSpec::default() };
    let queued = queue.add_job(RunJob { id }, spec).await;
    queued.map(drop).map_err(|error| Code::DatabaseUnavailable.because(format!("the job could not be queued: {error}")))
}

/// Runs jobs until shutdown, through any outage of the database.
pub async fn run_workers(service: Arc<Service>, shutdown: CancellationToken) {
    while service.settings.workers > 0 && !shutdown.is_cancelled() {
        let options = WorkerOptions::default()
            .pg_pool(service.store.pool().clone())
            .schema(QUEUE_SCHEMA)
            .concurrency(service.settings.workers)
            .heartbeat_interval(HEARTBEAT)
            .sweep_interval(HEARTBEAT)
            .sweep_threshold(SILENCE)
            .recovery_delay(Duration::ZERO)
            .listen_os_shutdown_signals(false)
            .shutdown_signal(shutdown.clone().cancelled_owned())
            .shutdown_interrupted_job_retry_delay(Duration::ZERO)
            .add_extension(Shared { service: service.clone(), shutdown: shutdown.clone(), running: Arc::default() })
            .define_job::<RunJob>();
        let work = async { anyhow::Ok(options.init().await?.run().await?) };
        if let Err(error) = work.await {
            tracing::warn!(%error, "the job queue stopped; starting it again");
            shutdown.run_until_cancelled(tokio::time::sleep(Duration::from_secs(1))).await;
        }
    }
}
