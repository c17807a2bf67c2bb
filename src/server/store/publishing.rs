//! Making the next version of a vocabulary from its rows and its decisions.

use chrono::{DateTime, Utc};
use foldhash::HashMap;
use futures_util::TryStreamExt;
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgConnection};
use uuid::Uuid;

use super::records::{self, FACT_COLUMNS};
use super::references::Attachments;
use super::vocabularies::{self, Draft, Version};
use super::{Store, jobs, reviews, wordings};
use crate::review::{Edits, ImportedRow, MasterVote, RetiredRow, RetiredRows, Settled};
use crate::server::problem::Result;
use crate::vocabulary::{self, Entry, Exclusions, FactKind, Record};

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

#[derive(sqlx::FromRow)]
struct StoredRow {
    number: i64,
    term: String,
    cui: String,
    relation: String,
    disparaged: bool,
    restriction: i16,
}

/// What a version's facts say of its rows.
#[derive(Default)]
struct Corrections {
    exclusions: Exclusions,
    /// For each twin, the concept that is kept. Curators see only that one.
    kept: HashMap<String, String>,
}

impl Corrections {
    async fn read(transaction: &mut PgConnection, id: Uuid) -> Result<Corrections> {
        let query = format!(
            "SELECT {FACT_COLUMNS} FROM concept_facts
            WHERE vocabulary_id = $1 AND kind IN ('stop_concept', 'wrong_mapping', 'erratum', 'twin_of')"
        );
        let query = sqlx::query(AssertSqlSafe(query)).bind(id).try_map(|row| records::read_fact(&row));
        let mut corrections = Corrections::default();
        for fact in query.fetch_all(transaction).await? {
            corrections.exclusions.add(&fact);
            if let Record::Fact { cui, kind: FactKind::TwinOf, value } = fact {
                corrections.kept.insert(cui, value);
            }
        }
        Ok(corrections)
    }

    fn current_cui(&self, cui: &str) -> String {
        self.kept.get(cui).map_or(cui, String::as_str).to_owned()
    }

    fn imported(&self, row: StoredRow) -> ImportedRow {
        ImportedRow {
            number: row.number,
            has_concept: !row.cui.is_empty() && !self.exclusions.excludes(&row.term, &row.cui),
            cui: self.current_cui(&row.cui),
            relation: row.relation.parse().unwrap_or_default(),
            is_disparaged: row.disparaged,
            is_restricted: row.restriction > 0,
            term: row.term,
        }
    }
}

/// Retires and adds rows of a new version, which so far holds only imported ones. The name must be locked.
pub(super) async fn apply_decisions(transaction: &mut PgConnection, id: Uuid, name: &str) -> Result<()> {
    let reworded = wordings::facts(transaction, name).await?;
    let query = "SELECT term, entry, decision, decided_at FROM reviews WHERE vocabulary = $1 AND decision IS NOT NULL ORDER BY decided_at, id";
    let decided: Vec<DecidedReview> = sqlx::query_as(query).bind(name).fetch_all(&mut *transaction).await?;
    if decided.is_empty() {
        return records::curate(transaction, id, &[], reworded).await;
    }
    let ids = reviews::local_ids(&mut *transaction, name).await?;
    let corrections = Corrections::read(transaction, id).await?;
    let settle = |DecidedReview { term, entry, mut decision, decided_at }| {
        decision.concepts.iter_mut().for_each(|sense| sense.cui = corrections.current_cui(&sense.cui));
        Settled { local_ids: ids.of(&term), term, entry, decision, decided_at }
    };
    let mut edits = Edits::new(decided.into_iter().map(settle));

    let query = "SELECT number, term, cui, relation, disparaged, restriction FROM entries WHERE vocabulary_id = $1";
    let mut rows = sqlx::query_as(query).bind(id).fetch(&mut *transaction);
    while let Some(row) = rows.try_next().await? {
        edits.see(corrections.imported(row));
    }
    drop(rows);

    let cuis = edits.cuis();
    let concepts = concept_names(transaction, id, name, &cuis).await?;
    let mut additions: Vec<Record> = edits.additions(&concepts).into_iter().map(Record::Entry).collect();
    additions.extend(local_codes(transaction, name, &cuis).await?);
    additions.extend(reworded);
    records::curate(transaction, id, &edits.retired(), additions).await
}

