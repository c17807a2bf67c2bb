//! Suggestions that mean the same, so that a curator judges their meaning once.
//!
//! Two terms are joined if they surely name one concept, or if they are one wording but for spacing, a typo or a
//! clipping. The second needs no concept, so the spellings of a drug that no vocabulary has yet are joined too.

use foldhash::HashMap;
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Interpretation, Kind, MinedTerm};
use crate::discovery::health_terms::{HealthTerms, is_new_word};
use crate::discovery::mining::PhraseId;
use crate::discovery::ranking::RankingContext;
use crate::mapping::Proposal;
use crate::ml::algebra::{dot, row};
use crate::review::{Label, Status};
use crate::text::lexicon::Lexicon;
use crate::text::{is_stop_word, term_key};
use crate::vocabulary::{Relation, is_misspelling};

/// The score from which an exact proposal says what a term means.
const SURE: f32 = 0.95;
/// The same for an abbreviation that has been written out, and is too long to have many senses. Its score is capped.
const SURE_ABBREVIATION: f32 = 0.8;
const MIN_ABBREVIATION_BYTES: usize = 4;
/// The words that one member may have beyond another. Any other narrows it: `net carbs` are not `carbs`.
const EMPTY_WORDS: [&str; 7] = ["level", "blood", "disease", "disorder", "syndrome", "mellitus", "episode"];
/// As many as a card can show.
const MAX_MEMBERS: usize = 12;
/// How alike the contexts of a word and of its typo or clipping must be.
const ALIKE_TYPO: f32 = 0.2;
const ALIKE_CLIPPING: f32 = 0.5;
/// One letter more or less makes another word of a shorter one, as `carby` is.
const MIN_TYPO_BYTES: usize = 6;
const CLIPPING_BYTES: std::ops::RangeInclusive<usize> = 4..=6;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = GroupMember)]
pub struct Member {
    /// Its place among the job's candidates.
    #[serde(skip)]
    pub number: usize,
    /// Its id among the job's suggestions.
    pub suggestion: String,
    pub term: String,
    pub authors: u32,
    /// Its relation to the group's concept.
    pub relation: Relation,
    /// Those to vote with: `disparaged` for a misspelling.
    pub labels: Vec<Label>,
    pub status: Status,
    /// Whether the caller has voted on it.
    pub voted: bool,
}

/// Suggestions that mean the same.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Group {
    /// From 0, by the rank of its first member under the job's first method.
    pub id: u32,
    pub members: Vec<Member>,
    /// The concept for all of them.
    #[schema(required)]
    pub proposal: Option<Proposal>,
    /// Where there is no proposal, the name of the one local concept to make for them.
    #[schema(required)]
    pub local_concept: Option<String>,
}

/// What terms of one meaning may have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Mark<'a> {
    Concept(&'a str),
    /// A key without its spaces.
    Letters(String),
}

/// The commoner word of the corpus that a word misspells or clips.
#[derive(Clone, Copy)]
struct Original {
    word: u32,
    is_typo: bool,
}

struct Speller<'a> {
    context: &'a RankingContext<'a>,
    health: &'a HealthTerms,
    vectors: &'a Array2<f32>,
}

impl Speller<'_> {
    fn may_be_term(&self, id: PhraseId) -> bool {
        self.health.contains(id) || is_new_word(self.context, id)
    }

    fn original(&self, word: u32) -> Option<Original> {
        let table = self.context.table;
        let (id, base) = (table.find(&[word])?, &*table.bases[word as usize]);
        if self.context.is_seed(id) || Lexicon::shipped().get(base).is_some() || self.context.in_references[id] {
            return None;
        }
        let initial = base.get(..1).filter(|_| base.bytes().all(|byte| byte.is_ascii_lowercase()))?;
        let start = table.bases.partition_point(|other| **other < *initial);
        let same_initial = (start..table.bases.len()).take_while(|&other| table.bases[other].starts_with(initial));
        let as_original = |other: usize| {
            let long = &*table.bases[other];
            let is_clipped =
                CLIPPING_BYTES.contains(&base.len()) && long.len() >= base.len() + 3 && long.starts_with(base);
            let is_commoner = table.word_counts[other] >= 2 * table.word_counts[word as usize];
            let is_typo = is_commoner && base.len() >= MIN_TYPO_BYTES && is_misspelling(base, long);
            let other_id = (is_clipped || is_typo).then(|| table.find(&[other as u32]))??;
            let likeness = dot(row(self.vectors, id), row(self.vectors, other_id));
            let is_alike = likeness >= if is_typo { ALIKE_TYPO } else { ALIKE_CLIPPING };
            (is_alike && self.may_be_term(other_id)).then_some(Original { word: other as u32, is_typo })
        };
        same_initial.filter_map(as_original).max_by_key(|original| table.word_counts[original.word as usize])
    }
}

/// Whether a key has all of another's words, and one more that says something.
fn narrows(key: &str, other: &str) -> bool {
    let has = |key: &str, word: &str| key.split(' ').any(|own| own == word);
    let is_added = |word: &str| !has(other, word) && !is_stop_word(word) && !EMPTY_WORDS.contains(&word);
    other.split(' ').all(|word| has(key, word)) && key.split(' ').any(is_added)
}

struct Grouper<'a> {
    context: &'a RankingContext<'a>,
    terms: &'a [MinedTerm],
    /// For each word of the table.
    originals: Vec<Option<Original>>,
}

