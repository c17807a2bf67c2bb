//! A concept that a phrase may mean, with all that speaks for it and against it.

use super::abbreviations;
use super::alignment::{Alignment, AnalysedKey, Foreign};
use super::features::MatchFeatures;
use super::index::{Name, Nearness, Source};
use super::query::{Reading, Rewrite, is_abbreviation};
use super::retrieval::Lead;
use super::typo::{self, UnknownWord};
use crate::ml::Probe;
use crate::text::{Family, is_acronym};
use crate::vocabulary::{Concept, ConceptId, Relation, Term, Vocabulary};

/// Who says that the phrase itself means the concept, from the least trusted to the most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Listing {
    /// Two letters, or an acronym that only a reference has. It could stand for nearly anything.
    Initials,
    /// A few letters, which another community may use for something else.
    Abbreviation,
    Reference,
    Paraphrase,
    Vocabulary,
    Curators,
}

impl Listing {
    pub fn is_abbreviation(self) -> bool {
        self <= Listing::Abbreviation
    }
}

pub struct Candidate<'a> {
    pub vocabulary: &'a Vocabulary,
    pub id: ConceptId,
    pub concept: &'a Concept,
    /// Its own term that is nearest to the phrase.
    pub(super) term: &'a Term,
    pub features: MatchFeatures,
    pub listing: Option<Listing>,
    /// The relation that the words settle, whatever the model makes of them.
    pub(super) relation: Option<Relation>,
    /// Posts that name it, for every million words. It decides among the senses of a listed phrase.
    pub popularity: f32,
    /// Whether the phrase's corpus shows that it uses the phrase in this sense.
    pub is_attested: bool,
    /// Whether a shipped list gives it as a sense of the phrase. Those lists have the commonest first.
    pub(super) is_shipped_sense: bool,
    /// Whether the phrase is only a name of the concept and a qualifier, as `severe acne` is.
    pub(super) is_qualified_name: bool,
    /// The log-odds that are added for what the model does not see, such as the corpus.
    pub evidence: f32,
}

/// One reading of a phrase, prepared for comparison with the concepts of one source.
pub struct Comparison<'a, 'r, 'w> {
    pub source: Source<'a>,
    pub typed: &'r Reading,
    pub unknown_word: Option<UnknownWord<'r>>,
    pub reading: &'r Reading,
    pub words: &'w AnalysedKey<'r>,
    pub vector: Option<Probe>,
}

