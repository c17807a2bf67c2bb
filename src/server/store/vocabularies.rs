//! Vocabulary versions and their rows.

use std::ops::ControlFlow;

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor, Row};
use uuid::Uuid;

use super::copy::{self, Rows};
use super::{Store, Window, jobs};
use crate::formats::read::{InputError, Report, Skipped};
use crate::server::problem::{Code, Problem, Result};
use crate::vocabulary::{ERRATA_SOURCE, Entry, Record};

/// One immutable version of a vocabulary.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema, sqlx::FromRow)]
#[schema(as = Vocabulary)]
pub struct Version {
    pub id: Uuid,
    pub name: String,
    /// For a draft, the number that it would get if it were published next.
    pub version: i32,
    /// Rows, each a term with one of its concepts.
    pub terms: i64,
    pub concepts: i64,
    #[sqlx(json)]
    pub skipped: Vec<Skipped>,
    pub created_at: DateTime<Utc>,
    /// Null for a draft, which apps do not see.
    pub published_at: Option<DateTime<Utc>>,
    pub published_by: Option<String>,
}

pub fn not_found() -> Problem {
    Code::NotFound
        .because("no vocabulary has that id, or that name and a published version; GET /v1/vocabularies lists them")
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

/// Stores the records that `read` gives its sink: published under a new name, and as a draft under an existing one.
/// The name's decisions are applied to them.
pub async fn create(
    transaction: &mut PgConnection,
    name: &str,
    uploader: &str,
    may_draft: bool,
    read: impl FnOnce(Sink) -> Result<Report, InputError> + Send + 'static,
) -> Result<Version> {
    let id = Uuid::now_v7();
    let copied = copy::copy(transaction, move |rows| {
        let mut number = 0;
        Ok(read(&mut |record| {
            number += 1;
            write_record(rows, id, number, &record)
        })?)
    });
    let report = copied.await?;
    let (last, exists) = lock_name(transaction, name).await?;
    if last > 0 && !may_draft {
        return Err(Code::Forbidden
            .because("a vocabulary has or had that name, and only an admin may upload under it; choose another name"));
    }
    super::publishing::apply_decisions(transaction, id, name).await?;
    let version = register(transaction, id, name, last + 1, &report.skipped).await?;
    if exists { Ok(version) } else { publish(transaction, id, uploader).await }
}

/// Records a draft whose rows are in place.
pub(super) async fn register(
    transaction: &mut PgConnection,
    id: Uuid,
    name: &str,
    number: i32,
    skipped: &[Skipped],
) -> Result<Version> {
    // With statistics from before a large import, Postgres scans the whole table for each page of any version.
    let analyse =
        "ANALYZE (SKIP_LOCKED) entries (vocabulary_id, number, cui, retired), concept_facts (vocabulary_id, number)";
    sqlx::raw_sql(analyse).execute(&mut *transaction).await?;
    let query = "INSERT INTO vocabularies (id, name, version, terms, concepts, skipped)
        SELECT $1, $2, $3, count(*), count(DISTINCT nullif(cui, '')), $4 FROM entries WHERE vocabulary_id = $1 AND NOT retired AND source <> $5 RETURNING *";
    Ok(sqlx::query_as(query)
        .bind(id)
        .bind(name)
        .bind(number)
        .bind(Json(skipped))
        .bind(ERRATA_SOURCE)
        .fetch_one(transaction)
        .await?)
}

/// Gives a draft its name's next number, and shows it to apps.
pub(super) async fn publish(transaction: &mut PgConnection, id: Uuid, holder: &str) -> Result<Version> {
    let query = "WITH next AS (
            UPDATE vocabulary_names SET last_version = last_version + 1
            WHERE name = (SELECT name FROM vocabularies WHERE id = $1) RETURNING last_version)
        UPDATE vocabularies SET version = last_version, published_at = now(), published_by = $2 FROM next WHERE id = $1 RETURNING vocabularies.*";
    Ok(sqlx::query_as(query).bind(id).bind(holder).fetch_one(transaction).await?)
}

pub(super) fn write_record(rows: &mut Rows, id: Uuid, number: i64, record: &Record) -> ControlFlow<()> {
    let mut fact = |kind: &str, cui: &str, tui: &str, text: &str| {
        rows.add("concept_facts", &[&id, &number, &kind, &cui, &tui, &text])
    };
    match record {
        Record::SemanticType { cui, tui, name } => fact("semantic_type", cui, tui, name),
        Record::StopConcept { cui, name } => fact("stop_concept", cui, "", name),
        Record::WrongMapping { cui, term } => fact("wrong_mapping", cui, "", term),
        Record::Fact { cui, kind, value } => fact(kind.into(), cui, "", value),
        Record::Entry(entry) => rows.add(
            "entries",
            &[
                &id,
                &number,
                &entry.cui,
                &entry.term,
                &entry.name,
                &entry.consumer_name,
                &entry.explanation,
                &entry.consumer_preferred,
                &entry.professional_preferred,
                &entry.disparaged,
                &entry.familiarity,
                &entry.source,
                &i16::from(entry.restriction),
                &entry.chv_columns,
                &<&str>::from(entry.relation),
                &entry.provenance,
                &false,
            ],
        ),
    }
}

