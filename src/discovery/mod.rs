//! From a corpus to ranked, mapped suggestions, and how good those are.

pub mod coverage;
pub mod evaluation;
pub mod health_terms;
mod memo;
pub mod mining;
pub mod pipeline;
pub mod ranking;
pub mod suggestions;
pub mod trends;
