//! The documents of a corpus.

mod fields;
mod json;
mod plain;
mod table;
mod time;

use std::ops::ControlFlow;

use super::error::{InputError, Result, stop_if_asked};
use super::format::Format;
use super::report::Skips;
use super::table::{is_name, read_delimited};
use super::text::blank_nuls;
use super::unpack::{Consumer, Content, unpack};
use super::{InputFile, Limits, Report};
use fields::{Draft, Fields};
use table::DocumentTable;

const NO_TEXT: &str = "no text";
const UNCLEAR_TIME: &str = "only the time, which is unclear; write it as 2024-01-31T09:30:00Z or in Unix seconds";

/// Fields that are not named are found by their usual names.
#[derive(Clone, Debug, Default)]
pub struct CorpusOptions {
    pub text_fields: Vec<String>,
    pub author_field: Option<String>,
    pub time_field: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub text: String,
    pub author: Option<String>,
    /// Unix seconds.
    pub time: Option<i64>,
}

/// Gives each document of `files` to `sink`.
pub fn read_corpus(
    files: &[InputFile],
    options: &CorpusOptions,
    limits: &Limits,
    sink: &mut dyn FnMut(Document) -> ControlFlow<()>,
) -> Result<Report> {
    let mut corpus = CorpusReader { fields: Fields::new(options), limits, sink, found_any: false };
    let skips = unpack(files, limits, &mut corpus)?;
    if !corpus.found_any {
        return Err(skips.nothing_usable("document", CorpusReader::ACCEPTED));
    }
    Ok(Report { skipped: skips.finish(), ..corpus.fields.used })
}

struct CorpusReader<'a> {
    fields: Fields<'a>,
    limits: &'a Limits,
    sink: &'a mut dyn FnMut(Document) -> ControlFlow<()>,
    found_any: bool,
}

impl CorpusReader<'_> {
    /// Refuses a single column whose first line names it as authors or times.
    fn check_lone_column(&self, first: Option<&str>) -> Result<()> {
        match first.map(str::trim).filter(|first| is_name(first) && is_usual_column(first) && !is_text_column(first)) {
            Some(name) => Err(self.fields.unclear_text(&[name.to_owned()])),
            None => Ok(()),
        }
    }

    fn emit(&mut self, draft: Draft, skips: &mut Skips) -> Result<()> {
        let line = draft.line;
        let (mut text, mut author, written_time) = draft.into_parts();
        self.limits.check_document(text.len(), line)?;
        blank_nuls(&mut text);
        author.iter_mut().for_each(blank_nuls);
        if text.trim().is_empty() {
            skips.row(NO_TEXT, line);
            return Ok(());
        }
        let time = written_time.as_deref().and_then(time::unix_seconds);
        if written_time.is_some() && time.is_none() {
            skips.row(UNCLEAR_TIME, line);
        }
        self.found_any = true;
        stop_if_asked((self.sink)(Document { text, author, time }))
    }
}

impl Consumer for CorpusReader<'_> {
    const ACCEPTED: &'static str =
        "a corpus is JSON Lines, JSON, CSV, TSV, xlsx or plain text, and may be gzipped or in a zip";

    fn read(&mut self, name: &str, content: Content<'_>, skips: &mut Skips) -> Result<()> {
        let text = match content {
            Content::Workbook(mut workbook) => return workbook.read(&mut DocumentTable::new(self), skips),
            Content::Text(text) => text,
        };
        match Format::of(&text, name) {
            Format::JsonLines => json::read_lines(text, self, skips),
            Format::Json => json::read_stream(text, self, skips),
            Format::TableOrLines => match read_delimited(text, name, &mut DocumentTable::new(self), skips)? {
                Some(lines) => plain::read(lines, self, skips),
                None => Ok(()),
            },
            _ => Err(InputError::wrong_kind("a vocabulary", Self::ACCEPTED)),
        }
    }
}

/// Whether a column of this name would be read as a document's text.
pub(super) fn is_text_column(name: &str) -> bool {
    Fields::new(&CorpusOptions::default()).roles(name).text.is_some()
}

/// Whether a column of this name would be read at all.
pub(super) fn is_usual_column(name: &str) -> bool {
    let roles = Fields::new(&CorpusOptions::default()).roles(name);
    roles.text.or(roles.author).or(roles.time).is_some()
}
