//! The sheets of an xlsx workbook, as tables.

use std::fs::File;
use std::io::BufReader;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::layout::add_to_sample;
use super::{Layout, Row, TableReader};
use crate::formats::read::error::unless_it_panics;
use crate::formats::read::limits::Budget;
use crate::formats::read::{InputError, Result, Skips};

/// Excel's own limit.
const MAX_COLUMNS: usize = 16_384;

pub(in crate::formats::read) struct Workbook<'a> {
    xlsx: Xlsx<BufReader<&'a File>>,
    budget: &'a Budget<'a>,
}

impl<'a> Workbook<'a> {
    pub fn open(file: &'a File, budget: &'a Budget<'a>) -> Result<Self> {
        Ok(Self { xlsx: parse(|| Xlsx::new(BufReader::new(file)))?, budget })
    }

    /// Reads every visible sheet with a header that the reader knows. If none has one, it tries them all.
    pub fn read(&mut self, reader: &mut impl TableReader, skips: &mut Skips) -> Result<()> {
        let mut tables = Vec::new();
        for sheet in self.xlsx.sheets_metadata().to_vec() {
            if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
                skips.whole("a hidden sheet or a chart");
                continue;
            }
            let sample = self.sample(&sheet.name)?;
            if let Some(width) = sample.iter().map(|row| row.cells.len()).max() {
                let layout = Layout::of(&sample, reader, true, true).unwrap_or(Layout::Headless { width });
                tables.push((sheet.name, layout));
            }
        }
        let any_known = tables.iter().any(|(_, layout)| matches!(layout, Layout::Known(_)));
        for (sheet, layout) in tables {
            if any_known && !matches!(layout, Layout::Known(_)) {
                skips.whole("a sheet without the columns that are read");
                continue;
            }
            reader.begin(&layout, &self.sample(&sheet)?)?;
            let header = layout.header_line();
            self.for_each_row(&sheet, |row| if row.line > header { reader.row(&row, skips) } else { Ok(()) })?;
        }
        Ok(())
    }

    fn sample(&mut self, sheet: &str) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        match self.for_each_row(sheet, |row| add_to_sample(&mut rows, row)) {
            Ok(()) | Err(InputError::Stopped) => Ok(rows),
            Err(error) => Err(error),
        }
    }

    /// Goes cell by cell: as a grid, a sheet with one far-off cell would fill the memory.
    fn for_each_row(&mut self, sheet: &str, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let mut cells = parse(|| self.xlsx.worksheet_cells_reader(sheet))?;
        let mut row = Row { line: 0, cells: Vec::new() };
        let mut row_bytes = 0;
        while let Some(cell) = parse(|| cells.next_cell())? {
            let (line, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
            let value = parse(|| Ok(as_text(cell.get_value())))?;
            if value.trim().is_empty() || column >= MAX_COLUMNS {
                continue;
            }
            if line != row.line {
                let finished = std::mem::replace(&mut row, Row { line, cells: Vec::new() });
                row_bytes = 0;
                if !finished.cells.is_empty() {
                    visit(finished)?;
                }
            }
            row_bytes += value.len();
            self.budget.limits.check_document(row_bytes, line)?;
            if matches!(cell.get_value(), DataRef::SharedString(_)) {
                // Stored once, it may be used millions of times: that is compression too.
                self.budget.spend(value.len())?;
            }
            // So are the empty cells that a far-off one implies.
            self.budget.spend(column.saturating_sub(row.cells.len()))?;
            row.cells.resize(row.cells.len().max(column + 1), String::new());
            row.cells[column] = value;
        }
        if row.cells.is_empty() { Ok(()) } else { visit(row) }
    }
}

fn as_text(value: &DataRef) -> String {
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        // Excel's last date is 9999-12-31.
        DataRef::DateTime(time) if (0.0..2_958_466.0).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        DataRef::DateTime(time) => time.as_f64().to_string(),
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}

/// The parser's own message may quote a cell.
fn parse<T>(step: impl FnOnce() -> std::result::Result<T, XlsxError>) -> Result<T> {
    match unless_it_panics(step) {
        Some(Ok(parsed)) => Ok(parsed),
        Some(Err(XlsxError::Io(error))) => Err(error.into()),
        _ => Err(InputError::Unreadable("the workbook is damaged; save it again, as xlsx or CSV".to_owned())),
    }
}
