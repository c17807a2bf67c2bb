//! Where an encoder's files come from: a folder, or Hugging Face.

use std::fmt;
use std::path::{Path, PathBuf};

/// The model that the built-in encoder learns from. Its files are pinned.
pub const MINILM: &str = "Xenova/all-MiniLM-L6-v2";
pub(super) const MINILM_REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";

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
