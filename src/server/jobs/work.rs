//! What a job computes: reads its inputs from the store, mines them off the async threads, and stores the result.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use sqlx::PgConnection;
use tokio::runtime::Handle;

use crate::discovery::evaluation::{Design, Experiment, Results};
use crate::discovery::mining::{Corpus, DocumentSink, PhraseTable};
use crate::discovery::pipeline::Pipeline;
use crate::discovery::ranking::default::prior;
use crate::discovery::ranking::{Decision, Method};
use crate::discovery::suggestions::{Basis, MiningResult, References};
use crate::mapping::{self, ConceptIndex};
use crate::ml::encoder::Encoder;
use crate::progress::{Cancelled, Progress, Stage};
use crate::server::service::Service;
use crate::server::settings::Resources;
use crate::server::store::jobs::{Job, Plan, Summary};
use crate::server::store::{self};
use crate::text;

const ENCODER: &str = "encoder";
const ENCODER_FINGERPRINT: &str = "encoder_fingerprint";

/// The encoder by its name, which a worker must fetch, and the other models.
pub async fn models(resources: &Resources) -> BTreeMap<String, String> {
    let mut models = own_models(resources);
    models.insert(ENCODER.to_owned(), resources.encoder.to_string());
    pin_encoder(&mut models, resources).await;
    models
}

/// Adds the fingerprint of an ONNX model, once that has been downloaded.
async fn pin_encoder(models: &mut BTreeMap<String, String>, resources: &Resources) {
    if !models.contains_key(ENCODER_FINGERPRINT)
        && let Some(fingerprint) = resources.encoder_fingerprint(models[ENCODER].as_str().into()).await
    {
        models.insert(ENCODER_FINGERPRINT.to_owned(), format!("{fingerprint:016x}"));
    }
}

fn check_pinned(plan: &Plan, encoder: Option<&Encoder>) -> anyhow::Result<()> {
    let Some((pinned, encoder)) = plan.models.get(ENCODER_FINGERPRINT).zip(encoder) else { return Ok(()) };
    let loaded = format!("{:016x}", encoder.fingerprint());
    ensure!(
        loaded == *pinned,
        "the job pinned the encoder's fingerprint {pinned}, but its worker has {loaded}. Give the server and its \
         workers the same model and LAYTERM_POOLING, restart any that ran before those changed, and submit it again"
    );
    Ok(())
}

/// The models that come with this process, by their hashes.
pub fn own_models(resources: &Resources) -> BTreeMap<String, String> {
    let hash = |bytes: &[u8]| format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes));
    let own_prior = resources.prior.as_ref().and_then(|path| std::fs::read(path).ok());
    let models = [
        ("lexicon", hash(text::lexicon::SHIPPED)),
        ("tagger", hash(text::tagger::SHIPPED)),
        ("prior", hash(own_prior.as_deref().unwrap_or(prior::SHIPPED))),
        ("mapper", format!("{:016x}", mapping::fingerprint())),
    ];
    models.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

pub enum Outcome {
    MiningResult(Box<MiningResult>),
    Evaluation(Results),
}

pub async fn perform(service: &Arc<Service>, job: &Job, progress: &Arc<Progress>) -> anyhow::Result<()> {
    if let Some(import) = &job.plan.import {
        return super::import::perform(service, job, import, progress).await;
    }
    let decisions = service.store.pinned_decisions(job.id).await?;
    let outcome = Work::new(service, &job.plan, progress).run(decisions, |work, compute| {
        let (plan, resources) = (&work.plan, &work.service.settings.resources);
        let read = |sink: DocumentSink| work.read_documents(sink);
        let corpus = Corpus::analyse(read, &plan.parameters, resources.memory_budget(), &work.progress)?;
        compute(&corpus, &mut |_, _| Ok(()))
    });
    let outcome = outcome.await?;
    let mut transaction = service.store.begin().await?;
    save(&mut transaction, &service.settings.resources, job, outcome, progress).await?;
    Ok(transaction.commit().await.map_err(crate::server::problem::Problem::from)?)
}

