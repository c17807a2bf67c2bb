//! Runs the long work: submission, progress, cancellation and recovery.
//!
//! The `jobs` table is the queue. Each attempt at a job has a number, and only the latest can write.

mod attempt;
mod import;
mod queue;
mod spark;
mod work;

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

pub use import::{ImportRequest, submit_import};
pub use queue::run_workers;
pub use spark::mine_remotely;

use crate::discovery::evaluation::Design;
use crate::discovery::mining::Parameters;
use crate::discovery::ranking::{Decision, Method};
use crate::server::problem::{Code, Resource, Result};
use crate::server::service::Service;
use crate::server::store::jobs::{Job, Plan};
use crate::server::store::{self, corpora, vocabularies};

const MAX_INPUTS: usize = 100;
const MAX_NAME_CHARS: usize = 200;

#[derive(Debug, Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct JobRequest {
    /// What people call it.
    #[schema(max_length = 200)]
    pub name: Option<String>,
    /// The ids of the corpora, which are mined as one.
    #[schema(min_items = 1, max_items = 100)]
    pub corpora: Vec<String>,
    /// The vocabulary to extend: a version's id, or a name for its latest published version.
    pub vocabulary: String,
    /// Vocabularies that add concepts and semantic types, such as the UMLS.
    #[serde(default)]
    #[schema(max_items = 100)]
    pub references: Vec<String>,
    /// `default` if there are none.
    #[serde(default)]
    pub methods: Vec<Method>,
    #[serde(default)]
    pub parameters: Parameters,
}

/// What makes a job an evaluation.
pub struct Evaluation {
    pub design: Design,
    /// They stand in for the vocabulary's decisions.
    pub labels: Option<Vec<Decision>>,
}

fn without_repeats<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}

/// Pins what a request names apart from its corpora, and holds the vocabularies until the transaction ends.
async fn plan(service: &Service, transaction: &mut PgConnection, request: &JobRequest) -> Result<Plan> {
    request.parameters.validate().map_err(|error| Code::InvalidRequest.because(error))?;
    let name = request.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
    if name.is_some_and(|name| name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control)) {
        return Err(Code::InvalidRequest.because(format!("name must be at most {MAX_NAME_CHARS} printable characters")));
    }
    let vocabulary = vocabularies::hold(transaction, &request.vocabulary).await?;
    let mut references = Vec::new();
    for reference in &request.references {
        references.push(vocabularies::hold(transaction, reference).await?.id);
    }
    Ok(Plan {
        name: name.map(str::to_owned),
        design: None,
        import: None,
        corpora: Vec::new(),
        vocabulary: vocabulary.id,
        vocabulary_name: vocabulary.name,
        references: without_repeats(references),
        methods: if request.methods.is_empty() {
            vec![Method::Default]
        } else {
            without_repeats(request.methods.iter().copied())
        },
        parameters: request.parameters.clone(),
        models: work::models(&service.settings.resources).await,
    })
}

/// Pins what the request names, and queues the job when the transaction commits.
pub async fn submit(
    service: &Service,
    transaction: &mut PgConnection,
    request: &JobRequest,
    evaluation: Option<Evaluation>,
) -> Result<Job> {
    if !(1..=MAX_INPUTS).contains(&request.corpora.len()) || request.references.len() > MAX_INPUTS {
        return Err(
            Code::InvalidRequest.because(format!("name 1 to {MAX_INPUTS} corpora, and at most as many references"))
        );
    }
    let (design, labels) = evaluation.map(|evaluation| (evaluation.design, evaluation.labels)).unzip();
    let corpora = without_repeats(
        request.corpora.iter().map(|id| store::parse_id(Resource::Corpora, id)).collect::<Result<Vec<_>>>()?,
    );
    let mut plan = Plan { design, corpora, ..plan(service, transaction, request).await? };
    let mut words = 0;
    for &id in &plan.corpora {
        words += corpora::hold(transaction, id).await?.words as u64;
    }
    // How many words lie within a range of dates is known only once they are read.
    if !plan.parameters.limits_dates() {
        plan.parameters.min_frequency = Some(plan.parameters.min_frequency_for(words));
    }
    let decisions = match labels.flatten() {
        Some(labels) => labels,
        None => store::reviews::decisions(&mut *transaction, &plan.vocabulary_name).await?,
    };
    store::jobs::create(transaction, &plan, &decisions, service.settings.max_queued_jobs).await
}
