//! Workers take jobs from the `jobs` table, and put back those of workers that have died.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use futures_util::future::join_all;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::attempt::{self, RETRY_AFTER};
use crate::server::problem::Result;
use crate::server::service::Service;
use crate::server::store::jobs::{Heartbeat, Job};
use crate::server::store::{self, Store};

const POLL_EVERY: Duration = Duration::from_millis(250);
const CHECK_EVERY: Duration = Duration::from_secs(1);
/// A worker is dead once this many checks have found no new heartbeat.
const MAX_SILENT_CHECKS: u32 = 12;

/// Runs jobs until shutdown, through any outage of the database.
pub async fn run_workers(service: Arc<Service>, shutdown: CancellationToken) {
    let workers = (0..service.settings.workers).map(|_| work(&service, &shutdown));
    tokio::join!(join_all(workers), shutdown.run_until_cancelled(recover_from_deaths(&service.store)));
}

async fn work(service: &Arc<Service>, shutdown: &CancellationToken) {
    while !shutdown.is_cancelled() {
        match claim_next(service).await {
            Ok(Some(job)) => attempt::run(service, &job, shutdown).await,
            Ok(None) => drop(shutdown.run_until_cancelled(sleep(POLL_EVERY)).await),
            Err(_) => drop(shutdown.run_until_cancelled(sleep(RETRY_AFTER)).await),
        }
    }
}

async fn claim_next(service: &Service) -> Result<Option<Job>> {
    while let Some(id) = service.store.next_queued_job().await? {
        let own_models = super::work::own_models(&service.settings.resources);
        if let Some(job) = store::jobs::claim(service.store.pool(), id, &own_models).await? {
            return Ok(Some(job));
        }
    }
    Ok(None)
}

/// Silence is counted in checks that the database answered, and not in time, so an outage is no worker's death.
async fn recover_from_deaths(store: &Store) {
    let mut silent_checks = HashMap::<Heartbeat, u32>::default();
    loop {
        sleep(CHECK_EVERY).await;
        let Ok(heartbeats) = store.heartbeats().await else { continue };
        let count = |heartbeat| (heartbeat, silent_checks.get(&heartbeat).map_or(0, |checks| checks + 1));
        silent_checks = heartbeats.into_iter().map(count).collect();
        for (heartbeat, _) in silent_checks.iter().filter(|&(_, &checks)| checks >= MAX_SILENT_CHECKS) {
            if let Ok(true) = store.interrupt_job(heartbeat).await {
                tracing::warn!(job = %heartbeat.id, "a job's worker has died; the job is back in the queue");
            }
        }
    }
}
