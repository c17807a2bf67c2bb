//! Tells a word's medical senses from each other, and from its everyday ones, by the words around it.

use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::classes::*;
use super::words::{Piece, Words};
use crate::apps::Index;
use crate::text::lexicon::{Lexicon, WordForm};
use crate::text::table_rows;
use crate::vocabulary::ConceptId;

/// Each row has words, a name of the concept that they mean (or none, for those that the vocabulary gives them), and
/// cues. The first row with a cue that holds decides. If none holds, the word is in an everyday sense.
const SENSES: &str = include_str!("../../../assets/labels/reading/senses.tsv");
/// Words that say nothing about health, or seldom do.
const EVERYDAY: &str = include_str!("../../../assets/labels/reading/everyday.txt");
/// A cue counts within so many words.
const NEAR: usize = 8;
const MAX_WORD_BYTES: usize = 32;

#[derive(Clone, Copy)]
enum Wanted {
    Form(u32),
    Class(Classes),
}

#[derive(Clone, Copy)]
enum Cue {
    /// `*`
    Always,
    /// `<word` or `<@class`: just before it, apart from articles and degrees.
    Before(Wanted),
    /// `>word`: within three words after it.
    After(Wanted),
    /// `word`: near it.
    Near(Wanted),
    /// `@medical`: the sentence has a match that is beyond doubt.
    Medical,
    /// `@person`: it is said of a person: `I'm so drained`.
    Person,
    /// `@owned`: it is somebody's.
    Owned,
    /// `@literal`: it is not said of a thing, as in `the commute is a headache`.
    Literal,
    /// `@clause`: it begins a clause.
    Clause,
}

pub struct Rule {
    pub concept: Option<ConceptId>,
    cues: Vec<Cue>,
}

/// A match in its sentence.
pub struct Use<'a> {
    pub text: &'a str,
    pub pieces: &'a [Piece],
    pub range: Range<usize>,
    /// The places of the sentence's matches that are beyond doubt.
    pub sure: &'a [Range<usize>],
}

pub struct Senses(HashMap<Box<[u8]>, Vec<Rule>>);

/// The words that have a sense of their own here, each with a name of its concept.
pub fn wordings() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = table_rows(SENSES).filter(|[_, concept, _]| !concept.is_empty());
    rows.flat_map(|[words, concept, _]| words.split("; ").map(move |word| (word, concept)))
}

impl Rule {
    /// Without any, its words are never taken in a medical sense.
    pub fn has_cues(&self) -> bool {
        !self.cues.is_empty()
    }
}

impl Cue {
    fn parse(cue: &str, words: &mut Words) -> Cue {
        let mut wanted = |name: &str| match name.strip_prefix('@') {
            Some(class) => Wanted::Class(Classes::named(class).expect("the shipped cues have known classes")),
            None => Wanted::Form(words.learn(name)[0].word.form),
        };
        match cue {
            "*" => Cue::Always,
            "@medical" => Cue::Medical,
            "@person" => Cue::Person,
            "@owned" => Cue::Owned,
            "@literal" => Cue::Literal,
            "@clause" => Cue::Clause,
            _ if cue.starts_with('<') => Cue::Before(wanted(&cue[1..])),
            _ if cue.starts_with('>') => Cue::After(wanted(&cue[1..])),
            _ => Cue::Near(wanted(cue)),
        }
    }
}

impl Senses {
    pub fn new(index: &Index, words: &mut Words) -> Senses {
        let mut rules = HashMap::<Box<[u8]>, Vec<Rule>>::default();
        rules.extend(EVERYDAY.lines().map(|word| (word.replace('\'', "").into_bytes().into(), Vec::new())));
        for [spellings, name, cues] in table_rows(SENSES) {
            let cues: Vec<Cue> = cues.split_whitespace().map(|cue| Cue::parse(cue, words)).collect();
            let concept = index.concept_named(name);
            for spelling in spellings.split("; ") {
                rules.entry(spelling.as_bytes().into()).or_default().push(Rule { concept, cues: cues.clone() });
            }
        }
        Senses(rules)
    }

    /// The rules for some words. None if they are beyond doubt.
    pub fn rules(&self, typed: &str) -> Option<&[Rule]> {
        if typed.len() > MAX_WORD_BYTES {
            return None;
        }
        // An apostrophe may be straight, curly or left out.
        let letters = typed.bytes().filter(|&byte| byte.is_ascii() && byte != b'\'');
        let lowered: SmallVec<[u8; MAX_WORD_BYTES]> = letters.map(|byte| byte.to_ascii_lowercase()).collect();
        self.0.get(&lowered[..]).map(Vec::as_slice)
    }
}

impl Wanted {
    fn is(self, piece: &Piece) -> bool {
        match self {
            Wanted::Form(form) => piece.word.form == form,
            Wanted::Class(classes) => piece.is(classes),
        }
    }
}

