//! Small summaries that merge exactly.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The `K` smallest distinct items. Of hashes, that is a uniform sample.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Smallest<T, const K: usize>(SmallVec<[T; 4]>);

impl<T: Ord + Copy, const K: usize> Smallest<T, K> {
    #[inline]
    pub fn insert(&mut self, item: T) {
        if self.0.len() == K && item >= self.0[K - 1] {
            return;
        }
        if let Err(at) = self.0.binary_search(&item) {
            self.0.truncate(K - 1);
            self.0.insert(at, item);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
        // This sort merges two sorted runs in linear time.
        self.0.sort();
        self.0.dedup();
        self.0.truncate(K);
    }

    pub fn items(&self) -> &[T] {
        &self.0
    }
}

impl<const K: usize> Smallest<u32, K> {
    pub fn insert_hash(&mut self, hash: u64) {
        self.insert((hash >> 32) as u32);
    }

    /// How many distinct hashes went in: exact below `K`, else an estimate no greater than `most`.
    pub fn distinct(&self, most: u32) -> u32 {
        match self.0.get(K - 1) {
            None => self.0.len() as u32,
            Some(&last) => (((K - 1) as f64 * 2f64.powi(32) / f64::from(last)) as u32).max(K as u32).min(most),
        }
    }
}

/// Counts of a few distinct values.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Histogram<T>(SmallVec<[(T, u32); 2]>);

impl<T: Ord> Histogram<T> {
    #[inline]
    pub fn add(&mut self, value: T, count: u32) {
        match self.0.iter_mut().find(|(known, _)| *known == value) {
            Some((_, total)) => *total += count,
            None => self.0.push((value, count)),
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(value, count)| self.add(value, count));
    }

    /// The values, commonest first. Ties go to the greater, which among spellings is the one in lower case.
    pub fn into_ranked(mut self) -> impl Iterator<Item = (T, u32)> {
        self.0.sort_unstable_by(|a, b| (b.1, &b.0).cmp(&(a.1, &a.0)));
        self.0.into_iter()
    }
}

pub fn add_counts<const N: usize>(total: &mut [u32; N], part: &[u32; N]) {
    total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
}

/// Folds one map into another, joining the values of keys that both hold.
pub fn merge_maps<K: Eq + std::hash::Hash, V>(
    total: &mut foldhash::HashMap<K, V>,
    mut part: foldhash::HashMap<K, V>,
    join: impl Fn(&mut V, V),
) {
    use std::collections::hash_map::Entry;
    if part.len() > total.len() {
        std::mem::swap(total, &mut part);
    }
    for (key, value) in part {
        match total.entry(key) {
            Entry::Occupied(mut entry) => join(entry.get_mut(), value),
            Entry::Vacant(entry) => drop(entry.insert(value)),
        }
    }
}

/// Deals a map's entries into parts by their keys, the same way in every process of one build.
pub fn split_map<K: Eq + std::hash::Hash, V>(
    map: foldhash::HashMap<K, V>,
    parts: usize,
) -> Vec<foldhash::HashMap<K, V>> {
    use std::hash::BuildHasher;
    let mut split: Vec<_> = (0..parts).map(|_| foldhash::HashMap::default()).collect();
    for (key, value) in map {
        split[foldhash::quality::FixedState::default().hash_one(&key) as usize % parts].insert(key, value);
    }
    split
}
