//! `layterm key`.

use super::database::DatabaseArgs;
use super::print;
use crate::server::problem::Resource;
use crate::server::store::keys::{self, Role, Secret};
use crate::server::store::{Window, parse_id};

#[derive(clap::Subcommand)]
pub enum Keys {
    /// Make a key, and print it this once
    Create {
        #[arg(long)]
        role: Role,
        /// The key's holder
        #[arg(long)]
        name: String,
        /// Requests a second, in place of the default of its role; 0 for no limit
        #[arg(long)]
        rate_limit: Option<u16>,
        #[command(flatten)]
        database: DatabaseArgs,
    },
    /// Print each key's id, role, state and holder
    List {
        #[command(flatten)]
        database: DatabaseArgs,
    },
    /// Stop a key from working
    Revoke {
        id: String,
        #[command(flatten)]
        database: DatabaseArgs,
    },
}

impl Keys {
    pub async fn run(self) -> anyhow::Result<()> {
        let (Keys::Create { database, .. } | Keys::List { database } | Keys::Revoke { database, .. }) = &self;
        let database = database.open(true).await?;
        let store = &database.store;
        match self {
            Keys::Create { role, name, rate_limit, .. } => {
                let secret = Secret::generate();
                keys::create(&mut *store.pool().acquire().await?, &name, role, rate_limit, &secret).await?;
                print(format!("{}\n", secret.expose()))
            }
            Keys::List { .. } => {
                store.keys(Window { before: uuid::Uuid::max(), limit: i64::MAX }).await?.iter().try_for_each(|key| {
                    let state = if key.revoked_at.is_some() { "revoked" } else { "valid" };
                    print(format!("{}\t{}\t{state}\t{}\n", key.id, key.role, key.name))
                })
            }
            Keys::Revoke { id, .. } => {
                Ok(keys::revoke(store.pool(), parse_id(Resource::Keys, &id)?).await.map(drop)?)
            }
        }
    }
}
