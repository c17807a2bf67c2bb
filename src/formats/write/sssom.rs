//! SSSOM/TSV 1.0 with embedded metadata: a mapping from each term to its concept, and from that to its codes.

use std::collections::BTreeSet;
use std::io::{Result, Write};

use super::ExportScope;
use super::scope::{
    ERRATUM, UMLS, code_predicate, display, encoded, is_umls, local_note, one_line, predicate, quoted, sense_id,
    term_kind,
};
use crate::apps::Index;

const HEADER: [&str; 7] =
    ["subject_id", "subject_label", "predicate_id", "object_id", "object_label", "mapping_justification", "comment"];

fn write_metadata(out: &mut dyn Write, scope: &ExportScope, index: &Index) -> Result<()> {
    writeln!(out, "#curie_map:\n#  UMLS: {}", quoted(UMLS))?;
    let codes = index.vocabulary().concepts().iter().flat_map(|concept| &concept.codes);
    for system in codes.map(|code| code.system).collect::<BTreeSet<_>>() {
        writeln!(out, "#  {}: {}", system.prefix(), quoted(system.namespace()))?;
    }
    for kind in ["concept", "local", "term"] {
        writeln!(out, "#  layterm.{kind}: {}", quoted(&scope.namespace(kind)))?;
    }
    let part = if scope.only_additions { "additions" } else { "all" };
    let slots = [
        ("mapping_set_id", Some(scope.namespace("mappings") + part)),
        ("mapping_set_version", Some(scope.version())),
        ("mapping_set_title", Some(scope.title())),
        // The slot is required, and only whoever imported the rows knows their terms of use.
        ("license", Some("https://w3id.org/sssom/license/unspecified".to_owned())),
        ("publication_date", scope.published_at.map(|time| time.date_naive().to_string())),
    ];
    let mut filled = slots.into_iter().filter_map(|(slot, value)| Some((slot, value?)));
    filled.try_for_each(|(slot, value)| writeln!(out, "#{slot}: {}", quoted(&value)))
}

pub fn write(out: &mut dyn Write, scope: &ExportScope, index: &Index) -> Result<()> {
    write_metadata(out, scope, index)?;
    // Readers that take `#` for the start of a comment anywhere leave it alone inside quotes.
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').comment(Some(b'#')).from_writer(out);
    table.write_record(HEADER)?;
    for (concept, terms) in scope.concepts(index) {
        let object = format!("{}:{}", if is_umls(concept) { "UMLS" } else { "layterm.concept" }, encoded(&concept.cui));
        let name = if concept.name.trim().is_empty() { display(concept) } else { &concept.name };
        for term in terms {
            let justification =
                if term.is_local { "semapv:ManualMappingCuration" } else { "semapv:UnspecifiedMatching" };
            let flags = [(term.is_disparaged, "Disparaged"), (term.is_erratum, ERRATUM)];
            let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, note)| note.to_owned());
            let notes = local_note(term).into_iter().chain(flags);
            table.write_record([
                &format!("layterm.{}:{}", term_kind(term), sense_id(term, concept)),
                &one_line(&term.text),
                predicate(term.relation),
                &object,
                &one_line(name),
                justification,
                &notes.collect::<Vec<_>>().join(". "),
            ])?;
        }
        for code in &concept.codes {
            let (name, curie) = (one_line(name), code.to_string());
            table.write_record([&object, &name, code_predicate(code), &curie, "", "semapv:UnspecifiedMatching", ""])?;
        }
    }
    table.flush()
}
