//! Curators' own consumer names and explanations of concepts.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgConnection;

use super::Store;
use super::curation::Fact;
use crate::server::problem::Result;
use crate::vocabulary::FactKind;

#[derive(Serialize, utoipa::ToSchema, sqlx::FromRow)]
pub struct ConceptWording {
    pub cui: String,
    /// Null where the imported one stands.
    pub consumer_name: Option<String>,
    /// Null where the imported one stands, and empty for none at all.
    pub explanation: Option<String>,
    pub edited_by: String,
    pub edited_at: DateTime<Utc>,
}

/// Today's wordings, as facts of the next version. The newest come last, and so win if two concepts were merged.
pub(super) async fn facts(transaction: &mut PgConnection, vocabulary: &str) -> Result<Vec<Fact>> {
    let query = sqlx::query_as("SELECT * FROM concept_wordings WHERE vocabulary = $1 ORDER BY edited_at, cui");
    let wordings: Vec<ConceptWording> = query.bind(vocabulary).fetch_all(transaction).await?;
    let mut facts = Vec::new();
    for ConceptWording { cui, consumer_name, explanation, .. } in wordings {
        facts.extend(consumer_name.map(|value| Fact { cui: cui.clone(), kind: FactKind::ConsumerName, value }));
        facts.extend(explanation.map(|value| Fact { cui, kind: FactKind::Explanation, value }));
    }
    Ok(facts)
}

impl Store {
    pub async fn set_wording(
        &self,
        vocabulary: &str,
        cui: &str,
        [consumer_name, explanation]: [Option<&str>; 2],
        holder: &str,
    ) -> Result<ConceptWording> {
        let query = "INSERT INTO concept_wordings (vocabulary, cui, consumer_name, explanation, edited_by)
            VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (vocabulary, cui) DO UPDATE SET consumer_name = $3, explanation = $4, edited_by = $5, edited_at = now()
            RETURNING *";
        let query = sqlx::query_as(query).bind(vocabulary).bind(cui).bind(consumer_name).bind(explanation).bind(holder);
        Ok(query.fetch_one(&self.pool).await?)
    }

    pub async fn wordings(
        &self,
        vocabulary: &str,
        cui: Option<&str>,
        after: &str,
        limit: i64,
    ) -> Result<Vec<ConceptWording>> {
        let query = "SELECT * FROM concept_wordings WHERE vocabulary = $1 AND cui = coalesce($2, cui) AND cui > $3
            ORDER BY cui LIMIT $4";
        Ok(sqlx::query_as(query).bind(vocabulary).bind(cui).bind(after).bind(limit).fetch_all(&self.pool).await?)
    }
}
