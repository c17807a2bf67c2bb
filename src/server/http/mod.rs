//! The HTTP front: parse, authorise, call, render. Doc comments on handlers and their types become `openapi.yaml`.

mod access;
mod answer;
mod apps;
mod browsing;
mod connections;
mod corpora;
mod evaluations;
mod exports;
mod extract;
mod fhir;
mod health;
mod idempotency;
mod imports;
mod jobs;
mod kept_uploads;
mod keys;
mod local_concepts;
mod mapping;
mod metrics;
mod observe;
mod openapi;
mod pages;
mod paging;
mod preview;
mod problem;
mod publishing;
mod reviews;
mod session;
mod shares;
mod suggestions;
mod upkeep;
mod upload;
mod vocabularies;
mod votes;
mod wordings;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::IntoResponse;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::SizeAbove;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::{AllowOrigin, CorsLayer};
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, SetRequestIdLayer};
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa_axum::router::OpenApiRouter;

pub use openapi::yaml as openapi_yaml;

use crate::server::problem::{Code, Problem};
use crate::server::service::Service;

/// Imports each hold a connection for as long as they take, so only a few run at once.
const IMPORTS_AT_ONCE: usize = 2;
/// A smaller answer fits in one packet as it is.
const MIN_COMPRESSED_BYTES: u64 = 1024;
/// Twice as fast as gzip's usual level, and nearly as small.
const COMPRESSION: CompressionLevel = CompressionLevel::Precise(3);

/// The state of all routes.
#[derive(Clone)]
struct App(Arc<Shared>);

struct Shared {
    service: Arc<Service>,
    gate: access::Gate,
    metrics: metrics::Metrics,
    imports: Semaphore,
    shares: shares::Shares,
    kept_uploads: kept_uploads::KeptUploads,
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Deref for Shared {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

fn api() -> OpenApiRouter<App> {
    let parts = [
        vocabularies::routes,
        imports::routes,
        corpora::routes,
        kept_uploads::routes,
        jobs::routes,
        suggestions::routes,
        upkeep::routes,
        evaluations::routes,
        votes::routes,
        reviews::routes,
        local_concepts::routes,
        browsing::routes,
        wordings::routes,
        publishing::routes,
        apps::routes,
        mapping::routes,
        exports::routes,
        fhir::routes,
        keys::routes,
        session::routes,
        health::routes,
        metrics::routes,
    ];
    parts.into_iter().fold(OpenApiRouter::new(), |all, part| all.merge(part()))
}

/// Other sites' scripts authorise with a key. They are never allowed to send the session cookie.
fn cors(origins: &[String]) -> anyhow::Result<CorsLayer> {
    let allowed = match origins.iter().any(|origin| origin == "*") {
        true => AllowOrigin::any(),
        false => AllowOrigin::list(
            origins.iter().map(|origin| origin.trim().trim_end_matches('/').parse()).collect::<Result<Vec<_>, _>>()?,
        ),
    };
    let sent = [
        header::AUTHORIZATION,
        header::CONTENT_TYPE,
        header::IF_NONE_MATCH,
        HeaderName::from_static("idempotency-key"),
    ];
    let exposed = [header::ETAG, header::RETRY_AFTER, HeaderName::from_static("x-request-id")];
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods(tower_http::cors::Any)
        .allow_headers(sent)
        .expose_headers(exposed);
    Ok(layer.max_age(Duration::from_secs(3600)))
}

/// Answers requests until shutdown, and then until those under way are done.
pub fn serve(
    listener: TcpListener,
    service: Arc<Service>,
    shutdown: CancellationToken,
) -> anyhow::Result<impl Future<Output = ()>> {
    let router = router(service.clone())?;
    Ok(async move {
        let serving = connections::serve(listener, router, &service.settings, &shutdown);
        tokio::join!(serving, shutdown.run_until_cancelled(service.versions.watch()));
    })
}

fn router(service: Arc<Service>) -> anyhow::Result<Router> {
    let app = App(Arc::new(Shared {
        shares: shares::Shares::new(&service.settings),
        service,
        gate: Default::default(),
        metrics: Default::default(),
        kept_uploads: Default::default(),
        imports: Semaphore::new(IMPORTS_AT_ONCE),
    }));
    let unless_set = |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    // As one tuple, outermost first, the layers wrap each route once.
    let layers = (
        SetRequestIdLayer::x_request_id(MakeRequestUuid),
        PropagateRequestIdLayer::x_request_id(),
        from_fn_with_state(app.clone(), observe::observe),
        unless_set(header::CACHE_CONTROL, "no-store"),
        unless_set(header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        from_fn(fhir::as_outcomes),
        CatchPanicLayer::custom(|_| Problem::internal("a handler panicked").into_response()),
        // Our extractors bound each body themselves, and name the limit.
        DefaultBodyLimit::disable(),
    );
    let mut router = Router::from(api())
        .route_layer(from_fn_with_state(app.clone(), access::admit))
        .merge(pages::routes().layer(unless_set(header::CONTENT_SECURITY_POLICY, pages::CONTENT_SECURITY_POLICY)))
        .layer(CompressionLayer::new().quality(COMPRESSION).compress_when(SizeAbove::new(MIN_COMPRESSED_BYTES)))
        // These are large and need no key, so anyone could keep the server busy compressing them.
        .merge(openapi::routes())
        .fallback(async || Code::NotFound.because("there is no such route; /docs lists them"))
        .method_not_allowed_fallback(async || {
            Code::MethodNotAllowed.because("the route does not take this method; see /docs")
        })
        .layer(layers);
    if !app.settings.cors_origins.is_empty() {
        router = router.layer(cors(&app.settings.cors_origins).context("--cors-origin is not a list of origins")?);
    }
    Ok(router.with_state(app))
}