impl<'a> Grouper<'a> {
    fn proposal(&self, at: usize) -> Option<&'a Proposal> {
        self.terms[at].description.interpretation.mapped.proposal.as_ref()
    }

    fn sure_concept(&self, at: usize) -> Option<&'a str> {
        let mined = &self.terms[at];
        let Interpretation { kind, long_form, .. } = &mined.description.interpretation;
        let is_clear = *kind == Kind::Abbreviation && long_form.is_some() && mined.key.len() >= MIN_ABBREVIATION_BYTES;
        let least = if is_clear { SURE_ABBREVIATION } else { SURE };
        let sure = self.proposal(at).filter(|one| one.relation == Relation::Exact && one.mapping.score >= least);
        sure.map(|proposal| proposal.mapping.cui.as_str())
    }

    fn originals(&self, id: PhraseId) -> impl Iterator<Item = (u32, Option<Original>)> {
        self.context.table[id].words.iter().map(|&word| (word, self.originals[word as usize]))
    }

    fn marks(&self, at: usize) -> Vec<Mark<'a>> {
        let mined = &self.terms[at];
        let words =
            self.originals(mined.phrase).map(|(word, original)| original.map_or(word, |original| original.word));
        let mended: String = words.map(|word| &*self.context.table.bases[word as usize]).collect();
        let letters = [self.long_key(at), mined.key.clone(), mended].map(|key| Mark::Letters(key.replace(' ', "")));
        self.sure_concept(at).map(Mark::Concept).into_iter().chain(letters).collect()
    }

    /// A term's key, with its odd words written out.
    fn long_key(&self, at: usize) -> String {
        let mined = &self.terms[at];
        mined.description.interpretation.long_form.as_deref().map_or_else(|| mined.key.clone(), term_key)
    }

    /// Whether two terms surely name different concepts, or one is the other with a word that narrows it.
    fn differ(&self, one: usize, other: usize) -> bool {
        let (key, other_key) = (self.long_key(one), self.long_key(other));
        self.sure_concept(one).zip(self.sure_concept(other)).is_some_and(|(a, b)| a != b)
            || narrows(&key, &other_key)
            || narrows(&other_key, &key)
    }

    /// Takes the terms in order. Each joins the first group that has one of its marks, and no member that differs from it.
    fn gather(&self, order: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut by_mark = HashMap::<Mark, usize>::default();
        for at in order {
            let marks = self.marks(at);
            let disagrees = |&other: &usize| self.differ(at, other);
            let mut marked = marks.iter().filter_map(|mark| by_mark.get(mark).copied());
            let group = marked.find(|&group| !groups[group].iter().any(disagrees)).unwrap_or(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(at);
            for mark in marks {
                by_mark.entry(mark).or_insert(group);
            }
        }
        groups
    }

    fn is_misspelled(&self, at: usize) -> bool {
        let mined = &self.terms[at];
        let mut originals = self.originals(mined.phrase).filter_map(|(_, original)| original);
        mined.description.interpretation.kind == Kind::Misspelling || originals.any(|original| original.is_typo)
    }

    /// Whether a term has no typo, clipping or abbreviation.
    fn is_written_out(&self, at: usize) -> bool {
        let mined = &self.terms[at];
        !matches!(mined.description.interpretation.kind, Kind::Misspelling | Kind::Abbreviation)
            && self.originals(mined.phrase).all(|(_, original)| original.is_none())
    }

    fn describe(&self, id: u32, members: &[usize]) -> Group {
        let description = |at: usize| &self.terms[at].description;
        let fullest = members.iter().copied().max_by_key(|&at| (self.is_written_out(at), description(at).authors));
        let fullest = fullest.expect("a group has members");
        // A doubtful guess at a typo or a clipping says less than that the full word has no concept.
        let trusted = members.iter().filter(|&&at| at == fullest || self.sure_concept(at).is_some());
        let proposal =
            trusted.filter_map(|&at| self.proposal(at)).max_by(|a, b| a.mapping.score.total_cmp(&b.mapping.score));
        let member = |&at: &usize| {
            let own =
                self.proposal(at).filter(|own| proposal.is_some_and(|shared| shared.mapping.cui == own.mapping.cui));
            Member {
                number: at,
                suggestion: at.to_string(),
                term: description(at).term.clone(),
                authors: description(at).authors,
                relation: own.or(proposal).map_or(Relation::Exact, |proposal| proposal.relation),
                labels: Vec::from_iter(self.is_misspelled(at).then_some(Label::Disparaged)),
                status: Status::Open,
                voted: false,
            }
        };
        Group {
            id,
            members: members.iter().map(member).collect(),
            proposal: proposal.cloned(),
            local_concept: proposal.is_none().then(|| description(fullest).term.clone()),
        }
    }
}

/// `order` gives places in `terms`, best first.
pub fn find(
    context: &RankingContext,
    health: &HealthTerms,
    terms: &[MinedTerm],
    order: impl Iterator<Item = usize>,
) -> anyhow::Result<Vec<Group>> {
    let speller = Speller { context, health, vectors: context.table.vectors(context.corpus)? };
    let originals = (0..context.table.bases.len() as u32).into_par_iter().map(|word| speller.original(word)).collect();
    let grouper = Grouper { context, terms, originals };
    let groups = grouper.gather(order.filter(|&at| speller.may_be_term(terms[at].phrase)));
    let shared = groups.iter().filter(|members| members.len() > 1).zip(0..);
    Ok(shared.map(|(members, id)| grouper.describe(id, &members[..members.len().min(MAX_MEMBERS)])).collect())
}
