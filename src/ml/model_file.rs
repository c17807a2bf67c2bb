//! The file format of shipped models: postcard, gzipped.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn pack(value: &impl Serialize) -> anyhow::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&postcard::to_stdvec(value)?)?;
    Ok(encoder.finish()?)
}

pub fn unpack<T: DeserializeOwned>(packed: &[u8]) -> anyhow::Result<T> {
    let mut bytes = Vec::new();
    GzDecoder::new(packed).read_to_end(&mut bytes)?;
    Ok(postcard::from_bytes(&bytes)?)
}
