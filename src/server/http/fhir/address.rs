//! The ways in which FHIR clients write our addresses. Many can be given a base URL, but no header.

use axum::http::uri::PathAndQuery;
use axum::http::{HeaderValue, Request, header};

use crate::server::store::keys::Secret;

const BASE: &str = "/fhir/";

/// Marks a request whose key came in its address.
#[derive(Clone, Copy)]
pub struct KeyInUrl;

/// Before routing: moves the key of `/fhir/KEY/…` into its header, and reads `%24expand` as `$expand`.
pub fn normalise<B>(mut request: Request<B>) -> Request<B> {
    let Some(path) = request.uri().path().strip_prefix(BASE) else { return request };
    let (key, path) = match path.split_once('/') {
        Some((key, rest)) if key.starts_with(Secret::PREFIX) => (Some(key), rest.trim_start_matches('/')),
        _ => (None, path),
    };
    let authorization = key.and_then(|key| HeaderValue::try_from(format!("Bearer {key}")).ok());
    let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
    if let Ok(address) = PathAndQuery::try_from(format!("{BASE}{}{query}", path.replace("%24", "$"))) {
        *request.uri_mut() = address.into();
    }
    if let Some(authorization) = authorization {
        request.headers_mut().insert(header::AUTHORIZATION, authorization);
        request.extensions_mut().insert(KeyInUrl);
    }
    request
}
