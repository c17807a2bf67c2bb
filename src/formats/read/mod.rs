//! What documents or vocabulary entries does this file hold?
//!
//! `unpack` opens archives, `text` decodes what is in them, `format` says what it is, and `corpus` and `vocabulary`
//! stream it to the caller. Records flow before the end of a file is seen, so after an error the caller must discard
//! what it was given.

mod corpus;
mod error;
mod format;
mod limits;
mod report;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod vocabulary;

use std::path::PathBuf;

pub use corpus::{CorpusOptions, Document, read_corpus};
pub use error::InputError;
use error::{Result, list};
pub use limits::Limits;
use report::Skips;
pub use report::{Report, Skipped};
use text::{Text, blank_nuls, printable};
pub use vocabulary::{VocabularyOptions, read_vocabulary};

#[derive(Clone, Debug)]
pub struct InputFile {
    pub path: PathBuf,
    /// The user's name for the file. It is only a hint, and may be empty.
    pub name: String,
}
