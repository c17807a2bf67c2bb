//! Reading reviews, and the concepts that curators bring in.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Store;
use super::keys::{Key, Role};
use super::vocabularies::Version;
use crate::discovery::ranking::Decision;
use crate::review::{Judgement, LocalId, LocalIds, MasterVote, Status, Verdict};
use crate::server::problem::Result;
use crate::vocabulary::{self, LOCAL_SOURCE, Vocabulary};

/// A vote or a decision, as it was cast.
#[derive(Serialize, serde::Deserialize, ToSchema)]
pub struct HistoryEntry {
    /// The request that cast it, which `undo` takes.
    pub action: Uuid,
    pub holder: String,
    pub is_decision: bool,
    pub judgement: Judgement,
    pub cast_at: DateTime<Utc>,
    pub undone_by: Option<String>,
    pub undone_at: Option<DateTime<Utc>>,
}

#[derive(Serialize, ToSchema, sqlx::FromRow)]
pub struct Review {
    #[serde(skip)]
    pub id: i64,
    /// The spelling that was judged.
    pub term: String,
    #[sqlx(try_from = "String")]
    pub status: Status,
    /// Whether an import had the term, so that a decision retires or remaps it.
    pub was_listed: bool,
    #[sqlx(json(nullable))]
    pub decision: Option<MasterVote>,
    /// How many people's votes stand.
    pub votes: i64,
    /// Oldest first. A curator gets only their own entries until their vote stands.
    #[sqlx(json)]
    pub history: Vec<HistoryEntry>,
    /// Accepted concepts that this version lacks. The decision stays, and they are left out until it is changed.
    pub missing_concepts: Vec<String>,
}

