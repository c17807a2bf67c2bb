use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::kept_uploads::FileSource;
use super::paging::{Page, Paging};
use super::preview::{self, CorpusPreview};
use super::upload::{FileBytes, Files};
use crate::discovery::mining::CorpusKind;
use crate::formats::read::{self as input, CorpusOptions};
use crate::server::problem::{Code, Resource, Result};
use crate::server::store::corpora::{self, StoredCorpus};
use crate::server::store::parse_id;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(create_corpus, list_corpora)).routes(routes!(get_corpus, delete_corpus))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct CorpusUpload {
    /// The file's name by default.
    #[param(max_length = 200)]
    name: Option<String>,
    #[param(inline)]
    kind: Option<CorpusKind>,
    /// The columns or fields that hold the text. By default, those that have a usual name or hold prose.
    #[serde(default)]
    text_field: Vec<String>,
    /// Authors are stored only as keyed hashes.
    author_field: Option<String>,
    time_field: Option<String>,
    /// For queries, the column or field that says how many times each was made.
    count_field: Option<String>,
    /// Show what would be read, and store nothing.
    dry_run: Option<bool>,
}

/// Upload a corpus.
///
/// JSON Lines, JSON, CSV, TSV, xlsx or plain text; packed with gzip, zstd or zip, or not.
#[utoipa::path(
    post, path = "/v1/corpora", tag = "Corpora", security(("key" = ["curator"])), params(CorpusUpload, FileSource, IdempotencyKey),
    request_body(content((inline(FileBytes) = "application/octet-stream"), (Files = "multipart/form-data"))),
    responses(
        (status = CREATED, description = "The corpus", body = StoredCorpus),
        (status = OK, description = "With `dry_run`, what would be read", body = CorpusPreview),
    )
)]
async fn create_corpus(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<CorpusUpload>,
    Query(source): Query<FileSource>,
    once: Once,
    request: Request,
) -> Result<Response> {
    let upload = source.open(&app, &caller, request).await?;
    let name = query.name.as_deref().or(upload.stem()).unwrap_or("corpus").to_owned();
    if name.chars().count() > 200 || name.contains(char::is_control) {
        return Err(Code::InvalidRequest.because("name must be at most 200 printable characters"));
    }
    let options = CorpusOptions {
        text_fields: query.text_field,
        author_field: query.author_field,
        time_field: query.time_field,
        count_field: query.count_field,
    };
    let kind = query.kind.unwrap_or_default();
    kind.check_options(&options).map_err(|error| Code::InvalidRequest.because(error))?;
    let (limits, fingerprint) = (app.settings.limits.clone(), upload.fingerprint());
    let read = move |sink: corpora::Sink| input::read_corpus(upload.files(), &options, &limits, sink);
    let _turn = app.imports.acquire().await;
    if query.dry_run == Some(true) {
        return preview::of_corpus(read).await;
    }
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &fingerprint);
    let corpus = corpora::create(&mut work.transaction, &name, kind, app.authors.clone(), read).await?;
    work.commit(&corpus).await
}

/// List corpora, newest first.
#[utoipa::path(
    get, path = "/v1/corpora", tag = "Corpora", security(("key" = ["reader"])), params(Paging),
    responses((status = OK, description = "A page of corpora", body = Page<StoredCorpus>))
)]
async fn list_corpora(State(app): State<App>, Query(paging): Query<Paging>) -> Result<Json<Page<StoredCorpus>>> {
    Ok(paging.page(app.store.corpora(paging.window()?).await?, |corpus| corpus.id))
}

/// Read a corpus's name and size.
#[utoipa::path(
    get, path = "/v1/corpora/{id}", tag = "Corpora", security(("key" = ["reader"])),
    responses((status = OK, description = "The corpus", body = StoredCorpus))
)]
async fn get_corpus(State(app): State<App>, Path(id): Path<String>) -> Result<Json<StoredCorpus>> {
    app.store.corpus(parse_id(Resource::Corpora, &id)?).await.map(Json)
}

/// Delete a corpus.
///
/// Its text goes, and with it every example sentence. Finished jobs keep their terms, and decisions stay.
/// It is refused while a job is using the corpus.
#[utoipa::path(
    delete, path = "/v1/corpora/{id}", tag = "Corpora", security(("key" = ["admin"])),
    responses((status = NO_CONTENT, description = "It is deleted"))
)]
async fn delete_corpus(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode> {
    app.store.delete_corpus(parse_id(Resource::Corpora, &id)?).await.map(|()| StatusCode::NO_CONTENT)
}
