//! Sets a phrase beside a concept's name, word by word, and says what each has that the other lacks.

use std::sync::LazyLock;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::polarity::Polarity;
use super::stems::{MIN_STEM_BYTES, StemSet, stem};
use crate::ml::encoder::builtin::StaticEncoder;
use crate::text::{is_stop_word, term_key};

#[derive(Clone, Copy, Debug, PartialEq)]
enum WordClass {
    Content,
    /// It adds nothing to the concept: `sugar levels` is sugar, and `lyme` is Lyme disease.
    Filler,
    /// It narrows a concept without making it another: `severe`, `left`.
    Qualifier,
    /// It turns a concept into its absence, or into what comes before or after it.
    Reversing,
}

const FILLERS: &str = "feel feeling felt sensation sense level levels reading readings number result value issue problem \
    trouble symptom condition disease disorder syndrome illness state episode area region test testing exam med meds \
    medication medicine drug agent pill tablet product procedure surgery therapy treatment virus nos finding structure thing";
const QUALIFIERS: &str = "severe severely strict mild mildly moderate slight slightly extreme extremely intense terrible horrible \
    awful bad badly major minor serious excruciating unbearable debilitating massive morbid morbidly chronic acute constant \
    constantly persistent recurrent recurring frequent occasional intermittent ongoing sudden daily nightly temporary \
    permanent unexplained left right bilateral";
const REVERSING: &str = "no not non never without cant cannot can't dont don't wont won't couldnt couldn't didnt didn't \
    doesnt doesn't unable inability lack lacking loss lose losing absent absence zero gone barely hardly stop quit quitting \
    free anti pre post";
/// Glued to a word, these reverse it: `unstable`, `asymptomatic`, `premenopausal`.
const REVERSING_PREFIXES: [&str; 13] =
    ["un", "non", "in", "im", "ir", "a", "an", "ab", "dis", "de", "anti", "pre", "post"];
/// The importance of a word that the encoder has no row for. Such a word is rare, and so most likely the point.
const UNKNOWN_IMPORTANCE: f32 = 1.5;

static CLASSES: LazyLock<HashMap<String, WordClass>> = LazyLock::new(|| {
    let lists = [(FILLERS, WordClass::Filler), (QUALIFIERS, WordClass::Qualifier), (REVERSING, WordClass::Reversing)];
    let classed = |(words, class): (&'static str, _)| words.split_whitespace().map(move |word| (term_key(word), class));
    lists.into_iter().flat_map(classed).collect()
});

#[derive(Clone, Copy, Debug)]
struct Word<'a> {
    base: &'a str,
    stem: &'a str,
    /// The stem without an affix such as `hyper`.
    root: &'a str,
    class: WordClass,
    polarity: Polarity,
    importance: f32,
    is_function_word: bool,
}

