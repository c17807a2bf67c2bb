//! One vocabulary version in memory.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use tokio::runtime::Handle;

use crate::apps::Index;
use crate::mapping::ConceptIndex;
use crate::review::RetiredRows;
use crate::server::problem::Result;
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
    pub loaded: OnceLock<Arc<Loaded>>,
    /// Held by the one who loads or indexes it.
    pub filling: Arc<tokio::sync::Mutex<()>>,
    /// Whether an app has asked for it by its id or number, and so will not move on to the next version.
    pub is_pinned: AtomicBool,
}

impl Slot {
    pub fn new(version: Arc<Version>) -> Slot {
        Slot { version, loaded: OnceLock::new(), filling: Arc::default(), is_pinned: AtomicBool::new(false) }
    }
}
