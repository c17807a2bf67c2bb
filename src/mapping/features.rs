//! What the mapper's model reads of a phrase and one concept.

use smallvec::SmallVec;

use super::alignment::{Alignment, AnalysedKey, Foreign};
use super::candidate::Comparison;
use super::index::{Name, Nearness};
use super::query::{Rewrite, is_abbreviation};
use super::retrieval::Lead;
use super::typo::Likeness;
use crate::ml::FeatureNames;
use crate::vocabulary::{Relation, SemanticGroup};

pub const FEATURE_COUNT: usize = 57;

/// Counts and rates are given as logarithms, and divided by this to lie between zero and about one.
const LOG_SCALE: f32 = 5.0;
/// Cosines crowd into the upper half of their range, and the gaps between them are small, so both are stretched.
const COSINE_GAIN: f32 = 4.0;
const USUAL_COSINE: f32 = 0.7;
/// So is the likeness of two spellings, which below this says nothing.
const CHANCE_LIKENESS: f32 = 0.5;
const LIKENESS_GAIN: f32 = 4.0;
/// An unknown word's length is counted up to the first, in units of the second.
const LONG_WORD_LETTERS: usize = 18;
const USUAL_WORD_LETTERS: f32 = 12.0;

#[derive(Clone, Default)]
pub struct MatchFeatures {
    /// The cosines of the three nearest names. A concept with fewer repeats its last.
    cosines: [f32; 3],
    term_cosine: f32,
    mean_cosine: f32,
    /// The similarity of the name that was found by spelling, or zero.
    spelling: f32,
    /// The share of letter pairs that the phrase and the matched name have in common.
    shared_letters: f32,
    /// How far its similarity is behind the best candidate's, and for that one, ahead of the next.
    pub(super) lead: f32,
    pub(super) likeness: Likeness,
    /// How far the likeness's similarity is behind the best candidate's.
    pub(super) letters_behind: f32,
    /// Drugs' names are made to be unlike other words, and people spell them by ear.
    is_drug: bool,
    pub(super) is_listed: bool,
    alignment: Alignment,
    /// The alignment with a name that is part of the phrase.
    contained: Option<Alignment>,
    pub(super) foreign: Foreign,
    phrase_has_unshared_pole: bool,
    name_has_unshared_pole: bool,
    differs_in_negation: bool,
    name_is_paraphrase: bool,
    name_is_attached: bool,
    name_is_narrower_than_concept: bool,
    /// Posts that name the concept, for every million words.
    pub rate: f32,
    terms: usize,
    paraphrases: usize,
    phrase_words: usize,
    name_words: usize,
    is_abbreviation: bool,
    rewrite: Option<Rewrite>,
    /// A phrase that a job found has no concept far more often than one that somebody asks about.
    pub is_mined: bool,
}

/// Dice's coefficient of two strings' pairs of letters, hashed into 256 bits.
fn shared_letters(one: &str, other: &str) -> f32 {
    let pairs = |text: &str| {
        let mut bits = [0u64; 4];
        for pair in text.as_bytes().windows(2) {
            let hash = pair[0].wrapping_mul(37).wrapping_add(pair[1]);
            bits[usize::from(hash / 64)] |= 1 << (hash % 64);
        }
        bits
    };
    let (one, other) = (pairs(one), pairs(other));
    let shared: u32 = one.iter().zip(other).map(|(one, other)| (one & other).count_ones()).sum();
    let total: u32 = one.iter().chain(&other).map(|bits| bits.count_ones()).sum();
    2.0 * shared as f32 / total.max(1) as f32
}

impl MatchFeatures {
    pub(super) fn new(
        comparison: &Comparison,
        lead: &Lead,
        nearness: Option<&Nearness>,
        matched: Name,
        matched_words: &AnalysedKey,
        alignment: Alignment,
        contained: Option<Alignment>,
    ) -> MatchFeatures {
        let Comparison { source, typed, unknown_word, reading, words, .. } = comparison;
        let indexed = source.index.concept(lead.concept);
        let spelling = lead.spelled.map_or(0.0, |(similarity, _)| similarity);
        let cosines: SmallVec<[f32; 4]> = match nearness {
            Some(nearness) => nearness.names.iter().map(|&(cosine, _)| cosine).collect(),
            None => [spelling].into_iter().collect(),
        };
        let names = [Some(matched), lead.spelled.map(|(_, name)| name)].into_iter().flatten();
        MatchFeatures {
            cosines: std::array::from_fn(|place| cosines[place.min(cosines.len() - 1)]),
            term_cosine: nearness.map_or(0.0, |nearness| nearness.term.0),
            mean_cosine: nearness.map_or(0.0, |nearness| nearness.mean),
            spelling,
            shared_letters: shared_letters(&reading.key, &matched.term.key),
            lead: 0.0,
            likeness: unknown_word.map(|word| word.likeness(names)).unwrap_or_default(),
            letters_behind: 0.0,
            is_drug: source.vocabulary.concept(lead.concept).group == Some(SemanticGroup::Drug),
            is_listed: lead.listed.is_some(),
            alignment,
            contained,
            foreign: words.foreign_to(&indexed.stems),
            phrase_has_unshared_pole: words.polarity.exceeds(matched_words.polarity),
            name_has_unshared_pole: matched_words.polarity.exceeds(words.polarity),
            differs_in_negation: words.is_reversed != matched_words.is_reversed,
            name_is_paraphrase: matched.is_paraphrase,
            name_is_attached: matched.term.is_attached,
            name_is_narrower_than_concept: matched.term.relation == Relation::Broad,
            rate: indexed.rate,
            terms: indexed.terms as usize,
            paraphrases: indexed.paraphrases(),
            phrase_words: words.word_count(),
            name_words: matched_words.word_count(),
            is_abbreviation: is_abbreviation(&typed.key),
            rewrite: Some(reading.rewrite),
            is_mined: false,
        }
    }

