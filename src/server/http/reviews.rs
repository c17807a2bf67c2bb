//! Where the review of a vocabulary stands, and what it is set up with.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::paging::{Page, Paging};
use crate::review::agreement::{self, Agreement};
use crate::review::{self, Status};
use crate::server::problem::{Code, Result};
use crate::server::store::reviews::{self, OwnConcept, Review, ReviewFilter};
use crate::text::term_key;
use crate::vocabulary::{self, LOCAL_SOURCE};

pub fn routes() -> OpenApiRouter<App> {
    let all = OpenApiRouter::new().routes(routes!(list_reviews)).routes(routes!(get_agreement));
    all.routes(routes!(get_review_state, set_quorum))
        .routes(routes!(create_local_concept, list_local_concepts))
        .routes(routes!(set_local_codes))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReviewQuery {
    #[param(inline)]
    status: Option<Status>,
    /// Only this term, in any of its spellings.
    term: Option<String>,
    /// Whether it has `missing_concepts`.
    flagged: Option<bool>,
}

/// List the terms that have been voted on, oldest first.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/reviews", tag = "Review", security(("key" = ["curator"])), params(ReviewQuery, Paging),
    responses((status = OK, description = "A page of reviews", body = Page<Review>))
)]
async fn list_reviews(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Query(query): Query<ReviewQuery>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Review>>> {
    let version = app.store.vocabulary(&vocabulary).await?;
    let filter = ReviewFilter {
        ids: None,
        status: query.status,
        key: query.term.as_deref().map(term_key),
        flagged: query.flagged,
    };
    let found = reviews::list(app.store.pool(), &version, &caller, &filter, paging.after(0)?, paging.rows()?).await?;
    Ok(paging.page(found, |review| review.id))
}

/// Measure how far the curators' verdicts agree.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/agreement", tag = "Review", security(("key" = ["curator"])),
    responses((status = OK, description = "Fleiss's kappa, and Cohen's for each pair", body = Agreement))
)]
async fn get_agreement(State(app): State<App>, Path(vocabulary): Path<String>) -> Result<Json<Agreement>> {
    Ok(Json(agreement::measure(&app.store.verdicts(&app.store.vocabulary(&vocabulary).await?.name).await?)))
}

/// Counts are of the terms that have been voted on.
#[derive(Serialize, ToSchema)]
struct ReviewState {
    quorum: i32,
    open: i64,
    disputed: i64,
    accepted: i64,
    rejected: i64,
    /// Master votes, and concepts' wordings, that are newer than this version.
    decided_since: i64,
}

