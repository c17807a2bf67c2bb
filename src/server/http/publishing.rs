use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, OptionalJson, Path, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::paging::{Page, Paging};
use super::vocabularies::visible;
use crate::server::problem::Result;
use crate::server::store::publishing::{self, Change};
use crate::server::store::vocabularies::Version;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(publish_version)).routes(routes!(list_changes))
}

#[derive(Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
struct Publication {
    /// The vocabularies to attach, by name or id, in place of this version's. An empty list attaches none.
    #[schema(max_items = 30)]
    references: Option<Vec<String>>,
}

/// Publish the next version.
///
/// It has this version's imported rows, with all of today's master votes applied. Name a draft's id to publish that
/// import; the draft is then used up.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/versions", tag = "Review", security(("key" = ["admin"])), params(IdempotencyKey),
    request_body = Option<Publication>, responses((status = CREATED, description = "The new version", body = Version))
)]
async fn publish_version(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    once: Once,
    OptionalJson(Publication { references }): OptionalJson<Publication>,
) -> Result<Response> {
    let _turn = app.imports.acquire().await;
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &references);
    let attachments = app.attachments(references);
    let version = publishing::publish_next(&mut work.transaction, &vocabulary, &caller.name, &attachments).await?;
    let answer = work.commit(&version).await?;
    app.versions.refresh().await;
    Ok(answer)
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Since {
    /// Another version's number or id. Without it: the version that was the latest when this one was published, or,
    /// for a draft, the latest now.
    since: Option<String>,
}

/// List the rows that a version added and removed, by term.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/changes", tag = "Review", security(("key" = ["reader"])), params(Since, Paging),
    responses((status = OK, description = "A page of changes", body = Page<Change>))
)]
async fn list_changes(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Query(Since { since }): Query<Since>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Change>>> {
    let version = visible(&app, &caller, &vocabulary).await?;
    let since = match since.or_else(|| version.published_at.is_none().then(|| version.name.clone())) {
        Some(since) => Some(match since.parse() {
            Ok(number) => app.store.numbered_version(&version.name, number).await?.id,
            Err(_) => visible(&app, &caller, &since).await?.id,
        }),
        None => None,
    };
    let changes = app
        .store
        .changes(version.id, since, app.shows_restricted_to(caller.role), paging.after(0)?, paging.rows()?)
        .await?;
    Ok(paging.page(changes, |change| change.number))
}
