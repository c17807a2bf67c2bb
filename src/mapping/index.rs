//! What the mapper keeps of one vocabulary: each concept's names with their vectors, and how common it is.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, s};
use smallvec::SmallVec;

use super::name_vectors::NameVectors;
use super::stems::StemSet;
use super::{find_shipped, paraphrases, popularity};
use crate::ml::Probe;
use crate::ml::algebra::{fill_rows, nearest_rows, normalise};
use crate::ml::encoder::Encoder;
use crate::progress::Progress;
use crate::text::Family;
use crate::vocabulary::{ConceptId, Relation, Term, TermId, Vocabulary};

/// So many of the commonest concepts can be found by meaning alone. A rarer one is hardly ever meant by a phrase that
/// is spelled nothing like it, so it is found by spelling, and then weighed by meaning like the rest.
const MAX_COMMON_CONCEPTS: usize = 24_000;
/// The corpora cover few communities. That a concept has paraphrases shows that some other one talks about it.
pub const RATE_OF_A_PARAPHRASE: f32 = 0.1;

/// A term of the vocabulary, or a shipped paraphrase.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub term: &'a Term,
    pub is_paraphrase: bool,
}

#[derive(Clone, Copy)]
enum StoredName {
    Term(TermId),
    Paraphrase(TermId),
}

pub struct ConceptIndex {
    /// Without one, phrases are mapped by spelling.
    pub encoder: Option<Arc<Encoder>>,
    paraphrases: Arc<Vocabulary>,
    /// The vocabulary's id for each concept of the paraphrases.
    paraphrased: Vec<Option<ConceptId>>,
    /// One name of each family, concept by concept.
    names: Vec<StoredName>,
    concepts: Vec<IndexedConcept>,
    pub(super) vectors: NameVectors,
    /// Commonest first.
    common: Vec<ConceptId>,
    /// For each common concept, the mean of its names' vectors.
    centroids: Array2<f32>,
}

#[derive(Clone)]
pub struct IndexedConcept {
    /// Its plainest term comes first, and its paraphrases last.
    names: Range<u32>,
    pub terms: u32,
    /// Posts that name it, for every million words.
    pub rate: f32,
    pub(super) stems: StemSet,
}

impl IndexedConcept {
    pub fn paraphrases(&self) -> usize {
        self.names.len() - self.terms as usize
    }

    /// The rate, allowing for communities that the corpora lack.
    pub fn popularity(&self) -> f32 {
        self.rate + RATE_OF_A_PARAPHRASE * self.paraphrases() as f32
    }
}

/// A vocabulary with its index.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub vocabulary: &'a Vocabulary,
    pub index: &'a ConceptIndex,
}

