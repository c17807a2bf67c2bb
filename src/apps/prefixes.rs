//! Finds phrases by the beginnings of their words.

use std::cmp::Reverse;

use foldhash::HashSet;
use smallvec::SmallVec;

use crate::packed::{Groups, Strings};
use crate::vocabulary::{letters, typos_allowed, typos_within};

/// Beginnings of words of these many bytes are indexed. Those of five would rule out few that those of four do not.
const INDEXED: [usize; 5] = [1, 2, 3, 4, 6];
const SIGNED: usize = 4;

pub struct Prefixes {
    /// The folded words of each phrase that may be offered, best first.
    offers: Strings,
    /// For each offer, the [`sign`] of each short beginning of its words. Most offers are ruled out by that alone.
    signs: Vec<u64>,
    /// For each beginning of a word, the offers that have it, in order.
    beginnings: Groups<u64, u32>,
    /// Each distinct word, those of the best offers first.
    words: Strings,
    /// For each length and byte, the distinct beginnings that have the byte first or second: the set of their letters,
    /// and the place of their first word.
    openings: Groups<(usize, u8), (u32, u32)>,
}

/// A word's longest indexed beginning, as a number.
fn beginning(word: &[u8]) -> u64 {
    starts_of(word).last().unwrap_or_default().iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte))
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

/// The distinct beginnings of an offer's words.
fn beginnings_of(offer: &str) -> SmallVec<[u64; 32]> {
    let mut beginnings = SmallVec::new();
    for start in starts_in(offer).map(beginning) {
        if !beginnings.contains(&start) {
            beginnings.push(start);
        }
    }
    beginnings
}

fn starts_of(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    INDEXED.into_iter().map_while(|length| word.get(..length))
}

fn starts_in(offer: &str) -> impl Iterator<Item = &[u8]> {
    offer.split(' ').map(str::as_bytes).flat_map(starts_of)
}

fn openings_of(words: &Strings) -> Groups<(usize, u8), (u32, u32)> {
    let (mut openings, mut opened) = (Vec::new(), HashSet::default());
    for (word, place) in words.iter().zip(0..) {
        let longest_first = (3..=word.len()).rev().filter_map(|length| word.get(..length));
        openings.extend(longest_first.take_while(|&start| opened.insert(start)).map(|start| (start, place)));
    }
    drop(opened);
    Groups::new(openings.iter().flat_map(|&(start, place)| {
        start.bytes().take(2).map(move |byte| ((start.len(), byte), (letters(start), place)))
    }))
}

impl Prefixes {
    pub fn new(offers: Strings) -> Prefixes {
        let mut seen = HashSet::default();
        let words = offers.iter().flat_map(|offer| offer.split(' ')).filter(|&word| seen.insert(word)).collect();
        drop(seen);
        let signs_of = |offer: &str| starts_in(offer).fold(0, |signs, start| signs | sign(start));
        let placed = |(offer, place)| beginnings_of(offer).into_iter().map(move |beginning| (beginning, place));
        Prefixes {
            openings: openings_of(&words),
            signs: offers.iter().map(signs_of).collect(),
            beginnings: Groups::new(offers.iter().zip(0..).flat_map(placed)),
            offers,
            words,
        }
    }

    pub fn words_of(&self, offer: usize) -> &str {
        self.offers.get(offer)
    }

    fn places(&self, word: &str) -> &[u32] {
        self.beginnings.get(&beginning(word.as_bytes()))
    }

    /// The offers in which each typed word begins a word of its own, in order.
    pub fn matching<'a>(&'a self, typed: &'a [&str]) -> impl Iterator<Item = usize> {
        let rarest = typed.iter().map(|word| self.places(word)).min_by_key(|places| places.len()).unwrap_or_default();
        let mut longest_first: SmallVec<[&str; 4]> = typed.into();
        longest_first.sort_by_key(|word| Reverse(word.len()));
        let needed = typed.iter().fold(0, |signs, word| signs | sign(word.as_bytes()));
        let likely = rarest.iter().filter(move |&&place| self.signs[place as usize] & needed == needed);
        likely.map(|&place| place as usize).filter(move |&place| {
            let words = self.offers.get(place);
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
            let alike = typed.bytes().take(2).flat_map(|byte| self.openings.get(&(length, byte)));
            let is_near =
                |&&(own, _): &&(u32, u32)| has_at_most(needed & !own, allowed) && has_at_most(own & !needed, allowed);
            near.extend(alike.filter(is_near).map(|&(_, place)| (place, Reverse(length))));
        }
        near.sort_unstable();
        near.dedup();
        let starts = near.into_iter().map(|(place, Reverse(length))| &self.words.get(place as usize)[..length]);
        let mut found: Vec<_> =
            starts.filter_map(|start| Some((typos_within(typed, start, allowed)?, start))).collect();
        found.sort_by_key(|&(typos, start)| (typos, start.len() < typed.len()));
        found.into_iter().take(4).map(|(_, start)| start).collect()
    }
}
