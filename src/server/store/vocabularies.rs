//! Vocabulary versions.

use std::ops::ControlFlow;

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor};
use uuid::Uuid;

use super::changes::Comparison;
use super::curation::Curation;
use super::references::{self, Attachments, Reference};
use super::{Store, Window, copy, jobs, records};
use crate::formats::read::{InputError, Skipped};
use crate::server::problem::{Code, Problem, Resource, Result};
use crate::standard::Origin;
use crate::vocabulary::{ERRATA_SOURCE, Record};

/// One immutable version of a vocabulary.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema, sqlx::FromRow)]
#[cfg_attr(test, derive(Default))]
#[schema(as = Vocabulary)]
pub struct Version {
    pub id: Uuid,
    /// Its imported rows, which it shares with the versions that were published from them.
    #[serde(skip)]
    pub import_id: Uuid,
    pub name: String,
    /// For a draft, the number that it would get if it were published next.
    pub version: i32,
    /// Its own rows, each a term with one of its concepts.
    pub terms: i64,
    pub concepts: i64,
    /// The versions whose concepts are merged into it.
    #[sqlx(json)]
    pub references: Vec<Reference>,
    /// Null unless layterm fetched it.
    #[sqlx(json(nullable))]
    pub origin: Option<Origin>,
    #[sqlx(json)]
    pub skipped: Vec<Skipped>,
    pub created_at: DateTime<Utc>,
    /// Null for a draft, which apps do not see.
    pub published_at: Option<DateTime<Utc>>,
    pub published_by: Option<String>,
}

impl Version {
    /// How many rows it takes to load it.
    pub fn loaded_terms(&self) -> i64 {
        self.terms + self.references.iter().map(|reference| reference.terms).sum::<i64>()
    }
}

pub fn not_found() -> Problem {
    Resource::Vocabularies.not_found()
}

/// Names stand in URLs beside ids, so they are plain, and are never an id.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
    if is_plain && name.len() <= 100 && name.parse::<Uuid>().is_err() {
        return Ok(());
    }
    Err(Code::InvalidRequest.because(
        "a vocabulary's name has up to 100 letters, digits, spaces, `-`, `_` and `.`, starts with a letter or digit, and is no UUID",
    ))
}

/// Takes the lock under which a name's versions are made. Returns its last number, and whether a version exists.
pub(super) async fn lock_name(transaction: &mut PgConnection, name: &str) -> Result<(i32, bool)> {
    sqlx::query("INSERT INTO vocabulary_names (name) VALUES ($1) ON CONFLICT DO NOTHING")
        .bind(name)
        .execute(&mut *transaction)
        .await?;
    let lock = sqlx::query_scalar("SELECT last_version FROM vocabulary_names WHERE name = $1 FOR NO KEY UPDATE");
    let last = lock.bind(name).fetch_one(&mut *transaction).await?;
    let exists = sqlx::query_scalar("SELECT EXISTS (SELECT FROM vocabularies WHERE name = $1)");
    Ok((last, exists.bind(name).fetch_one(transaction).await?))
}

pub type Sink<'a> = &'a mut dyn FnMut(Record) -> ControlFlow<()>;

/// Whether a vocabulary has or had this name.
pub async fn is_taken(executor: impl PgExecutor<'_>, name: &str) -> Result<bool> {
    let query = "SELECT EXISTS (SELECT FROM vocabulary_names WHERE name = $1 AND last_version > 0)";
    Ok(sqlx::query_scalar(query).bind(name).fetch_one(executor).await?)
}

pub fn name_is_taken(name: &str) -> Problem {
    Code::Forbidden.because(format!(
        "a vocabulary has or had the name `{name}`, and only an admin may make a version of it; choose another name"
    ))
}

/// What becomes of a new version whose name exists. Under a new name, it is published.
#[derive(Clone, Copy, PartialEq)]
pub enum WhenTaken {
    Refuse,
    Draft,
    Publish,
}

pub struct NewVersion<'a> {
    pub id: Uuid,
    pub name: &'a str,
    pub holder: &'a str,
    pub when_taken: WhenTaken,
    pub attachments: Attachments,
    pub origin: Option<Origin>,
}

/// Stores the records that `read` gives its sink, and applies the name's decisions to them. `read` returns what it skipped.
pub async fn create(
    transaction: &mut PgConnection,
    new: NewVersion<'_>,
    read: impl FnOnce(Sink) -> Result<Vec<Skipped>, InputError> + Send + 'static,
) -> Result<Version> {
    let NewVersion { id, name, holder, when_taken, attachments, origin } = new;
    // Before the rows, so that a mistyped name does not cost a long import.
    let present = latest(&mut *transaction, name).await?.map(|latest| latest.references).unwrap_or_default();
    let references = attachments.hold(transaction, name, &present).await?;
    let copied = copy::copy(transaction, move |rows| {
        let mut number = 0;
        Ok(read(&mut |record| {
            number += 1;
            records::write(rows, records::Owner::Import(id), number, &record)
        })?)
    });
    let skipped = copied.await?;
    // With statistics from before a large import, Postgres scans the whole table for each page of any version.
    let analyse = "ANALYZE (SKIP_LOCKED) imported_entries (import_id, number, cui), imported_facts (import_id, number)";
    sqlx::raw_sql(analyse).execute(&mut *transaction).await?;
    let (last, exists) = lock_name(transaction, name).await?;
    if last > 0 && when_taken == WhenTaken::Refuse {
        return Err(name_is_taken(name));
    }
    let origin = origin.as_ref();
    let draft = Draft { id, import_id: id, name, number: last + 1, skipped: &skipped, references: &references, origin };
    register(transaction, draft).await?;
    Curation::derive(transaction, id, name).await?.apply(transaction, id).await?;
    let version = count_rows(transaction, id).await?;
    attachments.check_size(&version)?;
    if exists && when_taken == WhenTaken::Draft { Ok(version) } else { publish(transaction, &version, holder).await }
}

