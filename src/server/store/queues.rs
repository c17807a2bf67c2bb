//! What a job offers for review beside single suggestions: groups of them, and conflicts.

use std::ops::ControlFlow;

use foldhash::HashMap;
use sqlx::types::Json;

use super::jobs::Job;
use super::{Store, copy};
use crate::discovery::suggestions::{Conflict, Group, MiningResult};
use crate::review::Status;
use crate::server::problem::Result;
use crate::text::term_key;

pub(super) fn write(rows: &mut copy::Rows, attempt: i64, result: &MiningResult) -> ControlFlow<()> {
    for group in &result.groups {
        rows.add(
            "suggestion_groups",
            &[("attempt", &attempt), ("number", &(group.id as i32)), ("description", &Json(group))],
        )?;
    }
    result.conflicts.iter().try_for_each(|mined| {
        rows.add(
            "conflicts",
            &[
                ("attempt", &attempt),
                ("rank", &(mined.conflict.rank as i32)),
                ("description", &Json(&mined.conflict)),
                ("examples", &mined.examples),
            ],
        )
    })
}

/// Where a term's review stands for one curator.
#[derive(Clone, Copy, sqlx::FromRow)]
pub struct ReviewState {
    #[sqlx(try_from = "String")]
    pub status: Status,
    pub voted: bool,
}

#[derive(sqlx::FromRow)]
struct KeyedState {
    key: String,
    #[sqlx(flatten)]
    state: ReviewState,
}

impl Store {
    /// The state of each of some terms, in their order.
    pub async fn review_states(
        &self,
        vocabulary: &str,
        holder: &str,
        terms: impl Iterator<Item = &str>,
    ) -> Result<Vec<ReviewState>> {
        let keys: Vec<String> = terms.map(term_key).collect();
        let query = "SELECT DISTINCT ON (key) key, status,
                EXISTS (SELECT FROM ballots WHERE review_id = reviews.id AND holder = $2 AND undone_at IS NULL) AS voted
            FROM reviews WHERE vocabulary = $1 AND key = ANY ($3) ORDER BY key, decided_at DESC NULLS LAST, id DESC";
        let rows: Vec<KeyedState> =
            sqlx::query_as(query).bind(vocabulary).bind(holder).bind(&keys).fetch_all(&self.pool).await?;
        let states: HashMap<String, ReviewState> = rows.into_iter().map(|row| (row.key, row.state)).collect();
        let unreviewed = ReviewState { status: Status::Open, voted: false };
        Ok(keys.iter().map(|key| states.get(key).copied().unwrap_or(unreviewed)).collect())
    }

    pub async fn groups(&self, job: &Job, holder: &str, after: i32, limit: i64) -> Result<Vec<Group>> {
        let query =
            "SELECT description FROM suggestion_groups WHERE attempt = $1 AND number > $2 ORDER BY number LIMIT $3";
        let rows: Vec<Json<Group>> =
            sqlx::query_scalar(query).bind(job.attempt).bind(after).bind(limit).fetch_all(&self.pool).await?;
        let mut groups: Vec<Group> = rows.into_iter().map(|json| json.0).collect();
        let terms: Vec<&str> = groups.iter().flat_map(|group| &group.members).map(|member| &*member.term).collect();
        let states = self.review_states(&job.plan.vocabulary_name, holder, terms.into_iter()).await?;
        for (member, state) in groups.iter_mut().flat_map(|group| &mut group.members).zip(states) {
            (member.status, member.voted) = (state.status, state.voted);
        }
        Ok(groups)
    }

    /// All after a rank, since they are few, each with its examples' documents.
    pub async fn conflicts(&self, job: &Job, holder: &str, after: i32) -> Result<Vec<(Conflict, Vec<i64>)>> {
        let query = "SELECT description, examples FROM conflicts WHERE attempt = $1 AND rank > $2 ORDER BY rank";
        let rows: Vec<(Json<Conflict>, Vec<i64>)> =
            sqlx::query_as(query).bind(job.attempt).bind(after).fetch_all(&self.pool).await?;
        let terms: Vec<&str> = rows.iter().map(|(conflict, _)| &*conflict.term).collect();
        let states = self.review_states(&job.plan.vocabulary_name, holder, terms.into_iter()).await?;
        let reviewed = |((Json(conflict), examples), ReviewState { status, voted })| {
            (Conflict { status, voted, ..conflict }, examples)
        };
        Ok(rows.into_iter().zip(states).map(reviewed).collect())
    }
}
