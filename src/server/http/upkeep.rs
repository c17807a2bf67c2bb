//! What a job shows beside new terms: what is rising, what has changed its meaning, and how much is recognised.

use axum::extract::State;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::jobs::succeeded_job;
use super::paging::{self, Page, Paging};
use super::suggestions::examples_for;
use crate::discovery::coverage::{self, Coverage};
use crate::discovery::suggestions::{Conflict, Example, Group};
use crate::discovery::trends::{self, Periods, Timeline, Trend};
use crate::review::Status;
use crate::server::problem::{Code, Result};
use crate::server::store::coverage::VersionCoverage;
use crate::server::store::jobs::Job;
use crate::server::store::trends::TrendWindow;
use crate::server::store::vocabularies::Version;
use crate::text::term_key;

const DEFAULT_GAPS: u32 = 50;
const VERSIONS_LISTED: i64 = 24;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_trends))
        .routes(routes!(get_timeline))
        .routes(routes!(list_groups))
        .routes(routes!(list_conflicts))
        .routes(routes!(get_conflict))
        .routes(routes!(get_coverage))
}

/// A finished job that has these results. One of an earlier release must not pass for one that found nothing.
async fn current_job(app: &App, id: &str) -> Result<Job> {
    let job = succeeded_job(app, id).await?;
    if job.summary.as_ref().is_some_and(|summary| summary.conflicts.is_some()) {
        return Ok(job);
    }
    Err(Code::InvalidRequest
        .because("an earlier release ran this job, and did not look for that; mine its corpora again"))
}

