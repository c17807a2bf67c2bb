//! Makes further matches from the chosen ones' neighbours: urgent pairs of words, and the items of a list.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::candidates::{PER_SYNONYM, Sense, Sentence, overlap, ranked};
use super::classes::*;
use super::words::Word;
use super::{Match, Method};
use crate::vocabulary::ConceptId;

impl Sentence<'_> {
    fn new_match(&self, range: Range<usize>, concepts: SmallVec<[ConceptId; 4]>, method: Method) -> Match {
        Match {
            span: self.span(&range),
            concepts,
            broader: None,
            method,
            is_negated: false,
            is_other_person: false,
            is_doubtful: false,
            is_finding: true,
            is_local: false,
            places: smallvec![range.start],
            range,
        }
    }

    /// Puts a pair in the place of the matches that it covers, unless one of them has it already, or says something else.
    pub(super) fn add_pairs(&mut self) {
        for head in 0..self.pieces.len() {
            let Some(pair) = self.reader.pairs.around(&self.pieces, head) else { continue };
            let range = pair.places[0]..pair.places[1] + 1;
            let says_more = |found: &Match| {
                let has_pair = pair.places.iter().all(|at| found.range.contains(at));
                let reaches_out = found
                    .places
                    .iter()
                    .any(|at| !range.contains(at) && !self.pieces[*at].is(DEGREE | FEEL | DIRECTION));
                let is_other_finding = found.is_finding
                    && found.places.iter().all(|&at| self.pieces[at].is(SYMPTOM) && !pair.places.contains(&at));
                has_pair
                    || reaches_out
                    || is_other_finding
                    || found.method == Method::Cue
                    || found.concepts[0] == pair.concept
            };
            if self.chosen.iter().any(|found| overlap(&found.range, &range) && says_more(found)) {
                continue;
            }
            let mut found = self.new_match(range.clone(), smallvec![pair.concept], Method::Cue);
            found.is_negated = pair.is_denied;
            self.chosen.retain(|other| !overlap(&other.range, &range));
            self.chosen.insert(self.chosen.partition_point(|other| other.range.start < range.start), found);
        }
    }

    /// Lends a match's other words to the next in a list: `my hands and feet are swollen`, `knee is sore and stiff`.
    pub(super) fn share_words(&mut self) {
        let mut at = 0;
        while let Some(found) = self.chosen.get(at) {
            at += 1;
            if found.places.len() < 2 || !found.is_finding {
                continue;
            }
            let found = found.clone();
            let (first, last) = (found.places[0], found.places[found.places.len() - 1]);
            self.share_with_list(&found, last, &mut (found.range.end..self.pieces.len()));
            self.share_with_list(&found, first, &mut (0..found.range.start).rev());
            at = self.chosen.partition_point(|other| other.range.start <= found.range.start);
        }
    }

    /// Tries each word of the list in the place of the match's own word at `end`.
    fn share_with_list(&mut self, found: &Match, end: usize, places: &mut dyn Iterator<Item = usize>) {
        let is_body = self.pieces[end].is(BODY);
        let mut is_joined = false;
        for at in places {
            let piece = self.pieces[at];
            // A comma more often ends a clause than it joins a list.
            if piece.is(AND | OR | OWNER | DEGREE) {
                is_joined |= piece.is(AND | OR);
                continue;
            }
            let has_own_verb = at > end && self.pieces.get(at + 1).is_some_and(|next| next.is(BE | HAVE | FEEL));
            let has_own_owner = at < end
                && is_body
                && self.pieces[..at]
                    .iter()
                    .rev()
                    .find(|before| !before.is(OWNER | DEGREE | ARTICLE))
                    .is_some_and(|before| before.is(LINK));
            let is_taken = self.chosen.iter().any(|other| other.range.contains(&at) && other.range.len() > 1);
            if !is_joined
                || piece.is(BODY) != is_body
                || has_own_verb
                || has_own_owner
                || is_taken
                || !is_body && at < end && !piece.is(SYMPTOM)
            {
                return;
            }
            let words: SmallVec<[Word; 6]> =
                found.places.iter().map(|&own| if own == end { piece.word } else { self.pieces[own].word }).collect();
            let sense = |(phrase, synonyms): (&super::phrases::Phrase, usize)| Sense {
                concept: phrase.concept,
                score: self.index.usage().prior(phrase.concept) + phrase.weight + PER_SYNONYM * synonyms as f32,
                method: Method::WordsApart,
                is_doubtful: false,
            };
            let mut concepts = ranked(&mut self.reader.phrases.made_of(&words).map(sense).collect::<Vec<_>>());
            let own = self.chosen.iter().find(|other| other.range == (at..at + 1) && other.is_finding);
            let is_predicate = is_body || self.pieces[found.places[0]..end].iter().any(|piece| piece.is(BE | FEEL));
            if concepts.is_empty() || !is_predicate {
                return;
            }
            let broader = own.map(|own| own.concepts[0]).filter(|own| !concepts.contains(own));
            concepts.insert_many(1, broader);
            let shared = Match {
                broader,
                is_negated: found.is_negated,
                ..self.new_match(at..at + 1, concepts, Method::WordsApart)
            };
            self.chosen.retain(|other| other.range != shared.range);
            self.chosen.insert(self.chosen.partition_point(|other| other.range.start < at), shared);
            is_joined = false;
        }
    }
}
