//! Finds names by their content words, so that `my neck is so stiff` is `stiff neck`.

use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Method;
use super::classes::*;
use super::words::{Piece, Word};
use crate::ml::mix;
use crate::packed::Groups;
use crate::vocabulary::ConceptId;

const MAX_CONTENT_WORDS: usize = 6;
/// So many other words may stand between two of a name's: `neck has been really very stiff`.
const MAX_GAP: usize = 5;
/// The filter of pairs has two to this power bits, some thirty for each pair of the standard vocabulary.
const FILTER_BITS: u32 = 23;
/// What counts for nothing in a name's set of words.
const IGNORED: Classes = LINK.or(FILLER).or(AND).or(OR);
/// What is content in some names, and can be passed over on the way to another.
const OPTIONAL: Classes = MODIFIER.or(FEEL).or(NEGATOR);

/// The places of a name's words in a sentence.
pub type Places = SmallVec<[usize; MAX_CONTENT_WORDS]>;

/// How freely a name's words may be arranged.
#[derive(Clone, Copy, PartialEq)]
enum Freedom {
    /// As written, with its own linking words: `the runs`.
    Fixed,
    /// In order, with any linking words: `can't get to sleep`.
    InOrder,
    AnyOrder,
}

pub struct Phrase {
    pub concept: ConceptId,
    pub method: Method,
    /// What it adds to its concept's popularity, when senses are ordered.
    pub weight: f32,
    /// Whether it is made of everyday words, and so may well mean something else.
    pub is_doubtful: bool,
    /// Without fillers.
    words: Box<[Word]>,
    /// Which of them are content, as bits.
    content: u32,
    freedom: Freedom,
    /// A lone content word must be spelled so, since `stoned` is not `stones`.
    spelling: Option<Box<str>>,
}

pub struct Hit<'a> {
    pub phrase: &'a Phrase,
    pub range: Range<usize>,
    pub places: Places,
    /// None if the text has the name as it is written. Otherwise, how many of its words are only synonyms.
    pub distance: Option<usize>,
    /// Whether a denial stands among its words: `my head doesn't hurt`.
    pub is_denied: bool,
}

pub struct Phrases {
    /// By the sum of their content words' hashes.
    by_content: Groups<u64, Phrase>,
    /// A bit for each two stems that are in one name. Most neighbours in a text are in none.
    pairs: Vec<u64>,
}

fn hash(word: Word) -> u64 {
    mix(1, word.stem.into())
}

fn pair_bit(one: Word, other: Word) -> (usize, u64) {
    let bit = hash(one).wrapping_add(hash(other)) >> (64 - FILTER_BITS);
    (bit as usize / 64, 1 << (bit % 64))
}

impl Phrase {
    /// None if the name has nothing to be found by.
    pub fn new(name: &str, pieces: &[Piece], concept: ConceptId, is_finding: bool) -> Option<Phrase> {
        let has_filler = pieces.iter().any(|piece| piece.is(FILLER));
        let mut pieces: SmallVec<[&Piece; 8]> = pieces.iter().filter(|piece| !piece.is(FILLER)).collect();
        // A diary leaves out the `I` and the `my` that a wording begins with.
        while pieces.len() > 2 && pieces[0].is(WRITER) && pieces[0].is(LINK) {
            pieces.remove(0);
        }
        let has = |classes| pieces.iter().any(|piece| piece.is(classes));
        let is_negative = has(DENIAL | INABILITY);
        // `can't feel my feet` needs its `feel`, and so does `lost feeling`. `throat feels tight` does not.
        let is_content = |at: usize| {
            let is_object = at > 0 && !pieces[at - 1].is(BODY | LINK | SYMPTOM) && !has(SYMPTOM);
            !pieces[at].is(IGNORED) && (!pieces[at].is(FEEL) || is_negative || is_object)
        };
        let content: SmallVec<[usize; 8]> = (0..pieces.len()).filter(|&at| is_content(at)).collect();
        let has_substance = content.iter().any(|&at| !pieces[at].is(OPTIONAL | DENIAL | INABILITY | NUMBER));
        if !has_substance || content.len() > MAX_CONTENT_WORDS || pieces.len() > 16 || has(TURN | COMMA | IDIOM) {
            return None;
        }
        // The filler was the point of `still born` and of `using again`.
        let is_telling = has(FEEL) || content.len() == 2 && has(SYMPTOM | INABILITY | BODY);
        if has_filler && content.len() <= 2 && !is_telling {
            return None;
        }
        let lone = (content.len() == 1).then(|| pieces[content[0]]);
        let freedom = match () {
            () if lone.is_some() || has(AND | OR) => Freedom::Fixed,
            () if is_finding && is_negative && (has(BODY | SYMPTOM | INABILITY) || content.len() > 2) => {
                Freedom::InOrder
            }
            () if is_finding && !is_negative && has(BODY | SYMPTOM) => Freedom::AnyOrder,
            () => Freedom::Fixed,
        };
        Some(Phrase {
            concept,
            method: Method::Paraphrase,
            weight: 0.0,
            is_doubtful: false,
            words: pieces.iter().map(|piece| piece.word).collect(),
            content: content.iter().map(|at| 1 << at).sum(),
            freedom,
            spelling: lone.filter(|lone| !lone.is(SYMPTOM)).map(|lone| lone.text(name).into()),
        })
    }

