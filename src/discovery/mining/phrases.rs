//! The table of a corpus's frequent phrases, which every method reads.

use std::borrow::Cow;
use std::ops::Index;

use ndarray::Array2;
use rayon::prelude::*;
use smallvec::SmallVec;
use strum::VariantArray;

use super::evidence::Gather;
use super::shard::sentence_hash;
use super::trie::NONE;
use super::{Corpus, Evidence, Nesting, Partition, PrivateWords, Spans, Trie, count_phrases};
use crate::discovery::memo::Memo;
use crate::ml::encoder::Wording;
use crate::progress::Stage;
use crate::text::{Family, Tag};
use crate::vocabulary::Vocabulary;

const MAX_VARIANTS: usize = 8;
/// What a job holds for each phrase at its peak, with features, mappings and scores.
const BYTES_PER_PHRASE: usize = 3000;

/// A phrase's place in its [`PhraseTable`].
pub type PhraseId = usize;

#[derive(Debug)]
pub struct Phrase {
    /// Its commonest spelling.
    pub term: String,
    /// Its other spellings, commonest first.
    pub variants: Vec<String>,
    pub key: String,
    pub family: Family,
    /// Indexes into [`PhraseTable::bases`].
    pub words: SmallVec<[u32; 5]>,
    /// Its commonest tagging.
    pub tags: SmallVec<[Tag; 12]>,
    /// The share of its uses that end in a noun.
    pub noun_share: f32,
    pub evidence: Evidence,
}

pub struct PhraseTable {
    pub phrases: Vec<Phrase>,
    /// How each phrase lies inside the others.
    pub nesting: Vec<Nesting>,
    /// The base form of each frequent word, stop words included, and how often it occurs.
    pub bases: Vec<Box<str>>,
    pub word_counts: Vec<u32>,
    /// The most documents that any phrase is used in.
    pub widest_use: u32,
    pub private_words: PrivateWords,
    pub(super) trie: Trie,
    /// What is computed from the table alone, and so serves every fold of an evaluation.
    pub(in crate::discovery) memo: Memo,
}

impl PhraseTable {
    /// The vocabulary tells eponyms from names. In a query log, a query that is one of its terms gives no candidates.
    pub fn mine(corpus: &Corpus, vocabulary: &Vocabulary) -> anyhow::Result<PhraseTable> {
        let parameters = corpus.parameters;
        let mut trie = Trie { split_by_tags: parameters.split_by_tags, ..Trie::default() };
        if corpus.has_queries() {
            trie.known_queries = vocabulary.own_terms().map(|term| sentence_hash(&term.key)).collect();
        }
        let counts = count_phrases(corpus, trie, Spans::Phrases)?;
        let (mut trie, bases) = (counts.trie, counts.bases);
        let word_counts = counts.sequences[..bases.len()].iter().map(|(_, tally)| tally.iter().sum()).collect();
        let private_words = PrivateWords::of(corpus, vocabulary)?;
        let is_public = |words: &[u32]| {
            let words: SmallVec<[&str; 5]> = words.iter().map(|&word| &*bases[word as usize]).collect();
            !private_words.are_in(&words, vocabulary)
        };
        for (node, (words, tally)) in (0..).zip(&counts.sequences) {
            let is_kept = tally[1] >= corpus.min_frequency() && is_public(words);
            trie.phrases.push(if is_kept { node } else { NONE });
        }
        corpus.reserve(trie.phrases.iter().filter(|&&node| node != NONE).count() * BYTES_PER_PHRASE)?;

        corpus.progress.enter(Stage::Gathering)?;
        let mut gathered =
            corpus.run(&Gather { trie: Cow::Borrowed(&trie), keep_duplicates: parameters.keep_duplicates })?;
        let mut phrases = Vec::with_capacity(gathered.len());
        for (number, (words, _)) in trie.phrases.iter_mut().zip(counts.sequences) {
            let phrase = gathered.remove(number).map(|evidence| Phrase::new(words, &bases, evidence));
            let phrase = phrase.filter(|phrase| !parameters.require_noun || phrase.has_noun());
            *number = if phrase.is_some() { phrases.len() as u32 } else { NONE };
            phrases.extend(phrase);
        }
        let widest_use = phrases.iter().map(|phrase| phrase.evidence.documents).max().unwrap_or(0);
        let mut table = PhraseTable {
            phrases,
            nesting: Vec::new(),
            bases,
            word_counts,
            widest_use,
            private_words,
            trie,
            memo: Memo::default(),
        };
        table.nesting = Nesting::of_all(&table);
        Ok(table)
    }

