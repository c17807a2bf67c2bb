//! Recognises what forum software leaves in a post: entities, HTML tags, placeholders and addresses.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// No pattern looks further ahead than this, so tokenising stays linear whatever the input.
const LOOKAHEAD: usize = 400;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn length_at_start(regex: &Regex, text: &str) -> Option<usize> {
    regex.find(&text[..text.floor_char_boundary(LOOKAHEAD)]).map(|found| found.end())
}

/// The character that an entity at the start of `text` stands for, and the entity's length.
pub fn entity(text: &str) -> Option<(char, usize)> {
    // Forums often escape twice: `&amp;#39;`.
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^&(?:amp;)*#?[A-Za-z0-9]{2,8};"));
    let length = length_at_start(&ENTITY, text)?;
    let name = text[1..length - 1].rsplit(';').next()?;
    let escaped = format!("&{name};");
    match html_escape::decode_html_entities(&escaped) {
        decoded if decoded != escaped => Some((decoded.chars().next()?, length)),
        _ => text.starts_with("&amp;").then_some(('&', "&amp;".len())),
    }
}

/// The text with its entities replaced by the characters that the tokeniser read them as.
pub fn decode_entities(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return Cow::Borrowed(text);
    }
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find('&') {
        let (character, length) = entity(&rest[at..]).unwrap_or(('&', 1));
        decoded.push_str(&rest[..at]);
        decoded.push(character);
        rest = &rest[at + length..];
    }
    Cow::Owned(decoded + rest)
}

pub struct HtmlTag {
    pub length: usize,
    pub ends_sentence: bool,
}

/// An HTML or BBCode tag at the start of `text`. Only known names count, since `<` is also "less than".
pub fn html_tag(text: &str) -> Option<HtmlTag> {
    fn tag(names: &str) -> Regex {
        let html = format!(r"(?:<|&lt;)/?(?:{names})(?:\s+[a-z-]+=[^<>]*?)?\s*/?(?:>|&gt;)");
        pattern(&format!(r"(?i-u:^)(?i:{html}|\[/?(?:{names})(?:=[^\]]*)?\])"))
    }
    static INLINE: LazyLock<Regex> = LazyLock::new(|| tag("a|b|i|u|em|strong|span|font|sub|sup|code|url|color|size"));
    static BLOCK: LazyLock<Regex> =
        LazyLock::new(|| tag("br|p|div|li|ul|ol|h[1-6]|hr|blockquote|quote|pre|table|tbody|tr|td|th|img|html|body"));
    let found = |regex, ends_sentence| length_at_start(regex, text).map(|length| HtmlTag { length, ends_sentence });
    found(&BLOCK, true).or_else(|| found(&INLINE, false))
}

/// The length of a placeholder such as `[deleted]` at the start of `text`.
pub fn placeholder(text: &str) -> Option<usize> {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)^\[(?:deleted|removed|redacted|name|location|contact|email|phone|date)[a-z ]*\]")
    });
    length_at_start(&PLACEHOLDER, text)
}

/// The length of a URL, e-mail address or handle at the start of `text`.
pub fn address(text: &str) -> Option<usize> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x-u) ^(?: (?i: (?:https?|ftp):// | www\. )
                | (?u: [\pL0-9_.%+'-]+ @ [\pL0-9-]+ \. \pL )
                | (?u: @ [0-9]* [\pL_] [\pL0-9_-]{2} )
                | [ur]/ [A-Za-z_][\w-]{2}
                | u/ [0-9]+ [A-Za-z_][\w-]{2}
                | (?: [\w-]+ \. ){1,5} (?: com|org|net|edu|gov|io|ly|co\.uk|html?|php|pdf|jpe?g|png ) \b )",
        )
    });
    let opening = length_at_start(&OPENING, text)?;
    let is_end = |c: char| c.is_whitespace() || matches!(c, '<' | '>' | '"' | ')' | ']');
    let rest = &text[opening..];
    let rest = &rest[..rest.find(is_end).unwrap_or(rest.len())];
    Some(opening + rest.trim_end_matches(['.', ',', '!', '?', ';', ':']).len())
}
