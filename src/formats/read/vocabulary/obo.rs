//! Ontologies in the OBO format.
//!
//! Only the clauses that we use are parsed, each by itself. Real ontologies break the grammar in the others, and a
//! parser of whole stanzas would lose the term for it.

use fastobo::ast::{Line, SynonymScope, TermClause, TermFrame};

use super::{Entry, Output};
use crate::formats::read::error::{Result, unless_it_panics};
use crate::formats::read::format::is_cui;
use crate::formats::read::report::Skips;
use crate::formats::read::text::Text;

#[derive(Default)]
struct Stanza {
    line: u64,
    bytes: usize,
    id: String,
    cui: Option<String>,
    name: String,
    definition: String,
    obsolete: bool,
    synonyms: Vec<Synonym>,
}

struct Synonym {
    line: u64,
    text: String,
    exact: bool,
    lay: bool,
    discarded: bool,
}

pub(super) fn read(text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let limits = text.limits;
    let mut current: Option<Stanza> = None;
    text.for_each_record(skips, "not a valid OBO clause", |line, number, skips| {
        let line = line.trim();
        if line.starts_with('[') {
            let next = line.starts_with("[Term]").then(|| Stanza { line: number, ..Stanza::default() });
            return Some(std::mem::replace(&mut current, next).map_or(Ok(()), |term| term.emit(output, skips)));
        }
        let Some(term) = current.as_mut().filter(|_| !line.starts_with('!')) else { return Some(Ok(())) };
        term.bytes += line.len();
        term.add(line, number)?;
        Some(limits.check_document(term.bytes, term.line))
    })?;
    current.map_or(Ok(()), |term| term.emit(output, skips))
}

impl Stanza {
    /// `None` if the line is malformed.
    fn add(&mut self, line: &str, number: u64) -> Option<()> {
        let (tag, value) = line.split_once(':')?;
        let first_word = value.split_whitespace().next().unwrap_or_default();
        match tag {
            "id" => first_word.clone_into(&mut self.id),
            "is_obsolete" => self.obsolete = first_word == "true",
            "xref" if self.cui.is_none() => {
                let umls = first_word.split_once(':').filter(|(prefix, _)| prefix.to_uppercase().starts_with("UMLS"));
                self.cui = umls.filter(|(_, cui)| is_cui(cui)).map(|(_, cui)| cui.to_owned());
            }
            "name" | "def" | "synonym" => self.add_clause(parse_clause(line)?, number),
            _ => {}
        }
        Some(())
    }

    fn add_clause(&mut self, clause: TermClause, line: u64) {
        match clause {
            TermClause::Name(name) => self.name = name.as_str().trim().to_owned(),
            TermClause::Def(definition) => self.definition = definition.text().as_str().to_owned(),
            TermClause::Synonym(synonym) => {
                let kind = synonym.ty().map(ToString::to_string).unwrap_or_default();
                self.synonyms.push(Synonym {
                    line,
                    text: synonym.description().as_str().trim().to_owned(),
                    exact: *synonym.scope() == SynonymScope::Exact,
                    // OMO:0003003 is the shared identifier of "layperson synonym".
                    lay: kind.ends_with("layperson") || kind == "OMO:0003003",
                    discarded: kind.ends_with("obsolete_synonym"),
                });
            }
            _ => {}
        }
    }

    fn emit(self, output: &mut Output, skips: &mut Skips) -> Result<()> {
        if self.obsolete || self.id.is_empty() || self.name.is_empty() {
            skips.row(if self.obsolete { "obsolete term" } else { "term without an id or a name" }, self.line);
            return Ok(());
        }
        let lay = self.synonyms.iter().find(|synonym| synonym.exact && synonym.lay && !synonym.text.is_empty());
        let consumer_name = lay.map_or(&self.name, |synonym| &synonym.text);
        let entry = |term: &String, disparaged| Entry {
            cui: self.cui.as_ref().unwrap_or(&self.id).clone(),
            term: term.clone(),
            name: self.name.clone(),
            consumer_name: consumer_name.clone(),
            explanation: self.definition.clone(),
            consumer_preferred: term == consumer_name,
            professional_preferred: *term == self.name,
            disparaged,
            source: self.id.split_once(':').map_or("OBO", |(prefix, _)| prefix).to_owned(),
            ..Entry::default()
        };
        output.entry(entry(&self.name, false), self.line, skips)?;
        let mut written = foldhash::HashSet::from_iter([&self.name]);
        for synonym in &self.synonyms {
            if !synonym.exact {
                skips.row("synonym that is not exact", synonym.line);
            } else if written.insert(&synonym.text) {
                output.entry(entry(&synonym.text, synonym.discarded), synonym.line, skips)?;
            }
        }
        Ok(())
    }
}

/// Only a stanza's parser knows trailing comments and qualifiers.
fn parse_clause(line: &str) -> Option<TermClause> {
    let stanza: TermFrame = unless_it_panics(|| format!("[Term]\nid: x\n{line}\n").parse())?.ok()?;
    stanza.into_iter().next().map(Line::into_inner)
}
