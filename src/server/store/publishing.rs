//! Making the next version of a vocabulary from its rows and its decisions.

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use serde::Serialize;
use sqlx::PgConnection;
use uuid::Uuid;

use super::vocabularies::{self, Version};
use super::{Store, copy, jobs, reviews};
use crate::review::{Edits, ImportedRow, MasterVote, RetiredRow, RetiredRows, Settled};
use crate::server::problem::Result;
use crate::vocabulary::{Entry, Record};

/// A row that one version has and another lacks.
#[derive(Serialize, utoipa::ToSchema, sqlx::FromRow)]
pub struct Change {
    #[serde(skip)]
    pub number: i64,
    /// `added` or `removed`. A remapped term has one of each.
    pub change: String,
    pub term: String,
    pub cui: String,
    pub relation: String,
    /// `LOCAL` for what curators added.
    pub source: String,
    pub provenance: Option<String>,
}

#[derive(sqlx::FromRow)]
struct DecidedReview {
    term: String,
    entry: String,
    #[sqlx(json)]
    decision: MasterVote,
    decided_at: DateTime<Utc>,
}

/// Retires and adds rows of an unregistered version, which so far holds only imported ones. The name must be locked.
pub(super) async fn apply_decisions(transaction: &mut PgConnection, id: Uuid, name: &str) -> Result<()> {
    let query = "SELECT term, entry, decision, decided_at FROM reviews WHERE vocabulary = $1 AND decision IS NOT NULL ORDER BY decided_at, id";
    let rows: Vec<DecidedReview> = sqlx::query_as(query).bind(name).fetch_all(&mut *transaction).await?;
    let ids = reviews::local_ids(&mut *transaction, name).await?;
    let mut edits = Edits::new(rows.into_iter().map(|DecidedReview { term, entry, decision, decided_at }| Settled {
        local_ids: ids.of(&term),
        term,
        entry,
        decision,
        decided_at,
    }));
    if edits.is_empty() {
        return Ok(());
    }
    let query = "SELECT number, term, cui, relation, disparaged, restriction > 0, cui <> ''
            AND cui NOT IN (SELECT cui FROM concept_facts WHERE vocabulary_id = $1 AND kind = 'stop_concept')
            AND (cui, lower(term)) NOT IN (SELECT cui, lower(text) FROM concept_facts WHERE vocabulary_id = $1 AND kind = 'wrong_mapping')
        FROM entries WHERE vocabulary_id = $1";
    let (mut last, query) = (0, sqlx::query_as::<_, (_, _, _, String, _, _, _)>(query).bind(id));
    let mut rows = query.fetch(&mut *transaction);
    while let Some((number, term, cui, relation, is_disparaged, is_restricted, has_concept)) = rows.try_next().await? {
        edits.see(ImportedRow {
            number,
            term,
            cui,
            relation: relation.parse().unwrap_or_default(),
            is_disparaged,
            is_restricted,
            has_concept,
        });
        last = number.max(last);
    }
    drop(rows);
    let retire = "UPDATE entries SET retired = true WHERE vocabulary_id = $1 AND number = ANY ($2)";
    sqlx::query(retire).bind(id).bind(edits.retired()).execute(&mut *transaction).await?;
    // A local row is open to all, so it takes no restricted name.
    let names = "SELECT DISTINCT ON (cui) cui, name, consumer_name, explanation FROM (
            SELECT cui, name, consumer_name, explanation, 0 AS choice, number FROM entries WHERE vocabulary_id = $1 AND restriction = 0
            UNION ALL SELECT cui, name, consumer_name, explanation, 1, 0 FROM own_concepts WHERE vocabulary = $2
            UNION ALL SELECT cui, cui, cui, '', 2, 0 FROM entries WHERE vocabulary_id = $1) AS all_names
        WHERE cui = ANY ($3) ORDER BY cui, choice, number";
    let names = sqlx::query_as(names)
        .persistent(false)
        .bind(id)
        .bind(name)
        .bind(edits.cuis())
        .fetch_all(&mut *transaction)
        .await?
        .into_iter();
    let concepts = names.map(|(cui, name, consumer_name, explanation)| {
        (cui, Entry { name, consumer_name, explanation, ..Entry::default() })
    });
    let mut additions = edits.additions(&concepts.collect()).into_iter().zip(last + 1..);
    let write = move |rows: &mut copy::Rows| {
        Ok(additions
            .try_for_each(|(entry, number)| vocabularies::write_record(rows, id, number, &Record::Entry(entry))))
    };
    copy::copy(transaction, write).await.map(drop)
}

