//! Which imported entry a judgement is about.

use foldhash::HashMap;

use super::{Judgement, Sense, Verdict};
use crate::text::{is_same_spelling, term_key};
use crate::vocabulary::Vocabulary;

/// An imported row that a version hides.
pub struct RetiredRow {
    pub term: String,
    pub cui: String,
}

/// A version's retired rows by key, with their spellings in lower case.
pub struct RetiredRows(HashMap<String, Vec<RetiredRow>>);

impl FromIterator<RetiredRow> for RetiredRows {
    fn from_iter<I: IntoIterator<Item = RetiredRow>>(rows: I) -> Self {
        let mut by_key = HashMap::<_, Vec<_>>::default();
        for RetiredRow { term, cui } in rows {
            by_key.entry(term_key(&term)).or_default().push(RetiredRow { term: term.to_lowercase(), cui });
        }
        RetiredRows(by_key)
    }
}

impl RetiredRows {
    pub fn iter(&self) -> impl Iterator<Item = &RetiredRow> {
        self.0.values().flatten()
    }
}

/// A version's imported rows, with those that it has retired.
pub struct Imported<'a> {
    pub vocabulary: &'a Vocabulary,
    pub retired: &'a RetiredRows,
}

impl Imported<'_> {
    /// Whether the version has retired every meaning of an entry, so that apps no longer find it.
    pub fn has_retired(&self, key: &str, entry: &str) -> bool {
        let was_listed = self.retired.0.get(key).is_some_and(|rows| rows.iter().any(|row| row.term == entry));
        let mut live = self.vocabulary.own_with_key(key).filter(|term| term.provenance.is_none());
        was_listed && !live.any(|term| term.concept.is_some() && term.text.to_lowercase() == entry)
    }

    /// The entry's spelling in lower case, or nothing for a new term. A judgement that retires single senses gains
    /// those that are retired already, so that they stay so.
    pub(super) fn entry_of(&self, judgement: &mut Judgement) -> String {
        let (key, typed) = (term_key(&judgement.term), judgement.term.to_lowercase());
        let retired = self.retired.0.get(&key).map_or(&[][..], Vec::as_slice);
        let (imported, added): (Vec<_>, Vec<_>) =
            self.vocabulary.own_with_key(&key).partition(|term| term.provenance.is_none());
        let live = imported.iter().map(|term| term.text.to_lowercase());
        let spellings: Vec<String> = live.chain(retired.iter().map(|row| row.term.clone())).collect();
        let is_rejection = judgement.verdict == Verdict::Reject;
        // Rejecting `headaches` retires `headache`, where it can mean nothing else.
        let only = spellings
            .first()
            .filter(|&first| is_rejection && added.is_empty() && spellings.iter().all(|other| other == first));
        let as_typed = spellings.iter().find(|&spelling| *spelling == typed);
        let alike = || spellings.iter().find(|spelling| is_same_spelling(spelling, &typed));
        let entry = as_typed.or_else(alike).or(only).cloned().unwrap_or_default();
        if is_rejection && !judgement.concepts.is_empty() {
            let gone = retired.iter().filter(|row| row.term == entry && !row.cui.is_empty());
            judgement.concepts.extend(gone.map(|row| Sense { cui: row.cui.clone(), relation: Default::default() }));
            judgement.concepts.sort();
            judgement.concepts.dedup_by(|a, b| a.cui == b.cui);
        }
        entry
    }
}
