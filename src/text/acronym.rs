//! What counts as an acronym, and which words one stands for.

/// Whether a word is written as an acronym: in capitals, apart from a plural or possessive ending.
pub fn is_acronym(word: &str) -> bool {
    let stem = word.trim_end_matches(['s', '\'', '’']);
    stem.len() > 1 && !stem.contains(char::is_lowercase)
}

/// How many of the last words it takes to spell the short form: its letters in order, the first starting a word.
pub fn words_spelling(short: &str, words: &[&str]) -> Option<usize> {
    let (first, rest) = short.split_at_checked(1).filter(|_| (2..=10).contains(&short.len()))?;
    let is_spelled = |long: &[&str]| {
        let mut letters = long.iter().flat_map(|word| word.chars()).skip(1);
        long[0].starts_with(first) && rest.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let lengths = 1..=words.len().min(short.len() + 2);
    let is_longer =
        |long: &[&str]| !long.contains(&short) && long.iter().map(|word| word.len()).sum::<usize>() > short.len() + 2;
    lengths
        .into_iter()
        .find(|length| is_spelled(&words[words.len() - length..]))
        .filter(|length| is_longer(&words[words.len() - length..]))
}
