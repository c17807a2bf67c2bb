//! `CodeSystem/$lookup` and `CodeSystem/$validate-code`.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::input::{General, Input};
use super::{FhirResource, System, split_version};
use crate::formats::write::fhir::{designations, display, properties};
use crate::formats::write::vocabulary_name;
use crate::server::http::App;
use crate::server::http::access::Caller;
use crate::server::problem::{Code, Problem, Result};
use crate::vocabulary::{Concept, Term};

/// Translating one may mean a look at every concept.
const MAX_CODINGS: usize = 20;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(fhir_lookup, fhir_lookup_by_post))
        .routes(routes!(fhir_validate_code, fhir_validate_code_by_post))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "some are only accepted")]
struct Question {
    /// `urn:layterm:` and the vocabulary's name, or the bare name.
    system: Option<String>,
    /// The same as `system`.
    url: Option<String>,
    /// A version's number. The latest by default.
    version: Option<String>,
    /// A CUI.
    code: Option<String>,
    /// In place of `system` and `code`: `system|code`.
    coding: Option<String>,
    /// Likewise. In a POST, it may have several codings.
    codeable_concept: Option<String>,
    /// For `$validate-code`: a name to check too.
    display: Option<String>,
    /// For `$lookup`: the properties to give. All by default.
    #[serde(default)]
    property: Vec<String>,
    /// Ignored: names are in English.
    display_language: Option<String>,
    /// Likewise.
    language: Option<String>,
    /// Ignored: `version` chooses.
    date: Option<String>,
    /// Ignored: no concept is abstract.
    #[serde(rename = "abstract")]
    allows_abstract: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct Coding {
    pub system: Option<String>,
    pub version: Option<String>,
    pub code: Option<String>,
    pub display: Option<String>,
}

/// The codings of a request that has a `coding` or a `codeableConcept`, or else a plain code. There is at least one.
pub(super) fn given_codings(complex: Option<&String>, plain: Coding) -> Result<Vec<Coding>> {
    let mut given = complex.map_or(Ok(vec![plain]), |text| codings(text))?;
    given.retain(|coding| coding.code.is_some());
    match given.len() {
        0 => Err(no_code()),
        1..=MAX_CODINGS => Ok(given),
        _ => Err(Code::TooLarge.because(format!("a CodeableConcept may have at most {MAX_CODINGS} codings"))),
    }
}

fn no_code() -> Problem {
    Code::BadRequest.because("give `system` and `code`, or a `coding`")
}

/// Reads `system|code`, or a Coding or CodeableConcept as JSON.
fn codings(text: &str) -> Result<Vec<Coding>> {
    if !text.starts_with('{') {
        let (system, code) = text.rsplit_once('|').map_or((None, text), |(system, code)| (Some(system), code));
        return Ok(vec![Coding { system: system.map(Into::into), code: Some(code.into()), ..Coding::default() }]);
    }
    let read = serde_json::from_str(text).and_then(|value: Value| match value.get("coding") {
        Some(codings) => Vec::deserialize(codings),
        None => Coding::deserialize(&value).map(|coding| vec![coding]),
    });
    read.map_err(|error| Code::BadRequest.because(format!("bad coding: {error}")))
}

impl Question {
    /// The code system, and those of the codings that claim to be in it.
    async fn open(&self, app: &App, caller: &Caller) -> Result<(System, Vec<Coding>)> {
        let plain = Coding { code: self.code.clone(), ..Coding::default() };
        let mut given = given_codings(self.coding.as_ref().or(self.codeable_concept.as_ref()), plain)?;
        // A CodeableConcept may have other systems' codes beside ours.
        let claimed = given.iter().filter_map(|coding| coding.system.as_ref());
        let claimed = claimed.min_by_key(|url| vocabulary_name(url) == **url);
        let url = self.url.as_ref().or(self.system.as_ref()).or(claimed).cloned().ok_or_else(no_code)?;
        let name = |url: &str| vocabulary_name(split_version(url).0).into_owned();
        given.retain(|coding| coding.system.as_ref().is_none_or(|system| name(system) == name(&url)));
        let version = self.version.as_deref().or(given.first().and_then(|coding| coding.version.as_deref()));
        Ok((System::open(app, caller, &url, version).await?, given))
    }
}

impl System {
    /// A coding's concept with its terms, if apps may see any.
    pub(super) fn find(&self, coding: &Coding) -> Option<(&Concept, Vec<&Term>)> {
        let vocabulary = &self.loaded.vocabulary;
        let concept = vocabulary.concept(vocabulary.find_concept(coding.code.as_ref()?)?);
        Some((concept, self.loaded.index.terms_of(concept))).filter(|(_, terms)| !terms.is_empty())
    }

