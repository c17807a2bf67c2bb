//! MedDRA's `llt.asc` and `pt.asc`. A preferred term is a concept, and its current lowest level terms are its terms.

use std::collections::BTreeMap;

use super::{Entry, Output, named_entry};
use crate::formats::read::{Result, Skips, Text};

/// The source's abbreviation and restriction level in the UMLS.
const SOURCE: &str = "MDR";
const RESTRICTION: u8 = 3;

pub(in crate::formats::read) struct Row<'a> {
    code: u32,
    name: &'a str,
    /// Its own code, for a preferred term.
    preferred: u32,
    is_current: bool,
}

impl<'a> Row<'a> {
    pub fn parse(line: &'a str) -> Option<Row<'a>> {
        let code_of = |field: &str| field.parse().ok().filter(|_| field.len() == 8);
        let fields: Vec<&str> = line.trim_end().strip_suffix('$')?.split('$').collect();
        let (code, name) = (code_of(fields[0])?, *fields.get(1)?);
        match fields[2..] {
            // A preferred term has an empty field, and then its primary organ class.
            ["", class, _, ..] => code_of(class).map(|_| Row { code, name, preferred: code, is_current: true }),
            [preferred, _, _, _, _, _, _, currency @ ("Y" | "N"), ..] => {
                Some(Row { code, name, preferred: code_of(preferred)?, is_current: currency == "Y" })
            }
            _ => None,
        }
    }
}

/// Whether a line is of any of MedDRA's files.
pub(in crate::formats::read) fn is_any_row(line: &str) -> bool {
    line.trim_end().ends_with('$')
        && line.split_once('$').is_some_and(|(code, _)| code.len() == 8 && code.parse::<u32>().is_ok())
}

/// By the preferred term's code and then its own, each term with its line. A preferred term is in both files.
#[derive(Default)]
pub(super) struct Meddra(BTreeMap<u32, BTreeMap<u32, (String, u64)>>);

impl Meddra {
    pub fn read(&mut self, text: Text, output: &mut Output, skips: &mut Skips) -> Result<()> {
        text.for_each_record(skips, "not a row of MedDRA's llt.asc or pt.asc", |line, number, skips| {
            let Row { code, name, preferred, is_current } = Row::parse(line)?;
            if is_current {
                self.0.entry(preferred).or_default().insert(code, (name.to_owned(), number));
            } else {
                skips.row("term that is not current", number);
            }
            Some(output.hold(line.len()))
        })
    }

    pub fn finish(self, output: &mut Output, skips: &mut Skips) -> Result<()> {
        for (preferred, terms) in &self.0 {
            for (term, line) in terms.values() {
                let Some((name, _)) = terms.get(preferred) else {
                    skips.row("term whose preferred term is missing", *line);
                    continue;
                };
                let entry = named_entry(SOURCE, &format!("MEDDRA:{preferred}"), term, [name, name]);
                output.entry(Entry { restriction: RESTRICTION, ..entry }, *line, skips)?;
            }
        }
        Ok(())
    }
}
