//! Completes what a person has typed so far, with what most people mean first.

use serde::Serialize;
use smallvec::SmallVec;

use super::prefixes::Prefixes;
use super::reading::Purpose;
use super::{Index, usage};
use crate::mapping::{Depth, Mapper};
use crate::progress::Progress;
use crate::text::{self, TokenKind, term_key};
use crate::vocabulary::{Concept, ConceptId, ConceptName, Relation, SemanticGroup, Term, TermId, Vocabulary};

const MAX_WORDS: usize = 12;
/// So many of the best offers are weighed against what was typed. It does not depend on the limit, so pages agree.
const WEIGHED: usize = 48;

// An offer's score is the logarithm of its concept's popularity, plus these. So 2.3 outweighs ten times the use.
const PER_UNTYPED_WORD: f32 = -0.7;
const PER_LETTER: f32 = -0.06;
/// A concept is mostly called by its lay name, so that is what its popularity is owed to.
const LAY_NAME: f32 = 2.0;
const OWN_NAME: f32 = 0.7;
const PARAPHRASE: f32 = -1.0;
/// The person sees another term than the one that matched, so `back p` must not lead to the anus by `back passage`.
const UNFINISHED_PARAPHRASE: f32 = -3.0;
/// That counts in full while this share of the paraphrase is still untyped, and then fades.
const NEARLY_TYPED: f32 = 0.25;
const INEXACT: f32 = -1.5;
/// People name parts of the body and everyday things more than they search for them.
const ANATOMY: f32 = -1.0;
const CONDITION: f32 = 0.7;
/// From the least familiar term to the most. `asthenia` is a name of a common concept, but nobody types it.
const FAMILIARITY: f32 = 3.0;
const NOT_HEALTH: f32 = -4.0;
const SAME_START: f32 = 3.0;
/// The longer a whole term is, the less likely it is only the start of another.
const PER_LETTER_OF_WHOLE_TERM: f32 = 1.0;
const LOCAL_TERM: f32 = 30.0;
const TYPO: f32 = -3.5;
/// The concept accounts for only some of the typed words.
const PARTIAL: f32 = -8.0;
/// Below this score, the typed words may well hold a typo.
const CONVINCING: f32 = 2.0;
/// The mapper's concepts get this score, which is above that of any partial reading.
const MAPPED: f32 = 0.0;
/// A mapping with a lower probability is noise.
const PLAUSIBLE: f32 = 0.15;
const MAX_MAPPED: usize = 5;
const MIN_MAPPED_BYTES: usize = 5;

#[derive(Serialize, utoipa::ToSchema)]
pub struct Completion<'a> {
    pub term: &'a str,
    pub cui: &'a str,
    /// The concept's professional name.
    pub name: &'a str,
    pub consumer_name: &'a str,
    /// Present for a drug's brand.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ingredients: Vec<ConceptName>,
}

#[derive(Clone, Copy)]
struct Offer {
    /// What is shown. A paraphrase may be misspelled, so its concept's plainest term stands in for it.
    term: TermId,
    concept: ConceptId,
    score: f32,
    is_paraphrase: bool,
}

pub struct Completer {
    /// Best first.
    offers: Vec<Offer>,
    prefixes: Prefixes,
    /// By concept.
    plainest: Vec<Option<TermId>>,
}

/// The words that find a term: its own, each with its sign, and the digits of its Roman numerals.
fn offered_words(term: &str) -> Box<str> {
    let numerals = text::tokenize(term).filter(|token| token.kind == TokenKind::Numeral);
    let digits = numerals.map(|token| token.standard_text(term).into());
    text::join_words(text::words(term).chain(digits)).replace('\'', "").into()
}

/// Whether a term says the opposite of a typed sign.
fn contradicts(term: &Term, sign: char) -> bool {
    let opposites = if sign == '+' { ["-", "negative"] } else { ["+", "positive"] };
    term.key.split(' ').any(|word| opposites.contains(&word))
}

/// Whether each typed word begins one of a term's, as it is written or in its base form.
fn shows(term: &Term, typed: &[&str]) -> bool {
    let words = term.key.split(' ').chain(term.text.split(' '));
    typed.iter().all(|typed| words.clone().any(|word| word.starts_with(typed)))
}