/// Read the quorum, and how many terms have each status.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/review", tag = "Review", security(("key" = ["curator"])),
    responses((status = OK, description = "The state of the review", body = ReviewState))
)]
async fn get_review_state(State(app): State<App>, Path(vocabulary): Path<String>) -> Result<Json<ReviewState>> {
    let version = app.store.vocabulary(&vocabulary).await?;
    let [open, disputed, accepted, rejected, decided_since] =
        app.store.review_counts(&version.name, version.created_at).await?;
    Ok(Json(ReviewState {
        quorum: app.store.quorum(&version.name).await?,
        open,
        disputed,
        accepted,
        rejected,
        decided_since,
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Quorum {
    /// How many unanimous votes make a master vote.
    #[schema(minimum = 1, maximum = 255)]
    quorum: u8,
}

/// Set the quorum, for all versions.
///
/// Terms without a master vote are counted again.
#[utoipa::path(
    patch, path = "/v1/vocabularies/{vocabulary}/review", tag = "Review", security(("key" = ["admin"])), request_body = Quorum,
    responses((status = OK, description = "The state of the review", body = ReviewState))
)]
async fn set_quorum(
    State(app): State<App>,
    Path(vocabulary): Path<String>,
    Json(Quorum { quorum }): Json<Quorum>,
) -> Result<Json<ReviewState>> {
    if quorum == 0 {
        return Err(Code::InvalidRequest.because("quorum must be at least 1"));
    }
    app.store.set_quorum(&app.store.vocabulary(&vocabulary).await?.name, quorum).await?;
    get_review_state(State(app), Path(vocabulary)).await
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ConceptRequest {
    /// The professional name.
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    #[schema(min_length = 1, max_length = 200)]
    consumer_name: Option<String>,
    #[serde(default)]
    #[schema(max_length = 2000)]
    explanation: String,
    /// Its equivalents in other terminologies.
    #[serde(default)]
    #[schema(max_items = 20)]
    codes: Vec<GivenCode>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GivenCode {
    /// Such as `SNOMEDCT`, `ICD10CM` or `RXNORM`, or the system's FHIR URI.
    system: String,
    code: String,
}

fn checked_codes(given: &[GivenCode]) -> Result<Vec<vocabulary::Code>> {
    let pairs = given.iter().map(|given| (given.system.as_str(), given.code.as_str()));
    vocabulary::Code::of_local_concept(pairs).map_err(|reason| Code::InvalidRequest.because(reason))
}

/// Make a local concept, for terms that no existing one fits.
///
/// Its id starts with `CL`, and follows from its name. Asking for just the same again gives the same concept. A name
/// that is taken, with other wording or another explanation, gets 409.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/local-concepts", tag = "Review", security(("key" = ["curator"])), params(IdempotencyKey),
    request_body = ConceptRequest, responses((status = CREATED, description = "The concept", body = OwnConcept))
)]
async fn create_local_concept(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    once: Once,
    Json(request): Json<ConceptRequest>,
) -> Result<Response> {
    let name = request.name.trim();
    let consumer_name = request.consumer_name.as_deref().map_or(name, str::trim);
    let explanation = request.explanation.trim();
    review::check_concept(name, consumer_name, explanation).map_err(|reason| Code::InvalidRequest.because(reason))?;
    let version = app.store.vocabulary(&vocabulary).await?;
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &request);
    let wanted = OwnConcept {
        cui: reviews::local_ids(&mut *work.transaction, &version.name).await?.cui(name),
        name: name.to_owned(),
        consumer_name: consumer_name.to_owned(),
        explanation: explanation.to_owned(),
        source: LOCAL_SOURCE.to_owned(),
        created_by: caller.name.clone(),
        codes: checked_codes(&request.codes)?,
    };
    let stored = reviews::create_concept(&mut work.transaction, &version.name, &wanted).await?;
    if !stored.reads_as(&wanted) {
        return Err(Code::Conflict.because(format!(
            "that name is taken by the local concept {}, `{}`; use that concept, or choose another name",
            stored.cui, stored.name
        )));
    }
    work.commit(&stored).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewCodes {
    #[schema(max_items = 20)]
    codes: Vec<GivenCode>,
}

/// Replace a local concept's codes.
///
/// Apps get them with the next version.
#[utoipa::path(
    patch, path = "/v1/vocabularies/{vocabulary}/local-concepts/{cui}", tag = "Review", security(("key" = ["curator"])),
    request_body = NewCodes, responses((status = OK, description = "The concept", body = OwnConcept))
)]
async fn set_local_codes(
    State(app): State<App>,
    Path((vocabulary, cui)): Path<(String, String)>,
    Json(request): Json<NewCodes>,
) -> Result<Json<OwnConcept>> {
    let name = app.store.vocabulary(&vocabulary).await?.name;
    let concept = app.store.set_codes(&name, &cui, &checked_codes(&request.codes)?).await?;
    let advice = "curators made no concept with that id. For a term that was accepted without one, POST its name, with \
        the codes, to `local-concepts`";
    concept.map(Json).ok_or_else(|| Code::NotFound.because(advice))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ConceptQuery {
    /// Text that a name or the id contains.
    #[serde(default)]
    q: String,
}

/// List the concepts that curators made, or took from a reference vocabulary.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/local-concepts", tag = "Review", security(("key" = ["curator"])), params(ConceptQuery, Paging),
    responses((status = OK, description = "A page of concepts", body = Page<OwnConcept>))
)]
async fn list_local_concepts(
    State(app): State<App>,
    Path(vocabulary): Path<String>,
    Query(query): Query<ConceptQuery>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<OwnConcept>>> {
    let name = app.store.vocabulary(&vocabulary).await?.name;
    let concepts = app.store.own_concepts(&name, &query.q, &paging.after(String::new())?, paging.rows()?).await?;
    Ok(paging.page(concepts, |concept| concept.cui.clone()))
}
