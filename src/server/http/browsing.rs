//! What curators look up before they judge: concepts by name, and every row of a term.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::extract::{Json, Path, Query};
use crate::server::problem::Result;
use crate::text::term_key;
use crate::vocabulary::{Concept, Relation, Term};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(find_concepts)).routes(routes!(list_entries))
}

#[derive(Serialize, ToSchema)]
struct NamedConcept {
    cui: String,
    name: String,
    consumer_name: String,
}

impl From<&Concept> for NamedConcept {
    fn from(Concept { cui, name, consumer_name, .. }: &Concept) -> Self {
        NamedConcept { cui: cui.to_string(), name: name.to_string(), consumer_name: consumer_name.to_string() }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ConceptSearch {
    /// A concept's id, or text that its professional or its consumer name contains. Case is ignored.
    q: String,
    #[param(minimum = 1, maximum = 200, default = 10)]
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct FoundConcepts {
    items: Vec<NamedConcept>,
}

/// Find concepts by their own names.
///
/// The name that has least beyond `q` comes first. `complete` searches their terms instead.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/concepts", tag = "Review", security(("key" = ["curator"])), params(ConceptSearch),
    responses((status = OK, description = "The concepts", body = FoundConcepts))
)]
async fn find_concepts(
    State(app): State<App>,
    Path(vocabulary): Path<String>,
    Query(ConceptSearch { q, limit }): Query<ConceptSearch>,
) -> Result<Json<FoundConcepts>> {
    let limit = super::paging::limit(limit, 10)?;
    let version = app.versions.resolve(&vocabulary).await?;
    let loaded = app.versions.load(&version).await?;
    let as_id = q.trim().to_uppercase();
    let find = move || loaded.vocabulary.concepts_named(&q).into_iter().take(limit).map(NamedConcept::from).collect();
    let mut items: Vec<NamedConcept> = tokio::task::spawn_blocking(find).await?;
    if items.is_empty() {
        // Votes still name a concept whose every term is retired.
        let names = app.store.retired_concept(version.id, &as_id).await?;
        items.extend(names.map(|(name, consumer_name)| NamedConcept { cui: as_id, name, consumer_name }));
    }
    Ok(Json(FoundConcepts { items }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OfTerm {
    /// In any of its spellings.
    term: String,
}

/// One spelling, with one of its concepts.
#[derive(Serialize, ToSchema)]
struct EntryRow {
    term: String,
    #[serde(flatten)]
    concept: NamedConcept,
    relation: Relation,
    disparaged: bool,
    /// Whether a decision made it.
    decided: bool,
    /// Whether only an attached reference has it. No decision retires such a row.
    attached: bool,
}

#[derive(Serialize, ToSchema)]
struct EntryRows {
    items: Vec<EntryRow>,
}

/// List every row of a term.
///
/// `lookup` gives each concept once. This gives each spelling of it, and so all that a decision on the term can change.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/entries", tag = "Review", security(("key" = ["curator"])), params(OfTerm),
    responses((status = OK, description = "The rows that have a concept", body = EntryRows))
)]
async fn list_entries(
    State(app): State<App>,
    Path(vocabulary): Path<String>,
    Query(OfTerm { term }): Query<OfTerm>,
) -> Result<Json<EntryRows>> {
    let loaded = app.versions.load(&*app.versions.resolve(&vocabulary).await?).await?;
    let row = |term: &Term| {
        Some(EntryRow {
            term: term.text.to_string(),
            concept: loaded.vocabulary.concept(term.concept?).into(),
            relation: term.relation,
            disparaged: term.is_disparaged,
            decided: term.provenance.is_some(),
            attached: term.is_attached,
        })
    };
    Ok(Json(EntryRows { items: loaded.vocabulary.with_key(&term_key(&term)).filter_map(row).collect() }))
}
