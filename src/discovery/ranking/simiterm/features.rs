//! The features of He et al.'s section 3.3.2. None that comes from a vocabulary sees the phrase's own family.

use smallvec::SmallVec;
use strum::VariantArray;

use super::{Space, affixes};
use crate::discovery::mining::{Landmark, Phrase, PhraseId, SEMANTIC_CONTEXT, Surroundings, surroundings};
use crate::discovery::ranking::{NearestNames, RankingContext};
use crate::text::Tag;
use crate::vocabulary::{Hit, Term, Vocabulary};

/// One feature of every phrase.
pub struct Column {
    pub name: String,
    pub values: Vec<f32>,
    /// A value is capped at `cap`, lowered by `least` and multiplied by `scale`, which includes the feature's weight.
    least: f32,
    cap: f32,
    scale: f32,
}

impl Column {
    /// Caps at the mean plus two deviations, and then scales to 0..1 (equations 4 and 5).
    fn new(name: impl Into<String>, weight: f32, values: Vec<f32>) -> Column {
        let mean_of =
            |term: &dyn Fn(f64) -> f64| values.iter().map(|&v| term(v.into())).sum::<f64>() / values.len() as f64;
        let mean = mean_of(&|value| value);
        let deviation = mean_of(&|value| (value - mean).powi(2)).sqrt();
        let least = values.iter().copied().fold(f32::INFINITY, f32::min);
        let cap = values.iter().copied().fold(least, f32::max).min((mean + 2.0 * deviation) as f32);
        Column { name: name.into(), values, least, cap, scale: if cap > least { weight / (cap - least) } else { 0.0 } }
    }

    fn scaled(&self, id: PhraseId) -> f32 {
        (self.values[id].min(self.cap) - self.least) * self.scale
    }
}

pub struct Features {
    pub columns: Vec<Column>,
    /// The affixes of each phrase's words.
    affixes: Vec<SmallVec<[u16; 8]>>,
}

impl Features {
    pub fn of<'a>(context: &'a RankingContext) -> anyhow::Result<&'a Features> {
        context.memo.get_or_compute(|| Features::compute(context))
    }

    fn compute(context: &RankingContext) -> anyhow::Result<Features> {
        let surroundings = surroundings_of_all(context)?;
        let nearest = NearestNames::of(context)?;
        let (table, knowledge) = (context.table, context.knowledge);
        let mut columns = Vec::new();
        let mut add = |name: &str, weight, value: &(dyn Fn(PhraseId) -> f32 + Sync)| {
            context.map(value).map(|values| columns.push(Column::new(name, weight, values)))
        };
        let per_use = |id: PhraseId, total: u64| total as f32 / table[id].frequency() as f32;

        add("frequency", 1.0, &|id| table[id].frequency() as f32)?;
        add("documents", 1.0, &|id| table[id].evidence.documents as f32)?;
        add("c_value", 1.0, &|id| table.c_value(id))?;
        // The weights of the two similarities are those of the authors' program.
        let is_own = |term: &Term| !term.is_attached;
        add("vocabulary_similarity", 0.0, &|id| {
            similarity(&table[id], knowledge.vocabulary, nearest.in_vocabulary(id), is_own)
        })?;
        add("contains_seed", 1.0, &|id| context.parts(id).any(|part| context.is_seed(part)).into())?;
        for (at, name) in ["nouns", "adjectives_and_nouns", "noun_phrase"].into_iter().enumerate() {
            add(&format!("pattern_{name}"), 1.0, &|id| table[id].noun_patterns()[at].into())?;
        }
        for (at, name) in ["first_word", "each_word", "all_letters"].into_iter().enumerate() {
            add(&format!("capital_{name}"), 1.0, &|id| capitalisation(&table[id].term)[at].into())?;
        }
        for &tag in Tag::VARIANTS.iter().filter(|tag| tag.coarse() == **tag) {
            add(&format!("has_{tag}").to_lowercase(), 1.0, &|id| {
                table[id].tags.iter().any(|own| own.coarse() == tag).into()
            })?;
            let merged: Vec<_> = Tag::VARIANTS.iter().filter(|fine| fine.coarse() == tag).collect();
            let count =
                |id: PhraseId| merged.iter().map(|&&fine| table[id].evidence.context_tags[fine as usize]).sum::<u32>();
            add(&format!("context_{tag}").to_lowercase(), 1.0, &|id| per_use(id, count(id).into()))?;
        }

        add("seed_stickiness", 1.0, &|id| per_use(id, surroundings[id].seeds))?;
        add("seed_distance", 1.0, &|id| per_use(id, surroundings[id].seed_distance))?;
        if knowledge.has_references() {
            // The paper compares with the UMLS without the CHV.
            let is_outside =
                |term: &Term| !term.is_from_chv && knowledge.vocabulary.own_with_key(&term.key).next().is_none();
            let nearest_outside = |id: PhraseId| {
                let sources = knowledge.both().into_iter().zip([nearest.in_vocabulary(id), nearest.in_references(id)]);
                sources.map(|(source, hits)| similarity(&table[id], source, hits, is_outside)).fold(0.0, f32::max)
            };
            add("reference_similarity", 0.5, &nearest_outside)?;
            add("contains_reference", 1.0, &|id| context.parts(id).any(|part| context.in_references[part]).into())?;
            for (at, tui) in SEMANTIC_CONTEXT.iter().enumerate() {
                add(&format!("context_{tui}"), 1.0, &|id| per_use(id, surroundings[id].semantic_types[at].into()))?;
            }
        }
        let of_words: Vec<_> = table.bases.iter().map(|base| affixes::of_word(base)).collect();
        let affixes =
            table.map(|id| table[id].words.iter().flat_map(|&word| of_words[word as usize]).flatten().collect());
        Ok(Features { columns, affixes })
    }

    pub fn affix_names(&self, id: PhraseId) -> impl Iterator<Item = &'static str> {
        self.affixes[id].iter().map(|&affix| affixes::NAMES[usize::from(affix)].as_str())
    }
}

