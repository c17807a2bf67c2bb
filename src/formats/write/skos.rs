//! A SKOS concept scheme, in Turtle.

use std::io::{Result, Write};

use foldhash::HashSet;

use super::ExportScope;
use super::scope::{
    ERRATUM, LOCAL_CONCEPT, UMLS, code_predicate, display, encoded, is_local, is_umls, local_note, predicate, quoted,
    sense_id, term_kind,
};
use crate::apps::Index;
use crate::vocabulary::Relation;
use crate::vocabulary::{Concept, Term};

const PREFIXES: &str = "@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .";

/// A predicate and its object.
type Statement = (&'static str, String);

fn english(text: &str) -> String {
    quoted(text) + "@en"
}

fn write_resource(
    out: &mut dyn Write,
    iri: &str,
    class: &str,
    statements: impl IntoIterator<Item = Statement>,
) -> Result<()> {
    write!(out, "\n{iri} a {class}")?;
    statements.into_iter().try_for_each(|(predicate, object)| write!(out, " ;\n  {predicate} {object}"))?;
    writeln!(out, " .")
}

fn concept_iri(scope: &ExportScope, concept: &Concept) -> String {
    format!("<{}{}>", scope.namespace("concept"), encoded(&concept.cui))
}

fn label(term: &Term, unless_disparaged: &'static str) -> Statement {
    (if term.is_disparaged { "skos:hiddenLabel" } else { unless_disparaged }, english(&term.text))
}

fn note(term: &Term) -> Option<Statement> {
    let erratum = term.is_erratum.then(|| format!("{ERRATUM}: {}", term.text));
    local_note(term).or(erratum).map(|note| ("skos:changeNote", english(&note)))
}

fn describe(scope: &ExportScope, index: &Index, concept: &Concept, synonyms: &[&Term]) -> Vec<Statement> {
    let mut statements = vec![("skos:prefLabel", english(display(concept)))];
    if scope.includes(false) && !concept.name.trim().is_empty() && !concept.is_name_retired {
        statements.push(("skos:altLabel", english(&concept.name)));
    }
    statements.extend(synonyms.iter().map(|term| label(term, "skos:altLabel")));
    // SKOS allows a text to be only one kind of label.
    let mut seen = HashSet::default();
    statements.retain(|(_, text)| seen.insert(text.clone()));
    statements.push(("skos:notation", quoted(&concept.cui)));
    statements.extend(concept.explanation().map(|text| ("skos:definition", english(text))));
    statements.extend(is_umls(concept).then(|| ("skos:exactMatch", format!("<{UMLS}{}>", concept.cui))));
    for code in &concept.codes {
        statements.push((code_predicate(code), format!("<{}{}>", code.system.namespace(), code.local_part())));
    }
    if scope.includes(false) {
        statements.extend(index.shown(&concept.parents).map(|parent| ("skos:broader", concept_iri(scope, parent))));
        statements.extend(index.shown(&concept.ingredients).map(|drug| ("dcterms:hasPart", concept_iri(scope, drug))));
    }
    statements.extend(is_local(index, concept).then(|| ("skos:editorialNote", english(LOCAL_CONCEPT))));
    statements.extend(synonyms.iter().filter_map(|term| note(term)));
    statements
}

pub fn write(out: &mut dyn Write, scope: &ExportScope, index: &Index) -> Result<()> {
    writeln!(out, "{PREFIXES}")?;
    let scheme = format!("<{}>", scope.url());
    let about = [("dcterms:title", quoted(&scope.title())), ("owl:versionInfo", quoted(&scope.version()))];
    let issued = scope.published_at.map(|time| ("dcterms:issued", format!("\"{}\"^^xsd:date", time.date_naive())));
    write_resource(out, &scheme, "skos:ConceptScheme", about.into_iter().chain(issued))?;
    let mut write_concept = |iri: &str, mut statements: Vec<Statement>| {
        statements.push(("skos:inScheme", scheme.clone()));
        write_resource(out, iri, "skos:Concept", statements)
    };
    for (concept, terms) in scope.concepts(index) {
        let iri = concept_iri(scope, concept);
        let (synonyms, others): (Vec<&Term>, _) = terms.into_iter().partition(|term| term.relation == Relation::Exact);
        write_concept(&iri, describe(scope, index, concept, &synonyms))?;
        // A term that means something else is no label of the concept, so it gets a concept of its own.
        for term in others {
            let own = [label(term, "skos:prefLabel"), (predicate(term.relation), iri.clone())];
            let own_iri = format!("<{}{}>", scope.namespace(term_kind(term)), sense_id(term, concept));
            write_concept(&own_iri, own.into_iter().chain(note(term)).collect())?;
        }
    }
    Ok(())
}
