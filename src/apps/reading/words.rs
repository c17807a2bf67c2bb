//! Turns tokens into words that can be compared: whatever their tense, their shorthand or their typos.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::classes::*;
use crate::apps::recent::Recent;
use crate::text::lexicon::{Lexicon, WordForm};
use crate::text::privacy::Traits;
use crate::text::{self, Token, TokenKind};
use crate::vocabulary::{is_misspelling, letters, typos};

/// Each row has classes, what its words share with the first of them (`form`, `stem` or `-`), and the words. A first
/// word after `=` only lends its form or its stem.
const WORDS: &str = include_str!("../../../assets/labels/reading/words.tsv");
/// Everyday phrases with a medical word in them.
const IDIOMS: &str = include_str!("../../../assets/labels/reading/idioms.txt");
/// Words of these classes are known only as they are listed. Others are known in every inflection.
const UNINFLECTED: Classes = LINK
    .or(FEEL)
    .or(DEGREE)
    .or(DENIAL)
    .or(INABILITY)
    .or(JOINER)
    .or(TURN)
    .or(OVER)
    .or(COMPARISON)
    .or(DIRECTION)
    .or(SIDE)
    .or(AS_SPELLED);

/// The first places in the table are for what no name has.
const UNKNOWN: u32 = 0;
const BREAK: u32 = 1;
const A_COMMA: u32 = 2;
const A_NUMBER: u32 = 3;
const A_FEVER: u32 = 4;
const AN_IDIOM: u32 = 5;
const RESERVED: [Classes; 6] = [Classes::NONE, TURN, COMMA, NUMBER, NUMBER.or(FEVER), IDIOM];

#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// The same for its inflections and other spellings.
    pub form: u32,
    /// The same for its synonyms too.
    pub stem: u32,
    pub classes: Classes,
}

/// A word or a compound of a text, with its place in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub word: Word,
    pub start: usize,
    pub end: usize,
    pub is_corrected: bool,
}

impl Piece {
    #[inline]
    pub fn is(&self, classes: Classes) -> bool {
        self.word.classes.meets(classes)
    }

    /// Whether any name or list has it.
    #[inline]
    pub fn is_known(&self) -> bool {
        self.word.form as usize >= RESERVED.len()
    }

    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.start..self.end]
    }
}

struct Compound {
    /// The forms after the first two.
    rest: Box<[u32]>,
    word: u32,
}

pub struct Words {
    table: Vec<Word>,
    by_spelling: HashMap<Box<str>, u32>,
    by_lemma: HashMap<Box<str>, u32>,
    /// By their first two forms, longest first.
    compounds: HashMap<(u32, u32), Vec<Compound>>,
    /// What a typo may be for, by first letter, each with the set of its letters and its weight.
    spellings: HashMap<u8, HashMap<Box<str>, (u32, f32)>>,
    recent: Recent,
}

/// A folded word's base form. Unlike a term's key, it takes `swelling` for `swell`.
fn lemma(folded: &str) -> String {
    let base = text::base_form(folded);
    let Some(root) = base.strip_suffix("ing").or(base.strip_suffix("ed")) else { return base.to_owned() };
    if root.len() < 3 || !root.is_ascii() || base.ends_with("eed") {
        return base.to_owned();
    }
    let (shorter, last) = root.split_at(root.len() - 1);
    let undoubled = if shorter.ends_with(last) { shorter } else { root };
    let with_e = format!("{root}e");
    let verbs = if root.ends_with("ng") { [root, &with_e, undoubled] } else { [&with_e, root, undoubled] };
    let is_verb = |word: &&str| Lexicon::shipped().classes(word) & WordForm::VERB != 0;
    verbs.into_iter().find(is_verb).unwrap_or(base).to_owned()
}

fn number(folded: &str) -> Option<u32> {
    let value: f32 =
        folded.trim_end_matches(['f', 'c']).parse().ok().filter(|_| folded.starts_with(char::is_numeric))?;
    let is_fever = (37.8..=42.5).contains(&value) || (100.0..=108.0).contains(&value);
    Some(if is_fever { A_FEVER } else { A_NUMBER })
}

/// A given name before `is` or `has` is somebody else, as `my son` would be there.
fn mark_named_subjects(text: &str, pieces: &mut [Piece]) {
    for at in 1..pieces.len() {
        let typed = || pieces[at - 1].text(text);
        let is_subject = pieces[at].is(BE | HAVE) && pieces[at - 1].word.classes == Classes::NONE;
        if is_subject && typed().starts_with(char::is_uppercase) && Traits::of(typed(), TokenKind::Word).is_given_name()
        {
            pieces[at - 1].word.classes = KIN;
        }
    }
}

