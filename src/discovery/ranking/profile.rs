//! Our own features of a phrase. They mean the same in a corpus of any size, so a shipped model can read them.

use foldhash::HashMap;

use super::RankingContext;
use crate::discovery::mining::{Phrase, PhraseId, Side};
use crate::ml::FeatureTable;
use crate::text::lexicon::Lexicon;
use crate::text::tagger::Tagger;
use crate::text::{Tag, fold};

/// The kinds of neighbour that are counted, each with its feature's name on the left and on the right.
const NEIGHBOURS: [([&str; 2], &[Tag]); 7] = [
    (["noun_before", "noun_after"], &[Tag::Noun, Tag::Propn]),
    (["adjective_before", "adjective_after"], &[Tag::Adj]),
    (["verb_before", "verb_after"], &[Tag::Verb]),
    (["determiner_before", "determiner_after"], &[Tag::Det, Tag::Pron]),
    (["preposition_before", "preposition_after"], &[Tag::Adp]),
    (["number_before", "number_after"], &[Tag::Num]),
    (["break_before", "break_after"], &[Tag::Punct, Tag::Cconj]),
];
/// Runs of more words than this are not sought inside the vocabulary's terms.
const MAX_PART_WORDS: usize = 3;

type Described = Vec<(&'static str, f32)>;

/// A row for every phrase of the table.
pub struct Profiles(pub FeatureTable);

/// In how many of the vocabulary's terms a word, or a phrase, stands.
#[derive(Clone, Copy, Default)]
struct Places {
    at_start: i32,
    at_end: i32,
    anywhere: i32,
}

impl Places {
    fn add(&mut self, other: Places, times: i32) {
        self.at_start += times * other.at_start;
        self.at_end += times * other.at_end;
        self.anywhere += times * other.anywhere;
    }
}

/// Visits each short run of a term key's words, with the place where it stands.
fn for_each_part<'a>(key: &'a str, mut visit: impl FnMut(&'a str, Places)) {
    let spaces = || key.match_indices(' ').map(|(at, _)| at);
    let starts = std::iter::once(0).chain(spaces().map(|space| space + 1));
    for (first_word, start) in starts.enumerate() {
        for end in spaces().chain([key.len()]).skip(first_word).take(MAX_PART_WORDS) {
            let places = Places { at_start: (start == 0).into(), at_end: (end == key.len()).into(), anywhere: 1 };
            visit(&key[start..end], places);
        }
    }
}

fn least_and_greatest(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(least, greatest), value| (least.min(value), greatest.max(value)))
}

struct Profiler<'a> {
    context: &'a RankingContext<'a>,
    places: HashMap<&'a str, Places>,
    corpus_words: f32,
}

impl Profiles {
    pub fn of<'a>(context: &'a RankingContext) -> anyhow::Result<&'a Profiles> {
        context.memo.get_or_compute(|| {
            let profiler = Profiler::new(context);
            Ok(Profiles(FeatureTable::new(context.table.phrases.len(), |id| profiler.describe(id))))
        })
    }
}

