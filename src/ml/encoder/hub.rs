//! Gets a model from Hugging Face, under the environment variables of its own clients.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::folder::{self, MODEL_FILES, POOLING_FILE, TOKENIZER_FILE};
use super::source::MINILM_REVISION;
use crate::download::{self, Remote};
use crate::progress::{Progress, Stage};

const MINILM_CHECKSUMS: [(&str, &str); 2] = [
    ("onnx/model.onnx", "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"),
    ("tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
];

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn path_variable(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(variable(name)?);
    Some(path.strip_prefix("~").ok().zip(dirs::home_dir()).map_or(path.clone(), |(rest, home)| home.join(rest)))
}

/// It is under `.cache` on every system.
fn home() -> Option<PathBuf> {
    let caches = || path_variable("XDG_CACHE_HOME").or_else(|| Some(dirs::home_dir()?.join(".cache")));
    path_variable("HF_HOME").or_else(|| Some(caches()?.join("huggingface")))
}

fn token() -> Option<String> {
    let saved =
        || std::fs::read_to_string(path_variable("HF_TOKEN_PATH").or_else(|| Some(home()?.join("token")))?).ok();
    variable("HF_TOKEN").or_else(saved).map(|token| token.trim().to_owned()).filter(|token| !token.is_empty())
}

fn is_offline() -> bool {
    variable("HF_HUB_OFFLINE").is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}

pub(super) struct HubModel<'a> {
    pub name: &'a str,
    pub revision: &'a str,
    /// layterm's cache folder.
    pub cache: &'a Path,
}

impl HubModel<'_> {
    fn in_cache(&self, cache: &Path) -> PathBuf {
        cache.join("models").join(self.name).join(self.revision)
    }

    /// Where it is downloaded to. `assets` is the part of `HF_HOME` that other programs may write in.
    fn own_folder(&self) -> PathBuf {
        self.in_cache(&path_variable("HF_HOME").map_or(self.cache.to_owned(), |home| home.join("assets/layterm")))
    }

    /// Where Hugging Face's own clients would have put it.
    fn snapshot(&self) -> Option<PathBuf> {
        let hub = path_variable("HF_HUB_CACHE").or_else(|| Some(home()?.join("hub")))?;
        let repository = hub.join(format!("models--{}", self.name.replace('/', "--")));
        let commit = std::fs::read_to_string(repository.join("refs").join(self.revision));
        let snapshot = repository.join("snapshots").join(commit.as_deref().unwrap_or(self.revision).trim());
        // They fetch single files too. Only the hub can tell whether a model without this one states no pooling.
        (is_offline() || snapshot.join(POOLING_FILE).is_file()).then_some(snapshot)
    }

    /// A folder on this machine that has all of it.
    pub fn find(&self) -> Option<PathBuf> {
        let folders = [Some(self.own_folder()), Some(self.in_cache(self.cache)), self.snapshot()];
        folders.into_iter().flatten().find(|folder| folder::is_complete(folder))
    }

    /// What has been downloaded once is never looked up again.
    pub fn fetch(&self, progress: &Progress) -> anyhow::Result<PathBuf> {
        if let Some(folder) = self.find() {
            return Ok(folder);
        }
        ensure!(!is_offline(), "it has not been downloaded, and HF_HUB_OFFLINE is set");
        progress.enter(Stage::Downloading)?;
        tracing::info!(model = self.name, "downloading the encoder");
        let get = |file: &str| self.download(file, progress);
        ensure!(get(TOKENIZER_FILE)?, "the hub has no {TOKENIZER_FILE} for it");
        // Before the model, so that a folder with a model is never without it.
        get(POOLING_FILE)?;
        ensure!(get(MODEL_FILES[0])? || get(MODEL_FILES[1])?, "the hub has no model.onnx for it");
        for file in folder::weight_files(&self.own_folder())?.iter().skip(1) {
            ensure!(get(file)?, "the hub has no {file} for it");
        }
        Ok(self.own_folder())
    }

    fn download(&self, file: &str, progress: &Progress) -> anyhow::Result<bool> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let url = format!("{}/{}/resolve/{}/{file}", endpoint.trim_end_matches('/'), self.name, self.revision);
        let pinned = MINILM_CHECKSUMS.iter().find(|(name, _)| *name == file && self.revision == MINILM_REVISION);
        let token = token();
        let remote = Remote { url: &url, checksum: pinned.map(|(_, checksum)| *checksum), token: token.as_deref() };
        // Small files would fill the bar before the model begins.
        let watch = |received: u64, total: Option<u64>| {
            progress.advance(received as usize, total.unwrap_or(u64::MAX).max(1 << 24) as usize)
        };
        download::download(remote, &self.own_folder().join(file), &watch)
            .with_context(|| format!("cannot download {url} (a private or gated model needs HF_TOKEN)"))
    }
}