    pub fn has(&self, classes: Classes) -> bool {
        self.words.iter().any(|word| word.classes.meets(classes))
    }

    fn is_same(&self, other: &Phrase) -> bool {
        let has_same_forms = self.words.iter().map(|word| word.form).eq(other.words.iter().map(|word| word.form));
        self.concept == other.concept && self.spelling == other.spelling && has_same_forms
    }

    fn content(&self) -> impl Iterator<Item = Word> + Clone {
        self.words.iter().enumerate().filter(|(at, _)| self.content >> at & 1 == 1).map(|(_, &word)| word)
    }

    /// The pieces that have the name as it is written, given the places of its content words.
    fn as_written(&self, text: &str, pieces: &[Piece], places: &[usize]) -> Option<Range<usize>> {
        if let Some(spelling) = &self.spelling {
            let piece = &pieces[places[0]];
            let is_spelled = |typed: &str| typed.eq_ignore_ascii_case(spelling);
            let typed = piece.text(text);
            if !(piece.is_corrected
                || is_spelled(typed)
                || !self.is_doubtful && typed.strip_suffix('s').is_some_and(is_spelled))
            {
                return None;
            }
        }
        let (before, after) = self.words.split_at(self.content.trailing_zeros() as usize);
        let start = follow(before.iter().rev(), pieces, (0..places[0]).rev())?.unwrap_or(places[0]);
        let last = follow(after.iter(), pieces, places[0]..pieces.len())??;
        (last >= places[places.len() - 1]).then_some(start..last + 1)
    }

    /// How many of the name's words the text has only synonyms of, if it may have them as it does.
    fn distance(&self, pieces: &[Piece], places: &[usize]) -> Option<usize> {
        let found = places.iter().map(|&at| pieces[at].word);
        let is_in_order = found.clone().map(|word| word.stem).eq(self.content().map(|word| word.stem));
        let span = &pieces[places[0]..=places[places.len() - 1]];
        let is_one_thing = places.iter().filter(|&&at| !pieces[at].is(MODIFIER)).count() == 1;
        let is_allowed = match self.freedom {
            Freedom::Fixed => {
                is_in_order && span.len() == self.words.len() && places.len() == span.len() && span.len() > 1
            }
            // `eating is impossible` is no name for `what you eat won't`.
            Freedom::InOrder => is_in_order && !span[span.len() - 1].is(INABILITY),
            // `sugar is down`, but not `breaks down the sugar`.
            Freedom::AnyOrder if span[0].is(DIRECTION) && !span[0].is(MODIFIER) && !is_in_order => false,
            // `my back is bad`, but `all the way to my thumb` is not `all thumbs`.
            Freedom::AnyOrder if is_one_thing && span.iter().any(is_preposition) => false,
            Freedom::AnyOrder => places.iter().all(|&at| is_owned(pieces, at) || is_in_order && at == places[0]),
        };
        let synonyms = found.filter(|word| self.content().all(|own| own.form != word.form)).count();
        (is_allowed && !span.iter().any(|piece| piece.is(AND | OR))).then_some(synonyms)
    }
}

/// Walks over some places, and finds each word in turn. The answer holds the last one's place, if there was a word.
fn follow<'a>(
    words: impl Iterator<Item = &'a Word>,
    pieces: &[Piece],
    mut places: impl Iterator<Item = usize>,
) -> Option<Option<usize>> {
    let mut last = None;
    for word in words {
        let is_it = |at: usize| pieces[at].word.form == word.form;
        last = Some(places.find(|&at| is_it(at) || !pieces[at].is(DEGREE)).filter(|&at| is_it(at))?);
    }
    Some(last)
}

