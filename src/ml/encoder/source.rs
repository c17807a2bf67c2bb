//! Where an encoder's files come from: a folder, or Hugging Face.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::Pooling;
use crate::download::download;
use crate::progress::{Progress, Stage};

/// The model that the built-in encoder learns from. Its files are pinned.
pub const MINILM: &str = "Xenova/all-MiniLM-L6-v2";
const MINILM_REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
const MINILM_CHECKSUMS: [(&str, &str); 2] = [
    ("onnx/model.onnx", "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"),
    ("tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
];

pub(super) const MODEL_FILES: [&str; 2] = ["onnx/model.onnx", "model.onnx"];
/// Where sentence-transformers models state their pooling.
const POOLING_FILE: &str = "1_Pooling/config.json";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum EncoderSource {
    None,
    Builtin,
    Folder(PathBuf),
    Hub { name: String, revision: String },
}

impl From<&str> for EncoderSource {
    /// `none`, `builtin`, a folder, or `owner/model` with an optional `@revision`.
    fn from(text: &str) -> EncoderSource {
        let (name, revision) =
            text.split_once('@').unwrap_or((text, if text == MINILM { MINILM_REVISION } else { "main" }));
        let is_plain = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let is_model_name =
            name.split_once('/').is_some_and(|(owner, model)| [owner, model, revision].into_iter().all(is_plain));
        match text {
            "none" => EncoderSource::None,
            "builtin" => EncoderSource::Builtin,
            _ if is_model_name && !Path::new(text).is_dir() => {
                EncoderSource::Hub { name: name.into(), revision: revision.into() }
            }
            _ => EncoderSource::Folder(text.into()),
        }
    }
}

impl fmt::Display for EncoderSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            EncoderSource::None => formatter.write_str("none"),
            EncoderSource::Builtin => formatter.write_str("builtin"),
            EncoderSource::Folder(folder) => folder.display().fmt(formatter),
            EncoderSource::Hub { name, revision } => write!(formatter, "{name}@{revision}"),
        }
    }
}

impl EncoderSource {
    /// The folder that holds the files. What has been downloaded once is never looked up again.
    pub(super) fn fetch(&self, cache: &Path, progress: &Progress) -> anyhow::Result<Option<PathBuf>> {
        let (name, revision) = match self {
            EncoderSource::None | EncoderSource::Builtin => return Ok(None),
            EncoderSource::Folder(folder) => return Ok(Some(folder.clone())),
            EncoderSource::Hub { name, revision } => (name, revision),
        };
        let folder = cache.join("models").join(name).join(revision);
        if !MODEL_FILES.iter().any(|file| folder.join(file).is_file()) {
            progress.enter(Stage::Downloading)?;
            tracing::info!(model = name, "downloading the encoder");
            let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
            let checksums = if revision == MINILM_REVISION { &MINILM_CHECKSUMS[..] } else { &[] };
            // Small files would fill the bar before the model begins.
            let watch = |received: u64, total: Option<u64>| {
                progress.advance(received as usize, total.unwrap_or(u64::MAX).max(1 << 24) as usize)
            };
            let get = |file: &str| {
                let checksum = checksums.iter().find(|(name, _)| *name == file).map(|(_, checksum)| *checksum);
                let url = format!("{}/{name}/resolve/{revision}/{file}", hub.trim_end_matches('/'));
                download(&url, &folder.join(file), checksum, &watch).with_context(|| format!("cannot download {url}"))
            };
            ensure!(get("tokenizer.json")?, "the hub has no tokenizer.json for it");
            get(POOLING_FILE)?;
            // The model comes last, so that it marks a complete download.
            ensure!(get(MODEL_FILES[0])? || get(MODEL_FILES[1])?, "the hub has no model.onnx for it");
        }
        Ok(Some(folder))
    }
}

/// The pooling that a model states. SapBERT and BGE exports state none, and are known to use the first piece.
pub(super) fn own_pooling(source: &EncoderSource, folder: &Path) -> Pooling {
    let setting = |file: &str, name: &str| {
        Some(serde_json::from_slice::<serde_json::Value>(&std::fs::read(folder.join(file)).ok()?).ok()?[name].take())
    };
    let name = if let EncoderSource::Hub { name, .. } = source {
        name.into()
    } else {
        folder.file_name().unwrap_or_default().to_string_lossy()
    };
    let names = format!("{name} {:?}", setting("config.json", "_name_or_path")).to_lowercase();
    let stated = setting(POOLING_FILE, "pooling_mode_cls_token").and_then(|stated| stated.as_bool());
    if stated.unwrap_or(names.contains("sapbert") || names.contains("bge-")) { Pooling::Cls } else { Pooling::Mean }
}

#[test]
fn a_source_is_none_a_pinned_model_or_a_folder() {
    assert_eq!(EncoderSource::from("none"), EncoderSource::None);
    assert_eq!(EncoderSource::from(MINILM).to_string(), format!("{MINILM}@{MINILM_REVISION}"));
    assert_eq!(
        EncoderSource::from("owner/model@v2"),
        EncoderSource::Hub { name: "owner/model".into(), revision: "v2".into() }
    );
    for folder in ["src/text", "./owner/model", "/models/sapbert", "../model"] {
        assert_eq!(EncoderSource::from(folder), EncoderSource::Folder(folder.into()));
    }
}

#[test]
fn a_model_is_pooled_as_it_states() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(own_pooling(&EncoderSource::None, folder.path()), Pooling::Mean);
    std::fs::write(folder.path().join("config.json"), r#"{"_name_or_path": "owner/SapBERT-from-PubMedBERT"}"#).unwrap();
    assert_eq!(own_pooling(&EncoderSource::None, folder.path()), Pooling::Cls);
    std::fs::create_dir(folder.path().join("1_Pooling")).unwrap();
    std::fs::write(folder.path().join(POOLING_FILE), r#"{"pooling_mode_cls_token": false}"#).unwrap();
    assert_eq!(own_pooling(&EncoderSource::None, folder.path()), Pooling::Mean);
}
