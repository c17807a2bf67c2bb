//! What a concept's name says, once a terminology's own conventions are taken off it.

use xxhash_rust::xxh3::xxh3_64;

use crate::text::term_key;
use crate::vocabulary::{SemanticGroup, split_semantic_tag};

/// A name without what only files it: `[d]cramp nos (finding)` is `cramp`, and `Pain, Chronic` is `Chronic Pain`.
pub(super) fn plain(name: &str) -> String {
    let (name, _) = split_semantic_tag(name.trim());
    let name = ["[d]", "[m]", "[x]", "bone structure of ", "structure of "]
        .iter()
        .fold(name, |name, start| name.strip_prefix(start).unwrap_or(name));
    let ends = [" nos", " unspecified", ",", " structure", " body substance"];
    let name = ends.iter().fold(name, |name, end| name.strip_suffix(end).unwrap_or(name));
    name.rsplit(", ").collect::<Vec<_>>().join(" ")
}

/// Two wordings are the same if their forms are. `key` is the wording's term key, if that is at hand.
pub(super) fn form(text: &str, key: Option<&str>) -> u64 {
    let key = key.filter(|_| !text.contains(", ")).map_or_else(|| term_key(&plain(text)), str::to_owned);
    // `non-productive` is `nonproductive`, but `type 1 2` is not `type 12`.
    let closed = if key.contains(|letter: char| letter.is_ascii_digit()) { key } else { key.replace(' ', "") };
    xxh3_64(closed.as_bytes())
}

/// Many of the CHV's names end in their kind: SNOMED CT's in a tag, and others in a word that tells homonyms apart.
pub(super) fn tagged_group(name: &str) -> Option<SemanticGroup> {
    let (name, tagged) = split_semantic_tag(name.trim());
    let is_taxon = name.ends_with(" genus") || name.starts_with("genus ") || name.ends_with('>');
    tagged.or(is_taxon.then_some(SemanticGroup::Organism))
}

/// Whether one name is of a cancer, and the other of any tumour. Sources often list the one as a synonym of the other.
pub(super) fn differ_in_malignancy(names: [&str; 2]) -> bool {
    let names = names.map(str::to_lowercase);
    let says = |name: &str, words: &[&str]| words.iter().any(|word| name.contains(word));
    let is_malignant = |name: &str| says(name, &["cancer", "malignan", "carcinom", "sarcom"]);
    let is_any_tumour = |name: &str| says(name, &["neoplasm", "tumor", "tumour"]) && !is_malignant(name);
    names.iter().any(|name| is_malignant(name)) && names.iter().any(|name| is_any_tumour(name))
}
