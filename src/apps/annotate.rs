//! The answer of `annotate`: what a text means, or only the terms that it has.

use std::sync::OnceLock;

use serde::Serialize;
use serde_json::value::RawValue;
use smallvec::SmallVec;
use utoipa::ToSchema;

use super::dictionary::Scope;
use super::reading::{Method, Purpose};
use super::{Index, Meaning, Unit};
use crate::vocabulary::{ConceptId, SemanticGroup};

#[derive(Clone, Copy, Default)]
pub struct Selection<'a> {
    /// Also the terms that lie inside longer ones.
    pub overlaps: bool,
    /// Only the vocabulary's terms, as they are written.
    pub exact: bool,
    /// As `exact`, with everyday words, and acronyms in any case.
    pub everything: bool,
    /// If there are any, only these.
    pub groups: &'a [SemanticGroup],
}

impl Selection<'_> {
    pub const EXACT: Self = Selection { overlaps: false, exact: true, everything: false, groups: &[] };
}

#[derive(Serialize, ToSchema)]
pub struct Annotation<'a> {
    pub start: usize,
    pub end: usize,
    pub text: &'a str,
    /// The likeliest first. A later one may be broader: headache, after severe headache.
    #[schema(value_type = Vec<Meaning>)]
    pub concepts: SmallVec<[&'a WrittenMeaning; 2]>,
    /// Whether the text denies it, or says that it is over. This and the fields after it are absent with `exact`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub negated: Option<bool>,
    /// Whether it is said of somebody other than the writer.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub other_person: Option<bool>,
    /// The first concept's, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub group: Option<SemanticGroup>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub method: Option<Method>,
    /// A grade from 0 to 1 for the first concept, by how it was found. It is no measured probability.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub confidence: Option<f32>,
}

/// A [`Meaning`] that is kept as JSON, since writing it out is much of an answer's cost.
#[derive(Serialize)]
#[serde(transparent)]
pub struct WrittenMeaning {
    #[serde(skip)]
    pub cui: Box<str>,
    json: Box<RawValue>,
}

impl From<Meaning<'_>> for WrittenMeaning {
    fn from(meaning: Meaning) -> Self {
        let json = serde_json::value::to_raw_value(&meaning).expect("names can be written as JSON");
        WrittenMeaning { cui: meaning.cui.into(), json }
    }
}

impl Index {
    fn written(&self, concept: ConceptId) -> &WrittenMeaning {
        let all = self.written.get_or_init(|| self.vocabulary.concepts().iter().map(|_| OnceLock::new()).collect());
        all[concept.0 as usize].get_or_init(|| Box::new(self.meaning(self.vocabulary.concept(concept)).into()))
    }

    pub fn annotate<'a>(&'a self, text: &'a str, selection: Selection, unit: Unit) -> Vec<Annotation<'a>> {
        self.annotate_up_to(usize::MAX, text, selection, unit)
    }

    /// Only the first `most` matches.
    pub fn annotate_up_to<'a>(
        &'a self,
        most: usize,
        text: &'a str,
        selection: Selection,
        unit: Unit,
    ) -> Vec<Annotation<'a>> {
        let Selection { overlaps, exact, everything, groups } = selection;
        let is_wanted = |concept| groups.is_empty() || self.group(concept).is_some_and(|group| groups.contains(&group));
        let mut offsets = unit.spans(text);
        let mut bare = |span: std::ops::Range<usize>, concepts| {
            let (start, end) = offsets(span.clone());
            let text = &text[span];
            Annotation {
                start,
                end,
                text,
                concepts,
                negated: None,
                other_person: None,
                group: None,
                method: None,
                confidence: None,
            }
        };
        let mut annotations = Vec::with_capacity(text.len() / 32);
        if exact || everything {
            self.for_each_match(text, Scope { overlaps, everything }, |found| {
                let concepts = found.rows.iter().map(|row| row.concept);
                if annotations.len() < most && concepts.clone().any(is_wanted) {
                    annotations.push(bare(found.span, concepts.map(|concept| self.written(concept)).collect()));
                }
            });
            return annotations;
        }
        self.read(text, if overlaps { Purpose::ProseWithOverlaps } else { Purpose::Prose }, |found| {
            if annotations.len() < most && is_wanted(found.concepts[0]) {
                annotations.push(Annotation {
                    negated: Some(found.is_negated),
                    other_person: Some(found.is_other_person),
                    group: self.group(found.concepts[0]),
                    method: Some(found.method),
                    confidence: Some(found.confidence()),
                    ..bare(found.span, found.concepts.iter().map(|&concept| self.written(concept)).collect())
                });
            }
        });
        annotations
    }
}
