//! The values of OBO clauses. Real ontologies break the grammar in the parts that we do not use, so those are not parsed.

/// What follows a backslash stands for itself, apart from three letters for white space.
fn unescaped(letter: char) -> char {
    if matches!(letter, 'n' | 't' | 'W') { ' ' } else { letter }
}

/// The text up to the first of some characters that is not escaped, and the rest from that character on.
fn until<'a>(value: &'a str, ends: &[char]) -> (String, &'a str) {
    let mut text = String::with_capacity(value.len());
    let mut letters = value.char_indices();
    while let Some((place, letter)) = letters.next() {
        match letter {
            '\\' => text.extend(letters.next().map(|(_, letter)| unescaped(letter))),
            _ if ends.contains(&letter) => return (text, &value[place..]),
            _ => text.push(letter),
        }
    }
    (text, "")
}

/// An unquoted value, without its qualifiers and its comment.
pub fn unquoted(value: &str) -> String {
    let (text, _) = until(value, &['!']);
    let text = text.trim();
    // Braces without a `=` are part of a chemical's name.
    let qualified =
        text.rsplit_once(" {").filter(|(_, qualifiers)| qualifiers.ends_with('}') && qualifiers.contains('='));
    qualified.map_or(text, |(text, _)| text).trim().to_owned()
}

/// A quoted string, and what follows it.
pub fn quoted(value: &str) -> Option<(String, &str)> {
    let (text, rest) = until(value.trim_start().strip_prefix('"')?, &['"']);
    Some((text.trim().to_owned(), rest.strip_prefix('"')?))
}

/// What stands between the braces after a value, if anything does.
pub fn qualifiers(value: &str) -> &str {
    value.split_once('{').map_or("", |(_, rest)| rest.split('}').next().unwrap_or_default())
}
