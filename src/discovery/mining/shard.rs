//! A batch of whole documents, analysed into interned, tagged tokens.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Parameters;
use crate::formats::read::CorpusOptions;
use crate::ml::mix;
use crate::text::privacy::{self, Mark, Traits, Uses};
use crate::text::tagger::{Tagger, TaggerWord};
use crate::text::{self, Gap, Tag, TokenKind};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    utoipa::ToSchema,
    clap::ValueEnum,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CorpusKind {
    #[default]
    Posts,
    /// A search log, one query a document.
    Queries,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Its place in the job's corpora. Examples refer to it, and the first copy of a sentence is the one that counts.
    pub number: u64,
    pub kind: CorpusKind,
    pub text: String,
    /// Any hash of the author. Results depend only on which documents share one.
    pub author: Option<u64>,
    pub time: Option<i64>,
    /// How many times a query was made, where one row of a log stands for them all.
    pub count: Option<u32>,
}

impl CorpusKind {
    pub fn check_options(self, options: &CorpusOptions) -> anyhow::Result<()> {
        anyhow::ensure!(
            self == CorpusKind::Queries || options.count_field.is_none(),
            "count_field needs the kind `queries`: of posts, a repeated sentence counts once"
        );
        Ok(())
    }
}

impl Document {
    /// A document straight from a file. Its author's hash needs no key, since it is never stored.
    pub fn numbered(number: u64, kind: CorpusKind, read: crate::formats::read::Document) -> Document {
        Document {
            number,
            kind,
            author: read.author.map(|name| xxh3_64(name.as_bytes())),
            time: read.time,
            count: read.count,
            text: read.text,
        }
    }

    /// The rows of the log that it stands for. One host's repeats at one time count once, as they would there.
    pub(super) fn into_copies(self) -> impl Iterator<Item = Document> {
        let is_one_visit = self.author.is_some() && self.time.is_some();
        let copies = self.count.filter(|_| !is_one_visit).unwrap_or(1);
        std::iter::repeat_n(self, copies as usize)
    }
}

