use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::extract::{Json, Path, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::paging::{Page, Paging};
use crate::server::jobs::{self, JobRequest};
use crate::server::problem::{Code, Problem, Result};
use crate::server::store::jobs::{Job, JobKind, JobStatus};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(create_job, list_jobs))
        .routes(routes!(get_job, delete_job))
        .routes(routes!(cancel_job))
}

async fn find(app: &App, id: &str) -> Result<Job> {
    app.store.job(false, id).await
}

pub fn unfinished(job: &Job) -> Problem {
    let is_over = matches!(job.status, JobStatus::Failed | JobStatus::Cancelled);
    let advice = if is_over { "submit it again" } else { "wait until that is `succeeded`" };
    Code::JobNotFinished.because(format!("there are no results while its status is `{}`; {advice}", job.status))
}

pub async fn succeeded_job(app: &App, id: &str) -> Result<Job> {
    let job = find(app, id).await?;
    if job.plan.import.is_some() {
        return Err(Code::NotFound.because("that job is an import, which mines nothing; POST /v1/jobs starts mining"));
    }
    if job.status == JobStatus::Succeeded { Ok(job) } else { Err(unfinished(&job)) }
}

/// Start mining.
#[utoipa::path(
    post, path = "/v1/jobs", tag = "Jobs", security(("key" = ["curator"])), params(IdempotencyKey), request_body = JobRequest,
    responses((status = ACCEPTED, description = "The queued job", body = Job))
)]
async fn create_job(State(app): State<App>, once: Once, Json(request): Json<JobRequest>) -> Result<Response> {
    let mut work = begin_once!(once, &app, StatusCode::ACCEPTED, &request);
    let job = jobs::submit(&app, &mut work.transaction, &request, None).await?;
    work.commit(&job).await
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct JobFilter {
    #[param(inline)]
    pub status: Option<JobStatus>,
}

/// List mining jobs, newest first.
#[utoipa::path(
    get, path = "/v1/jobs", tag = "Jobs", security(("key" = ["reader"])), params(JobFilter, Paging),
    responses((status = OK, description = "A page of jobs", body = Page<Job>))
)]
async fn list_jobs(
    State(app): State<App>,
    Query(filter): Query<JobFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Job>>> {
    Ok(paging.page(app.store.jobs(JobKind::Mining, filter.status, paging.window()?).await?, |job| job.id))
}

/// Read a job's status and progress.
#[utoipa::path(
    get, path = "/v1/jobs/{id}", tag = "Jobs", security(("key" = ["reader"])),
    responses((status = OK, description = "The job", body = Job))
)]
async fn get_job(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Job>> {
    find(&app, &id).await.map(Json)
}

/// Cancel a job.
///
/// One that has finished is left as it is.
#[utoipa::path(
    post, path = "/v1/jobs/{id}/cancel", tag = "Jobs", security(("key" = ["curator"])),
    responses((status = OK, description = "The job", body = Job))
)]
async fn cancel_job(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Job>> {
    app.store.cancel_job(find(&app, &id).await?.id).await?;
    find(&app, &id).await.map(Json)
}

/// Delete a job with its suggestions.
///
/// One that is running stops. Decisions stay.
#[utoipa::path(
    delete, path = "/v1/jobs/{id}", tag = "Jobs", security(("key" = ["admin"])),
    responses((status = NO_CONTENT, description = "It is deleted"))
)]
async fn delete_job(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode> {
    app.store.delete_job(find(&app, &id).await?.id).await.map(|()| StatusCode::NO_CONTENT)
}
