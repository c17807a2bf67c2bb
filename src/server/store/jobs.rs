//! Jobs: what each is to do, and where it stands.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use sqlx::types::Json;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Store, Window, parse_id};
use crate::discovery::evaluation::{Design, Results};
use crate::discovery::mining::Parameters;
use crate::discovery::ranking::{Decision, Method, Regression};
use crate::progress::Progress;
use crate::server::problem::{Code, Resource, Result};
use crate::standard::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[sqlx(type_name = "job_status", rename_all = "snake_case")]
pub enum JobStatus {
    Queued,
    Running,
    Succeeded,
    Failed,
    Cancelled,
}

/// The lists that jobs are shown in.
#[derive(Clone, Copy, PartialEq)]
pub enum JobKind {
    Mining,
    Evaluation,
    Import,
}

/// What makes a job an import of the standard vocabulary.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Import {
    /// The vocabulary, and then its references.
    pub sources: Vec<Source>,
    pub requested_by: String,
    /// Whether it may publish under names that exist.
    pub may_replace: bool,
    /// Whether it makes a draft of a vocabulary that exists.
    #[serde(default)]
    pub draft: bool,
}

/// All that a job pins when it is submitted. The same plan gives the same result.
#[derive(Clone, Debug, Default, Serialize, ToSchema, sqlx::FromRow)]
pub struct Plan {
    /// Null if it was given none.
    pub name: Option<String>,
    pub corpora: Vec<Uuid>,
    /// The id of the version to extend, or of the one that an import publishes.
    pub vocabulary: Uuid,
    pub vocabulary_name: String,
    pub references: Vec<Uuid>,
    #[sqlx(json)]
    pub methods: Vec<Method>,
    #[sqlx(json)]
    pub parameters: Parameters,
    /// The name or hash of each model that it uses.
    #[sqlx(json)]
    pub models: BTreeMap<String, String>,
    /// Set for an evaluation.
    #[serde(skip)]
    #[sqlx(json(nullable))]
    pub design: Option<Design>,
    /// Present for an import, which mines nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    #[sqlx(json(nullable))]
    pub import: Option<Import>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    /// The vocabulary's terms that the corpus holds often enough.
    pub seeds: usize,
    pub suggestions: usize,
    /// How often a phrase had to occur. This and the next three are null for a job of an earlier release.
    pub min_frequency: Option<u32>,
    pub groups: Option<usize>,
    pub conflicts: Option<usize>,
    /// Clusters by meaning, if the job ran `default`.
    pub topics: Option<usize>,
    /// The fitted model, if the job ran `logistic`.
    pub logistic: Option<Regression>,
}

#[derive(Clone, Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct Job {
    pub id: Uuid,
    pub status: JobStatus,
    /// What a running job is doing.
    pub stage: Option<String>,
    /// From 0 to 1.
    pub progress: f32,
    /// Why it failed, and what to change.
    pub error: Option<String>,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub plan: Plan,
    /// Seconds spent in each stage.
    #[sqlx(json)]
    pub timings: BTreeMap<String, f64>,
    /// Null until it has succeeded.
    #[sqlx(json(nullable))]
    pub summary: Option<Summary>,
    pub created_at: DateTime<Utc>,
    pub started_at: Option<DateTime<Utc>>,
    pub finished_at: Option<DateTime<Utc>>,
    #[serde(skip)]
    pub feature_names: Vec<String>,
    /// The number of its latest attempt, which alone may write to it.
    #[serde(skip)]
    pub attempt: Option<i64>,
    /// How many attempts ended with their worker.
    #[serde(skip)]
    pub interruptions: i32,
}

/// A running job's latest sign of life.
#[derive(Clone, Copy, PartialEq, Eq, Hash, sqlx::FromRow)]
pub struct Heartbeat {
    pub id: Uuid,
    heartbeats: i64,
}

