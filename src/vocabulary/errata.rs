//! Our own corrections to the CHV: terms under a wrong concept, and concepts that are twins. Both are model-labelled.
//!
//! They become further records of an import. So the CHV's rows stay as they are, a published version never changes
//! with the tables, and a curator's decision treats a row of ours as it does any other.

use foldhash::{HashMap, HashSet};

use super::{CHV_SOURCE, ERRATA_SOURCE, Entry, FactKind, Record, is_umls_cui};
use crate::text::{is_acronym, table_rows, term_key};

const ERRATA: &str = include_str!("../../assets/errata/chv_errata.tsv");
const TWINS: &str = include_str!("../../assets/errata/chv_twins.tsv");

struct Erratum<'a> {
    term: &'a str,
    wrong: Vec<&'a str>,
    right: Vec<&'a str>,
    /// The CHV's rows that it covers, as term and CUI.
    rows: Vec<(String, String)>,
    familiarity: Option<f32>,
}

/// Watches a vocabulary's rows go by, and then says what to correct.
pub struct Errata<'a> {
    errata: Vec<Erratum<'a>>,
    /// The places of the errata, by their terms' keys.
    by_key: HashMap<String, Vec<usize>>,
    /// A concept to keep, and one of its twins.
    twins: Vec<(&'a str, &'a str)>,
    /// For each concept that the tables name, its first row in the CHV.
    first_rows: HashMap<&'a str, Option<Entry>>,
}

impl Errata<'static> {
    pub fn shipped() -> Self {
        Errata::new(ERRATA, TWINS)
    }

    /// Changes whenever the shipped tables do.
    pub fn fingerprint() -> u64 {
        xxhash_rust::xxh3::xxh3_64([ERRATA, TWINS].concat().as_bytes())
    }
}

impl<'a> Errata<'a> {
    pub fn new(errata: &'a str, twins: &'a str) -> Self {
        let erratum = |[term, wrong, right]: [&'a str; 3]| Erratum {
            term,
            wrong: wrong.split_whitespace().collect(),
            right: right.split_whitespace().collect(),
            rows: Vec::new(),
            familiarity: None,
        };
        let errata: Vec<Erratum> = table_rows(errata).map(erratum).collect();
        let twins: Vec<(&str, &str)> = table_rows(twins)
            .flat_map(|[kept, twins, _]| twins.split_whitespace().map(move |twin| (kept, twin)))
            .collect();
        let mut by_key = HashMap::<_, Vec<_>>::default();
        for (place, erratum) in errata.iter().enumerate() {
            by_key.entry(term_key(erratum.term)).or_default().push(place);
        }
        let right = errata.iter().flat_map(|erratum| erratum.right.iter().copied());
        let named = right.chain(twins.iter().flat_map(|&(kept, twin)| [kept, twin]));
        let first_rows = named.map(|cui| (cui, None)).collect();
        Errata { errata, by_key, twins, first_rows }
    }

    pub fn see(&mut self, entry: &Entry) {
        if entry.source != CHV_SOURCE {
            return;
        }
        if let Some(first @ None) = self.first_rows.get_mut(entry.cui.as_str()) {
            *first = Some(entry.clone());
        }
        for &place in self.by_key.get(&term_key(&entry.term)).into_iter().flatten() {
            let erratum = &mut self.errata[place];
            if erratum.covers(entry) {
                erratum.rows.push((entry.term.clone(), entry.cui.clone()));
                erratum.familiarity = erratum.familiarity.or(entry.familiarity);
            }
        }
    }

    /// The corrections that apply to the rows that were seen.
    pub fn finish(self) -> Vec<Record> {
        let first_row = |cui: &str| self.first_rows.get(cui).and_then(Option::as_ref);
        let mut records = Vec::new();
        for erratum in self.errata.iter().filter(|erratum| !erratum.rows.is_empty()) {
            for (term, cui) in erratum.rows.iter().filter(|(_, cui)| erratum.wrong.contains(&cui.as_str())) {
                records.push(Record::fact(cui, FactKind::Erratum, term));
            }
            let listed: HashSet<&str> = erratum.rows.iter().map(|(_, cui)| cui.as_str()).collect();
            let lacking = erratum.right.iter().filter(|&cui| !listed.contains(cui));
            records.extend(lacking.filter_map(|cui| first_row(cui)).map(|concept| erratum.row_for(concept)));
        }
        for &(kept, twin) in self.twins.iter().filter(|(kept, _)| first_row(kept).is_some()) {
            if !is_umls_cui(twin) {
                records.push(Record::fact(kept, FactKind::ReferenceTwin, twin));
            } else if first_row(twin).is_some() {
                records.push(Record::fact(twin, FactKind::TwinOf, kept));
            }
        }
        records
    }
}

impl Erratum<'_> {
    /// Whether it speaks of a row with its key. What is said of `belly` holds for `bellies`, but what is said of `aid`
    /// does not hold for `AIDS`.
    fn covers(&self, entry: &Entry) -> bool {
        let is_spelled = |text: &str| entry.term.eq_ignore_ascii_case(text.trim());
        let is_another_word = is_acronym(&entry.term) || is_spelled(&entry.name) || is_spelled(&entry.consumer_name);
        is_spelled(self.term) || !is_another_word
    }

    fn row_for(&self, concept: &Entry) -> Record {
        // The tables are in lower case, and the CHV knows that `ER` is not.
        let as_listed = self.rows.iter().map(|(term, _)| term).find(|term| term.eq_ignore_ascii_case(self.term));
        Record::Entry(Entry {
            cui: concept.cui.clone(),
            term: as_listed.map_or(self.term, String::as_str).to_owned(),
            name: concept.name.clone(),
            consumer_name: concept.consumer_name.clone(),
            explanation: concept.explanation.clone(),
            familiarity: self.familiarity,
            source: ERRATA_SOURCE.to_owned(),
            ..Entry::default()
        })
    }
}

#[test]
fn the_shipped_tables_are_well_formed() {
    let shipped = Errata::shipped();
    for Erratum { term, wrong, right, .. } in &shipped.errata {
        assert!(wrong.iter().chain(right).all(|cui| is_umls_cui(cui)), "{term}");
        assert!(wrong.len() + right.len() > 0 && wrong.iter().all(|cui| !right.contains(cui)), "{term}");
    }
    let mut twins = HashSet::default();
    for (kept, twin) in &shipped.twins {
        assert!(is_umls_cui(kept) && (is_umls_cui(twin) || twin.contains(':')) && twins.insert(twin), "{twin}");
    }
    assert!(shipped.twins.iter().all(|(kept, _)| !twins.contains(kept)));
}
