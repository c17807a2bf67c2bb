//! MeSH's descriptors, in NLM's XML.
//!
//! A descriptor is a heading for several concepts: its preferred one, and others that are narrower, broader or
//! related, such as a drug's brands. Each stays a concept of its own here.

mod xml;

use foldhash::HashMap;

use super::{Entry, FactKind, Output, named_entry};
use crate::formats::read::{Result, Skips, Text};
use crate::vocabulary::SemanticGroup::{self, *};
use xml::{Concept, Descriptor, Descriptors};

const SOURCE: &str = "MSH";

/// The starts of tree numbers. A descriptor has several, and the first entry here that fits any of them decides.
const BRANCHES: [(&[&str], SemanticGroup); 15] = [
    // The second is overnutrition, which is also filed under the signs.
    (&["F03", "C18.654.726"], Condition),
    (&["C23.888", "F01.145.126"], Symptom),
    (&["C"], Condition),
    (&["J02"], Food),
    // The last is vaccines.
    (&["D26", "D27.505", "D20.215.894"], Drug),
    (&["E07"], Device),
    (&["D"], Substance),
    (&["A"], Anatomy),
    (&["B"], Organism),
    (&["E02", "E04"], Procedure),
    // The last is diet.
    (&["F01", "F02", "I03", "G07.203.650.240"], Behaviour),
    // The physical sciences' phenomena, and mathematics.
    (&["G01", "G17"], Other),
    (&["G"], Physiology),
    (&["E"], Procedure),
    (&["M"], Person),
];
/// Psychotherapy and psychological tests, and health services.
const SERVICES: [&str; 3] = ["F04.754", "F04.711", "N02.421"];

fn group(descriptor: &Descriptor) -> SemanticGroup {
    let is_under = |branch: &str| descriptor.tree_numbers.iter().any(|number| number.starts_with(branch));
    match BRANCHES.into_iter().find(|(branches, _)| branches.iter().copied().any(is_under)) {
        Some((_, Substance)) if !descriptor.actions.is_empty() => Drug,
        Some((_, group)) => group,
        None if SERVICES.into_iter().any(is_under) => Procedure,
        None => Other,
    }
}

fn id(code: &str) -> String {
    format!("MESH:{code}")
}

/// A skipped descriptor is listed by its place in the file, in place of a line.
pub(super) fn read(text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let mut descriptors = Descriptors::new(text.reader, text.limits);
    let mut tree = Vec::<(String, String)>::new();
    while let Some(descriptor) = descriptors.next()? {
        let place = descriptors.count;
        if !descriptor.is_topical {
            skips.row("a publication type, check tag or place", place);
        } else if descriptor.id.is_empty() || !descriptor.concepts.iter().any(|concept| concept.is_preferred) {
            skips.row("a descriptor without an id or a preferred concept", place);
        } else {
            emit(&descriptor, place, output, skips)?;
            for number in descriptor.tree_numbers {
                output.hold(number.len() + descriptor.id.len())?;
                tree.push((number, id(&descriptor.id)));
            }
        }
    }
    output.release = descriptors.year;
    let by_number: HashMap<&str, &str> = tree.iter().map(|(number, id)| (number.as_str(), id.as_str())).collect();
    let parent = |number: &str| by_number.get(number.rsplit_once('.')?.0).copied();
    let mut links: Vec<_> = tree.iter().filter_map(|(number, id)| Some((id, parent(number)?))).collect();
    links.sort_unstable();
    links.dedup();
    links.into_iter().try_for_each(|(id, parent)| output.fact(id, FactKind::Parent, parent))
}

fn emit(descriptor: &Descriptor, place: u64, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let heading = id(&descriptor.id);
    let group = group(descriptor);
    for action in &descriptor.actions {
        output.fact(&heading, FactKind::Parent, &id(action))?;
    }
    for concept in &descriptor.concepts {
        let is_tagged =
            |tag: &str| concept.terms.iter().any(|term| term.text == concept.name && term.lexical_tag == tag);
        if concept.is_preferred {
            emit_entries(concept, &heading, place, output, skips)?;
            output.group(&heading, Some(group))?;
            continue;
        }
        if is_tagged("LAB") {
            skips.row("a laboratory's code for a chemical", place);
            continue;
        }
        let own = id(&concept.id);
        emit_entries(concept, &own, place, output, skips)?;
        let is_brand = is_tagged("TRD") && matches!(group, Drug | Substance);
        output.group(&own, Some(if is_brand { Drug } else { group }))?;
        if is_brand {
            output.fact(&own, FactKind::Ingredient, &heading)?;
        } else if is_narrower(concept, descriptor) {
            output.fact(&own, FactKind::Parent, &heading)?;
        }
    }
    Ok(())
}

/// Whether a concept is narrower than its descriptor's preferred one, as most are.
fn is_narrower(concept: &Concept, descriptor: &Descriptor) -> bool {
    let mut relations = descriptor.relations.iter().filter(|[_, _, second]| *second == concept.id);
    relations.all(|[name, ..]| name == "NRW")
}

/// A name in natural word order, if the concept has that term: `Chronic Pain` for `Pain, Chronic`.
fn natural_name(concept: &Concept) -> &str {
    let reordered = concept.name.rsplit(", ").collect::<Vec<_>>().join(" ");
    concept.terms.iter().map(|term| &term.text).find(|&text| *text == reordered).unwrap_or(&concept.name)
}

fn emit_entries(concept: &Concept, id: &str, place: u64, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let name = natural_name(concept);
    for term in &concept.terms {
        if term.is_permuted && term.text != name {
            skips.row("a term that only reorders or inflects another", place);
            continue;
        }
        let entry =
            Entry { explanation: concept.scope_note.clone(), ..named_entry(SOURCE, id, &term.text, [name, name]) };
        output.entry(entry, place, skips)?;
    }
    Ok(())
}
