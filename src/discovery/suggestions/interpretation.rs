//! Maps a job's candidates, with what their corpus adds: what odd words stand for, and what the community talks about.

use std::sync::Arc;

use foldhash::HashMap;
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::CorpusUsage;
use super::expansions::{self, Expansion};
use crate::discovery::mining::{Phrase, PhraseId};
use crate::discovery::ranking::{Knowledge, NearestNames, RankingContext};
use crate::mapping::calibration::Calibration;
use crate::mapping::{Candidate, ConceptIndex, Depth, Mapped, Mapper, Query, Reading, Rewrite, Source};
use crate::ml::encoder::Encoder;
use crate::text::{self, words_spelling};
use crate::vocabulary::{Entry, LOCAL_SOURCE, Record, Vocabulary, is_misspelling, typos};

/// Mappings kept for the phrases that were searched thoroughly, and for the long tail.
const KEPT_FOR_TOP: usize = 5;
const KEPT_FOR_TAIL: usize = 3;
/// A word that more people than this spell one way is new, not wrong, unless the corpus shows what it misspells.
const MAX_AUTHORS_OF_A_TYPO: u32 = 10;
/// Longer words are neither acronyms nor clippings.
const MAX_ACRONYM_BYTES: usize = 6;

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
    usage: CorpusUsage<'a>,
    /// For each word of the table.
    expansions: Vec<Option<Expansion>>,
    nearest_names: &'a NearestNames,
    vectors: &'a Array2<f32>,
}

/// The accepted terms with their concepts, so that a decision helps the very next job, published or not.
fn accepted_terms(knowledge: Knowledge) -> Vocabulary {
    let senses =
        knowledge.decisions.iter().flat_map(|decision| decision.concepts.iter().map(move |sense| (decision, sense)));
    let known = senses.filter(|(_, sense)| knowledge.vocabulary.find_concept(&sense.cui).is_some());
    let entries = known.map(|(decision, sense)| Entry {
        term: decision.term.clone(),
        cui: sense.cui.clone(),
        relation: sense.relation,
        source: LOCAL_SOURCE.into(),
        ..Entry::default()
    });
    entries.map(Record::Entry).collect()
}

/// The interpretation of each candidate. Those in `top` get a thorough search, and the rest a quick one.
pub fn interpret(
    context: &RankingContext,
    index: &ConceptIndex,
    top: &[PhraseId],
) -> anyhow::Result<Vec<Interpretation>> {
    let (knowledge, progress) = (context.knowledge, context.corpus.progress);
    let source = Source { vocabulary: knowledge.vocabulary, index };
    // These are indexed anew for each job, for which only the built-in encoder is fast enough.
    let builtin = index.encoder.as_ref().map(|_| Arc::new(Encoder::Builtin));
    let accepted = accepted_terms(knowledge);
    let accepted_index = ConceptIndex::with_paraphrases(&accepted, Arc::default(), builtin.clone(), progress)?;
    let references_index = ConceptIndex::new(knowledge.references, builtin, progress)?;
    let interpreter = Interpreter {
        context,
        mapper: Mapper::new(source)
            .and(Source { vocabulary: knowledge.references, index: &references_index })
            .and(Source { vocabulary: &accepted, index: &accepted_index }),
        usage: CorpusUsage::count(context.table, source),
        expansions: expansions::of_words(context)?,
        nearest_names: NearestNames::of(context)?,
        vectors: context.table.vectors(context.corpus)?,
    };

    let thorough = interpreter.interpret(top, true)?;
    let mut thorough: HashMap<PhraseId, Interpretation> = top.iter().copied().zip(thorough).collect();
    progress.advance(1, 3)?;
    let tail: Vec<PhraseId> = context.candidates.iter().copied().filter(|id| !thorough.contains_key(id)).collect();
    let mut quick = interpreter.interpret(&tail, false)?.into_iter();
    Ok(context.candidates.iter().filter_map(|id| thorough.remove(id).or_else(|| quick.next())).collect())
}

