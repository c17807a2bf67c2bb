//! Casting and undoing votes and decisions. Each write locks its reviews, and then derives their state again.

use foldhash::HashMap;
use serde_json::{Value, json};
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgConnection};
use uuid::Uuid;

use super::Store;
use super::keys::{Key, Role};
use super::reviews::REVISION;
use crate::review::{self, Ballot, CheckedJudgement, LocalIds};
use crate::server::problem::{Code, Result};

/// Waits out a publication or a change of quorum, and holds them off until the transaction ends.
pub(super) async fn hold_quorum(transaction: &mut PgConnection, vocabulary: &str) -> Result<usize> {
    let query = sqlx::query_scalar::<_, i32>("SELECT quorum FROM vocabulary_names WHERE name = $1 FOR SHARE");
    Ok(query.bind(vocabulary).fetch_one(transaction).await? as usize)
}

#[derive(sqlx::FromRow)]
struct StandingBallots {
    review_id: i64,
    was_listed: bool,
    /// The quorum that it has reached, or else today's.
    quorum: i32,
    #[sqlx(json)]
    ballots: Vec<Ballot>,
}

impl StandingBallots {
    fn count(&self, ids: &LocalIds) -> Value {
        let term = review::spelling(&self.ballots);
        let own_cui = term.filter(|_| !self.was_listed).map(|term| ids.cui(term));
        let (status, decision) = review::decide(&self.ballots, self.quorum as usize, own_cui.as_deref());
        json!({"id": self.review_id, "term": term, "status": status, "decision": decision})
    }
}

/// Derives some reviews' statuses and decisions again, from their ballots that have not been undone.
pub(super) async fn recount(
    transaction: &mut PgConnection,
    vocabulary: &str,
    reviews: &[i64],
    quorum: usize,
) -> Result<()> {
    let query = "SELECT reviews.id AS review_id, was_listed, least(min(reached), $2) AS quorum,
            coalesce(jsonb_agg(ballots ORDER BY ballots.id) FILTER (WHERE ballots.id IS NOT NULL), '[]') AS ballots
        FROM reviews LEFT JOIN ballots ON review_id = reviews.id AND undone_at IS NULL
        WHERE reviews.id = ANY ($1) GROUP BY reviews.id";
    let standing: Vec<StandingBallots> =
        sqlx::query_as(query).bind(reviews).bind(quorum as i32).fetch_all(&mut *transaction).await?;
    let ids = super::reviews::local_ids(&mut *transaction, vocabulary).await?;
    // Where votes alone have decided a review, the last of them records the quorum that they reached, so that raising
    // the quorum later does not reopen it.
    let update = "WITH changed AS (
            UPDATE reviews SET term = coalesce(new.term, reviews.term), status = new.status, decision = new.decision,
                decided_at = CASE WHEN new.decision = reviews.decision THEN reviews.decided_at WHEN new.decision IS NOT NULL THEN now() END
            FROM jsonb_populate_recordset(NULL::reviews, $1) AS new WHERE reviews.id = new.id AND reviews.id = ANY ($2)
            RETURNING reviews.id, reviews.decision)
        UPDATE ballots SET reached = $3 WHERE id IN (
            SELECT max(ballots.id) FROM changed JOIN ballots ON review_id = changed.id WHERE decision IS NOT NULL AND undone_at IS NULL
            GROUP BY review_id HAVING NOT bool_or(is_decision OR coalesce(reached <= $3, false)))";
    let counted = Json(standing.iter().map(|review| review.count(&ids)).collect::<Vec<_>>());
    sqlx::query(update).bind(counted).bind(reviews).bind(quorum as i32).execute(transaction).await?;
    Ok(())
}

/// Refuses if one of some locked reviews has a decision, and is not at one of the revisions that were seen.
async fn check_seen(transaction: &mut PgConnection, reviews: &[i64], seen: &[String]) -> Result<()> {
    let query = format!(
        "SELECT term, status, ARRAY(SELECT jsonb_array_elements_text(decision -> 'by')) FROM reviews
        WHERE id = ANY ($1) AND decision IS NOT NULL AND {REVISION} <> ALL ($2) ORDER BY id LIMIT 1"
    );
    let query = sqlx::query_as::<_, (String, String, Vec<String>)>(AssertSqlSafe(query)).bind(reviews).bind(seen);
    match query.fetch_optional(transaction).await? {
        Some((term, status, by)) => Err(Code::Changed.because(format!(
            "`{term}` has changed meanwhile, and is now {status} by {}; nothing was stored",
            by.join(", ")
        ))),
        None => Ok(()),
    }
}

