//! Which words of a text could identify a person? The one rule behind both mining and the masking of examples.
//!
//! [`mark`] judges each token from its neighbours. A name often comes without a cue, so [`Uses`] then judges each word
//! from the marks of all its uses.

mod names;
mod numbers;
mod places;
mod traits;

use serde::{Deserialize, Serialize};

pub use traits::{Traits, is_medical_pair};

use super::{Gap, Token, TokenKind};

/// What a token's neighbours show it to be. A greater mark overrules a lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Plain,
    /// It could be a name, but is used as no person's is: `on Zorvexa`, `Somogyi effect`.
    Thing,
    /// It looks like a name, and there is no cue either way.
    Suspect,
    /// Part of a name, an address, a phone number, a handle or a record number.
    Private,
}

/// A document's tokens, each with the [`Traits`] of its spelling.
struct Passage<'a> {
    text: &'a str,
    tokens: &'a [Token],
    traits: &'a [Traits],
}

impl Passage<'_> {
    /// Whether there is a token at this place, with any of some traits.
    #[inline]
    fn has(&self, at: usize, any: u32) -> bool {
        self.traits.get(at).is_some_and(|traits| traits.has(any))
    }

    fn spelling(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text(self.text))
    }

    /// The place after this one, in the same sentence.
    fn next(&self, at: usize) -> Option<usize> {
        self.tokens.get(at + 1).filter(|token| token.gap != Gap::Sentence).map(|_| at + 1)
    }

    /// The place before this one, in the same sentence.
    fn previous(&self, at: usize) -> Option<usize> {
        (self.tokens[at].gap != Gap::Sentence).then(|| at - 1)
    }

    fn next_has(&self, at: usize, any: u32) -> bool {
        self.next(at).is_some_and(|next| self.has(next, any))
    }

    fn previous_has(&self, at: usize, any: u32) -> bool {
        self.previous(at).is_some_and(|previous| self.has(previous, any))
    }

    fn follows_hyphen(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.gap == Gap::Hyphen)
    }

    /// Whether nothing separates a token from the one before it.
    fn touches_previous(&self, at: usize) -> bool {
        at > 0 && self.tokens.get(at).is_some_and(|token| token.start == self.tokens[at - 1].end)
    }
}

/// Marks each token of a document. `traits` are those of the tokens' spellings, which a caller may cache.
pub fn mark(text: &str, tokens: &[Token], traits: &[Traits]) -> Vec<Mark> {
    let passage = Passage { text, tokens, traits };
    let first_mark = |token: &Token| if token.kind == TokenKind::Address { Mark::Private } else { Mark::Plain };
    let mut marks: Vec<Mark> = tokens.iter().map(first_mark).collect();
    names::mark(&passage, &mut marks);
    places::mark(&passage, &mut marks);
    numbers::mark(&passage, &mut marks);
    marks
}

/// A person who is named this often is also greeted, or named in full. A misspelling such as `alot` never is.
const USES_THAT_BRING_A_CUE: u32 = 50;
const USES_OF_A_REGULAR_FOR_A_CUE: u32 = 25;

/// How the uses of one word were marked.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Uses {
    all: u32,
    things: u32,
    suspect: u32,
    private: u32,
    is_ordinary: bool,
}

impl Uses {
    #[inline]
    pub fn add(&mut self, traits: Traits, mark: Mark) {
        // Stop words and numbers are private only where they are marked.
        if !traits.has(traits::CONTENT | traits::CODE) {
            return;
        }
        self.all += 1;
        self.things += u32::from(mark == Mark::Thing);
        self.suspect += u32::from(mark == Mark::Suspect);
        self.private += u32::from(mark == Mark::Private);
        self.is_ordinary |= !traits.has(traits::UNKNOWN | traits::HANDLE);
    }

    pub fn merge(&mut self, other: Uses) {
        self.all += other.all;
        self.things += other.things;
        self.suspect += other.suspect;
        self.private += other.private;
        self.is_ordinary |= other.is_ordinary;
    }

    /// Whether its uses have so many cues that it is private wherever it occurs. People give a name in full once, and
    /// then bare, so a quarter is enough for a word that has no other meaning.
    pub fn is_private(&self) -> bool {
        let needed = if self.is_ordinary { self.all.div_ceil(2) } else { self.all.div_ceil(4) };
        // A forum's regular is mostly named with no cue, but unlike a drug is hardly ever spoken of as a thing.
        let is_regular = !self.is_ordinary && self.private > self.things + 1;
        self.private >= needed.max(1) || is_regular && self.private * USES_OF_A_REGULAR_FOR_A_CUE >= self.all
    }

