//! `layterm demo`: a server with the built-in sample mined.

use std::io::Write;
use std::time::Duration;

use anyhow::bail;
use uuid::Uuid;

use super::serve::Serve;
use super::{database, local, mine, print};
use crate::discovery::evaluation::{Design, Protocol};
use crate::discovery::mining::CorpusKind;
use crate::discovery::ranking::Method;
use crate::discovery::suggestions::Suggestion;
use crate::formats::read::{self as input, InputFile};
use crate::server::jobs::{self, Evaluation, JobRequest};
use crate::server::service::Service;
use crate::server::store::jobs::{Job, JobKind, JobStatus};
use crate::server::store::keys::{self, Secret};
use crate::server::store::vocabularies::{NewVersion, WhenTaken};
use crate::server::store::{Window, corpora, vocabularies};

const POSTS: &[u8] = include_bytes!("../../assets/sample/posts.jsonl");
const VOCABULARY: &[u8] = include_bytes!("../../assets/sample/vocabulary.tsv");
/// A few of RxNorm's drugs and brands, to attach to it.
const DRUGS: &[u8] = include_bytes!("../../assets/sample/drugs.tsv");
const DRUGS_NAME: &str = "demo-drugs";
const NAME: &str = "demo";
/// How many suggestions are printed, and among how many a brand is too.
const SHOWN: u32 = 15;
const SEARCHED: i64 = 200;
const METHODS: [Method; 7] = [
    Method::Default,
    Method::Learned,
    Method::Simiterm,
    Method::Context,
    Method::Logistic,
    Method::Cvalue,
    Method::Frequency,
];

#[derive(clap::Args)]
pub struct Demo {
    /// Exit after printing the suggestions
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    serve: Serve,
}

impl Demo {
    pub async fn run(mut self) -> anyhow::Result<()> {
        self.serve.worker.logging.start("warn");
        // The sample stays out of the folder that `serve` uses.
        if self.serve.worker.database.data_dir.is_none() {
            self.serve.worker.database.data_dir = Some(database::default_data_dir()?.join("demo"));
        }
        if self.once {
            self.serve.listen = "127.0.0.1:0".to_owned();
        }
        // Keys are stored hashed, so each start needs a new one to show. It is revoked at the end.
        let is_own_key = self.serve.admin_key.is_none();
        let secret = self.serve.admin_key.get_or_insert_with(Secret::generate).clone();
        let server = self.serve.prepare().await?;
        let (service, address, shutdown) = (server.service.clone(), server.address, server.shutdown.clone());
        let show = async {
            let job = mine_sample(&service).await?;
            let all = service.store.suggestions(&job, 0, &Default::default(), 0, SEARCHED).await?;
            let shown = all.into_iter().filter(|suggestion| suggestion.rank <= SHOWN || is_brand(suggestion));
            print(format!(
                "The top suggestions from the synthetic sample, and its brands:\n\n{}\n",
                mine::table(shown)
            ))?;
            if self.once {
                return print(
                    "Run `layterm demo` to keep it serving, or `layterm mine --help` to try your own text.\n",
                );
            }
            print(format!(
                "Listening on http://{address}\n\n  Open the pages http://{address}/#key={key}\n  API reference  http://{address}/docs\n  Admin key      {key}\n\n  \
                 curl -H 'Authorization: Bearer {key}' http://{address}/v1/jobs/{}/suggestions\n\nCtrl-C stops it.\n",
                job.id,
                key = secret.expose()
            ))?;
            std::future::pending().await
        };
        let shown = async {
            let _stop = shutdown.clone().drop_guard();
            shutdown.run_until_cancelled(show).await.unwrap_or(Ok(()))
        };
        let (served, shown) = tokio::join!(server.run(), shown);
        let database = served?;
        if is_own_key && let Some(key) = database.store.valid_key(secret.hash(), false).await? {
            keys::revoke(database.store.pool(), key.id).await?;
        }
        shown
    }
}

fn is_brand(suggestion: &Suggestion) -> bool {
    let proposal = suggestion.description.interpretation.mapped.proposal.as_ref();
    proposal.is_some_and(|proposal| !proposal.mapping.ingredients.is_empty())
}

/// The sample goes through the same reader as an upload.
fn as_file<T>(
    bytes: &[u8],
    read: impl FnOnce(&[InputFile]) -> Result<T, input::InputError>,
) -> Result<T, input::InputError> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(bytes)?;
    read(&[InputFile { path: file.path().to_owned(), name: String::new() }])
}

/// Loads and mines the sample, unless an earlier run has.
async fn mine_sample(service: &Service) -> anyhow::Result<Job> {
    let store = &service.store;
    let earlier =
        store.jobs(JobKind::Mining, Some(JobStatus::Succeeded), Window { before: Uuid::max(), limit: 1000 }).await?;
    if let Some(job) = earlier.into_iter().rfind(|job| job.plan.vocabulary_name == NAME) {
        return Ok(job);
    }
    let mut transaction = store.begin().await?;
    for (name, file, references) in [(DRUGS_NAME, DRUGS, vec![]), (NAME, VOCABULARY, vec![DRUGS_NAME.to_owned()])] {
        if store.vocabulary(name).await.is_ok() {
            continue;
        }
        let attachments = service.attachments(Some(references));
        let new = NewVersion {
            id: Uuid::now_v7(),
            name,
            holder: NAME,
            when_taken: WhenTaken::Publish,
            attachments,
            origin: None,
        };
        let read = move |sink: vocabularies::Sink| {
            let read =
                |files: &[InputFile]| input::read_vocabulary(files, &Default::default(), &Default::default(), sink);
            as_file(file, read).map(|report| report.skipped)
        };
        vocabularies::create(&mut transaction, new, read).await?;
    }
    let read = |sink: corpora::Sink| {
        as_file(POSTS, |files| input::read_corpus(files, &Default::default(), &Default::default(), sink))
    };
    let corpus =
        corpora::create(&mut transaction, "synthetic posts", CorpusKind::Posts, service.authors.clone(), read).await?;
    let request = JobRequest {
        corpora: vec![corpus.id.to_string()],
        vocabulary: NAME.into(),
        methods: METHODS.into(),
        ..JobRequest::default()
    };
    let id = jobs::submit(service, &mut transaction, &request, None).await?.id;
    let evaluation =
        Evaluation { design: Design { protocol: Protocol::He2017, folds: 3, sweep: Vec::new() }, labels: None };
    jobs::submit(service, &mut transaction, &request, Some(evaluation)).await?;
    transaction.commit().await?;
    // One person can then take a term all the way to a new version.
    store.set_quorum(NAME, 1).await?;
    let bar = local::progress_bar();
    loop {
        let job = store.job(false, &id.to_string()).await?;
        match job.status {
            JobStatus::Queued | JobStatus::Running => {
                local::show_progress(&bar, job.stage.as_deref().unwrap_or("queued"), job.progress)
            }
            JobStatus::Succeeded => return Ok(job),
            JobStatus::Failed | JobStatus::Cancelled => {
                bail!("mining the sample failed: {}", job.error.unwrap_or_default())
            }
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
