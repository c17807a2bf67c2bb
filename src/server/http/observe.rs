//! A log line and metrics for each request. They hold the route's pattern and never the URI, where lookups are.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use super::App;

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

pub async fn observe(State(app): State<App>, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let method = METHODS.into_iter().find(|&method| method == request.method()).unwrap_or("other");
    let route =
        request.extensions().get::<MatchedPath>().and_then(|path| app.gate.pattern(path.as_str())).unwrap_or("other");
    let id = request.headers().get("x-request-id").cloned();
    let response = next.run(request).await;
    let (status, took) = (response.status().as_u16(), started.elapsed());
    app.metrics.record(method, route, status, took);
    let id = id.as_ref().and_then(|id| id.to_str().ok()).filter(|id| id.len() <= 64);
    tracing::info!(id, method, route, status, ms = took.as_millis() as u64, "request");
    response
}