/// A version whose imported rows are in place.
pub(super) struct Draft<'a> {
    pub id: Uuid,
    pub import_id: Uuid,
    pub name: &'a str,
    pub number: i32,
    pub skipped: &'a [Skipped],
    pub references: &'a [Reference],
    pub origin: Option<&'a Origin>,
}

/// Starts a version, which so far has just its import's rows.
pub(super) async fn register(transaction: &mut PgConnection, draft: Draft<'_>) -> Result<()> {
    let query = r#"INSERT INTO vocabularies (id, import_id, name, version, terms, concepts, skipped, "references", origin)
        VALUES ($1, $2, $3, $4, 0, 0, $5, $6, $7)"#;
    let query = sqlx::query(query)
        .bind(draft.id)
        .bind(draft.import_id)
        .bind(draft.name)
        .bind(draft.number)
        .bind(Json(draft.skipped))
        .bind(Json(draft.references))
        .bind(draft.origin.map(Json));
    query.execute(transaction).await?;
    Ok(())
}

/// Finishes a version, once it is curated. The rows of our errata are not counted, so that the count is the file's.
pub(super) async fn count_rows(transaction: &mut PgConnection, id: Uuid) -> Result<Version> {
    let query = "UPDATE vocabularies SET (terms, concepts) = (
            SELECT count(*), count(DISTINCT nullif(cui, '')) FROM entries WHERE vocabulary_id = $1 AND NOT retired AND source <> $2)
        WHERE id = $1 RETURNING *";
    Ok(sqlx::query_as(query).persistent(false).bind(id).bind(ERRATA_SOURCE).fetch_one(transaction).await?)
}

/// Gives a draft its name's next number, records what it changes, and shows it to apps.
pub(super) async fn publish(transaction: &mut PgConnection, draft: &Version, holder: &str) -> Result<Version> {
    if let Some(previous) = latest(&mut *transaction, &draft.name).await? {
        Comparison { earlier: Some(previous.id), later: draft.id, curation: None }.record(transaction).await?;
    }
    let query = "WITH next AS (
            UPDATE vocabulary_names SET last_version = last_version + 1 WHERE name = $3 RETURNING last_version)
        UPDATE vocabularies SET version = last_version, published_at = now(), published_by = $2 FROM next WHERE id = $1 RETURNING vocabularies.*";
    Ok(sqlx::query_as(query).bind(draft.id).bind(holder).bind(&draft.name).fetch_one(transaction).await?)
}

/// The latest published version with this name.
pub async fn latest(executor: impl PgExecutor<'_>, name: &str) -> Result<Option<Version>> {
    let query = "SELECT * FROM vocabularies WHERE name = $1 AND published_at IS NOT NULL ORDER BY version DESC LIMIT 1";
    Ok(sqlx::query_as(query).bind(name).fetch_optional(executor).await?)
}

/// The version with this id, or the latest published one with this name.
pub async fn resolve(executor: impl PgExecutor<'_>, id_or_name: &str) -> Result<Version> {
    let found = match id_or_name.parse::<Uuid>() {
        Ok(id) => sqlx::query_as("SELECT * FROM vocabularies WHERE id = $1").bind(id).fetch_optional(executor).await?,
        Err(_) if check_name(id_or_name).is_err() => None,
        Err(_) => latest(executor, id_or_name).await?,
    };
    found.ok_or_else(not_found)
}

/// Resolves a version, and keeps it from being deleted until the transaction ends.
pub async fn hold(transaction: &mut PgConnection, id_or_name: &str) -> Result<Version> {
    let version = resolve(&mut *transaction, id_or_name).await?;
    let held = sqlx::query("SELECT FROM vocabularies WHERE id = $1 FOR KEY SHARE")
        .bind(version.id)
        .fetch_optional(transaction)
        .await?;
    held.map(|_| version).ok_or_else(not_found)
}

impl Store {
    pub async fn vocabularies(&self, name: Option<&str>, window: Window) -> Result<Vec<Version>> {
        let query = "SELECT * FROM vocabularies WHERE id < $1 AND name = coalesce($3, name) ORDER BY id DESC LIMIT $2";
        Ok(sqlx::query_as(query).bind(window.before).bind(window.limit).bind(name).fetch_all(&self.pool).await?)
    }

    pub async fn vocabulary(&self, id_or_name: &str) -> Result<Version> {
        resolve(&self.pool, id_or_name).await
    }

    pub async fn delete_vocabulary(&self, id: Uuid) -> Result<()> {
        let mut transaction = self.begin().await?;
        sqlx::query("DELETE FROM vocabularies WHERE id = $1").bind(id).execute(&mut *transaction).await?;
        jobs::ensure_unused(&mut transaction, id).await?;
        references::ensure_unattached(&mut transaction, id).await?;
        Ok(transaction.commit().await?)
    }
}
