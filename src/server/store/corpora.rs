//! Corpora and their documents.

use std::ops::ControlFlow;

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use hmac::{Hmac, KeyInit, Mac};
use serde::Serialize;
use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use super::{Store, Window, copy, jobs};
use crate::discovery::mining::{CorpusKind, Document};
use crate::formats::read::{self as input, InputError, Report, Skipped};
use crate::server::problem::{Resource, Result};

/// A job numbers its documents by their corpus's place in it, above this many bits for their place in the corpus.
const NUMBER_BITS: u32 = 40;

#[derive(Debug, Serialize, utoipa::ToSchema, sqlx::FromRow)]
#[schema(as = Corpus)]
pub struct StoredCorpus {
    pub id: Uuid,
    pub name: String,
    #[sqlx(try_from = "String")]
    pub kind: CorpusKind,
    pub documents: i64,
    pub words: i64,
    #[sqlx(json)]
    pub skipped: Vec<Skipped>,
    pub created_at: DateTime<Utc>,
}

impl TryFrom<String> for CorpusKind {
    type Error = strum::ParseError;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

/// Turns an author's name into a number that cannot be traced back without the key.
#[derive(Clone)]
pub struct AuthorHasher(Hmac<sha2::Sha256>);

impl AuthorHasher {
    pub fn new(key: &[u8]) -> Self {
        AuthorHasher(Hmac::new_from_slice(key).expect("HMAC takes a key of any length"))
    }

    fn hash(&self, author: &str) -> i64 {
        let digest = self.0.clone().chain_update(author).finalize().into_bytes();
        i64::from_be_bytes(*digest.first_chunk().expect("a digest has 32 bytes"))
    }
}

pub type Sink<'a> = &'a mut dyn FnMut(input::Document) -> ControlFlow<()>;

/// Stores the documents that `read` gives its sink.
pub async fn create(
    transaction: &mut PgConnection,
    name: &str,
    kind: CorpusKind,
    authors: AuthorHasher,
    read: impl FnOnce(Sink) -> Result<Report, InputError> + Send + 'static,
) -> Result<StoredCorpus> {
    let id = Uuid::now_v7();
    let copied = copy::copy(transaction, move |rows| {
        let (mut documents, mut words) = (0i64, 0i64);
        let report = read(&mut |document| {
            let author = document.author.map(|author| authors.hash(&author));
            rows.add(
                "documents",
                &[
                    ("corpus_id", &id),
                    ("number", &documents),
                    ("author", &author),
                    ("time", &document.time),
                    ("count", &document.count.map(i64::from)),
                    ("text", &document.text),
                ],
            )?;
            documents += 1;
            words += crate::text::count_words(&document.text) as i64;
            ControlFlow::Continue(())
        })?;
        Ok((documents, words, report.skipped))
    });
    let (documents, words, skipped) = copied.await?;
    let query = sqlx::query_as(
        "INSERT INTO corpora (id, name, kind, documents, words, skipped) VALUES ($1, $2, $3, $4, $5, $6) RETURNING *",
    );
    let query = query.bind(id).bind(name).bind(<&str>::from(kind)).bind(documents).bind(words).bind(Json(skipped));
    Ok(query.fetch_one(transaction).await?)
}

/// Keeps a corpus from being deleted until the transaction ends.
pub async fn hold(transaction: &mut PgConnection, id: Uuid) -> Result<StoredCorpus> {
    let found =
        sqlx::query_as("SELECT * FROM corpora WHERE id = $1 FOR SHARE").bind(id).fetch_optional(transaction).await?;
    found.ok_or_else(|| Resource::Corpora.not_found())
}

impl Store {
    pub async fn corpora(&self, window: Window) -> Result<Vec<StoredCorpus>> {
        let query = sqlx::query_as("SELECT * FROM corpora WHERE id < $1 ORDER BY id DESC LIMIT $2");
        Ok(query.bind(window.before).bind(window.limit).fetch_all(&self.pool).await?)
    }

    pub async fn corpus(&self, id: Uuid) -> Result<StoredCorpus> {
        let query = sqlx::query_as("SELECT * FROM corpora WHERE id = $1");
        query.bind(id).fetch_optional(&self.pool).await?.ok_or_else(|| Resource::Corpora.not_found())
    }

    pub async fn delete_corpus(&self, id: Uuid) -> Result<()> {
        let mut transaction = self.begin().await?;
        let deleted = sqlx::query("DELETE FROM corpora WHERE id = $1 RETURNING id")
            .bind(id)
            .fetch_optional(&mut *transaction)
            .await?;
        deleted.ok_or_else(|| Resource::Corpora.not_found())?;
        jobs::ensure_unused(&mut transaction, id).await?;
        let forget = "DELETE FROM private_words USING jobs WHERE jobs.attempt = private_words.attempt AND $1 = ANY (jobs.corpora)";
        sqlx::query(forget).bind(id).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Streams the documents of a job's corpora, each with the number that there are in all.
    pub async fn read_documents(
        &self,
        ids: &[Uuid],
        mut sink: impl FnMut(Document, usize) -> ControlFlow<()>,
    ) -> Result<()> {
        const PAGE: usize = 20_000;
        let corpora = futures_util::future::try_join_all(ids.iter().map(|&id| self.corpus(id))).await?;
        let total = corpora.iter().map(|corpus| corpus.documents as usize).sum();
        for (corpus, place) in corpora.iter().zip(0u64..) {
            for first in (0..corpus.documents).step_by(PAGE) {
                let query = "SELECT number, author, time, count, text FROM documents WHERE corpus_id = $1 AND number >= $2 AND number < $3";
                let query = sqlx::query_as::<_, (i64, Option<i64>, Option<i64>, Option<i64>, String)>(query);
                let mut rows = query.bind(corpus.id).bind(first).bind(first + PAGE as i64).fetch(&self.pool);
                while let Some((number, author, time, count, text)) = rows.try_next().await? {
                    let (number, author) = (place << NUMBER_BITS | number as u64, author.map(|hash| hash as u64));
                    let count = count.map(|count| count as u32);
                    if sink(Document { number, kind: corpus.kind, text, author, time, count }, total).is_break() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// The texts that a job's document numbers refer to, apart from those of deleted corpora.
    pub async fn document_texts(&self, corpora: &[Uuid], numbers: &[i64]) -> Result<Vec<String>> {
        let query = "SELECT text FROM unnest($2::bigint[]) WITH ORDINALITY AS wanted (number, place)
            JOIN documents ON corpus_id = ($1::uuid[])[1 + (wanted.number >> $3)]
                AND documents.number = wanted.number & ((1::bigint << $3) - 1)
            ORDER BY place";
        Ok(sqlx::query_scalar(query).bind(corpora).bind(numbers).bind(NUMBER_BITS as i32).fetch_all(&self.pool).await?)
    }
}
