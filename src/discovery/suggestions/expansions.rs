//! What a corpus's odd words stand for: the word that one misspells, or the long form that it shortens.
//!
//! Spelling proposes, and the corpus decides. To expand `endo`, this compares its contexts with those of
//! `endocrinologist` and `endometriosis`, and takes the closer.

use foldhash::HashMap;
use ndarray::Array2;
use rayon::prelude::*;

use super::Kind;
use crate::discovery::mining::{FindDefinitions, PhraseId};
use crate::discovery::ranking::{PhraseClass, RankingContext};
use crate::mapping::Rewrite;
use crate::mapping::abbreviations::long_forms;
use crate::ml::algebra::{dot, row};
use crate::text::lexicon::Lexicon;
use crate::text::tagger::Tagger;
use crate::text::{is_acronym, is_stop_word, term_key};

/// How alike the contexts of a word and its expansion must be. Initials match by chance more often than a beginning does.
const ALIKE_INITIALS: f32 = 0.6;
const ALIKE_CLIPPING: f32 = 0.5;
const ALIKE_SPELLING: f32 = 0.35;
/// A word this long is so unlikely to be one typo from another by chance that it needs no evidence from contexts.
const LONG_WORD: usize = 8;

/// A word that general English uses more often than this stands for nothing else.
const MAX_GENERAL_USES: u32 = 10;
/// Added to the likeness of a long form that is a known term, and for each e-fold of its frequency: of two that are used
/// alike, people shorten the one that they say more.
const SEED_BONUS: f32 = 0.1;
const FREQUENCY_BONUS: f32 = 0.04;

#[derive(Clone)]
pub struct Expansion {
    pub kind: Kind,
    pub text: String,
    pub rewrite: Rewrite,
    /// Whether the corpus bears it out. If not, it only comes from the shipped list of abbreviations.
    pub is_attested: bool,
}

struct Expander<'a> {
    context: &'a RankingContext<'a>,
    vectors: &'a Array2<f32>,
    by_key: HashMap<&'a str, PhraseId>,
    by_initials: HashMap<String, Vec<PhraseId>>,
    /// Each short form's long forms, with how often the text defines it so.
    definitions: HashMap<String, Vec<(u32, String)>>,
}

pub(super) fn initials(key: &str) -> String {
    key.split(' ').filter(|word| !is_stop_word(word)).filter_map(|word| word.chars().next()).collect()
}

/// The expansion of each word of the table, if it has one.
pub fn of_words(context: &RankingContext) -> anyhow::Result<Vec<Option<Expansion>>> {
    let table = context.table;
    // A long form is shown to users, so it must be one that may be.
    let shown = || table.ids().filter(|&id| context.classes[id] != PhraseClass::Private);
    let mut expander = Expander {
        context,
        vectors: table.vectors(context.corpus)?,
        by_key: shown().map(|id| (table[id].key.as_str(), id)).collect(),
        by_initials: HashMap::default(),
        definitions: HashMap::default(),
    };
    for id in shown().filter(|&id| table[id].words.len() > 1 && table[id].has_noun()) {
        expander.by_initials.entry(initials(&table[id].key)).or_default().push(id);
    }
    for ((short, long), count) in context.corpus.run(&FindDefinitions)? {
        expander.definitions.entry(short).or_default().push((count, long));
    }
    // Built here, since its first use would otherwise hold up all threads but one.
    context.knowledge.vocabulary.words();
    Ok((0..table.bases.len() as u32).into_par_iter().map(|word| expander.expand(table.find(&[word])?)).collect())
}