/// For each of some concepts, a row that has its names. A local row is open to all, so it takes no restricted name.
async fn concept_names(
    transaction: &mut PgConnection,
    id: Uuid,
    name: &str,
    cuis: &[String],
) -> Result<HashMap<String, Entry>> {
    let query = "SELECT DISTINCT ON (cui) cui, name, consumer_name, explanation FROM (
            SELECT cui, name, consumer_name, explanation, 0 AS choice, number FROM entries WHERE vocabulary_id = $1 AND restriction = 0
            UNION ALL SELECT cui, name, consumer_name, explanation, 1, 0 FROM own_concepts WHERE vocabulary = $2
            UNION ALL SELECT cui, cui, cui, '', 2, 0 FROM entries WHERE vocabulary_id = $1) AS all_names
        WHERE cui = ANY ($3) ORDER BY cui, choice, number";
    let query = sqlx::query_as(query).persistent(false).bind(id).bind(name).bind(cuis);
    let named =
        |(cui, name, consumer_name, explanation)| (cui, Entry { name, consumer_name, explanation, ..Entry::default() });
    Ok(query.fetch_all(transaction).await?.into_iter().map(named).collect())
}

/// The codes that curators gave to those of some concepts that are their own.
async fn local_codes(transaction: &mut PgConnection, name: &str, cuis: &[String]) -> Result<Vec<Record>> {
    let query = "SELECT cui, code FROM own_concepts, jsonb_array_elements(codes) AS code
        WHERE vocabulary = $1 AND cui = ANY ($2) ORDER BY cui, code";
    let codes: Vec<(String, Json<vocabulary::Code>)> =
        sqlx::query_as(query).bind(name).bind(cuis).fetch_all(transaction).await?;
    Ok(codes.iter().map(|(cui, code)| Record::fact(cui, FactKind::LocalCode, &code.to_string())).collect())
}

/// Publishes the rows of a version, or of the latest with a name, with today's decisions applied. Publishing a draft
/// uses it up, and publishing an earlier version goes back to its import.
pub async fn publish_next(
    transaction: &mut PgConnection,
    id_or_name: &str,
    holder: &str,
    attachments: &Attachments,
) -> Result<Version> {
    let name = vocabularies::resolve(&mut *transaction, id_or_name).await?.name;
    let (last, _) = vocabularies::lock_name(transaction, &name).await?;
    // Resolved again, since another publication may have come first.
    let base = vocabularies::hold(transaction, id_or_name).await?;
    let references = attachments.hold(transaction, &name, &base.references).await?;
    let id = Uuid::now_v7();
    let Version { import_id, ref skipped, ref origin, .. } = base;
    let origin = origin.as_ref();
    let draft = Draft { id, import_id, name: &name, number: last + 1, skipped, references: &references, origin };
    vocabularies::register(transaction, draft).await?;
    apply_decisions(transaction, id, &name).await?;
    let next = vocabularies::count_rows(transaction, id).await?;
    attachments.check_size(&next)?;
    if base.published_at.is_none() {
        sqlx::query("SELECT FROM vocabularies WHERE id = $1 FOR UPDATE")
            .bind(base.id)
            .execute(&mut *transaction)
            .await?;
        if jobs::user_of(transaction, base.id).await?.is_none() {
            sqlx::query("DELETE FROM vocabularies WHERE id = $1").bind(base.id).execute(&mut *transaction).await?;
        }
    }
    vocabularies::publish(transaction, &next, holder).await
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
