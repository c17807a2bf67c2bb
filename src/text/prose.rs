//! Tells what a person wrote from labels and codes, and from another copy of itself.

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{Token, tokenize};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Writing {
    /// One word, or a name, an address or a code.
    Label,
    /// Two or three running words, such as `no side effects`.
    Phrase,
    Prose,
}

impl Writing {
    /// Judges by the first few words.
    pub fn of(text: &str) -> Writing {
        let is_plain = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_lowercase() || "'’-".contains(c));
        let (mut words, mut plain_words) = (0, 0);
        for word in text.split_whitespace().take(30) {
            words += 1;
            plain_words += usize::from(is_plain(word.trim_end_matches(['.', ',', '!', '?'])));
        }
        match words {
            // A third leaves room for markup and doses.
            _ if words < 2 || plain_words * 3 <= words => Writing::Label,
            2..=3 => Writing::Phrase,
            _ => Writing::Prose,
        }
    }
}

pub fn is_prose(text: &str) -> bool {
    Writing::of(text) == Writing::Prose
}

/// For each text, whether it only repeats the others, as HTML or as an excerpt. The first `kept` never count as copies.
pub fn find_copies(texts: &[&str], kept: usize) -> Vec<bool> {
    let pairs: Vec<_> = texts.iter().map(|text| word_pairs(text)).collect();
    // Of two copies the original is the fuller, or else the one with less markup.
    let mut by_merit: Vec<usize> = (0..texts.len()).collect();
    by_merit[kept..].sort_by_key(|&at| (std::cmp::Reverse(pairs[at].len()), texts[at].len()));
    let mut seen = HashSet::<(u64, u64)>::default();
    let mut copies = vec![false; texts.len()];
    for at in by_merit {
        let new = pairs[at].iter().filter(|pair| !seen.contains(pair)).count();
        // A fifth may differ, since markup and a cut both break pairs.
        copies[at] = at >= kept && new * 5 <= pairs[at].len();
        seen.extend(&pairs[at]);
    }
    copies
}

fn word_pairs(text: &str) -> Vec<(u64, u64)> {
    let words = tokenize(text).filter(Token::is_wordlike).map(|token| xxh3_64(token.text(text).as_bytes()));
    words.scan(0, |previous, word| Some((std::mem::replace(previous, word), word))).collect()
}
