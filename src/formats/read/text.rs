//! Bytes as UTF-8 text, and text as numbered lines.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Limits, Result, Skips};

pub(super) const SAMPLE_BYTES: usize = 64 << 10;
/// English has few characters beyond ASCII, so it takes a long sample to find several.
const ENCODING_SAMPLE_BYTES: usize = 1 << 20;
pub(super) const NOT_UTF8: &str = "not valid UTF-8, unlike the rest of the file";

pub(super) type Bytes<'a> = Box<dyn Read + 'a>;

/// The start of a stream, and the whole stream again.
pub(super) fn peek(most: usize, mut bytes: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>)> {
    let mut head = Vec::new();
    bytes.by_ref().take(most as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(bytes))))
}

pub(super) struct Text<'a> {
    /// The start of the text, from which its form is told. It ends with a whole line if it holds one.
    pub head: String,
    pub reader: BufReader<Bytes<'a>>,
    pub limits: &'a Limits,
}

impl<'a> Text<'a> {
    pub fn decode(bytes: Bytes<'a>, limits: &'a Limits) -> Result<Self> {
        let (mut head, bytes) = peek(SAMPLE_BYTES, Box::new(Decoder { bytes, all_ascii: true }))?;
        if let (SAMPLE_BYTES, Some(end)) = (head.len(), memchr::memrchr2(b'\n', b'\r', &head)) {
            head.truncate(end + 1);
        }
        let head = String::from_utf8_lossy(&head).replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { head, reader: BufReader::with_capacity(SAMPLE_BYTES, bytes), limits })
    }

    pub fn head_lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.head.lines().filter(|line| !line.trim().is_empty() && !is_fence(line))
    }

    /// Visits each line with its number, blank ones too. A line ends with LF, CRLF or CR.
    pub fn for_each_line(
        mut self,
        skips: &mut Skips,
        mut visit: impl FnMut(&str, u64, &mut Skips) -> Result<()>,
    ) -> Result<()> {
        let mut line = Vec::new();
        let mut number = 1;
        while self.read_line(&mut line, number)? {
            match str::from_utf8(&line) {
                Ok(line) if is_fence(line) => visit("", number, skips)?,
                // Files that were joined end to end have byte-order marks in the middle.
                Ok(line) => visit(line.trim_start_matches('\u{feff}'), number, skips)?,
                Err(_) => skips.row(NOT_UTF8, number),
            }
            number += 1;
        }
        Ok(())
    }

    /// Visits each line that is not blank. One for which `visit` gives `None` is counted as `malformed`.
    pub fn for_each_record(
        self,
        skips: &mut Skips,
        malformed: &'static str,
        mut visit: impl FnMut(&str, u64, &mut Skips) -> Option<Result<()>>,
    ) -> Result<()> {
        self.for_each_line(skips, |line, number, skips| {
            if line.trim().is_empty() {
                return Ok(());
            }
            visit(line, number, skips).unwrap_or_else(|| {
                skips.row(malformed, number);
                Ok(())
            })
        })
    }

    fn read_line(&mut self, line: &mut Vec<u8>, number: u64) -> Result<bool> {
        line.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!line.is_empty());
            }
            let length = memchr::memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
            self.limits.check_document(line.len() + length, number)?;
            line.extend_from_slice(&buffer[..length]);
            let ending = buffer.get(length).copied();
            self.reader.consume(length + usize::from(ending.is_some()));
            if ending == Some(b'\r') && self.reader.fill_buf()?.starts_with(b"\n") {
                self.reader.consume(1);
            }
            if ending.is_some() {
                return Ok(true);
            }
        }
    }
}

/// The Markdown line above or below data that was copied from a page or a chat.
pub(super) fn is_fence(line: &str) -> bool {
    line.strip_prefix("```").is_some_and(|rest| rest.trim_matches(['`', ' ']).chars().all(|c| c.is_ascii_lowercase()))
}

/// Asks for the encoding at the first byte that is not ASCII, since megabytes of English may come before it.
struct Decoder<'a> {
    bytes: Bytes<'a>,
    all_ascii: bool,
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if !self.all_ascii || buffer[..count].is_ascii() {
            return Ok(count);
        }
        self.all_ascii = false;
        // The sample starts a few letters early: the detector judges a byte by its neighbours.
        let passed = Encoding::ascii_valid_up_to(&buffer[..count]).saturating_sub(16);
        let rest = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        let rest = Box::new(Cursor::new(buffer[passed..count].to_vec()).chain(rest));
        let (sample, bytes) = peek(ENCODING_SAMPLE_BYTES, rest)?;
        // UTF-8 passes unchanged, so that a row with a broken character is counted and not patched.
        let encoding = Some(encoding_of(&sample)).filter(|&encoding| encoding != UTF_8);
        let mut builder = DecodeReaderBytesBuilder::new();
        self.bytes = Box::new(builder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(bytes));
        if passed > 0 { Ok(passed) } else { self.bytes.read(buffer) }
    }
}

fn encoding_of(sample: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(sample) {
        return encoding;
    }
    // The detector rules UTF-8 out at one broken byte. Other encodings form its sequences only by rare chance.
    let sound: usize =
        sample.utf8_chunks().map(|chunk| chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count()).sum();
    if sound >= sample.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[..sample.len().min(SAMPLE_BYTES)], sample.len() < SAMPLE_BYTES);
    // The domain of an English-speaking country makes Windows-1252 win a close call.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// Postgres refuses NUL characters. A space keeps the words on either side apart.
pub(super) fn blank_nuls(text: &mut String) {
    if memchr::memchr(0, text.as_bytes()).is_some() {
        *text = text.trim_end_matches('\0').replace('\0', " ");
    }
}

/// A name from a file, made short and safe enough to show and to store.
pub(super) fn printable(name: &str) -> String {
    name.chars().take(120).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
