//! Which concept does an unknown phrase mean?
//!
//! The phrase is compared, by spelling and by meaning, with the names in the vocabulary and its references, and with
//! shipped lay paraphrases of common concepts. A small model turns each concept's best matches into a probability.

pub mod abbreviations;
pub mod calibration;
mod embeddings;

use std::sync::LazyLock;

use foldhash::HashMap;
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(crate) use abbreviations::ABBREVIATIONS;
pub use embeddings::TermEmbeddings;

use crate::ml::algebra::sigmoid;
use crate::progress::Progress;
use crate::text::{self, Family};
use crate::vocabulary::{Code, Concept, ConceptName, Effort, Hit, SemanticGroup, Term, Vocabulary};
use crate::vocabulary::{Entry, Record};
use calibration::{Calibration, MatchFeatures};

/// The first mapping is `confident` from this probability on, if it also leads the second by a margin.
const CONFIDENT: f32 = 0.6;
const MARGIN: f32 = 0.6;
/// Below this probability, a term is `unmapped`.
const LIKELY: f32 = 0.45;
/// The encoder's share in the similarity of a name. The rest is spelling.
const MEANING_SHARE: f32 = 0.8;
/// Names taken from each source by spelling, and again by meaning.
const NAMES: usize = 30;

pub(crate) const PARAPHRASES: &str = include_str!("../../assets/labels/paraphrases.tsv");

/// Lay wordings of common concepts. One counts only where the vocabulary or a reference has its concept.
pub(crate) fn paraphrases() -> &'static Vocabulary {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
        let rows = PARAPHRASES.lines().skip(1).filter_map(|line| line.split_once('\t'));
        let entry =
            |cui: &str, term: &str| Record::Entry(Entry { cui: cui.into(), term: term.into(), ..Entry::default() });
        rows.flat_map(|(cui, phrases)| phrases.split("; ").map(move |term| entry(cui, term))).collect()
    });
    &VOCABULARY
}

/// Which of a mapping's strings a licence restricts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Restricted {
    MatchedTerm,
    All,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Mapping {
    pub cui: String,
    /// The concept's professional name.
    pub name: String,
    pub consumer_name: String,
    /// The concept's term that is nearest to the phrase.
    pub matched_term: String,
    /// The estimated chance that the concept is right.
    pub score: f32,
    #[serde(default)]
    pub group: Option<SemanticGroup>,
    #[serde(default)]
    pub codes: Vec<Code>,
    /// Present for a drug's brand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ingredients: Vec<ConceptName>,
    /// Present if a licence restricts some of these strings. Below the role of curator, they are replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub restricted: Option<Restricted>,
}

impl Mapping {
    /// `source` is the vocabulary that has the concept.
    pub fn new(source: &Vocabulary, concept: &Concept, term: &Term, score: f32) -> Mapping {
        Mapping {
            cui: concept.cui.to_string(),
            name: concept.name.to_string(),
            consumer_name: concept.consumer_name.to_string(),
            matched_term: term.text.to_string(),
            score: (score * 1e4).round() / 1e4,
            group: concept.group,
            codes: concept.codes.clone(),
            ingredients: source.names_of(&concept.ingredients),
            restricted: concept
                .is_restricted
                .then_some(Restricted::All)
                .or(term.is_restricted.then_some(Restricted::MatchedTerm)),
        }
    }

