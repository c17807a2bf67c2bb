//! The semantic group of a merged concept, and of one that no source gives a group.

use foldhash::HashMap;
use rayon::prelude::*;
use strum::{EnumCount, VariantArray};

use super::Node;
use crate::text::{is_acronym, term_key};
use crate::vocabulary::{CodeSystem, Concept, SemanticGroup, Vocabulary};

/// A word or an ending tells a group if this many concepts bear it out, and this share of those that have it.
const MIN_EXAMPLES: u32 = 3;
const MIN_SHARE: f32 = 0.8;
/// As long as `ctomy`, `pathy` and `mycin`.
const ENDING_LETTERS: usize = 5;

/// The group that a concept's sources give it.
pub(super) fn stated(members: &[&Node]) -> Option<SemanticGroup> {
    // To HPO every disease is a sign, and MeSH files many drugs only as chemicals. Otherwise MeSH is the finest.
    let authority = |node: &&&Node| {
        let system = node.system();
        let is_vague = system == Some(CodeSystem::Hp) || node.concept.group == Some(SemanticGroup::Substance);
        (system.is_none() && node.layer == 0, is_vague, system != Some(CodeSystem::Mesh))
    };
    members.iter().filter(|node| node.concept.group.is_some()).min_by_key(authority)?.concept.group
}

#[derive(Clone, Copy, Default)]
struct Votes([u32; SemanticGroup::COUNT]);

impl Votes {
    fn add(&mut self, group: SemanticGroup) {
        self.0[group as usize] += 1;
    }

    /// The commonest group, if enough of the votes are for it or for a compatible one.
    fn winner(&self, min_votes: u32) -> Option<SemanticGroup> {
        let votes = |group: &SemanticGroup| self.0[*group as usize];
        let best = SemanticGroup::VARIANTS.iter().copied().max_by_key(votes)?;
        let agreeing: u32 =
            SemanticGroup::VARIANTS.iter().filter(|group| group.is_compatible_with(best)).map(votes).sum();
        let all: u32 = self.0.iter().sum();
        (agreeing >= min_votes && agreeing as f32 >= MIN_SHARE * all as f32).then_some(best)
    }
}

/// The word that says what a name is: `fracture` in `stress fracture of the foot` and in `fracture, stress`.
fn head_word(concept: &Concept) -> String {
    let name = concept.name.split(", ").next().and_then(|name| name.split(" (").next()).unwrap_or_default();
    let key = term_key(name);
    let is_preposition = |word: &&str| matches!(*word, "of" | "in" | "on" | "to" | "for" | "with" | "by" | "due");
    let words = key.split(' ').take_while(|word| !is_preposition(word));
    words.filter(|word| word.len() > 2 && word.starts_with(char::is_alphabetic)).last().unwrap_or_default().to_owned()
}

fn ending(word: &str) -> Option<&str> {
    word.get(word.len().checked_sub(ENDING_LETTERS)?..).filter(|ending| ending.len() < word.len())
}

/// Gives a concept without a group that of the concepts which share its terms, else its head word, else that word's ending.
pub(super) fn infer(vocabulary: &mut Vocabulary) {
    let Vocabulary { concepts, terms, .. } = vocabulary;
    let rows = || {
        let spelled_out = terms.iter().filter(|term| term.key.len() > 4 && !is_acronym(&term.text));
        spelled_out.filter_map(|term| Some((term.family, term.concept?.0 as usize)))
    };
    let group_of_family: HashMap<_, _> =
        rows().filter_map(|(family, concept)| Some((family, concepts[concept].group?))).collect();
    let mut by_terms = HashMap::<usize, Votes>::default();
    for (family, concept) in rows().filter(|&(_, concept)| concepts[concept].group.is_none()) {
        if let Some(&group) = group_of_family.get(&family) {
            by_terms.entry(concept).or_default().add(group);
        }
    }

    let heads: Vec<String> = concepts.par_iter().map(head_word).collect();
    let mut by_head = HashMap::<&str, Votes>::default();
    let mut by_ending = HashMap::<&str, Votes>::default();
    for (head, group) in heads.iter().zip(&*concepts).filter_map(|(head, concept)| Some((head, concept.group?))) {
        by_head.entry(head).or_default().add(group);
    }
    by_head.remove("");
    for (head, votes) in &by_head {
        if let Some((ending, group)) = ending(head).zip(votes.winner(1)) {
            by_ending.entry(ending).or_default().add(group);
        }
    }

    for (place, concept) in concepts.iter_mut().enumerate().filter(|(_, concept)| concept.group.is_none()) {
        // A qualifier has no noun to go by: `ascending` is no drug, whatever else ends so.
        let head = if concept.name.ends_with("(qualifier value)") { "" } else { heads[place].as_str() };
        let by_word = || match by_head.get(head) {
            Some(votes) => votes.winner(2),
            None => by_ending.get(ending(head)?)?.winner(MIN_EXAMPLES),
        };
        concept.group = by_terms.get(&place).and_then(|votes| votes.winner(1)).or_else(by_word);
    }
}
