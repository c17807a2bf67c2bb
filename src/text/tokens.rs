//! Splits messy forum English into tokens and sentences, in one pass.

use unicode_normalization::char::is_combining_mark;

use super::lexicon::Lexicon;
use super::{is_stop_word, letters, lines, markup, signs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Holds a letter: `pain`, `a1c`, `don't`.
    Word,
    Number,
    /// A Roman numeral, as in `type II`.
    Numeral,
    /// The plus or minus of `ER+` or `HER2-`. It may be written `+ve` or `(+)`.
    Sign,
    Punctuation,
    /// A URL, e-mail address, handle or placeholder.
    Address,
}

/// What separates a token from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gap {
    Sentence,
    Space,
    /// A hyphen inside a compound is no token, so `beta-blocker` and `beta blocker` have the same words.
    Hyphen,
    /// The stop of an abbreviation, as in `H. pylori`.
    Stop,
}

/// A span of the original text, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub start: usize,
    pub end: usize,
    pub kind: TokenKind,
    pub gap: Gap,
}

impl Token {
    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.start..self.end]
    }

    /// The name in a handle, as a word.
    pub fn handle_name(&self, source: &str) -> Option<Token> {
        let text = self.text(source);
        let name = text.strip_prefix('@').or(text.strip_prefix("u/")).filter(|_| self.kind == TokenKind::Address)?;
        Some(Token { start: self.end - name.len(), kind: TokenKind::Word, ..*self })
    }

    /// Whether the token can be part of a phrase.
    pub fn is_wordlike(&self) -> bool {
        !matches!(self.kind, TokenKind::Punctuation | TokenKind::Address)
    }
}

pub fn tokenize(text: &str) -> impl Iterator<Item = Token> {
    Tokenizer { text, at: 0, gap: Gap::Sentence }
}

struct Tokenizer<'a> {
    text: &'a str,
    at: usize,
    /// The gap before the next token, as far as it has been read.
    gap: Gap,
}

pub(super) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | '`' | '´' | 'ʼ' | '′')
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{fe0f}')
}

impl Iterator for Tokenizer<'_> {
    type Item = Token;

    /// Most tokens are plain letters between spaces. Only that case is inlined, so that the token stays in registers.
    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        self.at += usize::from(self.byte(self.at) == b' ');
        if self.byte(self.at).is_ascii_alphabetic() { Some(self.word()) } else { self.any_token() }
    }
}

