use axum::extract::State;
use serde::Serialize;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::extract::Json;
use crate::server::problem::Result;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(check_health)).routes(routes!(check_readiness))
}

#[derive(Serialize, utoipa::ToSchema)]
struct Health {
    status: &'static str,
    version: &'static str,
}

const HEALTHY: Json<Health> = Json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") });

/// Whether the process is alive.
#[utoipa::path(get, path = "/healthz", tag = "Operations", security(()), responses((status = OK, description = "It is", body = Health)))]
async fn check_health() -> Json<Health> {
    HEALTHY
}

/// Whether the database can be reached.
#[utoipa::path(get, path = "/readyz", tag = "Operations", security(()), responses((status = OK, description = "It can", body = Health)))]
async fn check_readiness(State(app): State<App>) -> Result<Json<Health>> {
    app.store.ping().await.map(|()| HEALTHY)
}