/// What a token may do in a phrase, as bits.
pub mod role {
    pub const INSIDE: u8 = 1;
    pub const FIRST: u8 = 2;
    pub const LAST: u8 = 4;
    pub const ALONE: u8 = 8;
    pub const AFTER_HYPHEN: u8 = 16;
    pub const AFTER_STOP: u8 = 32;
    pub const SIGN: u8 = 64;
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Token {
    pub form: u32,
    pub tag: Tag,
    pub roles: u8,
}

impl Token {
    #[inline]
    pub fn can(self, role: u8) -> bool {
        self.roles & role != 0
    }
}

/// A distinct spelling of a token.
#[derive(Serialize, Deserialize)]
pub struct Form {
    pub spelling: Box<str>,
    pub base: u32,
    /// The hash of the base form, which is the same in every shard.
    pub hash: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Sentence {
    pub tokens: Range<u32>,
    pub document: u32,
    /// The hash of its words' base forms.
    pub hash: u64,
}

#[derive(Serialize, Deserialize)]
pub struct DocumentInfo {
    pub number: u64,
    pub kind: CorpusKind,
    /// The hash of the text.
    pub fingerprint: u64,
    pub author: Option<u64>,
    pub time: Option<i64>,
    pub is_english: bool,
}

impl DocumentInfo {
    /// A hash of who wrote it. Without an author it is a new person's, which is `None`, but copies of a post that
    /// are kept are one person's.
    pub fn writer(&self, keep_duplicates: bool) -> Option<u64> {
        match (self.author, self.kind) {
            (Some(author), _) => Some(mix(1, author)),
            (None, CorpusKind::Posts) if keep_duplicates => Some(mix(2, self.fingerprint)),
            (None, _) => None,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Shard {
    pub(super) bases: Vec<Box<str>>,
    /// For each base form, how often it looked like a name.
    pub(super) uses: Vec<Uses>,
    pub(super) forms: Vec<Form>,
    pub(super) tokens: Vec<Token>,
    pub(super) sentences: Vec<Sentence>,
    pub(super) documents: Vec<DocumentInfo>,
    pub(super) words: u64,
}

/// The hash that a sentence has when it consists of just this [term key](text::term_key).
pub fn sentence_hash(key: &str) -> u64 {
    key.split(' ').fold(0, |hash, base| mix(hash, xxh3_64(base.as_bytes())))
}

impl Shard {
    pub fn analyse(documents: &[Document], parameters: &Parameters) -> Shard {
        let mut analyser = Analyser {
            shard: Shard::default(),
            form_ids: HashMap::default(),
            notation_ids: HashMap::default(),
            base_ids: HashMap::default(),
            prepared: Vec::new(),
            traits: Vec::new(),
            stop_words: parameters.stop_words.iter().map(|word| text::fold(word).into_owned()).collect(),
            drop_digit_edges: parameters.drop_digit_edges,
        };
        documents.iter().for_each(|document| analyser.add(document));
        analyser.tag()
    }

    pub(super) fn tokens_of(&self, sentence: &Sentence) -> &[Token] {
        &self.tokens[sentence.tokens.start as usize..sentence.tokens.end as usize]
    }

    pub(super) fn form(&self, token: Token) -> &Form {
        &self.forms[token.form as usize]
    }

    pub(super) fn source(&self, sentence: &Sentence) -> &DocumentInfo {
        &self.documents[sentence.document as usize]
    }

    /// Roughly the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.tokens)
            + size_of_val(&*self.sentences)
            + size_of_val(&*self.documents)
            + self.forms.len() * 100
    }

    /// The tokens as they were written.
    pub(super) fn spell(&self, tokens: &[Token]) -> String {
        let mut spelling = self.form(tokens[0]).spelling.to_string();
        for &token in &tokens[1..] {
            let is_closing = |token: Token| self.form(token).spelling.starts_with(['.', ',', ';', ':', '!', '?', ')']);
            spelling += match token {
                token if token.can(role::AFTER_HYPHEN) => "-",
                token if token.can(role::AFTER_STOP) => ". ",
                token if token.can(role::SIGN) && !self.form(token).spelling.contains(char::is_alphabetic) => "",
                token if !token.can(role::INSIDE) && is_closing(token) || spelling.ends_with('(') => "",
                _ => " ",
            };
            spelling += &self.form(token).spelling;
        }
        spelling
    }
}

struct Analyser<'a> {
    shard: Shard,
    /// Each spelling's form, and its roles before its neighbours are seen.
    form_ids: HashMap<&'a str, (u32, u8)>,
    /// The same for signs and Roman numerals, whose spellings can also be those of punctuation and words.
    notation_ids: HashMap<&'a str, (u32, u8)>,
    base_ids: HashMap<Box<str>, u32>,
    prepared: Vec<TaggerWord>,
    traits: Vec<Traits>,
    stop_words: HashSet<String>,
    drop_digit_edges: bool,
}

impl<'a> Analyser<'a> {
    fn add(&mut self, document: &'a Document) {
        let mut start = self.shard.tokens.len();
        let tokens: Vec<text::Token> = text::own_tokens(&document.text).collect();
        for (token, (form, roles)) in tokens.iter().zip(self.public_forms(&tokens, &document.text)) {
            if token.gap == Gap::Sentence {
                self.end_sentence(start);
                start = self.shard.tokens.len();
            }
            let joint = match token.gap {
                Gap::Hyphen => role::AFTER_HYPHEN,
                Gap::Stop => role::AFTER_STOP,
                Gap::Space | Gap::Sentence => 0,
            };
            self.shard.tokens.push(Token { form, tag: Tag::Noun, roles: roles | joint });
        }
        self.end_sentence(start);
        self.shard.words += text::count_words(&document.text) as u64;
        self.shard.documents.push(DocumentInfo {
            number: document.number,
            kind: document.kind,
            fingerprint: xxh3_64(document.text.as_bytes()),
            author: document.author,
            time: document.time,
            is_english: document.kind == CorpusKind::Posts || text::looks_english(&document.text),
        });
    }

    /// The forms and roles of a document's tokens. What could identify a person takes the form of an address.
    fn public_forms(&mut self, tokens: &[text::Token], source: &'a str) -> Vec<(u32, u8)> {
        let mut forms: Vec<(u32, u8)> = tokens.iter().map(|&token| self.form_of(token, source)).collect();
        let traits: Vec<Traits> = forms.iter().map(|&(form, _)| self.traits[form as usize]).collect();
        let marks = privacy::mark(source, tokens, &traits);
        for ((&token, form), mark) in tokens.iter().zip(&mut forms).zip(marks) {
            self.count_use(form.0, mark);
            if mark != Mark::Private {
                continue;
            }
            if let Some(name) = token.handle_name(source) {
                let (name_form, _) = self.form_of(name, source);
                self.count_use(name_form, mark);
            }
            *form = self.form_of(text::Token { kind: TokenKind::Address, ..token }, source);
        }
        forms
    }

    #[inline]
    fn count_use(&mut self, form: u32, mark: Mark) {
        let base = self.shard.forms[form as usize].base;
        self.shard.uses[base as usize].add(self.traits[form as usize], mark);
    }

