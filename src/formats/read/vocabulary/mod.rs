//! The entries of a vocabulary.

mod chv;
mod obo;
mod rrf;
mod table;

use std::ops::ControlFlow;

use super::error::{InputError, Result, stop_if_asked};
use super::format::{Format, unquote};
use super::report::Skips;
use super::text::blank_nuls;
use super::unpack::{Consumer, Content, unpack};
use super::{InputFile, Limits, Report};
use crate::vocabulary::{Entry, Record, Relation};

const NO_TERM: &str = "no term";
const MAX_CUI_BYTES: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct VocabularyOptions {
    /// Keep only the RRF rows of these sources (SAB), such as `CHV`. Empty keeps all.
    pub sources: Vec<String>,
}

/// Gives each record of `files` to `sink`.
pub fn read_vocabulary(
    files: &[InputFile],
    options: &VocabularyOptions,
    limits: &Limits,
    sink: &mut dyn FnMut(Record) -> ControlFlow<()>,
) -> Result<Report> {
    let output = Output { sink, has_entries: false, has_types: false };
    let mut vocabulary = VocabularyReader { output, sources: rrf::SourceFilter::new(&options.sources) };
    let skips = unpack(files, limits, &mut vocabulary)?;
    vocabulary.sources.check()?;
    match vocabulary.output {
        Output { has_entries: true, .. } => Ok(Report { skipped: skips.finish(), ..Report::default() }),
        Output { has_types: true, .. } if !vocabulary.sources.saw_rows() => Err(InputError::Unreadable(
            "MRSTY.RRF holds only semantic types; send it together with MRCONSO.RRF, which holds the terms".to_owned(),
        )),
        _ => Err(skips.nothing_usable("term", VocabularyReader::ACCEPTED)),
    }
}

struct VocabularyReader<'a> {
    output: Output<'a>,
    sources: rrf::SourceFilter<'a>,
}

impl Consumer for VocabularyReader<'_> {
    const ACCEPTED: &'static str = "a vocabulary is the CHV flat file, UMLS MRCONSO.RRF with MRSTY.RRF, OBO, \
        a CSV, TSV or xlsx table with a `term` column, or a list of terms, and may be gzipped or in a zip";

    fn choose(members: &mut Vec<(usize, String)>) {
        // The CHV comes with its manuals, and a UMLS release with tens of gigabytes of other files.
        members.retain(|(_, name)| !name.ends_with(".pdf") && !name.ends_with(".rtf"));
        if members.iter().any(|(_, name)| name.starts_with("mrconso.rrf")) {
            members.retain(|(_, name)| name.starts_with("mrconso.rrf") || name.starts_with("mrsty.rrf"));
        }
    }

    fn read(&mut self, name: &str, content: Content<'_>, skips: &mut Skips) -> Result<()> {
        let output = &mut self.output;
        let text = match content {
            Content::Workbook(mut workbook) => return workbook.read(&mut table::TermTable::new(output), skips),
            Content::Text(text) => text,
        };
        match Format::of(&text, name) {
            Format::Chv => chv::read_terms(text, output, skips),
            Format::QuotedChv(delimiter) => {
                chv::read_terms(text.map_lines(move |line| unquote(line, delimiter)), output, skips)
            }
            Format::ChvStopConcepts => chv::read_stop_concepts(text, output, skips),
            Format::ChvWrongMappings => chv::read_wrong_mappings(text, output, skips),
            Format::ChvNgrams => Ok(()),
            Format::Mrconso => rrf::read_concepts(text, &mut self.sources, output, skips),
            Format::Mrsty => rrf::read_semantic_types(text, output, skips),
            Format::OtherRrf => {
                skips.whole("an RRF file that is not laid out as MRCONSO.RRF or MRSTY.RRF");
                Ok(())
            }
            Format::Obo => obo::read(text, output, skips),
            Format::TableOrLines => table::read(text, name, output, skips),
            Format::Json | Format::JsonLines => Err(InputError::wrong_kind("a corpus in JSON", Self::ACCEPTED)),
        }
    }
}

struct Output<'a> {
    sink: &'a mut dyn FnMut(Record) -> ControlFlow<()>,
    has_entries: bool,
    has_types: bool,
}

impl Output<'_> {
    fn entry(&mut self, entry: Entry, line: u64, skips: &mut Skips) -> Result<()> {
        if entry.term.chars().all(|letter| letter.is_whitespace() || letter == '\0') {
            skips.row(NO_TERM, line);
            return Ok(());
        }
        if entry.cui.len() > MAX_CUI_BYTES {
            skips.row("a concept's identifier of over 200 bytes", line);
            return Ok(());
        }
        self.record(Record::Entry(entry))
    }

    fn record(&mut self, mut record: Record) -> Result<()> {
        match &mut record {
            Record::Entry(Entry { cui, term, name, consumer_name, explanation, source, chv_columns, .. }) => {
                self.has_entries = true;
                [cui, term, name, consumer_name, explanation, source]
                    .into_iter()
                    .chain(chv_columns)
                    .for_each(blank_nuls);
            }
            Record::SemanticType { cui, tui, name } => {
                self.has_types = true;
                [cui, tui, name].into_iter().for_each(blank_nuls);
            }
            Record::StopConcept { cui, name: term } | Record::WrongMapping { cui, term } => {
                [cui, term].into_iter().for_each(blank_nuls)
            }
        }
        stop_if_asked((self.sink)(record))
    }
}

fn first_filled<'a>(choices: &[&'a str]) -> &'a str {
    choices.iter().copied().find(|choice| !choice.is_empty()).unwrap_or_default()
}