impl Use<'_> {
    pub fn follows(&self, rule: &Rule) -> bool {
        rule.cues.iter().any(|&cue| self.has(cue))
    }

    /// For a lay wording that no rule speaks of, and that is made of everyday words.
    pub fn is_plausible(&self, is_finding: bool) -> bool {
        let is_letters =
            self.range.len() == 1 && crate::text::is_acronym(self.pieces[self.range.start].text(self.text));
        let is_had = || {
            self.has(Cue::Owned)
                || self
                    .before()
                    .find(|piece| !piece.is(ARTICLE | DEGREE))
                    .is_some_and(|piece| piece.is(HAVE | DENIAL | CARRIER))
        };
        match () {
            () if is_letters => self.is_near_a_match() || is_had() || self.has(Cue::Clause),
            // A lone word such as `using` stands next to something medical all the time.
            () if is_finding && self.range.len() == 1 => self.is_said_of_person() || self.has(Cue::Medical) && is_had(),
            () => self.has(Cue::Medical) || self.is_said_of_person() || is_had(),
        }
    }

    fn before(&self) -> impl Iterator<Item = &Piece> + Clone {
        self.pieces[..self.range.start].iter().rev().take(NEAR)
    }

    fn after(&self) -> impl Iterator<Item = &Piece> {
        self.pieces[self.range.end..].iter().take(NEAR)
    }

    fn has(&self, cue: Cue) -> bool {
        match cue {
            Cue::Always => true,
            Cue::Before(wanted) => {
                let nearest = self.before().find(|piece| wanted.is(piece) || !piece.is(ARTICLE | DEGREE));
                nearest.is_some_and(|piece| wanted.is(piece)) && !self.describes_a_thing()
            }
            Cue::After(wanted) => self.after().take(3).any(|piece| wanted.is(piece)),
            Cue::Near(wanted @ Wanted::Class(_)) => {
                let is_in_clause = |piece: &&Piece| !piece.is(TURN | COMMA);
                let mut near = self.before().take_while(is_in_clause).chain(self.after().take_while(is_in_clause));
                near.any(|piece| wanted.is(piece))
            }
            Cue::Near(wanted) => self.before().chain(self.after()).any(|piece| wanted.is(piece)),
            Cue::Medical => self.is_near_a_match() && !self.describes_a_thing() && !self.is_said_of_a_thing(),
            Cue::Person => self.is_said_of_person(),
            Cue::Owned => {
                self.before().find(|piece| !piece.is(DEGREE | SYMPTOM)).is_some_and(|piece| piece.is(OWNER | KIN))
                    && !self.is_in_compound_noun()
            }
            Cue::Literal => !(self.is_said_of_a_thing() || self.is_adjective() && self.describes_a_thing()),
            Cue::Clause => {
                self.before().find(|piece| !piece.is(ARTICLE | DEGREE)).is_none_or(|piece| piece.is(JOINER | TURN))
            }
        }
    }

    /// Whether a sure match is in the same clause, or next to it in a list.
    fn is_near_a_match(&self) -> bool {
        self.sure.iter().any(|other| {
            let between = self.pieces.get(other.end.min(self.range.end)..other.start.max(self.range.start));
            between.is_some_and(|between| {
                let is_list = between.iter().all(|piece| piece.is(JOINER | DEGREE | ARTICLE | DENIAL));
                between.len() <= NEAR && (is_list || !between.iter().any(|piece| piece.is(TURN | COMMA)))
            })
        })
    }

    fn word_classes(&self, at: usize) -> u8 {
        Lexicon::shipped().classes(&crate::text::fold(self.pieces[at].text(self.text)))
    }

    fn is_adjective(&self) -> bool {
        self.word_classes(self.range.end - 1) & WordForm::ADJECTIVE != 0
    }

    /// Whether the word at a place is a noun that has nothing to do with health or with people.
    fn is_thing(&self, at: usize) -> bool {
        let Some(piece) = self.pieces.get(at) else { return false };
        let is_plain = piece.word.classes == Classes::NONE || piece.word.classes == OPENER;
        is_plain
            && !self.sure.iter().any(|other| other.contains(&at))
            && !crate::text::is_stop_word(&crate::text::fold(piece.text(self.text)))
            && (self.word_classes(at) & (WordForm::NOUN | WordForm::ADVERB) == WordForm::NOUN
                || self.pieces[..at].last().is_some_and(|before| before.is(ARTICLE)))
    }

    /// `a cold beer`, `a painful meeting`.
    fn describes_a_thing(&self) -> bool {
        let is_verb =
            || ["ing", "ed"].iter().any(|ending| self.pieces[self.range.end].text(self.text).ends_with(ending));
        self.is_thing(self.range.end) && !is_verb()
    }

    /// `my back garden`, but not `my back aches`.
    fn is_in_compound_noun(&self) -> bool {
        self.describes_a_thing() && !self.pieces[self.range.end].text(self.text).ends_with('s')
    }

    /// `the traffic was a headache`.
    fn is_said_of_a_thing(&self) -> bool {
        let mut before = (0..self.range.start).rev().filter(|&at| !self.pieces[at].is(DEGREE | ARTICLE));
        let Some(verb) = before.next() else { return false };
        if self.pieces[verb].is(BE) && !self.pieces[verb].is(WRITER) {
            return before.find(|&at| !self.pieces[at].is(BE | HAVE)).is_some_and(|subject| self.is_thing(subject));
        }
        false
    }

    fn is_said_of_person(&self) -> bool {
        let is_passed = |at: &usize| {
            let piece = &self.pieces[*at];
            !piece.is(WRITER | PRONOUN) && piece.is(DEGREE | BE | HAVE | DENIAL)
        };
        let subject = (0..self.range.start).rev().find(|at| !is_passed(at));
        let is_person = |at: usize| {
            let piece = &self.pieces[at];
            let is_waking =
                ["up", "woke", "wake"].iter().any(|word| piece.text(self.text).to_ascii_lowercase().ends_with(word));
            piece.is(WRITER | PRONOUN | KIN | FEEL | JOINER | TURN) && !piece.is(OWNER) || is_waking
        };
        subject.is_some_and(|at| self.pieces[at].is(FEEL)) || subject.is_none_or(is_person) && !self.describes_a_thing()
    }
}
