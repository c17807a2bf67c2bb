//! Gives freed memory back to the system.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const GIVE_BACK_EVERY: Duration = Duration::from_millis(10);

/// The allocator does so only while it is busy, so after large work a quiet server would keep all that it had needed.
pub fn give_back() {
    // SAFETY: it has no precondition, and may be called from any thread.
    unsafe { libmimalloc_sys::mi_collect(true) }
}

/// Does work whose result stays in memory. Otherwise the result would lie thinly spread over pages that its
/// temporaries had filled, and hold a tenth more. Jobs do without, since this costs a tenth more time.
pub fn sparingly<T>(work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_working, ended) = channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(GIVE_BACK_EVERY) == Err(RecvTimeoutError::Timeout) {
                give_back();
            }
            give_back();
        });
        work()
    })
}
