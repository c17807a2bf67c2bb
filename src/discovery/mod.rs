//! From a corpus to ranked, mapped suggestions, and how good those are.

pub mod evaluation;
mod memo;
pub mod mining;
pub mod pipeline;
pub mod ranking;
pub mod suggestions;
