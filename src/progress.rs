//! How far a long computation has got, and the flag that stops it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde::Serialize;
use strum::{Display, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    Loading,
    Downloading,
    Encoding,
    Analysing,
    Counting,
    Gathering,
    Clustering,
    Ranking,
    Mapping,
    /// Groups, topics, conflicts, trends and coverage.
    Summarising,
    Evaluating,
    Storing,
    /// This and the next are the two stages of an import.
    Fetching,
    Importing,
}

impl Stage {
    /// The part of the whole bar that the stage fills, from rough timings.
    fn span(self) -> (f32, f32) {
        match self {
            Stage::Loading => (0.0, 0.02),
            Stage::Downloading => (0.02, 0.05),
            Stage::Encoding => (0.05, 0.2),
            Stage::Analysing => (0.2, 0.3),
            Stage::Counting => (0.3, 0.36),
            Stage::Gathering => (0.36, 0.42),
            Stage::Clustering => (0.42, 0.55),
            Stage::Ranking => (0.55, 0.78),
            Stage::Mapping => (0.78, 0.89),
            Stage::Summarising => (0.89, 0.92),
            Stage::Evaluating => (0.42, 0.99),
            Stage::Storing => (0.92, 1.0),
            Stage::Fetching => (0.0, 0.5),
            Stage::Importing => (0.5, 1.0),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

struct State {
    stage: Stage,
    since: Instant,
    fraction: f32,
    seconds: BTreeMap<Stage, f64>,
}

/// Shared between the threads that work and the one that watches them.
pub struct Progress {
    state: Mutex<State>,
    cancelled: AtomicBool,
}

/// Stops the work once nobody is waiting for it.
pub struct CancelOnDrop(Arc<Progress>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Default for Progress {
    fn default() -> Self {
        let state = State { stage: Stage::Loading, since: Instant::now(), fraction: 0.0, seconds: BTreeMap::new() };
        Progress { state: Mutex::new(state), cancelled: AtomicBool::new(false) }
    }
}

impl Progress {
    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn enter(&self, stage: Stage) -> Result<(), Cancelled> {
        let mut state = self.state();
        let (ended, seconds) = (state.stage, state.since.elapsed().as_secs_f64());
        *state.seconds.entry(ended).or_default() += seconds;
        (state.stage, state.since) = (stage, Instant::now());
        drop(state);
        #[cfg(debug_assertions)]
        self.inject_fault(stage);
        self.advance(0, 1)
    }

    /// For tests: `LAYTERM_FAULT=hold:STAGE` or `panic:STAGE` strikes a process once. Release builds lack this.
    #[cfg(debug_assertions)]
    fn inject_fault(&self, stage: Stage) {
        static HAS_STRUCK: AtomicBool = AtomicBool::new(false);
        let fault = std::env::var("LAYTERM_FAULT").unwrap_or_default();
        if fault.ends_with(&format!(":{stage}")) && !HAS_STRUCK.swap(true, Ordering::Relaxed) {
            assert!(fault.starts_with("hold:"), "an injected panic");
            while self.check().is_ok() {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
        }
    }

    /// Reports how much of the current stage is done. The bar never moves back.
    pub fn advance(&self, done: usize, total: usize) -> Result<(), Cancelled> {
        let mut state = self.state();
        let (start, end) = state.stage.span();
        state.fraction = state.fraction.max(start + (end - start) * (done as f32 / total.max(1) as f32).min(1.0));
        self.check()
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn cancel_on_drop(self: &Arc<Self>) -> CancelOnDrop {
        CancelOnDrop(self.clone())
    }

    /// The stage, and the share of all the work that is done.
    pub fn now(&self) -> (Stage, f32) {
        let state = self.state();
        (state.stage, state.fraction)
    }

    /// Seconds spent in each stage so far.
    pub fn timings(&self) -> BTreeMap<Stage, f64> {
        let state = self.state();
        let mut seconds = state.seconds.clone();
        *seconds.entry(state.stage).or_default() += state.since.elapsed().as_secs_f64();
        seconds.values_mut().for_each(|value| *value = (*value * 1000.0).round() / 1000.0);
        seconds
    }
}
