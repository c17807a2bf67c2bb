//! The reasons to think that two sources' concepts are one.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Node;
use super::names::form;
use crate::text::is_acronym;
use crate::text::lexicon::Lexicon;
use crate::vocabulary::{CodeSystem, Relation, Term, Vocabulary, is_umls_cui};

/// An id or a name that more concepts share tells none of them apart, and comparing them all would be slow.
const MAX_SHARERS: usize = 40;

/// Why two concepts were merged, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    /// Our table of the CHV's twins says so.
    Twin,
    /// They have one id, or are stated to have one CUI.
    SameId,
    /// A reference's concept has the professional name of one of the vocabulary's.
    OwnName,
    /// A source states that another's code is equivalent.
    EquivalentCode,
    /// Two references call their concepts the same.
    SameName,
    /// One's name is a term of the other, to which it also cross-refers.
    NameAndCrossReference,
    /// One's name is an exact synonym of the other.
    NameAndSynonym,
    /// A reference's name for it, and another of its wordings, are terms of one of the vocabulary's concepts.
    SharedTerms,
    /// Our table of twins names a reference's concept. This is last, so that it takes no other link's place.
    ReferenceTwin,
}

pub(super) struct Link {
    pub reason: Reason,
    pub nodes: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Name,
    ConsumerName,
    Synonym,
}

/// A wording that a node has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Naming {
    /// The hash of its term key, in natural word order.
    form: u64,
    node: usize,
    role: Role,
    is_acronym: bool,
}

/// What two nodes' wordings have in common. The first node is of the earlier layer.
#[derive(Default)]
struct Overlap {
    has_same_name: bool,
    /// For each node, whether its name is a wording of the other.
    is_name_listed: [bool; 2],
    /// Whether the second's name is the first's consumer name.
    is_consumer_name: bool,
    /// How many wordings they share, apart from acronyms.
    shared: u32,
    has_same_acronym_as_name: bool,
}

/// All links, the best first.
pub(super) fn find(vocabulary: &Vocabulary, nodes: &[Node]) -> Vec<Link> {
    let twin = |(place, node): (usize, &Node)| Some((Reason::Twin, [node.twin_of?.0 as usize, place]));
    let mut found: Vec<(Reason, [usize; 2])> = nodes.iter().enumerate().filter_map(twin).collect();
    let mut overlaps = HashMap::default();
    if vocabulary.has_references {
        found.extend(stated(nodes));
        found.extend(reference_twins(nodes));
        overlaps = compare_wordings(vocabulary, nodes);
        let by_name = |(&pair, overlap): (&[usize; 2], _)| Some((judge(pair.map(|at| &nodes[at]), overlap)?, pair));
        found.extend(overlaps.iter().filter_map(by_name));
    }
    // Of several concepts with one name, the likeliest is spelled the same, shares most wordings, and has most rows.
    found.sort_by_cached_key(|&(reason, pair)| {
        let [first, second] = pair.map(|at| &nodes[at]);
        let is_spelled_alike = first.concept.name.eq_ignore_ascii_case(&second.concept.name);
        let shared = overlaps.get(&pair).map_or(0, |overlap: &Overlap| overlap.shared);
        // A twin is often a shade narrower, so the concept that is kept has the first choice.
        let is_for_twin = reason != Reason::Twin && first.twin_of.is_some();
        (
            is_for_twin,
            reason,
            Reverse((is_spelled_alike, shared, first.rows + second.rows)),
            first.own_id(),
            second.own_id(),
            pair,
        )
    });
    found.into_iter().map(|(reason, nodes)| Link { reason, nodes }).collect()
}

/// Each pair of a sorted run's items.
fn pairs<T>(run: &[T]) -> impl Iterator<Item = (&T, &T)> {
    let run = if run.len() <= MAX_SHARERS { run } else { &[] };
    run.iter().enumerate().flat_map(move |(place, first)| run[place + 1..].iter().map(move |second| (first, second)))
}

fn stated(nodes: &[Node]) -> Vec<(Reason, [usize; 2])> {
    let ids_of = |(place, node): (usize, &Node)| node.stated_ids().map(|id| (id, place)).collect::<Vec<_>>();
    let mut ids: Vec<(String, usize)> = nodes.par_iter().enumerate().flat_map_iter(ids_of).collect();
    ids.par_sort_unstable();
    ids.dedup();
    let mut links = Vec::new();
    for ((id, first), (_, second)) in ids.chunk_by(|a, b| a.0 == b.0).flat_map(pairs) {
        let pair = [*first, *second];
        let is_own = |at: usize| nodes[at].own_id() == id || nodes[at].is_borrowed();
        let is_same_id = is_umls_cui(id) || pair.into_iter().all(is_own);
        if nodes[*first].layer != nodes[*second].layer {
            links.push((if is_same_id { Reason::SameId } else { Reason::EquivalentCode }, pair));
        }
    }
    links
}

