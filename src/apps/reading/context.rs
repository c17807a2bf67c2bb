//! Is a finding denied, and whose is it? ConText's idea (Harkema et al., 2009), for the way that patients write.
//!
//! In a clinician's note, a denial reaches to the end of its clause. A patient writes `nothing helps my headache` and
//! `didn't go out with this cough`, so here it reaches only over the words that are known to carry it.

use super::Match;
use super::classes::*;
use super::words::Piece;

/// A sentence in which each match is one item.
#[derive(Clone, Copy)]
enum Item<'a> {
    Word(&'a Piece),
    /// Its place among the matches.
    Match(usize),
}

impl Item<'_> {
    fn is(self, classes: Classes) -> bool {
        matches!(self, Item::Word(piece) if piece.is(classes))
    }

    fn is_match(self) -> bool {
        matches!(self, Item::Match(_))
    }
}

struct Sentence<'a> {
    text: &'a str,
    pieces: &'a [Piece],
    items: Vec<Item<'a>>,
}

/// Marks the matches of a sentence, which are in order and do not overlap.
pub fn mark(text: &str, pieces: &[Piece], matches: &mut [Match]) {
    let is_cue = |piece: &Piece| piece.is(DENIAL | OVER | KIN | PRONOUN | HEREDITY);
    if matches.is_empty() || !pieces.iter().any(is_cue) {
        return;
    }
    let mut items = Vec::with_capacity(pieces.len());
    let mut read = 0;
    for (place, found) in matches.iter().enumerate() {
        items.extend(pieces[read.min(found.range.start)..found.range.start].iter().map(Item::Word));
        items.push(Item::Match(place));
        read = found.range.end;
    }
    items.extend(pieces[read..].iter().map(Item::Word));
    let sentence = Sentence { text, pieces, items };
    for (at, &item) in sentence.items.iter().enumerate() {
        match item {
            Item::Word(piece) if piece.is(DENIAL) => sentence.deny_after(at, matches),
            Item::Match(_) if sentence.is_over(at) => sentence.deny_list_before(at, matches),
            _ => {}
        }
    }
    sentence.attribute(matches);
}

