//! A FHIR R4 terminology service. Each vocabulary is a code system, and also the value set of all its codes.

mod address;
mod code_system;
mod concept_map;
mod input;
mod outcome;
mod search;
mod value_set;

use std::sync::Arc;

use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub use address::{KeyInUrl, normalise};
use input::{General, Input};
pub use outcome::as_outcomes;

use super::App;
use super::access::Caller;
use super::apps::{self, tagged};
use super::exports::scope;
use super::shares::Share;
use crate::formats::write::fhir::MEDIA_TYPE;
use crate::formats::write::{ExportScope, vocabulary_name};
use crate::server::problem::{Code, Problem, Result};
use crate::server::store::vocabularies::{self, Version};
use crate::server::versions::{Loaded, Need, Served};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(fhir_metadata))
        .merge(code_system::routes())
        .merge(value_set::routes())
        .merge(concept_map::routes())
        .merge(search::routes())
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

fn explained(problem: Problem) -> Problem {
    match problem.code {
        Code::NotFound => Code::NotFound.because(
            "no published vocabulary has that URL and version; the URL is `urn:layterm:` and its name, and the version its number",
        ),
        _ => problem,
    }
}

/// Not even a curator gets a draft, which has no version number of its own to answer with.
async fn published_version(app: &App, canonical: &str, number: Option<&str>) -> Result<Arc<Version>> {
    let (url, pinned) = split_version(canonical);
    let named = app.versions.resolve(&vocabulary_name(url)).await?;
    named.published_at.ok_or_else(vocabularies::not_found)?;
    match pinned.or(number).map(str::parse) {
        Some(Err(_)) => Err(vocabularies::not_found()),
        Some(Ok(number)) if number != named.version => {
            Ok(Arc::new(app.store.numbered_version(&named.name, number).await?))
        }
        _ => Ok(named),
    }
}

impl System {
    async fn open(app: &App, caller: &Caller, canonical: &str, number: Option<&str>) -> Result<System> {
        let named = published_version(app, canonical, number).await.map_err(explained)?;
        let is_pinned = number.is_some() || vocabulary_name(canonical) != named.name;
        let id_or_name = if is_pinned { named.id.to_string() } else { named.name.clone() };
        let Served { version, loaded } = apps::open(app, caller, &id_or_name, Need::Index).await.map_err(explained)?;
        Ok(System { scope: scope(&version, false), version, loaded })
    }

    fn is_called(&self, canonical: &str) -> bool {
        vocabulary_name(split_version(canonical).0) == self.scope.name
    }

    /// Makes a resource within the caller's share. The answer to a GET has an ETag.
    async fn answer<T: Send + 'static>(
        self,
        (app, caller): (&App, &Caller),
        Input { asked, get_headers }: Input<T>,
        resource: impl FnOnce(&System, T) -> Result<Value> + Send + 'static,
    ) -> Result<Response> {
        let (version, share) = (self.version.clone(), app.shares.of(caller));
        let answer = share.run_short(move |share: &Share| {
            let media_type = [(header::CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE))];
            Ok((media_type, share.answer(resource(&self, asked)?)?).into_response())
        });
        match &get_headers {
            Some(headers) => tagged(app, &version, headers, answer).await,
            None => answer.await,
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
    get, path = "/fhir/metadata", tag = "FHIR", security(()), params(Mode, General),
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
    let searchable = |mut resource: Value| {
        resource["interaction"] = json!([{"code": "search-type"}]);
        resource["searchParam"] = json!([{"name": "url", "type": "uri"}, {"name": "version", "type": "token"}]);
        resource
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
            "security": {"description": "Send the header `Authorization: Bearer KEY`, or use /fhir/KEY as the base URL of an app key."},
            "resource": [
                searchable(resource("CodeSystem", &["lookup", "validate-code"])),
                searchable(resource("ValueSet", &["expand", "validate-code"])),
                resource("ConceptMap", &["translate"]),
            ],
        }],
    })))
}