/// The job is queued when the transaction commits.
pub async fn create(
    transaction: &mut PgConnection,
    plan: &Plan,
    decisions: &[Decision],
    most_queued: u32,
) -> Result<Job> {
    sqlx::query("SELECT pg_advisory_xact_lock(hashtext('layterm queue'))").execute(&mut *transaction).await?;
    let query = sqlx::query_as(
        r#"INSERT INTO jobs (id, corpora, vocabulary, vocabulary_name, "references", methods, parameters, models, design, import, name)
        SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11 WHERE (SELECT count(*) FROM jobs WHERE status = 'queued') < $12 RETURNING *"#,
    );
    let query = query
        .bind(Uuid::now_v7())
        .bind(&plan.corpora)
        .bind(plan.vocabulary)
        .bind(&plan.vocabulary_name)
        .bind(&plan.references);
    let query = query
        .bind(Json(&plan.methods))
        .bind(Json(&plan.parameters))
        .bind(Json(&plan.models))
        .bind(plan.design.as_ref().map(Json))
        .bind(plan.import.as_ref().map(Json))
        .bind(&plan.name);
    let job: Job = query.bind(i64::from(most_queued)).fetch_optional(&mut *transaction).await?.ok_or_else(|| {
        Code::QueueFull.because(format!(
            "{most_queued} jobs are waiting; try later, or raise max_queued_jobs (LAYTERM_MAX_QUEUED_JOBS)"
        ))
    })?;
    sqlx::query("INSERT INTO job_decisions (job_id, decisions) VALUES ($1, $2)")
        .bind(job.id)
        .bind(Json(decisions))
        .execute(transaction)
        .await?;
    Ok(job)
}

pub async fn record_models(transaction: &mut PgConnection, id: Uuid, models: &BTreeMap<String, String>) -> Result<()> {
    sqlx::query("UPDATE jobs SET models = $2 WHERE id = $1").bind(id).bind(Json(models)).execute(transaction).await?;
    Ok(())
}

/// Starts a new attempt at a job, if it is still queued, and records the models that its worker brings.
pub async fn claim(
    executor: impl sqlx::PgExecutor<'_>,
    id: Uuid,
    models: &BTreeMap<String, String>,
) -> Result<Option<Job>> {
    let query = "UPDATE jobs SET attempt = nextval('attempts'), heartbeats = heartbeats + 1,
            status = 'running', stage = 'loading', progress = 0, started_at = now(), models = models || $2
        WHERE id = $1 AND status = 'queued' RETURNING *";
    Ok(sqlx::query_as(query).bind(id).bind(Json(models)).fetch_optional(executor).await?)
}

pub async fn save_results(transaction: &mut PgConnection, id: Uuid, results: &Results) -> Result<()> {
    sqlx::query("INSERT INTO evaluation_results (job_id, results) VALUES ($1, $2)")
        .bind(id)
        .bind(Json(results))
        .execute(transaction)
        .await?;
    Ok(())
}

/// An unfinished job that needs this corpus or vocabulary. Call it after locking that row.
pub(super) async fn user_of(transaction: &mut PgConnection, id: Uuid) -> Result<Option<Uuid>> {
    let query = r#"SELECT id FROM jobs WHERE status IN ('queued', 'running') AND $1 = ANY (corpora || vocabulary || "references")"#;
    Ok(sqlx::query_scalar(query).bind(id).fetch_optional(transaction).await?)
}

pub(super) async fn ensure_unused(transaction: &mut PgConnection, id: Uuid) -> Result<()> {
    match user_of(transaction, id).await? {
        Some(job) => Err(Code::InUse.because(format!("job {job} is using it; wait for that job, or cancel it"))),
        None => Ok(()),
    }
}

/// Marks a job as done, in the transaction that stores its result. False if this attempt no longer owns it.
pub async fn succeed(
    transaction: &mut PgConnection,
    job: &Job,
    summary: Option<&Summary>,
    features: &[String],
    progress: &Progress,
) -> Result<bool> {
    // A worker that froze before its commit would keep the row locked, and the job from all others.
    sqlx::raw_sql("SET LOCAL idle_in_transaction_session_timeout = '10s'").execute(&mut *transaction).await?;
    let query = sqlx::query(
        "UPDATE jobs SET status = 'succeeded', stage = NULL, progress = 1, finished_at = clock_timestamp(),
            timings = $3, summary = $4, feature_names = $5
        WHERE id = $1 AND attempt = $2 AND status = 'running'",
    );
    let query =
        query.bind(job.id).bind(job.attempt).bind(Json(progress.timings())).bind(summary.map(Json)).bind(features);
    Ok(query.execute(transaction).await?.rows_affected() == 1)
}

impl Store {
    pub async fn jobs(&self, kind: JobKind, status: Option<JobStatus>, window: Window) -> Result<Vec<Job>> {
        let query = "SELECT * FROM jobs WHERE id < $1 AND status = coalesce($3, status)
            AND (design IS NOT NULL) = $4 AND (import IS NOT NULL) = $5 ORDER BY id DESC LIMIT $2";
        Ok(sqlx::query_as(query)
            .bind(window.before)
            .bind(window.limit)
            .bind(status)
            .bind(kind == JobKind::Evaluation)
            .bind(kind == JobKind::Import)
            .fetch_all(&self.pool)
            .await?)
    }