    /// Whether it mostly looks like a name, and under a fifth of its uses are those of a drug or an eponym.
    pub fn is_suspect(&self) -> bool {
        let looks_like_name = 2 * (self.suspect + self.private) >= self.all.max(1) && 5 * self.things < self.all;
        let is_never_a_person = self.all >= USES_THAT_BRING_A_CUE && self.private * USES_THAT_BRING_A_CUE < self.all;
        looks_like_name && !is_never_a_person
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tokenize;

    /// The tokens that have a mark, joined by spaces.
    fn marked(text: &str, wanted: Mark) -> String {
        let tokens: Vec<Token> = tokenize(text).collect();
        let traits: Vec<Traits> = tokens.iter().map(|token| Traits::of(token.text(text), token.kind)).collect();
        let marks = mark(text, &tokens, &traits);
        let found =
            tokens.iter().zip(marks).filter(|(token, mark)| *mark == wanted && token.kind != TokenKind::Punctuation);
        found.map(|(token, _)| token.text(text)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn finds_what_identifies_a_person() {
        for (text, private) in [
            ("My sister Ottilie Brandvold has gout", "Ottilie Brandvold"),
            ("my son, Xyrrel, has gout", "Xyrrel"),
            ("I saw Dr. Vrabeck-Thistle today", "Vrabeck Thistle"),
            ("ask dr vrabeck about it", "vrabeck"),
            ("Mr Parkinson has gout", "Parkinson"),
            ("Grace Baker has gout", "Grace Baker"),
            ("then Pieter van der Zwolk fell", "Pieter van der Zwolk"),
            ("then Wang Wei fell", "Wang Wei"),
            ("then John Q. Smith fell", "John Q Smith"),
            ("priya raghunathan gout", "priya raghunathan"),
            ("Xyrrel was diagnosed in May", "Xyrrel"),
            ("both Mr Vrabeck and Xyrrel fell", "Vrabeck Xyrrel"),
            ("Thanks Xyrrel, that helps", "Xyrrel"),
            ("see zorbix's post, as quillmonk mentioned", "zorbix's quillmonk"),
            ("a thread by zorbix, and shout out to Quillmonk", "zorbix Quillmonk"),
            ("I agree with zorbix, and quillmonk is right", "zorbix quillmonk"),
            ("hey zorbix, does it work?", "zorbix"),
            ("she lives at Tarnwick House", "Tarnwick House"),
            ("at 14b Alderfen Road, Little Snoring NR21 0AB with gout", "14b Alderfen Road Little Snoring NR21 0AB"),
            ("27 maple drive gout", "27 maple drive"),
            ("at Calle de Zurbano 12 now", "Calle de Zurbano 12"),
            ("at Lindenstraße 5 now", "Lindenstraße 5"),
            ("in apt 4b now", "apt 4b"),
            ("call 1-800-555-0142 or 555.010.9999", "1 800 555 0142 555.010.9999"),
            ("MRN B4471902, or record no. 44-719", "B4471902 44 719"),
            ("it is QX-4471-902 now", "QX 4471 902"),
            ("ask @zoé42, @42balloon, gout_mama or priya1987", "@zoé42 @42balloon gout mama priya1987"),
        ] {
            assert_eq!(marked(text, Mark::Private), private, "{text}");
        }
    }

    #[test]
    fn leaves_health_words() {
        for text in [
            "I have Hashimoto's, and my sister's Dexcom broke",
            "COVID-19, BRCA1, rs1801133, HLA-B27 and 50000IU of D3",
            "it is Lou Gehrig's disease, not the Dawn Phenomenon",
            "Braxton Hicks, Epstein-Barr and a charley horse",
            "my dr prescribed Yasmin and aloe vera",
            "I gave my son Zorvexa, a drug called Quilvana",
            "Zorvexa's side effects, caused by Quilvana, my rheumy said",
            "a 2 hour drive to the dr appt in April",
            "MS Contin for 3 Chest CT scans",
        ] {
            assert_eq!(marked(text, Mark::Private) + &marked(text, Mark::Suspect), "", "{text}");
        }
    }

    #[test]
    fn a_bare_name_is_suspect_unless_it_is_used_as_a_thing() {
        assert_eq!(marked("okonkwo gout, or xyrrel vrabeck gout", Mark::Suspect), "okonkwo xyrrel vrabeck");
        assert_eq!(marked("thanks to Zorbix it is gone", Mark::Suspect), "Zorbix");
        assert_eq!(marked("on Zorvexa Quilpen, and the okonkwo diet", Mark::Thing), "Zorvexa Quilpen okonkwo");
    }
}
