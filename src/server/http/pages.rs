//! Serves the curators' pages in `web/`, which are plain files that call the API.

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::App;
use crate::server::problem::{Code, Result};

/// Nothing inline runs, nothing loads from elsewhere, and no string can become markup.
pub const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/web");

fn serve(name: &str) -> Result<Response> {
    let file =
        FILES.get_file(name).ok_or_else(|| Code::NotFound.because("there is no such file; the pages start at /"))?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Ok(([(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, "no-cache")], file.contents()).into_response())
}

pub fn routes() -> Router<App> {
    Router::new()
        .route("/", get(async || serve("index.html")))
        .route("/web/{*name}", get(async |Path(name): Path<String>| serve(&name)))
}
