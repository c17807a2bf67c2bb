//! Finds phrases by the beginnings of their words.

use std::cmp::Reverse;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::vocabulary::{letters, typos_allowed, typos_within};

/// Beginnings of words up to this many bytes are indexed.
const INDEXED: usize = 6;
const SIGNED: usize = 4;

pub struct Prefixes {
    /// The folded words of each phrase that may be offered, best first.
    offers: Vec<Box<str>>,
    /// For each offer, the [`sign`] of each short beginning of its words. Most offers are ruled out by that alone.
    signs: Vec<u64>,
    /// For each beginning of a word, the offers that have it, in order.
    beginnings: HashMap<u64, Vec<u32>>,
    /// Each distinct word, those of the best offers first.
    words: Vec<Box<str>>,
    /// For each length and byte, the distinct beginnings that have the byte first or second: the set of their letters,
    /// and the place of their first word.
    openings: HashMap<(usize, u8), Vec<(u32, u32)>>,
}

fn beginning(word: &[u8]) -> u64 {
    word.iter().take(INDEXED).fold(0, |packed, &byte| packed << 8 | u64::from(byte))
}

/// One bit that stands for a word's first bytes, up to four.
fn sign(word: &[u8]) -> u64 {
    1 << (crate::ml::mix(0, beginning(&word[..word.len().min(SIGNED)])) >> 58)
}

/// Whether a set of letters has no more than one, or than two. Counting bits is slow without a newer CPU's instruction.
fn has_at_most(set: u32, most: usize) -> bool {
    let without_one = |set: u32| set & set.wrapping_sub(1);
    without_one(if most > 1 { without_one(set) } else { set }) == 0
}

impl Prefixes {
    pub fn new(offers: Vec<Box<str>>) -> Prefixes {
        let (mut beginnings, mut words, mut seen) =
            (HashMap::<u64, Vec<u32>>::default(), Vec::new(), foldhash::HashSet::default());
        let mut signs = vec![0; offers.len()];
        let (mut openings, mut opened) = (HashMap::<_, Vec<_>>::default(), foldhash::HashSet::default());
        for (word, place) in
            offers.iter().zip(0..).flat_map(|(words, place)| words.split(' ').map(move |word| (word, place)))
        {
            for length in 1..=word.len().min(INDEXED) {
                signs[place as usize] |= sign(&word.as_bytes()[..length]);
                let places = beginnings.entry(beginning(&word.as_bytes()[..length])).or_default();
                if places.last() != Some(&place) {
                    places.push(place);
                }
            }
            if seen.insert(word) {
                let longest_first = (3..=word.len()).rev().filter_map(|length| word.get(..length));
                for start in longest_first.take_while(|&start| opened.insert(start)) {
                    for byte in word.bytes().take(2) {
                        openings.entry((start.len(), byte)).or_default().push((letters(start), words.len() as u32));
                    }
                }
                words.push(word.into());
            }
        }
        Prefixes { offers, signs, beginnings, words, openings }
    }

    pub fn words_of(&self, offer: usize) -> &str {
        &self.offers[offer]
    }

    fn places(&self, word: &str) -> &[u32] {
        self.beginnings.get(&beginning(word.as_bytes())).map_or(&[], Vec::as_slice)
    }

    /// The offers in which each typed word begins a word of its own, in order.
    pub fn matching<'a>(&'a self, typed: &'a [&str]) -> impl Iterator<Item = usize> {
        let rarest = typed.iter().map(|word| self.places(word)).min_by_key(|places| places.len()).unwrap_or_default();
        let mut longest_first: SmallVec<[&str; 4]> = typed.into();
        longest_first.sort_by_key(|word| Reverse(word.len()));
        let needed = typed.iter().fold(0, |signs, word| signs | sign(word.as_bytes()));
        let likely = rarest.iter().filter(move |&&place| self.signs[place as usize] & needed == needed);
        likely.map(|&place| place as usize).filter(move |&place| {
            let words = &self.offers[place];
            let mut taken = 0u64;
            let mut take = |typed: &&str| {
                let mut own = words.as_bytes().split(|&byte| byte == b' ').zip(0..u64::BITS);
                let free = own.find(|(word, at)| taken >> at & 1 == 0 && word.starts_with(typed.as_bytes()));
                free.map(|(_, at)| taken |= 1 << at).is_some()
            };
            longest_first.iter().all(&mut take)
        })
    }

    /// The few beginnings of words that a typed word may be a typo for, likeliest first.
    pub fn repairs(&self, typed: &str) -> SmallVec<[&str; 4]> {
        let (allowed, needed) = (typos_allowed(typed).max((typed.len() == 4).into()), letters(typed));
        if allowed == 0 {
            return SmallVec::new();
        }
        let mut near = Vec::new();
        for length in typed.len() - allowed..=typed.len() + allowed {
            // One of the first two letters is nearly always right, and in place or next to it.
            let alike = typed.bytes().take(2).filter_map(|byte| self.openings.get(&(length, byte))).flatten();
            let is_near =
                |&&(own, _): &&(u32, u32)| has_at_most(needed & !own, allowed) && has_at_most(own & !needed, allowed);
            near.extend(alike.filter(is_near).map(|&(_, place)| (place, Reverse(length))));
        }
        near.sort_unstable();
        near.dedup();
        let starts = near.into_iter().map(|(place, Reverse(length))| &self.words[place as usize][..length]);
        let mut found: Vec<_> =
            starts.filter_map(|start| Some((typos_within(typed, start, allowed)?, start))).collect();
        found.sort_by_key(|&(typos, start)| (typos, start.len() < typed.len()));
        found.into_iter().take(4).map(|(_, start)| start).collect()
    }
}