fn is_preposition(piece: &Piece) -> bool {
    piece.is(LINK) && !piece.is(BE | HAVE | WRITER)
}

/// Tells `pain in my back` and `back is sore` from `the pain came back`.
fn is_owned(pieces: &[Piece], at: usize) -> bool {
    let is_owner = |before: &Piece| before.is(OWNER | ARTICLE | SIDE | JOINER | TURN | KIN | FILLER | NUMBER);
    !pieces[at].is(OWNABLE) || pieces[..at].last().is_none_or(|before| is_owner(before) || is_preposition(before))
}

/// A search from one word on.
struct Search<'a, 'b> {
    phrases: &'a Phrases,
    text: &'b str,
    pieces: &'b [Piece],
    places: Places,
    hits: &'b mut Vec<Hit<'a>>,
}

impl Search<'_, '_> {
    /// Takes one more word, and goes on from there.
    fn take(&mut self, at: usize, sum: u64, mut is_denied: bool) {
        let word = self.pieces[at].word;
        let sum = sum.wrapping_add(hash(word));
        self.places.push(at);
        self.report(sum, is_denied);
        let reach = if self.places.len() < MAX_CONTENT_WORDS { MAX_GAP + 1 } else { 0 };
        for (next, piece) in self.pieces.iter().enumerate().skip(at + 1).take(reach) {
            if piece.is(IGNORED) {
                continue;
            }
            if self.places.iter().all(|&taken| self.phrases.has_pair(self.pieces[taken].word, piece.word)) {
                self.take(next, sum, is_denied);
            }
            if !piece.is(OPTIONAL | NUMBER) {
                break;
            }
            is_denied |= piece.is(DENIAL);
        }
        self.places.pop();
    }

    fn report(&mut self, sum: u64, is_denied: bool) {
        let Search { pieces, places, .. } = self;
        for phrase in self.phrases.by_content.get(&sum) {
            let (range, distance) = match phrase.as_written(self.text, pieces, places) {
                Some(range) => (range, None),
                None => match phrase.distance(pieces, places) {
                    None => continue,
                    distance => (places[0]..places[places.len() - 1] + 1, distance),
                },
            };
            self.hits.push(Hit { phrase, range, places: places.clone(), distance, is_denied });
        }
    }
}

impl Phrases {
    /// A name that comes twice for a concept counts once, at its best.
    pub fn new(phrases: Vec<Phrase>) -> Phrases {
        let (mut by_content, mut pairs) =
            (HashMap::<_, SmallVec<[Phrase; 1]>>::default(), vec![0; 1 << FILTER_BITS >> 6]);
        for phrase in phrases {
            for (at, one) in phrase.content().enumerate() {
                for (place, bit) in phrase.content().skip(at + 1).map(|other| pair_bit(one, other)) {
                    pairs[place] |= bit;
                }
            }
            let alike = by_content.entry(phrase.content().map(hash).fold(0, u64::wrapping_add)).or_default();
            match alike.iter_mut().find(|known| known.is_same(&phrase)) {
                Some(known) => {
                    known.weight = known.weight.max(phrase.weight);
                    known.is_doubtful &= phrase.is_doubtful;
                }
                None => alike.push(phrase),
            }
        }
        Phrases { by_content: by_content.into(), pairs }
    }

    #[inline]
    fn has_pair(&self, one: Word, other: Word) -> bool {
        let (place, bit) = pair_bit(one, other);
        self.pairs[place] & bit != 0
    }

    /// Adds every use of a name in a sentence. Those that share their content words' places come together.
    pub fn find<'a>(&'a self, text: &str, pieces: &[Piece], hits: &mut Vec<Hit<'a>>) {
        let mut search = Search { phrases: self, text, pieces, places: Places::new(), hits };
        for (at, piece) in pieces.iter().enumerate() {
            if piece.is_known() && !piece.is(IGNORED | TURN) {
                search.take(at, 0, false);
            }
        }
    }

    /// The names that some words make in any order, each with how many of its words are only synonyms.
    pub fn made_of<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = (&'a Phrase, usize)> {
        let sum = words.iter().copied().map(hash).fold(0, u64::wrapping_add);
        let free = self.by_content.get(&sum).iter().filter(|phrase| phrase.freedom == Freedom::AnyOrder);
        free.map(|phrase| {
            (phrase, phrase.content().filter(|own| words.iter().all(|word| word.form != own.form)).count())
        })
    }
}
