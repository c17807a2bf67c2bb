//! Rewording a concept for lay readers.

use axum::extract::State;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::paging::{Page, Paging};
use crate::review;
use crate::server::problem::{Code, Result};
use crate::server::store::wordings::ConceptWording;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(set_wording)).routes(routes!(list_wordings))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewWording {
    /// Leave it out for the imported one.
    consumer_name: Option<String>,
    /// Leave it out for the imported one. An empty one removes that.
    explanation: Option<String>,
}

/// Set a concept's consumer name and explanation.
///
/// The concept keeps its CUI, its terms and its codes. Apps get the new words with the next version, and later imports
/// keep them. `{}` goes back to the imported words.
#[utoipa::path(
    put, path = "/v1/vocabularies/{vocabulary}/wordings/{cui}", tag = "Review", security(("key" = ["curator"])),
    request_body = NewWording, responses((status = OK, description = "The wording", body = ConceptWording))
)]
async fn set_wording(
    State(app): State<App>,
    caller: Caller,
    Path((vocabulary, cui)): Path<(String, String)>,
    Json(request): Json<NewWording>,
) -> Result<Json<ConceptWording>> {
    let consumer_name = request.consumer_name.as_deref().map(str::trim);
    let explanation = request.explanation.as_deref().map(str::trim);
    review::check_wording(consumer_name, explanation).map_err(|reason| Code::InvalidRequest.because(reason))?;
    let version = app.store.vocabulary(&vocabulary).await?;
    let loaded = app.versions.load(&version).await?;
    let missing = || Code::NotFound.because("this version has no such concept; `lookup` finds a term's");
    let concept = loaded.vocabulary.concept(loaded.vocabulary.find_concept(&cui).ok_or_else(missing)?);
    Ok(Json(app.store.set_wording(&version.name, &concept.cui, [consumer_name, explanation], &caller.name).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OfConcept {
    /// Only this concept's.
    cui: Option<String>,
}

/// List the wordings that curators have set, published or not.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/wordings", tag = "Review", security(("key" = ["curator"])), params(OfConcept, Paging),
    responses((status = OK, description = "A page of wordings", body = Page<ConceptWording>))
)]
async fn list_wordings(
    State(app): State<App>,
    Path(vocabulary): Path<String>,
    Query(OfConcept { cui }): Query<OfConcept>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<ConceptWording>>> {
    let name = app.store.vocabulary(&vocabulary).await?.name;
    let wordings = app.store.wordings(&name, cui.as_deref(), &paging.after(String::new())?, paging.rows()?).await?;
    Ok(paging.page(wordings, |wording| wording.cui.clone()))
}
