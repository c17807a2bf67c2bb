//! How much people talk about each concept. `training::popularity` counts it.

use std::sync::LazyLock;

use crate::ml::model_file;
use crate::vocabulary::Vocabulary;

pub(crate) const SHIPPED: &[u8] = include_bytes!("../../assets/models/popularity.bin");

/// Each CUI, with the number of posts that name it for every million words of patients' writing.
pub type Rates = Vec<(Box<str>, f32)>;

/// The rate of each of a vocabulary's concepts, by its id.
pub fn rates(vocabulary: &Vocabulary) -> Vec<f32> {
    static RATES: LazyLock<Rates> =
        LazyLock::new(|| model_file::unpack(SHIPPED).expect("the shipped popularity is valid"));
    let mut rates = vec![0.0; vocabulary.concepts().len()];
    for (cui, rate) in RATES.iter() {
        if let Some(concept) = super::find_shipped(vocabulary, cui) {
            rates[concept.0 as usize] += rate;
        }
    }
    rates
}
