//! A publisher's file as records. MeSH's XML takes seconds to parse, and these a small part of one.

use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Source;
use crate::download::save;
use crate::formats::read::{InputError, InputFile, Limits, Skipped, VocabularyOptions, read_vocabulary};
use crate::progress::Progress;
use crate::vocabulary::{Errata, Record};

/// Raise it whenever a reader gives other records for the same file.
const READERS_REVISION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    /// Names the file and the program that read it.
    stamp: String,
    release: Option<String>,
    skipped: Vec<Skipped>,
    records_hash: u64,
}

pub(super) struct Parsed {
    header: Header,
    records: Vec<u8>,
}

fn stamp(sha256: &str) -> String {
    format!("{sha256} {} {READERS_REVISION} {:x}", env!("CARGO_PKG_VERSION"), Errata::fingerprint())
}

/// Text has no end marker or checksum, but a whole file ends with a whole line.
fn ends_in_mid_line(file: &InputFile) -> std::io::Result<bool> {
    let mut opened = std::fs::File::open(&file.path)?;
    let mut last = [0];
    opened.seek(SeekFrom::End(-1))?;
    opened.read_exact(&mut last)?;
    Ok(file.name.ends_with(".obo") && last != *b"\n")
}

impl Parsed {
    /// Reads a file, and makes sure that it is whole and the source's.
    pub fn from_file(source: Source, file: InputFile, sha256: &str, progress: &Progress) -> anyhow::Result<Parsed> {
        let mut records = Vec::new();
        let mut is_recognised = false;
        let files = std::slice::from_ref(&file);
        let report = read_vocabulary(files, &VocabularyOptions::default(), &Limits::default(), &mut |record| {
            is_recognised |= source.is_shown_by(&record);
            postcard::to_io(&record, &mut records).expect("a record can be written to memory");
            if progress.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        progress.check()?;
        let report = report?;
        ensure!(is_recognised, "{} is not laid out as this release of layterm expects", file.name);
        ensure!(!ends_in_mid_line(&file)?, "{} is cut short", file.name);
        let header = Header {
            stamp: stamp(sha256),
            release: report.release,
            skipped: report.skipped,
            records_hash: xxh3_64(&records),
        };
        Ok(Parsed { header, records })
    }

    /// None if it is missing, damaged or out of date.
    pub fn open(path: &Path, sha256: &str) -> Option<Parsed> {
        let mut bytes = std::fs::read(path).ok()?;
        let (header, records): (Header, _) = postcard::take_from_bytes(&bytes).ok()?;
        let is_sound = header.stamp == stamp(sha256) && header.records_hash == xxh3_64(records);
        let header_length = bytes.len() - records.len();
        bytes.drain(..header_length);
        is_sound.then_some(Parsed { header, records: bytes })
    }

    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        save(path, |file| {
            file.write_all(&postcard::to_stdvec(&self.header)?)?;
            Ok(file.write_all(&self.records)?)
        })
    }

    pub fn release(&self) -> Option<&str> {
        self.header.release.as_deref()
    }

    /// Gives each record to `sink`, and returns what was left out of the file.
    pub fn replay(self, sink: &mut dyn FnMut(Record) -> ControlFlow<()>) -> Result<Vec<Skipped>, InputError> {
        let mut rest = &self.records[..];
        while !rest.is_empty() {
            let record;
            (record, rest) =
                postcard::take_from_bytes(rest).map_err(|error| InputError::Io(std::io::Error::other(error)))?;
            sink(record).continue_value().ok_or(InputError::Stopped)?;
        }
        Ok(self.header.skipped)
    }
}
