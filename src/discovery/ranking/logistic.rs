//! `logistic`: Zeng et al.'s (2007) regression on fifteen variables, chosen stepwise.

use std::collections::BTreeMap;

use linfa_linalg::cholesky::InverseC;
use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use super::{Knowledge, PhraseClass, Ranker, RankingContext, Scores};
use crate::discovery::mining::{PhraseId, PhraseTable};
use crate::ml::algebra::sigmoid;
use crate::text::Tag;

/// The 95th percentile of chi-squared, by degrees of freedom: the bar for a variable to enter, and to stay.
const SIGNIFICANT: [f64; 5] = [0.0, 3.841, 5.991, 7.815, 9.488];
/// Keeps a coefficient finite where its variable separates the outcomes.
const RIDGE: f64 = 1e-3;

/// The paper's merged tags. A noun is the baseline.
const TAGS: [&str; 5] = ["noun", "adjective", "verb", "adverb", "other"];
const VARIABLES: [&str; 15] = [
    "first_tag",
    "last_tag",
    "noun_phrase",
    "words",
    "distinct_nesting",
    "repeated_nesting",
    "distinct_nesting_known",
    "repeated_nesting_known",
    "distinct_nested",
    "repeated_nested",
    "distinct_nested_known",
    "repeated_nested_known",
    "frequency",
    "hosts",
    "documents_per_host",
];
/// The variables from here on are continuous, and are split at their median.
const FIRST_CONTINUOUS: usize = 3;

