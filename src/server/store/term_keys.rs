//! Brings stored term keys up to date. Each is derived again from a spelling that is stored beside it.

use std::collections::BTreeSet;

use foldhash::HashMap;
use sqlx::{FromRow, PgConnection};

use super::{Store, ballots, suggestions};
use crate::review::cui_of_key;
use crate::server::problem::Result;
use crate::text::{TERM_KEY_VERSION, term_key};
use crate::vocabulary::LOCAL_SOURCE;

impl Store {
    /// It changes all or nothing. The caller keeps other servers from doing the same.
    pub(super) async fn refresh_term_keys(&self) -> Result<()> {
        let mut transaction = self.begin().await?;
        let update = sqlx::query("UPDATE term_key_version SET version = $1 WHERE version < $1").bind(TERM_KEY_VERSION);
        if update.execute(&mut *transaction).await?.rows_affected() > 0 {
            keep_local_ids(&mut transaction).await?;
            refresh_jobs(&mut transaction).await?;
        }
        // Reviews are few enough to check on every start, which also mends the votes that an older server has taken.
        refresh_reviews(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }
}

#[derive(FromRow)]
struct AcceptedTerm {
    vocabulary: String,
    key: String,
    term: String,
}

/// Records the name that each local id belongs to. Where the old key gave one id to two names, it stays with the
/// concept that a curator made, or else with the name that apps last saw.
async fn keep_local_ids(transaction: &mut PgConnection) -> Result<()> {
    let in_use = "INSERT INTO inherited_ids (vocabulary, cui, name)
        SELECT DISTINCT ON (vocabulary, cui) vocabulary, cui, name FROM (
            SELECT vocabulary, cui, name, 'infinity'::timestamptz AS seen_at FROM own_concepts WHERE source = $1
            UNION ALL
            SELECT vocabularies.name, cui, entries.name, published_at
            FROM entries JOIN vocabularies ON id = vocabulary_id WHERE provenance IS NOT NULL) AS uses
        WHERE cui ~ '^CL[0-9]{12}$' ORDER BY vocabulary, cui, seen_at DESC NULLS LAST, name
        ON CONFLICT DO NOTHING";
    sqlx::query(in_use).bind(LOCAL_SOURCE).execute(&mut *transaction).await?;

    let query = "SELECT vocabulary, key, term FROM reviews WHERE status = 'accepted' AND decision -> 'concepts' = '[]'";
    let accepted: Vec<AcceptedTerm> = sqlx::query_as(query).fetch_all(&mut *transaction).await?;
    let unpublished = "INSERT INTO inherited_ids (vocabulary, cui, name)
        SELECT vocabulary, cui, name FROM unnest($1::text[], $2::text[], $3::text[]) AS new (vocabulary, cui, name)
        WHERE (vocabulary, name) NOT IN (SELECT vocabulary, name FROM inherited_ids)
        ON CONFLICT DO NOTHING";
    sqlx::query(unpublished)
        .bind(Vec::from_iter(accepted.iter().map(|row| &*row.vocabulary)))
        .bind(Vec::from_iter(accepted.iter().map(|row| cui_of_key(&row.key))))
        .bind(Vec::from_iter(accepted.iter().map(|row| &*row.term)))
        .execute(transaction)
        .await?;
    Ok(())
}

#[derive(FromRow)]
struct StoredSuggestion {
    number: i32,
    key: String,
    term: String,
}

/// Finished jobs join reviews, and find their examples, by these keys.
async fn refresh_jobs(transaction: &mut PgConnection) -> Result<()> {
    let query = sqlx::query_scalar("SELECT attempt FROM jobs WHERE status = 'succeeded' AND attempt IS NOT NULL");
    let attempts: Vec<i64> = query.fetch_all(&mut *transaction).await?;
    for attempt in attempts {
        let query = "SELECT number, key, description ->> 'term' AS term FROM suggestions WHERE attempt = $1";
        let mut stale: Vec<StoredSuggestion> = sqlx::query_as(query).bind(attempt).fetch_all(&mut *transaction).await?;
        stale.retain(|row| row.key != term_key(&row.term));
        let update = "WITH new AS (
                SELECT number, key, folded FROM unnest($2::integer[], $3::text[], $4::text[]) AS new (number, key, folded)
            ), updated AS (
                UPDATE suggestions SET key = new.key FROM new WHERE attempt = $1 AND suggestions.number = new.number)
            UPDATE rankings SET key = new.key, folded = new.folded FROM new WHERE attempt = $1 AND suggestion = new.number";
        sqlx::query(update)
            .bind(attempt)
            .bind(Vec::from_iter(stale.iter().map(|row| row.number)))
            .bind(Vec::from_iter(stale.iter().map(|row| term_key(&row.term))))
            .bind(Vec::from_iter(stale.iter().map(|row| suggestions::folded(&row.term))))
            .execute(&mut *transaction)
            .await?;
        refresh_histories(transaction, attempt).await?;
    }
    Ok(())
}

