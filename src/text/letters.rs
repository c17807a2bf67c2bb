//! Letters that are not what they look like: Greek letters, Roman numerals, and the `a` that is no article.

use super::is_stop_word;
use super::lexicon::{Lexicon, WordForm};
use super::signs::leading_word;
use super::word_list::WordList;

/// From α to ω, with both sigmas.
const GREEK_NAMES: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

const NUMERALS: [(&str, &str); 13] = [
    ("i", "1"),
    ("ii", "2"),
    ("iii", "3"),
    ("iv", "4"),
    ("v", "5"),
    ("vi", "6"),
    ("vii", "7"),
    ("viii", "8"),
    ("ix", "9"),
    ("x", "10"),
    ("xi", "11"),
    ("xii", "12"),
    ("xiii", "13"),
];

/// After one of these, `I`, `IV`, `V` and `X` are numbers.
static NUMBERED: WordList = WordList::new(
    "type types stage stages grade grades class phase factor level schedule nerve complex axis \
    bipolar mobitz chiari angiotensin",
);

/// After one of these, `a` is usually a letter.
static LETTERED: WordList = WordList::new(
    "vitamin vitamins vit hepatitis hep influenza flu strep streptococcus hemophilia haemophilia \
    type group cluster class grade stage factor part immunoglobulin coenzyme protein lipoprotein apolipoprotein \
    hemoglobin toxin retin",
);

/// Before one of these, `a` is always the article.
static AFTER_ARTICLE: WordList = WordList::new(
    "few lot very really more much quite rather one less not little bit couple number long \
    short good while second third minute hour day night week month year decade time",
);

fn greek_name(letter: char) -> Option<&'static str> {
    GREEK_NAMES.get((letter as usize).checked_sub('α' as usize)?).copied()
}

/// A word in lower case with its one Greek letter spelled out. A word of Greek, or a unit such as `μg`, has none.
pub fn spell_greek(word: &str) -> Option<String> {
    // Many keyboards have the German letter, and none the Greek.
    if word == "ß" {
        return Some("beta".to_owned());
    }
    let mut letters = word.chars().filter_map(|letter| Some((letter, greek_name(letter)?)));
    let (letter, name) = letters.next()?;
    let is_micro = letter == 'μ' && word != "μ";
    (letters.next().is_none() && !is_micro).then(|| word.replace(letter, name))
}

/// The digits of a Roman numeral, up to XIII.
pub fn numeral_digits(word: &str) -> Option<&'static str> {
    NUMERALS.iter().find(|(numeral, _)| numeral.eq_ignore_ascii_case(word)).map(|&(_, digits)| digits)
}

/// Whether the text after `I` makes it the pronoun, as in `the type I have`.
fn follows_pronoun(after: &str) -> bool {
    let next = leading_word(after.strip_prefix(' ').unwrap_or_default()).to_ascii_lowercase();
    match &*next {
        "and" | "or" | "is" | "in" | "with" | "for" | "since" | "to" | "at" | "vs" | "but" => false,
        next if is_stop_word(next) => true,
        next => {
            let is_contraction = after.get(1 + next.len()..).is_some_and(|rest| rest.starts_with(['\'', '’']));
            is_contraction || Lexicon::shipped().classes(next) & (WordForm::VERB | WordForm::ADVERB) != 0
        }
    }
}

/// Whether a word is a Roman numeral, given the word before it and the text after it.
pub fn is_numeral(previous: &str, word: &str, after: &str) -> bool {
    match numeral_digits(word) {
        None => false,
        Some("1") => NUMBERED.contains(previous) && !follows_pronoun(after),
        Some("10") => NUMBERED.contains(previous) && !after.get(1..).is_some_and(|rest| rest.starts_with("ray")),
        Some("4" | "5" | "6" | "11") => NUMBERED.contains(previous),
        Some(_) => !previous.is_empty(),
    }
}

/// Whether a word is one that the letter `a` often follows.
pub fn takes_letter(word: &str) -> bool {
    LETTERED.contains(word)
}

/// Whether `a` or `A` is the letter of `hep a`, and not the article of `hepatitis a year ago`. It takes the tokens
/// around it as they are written, and empty ones at an end of the sentence.
pub fn is_letter_a(previous: &str, a: &str, next: &str) -> bool {
    let Some(first) = next.chars().next() else { return true };
    if a == "A" && next.contains(char::is_lowercase) {
        return true;
    }
    if !first.is_alphabetic() {
        let is_closing = matches!(first, '.' | ',' | ';' | ':' | '!' | '?' | ')' | '/' | '&' | '+' | '-');
        return is_closing || a == "A" || takes_letter(previous);
    }
    if AFTER_ARTICLE.contains(next) {
        return false;
    }
    let next = next.to_lowercase();
    let is_only_adjective = Lexicon::shipped().classes(&next) & !WordForm::ADVERB == WordForm::ADJECTIVE;
    a == "A" || is_stop_word(&next) || takes_letter(previous) && !is_only_adjective
}
