//! The concepts that curators make, or take from a reference.

use serde::Serialize;
use sqlx::PgConnection;
use sqlx::types::Json;
use utoipa::ToSchema;

use super::Store;
use super::vocabularies::Version;
use crate::server::problem::Result;
use crate::vocabulary::{self, LOCAL_SOURCE, Vocabulary};

/// A concept that the vocabulary's import lacks.
#[derive(Serialize, ToSchema, sqlx::FromRow)]
pub struct OwnConcept {
    pub cui: String,
    pub name: String,
    pub consumer_name: String,
    pub explanation: String,
    /// `LOCAL`, or the source in a reference vocabulary that it was taken from.
    pub source: String,
    pub created_by: String,
    /// Those that curators gave it.
    #[sqlx(json)]
    pub codes: Vec<vocabulary::Code>,
}

/// Adds a local concept. If one has that id already, that one is returned.
pub async fn create(transaction: &mut PgConnection, vocabulary: &str, concept: &OwnConcept) -> Result<OwnConcept> {
    let query =
        "INSERT INTO own_concepts (vocabulary, cui, name, consumer_name, explanation, source, created_by, codes)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (vocabulary, cui) DO UPDATE SET cui = $2 RETURNING *";
    let query = sqlx::query_as(query)
        .bind(vocabulary)
        .bind(&concept.cui)
        .bind(&concept.name)
        .bind(&concept.consumer_name)
        .bind(&concept.explanation)
        .bind(&concept.source)
        .bind(&concept.created_by)
        .bind(Json(&concept.codes));
    Ok(query.fetch_one(transaction).await?)
}

/// Rewrites one of curators' own concepts, whose words then stand in place of any earlier rewording.
pub async fn edit(transaction: &mut PgConnection, vocabulary: &str, concept: &OwnConcept) -> Result<()> {
    let query = "WITH unworded AS (DELETE FROM concept_wordings WHERE vocabulary = $1 AND cui = $2)
        UPDATE own_concepts SET name = $3, consumer_name = $4, explanation = $5, codes = $6 WHERE vocabulary = $1 AND cui = $2";
    let query = sqlx::query(query)
        .bind(vocabulary)
        .bind(&concept.cui)
        .bind(&concept.name)
        .bind(&concept.consumer_name)
        .bind(&concept.explanation)
        .bind(Json(&concept.codes));
    query.execute(transaction).await?;
    Ok(())
}

/// One of curators' own concepts, as any rewording has it. It is locked until the transaction ends.
pub async fn hold(transaction: &mut PgConnection, vocabulary: &str, cui: &str) -> Result<Option<OwnConcept>> {
    let query = "SELECT cui, name, source, created_by, codes,
            coalesce(reworded.consumer_name, own.consumer_name) AS consumer_name,
            coalesce(reworded.explanation, own.explanation) AS explanation
        FROM own_concepts AS own LEFT JOIN concept_wordings AS reworded USING (vocabulary, cui)
        WHERE vocabulary = $1 AND cui = $2 AND source = $3 FOR UPDATE OF own";
    Ok(sqlx::query_as(query).bind(vocabulary).bind(cui).bind(LOCAL_SOURCE).fetch_optional(transaction).await?)
}

/// Another of curators' own concepts that has this one's name. Ids alone do not tell, since a name can be edited.
pub async fn namesake(
    transaction: &mut PgConnection,
    vocabulary: &str,
    concept: &OwnConcept,
) -> Result<Option<OwnConcept>> {
    let query = "SELECT * FROM own_concepts WHERE vocabulary = $1 AND cui <> $2 AND name = $3 AND source = $4";
    let query = sqlx::query_as(query).bind(vocabulary).bind(&concept.cui).bind(&concept.name).bind(LOCAL_SOURCE);
    Ok(query.fetch_optional(transaction).await?)
}

