//! How much one corpus talks about each concept, and what that says of a phrase's meaning there.

use ndarray::Array2;

use crate::discovery::mining::{PhraseId, PhraseTable};
use crate::mapping::{Candidate, Listing, Source, is_abbreviation};
use crate::ml::algebra::{dot, row};
use crate::vocabulary::ConceptId;

const MILLION: f32 = 1e6;
/// The shipped popularity counts as this many words of the corpus, so any real corpus soon outweighs it.
const SHIPPED_WORDS: f32 = 10_000.0;
/// Log-odds for each unit of likeness, beyond the usual, between a phrase's contexts and those of a concept's name.
const LIKENESS_WEIGHT: f32 = 1.5;
/// Among an abbreviation's senses, nothing else tells as much.
const ABBREVIATION_LIKENESS_WEIGHT: f32 = 4.0;
const USUAL_LIKENESS: f32 = 0.35;
/// From this likeness on, a name in the corpus bears out that an abbreviation stands for it.
const ATTESTING_LIKENESS: f32 = 0.3;

#[derive(Clone, Default)]
struct ConceptUsage {
    documents: f32,
    /// The two most used phrases that name it. One may be the very phrase that is being mapped.
    commonest: [Option<PhraseId>; 2],
}

pub struct CorpusUsage<'a> {
    table: &'a PhraseTable,
    source: Source<'a>,
    concepts: Vec<ConceptUsage>,
    words: f32,
}

/// The concepts that a phrase's uses count for, and how many documents each gets.
fn shares(table: &PhraseTable, source: Source, id: PhraseId) -> impl Iterator<Item = (ConceptId, f32)> + use<> {
    let mut senses = source.senses(&table[id].key);
    // An ambiguous abbreviation would vouch for each of its senses, the wrong ones too.
    if senses.len() > 1 && is_abbreviation(&table[id].key) {
        senses.clear();
    }
    let share = table[id].evidence.documents as f32 / senses.len() as f32;
    senses.into_iter().map(move |concept| (concept, share))
}

impl<'a> CorpusUsage<'a> {
    pub fn count(table: &'a PhraseTable, source: Source<'a>) -> CorpusUsage<'a> {
        let mut concepts = vec![ConceptUsage::default(); source.vocabulary.concepts().len()];
        let documents = |phrase: Option<PhraseId>| phrase.map_or(0, |id| table[id].evidence.documents);
        for id in table.ids() {
            for (concept, share) in shares(table, source, id) {
                let usage = &mut concepts[concept.0 as usize];
                usage.documents += share;
                if let Some(place) = usage.commonest.iter().position(|&other| documents(Some(id)) > documents(other)) {
                    usage.commonest[place..].rotate_right(1);
                    usage.commonest[place] = Some(id);
                }
            }
        }
        let words = table.word_total() as f32;
        CorpusUsage { table, source, concepts, words }
    }

    /// Posts that name a concept, for every million words.
    pub fn rate(&self, concept: ConceptId) -> f32 {
        self.concepts[concept.0 as usize].documents * MILLION / self.words.max(1.0)
    }

    /// Tells a phrase's candidates what the corpus makes of them. `vectors` are the phrases' corpus vectors.
    pub fn inform(&self, id: PhraseId, vectors: &Array2<f32>, candidates: &mut [Candidate]) {
        let own_shares: Vec<_> = shares(self.table, self.source, id).collect();
        for candidate in candidates.iter_mut().filter(|one| std::ptr::eq(one.vocabulary, self.source.vocabulary)) {
            let usage = &self.concepts[candidate.id.0 as usize];
            // A phrase is no evidence for its own meaning.
            let own = own_shares.iter().find(|(concept, _)| *concept == candidate.id).map_or(0.0, |&(_, share)| share);
            let documents = (usage.documents - own).max(0.0);
            let shipped_documents = candidate.popularity * SHIPPED_WORDS / MILLION;
            let rate = (documents + shipped_documents) * MILLION / (self.words + SHIPPED_WORDS);
            candidate.features.rate = candidate.features.rate.max(rate);

            let other_name = usage.commonest.into_iter().flatten().find(|&other| other != id);
            let likeness = other_name.map(|other| dot(row(vectors, id), row(vectors, other)));
            if candidate.listing.is_some_and(Listing::is_abbreviation) {
                candidate.popularity = rate;
                candidate.is_attested |= likeness.is_some_and(|likeness| likeness >= ATTESTING_LIKENESS);
                candidate.evidence +=
                    likeness.map_or(0.0, |likeness| ABBREVIATION_LIKENESS_WEIGHT * (likeness - USUAL_LIKENESS));
            } else {
                candidate.popularity = (candidate.popularity + rate) / 2.0;
                candidate.evidence += likeness.map_or(0.0, |likeness| LIKENESS_WEIGHT * (likeness - USUAL_LIKENESS));
            }
        }
    }
}
