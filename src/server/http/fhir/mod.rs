//! A FHIR R4 terminology service. Each vocabulary is a code system, and also the value set of all its codes.

mod code_system;
mod concept_map;
mod input;
mod outcome;
mod value_set;

use std::sync::Arc;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use input::{General, Input};
pub use outcome::as_outcomes;

use super::App;
use super::access::Caller;
use super::apps::{self, tagged};
use super::exports::scope;
use crate::formats::write::fhir::MEDIA_TYPE;
use crate::formats::write::{ExportScope, vocabulary_name};
use crate::server::problem::{Code, Result};
use crate::server::service::Loaded;
use crate::server::store::vocabularies::{self, Version};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(fhir_metadata))
        .merge(code_system::routes())
        .merge(value_set::routes())
        .merge(concept_map::routes())
}

/// A FHIR R4 resource.
#[derive(utoipa::ToSchema)]
#[schema(value_type = Object)]
struct FhirResource(Value);

impl IntoResponse for FhirResource {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, MEDIA_TYPE)], self.0.to_string()).into_response()
    }
}

/// The published version that a request names.
struct System {
    version: Arc<Version>,
    loaded: Arc<Loaded>,
    scope: ExportScope,
}

/// A canonical reference may end in `|version`.
fn split_version(canonical: &str) -> (&str, Option<&str>) {
    canonical.split_once('|').map_or((canonical, None), |(url, version)| (url, Some(version)))
}

impl System {
    async fn open(app: &App, caller: &Caller, canonical: &str, number: Option<&str>) -> Result<System> {
        let unknown = || {
            Code::NotFound.because(
                "no published vocabulary has that URL and version; the URL is `urn:layterm:` and its name, and the version its number",
            )
        };
        let explained =
            |problem: crate::server::problem::Problem| if problem.code == Code::NotFound { unknown() } else { problem };
        let (url, pinned) = split_version(canonical);
        let mut name = vocabulary_name(url);
        if let Some(number) = pinned.or(number) {
            let (number, latest) =
                (number.parse().map_err(|_| unknown())?, app.version(&name).await.map_err(explained)?);
            if latest.version != number {
                name = app.store.numbered_version(&latest.name, number).await.map_err(explained)?.id.to_string().into();
            }
        }
        let (version, loaded) = apps::open(app, caller, &name).await.map_err(explained)?;
        // Not even for a curator: a draft has no version number of its own to answer with.
        version.published_at.ok_or_else(vocabularies::not_found).map_err(explained)?;
        Ok(System { scope: scope(&version, false), version, loaded })
    }

    fn is_called(&self, canonical: &str) -> bool {
        vocabulary_name(split_version(canonical).0) == self.scope.name
    }

    /// The answer to a GET has an ETag.
    fn answer<T>(&self, app: &App, input: &Input<T>, resource: Value) -> Result<Response> {
        let answer = || Ok(FhirResource(resource).into_response());
        match &input.get_headers {
            Some(headers) => tagged(app, &self.version, headers, answer),
            None => answer(),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Mode {
    /// `full` or `normative`, which give the same.
    mode: Option<String>,
}

/// Read the FHIR CapabilityStatement.
#[utoipa::path(
    get, path = "/fhir/metadata", tag = "FHIR", security(("key" = ["app"])), params(Mode, General),
    responses((status = OK, description = "A CapabilityStatement", body = FhirResource, content_type = "application/fhir+json"))
)]
async fn fhir_metadata(input: Input<Mode>) -> Result<FhirResource> {
    if !matches!(input.asked.mode.as_deref(), None | Some("full" | "normative")) {
        return Err(Code::BadRequest.because("mode must be `full` or `normative`"));
    }
    let resource = |kind: &str, operations: &[&str]| {
        let operation = |name| json!({"name": name, "definition": format!("http://hl7.org/fhir/OperationDefinition/{kind}-{name}")});
        json!({"type": kind, "operation": operations.iter().map(operation).collect::<Vec<_>>()})
    };
    Ok(FhirResource(json!({
        "resourceType": "CapabilityStatement",
        "status": "active",
        "date": chrono::Utc::now().date_naive(),
        "kind": "instance",
        "software": {"name": "layterm", "version": env!("CARGO_PKG_VERSION")},
        "implementation": {"description": "Consumer health vocabularies, each at urn:layterm:NAME"},
        "fhirVersion": "4.0.1",
        "format": ["json", MEDIA_TYPE],
        "rest": [{
            "mode": "server",
            "security": {"description": "Send the header `Authorization: Bearer KEY`."},
            "resource": [resource("CodeSystem", &["lookup", "validate-code"]), resource("ValueSet", &["expand"]), resource("ConceptMap", &["translate"])],
        }],
    })))
}
