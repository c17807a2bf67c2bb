//! API keys. Only their hashes are stored.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::{PgConnection, PgExecutor};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Store, Window};
use crate::server::problem::{Code, Resource, Result};

/// Each role may do all that those before it may.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    sqlx::Type,
    clap::ValueEnum,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[sqlx(type_name = "role", rename_all = "snake_case")]
pub enum Role {
    App,
    Reader,
    Curator,
    Admin,
}

/// The text of a key, which `Debug` does not show.
#[derive(Clone)]
pub struct Secret(String);

pub type SecretHash = [u8; 32];

impl Secret {
    /// Every key that layterm makes starts with this.
    pub const PREFIX: &str = "lt_";

    pub fn generate() -> Secret {
        Secret(format!("{}{}", Secret::PREFIX, hex::encode(rand::random::<[u8; 24]>())))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    pub fn hash(&self) -> SecretHash {
        Sha256::digest(&self.0).into()
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Secret(text.trim().to_owned())
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

#[derive(Clone, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct Key {
    pub id: Uuid,
    /// Its holder, who may have several keys.
    pub name: String,
    pub role: Role,
    /// Requests a second; null for the default of its role, and 0 for no limit.
    pub rate_limit: Option<i32>,
    pub created_at: DateTime<Utc>,
    pub revoked_at: Option<DateTime<Utc>>,
}

pub async fn create(
    connection: &mut PgConnection,
    name: &str,
    role: Role,
    rate_limit: Option<u16>,
    secret: &Secret,
) -> Result<Key> {
    let name = name.trim();
    if !(1..=100).contains(&name.chars().count()) || name.contains(char::is_control) {
        return Err(Code::InvalidRequest.because("name must be 1 to 100 printable characters: the key's holder"));
    }
    let query =
        sqlx::query_as("INSERT INTO keys (id, name, role, hash, rate_limit) VALUES ($1, $2, $3, $4, $5) RETURNING *");
    Ok(query
        .bind(Uuid::now_v7())
        .bind(name)
        .bind(role)
        .bind(secret.hash())
        .bind(rate_limit.map(i32::from))
        .fetch_one(connection)
        .await?)
}

pub async fn revoke(executor: impl PgExecutor<'_>, id: Uuid) -> Result<Key> {
    let query = sqlx::query_as("UPDATE keys SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 RETURNING *");
    query.bind(id).fetch_optional(executor).await?.ok_or_else(|| Resource::Keys.not_found())
}

impl Store {
    /// Registers the operator's admin key, or else makes one if none is valid. Returns the one that it made.
    pub async fn ensure_admin_key(&self, configured: Option<&Secret>) -> Result<Option<Secret>> {
        let mut transaction = self.begin().await?;
        sqlx::query("LOCK TABLE keys IN SHARE ROW EXCLUSIVE MODE").execute(&mut *transaction).await?;
        // A configured key that was revoked stays revoked.
        let query = "SELECT EXISTS (SELECT FROM keys WHERE coalesce(hash = $1, role = 'admin' AND revoked_at IS NULL))";
        if sqlx::query_scalar(query).bind(configured.map(Secret::hash)).fetch_one(&mut *transaction).await? {
            return Ok(None);
        }
        let secret = configured.cloned().unwrap_or_else(Secret::generate);
        create(&mut transaction, "admin", Role::Admin, None, &secret).await?;
        transaction.commit().await?;
        Ok(configured.is_none().then_some(secret))
    }

    /// The key with this hash, or the one behind the session with it.
    pub async fn valid_key(&self, hash: SecretHash, is_session: bool) -> Result<Option<Key>> {
        let query = match is_session {
            true => {
                "SELECT * FROM keys WHERE id = (SELECT key_id FROM sessions WHERE hash = $1 AND expires_at > now()) AND revoked_at IS NULL"
            }
            false => "SELECT * FROM keys WHERE hash = $1 AND revoked_at IS NULL",
        };
        Ok(sqlx::query_as(query).bind(hash).fetch_optional(&self.pool).await?)
    }

    pub async fn start_session(&self, hash: SecretHash, key: Uuid, seconds: i32) -> Result<()> {
        let query = "WITH expired AS (DELETE FROM sessions WHERE expires_at < now()) INSERT INTO sessions (hash, key_id, expires_at) VALUES ($1, $2, now() + $3 * interval '1 second')";
        sqlx::query(query).bind(hash).bind(key).bind(seconds).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn end_session(&self, hash: SecretHash) -> Result<()> {
        sqlx::query("DELETE FROM sessions WHERE hash = $1").bind(hash).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn keys(&self, window: Window) -> Result<Vec<Key>> {
        let query = sqlx::query_as("SELECT * FROM keys WHERE id < $1 ORDER BY id DESC LIMIT $2");
        Ok(query.bind(window.before).bind(window.limit).fetch_all(&self.pool).await?)
    }

    pub async fn key(&self, id: Uuid) -> Result<Key> {
        let query = sqlx::query_as("SELECT * FROM keys WHERE id = $1");
        query.bind(id).fetch_optional(&self.pool).await?.ok_or_else(|| Resource::Keys.not_found())
    }

    /// Revokes a key, unless nobody would be left who can make another.
    pub async fn revoke_unless_last_admin(&self, id: Uuid) -> Result<Key> {
        let mut transaction = self.begin().await?;
        // Two admins may each be revoking the other.
        sqlx::query("LOCK TABLE keys IN SHARE ROW EXCLUSIVE MODE").execute(&mut *transaction).await?;
        let query = sqlx::query_scalar("SELECT id FROM keys WHERE role = 'admin' AND revoked_at IS NULL");
        let admins: Vec<Uuid> = query.fetch_all(&mut *transaction).await?;
        if admins == [id] {
            return Err(Code::InUse.because("this is the last admin's key; make another admin first"));
        }
        let key = revoke(&mut *transaction, id).await?;
        transaction.commit().await?;
        Ok(key)
    }
}
