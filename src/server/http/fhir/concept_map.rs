//! `ConceptMap/$translate`: between a vocabulary's concepts and their codes in other terminologies.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::code_system::{Coding, given_codings, parameters, text};
use super::input::{General, Input};
use super::{FhirResource, System};
use crate::formats::write::fhir::{ALL_CODES, CONCEPT_MAP, display};
use crate::server::http::App;
use crate::server::http::access::Caller;
use crate::server::problem::{Code, Result};
use crate::vocabulary::{self, CodeSystem, Concept};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(fhir_translate, fhir_translate_by_post))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "some are only accepted")]
struct Question {
    /// `urn:layterm:` and the vocabulary's name, or the bare name. It is needed only if neither `system` nor
    /// `targetsystem` is the vocabulary.
    url: Option<String>,
    /// A version's number. The latest by default.
    concept_map_version: Option<String>,
    /// The code's system: the vocabulary, or another such as `http://snomed.info/sct`.
    system: Option<String>,
    /// The version of `system`. It counts only if that is the vocabulary.
    version: Option<String>,
    code: Option<String>,
    /// In place of `system` and `code`: `system|code`.
    coding: Option<String>,
    /// Likewise. In a POST, it may have several codings.
    codeable_concept: Option<String>,
    /// The one system to translate into. All by default.
    targetsystem: Option<String>,
    /// The same, as the value set of all its codes.
    target: Option<String>,
    /// Ignored: `system` says where the code is from.
    source: Option<String>,
    /// Ignored: every mapping goes both ways.
    reverse: Option<String>,
}

/// The system whose whole value set or whose concept map a URL names.
fn system_of(url: &str) -> String {
    url.replace(ALL_CODES, "").replace(CONCEPT_MAP, "")
}

impl Question {
    fn codings(&self) -> Result<Vec<Coding>> {
        let plain = Coding { code: self.code.clone(), ..Coding::default() };
        let mut given = given_codings(self.coding.as_ref().or(self.codeable_concept.as_ref()), plain)?;
        for coding in &mut given {
            coding.system = coding.system.take().or(self.system.clone());
            coding.version = coding.version.take().or(self.version.clone());
        }
        Ok(given)
    }

    fn target(&self) -> Option<String> {
        self.targetsystem.as_deref().or(self.target.as_deref()).map(system_of)
    }

    /// The vocabulary whose mappings are asked for.
    async fn open(&self, app: &App, caller: &Caller, given: &[Coding]) -> Result<System> {
        let own = given.iter().find(|coding| coding.system.as_deref().is_some_and(may_be_ours));
        let url = self.url.as_deref().map(system_of);
        let url = url.or(own.and_then(|coding| coding.system.clone())).or(self.target().filter(|url| may_be_ours(url)));
        let url = url.ok_or_else(|| Code::BadRequest.because("name the vocabulary, as in `url=urn:layterm:chv`"))?;
        let version = self.concept_map_version.as_deref().or(own.and_then(|coding| coding.version.as_deref()));
        System::open(app, caller, &url, version).await
    }
}

/// Whether a URL is a vocabulary's canonical one, or a bare name that is no code system's.
fn may_be_ours(url: &str) -> bool {
    url.starts_with("urn:layterm:") || !url.contains(':') && CodeSystem::named(url).is_none()
}

/// A concept's codes, with its CUI if that is the UMLS's.
fn codes_of(concept: &Concept) -> impl Iterator<Item = vocabulary::Code> {
    let cui = vocabulary::Code::parse(&concept.cui).filter(|code| code.system == CodeSystem::Umls);
    cui.into_iter().chain(concept.codes.iter().cloned())
}

