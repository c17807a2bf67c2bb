//! When some phrases were used, and by how many people.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::calendar::day_of;
use super::sketch::{Smallest, merge_maps, split_map};
use super::trie::NONE;
use super::{Calendar, Corpus, PhraseId, PhraseTable, Round, Shard, Trie};

/// A period's authors are counted exactly up to this many. Beyond, the estimate's standard error is 2%.
const EXACT_AUTHORS: usize = 2048;

/// The people who wrote some documents.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Authors {
    documents: u32,
    /// Documents that are each a new person's.
    unnamed: u32,
    hashes: Smallest<u32, EXACT_AUTHORS>,
}

impl Authors {
    fn add(&mut self, writer: Option<u64>) {
        self.documents += 1;
        match writer {
            Some(writer) => self.hashes.insert_hash(writer),
            None => self.unnamed += 1,
        }
    }

    pub fn merge(&mut self, other: &Authors) {
        self.documents += other.documents;
        self.unnamed += other.unnamed;
        self.hashes.merge(&other.hashes);
    }

    pub fn documents(&self) -> u32 {
        self.documents
    }

    pub fn count(&self) -> u32 {
        self.unnamed + self.hashes.distinct(self.documents - self.unnamed)
    }
}

/// Periods and days are given by their places in the calendar.
#[derive(Default, Serialize, Deserialize)]
pub struct History {
    pub by_period: BTreeMap<u32, Authors>,
    pub documents_by_day: BTreeMap<u32, u32>,
}

impl History {
    fn add(&mut self, day: usize, period: usize, writer: Option<u64>) {
        self.by_period.entry(period as u32).or_default().add(writer);
        *self.documents_by_day.entry(day as u32).or_default() += 1;
    }

    fn merge(&mut self, other: History) {
        for (period, authors) in other.by_period {
            self.by_period.entry(period).or_default().merge(&authors);
        }
        for (day, documents) in other.documents_by_day {
            *self.documents_by_day.entry(day).or_default() += documents;
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct TraceHistories<'a> {
    trie: Cow<'a, Trie>,
    calendar: Cow<'a, Calendar>,
    wanted: HashSet<u32>,
    keep_duplicates: bool,
}

impl Round for TraceHistories<'_> {
    const NAME: &'static str = "trace histories";
    /// By phrase. The whole corpus's is under [`NONE`].
    type Total = HashMap<u32, History>;

    fn run(&self, shard: &Shard) -> Self::Total {
        let mut uses = Vec::new();
        let mut documents = shard.sentences.iter().map(|sentence| sentence.document);
        self.trie.occurrences(shard, |_, found| {
            let document = documents.next().expect("each sentence is visited once");
            let phrases = found.iter().map(|found| found.phrase).filter(|phrase| self.wanted.contains(phrase));
            uses.extend(phrases.chain([NONE]).map(|phrase| (phrase, document)));
        });
        uses.sort_unstable();
        uses.dedup();

        let place = |time: Option<i64>| {
            let day = self.calendar.days.binary_search(&day_of(time?)?).ok()?;
            Some((day, self.calendar.period_of(day)))
        };
        let places: Vec<_> = shard.documents.iter().map(|source| place(source.time)).collect();
        let mut histories = Self::Total::default();
        for (phrase, document) in uses {
            if let Some((day, period)) = places[document as usize] {
                let writer = shard.documents[document as usize].writer(self.keep_duplicates);
                histories.entry(phrase).or_default().add(day, period, writer);
            }
        }
        histories
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        merge_maps(total, part, History::merge);
    }

    fn split(total: Self::Total, parts: usize) -> Vec<Self::Total> {
        split_map(total, parts)
    }

    fn bytes(total: &Self::Total) -> usize {
        total.values().map(|history| history.by_period.len() * 100 + history.documents_by_day.len() * 16).sum()
    }
}

/// The whole corpus's history, and that of each of some phrases.
pub fn histories(
    corpus: &Corpus,
    table: &PhraseTable,
    calendar: &Calendar,
    ids: &[PhraseId],
) -> anyhow::Result<(History, Vec<History>)> {
    let mut found = corpus.run(&TraceHistories {
        trie: Cow::Borrowed(&table.trie),
        calendar: Cow::Borrowed(calendar),
        wanted: ids.iter().map(|&id| id as u32).collect(),
        keep_duplicates: corpus.parameters.keep_duplicates,
    })?;
    let mut take = |phrase: u32| found.remove(&phrase).unwrap_or_default();
    Ok((take(NONE), ids.iter().map(|&id| take(id as u32)).collect()))
}
