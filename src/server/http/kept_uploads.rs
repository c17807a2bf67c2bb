//! Files that are sent once, and then previewed and stored by their id.
//!
//! They are raw posts with their authors' names, so they stay out of Postgres, in this process's nameless files.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use uuid::Uuid;

use super::App;
use super::access::Caller;
use super::extract::{Json, Path, Query};
use super::upload::{FileBytes, Files, Upload};
use crate::server::problem::{Code, Result};

const KEPT_FOR: Duration = Duration::from_secs(30 * 60);
/// Enough for a few tabs. Past it the oldest goes, so that one key cannot fill the disk.
const MAX_PER_KEY: usize = 4;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(keep_upload)).routes(routes!(drop_upload))
}

struct Kept {
    key: Uuid,
    id: String,
    since: Instant,
    /// Its readers take turns, since they may share the files' positions.
    upload: Arc<AsyncMutex<Upload>>,
}

/// Oldest first.
#[derive(Default)]
pub struct KeptUploads(Mutex<Vec<Kept>>);

impl KeptUploads {
    /// Those that have not expired.
    fn current(&self) -> MutexGuard<'_, Vec<Kept>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|kept| kept.since.elapsed() < KEPT_FOR);
        all
    }

    fn add(&self, key: Uuid, id: &str, upload: Upload) {
        self.remove(key, id);
        let mut all = self.current();
        let own: Vec<usize> = (0..all.len()).filter(|&place| all[place].key == key).collect();
        if own.len() >= MAX_PER_KEY {
            all.remove(own[0]);
        }
        all.push(Kept { key, id: id.to_owned(), since: Instant::now(), upload: Arc::new(upload.into()) });
    }

    fn find(&self, key: Uuid, id: &str) -> Option<Arc<AsyncMutex<Upload>>> {
        self.current().iter().find(|kept| kept.key == key && kept.id == id).map(|kept| kept.upload.clone())
    }

    fn remove(&self, key: Uuid, id: &str) {
        self.current().retain(|kept| kept.key != key || kept.id != id);
    }
}

/// Where a request's files come from.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FileSource {
    /// A hint of the format; the content decides.
    filename: Option<String>,
    /// The id that `POST /v1/uploads` gave, in place of a body.
    upload: Option<String>,
}

impl FileSource {
    pub async fn open(self, app: &App, caller: &Caller, request: Request) -> Result<OwnedMutexGuard<Upload>> {
        let gone = || Code::UploadExpired.because("this server does not have that upload, or no longer; send it again");
        let upload = match self.upload {
            Some(id) => app.kept_uploads.find(caller.id, &id).ok_or_else(gone)?,
            None => Arc::new(Upload::receive(app, request, self.filename.as_deref()).await?.into()),
        };
        let mut upload = upload.lock_owned().await;
        upload.rewind().await?;
        Ok(upload)
    }
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct FileName {
    /// A hint of the format; the content decides.
    filename: Option<String>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct KeptUpload {
    /// It follows from the files' bytes, so a request that names it can be repeated after they are sent again.
    id: String,
}

/// Send files once, to preview and store them later.
///
/// Give the id as `upload`, for a corpus or a vocabulary. Only this key can use it, on this server, for 30 minutes.
#[utoipa::path(
    post, path = "/v1/uploads", tag = "Corpora", security(("key" = ["curator"])), params(FileName),
    request_body(content((inline(FileBytes) = "application/octet-stream"), (Files = "multipart/form-data"))),
    responses((status = CREATED, description = "The upload's id", body = KeptUpload))
)]
async fn keep_upload(
    State(app): State<App>,
    caller: Caller,
    Query(FileName { filename }): Query<FileName>,
    request: Request,
) -> Result<(StatusCode, Json<KeptUpload>)> {
    let upload = Upload::receive(&app, request, filename.as_deref()).await?;
    let id = format!("{:032x}", upload.fingerprint());
    app.kept_uploads.add(caller.id, &id, upload);
    // The files go when their time is up, even if no other request comes.
    let state = Arc::downgrade(&app.0);
    tokio::spawn(async move {
        tokio::time::sleep(KEPT_FOR).await;
        if let Some(state) = state.upgrade() {
            drop(state.kept_uploads.current());
        }
    });
    Ok((StatusCode::CREATED, Json(KeptUpload { id })))
}

/// Drop an upload before its time.
#[utoipa::path(
    delete, path = "/v1/uploads/{id}", tag = "Corpora", security(("key" = ["curator"])),
    responses((status = NO_CONTENT, description = "It is gone"))
)]
async fn drop_upload(State(app): State<App>, caller: Caller, Path(id): Path<String>) -> StatusCode {
    app.kept_uploads.remove(caller.id, &id);
    StatusCode::NO_CONTENT
}