impl System {
    /// The concepts that a coding stands for, each with whether it does so only approximately.
    fn concepts_for(&self, coding: &Coding) -> Vec<(&Concept, bool)> {
        let Some(url) = coding.system.as_deref().filter(|url| !self.is_called(url)) else {
            return self.find(coding).into_iter().map(|(concept, _)| (concept, false)).collect();
        };
        let code = CodeSystem::named(url).and_then(|system| vocabulary::Code::new(system, coding.code.as_ref()?));
        let Some(code) = code else { return Vec::new() };
        let vocabulary = &self.loaded.vocabulary;
        if code.system == CodeSystem::Umls {
            return self.concepts_for(&Coding { system: None, ..coding.clone() });
        }
        let coded = vocabulary.concepts().iter().filter_map(|concept| {
            let own = concept.codes.iter().find(|own| own.system == code.system && own.code == code.code)?;
            Some((concept, own.approximate))
        });
        coded.filter(|(concept, _)| !self.loaded.index.terms_of(concept).is_empty()).collect()
    }

    /// What a coding translates into, as FHIR Codings, each with whether that is only approximate.
    fn translations(&self, coding: &Coding, target: Option<&str>) -> Vec<(Value, bool)> {
        let is_from_ours = coding.system.as_deref().is_none_or(|url| self.is_called(url));
        let source = coding.system.as_deref().filter(|_| !is_from_ours).and_then(CodeSystem::named);
        let is_wanted =
            |system| Some(system) != source && target.is_none_or(|url| CodeSystem::named(url) == Some(system));
        let mut found = Vec::new();
        for (concept, is_approximate) in self.concepts_for(coding) {
            if !is_from_ours && target.is_none_or(|url| self.is_called(url)) {
                let (system, version) = (self.scope.url(), self.scope.version());
                let own =
                    json!({"system": system, "version": version, "code": concept.cui, "display": display(concept)});
                found.push((own, is_approximate));
            }
            for code in codes_of(concept).filter(|code| is_wanted(code.system)) {
                found.push((
                    json!({"system": code.system.fhir_uri(), "code": code.code}),
                    is_approximate || code.approximate,
                ));
            }
        }
        found
    }
}

/// Translate between a concept and its codes in RxNorm, MeSH, SNOMED CT, ICD-10 and others.
#[utoipa::path(
    get, path = "/fhir/ConceptMap/$translate", tag = "FHIR", security(("key" = ["app"])), params(Question, General),
    responses(
        (status = OK, description = "Parameters, with `result` and each `match`", body = FhirResource, content_type = "application/fhir+json"),
        (status = NOT_MODIFIED, description = "The ETag holds"),
    )
)]
async fn fhir_translate(State(app): State<App>, caller: Caller, input: Input<Question>) -> Result<Response> {
    let given = input.asked.codings()?;
    let system = input.asked.open(&app, &caller, &given).await?;
    system.answer((&app, &caller), input, move |system, asked| Ok(translate(system, &given, asked.target()))).await
}

fn translate(system: &System, given: &[Coding], target: Option<String>) -> Value {
    let found: Vec<_> = given.iter().flat_map(|coding| system.translations(coding, target.as_deref())).collect();
    let mut list = vec![json!({"name": "result", "valueBoolean": !found.is_empty()})];
    if found.is_empty() {
        let scope = &system.scope;
        list.push(text("message", &format!("version {} of {} has no such mapping", scope.version(), scope.url())));
    }
    for (coding, is_approximate) in found {
        let parts = [
            json!({"name": "equivalence", "valueCode": if is_approximate { "relatedto" } else { "equivalent" }}),
            json!({"name": "concept", "valueCoding": coding}),
            json!({"name": "source", "valueUri": system.scope.url() + CONCEPT_MAP}),
        ];
        list.push(json!({"name": "match", "part": parts}));
    }
    parameters(list)
}

/// Translate a code, given Parameters.
#[utoipa::path(
    post, path = "/fhir/ConceptMap/$translate", tag = "FHIR", security(("key" = ["app"])), params(General),
    request_body(content = FhirResource, content_type = "application/fhir+json"),
    responses((status = OK, description = "Parameters, with `result` and each `match`", body = FhirResource, content_type = "application/fhir+json"))
)]
async fn fhir_translate_by_post(app: State<App>, caller: Caller, input: Input<Question>) -> Result<Response> {
    fhir_translate(app, caller, input).await
}
