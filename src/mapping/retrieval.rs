//! Finds the concepts that are worth a closer look for one reading: by meaning, by spelling, and as part of it.

use smallvec::SmallVec;

use super::index::{Name, Source};
use super::query::Reading;
use crate::text::{Family, FamilyWord, is_stop_word};
use crate::vocabulary::{ConceptId, Effort, Hit, Relation, Vocabulary};

/// How far a search goes.
#[derive(Clone, Copy)]
pub struct Depth {
    /// How many of the commonest concepts are compared by meaning, and how many of those are kept.
    pub(super) compared_by_meaning: usize,
    pub(super) kept_by_meaning: usize,
    spelling: Effort,
    kept_by_spelling: usize,
    /// Whether there is time for an encoder that is not the built-in one.
    pub(super) allows_slow_encoder: bool,
}

impl Depth {
    /// For every phrase of a corpus.
    pub const QUICK: Depth = Depth {
        compared_by_meaning: 3000,
        kept_by_meaning: 3,
        spelling: Effort::QUICK,
        kept_by_spelling: 3,
        allows_slow_encoder: false,
    };
    /// For the phrases that a person will read.
    pub const THOROUGH: Depth = Depth {
        compared_by_meaning: usize::MAX,
        kept_by_meaning: 16,
        spelling: Effort::THOROUGH,
        kept_by_spelling: 12,
        allows_slow_encoder: true,
    };
}

/// Longer names than this are not sought inside a phrase.
const MAX_PART_WORDS: usize = 5;

/// A concept, and the names that led to it.
pub struct Lead<'a> {
    pub concept: ConceptId,
    /// Its name with just the reading's words.
    pub listed: Option<Name<'a>>,
    /// Its longest name that is part of the reading.
    pub contained: Option<Name<'a>>,
    /// Its name that is spelled most like the reading, and how alike they are.
    pub spelled: Option<(f32, Name<'a>)>,
}

#[derive(Default)]
struct Leads<'a>(Vec<Lead<'a>>);

impl<'a> Leads<'a> {
    fn to(&mut self, concept: ConceptId) -> &mut Lead<'a> {
        let place = self.0.iter().position(|lead| lead.concept == concept).unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push(Lead { concept, listed: None, contained: None, spelled: None });
        }
        &mut self.0[place]
    }

    fn add_listed(&mut self, source: Source<'a>, key: &str) {
        let mut names: SmallVec<[_; 8]> = source.named(Family::of_key(key)).collect();
        // Curators' terms first, and references' last. Of two paraphrases, the one that claims less.
        names.sort_by_key(|&(_, Name { term, is_paraphrase })| {
            (!term.is_local, *term.key != *key, term.is_attached, is_paraphrase, term.relation == Relation::Exact)
        });
        for (concept, name) in names {
            self.to(concept).listed.get_or_insert(name);
        }
    }

    fn add_contained(&mut self, source: Source<'a>, key: &str) {
        let bases: SmallVec<[&str; 8]> = key.split(' ').collect();
        let words: SmallVec<[FamilyWord; 8]> = bases.iter().map(|base| FamilyWord::new(base)).collect();
        for length in (1..bases.len().min(MAX_PART_WORDS + 1)).rev() {
            for (part, words) in bases.windows(length).zip(words.windows(length)) {
                if is_stop_word(part[0]) && length == 1 {
                    continue;
                }
                for (concept, name) in source.named(Family::of_words(words.iter().copied())) {
                    self.to(concept).contained.get_or_insert(name);
                }
            }
        }
    }

    fn add_spelled(&mut self, source: Source<'a>, names: &'a Vocabulary, hits: &[Hit]) {
        let is_paraphrase = !std::ptr::eq(names, source.vocabulary);
        for hit in hits {
            for name in names.named(hit.name).map(|term| Name { term, is_paraphrase }) {
                let Some(concept) = source.concept_of(name) else { continue };
                let spelled = &mut self.to(concept).spelled;
                if spelled.is_none_or(|(similarity, _)| hit.similarity > similarity) {
                    *spelled = Some((hit.similarity, name));
                }
            }
        }
    }
}

/// `by_meaning` is None where no encoder is used. `known_hits` spare the search of the vocabulary by spelling.
pub fn leads<'a>(
    source: Source<'a>,
    reading: &Reading,
    by_meaning: Option<&[ConceptId]>,
    known_hits: Option<&[Hit]>,
    depth: Depth,
) -> Vec<Lead<'a>> {
    let search = |names: &Vocabulary| names.spelling().search(&reading.key, depth.spelling, depth.kept_by_spelling);
    let mut leads = Leads::default();
    leads.add_listed(source, &reading.key);
    leads.add_contained(source, &reading.key);
    match known_hits {
        Some(hits) => leads.add_spelled(source, source.vocabulary, &hits[..hits.len().min(depth.kept_by_spelling)]),
        None => leads.add_spelled(source, source.vocabulary, &search(source.vocabulary)),
    }
    match by_meaning {
        Some(concepts) => concepts.iter().for_each(|&concept| _ = leads.to(concept)),
        // The encoder reads letters too, so only without it are the paraphrases searched by spelling.
        None => leads.add_spelled(source, source.index.paraphrases(), &search(source.index.paraphrases())),
    }
    leads.0
}
