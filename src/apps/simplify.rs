//! Explains a text's jargon, or replaces it. A wrong word in health text does harm, so in doubt nothing changes.

use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::dictionary::Found;
use super::replace::{capitalised, in_case_of, in_number, is_plural};
use super::{Index, Unit, glossary};
use crate::text::{self, inflect};
use crate::vocabulary::{Concept, SemanticGroup};

/// A term's explanation is looked for within so many bytes of it.
const NEARBY: usize = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SimplifyStyle)]
pub enum Style {
    /// Lay words take a term's place, where the meaning and the grammar survive.
    #[default]
    Replace,
    /// A term stays, and is explained in brackets where it first occurs.
    Gloss,
}

#[derive(Serialize, ToSchema)]
pub struct Replacement<'a> {
    /// Where the original lies in the text that was sent.
    pub start: usize,
    pub end: usize,
    pub original: &'a str,
    /// What stands in its place in the new text.
    pub replacement: String,
    /// With the style `gloss`, the explanation alone, as for a tooltip.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub gloss: Option<String>,
    /// Null for jargon that is no term of the vocabulary.
    pub cui: Option<&'a str>,
}

#[derive(Serialize, ToSchema)]
pub struct Simplified<'a> {
    pub text: String,
    /// Where `a` had to become `an`, or the reverse, the article is part of the replacement.
    pub replacements: Vec<Replacement<'a>>,
}

/// A piece of jargon with its lay words.
struct Hard<'a> {
    span: Range<usize>,
    lay: &'a str,
    replaces: bool,
    /// Whether it is written in a way that the lay words must not copy.
    is_abbreviation: bool,
    is_plural: bool,
    /// Whether the lay words are a concept's name, which may be in either number.
    is_name: bool,
    /// Whether curators chose them.
    is_curated: bool,
}

/// A text, with the vocabulary's terms in it.
struct Passage<'a> {
    index: &'a Index,
    text: &'a str,
    terms: Vec<Found<'a>>,
}

fn is_part_of_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '\'' | '’')
}

impl<'a> Passage<'a> {
    /// The terms that share some bytes with a span.
    fn terms_across(&self, span: &Range<usize>) -> &[Found<'a>] {
        let first = self.terms.partition_point(|term| term.span.end <= span.start);
        let end = self.terms.partition_point(|term| term.span.start < span.end);
        &self.terms[first..end.max(first)]
    }