impl<'a> Word<'a> {
    fn new(base: &'a str, is_last: bool) -> Word<'a> {
        // The last word of `vitamin a` is no article.
        let is_function_word = is_stop_word(base) && !(is_last && base.len() == 1);
        let unlisted = || if is_function_word { WordClass::Filler } else { WordClass::Content };
        let (polarity, root) = Polarity::of(base);
        Word {
            base,
            stem: stem(base),
            root: stem(root),
            class: CLASSES.get(base).copied().unwrap_or_else(unlisted),
            polarity,
            importance: StaticEncoder::shipped().importance(base).unwrap_or(UNKNOWN_IMPORTANCE),
            is_function_word,
        }
    }

    fn matches(&self, other: &Word) -> bool {
        self.stem == other.stem || self.base == other.stem || self.stem == other.base
    }

    /// Whether this is the other word with an affix that reverses it, or undoes it as `rehydrate` does `dehydrate`.
    fn reverses(&self, other: &Word) -> bool {
        let is_other = |rest: &str| rest.len() >= MIN_STEM_BYTES && stem(rest) == other.stem;
        let restored = self.stem.strip_prefix("re").filter(|rest| rest.len() >= MIN_STEM_BYTES);
        REVERSING_PREFIXES.iter().filter_map(|prefix| self.base.strip_prefix(prefix)).any(is_other)
            || restored.is_some_and(|rest| other.base.strip_prefix("de").is_some_and(|lost| lost.starts_with(rest)))
            || ["less", "lessness"].iter().filter_map(|suffix| self.base.strip_suffix(suffix)).any(is_other)
    }
}

/// The words of a term key, ready to be aligned.
pub struct AnalysedKey<'a> {
    words: SmallVec<[Word<'a>; 6]>,
    pub polarity: Polarity,
    /// Whether it has an odd number of reversing words. `cant stop coughing` has two, and denies nothing.
    pub is_reversed: bool,
}

/// The words of one side that the other lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leftover {
    pub content_words: u8,
    pub qualifiers: u8,
    reversing_words: u8,
    polarity: Polarity,
    /// Their share of the side's importance.
    pub share: f32,
    pub greatest_importance: f32,
    /// Whether one is the side's last word that counts, which in English is mostly its head.
    pub has_head: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Alignment {
    pub phrase: Leftover,
    pub name: Leftover,
    /// Whether the two say opposite things.
    pub is_opposed: bool,
}

/// A phrase's words that a concept never uses, as a diet never uses the `flour` of `gluten free flour`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Foreign {
    pub content_words: u8,
    pub has_filler: bool,
    pub has_last_word: bool,
}

impl<'a> AnalysedKey<'a> {
    pub fn new(key: &'a str) -> AnalysedKey<'a> {
        let mut bases = key.split(' ').peekable();
        let mut analysed = AnalysedKey { words: SmallVec::new(), polarity: Polarity::default(), is_reversed: false };
        while let Some(base) = bases.next() {
            let word = Word::new(base, bases.peek().is_none());
            analysed.polarity |= word.polarity;
            analysed.is_reversed ^= word.class == WordClass::Reversing;
            analysed.words.push(word);
        }
        analysed
    }

    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// The key without its qualifiers, if it has any.
    pub fn unqualified(&self) -> Option<String> {
        let kept = self.words.iter().filter(|word| word.class != WordClass::Qualifier);
        let kept: Vec<&str> = kept.map(|word| word.base).collect();
        (kept.len() < self.words.len()).then(|| kept.join(" "))
    }

    /// The words that none of a concept's names has.
    pub fn foreign_to(&self, stems: &StemSet) -> Foreign {
        let mut foreign = Foreign::default();
        for word in self.words.iter().filter(|word| !word.is_function_word) {
            let is_foreign = !stems.may_hold(word.stem);
            foreign.content_words += u8::from(is_foreign && word.class == WordClass::Content);
            foreign.has_filler |= is_foreign && word.class == WordClass::Filler;
            foreign.has_last_word = is_foreign;
        }
        foreign
    }

    fn lacked_by<'s>(&'s self, other: &'s AnalysedKey) -> impl Iterator<Item = &'s Word<'a>> + Clone {
        self.words.iter().filter(|word| !other.words.iter().any(|other| word.matches(other)))
    }

    fn leftover(&self, other: &AnalysedKey) -> Leftover {
        let total: f32 = self.words.iter().map(|word| word.importance).sum();
        let head = self.words.iter().rfind(|word| word.class != WordClass::Filler);
        let mut leftover = Leftover::default();
        for word in self.lacked_by(other) {
            let count = match word.class {
                WordClass::Content => &mut leftover.content_words,
                WordClass::Qualifier => &mut leftover.qualifiers,
                WordClass::Reversing => &mut leftover.reversing_words,
                WordClass::Filler => &mut 0,
            };
            *count = count.saturating_add(1);
            leftover.polarity |= word.polarity;
            leftover.share += word.importance / total;
            leftover.greatest_importance = leftover.greatest_importance.max(word.importance);
            leftover.has_head |= head.is_some_and(|head| std::ptr::eq(head, word));
        }
        leftover
    }