    /// An evaluation, or another job.
    pub async fn job(&self, evaluation: bool, id: &str) -> Result<Job> {
        let resource = if evaluation { Resource::Evaluations } else { Resource::Jobs };
        let query = sqlx::query_as("SELECT * FROM jobs WHERE id = $1 AND (design IS NOT NULL) = $2");
        query
            .bind(parse_id(resource, id)?)
            .bind(evaluation)
            .fetch_optional(&self.pool)
            .await?
            .ok_or_else(|| resource.not_found())
    }

    pub async fn job_counts(&self) -> Result<Vec<(JobStatus, i64)>> {
        let query = "SELECT status, count(id) FROM unnest(enum_range(NULL::job_status)) AS status LEFT JOIN jobs USING (status) GROUP BY status";
        Ok(sqlx::query_as(query).fetch_all(&self.pool).await?)
    }

    pub async fn pinned_decisions(&self, id: Uuid) -> Result<Vec<Decision>> {
        let query = sqlx::query_scalar::<_, Json<_>>("SELECT decisions FROM job_decisions WHERE job_id = $1");
        Ok(query.bind(id).fetch_optional(&self.pool).await?.map(|json| json.0).unwrap_or_default())
    }

    pub async fn evaluation_results(&self, id: Uuid) -> Result<Option<Results>> {
        let query = sqlx::query_scalar::<_, Json<_>>("SELECT results FROM evaluation_results WHERE job_id = $1");
        Ok(query.bind(id).fetch_optional(&self.pool).await?.map(|json| json.0))
    }

    /// Cancels a job unless it has finished. Its worker notices when it next reports progress.
    pub async fn cancel_job(&self, id: Uuid) -> Result<()> {
        let query = "UPDATE jobs SET status = 'cancelled', stage = NULL, finished_at = now()
            WHERE id = $1 AND status IN ('queued', 'running')";
        sqlx::query(query).bind(id).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn delete_job(&self, id: Uuid) -> Result<()> {
        sqlx::query("DELETE FROM jobs WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// False if this attempt no longer owns the job.
    pub async fn report_progress(&self, job: &Job, progress: &Progress) -> Result<bool> {
        let (stage, fraction) = progress.now();
        let query = "UPDATE jobs SET stage = $3, progress = $4, timings = $5, heartbeats = heartbeats + 1
            WHERE id = $1 AND attempt = $2 AND status = 'running'";
        let query = sqlx::query(query).bind(job.id).bind(job.attempt).bind(<&str>::from(stage)).bind(fraction);
        Ok(query.bind(Json(progress.timings())).execute(&self.pool).await?.rows_affected() == 1)
    }

    /// Ends an attempt without a result: as failed if there is an error, else by putting the job back in line.
    /// False if this attempt no longer owns the job.
    pub async fn abandon_job(&self, job: &Job, error: Option<&str>) -> Result<bool> {
        let status = if error.is_some() { JobStatus::Failed } else { JobStatus::Queued };
        let query = "UPDATE jobs SET status = $3, error = $4, stage = NULL, finished_at = CASE WHEN $4 IS NOT NULL THEN now() END
            WHERE id = $1 AND attempt = $2 AND status = 'running'";
        let query = sqlx::query(query).bind(job.id).bind(job.attempt).bind(status).bind(error);
        Ok(query.execute(&self.pool).await?.rows_affected() == 1)
    }

    /// The job that has waited longest.
    pub async fn next_queued_job(&self) -> Result<Option<Uuid>> {
        let query = "SELECT id FROM jobs WHERE status = 'queued' ORDER BY created_at LIMIT 1";
        Ok(sqlx::query_scalar(query).fetch_optional(&self.pool).await?)
    }

    pub async fn heartbeats(&self) -> Result<Vec<Heartbeat>> {
        Ok(sqlx::query_as("SELECT id, heartbeats FROM jobs WHERE status = 'running'").fetch_all(&self.pool).await?)
    }

    /// Puts a dead worker's job back in line, and counts that. False if the worker has given a sign of life after all.
    pub async fn interrupt_job(&self, last: &Heartbeat) -> Result<bool> {
        let query = "UPDATE jobs SET status = 'queued', stage = NULL, interruptions = interruptions + 1
            WHERE id = $1 AND heartbeats = $2 AND status = 'running'";
        Ok(sqlx::query(query).bind(last.id).bind(last.heartbeats).execute(&self.pool).await?.rows_affected() == 1)
    }
}
