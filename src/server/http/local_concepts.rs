//! Making and editing the concepts that a vocabulary lacks.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::paging::{Page, Paging};
use crate::review;
use crate::server::problem::{Code, Problem, Result};
use crate::server::store::own_concepts::{self, OwnConcept};
use crate::server::store::reviews;
use crate::vocabulary::{self, Vocabulary};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(create_local_concept, list_local_concepts)).routes(routes!(edit_local_concept))
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ConceptRequest {
    /// The professional name.
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    #[schema(min_length = 1, max_length = 200)]
    consumer_name: Option<String>,
    #[serde(default)]
    #[schema(max_length = 2000)]
    explanation: String,
    /// Its equivalents in other terminologies.
    #[serde(default)]
    #[schema(max_items = 20)]
    codes: Vec<GivenCode>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GivenCode {
    /// Such as `SNOMEDCT`, `ICD10CM` or `RXNORM`, or the system's FHIR URI.
    system: String,
    code: String,
}

fn checked_codes(given: &[GivenCode]) -> Result<Vec<vocabulary::Code>> {
    let pairs = given.iter().map(|given| (given.system.as_str(), given.code.as_str()));
    vocabulary::Code::of_local_concept(pairs).map_err(|reason| Code::InvalidRequest.because(reason))
}

fn check_texts(concept: &OwnConcept) -> Result<()> {
    review::check_concept(&concept.name, &concept.consumer_name, &concept.explanation)
        .map_err(|reason| Code::InvalidRequest.because(reason))
}

fn name_is_taken(OwnConcept { cui, name, .. }: OwnConcept) -> Problem {
    Code::Conflict.because(format!(
        "that name is taken by the local concept {cui}, `{name}`; use that concept, or choose another name"
    ))
}

/// Make a local concept, for terms that no existing one fits.
///
/// Its id starts with `CL`, and follows from its name. Asking for just the same again gives the same concept. A name
/// that is taken, with other wording or another explanation, gets 409.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/local-concepts", tag = "Review", security(("key" = ["curator"])), params(IdempotencyKey),
    request_body = ConceptRequest, responses((status = CREATED, description = "The concept", body = OwnConcept))
)]
async fn create_local_concept(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    once: Once,
    Json(request): Json<ConceptRequest>,
) -> Result<Response> {
    let name = request.name.trim();
    let version = app.store.vocabulary(&vocabulary).await?;
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &request);
    let cui = reviews::local_ids(&mut *work.transaction, &version.name).await?.cui(name);
    let wanted = OwnConcept {
        consumer_name: request.consumer_name.as_deref().map_or(name, str::trim).to_owned(),
        explanation: request.explanation.trim().to_owned(),
        codes: checked_codes(&request.codes)?,
        ..OwnConcept::local(cui, name, &caller.name)
    };
    check_texts(&wanted)?;
    let stored = match own_concepts::namesake(&mut work.transaction, &version.name, &wanted).await? {
        Some(renamed) => renamed,
        None => own_concepts::create(&mut work.transaction, &version.name, &wanted).await?,
    };
    if !stored.reads_as(&wanted) {
        return Err(name_is_taken(stored));
    }
    work.commit(&stored).await
}

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ConceptEdit {
    #[schema(min_length = 1, max_length = 200)]
    name: Option<String>,
    #[schema(min_length = 1, max_length = 200)]
    consumer_name: Option<String>,
    #[schema(max_length = 2000)]
    explanation: Option<String>,
    #[schema(max_items = 20)]
    codes: Option<Vec<GivenCode>>,
}

/// The concept that publishing made for a term which was accepted with none.
fn made_by_publishing(vocabulary: &Vocabulary, cui: &str, holder: &str) -> Option<OwnConcept> {
    let concept = vocabulary.concept(vocabulary.find_concept(cui)?);
    let is_made_here = cui.starts_with("CL") && vocabulary.terms_of(concept).all(|term| term.provenance.is_some());
    is_made_here.then(|| OwnConcept::local(cui.to_owned(), &concept.name, holder))
}

/// Edit a local concept.
///
/// It keeps its id. Apps get the change with the next version.
#[utoipa::path(
    patch, path = "/v1/vocabularies/{vocabulary}/local-concepts/{cui}", tag = "Review", security(("key" = ["curator"])),
    request_body = ConceptEdit, responses((status = OK, description = "The concept", body = OwnConcept))
)]
async fn edit_local_concept(
    State(app): State<App>,
    caller: Caller,
    Path((vocabulary, cui)): Path<(String, String)>,
    Json(edit): Json<ConceptEdit>,
) -> Result<Json<OwnConcept>> {
    let version = app.store.vocabulary(&vocabulary).await?;
    let loaded = app.versions.load(&version).await?;
    let mut transaction = app.store.begin().await?;
    if let Some(concept) = made_by_publishing(&loaded.vocabulary, &cui, &caller.name) {
        own_concepts::create(&mut transaction, &version.name, &concept).await?;
    }
    let unknown = || Code::NotFound.because("curators made no concept with that id; any other can be reworded");
    let held = own_concepts::hold(&mut transaction, &version.name, &cui).await?.ok_or_else(unknown)?;
    let edited = |new: Option<String>, old: String| new.map_or(old, |text| text.trim().to_owned());
    let concept = OwnConcept {
        name: edited(edit.name, held.name),
        consumer_name: edited(edit.consumer_name, held.consumer_name),
        explanation: edited(edit.explanation, held.explanation),
        codes: edit.codes.as_deref().map_or(Ok(held.codes), checked_codes)?,
        ..held
    };
    check_texts(&concept)?;
    if let Some(other) = own_concepts::namesake(&mut transaction, &version.name, &concept).await? {
        return Err(name_is_taken(other));
    }
    own_concepts::edit(&mut transaction, &version.name, &concept).await?;
    transaction.commit().await?;
    Ok(Json(concept))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ConceptQuery {
    /// Text that a name or the id contains.
    #[serde(default)]
    q: String,
    /// Only those that curators made, or only those that they took from a reference.
    local: Option<bool>,
}

/// List the concepts that curators made, or took from a reference vocabulary.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/local-concepts", tag = "Review", security(("key" = ["curator"])), params(ConceptQuery, Paging),
    responses((status = OK, description = "A page of concepts", body = Page<OwnConcept>))
)]
async fn list_local_concepts(
    State(app): State<App>,
    Path(vocabulary): Path<String>,
    Query(query): Query<ConceptQuery>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<OwnConcept>>> {
    let name = app.store.vocabulary(&vocabulary).await?.name;
    let concepts =
        app.store.own_concepts(&name, &query.q, query.local, &paging.after(String::new())?, paging.rows()?).await?;
    Ok(paging.page(concepts, |concept| concept.cui.clone()))
}
