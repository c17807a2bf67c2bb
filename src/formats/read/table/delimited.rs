//! The rows of CSV and TSV text.
//!
//! The `csv` crate never refuses its input: a quote that is not closed swallows the rows after it. So each row is
//! compared with the bytes that it came from.

use std::io::{self, Read, Seek, SeekFrom};

use csv::{ByteRecord, Position, ReaderBuilder};

use super::Row;
use crate::formats::read::text::{NOT_UTF8, is_fence};
use crate::formats::read::{InputError, Limits, Result, Skips};

/// For a table of one column. This byte is never part of UTF-8.
pub(super) const NO_DELIMITER: u8 = 0xff;

/// Visits the rows that are neither empty nor a code fence.
pub(super) fn for_each_row(
    source: impl Read,
    delimiter: u8,
    limits: &Limits,
    skips: &mut Skips,
    visit: &mut dyn FnMut(Row, &mut Skips) -> Result<()>,
) -> Result<()> {
    let tape = Tape { source, kept: Vec::new(), offset: 0, row_start: 0, cursor: 0, most: limits.max_document_bytes };
    let mut reader = ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(tape);
    let mut record = ByteRecord::new();
    let mut lines = LineCounter { line: 1, after_cr: false };
    while reader.read_byte_record(&mut record).map_err(from_csv)? {
        let taken = reader.get_ref().row_until(reader.position().byte());
        let blank = taken.iter().take_while(|byte| is_break(byte)).count();
        let line = lines.pass(&taken[..blank]);
        let raw = &taken[blank..];
        let sound = is_written_as(&record, raw);
        let length = if sound { raw.len() } else { raw.iter().position(is_break).unwrap_or(raw.len()) };
        if sound || !starts_with_rows(raw, delimiter) {
            limits.check_document(taken.len().saturating_sub("\r\n".len()), line)?;
        }
        // Quotes that are not CSV's are data, and such a row ends with its line.
        let cells =
            if sound { to_cells(record.iter()) } else { to_cells(raw[..length].split(|&byte| byte == delimiter)) };
        // TSV is often written without quoting. In CSV, a lone quote means that the row is broken.
        let unclosed = !sound && b",;".contains(&delimiter) && count_quotes(&raw[..length]) % 2 == 1;
        lines.pass(&raw[..length]);
        let next_row = reader.get_mut().advance(blank + length);
        if !sound {
            let mut position = Position::new();
            position.set_byte(next_row);
            reader.seek_raw(SeekFrom::Start(next_row), position).map_err(from_csv)?;
        }
        match cells.map(|cells| Row { line, cells }) {
            _ if unclosed => skips.row("a quote that is never closed", line),
            Some(row) if row.filled().all(is_fence) => {}
            Some(row) => visit(row, skips)?,
            None => skips.row(NOT_UTF8, line),
        }
    }
    limits.check_document(reader.get_ref().unfinished(), lines.line)
}

fn to_cells<'a>(fields: impl Iterator<Item = &'a [u8]>) -> Option<Vec<String>> {
    fields.map(|field| str::from_utf8(field).ok().map(str::to_owned)).collect()
}

fn count_quotes(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'"', bytes).count()
}

fn is_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Whether each quoted field of `raw` is closed just where the parser ended it.
fn is_written_as(record: &ByteRecord, mut raw: &[u8]) -> bool {
    record.iter().all(|field| {
        let quoted = raw.starts_with(b"\"");
        let length = field.len() + if quoted { 2 + count_quotes(field) } else { 0 };
        let Some(written) = raw.get(..length) else { return false };
        raw = raw.get(length + 1..).unwrap_or_default();
        !quoted || written.ends_with(b"\"")
    })
}

/// Tells rows that a stray quote swallowed from the lines of one overlong cell.
fn starts_with_rows(raw: &[u8], delimiter: u8) -> bool {
    let lines = raw.split(is_break).filter(|line| !line.is_empty());
    let widths: Vec<_> = lines.take(4).map(|line| memchr::memchr_iter(delimiter, line).count()).collect();
    widths.len() == 4 && widths[1..].iter().all(|&width| width > 0 && width == widths[1])
}

fn from_csv(error: csv::Error) -> InputError {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        _ => InputError::Unreadable("the table cannot be parsed; save it again as CSV".to_owned()),
    }
}

struct LineCounter {
    line: u64,
    after_cr: bool,
}

impl LineCounter {
    fn pass(&mut self, bytes: &[u8]) -> u64 {
        for index in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let after_cr = if index == 0 { self.after_cr } else { bytes[index - 1] == b'\r' };
            self.line += u64::from(bytes[index] == b'\r' || !after_cr);
        }
        self.after_cr = bytes.last().map_or(self.after_cr, |&byte| byte == b'\r');
        self.line
    }
}

/// Keeps the bytes of the current row, so that they can be examined and read again. It feigns the end of the file
/// when a row outgrows the limit.
struct Tape<R> {
    source: R,
    kept: Vec<u8>,
    /// Where in the file `kept` starts.
    offset: u64,
    row_start: usize,
    cursor: usize,
    most: u64,
}

impl<R> Tape<R> {
    fn row_until(&self, end: u64) -> &[u8] {
        &self.kept[self.row_start..(end - self.offset) as usize]
    }

    /// Moves to the next row, and gives its place in the file.
    fn advance(&mut self, length: usize) -> u64 {
        self.row_start += length;
        self.offset + self.row_start as u64
    }

    fn unfinished(&self) -> usize {
        self.cursor - self.row_start
    }
}

impl<R: Read> Read for Tape<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.cursor == self.kept.len() && self.unfinished() as u64 <= self.most.saturating_add(2) {
            self.kept.drain(..self.row_start);
            self.offset += self.row_start as u64;
            self.cursor -= std::mem::take(&mut self.row_start);
            self.source.by_ref().take(buffer.len() as u64).read_to_end(&mut self.kept)?;
        }
        let count = (&self.kept[self.cursor..]).read(buffer)?;
        self.cursor += count;
        Ok(count)
    }
}

impl<R> Seek for Tape<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Start(place) = to else { return Err(io::ErrorKind::Unsupported.into()) };
        self.cursor = (place - self.offset) as usize;
        Ok(place)
    }
}
