//! What are this text's sentences, tokens, tags and base forms? When are two spellings one term?
//!
//! Everything else gets its notion of "the same term" from here, and offsets always refer to the original text.

mod acronym;
pub mod inflect;
mod language;
pub mod lexicon;
mod markup;
mod stop_words;
mod tag;
pub mod tagger;
mod term;
mod tokens;

pub use acronym::{is_acronym, words_spelling};
pub use language::looks_english;
pub use markup::decode_entities;
pub use stop_words::{is_particle, is_stop_word};
pub use tag::{TAG_COUNT, Tag};
pub use term::{Family, FamilyWord, base_form, fold, term_key, words};
pub use tokens::{Gap, Token, TokenKind, tokenize};

/// The size of a text as `wc -w` gives it.
pub fn count_words(text: &str) -> usize {
    text.split_whitespace().count()
}