impl Space for Features {
    fn dimensions(&self) -> usize {
        self.columns.len() + affixes::NAMES.len()
    }

    fn fill(&self, id: PhraseId, row: &mut [f32]) {
        let (measures, flags) = row.split_at_mut(self.columns.len());
        measures.iter_mut().zip(&self.columns).for_each(|(value, column)| *value = column.scaled(id));
        self.affixes[id].iter().for_each(|&affix| flags[usize::from(affix)] = 1.0);
    }
}

fn surroundings_of_all(context: &RankingContext) -> anyhow::Result<Vec<Surroundings>> {
    let landmarks = context.map(|id| Landmark {
        family: context.table[id].family.0,
        is_seed: context.is_seed(id),
        semantic_types: context.knowledge.semantic_context(&context.table[id].key),
    })?;
    surroundings(context.corpus, context.table, &landmarks)
}

/// One minus equation 2, which is a distance, for the nearest term that counts and is of another family.
fn similarity(phrase: &Phrase, vocabulary: &Vocabulary, hits: &[Hit], counts: impl Fn(&Term) -> bool) -> f32 {
    const COMPARED: usize = 2;
    const CASE_PENALTY: f64 = 0.9;
    let terms = hits.iter().filter_map(|hit| vocabulary.named(hit.name).next()).filter(|term| counts(term));
    let similarities = terms.filter(|term| term.family != phrase.family).take(COMPARED).map(|term| {
        let has_capital = |text: &str| text.contains(char::is_uppercase);
        let penalty = if has_capital(&phrase.term) == has_capital(&term.text) { 1.0 } else { CASE_PENALTY };
        penalty * strsim::normalized_levenshtein(&phrase.key, &term.key)
    });
    similarities.fold(0.0, f64::max) as f32
}

fn capitalisation(term: &str) -> [bool; 3] {
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
    [
        is_capitalised(term),
        term.split(' ').all(is_capitalised),
        is_capitalised(term) && !term.contains(char::is_lowercase),
    ]
}

#[test]
fn outliers_are_capped_before_scaling() {
    // The mean is 10 and the deviation 30, so 100 is capped at 70.
    let column = Column::new("", 0.5, [vec![0.0; 9], vec![100.0]].concat());
    assert_eq!((column.cap, column.scaled(0), column.scaled(9)), (70.0, 0.0, 0.5));
}