fn is_a_name(term: &Term, concept: &Concept) -> bool {
    [&concept.consumer_name, &concept.name].iter().any(|name| name.eq_ignore_ascii_case(&term.text))
}

/// Whether a term reads as people write: not `ache tummy`, `pain, chest` or `cramp (finding)`.
fn is_natural(term: &Term, concept: &Concept) -> bool {
    let is_made_by_machine =
        term.is_from_chv && term.key.contains(' ') && !is_a_name(term, concept) && !usage::is_attested(term);
    let is_catalogued =
        (term.is_from_chv || term.is_attached) && (term.text.contains(", ") || term.text.contains(['(', '[']));
    !term.is_disparaged && !is_made_by_machine && !is_catalogued
}

impl Completer {
    fn new(index: &Index) -> Completer {
        let mut all = Vec::new();
        let mut plainest = Vec::new();
        for (concept, id) in index.vocabulary.concepts().iter().zip((0..).map(ConceptId)) {
            let terms = index.offered(concept);
            let is_lay_name = |term: &Term| term.text.eq_ignore_ascii_case(&concept.consumer_name);
            let plain = terms.iter().min_by_key(|term| (!is_natural(term, concept), !is_lay_name(term)));
            plainest.push(plain.map(|term| term.id));
            for term in &terms {
                let shown = plain.filter(|_| !is_natural(term, concept)).unwrap_or(term);
                all.push((
                    Offer { term: shown.id, concept: id, score: index.term_score(term, id), is_paraphrase: false },
                    offered_words(&term.text),
                ));
            }
        }
        for &(concept, wording) in index.usage().paraphrases() {
            let Some(term) = plainest[concept.0 as usize] else { continue };
            let inexact = if wording.relation == Relation::Exact { 0.0 } else { INEXACT };
            let score = index.concept_score(concept) + PARAPHRASE + inexact;
            all.push((Offer { term, concept, score, is_paraphrase: true }, offered_words(&wording.text)));
        }
        for (offer, words) in &mut all {
            offer.score += PER_UNTYPED_WORD * words.split(' ').count() as f32 + PER_LETTER * words.len() as f32;
        }
        all.sort_by(|a, b| b.0.score.total_cmp(&a.0.score).then(a.1.len().cmp(&b.1.len())));
        let offers = all.iter().map(|&(offer, _)| offer).collect();
        let words = all.into_iter().map(|(_, words)| words).collect();
        Completer { offers, prefixes: Prefixes::new(words), plainest }
    }

    /// The best offers in which each typed word begins a word, scored against what was typed.
    fn weighed<'a>(&'a self, vocabulary: &'a Vocabulary, typed: &'a [&str], bonus: f32) -> impl Iterator<Item = Offer> {
        self.prefixes.matching(typed).take(WEIGHED).map(move |place| {
            let (offer, words) = (self.offers[place], self.prefixes.words_of(place));
            let starts_alike = words.starts_with(typed[0]);
            let fit = if starts_alike { SAME_START } else { 0.0 } - PER_UNTYPED_WORD * typed.len() as f32;
            let untyped =
                1.0 - typed.iter().map(|word| word.len() + 1).sum::<usize>() as f32 / (words.len() + 1) as f32;
            let is_hidden = || offer.is_paraphrase && !shows(vocabulary.term(offer.term), typed);
            let doubt = if is_hidden() { UNFINISHED_PARAPHRASE * (untyped / NEARLY_TYPED).min(1.0) } else { 0.0 };
            Offer { score: offer.score + fit + doubt + bonus, ..offer }
        })
    }

    /// The offers for the typed words with a typo in one of them put right, or in two.
    fn add_repaired(&self, vocabulary: &Vocabulary, typed: &[&str], offers: &mut Vec<Offer>) {
        let mut suspects: SmallVec<[usize; 4]> = (0..typed.len()).rev().filter(|&at| typed[at].len() > 3).collect();
        suspects.sort_by_cached_key(|&at| self.prefixes.matching(&typed[at..=at]).next().is_some());
        let mut readings = vec![(SmallVec::<[&str; 4]>::from(typed), 0.0)];
        for &at in suspects.iter().take(2) {
            let known = readings.len();
            for repair in self.prefixes.repairs(typed[at]).into_iter().filter(|repair| *repair != typed[at]) {
                for earlier in 0..known {
                    let (mut words, bonus) = readings[earlier].clone();
                    words[at] = repair;
                    readings.push((words, bonus + TYPO));
                }
            }
        }
        for (words, bonus) in &readings[1..] {
            offers.extend(self.weighed(vocabulary, words, *bonus));
        }
    }

    fn plain_offer(&self, concept: ConceptId, score: f32) -> Option<Offer> {
        Some(Offer { term: self.plainest[concept.0 as usize]?, concept, score, is_paraphrase: false })
    }
}

