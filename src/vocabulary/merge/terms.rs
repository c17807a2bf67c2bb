//! Moves each row to its merged concept, and leaves out the references' rows that add nothing.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::Node;
use super::clusters::Cluster;
use crate::text::is_acronym;
use crate::text::lexicon::{Lexicon, WordForm};
use crate::vocabulary::{ConceptId, Term, Vocabulary};

/// No patient writes a synonym that is longer. Most such are systematic names of chemicals.
const MAX_SYNONYM_BYTES: usize = 60;
/// So few letters stand for many things. The least likely is a rare disease that one source alone knows, or one
/// whose acronym is also a word.
const SHORT_ACRONYM: usize = 3;

pub(super) fn reassign(vocabulary: &mut Vocabulary, nodes: &[Node], clusters: &[Cluster], concept_of: &[ConceptId]) {
    let Vocabulary { terms, concepts, exclusions, has_references, .. } = vocabulary;
    // Natural word order goes first, so that it is the inverted wording that is left out.
    let first_attached = terms.partition_point(|term| !term.is_attached);
    terms[first_attached..].sort_by_cached_key(|term| (term.is_restricted, term.text.contains(", ")));
    let mut first_with_key = HashMap::<(ConceptId, u64), usize>::default();
    let mut families = HashSet::default();
    let mut kept: Vec<Term> = Vec::with_capacity(terms.len());
    for mut term in std::mem::take(terms) {
        let Some(place) = term.concept.map(|node| node.0 as usize) else {
            kept.extend(Some(term).filter(|term| !term.is_attached));
            continue;
        };
        let (node, id) = (&nodes[place], concept_of[place]);
        let (concept, cluster) = (&concepts[id.0 as usize], &clusters[id.0 as usize]);
        let is_excluded = !term.is_local && exclusions.excludes(&term.text, &node.concept.cui);
        term.concept = Some(id).filter(|_| !is_excluded);
        if cluster.members[0].node != place {
            term.is_consumer_preferred &= term.text == concept.consumer_name;
            term.is_professional_preferred &= term.text == concept.name;
        }
        if *has_references {
            let key = (id, xxh3_64(term.key.as_bytes()));
            let is_new_family = families.insert((id, term.family));
            if term.is_attached {
                let earlier = first_with_key.get(&key).map(|&earlier| &mut kept[earlier]);
                if let Some(earlier) = earlier.filter(|earlier| stands_for(earlier, &term)) {
                    earlier.is_in_references |= !term.is_from_chv;
                    continue;
                }
                let is_a_name = term.text == concept.name || term.text == concept.consumer_name;
                let is_wanted = is_a_name || is_worth_keeping(&term, is_new_family, cluster.members.len());
                if !is_wanted || is_excluded || exclusions.excludes(&term.text, &concept.cui) {
                    continue;
                }
                first_with_key.insert(key, kept.len());
            } else {
                first_with_key.entry(key).or_insert(kept.len());
            }
        }
        kept.push(term);
    }
    *terms = kept;
}

/// Whether an earlier row with the same key and concept makes a reference's row needless.
fn stands_for(earlier: &Term, attached: &Term) -> bool {
    !earlier.is_restricted || attached.is_restricted
}

fn is_worth_keeping(term: &Term, is_new_family: bool, sources: usize) -> bool {
    let is_inversion = term.text.contains(", ") && !is_new_family;
    let is_short = term.text.len() <= SHORT_ACRONYM && is_acronym(&term.text);
    let is_obscure = is_short && (sources == 1 || Lexicon::shipped().classes(&term.key) & !WordForm::NAME != 0);
    term.text.len() <= MAX_SYNONYM_BYTES && !is_inversion && !is_obscure
}
