//! The dictionary of English word forms.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// What the dictionary says of a folded word form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WordForm {
    /// The parts of speech that it can have, as a set of the constants below.
    pub classes: u8,
    /// Its base, where that is another word.
    pub base: Option<Box<str>>,
}

impl WordForm {
    pub const NOUN: u8 = 1;
    pub const VERB: u8 = 2;
    pub const ADJECTIVE: u8 = 4;
    pub const ADVERB: u8 = 8;
    pub const NAME: u8 = 16;
}

pub struct Lexicon(HashMap<Box<str>, WordForm>);

pub(crate) const SHIPPED: &[u8] = include_bytes!("../../assets/models/lexicon.bin");

impl Lexicon {
    pub fn shipped() -> &'static Lexicon {
        static LEXICON: LazyLock<Lexicon> =
            LazyLock::new(|| Lexicon(crate::ml::model_file::unpack(SHIPPED).expect("the shipped lexicon is valid")));
        &LEXICON
    }

    pub fn get(&self, folded: &str) -> Option<&WordForm> {
        self.0.get(folded)
    }

    /// The classes of a folded word; none if it is unknown.
    pub fn classes(&self, folded: &str) -> u8 {
        self.get(folded).map_or(0, |form| form.classes)
    }

    /// Whether a folded word is in the dictionary as more than a name.
    pub fn is_word(&self, folded: &str) -> bool {
        self.classes(folded) & !WordForm::NAME != 0
    }
}
