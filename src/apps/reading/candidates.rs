//! Gathers a sentence's candidate matches, and chooses among them.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::classes::*;
use super::names::is_dictionary_word;
use super::phrases::{Hit, Places};
use super::senses::{Rule, Use};
use super::words::Piece;
use super::{Match, Method, Purpose, Reader, context};
use crate::apps::Index;
use crate::apps::dictionary::{Found, Scope};
use crate::apps::matcher::Condition;
use crate::text::{self, Token};
use crate::vocabulary::ConceptId;

const MAX_SENSES: usize = 4;
/// The popularity of the few hundred commonest concepts.
const WELL_KNOWN: f32 = 10.0;
// What is added to the logarithm of a sense's popularity, which spans about ten.
const LOCAL_TERM: f32 = 30.0;
/// Only a local term reaches this score.
const LOCAL_SCORE: f32 = LOCAL_TERM - 3.0;
const AS_WRITTEN: f32 = 10.0;
const OWN_NAME: f32 = 1.5;
pub(super) const PER_SYNONYM: f32 = -1.5;

#[derive(Clone, Copy)]
pub(super) struct Sense {
    pub concept: ConceptId,
    pub score: f32,
    pub method: Method,
    pub is_doubtful: bool,
}

/// Some words, with all that they may mean.
struct Candidate {
    span: Range<usize>,
    range: Range<usize>,
    places: Places,
    senses: SmallVec<[Sense; 4]>,
    is_denied: bool,
}

/// The work on one sentence. Its buffers serve all of a text's.
pub struct Sentence<'a> {
    pub(super) index: &'a Index,
    pub(super) reader: &'a Reader,
    text: &'a str,
    purpose: Purpose,
    pub(super) pieces: Vec<Piece>,
    hits: Vec<Hit<'a>>,
    candidates: Vec<Candidate>,
    /// The candidates that are in a medical sense.
    readings: Vec<Match>,
    pub(super) chosen: Vec<Match>,
}

pub(super) fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

fn is_inside(inner: &Range<usize>, outer: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end && inner != outer
}

/// The distinct concepts of some senses, likeliest first.
pub(super) fn ranked(senses: &mut [Sense]) -> SmallVec<[ConceptId; 4]> {
    senses.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.concept.cmp(&b.concept)));
    let mut concepts = SmallVec::new();
    for sense in senses {
        // What the words only come near is worth naming as a runner-up, and no further down.
        let most = if sense.method == Method::WordsApart { 2 } else { MAX_SENSES };
        if concepts.len() < most && !concepts.contains(&sense.concept) {
            concepts.push(sense.concept);
        }
    }
    concepts
}

impl<'a> Sentence<'a> {
    pub fn new(index: &'a Index, text: &'a str, purpose: Purpose) -> Self {
        Sentence {
            index,
            reader: index.reader(),
            text,
            purpose,
            pieces: Vec::new(),
            hits: Vec::new(),
            candidates: Vec::new(),
            readings: Vec::new(),
            chosen: Vec::new(),
        }
    }

    pub fn read(&mut self, tokens: &[Token]) -> impl Iterator<Item = Match> {
        let overlaps = self.purpose == Purpose::ProseWithOverlaps;
        let index = self.index;
        self.reader.words.read(self.text, tokens, |word| index.matcher().word(word).is_some(), &mut self.pieces);
        index.match_sentences(self.text, tokens, Scope { overlaps, everything: false }, &mut |found| {
            self.add_term(&found)
        });
        self.add_phrases();
        self.weigh_candidates();
        self.choose();
        if self.purpose != Purpose::Search {
            self.add_pairs();
            self.share_words();
        }
        context::mark(self.text, &self.pieces, &mut self.chosen);
        if overlaps {
            self.add_inner_terms();
        }
        self.chosen.drain(..)
    }

    pub(super) fn span(&self, range: &Range<usize>) -> Range<usize> {
        self.pieces[range.start].start..self.pieces[range.end - 1].end
    }

