//! JSON answers whose size a request decides. They are bounded, and count against the key until they have been sent.

use std::convert::Infallible;
use std::io::{self, BufWriter, Write};

use axum::body::Body;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use serde::Serialize;

use super::shares::{Charge, Share};
use crate::server::problem::{Code, Problem, Result};

/// A chunk is compressed in well under a millisecond. An answer of only one is not charged.
const CHUNK_BYTES: usize = 64 << 10;

struct Chunk {
    bytes: Vec<u8>,
    _charge: Charge,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

struct Chunks<'a> {
    share: &'a Share,
    written: Vec<Bytes>,
    length: usize,
}

impl Write for Chunks<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(CHUNK_BYTES)];
        if self.length + bytes.len() > self.share.max_answer_bytes {
            return Err(io::Error::other(self.share.answer_is_too_large()));
        }
        let charge = self.share.charge(bytes.len()).map_err(io::Error::other)?;
        self.written.push(Bytes::from_owner(Chunk { bytes: bytes.to_vec(), _charge: charge }));
        self.length += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Share {
    pub fn answer_is_too_large(&self) -> Problem {
        Code::TooLarge.because(format!(
            "the answer would pass {} bytes; ask for less at once, or raise max_answer_bytes (LAYTERM_MAX_ANSWER_BYTES)",
            self.max_answer_bytes
        ))
    }

    pub fn answer(&self, value: impl Serialize) -> Result<Response> {
        let refusal = |error: io::Error| error.downcast::<Problem>().unwrap_or_else(Problem::internal);
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, Chunks { share: self, written: Vec::new(), length: 0 });
        serde_json::to_writer(&mut out, &value).map_err(|error| refusal(error.into()))?;
        let (mut chunks, rest) = out.into_parts();
        let rest = rest.map_err(Problem::internal)?;
        let json = [(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))];
        if chunks.written.is_empty() {
            return Ok((json, rest).into_response());
        }
        chunks.write_all(&rest).map_err(refusal)?;
        // Compression runs on the threads that all requests share, so each chunk gives way to them. A bare yield would
        // not do: the compressor takes it as a cue to flush, and hyper then asks for more at once.
        let paced = stream::iter(chunks.written).then(|chunk| async {
            tokio::spawn(tokio::task::yield_now()).await.ok();
            Ok::<_, Infallible>(chunk)
        });
        Ok((json, [(header::CONTENT_LENGTH, HeaderValue::from(chunks.length))], Body::from_stream(paced))
            .into_response())
    }
}
