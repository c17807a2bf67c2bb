//! What an operator can set. Each setting is a flag and an environment variable.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use crate::discovery::ranking::default::prior::Prior;
use crate::formats::read::Limits;
use crate::ml::encoder::{Encoder, EncoderSource, Pooling};
use crate::progress::Progress;
use crate::server::background;
use crate::server::store::keys::Secret;
use crate::standard::Fetcher;

/// The settings of mining, with a server or without.
#[derive(Clone, Debug, clap::Args)]
pub struct Resources {
    /// The memory that one job's tables may take, in MiB. A job that needs more fails, and says so
    #[arg(long, env = "LAYTERM_MEMORY_BUDGET_MIB", default_value_t = 4096)]
    pub memory_budget_mib: usize,
    /// Threads for each job [default: all cores]
    #[arg(long, env = "LAYTERM_THREADS")]
    pub threads: Option<NonZeroUsize>,
    /// The phrase encoder: `builtin`; a Hugging Face model's name, with an optional @revision; a folder; or `none`
    #[arg(long, env = "LAYTERM_ENCODER", default_value = "builtin", value_name = "MODEL")]
    pub encoder: EncoderSource,
    /// How the encoder's word pieces become one vector [default: as the model states, else mean]
    #[arg(long, env = "LAYTERM_POOLING", value_enum)]
    pub pooling: Option<Pooling>,
    /// Where downloads and vocabularies' vectors are kept [default: layterm, in the user's cache folder]
    #[arg(long, env = "LAYTERM_CACHE_DIR", value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// A URL or a folder that has the standard vocabulary's files, to use in place of their publishers
    #[arg(long, env = "LAYTERM_MIRROR", value_name = "URL|DIR", hide_env_values = true)]
    pub mirror: Option<String>,
    /// A prior from `layterm train prior`, to use in place of the shipped one
    #[arg(long, env = "LAYTERM_PRIOR", value_name = "FILE")]
    pub prior: Option<PathBuf>,
}

impl Resources {
    pub fn memory_budget(&self) -> usize {
        self.memory_budget_mib.saturating_mul(1 << 20)
    }

    pub fn open_encoder(&self, source: &EncoderSource, progress: &Progress) -> anyhow::Result<Option<Arc<Encoder>>> {
        Ok(Encoder::open(source, self.pooling, || self.cache(), progress)?.map(Arc::new))
    }

    /// It reads the model's files, but downloads none.
    pub async fn encoder_fingerprint(&self, source: EncoderSource) -> Option<u64> {
        let (pooling, cache) = (self.pooling, self.cache().ok()?);
        tokio::task::spawn_blocking(move || Encoder::fingerprint_on_disk(&source, pooling, &cache)).await.ok()?
    }

    fn cache(&self) -> anyhow::Result<PathBuf> {
        let usual = || Some(dirs::cache_dir()?.join("layterm"));
        self.cache_dir.clone().or_else(usual).context("there is no home folder; set --cache-dir")
    }

    pub fn fetcher(&self) -> anyhow::Result<Fetcher> {
        Ok(Fetcher::new(&self.cache()?, self.mirror.as_deref()))
    }

    pub fn own_prior(&self) -> anyhow::Result<Option<Prior>> {
        let read = |path: &PathBuf| crate::ml::model_file::unpack(&std::fs::read(path)?);
        self.prior
            .as_ref()
            .map(|path| {
                read(path).with_context(|| {
                    format!("cannot read the prior {}; one from another release must be trained again", path.display())
                })
            })
            .transpose()
    }

    /// Threads for one job. They yield to those that answer requests.
    pub fn thread_pool(&self) -> anyhow::Result<rayon::ThreadPool> {
        Ok(background::thread_pool(self.threads.map_or(0, NonZeroUsize::get))?)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct Settings {
    /// Jobs that this process runs at once. With 0, `layterm worker` must run them
    #[arg(long, env = "LAYTERM_WORKERS", default_value_t = 1)]
    pub workers: usize,
    #[command(flatten)]
    pub resources: Resources,
    /// Versions kept in memory beside each vocabulary's latest. One key's versions of one name may fill a quarter
    #[arg(long, env = "LAYTERM_LOADED_VERSIONS", default_value = "4")]
    pub loaded_versions: NonZeroUsize,
    /// Give strings that a UMLS source's licence restricts to apps, readers and exports too
    #[arg(long, env = "LAYTERM_ALLOW_RESTRICTED", value_parser = clap::builder::BoolishValueParser::new())]
    pub allow_restricted: bool,
    /// Web origins whose scripts may call the API, such as https://app.example; * for all
    #[arg(long = "cors-origin", env = "LAYTERM_CORS_ORIGINS", value_delimiter = ',', value_name = "ORIGIN")]
    pub cors_origins: Vec<String>,
    /// The key under which authors are hashed [default: a random one, kept in the database]
    #[arg(long, env = "LAYTERM_AUTHOR_KEY", hide_env_values = true)]
    pub author_key: Option<Secret>,
    #[command(flatten, next_help_heading = "Limits")]
    pub limits: Limits,
    /// Most jobs that may wait
    #[arg(long, env = "LAYTERM_MAX_QUEUED_JOBS", default_value_t = 1000)]
    pub max_queued_jobs: u32,
    /// Most rows of a vocabulary that is extended or served. A reference may have any number
    #[arg(long, env = "LAYTERM_MAX_LOADED_TERMS", default_value_t = 2_000_000)]
    pub max_loaded_terms: i64,
    /// Most bytes of a text to annotate, expand or simplify
    #[arg(long, env = "LAYTERM_MAX_TEXT_BYTES", default_value_t = 1 << 20)]
    pub max_text_bytes: usize,
    /// Most bytes of an answer to an app. A key may hold twice as many, in requests and unread answers
    #[arg(long, env = "LAYTERM_MAX_ANSWER_BYTES", default_value_t = 32 << 20)]
    pub max_answer_bytes: usize,
    /// Most clients' connections. To admit one more, the longest idle is closed
    #[arg(long, env = "LAYTERM_MAX_HTTP_CONNECTIONS", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    pub max_http_connections: u32,
    /// Requests a second for an app key; 0 for no limit
    #[arg(long, env = "LAYTERM_APP_RATE_LIMIT", default_value_t = 100)]
    pub app_rate_limit: u32,
    /// Requests a second for any other key; 0 for no limit
    #[arg(long, env = "LAYTERM_RATE_LIMIT", default_value_t = 0)]
    pub rate_limit: u32,
    /// Most phrases to map at once
    #[arg(long, env = "LAYTERM_MAX_PHRASES", default_value_t = 1000)]
    pub max_phrases: usize,
    /// Seconds that a connection may idle, or a request or an answer pause, before it is given up
    #[arg(long, env = "LAYTERM_STALL_SECONDS", default_value_t = 60)]
    pub stall_seconds: u64,
}

impl Settings {
    /// Escapes can make a text six times as long.
    pub fn max_json_bytes(&self) -> usize {
        (8 * self.max_text_bytes).max(8 << 20)
    }
}