pub(super) fn read_entry(row: &PgRow) -> sqlx::Result<Entry> {
    Ok(Entry {
        cui: row.try_get(2)?,
        term: row.try_get(3)?,
        name: row.try_get(4)?,
        consumer_name: row.try_get(5)?,
        explanation: row.try_get(6)?,
        consumer_preferred: row.try_get(7)?,
        professional_preferred: row.try_get(8)?,
        disparaged: row.try_get(9)?,
        familiarity: row.try_get(10)?,
        source: row.try_get(11)?,
        restriction: row.try_get::<i16, _>(12)? as u8,
        chv_columns: row.try_get(13)?,
        relation: row.try_get::<&str, _>(14)?.parse().unwrap_or_default(),
        provenance: row.try_get(15)?,
    })
}

fn read_fact(row: &PgRow) -> sqlx::Result<Record> {
    let (cui, text) = (row.try_get(3)?, row.try_get(5)?);
    Ok(match row.try_get(2)? {
        "semantic_type" => Record::SemanticType { cui, tui: row.try_get(4)?, name: text },
        "stop_concept" => Record::StopConcept { cui, name: text },
        "wrong_mapping" => Record::WrongMapping { cui, term: text },
        kind => Record::Fact { cui, kind: kind.parse().map_err(sqlx::Error::decode)?, value: text },
    })
}

/// The version with this id, or the latest published one with this name.
pub async fn resolve(executor: impl PgExecutor<'_>, id_or_name: &str) -> Result<Version> {
    let query = match id_or_name.parse::<Uuid>() {
        Ok(id) => sqlx::query_as("SELECT * FROM vocabularies WHERE id = $1").bind(id),
        Err(_) if check_name(id_or_name).is_err() => return Err(not_found()),
        Err(_) => sqlx::query_as(
            "SELECT * FROM vocabularies WHERE name = $1 AND published_at IS NOT NULL ORDER BY version DESC LIMIT 1",
        )
        .bind(id_or_name),
    };
    query.fetch_optional(executor).await?.ok_or_else(not_found)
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
        Ok(transaction.commit().await?)
    }

    /// Streams a version's entries in their order, and then its facts. It fails if the version is deleted meanwhile.
    /// No connection waits for the sink.
    pub async fn read_records(&self, id: Uuid, mut sink: impl FnMut(Record) -> ControlFlow<()>) -> Result<()> {
        const PAGE: i64 = 10_000;
        type Reader = fn(&PgRow) -> sqlx::Result<Record>;
        let tables: [(&str, &str, Reader); 2] = [
            ("entries", "AND NOT retired", |row| read_entry(row).map(Record::Entry)),
            ("concept_facts", "", read_fact),
        ];
        for (table, is_live, read) in tables {
            // Ranges of numbers, unlike a LIMIT, need no sort of the whole version.
            let bounds = format!(
                "SELECT coalesce(min(number), 0), coalesce(max(number), -1) FROM {table} WHERE vocabulary_id = $1"
            );
            let (least, most): (i64, i64) =
                sqlx::query_as(sqlx::AssertSqlSafe(bounds)).bind(id).fetch_one(&self.pool).await?;
            let page = format!(
                "SELECT * FROM {table} WHERE vocabulary_id = $1 AND number >= $2 AND number < $3 {is_live} ORDER BY number"
            );
            let fetch = |first: i64| {
                let (pool, page) = (self.pool.clone(), page.clone());
                tokio::spawn(async move {
                    let query = sqlx::query(sqlx::AssertSqlSafe(page)).bind(id).bind(first).bind(first + PAGE);
                    query.try_map(move |row| read(&row)).fetch_all(&pool).await
                })
            };
            // The next page is on its way while the sink works.
            let mut pages = (least..=most).step_by(PAGE as usize).map(fetch);
            let mut coming = pages.next();
            while let Some(page) = coming {
                let records = page.await??;
                coming = pages.next();
                if records.into_iter().try_for_each(&mut sink).is_break() {
                    return Ok(());
                }
            }
        }
        self.vocabulary(&id.to_string()).await.map(drop)
    }
}
