//! Threads for long work. They yield the processor to those that answer requests.

use std::sync::LazyLock;

use rustix::process::{getpid, getpriority_process, setpriority_process};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::JoinHandle;

/// This much nicer than the process, a thread gets about a tenth of a core that an ordinary one wants.
const NICENESS: i32 = 10;

/// Only its pool of blocking threads is used. A thread cannot get its priority back, so these are kept apart.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let built = Builder::new_current_thread().thread_name("background").on_thread_start(lower_priority).build();
    built.expect("a runtime without drivers needs nothing of the system")
});

fn lower_priority() {
    // Only Linux gives each thread a priority of its own.
    if cfg!(target_os = "linux")
        && let Ok(usual) = getpriority_process(Some(getpid()))
    {
        setpriority_process(None, usual + NICENESS).ok();
    }
}

/// As `spawn_blocking`. The work's current runtime is the caller's.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    let caller = Handle::current();
    RUNTIME.spawn_blocking(move || {
        let _entered = caller.enter();
        work()
    })
}

/// A pool for one piece of parallel work. In a shared one, short work would wait until the long was done.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).start_handler(|_| lower_priority()).build()
}
