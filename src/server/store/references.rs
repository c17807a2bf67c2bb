//! The references that are attached to a vocabulary version.

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use uuid::Uuid;

use super::vocabularies::{self, Version};
use crate::server::problem::{Code, Problem, Result};
use crate::standard::Origin;

const MAX_REFERENCES: usize = 30;

/// A published version that another has attached. It cannot be deleted while that one exists.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Reference {
    pub id: Uuid,
    pub name: String,
    pub version: i32,
    pub terms: i64,
    /// Null unless layterm fetched it.
    pub origin: Option<Origin>,
}

/// The versions to attach to one vocabulary, by id or name.
#[derive(Clone)]
pub struct Attachments {
    /// None keeps those that the vocabulary has.
    pub wanted: Option<Vec<String>>,
    /// The most rows that a version and its references may have together, since they are loaded as one.
    pub max_terms: i64,
}

impl Attachments {
    /// Pins the references, and keeps them from being deleted until the transaction ends.
    pub(super) async fn hold(
        &self,
        transaction: &mut PgConnection,
        name: &str,
        present: &[Reference],
    ) -> Result<Vec<Reference>> {
        let kept = || present.iter().map(|reference| reference.id.to_string()).collect();
        let wanted: Vec<String> = self.wanted.clone().unwrap_or_else(kept);
        let refuse = |why: String| Err(Code::InvalidRequest.because(why));
        if wanted.len() > MAX_REFERENCES {
            return refuse(format!("attach at most {MAX_REFERENCES} references"));
        }
        let mut references = Vec::<Reference>::new();
        for id_or_name in &wanted {
            let named =
                |problem: Problem| Problem { detail: format!("the reference `{id_or_name}`: {problem}"), ..problem };
            let Version { id, name: own_name, version, terms, origin, published_at, .. } =
                vocabularies::hold(transaction, id_or_name).await.map_err(named)?;
            if published_at.is_none() {
                return refuse(format!("that version of `{own_name}` is a draft; publish it before attaching it"));
            }
            if own_name == name {
                return refuse(format!("`{name}` cannot be its own reference"));
            }
            match references.iter().find(|earlier| earlier.name == own_name) {
                Some(earlier) if earlier.id == id => {}
                Some(_) => return refuse(format!("attach only one version of `{own_name}`")),
                None => references.push(Reference { id, name: own_name, version, terms, origin }),
            }
        }
        Ok(references)
    }

    pub(super) fn check_size(&self, version: &Version) -> Result<()> {
        if version.references.is_empty() || version.loaded_terms() <= self.max_terms {
            return Ok(());
        }
        Err(Code::InvalidRequest.because(format!(
            "with its references the version would have more than {} rows; attach fewer, name the large one in a job's \
             `references`, or raise max_loaded_terms (LAYTERM_MAX_LOADED_TERMS)",
            self.max_terms
        )))
    }
}

/// Refuses if a version has this one attached. Call it after locking that row.
pub(super) async fn ensure_unattached(transaction: &mut PgConnection, id: Uuid) -> Result<()> {
    let query = r#"SELECT name, version FROM vocabularies
        WHERE "references" @> jsonb_build_array(jsonb_build_object('id', $1::uuid)) LIMIT 1"#;
    match sqlx::query_as::<_, (String, i32)>(query).bind(id).fetch_optional(transaction).await? {
        Some((name, number)) => {
            Err(Code::InUse
                .because(format!("it is attached to version {number} of `{name}`; delete that version first")))
        }
        None => Ok(()),
    }
}
