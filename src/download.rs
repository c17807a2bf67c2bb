//! Downloads a file, with retries, and going on from where a broken transfer stopped.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use sha2::{Digest, Sha256};
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};

use crate::progress::Cancelled;

/// The pauses after attempts that brought nothing. One that brought something is followed by another at once.
const PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3)];
const MAX_ATTEMPTS: usize = 30;

/// Is told the bytes so far, and those of the whole file if they are known.
pub type Watcher<'a> = &'a dyn Fn(u64, Option<u64>) -> Result<(), Cancelled>;

#[derive(Clone, Copy)]
pub struct Remote<'a> {
    pub url: &'a str,
    /// The SHA-256 that it must have.
    pub checksum: Option<&'a str>,
    /// A bearer token. It follows no redirect to another host.
    pub token: Option<&'a str>,
}

enum Failure {
    /// Another attempt may succeed.
    Passing(anyhow::Error),
    Lasting(anyhow::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Lasting(error.into())
    }
}

/// An unfinished download, which outlasts the process.
struct Partial {
    path: PathBuf,
    /// Holds the URL and the server's name for that state of the file, so that parts of two releases are never joined.
    validator_path: PathBuf,
}

/// Gives `path` the file at a URL, whole or not at all. False if there is no such file.
pub fn download(remote: Remote, path: &Path, watch: Watcher) -> anyhow::Result<bool> {
    fs::create_dir_all(path.parent().context("the path has no folder")?)?;
    let lock = File::create(path.with_added_extension("lock"))?;
    lock.lock()?;
    let partial =
        Partial { path: path.with_added_extension("part"), validator_path: path.with_added_extension("from") };
    if !partial.complete(remote, watch)? {
        return Ok(false);
    }
    fs::remove_file(&partial.validator_path)?;
    if let Some(expected) = remote.checksum
        && sha256(&partial.path)? != expected
    {
        fs::remove_file(&partial.path)?;
        anyhow::bail!("its SHA-256 is not the pinned one");
    }
    fs::rename(&partial.path, path)?;
    Ok(true)
}

fn agent() -> ureq::Agent {
    #[expect(deprecated, reason = "public files need no post-quantum secrecy, and sqlx uses ring too")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let seconds = |count| Some(Duration::from_secs(count));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_connect(seconds(20))
        .timeout_recv_response(seconds(120))
        // It bounds the whole body, so a slow line takes several attempts.
        .timeout_recv_body(seconds(900))
        .build()
        .new_agent()
}

impl Partial {
    fn length(&self) -> u64 {
        self.path.metadata().map_or(0, |metadata| metadata.len())
    }

    fn complete(&self, remote: Remote, watch: Watcher) -> anyhow::Result<bool> {
        let agent = agent();
        let mut pauses = PAUSES.into_iter();
        let mut most = self.length();
        for attempt in 1.. {
            let cause = match self.attempt(&agent, remote, watch) {
                Ok(is_found) => return Ok(is_found),
                Err(Failure::Lasting(cause)) => return Err(cause),
                Err(Failure::Passing(cause)) => cause,
            };
            let pause = if self.length() > most { Some(Duration::ZERO) } else { pauses.next() };
            most = most.max(self.length());
            ensure!(pause.is_some() && attempt < MAX_ATTEMPTS, "{cause:#}, after {attempt} attempts");
            std::thread::sleep(pause.unwrap_or_default());
            watch(self.length(), None)?;
        }
        unreachable!("the attempts are bounded")
    }

    /// What names the state of the file that this is a part of, if it came from this URL.
    fn validator(&self, url: &str) -> Option<String> {
        let noted = fs::read_to_string(&self.validator_path).ok()?;
        let validator = noted.strip_prefix(url)?.strip_prefix('\n')?;
        (!validator.is_empty() && self.length() > 0).then(|| validator.to_owned())
    }

    fn attempt(&self, agent: &ureq::Agent, remote: Remote, watch: Watcher) -> Result<bool, Failure> {
        let Remote { url, token, .. } = remote;
        let mut request = agent.get(url);
        if let Some(token) = token {
            request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
        }
        if let Some(validator) = self.validator(url) {
            request = request.header(header::RANGE, format!("bytes={}-", self.length()));
            request = request.header(header::IF_RANGE, validator);
        }
        let response = request.call().map_err(|error| Failure::Passing(error.into()))?;
        let status = response.status();
        let refusal = || anyhow!("the server answered {status}");
        let continues = header_of(&response, header::CONTENT_RANGE)
            .is_some_and(|range| range.starts_with(&format!("bytes {}-", self.length())));
        let file = match status {
            StatusCode::OK => {
                let file = File::create(&self.path)?;
                // A weak ETag may not be used to resume.
                let tag = header_of(&response, header::ETAG).filter(|tag| tag.starts_with('"'));
                let validator = tag.or(header_of(&response, header::LAST_MODIFIED)).unwrap_or_default();
                fs::write(&self.validator_path, format!("{url}\n{validator}"))?;
                file
            }
            StatusCode::PARTIAL_CONTENT if continues => File::options().append(true).open(&self.path)?,
            StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE => {
                File::create(&self.path)?;
                return Err(Failure::Passing(refusal()));
            }
            StatusCode::NOT_FOUND | StatusCode::GONE => return Ok(false),
            StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => return Err(Failure::Passing(refusal())),
            _ if status.is_server_error() => return Err(Failure::Passing(refusal())),
            _ => return Err(Failure::Lasting(refusal())),
        };
        self.receive(response.into_body(), file, watch).map(|()| true)
    }

    fn receive(&self, body: ureq::Body, mut file: File, watch: Watcher) -> Result<(), Failure> {
        let mut received = self.length();
        let total = body.content_length().map(|length| received + length);
        let mut reader = body.into_reader();
        let mut buffer = vec![0; 1 << 16];
        let broken = |error| Failure::Passing(anyhow!("the transfer was cut short ({error})"));
        while let count @ 1.. = reader.read(&mut buffer).map_err(broken)? {
            file.write_all(&buffer[..count])?;
            received += count as u64;
            watch(received, total).map_err(|cancelled| Failure::Lasting(cancelled.into()))?;
        }
        Ok(file.sync_all()?)
    }
}

fn header_of<T>(response: &Response<T>, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// A file's SHA-256, in hexadecimal.
pub fn sha256(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hash = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..count]);
    }
    Ok(hex::encode(hash.finalize()))
}

/// Writes a file that appears whole or not at all.
pub fn save(path: &Path, write: impl FnOnce(&mut File) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let folder = path.parent().context("the path has no folder")?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
