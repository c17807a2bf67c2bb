//! Trains the tagger on a Universal Dependencies treebank.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rand::prelude::*;
use rand_xoshiro::Xoshiro256Plus;

use crate::text::tagger::{self, Feature, REACH, Scores, Seen, Tagger, Traits, WINDOW};
use crate::text::{TAG_COUNT, Tag};

const EPOCHS: usize = 12;
/// A wrong tag must lose by this much, which steadies the weights.
const MARGIN: f32 = 12.0;
/// Averaged weights are stored as integers, in steps of one part in this.
const RESOLUTION: f32 = 2.0;
/// A feature none of whose stored weights reaches this is dropped.
const MIN_WEIGHT: i16 = 4;

/// Tokens with their tags; `None` is `X`, which the tagger never gives.
type Sentence = Vec<(String, Option<Tag>)>;

/// Reads CoNLL-U. `as_written` keeps contractions whole and drops compounds' hyphens, as our tokeniser does.
fn sentences(conllu: &str, as_written: bool) -> Vec<Sentence> {
    let read = |block: &str| {
        let mut sentence = Sentence::new();
        let (mut contraction, mut last_part) = (None, 0);
        for columns in block.lines().map(|line| line.split('\t').collect::<Vec<_>>()) {
            let [id, form, _, tag, fine_tag, ..] = columns[..] else { continue };
            if let Some((_, last)) = id.split_once('-').filter(|_| as_written) {
                (contraction, last_part) = (Some(form), last.parse().unwrap_or(0));
            } else if let Ok(number) = id.parse::<usize>()
                && (contraction.is_some() || number > last_part)
                && !(as_written && fine_tag == "HYPH")
            {
                sentence.push((contraction.take().unwrap_or(form).to_owned(), tag.parse().ok()));
            }
        }
        sentence
    };
    conllu.split("\n\n").map(read).filter(|sentence| !sentence.is_empty()).collect()
}

fn seen_words<'a>(sentences: impl Iterator<Item = &'a Sentence>, views: u32) -> BTreeMap<String, Seen> {
    let mut counts = BTreeMap::<String, [u32; TAG_COUNT]>::new();
    for (token, tag) in sentences.flatten() {
        if let Some(tag) = tag {
            counts.entry(tagger::lowered(token)).or_default()[*tag as usize] += 1;
        }
    }
    let summarise = |(word, by_tag): (String, [u32; TAG_COUNT])| {
        let total: u32 = by_tag.iter().sum();
        let tags = (0..TAG_COUNT).filter(|&tag| by_tag[tag] * 10 >= total).map(|tag| 1 << tag).sum();
        let commonest = tagger::best(&by_tag);
        let is_settled = total >= 100 * views && by_tag[commonest as usize] * 200 >= total * 199;
        let seen = Seen { count: total / views, tags, only_tag: is_settled.then_some(commonest) };
        (seen.count >= 2).then_some((word, seen))
    };
    counts.into_iter().filter_map(summarise).collect()
}

#[derive(Default)]
struct Perceptron {
    /// Each feature's weights, and their changes multiplied by the step at which they were made.
    weights: HashMap<Feature, ([f32; TAG_COUNT], [f64; TAG_COUNT])>,
    step: f64,
}

impl Perceptron {
    /// Learns from one token, and returns the tag that it would have given.
    fn learn(&mut self, features: &[Feature], truth: Option<Tag>) -> Tag {
        let mut scores = [0.0; TAG_COUNT];
        for (weights, _) in features.iter().filter_map(|feature| self.weights.get(feature)) {
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight);
        }
        let guess = tagger::best(&scores);
        let Some(truth) = truth else { return guess };
        scores[truth as usize] -= MARGIN;
        let rival = tagger::best(&scores);
        self.step += 1.0;
        if rival != truth {
            for &feature in features {
                let (weights, timed) = self.weights.entry(feature).or_default();
                for (tag, change) in [(truth, 1.0), (rival, -1.0)] {
                    weights[tag as usize] += change;
                    timed[tag as usize] += f64::from(change) * self.step;
                }
            }
        }
        guess
    }

    fn averaged(&self) -> BTreeMap<Feature, Scores> {
        let average = |(&feature, (weights, timed)): (_, &([f32; TAG_COUNT], [f64; TAG_COUNT]))| {
            let mean = |tag: usize| weights[tag] - (timed[tag] / self.step) as f32;
            (feature, std::array::from_fn(|tag| (mean(tag) * RESOLUTION).round() as i16))
        };
        let matters = |(_, scores): &(Feature, Scores)| scores.iter().any(|score| score.abs() >= MIN_WEIGHT);
        self.weights.iter().map(average).filter(matters).collect()
    }
}

