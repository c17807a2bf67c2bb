//! Gathers what the corpus shows of each frequent phrase.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::shard::{Token, role};
use super::sketch::{Histogram, Smallest, add_counts, merge_maps, split_map};
use super::{Round, Shard, Trie};
use crate::ml::mix;
use crate::text::TAG_COUNT;

/// He et al.'s context: this many words on each side, within the sentence.
pub const CONTEXT_WINDOW: usize = 10;
const BUCKETS: usize = 16;
/// Authors are counted exactly up to this many. Beyond, the estimate's standard error is 0.4%.
const EXACT_AUTHORS: usize = 1 << 16;

/// What stands next to a phrase on one side.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Side {
    /// Counts by tag. An end of the sentence counts as punctuation.
    pub tags: [u32; TAG_COUNT],
    /// Counts of the words, hashed into a few buckets. Punctuation is in none.
    buckets: [u32; BUCKETS],
}

impl Side {
    #[inline]
    fn add(&mut self, shard: &Shard, neighbour: Option<&Token>) {
        self.tags[neighbour.map_or(crate::text::Tag::Punct, |token| token.tag) as usize] += 1;
        if let Some(&token) = neighbour.filter(|token| token.can(role::INSIDE)) {
            self.buckets[shard.form(token).hash as usize % BUCKETS] += 1;
        }
    }

    fn merge(&mut self, other: &Side) {
        add_counts(&mut self.tags, &other.tags);
        add_counts(&mut self.buckets, &other.buckets);
    }

    /// How freely the neighbour varies, from 0 to 1. Punctuation counts as a new neighbour every time.
    pub fn entropy(&self) -> f32 {
        let uses: u32 = self.tags.iter().sum();
        let free = (uses - self.buckets.iter().sum::<u32>()) as f32 / BUCKETS as f32;
        let shares = self.buckets.iter().map(|&count| (count as f32 + free) / uses as f32).filter(|&share| share > 0.0);
        shares.map(|share| -share * share.log2()).sum::<f32>() / (BUCKETS as f32).log2()
    }

    /// The share of uses next to the commonest neighbour, or a little more.
    pub fn commonest_share(&self) -> f32 {
        self.buckets.iter().max().map_or(0.0, |&most| most as f32 / self.tags.iter().sum::<u32>() as f32)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub frequency: u32,
    pub documents: u32,
    /// Uses after the start of a sentence, and how many of those begin with a capital.
    pub mid_sentence: u32,
    pub capitalised: u32,
    /// Counts by tag of the words in the context window.
    pub context_tags: [u32; TAG_COUNT],
    pub left: Side,
    pub right: Side,
    /// Uses as a whole query that is a known term. Those count for none of its parts.
    pub(super) known_queries: u32,
    /// While it is gathered, only the documents that are each a new person's.
    authors: u32,
    /// The other authors, until they are counted.
    author_hashes: Smallest<u32, EXACT_AUTHORS>,
    distinct_contexts: Smallest<u32, 32>,
    /// Documents by a hash of their text and this phrase.
    examples: Smallest<(u32, u64), 4>,
    pub(super) spellings: Histogram<Box<str>>,
    /// Tag sequences, four bits a tag.
    pub(super) taggings: Histogram<u64>,
}

impl Evidence {
    /// Distinct authors, where a document without one is its own.
    pub fn authors(&self) -> u32 {
        self.authors
    }

    /// Ends the gathering, and frees the authors' hashes.
    pub(super) fn count_authors(&mut self) {
        self.authors += std::mem::take(&mut self.author_hashes).distinct(self.documents - self.authors);
    }

    /// Distinct pairs of the two words before and the two after. A template gives one, however it is filled in.
    pub fn distinct_contexts(&self) -> u32 {
        self.distinct_contexts.distinct(self.frequency)
    }

    /// The numbers of a few documents that use the phrase.
    pub fn examples(&self) -> impl Iterator<Item = u64> {
        self.examples.items().iter().map(|&(_, number)| number)
    }

