//! Errors as FHIR clients expect them.

use axum::extract::Request;
use axum::http::header;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::FhirResource;
use crate::server::http::problem;

/// FHIR's IssueType.
fn issue_type(status: u16) -> &'static str {
    match status {
        401 => "login",
        403 => "forbidden",
        404 => "not-found",
        405 => "not-supported",
        408 => "timeout",
        413 => "too-costly",
        429 => "throttled",
        503 => "transient",
        500.. => "exception",
        _ => "invalid",
    }
}

/// Turns every problem under `/fhir` into an OperationOutcome, whichever layer it came from.
pub async fn as_outcomes(request: Request, next: Next) -> Response {
    let is_fhir = request.uri().path().split('/').nth(1) == Some("fhir");
    let response = next.run(request).await;
    if !is_fhir || response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != problem::MEDIA_TYPE) {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    let problem: Value = serde_json::from_slice(&body).unwrap_or_default();
    let issue = json!({
        "severity": "error",
        "code": issue_type(parts.status.as_u16()),
        "details": {"coding": [{"system": "urn:layterm:fhir:problem", "code": problem["code"]}], "text": problem["detail"]},
        "diagnostics": problem["detail"],
    });
    parts.headers.remove(header::CONTENT_LENGTH);
    parts.headers.remove(header::CONTENT_TYPE);
    (parts, FhirResource(json!({"resourceType": "OperationOutcome", "issue": [issue]}))).into_response()
}
