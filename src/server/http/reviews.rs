//! Where the review of a vocabulary stands, and what it is set up with.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::paging::{Page, Paging};
use crate::review::Status;
use crate::review::agreement::{self, Agreement};
use crate::server::problem::{Code, Result};
use crate::server::store::reviews::{self, Review, ReviewFilter};
use crate::text::term_key;

pub fn routes() -> OpenApiRouter<App> {
    let all = OpenApiRouter::new().routes(routes!(list_reviews)).routes(routes!(get_agreement));
    all.routes(routes!(get_review_state, set_quorum))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReviewQuery {
    /// With it, terms whose votes were all undone are left out.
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

/// Counts are of the terms that have a standing vote or decision.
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