impl Sentence<'_> {
    fn is(&self, at: usize, classes: Classes) -> bool {
        self.items.get(at).is_some_and(|item| item.is(classes))
    }

    fn is_spelled(&self, at: usize, spellings: &[&str]) -> bool {
        let Some(Item::Word(piece)) = self.items.get(at) else { return false };
        spellings.iter().any(|spelling| piece.text(self.text).eq_ignore_ascii_case(spelling))
    }

    /// The first place from `at` on whose item is of none of some classes.
    fn skip(&self, at: usize, classes: Classes) -> usize {
        (at..self.items.len()).find(|&at| !self.is(at, classes)).unwrap_or(self.items.len().max(at))
    }

    /// Denies what the denial at a place reaches.
    fn deny_after(&self, denial: usize, matches: &mut [Match]) {
        let is_never = self.is_spelled(denial, &["never"]);
        let mut has_denied = false;
        let mut at = denial + 1;
        while let Some(&item) = self.items.get(at) {
            let is_reached = match item {
                Item::Match(_) if is_never && self.is(at + 1, COMPARISON) && !self.is_time(at + 1) => false,
                Item::Match(place) => {
                    let found = &mut matches[place];
                    // In `no, can't sleep`, the second denial is the finding's own.
                    let is_negative = self.pieces[found.range.start].is(DENIAL | INABILITY);
                    found.is_negated |= !is_negative;
                    has_denied = true;
                    !is_negative
                }
                _ if item.is(OR) => true,
                // One result answers for all that was tested: `negative for strep and flu`.
                _ if item.is(AND) && self.is_spelled(denial, &["negative for", "neg for"]) => has_denied,
                _ if item.is(AND | COMMA) => has_denied && self.list_goes_on(at),
                _ if has_denied => self.continues_item(at),
                _ if item.is(COMPARISON) && self.is_degree_of_next(at) => false,
                // `didn't take my pills` denies the taking, but `doesn't make my cough worse` grants the cough.
                _ if item.is(OWNER) => !self.leads_to_finding(at + 1, matches),
                _ if self.is_spelled(at, &["when", "while", "if", "during", "good", "well", "much", "too"]) => {
                    self.is_spelled(at, &["much"]) && !self.is_spelled(at - 1, &["not"]) && self.is(at + 1, LINK)
                }
                _ if self.is_spelled(at, &["with"]) => self.is(at - 1, CARRIER),
                _ if item.is(LINK | DEGREE | FEEL | CARRIER) => true,
                // One unknown word may be an adjective, or the first of a list: `no lasting pain`, `no aches or fever`.
                _ => {
                    let follows_no = self.is_spelled(at - 1, &["no", "any", "without"]);
                    let leads_on = self.items.get(at + 1).is_some_and(|next| next.is_match() || next.is(OR | COMMA));
                    has_denied = self.is(at + 1, COMMA);
                    follows_no && leads_on && !item.is(TURN | DENIAL | INABILITY)
                }
            };
            if !is_reached {
                return;
            }
            at += 1;
        }
    }

    /// `this` in `this week`.
    fn is_time(&self, at: usize) -> bool {
        self.is_spelled(at + 1, &["week", "month", "year", "time", "morning", "far"])
    }

    /// `so` in `never been so tired`, and `that` in `not that sore`.
    fn is_degree_of_next(&self, at: usize) -> bool {
        !self.is(at - 1, CARRIER) && !self.is_time(at)
    }

    fn leads_to_finding(&self, at: usize, matches: &[Match]) -> bool {
        matches!(self.items.get(self.skip(at, DEGREE)), Some(&Item::Match(place)) if matches[place].is_finding)
    }

    /// Whether a word after a denied match still belongs to the list: `no pain in my arm or any swelling`.
    fn continues_item(&self, at: usize) -> bool {
        let follows_joiner = (0..at).rev().find(|&before| !self.is(before, ARTICLE | DEGREE | CARRIER | HAVE | FEEL));
        let opens_item = follows_joiner.is_some_and(|before| self.is(before, JOINER));
        let is_place =
            self.is_spelled(at, &["in", "on", "of"]) || self.is(at, OWNER | ARTICLE | SIDE) && self.is(at - 1, LINK);
        let is_unknown_item = opens_item && self.is(at + 1, OR | COMMA) && !self.is(at, TURN);
        is_place || is_unknown_item || opens_item && self.is(at, LINK | DEGREE | CARRIER | FEEL) && !self.is(at, WRITER)
    }

    /// Tells `no fever, cough or rash` from `no fever, just a cough` and from `no fever and my head hurts`.
    fn list_goes_on(&self, joiner: usize) -> bool {
        let mut at = joiner;
        let mut items = 0;
        while self.is(at, AND | COMMA) {
            let is_last = self.is(at, AND) || self.is(at + 1, AND);
            at = self.skip(at, AND | COMMA);
            if self.is(at, OR) {
                return true;
            }
            let is_bare =
                |at: usize| self.items.get(at).is_some_and(|item| !item.is(LINK | FILLER | TURN | JOINER | DENIAL));
            let length = (at..).take_while(|&at| is_bare(at)).count();
            if !(1..=2).contains(&length) {
                return false;
            }
            at += length;
            items += 1;
            if self.is(at, OR) {
                return true;
            }
            if is_last {
                break;
            }
        }
        let is_long = items > 1 || joiner > 1 && self.is(joiner - 2, COMMA);
        is_long && (at == self.items.len() || self.is(at, TURN))
    }

    /// Whether the words after a match say that it is gone, or was not found.
    fn is_over(&self, found: usize) -> bool {
        let mut at = found + 1;
        while let Some(&item) = self.items.get(at) {
            if item.is(OVER) && !self.is_spelled(at, &["go away", "goes away", "going away"]) {
                let is_denial_of_next =
                    item.is(DENIAL) && self.items.get(self.skip(at + 1, ARTICLE)).is_some_and(|next| next.is_match());
                let goes_on = self.is(at + 1, DIRECTION | OWNER | ARTICLE)
                    && !self.is_time(at + 1)
                    && !self.is_spelled(at, &["free"]);
                return !is_denial_of_next && !goes_on && !self.items.get(at + 1).is_some_and(|next| next.is_match());
            }
            // `thought it was appendicitis, but it wasn't`
            if self.is_spelled(self.skip(at, COMMA), &["but"]) {
                let denial = self.skip(self.skip(at, COMMA) + 1, LINK | FILLER);
                return self.is(denial, NEGATOR)
                    && self.is_spelled(denial - 1, &["it", "was", "is", "it's"])
                    && self.ends_clause(denial + 1);
            }
            if self.is_spelled(at, &[":", "-", "?", "="]) {
                let is_answer = self.is_spelled(at + 1, &["no", "none", "nope", "negative", "0"]);
                return is_answer && self.ends_clause(at + 2);
            }
            let is_partly = self.is_spelled(at, &["almost", "nearly", "never", "i", "i've", "ive"]);
            if is_partly || !item.is(BE | HAVE | DEGREE | OUTCOME) || item.is(WRITER) {
                return false;
            }
            at += 1;
        }
        false
    }

    /// `the fever and the cough are gone`.
    fn deny_list_before(&self, mut at: usize, matches: &mut [Match]) {
        let is_plural = self.is_spelled(at + 1, &["are", "were", "have", "both"]);
        while let Item::Match(place) = self.items[at] {
            // A drug that was stopped was still taken.
            matches[place].is_negated |= matches[place].is_finding || !self.is_spelled(at + 1, &["stopped"]);
            let before = (0..at).rev().find(|&before| !self.is(before, ARTICLE | OWNER | DEGREE));
            match before.filter(|&before| is_plural && before > 0 && self.is(before, AND)) {
                Some(and) => at = and - 1,
                None => return,
            }
        }
    }

    fn ends_clause(&self, at: usize) -> bool {
        at == self.items.len() || self.is(at, TURN | COMMA)
    }

    fn starts_clause(&self, at: usize) -> bool {
        let is_part_of_name = OWNER | ARTICLE | DEGREE | KIN | NUMBER;
        let mut before = (0..at).rev().skip_while(|&before| self.is(before, is_part_of_name));
        let is_opening =
            |at: usize| self.is(at, JOINER | TURN | REPORTING) || self.is_spelled(at, &["when", "if", "while"]);
        // `my poor dad` has an adjective that no list has.
        before.next().is_none_or(|before| is_opening(before) || before < 2 && self.is(before.wrapping_sub(1), OWNER))
    }

    fn is_possessive(&self, at: usize) -> bool {
        let Item::Word(piece) = self.items[at] else { return false };
        piece.is(OWNER) || ["'s", "’s"].iter().any(|ending| piece.text(self.text).ends_with(ending))
    }

    /// Follows who each clause is about.
    fn attribute(&self, matches: &mut [Match]) {
        let mut is_about_other = false;
        // `worried about dad's cancer` lends one match to somebody else, and the clause stays the writer's.
        let mut owner_is_other = None;
        let mut last_person = Classes::NONE;
        for (at, &item) in self.items.iter().enumerate() {
            let next = self.skip(at + 1, FILLER);
            match item {
                Item::Match(place) => {
                    let own = &self.pieces[matches[place].range.clone()];
                    if own.iter().any(|piece| piece.is(CLINICIAN)) {
                        last_person = CLINICIAN;
                    }
                    if own[0].is(WRITER) || own[0].is(PRONOUN) {
                        is_about_other = own[0].is(PRONOUN);
                    }
                    let is_other =
                        owner_is_other.take().unwrap_or(is_about_other) || own.iter().any(|piece| piece.is(PRONOUN));
                    // `someone is squeezing my chest`
                    let is_writers = own.iter().any(|piece| piece.is(WRITER) && piece.is(OWNER));
                    matches[place].is_other_person = is_other && !is_writers || self.is_in_family(at);
                }
                _ if item.is(HEREDITY) => {
                    is_about_other |= self.is_spelled(at + 1, &["of", ":", "includes"]) || self.is(at + 1, HAVE)
                }
                _ if item.is(CLINICIAN) => last_person = CLINICIAN,
                _ if item.is(WRITER) => {
                    let owns_somebody = item.is(OWNER) && (at + 1..at + 4).any(|at| self.is(at, KIN | CLINICIAN));
                    let is_object = self.is_spelled(at, &["me", "us"]) && at > 0 && self.is(at - 1, REPORTING);
                    is_about_other &= owns_somebody || is_object;
                    owner_is_other = (item.is(REPORTING) && self.is(at + 1, PRONOUN)).then_some(false);
                }
                _ if item.is(KIN) => {
                    last_person = KIN;
                    let is_shared = self.is(at + 1, AND) && self.is(at + 2, WRITER) && !self.is(at + 2, OWNER)
                        || at > 1 && self.is_spelled(at - 2, &["me"]) && self.is(at - 1, AND);
                    let has_verb = self.is(next, BE | HAVE | RELATIVE | DENIAL | INABILITY) && !self.is(next, WRITER);
                    let is_simile = self.is_spelled(at.wrapping_sub(1), &["like", "as if"])
                        || self.is_spelled(at.wrapping_sub(2), &["like"]) && self.is(at - 1, ARTICLE);
                    if is_shared || is_simile || self.is(next, REPORTING) {
                        continue;
                    }
                    if self.starts_clause(at) || has_verb {
                        is_about_other = true;
                    } else if self.is_possessive(at) || self.is_spelled(next, &["with", "for"]) && self.is_care(at) {
                        owner_is_other = Some(true);
                    }
                }
                _ if item.is(PRONOUN) && owner_is_other.is_none() => {
                    if self.is(next, REPORTING) || last_person == CLINICIAN && !is_about_other {
                        continue;
                    }
                    if item.is(OWNER) && !self.starts_clause(at) {
                        owner_is_other =
                            self.items.get(self.skip(at + 1, DEGREE)).filter(|next| next.is_match()).map(|_| true);
                    } else {
                        is_about_other = true;
                    }
                }
                _ if item.is(JOINER | TURN) => owner_is_other = None,
                _ => {}
            }
            if item.is(KIN) && self.is_care(at) {
                is_about_other = true;
            }
        }
    }

    /// Whether somebody was taken for care: `took my son to the ER with a fever`.
    fn is_care(&self, kin: usize) -> bool {
        let verb = (0..kin).rev().find(|&before| !self.is(before, OWNER | ARTICLE | MODIFIER));
        let is_taken = verb.is_some_and(|verb| {
            self.is_spelled(verb, &["took", "taking", "take", "brought", "rushed", "gave", "lost"])
        });
        let ahead = (kin + 1..self.items.len()).take_while(|&at| !self.is(at, JOINER | TURN)).take(4);
        is_taken && ahead.into_iter().any(|at| self.items[at].is_match() || self.is(at, CLINICIAN))
    }

    /// `diabetes and gout run in my family`.
    fn is_in_family(&self, found: usize) -> bool {
        let mut after = self.items[found + 1..].iter().take(12);
        after.find(|item| !item.is_match() && !item.is(AND | OR | DEGREE)).is_some_and(|item| item.is(HEREDITY))
    }
}
