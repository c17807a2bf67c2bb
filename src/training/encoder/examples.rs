//! What the encoder learns from: groups of names that mean the same, and the teacher's vectors of some of them.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use ndarray::Array2;

use crate::discovery::ranking::default::prior;
use crate::mapping::paraphrases;
use crate::mapping::{ConceptIndex, Source};
use crate::ml::algebra::{Pca, fill_rows, normalise, row};
use crate::ml::encoder::builtin::DIMENSIONS;
use crate::ml::encoder::{Encoder, Wording};
use crate::progress::Progress;
use crate::text::lexicon::Lexicon;
use crate::text::tagger::Tagger;
use crate::text::{base_form, term_key};
use crate::training::holdout;
use crate::vocabulary::{ConceptId, Relation, Vocabulary};

/// Words with a row of their own. With the buckets, that makes a file of about 3 MB.
const MAX_WORDS: usize = 26_000;
/// Longer names are chemical formulas and codes' descriptions, which no patient writes.
const MAX_NAME_WORDS: usize = 7;
/// A word's claim to a row, for each use in a paraphrased concept's names or a labelled term, against one for any other name.
const LAY_USE: u32 = 6;

pub struct Phrase {
    pub key: String,
    /// Its row among the teacher's vectors.
    pub taught: Option<usize>,
}

#[derive(Default)]
pub struct Examples {
    pub phrases: Vec<Phrase>,
    /// For each concept that has paraphrases, the places of its names among the phrases.
    pub lay_groups: Vec<Vec<usize>>,
    /// The same for each other concept with several names. These teach that `renal` is `kidney`.
    pub other_groups: Vec<Vec<usize>>,
    /// The words that get a row of their own. They are the first phrases, and the first of the teacher's rows.
    pub words: Vec<Box<str>>,
    /// What the teacher is to read.
    texts: Vec<String>,
}

impl Examples {
    pub fn collect(vocabulary: &Vocabulary, progress: &Progress) -> anyhow::Result<Examples> {
        let kept = Arc::new(paraphrases::as_vocabulary(holdout::split().kept.into_iter()));
        let index = ConceptIndex::with_paraphrases(vocabulary, kept, None, progress)?;
        let source = Source { vocabulary, index: &index };
        let concepts = || (0..vocabulary.concepts().len() as u32).map(ConceptId);
        let is_lay = |concept| index.concept(concept).paraphrases() > 0;
        // A restricted name must leave no trace in weights that are shipped.
        let names_of = |concept| {
            let terms = source.names_of(concept).map(|name| name.term);
            terms.filter(|term| !term.is_restricted && term.key.split(' ').count() <= MAX_NAME_WORDS)
        };

        let mut claims = HashMap::<String, u32>::default();
        for concept in concepts() {
            let words: HashSet<&str> = names_of(concept).flat_map(|term| term.key.split(' ')).collect();
            for word in words {
                *claims.entry(word.to_owned()).or_default() += if is_lay(concept) { LAY_USE } else { 1 };
            }
        }
        let mut examples = Examples { words: choose_words(claims), ..Examples::default() };
        for word in examples.words.clone() {
            examples.add(&word, Some(&word));
        }
        for concept in concepts() {
            let mut group = Vec::new();
            for term in names_of(concept) {
                let place = examples.add(&term.key, is_lay(concept).then_some(&term.text));
                group.extend((term.relation == Relation::Exact).then_some(place));
            }
            if group.len() > 1 {
                let groups = if is_lay(concept) { &mut examples.lay_groups } else { &mut examples.other_groups };
                groups.push(group);
            }
        }
        anyhow::ensure!(examples.lay_groups.len() >= 1000, "the vocabulary has few of the paraphrased concepts");
        Ok(examples)
    }

    fn add(&mut self, key: &str, text_for_teacher: Option<&str>) -> usize {
        let taught = text_for_teacher.map(|_| self.texts.len());
        self.texts.extend(text_for_teacher.map(str::to_owned));
        self.phrases.push(Phrase { key: key.to_owned(), taught });
        self.phrases.len() - 1
    }

    /// The teacher's vectors, on their first principal components.
    pub fn teach(&self, teacher: &Encoder, progress: &Progress) -> anyhow::Result<Array2<f32>> {
        let wordings: Vec<Wording> = self.texts.iter().map(|text| Wording { text, key: text }).collect();
        let vectors = teacher.encode_and_keep(&wordings, progress)?.to_matrix();
        let projected = Pca::fit(vectors.view())?.project(vectors.view(), DIMENSIONS).as_standard_layout().into_owned();
        anyhow::ensure!(projected.ncols() == DIMENSIONS, "the teacher has fewer than {DIMENSIONS} dimensions");
        Ok(fill_rows(projected.nrows(), DIMENSIONS, |at, vector| {
            vector.copy_from_slice(row(&projected, at));
            normalise(vector);
        }))
    }
}

/// Adds the claims of the ranker's labelled terms and of general English, and takes the strongest.
fn choose_words(mut claims: HashMap<String, u32>) -> Vec<Box<str>> {
    for label in prior::labels() {
        for word in term_key(label.term).split(' ') {
            *claims.entry(word.to_owned()).or_default() += LAY_USE;
        }
    }
    for word in Tagger::shipped().seen.keys() {
        if Lexicon::shipped().is_word(word) {
            *claims.entry(base_form(word).to_owned()).or_default() += LAY_USE;
        }
    }
    let mut words: Vec<(String, u32)> = claims.into_iter().filter(|(word, _)| !word.is_empty()).collect();
    // Among the rarest, a dictionary word is likelier to be written than a drug's trade name.
    words.sort_by_cached_key(|(word, claim)| {
        (std::cmp::Reverse(claim + 2 * u32::from(Lexicon::shipped().get(word).is_some())), word.clone())
    });
    words.into_iter().take(MAX_WORDS).map(|(word, _)| word.into()).collect()
}
