//! The limits on files, and the errors that name them.

use std::cell::Cell;
use std::io::{self, Read};

use super::{InputError, Result};

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

const DEFAULT: Limits = Limits {
    max_upload_bytes: 4 * GIB,
    max_unpacked_bytes: 16 * GIB,
    max_compression_ratio: 200,
    compression_grace_bytes: 64 * MIB,
    max_workbook_bytes: 200 * MIB,
    max_document_bytes: 4 * MIB,
    max_json_depth: 64,
};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "file_limits")]
pub struct Limits {
    /// Largest upload, in bytes
    #[arg(long, env = "LAYTERM_MAX_UPLOAD_BYTES", default_value_t = DEFAULT.max_upload_bytes)]
    pub max_upload_bytes: u64,
    /// Largest upload after decompression, in bytes
    #[arg(long, env = "LAYTERM_MAX_UNPACKED_BYTES", default_value_t = DEFAULT.max_unpacked_bytes)]
    pub max_unpacked_bytes: u64,
    /// How many times its own size an upload may unpack to
    #[arg(long, env = "LAYTERM_MAX_COMPRESSION_RATIO", default_value_t = DEFAULT.max_compression_ratio)]
    pub max_compression_ratio: u64,
    /// Bytes that may be unpacked before the compression ratio counts
    #[arg(long, env = "LAYTERM_COMPRESSION_GRACE_BYTES", default_value_t = DEFAULT.compression_grace_bytes)]
    pub compression_grace_bytes: u64,
    /// Largest xlsx workbook after decompression, in bytes
    #[arg(long, env = "LAYTERM_MAX_WORKBOOK_BYTES", default_value_t = DEFAULT.max_workbook_bytes)]
    pub max_workbook_bytes: u64,
    /// Largest document, line or row, in bytes
    #[arg(long, env = "LAYTERM_MAX_DOCUMENT_BYTES", default_value_t = DEFAULT.max_document_bytes)]
    pub max_document_bytes: u64,
    /// Deepest nesting of JSON arrays and objects, at most 126
    #[arg(long, env = "LAYTERM_MAX_JSON_DEPTH", default_value_t = DEFAULT.max_json_depth)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=126))] // serde_json stops at 128 by itself
    pub max_json_depth: u64,
}

impl Default for Limits {
    fn default() -> Self {
        DEFAULT
    }
}

impl Limits {
    pub(super) fn check_document(&self, bytes: usize, line: u64) -> Result<()> {
        check(bytes as u64, self.max_document_bytes, "max_document_bytes", |most| {
            format!("the document or row at line {line} is longer than {most} bytes; split it")
        })
    }

    pub(super) fn check_workbook(&self, bytes: u64) -> Result<()> {
        check(bytes, self.max_workbook_bytes, "max_workbook_bytes", |most| {
            format!("the workbook unpacks to more than {most} bytes; save it as CSV")
        })
    }

    pub(super) fn check_counted(&self, bytes: u64) -> Result<()> {
        check(bytes, self.max_unpacked_bytes, "max_unpacked_bytes", |most| {
            format!("the counts stand for a log of more than {most} bytes; weigh by a smaller column")
        })
    }

    pub(super) fn check_json_depth(&self, depth: u64, line: u64) -> Result<()> {
        check(depth, self.max_json_depth, "max_json_depth", |most| {
            format!("the JSON at line {line} is nested more than {most} levels deep; flatten it")
        })
    }
}

fn check(value: u64, most: u64, limit: &str, problem: impl FnOnce(u64) -> String) -> Result<()> {
    if value <= most {
        return Ok(());
    }
    Err(InputError::TooLarge(format!("{}, or raise {limit} (LAYTERM_{})", problem(most), limit.to_uppercase())))
}

/// Counts what one upload really unpacks to, since the sizes that an archive declares may be false.
pub(super) struct Budget<'a> {
    pub limits: &'a Limits,
    packed: u64,
    unpacked: Cell<u64>,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &'a Limits, packed: u64) -> Self {
        Self { limits, packed: packed.max(1), unpacked: Cell::new(0) }
    }

    pub fn spend(&self, bytes: usize) -> Result<()> {
        let unpacked = self.unpacked.get() + bytes as u64;
        self.unpacked.set(unpacked);
        check(unpacked, self.limits.max_unpacked_bytes, "max_unpacked_bytes", |most| {
            format!("the upload unpacks to more than {most} bytes; split it")
        })?;
        if unpacked <= self.limits.compression_grace_bytes {
            return Ok(());
        }
        check(unpacked.div_ceil(self.packed), self.limits.max_compression_ratio, "max_compression_ratio", |most| {
            format!("the compression ratio is above {most}:1; send the file uncompressed")
        })
    }

    pub fn meter<R: Read>(&'a self, reader: R) -> Metered<'a, R> {
        Metered { reader, budget: self }
    }
}

pub(super) struct Metered<'a, R> {
    reader: R,
    budget: &'a Budget<'a>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.budget.spend(count).map_err(io::Error::other)?;
        Ok(count)
    }
}
