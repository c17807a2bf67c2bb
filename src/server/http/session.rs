//! Signing a browser in. Its cookie holds a token of its own, and never the key.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::Json;
use crate::server::problem::{Code, Result};
use crate::server::store::keys::{Key, Secret};

const COOKIE: &str = "layterm_session";
const SECONDS: i32 = 12 * 60 * 60;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(sign_in, get_caller, sign_out))
}

pub fn token(headers: &HeaderMap) -> Option<Secret> {
    let cookies =
        headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok()).flat_map(|line| line.split(';'));
    cookies
        .filter_map(|cookie| cookie.trim().split_once('='))
        .find(|(name, _)| *name == COOKIE)
        .map(|(_, token)| token.into())
}

fn cookie(request: &HeaderMap, token: &str, seconds: i32) -> [(header::HeaderName, String); 1] {
    let starts =
        |name: &str, with: &str| request.get(name).is_some_and(|value| value.as_bytes().starts_with(with.as_bytes()));
    let secure = if starts("origin", "https:") || starts("x-forwarded-proto", "https") { "; Secure" } else { "" };
    [(header::SET_COOKIE, format!("{COOKIE}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}"))]
}

/// Exchange the key for a cookie, as the pages do.
///
/// It lasts twelve hours. With the cookie, any request but a GET must come from this server's own pages, or have an
/// `X-Requested-With` header. A request with `X-Expected-Key: ID` gets 409 if another key has signed in since.
#[utoipa::path(
    post, path = "/v1/session", tag = "Keys", security(("key" = ["reader"])),
    responses((status = CREATED, description = "The key's holder and role", body = Key))
)]
async fn sign_in(State(app): State<App>, caller: Caller, headers: HeaderMap) -> Result<Response> {
    if !headers.contains_key(header::AUTHORIZATION) {
        return Err(Code::Unauthenticated.because("a cookie cannot renew itself; send the key"));
    }
    let token = Secret::generate();
    app.store.start_session(token.hash(), caller.id, SECONDS).await?;
    Ok((StatusCode::CREATED, cookie(&headers, token.expose(), SECONDS), Json(&*caller.0)).into_response())
}

/// Read the caller's holder and role.
#[utoipa::path(
    get, path = "/v1/session", tag = "Keys", security(("key" = ["app"])),
    responses((status = OK, description = "The key's holder and role", body = Key))
)]
async fn get_caller(caller: Caller) -> Json<Key> {
    Json(Key::clone(&caller))
}

/// End the cookie's session.
#[utoipa::path(
    delete, path = "/v1/session", tag = "Keys", security(("key" = ["reader"])),
    responses((status = NO_CONTENT, description = "It has ended"))
)]
async fn sign_out(State(app): State<App>, headers: HeaderMap) -> Result<Response> {
    if let Some(token) = token(&headers) {
        app.store.end_session(token.hash()).await?;
        app.gate.forget_keys();
    }
    Ok((StatusCode::NO_CONTENT, cookie(&headers, "", 0)).into_response())
}
