//! Joins linked nodes, best link first, unless that would join what a source keeps apart.

use smallvec::{SmallVec, smallvec};

use super::Node;
use super::links::{Link, Reason, is_everyday_brand};
use super::names::differ_in_malignancy;
use crate::vocabulary::SemanticGroup;

pub(super) struct Member {
    pub node: usize,
    /// The least sure link between it and the cluster's first member. None for that one.
    pub reason: Option<Reason>,
}

/// The nodes that make one concept, in order of precedence.
#[derive(Default)]
pub(super) struct Cluster {
    pub members: SmallVec<[Member; 1]>,
}

impl Cluster {
    pub fn nodes<'a>(&'a self, nodes: &'a [Node]) -> impl Iterator<Item = &'a Node> + Clone {
        self.members.iter().map(|member| &nodes[member.node])
    }
}

/// The clusters, in the order of their earliest nodes.
pub(super) fn join(nodes: &[Node], links: Vec<Link>) -> Vec<Cluster> {
    let alone = |node| Cluster { members: smallvec![Member { node, reason: None }] };
    let mut clusters: Vec<Cluster> = (0..nodes.len()).map(alone).collect();
    let mut cluster_of: Vec<usize> = (0..nodes.len()).collect();
    for link in links {
        let [first, second] = link.nodes.map(|node| cluster_of[node]);
        if first == second || !may_join(nodes, &link, [&clusters[first], &clusters[second]]) {
            continue;
        }
        let (kept, emptied) = (first.min(second), first.max(second));
        let mut parts = [kept, emptied].map(|place| std::mem::take(&mut clusters[place].members));
        parts.sort_by_key(|members| nodes[members[0].node].precedence());
        let [mut members, joining] = parts;
        members.extend(joining.into_iter().map(|member| Member { reason: Some(link.reason), ..member }));
        members.sort_by_key(|member| nodes[member.node].precedence());
        members.iter().for_each(|member| cluster_of[member.node] = kept);
        clusters[kept].members = members;
    }
    clusters.retain(|cluster| !cluster.members.is_empty());
    clusters
}

fn may_join(nodes: &[Node], link: &Link, [first, second]: [&Cluster; 2]) -> bool {
    let ends = link.nodes.map(|node| &nodes[node]);
    // A source without ids of its own, such as the UMLS, could not name the concept otherwise.
    let is_inevitable =
        link.reason == Reason::SameId && ends[1].identifier.is_none() && ends[0].concept.cui == ends[1].concept.cui;
    if link.reason == Reason::Twin || is_inevitable {
        return true;
    }
    if link.reason == Reason::ReferenceTwin {
        // What the sources say has placed it already, if it is with another of the vocabulary's concepts.
        return second.nodes(nodes).all(|node| node.layer > 0);
    }
    let mut pairs = first.nodes(nodes).flat_map(|one| second.nodes(nodes).map(move |other| (one, other)));
    let is_one_source =
        |(one, other): (&Node, &Node)| one.layer == other.layer && !one.is_borrowed() && !other.is_borrowed();
    if pairs.clone().any(is_one_source) {
        return false;
    }
    if link.reason == Reason::SameId {
        return true;
    }
    if link.reason > Reason::SameName
        && pairs.clone().any(|(one, other)| differ_in_malignancy([&one.concept.name, &other.concept.name]))
    {
        return false;
    }
    let has_brand = first.nodes(nodes).chain(second.nodes(nodes)).any(Node::is_brand);
    // Lay vocabularies list brands as terms of their drug, so only its own name joins a brand to anything.
    if has_brand && link.reason > Reason::SameName {
        return false;
    }
    let is_untyped = |cluster: &Cluster| cluster.nodes(nodes).all(|node| node.concept.group.is_none());
    if ends.into_iter().any(is_everyday_brand) && (is_untyped(first) || is_untyped(second)) {
        return false;
    }
    pairs.all(|(one, other)| match (firm_group(one, link), firm_group(other, link)) {
        (Some(one), Some(other)) => one.is_compatible_with(other),
        _ => true,
    })
}

/// SNOMED CT calls even a smoker and a diet findings, so that tag does not outweigh a concept's very name.
fn firm_group(node: &Node, link: &Link) -> Option<SemanticGroup> {
    node.concept.group.filter(|_| link.reason != Reason::OwnName || !node.concept.name.ends_with("(finding)"))
}
