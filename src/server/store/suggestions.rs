//! A finished job's suggestions and rankings.

use std::ops::ControlFlow;
use std::sync::Arc;

use sqlx::types::Json;
use sqlx::{PgConnection, QueryBuilder};

use super::jobs::Job;
use super::{Store, clusters, copy, queues, trends};
use crate::discovery::mining::PrivateWords;
use crate::discovery::suggestions::Kind;
use crate::discovery::suggestions::{Basis, ClusterOf, Description, MiningResult, Place, Suggestion};
use crate::progress::Progress;
use crate::review::{MasterVote, Status};
use crate::server::problem::{Resource, Result};
use crate::text;

/// What a filter compares: the words without case, accents or punctuation.
pub(super) fn folded(phrase: &str) -> String {
    text::join_words(text::words(phrase))
}

/// Copies the findings in. If the job is cancelled meanwhile it stops early, and the caller must roll back.
pub async fn save(
    transaction: &mut PgConnection,
    attempt: i64,
    result: MiningResult,
    progress: Arc<Progress>,
) -> Result<()> {
    let hashes: Vec<i64> = result.private_words.0.iter().map(|&hash| hash as i64).collect();
    let insert = sqlx::query("INSERT INTO private_words (attempt, hashes) VALUES ($1, $2)");
    insert.bind(attempt).bind(hashes).execute(&mut *transaction).await?;
    let write = move |rows: &mut copy::Rows| {
        let methods = result.rankings.len();
        let mut places = vec![(vec![0; methods], vec![0.0; methods]); result.terms.len()];
        for (method, (name, order)) in result.rankings.iter().enumerate() {
            let map = result.cluster_map(*name);
            for (&(at, score), rank) in order.iter().zip(1i32..) {
                let (mined, description) = (&result.terms[at], &result.terms[at].description);
                (places[at].0[method], places[at].1[method]) = (rank, score);
                rows.add(
                    "rankings",
                    &[
                        ("attempt", &attempt),
                        ("method", &(method as i16)),
                        ("rank", &rank),
                        ("suggestion", &(at as i32)),
                        ("key", &mined.key),
                        ("folded", &folded(&description.term)),
                        ("words", &(mined.key.split(' ').filter(|word| !text::is_sign(word)).count() as i16)),
                        ("frequency", &i64::from(description.frequency)),
                        ("kind", &<&str>::from(description.interpretation.kind)),
                        ("cluster", &(map.places[at].cluster as i32)),
                        ("in_references", &description.in_references),
                        (
                            "semantic_types",
                            &description
                                .semantic_types
                                .iter()
                                .flat_map(|kind| [kind.tui.to_lowercase(), kind.name.to_lowercase()])
                                .collect::<Vec<_>>(),
                        ),
                    ],
                )?;
            }
        }
        for (at, (mined, (ranks, scores))) in result.terms.iter().zip(&places).enumerate() {
            if progress.advance(at, places.len()).is_err() {
                return ControlFlow::Break(());
            }
            let place = |basis| result.cluster_maps.iter().find(|map| map.basis == basis).map(|map| map.places[at]);
            let (by_form, by_meaning) = (place(Basis::Form), place(Basis::Meaning));
            rows.add(
                "suggestions",
                &[
                    ("attempt", &attempt),
                    ("number", &(at as i32)),
                    ("key", &mined.key),
                    ("description", &Json(&mined.description)),
                    ("cluster", &by_form.map(|place| place.cluster as i32)),
                    ("distance", &by_form.map(|place| place.distance)),
                    ("topic", &by_meaning.map(|place| place.cluster as i32)),
                    ("topic_distance", &by_meaning.map(|place| place.distance)),
                    ("position", &by_meaning.and_then(|place| place.position).map(Vec::from)),
                    ("ranks", ranks),
                    ("scores", scores),
                    ("features", &mined.features),
                    ("affixes", &mined.affixes),
                    ("examples", &mined.examples),
                ],
            )?;
        }
        result.cluster_maps.iter().try_for_each(|map| clusters::write(rows, attempt, map))?;
        result.trends.iter().try_for_each(|found| trends::write(rows, attempt, found))?;
        queues::write(rows, attempt, &result)?;
        rows.add("health_language", &[("attempt", &attempt), ("terms", &Json(&result.health_language))])
    };
    copy::copy(transaction, move |rows| Ok(write(rows))).await.map(drop)
}

