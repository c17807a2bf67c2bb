//! The elements of NLM's `DescriptorRecordSet` that we use.

use std::io::{BufRead, ErrorKind::InvalidData, Take};

use quick_xml::events::{BytesStart, Event};

use crate::formats::read::{InputError, Limits, Result, printable};

const CONTAINERS: &str = "DescriptorRecordSet PharmacologicalActionList PharmacologicalAction DescriptorReferredTo \
    TreeNumberList ConceptList ConceptName ConceptRelationList TermList";

#[derive(Default)]
pub struct Descriptor {
    pub id: String,
    /// False for publication types, check tags and places.
    pub is_topical: bool,
    pub tree_numbers: Vec<String>,
    /// The descriptors of the drug classes that it belongs to.
    pub actions: Vec<String>,
    pub concepts: Vec<Concept>,
    /// The name of a relation, and the two concepts: `NRW` says that the second is narrower than the first.
    pub relations: Vec<[String; 3]>,
}

#[derive(Default)]
pub struct Concept {
    pub id: String,
    pub name: String,
    pub is_preferred: bool,
    pub scope_note: String,
    pub terms: Vec<Term>,
}

pub struct Term {
    pub text: String,
    pub is_permuted: bool,
    /// Such as `TRD` for a trade name, or `LAB` for a laboratory's code.
    pub lexical_tag: String,
}

pub struct Descriptors<'a, R> {
    reader: quick_xml::Reader<Take<R>>,
    limits: &'a Limits,
    buffer: Vec<u8>,
    /// How many have been read.
    pub count: u64,
    /// The year in the name of the document type.
    pub year: Option<String>,
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    tag.try_get_attribute(name).ok().flatten().map(|found| found.value.into_owned()).unwrap_or_default()
}

impl<'a, R: BufRead> Descriptors<'a, R> {
    pub fn new(source: R, limits: &'a Limits) -> Self {
        let reader = quick_xml::Reader::from_reader(source.take(0));
        Descriptors { reader, limits, buffer: Vec::new(), count: 0, year: None }
    }

    /// None after the last one.
    pub fn next(&mut self) -> Result<Option<Descriptor>> {
        self.reader.get_mut().set_limit(self.limits.max_document_bytes.saturating_add(1));
        self.count += 1;
        self.read_descriptor().map_err(|error| self.explain(error))
    }

    fn explain(&self, error: quick_xml::Error) -> InputError {
        let bytes = self.limits.max_document_bytes.saturating_add(1) - self.reader.get_ref().limit();
        match (error, self.limits.check_document(bytes as usize, self.count)) {
            (_, Err(too_large)) => too_large,
            (quick_xml::Error::Io(error), _) => std::sync::Arc::into_inner(error).unwrap_or(InvalidData.into()).into(),
            (error, _) => InputError::Unreadable(format!(
                "MeSH's XML is damaged or cut short in descriptor {} ({}); download it again",
                self.count,
                printable(&error.to_string())
            )),
        }
    }

    fn read_descriptor(&mut self) -> quick_xml::Result<Option<Descriptor>> {
        let mut descriptor = Descriptor::default();
        let mut event_buffer = Vec::new();
        loop {
            event_buffer.clear();
            match self.reader.read_event_into(&mut event_buffer)? {
                Event::Start(tag) => self.enter(&tag, &mut descriptor)?,
                Event::End(tag) if tag.name().as_ref() == "DescriptorRecord" => return Ok(Some(descriptor)),
                Event::End(tag) if tag.name().as_ref() == "DescriptorRecordSet" => return Ok(None),
                Event::DocType(name) => {
                    self.year = name.split_once("recordset_").and_then(|(_, date)| date.get(..4)).map(str::to_owned);
                }
                Event::Eof => {
                    let missing = quick_xml::errors::IllFormedError::MissingEndTag("DescriptorRecordSet".to_owned());
                    return Err(missing.into());
                }
                _ => {}
            }
        }
    }

    /// Reads an element that has just begun, or steps into it, or passes over it.
    fn enter(&mut self, tag: &BytesStart, descriptor: &mut Descriptor) -> quick_xml::Result<()> {
        let Descriptor { id, is_topical, tree_numbers, actions, concepts, relations } = descriptor;
        match (tag.name().as_ref(), concepts.last_mut()) {
            // The document type makes 1 the default.
            ("DescriptorRecord", _) => *is_topical = matches!(&*attribute(tag, "DescriptorClass"), "1" | ""),
            ("DescriptorUI", _) if id.is_empty() => *id = self.text(tag)?,
            // Of the lists that refer to other descriptors, only the actions are stepped into.
            ("DescriptorUI", _) => actions.push(self.text(tag)?),
            ("TreeNumber", _) => tree_numbers.push(self.text(tag)?),
            ("Concept", _) => {
                concepts
                    .push(Concept { is_preferred: attribute(tag, "PreferredConceptYN") == "Y", ..Concept::default() });
            }
            ("ConceptUI", Some(concept)) => concept.id = self.text(tag)?,
            ("ScopeNote", Some(concept)) => concept.scope_note = self.text(tag)?,
            ("Term", Some(concept)) => concept.terms.push(Term {
                text: String::new(),
                is_permuted: attribute(tag, "IsPermutedTermYN") == "Y",
                lexical_tag: attribute(tag, "LexicalTag"),
            }),
            ("String", Some(concept)) => match concept.terms.last_mut() {
                Some(term) => term.text = self.text(tag)?,
                None => concept.name = self.text(tag)?,
            },
            ("ConceptRelation", _) => relations.push([attribute(tag, "RelationName"), String::new(), String::new()]),
            (name @ ("Concept1UI" | "Concept2UI"), _) if let Some(relation) = relations.last_mut() => {
                relation[if name == "Concept1UI" { 1 } else { 2 }] = self.text(tag)?;
            }
            (name, _) if CONTAINERS.split(' ').any(|container| container == name) => {}
            _ => {
                self.buffer.clear();
                self.reader.read_to_end_into(tag.name(), &mut self.buffer)?;
            }
        }
        Ok(())
    }

    /// An element's text, on one line.
    fn text(&mut self, tag: &BytesStart) -> quick_xml::Result<String> {
        self.buffer.clear();
        let escaped = self.reader.read_text_into(tag.name(), &mut self.buffer)?;
        let text = quick_xml::escape::unescape(&escaped)?;
        Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}
