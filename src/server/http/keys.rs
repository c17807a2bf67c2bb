use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::extract::{Json, Path, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::paging::{Page, Paging};
use crate::server::problem::{Resource, Result};
use crate::server::store::keys::{self, Key, Role, Secret};
use crate::server::store::parse_id;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(create_key, list_keys)).routes(routes!(get_key, revoke_key))
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct KeyRequest {
    /// The holder, who may have several keys.
    #[schema(min_length = 1, max_length = 100)]
    name: String,
    role: Role,
    /// Requests a second on each server, in place of the default of its role; 0 for no limit.
    #[schema(maximum = 65535)]
    rate_limit: Option<u16>,
}

#[derive(Serialize, ToSchema)]
struct NewKey {
    #[serde(flatten)]
    about: Key,
    /// The key itself. It is not stored, so the answer to a repeated request has null here.
    key: Option<String>,
}

/// Make a key.
#[utoipa::path(
    post, path = "/v1/keys", tag = "Keys", security(("key" = ["admin"])), params(IdempotencyKey), request_body = KeyRequest,
    responses((status = CREATED, description = "The key, shown this once", body = NewKey))
)]
async fn create_key(State(app): State<App>, once: Once, Json(request): Json<KeyRequest>) -> Result<Response> {
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &request);
    let secret = Secret::generate();
    let about = keys::create(&mut work.transaction, &request.name, request.role, request.rate_limit, &secret).await?;
    let remembered = NewKey { about, key: None };
    work.commit(&remembered).await?;
    Ok((StatusCode::CREATED, Json(NewKey { key: Some(secret.expose().to_owned()), ..remembered })).into_response())
}

/// List keys, newest first.
#[utoipa::path(
    get, path = "/v1/keys", tag = "Keys", security(("key" = ["admin"])), params(Paging),
    responses((status = OK, description = "A page of keys", body = Page<Key>))
)]
async fn list_keys(State(app): State<App>, Query(paging): Query<Paging>) -> Result<Json<Page<Key>>> {
    Ok(paging.page(app.store.keys(paging.window()?).await?, |key| key.id))
}

/// Read a key's holder and role.
#[utoipa::path(
    get, path = "/v1/keys/{id}", tag = "Keys", security(("key" = ["admin"])),
    responses((status = OK, description = "The key", body = Key))
)]
async fn get_key(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Key>> {
    app.store.key(parse_id(Resource::Keys, &id)?).await.map(Json)
}

/// Revoke a key.
///
/// It stops working on every server within two seconds. The last admin's key is refused, with 409.
#[utoipa::path(
    delete, path = "/v1/keys/{id}", tag = "Keys", security(("key" = ["admin"])),
    responses((status = NO_CONTENT, description = "It is revoked"))
)]
async fn revoke_key(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode> {
    app.store.revoke_unless_last_admin(parse_id(Resource::Keys, &id)?).await?;
    app.gate.forget_keys();
    Ok(StatusCode::NO_CONTENT)
}
