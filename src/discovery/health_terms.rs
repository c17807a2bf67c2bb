//! Which of a corpus's phrases, known or new, are about health and may be shown.

use super::mining::PhraseId;
use super::ranking::default::{self, prior};
use super::ranking::{PhraseClass, Ranking, RankingContext};
use crate::apps::is_everyday;
use crate::ml::algebra::sigmoid;
use crate::text::lexicon::Lexicon;
use crate::text::tagger::Tagger;

/// A phrase is a health term if that is more likely than not.
const LIKELY: f32 = 0.5;
/// The log-odds that a phrase gains from being in the vocabulary, which also lists much that is not about health.
const KNOWN: f32 = 2.0;

pub struct HealthTerms {
    /// For every phrase, the chance that it is a whole health term. Zero for one that may not be shown.
    pub chances: Vec<f32>,
}

impl HealthTerms {
    /// Takes the candidates' chances from `default` if the job ran that, and else from their spelling.
    pub fn of(context: &RankingContext, rankings: &[Ranking]) -> anyhow::Result<HealthTerms> {
        let mut factors = rankings.iter().flat_map(|ranking| &ranking.factors);
        let worth = factors.find(|(name, _)| *name == default::WORTH).map(|(_, values)| values);
        let prior = context.knowledge.prior();
        let chances = context.map(|id| {
            let phrase = &context.table[id];
            let by_spelling = || prior.spelling.score(&prior::spelling_features(&phrase.key));
            match context.classes[id] {
                PhraseClass::Candidate => worth.map_or_else(|| sigmoid(by_spelling()), |worth| worth[id]),
                PhraseClass::Seed if context.may_show(id) && !is_everyday(&phrase.term.to_lowercase()) => {
                    sigmoid(by_spelling() + KNOWN)
                }
                _ => 0.0,
            }
        })?;
        Ok(HealthTerms { chances })
    }

    pub fn contains(&self, id: PhraseId) -> bool {
        self.chances[id] >= LIKELY
    }
}

/// Whether a candidate is one word that English lacks. It may be a new drug, whatever the prior makes of it.
pub fn is_new_word(context: &RankingContext, id: PhraseId) -> bool {
    let phrase = &context.table[id];
    context.classes[id] == PhraseClass::Candidate
        && phrase.words.len() == 1
        && phrase.key.starts_with(char::is_alphabetic)
        && Lexicon::shipped().get(&phrase.key).is_none()
        && Tagger::shipped().general_count(&phrase.key) == 0
}
