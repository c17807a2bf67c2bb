//! Our own features of a phrase. They mean the same in a corpus of any size, so a shipped model can read them.

use foldhash::HashMap;
use ndarray::Array2;

use super::RankingContext;
use crate::discovery::mining::{PhraseId, Side};
use crate::ml::algebra::fill_rows;
use crate::text::lexicon::Lexicon;
use crate::text::tagger::Tagger;
use crate::text::{Tag, fold};

pub const WIDTH: usize = 52;
const NEIGHBOUR_TAGS: [&[Tag]; 7] = [
    &[Tag::Noun, Tag::Propn],
    &[Tag::Adj],
    &[Tag::Verb],
    &[Tag::Det, Tag::Pron],
    &[Tag::Adp],
    &[Tag::Num],
    &[Tag::Punct, Tag::Cconj],
];

/// How often a word, or a phrase, stands in the vocabulary's terms: at the start, at the end, and anywhere.
type Places = [u32; 3];

fn count_places<'a>(key: &'a str, mut count: impl FnMut(&'a str, Places)) {
    let starts = || std::iter::once(0).chain(key.match_indices(' ').map(|(at, _)| at + 1));
    for (word, start) in starts().enumerate() {
        let ends = key.match_indices(' ').map(|(at, _)| at).chain([key.len()]).skip(word).take(3);
        ends.for_each(|end| count(&key[start..end], [(start == 0).into(), (end == key.len()).into(), 1]));
    }
}

struct Profiler<'a> {
    context: &'a RankingContext<'a>,
    places: HashMap<&'a str, Places>,
    words: f32,
}

pub(super) fn compute(context: &RankingContext) -> Array2<f32> {
    let table = context.table;
    let keys = table.bases.iter().map(|base| &**base).chain(table.phrases.iter().map(|phrase| phrase.key.as_str()));
    let mut places: HashMap<&str, Places> = keys.map(|key| (key, [0; 3])).collect();
    for term in context.knowledge.vocabulary.own_terms() {
        count_places(&term.key, |part, found| {
            if let Some(total) = places.get_mut(part) {
                total.iter_mut().zip(found).for_each(|(total, found)| *total += found);
            }
        });
    }
    let profiler = Profiler {
        context,
        places,
        words: table.word_counts.iter().map(|&count| u64::from(count)).sum::<u64>() as f32,
    };
    fill_rows(table.phrases.len(), WIDTH, |id, row| row.copy_from_slice(&profiler.profile(id)))
}

fn side(side: &Side, uses: f32) -> impl Iterator<Item = f32> {
    let share = move |tags: &[Tag]| tags.iter().map(|&tag| side.tags[tag as usize]).sum::<u32>() as f32 / uses;
    NEIGHBOUR_TAGS.into_iter().map(share).chain([side.entropy(), side.commonest_share()])
}

impl Profiler<'_> {
    /// The logarithms of a part's places in the vocabulary, apart from those in the phrase's own family.
    fn places(&self, id: PhraseId, part: &str) -> [f32; 3] {
        let mut places = self.places[part];
        for term in
            self.context.knowledge.vocabulary.family(self.context.table[id].family).filter(|term| !term.is_attached)
        {
            count_places(&term.key, |other, found| {
                if other == part {
                    places.iter_mut().zip(found).for_each(|(total, found)| *total -= found);
                }
            });
        }
        places.map(|count| (count as f32).ln_1p())
    }

    fn profile(&self, id: PhraseId) -> Vec<f32> {
        let (context, table) = (self.context, self.context.table);
        let (phrase, evidence) = (&table[id], &table[id].evidence);
        let uses = evidence.frequency as f32;
        let bases: Vec<&str> = phrase.words.iter().map(|&word| &*table.bases[word as usize]).collect();
        let (first, last) = (bases[0], bases[bases.len() - 1]);
        let extremes =
            |values: &mut dyn Iterator<Item = f32>| values.fold([f32::MAX, f32::MIN], |[a, b], v| [a.min(v), b.max(v)]);
        let counts = || phrase.words.iter().map(|&word| table.word_counts[word as usize] as f32);
        let general = |base: &str| Tagger::shipped().general_count(base) as f32;
        let spelled_last = fold(phrase.term.rsplit([' ', '-']).next().unwrap_or(last));

        let mut profile = Vec::with_capacity(WIDTH);
        // Its form.
        profile.extend(
            [bases.len(), phrase.key.len(), last.len(), phrase.key.matches(char::is_numeric).count()].map(|n| n as f32),
        );
        profile.extend([phrase.tags[0], phrase.tags[bases.len() - 1]].map(|tag| f32::from(tag as u8)));
        profile.extend([phrase.noun_share, phrase.is_noun_phrase().into(), (spelled_last != last).into()]);
        profile.push(phrase.tags.iter().filter(|tag| !matches!(tag, Tag::Noun | Tag::Propn | Tag::Adj)).count() as f32);
        profile.extend([
            evidence.capitalised as f32 / evidence.mid_sentence.max(1) as f32,
            evidence.mid_sentence as f32 / uses,
        ]);
        profile.extend([first, last].map(|base| f32::from(Lexicon::shipped().classes(base))));
        // Whether it stands alone.
        profile.extend(side(&evidence.left, uses).chain(side(&evidence.right, uses)));
        profile.extend(
            [table.nesting[id].commonest_container, evidence.documents, evidence.distinct_contexts()]
                .map(|count| count as f32 / uses),
        );
        profile.push(evidence.authors() as f32 / evidence.documents as f32);
        // Whether its words belong together, and to general English.
        profile.extend(extremes(&mut counts().map(|count| uses / count)));
        profile.extend(extremes(&mut bases.iter().map(|base| general(base).ln_1p())));
        profile.extend(extremes(
            &mut counts().zip(&bases).map(|(count, base)| (count / self.words / (general(base) + 0.5)).ln()),
        ));
        // What the vocabulary makes of its words.
        profile.extend(self.places(id, first).into_iter().chain(self.places(id, last)));
        profile.extend(&self.places(id, &phrase.key)[1..]);
        profile.push(extremes(&mut bases.iter().map(|base| self.places(id, base)[2]))[0]);
        profile.push(context.known_share(id));
        profile
    }
}
