//! Files: reading corpora and vocabularies as people save them, and writing exports.

pub mod formula;
pub mod read;
pub mod write;
