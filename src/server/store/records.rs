//! A version's records, as rows of `entries` and `concept_facts`.

use std::ops::ControlFlow;

use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Row};
use uuid::Uuid;

use super::Store;
use super::copy::Rows;
use crate::server::problem::Result;
use crate::vocabulary::{Entry, Record};

/// What a row of `entries` has, apart from its version, its number and what decisions did to it.
pub(super) const ENTRY_COLUMNS: &str = "cui, term, name, consumer_name, explanation, consumer_preferred, \
    professional_preferred, disparaged, familiarity, source, restriction, chv_columns, relation";
pub(super) const FACT_COLUMNS: &str = "kind, cui, tui, text";
/// Rows are read in ranges of this many numbers.
const PAGE: i64 = 10_000;

pub(super) fn write(rows: &mut Rows, id: Uuid, number: i64, record: &Record) -> ControlFlow<()> {
    let (kind, cui, tui, text) = match record {
        Record::Entry(entry) => return write_entry(rows, id, number, entry),
        Record::SemanticType { cui, tui, name } => ("semantic_type", cui, tui.as_str(), name),
        Record::StopConcept { cui, name } => ("stop_concept", cui, "", name),
        Record::WrongMapping { cui, term } => ("wrong_mapping", cui, "", term),
        Record::Fact { cui, kind, value } => (kind.into(), cui, "", value),
    };
    rows.add(
        "concept_facts",
        &[("vocabulary_id", &id), ("number", &number), ("kind", &kind), ("cui", cui), ("tui", &tui), ("text", text)],
    )
}

fn write_entry(rows: &mut Rows, id: Uuid, number: i64, entry: &Entry) -> ControlFlow<()> {
    rows.add(
        "entries",
        &[
            ("vocabulary_id", &id),
            ("number", &number),
            ("cui", &entry.cui),
            ("term", &entry.term),
            ("name", &entry.name),
            ("consumer_name", &entry.consumer_name),
            ("explanation", &entry.explanation),
            ("consumer_preferred", &entry.consumer_preferred),
            ("professional_preferred", &entry.professional_preferred),
            ("disparaged", &entry.disparaged),
            ("familiarity", &entry.familiarity),
            ("source", &entry.source),
            ("restriction", &i16::from(entry.restriction)),
            ("chv_columns", &entry.chv_columns),
            ("relation", &<&str>::from(entry.relation)),
            ("provenance", &entry.provenance),
        ],
    )
}

fn read_entry(row: &PgRow) -> sqlx::Result<Record> {
    Ok(Record::Entry(Entry {
        cui: row.try_get("cui")?,
        term: row.try_get("term")?,
        name: row.try_get("name")?,
        consumer_name: row.try_get("consumer_name")?,
        explanation: row.try_get("explanation")?,
        consumer_preferred: row.try_get("consumer_preferred")?,
        professional_preferred: row.try_get("professional_preferred")?,
        disparaged: row.try_get("disparaged")?,
        familiarity: row.try_get("familiarity")?,
        source: row.try_get("source")?,
        restriction: row.try_get::<i16, _>("restriction")? as u8,
        chv_columns: row.try_get("chv_columns")?,
        relation: row.try_get::<&str, _>("relation")?.parse().unwrap_or_default(),
        provenance: row.try_get("provenance")?,
    }))
}

pub(super) fn read_fact(row: &PgRow) -> sqlx::Result<Record> {
    let cui = row.try_get("cui")?;
    let text = row.try_get("text")?;
    Ok(match row.try_get("kind")? {
        "semantic_type" => Record::SemanticType { cui, tui: row.try_get("tui")?, name: text },
        "stop_concept" => Record::StopConcept { cui, name: text },
        "wrong_mapping" => Record::WrongMapping { cui, term: text },
        kind => Record::Fact { cui, kind: kind.parse().map_err(sqlx::Error::decode)?, value: text },
    })
}

impl Store {
    /// Streams a version's entries in their order, and then its facts. It fails if the version is deleted meanwhile.
    /// No connection waits for the sink.
    pub async fn read_records(&self, id: Uuid, mut sink: impl FnMut(Record) -> ControlFlow<()>) -> Result<()> {
        type Reader = fn(&PgRow) -> sqlx::Result<Record>;
        let tables: [(&str, &str, &str, Reader); 2] = [
            ("entries", &format!("{ENTRY_COLUMNS}, provenance"), "AND NOT retired", read_entry),
            ("concept_facts", FACT_COLUMNS, "", read_fact),
        ];
        for (table, columns, is_live, read) in tables {
            // Ranges of numbers, unlike a LIMIT, need no sort of the whole version.
            let bounds = format!(
                "SELECT coalesce(min(number), 0), coalesce(max(number), -1) FROM {table} WHERE vocabulary_id = $1"
            );
            let (least, most): (i64, i64) =
                sqlx::query_as(AssertSqlSafe(bounds)).bind(id).fetch_one(&self.pool).await?;
            let page = format!(
                "SELECT {columns} FROM {table} WHERE vocabulary_id = $1 AND number >= $2 AND number < $3 {is_live} ORDER BY number"
            );
            let fetch = |first: i64| {
                let pool = self.pool.clone();
                let query = sqlx::query(AssertSqlSafe(page.clone())).bind(id).bind(first).bind(first + PAGE);
                tokio::spawn(async move { query.try_map(move |row| read(&row)).fetch_all(&pool).await })
            };
            // The next page is on its way while the sink works.
            let mut pages = (least..=most).step_by(PAGE as usize).map(fetch);
            let mut coming = pages.next();
            while let Some(page) = coming {
                let records = page.await??;
                coming = pages.next();
                if records.into_iter().try_for_each(&mut sink).is_break() {
                    return Ok(());
                }
            }
        }
        self.vocabulary(&id.to_string()).await.map(drop)
    }
}
