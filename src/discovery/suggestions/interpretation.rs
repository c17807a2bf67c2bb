//! Maps a job's candidates, with what their corpus adds: what odd words stand for, and which terms are used alike.

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::expansions::{self, Reading};
use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::mapping::{Candidate, Mapped, Mapper, Query, TermEmbeddings, by_spelling, finish, paraphrases};
use crate::ml::algebra::{dot, row};
use crate::text;
use crate::text::words_spelling;
use crate::vocabulary::Effort;

/// Mappings kept for the phrases that were searched thoroughly, and for the long tail.
const KEPT: [usize; 2] = [5, 3];
/// Log-odds for each unit of likeness, beyond the usual, between a phrase's contexts and those of a concept's term.
const CONTEXT_WEIGHT: f32 = 1.5;
const USUAL_LIKENESS: f32 = 0.45;

/// How a term relates to the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Misspelling,
    Abbreviation,
    Synonym,
    Unmapped,
}

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Interpretation {
    pub kind: Kind,
    /// The term spelled right or written out, where it holds a misspelling or an abbreviation that was understood.
    pub long_form: Option<String>,
    #[serde(flatten)]
    pub mapped: Mapped,
}

struct Interpreter<'a> {
    context: &'a RankingContext<'a>,
    mapper: Mapper<'a>,
    readings: Vec<Option<Reading>>,
    seeds: HashMap<&'a str, PhraseId>,
    vectors: &'a ndarray::Array2<f32>,
}

/// The interpretation of each candidate. Those in `top` get the encoder, if there is one; the rest, a quick search.
pub fn interpret(
    context: &RankingContext,
    embeddings: Option<&TermEmbeddings>,
    top: &[PhraseId],
) -> anyhow::Result<Vec<Interpretation>> {
    let (knowledge, progress) = (context.knowledge, context.corpus.progress);
    let mapper = Mapper { vocabulary: knowledge.vocabulary, references: knowledge.references, embeddings };
    let seeds = context.seeds.iter().map(|&seed| (context.table[seed].key.as_str(), seed)).collect();
    let interpreter = Interpreter {
        context,
        mapper,
        readings: expansions::of_words(context)?,
        seeds,
        vectors: context.table.vectors(context.corpus)?,
    };

    let queries: Vec<Query> = top.iter().map(|&id| interpreter.query(id)).collect();
    let vectors = embeddings
        .map(|embeddings| context.encode(&embeddings.encoder, queries.iter().map(|query| query.text.as_str())))
        .transpose()?;
    let found = top.iter().zip(mapper.search(&queries, vectors.as_ref(), progress)?);
    let thorough: HashMap<_, _> =
        found.map(|(&id, found)| (id, interpreter.conclude(id, found, KEPT[0], embeddings.is_some()))).collect();
    progress.advance(1, 2)?;

    let nearest = context.nearest()?;
    let quick = |id: PhraseId| {
        let query = interpreter.query(id);
        let search = |source: &crate::vocabulary::Vocabulary| {
            by_spelling(&source.spelling().search(&query.key, Effort::QUICK, KEPT[1]))
        };
        let [own, referred] = match query.key == context.table[id].key {
            true => nearest[id].each_ref().map(|hits| by_spelling(hits)),
            false => knowledge.both().map(search),
        };
        interpreter.conclude(id, mapper.weigh(&query, [&own, &referred, &search(paraphrases())]), KEPT[1], false)
    };
    let all = context
        .candidates
        .par_iter()
        .map(|id| progress.check().map(|()| thorough.get(id).cloned().unwrap_or_else(|| quick(*id))));
    Ok(all.collect::<Result<_, _>>()?)
}

impl Interpreter<'_> {
    fn readings(&self, id: PhraseId) -> impl Iterator<Item = Option<&Reading>> {
        self.context.table[id].words.iter().map(|&word| self.readings[word as usize].as_ref())
    }

    fn long_form(&self, id: PhraseId) -> Option<String> {
        self.readings(id).flatten().next()?;
        let words = text::words(&self.context.table[id].term).zip(self.readings(id));
        let words: Vec<String> = words
            .map(|(word, reading)| reading.map_or(word.into_owned(), |reading| reading.text.to_lowercase()))
            .collect();
        // `T2 diabetes` is not `type 2 diabetes diabetes`.
        let mut words: Vec<&str> = words.iter().flat_map(|words| words.split(' ')).collect();
        words.dedup();
        Some(words.join(" "))
    }

    fn query(&self, id: PhraseId) -> Query {
        let phrase = &self.context.table[id];
        match self.long_form(id).filter(|_| !self.context.in_references[id]) {
            Some(long_form) => Query::new(&long_form),
            None => Query { text: phrase.term.to_lowercase(), key: phrase.key.clone(), is_guess: false },
        }
    }

    fn conclude(&self, id: PhraseId, mut candidates: Vec<Candidate>, limit: usize, is_encoded: bool) -> Interpretation {
        let (phrase, vocabulary) = (&self.context.table[id], self.mapper.vocabulary);
        candidates.retain(|candidate| !vocabulary.forbids(&phrase.term, phrase.family, &candidate.concept.cui));
        for candidate in &mut candidates {
            if let Some(&seed) = self.seeds.get(&*candidate.term.key) {
                candidate.log_odds +=
                    CONTEXT_WEIGHT * (dot(row(self.vectors, id), row(self.vectors, seed)) - USUAL_LIKENESS);
            }
        }
        let mapped = finish(candidates, limit, is_encoded);
        let is_one_word = phrase.words.len() == 1;
        let shortened =
            mapped.likely().filter(|_| is_one_word).and_then(|best| self.name_shortened(&phrase.key, &best.cui));
        let is_in_capitals = phrase.key.len() <= 6 && text::is_acronym(&phrase.term);
        let has = |kind| self.readings(id).flatten().any(|reading| reading.kind == kind);
        let kind = match () {
            () if has(Kind::Misspelling) => Kind::Misspelling,
            () if is_one_word && (has(Kind::Abbreviation) || shortened.is_some() || is_in_capitals) => {
                Kind::Abbreviation
            }
            () if mapped.likely().is_some() => Kind::Synonym,
            () => Kind::Unmapped,
        };
        Interpretation { kind, long_form: self.long_form(id).or(shortened), mapped }
    }

    /// The term of a concept that a short word abbreviates.
    fn name_shortened(&self, word: &str, cui: &str) -> Option<String> {
        let vocabulary = self.mapper.vocabulary;
        let terms = vocabulary.terms_of(vocabulary.concept(vocabulary.find_concept(cui).filter(|_| word.len() <= 5)?));
        let is_shortened = |key: &str| {
            let words: Vec<&str> = key.split(' ').collect();
            // `lyme` is a word of `lyme disease`, and `lymes` no abbreviation of it.
            words_spelling(word, &words) == Some(words.len())
                && words.iter().all(|long| crate::vocabulary::typos(word, long).is_none())
        };
        let long_forms = terms.filter(|term| !term.is_disparaged && !term.is_restricted && is_shortened(&term.key));
        long_forms
            .min_by_key(|term| (!term.is_consumer_preferred, !term.is_professional_preferred))
            .map(|term| term.text.to_string())
    }
}
