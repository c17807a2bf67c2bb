//! `context`: the frequency-conserving internal context model of Mujib et al. 2018.
//!
//! Cutting a subphrase out of a phrase gives two contexts: the subphrase, and the residue that it leaves. Both are
//! plain word sequences in one space, the empty one included. A phrase is likely to be a term when its contexts are
//! mostly those of known terms.

use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::{Ranker, RankingContext, Scores};
use crate::discovery::mining::partition_frequency;
use crate::ml::mix;
use crate::vocabulary::{ConceptId, Vocabulary};

pub struct Context;

type WordHashes = SmallVec<[u64; 6]>;

fn hashed(key: &str) -> WordHashes {
    key.split(' ').map(|word| xxh3_64(word.as_bytes())).collect()
}

fn identity<'a>(words: impl IntoIterator<Item = &'a u64>) -> u64 {
    words.into_iter().fold(0, |hash, &word| mix(hash, word))
}

/// Each subphrase of a phrase of this length, with the chance that a random partition cuts it out: the paper's Table II.
fn subphrases(length: usize, q: f64) -> impl Iterator<Item = (std::ops::Range<usize>, f64)> {
    (0..length).flat_map(move |start| (start + 1..=length).map(move |end| start..end)).map(move |span| {
        let mut tally = [0; 3];
        tally[usize::from(span.start == 0) + usize::from(span.end == length)] = 1;
        (span.clone(), partition_frequency(span.len(), &tally, q))
    })
}

/// A phrase's contexts, each with P(context | phrase). A context may come more than once.
fn contexts(words: &[u64], q: f64) -> impl Iterator<Item = (u64, f64)> {
    subphrases(words.len(), q).flat_map(move |(span, chance)| {
        let share = chance * span.len() as f64 / (2 * words.len()) as f64;
        [
            (identity(&words[span.clone()]), share),
            (identity(words[..span.start].iter().chain(&words[span.end..])), share),
        ]
    })
}

#[derive(Default)]
struct Mass {
    all: f64,
    known: f64,
    /// The part of `known` that each concept's terms give, by concept.
    concepts: Vec<(ConceptId, f64)>,
    /// Indexes into `concepts`, by falling part.
    heaviest: Vec<u32>,
}

/// For the contexts of the phrases to score, the sum of P(context, phrase) over all phrases, times M.
struct Model {
    phrases: Vec<WordHashes>,
    masses: HashMap<u64, Mass>,
    q: f64,
}