    /// Replaces restricted strings with the concept's open name, or else with its CUI.
    pub fn withhold_restricted(&mut self) {
        if self.restricted == Some(Restricted::All) {
            (self.name, self.consumer_name) = (self.cui.clone(), self.cui.clone());
        }
        if self.restricted.is_some() {
            self.matched_term.clone_from(&self.name);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MappedBy {
    Encoder,
    Spelling,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Mapped {
    /// The nearest concepts, best first. They are listed even when none is likely.
    pub mappings: Vec<Mapping>,
    /// Whether the first mapping is likely to be right, and clearly more so than the second.
    pub confident: bool,
    pub mapped_by: MappedBy,
}

impl Mapped {
    /// The first mapping, if it is more or less as likely to be right as not.
    pub fn likely(&self) -> Option<&Mapping> {
        self.mappings.first().filter(|best| best.score >= LIKELY)
    }
}

/// A phrase to map, with any misspelling or abbreviation already put right.
pub struct Query {
    pub(crate) text: String,
    pub(crate) key: String,
    /// Whether a word was corrected with no corpus to bear that out.
    pub(crate) is_guess: bool,
}

impl Query {
    pub(crate) fn new(text: &str) -> Query {
        Query { text: text.trim().to_lowercase(), key: text::term_key(text), is_guess: false }
    }
}

/// A concept that a query may mean.
pub struct Candidate<'a> {
    pub concept: &'a Concept,
    /// The vocabulary that has it.
    home: &'a Vocabulary,
    /// Its own term that is nearest, or its first where only a paraphrase is near.
    pub(crate) term: &'a Term,
    pub features: MatchFeatures,
    /// What the corpus adds, until `finish` adds the features' own.
    pub(crate) log_odds: f32,
}

/// A name of one source, compared with a query.
#[derive(Clone, Copy)]
pub(crate) struct Match {
    hit: Hit,
    meaning: Option<f32>,
}

impl Match {
    fn similarity(self) -> f32 {
        self.meaning.map_or(self.hit.similarity, |meaning| {
            MEANING_SHARE * meaning + (1.0 - MEANING_SHARE) * self.hit.similarity
        })
    }
}

#[derive(Clone, Copy)]
pub struct Mapper<'a> {
    pub vocabulary: &'a Vocabulary,
    pub references: &'a Vocabulary,
    /// The vectors of `vocabulary`. Without them, phrases are mapped by spelling.
    pub embeddings: Option<&'a TermEmbeddings>,
}

impl<'a> Mapper<'a> {
    fn sources(&self) -> [&'a Vocabulary; 3] {
        [self.vocabulary, self.references, paraphrases()]
    }

    /// Maps phrases that come without a corpus.
    pub fn map(
        &self,
        phrases: &[impl AsRef<str> + Sync],
        limit: usize,
        progress: &Progress,
    ) -> anyhow::Result<Vec<Mapped>> {
        let all = self.candidates_of(phrases, progress)?;
        Ok(all.into_iter().map(|candidates| finish(candidates, limit, self.embeddings.is_some())).collect())
    }

    pub fn candidates_of(
        &self,
        phrases: &[impl AsRef<str> + Sync],
        progress: &Progress,
    ) -> anyhow::Result<Vec<Vec<Candidate<'a>>>> {
        let queries: Vec<Query> = phrases.iter().map(|phrase| self.corrected(phrase.as_ref())).collect();
        let texts: Vec<&str> = queries.iter().map(|query| query.text.as_str()).collect();
        let vectors = self.embeddings.map(|embeddings| embeddings.encoder.encode(&texts, progress)).transpose()?;
        let mut all = self.search(&queries, vectors.as_ref(), progress)?;
        // What is wrong for a phrase stays wrong once its spelling is corrected.
        for (phrase, candidates) in phrases.iter().zip(&mut all) {
            let typed = Query::new(phrase.as_ref());
            let family = Family::of_key(&typed.key);
            candidates.retain(|candidate| !self.vocabulary.forbids(&typed.text, family, &candidate.concept.cui));
        }
        Ok(all)
    }

    /// An encoder makes little of a misspelled or shortened word, so those are put right first: to make a known term, if
    /// that can be.
    fn corrected(&self, phrase: &str) -> Query {
        let (query, typed) = (Query::new(phrase), text::words(phrase).collect::<Vec<_>>());
        let is_known = |key: &str| self.vocabulary.with_key(key).next().is_some();
        let corrections = |word: &str| {
            let base = text::base_form(word);
            let mut listed = abbreviations::long_forms(word).peekable();
            match () {
                () if ![self.vocabulary, self.references].iter().all(|source| source.words().is_unknown(base)) => {
                    Vec::new()
                }
                () if listed.peek().is_some() => listed.collect(),
                () if word.len() > 5 => self.vocabulary.words().corrections(base),
                () => Vec::new(),
            }
        };
        let options: Vec<Vec<&str>> = typed.iter().map(|word| corrections(word)).collect();
        let with_choice = |choice: usize| {
            let words = typed
                .iter()
                .zip(&options)
                .map(|(word, options)| *options.get(choice).or(options.first()).unwrap_or(&&**word));
            Query { is_guess: true, ..Query::new(&text::join_words(words)) }
        };
        match options.iter().map(Vec::len).max() {
            Some(choices @ 1..) if !is_known(&query.key) => {
                {
                    // Slang is no misspelling, unless correcting it gives a known term and the slang alone is not one.
                    let is_slang = |word: &str| paraphrases().words().count(text::base_form(word)) > 0;
                    let has_slang =
                        typed.iter().zip(&options).any(|(word, options)| !options.is_empty() && is_slang(word));
                    let known = (0..choices)
                        .map(with_choice)
                        .find(|guess| is_known(&guess.key) && paraphrases().with_key(&query.key).next().is_none());
                    known.unwrap_or_else(|| if has_slang { query } else { with_choice(0) })
                }
            }
            _ => query,
        }
    }

    /// Searches thoroughly. `vectors` has a row for each query, if there is an encoder.
    pub(crate) fn search(
        &self,
        queries: &[Query],
        vectors: Option<&Array2<f32>>,
        progress: &Progress,
    ) -> anyhow::Result<Vec<Vec<Candidate<'a>>>> {
        let mut matches = Vec::new();
        for (place, source) in self.sources().into_iter().enumerate() {
            let index = source.spelling();
            let hits: Vec<Vec<Hit>> =
                queries.par_iter().map(|query| index.search(&query.key, Effort::THOROUGH, NAMES)).collect();
            matches.push(match self.embeddings.zip(vectors) {
                Some((embeddings, vectors)) => embeddings.compare(place, source, queries, vectors, hits, progress)?,
                None => hits.iter().map(|hits| by_spelling(hits)).collect(),
            });
        }
        Ok((0..queries.len())
            .into_par_iter()
            .map(|at| self.weigh(&queries[at], [0, 1, 2].map(|place| &matches[place][at][..])))
            .collect())
    }

