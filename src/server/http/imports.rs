//! Fetching the standard vocabulary.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, OptionalJson, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::jobs::JobFilter;
use super::paging::{Page, Paging};
use crate::server::jobs::{self, ImportRequest};
use crate::server::problem::Result;
use crate::server::store::jobs::{Job, JobKind};
use crate::server::store::keys::Role;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(create_import, list_imports))
}

/// Fetch and publish the standard vocabulary.
///
/// A worker downloads the CHV, RxNorm, MeSH, Mondo and HPO from their publishers, and publishes the CHV with the others
/// attached. Follow it, or cancel it, as any job. Under an existing name it needs an admin, and publishes the next
/// version, with the decisions applied.
#[utoipa::path(
    post, path = "/v1/imports", tag = "Vocabularies", security(("key" = ["curator"])), params(IdempotencyKey),
    request_body = Option<ImportRequest>, responses((status = ACCEPTED, description = "The queued job", body = Job))
)]
async fn create_import(
    State(app): State<App>,
    caller: Caller,
    once: Once,
    OptionalJson(request): OptionalJson<ImportRequest>,
) -> Result<Response> {
    let mut work = begin_once!(once, &app, StatusCode::ACCEPTED, &request);
    let job =
        jobs::submit_import(&app, &mut work.transaction, &request, &caller.name, caller.role == Role::Admin).await?;
    work.commit(&job).await
}

/// List imports, newest first.
#[utoipa::path(
    get, path = "/v1/imports", tag = "Vocabularies", security(("key" = ["reader"])), params(JobFilter, Paging),
    responses((status = OK, description = "A page of jobs", body = Page<Job>))
)]
async fn list_imports(
    State(app): State<App>,
    Query(filter): Query<JobFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Job>>> {
    Ok(paging.page(app.store.jobs(JobKind::Import, filter.status, paging.window()?).await?, |job| job.id))
}