/// How near a phrase is to one concept's names.
pub struct Nearness<'a> {
    /// The few nearest names with their cosines, nearest first.
    pub names: SmallVec<[(f32, Name<'a>); 4]>,
    /// The nearest of the vocabulary's own terms.
    pub term: (f32, &'a Term),
    pub mean: f32,
}

impl ConceptIndex {
    pub fn new(vocabulary: &Vocabulary, encoder: Option<Arc<Encoder>>, progress: &Progress) -> anyhow::Result<Self> {
        Self::with_paraphrases(vocabulary, paraphrases::shipped().clone(), encoder, progress)
    }

    /// With the built-in encoder. It shares what it can with a `sibling`: another version, indexed in this way.
    pub fn builtin(vocabulary: &Vocabulary, sibling: Option<Source>) -> Self {
        let index = Self::unencoded(vocabulary, paraphrases::shipped().clone());
        let index = index.encoded(vocabulary, sibling, Arc::new(Encoder::Builtin), &Progress::default());
        index.expect("the built-in encoder cannot fail, and nothing cancels it")
    }

    pub fn with_paraphrases(
        vocabulary: &Vocabulary,
        paraphrases: Arc<Vocabulary>,
        encoder: Option<Arc<Encoder>>,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let index = Self::unencoded(vocabulary, paraphrases);
        let Some(encoder) = encoder else { return Ok(index) };
        index.encoded(vocabulary, None, encoder, progress)
    }

    fn unencoded(vocabulary: &Vocabulary, paraphrases: Arc<Vocabulary>) -> Self {
        let mut index = ConceptIndex {
            paraphrased: paraphrases.concepts().iter().map(|concept| find_shipped(vocabulary, &concept.cui)).collect(),
            paraphrases,
            encoder: None,
            names: Vec::new(),
            concepts: Vec::with_capacity(vocabulary.concepts().len()),
            vectors: NameVectors::default(),
            common: Vec::new(),
            centroids: Array2::default((0, 0)),
        };
        index.list_names(vocabulary);
        index
    }

    fn encoded(
        mut self,
        vocabulary: &Vocabulary,
        sibling: Option<Source>,
        encoder: Arc<Encoder>,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        self.vectors = NameVectors::new(Source { vocabulary, index: &self }, sibling, &encoder, progress)?;
        self.encoder = Some(encoder);
        self.find_centroids();
        Ok(self)
    }

    fn list_names(&mut self, vocabulary: &Vocabulary) {
        let wordings = self.paraphrases.clone();
        let mut paraphrases_of = vec![SmallVec::<[&Term; 1]>::new(); vocabulary.concepts().len()];
        for (paraphrased, concept) in self.paraphrased.iter().zip(wordings.concepts()) {
            if let Some(id) = paraphrased {
                paraphrases_of[id.0 as usize].extend(wordings.terms_of(concept));
            }
        }
        let mut families = foldhash::HashSet::default();
        let rates = popularity::rates(vocabulary);
        for ((concept, paraphrases), rate) in vocabulary.concepts().iter().zip(paraphrases_of).zip(rates) {
            families.clear();
            let mut is_new = |term: &&Term| !term.key.is_empty() && families.insert(term.family);
            let start = self.names.len() as u32;
            let terms = vocabulary.plainest_term(concept).into_iter().chain(vocabulary.terms_of(concept));
            self.names.extend(terms.filter(&mut is_new).map(|term| StoredName::Term(term.id)));
            let terms = self.names.len() as u32 - start;
            // A concept with no term left, such as a stop concept, is never offered.
            if terms > 0 {
                self.names.extend(paraphrases.into_iter().filter(is_new).map(|term| StoredName::Paraphrase(term.id)));
            }
            let names = start..self.names.len() as u32;
            let source = Source { vocabulary, index: self };
            let stems = StemSet::of(names.clone().map(|at| &*source.name(at).term.key));
            self.concepts.push(IndexedConcept { names, terms, rate, stems });
        }
        self.names.shrink_to_fit();
    }

    fn find_centroids(&mut self) {
        let named = (0..).map(ConceptId).zip(&self.concepts).filter(|(_, concept)| concept.terms > 0);
        let mut common: Vec<_> = named.collect();
        common.sort_by(|(_, a), (_, b)| b.popularity().total_cmp(&a.popularity()).then(b.terms.cmp(&a.terms)));
        common.truncate(MAX_COMMON_CONCEPTS);
        self.centroids = fill_rows(common.len(), self.vectors.dimensions(), |at, centroid| {
            let (id, concept) = common[at];
            let (vectors, first) = self.vectors.of(id);
            (first..first + concept.names.len()).for_each(|name| vectors.add_to(name, centroid));
            normalise(centroid);
        });
        self.common = common.into_iter().map(|(id, _)| id).collect();
    }

    pub fn concept(&self, id: ConceptId) -> &IndexedConcept {
        &self.concepts[id.0 as usize]
    }

    pub fn paraphrases(&self) -> &Vocabulary {
        &self.paraphrases
    }

    /// For each query, the `count` nearest among the `searched` commonest concepts.
    pub(super) fn nearest_concepts(
        &self,
        queries: ArrayView2<f32>,
        searched: usize,
        count: usize,
    ) -> Vec<Vec<ConceptId>> {
        let centroids = self.centroids.slice(s![..searched.min(self.common.len()), ..]);
        let concepts = |nearest: Vec<(f32, usize)>| nearest.into_iter().map(|(_, place)| self.common[place]).collect();
        nearest_rows(centroids, queries, count).into_iter().map(concepts).collect()
    }
}

impl<'a> Source<'a> {
    fn name(self, at: u32) -> Name<'a> {
        match self.index.names[at as usize] {
            StoredName::Term(id) => Name { term: self.vocabulary.term(id), is_paraphrase: false },
            StoredName::Paraphrase(id) => Name { term: self.index.paraphrases.term(id), is_paraphrase: true },
        }
    }

    /// One of each family, with the plainest term first.
    pub fn names_of(self, concept: ConceptId) -> impl Iterator<Item = Name<'a>> {
        self.index.concept(concept).names.clone().map(move |at| self.name(at))
    }

    /// The concept of a name, if it may be offered.
    pub(super) fn concept_of(self, name: Name) -> Option<ConceptId> {
        let own = name.term.concept?;
        let concept = if name.is_paraphrase { self.index.paraphrased[own.0 as usize]? } else { own };
        (self.index.concept(concept).terms > 0).then_some(concept)
    }

    /// The terms and paraphrases of a family, each with its concept.
    pub fn named(self, family: Family) -> impl Iterator<Item = (ConceptId, Name<'a>)> {
        let terms = self.vocabulary.family(family).map(|term| Name { term, is_paraphrase: false });
        let paraphrases = self.index.paraphrases.family(family).map(|term| Name { term, is_paraphrase: true });
        terms.chain(paraphrases).filter_map(move |name| Some((self.concept_of(name)?, name)))
    }

    /// The distinct concepts that a term key means exactly.
    pub fn senses(self, key: &str) -> SmallVec<[ConceptId; 4]> {
        let is_exact = |name: Name| *name.term.key == *key && name.term.relation == Relation::Exact;
        let named = self.named(Family::of_key(key)).filter(|&(_, name)| is_exact(name));
        let mut senses: SmallVec<[_; 4]> = named.map(|(concept, _)| concept).collect();
        senses.sort_unstable();
        senses.dedup();
        senses
    }

    pub(super) fn nearness(self, concept: ConceptId, phrase: &Probe) -> Nearness<'a> {
        let indexed = self.index.concept(concept);
        let mut nearest = [(f32::MIN, 0); 4];
        let mut nearest_term = nearest[0];
        let mut total = 0.0;
        let (vectors, first) = self.index.vectors.of(concept);
        for (at, vector) in indexed.names.clone().zip(first..) {
            let cosine = vectors.cosine(vector, phrase);
            total += cosine;
            if at < indexed.names.start + indexed.terms && cosine > nearest_term.0 {
                nearest_term = (cosine, at);
            }
            if let Some(place) = nearest.iter().position(|&(other, _)| cosine > other) {
                nearest[place..].rotate_right(1);
                nearest[place] = (cosine, at);
            }
        }
        Nearness {
            names: nearest.iter().take(indexed.names.len()).map(|&(cosine, at)| (cosine, self.name(at))).collect(),
            term: (nearest_term.0, self.name(nearest_term.1).term),
            mean: total / indexed.names.len() as f32,
        }
    }
}
