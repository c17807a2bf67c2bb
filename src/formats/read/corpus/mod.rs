//! The documents of a corpus.

mod fields;
mod json;
mod names;
mod plain;
mod records;
mod table;
mod values;

use std::ops::ControlFlow;

use super::format::Format;
use super::table::{is_name, read_delimited};
use super::unpack::{Consumer, Content, unpack};
use super::{InputError, InputFile, Limits, Report, Result, Skips};
use fields::Fields;
use records::Record;
use table::DocumentTable;

/// Fields that are not named are found by what they hold, and by their usual names.
#[derive(Clone, Debug, Default)]
pub struct CorpusOptions {
    pub text_fields: Vec<String>,
    pub author_field: Option<String>,
    pub time_field: Option<String>,
    /// It says how many times each query was made. It is never guessed.
    pub count_field: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub text: String,
    pub author: Option<String>,
    /// Unix seconds.
    pub time: Option<i64>,
    pub count: Option<u32>,
}

/// Gives each document of `files` to `sink`.
pub fn read_corpus(
    files: &[InputFile],
    options: &CorpusOptions,
    limits: &Limits,
    sink: &mut dyn FnMut(Document) -> ControlFlow<()>,
) -> Result<Report> {
    let mut corpus = CorpusReader {
        fields: Fields::new(options),
        limits,
        sink,
        waiting: Vec::new(),
        waiting_bytes: 0,
        counted_bytes: 0,
        documents: 0,
        last_row: String::new(),
        report: Report::default(),
    };
    let skips = unpack(files, limits, &mut corpus)?;
    if corpus.documents == 0 {
        return Err(skips.nothing_usable("document", CorpusReader::ACCEPTED));
    }
    Ok(Report { skipped: skips.tallies, ..corpus.report })
}

struct CorpusReader<'a> {
    fields: Fields<'a>,
    limits: &'a Limits,
    sink: &'a mut dyn FnMut(Document) -> ControlFlow<()>,
    waiting: Vec<Record>,
    waiting_bytes: usize,
    /// The size of the log that the counts so far stand for.
    counted_bytes: u64,
    documents: u64,
    last_row: String,
    report: Report,
}

impl CorpusReader<'_> {
    /// Refuses a single column whose first line names it as authors or times.
    fn check_lone_column(&self, first: Option<&str>) -> Result<()> {
        match first.map(str::trim).filter(|first| is_name(first) && is_usual_column(first) && !is_text_column(first)) {
            Some(name) => Err(self.fields.options.unclear_text(&[name.to_owned()])),
            None => Ok(()),
        }
    }
}

impl Consumer for CorpusReader<'_> {
    const ACCEPTED: &'static str =
        "a corpus is JSON Lines, JSON, CSV, TSV, xlsx or plain text, and may be packed with gzip, zstd or zip";

    fn read(&mut self, name: &str, content: Content<'_>, skips: &mut Skips) -> Result<()> {
        match content {
            Content::Workbook(mut workbook) => workbook.read(&mut DocumentTable::new(self), skips)?,
            Content::Text(text) => match Format::of(&text, name) {
                Format::JsonLines => json::read_lines(text, self, skips)?,
                Format::Json => json::read_stream(text, self, skips)?,
                Format::TableOrLines => {
                    let lines = read_delimited(text, name, &mut DocumentTable::new(self), skips)?;
                    lines.map_or(Ok(()), |lines| plain::read(lines, self, skips))?;
                }
                Format::Mesh => return Err(InputError::wrong_kind("a vocabulary in XML", Self::ACCEPTED)),
                _ => return Err(InputError::wrong_kind("a vocabulary", Self::ACCEPTED)),
            },
        }
        self.end_file(skips)
    }
}

/// Whether a column of this name would be read as a document's text.
pub(super) fn is_text_column(name: &str) -> bool {
    CorpusOptions::default().roles(name).text.is_some()
}

/// Whether a column of this name would be read at all.
pub(super) fn is_usual_column(name: &str) -> bool {
    CorpusOptions::default().roles(name).any()
}
