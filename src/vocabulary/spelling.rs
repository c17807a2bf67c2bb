//! Finds the terms that are spelled most like a phrase: the cosine of TF-IDF vectors of character trigrams.

use std::cell::RefCell;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Term, TermId};
use crate::packed::Lists;

const LETTERS: usize = 40;
const GRAMS: usize = LETTERS.pow(3);
/// Names are taken in blocks of this many, so that a posting fits in two bytes.
const BLOCK: usize = 1 << u16::BITS;

/// A distinct term key. Several rows, of several concepts, may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub name: NameId,
    pub similarity: f32,
}

/// How much of the index a search reads: the query's rarest trigrams, up to a number of postings.
#[derive(Clone, Copy)]
pub struct Effort {
    postings: usize,
    rescored: usize,
}

impl Effort {
    /// For every phrase of a corpus.
    pub const QUICK: Effort = Effort { postings: 2500, rescored: 24 };
    /// For the few that a person will read.
    pub const THOROUGH: Effort = Effort { postings: 16_000, rescored: 80 };
}

pub struct SpellingIndex {
    /// By name, as `grams` is.
    terms: Lists<TermId>,
    grams: Lists<u16>,
    /// By trigram and then by block, the places in that block of the names that have the trigram.
    postings: Lists<u16>,
    /// By trigram, how many names have it.
    frequencies: Vec<u32>,
    /// The square of each trigram's inverse document frequency.
    weights: Vec<f32>,
    inverse_norms: Vec<f32>,
}

type Grams = SmallVec<[u16; 64]>;

fn trigrams(key: &str) -> Grams {
    let letter = |byte: u8| match byte {
        b' ' => 0,
        b'a'..=b'z' => 1 + usize::from(byte - b'a'),
        b'0'..=b'9' => 27 + usize::from(byte - b'0'),
        other => 37 + usize::from(other % 3),
    };
    let mut window = 0;
    let slide = |byte| {
        window = (window * LETTERS + letter(byte)) % GRAMS;
        window as u16
    };
    let mut grams: Grams = key.bytes().chain([b' ']).map(slide).skip(1).collect();
    grams.sort_unstable();
    grams.dedup();
    grams
}

#[derive(Default)]
struct Scratch {
    scores: Vec<f32>,
    touched: Vec<u32>,
    ranked: Vec<u64>,
    /// The weight of each trigram of the query, and zero for all others.
    query: Vec<f32>,
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

impl SpellingIndex {
    pub(super) fn new(all: &[Term]) -> SpellingIndex {
        let terms = by_name(all);
        let key = |name| &*all[terms.get(name)[0].0 as usize].key;
        let names = 0..terms.count();
        let grams: Lists<u16> = names.clone().map(|name| trigrams(key(name))).collect();
        let blocks = names.len().div_ceil(BLOCK);
        let postings_of = |name| {
            let posting = move |&gram| (usize::from(gram) * blocks + name / BLOCK, (name % BLOCK) as u16);
            grams.get(name).iter().map(posting)
        };
        let postings = Lists::dealt(GRAMS * blocks, names.clone().flat_map(postings_of));
        let mut frequencies = vec![0; GRAMS];
        grams.items().iter().for_each(|&gram| frequencies[usize::from(gram)] += 1);
        let weight = |&frequency: &u32| (((names.len() + 1) as f32 / (frequency + 1) as f32).ln() + 1.0).powi(2);
        let weights: Vec<f32> = frequencies.iter().map(weight).collect();
        let inverse_norms = names.map(|name| inverse_norm(&weights, grams.get(name))).collect();
        SpellingIndex { terms, grams, postings, frequencies, weights, inverse_norms }
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = NameId> + use<> {
        (0..self.terms.count() as u32).map(NameId)
    }

    /// The rows that share a name.
    pub fn terms(&self, name: NameId) -> &[TermId] {
        self.terms.get(name.0 as usize)
    }

    /// The similarity of a term key to each of some names.
    pub fn similarities(&self, key: &str, names: impl Iterator<Item = NameId>) -> Vec<Hit> {
        SCRATCH.with_borrow_mut(|scratch| self.compare(&trigrams(key), names, &mut scratch.query))
    }

    fn compare(&self, grams: &[u16], names: impl Iterator<Item = NameId>, query: &mut Vec<f32>) -> Vec<Hit> {
        query.resize(GRAMS, 0.0);
        grams.iter().for_each(|&gram| query[usize::from(gram)] = self.weights[usize::from(gram)]);
        let scale = inverse_norm(&self.weights, grams);
        let hit = |name: NameId| {
            let shared: f32 = self.grams.get(name.0 as usize).iter().map(|&gram| query[usize::from(gram)]).sum();
            Hit { name, similarity: (shared * scale * self.inverse_norms[name.0 as usize]).min(1.0) }
        };
        let hits = names.map(hit).collect();
        grams.iter().for_each(|&gram| query[usize::from(gram)] = 0.0);
        hits
    }

    /// The names nearest to a term key, nearest first.
    pub fn search(&self, key: &str, effort: Effort, limit: usize) -> Vec<Hit> {
        let mut grams = trigrams(key);
        grams.sort_by_key(|&gram| self.frequencies[usize::from(gram)]);
        let blocks = self.terms.count().div_ceil(BLOCK);
        SCRATCH.with_borrow_mut(|Scratch { scores, touched, ranked, query }| {
            if scores.len() < self.terms.count() {
                scores.resize(self.terms.count(), 0.0);
                touched.resize(self.terms.count() + 1, 0);
            }
            let (mut read, mut count) = (0, 0);
            for gram in grams.iter().map(|&gram| usize::from(gram)) {
                let (frequency, weight) = (self.frequencies[gram] as usize, self.weights[gram]);
                if read > 0 && read + frequency > effort.postings {
                    break;
                }
                read += frequency;
                for block in 0..blocks {
                    for &place in self.postings.get(gram * blocks + block) {
                        let name = block * BLOCK + usize::from(place);
                        // Written without a branch, which would be mispredicted half the time.
                        touched[count] = name as u32;
                        count += usize::from(scores[name] == 0.0);
                        scores[name] += weight;
                    }
                }
            }
            ranked.clear();
            ranked.extend(touched[..count].iter().map(|&name| {
                let score = std::mem::take(&mut scores[name as usize]) * self.inverse_norms[name as usize];
                u64::from(!score.to_bits()) << 32 | u64::from(name)
            }));
            if ranked.len() > effort.rescored {
                ranked.select_nth_unstable(effort.rescored);
                ranked.truncate(effort.rescored);
            }
            let mut hits = self.compare(&grams, ranked.iter().map(|&packed| NameId(packed as u32)), query);
            hits.sort_unstable_by(|a, b| b.similarity.total_cmp(&a.similarity).then(a.name.cmp(&b.name)));
            hits[..limit.min(hits.len())].to_vec()
        })
    }
}

/// The rows of each distinct key, in the order in which the keys first come.
fn by_name(terms: &[Term]) -> Lists<TermId> {
    let mut names = HashMap::<&str, usize>::default();
    let mut numbered = Vec::with_capacity(terms.len());
    for term in terms.iter().filter(|term| !term.key.is_empty()) {
        let next = names.len();
        numbered.push((*names.entry(&term.key).or_insert(next), term.id));
    }
    Lists::dealt(names.len(), numbered.iter().copied())
}

fn inverse_norm(weights: &[f32], grams: &[u16]) -> f32 {
    grams.iter().map(|&gram| weights[usize::from(gram)]).sum::<f32>().max(1.0).sqrt().recip()
}
