//! Which phrases does this corpus hold, and what do we know of each?
//!
//! A corpus is analysed once, into shards of whole documents. All that follows is a series of [`Round`]s: each shard
//! yields integers, histograms and smallest-hash samples, which merge exactly in any order. So the result does not
//! depend on the number of threads or shards, and floats are derived only from the totals.

mod calendar;
mod companions;
mod corpus;
mod counting;
mod definitions;
mod evidence;
mod excerpts;
mod exclusions;
mod history;
mod mentions;
mod nesting;
mod parameters;
mod partitions;
mod phrases;
mod private_words;
pub mod remote;
mod round;
mod shard;
mod sketch;
mod storage;
mod surroundings;
mod trie;
mod vectors;

pub use calendar::{Calendar, PeriodUnit};
pub use companions::companions;
pub use corpus::{Corpus, DocumentSink};
use counting::{Spans, count_phrases};
pub use definitions::FindDefinitions;
pub use evidence::{Evidence, Side};
pub use excerpts::excerpts;
pub use history::{Authors, History, histories};
pub use mentions::mentions;
pub use nesting::Nesting;
pub use parameters::Parameters;
pub use partitions::{Partition, partition_frequency};
pub use phrases::{Phrase, PhraseId, PhraseTable};
pub use private_words::PrivateWords;
pub use round::Round;
pub use shard::{CorpusKind, Document, Shard};
pub use surroundings::{Landmark, SEMANTIC_CONTEXT, Surroundings, surroundings};
pub use trie::Trie;
