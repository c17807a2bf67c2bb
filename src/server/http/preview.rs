//! `dry_run`: what an upload would store.

use std::ops::ControlFlow;

use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::extract::Json;
use crate::formats::read::{InputError, Report, Skipped};
use crate::server::problem::Result;
use crate::server::store::{corpora, vocabularies};
use crate::vocabulary::{ERRATA_SOURCE, Record};

const SHOWN: usize = 5;
const SHOWN_BYTES: usize = 500;

#[derive(Default, Serialize, ToSchema)]
pub struct CorpusPreview {
    documents: u64,
    words: u64,
    /// The documents that have an author.
    with_author: u64,
    skipped: Vec<Skipped>,
    /// Those to choose the next three from. Plain text has none.
    columns: Vec<String>,
    text_fields: Vec<String>,
    author_field: Option<String>,
    time_field: Option<String>,
    /// The start of each of the first documents.
    preview: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct PreviewRow {
    term: String,
    cui: String,
    name: String,
    consumer_name: String,
}

#[derive(Default, Serialize, ToSchema)]
pub struct VocabularyPreview {
    terms: u64,
    concepts: usize,
    skipped: Vec<Skipped>,
    /// The first rows.
    preview: Vec<PreviewRow>,
}

pub async fn of_corpus(
    read: impl FnOnce(corpora::Sink) -> Result<Report, InputError> + Send + 'static,
) -> Result<Response> {
    let preview = move || {
        let mut seen = CorpusPreview::default();
        let Report { skipped, columns, text_fields, author_field, time_field, .. } = read(&mut |document| {
            seen.documents += 1;
            seen.words += crate::text::count_words(&document.text) as u64;
            seen.with_author += u64::from(document.author.is_some());
            if seen.preview.len() < SHOWN {
                seen.preview.push(document.text[..document.text.floor_char_boundary(SHOWN_BYTES)].to_owned());
            }
            ControlFlow::Continue(())
        })?;
        Ok(Json(CorpusPreview { skipped, columns, text_fields, author_field, time_field, ..seen }).into_response())
    };
    tokio::task::spawn_blocking(preview).await?
}

pub async fn of_vocabulary(
    read: impl FnOnce(vocabularies::Sink) -> Result<Report, InputError> + Send + 'static,
) -> Result<Response> {
    let preview = move || {
        let (mut seen, mut concepts) = (VocabularyPreview::default(), foldhash::HashSet::default());
        let report = read(&mut |record| {
            if let Record::Entry(entry) = record
                && entry.source != ERRATA_SOURCE
            {
                seen.terms += 1;
                concepts.extend((!entry.cui.is_empty()).then(|| xxhash_rust::xxh3::xxh3_64(entry.cui.as_bytes())));
                if seen.preview.len() < SHOWN {
                    seen.preview.push(PreviewRow {
                        term: entry.term,
                        cui: entry.cui,
                        name: entry.name,
                        consumer_name: entry.consumer_name,
                    });
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(Json(VocabularyPreview { concepts: concepts.len(), skipped: report.skipped, ..seen }).into_response())
    };
    tokio::task::spawn_blocking(preview).await?
}
