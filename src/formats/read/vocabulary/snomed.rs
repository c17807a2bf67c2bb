//! SNOMED CT in Release Format 2: its descriptions, and optionally its concepts, relationships and language refsets.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Entry, FactKind, Output, named_entry};
use crate::formats::read::format::{RF2_COLUMNS, split_fields};
use crate::formats::read::{Result, Skips, Text};
use crate::vocabulary::split_semantic_tag;

/// The source's abbreviation and restriction level in the UMLS.
const SOURCE: &str = "SNOMEDCT_US";
const RESTRICTION: u8 = 9;

const FULLY_SPECIFIED_NAME: &str = "900000000000003001";
const SYNONYM: &str = "900000000000013009";
const PREFERRED: &str = "900000000000548007";
const US_ENGLISH: &str = "900000000000509007";
const IS_A: &str = "116680003";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formats::read) enum Rf2File {
    Concepts,
    Descriptions,
    Relationships,
    Language,
}

impl Rf2File {
    pub fn with_header(line: &str) -> Option<Rf2File> {
        match line.strip_prefix(RF2_COLUMNS)? {
            "definitionStatusId" => Some(Rf2File::Concepts),
            "refsetId\treferencedComponentId\tacceptabilityId" => Some(Rf2File::Language),
            rest if rest.starts_with("conceptId\tlanguageCode\ttypeId\tterm") => Some(Rf2File::Descriptions),
            rest => rest.starts_with("sourceId\tdestinationId\t").then_some(Rf2File::Relationships),
        }
    }
}

/// Components by id, each as its latest row has it. A `Full` file has a row for each of a component's changes.
#[derive(Default)]
struct Latest<K, T>(BTreeMap<K, (u32, Option<T>)>);

impl<K: Ord, T> Latest<K, T> {
    /// `None` if the row is malformed.
    fn set(&mut self, id: K, [time, active]: [&str; 2], value: T) -> Option<()> {
        // A row that is not released yet has no date.
        let time = if time.is_empty() { u32::MAX } else { time.parse().ok()? };
        let latest = self.0.entry(id).or_default();
        if time >= latest.0 {
            *latest = (time, (active == "1").then_some(value));
        }
        Some(())
    }

    fn active(&self) -> impl Iterator<Item = (&K, &T)> {
        self.0.iter().filter_map(|(id, (_, value))| Some((id, value.as_ref()?)))
    }
}

#[derive(Default)]
struct Description {
    concept: u64,
    term: Box<str>,
    is_fully_specified: bool,
    line: u64,
}

/// What the files have said so far. They may come in any order.
#[derive(Default)]
pub(super) struct Snomed {
    concepts: Latest<u64, ()>,
    descriptions: Latest<u64, Description>,
    /// A concept and its parent.
    parents: Latest<u64, (u64, u64)>,
    /// By description, and by whether the dialect is US English: whether it is preferred there.
    preferences: Latest<(u64, bool), bool>,
}

fn id(concept: u64) -> String {
    format!("SNOMEDCT:{concept}")
}

impl Snomed {
    pub fn read(&mut self, file: Rf2File, text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
        text.for_each_record(skips, "not a row of this RF2 file", |row, line, skips| {
            if Rf2File::with_header(row).is_some() {
                return Some(Ok(()));
            }
            // Most of a row is identifiers, which are held as numbers or not at all.
            self.add(file, row, line, skips).map(|()| output.hold(row.len() / 4))
        })
    }

    fn add(&mut self, file: Rf2File, row: &str, line: u64, skips: &mut Skips) -> Option<()> {
        match file {
            Rf2File::Concepts => {
                let [id, time, active, _, _] = split_fields(row, b'\t')?;
                self.concepts.set(id.parse().ok()?, [time, active], ())
            }
            Rf2File::Descriptions => {
                let [id, time, active, _, concept, language, kind, term, _] = split_fields(row, b'\t')?;
                if language != "en" || ![FULLY_SPECIFIED_NAME, SYNONYM].contains(&kind) {
                    skips.row("not an English name", line);
                    return Some(());
                }
                if active != "1" {
                    skips.row("inactive description", line);
                }
                let is_fully_specified = kind == FULLY_SPECIFIED_NAME;
                let description =
                    Description { concept: concept.parse().ok()?, term: term.into(), is_fully_specified, line };
                self.descriptions.set(id.parse().ok()?, [time, active], description)
            }
            Rf2File::Relationships => match split_fields(row, b'\t')? {
                [id, time, active, _, child, parent, _, IS_A, _, _] => {
                    self.parents.set(id.parse().ok()?, [time, active], (child.parse().ok()?, parent.parse().ok()?))
                }
                _ => Some(()),
            },
            Rf2File::Language => match split_fields(row, b'\t')? {
                // A description may have a retired member beside its active one, so only those that are active count.
                [_, time, "1", _, dialect, description, acceptability] => {
                    let key = (description.parse().ok()?, dialect == US_ENGLISH);
                    self.preferences.set(key, [time, "1"], acceptability == PREFERRED)
                }
                _ => Some(()),
            },
        }
    }

    pub fn finish(self, output: &mut Output, skips: &mut Skips) -> Result<()> {
        let mut preference = HashMap::<u64, u8>::default();
        for (&(description, is_us), _) in self.preferences.active().filter(|&(_, &is_preferred)| is_preferred) {
            *preference.entry(description).or_default() += if is_us { 2 } else { 1 };
        }
        let mut descriptions: Vec<(&u64, &Description)> = self.descriptions.active().collect();
        descriptions.sort_by_key(|(_, description)| description.concept);
        for all in descriptions.chunk_by(|a, b| a.1.concept == b.1.concept) {
            // A retired concept keeps its descriptions active.
            if matches!(self.concepts.0.get(&all[0].1.concept), Some((_, None))) {
                all.iter()
                    .for_each(|(_, description)| skips.row("description of an inactive concept", description.line));
            } else {
                emit(all, &preference, output, skips)?;
            }
        }
        self.parents
            .active()
            .try_for_each(|(_, &(child, parent))| output.fact(&id(child), FactKind::Parent, &id(parent)))
    }
}

impl Description {
    /// A fully specified name ends in its semantic tag, which nobody writes.
    fn wording(&self) -> &str {
        let untagged = self.term.rsplit_once(" (").filter(|_| self.is_fully_specified && self.term.ends_with(')'));
        untagged.map_or(&self.term, |(bare, _)| bare)
    }
}

/// One concept, from its active descriptions.
fn emit(
    all: &[(&u64, &Description)],
    preference: &HashMap<u64, u8>,
    output: &mut Output,
    skips: &mut Skips,
) -> Result<()> {
    let merit = |(id, description): &&(&u64, &Description)| match description.is_fully_specified {
        true => (0, true),
        false => (preference.get(id).copied().unwrap_or(0), false),
    };
    let Some((_, best)) = all.iter().rev().max_by_key(merit) else { return Ok(()) };
    let (id, name) = (id(best.concept), best.wording());
    let mut written = foldhash::HashSet::default();
    for (_, description) in all.iter().filter(|(_, description)| written.insert(description.wording())) {
        let entry = named_entry(SOURCE, &id, description.wording(), [name, name]);
        output.entry(Entry { restriction: RESTRICTION, ..entry }, description.line, skips)?;
    }
    let specified = all.iter().find(|(_, description)| description.is_fully_specified);
    output.group(&id, specified.and_then(|(_, description)| split_semantic_tag(&description.term).1))
}
