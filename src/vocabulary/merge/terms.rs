//! Moves each row to its merged concept, and leaves out the references' rows that add nothing, or only doubt.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::clusters::Cluster;
use crate::packed::Strings;
use crate::text::lexicon::Lexicon;
use crate::text::{Family, is_acronym};
use crate::vocabulary::{Concept, ConceptId, Term, Vocabulary};

/// No patient writes a synonym that is longer. Most such are of chemicals and of genetic diseases.
const MAX_SYNONYM_BYTES: usize = 50;
/// So few letters stand for many things. The least likely is a rare disease that one source alone knows, or one
/// whose acronym is also a word.
const SHORT_ACRONYM: usize = 3;

pub(super) fn reassign(
    vocabulary: &mut Vocabulary,
    node_cuis: &Strings,
    clusters: &[Cluster],
    concept_of: &[ConceptId],
) {
    let Vocabulary { terms, concepts, exclusions, has_references, .. } = vocabulary;
    let first_attached = terms.partition_point(|term| !term.is_attached);
    // Of two rows that are alike, the later is left out. That should be the restricted or the inverted one.
    terms[first_attached..].sort_by_cached_key(|term| (term.is_restricted, term.text.contains(", ")));
    let mut seen = Seen::default();
    let mut is_kept = vec![true; terms.len()];
    for (place, is_kept) in is_kept.iter_mut().enumerate() {
        let (earlier, rest) = terms.split_at_mut(place);
        let term = &mut rest[0];
        let Some(node) = term.concept.map(|node| node.0 as usize) else {
            *is_kept = !term.is_attached;
            continue;
        };
        let id = concept_of[node];
        let concept = &concepts[id.0 as usize];
        let cluster = &clusters[id.0 as usize];
        let is_excluded = !term.is_local && exclusions.excludes(&term.text, node_cuis.get(node));
        term.concept = Some(id).filter(|_| !is_excluded);
        if cluster.members[0].node != node {
            term.is_consumer_preferred &= term.text == concept.consumer_name;
            term.is_professional_preferred &= term.text == concept.name;
        }
        if term.is_attached {
            let repeated = seen.first_row(id, term).map(|first| &mut earlier[first]);
            if let Some(first) = repeated.filter(|first| !first.is_restricted || term.is_restricted) {
                first.is_in_references |= !term.is_from_chv;
                *is_kept = false;
                continue;
            }
            let is_wrong = is_excluded || exclusions.excludes(&term.text, &concept.cui);
            *is_kept = !is_wrong && seen.wants(term, concept, cluster);
        }
        if *has_references && *is_kept {
            seen.add(id, term, place);
        }
    }
    let mut is_kept = is_kept.into_iter();
    terms.retain(|_| is_kept.next() == Some(true));
}

/// The rows that have been kept so far.
#[derive(Default)]
struct Seen {
    /// By concept and the hash of a key, the place of the first such row.
    rows: HashMap<(ConceptId, u64), usize>,
    /// The hashes of the keys to which the vocabulary's own, open rows give a meaning.
    own_keys: HashSet<u64>,
    families: HashSet<(ConceptId, Family)>,
}

fn key_hash(term: &Term) -> u64 {
    xxh3_64(term.key.as_bytes())
}

impl Seen {
    fn add(&mut self, concept: ConceptId, term: &Term, place: usize) {
        self.rows.entry((concept, key_hash(term))).or_insert(place);
        self.families.insert((concept, term.family));
        if !term.is_attached && !term.is_restricted && term.concept.is_some() {
            self.own_keys.insert(key_hash(term));
        }
    }

    fn first_row(&self, concept: ConceptId, term: &Term) -> Option<usize> {
        self.rows.get(&(concept, key_hash(term))).copied()
    }

    /// Whether a reference's row is worth having, given that its concept has no such row yet.
    fn wants(&self, term: &Term, concept: &Concept, cluster: &Cluster) -> bool {
        let is_of_one_source = cluster.members.len() == 1;
        if term.text == concept.name {
            // MeSH parts `Acne` from `Acne Vulgaris`. Where the vocabulary does not, that would only be a twin.
            let is_shade = is_of_one_source && concept.cui.starts_with("MESH:M") && concept.ingredients.is_empty();
            return !is_shade || !concept.parents.iter().any(|&parent| self.first_row(parent, term).is_some());
        }
        // The vocabulary knows best what its own terms mean. An acronym has several meanings anyway.
        let is_taken = self.own_keys.contains(&key_hash(term)) && !is_acronym(&term.text);
        let is_short = term.text.len() <= SHORT_ACRONYM && is_acronym(&term.text);
        let is_obscure = is_short && (is_of_one_source || Lexicon::shipped().is_word(&term.key));
        let is_inversion =
            term.text.contains(", ") && term.concept.is_some_and(|id| self.families.contains(&(id, term.family)));
        let is_written = term.text == concept.consumer_name || !is_catalogue_entry(&term.text);
        is_written && !is_taken && !is_obscure && !is_inversion
    }
}

/// Whether only a catalogue would have it: a long or a twice inverted name, or a chemical's systematic one.
fn is_catalogue_entry(text: &str) -> bool {
    text.len() > MAX_SYNONYM_BYTES || text.matches(',').count() > 1 || text.contains("-(") || text.contains(")-")
}
