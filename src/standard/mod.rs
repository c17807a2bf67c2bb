//! The standard vocabulary: the CHV, with RxNorm, MeSH, Mondo and HPO attached. Fetches them, and keeps them in the
//! cache folder.

mod parsed;
mod source;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use parsed::Parsed;
pub use source::Source;

use crate::download::{Remote, download, save, sha256};
use crate::formats::read::{InputError, InputFile, Skipped};
use crate::progress::{Cancelled, Progress, Stage};
use crate::vocabulary::{Record, VocabularyBuilder};

const ORIGIN_FILE: &str = "origin.json";
const RECORDS_FILE: &str = "records.bin";
const INCOMING_FILE: &str = "incoming";

/// Where a fetched vocabulary came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Origin {
    pub source: Source,
    /// As the file states it, if it does.
    pub release: Option<String>,
    /// The publisher's or the mirror's address of the file.
    pub url: String,
    pub sha256: String,
    pub terms_of_use: String,
    pub fetched_at: DateTime<Utc>,
}

/// A source that is whole, and ready to be read.
pub struct Fetched {
    pub origin: Origin,
    parsed: Parsed,
}

impl Fetched {
    /// Gives each record to `sink`, and returns what was left out of the file.
    pub fn read(self, sink: &mut dyn FnMut(Record) -> ControlFlow<()>) -> Result<Vec<Skipped>, InputError> {
        self.parsed.replay(sink)
    }
}

pub struct Fetcher {
    folder: PathBuf,
    /// A URL or a folder that stands in for all the publishers.
    mirror: Option<String>,
}

fn file_name(url: &str) -> &str {
    url.rsplit('/').next().unwrap_or(url)
}

fn is_url(location: &str) -> bool {
    location.starts_with("http://") || location.starts_with("https://")
}

/// A URL as it may be shown and stored: without a name and a password.
fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

/// Some servers answer with a page, and not with 404, when they lack a file.
fn is_web_page(path: &Path) -> std::io::Result<bool> {
    let mut head = Vec::new();
    File::open(path)?.take(512).read_to_end(&mut head)?;
    Ok(infer::text::is_html(&head))
}

