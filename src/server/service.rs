//! What the HTTP handlers and the workers of one process share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use foldhash::HashMap;

use crate::mapping::ConceptIndex;
use crate::ml::encoder::{Encoder, EncoderSource};
use crate::progress::{Cancelled, Progress};
use crate::server::problem::Result;
use crate::server::settings::Settings;
use crate::server::store::Store;
use crate::server::store::corpora::AuthorHasher;
use crate::server::store::keys::Role;
use crate::server::store::references::Attachments;
use crate::server::versions::{Loaded, Versions};

pub struct Service {
    pub store: Store,
    pub settings: Settings,
    pub authors: AuthorHasher,
    pub versions: Arc<Versions>,
    encoders: Mutex<HashMap<EncoderSource, Option<Arc<Encoder>>>>,
}

pub fn lock<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a lock that may be held for minutes, unless the work is cancelled first.
fn wait_for<'a, T>(cache: &'a Mutex<T>, progress: &Progress) -> Result<MutexGuard<'a, T>, Cancelled> {
    loop {
        match cache.try_lock() {
            Ok(guard) => return Ok(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => progress.check().map(|()| std::thread::sleep(Duration::from_millis(2)))?,
        }
    }
}

impl Service {
    pub async fn new(store: Store, settings: Settings) -> Result<Arc<Service>> {
        let authors = match &settings.author_key {
            Some(key) => AuthorHasher::new(key.expose().as_bytes()),
            None => AuthorHasher::new(&store.secret("authors").await?),
        };
        let versions = Versions::new(store.clone(), settings.clone());
        Ok(Arc::new(Service { store, settings, authors, versions, encoders: Mutex::default() }))
    }

    /// Curators need restricted strings to judge a mapping. Others get them only if the operator says so.
    pub fn shows_restricted_to(&self, role: Role) -> bool {
        role >= Role::Curator || self.settings.allow_restricted
    }

    /// `wanted` names the references to attach. None keeps those that a vocabulary has.
    pub fn attachments(&self, wanted: Option<Vec<String>>) -> Attachments {
        Attachments { wanted, max_terms: self.settings.max_loaded_terms }
    }

    /// An encoder, downloaded and loaded on first use. This blocks.
    pub fn encoder(&self, source: &EncoderSource, progress: &Progress) -> anyhow::Result<Option<Arc<Encoder>>> {
        let mut encoders = wait_for(&self.encoders, progress)?;
        if !encoders.contains_key(source) {
            encoders.insert(source.clone(), self.settings.resources.open_encoder(source, progress)?);
        }
        Ok(encoders[source].clone())
    }

    /// The mapper's index of a version, made on first use. This blocks.
    pub fn concept_index(
        &self,
        loaded: &Loaded,
        source: &EncoderSource,
        progress: &Progress,
    ) -> anyhow::Result<Arc<ConceptIndex>> {
        if *source == EncoderSource::Builtin {
            return Ok(loaded.index.concept_index().clone());
        }
        let encoder = self.encoder(source, progress)?;
        let mut kept = wait_for(&loaded.concept_index, progress)?;
        // This process opens each encoder once, so its address tells it from others.
        let address = |encoder: &Option<Arc<Encoder>>| encoder.as_ref().map(Arc::as_ptr);
        if let Some(index) = kept.as_ref().filter(|index| address(&index.encoder) == address(&encoder)) {
            return Ok(index.clone());
        }
        let threads = self.settings.resources.thread_pool()?;
        let index = threads.install(|| ConceptIndex::new(&loaded.vocabulary, encoder, progress))?;
        Ok(kept.insert(Arc::new(index)).clone())
    }
}
