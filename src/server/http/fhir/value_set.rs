//! `ValueSet/$expand`, with which a FHIR form completes what a person types, and `ValueSet/$validate-code`.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::code_system::{Coding, given_codings, validate};
use super::input::{General, Input};
use super::{FhirResource, System, split_version};
use crate::apps::Index;
use crate::formats::write::fhir::{ALL_CODES, designations, display, value_set_head};
use crate::formats::write::vocabulary_name;
use crate::server::http::App;
use crate::server::http::access::Caller;
use crate::server::http::apps::MAX_QUERY_CHARACTERS;
use crate::server::problem::{Code, Result};
use crate::vocabulary::Concept;

const DEFAULT_COUNT: u32 = 100;
/// On one page, and on all the pages of one filter.
const MAX_CODES: usize = 1000;
/// Marks an expansion that leaves out some codes which match.
const TOO_COSTLY: &str = "http://hl7.org/fhir/StructureDefinition/valueset-toocostly";

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(fhir_expand, fhir_expand_by_post))
        .routes(routes!(fhir_validate_in_value_set, fhir_validate_in_value_set_by_post))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "some are only accepted")]
struct Request {
    /// `urn:layterm:` and the vocabulary's name, with or without `?fhir_vs`, or the bare name.
    url: String,
    /// A version's number. The latest by default.
    value_set_version: Option<String>,
    /// The same as `valueSetVersion`.
    version: Option<String>,
    /// Likewise, as `system|version`.
    #[serde(default, rename = "system-version")]
    system_version: Vec<String>,
    /// What the person typed. It is matched as by `complete`.
    filter: Option<String>,
    /// Codes to give, of which at most 1,000 are. 0 asks only for the total.
    #[param(default = 100)]
    count: Option<u32>,
    /// The same as `count`.
    #[serde(rename = "_count")]
    page_size: Option<u32>,
    offset: Option<u32>,
    /// Give each concept's other names too.
    include_designations: Option<bool>,
    /// Ignored: names are in English.
    display_language: Option<String>,
    /// Ignored.
    #[serde(default)]
    designation: Vec<String>,
    /// Ignored.
    include_definition: Option<bool>,
    /// Ignored: `valueSetVersion` chooses.
    date: Option<String>,
    /// Ignored: every code is active.
    active_only: Option<bool>,
    /// Ignored: the list is flat.
    exclude_nested: Option<bool>,
    /// Ignored: every code can be chosen.
    #[serde(rename = "excludeNotForUI")]
    exclude_not_for_ui: Option<bool>,
    /// Ignored: no code is composed.
    exclude_post_coordinated: Option<bool>,
}

impl Request {
    async fn open(&self, app: &App, caller: &Caller) -> Result<System> {
        let (url, pinned) = split_version(&self.url);
        let url = url.strip_suffix(ALL_CODES).unwrap_or(url);
        let mut systems = self.system_version.iter().map(|canonical| split_version(canonical));
        let of_system =
            systems.find(|(system, _)| vocabulary_name(system) == vocabulary_name(url)).and_then(|(_, number)| number);
        let number = pinned.or(self.value_set_version.as_deref()).or(self.version.as_deref()).or(of_system);
        System::open(app, caller, url, number).await
    }
}

/// The concepts in order, and whether they are all that there are.
fn matches<'a>(index: &'a Index, filter: Option<&str>) -> Result<(Vec<&'a Concept>, bool)> {
    let vocabulary = index.vocabulary();
    let Some(filter) = filter else {
        let is_shown = |concept: &&Concept| vocabulary.terms_of(concept).any(|term| index.concept_of(term).is_some());
        return Ok((vocabulary.concepts().iter().filter(is_shown).collect(), true));
    };
    if filter.chars().count() > MAX_QUERY_CHARACTERS {
        return Err(Code::TooLarge.because(format!("filter may have at most {MAX_QUERY_CHARACTERS} characters")));
    }
    let found = index.complete(filter, MAX_CODES + 1);
    let is_all = found.len() <= MAX_CODES;
    let ids = found.iter().take(MAX_CODES).filter_map(|completion| vocabulary.find_concept(completion.cui));
    Ok((ids.map(|id| vocabulary.concept(id)).collect(), is_all))
}

/// List the concepts that match what a person typed, or all of them.
#[utoipa::path(
    get, path = "/fhir/ValueSet/$expand", tag = "FHIR", security(("key" = ["app"])), params(Request, General),
    responses(
        (status = OK, description = "A ValueSet", body = FhirResource, content_type = "application/fhir+json"),
        (status = NOT_MODIFIED, description = "The ETag holds"),
    )
)]
async fn fhir_expand(State(app): State<App>, caller: Caller, input: Input<Request>) -> Result<Response> {
    input.asked.open(&app, &caller).await?.answer((&app, &caller), input, expand).await
}

