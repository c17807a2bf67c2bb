//! The short forms that patients commonly use.

use std::sync::LazyLock;

use hashlink::LinkedHashMap;

use crate::text::table_rows;

pub(crate) const ABBREVIATIONS: &str = include_str!("../../assets/labels/abbreviations.tsv");

static LISTED: LazyLock<LinkedHashMap<&str, &str>> =
    LazyLock::new(|| table_rows(ABBREVIATIONS).map(|[short, long_forms]| (short, long_forms)).collect());

/// Whether a folded word is a short form just as it is, and not as a plural.
pub fn is_listed(word: &str) -> bool {
    LISTED.contains_key(word)
}

/// What a folded word, or its singular, may stand for, commonest first.
pub fn long_forms(word: &str) -> impl Iterator<Item = &'static str> + use<> {
    let listed = LISTED.get(word).or_else(|| LISTED.get(word.strip_suffix('s')?));
    listed.copied().into_iter().flat_map(|forms| forms.split("; "))
}

/// Each short form, with what it may stand for.
pub fn all() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    LISTED.iter().map(|(&short, long_forms)| (short, long_forms.split("; ")))
}
