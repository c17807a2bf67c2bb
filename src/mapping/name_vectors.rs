//! The vectors of each concept's names. Versions of one vocabulary differ in few names, so they share the rest.

use std::sync::Arc;

use super::index::{Name, Source};
use crate::ml::ByteVectors;
use crate::ml::encoder::{Encoder, Wording};
use crate::progress::Progress;
use crate::vocabulary::ConceptId;

/// Where a concept's first vector is. The others follow it.
#[derive(Clone, Copy)]
enum Place {
    Shared(u32),
    Own(u32),
}

#[derive(Default)]
pub struct NameVectors {
    shared: Arc<ByteVectors>,
    own: ByteVectors,
    /// By concept.
    places: Vec<Place>,
}

/// Where another version keeps a concept's vectors for all to use, if it has just the same names for it.
fn place_in(sibling: Source, source: Source, concept: ConceptId) -> Option<Place> {
    let there = sibling.vocabulary.find_concept(&source.vocabulary.concept(concept).cui)?;
    let place = sibling.index.vectors.places[there.0 as usize];
    let has_same_names = sibling.names_of(there).map(text).eq(source.names_of(concept).map(text));
    (has_same_names && matches!(place, Place::Shared(_))).then_some(place)
}

fn text(name: Name<'_>) -> &str {
    &name.term.text
}

impl NameVectors {
    /// `sibling` is another version, indexed with the same encoder.
    pub fn new(
        source: Source,
        sibling: Option<Source>,
        encoder: &Encoder,
        progress: &Progress,
    ) -> anyhow::Result<NameVectors> {
        let concepts = (0..source.vocabulary.concepts().len() as u32).map(ConceptId);
        let found: Vec<_> = concepts.clone().map(|concept| place_in(sibling?, source, concept)).collect();
        // A table of which little is used would be kept alive for nothing.
        let lender = sibling.filter(|_| 2 * found.iter().flatten().count() > found.len());
        let new_place = if lender.is_some() { Place::Own } else { Place::Shared };
        let (mut wordings, mut places) = (Vec::<Wording>::new(), Vec::with_capacity(found.len()));
        for (concept, found) in concepts.zip(found) {
            places.push(lender.and(found).unwrap_or_else(|| {
                let place = new_place(wordings.len() as u32);
                wordings.extend(source.names_of(concept).map(|name| name.term.wording()));
                place
            }));
        }
        let encoded = encoder.encode_and_keep(&wordings, progress)?;
        Ok(match lender {
            Some(lender) => NameVectors { shared: lender.index.vectors.shared.clone(), own: encoded, places },
            None => NameVectors { shared: Arc::new(encoded), own: ByteVectors::default(), places },
        })
    }

    pub fn dimensions(&self) -> usize {
        self.shared.dimensions()
    }

    /// The table that has a concept's vectors, and the place of the first.
    #[inline]
    pub fn of(&self, concept: ConceptId) -> (&ByteVectors, usize) {
        match self.places[concept.0 as usize] {
            Place::Shared(first) => (&self.shared, first as usize),
            Place::Own(first) => (&self.own, first as usize),
        }
    }
}

#[test]
fn a_version_shares_the_vectors_of_unchanged_concepts_and_maps_as_it_would_alone() {
    use super::{ConceptIndex, Mapper};
    use crate::vocabulary::{Entry, Record, Vocabulary};

    let version = |terms: &[(&str, &str)]| -> Vocabulary {
        let entry = |&(cui, term): &(&str, &str)| Entry { cui: cui.into(), term: term.into(), ..Entry::default() };
        terms.iter().map(entry).map(Record::Entry).collect()
    };
    let kept = [("X2", "sore knee"), ("X3", "dry cough"), ("X4", "itchy skin")];
    let earlier = version(&[&[("X1", "headache")], &kept[..]].concat());
    let later = version(&[&[("X0", "nausea"), ("X1", "headache"), ("X1", "head pain")], &kept[..]].concat());
    let sibling = ConceptIndex::builtin(&earlier, None);
    let sharing = ConceptIndex::builtin(&later, Some(Source { vocabulary: &earlier, index: &sibling }));
    assert!(Arc::ptr_eq(&sharing.vectors.shared, &sibling.vectors.shared));
    let [with_sibling, alone] = [sharing, ConceptIndex::builtin(&later, None)].map(|index| {
        let mapper = Mapper::new(Source { vocabulary: &later, index: &index });
        let phrases = ["painful knees", "pain in my head", "nauseous", "coughing"];
        serde_json::to_string(&mapper.map(&phrases, 5, &Progress::default()).unwrap()).unwrap()
    });
    assert!(with_sibling == alone && alone.contains("X2"), "{with_sibling}");
}
