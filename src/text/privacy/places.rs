//! Postal addresses.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::traits::*;
use super::{Mark, Passage};

/// The longest name of a street, and the most that is taken for the town and postcode after it.
const MAX_STREET_WORDS: usize = 3;
const MAX_TOWN_TOKENS: usize = 8;

/// The British and Canadian forms. Those of digits alone are known by the address before them.
static POSTCODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)^(?:[a-z]{1,2}\d[a-z\d]? \d[abd-hjlnp-uw-z]{2}|[a-z]\d[a-z] \d[a-z]\d)$")
        .expect("the pattern is valid")
});

const CUE: u32 = STREET | MAYBE_STREET | STREET_FIRST | STREET_COMPOUND | DWELLING | RESIDES | CODE;

pub fn mark(passage: &Passage, marks: &mut [Mark]) {
    for at in (0..marks.len()).filter(|&at| passage.has(at, CUE)) {
        let address = passage.street_ending(at).or_else(|| passage.street_starting(at));
        let address = address.or_else(|| passage.numbered_place(at)).or_else(|| passage.home(at));
        if let Some(address) = address.or_else(|| passage.postcode(at)) {
            marks[address.start..passage.town_end(address.end)].fill(Mark::Private);
        }
    }
}

impl Passage<'_> {
    /// `14` or `14b`, but not `5mg` or `6.5`.
    fn is_house_number(&self, at: usize) -> bool {
        let spelling = self.spelling(at);
        let letters = spelling.trim_start_matches(|c: char| c.is_ascii_digit());
        letters.len() < spelling.len() && letters.len() <= 1
    }

    fn may_name_street(&self, at: usize) -> bool {
        let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|ending| self.spelling(at).ends_with(ending));
        self.has(at, CONTENT) && !self.has(at, MEASURE) || self.has(at, CODE) && is_ordinal
    }

    /// `14b Alderfen Road`, `Tarnwick House` or `27 maple drive`, given the place of its last word.
    fn street_ending(&self, kind: usize) -> Option<Range<usize>> {
        // `Dr`, `CT` and `St` mostly belong to what follows them.
        let is_abbreviation = self.has(kind, TITLE | IN_CAPITALS) && self.has(kind, MAYBE_STREET);
        if !self.has(kind, STREET | MAYBE_STREET) || is_abbreviation && self.next_has(kind, CONTENT) {
            return None;
        }
        let before = std::iter::successors(self.previous(kind), |&at| self.previous(at));
        let words: Vec<usize> = before.take_while(|&at| self.may_name_street(at)).take(MAX_STREET_WORDS).collect();
        let number = self.previous(*words.last()?).filter(|&before| self.is_house_number(before));
        if let Some(number) = number.filter(|_| !is_abbreviation || self.has(kind, CAPITALISED)) {
            return Some(number..kind + 1);
        }
        let is_proper = |at: usize| match self.has(at, CAPITALISED) {
            true => self.has(kind, CAPITALISED | STREET) && !is_abbreviation && !self.has(at, MEDICAL),
            false => self.has(kind, STREET) && self.has(at, UNKNOWN),
        };
        let first = words.into_iter().take_while(|&at| is_proper(at)).last()?;
        Some(first..kind + 1)
    }

    /// `12 rue Oberkampf` or `Calle de Zurbano 12`, given the place of its kind.
    fn street_starting(&self, kind: usize) -> Option<Range<usize>> {
        if !self.has(kind, STREET_FIRST) {
            return None;
        }
        let after = std::iter::successors(self.next(kind), |&at| self.next(at));
        let name = after.take_while(|&at| self.has(at, CAPITALISED | UNKNOWN | PARTICLE)).take(MAX_STREET_WORDS + 1);
        let last = name.last()?;
        let start = self.previous(kind).filter(|&before| self.is_house_number(before)).unwrap_or(kind);
        let end = self.next(last).filter(|&after| self.is_house_number(after)).unwrap_or(last);
        // `via` is English too.
        let is_street = self.has(kind, CONTENT) || end > last;
        is_street.then_some(start..end + 1)
    }

    /// `Lindenstraße 5` or `apt 4b`.
    fn numbered_place(&self, at: usize) -> Option<Range<usize>> {
        let number = self.next(at).filter(|&next| self.is_house_number(next) && !self.next_has(next, MEASURE));
        match number {
            Some(number) if self.has(at, STREET_COMPOUND | DWELLING) => Some(at..number + 1),
            _ => self.has(at, STREET_COMPOUND).then_some(at..at + 1),
        }
    }

    /// The place that follows `lives at` or `address is`.
    fn home(&self, verb: usize) -> Option<Range<usize>> {
        let link = self.next(verb).filter(|_| self.has(verb, RESIDES))?;
        let place = self.next(link).filter(|_| matches!(self.spelling(link), "at" | "in" | "to" | "is"))?;
        let is_proper = self.has(place, CAPITALISED | UNKNOWN) && !self.has(place, MEDICAL);
        // `moved to Zorvexa` is a change of drug.
        let is_change = self.spelling(link) == "to";
        (is_proper && !is_change || self.is_house_number(place) && self.next_has(place, CAPITALISED))
            .then_some(place..place + 1)
    }

    fn postcode(&self, at: usize) -> Option<Range<usize>> {
        let second = self.next(at).filter(|&next| self.has(at, CODE) && self.has(next, CODE))?;
        POSTCODE.is_match(&self.text[self.tokens[at].start..self.tokens[second].end]).then_some(at..second + 1)
    }

    /// Where an address ends, with the town, region and postcode that follow its street.
    fn town_end(&self, street_end: usize) -> usize {
        let mut end = street_end;
        let after = std::iter::successors(self.next(street_end - 1), |&at| self.next(at));
        for at in after.take(MAX_TOWN_TOKENS) {
            let is_region = self.has(at, IN_CAPITALS) && self.spelling(at).len() == 2;
            let is_proper = self.has(at, CAPITALISED | UNKNOWN) && self.has(at, CONTENT) && !self.has(at, MEDICAL);
            if is_region || is_proper || self.has(at, HAS_DIGIT) {
                end = at + 1;
            } else if !matches!(self.spelling(at), "," | "in") {
                break;
            }
        }
        end
    }
}
