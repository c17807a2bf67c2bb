//! Trains the built-in encoder, with two losses. One draws a phrase's vector to that of a transformer, the teacher,
//! which brings general English. The other makes two names of one concept pick each other out among many.

mod examples;
mod table;

use ndarray::{Array2, s};
use rand::prelude::*;
use rand_xoshiro::Xoshiro256Plus;

use crate::ml::algebra::row;
use crate::ml::encoder::Encoder;
use crate::ml::encoder::builtin::{DIMENSIONS, StaticEncoder};
use crate::ml::objective::contrastive;
use crate::progress::{Progress, Stage};
use crate::vocabulary::Vocabulary;
use examples::Examples;
use table::Table;

const STEPS: usize = 2000;
const LEARNING_RATE: f32 = 6e-3;
/// Pairs in a step. With so many of the lay concepts in each, every concept often meets those most like it.
const LAY_PAIRS: usize = 704;
const OTHER_PAIRS: usize = 320;
/// Lone words in a step, which only the teacher's loss reads. They keep words that are in no pair in their place.
const LONE_WORDS: usize = 256;
/// The inverse temperature of the contrastive loss.
const SHARPNESS: f32 = 16.0;
const TEACHER_WEIGHT: f32 = 2.0;

/// The phrases of one step: the pairs' first names, their second names, and some lone words.
fn draw_batch(examples: &Examples, random: &mut impl Rng) -> Vec<usize> {
    // A concept with many names has more to teach, but must not crowd the others out.
    let by_size = |group: &Vec<usize>| (group.len() as f64).powf(0.75);
    let lay = examples.lay_groups.choose_multiple_weighted(random, LAY_PAIRS, by_size).expect("sizes are positive");
    let groups: Vec<&Vec<usize>> = lay.chain(examples.other_groups.choose_multiple(random, OTHER_PAIRS)).collect();
    let draw_pair = |group: &Vec<usize>| {
        let pair = rand::seq::index::sample(random, group.len(), 2);
        (group[pair.index(0)], group[pair.index(1)])
    };
    let (firsts, seconds): (Vec<usize>, Vec<usize>) = groups.into_iter().map(draw_pair).unzip();
    let lone_words = rand::seq::index::sample(random, examples.words.len(), LONE_WORDS).into_vec();
    [firsts, seconds, lone_words].concat()
}

/// The gradients of both losses, for the unit vectors of a batch.
fn gradients(examples: &Examples, taught: &Array2<f32>, batch: &[usize], vectors: &Array2<f32>) -> Array2<f32> {
    let pairs = (batch.len() - LONE_WORDS) / 2;
    let (firsts, seconds) = (s![..pairs, ..], s![pairs..2 * pairs, ..]);
    let (_, [of_firsts, of_seconds]) = contrastive(vectors.slice(firsts), vectors.slice(seconds), SHARPNESS);
    let mut gradients = Array2::zeros((batch.len(), DIMENSIONS));
    gradients.slice_mut(firsts).assign(&of_firsts);
    gradients.slice_mut(seconds).assign(&of_seconds);
    for (mut gradient, &phrase) in gradients.rows_mut().into_iter().zip(batch) {
        if let Some(place) = examples.phrases[phrase].taught {
            gradient
                .iter_mut()
                .zip(row(taught, place))
                .for_each(|(gradient, target)| *gradient -= TEACHER_WEIGHT * target);
        }
    }
    gradients
}

pub fn train(vocabulary: &Vocabulary, teacher: &Encoder, progress: &Progress) -> anyhow::Result<Vec<u8>> {
    let examples = Examples::collect(vocabulary, progress)?;
    progress.enter(Stage::Encoding)?;
    let taught = examples.teach(teacher, progress)?;

    progress.enter(Stage::Evaluating)?;
    let mut random = Xoshiro256Plus::seed_from_u64(0);
    let mut table = Table::new(&examples.words, &taught, LEARNING_RATE, STEPS, &mut random);
    for step in 0..STEPS {
        progress.advance(step, STEPS)?;
        let batch = draw_batch(&examples, &mut random);
        let pass = table.forward(batch.iter().map(|&phrase| examples.phrases[phrase].key.as_str()), &mut random);
        let gradients = gradients(&examples, &taught, &batch, &pass.vectors);
        table.learn(&pass, &gradients);
    }
    StaticEncoder::new(examples.words.clone(), table.weights()).to_file()
}
