//! The shipped lay wordings of concepts. One counts only in a vocabulary that has its concept.

use std::sync::{Arc, LazyLock};

use crate::text::table_rows;
use crate::vocabulary::{Entry, Record, Relation, Vocabulary};

/// Each row has a CUI and wordings that were written for it.
pub(crate) const WRITTEN: [&str; 5] = [
    include_str!("../../assets/labels/paraphrases/general.tsv"),
    include_str!("../../assets/labels/paraphrases/mind.tsv"),
    include_str!("../../assets/labels/paraphrases/pain.tsv"),
    include_str!("../../assets/labels/paraphrases/body.tsv"),
    include_str!("../../assets/labels/paraphrases/care.tsv"),
];
/// Each row has a term that patients use, the concepts that mean the same, and else a broader one.
pub(crate) const LABELLED: &str = include_str!("../../assets/labels/concepts.tsv");

#[derive(Clone, Copy)]
pub struct Paraphrase {
    pub text: &'static str,
    /// Empty for a term that was labelled as having no concept.
    pub cui: &'static str,
    pub relation: Relation,
}

/// The wordings that were written for a concept.
pub fn written() -> impl Iterator<Item = Paraphrase> {
    let rows = WRITTEN.into_iter().flat_map(table_rows);
    rows.flat_map(|[cui, texts]| texts.split("; ").map(move |text| Paraphrase { text, cui, relation: Relation::Exact }))
}

/// The terms that were given a concept, or none.
pub fn labelled() -> impl Iterator<Item = Paraphrase> {
    labelled_in(LABELLED)
}

/// The same, from another table with those columns.
pub fn labelled_in(table: &'static str) -> impl Iterator<Item = Paraphrase> {
    table_rows(table).flat_map(|[text, same, broader]| {
        let (cuis, relation) = if same.is_empty() { (broader, Relation::Broad) } else { (same, Relation::Exact) };
        cuis.split(' ').map(move |cui| Paraphrase { text, cui, relation })
    })
}

pub fn as_vocabulary(paraphrases: impl Iterator<Item = Paraphrase>) -> Vocabulary {
    let entry = |Paraphrase { text, cui, relation }| {
        Record::Entry(Entry { term: text.into(), cui: cui.into(), relation, ..Entry::default() })
    };
    paraphrases.filter(|paraphrase| !paraphrase.cui.is_empty()).map(entry).collect()
}

pub fn shipped() -> &'static Arc<Vocabulary> {
    static ALL: LazyLock<Arc<Vocabulary>> = LazyLock::new(|| Arc::new(as_vocabulary(written().chain(labelled()))));
    &ALL
}
