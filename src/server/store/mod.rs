//! All SQL, and the private Postgres.

pub mod ballots;
pub mod changes;
mod clusters;
mod copy;
pub mod corpora;
pub mod coverage;
mod curation;
pub mod idempotency;
pub mod jobs;
pub mod keys;
pub mod own_concepts;
mod postgres;
pub mod publishing;
pub mod queues;
mod records;
pub mod references;
pub mod reviews;
mod setup;
pub mod suggestions;
mod term_keys;
pub mod trends;
pub mod vocabularies;
pub mod wordings;

use std::time::Duration;

use anyhow::Context;
use futures_util::{FutureExt, Stream, StreamExt};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, PgPool, Postgres};
use uuid::Uuid;

pub use postgres::PrivatePostgres;

use crate::server::problem::{Code, Problem, Resource, Result};

pub type Transaction = sqlx::Transaction<'static, Postgres>;

#[derive(Clone, Debug)]
pub struct Store {
    pool: PgPool,
}

/// A page of a list that is ordered by id, newest first.
#[derive(Clone, Copy)]
pub struct Window {
    pub before: Uuid,
    pub limit: i64,
}

/// Makes a long run of rows give way to requests. Otherwise it holds its thread for as long as Postgres keeps up.
fn paced<T>(rows: impl Stream<Item = T>) -> impl Stream<Item = T> {
    rows.then(|row| tokio::task::coop::consume_budget().map(|()| row))
}

impl Store {
    /// Connects, checks that layterm can work there, and brings the schema up to date.
    pub async fn open(options: PgConnectOptions, connections: u32) -> anyhow::Result<Store> {
        // PgBouncer refuses `extra_float_digits`, which does nothing for values that are sent in binary.
        let options = options.disable_statement_logging().application_name("layterm").extra_float_digits(None);
        // A connection of its own reports why it failed, where the pool would only time out.
        let connect = async || options.connect().await.context("cannot connect to Postgres; check DATABASE_URL");
        let (mut connection, mut second) = (connect().await?, connect().await?);
        setup::check_sessions(&mut connection, &mut second).await?;
        second.close().await?;
        setup::check_server(&mut connection).await?;
        // Several servers may start at once.
        sqlx::raw_sql("SELECT pg_advisory_lock(hashtext('layterm migrations'))").execute(&mut connection).await?;
        setup::check_privileges(&mut connection).await?;
        setup::migrate(&mut connection).await?;

        let pool = PgPoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(Duration::from_secs(5))
            // Compiling a query costs more than any of ours takes to run.
            .after_connect(|connection, _| {
                Box::pin(async { sqlx::raw_sql("SET jit = off").execute(connection).await.map(drop) })
            });
        let store = Store { pool: pool.connect_lazy_with(options) };
        store.refresh_term_keys().await?;
        connection.close().await?;
        Ok(store)
    }

    pub fn pool(&self) -> &PgPool {
        &self.pool
    }

    /// It may pause while a file is read, whatever timeout the database has been given.
    pub async fn begin(&self) -> Result<Transaction> {
        Ok(self.pool.begin_with("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0").await?)
    }

    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1").execute(&self.pool).await?;
        Ok(())
    }

    /// A random secret that is made on first use and shared by all servers.
    pub async fn secret(&self, name: &str) -> Result<Vec<u8>> {
        let query = "INSERT INTO secrets (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING value";
        Ok(sqlx::query_scalar(query).bind(name).bind(rand::random::<[u8; 32]>()).fetch_one(&self.pool).await?)
    }
}

/// Ids are opaque to users, so one that is no UUID is simply not found.
pub fn parse_id(resource: Resource, id: &str) -> Result<Uuid> {
    id.parse().map_err(|_| resource.not_found())
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::*;
        let state = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        match (&error, &*state) {
            (_, "22021" | "22P05") => Code::InvalidRequest.because("text may not hold a NUL character; remove it"),
            (_, "53100") => std::io::Error::from(std::io::ErrorKind::StorageFull).into(),
            // The classes of connection faults, lack of resources and shutdown.
            (Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed, _) => unavailable(&error),
            _ if ["08", "53", "57P"].iter().any(|class| state.starts_with(class)) => unavailable(&error),
            _ => Problem::internal(&error),
        }
    }
}

fn unavailable(cause: &sqlx::Error) -> Problem {
    tracing::warn!(%cause, "the database is unavailable");
    Code::DatabaseUnavailable.because("the database cannot be reached; try again shortly")
}