#[derive(Debug, Default)]
pub struct Filter {
    pub text: Option<String>,
    pub words: Option<u8>,
    pub min_frequency: Option<u32>,
    pub kind: Option<Kind>,
    pub cluster: Option<u32>,
    pub status: Option<Status>,
    /// A holder whose own standing votes and decisions are left out.
    pub unvoted_by: Option<String>,
    /// The attempt of a job whose suggestions are left out.
    pub new_since: Option<i64>,
    pub in_references: Option<bool>,
    /// A type's identifier or its name.
    pub semantic_type: Option<String>,
}

#[derive(sqlx::FromRow)]
pub struct SuggestionRow {
    number: i32,
    pub key: String,
    description: Json<Description>,
    cluster: i32,
    distance: f32,
    position: Option<[f32; 2]>,
    cluster_name: String,
    seeds: Vec<String>,
    #[sqlx(try_from = "String")]
    status: Status,
    #[sqlx(json(nullable))]
    decision: Option<MasterVote>,
    votes: i64,
    pub ranks: Vec<i32>,
    pub scores: Vec<f32>,
    pub features: Vec<f32>,
    pub affixes: Vec<String>,
    pub examples: Vec<i64>,
}

impl SuggestionRow {
    /// The suggestion as the job's method at this place ranks it.
    pub fn ranked_by(self, method: usize) -> Suggestion {
        let place = Place { cluster: self.cluster as u32, distance: self.distance, position: self.position };
        Suggestion {
            id: self.number.to_string(),
            rank: self.ranks[method] as u32,
            score: self.scores[method],
            description: self.description.0,
            status: self.status,
            decision: self.decision,
            votes: self.votes as u32,
            cluster: ClusterOf::new(place, self.cluster_name, &self.seeds),
        }
    }
}

/// Completes a query that has named `wanted (vocabulary, by_meaning, attempt, suggestion, rank)`. Each row is fetched by its
/// key, whatever the planner believes of tables that were just filled.
const DESCRIBE: &str = "
    SELECT found.number, found.key, description, ranks, scores, features, affixes, examples, nearest.*,
        CASE WHEN by_meaning THEN topic_distance ELSE distance END AS distance,
        CASE WHEN by_meaning THEN position END AS position,
        coalesce(review.status, 'open') AS status, review.decision,
        (SELECT count(DISTINCT holder) FROM ballots WHERE review_id = review.id AND undone_at IS NULL AND NOT is_decision) AS votes
    FROM wanted, LATERAL (SELECT * FROM suggestions WHERE attempt = wanted.attempt AND number = wanted.suggestion LIMIT 1) found
    CROSS JOIN LATERAL (SELECT number AS cluster, name AS cluster_name, seeds[1:5] FROM clusters
        WHERE attempt = wanted.attempt AND by_meaning = wanted.by_meaning
            AND number = CASE WHEN wanted.by_meaning THEN found.topic ELSE found.cluster END LIMIT 1) nearest
    LEFT JOIN LATERAL (SELECT * FROM reviews WHERE vocabulary = wanted.vocabulary AND key = found.key COLLATE \"C\"
        ORDER BY decided_at DESC NULLS LAST LIMIT 1) review ON true
    ORDER BY wanted.rank";

