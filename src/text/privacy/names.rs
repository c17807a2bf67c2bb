//! People's names: those that a cue or their own shape gives away, and the words that only look like one.

use std::ops::Range;

use super::traits::*;
use super::{Mark, Passage};
use crate::text::Gap;

/// A name is followed no further than this, so that a shouted or foreign sentence does not become one.
const MAX_NAME_TOKENS: usize = 6;

pub fn mark(passage: &Passage, marks: &mut [Mark]) {
    let mut at = 0;
    while at < marks.len() {
        if !passage.has(at, NAME | UNKNOWN | CAPITALISED) {
            at += 1;
            continue;
        }
        let (span, mark) = match passage.judge(at) {
            (_, Mark::Plain | Mark::Suspect) if passage.is_listed_after_private(at, marks) => {
                (passage.whole_name(at), Mark::Private)
            }
            judged => judged,
        };
        for old in &mut marks[span.clone()] {
            *old = mark.max(*old);
        }
        // A suspect's second word may still have a cue of its own.
        at = if mark == Mark::Suspect { at + 1 } else { span.end };
    }
}

impl Passage<'_> {
    /// What the words from this one on are.
    fn judge(&self, at: usize) -> (Range<usize>, Mark) {
        if self.has_title(at) || self.is_introduced(at) {
            return (self.whole_name(at), Mark::Private);
        }
        if !self.has(at, NAME | UNKNOWN) {
            return (at..at + 1, Mark::Plain);
        }
        if self.is_member(at) {
            return (at..at + 1, Mark::Private);
        }
        let is_pair = |second| is_medical_pair(self.spelling(at), self.spelling(second));
        if self.has(at, NAME) && self.next(at).is_some_and(is_pair) {
            return (at..at + 2, Mark::Thing);
        }
        let name = self.whole_name(at);
        let is_eponym = self.is_eponym(name.clone());
        if self.is_full_name(at) && !is_eponym {
            return (name, Mark::Private);
        }
        if is_eponym || self.previous_has(at, DETERMINER | BEFORE_THING) {
            return (at..name.end, Mark::Thing);
        }
        if self.acts(at, name.end - 1) || self.is_given_name_in_sentence(at) {
            return (name, Mark::Private);
        }
        let is_name_like_pair = self.next_has(at, UNKNOWN | SURNAME) && self.has_same_case(at, at + 1);
        match self.has(at, UNKNOWN) {
            true if is_name_like_pair && !self.follows_hyphen(at + 1) => (at..at + 2, Mark::Suspect),
            true if self.previous_has(at, KIN | GREETING) && !self.has(at, CAPITALISED) => (at..at + 1, Mark::Suspect),
            true if self.credit_before(at).is_some() => (at..at + 1, Mark::Suspect),
            true if self.has(at, NAME) && !self.is_short_acronym(at) => (at..at + 1, Mark::Suspect),
            _ => (at..at + 1, Mark::Plain),
        }
    }

    /// `Somogyi effect`. A name in full stays a person's before `test` or `diet`, as it does in a search query.
    fn is_eponym(&self, name: Range<usize>) -> bool {
        let last = name.end - 1;
        let is_in_full = name.len() > 1 && name.clone().any(|at| self.has(at, UNKNOWN));
        let is_syndrome = self.spelling(last + 1).eq_ignore_ascii_case("syndrome");
        let names_disease =
            is_syndrome || self.is_possessive(last) && self.spelling(last + 1).eq_ignore_ascii_case("disease");
        self.next_has(last, AFTER_THING) && (!is_in_full || names_disease)
    }

    /// `Ottilie and Xyrrel`: what is listed with a person is a person.
    fn is_listed_after_private(&self, at: usize, marks: &[Mark]) -> bool {
        let link = self.previous(at).filter(|&link| matches!(self.spelling(link), "and" | "or" | "&"));
        let follows_private =
            link.and_then(|link| self.previous(link)).is_some_and(|other| marks[other] == Mark::Private);
        follows_private && self.has(at, UNKNOWN)
    }

    /// The place of a name's next part. The stop after an initial may seem to have ended the sentence.
    fn next_part(&self, at: usize) -> Option<usize> {
        let has_stop = self.has(at, INITIAL) && self.spelling(at + 1) == ".";
        if has_stop { Some(at + 2).filter(|&next| self.has(next, CAPITALISED)) } else { self.next(at) }
    }

    fn has_same_case(&self, one: usize, other: usize) -> bool {
        [CAPITALISED, IN_CAPITALS].iter().all(|&case| self.has(one, case) == self.has(other, case))
    }

    fn is_possessive(&self, at: usize) -> bool {
        ["'s", "’s"].iter().any(|ending| self.spelling(at).ends_with(ending))
    }

    fn is_short_acronym(&self, at: usize) -> bool {
        self.has(at, IN_CAPITALS) && self.spelling(at).len() <= 5
    }

    /// The word before, across one of some marks. The stop of `Prof.` may have ended the sentence.
    fn cue_before(&self, at: usize, marks: &[&str]) -> Option<usize> {
        let before = at.checked_sub(1)?;
        if marks.contains(&self.spelling(before)) { before.checked_sub(1) } else { self.previous(at) }
    }

    /// `Dr Vrabeck`, but not `my dr prescribed` or `MS Contin`.
    fn has_title(&self, at: usize) -> bool {
        let Some(title) = self.cue_before(at, &["."]).filter(|&title| self.has(title, TITLE)) else { return false };
        let is_noun = self.previous_has(title, DETERMINER);
        let is_capitalised = self.has(at, CAPITALISED) && self.has(at, CONTENT);
        let is_plain_name = self.has(at, NAME) && self.has(at, UNKNOWN);
        if self.tokens[at].gap == Gap::Sentence {
            return self.spelling(title).eq_ignore_ascii_case("prof") || is_plain_name;
        }
        match (is_capitalised, self.has(title, CAPITALISED)) {
            (true, true) if !is_noun => true,
            (true, _) => self.has(at, NAME | UNKNOWN) && !self.has(title, IN_CAPITALS) || is_plain_name,
            (false, _) => is_plain_name || !is_noun && self.has(at, UNKNOWN) && !self.has(title, IN_CAPITALS),
        }
    }

    /// `my sister Ottilie`, `thanks Ottilie` or `her name is Ottilie`, but not `I gave my son Zorvexa`.
    fn is_introduced(&self, at: usize) -> bool {
        let Some(cue) = self.cue_before(at, &[",", "(", ":"]) else { return false };
        let word_at = |back: usize| self.spelling(cue.wrapping_sub(back)).to_ascii_lowercase();
        let is_named = self.spelling(cue) == "is" && word_at(1) == "name";
        if !is_named && !self.has(cue, KIN | GREETING) {
            return false;
        }
        let is_receiver = matches!(&*word_at(2), "give" | "gives" | "gave" | "giving" | "prescribed");
        match self.has(at, CAPITALISED) {
            _ if is_receiver => false,
            _ if !self.has(at, CONTENT) => false,
            true => self.has(at, GIVEN | UNKNOWN) || self.has(cue, KIN) && self.next_has(at, SURNAME),
            false if self.has(at, UNKNOWN) => is_named || self.has(at, NAME) || self.next_has(at, UNKNOWN | SURNAME),
            false => self.has(at, GIVEN) && !self.has(at, MEASURE | IN_CAPITALS),
        }
    }

    /// A handle that has no `@`: `zorbix's post`, `mentioned by zorbix`, `zorbix is right`, `hey zorbix, …`.
    fn is_member(&self, at: usize) -> bool {
        if !self.has(at, UNKNOWN) || self.is_short_acronym(at) || self.previous_has(at, DETERMINER) {
            return false;
        }
        let word_at = |offset: isize| self.spelling(at.wrapping_add_signed(offset));
        let owns_writing = self.is_possessive(at) && self.next_has(at, WRITING);
        let is_writer = word_at(-1) == "by" && self.previous_has(at - 1, WRITING);
        let is_agreed_with = word_at(-2).eq_ignore_ascii_case("agree") && word_at(-1) == "with"
            || word_at(1) == "is" && matches!(word_at(2), "right" | "correct") && word_at(3) != "for";
        // People also say `thanks to` of a drug.
        let is_credited = self.credit_before(at).is_some_and(|credit| !self.has(credit, GREETING));
        let is_greeted = self.previous_has(at, GREETING) || word_at(-2).eq_ignore_ascii_case("thank");
        let is_addressed = is_greeted && matches!(word_at(1), "," | "!" | ":");
        owns_writing || is_writer || self.next_has(at, SPEECH) || is_agreed_with || is_credited || is_addressed
    }

    /// The place of the first word of `thanks to` or `shout out to`, if they lead up to this one.
    fn credit_before(&self, at: usize) -> Option<usize> {
        let to = self.previous(at).filter(|&to| self.spelling(to) == "to")?;
        let before = self.previous(to)?;
        let credit = if self.spelling(before) == "out" { self.previous(before)? } else { before };
        self.has(credit, CREDIT).then_some(credit)
    }

    /// A given name and a surname, in either order, or a plain name and an unknown word.
    fn is_full_name(&self, at: usize) -> bool {
        let Some(mut second) = self.next(at) else { return false };
        while self.has(second, INITIAL | PARTICLE)
            && let Some(next) = self.next_part(second).filter(|&next| self.has(next, NAME | UNKNOWN | PARTICLE))
        {
            second = next;
            if second - at >= MAX_NAME_TOKENS {
                return false;
            }
        }
        let both = |any| self.has(at, any) && self.has(second, any);
        let is_listed = self.has(at, GIVEN) && self.has(second, SURNAME);
        let is_reversed = self.has(at, SURNAME) && self.has(second, GIVEN);
        let is_half_listed = both(UNKNOWN) && (self.has(at, GIVEN) || self.has(second, SURNAME));
        if !self.has_same_case(at, second) || self.follows_hyphen(at + 1) {
            false
        } else if self.has(at, CAPITALISED) {
            // `Will Smith` starts with a stop word, and so does `The Baker`.
            let has_given_name = self.has(at, GIVEN) && self.has(at, CONTENT) && !self.has(at, MEDICAL | MEASURE);
            let is_content = self.has(second, CONTENT) && (self.has(at, CONTENT) || is_listed);
            is_content && (is_listed || is_reversed || is_half_listed || has_given_name && self.has(second, UNKNOWN))
        } else {
            let is_long = [at, second].iter().all(|&word| self.spelling(word).len() > 2);
            let has_unknown = self.has(at, UNKNOWN) || self.has(second, UNKNOWN);
            let is_worded = !both(MEDICAL) && !self.previous_has(at, DETERMINER) && !self.has(second, MEASURE);
            both(CONTENT) && (is_listed && (has_unknown || is_long && is_worded) || is_half_listed)
        }
    }

    /// Whether a name is the subject of what a person does: `Xyrrel was diagnosed`, `Grace has`.
    fn acts(&self, first: usize, last: usize) -> bool {
        let Some(verb) = self.next(last).filter(|_| self.has(first, CONTENT)) else { return false };
        let is_passive = matches!(self.spelling(verb), "was" | "got") && self.spelling(verb + 1) == "diagnosed";
        let is_personal = self.has(verb, PERSON_VERB) || is_passive;
        let is_capitalised = self.has(first, CAPITALISED);
        // In lower case, `stone has` is a name only where no word such as `kidney` leads up to it.
        let stands_out = is_capitalised || self.has(first, UNKNOWN | GIVEN) || !self.previous_has(first, CONTENT);
        let is_listed = self.has(first, NAME) && stands_out;
        let is_unlisted = is_capitalised && self.has(first, UNKNOWN);
        let is_doubtful = self.has(first, MEASURE | TITLE | KIN | IN_CAPITALS) || self.is_possessive(last);
        !is_doubtful && (is_listed && self.has(verb, SUBJECT_VERB) || is_personal && (is_listed || is_unlisted))
    }

    /// A given name that is also a word, with a capital that nothing else explains: `I asked Grace about it`.
    fn is_given_name_in_sentence(&self, at: usize) -> bool {
        let is_given_name = [GIVEN, CAPITALISED, CONTENT].iter().all(|&each| self.has(at, each));
        let follows_lower_case =
            self.previous(at).is_some_and(|before| self.spelling(before).starts_with(char::is_lowercase));
        is_given_name && follows_lower_case && !self.has(at, UNKNOWN | MEDICAL | MEASURE | KIN)
    }

    /// Whether the word at a place can be one more part of a name that has the word at `anchor`.
    fn extends_name(&self, anchor: usize, at: usize) -> bool {
        let is_name_like = match self.has(at, CAPITALISED) {
            true => self.has(at, CONTENT) && (self.has(at, NAME | UNKNOWN) || !self.has(at, MEDICAL | AFTER_THING)),
            false => self.has(at, UNKNOWN) || self.has(at, NAME) && self.has(at, CONTENT) && !self.has(at, AFTER_THING),
        };
        is_name_like && self.has_same_case(anchor, at)
    }

    /// A name with its other parts, initials and particles.
    fn whole_name(&self, anchor: usize) -> Range<usize> {
        let mut start = anchor;
        let is_first_part = |at| self.has(at, UNKNOWN) && self.has_same_case(anchor, at);
        if let Some(before) = self.previous(anchor).filter(|&before| is_first_part(before)) {
            start = before;
        }
        let mut last = anchor;
        let mut reached = anchor;
        while let Some(next) = self.next_part(reached).filter(|next| next - anchor < MAX_NAME_TOKENS) {
            if self.extends_name(anchor, next) || self.follows_hyphen(next) && self.has(next, NAME | UNKNOWN) {
                last = next;
            } else if !self.has(next, INITIAL | PARTICLE) {
                break;
            }
            reached = next;
        }
        start..last + 1
    }
}
