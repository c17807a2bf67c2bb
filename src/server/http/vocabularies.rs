use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::idempotency::{IdempotencyKey, Once, begin_once};
use super::kept_uploads::FileSource;
use super::paging::{Page, Paging};
use super::preview::{self, VocabularyPreview};
use super::upload::{FileBytes, Files};
use crate::formats::read::{self as input, VocabularyOptions};
use crate::server::problem::{Code, Result};
use crate::server::store::Window;
use crate::server::store::keys::Role;
use crate::server::store::vocabularies::{self, NewVersion, Version, WhenTaken};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(create_vocabulary, list_vocabularies))
        .routes(routes!(get_vocabulary, delete_vocabulary))
}

/// The version that an answer came from.
#[derive(Serialize, utoipa::ToSchema)]
pub struct VersionName {
    id: Uuid,
    name: String,
    version: i32,
}

impl From<&Version> for VersionName {
    fn from(version: &Version) -> Self {
        VersionName { id: version.id, name: version.name.clone(), version: version.version }
    }
}

/// The version that a route names. Only curators can reach a draft.
pub async fn visible(app: &App, caller: &Caller, id_or_name: &str) -> Result<Arc<Version>> {
    let version = app.versions.resolve(id_or_name).await?;
    if version.published_at.is_some() || caller.role >= Role::Curator {
        Ok(version)
    } else {
        Err(vocabularies::not_found())
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct VocabularyUpload {
    /// What routes will call it. The file's name by default.
    #[param(max_length = 100)]
    name: Option<String>,
    /// For the UMLS or Athena: keep only these sources, such as `CHV`. Repeat it, or separate them with commas.
    #[serde(default)]
    source: Vec<String>,
    /// A vocabulary to attach, by name or id. Repeat it for more. Without any, a draft keeps those of the latest version.
    #[serde(default)]
    reference: Vec<String>,
    /// For the CHV: `false` takes it as it is, without layterm's errata and twins.
    #[param(default = true)]
    errata: Option<bool>,
    /// Show what would be read, and store nothing.
    dry_run: Option<bool>,
}

/// Upload a vocabulary.
///
/// The CHV's flat file or official zip, `MRCONSO.RRF` with `MRSTY.RRF`, RxNorm, MeSH, OBO, SNOMED CT, MedDRA,
/// Athena's files, or a table of terms and concepts.
/// Under a new name it is published at once. Under an existing name it needs an admin, and makes a draft.
#[utoipa::path(
    post, path = "/v1/vocabularies", tag = "Vocabularies", security(("key" = ["curator"])), params(VocabularyUpload, FileSource, IdempotencyKey),
    request_body(content((inline(FileBytes) = "application/octet-stream"), (Files = "multipart/form-data"))),
    responses(
        (status = CREATED, description = "The new version", body = Version),
        (status = OK, description = "With `dry_run`, what would be read", body = VocabularyPreview),
    )
)]
async fn create_vocabulary(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<VocabularyUpload>,
    Query(source): Query<FileSource>,
    once: Once,
    request: Request,
) -> Result<Response> {
    let upload = source.open(&app, &caller, request).await?;
    let name = query.name.as_deref().or(upload.stem()).map(str::to_owned);
    let options = VocabularyOptions {
        sources: query.source.iter().flat_map(|list| list.split(',')).map(str::to_owned).collect(),
        without_errata: query.errata == Some(false),
    };
    let (limits, fingerprint) = (app.settings.limits.clone(), upload.fingerprint());
    let read = move |sink: vocabularies::Sink| input::read_vocabulary(upload.files(), &options, &limits, sink);
    let _turn = app.imports.acquire().await;
    if query.dry_run == Some(true) {
        return preview::of_vocabulary(read).await;
    }
    let name = name.ok_or_else(|| Code::BadRequest.because("give the vocabulary a name, as in `?name=chv`"))?;
    vocabularies::check_name(&name)?;
    let mut work = begin_once!(once, &app, StatusCode::CREATED, &fingerprint);
    let new = NewVersion {
        id: Uuid::now_v7(),
        name: &name,
        holder: &caller.name,
        when_taken: if caller.role == Role::Admin { WhenTaken::Draft } else { WhenTaken::Refuse },
        attachments: app.attachments(Some(query.reference).filter(|wanted| !wanted.is_empty())),
        origin: None,
    };
    let version =
        vocabularies::create(&mut work.transaction, new, move |sink| read(sink).map(|report| report.skipped)).await?;
    work.commit(&version).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct VocabularyFilter {
    /// Only the versions of this vocabulary.
    name: Option<String>,
}

/// List vocabulary versions, newest first.
#[utoipa::path(
    get, path = "/v1/vocabularies", tag = "Vocabularies", security(("key" = ["reader"])), params(VocabularyFilter, Paging),
    responses((status = OK, description = "A page of versions", body = Page<Version>))
)]
async fn list_vocabularies(
    State(app): State<App>,
    Query(filter): Query<VocabularyFilter>,
    Query(paging): Query<Paging>,
) -> Result<Json<Page<Version>>> {
    Ok(paging.page(app.store.vocabularies(filter.name.as_deref(), paging.window()?).await?, |version| version.id))
}

/// Read a version's number and size.
///
/// Here and below, `vocabulary` is a version's id, or a name for its latest published version.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}", tag = "Vocabularies", security(("key" = ["reader"])),
    responses((status = OK, description = "The version", body = Version))
)]
async fn get_vocabulary(State(app): State<App>, Path(vocabulary): Path<String>) -> Result<Json<Version>> {
    app.store.vocabulary(&vocabulary).await.map(Json)
}

/// Delete one version.
///
/// Decisions stay. It is refused while a job is using the version, or another has it attached. Where a name has several versions, give the id.
#[utoipa::path(
    delete, path = "/v1/vocabularies/{vocabulary}", tag = "Vocabularies", security(("key" = ["admin"])),
    responses((status = NO_CONTENT, description = "It is deleted"))
)]
async fn delete_vocabulary(State(app): State<App>, Path(vocabulary): Path<String>) -> Result<StatusCode> {
    let version = app.store.vocabulary(&vocabulary).await?;
    // By name, a request that is repeated would delete one version after another.
    let two = Window { before: Uuid::max(), limit: 2 };
    if version.name == vocabulary && app.store.vocabularies(Some(&vocabulary), two).await?.len() > 1 {
        return Err(Code::InUse.because("this name has several versions; delete one by its id"));
    }
    app.store.delete_vocabulary(version.id).await?;
    app.versions.refresh().await;
    Ok(StatusCode::NO_CONTENT)
}
