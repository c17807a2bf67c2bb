//! Words without the endings that only change their part of speech, so that `itchy` matches `itching`.

use xxhash_rust::xxh3::xxh3_64;

/// Longest first.
const ENDINGS: [&str; 22] = [
    "ically", "ation", "iness", "ness", "ical", "ing", "ful", "ous", "ity", "ism", "ion", "ia", "ic", "al", "ed", "ly",
    "es", "is", "y", "e", "a", "s",
];
pub const MIN_STEM_BYTES: usize = 4;

pub fn stem(word: &str) -> &str {
    let stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.into_iter().find(|stem| stem.len() >= MIN_STEM_BYTES).unwrap_or(word)
}

/// The stems of a concept's names, as a Bloom filter. With sixty of them, it errs on one word in twenty.
#[derive(Clone, Default)]
pub struct StemSet([u64; 8]);

impl StemSet {
    pub fn of<'a>(keys: impl Iterator<Item = &'a str>) -> StemSet {
        let mut set = StemSet::default();
        for (block, bits) in keys.flat_map(|key| key.split(' ')).map(|word| Self::place(stem(word))) {
            set.0[block] |= bits;
        }
        set
    }

    pub fn may_hold(&self, stem: &str) -> bool {
        let (block, bits) = Self::place(stem);
        self.0[block] & bits == bits
    }

    fn place(stem: &str) -> (usize, u64) {
        let [block, first, second, ..] = xxh3_64(stem.as_bytes()).to_le_bytes();
        (usize::from(block % 8), 1 << (first % 64) | 1 << (second % 64))
    }
}

#[test]
fn a_set_holds_the_other_forms_of_its_words() {
    let set = StemSet::of(["itchy skin", "pruritus"].into_iter());
    assert!(set.may_hold(stem("itching")) && set.may_hold(stem("skin")) && !set.may_hold(stem("flour")));
}
