//! What the HTTP handlers and the workers of one process share.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use hashlink::LruCache;
use tokio::runtime::Handle;
use tokio::sync::OnceCell;
use uuid::Uuid;

use crate::apps::Index;
use crate::mapping::ConceptIndex;
use crate::ml::encoder::{Encoder, EncoderSource};
use crate::progress::{Cancelled, Progress};
use crate::review::RetiredRows;
use crate::server::problem::{Code, Result};
use crate::server::settings::Settings;
use crate::server::store::Store;
use crate::server::store::corpora::AuthorHasher;
use crate::server::store::keys::Role;
use crate::server::store::references::Attachments;
use crate::server::store::vocabularies::Version;
use crate::vocabulary::{Vocabulary, VocabularyBuilder};

/// A version that is published or deleted through another process shows here within this long.
const TRUST_NAME_FOR: Duration = Duration::from_secs(1);

/// A vocabulary version in memory, with what has been built from it.
pub struct Loaded {
    pub vocabulary: Arc<Vocabulary>,
    pub index: Index,
    pub retired: RetiredRows,
    concept_index: Mutex<Option<Arc<ConceptIndex>>>,
}

pub struct Service {
    pub store: Store,
    pub settings: Settings,
    pub authors: AuthorHasher,
    /// Versions never change, so one that is loaded is never stale.
    loaded: Mutex<LruCache<Uuid, Arc<OnceCell<Arc<Loaded>>>>>,
    names: Mutex<HashMap<String, (Arc<Version>, Instant)>>,
    encoders: Mutex<HashMap<EncoderSource, Option<Arc<Encoder>>>>,
}

fn lock<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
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

/// Reads a version and its references, and makes one vocabulary of them. This blocks.
fn merge(store: &Store, id: Uuid, references: &[Uuid], retired: &RetiredRows) -> Result<Vocabulary> {
    let read_into = |builder: &mut VocabularyBuilder, id| {
        Handle::current().block_on(store.read_records(id, |record| {
            builder.add(record);
            ControlFlow::Continue(())
        }))
    };
    let mut builder = VocabularyBuilder::default();
    read_into(&mut builder, id)?;
    retired.iter().for_each(|row| builder.retire(&row.term, &row.cui));
    for &reference in references {
        builder.begin_reference();
        read_into(&mut builder, reference)?;
    }
    Ok(builder.build())
}

impl Service {
    pub async fn new(store: Store, settings: Settings) -> Result<Arc<Service>> {
        let authors = match &settings.author_key {
            Some(key) => AuthorHasher::new(key.expose().as_bytes()),
            None => AuthorHasher::new(&store.secret("authors").await?),
        };
        let loaded = Mutex::new(LruCache::new(settings.loaded_versions.get()));
        Ok(Arc::new(Service { store, settings, authors, loaded, names: Mutex::default(), encoders: Mutex::default() }))
    }

    /// Curators need restricted strings to judge a mapping. Others get them only if the operator says so.
    pub fn shows_restricted_to(&self, role: Role) -> bool {
        role >= Role::Curator || self.settings.allow_restricted
    }

    /// Resolves an id or a name, without asking the database on every request.
    pub async fn version(&self, id_or_name: &str) -> Result<Arc<Version>> {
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

    /// Makes a publication or a deletion take effect at once in this process.
    pub fn forget_names(&self) {
        lock(&self.names).clear();
    }

    /// `wanted` names the references to attach. None keeps those that a vocabulary has.
    pub fn attachments(&self, wanted: Option<Vec<String>>) -> Attachments {
        Attachments { wanted, max_terms: self.settings.max_loaded_terms }
    }

    pub fn can_load(&self, version: &Version) -> bool {
        version.loaded_terms() <= self.settings.max_loaded_terms
    }

    /// A version in memory, merged with its references. Callers that ask at once share one load.
    pub async fn load(&self, version: &Version) -> Result<Arc<Loaded>> {
        let (id, most) = (version.id, self.settings.max_loaded_terms);
        if !self.can_load(version) {
            return Err(Code::InvalidRequest.because(format!(
                "the vocabulary has more than {most} rows, so it can only be a job's reference; import fewer of its sources, \
                 or raise max_loaded_terms (LAYTERM_MAX_LOADED_TERMS)"
            )));
        }
        let cell = {
            let mut loaded = lock(&self.loaded);
            loaded.get(&id).cloned().unwrap_or_else(|| {
                let cell = Arc::default();
                loaded.insert(id, Arc::clone(&cell));
                cell
            })
        };
        if let Some(loaded) = cell.get() {
            return Ok(loaded.clone());
        }
        let (store, shows_restricted) = (self.store.clone(), self.settings.allow_restricted);
        let references: Vec<Uuid> = version.references.iter().map(|reference| reference.id).collect();
        let load = move || async move {
            let retired = store.retired_rows(id).await?;
            let build = move || {
                let vocabulary = Arc::new(merge(&store, id, &references, &retired)?);
                Result::<_>::Ok(Arc::new(Loaded {
                    index: Index::new(vocabulary.clone(), shows_restricted),
                    vocabulary,
                    retired,
                    concept_index: Mutex::default(),
                }))
            };
            tokio::task::spawn_blocking(build).await?
        };
        // In a task of its own, the load is not lost with a client that gives up.
        tokio::spawn(async move { cell.get_or_try_init(load).await.cloned() }).await?
    }

    /// A version in memory, with the index for apps built.
    pub async fn indexed(&self, version: &Version) -> Result<Arc<Loaded>> {
        let loaded = self.load(version).await?;
        if !loaded.index.is_built() {
            let loaded = loaded.clone();
            tokio::task::spawn_blocking(move || loaded.index.build()).await?;
        }
        Ok(loaded)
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
        let index = Arc::new(ConceptIndex::new(&loaded.vocabulary, encoder, progress)?);
        Ok(kept.insert(index).clone())
    }
}
