//! Tables, whether delimited text or a workbook: where the header is, and the rows below it.

mod delimited;
mod layout;
mod lone_header;
mod workbook;

pub(super) use layout::{Layout, further_header_rows, is_name, name_words};
pub(super) use lone_header::{LONE_HEADER, heads_table, heads_text};
pub(super) use workbook::Workbook;

use super::{Result, Skips, Text};
use delimited::{NO_DELIMITER, for_each_row};

const WRONG_WIDTH: &str = "not as many columns as the header; check its quotes and delimiters";
pub(super) const TOTALS: &str = "a row of totals";

pub(super) fn is_total(cell: &str) -> bool {
    ["total", "totals", "grand total"].iter().any(|total| cell.eq_ignore_ascii_case(total))
}

#[derive(Clone)]
pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

/// Gives a table's rows their meaning.
pub(super) trait TableReader {
    /// Whether a column of this name marks its row as the header.
    fn is_key_column(&self, name: &str) -> bool;

    /// Called once before each table's rows, which it may refuse. `sample` holds the first of them.
    fn begin(&mut self, layout: &Layout, sample: &[Row]) -> Result<()>;

    fn row(&mut self, row: &Row, skips: &mut Skips) -> Result<()>;
}

/// Reads `text` if it is a table, and gives it back if it is plain lines.
pub(super) fn read_delimited<'a>(
    text: Text<'a>,
    name: &str,
    reader: &mut impl TableReader,
    skips: &mut Skips,
) -> Result<Option<Text<'a>>> {
    let named_table = [".csv", ".tsv"].iter().any(|extension| name.to_lowercase().ends_with(extension));
    // The delimiter is the one that brings out the header. On a tie, the later one wins.
    let readings = [b'|', b';', b',', b'\t', NO_DELIMITER].into_iter().filter_map(|delimiter| {
        let sample = sample(&text, delimiter);
        let layout = Layout::of(&sample, reader, named_table, named_table || delimiter == b'\t')?;
        (delimiter == NO_DELIMITER || layout.width() > 1).then_some((delimiter, layout, sample))
    });
    let best = readings.max_by_key(|(_, layout, _)| layout.strength());
    let table = best.filter(|(_, layout, _)| named_table || !matches!(layout, Layout::List));
    let Some((delimiter, layout, sample)) = table else { return Ok(Some(text)) };
    reader.begin(&layout, &sample)?;
    for_each_row(text.reader, delimiter, text.limits, skips, &mut |row, skips| {
        if row.line <= layout.header_line() {
            return Ok(());
        }
        if layout.fits(&row) {
            return reader.row(&row, skips);
        }
        skips.row(WRONG_WIDTH, row.line);
        Ok(())
    })?;
    Ok(None)
}

fn sample(text: &Text, delimiter: u8) -> Vec<Row> {
    let mut rows = Vec::new();
    // Any fault in these rows is met again, and reported, when they are really read.
    let _ = for_each_row(text.head.as_bytes(), delimiter, text.limits, &mut Skips::default(), &mut |row, _| {
        layout::add_to_sample(&mut rows, row)
    });
    rows
}
