//! Where a command finds Postgres.

use std::path::PathBuf;

use anyhow::Context;

use crate::server::store::{PrivatePostgres, Store};

#[derive(clap::Args)]
pub struct DatabaseArgs {
    /// The Postgres to use. Without it, a private one runs in the data folder
    #[arg(long, env = "DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
    /// The folder of the private Postgres [default: layterm, in the user's data folder]
    #[arg(long, env = "LAYTERM_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Most connections to the database
    #[arg(long, env = "LAYTERM_CONNECTIONS", default_value_t = 16, value_parser = clap::value_parser!(u32).range(6..))]
    connections: u32,
}

pub struct Database {
    pub store: Store,
    /// Stops when this is dropped.
    _private: Option<PrivatePostgres>,
}

pub fn default_data_dir() -> anyhow::Result<PathBuf> {
    Ok(dirs::data_dir().context("there is no home folder; set --data-dir")?.join("layterm"))
}

impl DatabaseArgs {
    /// With `may_join`, a private Postgres that a server is running is used too.
    pub async fn open(&self, may_join: bool) -> anyhow::Result<Database> {
        let (options, private) = match self.database_url.as_deref().filter(|url| !url.is_empty()) {
            Some(url) => {
                (url.parse().context("DATABASE_URL is not of the form postgres://USER:PASSWORD@HOST/DATABASE")?, None)
            }
            None => {
                let folder = self.data_dir.clone().map_or_else(default_data_dir, Ok)?;
                let private = tokio::task::block_in_place(|| PrivatePostgres::start(&folder, may_join))?;
                (private.connect_options(), Some(private))
            }
        };
        let store = Store::open(options, self.connections).await?;
        private.iter().for_each(|private| private.follow(store.pool().clone()));
        Ok(Database { store, _private: private })
    }
}

#[derive(clap::Args)]
pub struct WithPostgres {
    /// The folder of the private Postgres. It is started if no server is running it, and is not migrated
    #[arg(long, env = "LAYTERM_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The program and its arguments. It finds the database through PGHOST, PGUSER and PGDATABASE
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<std::ffi::OsString>,
}

impl WithPostgres {
    pub fn run(self) -> anyhow::Result<()> {
        let postgres = PrivatePostgres::start(&self.data_dir.map_or_else(default_data_dir, Ok)?, true)?;
        let (program, arguments) = (&self.command[0], &self.command[1..]);
        let status = std::process::Command::new(program).args(arguments).envs(postgres.environment()?).status();
        let status = status.with_context(|| format!("cannot run {}", program.display()))?;
        anyhow::ensure!(status.success(), "{} ended with {status}", program.display());
        Ok(())
    }
}