    fn add_term(&mut self, found: &Found) {
        let start = self.pieces.partition_point(|piece| piece.end <= found.span.start);
        let end = self.pieces.partition_point(|piece| piece.start < found.span.end);
        let is_idiom = end - start == 1 && self.pieces[start].is(IDIOM);
        let mut senses = SmallVec::new();
        for row in &found.rows {
            let term = self.index.vocabulary.term(row.term);
            let bonus = match () {
                () if term.is_local => LOCAL_TERM,
                () if is_idiom || !self.index.is_about_health(row.concept, term) || self.index.is_obscure(row) => {
                    continue;
                }
                () if term.is_consumer_preferred || term.is_professional_preferred => AS_WRITTEN + OWN_NAME,
                () => AS_WRITTEN,
            };
            let score = self.index.usage().prior(row.concept) + bonus;
            let is_doubtful = row.condition == Condition::InCapitals && (term.is_from_chv || term.is_attached);
            senses.push(Sense { concept: row.concept, score, method: Method::Term, is_doubtful });
        }
        if !senses.is_empty() {
            let places =
                (start..end).filter(|&at| end - start == 1 || !self.pieces[at].is(LINK | FILLER | JOINER | TURN));
            let span = found.span.clone();
            self.candidates.push(Candidate {
                span,
                range: start..end,
                places: places.collect(),
                senses,
                is_denied: false,
            });
        }
    }

    /// Letters that are also a word, or are very few, stand for something only in capitals.
    fn is_abbreviation(&self, piece: &Piece) -> bool {
        let typed = piece.text(self.text);
        let is_shouted = || {
            self.pieces.iter().filter(|other| text::is_acronym(other.text(self.text))).count() * 2
                > self.pieces.len() + 2
        };
        let is_word = is_dictionary_word(&text::fold(typed));
        !piece.is_corrected
            && if text::is_acronym(typed) { !(is_word && is_shouted()) } else { !is_word && typed.len() > 2 }
    }

    /// Names of people and firms are near to many words, and short words to many more.
    fn is_likely_typo(&self, piece: &Piece, concept: ConceptId) -> bool {
        let typed = piece.text(self.text);
        let is_short = typed.len() < if typed.starts_with(char::is_uppercase) { 8 } else { 6 };
        self.index.is_clinical(concept)
            && (!is_short
                || piece.is(SYMPTOM)
                || self.index.usage().popularity(concept) >= WELL_KNOWN && typed.len() > 5)
    }

    fn add_phrases(&mut self) {
        let mut hits = std::mem::take(&mut self.hits);
        self.reader.phrases.find(self.text, &self.pieces, &mut hits);
        for Hit { phrase, range, places, distance, is_denied } in hits.drain(..) {
            let first = &self.pieces[places[0]];
            let is_corrected = places.iter().any(|&at| self.pieces[at].is_corrected);
            let is_credible = match phrase.method {
                Method::Abbreviation => self.is_abbreviation(first),
                _ if is_corrected && places.len() == 1 => self.is_likely_typo(first, phrase.concept),
                // The dictionary has found such a term if it is there, and knows when its inflections count.
                Method::Term => is_corrected || phrase.has(SYMPTOM) || places.len() > 1 && !phrase.is_doubtful,
                _ => true,
            };
            if !is_credible {
                continue;
            }
            let is_short = phrase.method == Method::Abbreviation
                && (first.end - first.start <= 2 || is_dictionary_word(&text::fold(first.text(self.text))));
            let is_doubtful = phrase.is_doubtful && !is_corrected || is_short;
            let method = match distance {
                _ if is_corrected => Method::Typo,
                Some(_) => Method::WordsApart,
                None if phrase.method == Method::Term && places.len() < range.len() => Method::WordsApart,
                None => phrase.method,
            };
            let fit = distance.map_or(AS_WRITTEN, |synonyms| PER_SYNONYM * synonyms as f32);
            let score = self.index.usage().prior(phrase.concept) + phrase.weight + fit;
            let sense = Sense { concept: phrase.concept, score, method, is_doubtful };
            let is_same = |known: &&mut Candidate| known.range == range;
            match self.candidates.iter_mut().rev().find(is_same) {
                Some(known) => {
                    known.senses.push(sense);
                    known.is_denied &= is_denied;
                    if places.len() > known.places.len() {
                        known.places = places;
                    }
                }
                None => {
                    let span = self.span(&range);
                    self.candidates.push(Candidate { span, range, places, senses: smallvec![sense], is_denied });
                }
            }
        }
        self.hits = hits;
    }