/// Joins the words of a long form, without those that an expansion beside them has already said: `T2 diabetes` is not
/// `type 2 diabetes diabetes`, nor `COVID-19` `coronavirus disease 2019 19`.
fn write_out<'a>(words: &[(&'a str, Option<&'a str>)]) -> String {
    let is_said = |word: &str, neighbour: Option<&(&str, Option<&str>)>| {
        let Some((_, Some(expansion))) = neighbour else { return false };
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        text::words(expansion)
            .any(|said| text::base_form(&said) == text::base_form(word) || is_number && said.ends_with(word))
    };
    let kept = words.iter().enumerate().filter_map(|(at, &(word, expansion))| {
        let is_repeat = is_said(word, words.get(at.wrapping_sub(1))) || is_said(word, words.get(at + 1));
        expansion.or((!is_repeat).then_some(word))
    });
    text::join_words(kept).to_lowercase()
}

impl Interpreter<'_> {
    fn interpret(&self, ids: &[PhraseId], is_top: bool) -> anyhow::Result<Vec<Interpretation>> {
        let (depth, limit) = if is_top { (Depth::THOROUGH, KEPT_FOR_TOP) } else { (Depth::QUICK, KEPT_FOR_TAIL) };
        let queries: Vec<Query> = ids.par_iter().map(|&id| self.query(id, is_top)).collect();
        self.mapper.search(&queries, depth, self.context.corpus.progress, |at, mut candidates| {
            candidates.iter_mut().for_each(|candidate| candidate.features.is_mined = true);
            self.usage.inform(ids[at], self.vectors, &mut candidates);
            let mapped =
                Calibration::shipped().conclude(&queries[at], &candidates, self.mapper.mapped_by(depth), limit);
            self.explain(ids[at], mapped, &candidates)
        })
    }

    fn expansions(&self, id: PhraseId) -> impl Iterator<Item = Option<&Expansion>> {
        self.context.table[id].words.iter().map(|&word| self.expansions[word as usize].as_ref())
    }

    /// The phrase with its odd words written out, if it has any.
    fn long_form(&self, id: PhraseId) -> Option<String> {
        self.expansions(id).flatten().next()?;
        let words: Vec<_> = text::words(&self.context.table[id].term).collect();
        let expanded = words.iter().zip(self.expansions(id));
        Some(write_out(&expanded.map(|(word, expansion)| (&**word, expansion.map(|it| &*it.text))).collect::<Vec<_>>()))
    }

    fn query(&self, id: PhraseId, is_top: bool) -> Query {
        let phrase = &self.context.table[id];
        let typed = Reading {
            text: phrase.term.to_lowercase(),
            key: phrase.key.clone(),
            rewrite: Rewrite::None,
            is_attested: false,
            hits: (!is_top).then(|| self.nearest_names.in_vocabulary(id).to_vec()),
        };
        let mut query = Query::new(typed, self.mapper.main_source());
        if let Some((first, long_form)) = self.expansions(id).flatten().next().zip(self.long_form(id)) {
            let is_attested = self.expansions(id).flatten().all(|expansion| expansion.is_attested);
            query.add(Reading { is_attested, ..Reading::new(&long_form, first.rewrite) });
        }
        if is_top {
            query.add_guesses(self.mapper.main_source(), phrase.evidence.authors() <= MAX_AUTHORS_OF_A_TYPO);
        }
        query
    }

    /// Says what kind of term it is, in a way that agrees with its proposal.
    fn explain(&self, id: PhraseId, mapped: Mapped, candidates: &[Candidate]) -> Interpretation {
        let phrase = &self.context.table[id];
        let proposal = mapped.proposal.as_ref();
        let proposed =
            proposal.and_then(|proposal| candidates.iter().find(|one| *one.concept.cui == proposal.mapping.cui));
        let is_short_word = phrase.words.len() == 1 && phrase.key.len() <= MAX_ACRONYM_BYTES;
        let shortened = proposed.filter(|_| is_short_word).and_then(|proposed| name_shortened(&phrase.key, proposed));
        let has = |kind| self.expansions(id).flatten().any(|expansion| expansion.kind == kind);
        let is_abbreviation = phrase.words.len() == 1 && has(Kind::Abbreviation)
            || shortened.is_some()
            || is_short_word && text::is_acronym(&phrase.term);
        let misspelled = proposed.filter(|_| !is_abbreviation).and_then(|proposed| name_misspelled(phrase, proposed));
        // Neither the corpus nor the mapper bears out that `nutella` is `nitella`.
        let is_idle_guess = |expansion: &Expansion| expansion.kind == Kind::Misspelling && !expansion.is_attested;
        let is_doubted = proposal.is_none() && self.expansions(id).flatten().any(is_idle_guess);
        let kind = if has(Kind::Misspelling) && !is_doubted || misspelled.is_some() {
            Kind::Misspelling
        } else if is_abbreviation {
            Kind::Abbreviation
        } else if proposal.is_some() {
            Kind::Synonym
        } else {
            Kind::Unmapped
        };
        // A lone abbreviation's long form gives way where the mapper has settled on another of its senses.
        let is_other_sense = |long_form: &String| {
            let senses = self.mapper.main_source().senses(&text::term_key(long_form));
            is_short_word && !senses.is_empty() && proposed.is_some_and(|proposed| !senses.contains(&proposed.id))
        };
        let long_form =
            misspelled.or_else(|| self.long_form(id).filter(|long| !is_doubted && !is_other_sense(long))).or(shortened);
        Interpretation { kind, long_form, mapped }
    }
}

