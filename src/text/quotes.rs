//! The parts of a post that quote someone else.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Gap, Token, tokenize};

/// What opens or closes a quotation in BBCode or HTML.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)(?:\[(/?)quote|(?:<|&lt;)(/?)(?:blockquote|q))(?:[ =\]>]|&gt;)").expect("the pattern is valid")
});

/// Whether a line starts with Markdown's mark of a quotation. In `>200 is high` it means "more than".
fn is_marked(line: &str) -> bool {
    let line = line.trim_start();
    let quoted = [">", "&gt;", "&amp;gt;"].iter().find_map(|mark| line.strip_prefix(mark));
    quoted.is_some_and(|quoted| !quoted.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether a line says whose words follow. What `I` or `my doctor` wrote is the writer's own report.
fn is_attribution(line: &str) -> bool {
    if let Some((writer, _)) = line.split_once(" wrote:") {
        let mut last_words = writer.rsplit(' ');
        let is_own = last_words.next().is_some_and(|last| last.eq_ignore_ascii_case("i"));
        return !is_own && !last_words.next().is_some_and(|word| word.eq_ignore_ascii_case("my"));
    }
    let line = line.trim();
    let is_forum_header = line.strip_suffix(" said:").is_some_and(|writer| !writer.contains(' '));
    is_forum_header || line.starts_with("Originally Posted by") || line.starts_with("-----Original Message")
}

fn tagged_spans(text: &str, spans: &mut Vec<Range<usize>>) {
    let mut depth = 0usize;
    let mut start = 0;
    for tag in TAG.find_iter(text) {
        if !tag.as_str().contains('/') {
            start = if depth == 0 { tag.start() } else { start };
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
            spans.extend((depth == 0).then_some(start..tag.end()));
        }
    }
    spans.extend((depth > 0).then_some(start..text.len()));
}

fn line_spans(text: &str, spans: &mut Vec<Range<usize>>) {
    let mut start = 0;
    let mut is_quoting = false;
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        // As in Markdown, a quotation runs on to the next blank line.
        is_quoting = is_marked(line) || is_quoting && !line.trim().is_empty();
        if is_quoting {
            spans.push(start..end);
        } else if is_attribution(line) {
            let header_end = line.find(" wrote:").map_or(end, |at| start + at + " wrote:".len());
            let rest = text[header_end..].trim_start();
            let has_own_end = is_marked(rest) || TAG.find(rest).is_some_and(|tag| tag.start() < line.len());
            if !has_own_end {
                // Nothing shows where the quotation ends, and leaving words out is the safe mistake.
                return spans.push(start..text.len());
            }
            spans.push(start..header_end);
        }
        start = end;
    }
}

/// The quotations of a post, in bytes, by their starts. They may overlap.
fn quoted_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    tagged_spans(text, &mut spans);
    line_spans(text, &mut spans);
    spans.sort_unstable_by_key(|span| span.start);
    spans
}

/// The tokens of a post that are its writer's own. Those after a quotation start a sentence.
pub fn own_tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut spans = quoted_spans(text).into_iter().peekable();
    let mut quoted_until = 0;
    let mut follows_quotation = false;
    tokenize(text).filter_map(move |mut token| {
        while let Some(span) = spans.next_if(|span| span.start <= token.start) {
            quoted_until = span.end.max(quoted_until);
            follows_quotation = true;
        }
        if token.start < quoted_until {
            return None;
        }
        if std::mem::take(&mut follows_quotation) {
            token.gap = Gap::Sentence;
        }
        Some(token)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_are_left_out() {
        for (post, own) in [
            ("a\n> theirs\nwrapped\n\nb", "a b"),
            ("&gt;theirs\n\nb", "b"),
            (">200 is high", "> 200 is high"),
            ("a [QUOTE=\"x\"]one [quote]two[/quote] three[/QUOTE] b", "a b"),
            ("a <blockquote class=\"x\"><p>theirs</p></blockquote> b", "a b"),
            ("a &lt;blockquote&gt;theirs&lt;/blockquote&gt; b", "a b"),
            ("a [quote]never closed", "a"),
            ("a\nOn Monday, X wrote:\ntheirs\n\nmore of theirs", "a"),
            ("X wrote:\n> theirs\n\nb", "b"),
            ("X wrote: <blockquote>theirs</blockquote> b", "b"),
            ("X said:\ntheirs", ""),
            ("my doctor wrote: rest", "my doctor wrote : rest"),
        ] {
            assert_eq!(own_tokens(post).map(|token| token.text(post)).collect::<Vec<_>>().join(" "), own, "{post}");
        }
    }
}
