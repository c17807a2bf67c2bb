//! A finished job's periods, its terms' histories, and which of them are rising.

use std::ops::ControlFlow;

use sqlx::types::Json;

use super::jobs::Job;
use super::{Store, copy};
use crate::discovery::trends::{Periods, TermHistory, Timeline, Trend, Trends};
use crate::server::problem::Result;
use crate::text::term_key;

pub(super) fn write(rows: &mut copy::Rows, attempt: i64, trends: &Trends) -> ControlFlow<()> {
    rows.add("periods", &[("attempt", &attempt), ("periods", &Json(&trends.periods))])?;
    for (history, number) in trends.terms.iter().zip(0i32..) {
        rows.add(
            "term_histories",
            &[
                ("attempt", &attempt),
                ("number", &number),
                ("key", &term_key(&history.term)),
                ("known", &history.is_known),
                ("history", &Json(history)),
            ],
        )?;
    }
    trends.rising.iter().zip(0i32..).try_for_each(|(rising, period)| {
        let (terms, growths): (Vec<i32>, Vec<f32>) = rising.iter().map(|&(at, growth)| (at as i32, growth)).unzip();
        rows.add(
            "rising_terms",
            &[("attempt", &attempt), ("period", &period), ("terms", &terms), ("growths", &growths)],
        )
    })
}

/// A page of the terms that have risen since the start of a period.
pub struct TrendWindow {
    pub period: usize,
    pub known: Option<bool>,
    pub after: i64,
    pub limit: i64,
}

impl Store {
    /// None if the job's documents have no times.
    pub async fn periods(&self, job: &Job) -> Result<Option<Periods>> {
        let query = sqlx::query_scalar::<_, Json<_>>("SELECT periods FROM periods WHERE attempt = $1");
        Ok(query.bind(job.attempt).fetch_optional(&self.pool).await?.map(|json| json.0))
    }

    pub async fn trends(&self, job: &Job, periods: &Periods, window: TrendWindow) -> Result<Vec<Trend>> {
        let query = "SELECT rank, growth, history
            FROM rising_terms, unnest(terms, growths) WITH ORDINALITY AS rising (term, growth, rank),
                LATERAL (SELECT known, history FROM term_histories WHERE attempt = $1 AND number = term LIMIT 1) AS found
            WHERE attempt = $1 AND period = $2 AND known = coalesce($3, known) AND rank > $4 ORDER BY rank LIMIT $5";
        let query = sqlx::query_as(query).bind(job.attempt).bind(window.period as i32).bind(window.known);
        let rows: Vec<(i64, f32, Json<TermHistory>)> =
            query.bind(window.after).bind(window.limit).fetch_all(&self.pool).await?;
        let trend = |(rank, growth, history): (i64, f32, Json<TermHistory>)| Trend {
            rank: rank as u32,
            growth,
            timeline: history.timeline(periods),
        };
        Ok(rows.into_iter().map(trend).collect())
    }

    /// None if the job did not follow the term.
    pub async fn timeline(&self, job: &Job, periods: &Periods, term: &str) -> Result<Option<Timeline>> {
        let query = "SELECT history FROM term_histories WHERE attempt = $1 AND key = $2 ORDER BY number LIMIT 1";
        let query = sqlx::query_scalar::<_, Json<TermHistory>>(query).bind(job.attempt).bind(term_key(term));
        Ok(query.fetch_optional(&self.pool).await?.map(|history| history.timeline(periods)))
    }
}