impl Expander<'_> {
    fn expand(&self, id: PhraseId) -> Option<Expansion> {
        let word = self.context.table[id].key.as_str();
        if self.context.is_seed(id) || Tagger::shipped().general_count(word) > MAX_GENERAL_USES {
            return None;
        }
        self.abbreviation(id).or_else(|| self.split(id)).or_else(|| self.misspelling(id))
    }

    fn abbreviation(&self, id: PhraseId) -> Option<Expansion> {
        let used_alike = || {
            let long = self.listed_and_alike(id).or_else(|| self.initials_of(id)).or_else(|| self.clipping_of(id))?;
            Some(self.context.table[long].term.clone())
        };
        let attested = self.defined(id).filter(|_| !self.is_word(id)).or_else(used_alike);
        let is_attested = attested.is_some();
        let text = attested.or_else(|| self.only_meaning(id))?;
        Some(Expansion { kind: Kind::Abbreviation, text, rewrite: Rewrite::Abbreviation, is_attested })
    }

    fn misspelling(&self, id: PhraseId) -> Option<Expansion> {
        let key = self.correction_of(id)?;
        let text = self.spell(key).unwrap_or_else(|| key.to_owned());
        Some(Expansion {
            kind: Kind::Misspelling,
            text,
            rewrite: Rewrite::Spelling,
            is_attested: self.by_key.contains_key(key),
        })
    }

    /// Whether it is in the dictionary, and is not written as an acronym.
    fn is_word(&self, id: PhraseId) -> bool {
        let phrase = &self.context.table[id];
        Lexicon::shipped().get(&phrase.key).is_some() && !is_acronym(&phrase.term)
    }

    /// The known term that a word is when it is split in two: `bloodsugar`.
    fn split(&self, id: PhraseId) -> Option<Expansion> {
        let word = self.context.table[id].key.as_str();
        let splits = (3..word.len().saturating_sub(2))
            .filter_map(|at| word.split_at_checked(at))
            .map(|(a, b)| format!("{a} {b}"));
        let mut splits = splits.filter(|_| !self.is_word(id));
        let text = splits.find(|split| self.context.knowledge.vocabulary.with_key(split).next().is_some())?;
        // A compound that is often written closed is no mistake.
        let open_uses = self.by_key.get(&*text).map_or(0, |&open| self.context.table[open].frequency());
        let is_usual = 4 * self.context.table[id].frequency() >= open_uses;
        let kind = if is_usual { Kind::Synonym } else { Kind::Misspelling };
        Some(Expansion { kind, text, rewrite: Rewrite::Spacing, is_attested: true })
    }

    fn likeness(&self, a: PhraseId, b: PhraseId) -> f32 {
        dot(row(self.vectors, a), row(self.vectors, b))
    }

    /// Of the phrases that are used enough like one, the most alike, with a nod to known and to common ones.
    fn most_alike(&self, id: PhraseId, others: impl Iterator<Item = PhraseId>, least: f32) -> Option<PhraseId> {
        let merit = |other| {
            self.likeness(id, other)
                + SEED_BONUS * f32::from(self.context.is_seed(other))
                + FREQUENCY_BONUS * (self.context.table[other].frequency() as f32).ln()
        };
        others.filter(|&other| self.likeness(id, other) >= least).max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
    }

    /// A term key as the corpus writes it, or else a vocabulary.
    fn spell(&self, key: &str) -> Option<String> {
        let mut known = self.context.knowledge.both().into_iter().flat_map(|source| source.with_key(key));
        let listed = || Some(known.find(|term| !term.is_restricted && !term.is_disparaged)?.text.to_string());
        self.by_key.get(key).map(|&id| self.context.table[id].term.clone()).or_else(listed)
    }

    fn defined(&self, id: PhraseId) -> Option<String> {
        let phrase = &self.context.table[id];
        let short = phrase.key.as_str();
        // The letters of a lower-case aside, as in `metformin and glyburide (meds)`, often fit by chance.
        let is_credible = |long: &str| is_acronym(&phrase.term) || long.starts_with(short) || initials(long) == short;
        self.definitions
            .get(short)?
            .iter()
            .filter(|(_, long)| is_credible(long))
            .filter_map(|(count, long)| Some((count, self.spell(long)?)))
            .max()
            .map(|(_, text)| text)
    }

    /// Of a common short form's meanings, the one that the corpus uses as it does the short form.
    fn listed_and_alike(&self, id: PhraseId) -> Option<PhraseId> {
        let used =
            long_forms(&self.context.table[id].key).filter_map(|long| self.by_key.get(&*term_key(long)).copied());
        self.most_alike(id, used, if self.is_word(id) { ALIKE_INITIALS } else { ALIKE_SPELLING })
    }

    /// A common short form's one meaning, or the only one that the corpus has. Two letters could be anything.
    fn only_meaning(&self, id: PhraseId) -> Option<String> {
        let word = &self.context.table[id].key;
        let mut meanings: Vec<&str> = long_forms(word).filter(|_| word.len() > 2 && !self.is_word(id)).collect();
        if meanings.len() > 1 {
            meanings.retain(|long| self.by_key.contains_key(&*term_key(long)));
        }
        (meanings.len() == 1).then(|| meanings[0].to_owned())
    }

    fn initials_of(&self, id: PhraseId) -> Option<PhraseId> {
        let phrase = &self.context.table[id];
        let others = self.by_initials.get(&phrase.key).filter(|_| !self.is_word(id))?.iter().copied();
        let is_whole = |&other: &PhraseId| {
            self.context.is_seed(other) || phrase.key.len() > 2 && self.context.table[other].is_noun_phrase()
        };
        self.most_alike(
            id,
            others.filter(is_whole).filter(|&other| !self.context.table[other].words.contains(&phrase.words[0])),
            ALIKE_INITIALS,
        )
    }

    fn clipping_of(&self, id: PhraseId) -> Option<PhraseId> {
        let (table, word) = (self.context.table, self.context.table[id].key.as_str());
        let start = table.bases.partition_point(|base| **base < *word);
        let longer = (start..table.bases.len()).take_while(|&at| table.bases[at].starts_with(word));
        let longer =
            longer.filter(|&at| table.bases[at].len() >= word.len() + 3).filter_map(|at| table.find(&[at as u32]));
        // `sleepiness` is no long form of `sleep`, so a dictionary word must be short, and used very much alike.
        let (longest, least) =
            if Lexicon::shipped().get(word).is_some() { (4, ALIKE_INITIALS) } else { (7, ALIKE_CLIPPING) };
        self.most_alike(
            id,
            longer.filter(|&other| (3..=longest).contains(&word.len()) && self.context.is_seed(other)),
            least,
        )
    }

    fn correction_of(&self, id: PhraseId) -> Option<&str> {
        let (table, knowledge) = (self.context.table, self.context.knowledge);
        let phrase = &table[id];
        let is_borne_out = |word: &&str| match self.by_key.get(word) {
            Some(&right) if table[right].frequency() * 2 < phrase.frequency() => false,
            Some(&right) => phrase.key.len() >= LONG_WORD || self.likeness(id, right) >= ALIKE_SPELLING,
            // A name that many people spell one way is more likely new than wrong.
            None => phrase.key.len() + 1 >= LONG_WORD && strsim::osa_distance(&phrase.key, word) == 1,
        };
        let corrections = knowledge.vocabulary.words().corrections(&phrase.key);
        corrections.into_iter().find(is_borne_out).filter(|_| !self.context.in_references[id])
    }
}
