//! One vocabulary version in memory.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use tokio::runtime::Handle;

use crate::apps::Index;
use crate::mapping::ConceptIndex;
use crate::review::RetiredRows;
use crate::server::problem::Result;
use crate::server::service::lock;
use crate::server::store::Store;
use crate::server::store::vocabularies::Version;
use crate::vocabulary::{Vocabulary, VocabularyBuilder};

/// A version merged with its references, and what has been built from it. Versions never change, so it is never stale.
pub struct Loaded {
    pub vocabulary: Arc<Vocabulary>,
    pub index: Index,
    pub retired: RetiredRows,
    /// For an encoder other than the built-in one.
    pub(in crate::server) concept_index: Mutex<Option<Arc<ConceptIndex>>>,
}

impl Loaded {
    /// This blocks.
    pub(super) fn read(runtime: &Handle, store: &Store, version: &Version, shows_restricted: bool) -> Result<Loaded> {
        let read_into = |builder: &mut VocabularyBuilder, id| {
            runtime.block_on(store.read_records(id, |record| {
                builder.add(record);
                ControlFlow::Continue(())
            }))
        };
        let retired = runtime.block_on(store.retired_rows(version.id))?;
        let mut builder = VocabularyBuilder::default();
        read_into(&mut builder, version.id)?;
        retired.iter().for_each(|row| builder.retire(&row.term, &row.cui));
        for reference in &version.references {
            builder.begin_reference();
            read_into(&mut builder, reference.id)?;
        }
        let vocabulary = Arc::new(builder.build());
        let index = Index::new(vocabulary.clone(), shows_restricted);
        Ok(Loaded { vocabulary, index, retired, concept_index: Mutex::default() })
    }
}

/// A version's place in memory, which all who want it share.
pub(super) struct Slot {
    pub version: Arc<Version>,
    content: Mutex<Content>,
    /// Held by the one who loads or indexes it.
    pub filling: Arc<tokio::sync::Mutex<()>>,
    /// Whether an app has asked for it by its id or number, and so will not move on to the next version.
    pub is_pinned: AtomicBool,
}

#[derive(Default)]
struct Content {
    loaded: Option<Arc<Loaded>>,
    /// Whether the one who fills it is waiting for a turn.
    is_queued: bool,
}

impl Slot {
    pub fn new(version: Arc<Version>) -> Slot {
        Slot { version, content: Mutex::default(), filling: Arc::default(), is_pinned: AtomicBool::new(false) }
    }

    pub fn loaded(&self) -> Option<Arc<Loaded>> {
        lock(&self.content).loaded.clone()
    }

    pub fn is_in_use(&self) -> bool {
        lock(&self.content).loaded.as_ref().is_some_and(|loaded| Arc::strong_count(loaded) > 1)
    }

    pub fn mark_queued(&self) {
        lock(&self.content).is_queued = true;
    }

    /// Takes it out of the queue, and reads it unless it is still loaded. The caller holds `filling`.
    pub fn get_or_read(&self, read: impl FnOnce() -> Result<Loaded>) -> Result<Arc<Loaded>> {
        lock(&self.content).is_queued = false;
        let loaded = self.loaded().map_or_else(|| read().map(Arc::new), Ok)?;
        lock(&self.content).loaded = Some(loaded.clone());
        Ok(loaded)
    }

    /// Lets go of an evicted version. Requests that are queued for its index would keep its terms in memory, beside
    /// the version that took its place, so those are freed and will be read again.
    pub fn release(self: Arc<Self>) {
        let mut content = lock(&self.content);
        let terms = if content.is_queued { content.loaded.take() } else { None };
        drop(content);
        drop(terms);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_empty() -> Result<Loaded> {
        let vocabulary = Arc::new(VocabularyBuilder::default().build());
        let index = Index::new(vocabulary.clone(), false);
        Ok(Loaded { vocabulary, index, retired: RetiredRows::from_iter([]), concept_index: Mutex::default() })
    }

    #[test]
    fn eviction_frees_the_terms_that_only_queued_requests_hold() {
        let waited_for = Arc::new(Slot::new(Arc::default()));
        let terms = Arc::downgrade(&waited_for.get_or_read(read_empty).unwrap());
        waited_for.mark_queued();
        waited_for.clone().release();
        assert!(terms.upgrade().is_none());

        // Those who shared a load that has had its turn are still served from it.
        waited_for.get_or_read(read_empty).unwrap();
        waited_for.clone().release();
        assert!(waited_for.loaded().is_some());
    }
}