/// Stores a result and marks its job as done, unless this attempt no longer owns the job.
pub async fn save(
    transaction: &mut PgConnection,
    resources: &Resources,
    job: &Job,
    outcome: Outcome,
    progress: &Arc<Progress>,
) -> anyhow::Result<()> {
    let (summary, features) = match outcome {
        Outcome::Evaluation(results) => {
            store::jobs::save_results(transaction, job.id, &results).await.map(|()| (None, Vec::new()))?
        }
        Outcome::MiningResult(result) => {
            let topics = result.cluster_maps.iter().find(|map| map.basis == Basis::Meaning);
            let summary = Summary {
                seeds: result.seed_count,
                suggestions: result.terms.len(),
                min_frequency: Some(result.min_frequency),
                groups: Some(result.groups.len()),
                conflicts: Some(result.conflicts.len()),
                topics: topics.map(|map| map.clusters.len()),
                logistic: result.regression.clone(),
            };
            let features = result.feature_names.clone();
            store::suggestions::save(transaction, job.attempt.unwrap_or_default(), *result, progress.clone()).await?;
            (Some(summary), features)
        }
    };
    let mut models = job.plan.models.clone();
    pin_encoder(&mut models, resources).await;
    store::jobs::record_models(transaction, job.id, &models).await?;
    progress.check()?;
    let is_owner = store::jobs::succeed(transaction, job, summary.as_ref(), &features, progress).await?;
    if is_owner { Ok(()) } else { Err(Cancelled.into()) }
}

enum Task<'a> {
    Suggest(Arc<ConceptIndex>),
    Evaluate(&'a Design),
}

/// A last step, for what needs the phrase table.
pub type Finish<'a> = &'a mut dyn FnMut(&mut Outcome, &PhraseTable) -> anyhow::Result<()>;

/// What a job does with an analysed corpus.
pub type Compute<'a> = &'a dyn Fn(&Corpus, Finish) -> anyhow::Result<Outcome>;

/// The blocking part of a job.
pub struct Work {
    pub service: Arc<Service>,
    pub plan: Plan,
    pub progress: Arc<Progress>,
    runtime: Handle,
}

impl Work {
    pub fn new(service: &Arc<Service>, plan: &Plan, progress: &Arc<Progress>) -> Work {
        Work { service: service.clone(), plan: plan.clone(), progress: progress.clone(), runtime: Handle::current() }
    }

    /// Loads what the plan pins, and calls `mine` on the job's own threads. That supplies the corpus.
    pub async fn run<T: Send + 'static>(
        self,
        decisions: Vec<Decision>,
        mine: impl FnOnce(&Work, Compute) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let version = self.service.store.vocabulary(&self.plan.vocabulary.to_string()).await?;
        let cancelled = async {
            while self.progress.check().is_ok() {
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            }
        };
        let loaded = tokio::select! {
            loaded = self.service.versions.load(&version) => loaded?,
            () = cancelled => return Err(Cancelled.into()),
        };
        let work = move || {
            let Work { service, plan, progress, .. } = &self;
            let (resources, source) = (&service.settings.resources, plan.models[ENCODER].as_str().into());
            resources.thread_pool()?.install(|| {
                let needs_encoder = plan.design.is_none() || plan.methods.iter().any(Method::uses_encoder);
                let pipeline = Pipeline {
                    vocabulary: &loaded.vocabulary,
                    decisions: &decisions,
                    encoder: if needs_encoder { service.encoder(&source, progress)? } else { None },
                    own_prior: resources.own_prior()?,
                };
                check_pinned(plan, pipeline.encoder.as_deref())?;
                let task = match &plan.design {
                    Some(design) => Task::Evaluate(design),
                    None => {
                        progress.enter(Stage::Encoding)?;
                        Task::Suggest(service.concept_index(&loaded, &source, progress)?)
                    }
                };
                let compute = |corpus: &Corpus, finish: Finish| {
                    pipeline.run(
                        corpus,
                        |references| self.read_references(references),
                        |context| {
                            let mut outcome = match &task {
                                Task::Evaluate(design) => {
                                    Outcome::Evaluation(Experiment::of(context, &plan.methods, design).run()?)
                                }
                                Task::Suggest(index) => {
                                    Outcome::MiningResult(MiningResult::of(context, index, &plan.methods)?.into())
                                }
                            };
                            finish(&mut outcome, context.table)?;
                            Ok(outcome)
                        },
                    )
                };
                mine(&self, &compute).and_then(|mined| Ok(progress.enter(Stage::Storing).map(|()| mined)?))
            })
        };
        tokio::task::spawn_blocking(work)
            .await
            .map_err(|_| anyhow!("layterm panicked, which is a bug; the worker's log says where"))?
    }

    fn read_documents(&self, sink: DocumentSink) -> anyhow::Result<()> {
        let mut count = 0;
        self.runtime.block_on(self.service.store.read_documents(&self.plan.corpora, |document, total| {
            count += 1;
            if self.progress.advance(count, total).is_ok() { sink(document) } else { ControlFlow::Break(()) }
        }))?;
        Ok(self.progress.check()?)
    }

    fn read_references(&self, references: &mut References) -> anyhow::Result<()> {
        for &id in &self.plan.references {
            self.runtime.block_on(self.service.store.read_records(id, |record| {
                references.add(record);
                if self.progress.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            }))?;
            self.progress.check()?;
        }
        Ok(())
    }
}
