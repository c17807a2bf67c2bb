//! From a corpus to ranked, mapped suggestions, and how good those are.

pub mod evaluation;
pub mod mining;
mod once;
pub mod ranking;
pub mod suggestions;