fn reference_twins(nodes: &[Node]) -> impl Iterator<Item = (Reason, [usize; 2])> {
    let numbered = || nodes.iter().enumerate();
    let twins = numbered().flat_map(|(kept, node)| node.reference_twins.iter().map(move |twin| (&**twin, kept)));
    let kept_for: HashMap<&str, usize> = twins.collect();
    numbered().filter_map(move |(twin, node)| Some((Reason::ReferenceTwin, [*kept_for.get(node.own_id())?, twin])))
}

fn namings(vocabulary: &Vocabulary, nodes: &[Node]) -> Vec<Naming> {
    let of_term = |term: &Term| {
        let node = term.concept?.0 as usize;
        let is_sound = term.relation == Relation::Exact && !term.key.is_empty();
        let is_right = !vocabulary.exclusions.excludes(&term.text, &nodes[node].concept.cui);
        let form = form(&term.text, Some(&term.key));
        (is_sound && is_right).then(|| Naming { form, node, role: Role::Synonym, is_acronym: is_acronym(&term.text) })
    };
    let of_node = |(place, node): (usize, &Node)| {
        let concept = &node.concept;
        let consumer_name = Some(&concept.consumer_name).filter(|&name| *name != concept.name);
        let names = [(Role::Name, Some(&concept.name)), (Role::ConsumerName, consumer_name)];
        names.map(|(role, name)| {
            let name = name.filter(|name| name.contains(char::is_alphanumeric))?;
            Some(Naming { form: form(name, None), node: place, role, is_acronym: is_acronym(name) })
        })
    };
    let mut all: Vec<Naming> = vocabulary.terms.par_iter().filter_map(of_term).collect();
    all.par_extend(nodes.par_iter().enumerate().flat_map_iter(|node| of_node(node).into_iter().flatten()));
    all.retain(|naming| !nodes[naming.node].is_borrowed());
    all.par_sort_unstable();
    all.dedup_by_key(|naming| (naming.form, naming.node));
    all
}

fn compare_wordings(vocabulary: &Vocabulary, nodes: &[Node]) -> HashMap<[usize; 2], Overlap> {
    let mut overlaps = HashMap::<_, Overlap>::default();
    let namings = namings(vocabulary, nodes);
    for (first, second) in namings.chunk_by(|a, b| a.form == b.form).flat_map(pairs) {
        if nodes[first.node].layer == nodes[second.node].layer {
            continue;
        }
        let overlap = overlaps.entry([first.node, second.node]).or_default();
        let is_name = [first, second].map(|naming| naming.role == Role::Name);
        if first.is_acronym || second.is_acronym {
            overlap.has_same_acronym_as_name |= is_name == [true, true];
            continue;
        }
        overlap.shared += 1;
        overlap.has_same_name |= is_name == [true, true];
        overlap.is_name_listed[0] |= is_name[0];
        overlap.is_name_listed[1] |= is_name[1];
        overlap.is_consumer_name |= first.role == Role::ConsumerName && is_name[1];
    }
    overlaps
}

/// Whether a brand is called by an everyday word, as `Sonata` is.
pub(super) fn is_everyday_brand(node: &Node) -> bool {
    node.is_brand() && Lexicon::shipped().is_word(&node.concept.name.to_lowercase())
}

fn cross_refers(from: &Node, to: &Node) -> bool {
    from.concept.codes.iter().any(|code| code.system == CodeSystem::Umls && code.code == to.concept.cui)
}

fn judge([first, second]: [&Node; 2], overlap: &Overlap) -> Option<Reason> {
    let is_own = first.layer == 0;
    // The acronym only says which concepts to compare. It is the wording in full that merges them.
    if overlap.has_same_name || overlap.has_same_acronym_as_name && overlap.shared > 0 {
        return Some(if is_own { Reason::OwnName } else { Reason::SameName });
    }
    let [first_is_listed, second_is_listed] = overlap.is_name_listed;
    if (first_is_listed || second_is_listed) && (cross_refers(first, second) || cross_refers(second, first)) {
        return Some(Reason::NameAndCrossReference);
    }
    // A lay vocabulary's terms, and HPO's and MedDRA's, are often broader or narrower than their concept.
    let has_exact_synonyms =
        |node: &Node| node.layer > 0 && !matches!(node.system(), Some(CodeSystem::Hp | CodeSystem::Meddra));
    let is_mutual = first_is_listed && second_is_listed;
    let is_exact = first_is_listed && has_exact_synonyms(second) || second_is_listed && has_exact_synonyms(first);
    let is_synonym = is_mutual || is_exact || overlap.is_consumer_name;
    let shares_terms = is_own && second_is_listed && overlap.shared > 1;
    is_synonym.then_some(Reason::NameAndSynonym).or(shares_terms.then_some(Reason::SharedTerms))
}
