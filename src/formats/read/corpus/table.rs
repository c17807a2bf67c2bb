//! A table's rows as documents.

use super::CorpusReader;
use super::fields::{BARE_TEXT, Place};
use super::records::Record;
use crate::formats::read::table::{LONE_HEADER, Layout, Row, TableReader, further_header_rows, heads_table};
use crate::formats::read::{InputError, Result, Skips};

pub(super) struct DocumentTable<'a, 'b> {
    corpus: &'a mut CorpusReader<'b>,
    /// The field of each column.
    columns: Vec<usize>,
    /// The lines of the sample that are no data, and why.
    headers: Vec<(u64, &'static str)>,
}

impl<'a, 'b> DocumentTable<'a, 'b> {
    pub fn new(corpus: &'a mut CorpusReader<'b>) -> Self {
        Self { corpus, columns: Vec::new(), headers: Vec::new() }
    }
}

impl TableReader for DocumentTable<'_, '_> {
    fn is_key_column(&self, name: &str) -> bool {
        self.corpus.fields.options.roles(name).text.is_some() || super::is_text_column(name)
    }

    fn begin(&mut self, layout: &Layout, sample: &[Row]) -> Result<()> {
        match layout {
            Layout::Known(header) | Layout::Unknown(header) => {
                let fields = &mut self.corpus.fields;
                fields.options.check_chosen(&header.cells)?;
                self.columns = header.cells.iter().map(|name| fields.look_up(Place::Row, name, |_| true)).collect();
                let below = &sample[sample.partition_point(|row| row.line <= header.line)..];
                let further = further_header_rows(header, below).iter();
                self.headers = further.map(|row| (row.line, "a further row of the header")).collect();
            }
            Layout::List => {
                let cells = sample.iter().map(|row| row.cell(0));
                self.corpus.check_lone_column(cells.clone().next())?;
                let remedy = "if it is, name it with text_field, and if not, add a first row `text`";
                let doubt = |error: InputError| InputError::choose_among(&sample[0].cells, error.to_string());
                let is_headed = heads_table(cells, remedy).map_err(doubt)?;
                self.headers = Vec::from_iter(is_headed.then(|| (sample[0].line, LONE_HEADER)));
                self.columns = vec![BARE_TEXT];
            }
            Layout::Headless { width } => {
                let detail = format!(
                    "the table has {width} columns and no header that says which holds the text; \
                     add a first row that calls it `text`, or name its header with text_field"
                );
                let first = sample.iter().find(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1);
                return Err(InputError::choose_among(first.map_or(&[], |row| &row.cells), detail));
            }
        }
        Ok(())
    }

    fn row(&mut self, row: &Row, skips: &mut Skips) -> Result<()> {
        if let Some((_, reason)) = self.headers.iter().find(|(line, _)| *line == row.line) {
            skips.row(reason, row.line);
            return Ok(());
        }
        let mut record = Record::row(row.line);
        for (&field, cell) in self.columns.iter().zip(&row.cells) {
            self.corpus.add_value(&mut record, field, cell)?;
        }
        self.corpus.queue(record, usize::MAX);
        self.corpus.flush_if_full(skips)
    }
}
