//! The known terms that a phrase shares its sentences with: He et al.'s seed context and semantic context.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::evidence::CONTEXT_WINDOW;
use super::trie::Occurrence;
use super::{Corpus, PhraseTable, Round, Shard, Trie};

/// The semantic types of He et al.'s program. The paper's list of twelve repeats three.
pub const SEMANTIC_CONTEXT: [&str; 12] =
    ["T033", "T121", "T061", "T047", "T109", "T023", "T184", "T074", "T116", "T123", "T059", "T046"];

/// Text without punctuation can be one endless sentence, so seeds are sought only this many tokens away.
const MAX_SEED_DISTANCE: u32 = 100;

/// What a phrase means to the phrases around it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Landmark {
    pub family: u64,
    pub is_seed: bool,
    /// Bits in the order of [`SEMANTIC_CONTEXT`].
    pub semantic_types: u16,
}

/// Sums over all uses of a phrase. None counts the phrase's own span or family.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Surroundings {
    pub seeds: u64,
    /// Words between the phrase and the nearest seed, but at most the context window.
    pub seed_distance: u64,
    pub semantic_types: [u32; SEMANTIC_CONTEXT.len()],
}

impl Surroundings {
    fn add(&mut self, other: &Surroundings) {
        self.seeds += other.seeds;
        self.seed_distance += other.seed_distance;
        super::sketch::add_counts(&mut self.semantic_types, &other.semantic_types);
    }
}

#[derive(Serialize, Deserialize)]
pub struct Survey<'a> {
    trie: Cow<'a, Trie>,
    landmarks: Cow<'a, [Landmark]>,
}

impl Round for Survey<'_> {
    const NAME: &'static str = "survey";
    type Total = foldhash::HashMap<u32, Surroundings>;

    fn run(&self, shard: &Shard) -> Self::Total {
        let mut totals = Self::Total::default();
        let mut marks: Vec<(Occurrence, Landmark)> = Vec::new();
        self.trie.occurrences(shard, |_, found| {
            marks.clear();
            let all = found.iter().map(|&found| (found, self.landmarks[found.phrase as usize]));
            marks.extend(all.filter(|(_, mark)| mark.is_seed || mark.semantic_types != 0));
            for &own in found {
                let family = self.landmarks[own.phrase as usize].family;
                let total = totals.entry(own.phrase).or_default();
                let mut nearest = CONTEXT_WINDOW as u32;
                let first = marks.partition_point(|(other, _)| other.start + MAX_SEED_DISTANCE < own.start);
                for (other, mark) in
                    marks[first..].iter().take_while(|(other, _)| other.start <= own.end + MAX_SEED_DISTANCE)
                {
                    if own.overlaps(*other) || mark.family == family {
                        continue;
                    }
                    let between = other.start.max(own.start) - other.end.min(own.end);
                    if mark.is_seed {
                        total.seeds += 1;
                        nearest = between.min(nearest);
                    }
                    if mark.semantic_types != 0 && (between as usize) < CONTEXT_WINDOW {
                        (0..)
                            .zip(&mut total.semantic_types)
                            .for_each(|(bit, count)| *count += u32::from(mark.semantic_types >> bit & 1));
                    }
                }
                total.seed_distance += u64::from(nearest);
            }
        });
        totals
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        super::sketch::merge_maps(total, part, |total, part| total.add(&part));
    }

    fn bytes(total: &Self::Total) -> usize {
        total.capacity() * (8 + size_of::<Surroundings>())
    }
}

/// The surroundings of each phrase of the table, given the landmark that each is.
pub fn surroundings(corpus: &Corpus, table: &PhraseTable, landmarks: &[Landmark]) -> anyhow::Result<Vec<Surroundings>> {
    let totals = corpus.run(&Survey { trie: Cow::Borrowed(&table.trie), landmarks: Cow::Borrowed(landmarks) })?;
    Ok(table.ids().map(|id| totals.get(&(id as u32)).copied().unwrap_or_default()).collect())
}
