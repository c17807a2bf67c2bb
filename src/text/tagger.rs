//! A greedy averaged-perceptron tagger.
//!
//! Most features depend on one word alone. Their weights are summed once per distinct word into a [`TaggerWord`],
//! which leaves a few vector additions and lookups for each token.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xxhash_rust::xxh3::xxh3_64;

use super::lexicon::Lexicon;
use super::{TAG_COUNT, Tag, decode_entities};

/// How many words on each side of a token its features see.
pub const REACH: usize = 2;
pub const WINDOW: usize = 2 * REACH + 1;

pub type Feature = u32;
pub type Scores = [i16; TAG_COUNT];

/// What the treebank showed of a word.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Seen {
    pub count: u32,
    /// The tags that it often had, as bits.
    pub tags: u16,
    /// Its tag, where it was common and never had another.
    pub only_tag: Option<Tag>,
}

#[derive(Default, Deserialize)]
pub struct Tagger {
    pub(crate) seen: HashMap<Box<str>, Seen>,
    pub(crate) weights: HashMap<Feature, Scores>,
}

/// The properties of a word that features combine with those of its neighbours.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    word: u64,
    class: u64,
    shape: u64,
    pub only_tag: Option<Tag>,
}

/// A distinct word, prepared for tagging. The default stands for the edge of a sentence.
#[derive(Clone, Default)]
pub struct TaggerWord {
    traits: Traits,
    /// Its weights at each place in the window.
    scores: [Scores; WINDOW],
}

#[inline]
fn feature(template: u64, a: u64, b: u64) -> Feature {
    let mix = |state: u64, value: u64| (state.rotate_left(29) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(mix(0, template), a), b) >> 32) as Feature
}

fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

fn shape(token: &str) -> u64 {
    let mut classes: Vec<u8> = token
        .chars()
        .map(|c| match c {
            c if c.is_uppercase() => b'X',
            c if c.is_alphabetic() => b'x',
            c if c.is_numeric() => b'9',
            c if c.is_ascii() => c as u8,
            _ => b'?',
        })
        .collect();
    classes.dedup();
    xxh3_64(&classes)
}

/// The form under which the tagger knows a token.
pub fn lowered(token: &str) -> String {
    decode_entities(token).to_lowercase().replace('’', "'")
}

/// Reports the features that a token gives at each place in the window. Without `seen`, it is an unknown word.
pub fn word_features(token: &str, seen: Option<Seen>, mut report: impl FnMut(usize, Feature)) -> Traits {
    let lower = lowered(token);
    let suffix = |length: usize| hash(&lower[lower.floor_char_boundary(lower.len().saturating_sub(length))..]);
    let prefix = |length: usize| hash(&lower[..lower.floor_char_boundary(length)]);
    let dictionary = u64::from(Lexicon::shipped().classes(&lower));
    let traits = Traits {
        word: seen.map_or(1, |_| hash(&lower)),
        class: seen.map_or(dictionary << 16 | 1 << 32, |seen| u64::from(seen.tags)),
        shape: shape(token),
        only_tag: seen.and_then(|seen| seen.only_tag),
    };
    let everywhere = [(traits.word, 0), (traits.class, 0)];
    let adjacent = [(traits.shape, 0), (suffix(3), 0), (dictionary, 0)];
    let centre = [
        (0, 0),
        (suffix(1), 0),
        (suffix(2), 0),
        (suffix(4), 0),
        (prefix(1), 0),
        (prefix(3), 0),
        (traits.shape, traits.class),
        (traits.shape, dictionary),
        (traits.shape, traits.word),
        (suffix(2), dictionary),
    ];
    for place in 0..WINDOW {
        let groups: [&[_]; 3] = [&everywhere, &adjacent, &centre];
        let visible = groups[..=REACH - place.abs_diff(REACH)].iter().copied().flatten();
        for (template, &(a, b)) in visible.enumerate() {
            report(place, feature((100 * (place + 1) + template) as u64, a, b));
        }
    }
    traits
}

