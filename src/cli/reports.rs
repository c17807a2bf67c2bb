//! What `layterm mine` can print in place of suggestions. In JSON, each is as the API gives it.

use chrono::NaiveDate;
use serde::Serialize;

use super::mine::{Format, describe};
use crate::discovery::coverage::{Coverage, DEFINITION};
use crate::discovery::suggestions::{ClusterSummary, Conflict, Group};
use crate::discovery::trends::{NO_TIMES, Periods, Trend, Trends};
use crate::formats::write::spreadsheet;

/// A sparkline has no room for more periods.
const SPARKLINE_PERIODS: usize = 24;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const TERMS_OF_A_CLUSTER: usize = 8;

/// One report, in the forms that it can be printed in.
pub struct Printout {
    /// What a table says above its header.
    heading: Option<String>,
    /// The header, and then the rows.
    cells: Vec<Vec<String>>,
    json: String,
}

impl Printout {
    fn new<T, const COLUMNS: usize>(
        whole: impl Serialize,
        header: [&str; COLUMNS],
        items: &[T],
        row: impl Fn(&T) -> [String; COLUMNS],
    ) -> anyhow::Result<Printout> {
        let cells = std::iter::once(header.map(str::to_owned)).chain(items.iter().map(row)).map(Vec::from).collect();
        Ok(Printout { heading: None, cells, json: serde_json::to_string_pretty(&whole)? + "\n" })
    }

    pub fn into_bytes(self, format: Format) -> Vec<u8> {
        match format {
            Format::Table => self.table().into_bytes(),
            Format::Csv => spreadsheet::rows(self.cells),
            Format::Json => self.json.into_bytes(),
        }
    }

    fn table(&self) -> String {
        let width = |column: usize| self.cells.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.cells[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let padded: String = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
            // A vocabulary's names could hold a terminal's control codes.
            padded.replace(char::is_control, " ").trim_end().to_owned()
        };
        self.heading.iter().cloned().chain(self.cells.iter().map(line)).map(|line| line + "\n").collect()
    }
}

fn sparkline(authors: &[Option<u32>]) -> String {
    let latest = &authors[authors.len().saturating_sub(SPARKLINE_PERIODS)..];
    let most = latest.iter().flatten().max().map_or(1, |&most| most as usize);
    latest.iter().map(|count| count.map_or('·', |count| BARS[count as usize * (BARS.len() - 1) / most])).collect()
}

#[derive(Serialize)]
struct TrendList<'a> {
    items: &'a [Trend],
    #[serde(flatten)]
    periods: &'a Periods,
}

pub fn trends(trends: Option<Trends>, since: Option<NaiveDate>, top: usize) -> anyhow::Result<Printout> {
    let mut trends = trends.ok_or_else(|| anyhow::anyhow!(NO_TIMES))?;
    let period = trends.periods.choose(since).map_err(anyhow::Error::msg)?;
    let items: Vec<Trend> = trends.since(period).take(top).collect();
    let whole = TrendList { items: &items, periods: &trends.periods };
    let header = ["rank", "term", "growth", "known", "first_used", "authors"];
    let printout = Printout::new(whole, header, &items, |Trend { rank, growth, timeline }| {
        [
            rank.to_string(),
            timeline.term.clone(),
            growth.to_string(),
            timeline.known.to_string(),
            timeline.first_used.map(|day| day.to_string()).unwrap_or_default(),
            sparkline(&timeline.authors),
        ]
    })?;
    let heading = format!("Rising since {}, with authors by {}", trends.periods.since, trends.periods.unit);
    Ok(Printout { heading: Some(heading), ..printout })
}

pub fn conflicts(conflicts: &[Conflict]) -> anyhow::Result<Printout> {
    Printout::new(conflicts, ["rank", "term", "authors", "listed_as", "used_like", "proposal"], conflicts, |conflict| {
        let names: Vec<&str> = conflict.concepts.iter().map(|concept| &*concept.consumer_name).collect();
        [
            conflict.rank.to_string(),
            conflict.term.clone(),
            conflict.authors.to_string(),
            names.join("; "),
            conflict.used_like.join("; "),
            conflict.proposal.as_ref().map(describe).or(conflict.long_form.clone()).unwrap_or_default(),
        ]
    })
}

pub fn groups(groups: &[Group]) -> anyhow::Result<Printout> {
    Printout::new(groups, ["id", "proposal", "terms"], groups, |group| {
        let local_concept = group.local_concept.as_ref().map(|name| format!("new concept: {name}"));
        [
            group.id.to_string(),
            group.proposal.as_ref().map(describe).or(local_concept).unwrap_or_default(),
            Vec::from_iter(group.members.iter().map(|member| &*member.term)).join("; "),
        ]
    })
}

pub fn clusters(clusters: &[ClusterSummary]) -> anyhow::Result<Printout> {
    let first = |terms: &[String]| terms[..terms.len().min(TERMS_OF_A_CLUSTER)].join("; ");
    Printout::new(clusters, ["id", "name", "seeds", "new_terms"], clusters, |cluster| {
        [cluster.id.to_string(), cluster.name.clone(), cluster.size.to_string(), first(&cluster.new_terms)]
    })
}

pub fn coverage(mut coverage: Coverage, top: usize) -> anyhow::Result<Printout> {
    coverage.gaps.truncate(top);
    let mut whole = serde_json::to_value(&coverage)?;
    whole["definition"] = DEFINITION.into();
    let printout = Printout::new(whole, ["term", "mentions", "gain"], &coverage.gaps, |gap| {
        [gap.term.clone(), gap.mentions.to_string(), format!("{:.4}", gap.gain)]
    })?;
    let heading = match coverage.coverage {
        Some(share) => format!(
            "The vocabulary recognises {:.1}% of {} mentions of health terms. These would add most:",
            share * 100.0,
            coverage.mentions
        ),
        None => "The corpus mentions no health term often enough to measure.".to_owned(),
    };
    Ok(Printout { heading: Some(heading), ..printout })
}
