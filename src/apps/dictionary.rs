//! Finds a vocabulary's terms in a text. It reads words as mining does, and then weeds out the CHV's noise.

use std::ops::Range;

use smallvec::SmallVec;

use super::Index;
use super::matcher::{Condition, Matcher, Pattern, marks};
use super::recent::VALUE_BITS;
use crate::text::lexicon::{Lexicon, WordForm};
use crate::text::{self, Gap, Token};
use crate::vocabulary::{Concept, Term};

const MAX_TOKENS: usize = 64;
/// Tokens are matched about this many at a time, so that they do not push the matcher out of the CPU's cache.
const BATCH: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// Also the terms that lie inside longer ones.
    pub overlaps: bool,
    /// Also everyday words, and acronyms in any case.
    pub everything: bool,
}

/// A match, in bytes, with a row for each of its concepts.
pub struct Found<'a> {
    pub span: Range<usize>,
    pub rows: SmallVec<[&'a Pattern; 2]>,
}

/// Whether a word is a row's, apart from a plural. `left` is no use of `leaves`, though they share a base.
fn is_same_noun(typed: &str, listed: &str) -> bool {
    let is_noun = |word: &str| {
        word == text::base_form(word)
            || Lexicon::shipped().get(word).is_none_or(|form| form.classes & (WordForm::NOUN | WordForm::NAME) != 0)
    };
    typed == listed || is_noun(typed) && is_noun(listed)
}

/// Whether the `a` at an end of a span is the article, where the term has the letter: `hepatitis a year ago` is not
/// `hepatitis A`, and `take a vitamin` is not the CHV's reordered `a vitamin`.
#[inline]
fn has_article_for_letter(text: &str, sentence: &[Token], span: Range<usize>) -> bool {
    let word = |at: usize| sentence.get(at).map_or("", |token| token.text(text));
    let last = span.end - 1;
    let is_article = |a| !text::is_letter_a(word(last - 1), a, word(span.end)) && sentence[last].gap != Gap::Hyphen;
    span.len() > 1
        && (matches!(word(last), a @ ("a" | "A") if is_article(a))
            || matches!(word(span.start), "a" | "A") && text::takes_letter(word(span.start + 1)))
}

impl Index {
    pub(super) fn matcher(&self) -> &Matcher {
        self.matcher.get_or_init(|| Matcher::new(self))
    }

    /// The places of those rows of one key that some tokens are a use of, one for each concept.
    fn choose(
        &self,
        rows: &[Pattern],
        text: &str,
        sentence: &[Token],
        span: Range<usize>,
        everything: bool,
    ) -> SmallVec<[usize; 4]> {
        let matcher = self.matcher();
        let typed: SmallVec<[_; 4]> =
            sentence[span.clone()].iter().filter(|token| token.is_wordlike()).map(|token| token.folded(text)).collect();
        let used_marks = if typed.len() < span.len() { marks(text, &sentence[span.clone()]) } else { String::new() };
        let is_exact = |row: &&Pattern| matcher.spelling(row).split(' ').eq(typed.iter().map(|word| &**word));
        let is_inflection = |row: &&Pattern| {
            everything
                || matcher.spelling(row).split(' ').zip(&typed).all(|(listed, typed)| is_same_noun(typed, listed))
        };
        let is_acronym = || {
            let is_shouted = |at: usize| {
                sentence.get(at).is_some_and(|token| {
                    token.end - token.start > 1
                        && token.kind == text::TokenKind::Word
                        && text::is_acronym(token.text(text))
                })
            };
            let is_word = Lexicon::shipped().get(&typed[0]).is_some() || text::is_stop_word(&typed[0]);
            text::is_acronym(sentence[span.start].text(text))
                && !(is_word && (is_shouted(span.start.wrapping_sub(1)) || is_shouted(span.end)))
        };
        // The rows that are spelled as the text speak for it, even when they call it noise, unless it is just the
        // plural of a term.
        let is_plural_of_term = |row: &Pattern| {
            row.condition == Condition::Always && typed[0].strip_suffix('s') == Some(matcher.spelling(row))
        };
        let has_exact = rows
            .iter()
            .filter(is_exact)
            .any(|row| row.condition != Condition::Never || !rows.iter().any(is_plural_of_term));
        let has_acronym =
            rows.iter().filter(is_exact).any(|row| row.condition == Condition::InCapitals) && is_acronym();
        let is_noise = !has_exact
            && (typed.iter().all(|word| text::is_stop_word(word))
                || rows.iter().any(|row| row.condition == Condition::Never && !is_exact(&row)));
        let holds = |row: &&Pattern| match row.condition {
            _ if !used_marks.is_empty() && used_marks != matcher.marks(row) => false,
            _ if everything => true,
            Condition::Always => !is_noise,
            Condition::InCapitals => {
                has_acronym || !has_exact && typed[0].strip_suffix('s') == Some(matcher.spelling(row)) && is_acronym()
            }
            Condition::Never => false,
        };
        let fits = |row: &&Pattern| (if has_exact { is_exact(row) } else { is_inflection(row) }) && holds(row);
        let mut places: SmallVec<[usize; 4]> = (0..rows.len()).filter(|&place| fits(&&rows[place])).collect();
        places.dedup_by_key(|&mut place| rows[place].concept);
        places
    }