/// The features that join a token to its neighbours and to the two tags before it, nearest last.
#[inline]
pub fn joint_features([left, word, right]: [&Traits; 3], history: [Option<Tag>; 2]) -> [Feature; 8] {
    let [earlier, previous] = history.map(|tag| tag.map_or(TAG_COUNT as u64, |tag| tag as u64));
    [
        feature(1, previous, earlier),
        feature(2, previous, word.word),
        feature(3, previous << 40 | word.class, right.class),
        feature(4, word.word, right.word),
        feature(5, left.word, word.word),
        feature(6, word.word, right.class),
        feature(7, word.shape ^ previous, right.shape),
        feature(8, previous, word.class),
    ]
}

/// The tag with the highest score; the first of them in a tie.
#[inline]
pub fn best<T: PartialOrd + Copy>(scores: &[T; TAG_COUNT]) -> Tag {
    Tag::VARIANTS[(1..TAG_COUNT).fold(0, |best, tag| if scores[tag] > scores[best] { tag } else { best })]
}

#[inline]
fn add(total: &mut Scores, scores: &Scores) {
    for (total, score) in total.iter_mut().zip(scores) {
        *total = total.saturating_add(*score);
    }
}

pub(crate) const SHIPPED: &[u8] = include_bytes!("../../assets/models/tagger.bin");

impl Tagger {
    pub fn shipped() -> &'static Tagger {
        static TAGGER: LazyLock<Tagger> =
            LazyLock::new(|| crate::ml::model_file::unpack(SHIPPED).expect("the shipped tagger is valid"));
        &TAGGER
    }

    /// How often a lower-case word occurs in the treebank, which is general web English.
    pub fn general_count(&self, word: &str) -> u32 {
        self.seen.get(word).map_or(0, |seen| seen.count)
    }

    pub fn prepare(&self, token: &str) -> TaggerWord {
        let mut scores = [Scores::default(); WINDOW];
        let seen = self.seen.get(lowered(token).as_str()).copied();
        let traits = word_features(token, seen, |place, feature| self.add_weights(&mut scores[place], feature));
        TaggerWord { traits, scores }
    }

    #[inline]
    fn add_weights(&self, total: &mut Scores, feature: Feature) {
        if let Some(weights) = self.weights.get(&feature) {
            add(total, weights);
        }
    }

    /// Tags one sentence.
    pub fn tag<'a>(&'a self, sentence: &'a [&'a TaggerWord]) -> impl Iterator<Item = Tag> + 'a {
        let edge = TaggerWord::default();
        let mut history = [None; 2];
        (0..sentence.len()).map(move |at| {
            let word = |place: usize| sentence.get((at + place).wrapping_sub(REACH)).copied().unwrap_or(&edge);
            let tag = sentence[at].traits.only_tag.unwrap_or_else(|| {
                let mut total = Scores::default();
                (0..WINDOW).for_each(|place| add(&mut total, &word(place).scores[place]));
                for feature in joint_features([REACH - 1, REACH, REACH + 1].map(|place| &word(place).traits), history) {
                    self.add_weights(&mut total, feature);
                }
                best(&total)
            });
            history = [history[1], Some(tag)];
            tag
        })
    }

    /// Tags one sentence of tokens that have not been prepared.
    pub fn tag_tokens<'a>(&self, tokens: impl Iterator<Item = &'a str>) -> Vec<Tag> {
        let words: Vec<_> = tokens.map(|token| self.prepare(token)).collect();
        self.tag(&words.iter().collect::<Vec<_>>()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Tag::*;
    use super::*;

    #[test]
    fn tags_by_context_and_guesses_unknown_words() {
        let tags = |sentence: &str| Tagger::shipped().tag_tokens(sentence.split(' '));
        assert_eq!(tags("i test my sugar before the test"), [Pron, Verb, Pron, Noun, Adp, Det, Noun]);
        assert_eq!(tags("she doesn't have severe keytones"), [Pron, Aux, Verb, Adj, Noun]);
    }
}
