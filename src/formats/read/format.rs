//! Tells what a file is from how it starts.

use std::sync::LazyLock;

use encoding_rs::Encoding;
use regex::RegexSet;
use serde::de::IgnoredAny;

use super::Text;
use super::vocabulary::meddra;
use super::vocabulary::snomed::Rf2File;
use crate::text::html_tag;

const LINES_EXAMINED: usize = 20;
pub(super) const RF2_COLUMNS: &str = "id\teffectiveTime\tactive\tmoduleId\t";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    JsonLines,
    Json,
    Obo,
    Mesh,
    Chv,
    /// Saved again by a spreadsheet, with this delimiter and CSV's quoting.
    QuotedChv(u8),
    ChvExclusions,
    ChvNgrams,
    Mrconso,
    Mrsty,
    Rxnconso,
    Rxnrel,
    /// Another file of a release in RRF, in RF2 or of MedDRA.
    Unused,
    Rf2(Rf2File),
    Meddra,
    AthenaConcepts,
    AthenaSynonyms,
    /// Which of the two depends on the columns that the reader looks for.
    TableOrLines,
}

impl Format {
    pub fn of(text: &Text, name: &str) -> Self {
        let lines = text.head_lines().take(LINES_EXAMINED);
        let Some(first) = lines.clone().next() else { return Self::TableOrLines };
        // Half are enough, so that a malformed row cannot hide the form.
        let mostly =
            |fits: &dyn Fn(&str) -> bool| 2 * lines.clone().filter(|line| fits(line)).count() >= lines.clone().count();
        let quoted_chv =
            || b"\t,;".iter().copied().find(|&delimiter| mostly(&|line| chv_row(&unquote(line, delimiter)).is_some()));
        // JSON below a comment or a code fence is broken JSON, not prose.
        let body = text.head_lines().skip_while(|line| ["//", "#", "```"].iter().any(|mark| line.starts_with(mark)));
        let opening: Vec<char> = body.flat_map(str::chars).filter(|letter| !letter.is_whitespace()).take(2).collect();
        let lower_case = first.trim_end().to_lowercase();
        let is_licensed = first.starts_with(RF2_COLUMNS) || lower_case.starts_with("concept_id\tconcept_");
        match (opening.as_slice(), first.trim_end()) {
            _ if is_mesh(&text.head) => Self::Mesh,
            (['[', '{' | '[' | '"' | ']'], _) => Self::Json,
            _ if is_json_object(first) || mostly(&is_json_object) => Self::JsonLines,
            (['{', '"'], _) if text.head.contains('\n') && mostly(&is_json_row) => Self::JsonLines,
            (['{', '"' | '}'], _) => Self::Json,
            (_, "CUI\tUMLS_NAME" | "CUI\tUMLS_PREF\tINCORRECT") => Self::ChvExclusions,
            // As tables, they are refused: a spreadsheet also rounds their codes.
            _ if is_licensed && has_spreadsheet_quotes(text) => Self::TableOrLines,
            (_, header) if let Some(file) = Rf2File::with_header(header) => Self::Rf2(file),
            _ if first.starts_with(RF2_COLUMNS) => Self::Unused,
            _ if lower_case.starts_with("concept_id\tconcept_name\tdomain_id\tvocabulary_id\t") => Self::AthenaConcepts,
            _ if lower_case == "concept_id\tconcept_synonym_name\tlanguage_concept_id" => Self::AthenaSynonyms,
            _ if mostly(&|line| meddra::Row::parse(line).is_some()) => Self::Meddra,
            _ if first.starts_with("N-GRAM\tMETA\t") => Self::ChvNgrams,
            _ if first.starts_with("format-version:") || text.head_lines().any(|line| line == "[Term]") => Self::Obo,
            _ if mostly(&|line| chv_row(line).is_some()) && !has_spreadsheet_quotes(text) => Self::Chv,
            _ if let Some(delimiter) = quoted_chv() => Self::QuotedChv(delimiter),
            _ if mostly(&|line| mrconso_row(line).is_some()) => Self::Mrconso,
            _ if mostly(&|line| mrsty_row(line).is_some()) => Self::Mrsty,
            _ if mostly(&|line| rxnconso_row(line).is_some()) => Self::Rxnconso,
            _ if mostly(&|line| rxnrel_row(line).is_some()) => Self::Rxnrel,
            _ if name.to_lowercase().ends_with(".rrf") || mostly(&is_rrf_row) => Self::Unused,
            _ if mostly(&meddra::is_any_row) => Self::Unused,
            _ => Self::TableOrLines,
        }
    }
}

fn is_json_object(line: &str) -> bool {
    line.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok()
}

/// Meant as a whole object, whether or not it is valid.
fn is_json_row(line: &str) -> bool {
    line.starts_with("{\"") && !line.trim_end().ends_with([',', '[', '{'])
}

/// Exactly `N` fields. Nothing is quoted in these files, so a quote is data.
pub(super) fn split_fields<const N: usize>(line: &str, delimiter: u8) -> Option<[&str; N]> {
    let mut ends = memchr::memchr_iter(delimiter, line.as_bytes()).chain([line.len()]);
    let mut fields = [""; N];
    let mut start = 0;
    for field in &mut fields {
        let end = ends.next()?;
        *field = &line[start..end];
        start = end + 1;
    }
    ends.next().is_none().then_some(fields)
}

pub(super) fn chv_row(line: &str) -> Option<[&str; 15]> {
    let is_flag = |field: &&str| field.eq_ignore_ascii_case("yes") || field.eq_ignore_ascii_case("no");
    let fields = split_fields(line, b'\t').or_else(|| split_fields(line.strip_suffix('\t')?, b'\t'));
    fields.filter(|fields: &[&str; 15]| fields[5..8].iter().all(is_flag))
}

