//! What are this text's sentences, tokens, tags and base forms? When are two spellings one term?
//!
//! Everything else gets its notion of "the same term" from here, and offsets always refer to the original text.

mod acronym;
mod family;
pub mod inflect;
mod language;
mod letters;
pub mod lexicon;
mod lines;
mod markup;
pub mod privacy;
mod prose;
mod quotes;
mod signs;
mod stop_words;
mod table;
mod tag;
pub mod tagger;
mod term;
mod tokens;
mod word_list;

pub use acronym::{is_acronym, words_spelling};
pub use family::{Family, FamilyWord};
pub use language::looks_english;
pub use letters::{is_letter_a, takes_letter};
pub use markup::{decode_entities, html_tag};
pub use prose::{Writing, find_copies, is_prose};
pub use quotes::own_tokens;
pub use signs::is_sign;
pub use stop_words::{is_particle, is_stop_word};
pub use table::table_rows;
pub use tag::{TAG_COUNT, Tag};
pub use term::{
    TERM_KEY_VERSION, base_form, fold, has_notation, is_same_spelling, join_words, key_words, term_key, words,
};
pub use tokens::{Gap, Token, TokenKind, tokenize};

/// The size of a text as `wc -w` gives it.
pub fn count_words(text: &str) -> usize {
    text.split_whitespace().count()
}