    /// The same rows. Unless the use is in capitals, no context can change them, so they are remembered.
    fn chosen(
        &self,
        node: u32,
        text: &str,
        sentence: &[Token],
        span: Range<usize>,
        everything: bool,
    ) -> SmallVec<[&Pattern; 2]> {
        let (matcher, first) = (self.matcher(), sentence[span.start]);
        let (rows, used) = (matcher.rows(node), &text[first.start..sentence[span.end - 1].end]);
        let choose = || self.choose(rows, text, sentence, span, everything).into_iter();
        if everything || rows.len() >= VALUE_BITS || text::is_acronym(first.text(text)) {
            return choose().map(|place| &rows[place]).collect();
        }
        let bits = matcher.recent_choices.get_or_find((node, used), || Some(choose().map(|place| 1 << place).sum()));
        let (mut bits, mut chosen) = (bits.unwrap_or(0), SmallVec::new());
        while bits != 0 {
            chosen.push(&rows[bits.trailing_zeros() as usize]);
            bits &= bits - 1;
        }
        chosen
    }

    /// Visits the matches in order. Without overlaps, the leftmost of the longest wins.
    pub(super) fn for_each_match<'a>(&'a self, text: &str, scope: Scope, mut visit: impl FnMut(Found<'a>)) {
        let mut batch = Vec::with_capacity((text.len() / 4).min(2 * BATCH));
        for token in text::tokenize(text) {
            if batch.len() >= BATCH && token.gap == Gap::Sentence {
                self.match_sentences(text, &batch, scope, &mut visit);
                batch.clear();
            }
            batch.push(token);
        }
        self.match_sentences(text, &batch, scope, &mut visit);
    }

    pub(super) fn match_sentences<'a>(
        &'a self,
        text: &str,
        tokens: &[Token],
        scope: Scope,
        visit: &mut impl FnMut(Found<'a>),
    ) {
        let matcher = self.matcher();
        // In a loop of their own, the words' loads from memory overlap.
        let word = |token: &Token| if token.is_wordlike() { matcher.word(token.standard_text(text)) } else { None };
        let all_words: SmallVec<[_; 64]> = tokens.iter().map(word).collect();
        let (mut coming, mut ends) = (&all_words[..], SmallVec::<[_; 8]>::new());
        for sentence in tokens.chunk_by(|_, next| next.gap != Gap::Sentence) {
            let words;
            (words, coming) = coming.split_at(sentence.len());
            let mut next = 0;
            while next < sentence.len() {
                let (start, mut reached) = (next, words[next]);
                next += 1;
                let mut end = next;
                while let Some(node) = reached {
                    if scope.everything || node.is_notable() {
                        ends.push((node.number, end));
                    }
                    let mut following = end..sentence.len().min(start + MAX_TOKENS);
                    let Some(at) = following.find(|&at| sentence[at].kind != text::TokenKind::Punctuation) else {
                        break;
                    };
                    (reached, end) = (words[at].and_then(|word| matcher.child(node, word)), at + 1);
                }
                while let Some((node, end)) = ends.pop() {
                    if has_article_for_letter(text, sentence, start..end) {
                        continue;
                    }
                    let rows = self.chosen(node, text, sentence, start..end, scope.everything);
                    if rows.is_empty() {
                        continue;
                    }
                    let mut span = sentence[start].start..sentence[end - 1].end;
                    let is_left_open = || text[span.clone()].rfind('(') > text[span.clone()].rfind(')');
                    span.end += usize::from(text[span.end..].starts_with(')') && is_left_open());
                    visit(Found { span, rows });
                    if !scope.overlaps {
                        next = end;
                        ends.clear();
                    }
                }
            }
        }
    }

    /// The longest matches, without the noise.
    pub(super) fn find(&self, text: &str) -> Vec<Found<'_>> {
        let mut all = Vec::new();
        self.for_each_match(text, Scope::default(), |found| all.push(found));
        all
    }

    fn sense(&self, row: &Pattern) -> (&Concept, &Term) {
        let term = self.vocabulary.term(row.term);
        (self.concept_of(term).expect("the matcher has only rows with a concept"), term)
    }

    pub(super) fn senses(&self, found: &Found) -> SmallVec<[(&Concept, &Term); 2]> {
        found.rows.iter().map(|row| self.sense(row)).collect()
    }
}
