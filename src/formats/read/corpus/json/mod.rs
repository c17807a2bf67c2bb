//! JSON Lines and JSON as documents.

mod walk;

use std::cell::Cell;
use std::io::{self, Read};

use super::CorpusReader;
use crate::formats::read::error::{InputError, Result};
use crate::formats::read::limits::Limits;
use crate::formats::read::report::Skips;
use crate::formats::read::text::Text;
use walk::Walk;

pub(super) fn read_lines(text: Text, corpus: &mut CorpusReader, skips: &mut Skips) -> Result<()> {
    let progress = Progress::default();
    let mut keys = walk::Keys::default();
    text.for_each_record(skips, "not valid JSON", |line, number, skips| {
        progress.line.set(number);
        let mut walk = Walk::new(corpus, skips, &mut keys, &progress, false);
        let mut parser = serde_json::Deserializer::from_str(line);
        match walk.value(&mut parser) {
            Ok(parsed) => parsed.and_then(|()| parser.end()).ok().map(|()| walk.flush()),
            Err(error) => Some(Err(error)),
        }
    })?;
    keys.check(&corpus.fields)
}

/// Reads one value of any size, or several in a row.
pub(super) fn read_stream(text: Text, corpus: &mut CorpusReader, skips: &mut Skips) -> Result<()> {
    let progress = Progress { line: Cell::new(1), ..Progress::default() };
    let mut keys = walk::Keys::default();
    let mut reader = Watched { bytes: text.reader, progress: &progress, limits: text.limits };
    let mut walk = Walk::new(corpus, skips, &mut keys, &progress, true);
    while let Some(first) = reader.next_visible()? {
        let first = [first];
        let mut parser = serde_json::Deserializer::from_reader(first.chain(&mut reader));
        walk.value(&mut parser)?.map_err(|error| broken(error, progress.line.get()))?;
        walk.flush()?;
    }
    keys.check(&corpus.fields)
}

/// After a fault there is no telling where the next document starts, so none can be skipped.
fn broken(error: serde_json::Error, line: u64) -> InputError {
    if error.is_io() {
        return io::Error::from(error).into();
    }
    let fault = if error.is_eof() { "cut short" } else { "malformed" };
    InputError::Unreadable(format!(
        "the JSON is {fault} at line {line}; mend it, or send JSON Lines, where a bad line is only skipped"
    ))
}

/// Shared by the parser's input and its output.
#[derive(Default)]
struct Progress {
    line: Cell<u64>,
    /// Bytes read since the last value began. The parser holds a string whole.
    value_bytes: Cell<usize>,
}

struct Watched<'a, R> {
    bytes: R,
    progress: &'a Progress,
    limits: &'a Limits,
}

impl<R: Read> Watched<'_, R> {
    fn next_visible(&mut self) -> Result<Option<u8>> {
        let mut byte = [0];
        while self.read(&mut byte)? == 1 {
            if !byte[0].is_ascii_whitespace() {
                return Ok(Some(byte[0]));
            }
        }
        Ok(None)
    }
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Progress { line, value_bytes } = self.progress;
        let count = self.bytes.read(buffer)?;
        line.set(line.get() + buffer[..count].iter().filter(|&&byte| byte == b'\n').count() as u64);
        value_bytes.set(value_bytes.get() + count);
        self.limits.check_document(value_bytes.get(), line.get()).map_err(io::Error::other)?;
        Ok(count)
    }
}
