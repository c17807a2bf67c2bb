//! OHDSI Athena's `CONCEPT.csv` and `CONCEPT_SYNONYM.csv`, which despite their names have tabs, and no quoting.

use foldhash::HashMap;

use super::rrf::SourceFilter;
use super::{Entry, FactKind, Output, named_entry};
use crate::formats::read::format::split_fields;
use crate::formats::read::{Result, Skips, Text};
use crate::vocabulary::{Code, CodeSystem, SemanticGroup};

/// The files do not say which vocabularies need a licence, so all get the level of those that do.
const RESTRICTION: u8 = 3;
const ENGLISH: &str = "4180186";

struct Concept {
    id: Box<str>,
    name: Box<str>,
    source: Box<str>,
}

#[derive(Default)]
pub(super) struct Athena {
    concepts: HashMap<u64, Concept>,
    /// They wait until the end, since the files may come in either order.
    synonyms: Vec<(u64, Box<str>, u64)>,
}

fn group(domain: &str) -> Option<SemanticGroup> {
    match domain {
        "Condition" => Some(SemanticGroup::Condition),
        "Drug" => Some(SemanticGroup::Drug),
        "Procedure" | "Regimen" => Some(SemanticGroup::Procedure),
        "Device" => Some(SemanticGroup::Device),
        "Spec Anatomic Site" => Some(SemanticGroup::Anatomy),
        "Provider" => Some(SemanticGroup::Person),
        "Metadata" | "Type Concept" | "Geography" | "Currency" | "Unit" => Some(SemanticGroup::Other),
        _ => None,
    }
}

impl Concept {
    fn entry(&self, term: &str) -> Entry {
        Entry { restriction: RESTRICTION, ..named_entry(&self.source, &self.id, term, [&self.name, &self.name]) }
    }
}

impl Athena {
    pub fn read_concepts(
        &mut self,
        text: Text,
        sources: &mut SourceFilter,
        output: &mut Output,
        skips: &mut Skips,
    ) -> Result<()> {
        text.for_each_record(skips, "not a row of CONCEPT.csv with 10 columns", |row, line, skips| {
            let [number, name, domain, source, _, _, code, _, _, invalid_reason] = split_fields(row, b'\t')?;
            let Ok(number) = number.parse::<u64>() else {
                return number.eq_ignore_ascii_case("concept_id").then_some(Ok(()));
            };
            let unwanted = [
                (!sources.keeps(source), "from a source that was not asked for"),
                (!invalid_reason.is_empty(), "deprecated or replaced concept"),
            ];
            if skips.row_if(unwanted, line) {
                return Some(Ok(()));
            }
            // Its own vocabulary's code lets it merge with the same concept from another file.
            let own_code = CodeSystem::named(source).and_then(|system| Code::new(system, code));
            let omop_id = format!("OMOP:{number}");
            let id = own_code.as_ref().map_or(omop_id.clone(), Code::concept_id);
            let concept = Concept { id: id.as_str().into(), name: name.into(), source: source.into() };
            let mut emit = || {
                output.hold(row.len())?;
                output.entry(concept.entry(name), line, skips)?;
                output.group(&id, group(domain))?;
                if own_code.is_some() { output.fact(&id, FactKind::Equivalent, &omop_id) } else { Ok(()) }
            };
            let emitted = emit();
            self.concepts.insert(number, concept);
            Some(emitted)
        })
    }

    pub fn read_synonyms(&mut self, text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
        text.for_each_record(skips, "not a row of CONCEPT_SYNONYM.csv with 3 columns", |row, line, skips| {
            let [number, name, language] = split_fields(row, b'\t')?;
            let Ok(number) = number.parse() else { return number.eq_ignore_ascii_case("concept_id").then_some(Ok(())) };
            if language == ENGLISH {
                self.synonyms.push((number, name.into(), line));
            } else {
                skips.row("not English", line);
            }
            Some(output.hold(row.len()))
        })
    }

    pub fn finish(self, output: &mut Output, skips: &mut Skips) -> Result<()> {
        for (number, name, line) in &self.synonyms {
            match self.concepts.get(number) {
                Some(concept) if concept.name == *name => {}
                Some(concept) => output.entry(concept.entry(name), *line, skips)?,
                None => skips.row("synonym of a concept that was not read", *line),
            }
        }
        Ok(())
    }
}