async fn periods_of(app: &App, job: &Job) -> Result<Periods> {
    app.store.periods(job).await?.ok_or_else(|| Code::InvalidRequest.because(trends::NO_TIMES))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TrendFilter {
    /// Compares the use from the start of this day's period on with the use before. Without it, the latest periods that
    /// hold a quarter of the corpus's health talk.
    since: Option<NaiveDate>,
    /// Only the terms that the job's vocabulary has, or only those that it lacks.
    known: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct TrendPage {
    #[serde(flatten)]
    page: Page<Trend>,
    #[serde(flatten)]
    periods: Periods,
}

/// List the terms that are rising, known or new, fastest first.
///
/// A term is listed if its share of the health talk has grown by half, and by more than chance explains. A person counts
/// once, and a term's busiest three days do not count. The job's documents need times.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/trends", tag = "Suggestions", security(("key" = ["reader"])), params(TrendFilter, Paging),
    responses((status = OK, description = "A page of rising terms, of which there are at most 500", body = TrendPage))
)]
async fn list_trends(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(filter): Query<TrendFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<TrendPage>> {
    let job = current_job(&app, &id).await?;
    let mut periods = periods_of(&app, &job).await?;
    let period = periods.choose(filter.since).map_err(|reason| Code::InvalidRequest.because(reason))?;
    let window = TrendWindow { period, known: filter.known, after: paging.after(0)?, limit: paging.rows()? };
    let Json(page) = paging.page(app.store.trends(&job, &periods, window).await?, |trend| trend.rank);
    Ok(Json(TrendPage { page, periods }))
}

#[derive(Serialize, ToSchema)]
pub struct UseOverTime {
    #[serde(flatten)]
    timeline: Timeline,
    #[serde(flatten)]
    periods: Periods,
}

/// None if the job has no times, or did not follow the term.
pub async fn use_over_time(app: &App, job: &Job, term: &str) -> Result<Option<UseOverTime>> {
    let Some(periods) = app.store.periods(job).await? else { return Ok(None) };
    Ok(app.store.timeline(job, &periods, term).await?.map(|timeline| UseOverTime { timeline, periods }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TermChoice {
    /// Any spelling of it.
    term: String,
}

/// Read a term's authors by period, whether or not it is rising.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/timeline", tag = "Suggestions", security(("key" = ["reader"])), params(TermChoice),
    responses((status = OK, description = "Its use over time", body = UseOverTime))
)]
async fn get_timeline(
    State(app): State<App>,
    Path(id): Path<String>,
    Query(TermChoice { term }): Query<TermChoice>,
) -> Result<Json<UseOverTime>> {
    let job = current_job(&app, &id).await?;
    let periods = periods_of(&app, &job).await?;
    let timeline = app.store.timeline(&job, &periods, &term).await?.ok_or_else(|| {
        Code::NotFound.because("the job did not follow that term: too few people use it, or it is unlike a health term")
    })?;
    Ok(Json(UseOverTime { timeline, periods }))
}

pub async fn groups_for(app: &App, caller: &Caller, job: &Job, after: i32, limit: i64) -> Result<Vec<Group>> {
    let mut groups = app.store.groups(job, &caller.name, after, limit).await?;
    if !app.shows_restricted_to(caller.role) {
        let proposals = groups.iter_mut().filter_map(|group| group.proposal.as_mut());
        proposals.for_each(|proposal| proposal.mapping.withhold_restricted());
    }
    Ok(groups)
}

/// List the groups of suggestions that mean the same, best first.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/groups", tag = "Suggestions", security(("key" = ["reader"])), params(Paging),
    responses((status = OK, description = "A page of groups", body = Page<Group>))
)]
async fn list_groups(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Group>>> {
    let job = current_job(&app, &id).await?;
    Ok(paging.page(groups_for(&app, &caller, &job, paging.after(-1)?, paging.rows()?).await?, |group| group.id))
}

async fn conflicts_for(app: &App, caller: &Caller, job: &Job, after: i32) -> Result<Vec<(Conflict, Vec<i64>)>> {
    let mut conflicts = app.store.conflicts(job, &caller.name, after).await?;
    if !app.shows_restricted_to(caller.role) {
        conflicts.iter_mut().for_each(|(conflict, _)| conflict.withhold_restricted());
    }
    Ok(conflicts)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ConflictFilter {
    #[param(inline)]
    status: Option<Status>,
    /// Leave out the terms that the caller has voted on.
    unvoted: Option<bool>,
}

/// List the known terms that the corpus seems to use in another sense, likeliest and most used first.
///
/// To add a sense, accept the term with its concepts and the new one. To remap it, accept it with the new one alone. A term
/// that curators have decided is not listed by later jobs.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/conflicts", tag = "Suggestions", security(("key" = ["reader"])), params(ConflictFilter, Paging),
    responses((status = OK, description = "A page of conflicts", body = Page<Conflict>))
)]
async fn list_conflicts(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    Query(filter): Query<ConflictFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Conflict>>> {
    let job = current_job(&app, &id).await?;
    let is_wanted = |conflict: &Conflict| {
        filter.status.is_none_or(|status| conflict.status == status)
            && !(filter.unvoted == Some(true) && conflict.voted)
    };
    let all = conflicts_for(&app, &caller, &job, paging.after(0)?).await?.into_iter().map(|(conflict, _)| conflict);
    Ok(paging.page(all.filter(is_wanted).take(paging.rows()? as usize).collect(), |conflict| conflict.rank))
}

#[derive(Serialize, ToSchema)]
struct ConflictDetail {
    #[serde(flatten)]
    conflict: Conflict,
    /// Only curators and admins get any, and only while the corpus exists.
    examples: Vec<Example>,
    #[schema(required)]
    timeline: Option<UseOverTime>,
}

/// Read a conflict with its examples.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/conflicts/{rank}", tag = "Suggestions", security(("key" = ["reader"])),
    responses((status = OK, description = "The conflict", body = ConflictDetail))
)]
async fn get_conflict(
    State(app): State<App>,
    caller: Caller,
    Path((id, rank)): Path<(String, String)>,
) -> Result<Json<ConflictDetail>> {
    let job = current_job(&app, &id).await?;
    let mut all = conflicts_for(&app, &caller, &job, 0).await?.into_iter();
    let (conflict, documents) = all
        .find(|(conflict, _)| conflict.rank.to_string() == rank)
        .ok_or_else(|| Code::NotFound.because("the job has no conflict of that rank"))?;
    let examples = examples_for(&app, &caller, &job, term_key(&conflict.term), &documents).await?;
    let timeline = use_over_time(&app, &job, &conflict.term).await?;
    Ok(Json(ConflictDetail { conflict, examples, timeline }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CoverageRequest {
    /// The version to measure: its id, or a name for its latest. Without it, the latest of the job's vocabulary.
    vocabulary: Option<String>,
    /// How many gaps to give.
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct CoverageReport {
    /// The id of the version that was measured.
    vocabulary: Uuid,
    #[serde(flatten)]
    coverage: Coverage,
    /// The latest 24 versions of that name, oldest first.
    versions: Vec<VersionCoverage>,
    /// What `coverage` means.
    definition: &'static str,
}

async fn measure(app: &App, job: &Job, version: &Version) -> Result<Coverage> {
    if let Some(coverage) = app.store.coverage(job, version.id).await? {
        return Ok(coverage);
    }
    let language = app.store.health_language(job).await?;
    let loaded = app.versions.load(version).await?;
    let coverage = tokio::task::spawn_blocking(move || language.coverage_by(&loaded.vocabulary)).await?;
    app.store.keep_coverage(job, version.id, &coverage).await?;
    Ok(coverage)
}

/// Measure how much of the corpus's health language a version recognises.
///
/// `gaps` are the undecided terms that would add most. The first request for a version may take as long as loading it does.
#[utoipa::path(
    get, path = "/v1/jobs/{id}/coverage", tag = "Suggestions", security(("key" = ["reader"])), params(CoverageRequest),
    responses((status = OK, description = "The coverage", body = CoverageReport))
)]
async fn get_coverage(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    Query(request): Query<CoverageRequest>,
) -> Result<Json<CoverageReport>> {
    let limit = paging::limit(request.limit, DEFAULT_GAPS)?;
    let job = current_job(&app, &id).await?;
    let version = app.store.vocabulary(request.vocabulary.as_ref().unwrap_or(&job.plan.vocabulary_name)).await?;
    let mut coverage = measure(&app, &job, &version).await?;

    let terms: Vec<&str> = coverage.gaps.iter().map(|gap| &*gap.term).collect();
    let states = app.store.review_states(&version.name, &caller.name, terms.into_iter()).await?;
    let undecided = coverage
        .gaps
        .into_iter()
        .zip(states)
        .filter(|(_, state)| matches!(state.status, Status::Open | Status::Disputed));
    coverage.gaps = undecided.map(|(gap, _)| gap).take(limit).collect();
    let versions = app.store.coverage_by_version(&job, &version.name, VERSIONS_LISTED).await?;
    Ok(Json(CoverageReport { vocabulary: version.id, coverage, versions, definition: coverage::DEFINITION }))
}
