//! Which judgements may be cast.

use foldhash::HashSet;

use super::{Imported, Judgement, Label, Verdict};
use crate::text::term_key;

const MAX_NAME_CHARS: usize = 200;
const MAX_TEXT_CHARS: usize = 2000;
const MAX_CONCEPTS: usize = 20;

/// A judgement that may be cast, in the form in which equal views are equal.
pub struct CheckedJudgement {
    pub judgement: Judgement,
    pub key: String,
    /// The imported spelling that it is about, in lower case, or nothing for a new term.
    pub entry: String,
}

/// Why one judgement of a batch may not be cast.
pub struct Refusal {
    pub place: usize,
    pub term: String,
    pub reason: &'static str,
}

fn is_line(text: &str, max_chars: usize) -> bool {
    text.chars().count() <= max_chars && !text.contains(char::is_control)
}

fn is_name(text: &str) -> bool {
    is_line(text, MAX_NAME_CHARS) && !term_key(text).is_empty()
}

/// Checks the texts of a local concept.
pub fn check_concept(name: &str, consumer_name: &str, explanation: &str) -> Result<(), &'static str> {
    check_wording(Some(name), None).and(check_wording(Some(consumer_name), Some(explanation)))
}

pub fn check_wording(name: Option<&str>, explanation: Option<&str>) -> Result<(), &'static str> {
    if name.is_none_or(is_name) && explanation.is_none_or(|text| is_line(text, MAX_TEXT_CHARS)) {
        return Ok(());
    }
    Err("a name holds a word in up to 200 characters, and an explanation has up to 2000, each on one line")
}

fn check(mut judgement: Judgement, imported: &Imported) -> Result<CheckedJudgement, &'static str> {
    judgement.term = judgement.term.split_whitespace().collect::<Vec<_>>().join(" ");
    judgement.concepts.sort();
    judgement.concepts.dedup();
    judgement.labels.sort();
    judgement.labels.dedup();

    let Judgement { term, verdict, concepts, labels, comment } = &judgement;
    if !is_name(term) {
        return Err("term must hold a word, in at most 200 printable characters");
    }
    if concepts.len() > MAX_CONCEPTS || concepts.windows(2).any(|pair| pair[0].cui == pair[1].cui) {
        return Err("concepts may name up to 20 concepts, each once");
    }
    if comment.as_ref().is_some_and(|comment| comment.chars().count() > MAX_TEXT_CHARS) {
        return Err("comment may have at most 2000 characters");
    }
    if *verdict == Verdict::Accept && labels.contains(&Label::Relation) {
        return Err("a relation is never a term; reject it, or drop the label");
    }
    if *verdict == Verdict::Accept && concepts.iter().any(|sense| imported.vocabulary.is_stop_concept(&sense.cui)) {
        return Err("that is a stop concept, which apps never get; choose another");
    }
    let entry = imported.entry_of(&mut judgement);
    Ok(CheckedJudgement { key: term_key(&judgement.term), entry, judgement })
}

/// Checks the judgements of one request, which must be of distinct terms.
pub fn check_all(judgements: Vec<Judgement>, imported: &Imported) -> Result<Vec<CheckedJudgement>, Refusal> {
    let mut keys = HashSet::default();
    let mut all = Vec::with_capacity(judgements.len());
    for (place, judgement) in judgements.into_iter().enumerate() {
        let term: String = judgement.term.chars().take(MAX_NAME_CHARS).collect();
        let refusal = |reason| Refusal { place, term: term.clone(), reason };
        let checked = check(judgement, imported).map_err(refusal)?;
        if !keys.insert(checked.key.clone()) {
            return Err(refusal("an earlier item has the same term; give each once"));
        }
        all.push(checked);
    }
    Ok(all)
}
