//! The entries of a vocabulary.

mod athena;
mod cells;
mod chv;
pub(super) mod meddra;
mod mesh;
mod obo;
mod rrf;
mod rxnorm;
pub(super) mod snomed;
mod table;

use std::ops::ControlFlow;

use super::error::stop_if_asked;
use super::format::Format;
use super::unpack::{Consumer, Content, unpack};
use super::{InputError, InputFile, Limits, Report, Result, Skips, blank_nuls};
use crate::vocabulary::{Entry, Errata, FactKind, Record, Relation, SemanticGroup};

const NO_TERM: &str = "no term";
const MAX_CUI_BYTES: usize = 200;
/// Some formats can only be understood whole. This keeps their memory bounded.
const MAX_HELD_BYTES: usize = 1 << 30;

#[derive(Clone, Debug, Default)]
pub struct VocabularyOptions {
    /// Keep only the rows of these sources of the UMLS (SAB) or of Athena, such as `CHV`. Empty keeps all.
    pub sources: Vec<String>,
    /// Take the CHV as it is, without our corrections.
    pub without_errata: bool,
}

/// Gives each record of `files` to `sink`.
pub fn read_vocabulary(
    files: &[InputFile],
    options: &VocabularyOptions,
    limits: &Limits,
    sink: &mut dyn FnMut(Record) -> ControlFlow<()>,
) -> Result<Report> {
    let errata = (!options.without_errata).then(Errata::shipped);
    let mut reader = VocabularyReader {
        output: Output { sink, errata, has_entries: false, has_types: false, held_bytes: 0, release: None },
        sources: rrf::SourceFilter::new(&options.sources),
        releases: Releases::default(),
    };
    let mut skips = unpack(files, limits, &mut reader)?;
    let VocabularyReader { mut output, sources, releases } = reader;
    sources.check()?;
    // What follows is of no one file.
    skips.enter("");
    releases.rxnorm.finish(&mut output, &mut skips)?;
    releases.snomed.finish(&mut output, &mut skips)?;
    releases.meddra.finish(&mut output, &mut skips)?;
    releases.athena.finish(&mut output, &mut skips)?;
    for correction in output.errata.take().map(Errata::finish).unwrap_or_default() {
        output.record(correction)?;
    }
    match output {
        Output { has_entries: true, release, .. } => {
            Ok(Report { skipped: skips.tallies, release, ..Report::default() })
        }
        Output { has_types: true, .. } if !sources.saw_rows() => Err(InputError::Unreadable(
            "MRSTY.RRF holds only semantic types; send it together with MRCONSO.RRF, which holds the terms".to_owned(),
        )),
        _ => Err(skips.nothing_usable("term", VocabularyReader::ACCEPTED)),
    }
}

/// For each kind of release, how the names of the files that we read start. The first shows that it is that kind.
const RELEASES: [&str; 5] = [
    "mrconso.rrf mrsty.rrf",
    "rxnconso.rrf rxnrel.rrf readme_full_",
    "sct2_description_snapshot sct2_concept_snapshot sct2_relationship_snapshot der2_crefset_languagesnapshot",
    "llt.asc pt.asc",
    "concept.csv concept_synonym.csv",
];

/// The readers of formats in which several files speak of one concept.
#[derive(Default)]
struct Releases {
    rxnorm: rxnorm::RxNorm,
    snomed: snomed::Snomed,
    meddra: meddra::Meddra,
    athena: athena::Athena,
}

struct VocabularyReader<'a> {
    output: Output<'a>,
    sources: rrf::SourceFilter<'a>,
    releases: Releases,
}

