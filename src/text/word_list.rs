//! A short list of words that is written in the source.

use std::sync::OnceLock;

use foldhash::HashSet;

/// No listed word is longer.
const MAX_WORD_BYTES: usize = 16;

pub struct WordList {
    source: &'static str,
    words: OnceLock<HashSet<&'static [u8]>>,
}

impl WordList {
    /// Takes words in lower case, with white space between them.
    pub const fn new(source: &'static str) -> WordList {
        WordList { source, words: OnceLock::new() }
    }

    /// Ignores case, and allocates nothing, since the tokeniser asks.
    pub fn contains(&self, word: &str) -> bool {
        let mut buffer = [0; MAX_WORD_BYTES];
        let Some(lowered) = buffer.get_mut(..word.len()) else { return false };
        lowered.copy_from_slice(word.as_bytes());
        lowered.make_ascii_lowercase();
        self.words.get_or_init(|| self.source.split_whitespace().map(str::as_bytes).collect()).contains(&*lowered)
    }
}
