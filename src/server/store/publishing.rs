//! Making the next version of a vocabulary from its rows and its decisions.

use sqlx::PgConnection;
use uuid::Uuid;

use super::changes::{ChangeFilter, Comparison, Differences};
use super::curation::Curation;
use super::references::{Attachments, Reference};
use super::vocabularies::{self, Draft, Version};
use super::{Store, jobs};
use crate::review::{RetiredRow, RetiredRows};
use crate::server::problem::{Code, Result};

/// Refuses a publication that would change something else than its preview showed, or nothing at all.
async fn check_previewed(
    transaction: &mut PgConnection,
    base: &Version,
    references: &[Reference],
    curation: &Curation,
    digest: &str,
) -> Result<()> {
    let latest = vocabularies::latest(&mut *transaction, &base.name).await?.map(|latest| latest.id);
    let comparison = Comparison { earlier: latest, later: base.id, curation: Some(curation) };
    let pending = comparison.read(transaction, &ChangeFilter::default()).await?;
    if pending.digest != digest {
        return Err(
            Code::Changed.because("the pending changes are no longer those that were previewed; read them again")
        );
    }
    let ids = |references: &[Reference]| Vec::from_iter(references.iter().map(|reference| reference.id));
    if pending.totals.is_empty() && latest == Some(base.id) && ids(references) == ids(&base.references) {
        return Err(Code::Conflict.because("nothing would change, so no version was made"));
    }
    Ok(())
}

/// Publishes the rows of a version, or of the latest with a name, with today's decisions applied. Publishing a draft
/// uses it up, and publishing an earlier version goes back to its import. `previewed` is the digest of a preview.
pub async fn publish_next(
    transaction: &mut PgConnection,
    id_or_name: &str,
    holder: &str,
    attachments: &Attachments,
    previewed: Option<&str>,
) -> Result<Version> {
    let name = vocabularies::resolve(&mut *transaction, id_or_name).await?.name;
    let (last, _) = vocabularies::lock_name(transaction, &name).await?;
    // Resolved again, since another publication may have come first.
    let base = vocabularies::hold(transaction, id_or_name).await?;
    let references = attachments.hold(transaction, &name, &base.references).await?;
    let curation = Curation::derive(transaction, base.id, &name).await?;
    if let Some(digest) = previewed {
        check_previewed(transaction, &base, &references, &curation, digest).await?;
    }
    let id = Uuid::now_v7();
    let Version { import_id, ref skipped, ref origin, .. } = base;
    let origin = origin.as_ref();
    let draft = Draft { id, import_id, name: &name, number: last + 1, skipped, references: &references, origin };
    vocabularies::register(transaction, draft).await?;
    curation.apply(transaction, id).await?;
    let next = vocabularies::count_rows(transaction, id).await?;
    attachments.check_size(&next)?;
    if base.published_at.is_none() {
        sqlx::query("SELECT FROM vocabularies WHERE id = $1 FOR UPDATE")
            .bind(base.id)
            .execute(&mut *transaction)
            .await?;
        if jobs::user_of(transaction, base.id).await?.is_none() {
            sqlx::query("DELETE FROM vocabularies WHERE id = $1").bind(base.id).execute(&mut *transaction).await?;
        }
    }
    vocabularies::publish(transaction, &next, holder).await
}

impl Store {
    /// What publishing a version's import now would change in the latest version.
    pub async fn pending(&self, base: &Version, filter: &ChangeFilter) -> Result<Differences> {
        let snapshot =
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0";
        let mut transaction = self.pool.begin_with(snapshot).await?;
        // It may have been deleted since it was found, and all its rows would then seem to be retired.
        vocabularies::resolve(&mut *transaction, &base.id.to_string()).await?;
        let latest = vocabularies::latest(&mut *transaction, &base.name).await?.map(|latest| latest.id);
        let curation = Curation::derive(&mut transaction, base.id, &base.name).await?;
        let comparison = Comparison { earlier: latest, later: base.id, curation: Some(&curation) };
        let pending = comparison.read(&mut transaction, filter).await?;
        transaction.commit().await?;
        Ok(pending)
    }

    pub async fn retired_rows(&self, id: Uuid) -> Result<RetiredRows> {
        let query = sqlx::query_as("SELECT term, cui FROM entries WHERE vocabulary_id = $1 AND retired");
        let rows = query.bind(id).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(term, cui)| RetiredRow { term, cui }).collect())
    }

    /// The professional and the consumer name on a concept's retired rows.
    pub async fn retired_concept(&self, id: Uuid, cui: &str) -> Result<Option<(String, String)>> {
        let query =
            "SELECT name, consumer_name FROM entries WHERE vocabulary_id = $1 AND retired AND cui = $2 AND cui <> ''
            ORDER BY number LIMIT 1";
        Ok(sqlx::query_as(query).bind(id).bind(cui).fetch_optional(&self.pool).await?)
    }

    pub async fn numbered_version(&self, name: &str, number: i32) -> Result<Version> {
        let query =
            sqlx::query_as("SELECT * FROM vocabularies WHERE name = $1 AND version = $2 AND published_at IS NOT NULL");
        query.bind(name).bind(number).fetch_optional(&self.pool).await?.ok_or_else(vocabularies::not_found)
    }
}
