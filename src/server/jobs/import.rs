//! A job that fetches the standard vocabulary, and publishes it with its references. All appear, or none.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::progress::{Cancelled, Progress, Stage};
use crate::server::problem::{Code, Problem, Result};
use crate::server::service::Service;
use crate::server::store::jobs::{Import, Job, Plan};
use crate::server::store::vocabularies::{self, NewVersion, Sink, WhenTaken};
use crate::server::store::{self};
use crate::standard::{Fetched, Origin, Source};

#[derive(Debug, Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportRequest {
    /// What routes will call the vocabulary. `chv` by default.
    #[schema(max_length = 100)]
    name: Option<String>,
    /// All five by default. Without `chv`, the first in the order of the default is the vocabulary, and names it.
    #[schema(min_items = 1)]
    sources: Option<Vec<Source>>,
    /// Under an existing name: make a draft, which can be previewed before it is published.
    #[serde(default)]
    draft: bool,
}

/// Queues the import when the transaction commits. `may_replace` allows new versions of names that exist.
pub async fn submit_import(
    service: &Service,
    transaction: &mut PgConnection,
    request: &ImportRequest,
    holder: &str,
    may_replace: bool,
) -> Result<Job> {
    let is_wanted = |source: &Source| request.sources.as_ref().is_none_or(|wanted| wanted.contains(source));
    let sources: Vec<Source> = Source::ALL.into_iter().filter(is_wanted).collect();
    let (base, references) =
        sources.split_first().ok_or_else(|| Code::InvalidRequest.because("name at least one source"))?;
    let name = request.name.clone().unwrap_or_else(|| base.to_string());
    vocabularies::check_name(&name)?;
    if references.iter().any(|source| source.to_string() == name) {
        return Err(
            Code::InvalidRequest.because(format!("`{name}` is the name of one of its references; choose another"))
        );
    }
    if !may_replace && vocabularies::is_taken(&mut *transaction, &name).await? {
        return Err(vocabularies::name_is_taken(&name));
    }
    let plan = Plan {
        vocabulary: Uuid::now_v7(),
        vocabulary_name: name,
        import: Some(Import { sources, requested_by: holder.to_owned(), may_replace, draft: request.draft }),
        ..Plan::default()
    };
    store::jobs::create(transaction, &plan, &[], service.settings.max_queued_jobs).await
}

pub(super) async fn perform(
    service: &Service,
    job: &Job,
    import: &Import,
    progress: &Arc<Progress>,
) -> anyhow::Result<()> {
    let fetcher = service.settings.resources.fetcher()?;
    let fetch = {
        let (sources, progress) = (import.sources.clone(), progress.clone());
        move || sources.into_iter().map(|source| fetcher.fetch(source, &progress)).collect::<anyhow::Result<Vec<_>>>()
    };
    let mut references = tokio::task::spawn_blocking(fetch).await.map_err(Problem::from)??;
    let base = references.remove(0);

    progress.enter(Stage::Importing)?;
    let mut importer = Importer { service, import, progress, transaction: service.store.begin().await?, stored: 0 };
    let published = importer.publish(&job.plan, base, references).await;
    // Cancelling stops the reading, which then looks like a failure.
    progress.check()?;
    published?;
    let mut transaction = importer.transaction;
    if !store::jobs::succeed(&mut transaction, job, None, &[], progress).await? {
        return Err(Cancelled.into());
    }
    transaction.commit().await.map_err(Problem::from)?;
    service.versions.forget_names();
    Ok(())
}

struct Importer<'a> {
    service: &'a Service,
    import: &'a Import,
    progress: &'a Arc<Progress>,
    transaction: store::Transaction,
    /// How many sources have been stored.
    stored: usize,
}

impl Importer<'_> {
    async fn publish(&mut self, plan: &Plan, base: Fetched, references: Vec<Fetched>) -> Result<()> {
        let mut attached = Vec::new();
        for fetched in references {
            attached.push(self.reference(fetched).await?.to_string());
        }
        // What users attached themselves, such as SNOMED CT, stays attached.
        let latest = vocabularies::latest(&mut *self.transaction, &plan.vocabulary_name).await?;
        let uploaded =
            latest.into_iter().flat_map(|latest| latest.references).filter(|reference| reference.origin.is_none());
        attached.extend(uploaded.map(|reference| reference.id.to_string()));
        let when_taken = if self.import.draft { WhenTaken::Draft } else { WhenTaken::Publish };
        self.store(plan.vocabulary, &plan.vocabulary_name, base, attached, when_taken).await
    }

    /// The id of a version that holds this release: one from an earlier import, or else a new one.
    async fn reference(&mut self, fetched: Fetched) -> Result<Uuid> {
        let mut name = fetched.origin.source.to_string();
        let mut latest = vocabularies::latest(&mut *self.transaction, &name).await?;
        // Apps may rely on a vocabulary that someone uploaded under the source's name.
        if latest.as_ref().is_some_and(|latest| latest.origin.is_none()) {
            name = format!("standard-{name}");
            latest = vocabularies::latest(&mut *self.transaction, &name).await?;
        }
        let is_same = |origin: &Origin| origin.sha256 == fetched.origin.sha256;
        if let Some(latest) = latest.filter(|latest| latest.origin.as_ref().is_some_and(is_same)) {
            self.stored += 1;
            return Ok(latest.id);
        }
        let id = Uuid::now_v7();
        self.store(id, &name, fetched, Vec::new(), WhenTaken::Publish).await.map(|()| id)
    }

    async fn store(
        &mut self,
        id: Uuid,
        name: &str,
        fetched: Fetched,
        references: Vec<String>,
        when_taken: WhenTaken,
    ) -> Result<()> {
        let new = NewVersion {
            id,
            name,
            holder: &self.import.requested_by,
            when_taken: if self.import.may_replace { when_taken } else { WhenTaken::Refuse },
            attachments: self.service.attachments(Some(references)),
            origin: Some(fetched.origin.clone()),
        };
        let progress = self.progress.clone();
        let read = move |sink: Sink| {
            fetched.read(&mut |record| if progress.check().is_ok() { sink(record) } else { ControlFlow::Break(()) })
        };
        vocabularies::create(&mut self.transaction, new, read).await?;
        self.stored += 1;
        self.progress.advance(self.stored, self.import.sources.len()).ok();
        Ok(())
    }
}