    /// Groups each source's matches by concept, and measures the features of each.
    pub(crate) fn weigh(&self, query: &Query, matches: [&[Match]; 3]) -> Vec<Candidate<'a>> {
        let mut all: Vec<(Match, &'a Vocabulary)> = matches
            .into_iter()
            .zip(self.sources())
            .flat_map(|(matches, source)| matches.iter().map(move |&found| (found, source)))
            .collect();
        all.sort_by(|(a, _), (b, _)| b.similarity().total_cmp(&a.similarity()));
        let (family, best) = (Family::of_key(&query.key), all.first().map_or(0.0, |(found, _)| found.similarity()));
        let (mut candidates, mut places) = (Vec::<(Candidate, bool)>::new(), HashMap::<&str, usize>::default());
        for (found, source) in all {
            let is_own = !std::ptr::eq(source, paraphrases());
            let mut last = None;
            for term in source.named(found.hit.name) {
                let Some(id) = term.concept.filter(|&id| last.replace(id) != Some(id)) else { continue };
                let cui = self.vocabulary.current_cui(&source.concept(id).cui);
                if let Some(&place) = places.get(cui) {
                    let (candidate, has_own) = &mut candidates[place];
                    candidate.features.add(found.similarity());
                    if is_own && !std::mem::replace(has_own, true) {
                        candidate.term = term;
                    }
                } else if let Some((home, concept, first)) =
                    self.concept(cui).filter(|_| !self.vocabulary.forbids(&query.text, family, cui))
                {
                    let features = MatchFeatures::new(self, query, found, best, term, concept, is_own);
                    places.insert(cui, candidates.len());
                    candidates.push((
                        Candidate { concept, home, term: if is_own { term } else { first }, features, log_odds: 0.0 },
                        is_own,
                    ));
                }
            }
        }
        candidates.into_iter().map(|(candidate, _)| candidate).collect()
    }

    /// A concept that may be offered, with its plainest term. The vocabulary's names for it come before a reference's.
    fn concept(&self, cui: &str) -> Option<(&'a Vocabulary, &'a Concept, &'a Term)> {
        [self.vocabulary, self.references].into_iter().find_map(|source| {
            let concept = source.concept(source.find_concept(cui)?);
            Some((source, concept, source.plainest_term(concept)?))
        })
    }
}

pub(crate) fn by_spelling(hits: &[Hit]) -> Vec<Match> {
    hits.iter().map(|&hit| Match { hit, meaning: None }).collect()
}

pub(crate) fn finish(mut candidates: Vec<Candidate>, limit: usize, is_encoded: bool) -> Mapped {
    candidates
        .iter_mut()
        .for_each(|candidate| candidate.log_odds += Calibration::shipped().log_odds(&candidate.features));
    candidates.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds).then_with(|| a.concept.cui.cmp(&b.concept.cui)));
    let mapping = |candidate: &Candidate| {
        Mapping::new(candidate.home, candidate.concept, candidate.term, sigmoid(candidate.log_odds))
    };
    let chance = |at: usize| candidates.get(at).map_or(0.0, |candidate| sigmoid(candidate.log_odds));
    Mapped {
        confident: chance(0) >= CONFIDENT && chance(0) - chance(1) >= MARGIN || chance(0) > 0.99 && chance(1) < 0.99,
        mappings: candidates.iter().take(limit).map(mapping).collect(),
        mapped_by: if is_encoded { MappedBy::Encoder } else { MappedBy::Spelling },
    }
}