    fn concept(&self, span: &Range<usize>) -> Option<&'a Concept> {
        let term = self.terms_across(span).iter().find(|term| term.span == *span)?;
        let usage = self.index.usage();
        let likeliest =
            term.rows.iter().map(|row| row.concept).max_by(|&a, &b| usage.prior(a).total_cmp(&usage.prior(b)));
        Some(self.index.vocabulary.concept(likeliest?))
    }

    /// The vocabulary's lay name for a term of one sense.
    fn lay_name(&self, term: &Found) -> Option<Hard<'a>> {
        let [(concept, row)] = self.index.senses(term)[..] else { return None };
        let lay = self.index.lay_name(concept, row)?;
        let touches = |other: &Found| other.span.end + 1 == term.span.start || term.span.end + 1 == other.span.start;
        let around = term.span.start.saturating_sub(2)..term.span.end + 2;
        // A term that runs into another may be part of a name that the vocabulary lacks.
        let replaces = !self.terms_across(&around).iter().any(touches);
        Some(Hard {
            span: term.span.clone(),
            lay,
            replaces,
            is_abbreviation: false,
            is_plural: false,
            is_name: true,
            is_curated: concept.is_renamed,
        })
    }

    /// The jargon in order: the glossary's, but where the vocabulary has a lay name for the same words or for more.
    fn jargon(&self, style: Style) -> Vec<Hard<'a>> {
        let glossed = glossary::find(self.text).into_iter().map(|found| Hard {
            span: found.span,
            lay: found.gloss,
            replaces: found.replaces,
            is_abbreviation: found.is_abbreviation,
            is_plural: found.is_plural,
            is_name: false,
            is_curated: false,
        });
        let named = self.terms.iter().filter_map(|term| self.lay_name(term));
        // Of two for the same words, the first stays. A gloss says more, and a name fits a sentence better.
        let mut all: Vec<Hard> = match style {
            Style::Gloss => glossed.chain(named).collect(),
            Style::Replace => named.chain(glossed).collect(),
        };
        all.sort_by_key(|hard| (hard.span.start, std::cmp::Reverse(hard.span.end), !hard.is_curated));
        all.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        all
    }

    /// The whole of the name or the compound that some words are in.
    fn whole_name(&self, span: &Range<usize>) -> Range<usize> {
        let mut whole = span.clone();
        for term in self.terms_across(span) {
            // A finding or a drug is one name. `left ventricle size` is only words that often meet.
            if term.rows.iter().any(|row| self.index.group(row.concept) != Some(SemanticGroup::Other)) {
                whole = whole.start.min(term.span.start)..whole.end.max(term.span.end);
            }
        }
        let start = self.text[..whole.start].trim_end_matches(is_part_of_word).len();
        let after = &self.text[whole.end..];
        let tail =
            after[..after.len() - after.trim_start_matches(is_part_of_word).len()].trim_end_matches(['-', '\'', '’']);
        let head = self.text[start..whole.start].trim_start_matches(['-', '\'', '’']);
        whole.start - head.len()..whole.end + tail.len()
    }

    /// Whether the text explains it already: `melena (dark stool)`, `heart attack (myocardial infarction)`.
    fn is_explained(&self, hard: &Hard, whole: &Range<usize>) -> bool {
        let before = self.text[..whole.start].trim_end();
        let after = self.text[whole.end..].trim_start();
        let bracketed = after.strip_prefix('(').and_then(|rest| rest.split_once(')')).map(|(inside, _)| inside);
        // A value or an abbreviation in brackets explains nothing.
        let is_prose =
            |inside: &str| !inside.contains(|c: char| c.is_numeric() || c.is_uppercase()) && inside.len() > 3;
        let is_defined = [", meaning ", ", which means ", "means ", ", also called ", ", also known as "];
        let is_named = ["called", "known as", "termed"].iter().any(|cue| before.ends_with(cue));
        let is_aside = before.ends_with('(') && after.starts_with(')');
        let start = self.text.floor_char_boundary(whole.start.saturating_sub(NEARBY + hard.lay.len()));
        let end = self.text.ceil_char_boundary(whole.end + NEARBY + hard.lay.len());
        let has_lay_words = [&self.text[start..whole.start], &self.text[whole.end..end]].iter().any(|side| {
            let spaced = |words: &str| format!(" {} ", text::join_words(text::words(words)));
            spaced(side).contains(&spaced(hard.lay))
        });
        bracketed.is_some_and(is_prose)
            || is_defined.iter().any(|cue| after.starts_with(cue))
            || is_named
            || is_aside
            || has_lay_words
    }

    /// Whether it is in a name such as `Dr. Foley`, or `Mercy Oncology Center`.
    fn is_proper_name(&self, span: &Range<usize>) -> bool {
        let before = self.text[..span.start].trim_end_matches([' ', '.']);
        let has_title = ["Dr", "Mr", "Mrs", "Ms", "Prof"].iter().any(|title| before.rsplit(' ').next() == Some(title));
        let is_place = [" Center", " Centre", " Clinic", " Hospital", " Associates"]
            .iter()
            .any(|place| self.text[span.end..].starts_with(place));
        has_title || is_place
    }

    fn starts_sentence(&self, at: usize) -> bool {
        let before = self.text[..at].trim_end_matches([' ', '"', '“', '(', '-', '*']);
        before.chars().next_back().is_none_or(|last| ".!?:\n".contains(last))
    }

    fn replacement(&self, span: Range<usize>, replacement: String, gloss: Option<String>) -> Replacement<'a> {
        let cui = self.concept(&span).map(|concept| &*concept.cui);
        Replacement { start: span.start, end: span.end, original: &self.text[span], replacement, gloss, cui }
    }

    /// The lay words in a term's place, with the article that they need.
    fn replace(&self, hard: &Hard, copied: usize) -> Option<Replacement<'a>> {
        let original = &self.text[hard.span.clone()];
        let is_free = self.whole_name(&hard.span) == hard.span && !original.contains(['\'', '’', '<', '&']);
        if !hard.replaces || !is_free || self.is_explained(hard, &hard.span) || hard.is_abbreviation && hard.is_plural {
            return None;
        }
        let starts_sentence = self.starts_sentence(hard.span.start);
        let words = match hard.is_abbreviation {
            true if starts_sentence => capitalised(hard.lay),
            true => hard.lay.to_owned(),
            false if hard.is_plural => in_case_of(&in_number(hard.lay, true)?, original, starts_sentence),
            false if hard.is_name => in_case_of(&in_number(hard.lay, is_plural(original))?, original, starts_sentence),
            false => in_case_of(hard.lay, original, starts_sentence),
        };
        let mut replacement = self.replacement(hard.span.clone(), words, None);
        let before = self.text[copied..hard.span.start].strip_suffix(' ').unwrap_or_default();
        let article = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        if let Some(fitting) = inflect::refit_article(article, &replacement.replacement) {
            replacement.start -= article.len() + 1;
            replacement.original = &self.text[replacement.start..replacement.end];
            replacement.replacement = format!("{fitting} {}", replacement.replacement);
        }
        Some(replacement)
    }

    fn replacements(&self) -> Vec<Replacement<'a>> {
        let mut all = Vec::<Replacement>::new();
        for hard in self.jargon(Style::Replace).iter().filter(|hard| !self.is_proper_name(&hard.span)) {
            all.extend(self.replace(hard, all.last().map_or(0, |last| last.end)));
        }
        all
    }

    /// A name is never broken up. Its hard words are explained after it: `renal cyst (renal: kidney; cyst: …)`.
    fn glosses(&self) -> Vec<Replacement<'a>> {
        let mut names = Vec::<(Range<usize>, Vec<Hard>)>::new();
        let mut explained = HashSet::default();
        for hard in self.jargon(Style::Gloss) {
            let whole = self.whole_name(&hard.span);
            let is_new = !self.is_proper_name(&hard.span) && explained.insert((hard.lay, hard.is_abbreviation));
            if !is_new || self.is_explained(&hard, &whole) {
                continue;
            }
            match names.last_mut().filter(|(name, _)| whole.start < name.end) {
                Some((name, parts)) => {
                    name.end = name.end.max(whole.end);
                    parts.push(hard);
                }
                None => names.push((whole, vec![hard])),
            }
        }
        let explain = |(name, parts): (Range<usize>, Vec<Hard>)| {
            // After `multiple pulmonary nodules`, the gloss of the last words is plain without them.
            let is_plain = |part: &Hard| {
                let starts_a_word = part.span.start == name.start || self.text[..part.span.start].ends_with(' ');
                parts.len() == 1 && part.span.end == name.end && starts_a_word
            };
            let labelled = |part: &Hard| {
                let plural = (part.is_plural && part.replaces).then(|| in_number(part.lay, true)).flatten();
                let lay = plural.unwrap_or_else(|| part.lay.to_owned());
                if is_plain(part) { lay } else { format!("{}: {lay}", &self.text[part.span.clone()]) }
            };
            let gloss = parts.iter().map(labelled).collect::<Vec<_>>().join("; ");
            self.replacement(name.clone(), format!("{} ({gloss})", &self.text[name]), Some(gloss))
        };
        names.into_iter().map(explain).collect()
    }
}

impl Index {
    pub fn simplify<'a>(&'a self, text: &'a str, style: Style, unit: Unit) -> Simplified<'a> {
        let passage = Passage { index: self, text, terms: self.find(text) };
        let mut replacements = match style {
            Style::Replace => passage.replacements(),
            Style::Gloss => passage.glosses(),
        };
        let mut offsets = unit.spans(text);
        let mut simplified = String::with_capacity(text.len());
        let mut copied = 0;
        for change in &mut replacements {
            simplified.extend([&text[copied..change.start], &change.replacement]);
            copied = change.end;
            (change.start, change.end) = offsets(change.start..change.end);
        }
        simplified += &text[copied..];
        Simplified { text: simplified, replacements }
    }
}
