//! A finished job's health language, and the versions that have been measured against it.

use serde::Serialize;
use sqlx::types::Json;
use uuid::Uuid;

use super::Store;
use super::jobs::Job;
use crate::discovery::coverage::{Coverage, HealthLanguage};
use crate::server::problem::Result;

#[derive(Serialize, utoipa::ToSchema, sqlx::FromRow)]
pub struct VersionCoverage {
    pub id: Uuid,
    pub version: i32,
    /// Null until the version has been measured, by asking for it as `vocabulary`.
    #[schema(required)]
    pub coverage: Option<f64>,
}

impl Store {
    pub async fn health_language(&self, job: &Job) -> Result<HealthLanguage> {
        let query = sqlx::query_scalar::<_, Json<_>>("SELECT terms FROM health_language WHERE attempt = $1");
        let found = query.bind(job.attempt).fetch_optional(&self.pool).await?;
        found.map(|json| json.0).ok_or_else(|| crate::server::problem::Resource::Jobs.not_found())
    }

    pub async fn coverage(&self, job: &Job, version: Uuid) -> Result<Option<Coverage>> {
        let query = "SELECT coverage FROM coverages WHERE job_id = $1 AND vocabulary_id = $2";
        let query = sqlx::query_scalar::<_, Json<_>>(query).bind(job.id).bind(version);
        Ok(query.fetch_optional(&self.pool).await?.map(|json| json.0))
    }

    /// Keeps nothing if the job or the version has been deleted meanwhile.
    pub async fn keep_coverage(&self, job: &Job, version: Uuid, coverage: &Coverage) -> Result<()> {
        let query = "INSERT INTO coverages (job_id, vocabulary_id, share, coverage)
            SELECT jobs.id, vocabularies.id, $3, $4 FROM jobs, vocabularies WHERE jobs.id = $1 AND vocabularies.id = $2
            FOR KEY SHARE ON CONFLICT DO NOTHING";
        let query = sqlx::query(query).bind(job.id).bind(version).bind(coverage.coverage).bind(Json(coverage));
        query.execute(&self.pool).await?;
        Ok(())
    }

    /// The latest published versions of a vocabulary, oldest first.
    pub async fn coverage_by_version(&self, job: &Job, name: &str, limit: i64) -> Result<Vec<VersionCoverage>> {
        let query = "SELECT * FROM (
                SELECT id, version, share AS coverage FROM vocabularies LEFT JOIN coverages ON vocabulary_id = id AND job_id = $1
                WHERE name = $2 AND published_at IS NOT NULL ORDER BY version DESC LIMIT $3
            ) AS latest ORDER BY version";
        Ok(sqlx::query_as(query).bind(job.id).bind(name).bind(limit).fetch_all(&self.pool).await?)
    }
}
