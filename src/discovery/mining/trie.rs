//! The frequent word sequences of a corpus, and the walk that finds them in a shard.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::shard::{Sentence, Token, role};
use super::{CorpusKind, Shard};
use crate::text::{TAG_COUNT, Tag};

pub const NONE: u32 = u32::MAX;

/// A base form, with its tag where taggings are kept apart.
pub type Word = (Box<str>, Option<Tag>);

/// A sequence is its prefix and one more word. The first nodes are the words themselves.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Trie {
    /// By the hash of the base form, which every shard has at hand.
    pub(super) words: HashMap<(u64, Option<Tag>), u32>,
    pub(super) children: HashMap<(u32, u32), u32>,
    pub(super) split_by_tags: bool,
    /// For each node, its phrase or [`NONE`].
    pub(super) phrases: Vec<u32>,
    /// The hashes of known terms. A query that is one counts only as a whole.
    pub(super) known_queries: HashSet<u64>,
}

/// A use of a phrase in a sentence.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub phrase: u32,
    pub start: u32,
    pub end: u32,
}

impl Occurrence {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn overlaps(self, other: Occurrence) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// A sentence with the word number of each token: [`NONE`] for punctuation and rare words.
pub struct Walk<'a> {
    /// The sentence's hash.
    pub hash: u64,
    pub tokens: &'a [Token],
    pub words: &'a [u32],
    is_known_query: bool,
}

impl Walk<'_> {
    /// Whether these tokens, which hold no punctuation, may be a phrase.
    #[inline]
    pub fn is_phrase(&self, span: Range<usize>) -> bool {
        let has_edges = match &self.tokens[span.clone()] {
            [only] => only.can(role::ALONE),
            tokens => tokens[0].can(role::FIRST) && tokens[tokens.len() - 1].can(role::LAST),
        };
        has_edges && !(self.is_known_query && span.len() < self.tokens.iter().filter(|t| t.can(role::INSIDE)).count())
    }
}

impl Trie {
    #[inline]
    pub fn child(&self, node: u32, word: u32) -> Option<u32> {
        if word == NONE { None } else { self.children.get(&(node, word)).copied() }
    }

    /// The node of a sequence of word numbers.
    #[inline]
    pub fn find(&self, words: &[u32]) -> Option<u32> {
        let first = Some(words[0]).filter(|&word| word != NONE)?;
        words[1..].iter().try_fold(first, |node, &word| self.child(node, word))
    }

    pub(super) fn tag_of(&self, token: Token) -> Option<Tag> {
        self.split_by_tags.then(|| token.tag.coarse())
    }

    pub(super) fn is_known_query(&self, shard: &Shard, sentence: &Sentence) -> bool {
        self.known_queries.contains(&sentence.hash) && shard.source(sentence).kind == CorpusKind::Queries
    }

    pub(super) fn walk(&self, shard: &Shard, mut visit: impl FnMut(Walk)) {
        const UNRESOLVED: u32 = NONE - 1;
        let width = if self.split_by_tags { TAG_COUNT } else { 1 };
        let mut resolved = vec![UNRESOLVED; shard.forms.len() * width];
        let mut words = Vec::new();
        for sentence in &shard.sentences {
            let tokens = shard.tokens_of(sentence);
            words.clear();
            words.extend(tokens.iter().map(|&token| {
                let tag = self.tag_of(token);
                let word = &mut resolved[token.form as usize * width + tag.map_or(0, |tag| tag as usize)];
                if *word == UNRESOLVED {
                    *word = self
                        .words
                        .get(&(shard.form(token).hash, tag))
                        .copied()
                        .filter(|_| token.can(role::INSIDE))
                        .unwrap_or(NONE);
                }
                *word
            }));
            let is_known_query = self.is_known_query(shard, sentence);
            visit(Walk { hash: sentence.hash, tokens, words: &words, is_known_query });
        }
    }

    /// Visits each sentence with the phrases in it, ordered by start and then by end.
    pub(super) fn occurrences(&self, shard: &Shard, mut visit: impl FnMut(&Walk, &[Occurrence])) {
        let mut found = Vec::new();
        self.walk(shard, |walk| {
            found.clear();
            for start in (0..walk.words.len()).filter(|&at| walk.tokens[at].can(role::FIRST)) {
                let (mut next, mut end) = (self.find(&walk.words[start..=start]), start + 1);
                while let Some(node) = next {
                    let phrase = self.phrases[node as usize];
                    if phrase != NONE && walk.is_phrase(start..end) {
                        found.push(Occurrence { phrase, start: start as u32, end: end as u32 });
                    }
                    next = walk.words.get(end).and_then(|&word| self.child(node, word));
                    end += 1;
                }
            }
            visit(&walk, &found);
        });
    }
}
