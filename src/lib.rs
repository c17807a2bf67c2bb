//! layterm finds the health words that people really use, and gets them into a vocabulary that apps can query.
//!
//! `ARCHITECTURE.md` has the map.

pub mod apps;
pub mod cli;
pub mod discovery;
pub mod download;
pub mod formats;
pub mod mapping;
pub mod ml;
mod packed;
pub mod progress;
pub mod review;
mod server;
pub mod standard;
pub mod text;
pub mod training;
pub mod vocabulary;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
