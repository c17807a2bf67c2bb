//! Gives freed memory back to the system.

/// The allocator does so only while it is busy, so after large work a quiet server would keep all that it had needed.
pub fn give_back() {
    // SAFETY: it has no precondition, and may be called from any thread.
    unsafe { libmimalloc_sys::mi_collect(true) }
}