    fn no_such_code(&self) -> String {
        format!("version {} of {} has no such code", self.scope.version(), self.scope.url())
    }
}

pub(super) fn text(name: &str, value: &str) -> Value {
    json!({"name": name, "valueString": value})
}

pub(super) fn parameters(list: Vec<Value>) -> Value {
    json!({"resourceType": "Parameters", "parameter": list})
}

/// Read a concept's names and properties.
#[utoipa::path(
    get, path = "/fhir/CodeSystem/$lookup", tag = "FHIR", security(("key" = ["app"])), params(Question, General),
    responses(
        (status = OK, description = "Parameters", body = FhirResource, content_type = "application/fhir+json"),
        (status = NOT_MODIFIED, description = "The ETag holds"),
    )
)]
async fn fhir_lookup(State(app): State<App>, caller: Caller, input: Input<Question>) -> Result<Response> {
    let (system, codings) = input.asked.open(&app, &caller).await?;
    system.answer((&app, &caller), input, move |system, asked| look_up(system, &codings, &asked.property)).await
}

fn look_up(system: &System, codings: &[Coding], wanted: &[String]) -> Result<Value> {
    let found = codings.iter().find_map(|coding| system.find(coding));
    let (concept, terms) = found.ok_or_else(|| Code::NotFound.because(system.no_such_code()))?;
    let is_wanted = |code: &str| wanted.is_empty() || wanted.iter().any(|wanted| wanted == code || wanted == "*");
    let mut list = vec![
        text("name", &system.scope.name),
        text("version", &system.scope.version()),
        text("display", display(concept)),
    ];
    for designation in
        designations(concept, &terms).into_iter().filter(|_| is_wanted("designation") || is_wanted("lang.en"))
    {
        let language = json!({"name": "language", "valueCode": designation.language});
        let parts =
            [language, json!({"name": "use", "valueCoding": designation.r#use}), text("value", designation.value)];
        list.push(json!({"name": "designation", "part": parts}));
    }
    // R4 gives the definition as a property.
    let definition = concept.explanation().map(|text| ("definition", json!({"valueString": text})));
    let others = properties(&system.loaded.index, concept, &terms).into_iter();
    let all = definition.into_iter().chain(others.map(|property| (property.code, json!(property.value))));
    for (code, mut value) in all.filter(|(code, _)| is_wanted(code)) {
        value["name"] = "value".into();
        list.push(json!({"name": "property", "part": [{"name": "code", "valueCode": code}, value]}));
    }
    Ok(parameters(list))
}

/// Read a concept's names and properties, given Parameters.
#[utoipa::path(
    post, path = "/fhir/CodeSystem/$lookup", tag = "FHIR", security(("key" = ["app"])), params(General),
    request_body(content = FhirResource, content_type = "application/fhir+json"),
    responses((status = OK, description = "Parameters", body = FhirResource, content_type = "application/fhir+json"))
)]
async fn fhir_lookup_by_post(app: State<App>, caller: Caller, input: Input<Question>) -> Result<Response> {
    fhir_lookup(app, caller, input).await
}

/// Check a code, and that a name is one of its concept's.
#[utoipa::path(
    get, path = "/fhir/CodeSystem/$validate-code", tag = "FHIR", security(("key" = ["app"])), params(Question, General),
    responses(
        (status = OK, description = "Parameters, with `result`", body = FhirResource, content_type = "application/fhir+json"),
        (status = NOT_MODIFIED, description = "The ETag holds"),
    )
)]
async fn fhir_validate_code(State(app): State<App>, caller: Caller, input: Input<Question>) -> Result<Response> {
    let (system, codings) = input.asked.open(&app, &caller).await?;
    system.answer((&app, &caller), input, move |system, asked| Ok(validate(system, &codings, asked.display))).await
}

/// Whether any of the codings is the system's, under one of its names.
pub(super) fn validate(system: &System, codings: &[Coding], claimed_name: Option<String>) -> Value {
    let judge = |coding: &Coding| {
        let (concept, terms) = system.find(coding)?;
        let names = designations(concept, &terms).into_iter().map(|designation| designation.value);
        let mut names = names.chain([display(concept)]).map(str::to_lowercase);
        let shown = coding.display.as_ref().or(claimed_name.as_ref()).map(|shown| shown.to_lowercase());
        Some((shown.is_none_or(|shown| names.any(|name| name == shown)), display(concept)))
    };
    let best = codings.iter().filter_map(judge).min_by_key(|&(is_valid, _)| !is_valid);
    let message = match best {
        Some((true, _)) => None,
        Some((false, name)) => Some(format!("the code is valid, but the display is none of its names; use `{name}`")),
        None => Some(system.no_such_code()),
    };
    let mut list = vec![json!({"name": "result", "valueBoolean": message.is_none()})];
    list.extend(message.map(|message| text("message", &message)));
    list.extend(best.map(|(_, name)| text("display", name)));
    parameters(list)
}

/// Check a code, given Parameters.
#[utoipa::path(
    post, path = "/fhir/CodeSystem/$validate-code", tag = "FHIR", security(("key" = ["app"])), params(General),
    request_body(content = FhirResource, content_type = "application/fhir+json"),
    responses((status = OK, description = "Parameters, with `result`", body = FhirResource, content_type = "application/fhir+json"))
)]
async fn fhir_validate_code_by_post(app: State<App>, caller: Caller, input: Input<Question>) -> Result<Response> {
    fhir_validate_code(app, caller, input).await
}
