//! Whether a search query is in English.

use super::lexicon::Lexicon;
use super::word_list::WordList;
use super::{is_stop_word, words};

/// Common short words of Spanish, Portuguese, French, Italian, German and Dutch that English does not share.
static FOREIGN_WORDS: WordList = WordList::new(
    "de del el en la las los que por para con es una como cuantos casos sintomas \
    da das dos em na nos le les des du et au est sur pour il di che della nel sintomi \
    der und im ist von mit bei wie zum den aktuell het een van op",
);

/// Those of them that English health queries have too: `post op`, `im dizzy`, `low na`.
static SHARED_WORDS: WordList = WordList::new("op im na em nos con van den pour est di");

/// Queries are too short for a statistical detector, and most drug names are in no dictionary. So a query counts as
/// English unless it shows another language: another script, or more foreign words than English ones.
pub fn looks_english(query: &str) -> bool {
    let words: Vec<_> = words(query).collect();
    let mut balance = 0;
    for (at, word) in words.iter().enumerate() {
        if !word.is_ascii() {
            return false;
        }
        // In their own languages these words link two others, so at an end of the query they are English.
        let is_inside = at > 0 && at + 1 < words.len();
        if SHARED_WORDS.contains(word) {
            balance -= i32::from(is_inside);
        } else if FOREIGN_WORDS.contains(word) {
            balance -= 2;
        } else if is_stop_word(word) || Lexicon::shipped().get(word).is_some() {
            balance += 1;
        }
    }
    let has_accent = query.chars().any(|c| c.is_alphabetic() && !c.is_ascii() && !matches!(c, 'Α'..='ω'));
    balance >= i32::from(has_accent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_english_and_unknown_names() {
        for query in ["ozempic", "vitamin e dose", "Ménière disease", "de quervain thumb pain"] {
            assert!(looks_english(query), "{query}");
        }
        for query in ["post op", "im dizzy", "low na", "post op ozempic", "low na levels", "β hcg"] {
            assert!(looks_english(query), "{query}");
        }
        for query in ["冠状病毒", "sintomas del virus", "fièvre symptômes", "virus in der schweiz und italien"] {
            assert!(!looks_english(query), "{query}");
        }
    }
}