/// The level of each variable.
type Pattern = [u8; VARIABLES.len()];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Accepted terms against rejected ones.
    MasterVotes,
    /// The vocabulary's terms against the other phrases.
    Seeds,
}

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct OddsRatio {
    /// A continuous variable is 1 above its median. A tag is compared with a noun.
    pub variable: String,
    pub coefficient: f64,
    pub odds_ratio: f64,
    /// Wald's 95% confidence interval, cut off at e to the power of ±30.
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Regression {
    pub fitted_on: Outcome,
    pub positives: usize,
    pub negatives: usize,
    pub intercept: f64,
    /// Of the variables that the stepwise selection kept, in their order of entry.
    pub odds_ratios: Vec<OddsRatio>,
}

pub struct Logistic;

fn measure(context: &RankingContext) -> Vec<[f32; VARIABLES.len()]> {
    let table = context.table;
    // Of the phrases that nest each one, and of those nested in it: how many, their uses, and the known among each.
    let (mut nesting, mut nested) = (vec![[0.0; 4]; table.phrases.len()], vec![[0.0; 4]; table.phrases.len()]);
    let count = |sums: &mut [f64; 4], other: PhraseId| {
        let (uses, known) =
            (f64::from(table[other].frequency()), f64::from(context.is_seed(other) || context.in_references[other]));
        sums.iter_mut().zip([1.0, uses, known, known * uses]).for_each(|(sum, part)| *sum += part);
    };
    for (id, part) in table.ids().flat_map(|id| context.parts(id).map(move |part| (id, part))) {
        count(&mut nesting[part], id);
        count(&mut nested[id], part);
    }
    let shares = |[distinct, uses, known, known_uses]: [f64; 4]| {
        [distinct, uses, known / distinct.max(1.0), known_uses / uses.max(1.0)]
    };
    let level = |tag: Tag| {
        [Tag::Noun, Tag::Adj, Tag::Verb, Tag::Adv].iter().position(|&named| named == tag.coarse()).unwrap_or(4) as f64
    };
    table.map(|id| {
        let (phrase, authors) = (&table[id], f64::from(table[id].evidence.authors()));
        let form = [
            level(phrase.tags[0]),
            level(phrase.tags[phrase.tags.len() - 1]),
            phrase.is_noun_phrase().into(),
            phrase.words.len() as f64,
        ];
        let usage = [phrase.frequency().into(), authors, f64::from(phrase.evidence.documents) / authors];
        let mut values = form.into_iter().chain(shares(nesting[id])).chain(shares(nested[id])).chain(usage);
        std::array::from_fn(|_| values.next().unwrap_or_default() as f32)
    })
}

/// The master votes on a table's phrases, if there are enough to fit to.
pub fn enough_votes(table: &PhraseTable, knowledge: Knowledge) -> Option<Vec<(PhraseId, bool)>> {
    let votes = knowledge.votes();
    let voted: Vec<_> = table.ids().filter_map(|id| Some((id, *votes.get(&table[id].key)?))).collect();
    let accepted = voted.iter().filter(|(_, is_accepted)| *is_accepted).count();
    (accepted.min(voted.len() - accepted) >= knowledge.min_votes).then_some(voted)
}

fn outcomes(context: &RankingContext) -> (Outcome, Vec<(PhraseId, bool)>) {
    if let Some(voted) = enough_votes(context.table, context.knowledge) {
        return (Outcome::MasterVotes, voted);
    }
    (
        Outcome::Seeds,
        context
            .table
            .ids()
            .filter(|&id| context.classes[id] != PhraseClass::Variant)
            .map(|id| (id, context.is_seed(id)))
            .collect(),
    )
}

/// A maximum-likelihood fit of some variables. linfa's gives neither a likelihood nor standard errors.
struct Fit {
    variables: Vec<usize>,
    /// Each term's variable and level. The intercept comes after them.
    terms: Vec<(usize, u8)>,
    coefficients: Array1<f64>,
    errors: Array1<f64>,
    deviance: f64,
}

/// Rows with one pattern are fitted as one: the negatives and positives of each.
type Groups = BTreeMap<Pattern, [f64; 2]>;

fn design(terms: &[(usize, u8)], pattern: &Pattern) -> impl Iterator<Item = f64> {
    terms.iter().map(|&(variable, level)| f64::from(pattern[variable] == level)).chain([1.0])
}

impl Fit {
    /// Newton's method.
    fn new(groups: &Groups, variables: Vec<usize>) -> anyhow::Result<Fit> {
        let levels = variables.iter().flat_map(|&variable| (1..TAGS.len() as u8).map(move |level| (variable, level)));
        let terms: Vec<_> =
            levels.filter(|&(variable, level)| groups.keys().any(|pattern| pattern[variable] == level)).collect();
        let width = terms.len() + 1;
        let rows = Array2::from_shape_vec(
            (groups.len(), width),
            groups.keys().flat_map(|pattern| design(&terms, pattern)).collect(),
        )?;
        let [negatives, positives] =
            [0, 1].map(|outcome| groups.values().map(|counts| counts[outcome]).collect::<Array1<f64>>());
        let (totals, mut coefficients) = (&negatives + &positives, Array1::zeros(width));
        for iteration in 1.. {
            let chances = rows
                .dot(&coefficients)
                .mapv(|log_odds: f64| (1.0 / (1.0 + (-log_odds).exp())).clamp(1e-12, 1.0 - 1e-12));
            let weights = (&totals * &chances * (1.0 - &chances)).insert_axis(Axis(1));
            let covariance = (rows.t().dot(&(&rows * &weights)) + Array2::<f64>::eye(width) * RIDGE).invc()?;
            let step = covariance.dot(&(rows.t().dot(&(&positives - &totals * &chances)) - &coefficients * RIDGE));
            if step.iter().all(|change| change.abs() < 1e-6) || iteration == 50 {
                let deviance =
                    -2.0 * (positives.dot(&chances.mapv(f64::ln)) + negatives.dot(&(1.0 - &chances).mapv(f64::ln)));
                return Ok(Fit { variables, terms, coefficients, errors: covariance.diag().mapv(f64::sqrt), deviance });
            }
            // Far from the optimum, a whole step can overshoot.
            coefficients += &(&step / step.iter().fold(1.0, |most: f64, change| most.max(change.abs() / 2.0)));
        }
        unreachable!("the loop returns")
    }

    /// How far the likelihood-ratio test of what this fit has over a smaller one passes its bar.
    fn gain_over(&self, smaller: &Fit) -> f64 {
        smaller.deviance - self.deviance - SIGNIFICANT[(self.terms.len() - smaller.terms.len()).max(1)]
    }

    /// Adds the most significant variable, then drops any that is no longer significant, until neither is possible.
    fn stepwise(groups: &Groups) -> anyhow::Result<Fit> {
        use rayon::prelude::*;
        let best = |choices: Vec<Vec<usize>>, merit: &dyn Fn(&Fit) -> f64| {
            let fits = choices
                .into_par_iter()
                .map(|variables| Fit::new(groups, variables))
                .collect::<anyhow::Result<Vec<_>>>()?;
            anyhow::Ok(fits.into_iter().filter(|fit| merit(fit) > 0.0).max_by(|a, b| merit(a).total_cmp(&merit(b))))
        };
        let mut current = Fit::new(groups, Vec::new())?;
        loop {
            let absent = (0..VARIABLES.len()).filter(|variable| !current.variables.contains(variable));
            let larger = absent.map(|variable| [&current.variables[..], &[variable]].concat()).collect();
            let smaller = (0..current.variables.len())
                .map(|at| [&current.variables[..at], &current.variables[at + 1..]].concat())
                .collect();
            match best(smaller, &|fit| -current.gain_over(fit))?
                .map_or_else(|| best(larger, &|fit| fit.gain_over(&current)), |fit| Ok(Some(fit)))?
            {
                Some(better) => current = better,
                None => return Ok(current),
            }
        }
    }

    fn odds_ratios(&self) -> Vec<OddsRatio> {
        let ratio = |(&(variable, level), (&coefficient, &error)): (&(usize, u8), (&f64, &f64))| {
            let tag = if variable < 2 { format!("={}", TAGS[usize::from(level)]) } else { String::new() };
            let [low, odds_ratio, high] =
                [-1.96, 0.0, 1.96].map(|errors| (coefficient + errors * error).clamp(-30.0, 30.0).exp());
            OddsRatio { variable: format!("{}{tag}", VARIABLES[variable]), coefficient, odds_ratio, low, high }
        };
        self.terms.iter().zip(self.coefficients.iter().zip(&self.errors)).map(ratio).collect()
    }
}

impl Ranker for Logistic {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        let (measures, (fitted_on, outcomes)) = (measure(context), outcomes(context));
        let medians: [f32; VARIABLES.len()] = std::array::from_fn(|variable| {
            let mut values: Vec<f32> = outcomes.iter().map(|&(id, _)| measures[id][variable]).collect();
            *values.select_nth_unstable_by((outcomes.len() - 1) / 2, f32::total_cmp).1
        });
        let pattern = |id: PhraseId| -> Pattern {
            let level = |at: usize| {
                if at < FIRST_CONTINUOUS { measures[id][at] as u8 } else { (measures[id][at] > medians[at]).into() }
            };
            std::array::from_fn(level)
        };
        let mut groups = Groups::new();
        outcomes.iter().for_each(|&(id, outcome)| groups.entry(pattern(id)).or_default()[usize::from(outcome)] += 1.0);
        let fit = Fit::stepwise(&groups)?;
        let log_odds = |id| {
            design(&fit.terms, &pattern(id))
                .zip(&fit.coefficients)
                .map(|(value, coefficient)| value * coefficient)
                .sum::<f64>()
        };
        let positives = outcomes.iter().filter(|(_, outcome)| *outcome).count();
        let (negatives, intercept) = (outcomes.len() - positives, fit.coefficients[fit.terms.len()]);
        let regression = Regression { fitted_on, positives, negatives, intercept, odds_ratios: fit.odds_ratios() };
        Ok(Scores {
            values: context.map(|id| sigmoid(log_odds(id) as f32))?,
            regression: Some(regression),
            ..Scores::default()
        })
    }
}

#[test]
fn stepwise_selection_keeps_the_variable_that_matters_with_its_textbook_odds_ratio() {
    // Variable 12 gives the table 80:20 against 40:60. Variable 3 splits each cell in half, so it says nothing.
    let group = |(frequent, long): (u8, u8)| {
        let mut pattern = Pattern::default();
        (pattern[12], pattern[3]) = (frequent, long);
        (pattern, if frequent == 1 { [20.0, 30.0] } else { [40.0, 10.0] })
    };
    let ratios = Fit::stepwise(&[(0, 0), (0, 1), (1, 0), (1, 1)].map(group).into()).unwrap().odds_ratios();
    let [OddsRatio { variable, odds_ratio, low, .. }] = &ratios[..] else { panic!("{ratios:?}") };
    let woolf = (1.0 / 80.0 + 1.0 / 20.0 + 1.0 / 40.0 + 1.0 / 60.0f64).sqrt();
    assert_eq!(variable, "frequency");
    assert!((odds_ratio - 6.0).abs() < 0.01 && (low - 6.0 * (-1.96 * woolf).exp()).abs() < 0.01, "{ratios:?}");
}
