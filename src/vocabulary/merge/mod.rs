//! One concept for one meaning: makes a vocabulary's concepts from its own and those of its attached references.
//!
//! Each source's concept is a [`Node`]. `links` finds the reasons to think that two are one, `clusters` joins them,
//! best reason first, and each cluster becomes a concept. `terms` then moves the rows, and `groups` fills in the
//! semantic groups that no source gives.

mod clusters;
mod groups;
mod links;
mod names;
mod terms;
#[cfg(test)]
mod tests;

use clusters::Cluster;
pub use links::Reason;

use super::{Amendments, Code, CodeSystem, Concept, ConceptId, SemanticGroup, Vocabulary, is_umls_cui};
use crate::packed::Strings;

/// A concept as one source has it. Its parents and ingredients are other nodes.
pub(super) struct Node {
    pub concept: Concept,
    /// 0 for the vocabulary itself, and else the number of a reference.
    pub layer: u32,
    pub rows: u32,
    /// Whether it has a row that curators did not add.
    pub is_imported: bool,
    /// The source's own id, where the rows carry a CUI in its place.
    pub identifier: Option<Box<str>>,
    pub twin_of: Option<ConceptId>,
    /// The ids of references' concepts that our errata merge into it.
    pub reference_twins: Vec<Box<str>>,
    /// The terms that our errata take from it.
    pub withdrawn: Vec<Box<str>>,
}

/// One source's concept that became part of another.
pub struct Merge<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub into: &'a Concept,
    pub reason: Reason,
}

impl Node {
    pub fn new(concept: Concept, layer: u32) -> Node {
        Node {
            concept,
            layer,
            rows: 0,
            is_imported: false,
            identifier: None,
            twin_of: None,
            reference_twins: Vec::new(),
            withdrawn: Vec::new(),
        }
    }

    /// A term that is wrong for the concept cannot be its everyday name either.
    pub fn withdraw(&mut self, term: String) {
        if term.eq_ignore_ascii_case(self.concept.consumer_name.trim()) {
            self.concept.consumer_name = self.concept.name.clone();
        }
        self.withdrawn.push(term.into());
    }

    fn own_id(&self) -> &str {
        self.identifier.as_deref().unwrap_or(&self.concept.cui)
    }

    fn system(&self) -> Option<CodeSystem> {
        CodeSystem::named(self.own_id().split_once(':')?.0)
    }

    fn is_brand(&self) -> bool {
        !self.concept.ingredients.is_empty()
    }

    /// Whether curators only gave terms to a concept that is defined elsewhere. `CL` starts the ids of their own.
    fn is_borrowed(&self) -> bool {
        !self.is_imported && !self.concept.cui.starts_with("CL")
    }

    /// Whether it is a reference's concept whose CUI is only a cross-reference.
    fn has_loose_cui(&self) -> bool {
        self.layer > 0 && self.concept.codes.iter().any(|code| code.approximate && code.code == self.concept.cui)
    }

    /// The ids that are stated to mean this concept.
    fn stated_ids(&self) -> impl Iterator<Item = String> {
        let cui = Some(&self.concept.cui).filter(|_| !self.has_loose_cui());
        let equivalents = self.concept.codes.iter().filter(|code| !code.approximate).map(Code::concept_id);
        cui.into_iter().chain(&self.identifier).map(ToString::to_string).chain(equivalents)
    }

    /// The lowest names a merged concept: the vocabulary's own, and then by code system, whatever the references' order.
    fn precedence(&self) -> impl Ord + use<> {
        let is_own = self.layer == 0 && !self.is_borrowed();
        (!is_own, self.is_borrowed(), self.twin_of.is_some(), self.system().is_none(), self.system())
    }
}

/// Gives the vocabulary its concepts. So far, its terms' concepts are places in `nodes`.
pub(super) fn merge(vocabulary: &mut Vocabulary, mut nodes: Vec<Node>, mut list: impl FnMut(Merge)) {
    vocabulary.has_references = nodes.iter().any(|node| node.layer > 0);
    for node in nodes.iter_mut().filter(|node| node.concept.group.is_none() && node.twin_of.is_none()) {
        let types = vocabulary.semantic_types(&node.concept.cui).iter();
        let by_type = types.filter_map(|kind| SemanticGroup::of_semantic_type(&kind.tui)).min();
        node.concept.group = by_type.or_else(|| names::tagged_group(&node.concept.name));
    }
    let clusters = clusters::join(&nodes, links::find(vocabulary, &nodes));
    let mut concept_of = vec![ConceptId(0); nodes.len()];
    for (cluster, id) in clusters.iter().zip((0..).map(ConceptId)) {
        cluster.members.iter().for_each(|member| concept_of[member.node] = id);
    }

    let cuis = assign_ids(vocabulary, &nodes, &clusters);
    vocabulary.concepts.reserve_exact(clusters.len());
    for (cluster, cui) in clusters.iter().zip(cuis) {
        let members: Vec<&Node> = cluster.nodes(&nodes).collect();
        let concept = combine(cui, &members, &concept_of);
        for (member, node) in cluster.members.iter().zip(&members) {
            if let Some(reason) = member.reason {
                list(Merge { id: node.own_id(), name: &node.concept.name, into: &concept, reason });
            }
        }
        gather_types(vocabulary, &concept, &members);
        note_amendments(vocabulary, &members);
        vocabulary.concepts.push(concept);
    }
    link_back(&mut vocabulary.concepts);
    // The nodes are freed before the rows are moved, since both take much memory.
    let node_cuis: Strings = nodes.into_iter().map(|node| node.concept.cui).collect();
    terms::reassign(vocabulary, &node_cuis, &clusters, &concept_of);
    if vocabulary.has_references {
        groups::infer(vocabulary);
    }
}

