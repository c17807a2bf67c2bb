//! One pass over every shard of a corpus, on one machine or on many.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Shard;

pub trait Round: Sync + Serialize + DeserializeOwned {
    /// How other machines know it.
    const NAME: &'static str;

    /// What a shard yields, and equally what any number of them add up to.
    type Total: Default + Send + Serialize + DeserializeOwned;

    fn run(&self, shard: &Shard) -> Self::Total;

    /// Must be exact, associative and commutative.
    fn merge(total: &mut Self::Total, part: Self::Total);

    /// Drops what turns out not to matter, once every shard's share of it is in.
    fn prune(&self, _total: &mut Self::Total) {}

    /// Cuts a large total into parts by key, so that several machines can merge and prune it.
    fn split(total: Self::Total, _parts: usize) -> Vec<Self::Total> {
        vec![total]
    }

    /// Roughly the memory that a total takes.
    fn bytes(total: &Self::Total) -> usize;
}