impl TryFrom<String> for Status {
    type Error = strum::ParseError;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

#[derive(Default)]
pub struct ReviewFilter {
    pub ids: Option<Vec<i64>>,
    pub status: Option<Status>,
    pub key: Option<String>,
    pub flagged: Option<bool>,
}

/// A vocabulary's reviews after an id, as a caller may see them. `version` says which concepts are missing.
pub async fn list(
    executor: impl PgExecutor<'_>,
    version: &Version,
    caller: &Key,
    filter: &ReviewFilter,
    after: i64,
    limit: i64,
) -> Result<Vec<Review>> {
    let query = "SELECT reviews.*, missing_concepts,
            (SELECT count(DISTINCT holder) FROM ballots WHERE review_id = reviews.id AND undone_at IS NULL AND NOT is_decision) AS votes,
            (SELECT coalesce(jsonb_agg(ballots ORDER BY id), '[]') FROM ballots WHERE review_id = reviews.id AND ($4 OR holder = $3 OR EXISTS (
                SELECT FROM ballots own WHERE own.review_id = reviews.id AND own.holder = $3 AND own.undone_at IS NULL))) AS history
        FROM reviews, LATERAL (SELECT ARRAY(
            SELECT sense ->> 'cui' FROM jsonb_array_elements(decision -> 'concepts') AS sense WHERE status = 'accepted'
                AND (SELECT true FROM entries WHERE cui = sense ->> 'cui' AND vocabulary_id = $2 AND provenance IS NULL LIMIT 1) IS NULL
                AND NOT EXISTS (SELECT FROM own_concepts WHERE vocabulary = $1 AND cui = sense ->> 'cui')) AS missing_concepts) AS flags
        WHERE vocabulary = $1 AND id > $5 AND ($6::bigint[] IS NULL OR id = ANY ($6)) AND ($7::text IS NULL OR status = $7)
            AND ($8::text IS NULL OR key = $8) AND ($9::boolean IS NULL OR $9 = (missing_concepts <> '{}'))
        ORDER BY id LIMIT $10";
    // Planned anew each time, since the filters that are given decide which index serves.
    let query = sqlx::query_as(query)
        .persistent(false)
        .bind(&version.name)
        .bind(version.id)
        .bind(&caller.name)
        .bind(caller.role == Role::Admin);
    let query = query
        .bind(after)
        .bind(&filter.ids)
        .bind(filter.status.map(<&str>::from))
        .bind(&filter.key)
        .bind(filter.flagged);
    Ok(query.bind(limit).fetch_all(executor).await?)
}

/// A vocabulary's master votes, oldest first.
pub async fn decisions(executor: impl PgExecutor<'_>, vocabulary: &str) -> Result<Vec<Decision>> {
    // Retiring one sense of a term is no judgement of the term.
    let query = "SELECT term, decision FROM reviews WHERE vocabulary = $1 AND decision IS NOT NULL
        AND NOT (was_listed AND status = 'rejected' AND decision -> 'concepts' <> '[]') ORDER BY decided_at, id";
    let rows: Vec<(String, Json<MasterVote>)> = sqlx::query_as(query).bind(vocabulary).fetch_all(executor).await?;
    let decision = |(term, Json(vote)): (String, Json<MasterVote>)| match vote.verdict {
        Verdict::Accept => Decision { term, is_accepted: true, concepts: vote.concepts },
        Verdict::Reject => Decision::new(term, false),
    };
    Ok(rows.into_iter().map(decision).collect())
}

/// A concept that the vocabulary's import lacks.
#[derive(Serialize, ToSchema, sqlx::FromRow)]
pub struct OwnConcept {
    pub cui: String,
    pub name: String,
    pub consumer_name: String,
    pub explanation: String,
    /// `LOCAL`, or the source in a reference vocabulary that it was taken from.
    pub source: String,
    pub created_by: String,
    /// Those that curators gave it.
    #[sqlx(json)]
    pub codes: Vec<vocabulary::Code>,
}

/// What gives a vocabulary's local concepts their ids.
pub async fn local_ids(executor: impl PgExecutor<'_>, vocabulary: &str) -> Result<LocalIds> {
    let query = sqlx::query_as("SELECT cui, name FROM inherited_ids WHERE vocabulary = $1 ORDER BY cui");
    let rows = query.bind(vocabulary).fetch_all(executor).await?;
    Ok(LocalIds::new(rows.into_iter().map(|(cui, name)| LocalId { cui, name })))
}

/// Adds a local concept. If one has that id already, that one is returned.
pub async fn create_concept(
    transaction: &mut PgConnection,
    vocabulary: &str,
    concept: &OwnConcept,
) -> Result<OwnConcept> {
    let query =
        "INSERT INTO own_concepts (vocabulary, cui, name, consumer_name, explanation, source, created_by, codes)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (vocabulary, cui) DO UPDATE SET cui = $2 RETURNING *";
    let query = sqlx::query_as(query)
        .bind(vocabulary)
        .bind(&concept.cui)
        .bind(&concept.name)
        .bind(&concept.consumer_name)
        .bind(&concept.explanation)
        .bind(&concept.source)
        .bind(&concept.created_by)
        .bind(Json(&concept.codes));
    Ok(query.fetch_one(transaction).await?)
}

/// Makes sure that a vocabulary can name some concepts, by copying those that it lacks from any other vocabulary.
/// What its own import has dropped stays dropped, and only unrestricted names are copied. Returns the concepts that are nowhere.
pub async fn adopt_concepts(
    transaction: &mut PgConnection,
    version: &Version,
    cuis: &[&str],
    holder: &str,
) -> Result<Vec<String>> {
    let query = "WITH lacking AS (
            SELECT DISTINCT wanted FROM unnest($3::text[]) AS wanted
            WHERE (SELECT true FROM entries WHERE cui = wanted AND cui <> '' AND vocabulary_id = $2 AND provenance IS NULL LIMIT 1) IS NULL
                AND NOT EXISTS (SELECT FROM own_concepts WHERE vocabulary = $1 AND cui = wanted)
        ), found AS (
            SELECT best.* FROM lacking, LATERAL (
                SELECT * FROM entries WHERE cui = wanted AND cui <> ''
                    AND (vocabulary_id NOT IN (SELECT id FROM vocabularies WHERE name = $1) OR vocabulary_id = $2)
                ORDER BY restriction, vocabulary_id DESC, number LIMIT 1) AS best
        ), copied AS (
            INSERT INTO own_concepts (vocabulary, cui, name, consumer_name, explanation, source, created_by)
            SELECT $1, cui, CASE WHEN restriction = 0 THEN name ELSE cui END, CASE WHEN restriction = 0 THEN consumer_name ELSE cui END,
                CASE WHEN restriction = 0 THEN explanation ELSE '' END, source, $4
            FROM found ORDER BY found.cui ON CONFLICT DO NOTHING)
        SELECT wanted FROM lacking WHERE wanted NOT IN (SELECT cui FROM found)";
    Ok(sqlx::query_scalar(query)
        .bind(&version.name)
        .bind(version.id)
        .bind(cuis)
        .bind(holder)
        .fetch_all(transaction)
        .await?)
}

