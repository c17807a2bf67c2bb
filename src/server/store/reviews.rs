//! Reading reviews.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgExecutor};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Store;
use super::keys::{Key, Role};
use super::vocabularies::Version;
use crate::discovery::ranking::Decision;
use crate::review::{Judgement, LocalId, LocalIds, MasterVote, Status, Verdict};
use crate::server::problem::Result;

/// Of a row of `reviews`. It differs after every vote, decision and undo.
pub(super) const REVISION: &str =
    "(reviews.id || '.' || (SELECT count(*) + count(undone_at) FROM ballots WHERE review_id = reviews.id))";
const HAS_STANDING_VOTE: &str = "EXISTS (SELECT FROM ballots WHERE review_id = reviews.id AND undone_at IS NULL)";

/// A vote or a decision, as it was cast.
#[derive(Serialize, serde::Deserialize, ToSchema)]
pub struct HistoryEntry {
    /// The request that cast it, which `undo` takes.
    pub action: Uuid,
    /// How many terms that request judged.
    pub batch_size: u32,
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
    /// Whether an admin made the decision, so that no vote can change it.
    pub is_settled: bool,
    /// It differs after every vote, decision and undo. `decisions` takes it in `seen`.
    pub revision: String,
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
    let query = format!("SELECT reviews.*, missing_concepts, {REVISION} AS revision,
            EXISTS (SELECT FROM ballots WHERE review_id = reviews.id AND undone_at IS NULL AND is_decision) AS is_settled,
            (SELECT count(DISTINCT holder) FROM ballots WHERE review_id = reviews.id AND undone_at IS NULL AND NOT is_decision) AS votes,
            (SELECT coalesce(jsonb_agg(ballots ORDER BY id), '[]') FROM ballots WHERE review_id = reviews.id AND ($4 OR holder = $3 OR EXISTS (
                SELECT FROM ballots own WHERE own.review_id = reviews.id AND own.holder = $3 AND own.undone_at IS NULL))) AS history
        FROM reviews, LATERAL (SELECT ARRAY(
            SELECT sense ->> 'cui' FROM jsonb_array_elements(decision -> 'concepts') AS sense WHERE status = 'accepted'
                AND (SELECT true FROM entries WHERE cui = sense ->> 'cui' AND vocabulary_id = $2 AND provenance IS NULL LIMIT 1) IS NULL
                AND NOT EXISTS (SELECT FROM own_concepts WHERE vocabulary = $1 AND cui = sense ->> 'cui')
                -- An import that lists the spelling, or drops it, has it judged anew, and that decision takes over.
                AND NOT EXISTS (SELECT FROM reviews later WHERE later.vocabulary = $1 AND later.key = reviews.key
                    AND lower(later.term) = lower(reviews.term) AND later.was_listed <> reviews.was_listed
                    AND later.decided_at > reviews.decided_at)) AS missing_concepts) AS flags
        WHERE vocabulary = $1 AND id > $5 AND ($6::bigint[] IS NULL OR id = ANY ($6)) AND ($7::text IS NULL OR status = $7 AND {HAS_STANDING_VOTE})
            AND ($8::text IS NULL OR key = $8) AND ($9::boolean IS NULL OR $9 = (missing_concepts <> '{{}}'))
        ORDER BY id LIMIT $10");
    // Planned anew each time, since the filters that are given decide which index serves.
    let query = sqlx::query_as(AssertSqlSafe(query))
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

/// What gives a vocabulary's local concepts their ids.
pub async fn local_ids(executor: impl PgExecutor<'_>, vocabulary: &str) -> Result<LocalIds> {
    let query = sqlx::query_as("SELECT cui, name FROM inherited_ids WHERE vocabulary = $1 ORDER BY cui");
    let rows = query.bind(vocabulary).fetch_all(executor).await?;
    Ok(LocalIds::new(rows.into_iter().map(|(cui, name)| LocalId { cui, name })))
}

impl Store {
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
        let query = format!(
            "SELECT ARRAY[count(*) FILTER (WHERE status = 'open'), count(*) FILTER (WHERE status = 'disputed'),
            count(*) FILTER (WHERE status = 'accepted'), count(*) FILTER (WHERE status = 'rejected'),
            count(*) FILTER (WHERE decided_at > $2)
                + (SELECT count(*) FROM concept_wordings WHERE vocabulary = $1 AND edited_at > $2)]
            FROM reviews WHERE vocabulary = $1 AND {HAS_STANDING_VOTE}"
        );
        Ok(sqlx::query_scalar(AssertSqlSafe(query)).bind(vocabulary).bind(since).fetch_one(&self.pool).await?)
    }
}
