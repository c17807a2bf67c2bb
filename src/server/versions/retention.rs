//! Which versions stay in memory. No key's requests can push out the latest, or more than one of other keys'.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use hashlink::LinkedHashMap;
use uuid::Uuid;

use super::loaded::Slot;
use crate::server::store::vocabularies::Version;

/// One key's older versions of one vocabulary may fill one in so many of the places.
const SHARES: usize = 4;

struct Other {
    slot: Arc<Slot>,
    /// The key that asked for it, for as long as nobody else has.
    sole_user: Option<Uuid>,
}

pub struct Retention {
    max_others: usize,
    max_latest_terms: i64,
    /// By name, the least recently used first.
    latest: LinkedHashMap<String, Arc<Slot>>,
    /// Likewise, by id.
    others: LinkedHashMap<Uuid, Other>,
    /// These, and those that are only being waited for.
    all: HashMap<Uuid, Weak<Slot>>,
    /// Freeing a version takes a while, so that is left to the caller.
    pub released: Vec<Arc<Slot>>,
}

impl Retention {
    pub fn new(max_others: usize, max_latest_terms: i64) -> Retention {
        let (latest, others, all, released) = Default::default();
        Retention { max_others, max_latest_terms, latest, others, all, released }
    }

    pub fn slot(&mut self, version: &Version) -> Arc<Slot> {
        self.all.get(&version.id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let slot = Arc::new(Slot::new(Arc::new(version.clone())));
            self.all.retain(|_, slot| slot.strong_count() > 0);
            self.all.insert(version.id, Arc::downgrade(&slot));
            slot
        })
    }

    pub fn latest(&mut self, name: &str) -> Option<&Slot> {
        self.latest.to_back(name).map(|slot| &**slot)
    }

    pub fn latest_versions(&self) -> Vec<Arc<Version>> {
        self.latest.values().map(|slot| slot.version.clone()).collect()
    }

    /// Switches its name over to a version whose index is built, unless a later one is there already.
    pub fn keep_latest(&mut self, slot: &Arc<Slot>) {
        let version = &slot.version;
        if self.latest(&version.name).is_some_and(|kept| kept.version.version >= version.version) {
            return;
        }
        self.others.remove(&version.id);
        self.release_superseded(version);
        let replaced = match self.latest.insert(version.name.clone(), slot.clone()) {
            Some(previous) if previous.is_pinned.load(Relaxed) => self.make_room_for(&previous, None),
            previous => previous,
        };
        self.released.extend(replaced);
        while self.latest.values().map(|slot| slot.version.loaded_terms()).sum::<i64>() > self.max_latest_terms {
            self.released.extend(self.latest.pop_front().map(|(_, slot)| slot));
        }
    }

    pub fn release_latest(&mut self, version: &Version) {
        if self.is_latest(version) {
            self.released.extend(self.latest.remove(&version.name));
        }
    }

    fn is_latest(&self, version: &Version) -> bool {
        self.latest.get(&version.name).is_some_and(|kept| kept.version.id == version.id)
    }

    /// Keeps any version for a while, unless its place is held by one that is being loaded: that would stay in memory
    /// anyway, and the key would have both. `user` is the key that asks, or none for a job or a review.
    pub fn keep(&mut self, slot: &Arc<Slot>, user: Option<Uuid>) {
        let displaced = self.place_to_free(&slot.version.name, user).map(|id| &self.others[&id].slot);
        if self.others.contains_key(&slot.version.id) || displaced.is_none_or(|other| other.filling.try_lock().is_ok())
        {
            let replaced = self.make_room_for(slot, user);
            self.released.extend(replaced);
        }
    }

    /// Keeps a version, whatever has to go for it, and returns that.
    pub fn make_room_for(&mut self, slot: &Arc<Slot>, user: Option<Uuid>) -> Option<Arc<Slot>> {
        if self.is_latest(&slot.version) {
            return None;
        }
        if let Some(other) = self.others.to_back(&slot.version.id) {
            other.sole_user.take_if(|sole_user| Some(*sole_user) != user);
            return None;
        }
        self.release_superseded(&slot.version);
        let evicted = self.place_to_free(&slot.version.name, user).and_then(|id| self.others.remove(&id));
        self.others.insert(slot.version.id, Other { slot: slot.clone(), sole_user: user });
        evicted.map(|other| other.slot)
    }

    /// Jobs and reviews move on to a name's next version, so the earlier ones that only they used can go.
    fn release_superseded(&mut self, next: &Version) {
        let is_superseded = |Other { slot, sole_user }: &Other| {
            let is_earlier = slot.version.name == next.name && slot.version.version < next.version;
            let is_for_apps = sole_user.is_some() || slot.is_pinned.load(Relaxed);
            is_earlier && next.published_at.is_some() && !is_for_apps && !slot.is_in_use()
        };
        let superseded = self.others.values().filter(|other| is_superseded(other));
        let ids: Vec<Uuid> = superseded.map(|other| other.slot.version.id).collect();
        self.released.extend(ids.iter().filter_map(|id| self.others.remove(id)).map(|other| other.slot));
    }

    /// A key gives up a version of its own before another's. Walking through a name's versions costs only its share.
    fn place_to_free(&self, name: &str, user: Option<Uuid>) -> Option<Uuid> {
        let own = self.others.values().filter(|other| user.is_some() && other.sole_user == user);
        let namesakes: Vec<&Other> = own.clone().filter(|other| other.slot.version.name == name).collect();
        let has_its_share = namesakes.len() >= self.max_others.div_ceil(SHARES);
        let first_to_go = namesakes.into_iter().chain(own).chain(self.others.values()).next()?;
        (has_its_share || self.others.len() >= self.max_others).then_some(first_to_go.slot.version.id)
    }
}
