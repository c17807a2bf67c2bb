//! Accepts connections, closes those that idle or stall, and makes room for new ones when there are too many.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use governor::{Quota, RateLimiter};
use hashlink::LinkedHashMap;
use http_body_util::BodyExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

use crate::server::service::lock;
use crate::server::settings::Settings;

/// What a connection may hold of a request's head, or of an answer that is on its way.
const BUFFER_BYTES: usize = 64 << 10;
const RETRY_ACCEPT_AFTER: Duration = Duration::from_millis(100);
const WARN_EVERY: Duration = Duration::from_secs(60);

/// The connections for which no handler is at work, by number, the longest quiet first. Each token closes one.
#[derive(Default)]
struct Quiet {
    unused: LinkedHashMap<u64, CancellationToken>,
    used: LinkedHashMap<u64, CancellationToken>,
}

impl Quiet {
    /// One of the more numerous kind, so that a flood of either kind spares the other.
    fn take_one_to_close(&mut self) -> Option<CancellationToken> {
        let kind = if self.unused.len() > self.used.len() { &mut self.unused } else { &mut self.used };
        kind.pop_front().map(|(_, close)| close)
    }
}

struct Connection {
    number: u64,
    quiet: Arc<Mutex<Quiet>>,
    close: CancellationToken,
    _place: OwnedSemaphorePermit,
}

impl Connection {
    fn unlist(&self) {
        let mut quiet = lock(&self.quiet);
        quiet.unused.remove(&self.number);
        quiet.used.remove(&self.number);
    }

    fn mark_quiet(&self) {
        lock(&self.quiet).used.insert(self.number, self.close.clone());
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.unlist();
    }
}

/// Raises the limit on open files as far as is needed and allowed. A quarter of them is left for other uses.
fn room_for(wanted: u32) -> u32 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let needed = (2 * u64::from(wanted)).min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < needed) {
        setrlimit(Resource::Nofile, Rlimit { current: Some(needed), maximum }).ok();
    }
    let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    u32::try_from(files / 4 * 3).map_or(wanted, |room| room.min(wanted))
}

/// Answers requests until shutdown, and then until those under way are done.
pub async fn serve(listener: TcpListener, router: Router, settings: &Settings, shutdown: &CancellationToken) {
    let (room, patience) = (room_for(settings.max_http_connections), Duration::from_secs(settings.stall_seconds));
    let (places, quiet) = (Arc::new(Semaphore::new(room as usize)), Arc::<Mutex<Quiet>>::default());
    let warnings = RateLimiter::direct(Quota::with_period(WARN_EVERY).expect("the period is not zero"));
    for number in 0.. {
        let stream = match shutdown.run_until_cancelled(listener.accept()).await {
            None => break,
            Some(Ok((stream, _))) => stream,
            Some(Err(error)) if error.kind() == std::io::ErrorKind::ConnectionAborted => continue,
            Some(Err(error)) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(RETRY_ACCEPT_AFTER).await;
                continue;
            }
        };
        if places.available_permits() == 0 {
            if warnings.check().is_ok() {
                tracing::warn!(
                    room,
                    "too many connections, so the longest idle are closed; raise LAYTERM_MAX_HTTP_CONNECTIONS and `ulimit -n`"
                );
            }
            let Some(close) = lock(&quiet).take_one_to_close() else { continue };
            close.cancel();
        }
        let Ok(place) = places.clone().acquire_owned().await else { break };
        let connection = Connection { number, quiet: quiet.clone(), close: CancellationToken::new(), _place: place };
        lock(&quiet).unused.insert(number, connection.close.clone());
        tokio::spawn(answer(Arc::new(connection), stream, router.clone(), patience, shutdown.child_token()));
    }
    drop(listener);
    drop(places.acquire_many(room).await);
}

/// When the client leaves, hyper drops the handler, and with it any work that still waits for its turn.
async fn answer(
    connection: Arc<Connection>,
    stream: TcpStream,
    router: Router,
    patience: Duration,
    shutdown: CancellationToken,
) {
    stream.set_nodelay(true).ok();
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(patience));
    let router = TowerToHyperService::new(router);
    let service = service_fn(|request| {
        let connection = connection.clone();
        connection.unlist();
        let response = router.call(super::fhir::normalise(request));
        async move {
            let Ok(response) = response.await;
            connection.mark_quiet();
            // A download that is moving keeps its place at the back.
            let watched = |body: Body| body.inspect_frame(move |_| connection.mark_quiet());
            Ok::<_, Infallible>(response.map(watched))
        }
    });
    // The timeout for a request's head starts when the last answer has been sent, so it also ends idle connections.
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(BUFFER_BYTES);
    let mut serving = pin!(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
    let until_done = async {
        if shutdown.run_until_cancelled(serving.as_mut()).await.is_none() {
            serving.as_mut().graceful_shutdown();
            serving.await.ok();
        }
    };
    connection.close.run_until_cancelled(until_done).await;
}