impl OwnConcept {
    /// A copy of a concept that only a version's attached references have. A restricted name is not copied.
    pub fn attached(loaded: &Vocabulary, cui: &str, holder: &str) -> Option<OwnConcept> {
        let concept = loaded.concept(loaded.find_concept(cui)?);
        let mut terms = loaded.terms_of(concept).peekable();
        if terms.peek().is_none() || !terms.all(|term| term.is_attached) {
            return None;
        }
        let unless_restricted =
            |text: &str, stand_in: &str| if concept.is_restricted { stand_in } else { text }.to_owned();
        Some(OwnConcept {
            cui: cui.to_owned(),
            name: unless_restricted(&concept.name, cui),
            consumer_name: unless_restricted(&concept.consumer_name, cui),
            explanation: unless_restricted(&concept.explanation, ""),
            source: concept.codes.first().map_or("reference", |code| code.system.prefix()).to_owned(),
            created_by: holder.to_owned(),
            codes: Vec::new(),
        })
    }

    /// Whether it has the same names, explanation and codes as another.
    pub fn reads_as(&self, other: &OwnConcept) -> bool {
        self.name == other.name
            && self.consumer_name == other.consumer_name
            && self.explanation == other.explanation
            && self.codes == other.codes
    }
}

impl Store {
    /// Replaces a local concept's codes. None if curators made no such concept.
    pub async fn set_codes(&self, name: &str, cui: &str, codes: &[vocabulary::Code]) -> Result<Option<OwnConcept>> {
        let query = "UPDATE own_concepts SET codes = $3 WHERE vocabulary = $1 AND cui = $2 AND source = $4 RETURNING *";
        let query = sqlx::query_as(query).bind(name).bind(cui).bind(Json(codes)).bind(LOCAL_SOURCE);
        Ok(query.fetch_optional(&self.pool).await?)
    }

    pub async fn own_concepts(
        &self,
        vocabulary: &str,
        containing: &str,
        after: &str,
        limit: i64,
    ) -> Result<Vec<OwnConcept>> {
        let query = "SELECT * FROM own_concepts WHERE vocabulary = $1 AND cui > $3
            AND strpos(lower(cui || ' ' || name || ' ' || consumer_name), lower($2)) > 0 ORDER BY cui LIMIT $4";
        Ok(sqlx::query_as(query)
            .bind(vocabulary)
            .bind(containing)
            .bind(after)
            .bind(limit)
            .fetch_all(&self.pool)
            .await?)
    }

    /// For each term, whether each voter's standing vote accepts it.
    pub async fn verdicts(&self, vocabulary: &str) -> Result<Vec<BTreeMap<String, bool>>> {
        // Of one holder's entries in an object, the last stays.
        let query = "SELECT jsonb_object_agg(holder, judgement ->> 'verdict' = 'accept' ORDER BY ballots.id)
            FROM ballots JOIN reviews ON reviews.id = review_id
            WHERE vocabulary = $1 AND undone_at IS NULL AND NOT is_decision GROUP BY review_id ORDER BY review_id";
        let rows: Vec<Json<_>> = sqlx::query_scalar(query).bind(vocabulary).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|json| json.0).collect())
    }

    /// How many terms have each status, and how many master votes and wordings are newer than a time.
    pub async fn review_counts(&self, vocabulary: &str, since: DateTime<Utc>) -> Result<[i64; 5]> {
        let query = "SELECT ARRAY[count(*) FILTER (WHERE status = 'open'), count(*) FILTER (WHERE status = 'disputed'),
            count(*) FILTER (WHERE status = 'accepted'), count(*) FILTER (WHERE status = 'rejected'),
            count(*) FILTER (WHERE decided_at > $2)
                + (SELECT count(*) FROM concept_wordings WHERE vocabulary = $1 AND edited_at > $2)]
            FROM reviews WHERE vocabulary = $1";
        Ok(sqlx::query_scalar(query).bind(vocabulary).bind(since).fetch_one(&self.pool).await?)
    }
}
