//! A plain table of terms with optional concepts, or a bare list of terms.

use foldhash::HashMap;

use super::{Entry, FactKind, Output, VocabularyReader, cells, familiarity, first_filled};
use crate::formats::formula::as_given;
use crate::formats::read::corpus::is_text_column;
use crate::formats::read::table::{
    LONE_HEADER, Layout, Row, TOTALS, TableReader, heads_table, heads_text, is_total, name_words, read_delimited,
};
use crate::formats::read::unpack::Consumer;
use crate::formats::read::{InputError, Result, Skips, Text, list};
use crate::vocabulary::{Code, SemanticGroup};

/// The best first.
const TERM: &[&str] = &["term", "terms", "lay term", "consumer term", "phrase", "synonym", "str", "string"];
const CUI: &[&str] = &["cui", "umls cui", "concept id"];
/// Words that show a column of CUIs to be of other concepts than the term's own.
const RELATIVES: [&str; 5] = ["parent", "broad", "narrow", "related", "ingredient"];
const NAME: &[&str] =
    &["name", "concept name", "preferred name", "preferred term", "umls preferred name", "professional name"];
const CONSUMER_NAME: &[&str] = &["consumer name", "chv preferred name", "lay name"];
const EXPLANATION: &[&str] = &["explanation", "definition"];
/// Each cell of these may hold several values, separated by `|`.
const FACTS: [(&str, FactKind); 5] = [
    ("group", FactKind::Group),
    ("codes", FactKind::Equivalent),
    ("approximate codes", FactKind::CrossReference),
    ("parents", FactKind::Parent),
    ("ingredients", FactKind::Ingredient),
];

/// Columns that only SNOMED CT's and Athena's files have. As a plain table, their rows would lose their restriction.
const LICENSED: [&str; 4] = ["moduleid", "casesignificanceid", "conceptclassid", "languageconceptid"];

const NOT_UNDERSTOOD: &str =
    "`relation` is not exact, broad, narrow or related, `disparaged` is not true or false, or `SRL` is no number";

/// Terms average two or three words, and posts dozens.
const MAX_AVERAGE_WORDS: usize = 6;
/// Keeps memory bounded. Past it, a row without a name is named by its own term.
const MAX_NAMES_KEPT: usize = 500_000;

pub(super) fn read(text: Text, name: &str, output: &mut Output, skips: &mut Skips) -> Result<()> {
    let mut table = TermTable::new(output);
    let Some(text) = read_delimited(text, name, &mut table, skips)? else { return Ok(()) };
    refuse_prose(text.head_lines())?;
    table.has_lone_header = heads_text(text.head_lines());
    text.for_each_record(skips, "several columns in a list of terms", |term, line, skips| {
        (!term.trim().contains('\t')).then(|| table.row(&Row { line, cells: vec![term.to_owned()] }, skips))
    })
}

#[derive(Default)]
struct Columns {
    term: usize,
    cui: Option<usize>,
    name: Option<usize>,
    consumer_name: Option<usize>,
    explanation: Option<usize>,
    relation: Option<usize>,
    disparaged: Option<usize>,
    familiarity: Option<usize>,
    /// That of the UMLS's rows, when they come out of a database.
    restriction: Option<usize>,
    /// Only in one of our own exports, as other tables mean other things by it.
    source: Option<usize>,
    preferred: Option<[usize; 2]>,
    facts: Vec<(usize, FactKind)>,
}

pub(super) struct TermTable<'a, 'b> {
    output: &'a mut Output<'b>,
    columns: Columns,
    /// Whether the next row is the header of a single column.
    has_lone_header: bool,
    /// Without a header, the rows before this line may be titles.
    first_line: u64,
    /// A concept's first row names it for later rows that do not.
    first_names: HashMap<String, (String, String)>,
}

impl<'a, 'b> TermTable<'a, 'b> {
    pub fn new(output: &'a mut Output<'b>) -> Self {
        Self {
            output,
            columns: Columns::default(),
            has_lone_header: false,
            first_line: 0,
            first_names: HashMap::default(),
        }
    }
}

impl TableReader for TermTable<'_, '_> {
    fn is_key_column(&self, name: &str) -> bool {
        TERM.contains(&name_words(name).as_str())
    }

