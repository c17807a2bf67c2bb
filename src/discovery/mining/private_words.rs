//! The words that a corpus mostly uses as names. No phrase may hold one, even where it has no cue.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::sketch::{merge_maps, split_map};
use super::{Corpus, Round, Shard};
use crate::text::TokenKind;
use crate::text::privacy::{Traits, Uses, is_medical_pair};
use crate::vocabulary::Vocabulary;

#[derive(Serialize, Deserialize)]
pub struct FindPrivateWords;

impl Round for FindPrivateWords {
    const NAME: &'static str = "find private words";
    /// By the hash of the base form.
    type Total = HashMap<u64, Uses>;

    fn run(&self, shard: &Shard) -> Self::Total {
        shard.bases.iter().map(|base| xxh3_64(base.as_bytes())).zip(shard.uses.iter().copied()).collect()
    }

    fn merge(total: &mut Self::Total, part: Self::Total) {
        merge_maps(total, part, Uses::merge);
    }

    fn prune(&self, total: &mut Self::Total) {
        total.retain(|_, uses| uses.is_private() || uses.is_suspect());
    }

    fn split(total: Self::Total, parts: usize) -> Vec<Self::Total> {
        split_map(total, parts)
    }

    fn bytes(total: &Self::Total) -> usize {
        total.capacity() * size_of::<(u64, Uses)>()
    }
}

/// The hashes of their base forms.
#[derive(Clone, Default)]
pub struct PrivateWords(pub HashSet<u64>);

impl PrivateWords {
    pub(super) fn of(corpus: &Corpus, vocabulary: &Vocabulary) -> anyhow::Result<PrivateWords> {
        let mut found = corpus.run(&FindPrivateWords)?;
        // Looking like a name counts for nothing against a word of the vocabulary, unless it is a person's in there too.
        for base in vocabulary.terms().iter().flat_map(|term| term.key.split(' ')) {
            let hash = xxh3_64(base.as_bytes());
            let is_given_name = || Traits::of(base, TokenKind::Word).is_given_name();
            if found.get(&hash).is_some_and(|uses| !uses.is_private() && !is_given_name()) {
                found.remove(&hash);
            }
        }
        Ok(PrivateWords(found.into_keys().collect()))
    }

    pub fn contains(&self, base: &str) -> bool {
        self.0.contains(&xxh3_64(base.as_bytes()))
    }

    /// Whether some base forms hold a private word, other than inside a longer known term: `St John's wort tea`.
    pub(super) fn are_in(&self, bases: &[&str], vocabulary: &Vocabulary) -> bool {
        let is_term = |words: &[&str]| match words {
            [_] => false,
            [first, second] if is_medical_pair(first, second) => true,
            _ => vocabulary.with_key(&words.join(" ")).next().is_some(),
        };
        let is_in_term = |at: usize| (0..=at).any(|start| (at..bases.len()).any(|last| is_term(&bases[start..=last])));
        (0..bases.len()).any(|at| self.contains(bases[at]) && !is_in_term(at))
    }
}
