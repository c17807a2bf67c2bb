//! Prometheus metrics. Their labels are route patterns and statuses, and never anything that a user wrote.

use std::time::Duration;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use crate::server::problem::{Problem, Result};

type Labels<const N: usize> = [(&'static str, &'static str); N];

type StatusLabel = [(&'static str, u16); 1];

pub struct Metrics {
    registry: Registry,
    requests: Family<(Labels<2>, StatusLabel), Counter>,
    seconds: Family<Labels<2>, Histogram>,
    jobs: Family<[(&'static str, String); 1], Gauge>,
    connections: Family<Labels<1>, Gauge>,
    database_up: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut metrics = Metrics {
            registry: Registry::with_prefix("layterm"),
            requests: Family::default(),
            seconds: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.000_25, 4.0, 10))),
            jobs: Family::default(),
            connections: Family::default(),
            database_up: Gauge::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("http_requests", "Requests answered", metrics.requests.clone());
        registry.register("http_request_duration_seconds", "Time until the answer's head", metrics.seconds.clone());
        registry.register("jobs", "Jobs and evaluations in the database", metrics.jobs.clone());
        registry.register("database_connections", "This process's connections", metrics.connections.clone());
        registry.register("database_up", "Whether the database answered this scrape", metrics.database_up.clone());
        metrics
    }
}

impl Metrics {
    pub fn record(&self, method: &'static str, route: &'static str, status: u16, took: Duration) {
        let labels = [("method", method), ("route", route)];
        self.requests.get_or_create(&(labels, [("status", status)])).inc();
        self.seconds.get_or_create(&labels).observe(took.as_secs_f64());
    }
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_metrics))
}

/// Read the metrics, for Prometheus.
#[utoipa::path(
    get, path = "/metrics", tag = "Operations", security(("key" = ["reader"])),
    responses((status = OK, description = "The metrics", content_type = "application/openmetrics-text", body = String))
)]
async fn get_metrics(State(app): State<App>) -> Result<Response> {
    let (metrics, pool, jobs) = (&app.metrics, app.store.pool(), app.store.job_counts().await);
    metrics.database_up.set(jobs.is_ok().into());
    for (status, count) in jobs.into_iter().flatten() {
        metrics.jobs.get_or_create(&[("status", status.to_string())]).set(count);
    }
    for (state, count) in [("open", pool.size().into()), ("idle", pool.num_idle() as i64)] {
        metrics.connections.get_or_create(&[("state", state)]).set(count);
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &metrics.registry).map_err(Problem::internal)?;
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text).into_response())
}
