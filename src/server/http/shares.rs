//! Each key's share of the server: its requests under way, its threads, and the bytes of its bodies and answers.
//!
//! A key that asks for more waits for its own earlier work, or is refused. Others do not notice.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use uuid::Uuid;

use crate::server::background;
use crate::server::problem::{Code, Problem, Result};
use crate::server::service::lock;
use crate::server::settings::Settings;
use crate::server::store::keys::Key;

const MAX_REQUESTS: usize = 256;
/// Long pieces of work that wait or run.
const MAX_LONG_WORK: usize = 32;
/// The server has threads and memory for this many keys that each use all that they may.
const FULL_SHARES: usize = 4;
/// Work that takes no longer is done sooner than it could be handed to another thread.
const CHEAP: Duration = Duration::from_micros(200);
/// About so many of a key's latest requests make up its usual cost.
const COST_WINDOW: u64 = 16;

/// Something of which a key has its own amount, out of the server's.
struct Allowance {
    own: Arc<Semaphore>,
    server: Arc<Semaphore>,
}

/// A part of an allowance, which is given back when this is dropped.
pub struct Charge {
    _permits: [OwnedSemaphorePermit; 2],
}

pub struct Shares {
    cores: usize,
    max_answer_bytes: usize,
    bytes_of_a_key: usize,
    threads: Arc<Semaphore>,
    bytes: Arc<Semaphore>,
    by_key: Mutex<HashMap<Uuid, Arc<Share>>>,
}

impl Shares {
    pub fn new(settings: &Settings) -> Shares {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // Room for the largest answer, while the one before it is still being read.
        let bytes_of_a_key = 2 * settings.max_answer_bytes.max(settings.max_json_bytes());
        Shares {
            cores,
            max_answer_bytes: settings.max_answer_bytes,
            bytes_of_a_key,
            threads: Arc::new(Semaphore::new(FULL_SHARES * cores)),
            bytes: Arc::new(Semaphore::new(FULL_SHARES * bytes_of_a_key)),
            by_key: Mutex::default(),
        }
    }

    pub fn of(&self, key: &Key) -> Arc<Share> {
        let semaphore = |permits| Arc::new(Semaphore::new(permits));
        let new = || {
            Arc::new(Share {
                cores: self.cores,
                max_answer_bytes: self.max_answer_bytes,
                requests: semaphore(MAX_REQUESTS),
                short_work: semaphore(self.cores.div_ceil(2)),
                usual_nanoseconds: AtomicU64::new(0),
                long_work: semaphore(MAX_LONG_WORK),
                threads: Allowance { own: semaphore(self.cores), server: self.threads.clone() },
                bytes: Allowance { own: semaphore(self.bytes_of_a_key), server: self.bytes.clone() },
            })
        };
        lock(&self.by_key).entry(key.id).or_insert_with(new).clone()
    }
}

pub struct Share {
    cores: usize,
    pub max_answer_bytes: usize,
    requests: Arc<Semaphore>,
    short_work: Arc<Semaphore>,
    /// A moving average of what its short work took.
    usual_nanoseconds: AtomicU64,
    long_work: Arc<Semaphore>,
    threads: Allowance,
    bytes: Allowance,
}

/// A request under way.
pub struct Admission {
    pub share: Arc<Share>,
    /// For its body, which stays in memory until it is answered.
    pub charges: Mutex<Vec<Charge>>,
    _place: OwnedSemaphorePermit,
}

/// The right to do long work now.
pub struct Turn {
    pub threads: usize,
    _charge: Charge,
    _place: OwnedSemaphorePermit,
}

impl Turn {
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        background::spawn(move || {
            let _turn = self;
            work()
        })
        .await?
    }
}

fn too_many(what: impl std::fmt::Display) -> Problem {
    Code::RateLimited.because(format!("this key has {what}; let those finish first"))
}

impl Share {
    pub fn admit(self: Arc<Self>) -> Result<Admission> {
        let place = self.requests.clone().try_acquire_owned();
        let place = place.map_err(|_| too_many(format_args!("{MAX_REQUESTS} requests under way")))?;
        Ok(Admission { share: self, charges: Mutex::default(), _place: place })
    }

    /// Charges a part of a body or of an answer. Nothing waits for memory, since it would hold some meanwhile.
    pub fn charge(&self, bytes: usize) -> Result<Charge> {
        let take = |semaphore: &Arc<Semaphore>| semaphore.clone().try_acquire_many_owned(bytes as u32);
        let own = take(&self.bytes.own).map_err(|_| too_many("too many large requests and unread answers"))?;
        let server = take(&self.bytes.server)
            .map_err(|_| Code::Overloaded.because("the server holds too many large requests; try again shortly"))?;
        Ok(Charge { _permits: [own, server] })
    }

    /// Does work of some milliseconds at most: right here while the key's is usually cheap, and otherwise aside.
    pub async fn run_short<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Share) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let is_cheap = Duration::from_nanos(self.usual_nanoseconds.load(Relaxed)) <= CHEAP;
        if is_cheap { self.timed(work) } else { self.run_aside(work).await }
    }

    /// Does short work off the threads that all requests share, on at most half of the cores.
    pub async fn run_aside<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Share) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (share, turn) = (self.clone(), self.short_work.clone().acquire_owned().await);
        tokio::task::spawn_blocking(move || {
            let _turn = turn;
            share.timed(work)
        })
        .await?
    }

    fn timed<T>(&self, work: impl FnOnce(&Share) -> T) -> T {
        let started = Instant::now();
        let done = work(self);
        let took = started.elapsed().as_nanos() as u64;
        self.usual_nanoseconds.update(Relaxed, Relaxed, |usual| (usual * (COST_WINDOW - 1) + took) / COST_WINDOW);
        done
    }

    /// A place among the key's long pieces of work.
    pub fn place(&self) -> Result<OwnedSemaphorePermit> {
        let place = self.long_work.clone().try_acquire_owned();
        place.map_err(|_| too_many(format_args!("{MAX_LONG_WORK} long requests under way")))
    }

    /// Waits for up to so many threads. A key queues for the server's only with what it may use, so keys take turns.
    pub async fn turn(&self, threads: usize) -> Result<Turn> {
        let (place, threads) = (self.place()?, threads.clamp(1, self.cores));
        let take = async |semaphore: &Arc<Semaphore>| {
            semaphore.clone().acquire_many_owned(threads as u32).await.map_err(Problem::internal)
        };
        let permits = [take(&self.threads.own).await?, take(&self.threads.server).await?];
        Ok(Turn { threads, _charge: Charge { _permits: permits }, _place: place })
    }
}
