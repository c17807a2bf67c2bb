//! The ids of local concepts. `CL` is the customary prefix of a CUI that the UMLS did not issue.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::text::lexicon::Lexicon;
use crate::text::{self, term_key};

/// The id that a key hashes to.
pub fn cui_of_key(key: &str) -> String {
    format!("CL{:012}", xxh3_64(key.as_bytes()) % 10u64.pow(12))
}

/// A name's term key, followed by those of its acronyms that are also words: `AIDS` is not `aid`, while `CGM` is `cgm`.
fn name_key(name: &str) -> String {
    let words: Vec<&str> = text::tokenize(name).filter(text::Token::is_wordlike).map(|word| word.text(name)).collect();
    let is_shouted = words.len() > 1 && !name.contains(char::is_lowercase);
    let is_word = |folded: &str| Lexicon::shipped().get(folded).is_some() || text::is_stop_word(folded);
    let acronyms = words.into_iter().filter(|word| !is_shouted && text::is_acronym(word) && is_word(&text::fold(word)));
    acronyms.fold(term_key(name), |key, acronym| format!("{key}\n{acronym}"))
}

#[derive(Clone, Debug)]
pub struct LocalId {
    pub cui: String,
    /// The name that it was given for.
    pub name: String,
}

/// Gives each name its id: the one that it has had since an earlier term key, or else a hash of it.
#[derive(Default)]
pub struct LocalIds {
    inherited: HashMap<String, Vec<LocalId>>,
    taken: HashSet<String>,
}

impl LocalIds {
    pub fn new(inherited: impl IntoIterator<Item = LocalId>) -> LocalIds {
        let mut ids = LocalIds::default();
        for id in inherited {
            ids.taken.insert(id.cui.clone());
            ids.inherited.entry(name_key(&id.name)).or_default().push(id);
        }
        ids
    }

    /// A name's ids. It has several only where an earlier key told apart names that are now one.
    pub fn of(&self, name: &str) -> Vec<LocalId> {
        let mut key = name_key(name);
        if let Some(inherited) = self.inherited.get(&key) {
            return inherited.clone();
        }
        // `ER-` may have inherited the hash of `er`.
        while self.taken.contains(&cui_of_key(&key)) {
            key.push('\n');
        }
        vec![LocalId { cui: cui_of_key(&key), name: name.to_owned() }]
    }

    /// The id for a concept of this name.
    pub fn cui(&self, name: &str) -> String {
        let mut ids = self.of(name);
        let closest = ids.iter().position(|id| text::is_same_spelling(&id.name, name)).unwrap_or(0);
        ids.swap_remove(closest).cui
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_follows_from_the_meaning_of_the_name() {
        let ids = LocalIds::default();
        for (one, other) in [("brain fog", "BRAIN FOGS"), ("CGM", "cgm"), ("type II", "type 2")] {
            assert_eq!(ids.cui(one), ids.cui(other), "{one}");
        }
        for (one, other) in [("AIDS", "aid"), ("ALL relapse", "all relapse"), ("HER2+", "HER2-")] {
            assert_ne!(ids.cui(one), ids.cui(other), "{one}");
        }
    }

    #[test]
    fn an_inherited_id_stays_with_its_name() {
        let ids = LocalIds::new([LocalId { cui: cui_of_key("er"), name: "ER-".to_owned() }]);
        assert_eq!(ids.cui("er-"), cui_of_key("er"));
        assert_ne!(ids.cui("er"), cui_of_key("er"));
    }
}
