//! A job whose corpus lies on a cluster. This process is its worker, and the store gets only the examples' sentences.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context, bail};
use uuid::Uuid;

use super::JobRequest;
use super::work::{Outcome, Work, save};
use crate::discovery::mining::remote::ComputeCluster;
use crate::discovery::mining::{Corpus, CorpusKind, excerpts};
use crate::formats::read::{Document, InputError, Report};
use crate::server::problem::Problem;
use crate::server::service::Service;
use crate::server::store::{self, corpora, vocabularies};

/// Mines the cluster's corpus, and stores the result as a finished job. It appears whole, or not at all.
pub async fn mine_remotely(
    service: &Arc<Service>,
    request: &JobRequest,
    name: &str,
    cluster: impl ComputeCluster + Send + 'static,
) -> anyhow::Result<Uuid> {
    let (store, progress) = (&service.store, Arc::default());
    let mut plan = super::plan(service, &mut *store.begin().await?, request).await?;
    let decisions = store::reviews::decisions(store.pool(), &plan.vocabulary_name).await?;
    let mining = Work::new(service, &plan, &progress).run(decisions.clone(), move |work, compute| {
        let corpus = Corpus::on_cluster(
            &cluster,
            &work.plan.parameters,
            work.service.settings.resources.memory_budget(),
            &work.progress,
        )?;
        let mut texts: Vec<String> = Vec::new();
        let outcome = compute(&corpus, &mut |outcome, table| {
            let Outcome::MiningResult(result) = outcome else { bail!("a cluster runs no evaluations") };
            let suggestions = result.terms.iter_mut().map(|mined| (mined.phrase, &mut mined.examples));
            let conflicts = result.conflicts.iter_mut().map(|mined| (mined.phrase, &mut mined.examples));
            let (ids, examples): (Vec<_>, Vec<_>) = suggestions.chain(conflicts).unzip();
            for (examples, sentences) in examples.into_iter().zip(excerpts(&corpus, table, &ids)?) {
                *examples = (texts.len() as u64..).take(sentences.len()).collect();
                texts.extend(sentences);
            }
            Ok(())
        })?;
        Ok((outcome, texts, corpus.min_frequency()))
    });
    let (outcome, texts, min_frequency) = mining.await?;

    let read = move |sink: corpora::Sink| match texts
        .into_iter()
        .try_for_each(|text| sink(Document { text, ..Document::default() }))
    {
        ControlFlow::Continue(()) => Ok(Report::default()),
        ControlFlow::Break(()) => Err(InputError::Stopped),
    };
    let mut transaction = store.begin().await?;
    vocabularies::hold(&mut transaction, &plan.vocabulary.to_string()).await?;
    let examples = corpora::create(
        &mut transaction,
        &format!("examples from {name}"),
        CorpusKind::Posts,
        service.authors.clone(),
        read,
    )
    .await?;
    (plan.corpora, plan.parameters.min_frequency) = (vec![examples.id], Some(min_frequency));
    let id = store::jobs::create(&mut transaction, &plan, &decisions, u32::MAX).await?.id;
    let job = store::jobs::claim(&mut *transaction, id, &plan.models).await?.context("a new job can be claimed")?;
    save(&mut transaction, &service.settings.resources, &job, outcome, &progress).await?;
    transaction.commit().await.map_err(Problem::from)?;
    Ok(id)
}
