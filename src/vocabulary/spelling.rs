//! Finds the terms that are spelled most like a phrase: the cosine of TF-IDF vectors of character trigrams.

use std::cell::RefCell;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Term, TermId};

const LETTERS: usize = 40;
const GRAMS: usize = LETTERS.pow(3);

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

/// Lists laid end to end.
struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    #[inline]
    fn get(&self, at: usize) -> &[T] {
        &self.items[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}

pub struct SpellingIndex {
    terms: Vec<SmallVec<[TermId; 4]>>,
    grams: Lists<u16>,
    postings: Lists<u32>,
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
        let mut names = HashMap::<&str, usize>::default();
        let mut terms = Vec::<SmallVec<_>>::new();
        let mut grams = Lists { starts: vec![0], items: Vec::new() };
        for term in all.iter().filter(|term| !term.key.is_empty()) {
            let name = *names.entry(&term.key).or_insert_with(|| {
                grams.items.extend(trigrams(&term.key));
                grams.starts.push(grams.items.len() as u32);
                terms.push(SmallVec::new());
                terms.len() - 1
            });
            terms[name].push(term.id);
        }
        let mut postings = Lists { starts: vec![0; GRAMS + 1], items: vec![0; grams.items.len()] };
        grams.items.iter().for_each(|&gram| postings.starts[usize::from(gram) + 1] += 1);
        let weight = |&count: &u32| (((terms.len() + 1) as f32 / (count + 1) as f32).ln() + 1.0).powi(2);
        let weights: Vec<f32> = postings.starts[1..].iter().map(weight).collect();
        (0..GRAMS).for_each(|gram| postings.starts[gram + 1] += postings.starts[gram]);
        let mut next = postings.starts.clone();
        for name in 0..terms.len() {
            for &gram in grams.get(name) {
                postings.items[next[usize::from(gram)] as usize] = name as u32;
                next[usize::from(gram)] += 1;
            }
        }
        let inverse_norms = (0..terms.len()).map(|name| inverse_norm(&weights, grams.get(name))).collect();
        SpellingIndex { terms, grams, postings, weights, inverse_norms }
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = NameId> + use<> {
        (0..self.terms.len() as u32).map(NameId)
    }

    /// The rows that share a name.
    pub fn terms(&self, name: NameId) -> &[TermId] {
        &self.terms[name.0 as usize]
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
        grams.sort_by_key(|&gram| self.postings.get(gram.into()).len());
        SCRATCH.with_borrow_mut(|Scratch { scores, touched, ranked, query }| {
            if scores.len() < self.terms.len() {
                scores.resize(self.terms.len(), 0.0);
                touched.resize(self.terms.len() + 1, 0);
            }
            let (mut read, mut count) = (0, 0);
            for &gram in &grams {
                let (postings, weight) = (self.postings.get(gram.into()), self.weights[usize::from(gram)]);
                if read > 0 && read + postings.len() > effort.postings {
                    break;
                }
                read += postings.len();
                for &name in postings {
                    // Written without a branch, which would be mispredicted half the time.
                    touched[count] = name;
                    count += usize::from(scores[name as usize] == 0.0);
                    scores[name as usize] += weight;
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

fn inverse_norm(weights: &[f32], grams: &[u16]) -> f32 {
    grams.iter().map(|&gram| weights[usize::from(gram)]).sum::<f32>().max(1.0).sqrt().recip()
}