/// Publishes the rows of a version, or of the latest with a name, with today's decisions applied. Publishing a draft
/// uses it up, and publishing an earlier version goes back to its import.
pub async fn publish_next(transaction: &mut PgConnection, id_or_name: &str, holder: &str) -> Result<Version> {
    let name = vocabularies::resolve(&mut *transaction, id_or_name).await?.name;
    let (last, _) = vocabularies::lock_name(transaction, &name).await?;
    // Resolved again, since another publication may have come first.
    let (base, id) = (vocabularies::hold(transaction, id_or_name).await?, Uuid::now_v7());
    let copy = "WITH facts AS (INSERT INTO concept_facts SELECT $2, number, kind, cui, tui, text FROM concept_facts WHERE vocabulary_id = $1)
        INSERT INTO entries SELECT $2, number, cui, term, name, consumer_name, explanation, consumer_preferred, professional_preferred,
            disparaged, familiarity, source, restriction, chv_columns, relation
        FROM entries WHERE vocabulary_id = $1 AND provenance IS NULL";
    sqlx::query(copy).bind(base.id).bind(id).execute(&mut *transaction).await?;
    apply_decisions(transaction, id, &name).await?;
    vocabularies::register(transaction, id, &name, last + 1, &base.skipped).await?;
    let changes = "INSERT INTO changes SELECT * FROM changes_between(
        (SELECT id FROM vocabularies WHERE name = $2 AND published_at IS NOT NULL ORDER BY version DESC LIMIT 1), $1)";
    sqlx::raw_sql("SET LOCAL work_mem = '128MB'").execute(&mut *transaction).await?;
    sqlx::query(changes).bind(id).bind(&name).execute(&mut *transaction).await?;
    if base.published_at.is_none() {
        sqlx::query("SELECT FROM vocabularies WHERE id = $1 FOR UPDATE")
            .bind(base.id)
            .execute(&mut *transaction)
            .await?;
        if jobs::user_of(transaction, base.id).await?.is_none() {
            sqlx::query("DELETE FROM vocabularies WHERE id = $1").bind(base.id).execute(&mut *transaction).await?;
        }
    }
    vocabularies::publish(transaction, id, holder).await
}

impl Store {
    /// What a version changed when it was published, or else how it differs from another.
    pub async fn changes(
        &self,
        id: Uuid,
        since: Option<Uuid>,
        with_restricted: bool,
        after: i64,
        limit: i64,
    ) -> Result<Vec<Change>> {
        let query = "SELECT * FROM (
                SELECT * FROM changes WHERE vocabulary_id = $1 AND $2::uuid IS NULL
                UNION ALL SELECT * FROM changes_between($2, $1) WHERE $2 IS NOT NULL) AS all_changes
            WHERE number > $4 AND ($3 OR NOT is_restricted) ORDER BY number LIMIT $5";
        let query =
            sqlx::query_as(query).persistent(false).bind(id).bind(since).bind(with_restricted).bind(after).bind(limit);
        let mut transaction = self.pool.begin_with("BEGIN READ ONLY; SET LOCAL work_mem = '128MB'").await?;
        let changes = query.fetch_all(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(changes)
    }

    pub async fn retired_rows(&self, id: Uuid) -> Result<RetiredRows> {
        let query = sqlx::query_as("SELECT term, cui FROM entries WHERE vocabulary_id = $1 AND retired");
        let rows = query.bind(id).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(term, cui)| RetiredRow { term, cui }).collect())
    }

    pub async fn numbered_version(&self, name: &str, number: i32) -> Result<Version> {
        let query =
            sqlx::query_as("SELECT * FROM vocabularies WHERE name = $1 AND version = $2 AND published_at IS NOT NULL");
        query.bind(name).bind(number).fetch_optional(&self.pool).await?.ok_or_else(vocabularies::not_found)
    }
}
