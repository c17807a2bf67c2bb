//! `layterm serve` and `layterm worker`.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use super::database::{Database, DatabaseArgs};
use super::logging::Logging;
use crate::server::service::Service;
use crate::server::settings::Settings;
use crate::server::store::keys::Secret;

/// How long requests that are under way may take to finish, once a signal has come.
const GRACE: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Worker {
    #[command(flatten)]
    pub database: DatabaseArgs,
    #[command(flatten)]
    pub logging: Logging,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(clap::Args)]
pub struct Serve {
    /// The address to listen on
    #[arg(long, env = "LAYTERM_LISTEN", default_value = "127.0.0.1:8080")]
    pub listen: String,
    /// An admin key to accept. Without it, the first start makes one and shows it once
    #[arg(long, env = "LAYTERM_ADMIN_KEY", hide_env_values = true)]
    pub admin_key: Option<Secret>,
    #[command(flatten)]
    pub worker: Worker,
}

/// A token that SIGINT or SIGTERM cancels.
fn on_signal() -> anyhow::Result<CancellationToken> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // With a handler in place, a file that outgrows its limit is an error, and does not end the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let shutdown = CancellationToken::new();
    let guard = shutdown.clone().drop_guard();
    tokio::spawn(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
        drop(guard);
    });
    Ok(shutdown)
}

impl Worker {
    pub async fn run(self) -> anyhow::Result<()> {
        anyhow::ensure!(self.settings.workers > 0, "--workers must be at least 1");
        self.logging.start("info");
        let shutdown = on_signal()?;
        let database = self.database.open(true).await?;
        let service = Service::new(database.store.clone(), self.settings).await?;
        tracing::info!("waiting for jobs");
        crate::server::jobs::run_workers(service, shutdown).await;
        Ok(())
    }
}

/// A server that is bound and migrated, but does not answer yet.
pub struct Server {
    pub service: Arc<Service>,
    pub address: SocketAddr,
    pub shutdown: CancellationToken,
    listener: TcpListener,
    database: Database,
}

impl Serve {
    pub async fn run(self) -> anyhow::Result<()> {
        self.worker.logging.start("info");
        let server = self.prepare().await?;
        super::print(format!("Listening on http://{}\n", server.address))?;
        server.run().await.map(drop)
    }

    pub async fn prepare(self) -> anyhow::Result<Server> {
        let shutdown = on_signal()?;
        let listener = TcpListener::bind(&self.listen).await;
        let listener = listener
            .with_context(|| format!("cannot listen on {}; choose another address with --listen", self.listen))?;
        let database = self.worker.database.open(false).await?;
        let configured = self.admin_key.filter(|key| !key.expose().is_empty());
        if let Some(key) = database.store.ensure_admin_key(configured.as_ref()).await? {
            super::print(format!("The admin key, shown only this once: {}\n", key.expose()))?;
        }
        let service = Service::new(database.store.clone(), self.worker.settings).await?;
        Ok(Server { service, address: listener.local_addr()?, shutdown, listener, database })
    }
}

impl Server {
    /// Answers requests and runs jobs until shutdown. A job that is cut short goes back into the queue.
    /// The database stays up until what this returns is dropped.
    pub async fn run(self) -> anyhow::Result<Database> {
        let http =
            tokio::spawn(crate::server::http::serve(self.listener, self.service.clone(), self.shutdown.clone())?);
        let workers = crate::server::jobs::run_workers(self.service, self.shutdown.clone());
        let overdue = async {
            self.shutdown.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            (served, ()) = async { tokio::join!(http, workers) } => served?,
            () = overdue => tracing::warn!("some requests did not finish in time"),
        }
        Ok(self.database)
    }
}