impl Store {
    /// The suggestions after a rank, for the job's method at this place.
    pub async fn suggestions(
        &self,
        job: &Job,
        method: usize,
        filter: &Filter,
        after: i32,
        limit: i64,
    ) -> Result<Vec<Suggestion>> {
        let vocabulary = &job.plan.vocabulary_name;
        let mut query = QueryBuilder::new("WITH wanted AS (SELECT ");
        query
            .push_bind(vocabulary)
            .push("::text AS vocabulary, ")
            .push_bind(job.clusters_by_meaning(method))
            .push("::boolean AS by_meaning, attempt, suggestion, rank FROM rankings WHERE attempt = ");

        query
            .push_bind(job.attempt)
            .push(" AND method = ")
            .push_bind(method as i16)
            .push(" AND rank > ")
            .push_bind(after);
        if let Some(text) = filter.text.as_deref().filter(|text| !text.trim().is_empty()) {
            // A filter without a word, such as `%`, is in no term.
            let wanted = Some(folded(text)).filter(|words| !words.is_empty());
            query.push(" AND (strpos(folded, ").push_bind(wanted).push(") > 0");
            // `boobs` is a spelling of `boob`.
            let whole_words = format!(" {} ", text::term_key(text));
            query.push(" OR strpos(' ' || key || ' ', ").push_bind(whole_words).push(") > 0)");
        }
        let numbers = [
            ("words =", filter.words.map(u32::from)),
            ("frequency >=", filter.min_frequency),
            ("cluster =", filter.cluster),
        ];
        for (test, number) in numbers.into_iter().filter_map(|(test, number)| Some((test, number?))) {
            query.push(" AND ").push(test).push_bind(i64::from(number));
        }
        if let Some(kind) = filter.kind {
            query.push(" AND kind = ").push_bind(<&str>::from(kind));
        }
        if let Some(in_references) = filter.in_references {
            query.push(" AND in_references = ").push_bind(in_references);
        }
        if let Some(semantic_type) = &filter.semantic_type {
            query.push(" AND ").push_bind(semantic_type.to_lowercase()).push(" = ANY (semantic_types)");
        }
        if let Some(status) = filter.status {
            let test = if status == Status::Open {
                "status <> 'open')) IS NOT TRUE"
            } else {
                &format!("status = '{}')) IS TRUE", <&str>::from(status))
            };
            query
                .push(" AND (key IN (SELECT key FROM reviews WHERE vocabulary = ")
                .push_bind(vocabulary)
                .push(" AND ")
                .push(test);
        }
        if let Some(holder) = &filter.unvoted_by {
            query.push(" AND key NOT IN (SELECT key FROM reviews WHERE vocabulary = ").push_bind(vocabulary);
            query
                .push(" AND id IN (SELECT review_id FROM ballots WHERE undone_at IS NULL AND holder = ")
                .push_bind(holder)
                .push("))");
        }
        if let Some(attempt) = filter.new_since {
            query
                .push(" AND key NOT IN (SELECT key FROM rankings WHERE method = 0 AND attempt = ")
                .push_bind(attempt)
                .push(")");
        }
        query.push(" ORDER BY rank LIMIT ").push_bind(limit).push(")").push(DESCRIBE);
        // A planner that has not yet seen the new job's rows would read and sort them all for each page. The memory is
        // for the lists of keys, which must be hashed.
        let mut transaction =
            self.pool.begin_with("BEGIN READ ONLY; SET LOCAL enable_sort = off; SET LOCAL work_mem = '256MB'").await?;
        let rows: Vec<SuggestionRow> = query.build_query_as().fetch_all(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(rows.into_iter().map(|row| row.ranked_by(method)).collect())
    }

    pub async fn suggestion(&self, job: &Job, method: usize, id: &str) -> Result<SuggestionRow> {
        let query = format!(
            "WITH wanted (vocabulary, by_meaning, attempt, suggestion, rank)
                AS (VALUES ($3::text, $4::boolean, $1::bigint, $2::integer, 0)) {DESCRIBE}"
        );
        let query = sqlx::query_as(sqlx::AssertSqlSafe(query)).bind(job.attempt).bind(id.parse::<i32>().ok());
        query
            .bind(&job.plan.vocabulary_name)
            .bind(job.clusters_by_meaning(method))
            .fetch_optional(&self.pool)
            .await?
            .ok_or_else(|| Resource::Suggestions.not_found())
    }

    /// None for a job of an earlier release, or one that has lost a corpus.
    pub async fn private_words(&self, job: &Job) -> Result<Option<PrivateWords>> {
        let query = sqlx::query_scalar("SELECT hashes FROM private_words WHERE attempt = $1").bind(job.attempt);
        let hashes: Option<Vec<i64>> = query.fetch_optional(&self.pool).await?;
        Ok(hashes.map(|hashes| PrivateWords(hashes.into_iter().map(|hash| hash as u64).collect())))
    }
}
