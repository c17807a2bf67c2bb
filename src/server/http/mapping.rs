use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path};
use super::paging;
use crate::mapping::{Mapped, Mapper, Source};
use crate::progress::Progress;
use crate::server::problem::{Code, Result};

const MAX_PHRASE_BYTES: usize = 1000;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(map_phrases))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MapRequest {
    /// Each of up to 1,000 bytes. They are not stored.
    #[schema(max_items = 1000)]
    phrases: Vec<String>,
    /// Mappings for each phrase.
    #[schema(minimum = 1, maximum = 200, default = 5)]
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
struct MapResult {
    /// As it was sent.
    phrase: String,
    #[serde(flatten)]
    mapped: Mapped,
}

#[derive(Serialize, ToSchema)]
struct MapAnswer {
    vocabulary: super::vocabularies::VersionName,
    /// In the order of the phrases.
    results: Vec<MapResult>,
}

/// Find the concepts that phrases mean.
///
/// The first call for a version indexes it, unless a job has. With an ONNX encoder that can take minutes.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/map", tag = "Apps", security(("key" = ["app"])), request_body = MapRequest,
    responses((status = OK, description = "Each phrase's nearest concepts", body = MapAnswer))
)]
async fn map_phrases(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Json(request): Json<MapRequest>,
) -> Result<Json<MapAnswer>> {
    let (limit, most) = (paging::limit(request.limit, 5)?, app.settings.max_phrases);
    if request.phrases.len() > most {
        return Err(Code::TooLarge
            .because(format!("send at most {most} phrases at once, or raise max_phrases (LAYTERM_MAX_PHRASES)")));
    }
    if request.phrases.iter().any(|phrase| phrase.len() > MAX_PHRASE_BYTES) {
        return Err(Code::TooLarge
            .because(format!("a phrase may have at most {MAX_PHRASE_BYTES} bytes; `annotate` reads whole texts")));
    }
    let version = super::vocabularies::visible(&app, &caller, &vocabulary).await?;
    let loaded = app.load(&version).await?;
    let turn = app.mappings.clone().acquire_owned().await;
    let map = move || {
        let _turn = turn;
        let progress = Progress::default();
        let index = app.concept_index(&loaded, &app.settings.resources.encoder, &progress);
        let index = index.map_err(|error| Code::EncoderUnavailable.because(format!("{error:#}")))?;
        let mapper = Mapper::new(Source { vocabulary: &loaded.vocabulary, index: &index });
        let mut all =
            mapper.map(&request.phrases, limit, &progress).map_err(crate::server::problem::Problem::internal)?;
        if !app.shows_restricted_to(caller.role) {
            all.iter_mut().for_each(Mapped::withhold_restricted);
        }
        let results =
            request.phrases.into_iter().zip(all).map(|(phrase, mapped)| MapResult { phrase, mapped }).collect();
        Ok(Json(MapAnswer { vocabulary: (&*version).into(), results }))
    };
    tokio::task::spawn_blocking(map).await?
}
