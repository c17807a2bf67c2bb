//! When two spellings are one term.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lexicon::Lexicon;
use super::tokens::is_apostrophe;
use super::{Token, TokenKind, decode_entities, is_acronym, is_stop_word, letters, signs, tokenize};

/// Raise it when [`term_key`] changes, and servers derive their stored keys again.
pub const TERM_KEY_VERSION: i32 = 2;

/// A word without its case, accents, possessive ending or an acronym's stops, and with a Greek letter spelled out.
pub fn fold(token: &str) -> Cow<'_, str> {
    if token.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        return Cow::Borrowed(token);
    }
    if token.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !token.ends_with("Is") && !token.ends_with("Us") {
        return Cow::Owned(token.to_ascii_lowercase());
    }
    let has_digit = token.bytes().any(|byte| byte.is_ascii_digit());
    let mut folded: String = decode_entities(token)
        .chars()
        .map(|c| if is_apostrophe(c) { '\'' } else { c })
        .nfkd()
        .filter(|&c| !is_combining_mark(c) && c != '\u{ad}' && (has_digit || c != '.'))
        .flat_map(char::to_lowercase)
        .collect();
    // In lower case, the plural of `MRI` would look like a singular such as `psoriasis`.
    let is_acronym_plural = token.len() > 3 && (token.ends_with("Is") || token.ends_with("Us")) && is_acronym(token);
    if is_acronym_plural {
        folded.pop();
    } else if folded.ends_with("'s") {
        folded.truncate(folded.len() - 2);
    }
    Cow::Owned(letters::spell_greek(&folded).unwrap_or(folded))
}

/// The base of a folded word: as a noun where it can be one, else as a verb.
///
/// It ignores the sentence on purpose, so that a vocabulary's terms and running text always agree.
pub fn base_form(folded: &str) -> &str {
    if folded.len() <= 2 || is_stop_word(folded) {
        return folded;
    }
    if let Some(form) = Lexicon::shipped().get(folded) {
        return form.base.as_deref().unwrap_or(folded);
    }
    let is_singular = folded.len() <= 3 || ["ss", "us", "is"].iter().any(|ending| folded.ends_with(ending));
    let has_long_ending =
        folded.len() > 5 && ["uses", "sses", "shes", "xes"].iter().any(|ending| folded.ends_with(ending));
    if is_singular { folded } else { folded.strip_suffix(if has_long_ending { "es" } else { "s" }).unwrap_or(folded) }
}

impl Token {
    /// Its [folded](fold) text. A sign is `+` or `-`, however it is written.
    pub fn folded<'a>(&self, source: &'a str) -> Cow<'a, str> {
        match self.kind {
            TokenKind::Sign => Cow::Borrowed(self.standard_text(source)),
            _ => fold(self.text(source)),
        }
    }

    /// Its text, with a sign or a Roman numeral as a term key has it.
    #[inline]
    pub fn standard_text<'a>(&self, source: &'a str) -> &'a str {
        let text = self.text(source);
        match self.kind {
            TokenKind::Sign => signs::key_word(text),
            TokenKind::Numeral => letters::numeral_digits(text).unwrap_or(text),
            _ => text,
        }
    }
}

/// The folded words and signs of a phrase, without its punctuation.
pub fn words(phrase: &str) -> impl Iterator<Item = Cow<'_, str>> {
    tokenize(phrase).filter(Token::is_wordlike).map(|token| token.folded(phrase))
}

/// The same [words], with Roman numerals in digits. Their base forms make the [`term_key`].
pub fn key_words(phrase: &str) -> impl Iterator<Item = Cow<'_, str>> {
    tokenize(phrase).filter(Token::is_wordlike).map(|token| fold(token.standard_text(phrase)))
}

/// Makes a phrase of some [words], with each sign back on its word.
pub fn join_words(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut phrase = String::new();
    for word in words {
        if !phrase.is_empty() && !signs::is_sign(word.as_ref()) {
            phrase.push(' ');
        }
        phrase.push_str(word.as_ref());
    }
    phrase
}

