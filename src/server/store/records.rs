//! A version's records: those of its import, which it may share with other versions, and those of its own curation.
//!
//! The views `entries` and `concept_facts` join the two.

use std::ops::ControlFlow;

use futures_util::TryStreamExt;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, PgConnection, Row};
use uuid::Uuid;

use super::copy::{self, Field, Rows};
use super::{Store, paced};
use crate::server::problem::Result;
use crate::vocabulary::{Entry, Record};

/// What a row of `entries` has, apart from its version, its number and what decisions did to it.
const ENTRY_COLUMNS: &str = "cui, term, name, consumer_name, explanation, consumer_preferred, \
    professional_preferred, disparaged, familiarity, source, restriction, chv_columns, relation";
pub(super) const FACT_COLUMNS: &str = "kind, cui, tui, text";
/// Rows are read in ranges of this many numbers.
const PAGE: i64 = 10_000;

/// Whose a record is.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Import(Uuid),
    Version(Uuid),
}

pub(super) fn write(rows: &mut Rows, owner: Owner, number: i64, record: &Record) -> ControlFlow<()> {
    let (kind, cui, tui, text) = match record {
        Record::Entry(entry) => return write_entry(rows, owner, number, entry),
        Record::SemanticType { cui, tui, name } => ("semantic_type", cui, tui.as_str(), name),
        Record::StopConcept { cui, name } => ("stop_concept", cui, "", name),
        Record::WrongMapping { cui, term } => ("wrong_mapping", cui, "", term),
        Record::Fact { cui, kind, value } => (kind.into(), cui, "", value),
    };
    let (table, key, id) = match owner {
        Owner::Import(id) => ("imported_facts", "import_id", id),
        Owner::Version(id) => ("curated_facts", "vocabulary_id", id),
    };
    rows.add(table, &[(key, &id), ("number", &number), ("kind", &kind), ("cui", cui), ("tui", &tui), ("text", text)])
}

fn write_entry(rows: &mut Rows, owner: Owner, number: i64, entry: &Entry) -> ControlFlow<()> {
    let restriction = i16::from(entry.restriction);
    let relation = <&str>::from(entry.relation);
    let mut fields: Vec<(&str, &dyn Field)> = vec![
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
        ("restriction", &restriction),
        ("chv_columns", &entry.chv_columns),
        ("relation", &relation),
    ];
    match &owner {
        Owner::Import(id) => {
            fields.push(("import_id", id));
            rows.add("imported_entries", &fields)
        }
        Owner::Version(id) => {
            fields.push(("vocabulary_id", id));
            fields.push(("provenance", &entry.provenance));
            rows.add("curated_entries", &fields)
        }
    }
}

/// Hides some imported rows from a version that is being made, and adds records after all those of its import.
pub(super) async fn curate(
    transaction: &mut PgConnection,
    id: Uuid,
    retired: &[i64],
    added: Vec<Record>,
) -> Result<()> {
    let retire = "INSERT INTO retired_entries SELECT DISTINCT $1::uuid, unnest($2::bigint[])";
    sqlx::query(retire).bind(id).bind(retired).execute(&mut *transaction).await?;
    let query = "SELECT greatest(0,
            (SELECT max(number) FROM imported_entries WHERE import_id = vocabularies.import_id),
            (SELECT max(number) FROM imported_facts WHERE import_id = vocabularies.import_id))
        FROM vocabularies WHERE id = $1";
    let last: i64 = sqlx::query_scalar(query).bind(id).fetch_one(&mut *transaction).await?;
    let write_all = move |rows: &mut Rows| {
        Ok(added
            .iter()
            .zip(last + 1..)
            .try_for_each(|(record, number)| write(rows, Owner::Version(id), number, record)))
    };
    copy::copy(transaction, write_all).await.map(drop)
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
        let import = self.vocabulary(&id.to_string()).await?.import_id;
        // If the version is deleted, its import may stay, but its retired rows must not then show.
        let is_live = "AND EXISTS (SELECT FROM vocabularies WHERE id = $4)
            AND NOT EXISTS (SELECT FROM retired_entries WHERE vocabulary_id = $4 AND number = rows.number)";
        let imported_columns = format!("{ENTRY_COLUMNS}, NULL::text AS provenance");
        let curated_columns = format!("{ENTRY_COLUMNS}, provenance");
        let parts: [(&str, Uuid, &str, &str, Reader); 4] = [
            ("imported_entries AS rows WHERE import_id = $1", import, &imported_columns, is_live, read_entry),
            ("curated_entries WHERE vocabulary_id = $1", id, &curated_columns, "", read_entry),
            ("imported_facts WHERE import_id = $1", import, FACT_COLUMNS, "", read_fact),
            ("curated_facts WHERE vocabulary_id = $1", id, FACT_COLUMNS, "", read_fact),
        ];
        for (part, owner, columns, is_live, read) in parts {
            // Ranges of numbers, unlike a LIMIT, need no sort of the whole version.
            let bounds = format!("SELECT coalesce(min(number), 0), coalesce(max(number), -1) FROM {part}");
            let (least, most): (i64, i64) =
                sqlx::query_as(AssertSqlSafe(bounds)).bind(owner).fetch_one(&self.pool).await?;
            let page =
                format!("SELECT {columns} FROM {part} AND number >= $2 AND number < $3 {is_live} ORDER BY number");
            let fetch = |first: i64| {
                let pool = self.pool.clone();
                let query =
                    sqlx::query(AssertSqlSafe(page.clone())).bind(owner).bind(first).bind(first + PAGE).bind(id);
                tokio::spawn(async move {
                    paced(query.try_map(move |row| read(&row)).fetch(&pool)).try_collect::<Vec<_>>().await
                })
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
