//! Extractors whose failures are problems that name the parameter or field.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::{Stream, StreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::App;
use super::shares::{Admission, Share};
use crate::server::problem::{Code, Problem, Result};
use crate::server::service::lock;

/// A body is charged in parts of this size, and its first is free.
const BODY_PART_BYTES: usize = 64 << 10;
/// A larger body can take over ten milliseconds to parse.
const LARGE_BODY_BYTES: usize = 256 << 10;

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<App> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, app).await;
        path.map(|path| Path(path.0)).map_err(|error| Code::NotFound.because(error.body_text()))
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        let query = serde_html_form::Deserializer::from_bytes(parts.uri.query().unwrap_or_default().as_bytes());
        serde_path_to_error::deserialize(query)
            .map(Query)
            .map_err(|error| Code::BadRequest.because(format!("bad query: {error}")))
    }
}

/// JSON, whatever the `Content-Type` says: curl's `-d` sends a form's.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned + Send + 'static> FromRequest<App> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        read_json(request, app, app.settings.max_json_bytes(), parse).await.map(Json)
    }
}

/// Likewise, where no body at all stands for the default.
pub struct OptionalJson<T>(pub T);

impl<T: DeserializeOwned + Default + Send + 'static> FromRequest<App> for OptionalJson<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let parse = |body: &[u8]| if body.trim_ascii().is_empty() { Ok(None::<T>) } else { parse(body) };
        let given = read_json(request, app, app.settings.max_json_bytes(), parse).await?;
        Ok(OptionalJson(given.unwrap_or_default()))
    }
}

/// Reads a body of at most so many bytes. Its memory and its parsing are charged to the request's key.
pub async fn read_json<T: Send + 'static>(
    request: Request,
    app: &App,
    most: usize,
    parse: fn(&[u8]) -> Result<T>,
) -> Result<T> {
    let too_large = || Code::TooLarge.because(format!("a JSON body may have at most {most} bytes; send it in parts"));
    if content_length(request.headers()) > most as u64 {
        return Err(too_large());
    }
    let admission = request.extensions().get::<Arc<Admission>>().cloned();
    let admission = admission.ok_or_else(|| Problem::internal("a route without a key read a body"))?;
    let mut chunks = request.into_body().into_data_stream();
    // After a refusal the rest is still read, since many clients read no answer until they have sent it all.
    let (mut received, mut length) = (Ok((Vec::new(), Vec::new())), 0);
    while let Some(chunk) = next_chunk(app, &mut chunks).await? {
        length += chunk.len();
        if length > most {
            return Err(too_large());
        }
        received = received.and_then(|(mut body, mut charges)| {
            body.extend_from_slice(&chunk);
            while length > (charges.len() + 1) * BODY_PART_BYTES {
                charges.push(admission.share.charge(BODY_PART_BYTES)?);
            }
            Result::<_>::Ok((body, charges))
        });
    }
    let (body, charges) = received?;
    *lock(&admission.charges) = charges;
    let parse = move |_: &Share| parse(&body);
    if length > LARGE_BODY_BYTES {
        admission.share.run_aside(parse).await
    } else {
        admission.share.run_short(parse).await
    }
}

pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    // serde would take an array's items for a request's fields, in their order.
    if body.trim_ascii_start().starts_with(b"[") {
        return Err(Code::InvalidRequest.because("the body must be a JSON object, and not an array"));
    }
    let malformed = |error| Code::BadRequest.because(format!("the body is not JSON: {error}"));
    let mut json = serde_json::Deserializer::from_slice(body);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| match error.inner().is_data() {
        true => Code::InvalidRequest.because(error),
        false => malformed(error.into_inner()),
    })?;
    json.end().map_err(malformed)?;
    Ok(value)
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        // A `Vec` takes many small writes faster than the buffer that axum's `Json` uses.
        let mut body = Vec::with_capacity(2048);
        match serde_json::to_writer(&mut body, &self.0) {
            Ok(()) => {
                ([(header::CONTENT_TYPE, header::HeaderValue::from_static("application/json"))], body).into_response()
            }
            Err(_) => axum::http::StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    }
}

pub fn content_length(headers: &HeaderMap) -> u64 {
    headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok()).unwrap_or(0)
}

/// Waits for the next part of a body, but not for ever.
pub async fn unless_stalled<T, E: std::fmt::Display>(app: &App, part: impl Future<Output = Result<T, E>>) -> Result<T> {
    let seconds = app.settings.stall_seconds;
    match tokio::time::timeout(Duration::from_secs(seconds), part).await {
        Ok(part) => part.map_err(|error| {
            Code::BadRequest.because(format!("the body was cut short or malformed ({error}); send it again"))
        }),
        Err(_) => Err(Code::UploadStalled
            .because(format!("nothing arrived for {seconds} seconds (LAYTERM_STALL_SECONDS); send it again"))),
    }
}

pub async fn next_chunk<E: std::fmt::Display>(
    app: &App,
    chunks: &mut (impl Stream<Item = Result<Bytes, E>> + Unpin),
) -> Result<Option<Bytes>> {
    unless_stalled(app, async { chunks.next().await.transpose() }).await
}