impl Words {
    /// The listed words. Those of names are added with [`Words::learn`].
    pub fn new() -> Words {
        let reserved = RESERVED.into_iter().zip(0..).map(|(classes, form)| Word { form, stem: form, classes });
        let mut words = Words {
            table: reserved.collect(),
            by_spelling: HashMap::default(),
            by_lemma: HashMap::default(),
            compounds: HashMap::default(),
            spellings: HashMap::default(),
            recent: Recent::new(),
        };
        let rows = text::table_rows(WORDS).map(Row::parse).collect::<Vec<_>>();
        // A compound is known by its words' forms, so those are settled first.
        let is_single = |entry: &&str| text::tokenize(entry).count() == 1;
        for row in rows.iter().filter(|row| row.classes.meets(UNINFLECTED)) {
            for entry in row.entries().filter(is_single) {
                if !words.by_spelling.contains_key(entry) {
                    let word = words.add_word();
                    words.by_spelling.insert(entry.into(), word);
                }
            }
        }
        for are_single in [true, false] {
            for row in &rows {
                let entries = row.entries().filter(|entry| is_single(entry) == are_single);
                entries.for_each(|entry| words.list(row, entry));
            }
        }
        for idiom in IDIOMS.lines() {
            let word = words.entry(idiom);
            words.table[word as usize] = words.table[AN_IDIOM as usize];
        }
        words.mark_openers();
        words
    }

    fn add_word(&mut self) -> u32 {
        let form = self.table.len() as u32;
        self.table.push(Word { form, stem: form, classes: Classes::NONE });
        form
    }

    fn list(&mut self, row: &Row, entry: &str) {
        let first = row.entries.split("; ").next().unwrap_or(entry).trim_start_matches('=');
        let head = (row.shared != "-").then(|| self.entry(first)).map(|head| self.table[head as usize]);
        let place = self.entry(entry);
        let word = &mut self.table[place as usize];
        word.classes = word.classes | row.classes;
        if let Some(head) = head {
            // What already shares a form with this word goes with it.
            let form = word.form;
            word.form = if row.shared == "form" { head.form } else { form };
            word.stem = head.stem;
            self.table.iter_mut().filter(|word| word.form == form).for_each(|word| word.stem = head.stem);
        }
        self.allow_typos(entry, 1.0);
    }

    /// The place of a listed word or compound, which is added if it is new.
    fn entry(&mut self, entry: &str) -> u32 {
        let tokens = text::tokenize(entry).map(|token| self.single(&token.folded(entry)));
        let places: SmallVec<[u32; 4]> = tokens.collect();
        let forms: SmallVec<[u32; 4]> = places.iter().map(|&place| self.table[place as usize].form).collect();
        let [first, second, ref rest @ ..] = forms[..] else { return places[0] };
        let mut alike = self.compounds.get(&(first, second)).into_iter().flatten();
        if let Some(known) = alike.find(|compound| *compound.rest == *rest) {
            return known.word;
        }
        let word = self.add_word();
        let alike = self.compounds.entry((first, second)).or_default();
        alike.push(Compound { rest: rest.into(), word });
        alike.sort_by_key(|compound| std::cmp::Reverse(compound.rest.len()));
        word
    }

    fn single(&mut self, folded: &str) -> u32 {
        self.find(folded).unwrap_or_else(|| {
            let word = self.add_word();
            self.by_lemma.insert(lemma(folded).into(), word);
            word
        })
    }

    fn mark_openers(&mut self) {
        let openers: foldhash::HashSet<u32> = self.compounds.keys().map(|&(first, _)| first).collect();
        for word in self.table.iter_mut().filter(|word| openers.contains(&word.form)) {
            word.classes = word.classes | OPENER;
        }
    }

    fn find(&self, folded: &str) -> Option<u32> {
        self.by_spelling.get(folded).or_else(|| self.by_lemma.get(&*lemma(folded))).copied()
    }

    /// Lets typos be taken for a phrase's words. Of two that are as near, the one with more weight wins.
    pub fn allow_typos(&mut self, phrase: &str, weight: f32) {
        for word in text::words(phrase).filter(|word| word.len() > 3) {
            let alike = self.spellings.entry(word.as_bytes()[0]).or_default();
            match alike.get_mut(&*word) {
                Some((_, total)) => *total += weight,
                None => _ = alike.insert((*word).into(), (letters(&word), weight)),
            }
        }
    }

    /// Takes a wording's new words for the listed ones that they misspell, so that `swolen` is `swollen` in every name.
    /// Says whether there were any.
    pub fn learn_misspellings(&mut self, wording: &str) -> bool {
        let known = self.by_spelling.len();
        for word in text::words(wording) {
            let is_new = self.find(&word).is_none() && Lexicon::shipped().get(&word).is_none();
            let meant = is_new.then(|| self.correction(&word)).flatten();
            if let Some(place) = meant.filter(|&place| self.table[place as usize].classes.meets(BODY | SYMPTOM)) {
                self.by_spelling.insert(word.into(), place);
            }
        }
        self.by_spelling.len() > known
    }