/// Records judgements of distinct terms. Returns the action's id, and the reviews' ids.
pub async fn cast(
    transaction: &mut PgConnection,
    vocabulary: &str,
    holder: &str,
    is_decision: bool,
    judgements: &[CheckedJudgement],
    seen: Option<&[String]>,
) -> Result<(Uuid, Vec<i64>)> {
    let quorum = hold_quorum(transaction, vocabulary).await?;
    let keys: Vec<&str> = judgements.iter().map(|checked| &*checked.key).collect();
    let terms: Vec<&str> = judgements.iter().map(|checked| &*checked.judgement.term).collect();
    let entries: Vec<&str> = judgements.iter().map(|checked| &*checked.entry).collect();
    // Rows are locked in one order by all, so two requests cannot deadlock.
    let open = "INSERT INTO reviews (vocabulary, key, term, entry)
        SELECT $1, key, term, entry FROM unnest($2::text[], $3::text[], $4::text[]) AS new (key, term, entry) ORDER BY key COLLATE \"C\"
        ON CONFLICT (vocabulary, key, entry) DO UPDATE SET term = reviews.term RETURNING key, id";
    let opened = sqlx::query_as(open).bind(vocabulary).bind(&keys).bind(terms).bind(entries);
    let ids: HashMap<String, i64> = opened.fetch_all(&mut *transaction).await?.into_iter().collect();
    let reviews: Vec<i64> = keys.iter().map(|&key| ids[key]).collect();
    if let Some(seen) = seen {
        check_seen(transaction, &reviews, seen).await?;
    }
    let action = Uuid::now_v7();
    let insert = "INSERT INTO ballots (action, holder, is_decision, review_id, judgement, batch_size)
        SELECT $1, $2, $3, review_id, judgement, cardinality($4::bigint[])
        FROM unnest($4::bigint[], $5::jsonb[]) AS new (review_id, judgement)";
    let judgements: Vec<_> = judgements.iter().map(|checked| Json(&checked.judgement)).collect();
    sqlx::query(insert)
        .bind(action)
        .bind(holder)
        .bind(is_decision)
        .bind(&reviews)
        .bind(judgements)
        .execute(&mut *transaction)
        .await?;
    recount(transaction, vocabulary, &reviews, quorum).await?;
    Ok((action, reviews))
}

/// Takes back an action, or the caller's latest. Only an admin can take back another's, or a decision.
pub async fn undo(
    transaction: &mut PgConnection,
    vocabulary: &str,
    caller: &Key,
    action: Option<Uuid>,
) -> Result<(Uuid, Vec<i64>)> {
    let quorum = hold_quorum(transaction, vocabulary).await?;
    let find = "SELECT action FROM ballots JOIN reviews ON reviews.id = review_id
        WHERE vocabulary = $1 AND undone_at IS NULL AND action = coalesce($2, action)
            AND (holder = $3 OR $4 AND $2 IS NOT NULL) AND ($4 OR NOT is_decision)
        ORDER BY ballots.id DESC LIMIT 1";
    let found =
        sqlx::query_scalar(find).bind(vocabulary).bind(action).bind(&caller.name).bind(caller.role == Role::Admin);
    let action: Uuid = found
        .fetch_optional(&mut *transaction)
        .await?
        .ok_or_else(|| Code::NotFound.because("there is nothing of yours to undo"))?;
    let lock = "SELECT id FROM reviews WHERE id IN (SELECT review_id FROM ballots WHERE action = $1) ORDER BY key FOR NO KEY UPDATE";
    let reviews: Vec<i64> = sqlx::query_scalar(lock).bind(action).fetch_all(&mut *transaction).await?;
    let mark = "UPDATE ballots SET undone_by = $2, undone_at = now() WHERE action = $1 AND undone_at IS NULL";
    sqlx::query(mark).bind(action).bind(&caller.name).execute(&mut *transaction).await?;
    recount(transaction, vocabulary, &reviews, quorum).await?;
    Ok((action, reviews))
}

impl Store {
    pub async fn quorum(&self, vocabulary: &str) -> Result<i32> {
        Ok(sqlx::query_scalar("SELECT quorum FROM vocabulary_names WHERE name = $1")
            .bind(vocabulary)
            .fetch_one(&self.pool)
            .await?)
    }

    /// Sets the quorum, and counts the votes again on every term that has no master vote yet.
    pub async fn set_quorum(&self, vocabulary: &str, quorum: u8) -> Result<()> {
        let mut transaction = self.begin().await?;
        let update = sqlx::query("UPDATE vocabulary_names SET quorum = $2 WHERE name = $1");
        update.bind(vocabulary).bind(i32::from(quorum)).execute(&mut *transaction).await?;
        let undecided = sqlx::query_scalar("SELECT id FROM reviews WHERE vocabulary = $1 AND decision IS NULL");
        let reviews: Vec<i64> = undecided.bind(vocabulary).fetch_all(&mut *transaction).await?;
        recount(&mut transaction, vocabulary, &reviews, quorum.into()).await?;
        Ok(transaction.commit().await?)
    }
}
