//! The settings of a job. The server and the command line take the same ones.

use anyhow::ensure;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

/// Tag sequences are packed into 64 bits, and longer phrases are not terms.
pub const MAX_WORDS: usize = 12;

/// The privacy floor: a phrase that fewer people wrote could identify one of them.
const MIN_AUTHORS: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Parameters")]
pub struct Parameters {
    /// How often a phrase must occur. By default 5, or 3 in under two million words, or more in over 20 million.
    #[arg(long)]
    #[schema(minimum = 1, maximum = 1_000_000_000)]
    pub min_frequency: Option<u32>,
    /// How many authors (or documents, where there are none) must use a phrase before it is suggested.
    #[arg(long, default_value_t = Self::default().min_authors)]
    #[schema(minimum = 3, maximum = 32)]
    pub min_authors: u32,
    /// The length of the longest phrase.
    #[arg(long, default_value_t = Self::default().max_words)]
    #[schema(minimum = 1, maximum = 12)]
    pub max_words: usize,
    /// Mine only the documents of this day (UTC) and later. Those without a time are then left out.
    #[arg(long, value_name = "DATE")]
    pub from: Option<NaiveDate>,
    /// Likewise, only those of this day and earlier.
    #[arg(long, value_name = "DATE")]
    pub until: Option<NaiveDate>,
    /// The k of k-means. It is lowered where there are few terms to cluster.
    #[arg(long, default_value_t = Self::default().clusters)]
    #[schema(minimum = 1, maximum = 1000)]
    pub clusters: usize,
    /// For `context`: the chance that a boundary between words is cut.
    #[arg(long, default_value_t = Self::default().q)]
    #[schema(exclusive_minimum = 0, exclusive_maximum = 1)]
    pub q: f64,
    /// Seeds the splits, the clustering and `random`.
    #[arg(long, default_value_t = 0)]
    #[schema(format = Int64, maximum = 4_294_967_295u32)]
    pub seed: u32,
    /// Count every copy of a repeated sentence, as the papers do.
    #[arg(long)]
    pub keep_duplicates: bool,
    /// Drop phrases that start or end with a digit, as He et al. do.
    #[arg(long)]
    pub drop_digit_edges: bool,
    /// Keep one row for each tag sequence of a phrase, as He et al. do.
    #[arg(long)]
    pub split_by_tags: bool,
    /// Keep only phrases with a noun, as He et al.'s program does.
    #[arg(long)]
    pub require_noun: bool,
    /// More words that may neither start nor end a phrase.
    #[arg(long = "stop-word", value_name = "WORD")]
    #[schema(max_items = 2000)]
    pub stop_words: Vec<String>,
    /// For `simiterm`: order by the cluster's mean frequency first, and then by distance.
    #[arg(long)]
    pub order_by_cluster: bool,
}

impl Default for Parameters {
    fn default() -> Self {
        Parameters {
            min_frequency: None,
            min_authors: MIN_AUTHORS,
            max_words: 5,
            from: None,
            until: None,
            clusters: 150,
            q: 0.5,
            seed: 0,
            keep_duplicates: false,
            drop_digit_edges: false,
            split_by_tags: false,
            require_noun: false,
            stop_words: Vec::new(),
            order_by_cluster: false,
        }
    }
}

impl Parameters {
    /// In a small corpus, the papers' 5 would lose a quarter of the terms that are worth adding. In a very
    /// large one, it would admit more phrases than memory holds, so it becomes a rate.
    pub fn min_frequency_for(&self, words: u64) -> u32 {
        self.min_frequency.unwrap_or(if words < 2_000_000 { 3 } else { ((words / 4_000_000) as u32).max(5) })
    }

    pub fn limits_dates(&self) -> bool {
        self.from.is_some() || self.until.is_some()
    }

    /// Whether a document of this time is mined.
    pub fn admits(&self, time: Option<i64>) -> bool {
        let days = self.from.unwrap_or(NaiveDate::MIN)..=self.until.unwrap_or(NaiveDate::MAX);
        !self.limits_dates() || time.and_then(super::calendar::day_of).is_some_and(|day| days.contains(&day))
    }

    pub fn validate(&self) -> anyhow::Result<()> {
        ensure!((1..=1_000_000_000).contains(&self.min_frequency_for(0)), "min_frequency must be from 1 to 1000000000");
        ensure!((MIN_AUTHORS..=32).contains(&self.min_authors), "min_authors must be from {MIN_AUTHORS} to 32");
        ensure!((1..=MAX_WORDS).contains(&self.max_words), "max_words must be from 1 to {MAX_WORDS}");
        ensure!(self.from.zip(self.until).is_none_or(|(from, until)| from <= until), "from must not be after until");
        ensure!((1..=1000).contains(&self.clusters), "clusters must be from 1 to 1000");
        ensure!(self.q > 0.0 && self.q < 1.0, "q must lie between 0 and 1");
        ensure!(self.stop_words.len() <= 2000, "stop_words may hold at most 2000 words");
        Ok(())
    }
}

#[cfg(test)]
mod default_frequency {
    #[test]
    fn it_grows_with_the_corpus() {
        let least = |words| super::Parameters::default().min_frequency_for(words);
        assert_eq!([60_000, 11_000_000, 112_000_000].map(least), [3, 5, 28]);
    }
}
