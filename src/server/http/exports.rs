//! Downloads of a vocabulary version.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Deserialize;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::access::Caller;
use super::apps::tagged;
use super::extract::{Path, Query};
use super::vocabularies::visible;
use crate::apps::Index;
use crate::formats::write::{ExportScope, chv, fhir, skos, sssom, synonyms, table};
use crate::server::background;
use crate::server::problem::Result;
use crate::server::store::vocabularies::Version;
use crate::vocabulary::{ERRATA_SOURCE, Entry, LOCAL_SOURCE, Record};

const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_AHEAD: usize = 4;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(export_vocabulary))
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Chv,
    Csv,
    Sssom,
    Synonyms,
    Skos,
    Fhir,
}

impl Format {
    fn media_type_and_extension(self) -> (&'static str, &'static str) {
        match self {
            Format::Chv => ("text/tab-separated-values; charset=utf-8", "tsv"),
            Format::Csv => ("text/csv; charset=utf-8", "csv"),
            Format::Sssom => ("text/tab-separated-values; charset=utf-8", "sssom.tsv"),
            Format::Synonyms => ("text/plain; charset=utf-8", "synonyms.txt"),
            Format::Skos => ("text/turtle; charset=utf-8", "ttl"),
            Format::Fhir => (fhir::MEDIA_TYPE, "json"),
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Choice {
    #[param(inline)]
    format: Format,
    /// Only what curators added.
    additions: Option<bool>,
}

pub fn scope(version: &Version, only_additions: bool) -> ExportScope {
    let Version { id, ref name, version: number, published_at, .. } = *version;
    ExportScope { id, name: name.clone(), number, published_at, only_additions }
}

fn disposition(scope: &ExportScope, extension: &str) -> String {
    let name = scope.name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
    let part = if scope.only_additions { "-additions" } else { "" };
    format!("attachment; filename=\"{name}-v{}{part}.{extension}\"", scope.version())
}

/// Hands bytes to a response. It gives up on a client that has stopped reading, which would otherwise keep a thread.
struct Pipe {
    chunks: mpsc::Sender<Bytes>,
    patience: Duration,
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sending = self.chunks.send_timeout(Bytes::copy_from_slice(bytes), self.patience);
        // Rows are written from within the store's future, where a bare `block_on` would panic.
        let sent = tokio::task::block_in_place(|| Handle::current().block_on(sending));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

type Writer = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

/// A body that ends properly only if its writer succeeded. After an error or a panic, the connection is cut.
fn streamed(app: &App, place: OwnedSemaphorePermit, write: Writer) -> Body {
    let (chunks, received) = mpsc::channel(CHUNKS_AHEAD);
    let pipe = Pipe { chunks, patience: Duration::from_secs(app.settings.stall_seconds) };
    let writer = background::spawn(move || {
        let _place = place;
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, pipe);
        let written = write(&mut out).and_then(|()| out.flush());
        // Dropped whole, it would wait for a stalled client a second time.
        drop(out.into_parts());
        written.inspect_err(|cause| tracing::warn!(%cause, "an export was broken off"))
    });
    Body::from_stream(futures_util::stream::try_unfold((received, writer), |(mut received, writer)| async {
        match received.recv().await {
            Some(chunk) => Ok(Some((chunk, (received, writer)))),
            None => writer.await?.map(|()| None),
        }
    }))
}

/// Visits the rows in scope straight from the store, so the version may be too large to load. This blocks.
fn for_each_row(app: &App, scope: &ExportScope, mut visit: impl FnMut(&Entry) -> io::Result<()>) -> io::Result<()> {
    let mut visited = Ok(());
    let read = app.store.read_records(scope.id, |record| {
        if let Record::Entry(entry) = record
            && entry.source != ERRATA_SOURCE
            && scope.includes(entry.source == LOCAL_SOURCE)
            && (entry.restriction == 0 || app.settings.allow_restricted)
        {
            visited = visit(&entry);
        }
        if visited.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    Handle::current().block_on(read).map_err(io::Error::other)?;
    visited
}

/// Whatever can be refused is refused here, while the status can still say so.
async fn writer(app: App, version: &Version, scope: ExportScope, format: Format) -> Result<Writer> {
    let write: fn(&mut dyn Write, &ExportScope, &Index) -> io::Result<()> = match format {
        Format::Chv => return Ok(Box::new(move |out| for_each_row(&app, &scope, |row| chv::write_row(out, row)))),
        Format::Csv => {
            let loaded = if app.versions.can_load(version) {
                Some(app.versions.load(version).await?.vocabulary.clone())
            } else {
                None
            };
            let coded = loaded.filter(|vocabulary| table::has_codes(vocabulary));
            return Ok(Box::new(move |out| {
                table::write_header(out, coded.is_some())?;
                for_each_row(&app, &scope, |row| table::write_row(out, &scope, coded.as_deref(), row))
            }));
        }
        Format::Sssom => sssom::write,
        Format::Synonyms => synonyms::write,
        Format::Skos => skos::write,
        Format::Fhir => fhir::write,
    };
    let loaded = app.versions.load(version).await?;
    Ok(Box::new(move |out| write(out, &scope, &loaded.index)))
}

/// Download a version.
///
/// `chv` and `csv` have each of the version's own rows. The others have what apps are told: with the attached references
/// and the errata, and without stop concepts and mappings known to be wrong.
/// A failure midway cuts the connection, so a download that ends properly is whole.
#[utoipa::path(
    get, path = "/v1/vocabularies/{vocabulary}/export", tag = "Vocabularies", security(("key" = ["reader"])), params(Choice),
    responses(
        (status = OK, description = "The file, streamed", content(
            (String = "text/plain"), (String = "text/tab-separated-values"), (String = "text/csv"), (String = "text/turtle"),
            (Object = "application/fhir+json"),
        )),
        (status = NOT_MODIFIED, description = "The ETag holds"),
    )
)]
async fn export_vocabulary(
    State(app): State<App>,
    caller: Caller,
    Path(vocabulary): Path<String>,
    Query(choice): Query<Choice>,
    headers: HeaderMap,
) -> Result<Response> {
    let version = visible(&app, &caller, &vocabulary).await?;
    let scope = scope(&version, choice.additions.unwrap_or_default());
    let (media_type, extension) = choice.format.media_type_and_extension();
    let named = [(header::CONTENT_DISPOSITION, disposition(&scope, extension))];
    let download = async {
        let place = app.shares.of(&caller).place()?;
        let write = writer(app.clone(), &version, scope, choice.format).await?;
        Ok(([(header::CONTENT_TYPE, media_type)], named, streamed(&app, place, write)).into_response())
    };
    tagged(&app, &version, &headers, download).await
}