/// Chooses each cluster's id, and makes all its members' ids lead to it.
fn assign_ids(vocabulary: &mut Vocabulary, nodes: &[Node], clusters: &[Cluster]) -> Vec<Box<str>> {
    let by_cui = &mut vocabulary.by_cui;
    by_cui.reserve(nodes.len());
    let numbered = || clusters.iter().zip((0..).map(ConceptId));
    // The vocabulary's own ids come first, so that no reference takes one away.
    for (cluster, id) in numbered() {
        by_cui.extend(cluster.nodes(nodes).filter(|node| node.layer == 0).map(|node| (node.concept.cui.clone(), id)));
    }
    let mut cuis = Vec::with_capacity(clusters.len());
    for (cluster, id) in numbered() {
        let first = &nodes[cluster.members[0].node];
        let own = Some(&*first.concept.cui).filter(|_| first.layer == 0);
        let stated = cluster.nodes(nodes).filter(|node| !node.has_loose_cui()).map(|node| &*node.concept.cui);
        let mut choices = own.into_iter().chain(stated.filter(|cui| is_umls_cui(cui)));
        let free = choices.find(|&cui| by_cui.get(cui).is_none_or(|&owner| owner == id));
        let cui: Box<str> = free.unwrap_or(first.own_id()).into();
        by_cui.entry(cui.clone()).or_insert(id);
        cuis.push(cui);
    }
    for (cluster, id) in numbered() {
        for alias in cluster.nodes(nodes).flat_map(|node| [node.own_id(), &node.concept.cui]) {
            if !by_cui.contains_key(alias) {
                by_cui.insert(alias.into(), id);
            }
        }
    }
    cuis
}

/// The concept that some nodes make. They are in order of precedence.
fn combine(cui: Box<str>, members: &[&Node], concept_of: &[ConceptId]) -> Concept {
    let mut open = members.iter().map(|node| &node.concept).filter(|concept| !concept.is_restricted);
    let named = open.clone().next().unwrap_or(&members[0].concept);
    let explanation = open.find_map(Concept::explanation).unwrap_or(&named.explanation);
    let merged = |nodes: &mut dyn Iterator<Item = &ConceptId>| {
        let mut concepts: Vec<_> = nodes.map(|node| concept_of[node.0 as usize]).collect();
        concepts.sort_unstable();
        concepts.dedup();
        concepts[..].into()
    };
    // RxNorm knows best what is a brand, and of what.
    let in_rxnorm = members.iter().find(|node| node.system() == Some(CodeSystem::RxNorm) && node.is_imported);
    let recipe = in_rxnorm.or(members.iter().find(|node| node.is_brand()));
    Concept {
        cui,
        name: named.name.clone(),
        consumer_name: named.consumer_name.clone(),
        explanation: explanation.into(),
        is_restricted: named.is_restricted,
        group: groups::stated(members),
        codes: codes(members),
        parents: merged(&mut members.iter().flat_map(|node| &node.concept.parents)),
        ingredients: merged(&mut recipe.iter().flat_map(|node| &node.concept.ingredients)),
        ..Concept::default()
    }
}

/// In each system, only the surest codes: the members' own, else those stated to be equivalent, else the rest.
fn codes(members: &[&Node]) -> Vec<Code> {
    let own = members.iter().filter_map(|node| Code::parse(node.own_id())).map(|code| (0, code));
    let given = members.iter().flat_map(|node| &node.concept.codes);
    let mut ranked: Vec<_> = own.chain(given.map(|code| (1 + u8::from(code.approximate), code.clone()))).collect();
    ranked.retain(|(_, code)| code.system != CodeSystem::Umls);
    let is_surest =
        |(rank, code): &&(u8, Code)| ranked.iter().all(|(other, rival)| rival.system != code.system || other >= rank);
    let mut codes: Vec<Code> = ranked.iter().filter(is_surest).map(|(_, code)| code.clone()).collect();
    codes.sort_unstable();
    codes.dedup();
    codes.shrink_to_fit();
    codes
}

fn gather_types(vocabulary: &mut Vocabulary, concept: &Concept, members: &[&Node]) {
    if !vocabulary.semantic_types(&concept.cui).is_empty() {
        return;
    }
    let mut types = members.iter().map(|node| vocabulary.semantic_types(&node.concept.cui));
    if let Some(types) = types.find(|types| !types.is_empty()).map(<[_]>::to_vec) {
        vocabulary.semantic_types.insert(concept.cui.clone(), types);
    }
}

/// Records what our errata did to the concept that is added next.
fn note_amendments(vocabulary: &mut Vocabulary, members: &[&Node]) {
    let twins = members.iter().filter(|node| node.twin_of.is_some());
    let amendments = Amendments {
        twins: twins.map(|node| node.concept.cui.clone()).collect(),
        withdrawn_terms: members.iter().flat_map(|node| &node.withdrawn).cloned().collect(),
    };
    if amendments != Amendments::default() {
        vocabulary.amendments.insert(ConceptId(vocabulary.concepts.len() as u32), amendments);
    }
}

/// Gives each ingredient its brands, and drops what merging has made circular: sources can disagree on which of two
/// concepts is the broader.
fn link_back(concepts: &mut [Concept]) {
    for place in 0..concepts.len() {
        let id = ConceptId(place as u32);
        let mut parents = std::mem::take(&mut concepts[place].parents);
        parents.retain(|&parent| parent != id && !concepts[parent.0 as usize].parents.contains(&id));
        concepts[place].parents = parents;
        concepts[place].ingredients.retain(|&ingredient| ingredient != id);
        for ingredient in concepts[place].ingredients.clone() {
            concepts[ingredient.0 as usize].brands.push(id);
        }
    }
}
