//! Values that are computed on first use, by a computation that can fail.

use std::sync::OnceLock;

/// Unlike `OnceLock::get_or_init`, this holds no lock while it computes, so `compute` is free to use rayon: a thread
/// that waits inside rayon picks up other work, which may ask for the same value.
pub fn once<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}
