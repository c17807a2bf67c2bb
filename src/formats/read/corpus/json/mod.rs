//! JSON Lines and JSON as documents.

mod walk;

use std::cell::Cell;
use std::io::{self, Read};

use super::CorpusReader;
use crate::formats::read::{InputError, Limits, Result, Skips, Text};
use walk::walk;

pub(super) fn read_lines(text: Text, corpus: &mut CorpusReader, skips: &mut Skips) -> Result<()> {
    let progress = Progress::default();
    text.for_each_record(skips, "not valid JSON", |line, number, skips| {
        progress.line.set(number);
        let mut mended = line.as_bytes().to_vec();
        if line.contains("NaN") {
            Within::Structure.blank_nans(&mut mended);
        }
        let before = corpus.waiting.len();
        let mut parser = serde_json::Deserializer::from_slice(&mended);
        let walked = walk(&mut parser, corpus, None, &progress);
        if walked.as_ref().is_ok_and(|parsed| parsed.is_err() || parser.end().is_err()) {
            corpus.waiting.truncate(before);
            return None;
        }
        Some(walked.and_then(|_| corpus.flush_if_full(skips)))
    })
}

/// Reads one value of any size, or several in a row.
pub(super) fn read_stream(text: Text, corpus: &mut CorpusReader, skips: &mut Skips) -> Result<()> {
    let progress = Progress { line: Cell::new(1), ..Progress::default() };
    let reader = Watched { bytes: text.reader, progress: &progress, limits: text.limits, within: Within::Structure };
    let mut parser = serde_json::Deserializer::from_reader(reader);
    loop {
        walk(&mut parser, corpus, Some(skips), &progress)?.map_err(|error| broken(error, progress.line.get()))?;
        match parser.end() {
            Err(another_value) if another_value.is_syntax() => {}
            ended => return ended.map_err(|error| broken(error, progress.line.get())),
        }
    }
}

#[derive(Clone, Copy)]
enum Within {
    Structure,
    String,
    Escape,
    Nan,
}

impl Within {
    /// Python writes a missing value as `NaN`, which JSON lacks. `[ ]` is as long, and holds as little.
    fn blank_nans(&mut self, bytes: &mut [u8]) {
        for byte in bytes {
            (*self, *byte) = match (*self, *byte) {
                (Within::Structure, b'"') | (Within::Escape, _) => (Within::String, *byte),
                (Within::String, b'\\') => (Within::Escape, *byte),
                (Within::String, b'"') => (Within::Structure, *byte),
                (Within::Structure, b'N') => (Within::Nan, b'['),
                (Within::Nan, b'a') => (Within::Nan, b' '),
                (Within::Nan, b'N') => (Within::Structure, b']'),
                unchanged => unchanged,
            };
        }
    }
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
    within: Within,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Progress { line, value_bytes } = self.progress;
        let count = self.bytes.read(buffer)?;
        self.within.blank_nans(&mut buffer[..count]);
        line.set(line.get() + buffer[..count].iter().filter(|&&byte| byte == b'\n').count() as u64);
        value_bytes.set(value_bytes.get() + count);
        self.limits.check_document(value_bytes.get(), line.get()).map_err(io::Error::other)?;
        Ok(count)
    }
}