    /// That of the nearest name: by meaning, or else by spelling.
    pub fn similarity(&self) -> f32 {
        self.cosines[0]
    }

    fn named(&self) -> [(&'static str, f32); FEATURE_COUNT] {
        let stretched = |cosine: f32| (cosine - USUAL_COSINE) * COSINE_GAIN;
        let logarithm = |value: f32| value.ln_1p() / LOG_SCALE;
        let is_rewritten = |rewrite| f32::from(self.rewrite == Some(rewrite));
        let Alignment { phrase, name, .. } = self.alignment;
        let around_part = self.contained.map(|contained| contained.phrase);
        let has_unknown_word = self.likeness.letters > 0;
        [
            ("nearest_name", stretched(self.cosines[0])),
            ("second_name", stretched(self.cosines[1])),
            ("third_name", stretched(self.cosines[2])),
            ("nearest_term", stretched(self.term_cosine)),
            ("mean_name", stretched(self.mean_cosine)),
            ("lead", self.lead * COSINE_GAIN),
            ("spelling", self.spelling),
            ("shared_letters", self.shared_letters),
            ("has_unknown_word", has_unknown_word.into()),
            ("unknown_letters", self.likeness.letters.min(LONG_WORD_LETTERS) as f32 / USUAL_WORD_LETTERS),
            ("unknown_is_english", self.likeness.is_english.into()),
            ("unknown_similarity", (self.likeness.similarity - CHANCE_LIKENESS).max(0.0) * LIKENESS_GAIN),
            ("unknown_behind", self.letters_behind * LIKENESS_GAIN),
            ("unknown_is_one_typo", self.likeness.is_one_typo.into()),
            ("unknown_is_misspelling", self.likeness.is_misspelling.into()),
            ("unknown_shared_start", self.likeness.shared_start),
            ("unknown_shared_end", self.likeness.shared_end),
            ("unknown_holds_word", self.likeness.holds_word.into()),
            ("unknown_beside_drug", (has_unknown_word && self.is_drug).into()),
            ("is_listed", self.is_listed.into()),
            ("phrase_unmatched_share", phrase.share),
            ("phrase_unmatched_importance", phrase.greatest_importance),
            ("phrase_unmatched_content", f32::from(phrase.content_words.min(3)) / 2.0),
            ("phrase_unmatched_qualifier", (phrase.qualifiers > 0).into()),
            ("phrase_unmatched_head", phrase.has_head.into()),
            ("phrase_is_matched", (!phrase.matters()).into()),
            ("name_unmatched_share", name.share),
            ("name_unmatched_importance", name.greatest_importance),
            ("name_unmatched_content", f32::from(name.content_words.min(3)) / 2.0),
            ("name_unmatched_qualifier", (name.qualifiers > 0).into()),
            ("name_unmatched_head", name.has_head.into()),
            ("name_is_matched", (!name.matters()).into()),
            ("is_part", around_part.is_some().into()),
            ("part_share", around_part.map_or(0.0, |rest| 1.0 - rest.share)),
            ("part_is_head", around_part.is_some_and(|rest| !rest.has_head).into()),
            ("part_is_all_content", around_part.is_some_and(|rest| rest.content_words == 0).into()),
            ("part_is_qualified", around_part.is_some_and(|rest| rest.qualifiers > 0).into()),
            ("foreign_content", f32::from(self.foreign.content_words.min(3)) / 2.0),
            ("foreign_filler", self.foreign.has_filler.into()),
            ("foreign_last_word", self.foreign.has_last_word.into()),
            ("is_mined", self.is_mined.into()),
            ("phrase_has_unshared_pole", self.phrase_has_unshared_pole.into()),
            ("name_has_unshared_pole", self.name_has_unshared_pole.into()),
            ("differs_in_negation", self.differs_in_negation.into()),
            ("name_is_paraphrase", self.name_is_paraphrase.into()),
            ("name_is_attached", self.name_is_attached.into()),
            ("name_is_narrower_than_concept", self.name_is_narrower_than_concept.into()),
            ("rate", logarithm(self.rate)),
            ("terms", logarithm(self.terms as f32)),
            ("paraphrases", logarithm(self.paraphrases as f32)),
            ("has_paraphrases", (self.paraphrases > 0).into()),
            ("phrase_words", (self.phrase_words.max(1) as f32).recip()),
            ("name_words", (self.name_words.max(1) as f32).recip()),
            ("is_abbreviation", self.is_abbreviation.into()),
            ("respaced", is_rewritten(Rewrite::Spacing)),
            ("respelled", is_rewritten(Rewrite::Spelling)),
            ("written_out", is_rewritten(Rewrite::Abbreviation)),
        ]
    }

    pub fn names() -> FeatureNames {
        MatchFeatures::default().named().into_iter().map(|(name, _)| name).collect()
    }

    pub fn values(&self) -> [f32; FEATURE_COUNT] {
        self.named().map(|(_, value)| value)
    }
}
