//! `layterm fetch`.

use super::local::with_progress;
use super::print;
use crate::server::settings::Resources;
use crate::standard::{Origin, Source};
use crate::vocabulary::Merge;

#[derive(clap::Args)]
pub struct Fetch {
    /// What to download [default: all five]
    #[arg(value_enum, value_name = "SOURCE")]
    sources: Vec<Source>,
    /// Print, as TSV, each concept that is merged into another. Only what the cache lacks is downloaded
    #[arg(long, conflicts_with = "sources")]
    list_merges: bool,
    #[command(flatten)]
    resources: Resources,
}

impl Fetch {
    pub fn run(self) -> anyhow::Result<()> {
        let fetcher = self.resources.fetcher()?;
        with_progress(&self.resources, |progress, bar| {
            if self.list_merges {
                let mut table = "id\tname\tmerged_into\tits_name\tits_consumer_name\treason\n".to_owned();
                fetcher.builder(progress, |_| {})?.build_listing(|Merge { id, name, into, reason }| {
                    table += &[id, name, &into.cui, &into.name, &into.consumer_name, reason.into()].join("\t");
                    table.push('\n');
                });
                return bar.suspend(|| print(table));
            }
            let sources = if self.sources.is_empty() { &Source::ALL[..] } else { &self.sources };
            for &source in sources {
                let Origin { release, url, sha256, terms_of_use, .. } = fetcher.fetch(source, progress)?.origin;
                let release = release.as_deref().unwrap_or("of an unstated release");
                bar.suspend(|| print(format!("{source} {release}\n  {url}\n  SHA-256 {sha256}\n  {terms_of_use}\n")))?;
            }
            bar.suspend(|| print(format!("They are kept in {}\n", fetcher.folder().display())))
        })
    }
}