fn expand(system: &System, asked: Request) -> Result<Value> {
    let (index, url, version) = (&system.loaded.index, system.scope.url(), system.scope.version());
    let count = MAX_CODES.min(asked.count.or(asked.page_size).unwrap_or(DEFAULT_COUNT) as usize);
    // FHIR's integers are signed.
    let offset = asked.offset.unwrap_or(0).min(i32::MAX as u32) as usize;
    let filter = asked.filter.as_deref().map(str::trim).filter(|filter| !filter.is_empty());
    let (concepts, is_all) = matches(index, filter)?;
    let mut used = vec![
        json!({"name": "version", "valueUri": format!("{url}|{version}")}),
        json!({"name": "count", "valueInteger": count}),
    ];
    used.extend(filter.map(|filter| json!({"name": "filter", "valueString": filter})));
    // The time of publication keeps the answer, and so its ETag, the same.
    let mut expansion = json!({"timestamp": system.scope.published_at, "offset": offset, "parameter": used});
    expansion["total"] = concepts.len().into();
    if !is_all {
        expansion["extension"] = json!([{"url": TOO_COSTLY, "valueBoolean": true}]);
    }
    let item = |concept: &&Concept| {
        let mut item = json!({"system": url, "version": version, "code": concept.cui, "display": display(concept)});
        let names = (asked.include_designations == Some(true)).then(|| designations(concept, &index.terms_of(concept)));
        if let Some(names) = names.filter(|names| !names.is_empty()) {
            item["designation"] = json!(names);
        }
        item
    };
    let page: Vec<_> = concepts.iter().skip(offset).take(count).map(item).collect();
    if !page.is_empty() {
        expansion["contains"] = page.into();
    }
    let mut value_set = value_set_head(&system.scope);
    value_set["expansion"] = expansion;
    Ok(value_set)
}

/// List concepts, given Parameters.
#[utoipa::path(
    post, path = "/fhir/ValueSet/$expand", tag = "FHIR", security(("key" = ["app"])), params(General),
    request_body(content = FhirResource, content_type = "application/fhir+json"),
    responses((status = OK, description = "A ValueSet", body = FhirResource, content_type = "application/fhir+json"))
)]
async fn fhir_expand_by_post(app: State<App>, caller: Caller, input: Input<Request>) -> Result<Response> {
    fhir_expand(app, caller, input).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "some are only accepted")]
struct Membership {
    /// `urn:layterm:` and the vocabulary's name, with or without `?fhir_vs`, or the bare name.
    url: String,
    /// A version's number. The latest by default.
    value_set_version: Option<String>,
    /// The same as `valueSetVersion`.
    system_version: Option<String>,
    /// The code's system. A code of any other than the vocabulary is no member.
    system: Option<String>,
    /// A CUI.
    code: Option<String>,
    /// In place of `system` and `code`: `system|code`.
    coding: Option<String>,
    /// Likewise. In a POST, it may have several codings.
    codeable_concept: Option<String>,
    /// A name to check too.
    display: Option<String>,
    /// Ignored: a code without a system is the vocabulary's.
    infer_system: Option<bool>,
    /// Ignored: names are in English.
    display_language: Option<String>,
    /// Ignored: `valueSetVersion` chooses.
    date: Option<String>,
    /// Ignored: no concept is abstract.
    #[serde(rename = "abstract")]
    allows_abstract: Option<bool>,
}

/// Check that a code is in a vocabulary's value set, and that a name is one of its concept's.
#[utoipa::path(
    get, path = "/fhir/ValueSet/$validate-code", tag = "FHIR", security(("key" = ["app"])), params(Membership, General),
    responses(
        (status = OK, description = "Parameters, with `result`", body = FhirResource, content_type = "application/fhir+json"),
        (status = NOT_MODIFIED, description = "The ETag holds"),
    )
)]
async fn fhir_validate_in_value_set(
    State(app): State<App>,
    caller: Caller,
    input: Input<Membership>,
) -> Result<Response> {
    let asked = &input.asked;
    let plain = Coding { system: asked.system.clone(), code: asked.code.clone(), ..Coding::default() };
    let mut codings = given_codings(asked.coding.as_ref().or(asked.codeable_concept.as_ref()), plain)?;
    let number = asked.value_set_version.as_deref().or(asked.system_version.as_deref());
    let system = System::open(&app, &caller, &asked.url.replace(ALL_CODES, ""), number).await?;
    codings.retain(|coding| coding.system.as_ref().is_none_or(|url| system.is_called(url)));
    system.answer((&app, &caller), input, move |system, asked| Ok(validate(system, &codings, asked.display))).await
}

/// Check a code against a value set, given Parameters.
#[utoipa::path(
    post, path = "/fhir/ValueSet/$validate-code", tag = "FHIR", security(("key" = ["app"])), params(General),
    request_body(content = FhirResource, content_type = "application/fhir+json"),
    responses((status = OK, description = "Parameters, with `result`", body = FhirResource, content_type = "application/fhir+json"))
)]
async fn fhir_validate_in_value_set_by_post(
    app: State<App>,
    caller: Caller,
    input: Input<Membership>,
) -> Result<Response> {
    fhir_validate_in_value_set(app, caller, input).await
}
