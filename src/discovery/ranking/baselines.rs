//! The rankings that the papers compare their methods with.

use super::{Ranker, RankingContext, Scores};

pub struct Frequency;

impl Ranker for Frequency {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        Ok(context.table.map(|id| context.table[id].frequency() as f32).into())
    }

    fn learns_from_seeds(&self) -> bool {
        false
    }
}

pub struct CValue;

impl Ranker for CValue {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        Ok(context.table.map(|id| context.table.c_value(id)).into())
    }

    fn learns_from_seeds(&self) -> bool {
        false
    }
}

pub struct Random;

impl Ranker for Random {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        let draw = |id: usize| {
            xxhash_rust::xxh3::xxh3_64_with_seed(
                context.table[id].key.as_bytes(),
                context.corpus.parameters.seed.into(),
            )
        };
        Ok(context.table.map(|id| (draw(id) >> 40) as f32 / (1 << 24) as f32).into())
    }

    fn learns_from_seeds(&self) -> bool {
        false
    }
}
