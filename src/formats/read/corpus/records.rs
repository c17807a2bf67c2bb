//! Rows and objects as documents. They wait in batches, so that each field is judged by many of its values.

use super::fields::{BARE_TEXT, Field};
use super::names::Roles;
use super::{CorpusReader, Document, values};
use crate::formats::read::error::stop_if_asked;
use crate::formats::read::table::{TOTALS, is_total};
use crate::formats::read::{Result, Skips, blank_nuls};
use crate::text::{Writing, find_copies, is_prose};

const BATCH_BYTES: usize = 1 << 20;
/// Slack's longest.
const MAX_MESSAGE_BYTES: usize = 40_000;
const NO_AUTHOR: [&str; 2] = ["[deleted]", "[removed]"];
const UNCLEAR_COUNT: &str = "a count that is not a whole number above zero";
const UNCLEAR_TIME: &str = "only the time, which is unclear; write it as 2024-01-31T09:30:00Z or in Unix seconds";

/// A table's row, or a JSON object without the objects inside it.
#[derive(Default)]
pub(super) struct Record {
    pub line: u64,
    /// It is a post whatever its fields are.
    pub is_row: bool,
    /// It holds records that may be posts, so nothing is amiss if it has no text of its own.
    pub is_wrapper: bool,
    /// Each with the number of its field.
    pub values: Vec<(usize, String)>,
    pub bytes: usize,
}

impl Record {
    pub fn row(line: u64) -> Self {
        Self { line, is_row: true, ..Self::default() }
    }
}

impl CorpusReader<'_> {
    pub(super) fn add_value(&mut self, record: &mut Record, number: usize, value: &str) -> Result<()> {
        let (field, value) = (&mut self.fields.all[number], value.trim());
        let writing = Writing::of(value);
        field.see(value, writing);
        let has_room = record.bytes as u64 <= self.limits.max_document_bytes;
        if field.roles.text.is_some() || field.is_text || writing == Writing::Prose {
            self.limits.check_document(record.bytes + value.len(), record.line)?;
        } else if !has_room || !field.roles.any() && !value.contains(char::is_alphabetic) {
            return Ok(());
        }
        // Even an empty value takes memory.
        record.bytes += value.len().max(1);
        record.values.push((number, value.to_owned()));
        Ok(())
    }

    /// Puts a record among those that wait, before any from `position` on.
    pub(super) fn queue(&mut self, record: Record, position: usize) {
        self.waiting_bytes += record.bytes + size_of_val(&*record.values) + size_of::<Record>();
        self.waiting.insert(position.min(self.waiting.len()), record);
    }

    pub(super) fn add_text(&mut self, text: &str, line: u64) -> Result<()> {
        let mut record = Record::row(line);
        self.add_value(&mut record, BARE_TEXT, text).map(|()| self.queue(record, usize::MAX))
    }

    pub(super) fn flush_if_full(&mut self, skips: &mut Skips) -> Result<()> {
        if self.waiting_bytes > BATCH_BYTES { self.flush(skips) } else { Ok(()) }
    }

    pub(super) fn end_file(&mut self, skips: &mut Skips) -> Result<()> {
        self.flush(skips)?;
        if self.report.columns.is_empty() {
            self.report.columns = self.fields.names.iter().map(|name| name.replace('\0', " ")).collect();
        }
        self.fields.end_file()
    }

    fn flush(&mut self, skips: &mut Skips) -> Result<()> {
        self.fields.choose();
        self.waiting_bytes = 0;
        std::mem::take(&mut self.waiting).iter().try_for_each(|record| self.emit(record, skips))
    }

    fn emit(&mut self, record: &Record, skips: &mut Skips) -> Result<()> {
        let (line, fields) = (record.line, &self.fields);
        let filled = record.values.iter().filter(|(_, value)| !value.is_empty());
        let filled = filled.map(|(number, value)| (&fields.all[*number], value.as_str()));
        let best = |rank: fn(Roles) -> Option<usize>| {
            filled.clone().filter(|(field, _)| rank(field.roles).is_some()).min_by_key(|(field, _)| rank(field.roles))
        };
        let (author, time, count) = (best(|roles| roles.author), best(|roles| roles.time), best(|roles| roles.count));
        let is_post =
            record.is_row || record.values.iter().any(|&(field, _)| fields.marks_post(field, author.is_some()));
        let (read, unread): (Vec<_>, Vec<_>) = filled.partition(|(field, _)| is_post && field.is_text);
        for (field, _) in unread.into_iter().filter(|(_, value)| is_prose(value)) {
            let name = if field.label.is_empty() { "other fields".to_owned() } else { format!("`{}`", field.label) };
            skips.row(&format!("only the prose in {name}; to read it, name it with text_field"), line);
        }

        let read = in_order_without_copies(read);
        let mut text = read.iter().map(|&(_, text)| text).collect::<Vec<_>>().join("\n");
        self.limits.check_document(text.len(), line)?;
        blank_nuls(&mut text);
        if text.trim().is_empty() {
            skips.row_if([(record.is_row && !record.is_wrapper, "no text")], line);
            return Ok(());
        }
        // Chat programs give each message again inside itself, in pieces.
        if !record.is_row && author.is_none() && self.last_row.contains(&text) {
            return Ok(());
        }
        if record.is_row {
            text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)].clone_into(&mut self.last_row);
        }
        let count = count.and_then(|(_, written)| values::count(written));
        let lacks_count = count.is_none() && fields.options.count_field.is_some();
        if skips.row_if([(lacks_count, UNCLEAR_COUNT), (is_total(&text), TOTALS)], line) {
            return Ok(());
        }
        self.counted_bytes += u64::from(count.unwrap_or(0)) * (text.len() + size_of::<Document>()) as u64;
        self.limits.check_counted(self.counted_bytes)?;
        let seconds = time.and_then(|(_, written)| values::unix_seconds(written));
        skips.row_if([(time.is_some() && seconds.is_none(), UNCLEAR_TIME)], line);

        let used = &mut self.report;
        for (Field { label, .. }, _) in read {
            if !label.is_empty() && !used.text_fields.contains(label) {
                used.text_fields.push(label.clone());
            }
        }
        for (used, found) in [(&mut used.author_field, author), (&mut used.time_field, time)] {
            *used = used.take().or_else(|| found.map(|(field, _)| field.label.clone()));
        }
        let mut author = author.map(|(_, name)| name.to_owned()).filter(|name| !NO_AUTHOR.contains(&name.as_str()));
        author.iter_mut().for_each(blank_nuls);
        self.documents += 1;
        stop_if_asked((self.sink)(Document { text, author, time: seconds, count }))
    }
}

/// Exports often hold a text twice: as it was typed and as HTML, or whole and as an excerpt.
fn in_order_without_copies<'a>(mut texts: Vec<(&'a Field, &'a str)>) -> Vec<(&'a Field, &'a str)> {
    texts.sort_by_key(|(field, _)| field.roles.text.unwrap_or(usize::MAX));
    texts.dedup_by_key(|(_, text)| *text);
    let named = texts.partition_point(|(field, _)| field.roles.text.is_some());
    if texts.len() > named.max(1) {
        let mut copies = find_copies(&Vec::from_iter(texts.iter().map(|&(_, text)| text)), named).into_iter();
        texts.retain(|_| copies.next() == Some(false));
    }
    texts
}