async fn refresh_histories(transaction: &mut PgConnection, attempt: i64) -> Result<()> {
    let query = "SELECT number, history ->> 'term' FROM term_histories WHERE attempt = $1";
    let rows: Vec<(i32, String)> = sqlx::query_as(query).bind(attempt).fetch_all(&mut *transaction).await?;
    let (numbers, keys): (Vec<i32>, Vec<String>) = rows.iter().map(|(number, term)| (*number, term_key(term))).unzip();
    let update = "UPDATE term_histories SET key = new.key FROM unnest($2::integer[], $3::text[]) AS new (number, key)
        WHERE attempt = $1 AND term_histories.number = new.number AND term_histories.key <> new.key";
    sqlx::query(update).bind(attempt).bind(numbers).bind(keys).execute(transaction).await?;
    Ok(())
}

#[derive(FromRow)]
struct StoredBallot {
    id: i64,
    review_id: i64,
    vocabulary: String,
    key: String,
    entry: String,
    term: String,
}

/// Moves each ballot to the review of the spelling that it judged. So reviews merge where two keys are now one, and
/// split where one is now two.
async fn refresh_reviews(transaction: &mut PgConnection) -> Result<()> {
    let query = "SELECT ballots.id, review_id, vocabulary, key, entry, judgement ->> 'term' AS term
        FROM ballots JOIN reviews ON reviews.id = review_id ORDER BY ballots.id";
    let mut strays: Vec<StoredBallot> = sqlx::query_as(query).fetch_all(&mut *transaction).await?;
    strays.retain(|ballot| ballot.key != term_key(&ballot.term));

    let mut touched = HashMap::<&str, BTreeSet<i64>>::default();
    for ballot in &strays {
        // A new review starts as a copy, so that a decision which stays the same keeps its date.
        let query = "WITH home AS (
                INSERT INTO reviews (vocabulary, key, term, entry, decision, decided_at)
                SELECT vocabulary, $3, $4, $5, decision, decided_at FROM reviews WHERE id = $2
                ON CONFLICT (vocabulary, key, entry) DO UPDATE SET term = reviews.term RETURNING id)
            UPDATE ballots SET review_id = home.id FROM home WHERE ballots.id = $1 RETURNING home.id";
        let home = sqlx::query_scalar(query)
            .bind(ballot.id)
            .bind(ballot.review_id)
            .bind(term_key(&ballot.term))
            .bind(&ballot.term)
            .bind(&ballot.entry)
            .fetch_one(&mut *transaction)
            .await?;
        touched.entry(&ballot.vocabulary).or_default().extend([ballot.review_id, home]);
    }
    for (vocabulary, reviews) in touched {
        let reviews = Vec::from_iter(reviews);
        let quorum = ballots::hold_quorum(transaction, vocabulary).await?;
        ballots::recount(transaction, vocabulary, &reviews, quorum).await?;
        let drop_empty =
            "DELETE FROM reviews WHERE id = ANY ($1) AND NOT EXISTS (SELECT FROM ballots WHERE review_id = reviews.id)";
        sqlx::query(drop_empty).bind(&reviews).execute(&mut *transaction).await?;
        // Nobody decided anything today.
        let backdate = "UPDATE reviews
            SET decided_at = (SELECT max(cast_at) FROM ballots WHERE review_id = reviews.id AND undone_at IS NULL)
            WHERE id = ANY ($1) AND decided_at = now()";
        sqlx::query(backdate).bind(&reviews).execute(&mut *transaction).await?;
    }
    Ok(())
}
