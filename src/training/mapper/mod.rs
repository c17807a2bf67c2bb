//! Fits the mapper's calibration to the paraphrases that the encoder has not seen, and measures it on a part of those.

mod examples;

use std::fmt::Write;
use std::sync::Arc;

use ndarray::Array2;

use super::holdout;
use crate::mapping::calibration::{Calibration, RELATIONS};
use crate::mapping::{
    ConceptIndex, Depth, FEATURE_COUNT, Mapped, MappedBy, Mapper, MatchFeatures, Source, paraphrases,
};
use crate::ml::encoder::Encoder;
use crate::ml::{Choice, Network, Schedule, model_file};
use crate::progress::Progress;
use crate::vocabulary::Vocabulary;
use examples::{Example, Origin};

const HIDDEN_UNITS: usize = 40;
const SCHEDULE: Schedule = Schedule { epochs: 6, learning_rate: 1e-2, dropout: 0.0 };
const MOST_REPEATS: usize = 16;
const REPEATS_OF_A_TERM_IN_USE: usize = 2;
/// One phrase in so many fits nothing, and shows how well the scores are calibrated.
const PHRASES_FOR_ONE_TESTED: usize = 6;

/// The candidates of many phrases, as rows of features.
#[derive(Default)]
struct Rows {
    values: Vec<f32>,
    choices: Vec<Choice>,
    /// Places among the choices, each as often as it is to be learnt from.
    repeated: Vec<usize>,
}

/// Wordings were written for rare concepts nearly as often as for common ones, which is not how people write. So those
/// of a common concept are repeated, and the network learns that it is the likelier.
fn repeats(rate: f32) -> usize {
    (1 + rate.sqrt() as usize).min(MOST_REPEATS)
}

impl Rows {
    /// Leaves out the phrases that the vocabulary lists, on which the network has no say.
    fn add(&mut self, mapper: &Mapper, examples: &[Example], progress: &Progress) -> anyhow::Result<()> {
        let vocabulary = mapper.main_source().vocabulary;
        let queries = mapper.queries(&examples.iter().map(|example| &example.text).collect::<Vec<_>>());
        let described = mapper.search(&queries, Depth::THOROUGH, progress, |at, mut candidates| {
            examples[at].describe(at, &mut candidates);
            let outputs = candidates.iter().flat_map(|candidate| RELATIONS.map(|relation| (candidate, relation)));
            let right = outputs
                .enumerate()
                .filter(|(_, (candidate, relation))| examples[at].means(vocabulary, &candidate.concept.cui, *relation));
            let right: Vec<usize> = right.map(|(output, _)| output).collect();
            let values: Vec<f32> = candidates.iter().flat_map(|candidate| candidate.features.values()).collect();
            let rate =
                right.iter().map(|output| candidates[output / RELATIONS.len()].features.rate).fold(0.0, f32::max);
            let repeats = match examples[at].origin {
                Origin::Written => repeats(rate),
                Origin::InUse => REPEATS_OF_A_TERM_IN_USE,
                Origin::Rejected => 1,
            };
            candidates.iter().all(|candidate| candidate.listing.is_none()).then_some((values, right, repeats))
        })?;
        for (values, right, repeats) in described.into_iter().flatten() {
            let start = self.values.len() / FEATURE_COUNT;
            self.values.extend(values);
            self.repeated.extend(std::iter::repeat_n(self.choices.len(), repeats));
            self.choices.push(Choice { rows: start..self.values.len() / FEATURE_COUNT, right });
        }
        Ok(())
    }

    fn fit(self) -> anyhow::Result<Network> {
        anyhow::ensure!(self.choices.len() >= 1000, "the vocabulary lists nearly all of the labelled phrases");
        let rows = Array2::from_shape_vec((self.values.len() / FEATURE_COUNT, FEATURE_COUNT), self.values)?;
        let network = Network::new(FEATURE_COUNT, HIDDEN_UNITS, RELATIONS.len());
        Ok(network.fine_tune(&rows, &self.repeated, &self.choices, SCHEDULE))
    }
}

/// How often the first mapping is right, by its score.
fn reliability(vocabulary: &Vocabulary, examples: &[Example], results: &[Mapped]) -> String {
    const BANDS: usize = 5;
    let mut bands = [(0, 0.0, 0); BANDS];
    for (example, first) in
        examples.iter().zip(results).filter_map(|(one, mapped)| Some((one, mapped.mappings.first()?)))
    {
        let (count, scores, right) = &mut bands[((first.score * BANDS as f32) as usize).min(BANDS - 1)];
        *count += 1;
        *scores += first.score;
        *right += u32::from(RELATIONS.iter().any(|&relation| example.means(vocabulary, &first.cui, relation)));
    }
    let mut table = "phrases\tmean score\tright\n".to_owned();
    for (count, scores, right) in bands.into_iter().filter(|&(count, ..)| count > 0) {
        writeln!(table, "{count}\t{:.2}\t{:.2}", scores / count as f32, right as f32 / count as f32).ok();
    }
    table
}

/// Returns the model's file, and a table of its calibration on phrases that fitted nothing.
pub fn train(vocabulary: &Vocabulary, encoder: Arc<Encoder>, progress: &Progress) -> anyhow::Result<(Vec<u8>, String)> {
    let split = holdout::split();
    let (mut fitted, mut tested) = (Vec::new(), Vec::new());
    for (at, example) in examples::labelled(&split.held_out).into_iter().enumerate() {
        // That a term was rejected says too little of its concept to measure by.
        let is_tested = at % PHRASES_FOR_ONE_TESTED == 0 && example.origin != Origin::Rejected;
        if is_tested { &mut tested } else { &mut fitted }.push(example);
    }
    let kept = Arc::new(paraphrases::as_vocabulary(split.kept.into_iter()));
    let index_of = |vocabulary, encoder| ConceptIndex::with_paraphrases(vocabulary, kept.clone(), encoder, progress);
    // Without its references, a vocabulary lacks many of the concepts, which teaches when to propose nothing.
    let bare = vocabulary.without(|term| term.is_attached);
    let fit = |encoder: Option<Arc<Encoder>>| {
        let mut rows = Rows::default();
        for vocabulary in [vocabulary, &bare] {
            let index = &index_of(vocabulary, encoder.clone())?;
            rows.add(&Mapper::new(Source { vocabulary, index }), &fitted, progress)?;
        }
        rows.fit()
    };
    let (with_encoder, by_spelling) = rayon::join(|| fit(Some(encoder.clone())), || fit(None));
    let calibration =
        Calibration { features: MatchFeatures::names(), with_encoder: with_encoder?, by_spelling: by_spelling? };

    let index = &index_of(vocabulary, Some(encoder))?;
    let mapper = Mapper::new(Source { vocabulary, index });
    let queries = mapper.queries(&tested.iter().map(|example| &example.text).collect::<Vec<_>>());
    let results = mapper.search(&queries, Depth::THOROUGH, progress, |at, mut candidates| {
        tested[at].describe(at, &mut candidates);
        calibration.conclude(&queries[at], &candidates, MappedBy::Encoder, 1)
    })?;
    Ok((model_file::pack(&calibration)?, reliability(vocabulary, &tested, &results)))
}
