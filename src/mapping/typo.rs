//! How likely a phrase is to be a misspelling of a name, where the model has too few examples to say.

use crate::vocabulary::{Concept, SemanticGroup, is_misspelling, typos_within};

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

/// The least log-odds that a term key means a concept whose name is one typo from it, and `None` for any other name.
/// The model's labels are of common concepts, so it doubts every rare one, though `loratidine` can hardly be anything else.
pub fn least_log_odds(typed: &str, name: &str, concept: &Concept) -> Option<f32> {
    /// Of words this long that are one typo from a name, about half are so by chance.
    const EVEN_LETTERS: f32 = 7.5;
    /// Drugs' names are made to be unlike other words, and people spell them by ear.
    const LETTERS_FOR_A_DRUG: f32 = 1.3;
    const PER_LETTER: f32 = 0.7;
    /// This is short of confident, since a new drug's name may be that near to an old one's.
    const MOST: f32 = 1.7;

    typos_within(typed, name, 1)?;
    let is_drug = concept.group == Some(SemanticGroup::Drug);
    let (wrong, right) = typed.split(' ').zip(name.split(' ')).find(|(typed, right)| typed != right)?;
    let letters = typed.len() as f32 + LETTERS_FOR_A_DRUG * f32::from(is_drug);
    // A drug's name takes no endings, so `tegretal` is no adjective.
    (is_drug || is_misspelling(wrong, right)).then(|| (PER_LETTER * (letters - EVEN_LETTERS)).min(MOST))
}

#[test]
fn a_long_word_or_a_drug_is_taken_for_the_name_that_it_misspells() {
    use SemanticGroup::{Drug, Organism, Procedure};
    let is_taken = |typed, name, group| {
        least_log_odds(typed, name, &Concept { group: Some(group), ..Concept::default() }) > Some(0.0)
    };
    assert!(is_taken("laprotomy", "laparotomy", Procedure));
    assert!(is_taken("levetra", "levitra", Drug) && is_taken("tegretal", "tegretol", Drug));
    assert!(!is_taken("nutella", "nitella", Organism) && !is_taken("itroconazole", "isoconazole", Drug));
    assert!(!is_taken("laparotomic", "laparotomy", Procedure));
}
