//! How good is a ranking? The experiments of the three papers, for any set of methods.
//!
//! A fold is an ordinary ranking against a vocabulary that lacks the held-out families, so nothing about them can reach a
//! feature. Only the analysed corpus, which knows nothing of any vocabulary, is shared between folds.

mod he2017;
pub mod measures;
mod mujib2018;
mod results;
mod zeng2007;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

pub use he2017::is_held_out;
pub use results::{Results, Table};

use crate::discovery::mining::{Corpus, PhraseId, PhraseTable};
use crate::discovery::ranking::{Decision, Knowledge, Method, RankingContext};
use crate::ml::mix;
use crate::progress::Stage;
use crate::text::{Family, term_key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Protocol {
    /// Repeated 70/30 splits of the vocabulary: precision, recall and F0.5 at each 5% step.
    He2017,
    /// k-fold over the vocabulary: the columns of the paper's Table III.
    Mujib2018,
    /// ROC and the c-statistic against labelled terms.
    Zeng2007,
}

pub const DEFAULT_FOLDS: u32 = 10;

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema, clap::Args)]
pub struct Design {
    #[arg(long, value_enum)]
    pub protocol: Protocol,
    /// The number of folds, or of splits under `he2017`.
    #[arg(long, default_value_t = DEFAULT_FOLDS)]
    pub folds: u32,
    /// Values of k at which to run `simiterm` as well.
    #[arg(long, value_delimiter = ',', value_name = "K")]
    pub sweep: Vec<usize>,
}

impl Design {
    pub fn validate(&self) -> anyhow::Result<()> {
        let fewest = if self.protocol == Protocol::He2017 { 1 } else { 2 };
        ensure!((fewest..=100).contains(&self.folds), "folds must be from {fewest} to 100");
        ensure!(
            self.sweep.len() <= 100 && self.sweep.iter().all(|k| (1..=1000).contains(k)),
            "sweep takes up to 100 values from 1 to 1000"
        );
        Ok(())
    }
}

/// One method's list in one fold: each judged candidate's score, and whether it is a term. Best first.
pub type Judged = Vec<(f32, bool)>;

/// One method's lists in all the folds.
struct Series {
    name: String,
    folds: Vec<Judged>,
}

pub struct Experiment<'a> {
    pub corpus: &'a Corpus<'a>,
    pub table: &'a PhraseTable,
    pub knowledge: Knowledge<'a>,
    pub methods: &'a [Method],
    pub design: &'a Design,
}

impl<'a> Experiment<'a> {
    pub fn of(context: &RankingContext<'a>, methods: &'a [Method], design: &'a Design) -> Experiment<'a> {
        Experiment { corpus: context.corpus, table: context.table, knowledge: context.knowledge, methods, design }
    }

    pub fn run(&self) -> anyhow::Result<Results> {
        self.corpus.progress.enter(Stage::Evaluating)?;
        match self.design.protocol {
            Protocol::He2017 => he2017::run(self),
            Protocol::Mujib2018 => mujib2018::run(self),
            Protocol::Zeng2007 => zeng2007::run(self),
        }
    }

    /// The one of the design's folds that a family is in.
    fn fold_of(&self, family: Family) -> u32 {
        (mix(self.corpus.parameters.seed.into(), family.0) >> 32) as u32 % self.design.folds
    }

    /// Does some work on the ranking context that is left when families are held out.
    pub fn without<T>(
        &self,
        is_held: impl Fn(Family) -> bool,
        work: impl FnOnce(&RankingContext) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let vocabulary = &self.knowledge.vocabulary.without(|term| is_held(term.family));
        // The UMLS holds a copy of the CHV.
        let references = &self.knowledge.references.without(|term| term.is_from_chv && is_held(term.family));
        let is_kept = |decision: &&Decision| !is_held(Family::of_key(&term_key(&decision.term)));
        let decisions: &Vec<Decision> = &self.knowledge.decisions.iter().filter(is_kept).cloned().collect();
        // What a query log yields depends on which of its queries are known terms.
        let own_table = self.corpus.has_queries().then(|| PhraseTable::mine(self.corpus, vocabulary)).transpose()?;
        let knowledge = Knowledge { vocabulary, references, decisions, ..self.knowledge };
        work(&RankingContext::new(self.corpus, own_table.as_ref().unwrap_or(self.table), knowledge))
    }

    /// Ranks each fold by every method. `truth` says whether a term key is a term, or that it is not to be judged.
    fn series(
        &self,
        is_held: impl Fn(Family, u32) -> bool,
        truth: impl Fn(&str, Family, u32) -> Option<bool>,
    ) -> anyhow::Result<Vec<Series>> {
        let names = self
            .methods
            .iter()
            .map(Method::to_string)
            .chain(self.design.sweep.iter().map(|k| format!("simiterm k={k}")));
        let mut series: Vec<Series> = names.map(|name| Series { name, folds: Vec::new() }).collect();
        for fold in 0..self.design.folds {
            let rank = |context: &RankingContext| {
                let judge = |&(id, score): &(PhraseId, f32)| {
                    Some((score, truth(&context.table[id].key, context.table[id].family, fold)?))
                };
                let swept =
                    self.design.sweep.iter().map(|&k| crate::discovery::ranking::simiterm::rank_with_k(context, k));
                let orders = self.methods.iter().map(|method| Ok(method.rank(context)?.order)).chain(swept);
                orders
                    .map(|order| Ok(order?.iter().filter_map(judge).collect()))
                    .collect::<anyhow::Result<Vec<Judged>>>()
            };
            let lists = self.without(|family| is_held(family, fold), rank)?;
            series.iter_mut().zip(lists).for_each(|(series, list)| series.folds.push(list));
            self.corpus.progress.enter(Stage::Evaluating)?;
            self.corpus.progress.advance(fold as usize + 1, self.design.folds as usize)?;
        }
        Ok(series)
    }

    /// The series in which the vocabulary's own held-out terms are to be found again.
    fn recovery(&self, is_held: impl Fn(Family, u32) -> bool) -> anyhow::Result<Vec<Series>> {
        let vocabulary = self.knowledge.vocabulary;
        // A reordering of a held-out term is neither a hit nor a miss.
        let series = self.series(is_held, |key, family, _| match vocabulary.own_with_key(key).next() {
            Some(_) => Some(true),
            None => (!vocabulary.covers(family)).then_some(false),
        })?;
        let has_both =
            |list: &Judged| [true, false].iter().all(|wanted| list.iter().any(|(_, is_term)| is_term == wanted));
        ensure!(
            series.iter().flat_map(|series| &series.folds).all(has_both),
            "a fold has no held-out term in the corpus, or nothing else; add more text, or use fewer folds"
        );
        Ok(series)
    }
}
