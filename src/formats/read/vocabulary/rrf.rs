//! The UMLS Metathesaurus in its Rich Release Format.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, Output, Record, named_entry};
use crate::formats::read::format::{mrconso_row, mrsty_row};
use crate::formats::read::{InputError, Result, Skips, Text, list};

/// Far more than any real concept has, or the UMLS has sources. They keep memory flat for a file that is not real.
const MAX_CONCEPT_BYTES: usize = 16 << 20;
const MAX_SOURCES: usize = 1000;

/// NLM's full release is a zip of `.nlm` archives, whose files are cut in mid-row into `MRCONSO.RRF.aa.gz` and so on.
pub(super) fn refuse_full_release(file_name: &str) -> Result<()> {
    let part = file_name.trim_end_matches(".gz").rsplit_once(".rrf.a");
    if !file_name.ends_with(".nlm") && part.is_none_or(|(_, letter)| letter.len() != 1) {
        return Ok(());
    }
    Err(InputError::wrong_kind(
        "the UMLS's Full Release, or a part of it, which is packed for MetamorphoSys",
        "download its \"Metathesaurus Full Subset\" or \"MRCONSO.RRF\" instead, or join the parts into one MRCONSO.RRF.gz",
    ))
}

pub(super) struct SourceFilter<'a> {
    wanted: &'a [String],
    seen: BTreeSet<String>,
    matched: bool,
}

impl<'a> SourceFilter<'a> {
    pub fn new(wanted: &'a [String]) -> Self {
        Self { wanted, seen: BTreeSet::new(), matched: false }
    }

    pub fn keeps(&mut self, source: &str) -> bool {
        let keeps = self.wanted.is_empty() || self.wanted.iter().any(|name| name.trim().eq_ignore_ascii_case(source));
        self.matched |= keeps;
        if !self.matched && self.seen.len() < MAX_SOURCES {
            self.seen.insert(source.chars().take(40).collect());
        }
        keeps
    }

    pub fn saw_rows(&self) -> bool {
        self.matched || !self.seen.is_empty()
    }

    pub fn check(&self) -> Result<()> {
        if self.matched || self.seen.is_empty() {
            return Ok(());
        }
        let (wanted, seen) = (list(self.wanted), list(&self.seen));
        Err(InputError::Unreadable(format!("no row is from {wanted}; choose among the file's sources: {seen}")))
    }
}

/// One row of MRCONSO.RRF.
struct Atom {
    line: u64,
    term: String,
    source: String,
    restriction: u8,
    /// The highest is the best professional name.
    rank: (bool, bool, bool, bool, bool),
    is_consumer_name: bool,
}

#[derive(Default)]
struct ConceptAtoms {
    cui: String,
    atoms: Vec<Atom>,
    bytes: usize,
}

pub(super) fn read_concepts(
    text: Text,
    sources: &mut SourceFilter,
    output: &mut Output,
    skips: &mut Skips,
) -> Result<()> {
    let mut concept = ConceptAtoms::default();
    text.for_each_record(skips, "not an MRCONSO row of 18 columns", |row, line, skips| {
        let [cui, language, status, _, form, _, preferred, _, _, _, _, source, kind, _, term, level, suppress, _] =
            mrconso_row(row)?;
        let restriction = level.parse().ok()?;
        let unwanted = [
            (!sources.keeps(source), "from a source that was not asked for"),
            (language != "ENG", "not English"),
            (!matches!(suppress, "N" | ""), "suppressed"),
            (term.trim().is_empty(), super::NO_TERM),
        ];
        if skips.row_if(unwanted, line) {
            return Some(Ok(()));
        }
        let mut flushed = Ok(());
        if cui != concept.cui || concept.bytes > MAX_CONCEPT_BYTES {
            flushed = concept.flush(output, skips);
            cui.clone_into(&mut concept.cui);
        }
        let (status, form, preferred) = (status == "P", form == "PF", preferred == "Y");
        let rank = (status && form && preferred, source != "CHV", status, form, preferred);
        let is_consumer_name = source == "CHV" && kind == "PT";
        concept.bytes += row.len();
        let (term, source) = (term.into(), source.into());
        concept.atoms.push(Atom { line, term, source, restriction, rank, is_consumer_name });
        Some(flushed)
    })?;
    concept.flush(output, skips)
}

impl ConceptAtoms {
    fn flush(&mut self, output: &mut Output, skips: &mut Skips) -> Result<()> {
        let mut by_level = BTreeMap::new();
        for atom in &self.atoms {
            let (name, consumer_name) = *by_level.entry(atom.restriction).or_insert_with(|| self.names_for(atom));
            let entry = named_entry(&atom.source, &self.cui, &atom.term, [name, consumer_name]);
            let entry = Entry { restriction: atom.restriction, ..entry };
            output.entry(entry, atom.line, skips)?;
        }
        self.atoms.clear();
        self.bytes = 0;
        Ok(())
    }

    /// The professional and the consumer name. The levels above 0 are different licences, not steps of one scale, so a
    /// name comes only from level 0 or from the row's own.
    fn names_for<'a>(&'a self, atom: &'a Atom) -> (&'a str, &'a str) {
        let allowed = self.atoms.iter().filter(|other| other.restriction == 0 || other.restriction == atom.restriction);
        let professional =
            allowed.clone().rev().max_by_key(|other| (other.rank, other.is_consumer_name)).unwrap_or(atom);
        let consumer = allowed.clone().find(|other| other.is_consumer_name).unwrap_or(professional);
        (&professional.term, &consumer.term)
    }
}

pub(super) fn read_semantic_types(text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
    text.for_each_record(skips, "not an MRSTY row of 6 columns", |row, _, _| {
        let [cui, tui, _, name, ..] = mrsty_row(row)?;
        Some(output.record(Record::SemanticType { cui: cui.to_owned(), tui: tui.to_owned(), name: name.to_owned() }))
    })
}