    /// A token's form, and its roles before its neighbours are seen.
    #[inline]
    fn form_of(&mut self, token: text::Token, source: &'a str) -> (u32, u8) {
        // All addresses are one form: they are no part of any phrase, and copies of a post may differ in them.
        let spelling = if token.kind == TokenKind::Address { "http://" } else { token.text(source) };
        let is_notation = matches!(token.kind, TokenKind::Sign | TokenKind::Numeral);
        if let Some(&known) = (if is_notation { &self.notation_ids } else { &self.form_ids }).get(spelling) {
            return known;
        }
        let folded = if token.is_wordlike() { text::fold(token.standard_text(source)) } else { spelling.into() };
        let known = self.intern(spelling, &folded, token.kind);
        (if is_notation { &mut self.notation_ids } else { &mut self.form_ids }).insert(spelling, known);
        known
    }

    fn intern(&mut self, spelling: &str, folded: &str, kind: TokenKind) -> (u32, u8) {
        let base = text::base_form(folded);
        let base_id = *self.base_ids.entry(base.into()).or_insert_with(|| {
            self.shard.bases.push(base.into());
            self.shard.uses.push(Uses::default());
            self.shard.bases.len() as u32 - 1
        });
        let known = (self.shard.forms.len() as u32, self.roles(folded, kind));
        let hash = xxh3_64(base.as_bytes());
        self.shard.forms.push(Form { spelling: text::decode_entities(spelling).into(), base: base_id, hash });
        self.traits.push(Traits::of(spelling, kind));
        self.prepared.push(Tagger::shipped().prepare(spelling));
        known
    }

    fn roles(&self, folded: &str, kind: TokenKind) -> u8 {
        use role::*;
        const MAX_WORD_BYTES: usize = 48;
        match kind {
            TokenKind::Punctuation | TokenKind::Address => 0,
            TokenKind::Sign => INSIDE | LAST | SIGN,
            _ if folded.len() > MAX_WORD_BYTES => 0,
            _ if text::is_stop_word(folded) || self.stop_words.contains(folded) => INSIDE,
            TokenKind::Numeral => INSIDE | LAST,
            TokenKind::Number if folded.len() <= 3 && !self.drop_digit_edges => INSIDE | LAST,
            TokenKind::Number => INSIDE,
            TokenKind::Word if text::is_particle(folded) => INSIDE | LAST,
            TokenKind::Word => {
                let digit = |c: char| c.is_ascii_digit() && self.drop_digit_edges;
                let first = if folded.starts_with(digit) { 0 } else { FIRST };
                let last = if folded.ends_with(digit) { 0 } else { LAST };
                INSIDE | first | last | if first != 0 && last != 0 && folded.len() > 1 { ALONE } else { 0 }
            }
        }
    }

    fn end_sentence(&mut self, start: usize) {
        let Shard { tokens, forms, sentences, documents, .. } = &mut self.shard;
        let sentence = &mut tokens[start..];
        if sentence.is_empty() {
            return;
        }
        let mut hash = 0;
        for at in 0..sentence.len() {
            let (token, next) = (sentence[at], sentence.get(at + 1).copied());
            let form = &forms[token.form as usize];
            if !token.can(role::INSIDE) {
                continue;
            }
            hash = mix(hash, form.hash);
            let may_be_edge = || !(self.drop_digit_edges && form.spelling.contains(|c: char| c.is_ascii_digit()));
            let spelling_at = |at: usize| sentence.get(at).map_or("", |token| &*forms[token.form as usize].spelling);
            let is_letter = matches!(&*form.spelling, "a" | "A")
                && text::is_letter_a(spelling_at(at.wrapping_sub(1)), &form.spelling, spelling_at(at + 1));
            // A compound such as `x-ray` or `follow-up` is taken whole, whatever its parts are.
            let roles = &mut sentence[at].roles;
            // The blood group `A+` starts with what is otherwise an article.
            if next.is_some_and(|next| next.can(role::SIGN)) && is_letter {
                *roles |= role::FIRST;
            }
            if is_letter || token.can(role::AFTER_HYPHEN) && may_be_edge() {
                *roles |= role::LAST;
            }
            if next.is_some_and(|next| next.can(role::AFTER_HYPHEN)) {
                *roles = (*roles | if may_be_edge() { role::FIRST } else { 0 }) & !(role::LAST | role::ALONE);
            }
            if token.can(role::AFTER_HYPHEN) {
                *roles &= !(role::FIRST | role::ALONE);
            }
        }
        sentences.push(Sentence { tokens: start as u32..tokens.len() as u32, document: documents.len() as u32, hash });
    }

    fn tag(mut self) -> Shard {
        let mut words = Vec::new();
        for sentence in &self.shard.sentences {
            let tokens = &mut self.shard.tokens[sentence.tokens.start as usize..sentence.tokens.end as usize];
            words.clear();
            words.extend(tokens.iter().map(|token| &self.prepared[token.form as usize]));
            tokens.iter_mut().zip(Tagger::shipped().tag(&words)).for_each(|(token, tag)| token.tag = tag);
        }
        self.shard.tokens.shrink_to_fit();
        self.shard
    }
}