impl Consumer for VocabularyReader<'_> {
    const ACCEPTED: &'static str = "a vocabulary is the CHV flat file, UMLS MRCONSO.RRF with MRSTY.RRF, OBO, \
        RxNorm, MeSH's descriptors in XML, SNOMED CT's RF2, MedDRA's llt.asc with pt.asc, Athena's CONCEPT.csv, \
        a CSV, TSV or xlsx table with a `term` column, or a list of terms, and may be packed with gzip, zstd or zip";

    fn choose(members: &mut Vec<(usize, String)>) -> Result<()> {
        members.iter().try_for_each(|(_, name)| rrf::refuse_full_release(name))?;
        // The CHV comes with its manuals, and a UMLS release with tens of gigabytes of other files.
        members.retain(|(_, name)| !name.ends_with(".pdf") && !name.ends_with(".rtf"));
        let is_present = |file: &str| members.iter().any(|(_, name)| name.starts_with(file));
        if let Some(files) = RELEASES.into_iter().find(|files| files.split(' ').take(1).any(is_present)) {
            members.retain(|(_, name)| files.split(' ').any(|file| name.starts_with(file)));
        }
        Ok(())
    }

    fn read(&mut self, name: &str, content: Content<'_>, skips: &mut Skips) -> Result<()> {
        let VocabularyReader { output, sources, releases } = self;
        let text = match content {
            Content::Workbook(mut workbook) => return workbook.read(&mut table::TermTable::new(output), skips),
            Content::Text(text) => text,
        };
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_lowercase();
        rrf::refuse_full_release(&file_name)?;
        if let Some(release) = rxnorm::release(&file_name) {
            output.release = Some(release);
            return Ok(());
        }
        match Format::of(&text, name) {
            Format::Chv => {
                output.release = chv::release(&file_name);
                chv::read_terms(text, None, output, skips)
            }
            Format::QuotedChv(delimiter) => chv::read_terms(text, Some(delimiter), output, skips),
            Format::ChvExclusions => chv::read_exclusions(text, output, skips),
            Format::ChvNgrams => Ok(()),
            Format::Mrconso => rrf::read_concepts(text, sources, output, skips),
            Format::Mrsty => rrf::read_semantic_types(text, output, skips),
            Format::Rxnconso => releases.rxnorm.read_names(text, output, skips),
            Format::Rxnrel => releases.rxnorm.read_relations(text, output, skips),
            Format::Rf2(file) => releases.snomed.read(file, text, output, skips),
            Format::Meddra => releases.meddra.read(text, output, skips),
            Format::AthenaConcepts => releases.athena.read_concepts(text, sources, output, skips),
            Format::AthenaSynonyms => releases.athena.read_synonyms(text, output, skips),
            Format::Unused => {
                skips.whole("a file of the UMLS, RxNorm, SNOMED CT or MedDRA of a kind that is not used");
                Ok(())
            }
            Format::Mesh => mesh::read(text, output, skips),
            Format::Obo => obo::read(text, output, skips),
            Format::TableOrLines => table::read(text, name, output, skips),
            Format::Json | Format::JsonLines => {
                Err(InputError::wrong_kind("a corpus or other data in JSON", Self::ACCEPTED))
            }
        }
    }
}

struct Output<'a> {
    sink: &'a mut dyn FnMut(Record) -> ControlFlow<()>,
    errata: Option<Errata<'static>>,
    has_entries: bool,
    has_types: bool,
    held_bytes: usize,
    release: Option<String>,
}

impl Output<'_> {
    /// Counts what a reader keeps in memory until the end.
    fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held_bytes += bytes;
        if self.held_bytes <= MAX_HELD_BYTES {
            return Ok(());
        }
        Err(InputError::TooLarge(
            "a vocabulary in this format may have at most 1 GiB of names; send a part of it".to_owned(),
        ))
    }

    fn fact(&mut self, cui: &str, kind: FactKind, value: &str) -> Result<()> {
        self.record(Record::fact(cui, kind, value))
    }

    fn group(&mut self, cui: &str, group: Option<SemanticGroup>) -> Result<()> {
        group.map_or(Ok(()), |group| self.fact(cui, FactKind::Group, group.into()))
    }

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
            Record::StopConcept { cui, name: term }
            | Record::WrongMapping { cui, term }
            | Record::Fact { cui, value: term, .. } => [cui, term].into_iter().for_each(blank_nuls),
        }
        if let (Some(errata), Record::Entry(entry)) = (&mut self.errata, &record) {
            errata.see(entry);
        }
        stop_if_asked((self.sink)(record))
    }
}

/// A term of a concept, given that concept's professional and consumer name.
fn named_entry(source: &str, cui: &str, term: &str, [name, consumer_name]: [&str; 2]) -> Entry {
    Entry {
        cui: cui.to_owned(),
        term: term.to_owned(),
        name: name.to_owned(),
        consumer_name: consumer_name.to_owned(),
        consumer_preferred: term == consumer_name,
        professional_preferred: term == name,
        source: source.to_owned(),
        ..Entry::default()
    }
}

/// A spreadsheet may have given it a decimal comma. The CHV writes an unknown one as -1 or \N.
fn familiarity(written: &str) -> Option<f32> {
    written.replace(',', ".").parse().ok().filter(|score: &f32| score.is_finite() && *score >= 0.0)
}

fn first_filled<'a>(choices: &[&'a str]) -> &'a str {
    choices.iter().copied().find(|choice| !choice.is_empty()).unwrap_or_default()
}
