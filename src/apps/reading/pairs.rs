//! A net under the names, for what must not be missed: `chest` near `elephant` is chest pain, whatever lies between.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::classes::*;
use super::words::{Piece, Words};
use crate::apps::Index;
use crate::text::table_rows;
use crate::vocabulary::ConceptId;

/// Each row has a name of a concept, words, and the phrases that mean the concept near one of them.
const PAIRS: &str = include_str!("../../../assets/labels/reading/pairs.tsv");
/// So many words may lie between the two, not counting links and degrees.
const MAX_GAP: usize = 3;
const MAX_REACH: usize = 12;

struct Partner {
    /// The stems of a phrase.
    stems: Box<[u32]>,
    concept: ConceptId,
}

/// By a word's stem.
pub struct Pairs(HashMap<u32, Vec<Partner>>);

pub struct Pair {
    pub concept: ConceptId,
    /// Those of its first and its last word.
    pub places: [usize; 2],
    /// Whether a denial stands between the two.
    pub is_denied: bool,
}

impl Pairs {
    pub fn new(index: &Index, words: &mut Words) -> Pairs {
        let mut pairs = HashMap::<u32, Vec<Partner>>::default();
        for [name, heads, partners] in table_rows(PAIRS) {
            let Some(concept) = index.concept_named(name) else { continue };
            let mut stems = |phrase| words.learn(phrase).iter().map(|piece| piece.word.stem).collect::<Box<[u32]>>();
            for head in heads.split("; ") {
                let known = pairs.entry(stems(head)[0]).or_default();
                known.extend(partners.split("; ").map(|partner| Partner { stems: stems(partner), concept }));
            }
        }
        Pairs(pairs)
    }

    /// The nearest partner of the word at a place, in its clause.
    pub fn around(&self, pieces: &[Piece], head: usize) -> Option<Pair> {
        let partners = self.0.get(&pieces[head].word.stem)?;
        let mut near = reach(pieces, (0..head).rev());
        // What is done to `myself` comes before it: not so in `treat myself when I hit my goal`.
        if !pieces[head].is(WRITER) {
            near.extend(reach(pieces, head + 1..pieces.len()));
        }
        near.sort_by_key(|at| at.abs_diff(head));
        near.into_iter().find_map(|at| {
            let stems = pieces[at..].iter().map(|piece| &piece.word.stem);
            let partner = partners.iter().find(|partner| stems.clone().take(partner.stems.len()).eq(&partner.stems))?;
            let end = at + partner.stems.len();
            let between = if at < head { pieces.get(end..head)? } else { &pieces[head + 1..at] };
            let is_denied = between.iter().any(|piece| piece.is(DENIAL));
            Some(Pair { concept: partner.concept, places: [head.min(at), head.max(end - 1)], is_denied })
        })
    }
}

fn reach(pieces: &[Piece], places: impl Iterator<Item = usize>) -> SmallVec<[usize; 2 * MAX_REACH]> {
    let mut passed = 0;
    let is_near = |&at: &usize| {
        let is_reached = passed <= MAX_GAP && !pieces[at].is(TURN | COMMA | OR) && !(pieces[at].is(AND) && passed == 0);
        passed += usize::from(!pieces[at].is(LINK | DEGREE | FEEL));
        is_reached
    };
    places.take(MAX_REACH).take_while(is_near).collect()
}