pub fn train(conllu: &str) -> anyhow::Result<Vec<u8>> {
    let views = [sentences(conllu, false), sentences(conllu, true)];
    anyhow::ensure!(!views[0].is_empty(), "the treebank has no sentence in CoNLL-U format");
    let seen = seen_words(views.iter().flatten(), 2);
    let mut order: Vec<&Sentence> = views.iter().flatten().collect();
    let mut random = Xoshiro256Plus::seed_from_u64(0);
    let mut perceptron = Perceptron::default();
    for _ in 0..EPOCHS {
        order.shuffle(&mut random);
        for sentence in &order {
            learn_sentence(&mut perceptron, sentence, &seen, &mut random);
        }
    }
    crate::ml::model_file::pack(&(seen, perceptron.averaged()))
}

const LOWER_CASE_CHANCE: f64 = 0.1;
/// A word that was seen this often is treated as unknown half of the time, and a rarer one more often.
const HALF_FORGOTTEN_COUNT: f64 = 1.5;
/// Dropping some features keeps the tagger from leaning on any one.
const KEPT_FEATURE_CHANCE: f64 = 0.9;

fn learn_sentence(
    perceptron: &mut Perceptron,
    sentence: &Sentence,
    seen: &BTreeMap<String, Seen>,
    random: &mut impl Rng,
) {
    // Forums drop capitals and use words that the treebank lacks, so training does too.
    let drops_capitals = random.gen_bool(LOWER_CASE_CHANCE);
    let mut features = vec![Vec::new(); sentence.len()];
    let mut traits = vec![Traits::default()];
    for (at, (token, _)) in sentence.iter().enumerate() {
        let lower = tagger::lowered(token);
        let chance_to_forget = |seen: &Seen| HALF_FORGOTTEN_COUNT / (HALF_FORGOTTEN_COUNT + f64::from(seen.count));
        let known = seen.get(&lower).copied().filter(|seen| !random.gen_bool(chance_to_forget(seen)));
        traits.push(tagger::word_features(if drops_capitals { &lower } else { token }, known, |place, feature| {
            // The token in whose window this word stands at `place`.
            let target = (at + WINDOW - 1 - place).wrapping_sub(REACH);
            if let Some(features) = features.get_mut(target) {
                features.push(feature);
            }
        }));
    }
    traits.push(Traits::default());
    let mut history = [None; 2];
    for (((_, truth), features), around) in sentence.iter().zip(&mut features).zip(traits.windows(3)) {
        features.extend(tagger::joint_features([&around[0], &around[1], &around[2]], history));
        features.retain(|_| random.gen_bool(KEPT_FEATURE_CHANCE));
        // A word that has only one tag teaches nothing.
        let tag = match around[1].only_tag {
            Some(settled) => settled,
            None => perceptron.learn(features, *truth),
        };
        history = [history[1], Some(tag)];
    }
}

/// The share of a treebank's gold tokens that get their gold tag.
pub fn accuracy(tagger: &Tagger, conllu: &str) -> f64 {
    let (mut right, mut total) = (0, 0);
    for sentence in sentences(conllu, false) {
        let tags = tagger.tag_tokens(sentence.iter().map(|(token, _)| token.as_str()));
        right += tags.into_iter().zip(&sentence).filter(|(tag, (_, truth))| Some(*tag) == *truth).count();
        total += sentence.len();
    }
    right as f64 / total as f64
}