    pub fn ids(&self) -> std::ops::Range<PhraseId> {
        0..self.phrases.len()
    }

    /// Computes something of every phrase, on all cores.
    pub fn map<T: Send>(&self, compute: impl Fn(PhraseId) -> T + Sync + Send) -> Vec<T> {
        self.ids().into_par_iter().map(compute).collect()
    }

    pub fn find(&self, words: &[u32]) -> Option<PhraseId> {
        let phrase = self.trie.phrases[self.trie.find(words)? as usize];
        (phrase != NONE).then_some(phrase as PhraseId)
    }

    /// A vector for each phrase, from the words around it in the corpus.
    pub fn vectors(&self, corpus: &Corpus) -> anyhow::Result<&Array2<f32>> {
        self.memo.get_or_compute(|| super::vectors::compute(corpus, self))
    }

    /// Every frequent word sequence, stop words or not, with its frequency-conserving count.
    pub fn partitions(&self, corpus: &Corpus) -> anyhow::Result<&Vec<Partition>> {
        self.memo.get_or_compute(|| super::partitions::compute(corpus))
    }

    /// How many words the corpus has, apart from rare ones.
    pub fn word_total(&self) -> u64 {
        self.word_counts.iter().map(|&count| u64::from(count)).sum()
    }

    pub fn c_value(&self, id: PhraseId) -> f32 {
        self.nesting[id].c_value(self[id].words.len(), self[id].frequency())
    }

    /// The distinct shorter phrases that lie inside one.
    pub fn parts(&self, id: PhraseId) -> SmallVec<[PhraseId; 8]> {
        let words = &self[id].words;
        let mut parts: SmallVec<_> =
            (1..words.len()).flat_map(|length| words.windows(length)).filter_map(|part| self.find(part)).collect();
        parts.sort_unstable();
        parts.dedup();
        parts
    }
}

impl Index<PhraseId> for PhraseTable {
    type Output = Phrase;

    fn index(&self, id: PhraseId) -> &Phrase {
        &self.phrases[id]
    }
}

impl Phrase {
    fn new(words: SmallVec<[u32; 5]>, bases: &[Box<str>], mut evidence: Evidence) -> Phrase {
        evidence.count_authors();
        let key = words.iter().map(|&word| &*bases[word as usize]).collect::<Vec<_>>().join(" ");
        let mut spellings =
            std::mem::take(&mut evidence.spellings).into_ranked().map(|(spelling, _)| String::from(spelling));
        let tag = |packed: u64, at: usize| Tag::VARIANTS[(packed >> (4 * at) & 15) as usize];
        let taggings: SmallVec<[_; 4]> = std::mem::take(&mut evidence.taggings).into_ranked().collect();
        let nouns = taggings.iter().filter(|(packed, _)| tag(*packed, words.len() - 1).coarse() == Tag::Noun);
        Phrase {
            term: spellings.next().expect("a gathered phrase has a use"),
            variants: spellings.take(MAX_VARIANTS).collect(),
            family: Family::of_key(&key),
            key,
            tags: (0..words.len()).map(|at| tag(taggings[0].0, at)).collect(),
            noun_share: nouns.map(|(_, count)| count).sum::<u32>() as f32 / evidence.frequency as f32,
            words,
            evidence,
        }
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording { text: &self.term, key: &self.key }
    }

    pub fn frequency(&self) -> u32 {
        self.evidence.frequency
    }

    /// Frantzi's three patterns, as He et al. use them: nouns; adjectives and nouns; the same around a preposition.
    /// Each ends in a noun and includes those before it. Only the last matches a lone noun.
    pub fn noun_patterns(&self) -> [bool; 3] {
        let tags: SmallVec<[Tag; 12]> = self.tags.iter().map(|tag| tag.coarse()).collect();
        let [modifiers @ .., Tag::Noun] = &tags[..] else { return [false; 3] };
        let is_nominal = |tag: &Tag| matches!(tag, Tag::Noun | Tag::Adj);
        let others = modifiers.iter().filter(|tag| !is_nominal(tag)).count();
        let has_preposition = others == 1 && modifiers.windows(2).any(|pair| pair == [Tag::Noun, Tag::Adp]);
        let is_compound = others == 0 && !modifiers.is_empty();
        [is_compound && !modifiers.contains(&Tag::Adj), is_compound, others == 0 || has_preposition]
    }

    pub fn is_noun_phrase(&self) -> bool {
        self.noun_patterns()[2]
    }

    pub fn has_noun(&self) -> bool {
        self.tags.iter().any(|tag| tag.coarse() == Tag::Noun)
    }
}