    /// Turns the candidates into readings, but for those in an everyday sense.
    fn weigh_candidates(&mut self) {
        self.readings.clear();
        let mut doubtful = SmallVec::<[_; 8]>::new();
        let mut sure = SmallVec::<[Range<usize>; 8]>::new();
        for mut candidate in self.candidates.drain(..) {
            let concepts = ranked(&mut candidate.senses);
            // What tells whose a finding is, or that it is absent, must stay a word for `context`.
            let own = &self.pieces[candidate.range.clone()];
            let is_grammar =
                own.iter().all(|piece| piece.is(KIN | CARRIER | OVER | OUTCOME | LINK | DEGREE | DENIAL | REPORTING));
            let is_test = matches!(own, [word] if word.is(OUTCOME) && !word.is(FILLER));
            if (is_grammar && !is_test || own.iter().any(|piece| piece.is(HEREDITY)))
                && candidate.senses[0].score < LOCAL_SCORE
            {
                continue;
            }
            let best = candidate.senses[0];
            let of_best = candidate.senses.iter().filter(|sense| sense.concept == best.concept);
            let is_local = best.score >= LOCAL_SCORE;
            let rules = self.reader.senses.rules(&self.text[candidate.span.clone()]).filter(|_| !is_local);
            let reading = Match {
                span: candidate.span,
                concepts,
                broader: None,
                method: of_best.map(|sense| sense.method).min().unwrap_or(best.method),
                is_negated: candidate.is_denied,
                is_other_person: false,
                is_doubtful: rules.is_some() || candidate.senses.iter().all(|sense| sense.is_doubtful),
                is_finding: self.index.is_finding(best.concept),
                is_local,
                range: candidate.range,
                places: candidate.places,
            };
            let is_telling = self.index.is_clinical(best.concept) || self.pieces[reading.range.start].is(BODY);
            if is_telling && !reading.is_doubtful || self.pieces[reading.range.start].is(SYMPTOM) {
                sure.push(reading.range.clone());
            }
            if reading.is_doubtful { doubtful.push((reading, rules)) } else { self.readings.push(reading) }
        }
        for (mut reading, rules) in doubtful {
            let others: SmallVec<[_; 8]> =
                sure.iter().filter(|other| !overlap(other, &reading.range)).cloned().collect();
            let used = Use { text: self.text, pieces: &self.pieces, range: reading.range.clone(), sure: &others };
            match rules.map(|rules| rules.iter().find(|rule| used.follows(rule))) {
                Some(None)
                    if self.purpose == Purpose::Search
                        && rules.is_some_and(|rules| rules.iter().any(Rule::has_cues)) => {}
                Some(None) => continue,
                Some(Some(rule)) => {
                    if let Some(concept) = rule.concept {
                        reading.concepts.retain(|other| *other != concept);
                        reading.concepts.insert(0, concept);
                        reading.is_finding = self.index.is_finding(concept);
                    }
                }
                None if self.purpose != Purpose::Search
                    && reading.places.len() < 4
                    && !used.is_plausible(reading.is_finding) =>
                {
                    continue;
                }
                None => {}
            }
            self.readings.push(reading);
        }
    }

    fn findings_inside(&self, range: &Range<usize>) -> impl Iterator<Item = &Match> {
        self.readings.iter().filter(move |inner| inner.is_finding && is_inside(&inner.range, range))
    }

