use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::extract::{Json, Path, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::jobs::JobFilter;
use super::paging::{Page, Paging};
use crate::discovery::evaluation::{DEFAULT_FOLDS, Design, Protocol, Table};
use crate::discovery::mining::Parameters;
use crate::discovery::ranking::{Decision, Method};
use crate::formats::write::spreadsheet;
use crate::server::jobs::{self, JobRequest};
use crate::server::problem::{Code, Result};
use crate::server::store::jobs::{Job, JobKind};

pub fn routes() -> OpenApiRouter<App> {
    let all = OpenApiRouter::new()
        .routes(routes!(create_evaluation, list_evaluations))
        .routes(routes!(get_evaluation, delete_evaluation));
    all.routes(routes!(cancel_evaluation)).routes(routes!(export_evaluation))
}

/// A job's request, and how to evaluate its methods.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct EvaluationRequest {
    /// What people call it.
    #[schema(max_length = 200)]
    name: Option<String>,
    protocol: Protocol,
    #[schema(min_items = 1, max_items = 100)]
    corpora: Vec<String>,
    vocabulary: String,
    #[serde(default)]
    references: Vec<String>,
    #[serde(default)]
    methods: Vec<Method>,
    #[serde(default)]
    parameters: Parameters,
    /// The number of folds, or of splits under `he2017`.
    #[schema(minimum = 1, maximum = 100, default = 10)]
    folds: Option<u32>,
    /// Values of k at which to run `simiterm` as well.
    #[serde(default)]
    sweep: Vec<usize>,
    /// To use in place of the vocabulary's master votes.
    labels: Option<Vec<Decision>>,
}

#[derive(Serialize, ToSchema)]
struct Evaluation {
    #[serde(flatten)]
    job: Job,
    #[serde(flatten)]
    design: Design,
    /// The table of the protocol's paper. Null in a list, and until the evaluation has succeeded.
    table: Option<Table>,
    curves: Option<Table>,
}

impl From<Job> for Evaluation {
    fn from(mut job: Job) -> Self {
        Evaluation {
            design: job.plan.design.take().expect("only evaluations are fetched"),
            job,
            table: None,
            curves: None,
        }
    }
}

/// Start an evaluation.
#[utoipa::path(
    post, path = "/v1/evaluations", tag = "Evaluations", security(("key" = ["curator"])), params(IdempotencyKey),
    request_body = EvaluationRequest,
    responses((status = ACCEPTED, description = "The queued evaluation", body = Evaluation))
)]
async fn create_evaluation(
    State(app): State<App>,
    once: Once,
    Json(request): Json<EvaluationRequest>,
) -> Result<Response> {
    let mut work = begin_once!(once, &app, StatusCode::ACCEPTED, &request);
    let EvaluationRequest {
        name,
        protocol,
        corpora,
        vocabulary,
        references,
        methods,
        parameters,
        folds,
        sweep,
        labels,
    } = request;
    let design = Design { protocol, folds: folds.unwrap_or(DEFAULT_FOLDS), sweep };
    design.validate().map_err(|error| Code::InvalidRequest.because(error))?;
    let request = JobRequest { name, corpora, vocabulary, references, methods, parameters };
    let job = jobs::submit(&app, &mut work.transaction, &request, Some(jobs::Evaluation { design, labels })).await?;
    work.commit(&Evaluation::from(job)).await
}

/// List evaluations, newest first.
#[utoipa::path(
    get, path = "/v1/evaluations", tag = "Evaluations", security(("key" = ["reader"])), params(JobFilter, Paging),
    responses((status = OK, description = "A page of evaluations", body = Page<Evaluation>))
)]
async fn list_evaluations(
    State(app): State<App>,
    Query(filter): Query<JobFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Evaluation>>> {
    let jobs = app.store.jobs(JobKind::Evaluation, filter.status, paging.window()?).await?;
    Ok(paging.page(jobs.into_iter().map(Evaluation::from).collect(), |evaluation| evaluation.job.id))
}

/// Read an evaluation's status, table and curves.
#[utoipa::path(
    get, path = "/v1/evaluations/{id}", tag = "Evaluations", security(("key" = ["reader"])),
    responses((status = OK, description = "The evaluation", body = Evaluation))
)]
async fn get_evaluation(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Evaluation>> {
    let job = app.store.job(true, &id).await?;
    let (table, curves) =
        app.store.evaluation_results(job.id).await?.map(|results| (results.table, results.curves)).unzip();
    Ok(Json(Evaluation { table, curves, ..job.into() }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Part {
    /// The curves in place of the table.
    curves: Option<bool>,
}

/// Download an evaluation's table or curves as CSV.
#[utoipa::path(
    get, path = "/v1/evaluations/{id}/export", tag = "Evaluations", security(("key" = ["reader"])), params(Part),
    responses((status = OK, description = "The CSV", content_type = "text/csv", body = String))
)]
async fn export_evaluation(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(part): Query<Part>,
) -> Result<Response> {
    let job = app.store.job(true, &id).await?;
    let results = app.store.evaluation_results(job.id).await?.ok_or_else(|| super::jobs::unfinished(&job))?;
    let table = if part.curves == Some(true) { results.curves } else { results.table };
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], spreadsheet::rows(table.cells())).into_response())
}

/// Cancel an evaluation.
#[utoipa::path(
    post, path = "/v1/evaluations/{id}/cancel", tag = "Evaluations", security(("key" = ["curator"])),
    responses((status = OK, description = "The evaluation", body = Evaluation))
)]
async fn cancel_evaluation(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Evaluation>> {
    app.store.cancel_job(app.store.job(true, &id).await?.id).await?;
    get_evaluation(State(app), Path(id)).await
}

/// Delete an evaluation.
#[utoipa::path(
    delete, path = "/v1/evaluations/{id}", tag = "Evaluations", security(("key" = ["admin"])),
    responses((status = NO_CONTENT, description = "It is deleted"))
)]
async fn delete_evaluation(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode> {
    app.store.delete_job(app.store.job(true, &id).await?.id).await.map(|()| StatusCode::NO_CONTENT)
}