impl Fetcher {
    pub fn new(cache: &Path, mirror: Option<&str>) -> Fetcher {
        let mirror = mirror.filter(|mirror| !mirror.is_empty());
        let mirror = mirror.map(|mirror| mirror.trim_start_matches("file://").trim_end_matches('/').to_owned());
        Fetcher { folder: cache.join("vocabularies"), mirror }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A builder that has been given the whole standard vocabulary. Only what the cache lacks is fetched.
    pub fn builder(&self, progress: &Progress, announce: impl Fn(Source)) -> anyhow::Result<VocabularyBuilder> {
        let mut builder = VocabularyBuilder::default();
        for source in Source::ALL {
            let fetched = match self.cached(source, progress)? {
                Some(cached) => cached,
                None => {
                    announce(source);
                    progress.enter(Stage::Downloading)?;
                    self.replace_or_advise(source, progress)?
                }
            };
            if source != Source::Chv {
                builder.begin_reference();
            }
            fetched.read(&mut |record| {
                builder.add(record);
                ControlFlow::Continue(())
            })?;
        }
        Ok(builder)
    }

    /// The copy in the cache, unless it is damaged or another mirror is now asked for.
    fn cached(&self, source: Source, progress: &Progress) -> anyhow::Result<Option<Fetched>> {
        let folder = self.folder.join(source.to_string());
        let is_wanted = |origin: &Origin| {
            self.mirror.as_ref().is_none_or(|mirror| origin.url.starts_with(&(without_credentials(mirror) + "/")))
        };
        let Some(origin) = read_origin(&folder).filter(is_wanted) else { return Ok(None) };
        if let Some(parsed) = Parsed::open(&folder.join(RECORDS_FILE), &origin.sha256) {
            return Ok(Some(Fetched { origin, parsed }));
        }
        let name = file_name(&origin.url).to_owned();
        let path = folder.join(&name);
        if sha256(&path).ok().as_ref() != Some(&origin.sha256) {
            return Ok(None);
        }
        let parsed = Parsed::from_file(source, InputFile { path, name }, &origin.sha256, progress)?;
        parsed.save(&folder.join(RECORDS_FILE))?;
        Ok(Some(Fetched { origin, parsed }))
    }

    /// Gets a source's newest release. If that fails, the cache keeps what it had.
    pub fn fetch(&self, source: Source, progress: &Progress) -> anyhow::Result<Fetched> {
        progress.enter(Stage::Fetching)?;
        self.replace_or_advise(source, progress)
    }

    fn replace_or_advise(&self, source: Source, progress: &Progress) -> anyhow::Result<Fetched> {
        self.replace(source, progress).map_err(|error| {
            if error.is::<Cancelled>() {
                return error;
            }
            anyhow!(
                "cannot fetch {source} ({}): {error:#}. To supply it by hand, download {} into a folder, and set \
                 LAYTERM_MIRROR to that folder",
                source.title(),
                source.home()
            )
        })
    }

    fn replace(&self, source: Source, progress: &Progress) -> anyhow::Result<Fetched> {
        let folder = self.folder.join(source.to_string());
        fs::create_dir_all(&folder).with_context(|| format!("cannot write to {}", folder.display()))?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        // The file is removed again unless it proves sound.
        let incoming = tempfile::TempPath::try_from_path(folder.join(INCOMING_FILE))?;
        let url = self.transfer(source, &incoming, progress)?;
        let name = file_name(&url).to_owned();
        let sha256 = sha256(&incoming)?;
        let parsed = match Parsed::open(&folder.join(RECORDS_FILE), &sha256) {
            Some(unchanged) => unchanged,
            None => {
                let file = InputFile { path: incoming.to_path_buf(), name: name.clone() };
                let parsed = Parsed::from_file(source, file, &sha256, progress)?;
                parsed.save(&folder.join(RECORDS_FILE))?;
                parsed
            }
        };
        if let Some(earlier) = read_origin(&folder) {
            fs::remove_file(folder.join(file_name(&earlier.url))).ok();
        }
        incoming.persist(folder.join(name))?;
        let origin = Origin {
            source,
            release: parsed.release().map(str::to_owned),
            url,
            sha256,
            terms_of_use: source.terms_of_use().to_owned(),
            fetched_at: Utc::now(),
        };
        save(&folder.join(ORIGIN_FILE), |file| Ok(file.write_all(&serde_json::to_vec_pretty(&origin)?)?))?;
        Ok(Fetched { origin, parsed })
    }

    /// Copies the first of the source's possible files that exists, and returns where it was.
    fn transfer(&self, source: Source, path: &Path, progress: &Progress) -> anyhow::Result<String> {
        let (locations, checksum) = match &self.mirror {
            Some(mirror) => (source.file_names().iter().map(|name| format!("{mirror}/{name}")).collect(), None),
            None => (source.urls(), source.pinned_checksum()),
        };
        // Each source has an equal part of the bar.
        const STEPS: u64 = 1000;
        let watch = |received: u64, total: Option<u64>| {
            let done = source as u64 * STEPS + total.map_or(0, |total| STEPS * received / total.max(1));
            progress.advance(done as usize, Source::ALL.len() * STEPS as usize)
        };
        for location in &locations {
            let shown = without_credentials(location);
            let is_found = if is_url(location) {
                download(Remote { url: location, checksum, token: None }, path, &watch)
                    .with_context(|| shown.clone())?
            } else {
                copy(Path::new(location), path).with_context(|| shown.clone())?
            };
            if is_found && !is_web_page(path)? {
                return Ok(shown);
            }
        }
        let others = if locations.len() > 1 { ", nor under its other names" } else { "" };
        bail!("there is no such file at {}{others}", without_credentials(&locations[0]))
    }
}

/// False if there is no such file. The copy does not inherit a read-only original's permissions.
fn copy(from: &Path, to: &Path) -> std::io::Result<bool> {
    match File::open(from) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(false),
        opened => std::io::copy(&mut opened?, &mut File::create(to)?).map(|_| true),
    }
}

fn read_origin(folder: &Path) -> Option<Origin> {
    serde_json::from_slice(&fs::read(folder.join(ORIGIN_FILE)).ok()?).ok()
}
