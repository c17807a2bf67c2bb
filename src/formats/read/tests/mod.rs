//! Builds tiny files and reads them through the public interface.

mod corpus;
mod exports;
mod limits;
mod properties;
mod references;
mod vocabulary;

use std::io::{Cursor, Write};
use std::ops::ControlFlow;

use super::*;
use crate::vocabulary::{Entry, Record};

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn collect<T>(
    files: Files,
    read: impl FnOnce(&[InputFile], &mut dyn FnMut(T) -> ControlFlow<()>) -> Result<Report>,
) -> Result<(Vec<T>, Report)> {
    let folder = tempfile::tempdir().unwrap();
    let mut inputs = Vec::new();
    for (index, (name, bytes)) in files.iter().enumerate() {
        let path = folder.path().join(index.to_string());
        std::fs::write(&path, bytes).unwrap();
        inputs.push(InputFile { path, name: (*name).to_owned() });
    }
    let mut items = Vec::new();
    let report = read(&inputs, &mut |item| {
        items.push(item);
        ControlFlow::Continue(())
    })?;
    Ok((items, report))
}

fn corpus_with(bytes: impl AsRef<[u8]>, options: &CorpusOptions, limits: &Limits) -> Result<(Vec<Document>, Report)> {
    collect(&[("", bytes.as_ref())], |files, sink| read_corpus(files, options, limits, sink))
}

fn corpus(bytes: impl AsRef<[u8]>) -> Result<(Vec<Document>, Report)> {
    corpus_with(bytes, &CorpusOptions::default(), &Limits::default())
}

fn texts(bytes: impl AsRef<[u8]>) -> Vec<String> {
    corpus(bytes).unwrap().0.into_iter().map(|document| document.text).collect()
}

fn vocabulary_from(files: Files, sources: &[&str]) -> Result<(Vec<Record>, Report)> {
    let options =
        VocabularyOptions { sources: sources.iter().map(ToString::to_string).collect(), without_errata: false };
    collect(files, |files, sink| read_vocabulary(files, &options, &Limits::default(), sink))
}

fn vocabulary(bytes: impl AsRef<[u8]>) -> Result<(Vec<Record>, Report)> {
    vocabulary_from(&[("", bytes.as_ref())], &[])
}

fn skipped_lines(report: &Report) -> Vec<u64> {
    report.skipped.iter().flat_map(|skipped| skipped.first_lines.clone()).collect()
}

#[track_caller]
fn assert_unreadable<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    assert!(
        matches!(&result, Err(InputError::Unreadable(why) | InputError::Columns { detail: why, .. }) if why.contains(words)),
        "{result:?}"
    );
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zip(files: Files) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn xlsx(rows: &[&[&str]]) -> Vec<u8> {
    let cell = |text: &&str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows: String =
        rows.iter().map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>())).collect();
    workbook(&rows)
}

/// Takes the XML of its one sheet's rows.
fn workbook(rows: &str) -> Vec<u8> {
    let relationship = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    zip(&[
        ("_rels/.rels", relationship("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", br#"<workbook><sheets><sheet name="One" sheetId="1" r:id="a"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/one.xml").as_bytes()),
        ("xl/worksheets/one.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>").as_bytes()),
    ])
}
