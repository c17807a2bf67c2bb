//! Synonyms in Solr's format, which Elasticsearch and OpenSearch read too.

use std::io::{Result, Write};

use super::ExportScope;
use super::scope::{display, local_note, one_line};
use crate::apps::{Index, Selection, Unit};
use crate::text::lexicon::Lexicon;
use crate::text::{is_sign, words};
use crate::vocabulary::Relation;
use crate::vocabulary::{Concept, Term};

fn escaped(term: &Term) -> String {
    let text = one_line(&term.text).trim().to_lowercase();
    text.replace('\\', r"\\").replace(',', r"\,").replace('#', r"\#").replace("=>", r"\=\>")
}

/// A search engine sees no capitals, punctuation or context. So a term is safe if an exact `annotate`, given only its folded
/// words, takes it for this concept. A single word must have no other sense: those of `cold` are far apart, whereas
/// those of a phrase such as `high blood pressure` are shades of one meaning.
fn is_safe(index: &Index, term: &Term, concept: &Concept) -> bool {
    // Without its sign, `ER+` would also stand for `ER-`.
    if term.key.split(' ').any(is_sign) {
        return false;
    }
    let text = words(&term.text).collect::<Vec<_>>().join(" ");
    let is_phrase = text.split(' ').filter(|word| word.len() > 2).count() > 1;
    index.annotate(&text, Selection::EXACT, Unit::Utf8).first().is_some_and(|found| {
        found.text == text
            && found.concepts.iter().any(|sense| *sense.cui == *concept.cui)
            && (is_phrase || found.concepts.len() == 1)
    })
}

/// So few letters stand for other things too, whether or not the vocabulary lists them. `flu` is a word.
fn is_short_abbreviation(term: &Term) -> bool {
    let is_word = || Lexicon::shipped().is_word(&term.key);
    term.key.chars().filter(|&letter| letter != ' ').count() <= 3 && !is_word()
}

/// The terms that stand for each other, and those that only lead to them.
fn choose<'a>(scope: &ExportScope, index: &'a Index, concept: &'a Concept, terms: Vec<&'a Term>) -> [Vec<&'a Term>; 2] {
    let mut equals = index.synonyms(concept);
    // What curators accepted is kept even where it only reorders another term.
    equals.retain(|term| !term.is_local);
    equals.extend(terms.iter().filter(|term| term.is_local && !term.is_disparaged && term.relation == Relation::Exact));
    equals.retain(|term| !is_short_abbreviation(term) && is_safe(index, term, concept));
    // With `expand=false`, the first replaces the others.
    let is_called = |term: &Term, name: &str| term.text.eq_ignore_ascii_case(name);
    equals.sort_by_key(|term| (!is_called(term, display(concept)), !is_called(term, &concept.name)));
    // An addition needs one imported term to be a synonym of.
    let anchor = equals.iter().find(|term| !term.is_local).map(|term| term.id);
    equals.retain(|term| scope.includes(term.is_local) || Some(term.id) == anchor);
    let leads = |term: &&Term| {
        let is_one_way = if is_short_abbreviation(term) { term.is_local } else { term.is_disparaged };
        is_one_way
            && term.relation == Relation::Exact
            && equals.iter().all(|equal| !is_called(equal, &term.text))
            && is_safe(index, term, concept)
    };
    let leading = terms.into_iter().filter(leads).collect();
    [equals, leading]
}

pub fn write(out: &mut dyn Write, scope: &ExportScope, index: &Index) -> Result<()> {
    writeln!(out, "# {}, version {}", scope.title(), scope.version())?;
    for (concept, terms) in scope.concepts(index) {
        let [equals, leading] = choose(scope, index, concept, terms);
        if equals.is_empty() || equals.len() + leading.len() < 2 {
            continue;
        }
        for note in equals.iter().chain(&leading).filter_map(|term| local_note(term)) {
            writeln!(out, "# {note}")?;
        }
        let group = equals.iter().map(|term| escaped(term)).collect::<Vec<_>>().join(", ");
        if equals.len() > 1 {
            writeln!(out, "{group}")?;
        }
        // `=>` replaces its left side, which is repeated so that a search still finds what was typed.
        leading.into_iter().map(escaped).try_for_each(|typed| writeln!(out, "{typed} => {typed}, {group}"))?;
    }
    Ok(())
}