    fn begin(&mut self, layout: &Layout, sample: &[Row]) -> Result<()> {
        (self.has_lone_header, self.first_line) = (false, 0);
        self.columns = match layout {
            Layout::Known(header) | Layout::Unknown(header) if header.filled().any(is_licensed_column) => {
                return Err(wrong_kind(
                    "a file of SNOMED CT or Athena that was saved again: send it as it was released",
                ));
            }
            Layout::Known(header) => named_columns(header, sample),
            Layout::List => {
                let cells = sample.iter().map(|row| row.cell(0));
                refuse_prose(cells.clone())?;
                self.has_lone_header = heads_table(cells, "give it the header `term`")?;
                Columns::default()
            }
            Layout::Unknown(Row { cells: names, .. }) => {
                let is_corpus = names.iter().any(|name| is_text_column(name));
                let kind = if is_corpus { "a corpus" } else { "a table without a `term` column" };
                let columns = list(names);
                return Err(wrong_kind(&format!("{kind} (its columns are {columns})")));
            }
            Layout::Headless { width: 15 } => {
                return Err(wrong_kind(
                    "a CHV file that a spreadsheet has changed: save it as CSV, with the 15 columns in their order",
                ));
            }
            Layout::Headless { width } => {
                let refusal = || wrong_kind(&format!("a table of {width} columns without a `term` header"));
                let is_pairs = sample.iter().all(|row| row.cells.iter().skip(2).all(|cell| cell.trim().is_empty()));
                let with_cui = |row: &Row| Some((row.line, (0..2).find(|&at| cells::lists_cuis(row.cell(at)))?));
                let (line, cui) = sample.iter().find_map(with_cui).filter(|_| is_pairs).ok_or_else(refusal)?;
                self.first_line = line;
                Columns { term: 1 - cui, cui: Some(cui), ..Columns::default() }
            }
        };
        Ok(())
    }

    fn row(&mut self, row: &Row, skips: &mut Skips) -> Result<()> {
        if std::mem::take(&mut self.has_lone_header) {
            skips.row(LONE_HEADER, row.line);
            return Ok(());
        }
        let (term, cui) = (row.cell(self.columns.term).trim(), self.columns.cell(row, self.columns.cui));
        let is_lower_case = term.chars().all(|letter| letter.is_lowercase() || letter == ' ');
        let is_title = row.line < self.first_line && row.filled().count() == 1 && !is_lower_case;
        let unwanted = [
            (is_title || term.starts_with("# ") && cui.is_empty(), "a title or a comment"),
            (self.columns.cui.is_some() && cui.is_empty() && is_total(term), TOTALS),
        ];
        if skips.row_if(unwanted, row.line) {
            return Ok(());
        }
        let cuis = cells::concept_ids(cui);
        cuis.iter().try_for_each(|cui| self.sense(row, cui, cuis.len() == 1, skips))
    }
}

impl Columns {
    fn cell<'a>(&self, row: &'a Row, column: Option<usize>) -> &'a str {
        match column.map_or("", |column| row.cell(column).trim()) {
            cell if self.source.is_some() => as_given(cell),
            cell if cells::is_missing(cell) && column != Some(self.term) => "",
            cell => cell,
        }
    }
}