    pub fn align(&self, name: &AnalysedKey) -> Alignment {
        let (own, names) = (self.leftover(name), name.leftover(self));
        let is_same_subject = || {
            let subjects =
                self.words.iter().filter(|word| word.class != WordClass::Filler || word.base.starts_with("feel"));
            subjects.into_iter().any(|word| name.words.iter().any(|other| word.root == other.root))
        };
        let has_opposite_poles = !own.polarity.is_neutral() && own.polarity.opposes(names.polarity, is_same_subject());

        // Beside other differences, a reversing word may be part of another way to say the same: `no energy`, `tired`.
        let has_reversed_word = self
            .lacked_by(name)
            .any(|word| name.lacked_by(self).any(|other| word.reverses(other) || other.reverses(word)));
        let reversals = own.reversing_words as usize + names.reversing_words as usize + usize::from(has_reversed_word);
        let other_differences = (own.content_words as usize + names.content_words as usize)
            .saturating_sub(2 * usize::from(has_reversed_word));
        let is_reversed = reversals % 2 == 1 && other_differences == 0;
        Alignment { phrase: own, name: names, is_opposed: has_opposite_poles || is_reversed }
    }
}

impl Leftover {
    /// Whether it holds more than fillers.
    pub fn matters(self) -> bool {
        self.content_words > 0 || self.qualifiers > 0 || self.reversing_words > 0
    }
}

impl Alignment {
    /// Whether the name says all that the phrase does, and more: `painful erection` for `erection`.
    pub fn name_is_narrower(self) -> bool {
        // Two qualifiers may say the same, as `bad` and `severe` do. `mild acne` is still no `cystic acne`.
        let only_qualifies = self.phrase.content_words == 0 && self.phrase.reversing_words == 0;
        !self.phrase.matters() && self.name.matters() || only_qualifies && self.name.content_words > 0
    }

    /// Whether the phrase is the name with only a qualifier added: `severe acne` for `acne`.
    pub fn phrase_is_qualified(self) -> bool {
        !self.name.matters() && self.phrase.qualifiers > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn align(phrase: &str, name: &str) -> Alignment {
        AnalysedKey::new(&term_key(phrase)).align(&AnalysedKey::new(&term_key(name)))
    }

    #[test]
    fn opposites_are_opposed_either_way() {
        for (one, other) in [
            ("fast acting insulin", "long-acting insulin"),
            ("dark spots", "hypopigmentation"),
            ("not hungry", "hungry"),
            ("feel so low", "feeling high"),
            ("pre-menopausal", "menopause"),
            ("premenopausal", "menopause"),
            ("hyperkalemic", "hypokalemia"),
            ("high thyroid", "hypothyroidism"),
            ("painless lump", "painful lump"),
            ("unstable angina", "stable angina"),
            ("rehydrated", "dehydration"),
            ("nerve regeneration", "nerve degeneration"),
            ("HER2+ tumor", "HER2- tumor"),
        ] {
            assert!(align(one, other).is_opposed && align(other, one).is_opposed, "{one}, {other}");
        }
    }

    #[test]
    fn other_ways_to_say_a_thing_are_not() {
        for (one, other) in [
            ("excessive tiredness", "low energy"),
            ("no energy", "tired"),
            ("cant stop coughing", "cough"),
            ("not stable", "unstable"),
            ("zero appetite", "loss of appetite"),
            ("low libido", "loss of libido"),
        ] {
            assert!(!align(one, other).is_opposed && !align(other, one).is_opposed, "{one}, {other}");
        }
    }

    #[test]
    fn extra_words_make_one_side_narrower() {
        assert!(align("erection", "painful erection").name_is_narrower());
        assert!(!align("lyme", "lyme disease").name_is_narrower());
        assert!(align("severe acne", "acne").phrase_is_qualified());
        assert!(!align("sugar levels", "sugar").phrase_is_qualified());
    }
}