/// Makes sure that a vocabulary can name some concepts, by copying those that it lacks from any other vocabulary.
/// What its own import has dropped stays dropped, and only unrestricted names are copied. Returns the concepts that are nowhere.
pub async fn adopt(
    transaction: &mut PgConnection,
    version: &Version,
    cuis: &[&str],
    holder: &str,
) -> Result<Vec<String>> {
    let query = "WITH lacking AS (
            SELECT DISTINCT wanted FROM unnest($3::text[]) AS wanted
            WHERE (SELECT true FROM entries WHERE cui = wanted AND cui <> '' AND vocabulary_id = $2 AND provenance IS NULL LIMIT 1) IS NULL
                AND NOT EXISTS (SELECT FROM own_concepts WHERE vocabulary = $1 AND cui = wanted)
        ), found AS (
            SELECT best.* FROM lacking, LATERAL (
                SELECT * FROM entries WHERE cui = wanted AND cui <> ''
                    AND (vocabulary_id NOT IN (SELECT id FROM vocabularies WHERE name = $1) OR vocabulary_id = $2)
                ORDER BY restriction, vocabulary_id DESC, number LIMIT 1) AS best
        ), copied AS (
            INSERT INTO own_concepts (vocabulary, cui, name, consumer_name, explanation, source, created_by)
            SELECT $1, cui, CASE WHEN restriction = 0 THEN name ELSE cui END, CASE WHEN restriction = 0 THEN consumer_name ELSE cui END,
                CASE WHEN restriction = 0 THEN explanation ELSE '' END, source, $4
            FROM found ORDER BY found.cui ON CONFLICT DO NOTHING)
        SELECT wanted FROM lacking WHERE wanted NOT IN (SELECT cui FROM found)";
    Ok(sqlx::query_scalar(query)
        .bind(&version.name)
        .bind(version.id)
        .bind(cuis)
        .bind(holder)
        .fetch_all(transaction)
        .await?)
}

impl OwnConcept {
    /// A concept that has nothing but a name.
    pub fn local(cui: String, name: &str, holder: &str) -> OwnConcept {
        OwnConcept {
            cui,
            name: name.to_owned(),
            consumer_name: name.to_owned(),
            explanation: String::new(),
            source: LOCAL_SOURCE.to_owned(),
            created_by: holder.to_owned(),
            codes: Vec::new(),
        }
    }

    /// A copy of a concept that only a version's attached references have. A restricted name is not copied.
    pub fn attached(loaded: &Vocabulary, cui: &str, holder: &str) -> Option<OwnConcept> {
        let concept = loaded.concept(loaded.find_concept(cui)?);
        let mut terms = loaded.terms_of(concept).peekable();
        if terms.peek().is_none() || !terms.all(|term| term.is_attached) {
            return None;
        }
        let unless_restricted =
            |text: &str, stand_in: &str| if concept.is_restricted { stand_in } else { text }.to_owned();
        Some(OwnConcept {
            cui: cui.to_owned(),
            name: unless_restricted(&concept.name, cui),
            consumer_name: unless_restricted(&concept.consumer_name, cui),
            explanation: unless_restricted(&concept.explanation, ""),
            source: concept.codes.first().map_or("reference", |code| code.system.prefix()).to_owned(),
            created_by: holder.to_owned(),
            codes: Vec::new(),
        })
    }

    /// Whether it has the same names, explanation and codes as another.
    pub fn reads_as(&self, other: &OwnConcept) -> bool {
        self.name == other.name
            && self.consumer_name == other.consumer_name
            && self.explanation == other.explanation
            && self.codes == other.codes
    }
}

impl Store {
    pub async fn own_concepts(
        &self,
        vocabulary: &str,
        containing: &str,
        is_local: Option<bool>,
        after: &str,
        limit: i64,
    ) -> Result<Vec<OwnConcept>> {
        let query =
            "SELECT * FROM own_concepts WHERE vocabulary = $1 AND cui > $3 AND coalesce((source = $5) = $6, true)
            AND strpos(lower(cui || ' ' || name || ' ' || consumer_name), lower($2)) > 0 ORDER BY cui LIMIT $4";
        Ok(sqlx::query_as(query)
            .bind(vocabulary)
            .bind(containing)
            .bind(after)
            .bind(limit)
            .bind(LOCAL_SOURCE)
            .bind(is_local)
            .fetch_all(&self.pool)
            .await?)
    }
}
