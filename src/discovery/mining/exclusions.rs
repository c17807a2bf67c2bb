//! What is not counted: copies of a sentence, and the queries that Zeng et al. filter out of a log.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::sketch::{merge_maps, split_map};
use super::{CorpusKind, Round, Shard};

/// A host that sends more queries than this within a minute is a machine.
const MAX_QUERIES_A_MINUTE: usize = 30;
/// A host's repeat of a query within this many seconds is redundant.
const REPEAT_SECONDS: i64 = 5 * 60;

#[derive(Serialize, Deserialize)]
pub struct FindRepeats {
    pub keep_duplicates: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Query {
    host: u64,
    time: i64,
    number: u64,
    words: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Repeats {
    /// For each sentence, twice the number of the first document that holds it, plus one if it recurs.
    sentences: HashMap<u64, u64>,
    /// For each author, the least fingerprint of their documents, and that document's number.
    authors: HashMap<u64, (u64, u64)>,
    timed_queries: Vec<Query>,
    has_queries: bool,
    words: u64,
}

fn join_sentences(first: &mut u64, other: u64) {
    *first = other.min(*first) | 1;
}

impl Round for FindRepeats {
    const NAME: &'static str = "find repeats";
    type Total = Repeats;

    fn run(&self, shard: &Shard) -> Repeats {
        let mut repeats = Repeats { words: shard.words, ..Repeats::default() };
        for sentences in shard.sentences.chunk_by(|a, b| a.document == b.document) {
            let source = shard.source(&sentences[0]);
            if let Some(author) = source.author {
                let least = repeats.authors.entry(author).or_insert((u64::MAX, u64::MAX));
                *least = (source.fingerprint, source.number).min(*least);
            }
            match (source.kind, source.author.zip(source.time)) {
                (CorpusKind::Posts, _) if self.keep_duplicates => {}
                (CorpusKind::Posts, _) => sentences.iter().for_each(|sentence| {
                    let entry = repeats.sentences.entry(sentence.hash);
                    entry.and_modify(|first| join_sentences(first, source.number << 1)).or_insert(source.number << 1);
                }),
                (CorpusKind::Queries, origin) => {
                    repeats.has_queries = true;
                    let words = sentences.iter().fold(0, |hash, sentence| crate::ml::mix(hash, sentence.hash));
                    repeats.timed_queries.extend(origin.map(|(host, time)| Query {
                        host,
                        time,
                        number: source.number,
                        words,
                    }));
                }
            }
        }
        repeats
    }

    fn merge(total: &mut Repeats, part: Repeats) {
        merge_maps(&mut total.sentences, part.sentences, join_sentences);
        merge_maps(&mut total.authors, part.authors, |least, other| *least = other.min(*least));
        total.timed_queries.extend(part.timed_queries);
        total.has_queries |= part.has_queries;
        total.words += part.words;
    }

    fn prune(&self, total: &mut Repeats) {
        total.sentences.retain(|_, first| *first & 1 == 1);
    }

    fn split(mut total: Repeats, parts: usize) -> Vec<Repeats> {
        let sentences = split_map(std::mem::take(&mut total.sentences), parts);
        sentences.into_iter().map(|sentences| Repeats { sentences, ..std::mem::take(&mut total) }).collect()
    }

    fn bytes(total: &Repeats) -> usize {
        (total.sentences.capacity() + total.authors.capacity()) * 20 + size_of_val(&*total.timed_queries)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Exclusions {
    /// The one document in which each repeated sentence counts.
    owners: HashMap<u64, u64>,
    queries: HashSet<u64>,
    /// Renames authors after their text, so that samples of them do not depend on the key that hashed their names.
    authors: HashMap<u64, u64>,
    pub has_queries: bool,
    /// Before any were excluded.
    pub words: u64,
}

impl Repeats {
    pub fn into_exclusions(mut self) -> Exclusions {
        self.timed_queries.sort_unstable();
        let mut queries = HashSet::default();
        for by_host in self.timed_queries.chunk_by(|a, b| a.host == b.host) {
            let bursts = by_host.windows(MAX_QUERIES_A_MINUTE + 1);
            let bursts = bursts.filter(|run| run[MAX_QUERIES_A_MINUTE].time.abs_diff(run[0].time) < 60);
            queries.extend(bursts.flatten().map(|query| query.number));
            let mut last_asked = HashMap::default();
            for query in by_host {
                if last_asked.insert(query.words, query.time).is_some_and(|last| query.time - last < REPEAT_SECONDS) {
                    queries.insert(query.number);
                }
            }
        }
        let owners = self.sentences.into_iter().map(|(hash, first)| (hash, first >> 1)).collect();
        // Many people ask the very same thing, and are still many.
        let mut by_text: Vec<_> = self.authors.into_iter().map(|(author, least)| (least, author)).collect();
        by_text.sort_unstable();
        let alike = by_text.chunk_by(|(a, _), (b, _)| a.0 == b.0).flat_map(|alike| alike.iter().zip(0u64..));
        let authors =
            alike.map(|(&((fingerprint, _), author), place)| (author, fingerprint.wrapping_add(place))).collect();
        Exclusions { owners, queries, authors, has_queries: self.has_queries, words: self.words }
    }
}

impl Exclusions {
    pub fn apply(&self, shard: &mut Shard) {
        let mut kept = HashSet::default();
        shard.sentences.retain(|sentence| {
            let source = &shard.documents[sentence.document as usize];
            match source.kind {
                CorpusKind::Queries => source.is_english && !self.queries.contains(&source.number),
                CorpusKind::Posts => self
                    .owners
                    .get(&sentence.hash)
                    .is_none_or(|&owner| owner == source.number && kept.insert(sentence.hash)),
            }
        });
        for author in shard.documents.iter_mut().filter_map(|source| source.author.as_mut()) {
            *author = self.authors.get(author).copied().unwrap_or(*author);
        }
    }
}
