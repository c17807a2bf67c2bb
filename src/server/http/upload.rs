//! Receives uploaded files into temporary ones, so that a slow sender holds no database connection.

use axum::extract::{FromRequest, Multipart, Request};
use axum::http::header;
use bytes::Bytes;
use futures_util::Stream;
use tokio::io::{AsyncSeekExt, AsyncWriteExt};
use xxhash_rust::xxh3::Xxh3;

use super::App;
use super::extract::{content_length, next_chunk, unless_stalled};
use crate::formats::read::InputFile;
use crate::server::problem::{Code, Result};

const MAX_FILES: usize = 100;

/// The bytes of a file.
#[derive(utoipa::ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes the body")]
pub struct FileBytes(Vec<u8>);

/// One or more files.
#[derive(utoipa::ToSchema)]
pub struct Files {
    #[schema(inline)]
    #[expect(dead_code, reason = "it only describes the form")]
    file: Vec<FileBytes>,
}

/// The files are deleted when it is dropped.
#[derive(Default)]
pub struct Upload {
    files: Vec<InputFile>,
    /// Open for as long as the paths are used. They have no names, so even a crash leaves nothing behind.
    handles: Vec<tokio::fs::File>,
    bytes: u64,
    hash: Xxh3,
}

impl Upload {
    /// Reads the body as one file with this name, or as a multipart form of files.
    pub async fn receive(app: &App, request: Request, filename: Option<&str>) -> Result<Upload> {
        check_size(app, content_length(request.headers()))?;
        let mut upload = Upload::default();
        let media_type = request.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        if !media_type.is_some_and(|media_type| media_type.to_lowercase().starts_with("multipart/form-data")) {
            upload.add(app, filename.unwrap_or_default().to_owned(), request.into_body().into_data_stream()).await?;
            return Ok(upload);
        }
        let mut form =
            Multipart::from_request(request, app).await.map_err(|error| Code::BadRequest.because(error.body_text()))?;
        while let Some(field) = unless_stalled(app, form.next_field()).await? {
            let Some(name) = field.file_name().or((field.name() == Some("file")).then(|| filename.unwrap_or_default()))
            else {
                let name = field.name().unwrap_or_default();
                return Err(Code::BadRequest
                    .because(format!("the form's field `{name}` is no file; put parameters in the query string")));
            };
            if upload.files.len() == MAX_FILES {
                return Err(
                    Code::TooLarge.because(format!("a form may hold at most {MAX_FILES} files; send them as a zip"))
                );
            }
            upload.add(app, name.to_owned(), field).await?;
        }
        if upload.files.is_empty() {
            return Err(Code::BadRequest.because("the form holds no file; add one, as with `curl -F file=@PATH`"));
        }
        Ok(upload)
    }

    async fn add<E: std::fmt::Display>(
        &mut self,
        app: &App,
        name: String,
        mut chunks: impl Stream<Item = Result<Bytes, E>> + Unpin,
    ) -> Result<()> {
        let file = tempfile::tempfile()?;
        let path = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file)).into();
        let mut file = tokio::io::BufWriter::with_capacity(1 << 20, tokio::fs::File::from_std(file));
        while let Some(chunk) = next_chunk(app, &mut chunks).await? {
            self.bytes += chunk.len() as u64;
            check_size(app, self.bytes)?;
            self.hash.update(&chunk);
            file.write_all(&chunk).await?;
        }
        file.flush().await?;
        self.handles.push(file.into_inner());
        self.files.push(InputFile { path, name });
        Ok(())
    }

    /// Call it before each reading. On some systems, a path under `/dev/fd` shares its handle's position.
    pub async fn rewind(&mut self) -> Result<()> {
        for handle in &mut self.handles {
            handle.rewind().await?;
        }
        Ok(())
    }

    pub fn files(&self) -> &[InputFile] {
        &self.files
    }

    /// A hash of the files' bytes.
    pub fn fingerprint(&self) -> u128 {
        self.hash.digest128()
    }

    /// The name to give what was uploaded, where the request gives none: the first file's, without its extensions.
    pub fn stem(&self) -> Option<&str> {
        self.files[0].name.rsplit(['/', '\\']).next()?.split('.').next().filter(|stem| !stem.is_empty())
    }
}

fn check_size(app: &App, bytes: u64) -> Result<()> {
    let most = app.settings.limits.max_upload_bytes;
    if bytes <= most {
        return Ok(());
    }
    Err(Code::TooLarge.because(format!(
        "the upload is larger than {most} bytes; compress or split it, or raise max_upload_bytes (LAYTERM_MAX_UPLOAD_BYTES)"
    )))
}
