//! What today's decisions and wordings do to a version's imported rows.

use chrono::{DateTime, Utc};
use foldhash::HashMap;
use futures_util::TryStreamExt;
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgConnection};
use uuid::Uuid;

use super::records::{self, FACT_COLUMNS};
use super::{paced, reviews, wordings};
use crate::review::{Edits, ImportedRow, MasterVote, Settled};
use crate::server::problem::Result;
use crate::vocabulary::{self, Entry, Exclusions, FactKind, Record};

/// Something that curators say of a concept.
pub struct Fact {
    pub cui: String,
    pub kind: FactKind,
    pub value: String,
}

/// All that a version has beyond its import.
#[derive(Default)]
pub struct Curation {
    /// The numbers of imported rows.
    pub retired: Vec<i64>,
    pub added: Vec<Entry>,
    pub facts: Vec<Fact>,
}

#[derive(sqlx::FromRow)]
struct DecidedReview {
    term: String,
    entry: String,
    #[sqlx(json)]
    decision: MasterVote,
    decided_at: DateTime<Utc>,
}

#[derive(sqlx::FromRow)]
struct StoredRow {
    number: i64,
    term: String,
    cui: String,
    relation: String,
    disparaged: bool,
    restriction: i16,
}

/// What a version's facts say of its rows.
#[derive(Default)]
struct Corrections {
    exclusions: Exclusions,
    /// For each twin, the concept that is kept. Curators see only that one.
    kept: HashMap<String, String>,
}

impl Corrections {
    async fn read(transaction: &mut PgConnection, id: Uuid) -> Result<Corrections> {
        let query = format!(
            "SELECT {FACT_COLUMNS} FROM concept_facts
            WHERE vocabulary_id = $1 AND kind IN ('stop_concept', 'wrong_mapping', 'erratum', 'twin_of')"
        );
        let query = sqlx::query(AssertSqlSafe(query)).bind(id).try_map(|row| records::read_fact(&row));
        let mut corrections = Corrections::default();
        for fact in query.fetch_all(transaction).await? {
            corrections.exclusions.add(&fact);
            if let Record::Fact { cui, kind: FactKind::TwinOf, value } = fact {
                corrections.kept.insert(cui, value);
            }
        }
        Ok(corrections)
    }

    fn current_cui(&self, cui: &str) -> String {
        self.kept.get(cui).map_or(cui, String::as_str).to_owned()
    }

    fn imported(&self, row: StoredRow) -> ImportedRow {
        ImportedRow {
            number: row.number,
            has_concept: !row.cui.is_empty() && !self.exclusions.excludes(&row.term, &row.cui),
            cui: self.current_cui(&row.cui),
            relation: row.relation.parse().unwrap_or_default(),
            is_disparaged: row.disparaged,
            is_restricted: row.restriction > 0,
            term: row.term,
        }
    }
}

impl Curation {
    /// Works it out for the imported rows of a version, from the decisions of the vocabulary with this name.
    pub async fn derive(transaction: &mut PgConnection, id: Uuid, name: &str) -> Result<Curation> {
        let mut facts = wordings::facts(transaction, name).await?;
        let query = "SELECT term, entry, decision, decided_at FROM reviews
            WHERE vocabulary = $1 AND decision IS NOT NULL ORDER BY decided_at, id";
        let decided: Vec<DecidedReview> = sqlx::query_as(query).bind(name).fetch_all(&mut *transaction).await?;
        if decided.is_empty() {
            return Ok(Curation { facts, ..Curation::default() });
        }
        let ids = reviews::local_ids(&mut *transaction, name).await?;
        let corrections = Corrections::read(transaction, id).await?;
        let settle = |DecidedReview { term, entry, mut decision, decided_at }| {
            decision.concepts.iter_mut().for_each(|sense| sense.cui = corrections.current_cui(&sense.cui));
            Settled { local_ids: ids.of(&term), term, entry, decision, decided_at }
        };
        let mut edits = Edits::new(decided.into_iter().map(settle));

        let query = "SELECT number, term, cui, relation, disparaged, restriction FROM entries
            WHERE vocabulary_id = $1 AND provenance IS NULL";
        let rows = paced(sqlx::query_as(query).bind(id).fetch(&mut *transaction));
        rows.map_ok(|row| edits.see(corrections.imported(row))).try_collect::<()>().await?;

        let cuis = edits.cuis();
        let concepts = concept_names(transaction, id, name, &cuis).await?;
        facts.extend(local_codes(transaction, name, &cuis).await?);
        Ok(Curation { retired: edits.retired(), added: edits.additions(&concepts), facts })
    }

    /// Retires and adds rows of a new version, which so far holds only the imported ones.
    pub(super) async fn apply(self, transaction: &mut PgConnection, id: Uuid) -> Result<()> {
        let facts = self.facts.into_iter().map(|Fact { cui, kind, value }| Record::Fact { cui, kind, value });
        let added = self.added.into_iter().map(Record::Entry).chain(facts).collect();
        records::curate(transaction, id, &self.retired, added).await
    }
}

/// For each of some concepts, a row that has its names. A local row is open to all, so it takes no restricted name.
async fn concept_names(
    transaction: &mut PgConnection,
    id: Uuid,
    name: &str,
    cuis: &[String],
) -> Result<HashMap<String, Entry>> {
    let query = "SELECT DISTINCT ON (cui) cui, name, consumer_name, explanation FROM (
            SELECT cui, name, consumer_name, explanation, 0 AS choice, number FROM entries WHERE vocabulary_id = $1 AND restriction = 0 AND provenance IS NULL
            UNION ALL SELECT cui, name, consumer_name, explanation, 1, 0 FROM own_concepts WHERE vocabulary = $2
            UNION ALL SELECT cui, cui, cui, '', 2, 0 FROM entries WHERE vocabulary_id = $1 AND provenance IS NULL) AS all_names
        WHERE cui = ANY ($3) ORDER BY cui, choice, number";
    let query = sqlx::query_as(query).persistent(false).bind(id).bind(name).bind(cuis);
    let named =
        |(cui, name, consumer_name, explanation)| (cui, Entry { name, consumer_name, explanation, ..Entry::default() });
    Ok(query.fetch_all(transaction).await?.into_iter().map(named).collect())
}

/// The codes that curators gave to those of some concepts that are their own.
async fn local_codes(transaction: &mut PgConnection, name: &str, cuis: &[String]) -> Result<Vec<Fact>> {
    let query = "SELECT cui, code FROM own_concepts, jsonb_array_elements(codes) AS code
        WHERE vocabulary = $1 AND cui = ANY ($2) ORDER BY cui, code";
    let codes: Vec<(String, Json<vocabulary::Code>)> =
        sqlx::query_as(query).bind(name).bind(cuis).fetch_all(transaction).await?;
    Ok(codes.into_iter().map(|(cui, code)| Fact { cui, kind: FactKind::LocalCode, value: code.to_string() }).collect())
}
