//! How much of a corpus's health language a vocabulary recognises, and which terms would add most.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::health_terms::HealthTerms;
use super::mining::mentions;
use super::ranking::RankingContext;
use crate::text::{Family, term_key};
use crate::vocabulary::Vocabulary;

pub const DEFINITION: &str = "The share of the corpus's mentions of health terms that are of a term which the version, or \
    a reference attached to it, has. A health term is a phrase, known or new, that is more likely than not to be a whole \
    one. Where two overlap, the first and longest counts. A term counts only if it would have been found without any one \
    of its authors, so that no post vouches for its own words.";

/// Enough to leave some when curators have decided many.
const MAX_GAPS: usize = 1000;

/// A health term, with how often it is mentioned.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Mentioned {
    term: String,
    mentions: u64,
    suggestion: Option<usize>,
}

/// A corpus's health terms, most mentioned first. They are the same whichever version is measured against them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HealthLanguage(Vec<Mentioned>);

/// A health term that a version lacks.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Gap {
    pub term: String,
    /// Its id among the job's suggestions. Null for a term that the job's own version has.
    #[schema(required)]
    pub suggestion: Option<String>,
    pub mentions: u64,
    /// What adding it would add to the coverage.
    pub gain: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Coverage {
    /// `recognised` over `mentions`. Null if there are no mentions.
    #[schema(required)]
    pub coverage: Option<f64>,
    /// The corpus's mentions of health terms.
    pub mentions: u64,
    pub recognised: u64,
    /// The terms that would add most.
    pub gaps: Vec<Gap>,
}

impl HealthLanguage {
    pub fn of(context: &RankingContext, health: &HealthTerms) -> anyhow::Result<HealthLanguage> {
        let (corpus, table) = (context.corpus, context.table);
        let ids = context.by_reach(|id| {
            let evidence = &table[id].evidence;
            let uses_of_one_author = evidence.frequency.div_ceil(evidence.authors().max(1));
            health.contains(id)
                && evidence.authors() > corpus.parameters.min_authors
                && evidence.frequency - uses_of_one_author >= corpus.min_frequency()
        });
        let counted = ids.iter().zip(mentions(corpus, table, &ids)?).filter(|&(_, mentions)| mentions > 0);
        let mut terms: Vec<_> = counted
            .map(|(&id, mentions)| Mentioned {
                term: table[id].term.clone(),
                mentions,
                suggestion: context.candidates.binary_search(&id).ok(),
            })
            .collect();
        terms.sort_by_key(|term| std::cmp::Reverse(term.mentions));
        Ok(HealthLanguage(terms))
    }

    pub fn coverage_by(&self, vocabulary: &Vocabulary) -> Coverage {
        let is_missing = |one: &&Mentioned| vocabulary.family(Family::of_key(&term_key(&one.term))).next().is_none();
        let missing: Vec<&Mentioned> = self.0.iter().filter(is_missing).collect();
        let mentions: u64 = self.0.iter().map(|one| one.mentions).sum();
        let recognised = mentions - missing.iter().map(|one| one.mentions).sum::<u64>();
        let share = |count: u64| count as f64 / mentions as f64;
        let gap = |one: &Mentioned| Gap {
            term: one.term.clone(),
            suggestion: one.suggestion.map(|number| number.to_string()),
            mentions: one.mentions,
            gain: share(one.mentions),
        };
        Coverage {
            coverage: (mentions > 0).then(|| share(recognised)),
            mentions,
            recognised,
            gaps: missing.into_iter().take(MAX_GAPS).map(gap).collect(),
        }
    }
}
