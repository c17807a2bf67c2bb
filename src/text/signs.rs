//! Tells the sign of `ER+` or `HER2-` from a plus that means "and", and from a hyphen or a dash.

use super::is_stop_word;
use super::lexicon::Lexicon;
use super::word_list::WordList;

/// Receptors, blood groups, infections and tests whose results people write with a sign.
static MARKERS: WordList = WordList::new(
    "
    er pr pgr hr ar her her2 neu erbb2 egfr alk ros1 kras nras braf brca brca1 brca2 jak2 flt3 idh p16 p53 pdl1 ph oh
    rh rhd a b o ab kell hla b27 dq2 dq8 iga igd ige igg igm
    hiv hav hbv hcv hpv hsv hsv1 hsv2 ebv cmv gbs mrsa tb ppd pcr covid hbsag hbeag
    ana anca rf ccp acpa tpo gad gad65 achr musk aqp4 mog
    gram node receptor hormone antigen antibody smear culture triple",
);

/// A hyphen after one of these waits for the rest of its word: `pre- and post-op`, `non- alcoholic`.
static PREFIXES: WordList =
    WordList::new("non pre post anti hyper hypo intra inter extra sub peri semi mid multi un re co de bi");

/// Longer words that are in no dictionary are drugs and misspellings, rather than markers.
const MAX_UNLISTED_MARKER_BYTES: usize = 5;

pub fn is_plus(c: char) -> bool {
    matches!(c, '+' | '⁺' | '＋')
}

/// A character that is only ever a minus.
pub fn is_minus(c: char) -> bool {
    matches!(c, '−' | '⁻')
}

/// A character that joins two words when no space is beside it. The longer em dash never does.
pub fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '‐' | '‑' | '‒' | '–' | '−')
}

pub fn is_prefix(word: &str) -> bool {
    PREFIXES.contains(word)
}

fn is_marker(word: &str) -> bool {
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_cell_marker = word.strip_prefix("CD").or(word.strip_prefix("cd")).is_some_and(is_number);
    let is_chromosome_arm = word.strip_suffix(['p', 'q']).is_some_and(is_number);
    is_cell_marker || is_chromosome_arm || MARKERS.contains(word)
}

/// Whether a word that is not listed could still be a marker: it is short, and no English word.
fn may_be_marker(word: &str) -> bool {
    let lowered = word.to_ascii_lowercase();
    (2..=MAX_UNLISTED_MARKER_BYTES).contains(&word.len())
        && word.starts_with(char::is_alphabetic)
        && !is_stop_word(&lowered)
        && !is_prefix(word)
        && Lexicon::shipped().get(&lowered).is_none()
}

/// The letters and digits that a text starts with.
pub fn leading_word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len())]
}

/// Whether nothing more of the phrase follows.
fn is_at_end(after: &str) -> bool {
    let next = after.trim_start_matches(' ').chars().next();
    next.is_none_or(|next| matches!(next, '.' | ',' | ';' | ':' | '!' | '?' | ')' | '/' | '"' | '\n' | '\r'))
}

/// Whether a text starts with another marker and its sign, as the rest of `ER-PR-` does.
fn starts_with_signed_marker(text: &str) -> bool {
    let word = leading_word(text);
    let is_signed = text[word.len()..].starts_with(|c| is_plus(c) || is_hyphen(c));
    is_signed && word.len() > 1 && is_marker(word) && !word.eq_ignore_ascii_case("neu")
}

/// Whether a word can go on with the phrase that a minus ends. `they` or `the` starts a new clause.
fn continues_phrase(next: &str) -> bool {
    let lowered = next.to_ascii_lowercase();
    let is_link = matches!(&*lowered, "and" | "or" | "but" | "so" | "with" | "since" | "for" | "in" | "too");
    next.starts_with(char::is_alphabetic) && (is_link || !is_stop_word(&lowered))
}

fn plus_is_sign(word: &str, is_spaced: bool, after: &str) -> bool {
    if after.starts_with(char::is_alphanumeric) {
        // `CD4+CD25+`, but not `niacin+lovastatin` or `hep A+B`.
        return !is_spaced && word.len() > 1 && is_marker(word);
    }
    !is_spaced || is_at_end(after) || word.len() > 1 && is_marker(word)
}

fn dash_is_sign(word: &str, is_spaced: bool, after: &str) -> bool {
    if after.starts_with(is_hyphen) {
        return false;
    }
    if after.starts_with(char::is_alphanumeric) {
        return !is_spaced && starts_with_signed_marker(after) && word.len() > 1 && is_marker(word);
    }
    if is_at_end(after) {
        return is_marker(word) || !is_spaced && may_be_marker(word);
    }
    let next = leading_word(after.trim_start_matches(' '));
    let is_plain_noun = || next.starts_with(char::is_lowercase) && !is_stop_word(next);
    !is_spaced && (is_marker(word) && continues_phrase(next) || is_plain_noun() && may_be_marker(word))
}

/// The length of the sign at the start of `rest`, which follows `word` either directly or after a space.
pub fn sign_length(word: &str, is_spaced: bool, rest: &str) -> Option<usize> {
    let is_sign = |c| is_plus(c) || is_minus(c) || is_hyphen(c);
    if let Some(inside) = rest.strip_prefix('(') {
        let after = inside.strip_prefix(is_sign)?.strip_prefix(')')?;
        return Some(rest.len() - after.len());
    }
    let first = rest.chars().next().filter(|&first| is_sign(first))?;
    let after = if is_plus(first) { rest.trim_start_matches(is_plus) } else { &rest[first.len_utf8()..] };
    let length = rest.len() - after.len();
    if leading_word(after).eq_ignore_ascii_case("ve") {
        return Some(length + "ve".len());
    }
    let is_true_minus = is_minus(first) && !is_spaced && !after.starts_with(char::is_alphanumeric);
    let is_sign =
        if is_plus(first) { plus_is_sign(word, is_spaced, after) } else { dash_is_sign(word, is_spaced, after) };
    (is_sign || is_true_minus).then_some(length)
}

/// A sign as a word of a term key: `-`, or one `+` for each that is written.
pub fn key_word(sign: &str) -> &'static str {
    match sign.chars().filter(|&c| is_plus(c)).count() {
        0 => "-",
        count => &"++++"[..count.min(4)],
    }
}

/// Whether a word of a term key is a sign.
pub fn is_sign(word: &str) -> bool {
    word.starts_with(['+', '-'])
}