impl TermTable<'_, '_> {
    /// Reads a row for one of its concepts. If it has several, there is no telling which its names and facts are of.
    fn sense(&mut self, row: &Row, cui: &str, is_only_sense: bool, skips: &mut Skips) -> Result<()> {
        let cell = |column| self.columns.cell(row, column);
        let of_concept = |column| if is_only_sense { cell(column) } else { "" };
        let term = cell(Some(self.columns.term));
        let (Some(relation), Some(disparaged), Some(restriction)) = (
            cells::relation(cell(self.columns.relation)),
            cells::flag(cell(self.columns.disparaged)),
            cells::restriction(cell(self.columns.restriction)),
        ) else {
            skips.row(NOT_UNDERSTOOD, row.line);
            return Ok(());
        };
        let score = cell(self.columns.familiarity);
        let familiarity = familiarity(score).filter(|&score| score <= 1.0);
        if familiarity.is_none() && !["", "-1"].contains(&score) {
            skips.row("a familiarity that is no number from 0 to 1; the term is kept", row.line);
        }
        let (name, consumer_name) = (of_concept(self.columns.name), of_concept(self.columns.consumer_name));
        let first_names = self.first_names.get(cui);
        let (first_name, first_consumer_name) = first_names.map_or(("", ""), |names| (&names.0, &names.1));
        let name = first_filled(&[name, first_name, term]);
        let consumer_name = first_filled(&[consumer_name, first_consumer_name, name]);
        let [consumer_preferred, professional_preferred] = match self.columns.preferred {
            Some(columns) => columns.map(|column| cells::flag(cell(Some(column))) == Some(true)),
            None => [consumer_name, name].map(|name| term.eq_ignore_ascii_case(name)),
        };
        let entry = Entry {
            cui: cui.to_owned(),
            term: term.to_owned(),
            name: name.to_owned(),
            consumer_name: consumer_name.to_owned(),
            explanation: of_concept(self.columns.explanation).to_owned(),
            consumer_preferred,
            professional_preferred,
            disparaged,
            familiarity,
            relation,
            restriction,
            source: first_filled(&[cell(self.columns.source), "table"]).to_owned(),
            ..Entry::default()
        };
        let is_new_concept = first_name.is_empty() && !cui.is_empty() && is_only_sense;
        if is_new_concept && self.first_names.len() < MAX_NAMES_KEPT {
            self.first_names.insert(cui.into(), (entry.name.clone(), cell(self.columns.consumer_name).into()));
        }
        self.output.entry(entry, row.line, skips)?;
        for &(column, kind) in self.columns.facts.iter().filter(|_| is_new_concept) {
            for value in cell(Some(column)).split('|').map(str::trim).filter(|value| !value.is_empty()) {
                match fault(kind, value) {
                    Some(reason) => skips.row(reason, row.line),
                    None => self.output.fact(cui, kind, value)?,
                }
            }
        }
        Ok(())
    }
}

fn fault(kind: FactKind, value: &str) -> Option<&'static str> {
    match kind {
        FactKind::Group => value.parse::<SemanticGroup>().is_err().then_some("an unknown group; the term is kept"),
        FactKind::Equivalent | FactKind::CrossReference => {
            Code::parse(value).is_none().then_some("a code that is not written as RXNORM:6809 is; the term is kept")
        }
        _ => None,
    }
}

fn is_licensed_column(name: &str) -> bool {
    LICENSED.contains(&&*name.to_lowercase().replace([' ', '_'], ""))
}

fn named_columns(header: &Row, sample: &[Row]) -> Columns {
    let names: Vec<_> = header.cells.iter().map(|name| name_words(name)).collect();
    let find = |usual: &[&str]| usual.iter().find_map(|usual| names.iter().position(|name| name == usual));
    let holds_cuis = |&column: &usize| {
        let values = sample.iter().filter(|row| row.line > header.line).map(|row| row.cell(column).trim());
        let mut values = values.filter(|value| !value.is_empty() && !cells::is_missing(value)).peekable();
        let is_relative = RELATIVES.iter().any(|word| names[column].contains(word));
        !is_relative && values.peek().is_some() && values.all(cells::lists_cuis)
    };
    let concept = find(&["concept"]);
    let cui = find(CUI).or_else(|| (0..names.len()).find(holds_cuis)).or(concept).or(find(&["code"]));
    Columns {
        term: find(TERM).unwrap_or_default(),
        cui,
        // Beside an identifier, `concept` is a name.
        name: find(NAME).or(concept.filter(|_| concept != cui)),
        consumer_name: find(CONSUMER_NAME),
        explanation: find(EXPLANATION),
        relation: find(&["relation"]),
        disparaged: find(&["disparaged"]),
        familiarity: find(&["familiarity"]),
        restriction: find(&["srl"]),
        source: find(&["provenance"]).and(find(&["source"])),
        preferred: find(&["consumer preferred"]).zip(find(&["professional preferred"])).map(Into::into),
        facts: FACTS.into_iter().filter_map(|(name, kind)| Some((find(&[name])?, kind))).collect(),
    }
}

fn refuse_prose<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
    let count = lines.clone().count();
    let words: usize = lines.clone().map(|line| line.split_whitespace().count()).sum();
    let sentences =
        lines.clone().filter(|line| line.trim_end().ends_with(['.', '?', '!']) && line.contains(' ')).count();
    let has_text_header = lines.take(1).any(is_text_column);
    if words > count * MAX_AVERAGE_WORDS || sentences * 2 > count || has_text_header {
        return Err(wrong_kind("a corpus of sentences"));
    }
    Ok(())
}

fn wrong_kind(looks_like: &str) -> InputError {
    InputError::wrong_kind(looks_like, VocabularyReader::ACCEPTED)
}
