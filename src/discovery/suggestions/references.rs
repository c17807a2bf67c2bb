//! Reads reference vocabularies of any size into bounded memory, keeping the rows that bear most on one corpus.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::discovery::mining::PhraseTable;
use crate::ml::mix;
use crate::text::{Family, FamilyWord, term_key};
use crate::vocabulary::{Entry, Record};
use crate::vocabulary::{Vocabulary, VocabularyBuilder};

const MAX_ROWS: usize = 600_000;

pub struct References<'a> {
    most_rows: usize,
    families: HashSet<Family>,
    words: HashSet<&'a str>,
    /// Rows with their numbers, by how far they are from the corpus's phrases.
    tiers: [Vec<(usize, Entry)>; 5],
    /// The UMLS lists one string of one concept under many sources.
    seen: HashSet<u64>,
    count: usize,
    types: HashMap<(String, String), Vec<Box<str>>>,
    builder: VocabularyBuilder,
}

impl<'a> References<'a> {
    pub fn for_table(table: &'a PhraseTable) -> Self {
        Self::keeping(MAX_ROWS, table)
    }

    pub fn keeping(most_rows: usize, table: &'a PhraseTable) -> Self {
        References {
            most_rows,
            families: table.phrases.iter().map(|phrase| phrase.family).collect(),
            words: table.bases.iter().map(|base| &**base).collect(),
            tiers: Default::default(),
            seen: HashSet::default(),
            count: 0,
            types: HashMap::default(),
            builder: VocabularyBuilder::default(),
        }
    }

    /// A phrase of the corpus; one with a word more; made of the corpus's words; one word, which the corpus may
    /// misspell; or none of these.
    fn tier(&self, key: &str) -> usize {
        let words: Vec<FamilyWord> = key.split(' ').map(FamilyWord::new).collect();
        let has_all_but = |skipped: usize| {
            let rest = words.iter().enumerate().filter(|&(at, _)| at != skipped).map(|(_, &word)| word);
            self.families.contains(&Family::of_words(rest))
        };
        match words.len() {
            length if has_all_but(length) => 0,
            length @ 3..=8 if (0..length).any(has_all_but) => 1,
            ..=6 if key.split(' ').all(|word| self.words.contains(word)) => 2,
            1 => 3,
            _ => 4,
        }
    }

    pub fn add(&mut self, record: Record) {
        match record {
            Record::Entry(entry) => self.add_entry(entry),
            Record::SemanticType { cui, tui, name } => self.types.entry((tui, name)).or_default().push(cui.into()),
            other => self.builder.add(other),
        }
    }

    fn add_entry(&mut self, entry: Entry) {
        let key = term_key(&entry.term);
        let (tier, is_full) = (self.tier(&key), self.tiers.iter().map(Vec::len).sum::<usize>() >= self.most_rows);
        let worst = self.tiers.iter().rposition(|rows| !rows.is_empty()).unwrap_or(0);
        let traits = u64::from(entry.restriction > 0) | u64::from(entry.source == crate::vocabulary::CHV_SOURCE) << 1;
        if is_full && tier >= worst
            || !self.seen.insert(mix(mix(traits, xxh3_64(key.as_bytes())), xxh3_64(entry.cui.as_bytes())))
        {
            return;
        }
        if is_full {
            self.tiers[worst].pop();
        }
        self.count += 1;
        self.tiers[tier].push((self.count, Entry { explanation: String::new(), chv_columns: None, ..entry }));
    }

    /// The rows that were kept, with the semantic types of their concepts and of the vocabulary's.
    pub fn finish(mut self, vocabulary: &Vocabulary) -> Vocabulary {
        let mut rows: Vec<_> = self.tiers.into_iter().flatten().collect();
        rows.sort_unstable_by_key(|&(number, _)| number);
        let kept: HashSet<&str> = rows.iter().map(|(_, entry)| entry.cui.as_str()).collect();
        for ((tui, name), cuis) in self.types {
            for cui in cuis.into_iter().filter(|cui| kept.contains(&**cui) || vocabulary.find_concept(cui).is_some()) {
                self.builder.add(Record::SemanticType { cui: cui.into(), tui: tui.clone(), name: name.clone() });
            }
        }
        rows.into_iter().for_each(|(_, entry)| self.builder.add(Record::Entry(entry)));
        self.builder.build()
    }
}