impl<'a> Tokenizer<'a> {
    fn any_token(&mut self) -> Option<Token> {
        loop {
            let (first, length) = self.char_at(self.at)?;
            if first.is_alphanumeric() {
                return Some(self.word());
            }
            if matches!(first, '\n' | '\r' | '\u{85}' | '\u{2028}') {
                self.line_break(length);
            } else if is_blank(first) {
                self.skip(length, first == '\u{2029}');
            } else if let Some(tag) = matches!(first, '<' | '[').then(|| markup::html_tag(self.rest())).flatten() {
                self.skip(tag.length, tag.ends_sentence);
            } else {
                return Some(self.symbol(first, length));
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    /// The character at an offset and its length in the text, reading an entity as its character.
    #[inline]
    fn char_at(&self, at: usize) -> Option<(char, usize)> {
        match *self.text.as_bytes().get(at)? {
            b'&' => markup::entity(&self.text[at..]).or(Some(('&', 1))),
            byte if byte.is_ascii() => Some((byte as char, 1)),
            _ => self.text[at..].chars().next().map(|c| (c, c.len_utf8())),
        }
    }

    fn is_at(&self, at: usize, test: impl Fn(char) -> bool) -> bool {
        self.char_at(at).is_some_and(|(c, _)| test(c))
    }

    fn skip(&mut self, length: usize, ends_sentence: bool) {
        self.at += length;
        if ends_sentence {
            self.gap = Gap::Sentence;
        }
    }

    fn line_break(&mut self, length: usize) {
        let length = if self.rest().starts_with("\r\n") { 2 } else { length };
        let is_soft = lines::is_soft_break(&self.text[..self.at], &self.text[self.at + length..]);
        self.skip(length, !is_soft);
    }

    /// The word that ends where the next token starts, or one space or hyphen earlier.
    fn previous_word(&self) -> &'a str {
        let before = &self.text[..self.at];
        let before = before.strip_suffix(|c: char| c.is_whitespace() || signs::is_hyphen(c)).unwrap_or(before);
        let start = before.trim_end_matches(char::is_alphanumeric).len();
        if self.gap == Gap::Sentence { "" } else { &before[start..] }
    }

    fn sign_length(&self) -> Option<usize> {
        let is_spaced = self.text[..self.at].ends_with(char::is_whitespace);
        let word = self.previous_word();
        let follows_bracket = self.text[..self.at].ends_with(')');
        let has_subject = self.gap != Gap::Sentence && (is_spaced || follows_bracket || !word.is_empty());
        signs::sign_length(word, is_spaced, self.rest()).filter(|_| has_subject)
    }

    /// The kind of the word that reaches to `end`.
    #[inline]
    fn word_kind(&self, end: usize) -> TokenKind {
        let word = &self.text.as_bytes()[self.at..end];
        let is_roman = word.iter().all(|byte| matches!(byte | 0x20, b'i' | b'v' | b'x'));
        if is_roman && self.gap != Gap::Sentence && self.is_numeral(end) { TokenKind::Numeral } else { TokenKind::Word }
    }

    #[inline(never)]
    fn is_numeral(&self, end: usize) -> bool {
        letters::is_numeral(self.previous_word(), &self.text[self.at..end], &self.text[end..])
    }

    #[inline]
    fn emit(&mut self, end: usize, kind: TokenKind) -> Token {
        let token = Token { start: self.at, end, kind, gap: self.gap };
        (self.at, self.gap) = (end, Gap::Space);
        token
    }

    fn symbol(&mut self, first: char, length: usize) -> Token {
        let address = match first {
            '[' => markup::placeholder(self.rest()),
            '@' => markup::address(self.rest()),
            _ => None,
        };
        if let Some(length) = address {
            return self.emit(self.at + length, TokenKind::Address);
        }
        let may_be_sign = first == '(' || signs::is_plus(first) || signs::is_minus(first) || signs::is_hyphen(first);
        if may_be_sign && let Some(length) = self.sign_length() {
            return self.emit(self.at + length, TokenKind::Sign);
        }
        let ends_sentence = |c| matches!(c, '.' | '!' | '?' | '…');
        let mut end = self.at + length;
        while let Some((next, length)) = self.char_at(end)
            && (ends_sentence(first) && ends_sentence(next) || next == first && !matches!(next, '<' | '['))
        {
            end += length;
        }
        let token = self.emit(end, TokenKind::Punctuation);
        self.skip(0, ends_sentence(first));
        token
    }

    #[inline(always)]
    fn word(&mut self) -> Token {
        let mut end = self.at;
        while self.byte(end).is_ascii_alphabetic() {
            end += 1;
        }
        match self.byte(end) {
            b' ' => self.emit(end, self.word_kind(end)),
            _ => self.unusual_word(end),
        }
    }

    /// Finishes a word whose plain letters, which reach to `end`, are not followed by a space.
    #[inline(never)]
    fn unusual_word(&mut self, mut end: usize) -> Token {
        let mut kind = if end > self.at { TokenKind::Word } else { TokenKind::Number };
        while let Some((c, length)) = self.char_at(end) {
            let after = end + length;
            let continues = match c {
                '.' | ',' => self.byte(end - 1).is_ascii_digit() && self.byte(after).is_ascii_digit(),
                c if is_apostrophe(c) => self.is_at(after, char::is_alphabetic),
                c => c.is_alphanumeric() || c == '\u{ad}' || is_combining_mark(c),
            };
            if !continues {
                break;
            }
            if c.is_alphabetic() {
                kind = TokenKind::Word;
            }
            end = after;
        }
        if matches!(self.byte(end), b'.' | b':' | b'@' | b'/' | b'_' | b'-' | b'+')
            && self.byte(end + 1).is_ascii_graphic()
            && let Some(length) = markup::address(self.rest())
        {
            return self.emit(self.at + length, TokenKind::Address);
        }
        if let Some(end) = self.dotted_acronym_end() {
            return self.emit(end, TokenKind::Word);
        }
        let token = self.emit(end, if kind == TokenKind::Word { self.word_kind(end) } else { kind });
        match self.char_at(end) {
            Some((c, length)) if signs::is_hyphen(c) => {
                if let Some(next) = self.compound_continues(token, end + length) {
                    (self.at, self.gap) = (next, Gap::Hyphen);
                }
            }
            Some(('.', 1)) if kind == TokenKind::Word && self.is_abbreviation(token) => {
                (self.at, self.gap) = (end + 1, Gap::Stop);
            }
            _ => {}
        }
        token
    }

    /// Where the rest of a compound starts, if the hyphen after a word makes one.
    fn compound_continues(&self, word: Token, after_hyphen: usize) -> Option<usize> {
        if self.is_at(after_hyphen, char::is_alphanumeric) {
            return self.sign_length().is_none().then_some(after_hyphen);
        }
        // A prefix belongs to the next word even across a space or a line break, unless it is `pre- and post-op`.
        let after = &self.text[after_hyphen..];
        let rest = after.strip_prefix("\r\n").or(after.strip_prefix([' ', '\n']))?;
        let next = signs::leading_word(rest);
        let is_joined = signs::is_prefix(word.text(self.text)) && !next.is_empty() && !is_stop_word(next);
        is_joined.then_some(self.text.len() - rest.len())
    }

    /// Where `M.R.I.` or `e.g.` ends. Its last stop is left to end the sentence if a capital follows.
    fn dotted_acronym_end(&self) -> Option<usize> {
        let is_lone_letter = |at| self.byte(at).is_ascii_alphabetic() && !self.is_at(at + 1, char::is_alphanumeric);
        let mut last = self.at;
        while is_lone_letter(last) && self.byte(last + 1) == b'.' && is_lone_letter(last + 2) {
            last += 2;
        }
        let keeps_stop = self.byte(last + 1) == b'.' && self.byte(last + 3).is_ascii_lowercase();
        (last > self.at).then_some(last + 1 + usize::from(keeps_stop))
    }

    /// Tells `Dr. Who` and `H. pylori` from `vitamin D. Then`.
    fn is_abbreviation(&self, token: Token) -> bool {
        let word = token.text(self.text);
        if word.len() > 1 {
            return ["dr", "drs", "mr", "mrs", "st", "vs", "approx"]
                .iter()
                .any(|short| word.eq_ignore_ascii_case(short));
        }
        let following = &self.text[token.end + 1..];
        let following = following.strip_prefix(' ').unwrap_or(following);
        let next = &following[..following.bytes().take_while(u8::is_ascii_alphabetic).count()];
        let lowered = next.to_ascii_lowercase();
        next.len() > 2 && !is_stop_word(&lowered) && (next == lowered || Lexicon::shipped().get(&lowered).is_none())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Sentences are split by ` | `, and addresses shown as `@`.
    fn shown(text: &str) -> String {
        let parts = tokenize(text).map(|token| {
            let gap = if token.gap == Gap::Sentence { " | " } else { " " };
            format!("{gap}{}", if token.kind == TokenKind::Address { "@" } else { token.text(text) })
        });
        parts.collect::<String>()[3..].to_owned()
    }

    #[test]
    fn splits_forum_text() {
        for (text, expected) in [
            ("it hurts.It started", "it hurts . | It started"),
            ("A1c was 6.5, then 1,000?! ok", "A1c was 6.5 , then 1,000 ?! | ok"),
            ("don't take Parkinson’s beta-blocker", "don't take Parkinson’s beta blocker"),
            ("Dr. Who found H. Pylori", "Dr Who found H Pylori"),
            ("low vitamin D. Then worse", "low vitamin D . | Then worse"),
            ("high blood\npressure", "high blood pressure"),
            ("I have had high blood \r\npressure for years", "I have had high blood pressure for years"),
            ("high blood\n\npressure", "high blood | pressure"),
            ("high blood\nPressure", "high blood | Pressure"),
            ("is this HIV\ni was there", "is this HIV | i was there"),
            ("- high blood\npressure", "- high blood | pressure"),
            ("1) high blood\n   pressure", "1 ) high blood pressure"),
            ("fever\nblisters\ncough", "fever | blisters | cough"),
            ("I have:\nfever\nblisters", "I have : | fever | blisters"),
            ("an M.R.I. scan", "an M.R.I. scan"),
            ("salt &amp; sugar<br>next&nbsp;line", "salt &amp; sugar | next line"),
            ("can&amp;#39;t <b>eat</b>&lt;br /&gt;now", "can&amp;#39;t eat | now"),
            ("sugar <normal and > 200", "sugar < normal and > 200"),
            ("[diet chart](https://a.example/x_y?z=1) [deleted]", "[ diet chart ] ( @ ) @"),
            ("mail a.b@c.example, see webmd.com/flu or u/some_one.", "mail @ , see @ or @ ."),
        ] {
            assert_eq!(shown(text), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(512))]
        #[test]
        fn tokens_are_ordered_slices(text in r"(&amp;|&#39;|&eacute;|<br>|www\.|ER|non|ve|[a-cA1Ix .,'@<\[\n+()–−-]|\PC){0,40}") {
            let mut end = 0;
            for token in tokenize(&text) {
                prop_assert!(end <= token.start && !token.text(&text).is_empty());
                end = token.end;
            }
        }
    }
}