    /// Whether a name only lists findings, as `nausea and vomiting` does, or only denies one, as `no fever` does.
    fn is_better_in_parts(&self, reading: &Match) -> bool {
        let Range { start, end } = reading.range;
        if end - start == 1 || reading.is_local {
            return false;
        }
        let inner = || self.findings_inside(&reading.range);
        let is_list = (start..end).filter(|&at| self.pieces[at].is(JOINER)).any(|joiner| {
            inner().any(|part| part.range.end <= joiner) && inner().any(|part| part.range.start > joiner)
        });
        let denies = |part: &Match| {
            let mut others = reading.places.iter().filter(|at| !part.range.contains(at)).map(|&at| &self.pieces[at]);
            let is_symptom = part.places.iter().any(|&at| self.pieces[at].is(SYMPTOM));
            let is_absence = is_symptom || self.index.is_absence(reading.concepts[0]);
            is_absence
                && others.clone().any(|piece| piece.is(DENIAL | OVER))
                && others.all(|piece| piece.is(DENIAL | OVER | DEGREE | FEEL))
        };
        is_list || inner().any(denies)
    }

    /// The finding that some of a match's words name.
    fn add_broader(&self, found: &mut Match) {
        let has_negative = found.places.iter().any(|&at| self.pieces[at].is(DENIAL | INABILITY));
        let parts = self.findings_inside(&found.range).filter(|part| part.concepts[0] != found.concepts[0]);
        let Some(part) = parts.max_by_key(|part| part.places.len()).filter(|_| !has_negative && found.is_finding)
        else {
            return;
        };
        let mut others = found.places.iter().filter(|at| !part.range.contains(at)).map(|&at| &self.pieces[at]);
        let is_only_degree = others.all(|piece| piece.is(DEGREE | FEEL));
        // `cold sore` is no cold, and `heart burn` no burn.
        if !is_only_degree && !part.places.iter().any(|&at| self.pieces[at].is(SYMPTOM)) {
            return;
        }
        let broader = part.concepts[0];
        let is_mere_pain =
            !is_only_degree && part.places.len() == 1 && self.pieces[part.places[0]].word.stem == self.reader.pain;
        if !found.concepts.contains(&broader) {
            found.broader = Some(broader);
            found.concepts.insert(if is_mere_pain { found.concepts.len() } else { 1 }, broader);
        }
    }

    /// Takes the readings that account for the most words, and among those the most literal.
    fn choose(&mut self) {
        let pieces = &self.pieces;
        self.readings.sort_by_key(|reading| {
            let words = reading.places.iter().filter(|&&at| !pieces[at].is(MODIFIER | FEEL)).count();
            let is_loose = reading.method == Method::WordsApart;
            let length = if is_loose { -(reading.range.len() as isize) } else { reading.span.len() as isize };
            (Reverse((words, reading.places.len(), reading.is_local, !is_loose, length)), reading.range.start)
        });
        for reading in &self.readings {
            let is_free = self.chosen.iter().all(|taken| !overlap(&taken.span, &reading.span));
            if is_free && !self.is_better_in_parts(reading) {
                let mut found = reading.clone();
                if found.range.len() > 1 {
                    self.add_broader(&mut found);
                }
                self.chosen.push(found);
            }
        }
        self.chosen.sort_by_key(|found| found.span.start);
    }

    /// Adds the terms that lie in or across the chosen matches, each denied or attributed as that match is.
    fn add_inner_terms(&mut self) {
        let outer = self.chosen.len();
        for mut reading in self.readings.drain(..).filter(|reading| reading.method == Method::Term) {
            let around = self.chosen[..outer].iter().find(|found| overlap(&found.span, &reading.span));
            if let Some(around) = around.filter(|around| around.span != reading.span) {
                reading.is_negated = around.is_negated;
                reading.is_other_person = around.is_other_person;
                self.chosen.push(reading);
            }
        }
        self.chosen.sort_by_key(|found| (found.span.start, Reverse(found.span.end)));
    }
}
