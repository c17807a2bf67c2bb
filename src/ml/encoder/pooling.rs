//! How the vectors of a phrase's word pieces become one.

use std::path::Path;

use anyhow::{Context, bail};
use ndarray::{Array1, ArrayView2, Axis};
use serde_json::{Map, Value};

use super::EncoderSource;
use super::folder::POOLING_FILE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Pooling {
    Mean,
    /// The first piece's vector.
    Cls,
    /// The greatest value of each dimension.
    Max,
    /// The last piece's vector.
    Lasttoken,
}

impl Pooling {
    /// The pooling that a model states. SapBERT and BGE exports state none, and are known to use the first piece.
    pub(super) fn of_model(source: &EncoderSource, folder: &Path) -> anyhow::Result<Pooling> {
        let read = |file: &str| std::fs::read(folder.join(file));
        if let Ok(stated) = read(POOLING_FILE) {
            return Self::stated(
                &serde_json::from_slice(&stated).with_context(|| format!("cannot read {POOLING_FILE}"))?,
            );
        }
        let name = match source {
            EncoderSource::Hub { name, .. } => name.into(),
            _ => folder.file_name().unwrap_or_default().to_string_lossy(),
        };
        let config: Value = serde_json::from_slice(&read("config.json").unwrap_or_default()).unwrap_or_default();
        let names = format!("{name} {}", config["_name_or_path"]).to_lowercase();
        Ok(if names.contains("sapbert") || names.contains("bge-") { Pooling::Cls } else { Pooling::Mean })
    }

    /// sentence-transformers writes one mode or a list of them. Its earlier releases wrote a flag for each.
    fn stated(config: &Map<String, Value>) -> anyhow::Result<Pooling> {
        let flags = config.iter().filter(|(_, value)| **value == true);
        let modes: Vec<&str> = match config.get("pooling_mode") {
            Some(Value::String(mode)) => vec![mode],
            Some(Value::Array(modes)) => modes.iter().filter_map(Value::as_str).collect(),
            _ => flags.filter_map(|(flag, _)| flag.strip_prefix("pooling_mode_")).collect(),
        };
        Ok(match modes[..] {
            // The last differs from the mean only in its length, which is not kept.
            [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Pooling::Mean,
            ["cls" | "cls_token"] => Pooling::Cls,
            ["max" | "max_tokens"] => Pooling::Max,
            ["lasttoken"] => Pooling::Lasttoken,
            _ => bail!("its pooling, {}, is not supported; LAYTERM_POOLING chooses another", modes.join(" with ")),
        })
    }

    /// Takes a row for each piece. The result has any length.
    pub(super) fn apply(self, pieces: ArrayView2<f32>) -> Array1<f32> {
        match self {
            Pooling::Mean => pieces.fold_axis(Axis(0), 0.0, |sum, value| sum + value),
            Pooling::Cls => pieces.row(0).to_owned(),
            Pooling::Max => pieces.fold_axis(Axis(0), f32::MIN, |most, &value| most.max(value)),
            Pooling::Lasttoken => pieces.row(pieces.nrows() - 1).to_owned(),
        }
    }
}

#[test]
fn a_model_is_pooled_as_it_states() {
    let folder = tempfile::tempdir().unwrap();
    let pooled = || {
        let pooling = Pooling::of_model(&EncoderSource::None, folder.path())?;
        anyhow::Ok(pooling.apply(ndarray::array![[1.0, 5.0], [3.0, 2.0]].view()).to_vec())
    };
    assert_eq!(pooled().unwrap(), [4.0, 7.0]);
    std::fs::write(folder.path().join("config.json"), r#"{"_name_or_path": "owner/SapBERT-from-PubMedBERT"}"#).unwrap();
    assert_eq!(pooled().unwrap(), [1.0, 5.0]);
    std::fs::create_dir(folder.path().join("1_Pooling")).unwrap();
    let stating = |config: &str| std::fs::write(folder.path().join(POOLING_FILE), config).map(|()| pooled()).unwrap();
    for (config, vector) in [
        (r#"{"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true, "include_prompt": true}"#, [4.0, 7.0]),
        (r#"{"pooling_mode_max_tokens": true}"#, [3.0, 5.0]),
        (r#"{"pooling_mode": "cls"}"#, [1.0, 5.0]),
        (r#"{"pooling_mode": ["lasttoken"]}"#, [3.0, 2.0]),
    ] {
        assert_eq!(stating(config).unwrap(), vector, "{config}");
    }
    assert!(stating(r#"{"pooling_mode": ["cls", "max"]}"#).unwrap_err().to_string().contains("cls with max"));
}