/// The base forms of a phrase, joined by spaces. Two spellings are one term when their keys are equal.
///
/// A sign is a word of its own, so the key of `ER+ tumors` is `er + tumor`.
pub fn term_key(phrase: &str) -> String {
    let mut key = String::with_capacity(phrase.len());
    for word in key_words(phrase) {
        if !key.is_empty() {
            key.push(' ');
        }
        key.push_str(base_form(&word));
    }
    key
}

/// Whether two phrases differ at most in case, and in the shapes of their apostrophes and hyphens.
pub fn is_same_spelling(one: &str, other: &str) -> bool {
    fn plain(phrase: &str) -> impl Iterator<Item = char> {
        phrase.chars().flat_map(char::to_lowercase).map(|c| match c {
            c if is_apostrophe(c) => '\'',
            c if signs::is_hyphen(c) => '-',
            c => c,
        })
    }
    plain(one).eq(plain(other))
}

/// Whether a phrase has a Roman numeral or a Greek letter. Its key hides that, but a search engine's index does not.
pub fn has_notation(phrase: &str) -> bool {
    phrase.contains(|c| matches!(c, 'Α'..='ω')) || tokenize(phrase).any(|token| token.kind == TokenKind::Numeral)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_term_share_a_key() {
        for spellings in [
            &["beta-blocker", "Beta blockers"][..],
            &["Parkinson's disease", "Parkinsons disease", "parkinson’s disease", "parkinson&#39;s disease"],
            &["Ménière disease", "meniere diseases"],
            &["H. pylori", "h pylori", "H.Pylori"],
            &["swollen feet", "swollen foot"],
            &["bolus", "boluses"],
            &["MRI", "MRIs"],
            &["beta blocker", "β-blocker", "&beta;-blockers", "ß-blocker"],
            &["type 2 diabetes", "Type II diabetes", "type-ii diabetes"],
            &["type 1 diabetes", "type I diabetes"],
            &["stage 4", "stage IV"],
            &["factor 5 Leiden", "Factor V Leiden"],
            &["non-Hodgkin lymphoma", "non–Hodgkin lymphoma", "non- Hodgkin lymphoma"],
            &["Crohn's", "crohn’s", "crohnʼs"],
            &["ER+", "er +", "ER(+)", "ER+ve", "ER +ve", "ER⁺"],
            &["HER2-", "HER2−", "her2–", "HER2 -", "HER2 (-)", "HER2-ve", "HER2 -ve"],
            &["ER+/PR-", "ER+ PR-", "ER+PR-", "ER+, PR-"],
            &["ER-/PR-", "ER- PR-", "ER-PR-"],
        ] {
            assert!(spellings.iter().all(|other| term_key(other) == term_key(spellings[0])), "{spellings:?}");
        }
        assert_eq!(term_key("M.R.I."), "mri");
        assert_eq!(term_key("Type 1.5 diabetes"), "type 1.5 diabetes");
    }

    #[test]
    fn only_signs_and_numerals_are_read_as_such() {
        for (phrase, key) in [
            ("Rh- blood", "rh - blood"),
            ("TTF1- tumor", "ttf1 - tumor"),
            ("protein = ++", "protein ++"),
            ("x-ray", "x ray"),
            ("HIV-positive", "hiv positive"),
            ("HER2-neu+", "her2 neu +"),
            ("pre- and post-op", "pre and post op"),
            ("the ER- they", "the er they"),
            ("ER - pain", "er pain"),
            ("ER--pain", "er pain"),
            ("pain- fever", "pain fever"),
            ("TSH- 3", "tsh 3"),
            ("ER\n- pain\n+ fever", "er pain fever"),
            ("niacin+lovastatin + zinc", "niacin lovastatin zinc"),
            ("on IV fluid", "on iv fluid"),
            ("the type I have", "the type i have"),
            ("this stage I think", "this stage i think"),
            ("fragile X", "fragile x"),
            ("nerve x-ray", "nerve x ray"),
            ("penicillin V", "penicillin v"),
            ("5 μg", "5 μg"),
        ] {
            assert_eq!(term_key(phrase), key);
        }
    }
}
