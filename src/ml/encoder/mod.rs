//! Turns phrases into vectors of their meaning, with the built-in static encoder or with an ONNX model.

pub mod builtin;
mod cache;
mod folder;
mod hub;
mod onnx;
mod pooling;
mod source;

use std::path::Path;

use anyhow::Context;
use ndarray::Array2;

pub use pooling::Pooling;
pub use source::{EncoderSource, MINILM};

use super::ByteVectors;
use crate::progress::Progress;
use builtin::StaticEncoder;
use hub::HubModel;
use onnx::OnnxEncoder;

/// A phrase in the two forms that encoders read.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    /// As it was written, for an ONNX model.
    pub text: &'a str,
    /// Its base forms, separated by spaces, for the built-in encoder.
    pub key: &'a str,
}

pub enum Encoder {
    Builtin,
    Onnx(Box<OnnxEncoder>),
}

fn lower_case(wordings: &[Wording]) -> Vec<String> {
    wordings.iter().map(|wording| wording.text.to_lowercase()).collect()
}

impl Encoder {
    /// None for [`EncoderSource::None`]. A model from the hub is downloaded if it is not here.
    pub fn open(
        source: &EncoderSource,
        pooling: Option<Pooling>,
        cache: impl FnOnce() -> anyhow::Result<std::path::PathBuf>,
        progress: &Progress,
    ) -> anyhow::Result<Option<Encoder>> {
        let open_onnx = |cache: &Path| {
            let folder = match source {
                EncoderSource::Hub { name, revision } => HubModel { name, revision, cache }.fetch(progress)?,
                EncoderSource::Folder(folder) => folder.clone(),
                EncoderSource::None | EncoderSource::Builtin => unreachable!("these have no files"),
            };
            anyhow::Ok(Some(Encoder::Onnx(Box::new(OnnxEncoder::load(source, &folder, pooling, cache)?))))
        };
        match source {
            EncoderSource::None => Ok(None),
            EncoderSource::Builtin => Ok(Some(Encoder::Builtin)),
            _ => open_onnx(&cache()?).with_context(|| {
                format!(
                    "cannot use the encoder `{source}`. Set --encoder (LAYTERM_ENCODER) to `builtin`, to a folder with \
                     model.onnx and tokenizer.json, or to `none` to work from spelling alone. The cause"
                )
            }),
        }
    }

    /// The fingerprint that an ONNX model would have if it were opened now. None unless its files are here and sound.
    pub fn fingerprint_on_disk(source: &EncoderSource, pooling: Option<Pooling>, cache: &Path) -> Option<u64> {
        let folder = match source {
            EncoderSource::Hub { name, revision } => HubModel { name, revision, cache }.find()?,
            EncoderSource::Folder(folder) => folder.clone(),
            EncoderSource::None | EncoderSource::Builtin => return None,
        };
        let pooling = pooling.or_else(|| Pooling::of_model(source, &folder).ok())?;
        folder::fingerprint(&folder, pooling).ok()
    }

    /// Equal for two encoders only if they give the same vectors.
    pub fn fingerprint(&self) -> u64 {
        match self {
            Encoder::Builtin => xxhash_rust::xxh3::xxh3_64(builtin::SHIPPED),
            Encoder::Onnx(model) => model.fingerprint,
        }
    }

    /// Whether it can read every phrase of a corpus in seconds.
    pub fn is_fast(&self) -> bool {
        matches!(self, Encoder::Builtin)
    }

    /// A vector of length one for each phrase. Nothing is kept: phrases from posts and requests are health data.
    pub fn encode(&self, phrases: &[Wording], progress: &Progress) -> anyhow::Result<Array2<f32>> {
        Ok(match self {
            Encoder::Builtin => StaticEncoder::shipped().encode(phrases).to_matrix(),
            Encoder::Onnx(model) => model.encode(&lower_case(phrases), progress)?.to_matrix(),
        })
    }

    /// The same for a vocabulary's terms. An ONNX model's vectors of those are kept on disk, and made only once.
    pub fn encode_and_keep(&self, terms: &[Wording], progress: &Progress) -> anyhow::Result<ByteVectors> {
        match self {
            Encoder::Builtin => Ok(StaticEncoder::shipped().encode(terms)),
            Encoder::Onnx(model) => model.encode_and_keep(&lower_case(terms), progress),
        }
    }
}
