//! Errors as `application/problem+json`.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::server::problem::{Code, Problem, Resource};

pub const MEDIA_TYPE: &str = "application/problem+json";

/// An error, as RFC 9457 describes.
#[derive(Serialize, utoipa::ToSchema)]
#[schema(as = Problem)]
pub struct ProblemBody {
    /// Always `about:blank`: `code` tells errors apart.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    code: Code,
    /// What to change.
    detail: String,
    /// The file's columns, where the remedy is to choose among them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    columns: Vec<String>,
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.code.status()).expect("the table holds valid statuses");
        let title = status.canonical_reason().unwrap_or_default();
        let detail = match self.missing {
            Some(Resource::Suggestions) => format!("{}; GET /v1/jobs/{{id}}/suggestions lists them", self.detail),
            Some(resource) => format!("{}; GET /v1/{resource} lists them", self.detail),
            None => self.detail,
        };
        let body = ProblemBody {
            r#type: "about:blank",
            title,
            status: status.as_u16(),
            code: self.code,
            detail,
            columns: self.columns,
        };
        let mut response = (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], Json(body)).into_response();
        let advice = match self.code {
            Code::Unauthenticated => (header::WWW_AUTHENTICATE, "Bearer"),
            Code::RateLimited | Code::Overloaded => (header::RETRY_AFTER, "1"),
            Code::QueueFull | Code::DatabaseUnavailable | Code::EncoderUnavailable => (header::RETRY_AFTER, "5"),
            _ => return response,
        };
        response.headers_mut().insert(advice.0, HeaderValue::from_static(advice.1));
        response
    }
}
