//! The flat files of the Consumer Health Vocabulary.

use super::{Entry, Output, Record, Relation, first_filled};
use crate::formats::read::error::Result;
use crate::formats::read::format::{chv_row, is_cui, split_fields};
use crate::formats::read::report::Skips;
use crate::formats::read::text::Text;

/// An export gives a row that is not the CHV's `source|relation|provenance` for a string id. The provenance stays in
/// that column only: a row that has one of its own is dropped at publication, and made anew from this name's decisions.
fn read_mark(string_id: &str) -> Option<(&str, Relation)> {
    let mut parts = string_id.split('|');
    Some((parts.next()?, parts.next()?.parse().ok()?))
}

/// The date in a name such as `chv_concepts_terms_flatfile_20110204.tsv`.
pub(super) fn release(file_name: &str) -> Option<String> {
    let digits = file_name.strip_prefix("chv_concepts_terms_flatfile_")?.get(..8)?;
    Some(chrono::NaiveDate::parse_from_str(digits, "%Y%m%d").ok()?.to_string())
}

/// The columns are in the file's real order. Its ReadMe swaps 3 with 4, and 6 with 7.
pub(super) fn read_terms(text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let reason = "not a CHV row of 15 tab-separated columns";
    text.for_each_record(skips, reason, |line, number, skips| {
        let [cui, term, name, consumer_name, explanation, consumer, professional, disparaged, rest @ ..] =
            chv_row(line)?;
        let (source, relation) = read_mark(rest[5]).unwrap_or(("CHV", Relation::Exact));
        let entry = Entry {
            cui: cui.to_owned(),
            term: term.to_owned(),
            name: name.to_owned(),
            consumer_name: first_filled(&[consumer_name, name]).to_owned(),
            explanation: explanation.to_owned(),
            consumer_preferred: consumer.eq_ignore_ascii_case("yes"),
            professional_preferred: professional.eq_ignore_ascii_case("yes"),
            disparaged: disparaged.eq_ignore_ascii_case("yes"),
            // Unknown is written -1 or \N.
            familiarity: rest[3]
                .replace(',', ".")
                .parse()
                .ok()
                .filter(|score: &f32| score.is_finite() && *score >= 0.0),
            source: source.to_owned(),
            relation,
            restriction: 0,
            chv_columns: Some(rest.join("\t")),
            ..Entry::default()
        };
        Some(output.entry(entry, number, skips))
    })
}

pub(super) fn read_stop_concepts(text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
    text.for_each_record(skips, "not a stop concept's CUI and name", |line, _, _| match split_fields(line, b'\t')? {
        ["CUI", _] => Some(Ok(())),
        [cui, name] => {
            is_cui(cui).then(|| output.record(Record::StopConcept { cui: cui.to_owned(), name: name.to_owned() }))
        }
    })
}

pub(super) fn read_wrong_mappings(text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
    text.for_each_record(skips, "not a wrong mapping's CUI, name and term", |line, _, _| {
        match split_fields(line, b'\t')? {
            ["CUI", _, _] => Some(Ok(())),
            [cui, _, term] => {
                is_cui(cui).then(|| output.record(Record::WrongMapping { cui: cui.to_owned(), term: term.to_owned() }))
            }
        }
    })
}
