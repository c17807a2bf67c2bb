//! The files of a model, as Hugging Face lays them out.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, ensure};
use rten_onnx::onnx::ModelProto;

use super::Pooling;

pub(super) const MODEL_FILES: [&str; 2] = ["onnx/model.onnx", "model.onnx"];
pub(super) const TOKENIZER_FILE: &str = "tokenizer.json";
/// Where sentence-transformers models state their pooling.
pub(super) const POOLING_FILE: &str = "1_Pooling/config.json";

/// The ONNX file, and then any that it keeps its weights in, such as `model.onnx_data`. Those may be missing.
pub(super) fn weight_files(folder: &Path) -> anyhow::Result<Vec<String>> {
    let model = MODEL_FILES.into_iter().find(|name| folder.join(name).is_file());
    let model = model.with_context(|| format!("{} holds no model.onnx", folder.display()))?;
    let parsed = ModelProto::parse_file(File::open(folder.join(model))?).context("model.onnx is not an ONNX model")?;
    let tensors = parsed.graph.into_iter().flat_map(|graph| graph.initializer);
    let locations =
        tensors.flat_map(|tensor| tensor.external_data).filter(|entry| entry.key.as_deref() == Some("location"));
    let mut files = vec![model.to_owned()];
    for name in locations.filter_map(|entry| entry.value) {
        let is_beside_it = Path::new(&name).file_name().is_some_and(|last| *last == *name);
        ensure!(is_beside_it, "model.onnx keeps its weights in {name:?}, which is outside its own folder");
        let file = model.replace("model.onnx", &name);
        if !files.contains(&file) {
            files.push(file);
        }
    }
    Ok(files)
}

/// A hash of all that decides the model's vectors.
pub(super) fn fingerprint(folder: &Path, pooling: Pooling) -> anyhow::Result<u64> {
    let mut hash = xxhash_rust::xxh3::Xxh3::with_seed(pooling as u64);
    for file in weight_files(folder)?.iter().map(String::as_str).chain([TOKENIZER_FILE]) {
        let hashed = File::open(folder.join(file)).and_then(|mut bytes| std::io::copy(&mut bytes, &mut hash));
        hashed.with_context(|| format!("cannot read {file}"))?;
    }
    Ok(hash.digest())
}

pub(super) fn is_complete(folder: &Path) -> bool {
    let holds = |file: &str| folder.join(file).is_file();
    holds(TOKENIZER_FILE) && weight_files(folder).is_ok_and(|files| files.iter().all(|file| holds(file)))
}
