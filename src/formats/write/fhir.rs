//! A FHIR R4 CodeSystem, in JSON. The operations under `/fhir` describe a concept in the same words.

use std::io::{Result, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::ExportScope;
pub use super::scope::display;
use super::scope::{LOCAL_CONCEPT, is_local, local_note};
use crate::apps::Index;
use crate::vocabulary::Relation;
use crate::vocabulary::{Concept, Term};

pub const MEDIA_TYPE: &str = "application/fhir+json";
/// After a code system's URL, it names the value set of all its codes.
pub const ALL_CODES: &str = "?fhir_vs";
/// After a code system's URL, it names the map between its concepts and their codes in other systems.
pub const CONCEPT_MAP: &str = "?fhir_cm";
const USES: &str = "urn:layterm:fhir:designation-use";

const PROPERTIES: [(&str, &str, &str); 10] = [
    ("local", "boolean", LOCAL_CONCEPT),
    ("semantic-type", "string", "A UMLS semantic type"),
    ("group", "code", "What kind of thing it is"),
    ("parent", "code", "A next broader concept"),
    ("ingredient", "code", "A drug that is in this brand"),
    ("disparaged-term", "string", "A misspelling or an improper form: recognise it, but do not show it"),
    ("narrower-term", "string", "A term that means less than the concept"),
    ("broader-term", "string", "A term that means more than the concept"),
    ("related-term", "string", "A term whose meaning is only related"),
    ("provenance", "string", "Who accepted a local term, and when"),
];

#[derive(Serialize)]
pub struct Designation<'a> {
    pub language: &'static str,
    pub r#use: Value,
    pub value: &'a str,
}

#[derive(Serialize)]
pub struct Property {
    pub code: &'static str,
    #[serde(flatten)]
    pub value: PropertyValue,
}

#[derive(Serialize)]
pub enum PropertyValue {
    #[serde(rename = "valueBoolean")]
    Boolean(bool),
    #[serde(rename = "valueString")]
    String(String),
    #[serde(rename = "valueCode")]
    Code(String),
}

/// FHIR allows no null and no empty list.
#[derive(Serialize)]
struct Definition<'a> {
    code: &'a str,
    display: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    definition: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    designation: Vec<Designation<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    property: Vec<Property>,
}

/// The property that holds a term which is not fit to show for its concept.
fn property_of(term: &Term) -> Option<&'static str> {
    match term.relation {
        Relation::Exact => term.is_disparaged.then_some("disparaged-term"),
        Relation::Broad => Some("narrower-term"),
        Relation::Narrow => Some("broader-term"),
        Relation::Related => Some("related-term"),
    }
}

/// The professional name and the synonyms.
pub fn designations<'a>(concept: &'a Concept, terms: &[&'a Term]) -> Vec<Designation<'a>> {
    let is_locals = |name: &str| terms.iter().any(|term| term.is_local && *term.text == *name);
    let name = Some(&*concept.name).filter(|name| !name.trim().is_empty() && !is_locals(name));
    let synonyms = terms.iter().filter(|term| property_of(term).is_none() && Some(&*term.text) != name);
    let synonyms = synonyms.map(|term| (if term.is_local { "local" } else { "synonym" }, &*term.text));
    let designation =
        |(code, value)| Designation { language: "en", r#use: json!({"system": USES, "code": code}), value };
    name.map(|name| ("professional", name)).into_iter().chain(synonyms).map(designation).collect()
}

fn text(code: &'static str, value: impl Into<String>) -> Property {
    Property { code, value: PropertyValue::String(value.into()) }
}

/// All but the provenance, since app keys are public and it names curators.
pub fn properties(index: &Index, concept: &Concept, terms: &[&Term]) -> Vec<Property> {
    let local = is_local(index, concept).then_some(Property { code: "local", value: PropertyValue::Boolean(true) });
    let types = index.vocabulary().semantic_types(&concept.cui).iter().filter(|kind| !kind.name.is_empty());
    let others = terms.iter().filter_map(|term| Some(text(property_of(term)?, &*term.text)));
    let coded = |code, value: &str| Property { code, value: PropertyValue::Code(value.to_owned()) };
    let mut properties = Vec::from_iter(local);
    properties.extend(types.map(|kind| text("semantic-type", &kind.name)));
    properties.extend(concept.group.map(|group| coded("group", group.into())));
    properties.extend(index.shown(&concept.parents).map(|parent| coded("parent", &parent.cui)));
    properties.extend(index.shown(&concept.ingredients).map(|drug| coded("ingredient", &drug.cui)));
    properties.extend(others);
    properties
}

fn status(scope: &ExportScope) -> &'static str {
    if scope.published_at.is_some() { "active" } else { "draft" }
}

/// A CodeSystem without its concepts. `content` says how many of them will follow.
pub fn code_system_head(scope: &ExportScope, content: &str) -> Value {
    let declared = PROPERTIES.map(|(code, kind, about)| json!({"code": code, "type": kind, "description": about}));
    let mut head = json!({
        "resourceType": "CodeSystem",
        "id": scope.id,
        "url": scope.url(),
        "version": scope.version(),
        "title": scope.title(),
        "status": status(scope),
        "caseSensitive": true,
        "valueSet": scope.url() + ALL_CODES,
        "content": content,
        "property": declared,
    });
    if let Some(time) = scope.published_at {
        head["date"] = json!(time);
    }
    head
}

/// The value set of all of a vocabulary's codes, without them.
pub fn value_set_head(scope: &ExportScope) -> Value {
    json!({
        "resourceType": "ValueSet",
        "url": scope.url() + ALL_CODES,
        "version": scope.version(),
        "title": scope.name,
        "status": status(scope),
    })
}

pub fn write(out: &mut dyn Write, scope: &ExportScope, index: &Index) -> Result<()> {
    let mut head = code_system_head(scope, if scope.only_additions { "fragment" } else { "complete" });
    // Readers that stream expect the type first. The object is left open, so that the concepts can follow one by one.
    let kind = head.as_object_mut().and_then(|head| head.remove("resourceType")).unwrap_or_default();
    let head = head.to_string();
    write!(out, "{{\"resourceType\":{kind},{}", &head[1..head.len() - 1])?;
    let mut is_empty = true;
    for (concept, terms) in scope.concepts(index) {
        out.write_all(if std::mem::take(&mut is_empty) { b",\"concept\":[\n" } else { b",\n" })?;
        let mut property = properties(index, concept, &terms);
        property.extend(terms.iter().filter_map(|term| Some(text("provenance", local_note(term)?))));
        let definition = Definition {
            code: &concept.cui,
            display: display(concept),
            definition: concept.explanation(),
            designation: designations(concept, &terms),
            property,
        };
        serde_json::to_writer(&mut *out, &definition)?;
    }
    writeln!(out, "{}}}", if is_empty { "" } else { "\n]" })
}
