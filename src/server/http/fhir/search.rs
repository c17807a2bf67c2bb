//! `CodeSystem?url=` and `ValueSet?url=`, with which a validator learns whether a system is served here.

use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::input::{General, Input};
use super::{FhirResource, published_version};
use crate::formats::write::ExportScope;
use crate::formats::write::fhir::{ALL_CODES, code_system_head, value_set_head};
use crate::server::http::App;
use crate::server::http::exports::scope;
use crate::server::problem::{Code, Result};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(fhir_search_code_systems)).routes(routes!(fhir_search_value_sets))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "one is only accepted")]
struct Search {
    /// The canonical URL. Any that is not served here finds nothing.
    url: String,
    /// A version's number. The latest by default.
    version: Option<String>,
    /// Ignored: there is at most one match.
    #[serde(rename = "_count")]
    page_size: Option<u32>,
}

impl Search {
    async fn run(&self, app: &App, suffix: &str, describe: fn(&ExportScope) -> Value) -> Result<FhirResource> {
        // A search's values have a backslash before the `|` of a version.
        let canonical = self.url.replace('\\', "").replace(suffix, "");
        let mut bundle = json!({"resourceType": "Bundle", "type": "searchset", "total": 0});
        match published_version(app, &canonical, self.version.as_deref()).await {
            Ok(version) => {
                let (address, resource) = (version.id.urn().to_string(), describe(&scope(&version, false)));
                bundle["total"] = 1.into();
                bundle["entry"] = json!([{"fullUrl": address, "resource": resource, "search": {"mode": "match"}}]);
            }
            Err(problem) if problem.code == Code::NotFound => {}
            Err(problem) => return Err(problem),
        }
        Ok(FhirResource(bundle))
    }
}

/// Find a code system by its URL.
///
/// It comes without its concepts, which `export` has.
#[utoipa::path(
    get, path = "/fhir/CodeSystem", tag = "FHIR", security(("key" = ["app"])), params(Search, General),
    responses((status = OK, description = "A Bundle of one CodeSystem, or of none", body = FhirResource, content_type = "application/fhir+json"))
)]
async fn fhir_search_code_systems(State(app): State<App>, input: Input<Search>) -> Result<FhirResource> {
    input.asked.run(&app, "", |scope| code_system_head(scope, "not-present")).await
}

/// Find the value set of all of a vocabulary's codes by its URL.
#[utoipa::path(
    get, path = "/fhir/ValueSet", tag = "FHIR", security(("key" = ["app"])), params(Search, General),
    responses((status = OK, description = "A Bundle of one ValueSet, or of none", body = FhirResource, content_type = "application/fhir+json"))
)]
async fn fhir_search_value_sets(State(app): State<App>, input: Input<Search>) -> Result<FhirResource> {
    let describe = |scope: &ExportScope| {
        let mut value_set = value_set_head(scope);
        value_set["id"] = json!(scope.id);
        value_set["compose"] = json!({"include": [{"system": scope.url()}]});
        value_set
    };
    input.asked.run(&app, ALL_CODES, describe).await
}
