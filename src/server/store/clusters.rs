//! A finished job's clusters, and its seeds' places among them.

use std::ops::ControlFlow;

use super::jobs::Job;
use super::{Store, copy};
use crate::discovery::suggestions::{Basis, ClusterMap, ClusterSummary, Seed};
use crate::server::problem::Result;

pub(super) fn write(rows: &mut copy::Rows, attempt: i64, map: &ClusterMap) -> ControlFlow<()> {
    let by_meaning = map.basis == Basis::Meaning;
    for seed in &map.seeds {
        rows.add(
            "seeds",
            &[
                ("attempt", &attempt),
                ("by_meaning", &by_meaning),
                ("number", &(seed.id as i32)),
                ("term", &seed.term),
                ("frequency", &i64::from(seed.frequency)),
                ("cluster", &(seed.cluster as i32)),
                ("position", &seed.position),
            ],
        )?;
    }
    map.clusters.iter().try_for_each(|cluster| {
        rows.add(
            "clusters",
            &[
                ("attempt", &attempt),
                ("by_meaning", &by_meaning),
                ("number", &(cluster.id as i32)),
                ("name", &cluster.name),
                ("size", &(cluster.size as i32)),
                ("mean_frequency", &cluster.mean_frequency),
                ("seeds", &cluster.seeds),
                ("new_terms", &cluster.new_terms),
            ],
        )
    })
}

impl Job {
    /// Whether the clusters of its method at this place are by meaning. An earlier release made none such.
    pub(super) fn clusters_by_meaning(&self, method: usize) -> bool {
        let has_topics = self.summary.as_ref().is_some_and(|summary| summary.topics.is_some());
        has_topics && Basis::of(self.plan.methods[method]) == Basis::Meaning
    }
}

impl Store {
    pub async fn seeds(&self, job: &Job, method: usize, after: i32, limit: i64) -> Result<Vec<Seed>> {
        let query = "SELECT number, term, frequency, cluster, position FROM seeds
            WHERE attempt = $1 AND by_meaning = $2 AND number > $3 ORDER BY number LIMIT $4";
        let query = sqlx::query_as(query).bind(job.attempt).bind(job.clusters_by_meaning(method));
        let rows: Vec<(i32, _, i64, i32, _)> = query.bind(after).bind(limit).fetch_all(&self.pool).await?;
        let seed = |(id, term, frequency, cluster, position)| Seed {
            id: id as u32,
            term,
            frequency: frequency as u32,
            cluster: cluster as u32,
            position,
        };
        Ok(rows.into_iter().map(seed).collect())
    }

    pub async fn clusters(&self, job: &Job, method: usize, after: i32, limit: i64) -> Result<Vec<ClusterSummary>> {
        let query = "SELECT number, name, size, mean_frequency, seeds, new_terms FROM clusters
            WHERE attempt = $1 AND by_meaning = $2 AND number > $3 ORDER BY number LIMIT $4";
        let query = sqlx::query_as(query).bind(job.attempt).bind(job.clusters_by_meaning(method));
        let rows: Vec<(i32, _, i32, _, _, _)> = query.bind(after).bind(limit).fetch_all(&self.pool).await?;
        let summarise = |(id, name, size, mean_frequency, seeds, new_terms)| ClusterSummary {
            id: id as u32,
            name,
            size: size as u32,
            mean_frequency,
            seeds,
            new_terms,
        };
        Ok(rows.into_iter().map(summarise).collect())
    }
}