impl<'a> Comparison<'a, '_, '_> {
    /// None if the concept must not be offered for this phrase.
    pub fn candidate(&self, lead: &Lead<'a>) -> Option<Candidate<'a>> {
        let Source { vocabulary, index } = self.source;
        let plainest = self.source.names_of(lead.concept).next()?;
        let nearness = self.vector.as_ref().map(|vector| self.source.nearness(lead.concept, vector));
        let nearest = nearness.as_ref().map(|nearness| nearness.names[0].1);
        let matched = lead.listed.or(nearest).or(lead.spelled.map(|(_, name)| name)).or(lead.contained)?;
        if is_false_plural(&matched.term.text, &self.reading.text) {
            return None;
        }
        let matched_words = AnalysedKey::new(&matched.term.key);
        let alignment = self.words.align(&matched_words);
        let contained = lead.contained.map(|name| self.align(name));
        // The encoder may know an opposite by another name than the one that it is spelled like.
        let spelled = lead.spelled.map(|(_, name)| name).filter(|name| !std::ptr::eq(name.term, matched.term));
        let is_opposed = alignment.is_opposed
            || spelled.is_some_and(|name| self.align(name).is_opposed)
            // `heavy smoker` holds `smoker`, whatever that concept's other names say of light ones.
            || contained.map_or_else(|| self.opposes_further_names(plainest, nearness.as_ref()), |part| part.is_opposed);
        if is_opposed && lead.listed.is_none() {
            return None;
        }

        let indexed = index.concept(lead.concept);
        let own = |name: Name<'a>| Some(name.term).filter(|_| !name.is_paraphrase);
        let nearest_term = nearness.as_ref().map(|nearness| nearness.term.1);
        let term = lead.listed.and_then(own).or(nearest_term).or(own(matched)).unwrap_or(plainest.term);
        let features = MatchFeatures::new(self, lead, nearness.as_ref(), matched, &matched_words, alignment, contained);
        let is_qualified_name =
            features.foreign.content_words == 0 && contained.is_some_and(|part| part.phrase_is_qualified());
        let relation = match lead.listed {
            Some(name) => Some(self.listed_relation(lead.concept, name)),
            None if is_qualified_name => Some(Relation::Broad),
            None if self.is_narrower(matched, alignment, plainest) => Some(Relation::Narrow),
            None if alignment.phrase_is_qualified() => Some(Relation::Broad),
            None => contained.and_then(|part| relation_to_part(part, features.foreign)),
        };
        // Talk of rehabilitation does not make `TRT` any likelier to be a rare kind of it.
        let is_kind_of_long_form = self.reading.rewrite == Rewrite::Abbreviation && relation == Some(Relation::Broad);
        let is_correction = lead.listed.is_some() && self.reading.rewrite == Rewrite::Spelling;
        Some(Candidate {
            vocabulary,
            id: lead.concept,
            concept: vocabulary.concept(lead.concept),
            term,
            features,
            listing: lead.listed.and_then(|name| self.listing(name)),
            relation,
            popularity: if is_kind_of_long_form { 0.0 } else { indexed.popularity() },
            is_attested: self.reading.is_attested && lead.listed.is_some(),
            is_shipped_sense: lead
                .listed
                .is_some_and(|name| name.is_paraphrase || self.reading.rewrite == Rewrite::Abbreviation),
            is_qualified_name,
            evidence: if is_correction { typo::evidence(vocabulary.concepts().len()) } else { 0.0 },
        })
    }

    fn align(&self, name: Name) -> Alignment {
        self.words.align(&AnalysedKey::new(&name.term.key))
    }

    /// A concept's nearest name may be a neutral one, so a phrase that has a direction is set beside a few more.
    fn opposes_further_names(&self, plainest: Name, nearness: Option<&Nearness>) -> bool {
        if self.words.polarity.is_neutral() && !self.words.is_reversed {
            return false;
        }
        let further_names = nearness.into_iter().flat_map(|nearness| &nearness.names[1..]);
        let opposed = further_names.filter(|&&(_, name)| self.align(name).is_opposed);
        self.align(plainest).is_opposed || opposed.count() >= 2
    }

    /// A paraphrase's extra words are often only colour, as in `puking my guts out`, so the plainest term must agree.
    fn is_narrower(&self, matched: Name, alignment: Alignment, plainest: Name) -> bool {
        alignment.name_is_narrower()
            && matched.term.relation == Relation::Exact
            && (!matched.is_paraphrase || self.align(plainest).name_is_narrower())
    }

    /// The paraphrases of a symptom include some with an intensifier, which still narrow it.
    fn listed_relation(&self, concept: ConceptId, name: Name) -> Relation {
        let names_concept = |key: String| self.source.named(Family::of_key(&key)).any(|(other, _)| other == concept);
        let is_qualified = name.is_paraphrase && self.words.unqualified().is_some_and(names_concept);
        if is_qualified { Relation::Broad } else { name.term.relation }
    }

    /// None for a guess at the spelling, which the model must weigh.
    fn listing(&self, name: Name) -> Option<Listing> {
        let is_abbreviation = is_abbreviation(&self.typed.key);
        let is_reference = !name.is_paraphrase && name.term.is_attached;
        // Some references write their acronyms in lower case: `pot`, for primary orthostatic tremor.
        let is_initials = self.typed.key.len() <= 3 || is_acronym(&name.term.text) && is_abbreviation;
        let is_as_typed = self.reading.rewrite == Rewrite::None;
        Some(match self.reading.rewrite {
            Rewrite::Spelling => return None,
            Rewrite::Abbreviation if !is_abbreviation => return None,
            _ if is_as_typed && name.term.is_local => Listing::Curators,
            _ if self.typed.key.len() <= 2 => Listing::Initials,
            _ if is_as_typed && is_reference && is_initials => Listing::Initials,
            // A short brand, such as `Breo`, is a name.
            _ if is_as_typed && is_reference && !is_acronym(&name.term.text) => Listing::Reference,
            _ if is_abbreviation => Listing::Abbreviation,
            _ if name.is_paraphrase => Listing::Paraphrase,
            _ if is_reference => Listing::Reference,
            _ => Listing::Vocabulary,
        })
    }
}

/// Whether a name is an acronym that only looks like the plural of a word, as `POTS` does of `pot`.
fn is_false_plural(name: &str, word: &str) -> bool {
    let is_word = |singular: &str| singular.eq_ignore_ascii_case(word);
    name.strip_suffix('S').is_some_and(is_word)
        || name.strip_suffix('s').is_some_and(is_word) && abbreviations::is_listed(name)
}

/// How a phrase stands to a concept whose name it holds, if its other words settle that. `wet cough` is a kind of cough,
/// but `cough mixture` is none.
fn relation_to_part(part: Alignment, foreign: Foreign) -> Option<Relation> {
    match foreign {
        Foreign { content_words: 0, .. } => part.phrase_is_qualified().then_some(Relation::Broad),
        Foreign { has_last_word: true, .. } => Some(Relation::Related),
        _ => Some(Relation::Broad),
    }
}

impl Candidate<'_> {
    /// Whether the phrase could be this concept, or a kind of it.
    pub(super) fn may_be_proposed(&self) -> bool {
        self.features.is_listed || !matches!(self.relation, Some(Relation::Narrow | Relation::Related))
    }

    /// Whether the concept is narrower than the phrase in a way that the phrase does not say.
    pub(super) fn has_unsaid_qualifier(&self) -> bool {
        self.relation == Some(Relation::Narrow) && !self.features.is_listed
    }

    /// Of several readings and sources that lead to one concept, the strongest speaks for it.
    pub(super) fn strength(&self) -> (Option<Listing>, f32) {
        (self.listing, self.features.similarity())
    }
}
