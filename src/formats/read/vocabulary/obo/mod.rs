//! Ontologies in the OBO format.
//!
//! The terms are held until the file ends: a later stanza may add to a term, or cross-refer to the same CUI.

mod clause;
mod stanza;

use foldhash::{HashMap, HashSet};

use super::{Entry, FactKind, Output};
use crate::formats::read::{Result, Skips, Text};
use crate::vocabulary::{Code, CodeSystem, SemanticGroup};
use stanza::Stanza;

/// The branches of HPO and Mondo that hold no signs or diseases: inheritance, modifiers, blood groups, history,
/// frequencies, and the characteristics of diseases.
const OTHER_BRANCHES: [&str; 6] =
    ["HP:0000005", "HP:0012823", "HP:0032223", "HP:0032443", "HP:0040279", "MONDO:0021125"];
const ANIMAL_DISEASES: [&str; 1] = ["MONDO:0005583"];

#[derive(Default)]
struct Ontology {
    name: String,
    release: Option<String>,
    terms: Vec<Stanza>,
    by_id: HashMap<String, usize>,
}

pub(super) fn read(text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let limits = text.limits;
    let mut ontology = Ontology::default();
    let mut current: Option<Stanza> = None;
    let mut stanza_bytes = 0;
    text.for_each_record(skips, "not a valid OBO clause", |line, number, _| {
        let line = line.trim();
        if line.starts_with('[') {
            let next = line.starts_with("[Term]").then(|| Stanza { line: number, ..Stanza::default() });
            ontology.add(std::mem::replace(&mut current, next));
            stanza_bytes = 0;
            return Some(Ok(()));
        }
        let Some(term) = current.as_mut().filter(|_| !line.starts_with('!')) else {
            ontology.read_header(line);
            return Some(Ok(()));
        };
        stanza_bytes += line.len();
        term.add(line, number)?;
        Some(limits.check_document(stanza_bytes, term.line).and_then(|()| output.hold(line.len())))
    })?;
    ontology.add(current);
    output.release = output.release.take().or(ontology.release.take());
    emit(&ontology.current_terms(skips), output, skips)
}

impl Ontology {
    fn read_header(&mut self, line: &str) {
        match line.split_once(':') {
            Some(("ontology", name)) => self.name = clause::unquoted(name),
            // Releases are named as `hp/releases/2025-01-16` is.
            Some(("data-version", version)) => {
                let version = clause::unquoted(version);
                let date = version.split('/').find(|part| part.starts_with(|first: char| first.is_ascii_digit()));
                self.release = Some(date.unwrap_or(&version).to_owned());
            }
            _ => {}
        }
    }

    fn add(&mut self, stanza: Option<Stanza>) {
        let Some(stanza) = stanza else { return };
        match self.by_id.get(&stanza.id).filter(|_| !stanza.id.is_empty()) {
            Some(&earlier) => self.terms[earlier].absorb(stanza),
            None => {
                self.by_id.insert(stanza.id.clone(), self.terms.len());
                self.terms.push(stanza);
            }
        }
    }

    fn current_terms(mut self, skips: &mut Skips) -> Vec<Stanza> {
        // Mondo comes with the genes, organisms and organs that its definitions use.
        let is_mondo = self.name.starts_with("mondo");
        let of_animals = descendants(&self.terms, &ANIMAL_DISEASES);
        self.terms.retain_mut(|term| {
            term.tidy_codes();
            let unwanted = [
                (term.is_obsolete, "obsolete term"),
                (term.id.is_empty() || term.name.is_empty(), "term without an id or a name"),
                (is_mondo && term.prefix() != "MONDO", "term that Mondo imports from another ontology"),
                (of_animals.contains(&term.id), "disease of animals"),
            ];
            !skips.row_if(unwanted, term.line)
        });
        self.terms
    }
}

/// The ids of some terms, and of all below them.
fn descendants(terms: &[Stanza], roots: &[&str]) -> HashSet<String> {
    let mut children = HashMap::<&str, Vec<&str>>::default();
    for term in terms {
        term.parents.iter().for_each(|parent| children.entry(parent).or_default().push(&term.id));
    }
    let mut found = HashSet::default();
    let mut waiting = roots.to_vec();
    while let Some(id) = waiting.pop() {
        if found.insert(id.to_owned()) {
            waiting.extend(children.get(id).into_iter().flatten());
        }
    }
    found
}

/// How many terms name each code.
struct Claims<'a>(HashMap<&'a Code, u32>);

impl<'a> Claims<'a> {
    fn count(terms: &'a [Stanza]) -> Self {
        let mut claims = HashMap::default();
        terms.iter().flat_map(|term| &term.codes).for_each(|code| *claims.entry(code).or_default() += 1);
        Claims(claims)
    }

    /// Whether a code can stand for a term: no other term has as good a claim to it, and it is not one of several guesses.
    fn identifies(&self, code: &Code, term: &Stanza) -> bool {
        let is_unshared = self.0[code] == 1;
        if !code.approximate {
            return is_unshared;
        }
        let is_only_guess = term.codes.iter().filter(|other| other.system == code.system).count() == 1;
        is_unshared && is_only_guess && !self.0.contains_key(&Code { approximate: false, ..code.clone() })
    }

    fn concept_id(&self, term: &'a Stanza) -> &'a str {
        let cui = term.codes.iter().find(|code| code.system == CodeSystem::Umls && self.identifies(code, term));
        cui.map_or(&term.id, |cui| &cui.code)
    }
}

fn emit(terms: &[Stanza], output: &mut Output, skips: &mut Skips) -> Result<()> {
    let claims = Claims::count(terms);
    let concept_ids: HashMap<&str, &str> = terms.iter().map(|term| (&*term.id, claims.concept_id(term))).collect();
    let others = descendants(terms, &OTHER_BRANCHES);
    for term in terms {
        let cui = concept_ids[&*term.id];
        emit_entries(term, cui, output, skips)?;
        if cui != term.id {
            output.fact(cui, FactKind::Identifier, &term.id)?;
        }
        for code in &term.codes {
            let kind = if code.approximate { FactKind::CrossReference } else { FactKind::Equivalent };
            // Any of a term's guesses at a CUI can bear out a match by name.
            if claims.identifies(code, term) || code.approximate && code.system == CodeSystem::Umls {
                output.fact(cui, kind, &code.to_string())?;
            }
        }
        for parent in term.parents.iter().filter_map(|parent| concept_ids.get(parent.as_str())) {
            output.fact(cui, FactKind::Parent, parent)?;
        }
        let group = match term.prefix() {
            _ if others.contains(&term.id) => Some(SemanticGroup::Other),
            "MONDO" | "DOID" => Some(SemanticGroup::Condition),
            "HP" | "SYMP" => Some(SemanticGroup::Symptom),
            "UBERON" => Some(SemanticGroup::Anatomy),
            _ => None,
        };
        output.group(cui, group)?;
    }
    Ok(())
}

fn emit_entries(term: &Stanza, cui: &str, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let consumer_name = term.consumer_name();
    let entry = |text: &str, disparaged| Entry {
        explanation: term.definition.clone(),
        disparaged,
        ..super::named_entry(term.prefix(), cui, text, [&term.name, consumer_name])
    };
    output.entry(entry(&term.name, false), term.line, skips)?;
    let mut written = HashSet::from_iter([&term.name]);
    for synonym in &term.synonyms {
        if !synonym.is_exact {
            skips.row("synonym that is not exact", synonym.line);
        } else if written.insert(&synonym.text) {
            output.entry(entry(&synonym.text, synonym.is_discarded), synonym.line, skips)?;
        }
    }
    Ok(())
}
