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
use crate::server::store::changes::{Change, ChangeFilter, ChangeKind, Totals};
use crate::server::store::publishing;
use crate::server::store::vocabularies::Version;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(publish_version)).routes(routes!(list_pending)).routes(routes!(list_changes))
}

#[derive(Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
struct Publication {
    /// The vocabularies to attach, by name or id, in place of this version's. An empty list attaches none.
    #[schema(max_items = 30)]
    references: Option<Vec<String>>,
    /// The `digest` that `pending` gave. The answer is then 409 if other rows would change, or if nothing would.
    digest: Option<String>,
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
    OptionalJson(request): OptionalJson<Publication>,
) -> Result<Response> {
    let _turn = app.imports.acquire().await;
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &request);
    let attachments = app.attachments(request.references);
    let previewed = request.digest.as_deref();
    let version =
        publishing::publish_next(&mut work.transaction, &vocabulary, &caller.name, &attachments, previewed).await?;
    let answer = work.commit(&version).await?;
    app.versions.refresh().await;
    Ok(answer)
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct OfKind {
    /// List only these.
    #[param(inline)]
    change: Option<ChangeKind>,
}

impl OfKind {
    fn filter(self, app: &App, caller: &Caller, paging: &Paging) -> Result<ChangeFilter> {
        Ok(ChangeFilter {
            kind: self.change,
            with_restricted: app.shows_restricted_to(caller.role),
            after: paging.after(0)?,
            limit: paging.rows()?,
        })
    }
}

#[derive(Serialize, utoipa::ToSchema)]
struct Pending {
    #[serde(flatten)]
    page: Page<Change>,
    totals: Totals,
    /// Send it when you publish, and exactly these changes are made, or none.
    digest: String,
}

/// List what publishing now would change, by term.
///
/// It compares the latest version with this one's import, under today's decisions and wordings.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/pending", tag = "Review", security(("key" = ["curator"])), params(OfKind, Paging),
    responses((status = OK, description = "A page of changes, and the totals of all", body = Pending))
)]
async fn list_pending(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Query(of_kind): Query<OfKind>,
    Query(paging): Query<Paging>,
) -> Result<Json<Pending>> {
    let base = app.store.vocabulary(&vocabulary).await?;
    let pending = app.store.pending(&base, &of_kind.filter(&app, &caller, &paging)?).await?;
    let Json(page) = paging.page(pending.listed, |change| change.number);
    Ok(Json(Pending { page, totals: pending.totals, digest: pending.digest }))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Since {
    /// Another version's number or id. Without it: the version that was the latest when this one was published. A
    /// draft then lists what is `pending`.
    since: Option<String>,
}

/// List what a version changed, by term.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/changes", tag = "Review", security(("key" = ["reader"])), params(Since, OfKind, Paging),
    responses((status = OK, description = "A page of changes", body = Page<Change>))
)]
async fn list_changes(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Query(Since { since }): Query<Since>,
    Query(of_kind): Query<OfKind>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Change>>> {
    let version = visible(&app, &caller, &vocabulary).await?;
    let filter = of_kind.filter(&app, &caller, &paging)?;
    let changes = match since {
        None if version.published_at.is_some() => app.store.recorded_changes(version.id, &filter).await?,
        None => app.store.pending(&version, &filter).await?.listed,
        Some(since) => {
            let earlier = match since.parse() {
                Ok(number) => app.store.numbered_version(&version.name, number).await?.id,
                Err(_) => visible(&app, &caller, &since).await?.id,
            };
            app.store.changes_between(earlier, version.id, &filter).await?
        }
    };
    Ok(paging.page(changes, |change| change.number))
}
