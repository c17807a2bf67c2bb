//! `layterm mine`.

use chrono::NaiveDate;

use super::local::Inputs;
use super::reports;
use crate::discovery::ranking::{Knowledge, Method};
use crate::discovery::suggestions::Interpretation;
use crate::discovery::suggestions::csv;
use crate::discovery::suggestions::{MiningResult, Suggestion};
use crate::mapping::{ConceptIndex, Proposal};
use crate::progress::Stage;
use crate::vocabulary::{CodeSystem, Relation};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Report {
    /// New terms, best first
    Suggestions,
    /// The terms that are rising, known or new
    Trends,
    /// Known terms that the corpus uses in another sense
    Conflicts,
    /// How much of the health language the vocabulary recognises, and what would add most
    Coverage,
    /// New terms that mean the same
    Groups,
    /// Topics; or with another method than `default`, simiTerm's clusters
    Clusters,
}

#[derive(clap::Args)]
pub struct Mine {
    /// What to print
    #[arg(long, value_enum, default_value = "suggestions")]
    report: Report,
    /// For trends: compare the use from this day on with the use before [default: the latest quarter of the corpus]
    #[arg(long, value_name = "DATE")]
    since: Option<NaiveDate>,
    /// How to rank the suggestions
    #[arg(long, value_enum, default_value = "default")]
    method: Method,
    /// How many rows to print; 0 for all
    #[arg(long, default_value_t = 100, value_name = "N")]
    top: usize,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

impl Mine {
    pub fn run(self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.since.is_none() || self.report == Report::Trends,
            "--since goes with --report trends; to mine only later documents, use --from"
        );
        let (result, coverage) = self.inputs.run(&[], |context| {
            let Knowledge { vocabulary, encoder, .. } = context.knowledge;
            context.corpus.progress.enter(Stage::Encoding)?;
            let index = ConceptIndex::new(vocabulary, encoder.cloned(), context.corpus.progress)?;
            let result = MiningResult::of(context, &index, &[self.method])?;
            let coverage = result.health_language.coverage_by(vocabulary);
            Ok((result, coverage))
        })?;
        let top = if self.top == 0 { usize::MAX } else { self.top };
        let printout = match self.report {
            Report::Suggestions => return self.print_suggestions(result.suggestions().take(top)),
            Report::Trends => reports::trends(result.trends, self.since, top),
            Report::Conflicts => {
                reports::conflicts(&Vec::from_iter(result.conflicts.into_iter().take(top).map(|mined| mined.conflict)))
            }
            Report::Coverage => reports::coverage(coverage, top),
            Report::Groups => reports::groups(&result.groups[..top.min(result.groups.len())]),
            Report::Clusters => {
                let clusters = &result.cluster_map(self.method).clusters;
                reports::clusters(&clusters[..top.min(clusters.len())])
            }
        };
        super::print(printout?.into_bytes(self.format))
    }

    fn print_suggestions(&self, suggestions: impl Iterator<Item = Suggestion>) -> anyhow::Result<()> {
        super::print(match self.format {
            Format::Table => table(suggestions).into_bytes(),
            Format::Csv => csv::write(suggestions, true),
            Format::Json => (serde_json::to_string_pretty(&suggestions.collect::<Vec<_>>())? + "\n").into_bytes(),
        })
    }
}

pub fn table(suggestions: impl Iterator<Item = Suggestion>) -> String {
    let mut table = format!("{:>4}  {:28} {:>9} {:>7}  {:13} proposal\n", "rank", "term", "score", "uses", "kind");
    for Suggestion { rank, score, description, .. } in suggestions {
        let Interpretation { kind, mapped, .. } = description.interpretation;
        let doubt = if mapped.confident { "" } else { " (?)" };
        let concept = mapped.proposal.map(|proposal| format!("{}{doubt}", describe(&proposal)));
        // A vocabulary's names could hold a terminal's control codes.
        let concept = concept.unwrap_or_default().replace(char::is_control, " ");
        let (term, uses, kind) = (description.term, description.frequency, <&str>::from(kind));
        table += &format!("{rank:>4}  {term:28} {score:>9.3} {uses:>7}  {kind:13} {concept}\n");
    }
    table
}

/// A concept's id and name. A brand also has its ingredients, and a drug its RxNorm code.
pub fn describe(Proposal { mapping: concept, relation }: &Proposal) -> String {
    let mut text = format!("{} {}", concept.cui, concept.consumer_name);
    if !concept.ingredients.is_empty() {
        let names: Vec<&str> = concept.ingredients.iter().map(|ingredient| ingredient.name.as_str()).collect();
        text += &format!(", a brand of {}", names.join(" and "));
    }
    let in_rxnorm = concept.codes.iter().find(|code| code.system == CodeSystem::RxNorm);
    if let Some(code) = in_rxnorm.filter(|code| code.concept_id() != concept.cui) {
        text += &format!(" [{code}]");
    }
    if *relation != Relation::Exact {
        text += &format!(" ({})", <&str>::from(*relation));
    }
    text
}
