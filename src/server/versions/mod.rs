//! Vocabulary versions in memory: which one a name means, how they are loaded, and how long they are kept.
//!
//! Once apps have used a name, its latest version stays loaded, and the next is loaded before it is switched in.

mod loaded;
mod retention;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use uuid::Uuid;

pub use loaded::Loaded;
use loaded::Slot;
use retention::Retention;

use crate::server::problem::{Code, Problem, Result};
use crate::server::service::lock;
use crate::server::settings::Settings;
use crate::server::store::Store;
use crate::server::store::vocabularies::Version;
use crate::server::{background, memory};

/// A version that is published or deleted through another process is noticed here within this long.
const TRUST_NAME_FOR: Duration = Duration::from_secs(1);
/// A key has one load at a time, so another's never waits for it.
const LOADS_AT_ONCE: usize = 2;
const MAX_WAITING_LOADS: usize = 8;
/// The latest versions together may be as large as this many of the largest.
const MAX_LARGEST_VERSIONS: i64 = 4;

/// What a route reads of a version.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Only its terms and concepts, which take about a third of its memory.
    Terms,
    Index,
}

/// A version that is ready for a route's [`Need`].
#[derive(Clone)]
pub struct Served {
    pub version: Arc<Version>,
    pub loaded: Arc<Loaded>,
}

/// What is wanted of a version, and by which key.
#[derive(Clone, Copy, Default)]
struct Demand {
    user: Option<Uuid>,
    needs_index: bool,
    is_latest: bool,
    /// Whether to load it at a low priority. Not so where there is nothing else to serve.
    gives_way: bool,
}

pub struct Versions {
    store: Store,
    settings: Settings,
    names: Mutex<HashMap<String, (Arc<Version>, Instant)>>,
    retention: Mutex<Retention>,
    loads: Arc<Semaphore>,
    loads_by_user: Mutex<HashMap<Uuid, Arc<Semaphore>>>,
}

impl Versions {
    pub fn new(store: Store, settings: Settings) -> Arc<Versions> {
        let max_latest_terms = settings.max_loaded_terms.saturating_mul(MAX_LARGEST_VERSIONS);
        Arc::new(Versions {
            retention: Mutex::new(Retention::new(settings.loaded_versions.get(), max_latest_terms)),
            store,
            settings,
            names: Mutex::default(),
            loads: Arc::new(Semaphore::new(LOADS_AT_ONCE)),
            loads_by_user: Mutex::default(),
        })
    }

    /// Resolves an id or a name, without asking the database on every request.
    pub async fn resolve(&self, id_or_name: &str) -> Result<Arc<Version>> {
        if let Some((version, _)) =
            lock(&self.names).get(id_or_name).filter(|(_, checked)| checked.elapsed() < TRUST_NAME_FOR)
        {
            return Ok(version.clone());
        }
        let (checked, version) = (Instant::now(), Arc::new(self.store.vocabulary(id_or_name).await?));
        let mut names = lock(&self.names);
        names.retain(|_, (_, checked)| checked.elapsed() < TRUST_NAME_FOR);
        names.insert(id_or_name.to_owned(), (version.clone(), checked));
        Ok(version)
    }

    pub fn can_load(&self, version: &Version) -> bool {
        version.loaded_terms() <= self.settings.max_loaded_terms
    }

    /// A version in memory, for a job, a review or an export.
    pub async fn load(self: &Arc<Self>, version: &Version) -> Result<Arc<Loaded>> {
        self.fetch(version, Demand::default()).await
    }

    /// What apps get under a name now, if any has used it. While a new version loads, that is the one before.
    pub fn switched_in(&self, name: &str) -> Option<Served> {
        let mut retention = lock(&self.retention);
        let slot = retention.latest(name)?;
        Some(Served { version: slot.version.clone(), loaded: slot.loaded()? })
    }

    /// A version for a key that asked for it by name, or else `is_pinned`. The latest is ready for every need.
    pub async fn serve(
        self: &Arc<Self>,
        version: Arc<Version>,
        user: Uuid,
        is_pinned: bool,
        need: Need,
    ) -> Result<Served> {
        let is_latest = !is_pinned || self.resolve(&version.name).await.is_ok_and(|latest| latest.id == version.id);
        let needs_index = is_latest || need == Need::Index;
        let loaded =
            self.fetch(&version, Demand { user: Some(user), needs_index, is_latest, gives_way: !is_latest }).await?;
        if is_pinned {
            lock(&self.retention).slot(&version).is_pinned.store(true, Relaxed);
        }
        Ok(Served { version, loaded })
    }

    /// Makes a publication or a deletion take effect in this process. It returns once apps get the new version.
    pub async fn refresh(self: &Arc<Self>) {
        self.forget_names();
        self.follow_changes().await;
    }

    /// The same, without waiting: apps follow shortly.
    pub fn forget_names(&self) {
        lock(&self.names).clear();
    }