impl Index {
    pub(super) fn completer(&self) -> &Completer {
        self.completer.get_or_init(|| Completer::new(self))
    }

    /// A concept's synonyms, and its well-spelled terms that are broader or narrower.
    fn offered<'a>(&'a self, concept: &'a Concept) -> Vec<&'a Term> {
        let is_inexact =
            |term: &&Term| !term.is_disparaged && term.relation != Relation::Exact && self.concept_of(term).is_some();
        let mut terms = self.synonyms(concept);
        terms.extend(self.vocabulary.terms_of(concept).filter(is_inexact));
        terms
    }

    fn concept_score(&self, concept: ConceptId) -> f32 {
        let by_group = match self.group(concept) {
            Some(SemanticGroup::Other) => NOT_HEALTH,
            Some(SemanticGroup::Condition) => CONDITION,
            Some(SemanticGroup::Anatomy | SemanticGroup::Person | SemanticGroup::Food) => ANATOMY,
            _ => 0.0,
        };
        self.usage().prior(concept) + by_group
    }

    fn term_score(&self, term: &Term, concept: ConceptId) -> f32 {
        let by_kind = match () {
            () if term.is_from_chv && super::matcher::is_everyday(&term.text) => NOT_HEALTH,
            () if term.relation != Relation::Exact => INEXACT,
            () if term.text.eq_ignore_ascii_case(&self.vocabulary.concept(concept).consumer_name) => LAY_NAME,
            () if term.is_local || is_a_name(term, self.vocabulary.concept(concept)) => OWN_NAME,
            () => 0.0,
        };
        self.concept_score(concept) + by_kind + FAMILIARITY * term.familiarity.map_or(0.0, |known| known.max(0.0) - 0.5)
    }

    /// The offers for the typed words as a whole: a term, a misspelling that is listed, or lay phrasing.
    fn add_whole(&self, typed: &str, offers: &mut Vec<Offer>) {
        let completer = self.completer();
        let key = term_key(typed);
        let whole = SAME_START + PER_LETTER_OF_WHOLE_TERM * key.len() as f32;
        // A phrase that is a term comes before what it may also be read as.
        let mut ceiling = f32::INFINITY;
        for term in self.vocabulary.with_key(&key).filter(|_| !key.is_empty()) {
            let Some((id, concept)) = term.concept.zip(self.concept_of(term)) else { continue };
            let is_as_typed = text::is_same_spelling(&term.text, typed);
            let bonus = match () {
                () if term.is_local => LOCAL_TERM,
                // `plantar` and `type 2` are terms, but only begin what people look for.
                () if self.vocabulary.has_references() && concept.group.is_none() && !key.contains(' ') => {
                    SAME_START + OWN_NAME
                }
                () if is_as_typed => whole + if self.usage().is_common(id) { OWN_NAME } else { 0.0 },
                // `parkins` is hardly the plural of the protein parkin.
                () if self.usage().is_common(id) => whole - LAY_NAME,
                () => SAME_START,
            };
            let score = self.term_score(term, id) + bonus;
            if is_as_typed && key.contains(' ') && self.usage().is_common(id) {
                ceiling = if ceiling.is_finite() { ceiling.max(score) } else { score };
            }
            let own =
                is_natural(term, concept).then_some(Offer { term: term.id, concept: id, score, is_paraphrase: false });
            offers.extend(own.or_else(|| completer.plain_offer(id, score)));
        }
        self.read(typed, Purpose::Search, |found| {
            let rest = [&typed[..found.span.start], &typed[found.span.end..]];
            let is_whole = rest
                .into_iter()
                .flat_map(text::words)
                .all(|word| word.len() > 2 && text::is_stop_word(&word) || matches!(&*word, "i" | "my" | "a" | "is"));
            let bonus = match found.method {
                _ if !is_whole || found.is_negated => PARTIAL,
                super::Method::Typo => SAME_START + TYPO / 2.0,
                _ => whole - 0.1,
            };
            let first = (self.concept_score(found.concepts[0]) + bonus).min(ceiling - 0.1);
            let scored = found.concepts.iter().zip(0u8..).map(|(&concept, place)| (concept, first - f32::from(place)));
            offers.extend(scored.filter_map(|(concept, score)| completer.plain_offer(concept, score)));
        });
    }

