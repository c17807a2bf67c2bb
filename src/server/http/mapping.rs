use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path};
use super::paging;
use crate::mapping::{Mapped, Mapper, Source};
use crate::progress::{Progress, Stage};
use crate::server::background;
use crate::server::problem::{Code, Result};
use crate::server::versions::{Loaded, Need, Served};

const MAX_PHRASE_BYTES: usize = 1000;
/// Fewer are not worth starting another thread for.
const PHRASES_FOR_A_THREAD: usize = 16;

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
/// The first call for a version indexes it, unless a job has. With an ONNX encoder that can take minutes, and a call
/// that is given up leaves the rest to the next.
#[utoipa::path(
    post, path = "/v1/vocabularies/{vocabulary}/map", tag = "Apps", security(("key" = ["app"])), request_body = MapRequest,
    responses((status = OK, description = "Each phrase's nearest concepts", body = MapAnswer))
)]
async fn map_phrases(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Json(request): Json<MapRequest>,
) -> Result<Response> {
    let (limit, most) = (paging::limit(request.limit, 5)?, app.settings.max_phrases);
    if request.phrases.len() > most {
        return Err(Code::TooLarge
            .because(format!("send at most {most} phrases at once, or raise max_phrases (LAYTERM_MAX_PHRASES)")));
    }
    if request.phrases.iter().any(|phrase| phrase.len() > MAX_PHRASE_BYTES) {
        return Err(Code::TooLarge
            .because(format!("a phrase may have at most {MAX_PHRASE_BYTES} bytes; `annotate` reads whole texts")));
    }
    let share = app.shares.of(&caller);
    let turn = share.turn(request.phrases.len().div_ceil(PHRASES_FOR_A_THREAD)).await?;
    let threads = turn.threads;
    let Served { version, loaded } = super::apps::open(&app, &caller, &vocabulary, Need::Index).await?;
    let progress = Arc::new(Progress::default());
    let _until_the_client_leaves = progress.cancel_on_drop();
    let work = move || {
        let mut all = map(&app, &loaded, &request.phrases, limit, threads, &progress)
            .map_err(|error| Code::EncoderUnavailable.because(format!("{error:#}")))?;
        if !app.shows_restricted_to(caller.role) {
            all.iter_mut().for_each(Mapped::withhold_restricted);
        }
        let results =
            request.phrases.into_iter().zip(all).map(|(phrase, mapped)| MapResult { phrase, mapped }).collect();
        share.answer(MapAnswer { vocabulary: (&*version).into(), results })
    };
    turn.run(work).await
}

/// This blocks.
fn map(
    app: &App,
    loaded: &Loaded,
    phrases: &[String],
    limit: usize,
    threads: usize,
    progress: &Progress,
) -> anyhow::Result<Vec<Mapped>> {
    let index = app.concept_index(loaded, &app.settings.resources.encoder, progress)?;
    progress.enter(Stage::Mapping)?;
    let mapper = Mapper::new(Source { vocabulary: &loaded.vocabulary, index: &index });
    background::thread_pool(threads)?.install(|| mapper.map(phrases, limit, progress))
}