/// A line of CSV as a CHV row: tabs, and no quoting.
pub(super) fn unquote(line: &str, delimiter: u8) -> String {
    // Making a parser is slow, and most lines that are asked about are prose.
    if memchr::memchr_iter(delimiter, line.as_bytes()).count() < 14 {
        return line.to_owned();
    }
    let mut reader = csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(line.as_bytes());
    let cells = reader.records().next().and_then(Result::ok).unwrap_or_default();
    cells.iter().map(|cell| cell.replace('\t', " ")).collect::<Vec<_>>().join("\t")
}

/// Even between tabs, Excel quotes each cell that holds a comma or a quote. Publishers leave them bare.
fn has_spreadsheet_quotes(text: &Text) -> bool {
    let needs_quotes = |cell: &str| cell.contains([',', '"']);
    let names = text.head.split(['\t', '\n']).filter(|cell| cell.contains(char::is_alphabetic));
    let mut insides = names.filter(|cell| needs_quotes(cell)).map(|cell| cell.strip_prefix('"')?.strip_suffix('"'));
    insides.clone().flatten().any(needs_quotes)
        && insides.all(|inside| inside.is_some_and(|inside| !inside.replace("\"\"", "").contains('"')))
}

/// Each field of a row in RRF ends with a bar, the last one too.
fn rrf_row<const N: usize>(line: &str) -> Option<[&str; N]> {
    split_fields(line.trim_end().strip_suffix('|')?, b'|')
}

pub(super) fn mrconso_row(line: &str) -> Option<[&str; 18]> {
    rrf_row(line).filter(|[cui, language, ..]: &[_; 18]| is_cui(cui) && language.len() == 3)
}

pub(super) fn mrsty_row(line: &str) -> Option<[&str; 6]> {
    rrf_row(line).filter(|[cui, tui, ..]: &[_; 6]| is_cui(cui) && tui.starts_with('T'))
}

pub(super) fn rxnconso_row(line: &str) -> Option<[&str; 18]> {
    rrf_row(line).filter(|[rxcui, language, ..]: &[_; 18]| rxcui.parse::<u64>().is_ok() && language.len() == 3)
}

pub(super) fn rxnrel_row(line: &str) -> Option<[&str; 16]> {
    // The UMLS's MRREL.RRF has the same columns, with CUIs.
    rrf_row(line).filter(|[id, _, id_type, ..]: &[_; 16]| id_type.ends_with("UI") && !id.starts_with('C'))
}

fn is_rrf_row(line: &str) -> bool {
    line.ends_with('|') && line.split('|').next().is_some_and(is_cui) && line.matches('|').count() > 3
}

/// The NCI Metathesaurus has the same layout, with identifiers such as `CL012345`.
pub(super) fn is_cui(text: &str) -> bool {
    let digits = text.strip_prefix("CL").or(text.strip_prefix(['C', 'c']));
    text.len() >= 8 && digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_mesh(head: &str) -> bool {
    head.trim_start().starts_with('<') && head.contains("<DescriptorRecordSet")
}

/// How the formats start that could pass for text, or that `infer` does not know. The first that fits counts.
const FOREIGN: [(&str, &str); 10] = [
    (r"PAR1[\x00-\x1f]", "a file in Parquet format"),
    (r"ARROW1\x00", "a file in Arrow or Feather format"),
    (r"\$FL[23]@", "a file in SPSS format"),
    (r#"\{\s*("[^"]*"\s*:\s*"[^"]*",\s*)*"graphs"\s*:\s*\["#, "an ontology in JSON (OBO Graphs); send its .obo file"),
    (
        r"(?s:<\?xml.*)?(<rdf:RDF|<Ontology\s|@prefix\s|Prefix\([a-z]*:=)",
        "an ontology in OWL or RDF; send its .obo file",
    ),
    (r"(?i)<!doctype html|<html", "a file in HTML format"),
    (r"<\?xml|<!DOCTYPE|<[[:word:]:-]+(\s[^<>]*)?>\s*<", "a file in XML format"),
    (r"From \S+ .*\d\d:\d\d.*\n[[:word:]-]+: ", "a mailbox in mbox format"),
    (
        r"([[:word:]-]+: .*\n([ \t].*\n)*)*(?i:received|return-path|mime-version|message-id): ",
        "an e-mail with its headers",
    ),
    (r"\{\\rtf", "a file in RTF format"),
];

/// What a file looks like, if it is nothing that we read. It is given the start of its bytes, and of their text.
pub(super) fn foreign_kind(head: &[u8], text: &str) -> Option<String> {
    static STARTS: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new(FOREIGN.map(|(start, _)| format!(r"^\s*(?:{start})"))).expect("the patterns are valid")
    });
    if let Some(index) = STARTS.matches(text).iter().next() {
        let is_post = html_tag(text.trim_start()).is_some() && !text.trim_start().to_lowercase().starts_with("<html");
        return (!is_post && !is_mesh(text)).then(|| FOREIGN[index].1.to_owned());
    }
    if Encoding::for_bom(head).is_some() {
        return None;
    }
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let controls = head.iter().filter(is_control).count();
    let binary = controls > 4 && controls > head.len() / 16;
    let Some(kind) = infer::get(head) else {
        return binary.then(|| "binary data, or UTF-16 without a byte-order mark".to_owned());
    };
    // Short signatures also start honest text: "BMI" is no bitmap, and a post may open with "<p>".
    let certain = kind.extension() == "pdf"
        || binary
        || !head[0].is_ascii()
        || head.iter().take(16).any(|byte| is_control(&byte));
    let noun = if kind.matcher_type() == infer::MatcherType::Image { "an image" } else { "a file" };
    certain.then(|| format!("{noun} in {} format", kind.extension().to_uppercase()))
}