    /// Reads a name, and adds its words.
    pub fn learn(&mut self, name: &str) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for token in text::tokenize(name) {
            let place = match token.is_wordlike() {
                true => self.learn_word(token.standard_text(name)),
                false => self.mark(token.text(name)),
            };
            pieces.push(Piece {
                word: self.table[place as usize],
                start: token.start,
                end: token.end,
                is_corrected: false,
            });
        }
        self.join_compounds(&mut pieces);
        pieces
    }

    fn learn_word(&mut self, spelling: &str) -> u32 {
        let folded = text::fold(spelling);
        if let Some(&known) = self.by_spelling.get(&*folded) {
            return known;
        }
        let place = self.single(&folded);
        if let Some(number) = number(&folded) {
            let word = &mut self.table[place as usize];
            word.classes = word.classes | RESERVED[number as usize];
        }
        self.by_spelling.insert(folded.into(), place);
        place
    }

    fn mark(&self, punctuation: &str) -> u32 {
        match punctuation {
            "," => A_COMMA,
            "&" | "&amp;" | "+" => self.by_spelling["and"],
            "/" => self.by_spelling["/"],
            "'" | "’" | "\"" | "“" | "”" | "*" | "**" | "°" | "~" => self.by_spelling["really"],
            _ => BREAK,
        }
    }

    /// The word that an unknown one is most likely a typo for. People seldom get the first letter wrong.
    fn correction(&self, typed: &str) -> Option<u32> {
        let own = letters(typed);
        let alike = self.spellings.get(typed.as_bytes().first()?)?.iter();
        let near = alike.filter(|(_, (letters, _))| (letters ^ own).count_ones() <= 3);
        let typos = near.filter_map(|(word, &(_, weight))| Some((typos(typed, word)?, weight, word)));
        let likely = typos.filter(|(.., word)| is_misspelling(typed, word));
        let (.., word) = likely.min_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(b.2)))?;
        self.find(word)
    }

    /// A word's place in the table, doubled, plus one if it was corrected.
    fn look_up(&self, typed: &str, is_term: &impl Fn(&str) -> bool) -> u32 {
        let folded = text::fold(typed);
        if let Some(place) = self.find(&folded).or_else(|| number(&folded)) {
            return place << 1;
        }
        let is_misspelled = folded.len() > 4
            && folded.bytes().all(|byte| byte.is_ascii_lowercase())
            && Lexicon::shipped().get(&folded).is_none()
            && !text::is_stop_word(&folded)
            && !is_term(typed);
        is_misspelled.then(|| self.correction(&folded)).flatten().map_or(UNKNOWN, |place| place << 1 | 1)
    }

    /// Reads a sentence. `is_term` says whether the vocabulary has a word, which is then no typo.
    pub fn read(&self, text: &str, sentence: &[Token], is_term: impl Fn(&str) -> bool, pieces: &mut Vec<Piece>) {
        pieces.clear();
        pieces.extend(sentence.iter().map(|token| {
            let typed = token.standard_text(text);
            let find = || match token.kind {
                TokenKind::Punctuation | TokenKind::Address => Some(self.mark(typed) << 1),
                _ => Some(self.look_up(typed, &is_term)),
            };
            let found = self.recent.get_or_find((typed, token.is_wordlike()), find).unwrap_or(UNKNOWN);
            Piece {
                word: self.table[found as usize >> 1],
                start: token.start,
                end: token.end,
                is_corrected: found & 1 == 1,
            }
        }));
        self.join_compounds(pieces);
        mark_named_subjects(text, pieces);
    }

    /// The compound that some pieces begin with, and its length.
    #[inline]
    fn compound(&self, pieces: &[Piece]) -> Option<(Word, usize)> {
        let [first, second, rest @ ..] = pieces else { return None };
        let alike = first.is(OPENER).then(|| self.compounds.get(&(first.word.form, second.word.form)))??;
        let follows = |forms: &[u32]| rest.iter().map(|piece| &piece.word.form).take(forms.len()).eq(forms);
        let compound = alike.iter().find(|compound| follows(&compound.rest))?;
        Some((self.table[compound.word as usize], 2 + compound.rest.len()))
    }

    fn join_compounds(&self, pieces: &mut Vec<Piece>) {
        let mut read = 0;
        let mut written = 0;
        while read < pieces.len() {
            let mut piece = pieces[read];
            let mut length = 1;
            if let Some((word, words)) = self.compound(&pieces[read..]) {
                let parts = &pieces[read..read + words];
                // `she was` and `has been` share their forms with `I was` and `I've been`, but not their subject.
                if !word.classes.meets(WRITER) || parts.iter().any(|part| part.is(WRITER)) {
                    piece.word = word;
                    piece.end = parts[words - 1].end;
                    piece.is_corrected = parts.iter().any(|part| part.is_corrected);
                    length = words;
                }
            }
            pieces[written] = piece;
            written += 1;
            read += length;
        }
        pieces.truncate(written);
    }
}

struct Row {
    classes: Classes,
    shared: &'static str,
    entries: &'static str,
}

impl Row {
    fn entries(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.entries.split("; ").filter(|entry| !entry.starts_with('='))
    }

    fn parse([names, shared, entries]: [&'static str; 3]) -> Row {
        let class = |name| Classes::named(name).expect("the shipped words have known classes");
        let classes = names.split(' ').filter(|&name| name != "-").map(class).fold(Classes::NONE, Classes::or);
        Row { classes, shared, entries }
    }
}