impl<'a> Profiler<'a> {
    fn new(context: &'a RankingContext) -> Profiler<'a> {
        let table = context.table;
        let keys = table.bases.iter().map(|base| &**base).chain(table.phrases.iter().map(|phrase| phrase.key.as_str()));
        let mut places: HashMap<&str, Places> = keys.map(|key| (key, Places::default())).collect();
        for term in context.knowledge.vocabulary.own_terms() {
            for_each_part(&term.key, |part, found| {
                if let Some(total) = places.get_mut(part) {
                    total.add(found, 1);
                }
            });
        }
        Profiler { context, places, corpus_words: table.word_total() as f32 }
    }

    fn describe(&self, id: PhraseId) -> Described {
        let phrase = &self.context.table[id];
        let bases: Vec<&str> = phrase.key.split(' ').collect();
        let mut features = Vec::with_capacity(64);
        describe_form(phrase, &bases, &mut features);
        self.describe_independence(id, &mut features);
        self.describe_cohesion(phrase, &bases, &mut features);
        self.describe_familiarity(id, &bases, &mut features);
        features
    }

    /// Whether it stands alone, and in many people's own words.
    fn describe_independence(&self, id: PhraseId, features: &mut Described) {
        let evidence = &self.context.table[id].evidence;
        let per_use = |count: u32| count as f32 / evidence.frequency as f32;
        let share = |side: &Side, tags: &[Tag]| per_use(tags.iter().map(|&tag| side.tags[tag as usize]).sum());
        for ([before, after], tags) in NEIGHBOURS {
            features.extend([(before, share(&evidence.left, tags)), (after, share(&evidence.right, tags))]);
        }
        features.extend([
            ("entropy_before", evidence.left.entropy()),
            ("entropy_after", evidence.right.entropy()),
            ("commonest_word_before", evidence.left.commonest_share()),
            ("commonest_word_after", evidence.right.commonest_share()),
            ("commonest_container", per_use(self.context.table.nesting[id].commonest_container)),
            ("documents_per_use", per_use(evidence.documents)),
            ("distinct_contexts_per_use", per_use(evidence.distinct_contexts())),
            ("authors_per_document", evidence.authors() as f32 / evidence.documents as f32),
        ]);
    }

    /// Whether its words belong together, and to general English.
    fn describe_cohesion(&self, phrase: &Phrase, bases: &[&str], features: &mut Described) {
        let counts = || phrase.words.iter().map(|&word| self.context.table.word_counts[word as usize] as f32);
        let general = || bases.iter().map(|base| Tagger::shipped().general_count(base) as f32);
        let (least_bound, most_bound) = least_and_greatest(counts().map(|count| phrase.frequency() as f32 / count));
        let (least_general, most_general) = least_and_greatest(general().map(f32::ln_1p));
        // Half a use stands in for a word that general English lacks.
        let keyness = |(count, general): (f32, f32)| (count / self.corpus_words / (general + 0.5)).ln();
        let (least_keyness, greatest_keyness) = least_and_greatest(counts().zip(general()).map(keyness));
        features.extend([
            ("least_bound_word", least_bound),
            ("most_bound_word", most_bound),
            ("least_general_word", least_general),
            ("most_general_word", most_general),
            ("least_keyness", least_keyness),
            ("greatest_keyness", greatest_keyness),
        ]);
    }

    /// What the vocabulary makes of its words, apart from the terms of its own family.
    fn describe_familiarity(&self, id: PhraseId, bases: &[&str], features: &mut Described) {
        let phrase = &self.context.table[id];
        let family = self.context.knowledge.vocabulary.family(phrase.family).filter(|term| !term.is_attached);
        let family: Vec<&str> = family.map(|term| &*term.key).collect();
        let places_of = |part: &str| {
            let mut places = self.places[part];
            for key in &family {
                for_each_part(key, |other, found| places.add(found, -i32::from(other == part)));
            }
            places
        };
        let [first, last, whole] = [bases[0], bases[bases.len() - 1], &phrase.key].map(places_of);
        let rarest = bases.iter().map(|base| places_of(base).anywhere).min().unwrap_or(0);
        let counts = [
            ("first_word_starts_terms", first.at_start),
            ("first_word_ends_terms", first.at_end),
            ("first_word_in_terms", first.anywhere),
            ("last_word_starts_terms", last.at_start),
            ("last_word_ends_terms", last.at_end),
            ("last_word_in_terms", last.anywhere),
            ("phrase_ends_terms", whole.at_end),
            ("phrase_in_terms", whole.anywhere),
            ("rarest_word_in_terms", rarest),
        ];
        features.extend(counts.map(|(name, count)| (name, (count as f32).ln_1p())));
        features.push(("known_share", self.context.known_share(id)));
    }
}

fn describe_form(phrase: &Phrase, bases: &[&str], features: &mut Described) {
    let (first, last) = (bases[0], bases[bases.len() - 1]);
    let evidence = &phrase.evidence;
    let last_as_spelled = fold(phrase.term.rsplit([' ', '-']).next().unwrap_or(last));
    let non_nominal = phrase.tags.iter().filter(|tag| !matches!(tag, Tag::Noun | Tag::Propn | Tag::Adj));
    features.extend([
        ("words", bases.len() as f32),
        ("letters", phrase.key.len() as f32),
        ("letters_of_last_word", last.len() as f32),
        ("digits", phrase.key.matches(char::is_numeric).count() as f32),
        ("first_tag", f32::from(phrase.tags[0] as u8)),
        ("last_tag", f32::from(phrase.tags[bases.len() - 1] as u8)),
        ("noun_share", phrase.noun_share),
        ("is_noun_phrase", phrase.is_noun_phrase().into()),
        ("is_inflected", (last_as_spelled != last).into()),
        ("non_nominal_words", non_nominal.count() as f32),
        ("capitalised_share", evidence.capitalised as f32 / evidence.mid_sentence.max(1) as f32),
        ("mid_sentence_share", evidence.mid_sentence as f32 / evidence.frequency as f32),
        ("first_word_classes", Lexicon::shipped().classes(first).into()),
        ("last_word_classes", Lexicon::shipped().classes(last).into()),
    ]);
}