/// The term of a concept that a phrase is, but for a typo in an unknown word. Of its inflections, the nearest.
fn name_misspelled(phrase: &Phrase, candidate: &Candidate) -> Option<String> {
    let (key, vocabulary) = (&*phrase.key, candidate.vocabulary);
    let unknown = key.split(' ').find(|word| vocabulary.words().is_unknown(word))?;
    let terms = vocabulary.terms_of(candidate.concept).filter(|term| !term.is_disparaged && !term.is_restricted);
    let is_corrected = |right: &str| {
        let mut differences = key.split(' ').zip(right.split(' ')).filter(|(typed, right)| typed != right);
        let is_typo = |(typed, right)| typed == unknown && is_misspelling(typed, right);
        key.matches(' ').count() == right.matches(' ').count()
            && differences.next().is_some_and(is_typo)
            && differences.next().is_none()
    };
    let corrected = terms.filter(|term| is_corrected(&term.key));
    Some(corrected.min_by_key(|term| strsim::osa_distance(&phrase.term, &term.text))?.text.to_string())
}

/// The term of a concept that a short word abbreviates.
fn name_shortened(word: &str, candidate: &Candidate) -> Option<String> {
    let is_shortened = |key: &str| {
        let words: Vec<&str> = key.split(' ').collect();
        // `lyme` is a word of `lyme disease`, and `lymes` no abbreviation of it.
        words_spelling(word, &words) == Some(words.len()) && words.iter().all(|long| typos(word, long).is_none())
    };
    let terms = candidate.vocabulary.terms_of(candidate.concept);
    let long_forms = terms.filter(|term| !term.is_disparaged && !term.is_restricted && is_shortened(&term.key));
    let plainest = long_forms.min_by_key(|term| (!term.is_consumer_preferred, !term.is_professional_preferred))?;
    Some(plainest.text.to_string())
}

#[test]
fn a_long_form_repeats_no_part() {
    assert_eq!(write_out(&[("covid", Some("coronavirus disease 2019")), ("19", None)]), "coronavirus disease 2019");
    assert_eq!(write_out(&[("t2", Some("type 2 diabetes")), ("diabetes", None)]), "type 2 diabetes");
    assert_eq!(write_out(&[("low", None), ("bp", Some("blood pressure")), ("meds", None)]), "low blood pressure meds");
}