    /// The last resort, since it takes far longer than the rest. A quick search compares only the common concepts.
    fn add_mapped(&self, typed: &str, offers: &mut Vec<Offer>) {
        let mapped = Mapper::new(self.source())
            .map_at(Depth::QUICK, &[typed], MAX_MAPPED, &Progress::default())
            .unwrap_or_default();
        for mapping in mapped.iter().flat_map(|mapped| &mapped.mappings).filter(|mapping| mapping.score >= PLAUSIBLE) {
            let concept = self.vocabulary.find_concept(&mapping.cui);
            offers.extend(concept.and_then(|concept| self.completer().plain_offer(concept, MAPPED + mapping.score)));
        }
    }

    /// The offers for what was typed, likeliest first. A concept may have several.
    fn weigh_offers(&self, typed: &str, folded: &str, words: &[&str]) -> Vec<Offer> {
        let completer = self.completer();
        let mut offers: Vec<Offer> = completer.weighed(&self.vocabulary, words, 0.0).collect();
        if text::has_notation(typed) {
            let in_digits = text::join_words(text::key_words(typed).take(MAX_WORDS));
            offers.extend(completer.weighed(&self.vocabulary, &Vec::from_iter(in_digits.split_whitespace()), 0.0));
        }
        // A last dash may be the hyphen of a compound that is still being typed: `covid-`.
        if let Some(sign) = folded.chars().next_back().filter(|last| matches!(last, '+' | '-')) {
            let unsigned = Vec::from_iter(folded.trim_end_matches(sign).split_whitespace());
            let agrees = |offer: &Offer| !contradicts(self.vocabulary.term(offer.term), sign);
            offers.extend(completer.weighed(&self.vocabulary, &unsigned, INEXACT).filter(agrees));
        }
        self.add_whole(typed, &mut offers);
        let is_convincing = |offer: &Offer| {
            offer.score >= CONVINCING || !self.vocabulary.has_references() && offer.score > PARTIAL / 2.0
        };
        // A sign is never a typo.
        let has_sign = folded.contains(['+', '-']);
        let unrepaired = offers.len();
        if !offers.iter().any(is_convincing) && !has_sign {
            completer.add_repaired(&self.vocabulary, words, &mut offers);
        }
        let is_repaired = offers.len() > unrepaired;
        let is_unmatched = !is_repaired
            && offers.iter().all(|offer| offer.score < MAPPED)
            && completer.prefixes.matching(words).next().is_none();
        if is_unmatched && folded.len() >= MIN_MAPPED_BYTES && !has_sign {
            self.add_mapped(typed, &mut offers);
        }
        offers.sort_by(|a, b| b.score.total_cmp(&a.score));
        offers
    }

    /// One row for each concept.
    pub fn complete(&self, typed: &str, limit: usize) -> Vec<Completion<'_>> {
        let completer = self.completer();
        let folded = text::join_words(text::words(typed).take(MAX_WORDS)).replace('\'', "");
        let words: SmallVec<[&str; 4]> = folded.split_whitespace().collect();
        let weighed = self.weigh_offers(typed.trim(), &folded, &words);
        let rest = completer.prefixes.matching(&words).map(|place| completer.offers[place]);
        let mut seen = foldhash::HashSet::default();
        let distinct = weighed.into_iter().chain(rest).filter(|offer| seen.insert(offer.concept));
        distinct.take(limit).map(|offer| self.completion(offer)).collect()
    }

    fn completion(&self, offer: Offer) -> Completion<'_> {
        let concept = self.vocabulary.concept(offer.concept);
        Completion {
            term: &self.vocabulary.term(offer.term).text,
            cui: &concept.cui,
            name: &concept.name,
            consumer_name: &concept.consumer_name,
            ingredients: self.names_of(&concept.ingredients),
        }
    }
}
