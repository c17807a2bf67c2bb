//! How likely a phrase is to be a misspelling of a name, where the model has too few examples to say.

use crate::vocabulary::{Concept, SemanticGroup, is_misspelling, typos};

/// The log-odds to add to the model's. It is fitted on short words in a large vocabulary, where a name is often one
/// letter away by chance, as `Nitella` is from `nutella`. That is the less likely, the longer the word and the fewer the names.
pub fn evidence(typed: &str, concepts: usize) -> f32 {
    const FITTED_LETTERS: usize = 8;
    const FITTED_CONCEPTS: f32 = 50_000.0;
    const WEIGHT: f32 = 0.3;
    if typed.contains(' ') {
        return 0.0;
    }
    let further_letters = typed.len().saturating_sub(FITTED_LETTERS) as f32;
    let smallness = (FITTED_CONCEPTS / concepts as f32).ln().max(0.0);
    WEIGHT * (further_letters + smallness)
}

/// The least log-odds that a term key means a concept whose name it misspells. The model's labels are of common
/// concepts, so it doubts every rare one, though `loratidine` can hardly be anything else.
pub fn least_log_odds(typed: &str, name: &str, concept: &Concept) -> Option<f32> {
    /// Of words this long that are one typo from a name, about half are so by chance.
    const EVEN_LETTERS: f32 = 7.5;
    /// Drugs' names are made to be unlike other words, and people spell them by ear.
    const LETTERS_FOR_A_DRUG: f32 = 2.0;
    const LETTERS_FOR_A_SECOND_TYPO: f32 = -4.0;
    const PER_LETTER: f32 = 0.7;
    /// This is short of confident, since a new drug's name may be that near to an old one's.
    const MOST: f32 = 1.7;

    let mut differences = typed.split(' ').zip(name.split(' ')).filter(|(typed, right)| typed != right);
    let (wrong, right) = differences.next().filter(|(wrong, right)| is_misspelling(wrong, right))?;
    let letters = typed.len() as f32
        + LETTERS_FOR_A_DRUG * f32::from(concept.group == Some(SemanticGroup::Drug))
        + LETTERS_FOR_A_SECOND_TYPO * (typos(wrong, right)? - 1 + differences.count()) as f32;
    (letters > EVEN_LETTERS).then(|| (PER_LETTER * (letters - EVEN_LETTERS)).min(MOST))
}

#[test]
fn a_long_word_or_a_drug_is_taken_for_the_name_that_it_misspells() {
    let is_taken = |typed, name, group| least_log_odds(typed, name, &Concept { group, ..Concept::default() }).is_some();
    assert!(is_taken("laprotomy", "laparotomy", None) && is_taken("levetra", "levitra", Some(SemanticGroup::Drug)));
    assert!(!is_taken("nutella", "nitella", Some(SemanticGroup::Organism)));
    assert!(!is_taken("laprotamy", "laparotomy", None) && !is_taken("prediabetic", "prediabetes", None));
}
