//! What one version changes in another. One query, `changes.sql`, serves both a preview and the record of a publication.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::postgres::PgArguments;
use sqlx::types::Json;
use sqlx::{Arguments, AssertSqlSafe, PgConnection};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Store;
use super::curation::Curation;
use crate::server::problem::{Problem, Result};
use crate::vocabulary::Relation;

const COMPARISON: &str = include_str!("changes.sql");
/// The comparison hashes every row of both versions.
const MORE_MEMORY: &str = "SET LOCAL work_mem = '128MB'";

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Removed,
    /// The term keeps the concept, with another relation, label or name.
    Changed,
    /// Curators' words or codes for a concept differ. Such a change has no term.
    Reworded,
}

/// What a version says of a term and one of its concepts.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct RowState {
    pub name: String,
    pub consumer_name: String,
    pub explanation: String,
    pub relation: Relation,
    pub disparaged: bool,
    /// Those that curators gave the concept. Only a rewording lists them.
    pub codes: Vec<String>,
}

/// A row in which two versions differ. A remapped term has one that is added, and one that is removed.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Change {
    #[serde(skip_serializing)]
    pub number: i64,
    pub change: ChangeKind,
    pub term: String,
    pub cui: String,
    #[serde(flatten)]
    pub state: RowState,
    /// `LOCAL` for what curators added.
    pub source: String,
    pub provenance: Option<String>,
    /// Null for a row that is added or removed.
    pub before: Option<RowState>,
}

/// How many changes there are of each kind.
#[derive(Serialize, ToSchema, sqlx::FromRow)]
pub struct Totals {
    pub added: i64,
    pub removed: i64,
    pub changed: i64,
    pub reworded: i64,
    /// The terms that both gain and lose a concept. Their rows are among those added and removed.
    pub remapped_terms: i64,
}

impl Totals {
    pub fn is_empty(&self) -> bool {
        self.added + self.removed + self.changed + self.reworded == 0
    }
}

/// Which of the changes to list.
#[derive(Default)]
pub struct ChangeFilter {
    pub kind: Option<ChangeKind>,
    pub with_restricted: bool,
    pub after: i64,
    pub limit: i64,
}

#[derive(sqlx::FromRow)]
pub struct Differences {
    #[sqlx(flatten)]
    pub totals: Totals,
    /// Stands for the two versions and all the changes, whichever are listed.
    pub digest: String,
    #[sqlx(json)]
    pub listed: Vec<Change>,
}

pub struct Comparison<'a> {
    pub earlier: Option<Uuid>,
    pub later: Uuid,
    /// With it, the later version is the one that this would make of `later`'s imported rows.
    pub curation: Option<&'a Curation>,
}

impl Comparison<'_> {
    fn arguments(&self) -> Result<PgArguments, sqlx::error::BoxDynError> {
        let facts = |curation: &Curation| -> Vec<Value> {
            let facts = curation.facts.iter();
            facts.map(|fact| json!({"cui": fact.cui, "kind": <&str>::from(fact.kind), "text": fact.value})).collect()
        };
        let mut arguments = PgArguments::default();
        arguments.add(self.earlier)?;
        arguments.add(self.later)?;
        arguments.add(self.curation.map(|curation| &curation.retired))?;
        arguments.add(self.curation.map(|curation| Json(&curation.added)))?;
        arguments.add(self.curation.map(|curation| Json(facts(curation))))?;
        Ok(arguments)
    }

    pub async fn read(&self, transaction: &mut PgConnection, filter: &ChangeFilter) -> Result<Differences> {
        let query = format!(
            "WITH found AS MATERIALIZED ({COMPARISON})
            SELECT count(*) FILTER (WHERE change = 'added') AS added,
                count(*) FILTER (WHERE change = 'removed') AS removed,
                count(*) FILTER (WHERE change = 'changed') AS changed,
                count(*) FILTER (WHERE change = 'reworded') AS reworded,
                (SELECT count(*) FROM (
                    SELECT term FROM found WHERE change = 'added'
                    INTERSECT SELECT term FROM found WHERE change = 'removed') AS terms) AS remapped_terms,
                left(encode(sha256(concat($1, $2, sum(hashtextextended(found::text, 0)))::bytea), 'hex'), 32) AS digest,
                (SELECT coalesce(jsonb_agg(page ORDER BY number), '[]') FROM (
                    SELECT * FROM found WHERE change = coalesce($6, change) AND ($7 OR NOT is_restricted) AND number > $8
                    ORDER BY number LIMIT $9) AS page) AS listed
            FROM found"
        );
        let query = sqlx::query_as_with(AssertSqlSafe(query), self.arguments().map_err(Problem::internal)?)
            .persistent(false)
            .bind(filter.kind.map(<&str>::from))
            .bind(filter.with_restricted)
            .bind(filter.after)
            .bind(filter.limit);
        sqlx::raw_sql(MORE_MEMORY).execute(&mut *transaction).await?;
        Ok(query.fetch_one(transaction).await?)
    }

    /// Stores the changes as the later version's.
    pub(super) async fn record(&self, transaction: &mut PgConnection) -> Result<()> {
        let columns = "number, change, term, cui, relation, disparaged, name, consumer_name, explanation, codes, \
            source, provenance, is_restricted, before";
        let insert =
            format!("INSERT INTO changes (vocabulary_id, {columns}) SELECT $2, {columns} FROM ({COMPARISON}) AS found");
        let insert = sqlx::query_with(AssertSqlSafe(insert), self.arguments().map_err(Problem::internal)?);
        sqlx::raw_sql(MORE_MEMORY).execute(&mut *transaction).await?;
        insert.persistent(false).execute(transaction).await?;
        Ok(())
    }
}

impl Store {
    /// What a version changed when it was published.
    pub async fn recorded_changes(&self, id: Uuid, filter: &ChangeFilter) -> Result<Vec<Change>> {
        let query = "SELECT to_jsonb(changes) FROM changes
            WHERE vocabulary_id = $1 AND change = coalesce($2, change) AND ($3 OR NOT is_restricted) AND number > $4
            ORDER BY number LIMIT $5";
        let query = sqlx::query_scalar(query)
            .bind(id)
            .bind(filter.kind.map(<&str>::from))
            .bind(filter.with_restricted)
            .bind(filter.after)
            .bind(filter.limit);
        let changes: Vec<Json<Change>> = query.fetch_all(&self.pool).await?;
        Ok(changes.into_iter().map(|change| change.0).collect())
    }

    pub async fn changes_between(&self, earlier: Uuid, later: Uuid, filter: &ChangeFilter) -> Result<Vec<Change>> {
        let mut transaction = self.begin().await?;
        let comparison = Comparison { earlier: Some(earlier), later, curation: None };
        let differences = comparison.read(&mut transaction, filter).await?;
        transaction.commit().await?;
        Ok(differences.listed)
    }
}