    /// Follows what other processes publish and delete. It never returns.
    pub async fn watch(self: &Arc<Self>) {
        loop {
            tokio::time::sleep(TRUST_NAME_FOR).await;
            self.follow_changes().await;
        }
    }

    async fn follow_changes(self: &Arc<Self>) {
        let served = lock(&self.retention).latest_versions();
        for version in served {
            if self.switch_from(&version).await.is_err_and(|problem| problem.code != Code::DatabaseUnavailable) {
                // The next request finds out for itself what is wrong, and says so.
                self.retain(|retention| retention.release_latest(&version));
            }
        }
    }

    /// Fails if the version is gone, or its successor cannot be loaded.
    async fn switch_from(self: &Arc<Self>, served: &Version) -> Result<()> {
        let latest = self.store.vocabulary(&served.name).await?;
        if latest.id != served.id {
            self.store.vocabulary(&served.id.to_string()).await?;
            self.fetch(&latest, Demand { user: None, needs_index: true, is_latest: true, gives_way: true }).await?;
        }
        Ok(())
    }

    /// Callers that ask at once share one load. It is dropped if all give up before it starts, but not after.
    async fn fetch(self: &Arc<Self>, version: &Version, demand: Demand) -> Result<Arc<Loaded>> {
        if !self.can_load(version) {
            return Err(Code::InvalidRequest.because(format!(
                "the vocabulary has more than {} rows, so it can only be a job's reference; import fewer of its sources, \
                 or raise max_loaded_terms (LAYTERM_MAX_LOADED_TERMS)",
                self.settings.max_loaded_terms
            )));
        }
        let slot = lock(&self.retention).slot(version);
        if let Some(loaded) = self.keep_if_ready(&slot, demand) {
            return Ok(loaded);
        }
        let filling = slot.filling.clone().lock_owned().await;
        if let Some(loaded) = self.keep_if_ready(&slot, demand) {
            return Ok(loaded);
        }
        slot.mark_queued();
        let turn = self.turn_to_load(demand.user).await?;
        let versions = self.clone();
        let fill = move || {
            let _held = (filling, turn);
            versions.fill(&slot, demand)?;
            Ok(versions.keep_if_ready(&slot, demand).expect("it has just been filled"))
        };
        let filling = if demand.gives_way { background::spawn(fill) } else { tokio::task::spawn_blocking(fill) };
        filling.await?
    }

    fn keep_if_ready(&self, slot: &Arc<Slot>, demand: Demand) -> Option<Arc<Loaded>> {
        let loaded = slot.loaded().filter(|loaded| !demand.needs_index || loaded.index.is_built())?;
        self.retain(
            |retention| if demand.is_latest { retention.keep_latest(slot) } else { retention.keep(slot, demand.user) },
        );
        Some(loaded)
    }

    fn retain<T>(&self, change: impl FnOnce(&mut Retention) -> T) -> T {
        let mut retention = lock(&self.retention);
        let outcome = change(&mut retention);
        let released = std::mem::take(&mut retention.released);
        if !released.is_empty() {
            background::spawn(move || {
                released.into_iter().for_each(Slot::release);
                memory::give_back();
            });
        }
        outcome
    }

    async fn turn_to_load(&self, user: Option<Uuid>) -> Result<Vec<OwnedSemaphorePermit>> {
        let one_at_a_time = || Arc::new(Semaphore::new(1));
        let own = user.map(|user| lock(&self.loads_by_user).entry(user).or_insert_with(one_at_a_time).clone());
        // Each load that waits or runs has a reference, and so has the map.
        if own.as_ref().is_some_and(|own| Arc::strong_count(own) > MAX_WAITING_LOADS + 1) {
            return Err(Code::RateLimited.because(format!(
                "this key is waiting for {MAX_WAITING_LOADS} other versions to load; use fewer at once"
            )));
        }
        let mut permits = Vec::new();
        for semaphore in own.into_iter().chain([self.loads.clone()]) {
            permits.push(semaphore.acquire_owned().await.map_err(Problem::internal)?);
        }
        Ok(permits)
    }

    /// This blocks.
    fn fill(&self, slot: &Arc<Slot>, demand: Demand) -> Result<()> {
        // The version that it replaces goes first, so that the two are not in memory together.
        if !demand.is_latest
            && let Some(replaced) = self.retain(|retention| retention.make_room_for(slot, demand.user))
        {
            replaced.release();
        }
        let sibling = self.switched_in(&slot.version.name);
        let (runtime, started) = (Handle::current(), Instant::now());
        let load = || {
            let read = || Loaded::read(&runtime, &self.store, &slot.version, self.settings.allow_restricted);
            let loaded = slot.get_or_read(read)?;
            if demand.needs_index {
                loaded.index.build(sibling.as_ref().map(|served| &served.loaded.index));
            }
            tracing::info!(version = %slot.version.id, ms = started.elapsed().as_millis() as u64, "version loaded");
            Ok(())
        };
        // These threads inherit the priority of this one.
        memory::sparingly(|| rayon::ThreadPoolBuilder::new().build().map_err(Problem::internal)?.install(load))
    }
}