impl Model {
    fn of<'a>(context: &'a RankingContext) -> anyhow::Result<&'a Model> {
        context.memo.get_or_compute(|| Model::fit(context))
    }

    fn fit(context: &RankingContext) -> anyhow::Result<Model> {
        let phrases = context.map(|id| hashed(&context.table[id].key))?;
        let (q, longest) = (context.corpus.parameters.q, context.corpus.parameters.max_words);
        let masses = phrases
            .iter()
            .flat_map(|words| contexts(words, q))
            .map(|(context, _)| (context, Mass::default()))
            .collect();
        let mut model = Model { phrases, masses, q };
        let mut known = known_terms(context.knowledge.vocabulary, longest);
        for (words, frequency) in context.table.partitions(context.corpus)? {
            context.corpus.progress.check()?;
            model.add(words, *frequency, known.remove(&identity(words)).map(|(_, concepts)| concepts).as_deref());
        }
        // A term that the corpus lacks counts as one sentence of its own.
        let mut absent: Vec<_> = known.into_values().collect();
        absent.sort_unstable();
        for (words, concepts) in absent {
            model.add(&words, partition_frequency(words.len(), &[0, 0, 1], q), Some(&concepts));
        }
        model.masses.values_mut().collect::<Vec<_>>().into_par_iter().for_each(|mass| {
            mass.concepts.sort_by_key(|&(concept, _)| concept);
            let sum = |same: &[(ConceptId, f64)]| (same[0].0, same.iter().map(|(_, part)| part).sum());
            mass.concepts = mass.concepts.chunk_by(|a, b| a.0 == b.0).map(sum).collect();
            mass.heaviest = (0..mass.concepts.len() as u32).collect();
            mass.heaviest.sort_by(|&a, &b| mass.concepts[b as usize].1.total_cmp(&mass.concepts[a as usize].1));
        });
        Ok(model)
    }

    fn add(&mut self, words: &[u64], frequency: f64, concepts: Option<&[ConceptId]>) {
        for (context, share) in contexts(words, self.q) {
            let Some(mass) = self.masses.get_mut(&context) else { continue };
            let joint = frequency * words.len() as f64 * share;
            mass.all += joint;
            if let Some(concepts) = concepts {
                mass.known += joint;
                mass.concepts.extend(concepts.iter().map(|&concept| (concept, joint)));
            }
        }
    }

    /// The contexts of a phrase, each with P(context | phrase) over its whole mass.
    fn weighed<'a>(&'a self, words: &'a [u64]) -> impl Iterator<Item = (&'a Mass, f64)> {
        let masses = contexts(words, self.q).map(|(context, share)| (&self.masses[&context], share));
        masses.filter(|(mass, _)| mass.all > 0.0).map(|(mass, share)| (mass, share / mass.all))
    }

    fn likelihood(&self, words: &[u64]) -> f64 {
        self.weighed(words).map(|(mass, weight)| weight * mass.known).sum()
    }

    /// The concept with the greatest likelihood, by Fagin's threshold algorithm: the empty context alone holds every
    /// concept, so the lists are read from their heaviest down, and only until no unseen concept could win.
    fn best_concept(&self, words: &[u64]) -> Option<(f64, ConceptId)> {
        let lists: SmallVec<[_; 32]> = self.weighed(words).filter(|(mass, _)| !mass.concepts.is_empty()).collect();
        let part = |mass: &Mass, concept| {
            mass.concepts.binary_search_by_key(&concept, |&(other, _)| other).map_or(0.0, |at| mass.concepts[at].1)
        };
        let mut best: Option<(f64, ConceptId)> = None;
        for depth in 0.. {
            let mut unseen = 0.0;
            for (mass, weight) in &lists {
                let Some(&(concept, own)) = mass.heaviest.get(depth).map(|&at| &mass.concepts[at as usize]) else {
                    continue;
                };
                unseen += weight * own;
                let likelihood = lists.iter().map(|(mass, weight)| weight * part(mass, concept)).sum();
                best = best.filter(|&(most, _)| most >= likelihood).or(Some((likelihood, concept)));
            }
            if best.is_none_or(|(most, _)| most >= unseen) {
                break;
            }
        }
        best
    }
}

/// The vocabulary's terms with their concepts, by their identity.
fn known_terms(vocabulary: &Vocabulary, longest: usize) -> HashMap<u64, (WordHashes, Vec<ConceptId>)> {
    let mut known = HashMap::<_, (WordHashes, Vec<_>)>::default();
    for term in vocabulary.own_terms().filter(|term| !term.key.is_empty()) {
        let words = hashed(&term.key);
        if words.len() <= longest {
            let (_, concepts) = known.entry(identity(&words)).or_insert((words, Vec::new()));
            concepts.extend(term.concept.filter(|concept| !concepts.contains(concept)));
        }
    }
    known
}

impl Ranker for Context {
    fn score(&self, context: &RankingContext) -> anyhow::Result<Scores> {
        likelihoods(context).map(Scores::from)
    }

    fn learns_from_seeds(&self) -> bool {
        false
    }
}

/// The likelihood of every phrase.
pub fn likelihoods(context: &RankingContext) -> anyhow::Result<Vec<f32>> {
    let model = Model::of(context)?;
    context.map(|id| model.likelihood(&model.phrases[id]) as f32)
}

/// The paper's own mapping of every phrase, with its likelihood.
pub fn best_concepts(context: &RankingContext) -> anyhow::Result<Vec<Option<(f64, ConceptId)>>> {
    let model = Model::of(context)?;
    context.map(|id| model.best_concept(&model.phrases[id]))
}

#[test]
fn the_subphrases_of_stem_cell_transplant_are_table_ii() {
    let (words, q) = (["stem", "cell", "transplant"], 0.3);
    let found: Vec<_> = subphrases(3, q).map(|(span, chance)| (words[span].join(" "), chance)).collect();
    let table = [
        ("stem", q),
        ("stem cell", q * (1.0 - q)),
        ("stem cell transplant", (1.0 - q) * (1.0 - q)),
        ("cell", q * q),
        ("cell transplant", q * (1.0 - q)),
        ("transplant", q),
    ];
    assert_eq!(found, table.map(|(subphrase, chance)| (subphrase.to_owned(), chance)));
    let residue = identity(&hashed("stem transplant"));
    assert!(contexts(&hashed("stem cell transplant"), q).any(|found| found == (residue, q * q / 6.0)));
}