    fn merge(&mut self, other: Evidence) {
        self.frequency += other.frequency;
        self.documents += other.documents;
        self.known_queries += other.known_queries;
        self.authors += other.authors;
        self.mid_sentence += other.mid_sentence;
        self.capitalised += other.capitalised;
        add_counts(&mut self.context_tags, &other.context_tags);
        self.left.merge(&other.left);
        self.right.merge(&other.right);
        self.author_hashes.merge(&other.author_hashes);
        self.distinct_contexts.merge(&other.distinct_contexts);
        self.examples.merge(&other.examples);
        self.spellings.merge(other.spellings);
        self.taggings.merge(other.taggings);
    }
}

#[derive(Clone, Copy)]
struct Use {
    phrase: u32,
    sentence: u32,
    start: u32,
    end: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Gather<'a> {
    pub trie: Cow<'a, Trie>,
    pub keep_duplicates: bool,
}

impl Round for Gather<'_> {
    const NAME: &'static str = "gather";
    type Total = HashMap<u32, Evidence>;

    fn run(&self, shard: &Shard) -> Self::Total {
        let (mut uses, mut sentence) = (Vec::new(), 0);
        self.trie.occurrences(shard, |_, found| {
            uses.extend(found.iter().map(|found| Use {
                phrase: found.phrase,
                sentence,
                start: found.start,
                end: found.end,
            }));
            sentence += 1;
        });
        // With a phrase's uses together, its evidence stays in the cache while it is built.
        uses.sort_unstable_by_key(|one| u64::from(one.phrase) << 32 | u64::from(one.sentence));
        let groups: Vec<_> = uses.chunk_by(|a, b| a.phrase == b.phrase).collect();
        groups.into_iter().map(|uses| (uses[0].phrase, summarise(self, shard, uses))).collect()
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        merge_maps(total, part, Evidence::merge);
    }

    fn split(total: Self::Total, parts: usize) -> Vec<Self::Total> {
        split_map(total, parts)
    }

    fn bytes(total: &Self::Total) -> usize {
        let authors: usize = total.values().map(|evidence| size_of_val(evidence.author_hashes.items())).sum();
        total.capacity() * size_of::<Evidence>() + total.len() * 200 + authors
    }
}

fn summarise(Gather { trie, keep_duplicates }: &Gather, shard: &Shard, uses: &[Use]) -> Evidence {
    let mut evidence = Evidence::default();
    let mut spellings: smallvec::SmallVec<[(&[Token], u32); 8]> = Default::default();
    let mut last_document = u32::MAX;
    for one in uses {
        let sentence = &shard.sentences[one.sentence as usize];
        let (before, rest) = shard.tokens_of(sentence).split_at(one.start as usize);
        let (phrase, after) = rest.split_at((one.end - one.start) as usize);
        evidence.frequency += 1;
        evidence.known_queries += u32::from(trie.is_known_query(shard, sentence));
        if std::mem::replace(&mut last_document, sentence.document) != sentence.document {
            let source = shard.source(sentence);
            evidence.documents += 1;
            match source.writer(*keep_duplicates) {
                Some(author) => evidence.author_hashes.insert_hash(author),
                None => evidence.authors += 1,
            }
            evidence
                .examples
                .insert(((mix(source.fingerprint, shard.form(phrase[0]).hash) >> 32) as u32, source.number));
        }
        if !before.is_empty() {
            evidence.mid_sentence += 1;
            evidence.capitalised += u32::from(shard.form(phrase[0]).spelling.starts_with(char::is_uppercase));
        }
        for token in before.iter().rev().take(CONTEXT_WINDOW).chain(after.iter().take(CONTEXT_WINDOW)) {
            evidence.context_tags[token.tag as usize] += 1;
        }
        evidence.left.add(shard, before.last());
        evidence.right.add(shard, after.first());
        let window = before.iter().rev().take(2).chain(&phrase[..1]).chain(after.iter().take(2));
        let word = |&token: &Token| if token.tag == crate::text::Tag::Num { 0 } else { shard.form(token).hash };
        evidence.distinct_contexts.insert_hash(window.map(word).fold(0, mix));
        evidence.taggings.add(phrase.iter().rev().fold(0, |packed, token| packed << 4 | token.tag as u64), 1);
        let joint = |token: &Token| token.roles & (role::AFTER_HYPHEN | role::AFTER_STOP);
        let is_same = |other: &[Token]| phrase.iter().zip(other).all(|(a, b)| a.form == b.form && joint(a) == joint(b));
        match spellings.iter_mut().find(|(other, _)| is_same(other)) {
            Some((_, count)) => *count += 1,
            None => spellings.push((phrase, 1)),
        }
    }
    spellings.into_iter().for_each(|(tokens, count)| evidence.spellings.add(shard.spell(tokens).into(), count));
    evidence
}
