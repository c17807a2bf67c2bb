//! The flat files of the Consumer Health Vocabulary.

use super::{Entry, Output, Record, Relation, familiarity, first_filled};
use crate::formats::read::format::{chv_row, is_cui, unquote};
use crate::formats::read::{Result, Skips, Text};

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

/// The columns are in the file's real order. Its ReadMe swaps 3 with 4, and 6 with 7. A copy that a spreadsheet
/// saved has CSV's quoting, with the delimiter `quoted_with`.
pub(super) fn read_terms(text: Text, quoted_with: Option<u8>, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let reason = "not a CHV row of 15 tab-separated columns";
    text.for_each_record(skips, reason, |line, number, skips| {
        let unquoted = quoted_with.map(|delimiter| unquote(line, delimiter));
        let [cui, term, name, consumer_name, explanation, consumer, professional, disparaged, rest @ ..] =
            chv_row(unquoted.as_deref().unwrap_or(line))?;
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
            familiarity: familiarity(rest[3]),
            source: source.to_owned(),
            relation,
            chv_columns: Some(rest.join("\t")),
            ..Entry::default()
        };
        Some(output.entry(entry, number, skips))
    })
}

/// The stop concepts or the wrong mappings. Each file has a header, and as many columns in every row.
pub(super) fn read_exclusions(text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let width = text.head_lines().next().map_or(0, |header| header.trim_end().split('\t').count());
    text.for_each_record(
        skips,
        "not a CUI with a stop concept's name, or with a wrong mapping",
        |line, _, _| match line.split('\t').collect::<Vec<_>>()[..] {
            ["CUI", ..] => Some(Ok(())),
            ref row if row.len() != width || !is_cui(row[0]) => None,
            [cui, name] => Some(output.record(Record::StopConcept { cui: cui.into(), name: name.into() })),
            [cui, _, term] => Some(output.record(Record::WrongMapping { cui: cui.into(), term: term.into() })),
            _ => None,
        },
    )
}
