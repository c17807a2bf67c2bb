//! A table's rows as documents.

use super::CorpusReader;
use super::fields::{Draft, Roles};
use crate::formats::read::error::{InputError, Result};
use crate::formats::read::report::Skips;
use crate::formats::read::table::{LONE_HEADER, Layout, Row, TableReader, heads_table};

pub(super) struct DocumentTable<'a, 'b> {
    corpus: &'a mut CorpusReader<'b>,
    columns: Vec<Roles>,
    lone_header: Option<u64>,
}

impl<'a, 'b> DocumentTable<'a, 'b> {
    pub fn new(corpus: &'a mut CorpusReader<'b>) -> Self {
        Self { corpus, columns: Vec::new(), lone_header: None }
    }
}

impl TableReader for DocumentTable<'_, '_> {
    fn is_key_column(&self, name: &str) -> bool {
        self.corpus.fields.roles(name).text.is_some() || super::is_text_column(name)
    }

    fn begin(&mut self, layout: &Layout, sample: &[Row]) -> Result<()> {
        self.lone_header = None;
        if matches!(layout, Layout::List) {
            let cells = sample.iter().map(|row| row.cell(0));
            self.corpus.check_lone_column(cells.clone().next())?;
            let remedy = "if it is, name it with text_field, and if not, add a first row `text`";
            self.lone_header = heads_table(cells, remedy)?.then(|| sample[0].line);
        }
        let fields = &mut self.corpus.fields;
        self.columns = match layout {
            Layout::Known(header) => {
                fields.check_chosen(&header.cells)?;
                let columns: Vec<_> = header.cells.iter().map(|name| fields.roles(name)).collect();
                header.cells.iter().zip(&columns).for_each(|(name, &roles)| fields.note_use(name, roles));
                columns
            }
            Layout::List => vec![Roles { text: Some(0), ..Roles::default() }],
            Layout::Unknown { names: Some(names), .. } => return Err(fields.unclear_text(names)),
            Layout::Unknown { width, .. } | Layout::Headless { width } => {
                return Err(InputError::Unreadable(format!(
                    "the table has {width} columns and no header that says which holds the text; \
                     add a first row that calls it `text`, or name its header with text_field"
                )));
            }
        };
        Ok(())
    }

    fn row(&mut self, row: &Row, skips: &mut Skips) -> Result<()> {
        if self.lone_header == Some(row.line) {
            skips.row(LONE_HEADER, row.line);
            return Ok(());
        }
        let mut draft = Draft::at(row.line);
        self.columns.iter().zip(&row.cells).for_each(|(&roles, cell)| draft.add(roles, cell));
        self.corpus.emit(draft, skips)
    }
}
