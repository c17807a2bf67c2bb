//! Which columns or keys hold a document's text, author and time.

use super::CorpusOptions;
use crate::formats::read::Report;
use crate::formats::read::error::{InputError, Result, list};
use crate::formats::read::table::name_words;
use crate::formats::read::text::printable;

/// In the order in which they are joined. A name counts if all its words are here or in `QUALIFIERS`, so
/// `post_title` does and `job_title` does not.
const TEXT_WORDS: [&str; 21] = [
    "title",
    "subject",
    "headline",
    "description",
    "question",
    "query",
    "selftext",
    "body",
    "text",
    "content",
    "message",
    "post",
    "tweet",
    "review",
    "sentence",
    "document",
    "note",
    "comment",
    "answer",
    "reply",
    "response",
];
/// How many of `TEXT_WORDS` also label things other than posts.
const HEADINGS: usize = 4;
const QUALIFIERS: [&str; 9] = ["full", "raw", "search", "self", "thread", "topic", "forum", "patient", "user"];
/// The best first.
const AUTHOR_NAMES: [&str; 16] = [
    "author",
    "author id",
    "author name",
    "user",
    "username",
    "user name",
    "user id",
    "userid",
    "screen name",
    "poster",
    "anon id",
    "host",
    "hostname",
    "ip",
    "ip address",
    "client ip",
];
const TIME_NAMES: [&str; 15] = [
    "timestamp",
    "created utc",
    "created at",
    "created",
    "datetime",
    "date time",
    "date",
    "time",
    "posted at",
    "posted",
    "post date",
    "date posted",
    "published",
    "published at",
    "query time",
];
const NO_AUTHOR: [&str; 2] = ["[deleted]", "[removed]"];
const MAX_FIELDS_REPORTED: usize = 50;

/// What a field is used for. Each number is a rank: the lowest comes first, or wins.
#[derive(Clone, Copy, Default)]
pub(super) struct Roles {
    pub text: Option<usize>,
    pub author: Option<usize>,
    pub time: Option<usize>,
    /// A title or a description, which a tag or an attachment may have as well.
    pub heading: bool,
}

pub(super) struct Fields<'a> {
    pub options: &'a CorpusOptions,
    pub used: Report,
    author_rank: Option<usize>,
    time_rank: Option<usize>,
}

impl<'a> Fields<'a> {
    pub fn new(options: &'a CorpusOptions) -> Self {
        Self { options, used: Report::default(), author_rank: None, time_rank: None }
    }

    pub fn roles(&self, name: &str) -> Roles {
        let words = name_words(name);
        let rank = |chosen: &[String], usual: Option<usize>| match chosen {
            [] => usual,
            _ => chosen.iter().position(|chosen| is_same_name(chosen, name)),
        };
        let among = |names: &[&str]| names.iter().position(|&usual| usual == words);
        let text = rank(&self.options.text_fields, text_rank(&words));
        Roles {
            text,
            author: rank(self.options.author_field.as_slice(), among(&AUTHOR_NAMES)),
            time: rank(self.options.time_field.as_slice(), among(&TIME_NAMES)),
            heading: self.options.text_fields.is_empty() && text.is_some_and(|rank| rank < HEADINGS),
        }
    }

    pub fn note_use(&mut self, name: &str, roles: Roles) {
        let name = printable(name.trim());
        let text_fields = &mut self.used.text_fields;
        if roles.text.is_some() && text_fields.len() < MAX_FIELDS_REPORTED && !text_fields.contains(&name) {
            text_fields.push(name.clone());
        }
        for (rank, best, used) in [
            (roles.author, &mut self.author_rank, &mut self.used.author_field),
            (roles.time, &mut self.time_rank, &mut self.used.time_field),
        ] {
            if rank.is_some_and(|rank| best.is_none_or(|best| rank < best)) {
                (*best, *used) = (rank, Some(name.clone()));
            }
        }
    }

    /// Refuses a file that lacks a field which the user named.
    pub fn check_chosen(&self, names: &[String]) -> Result<()> {
        let CorpusOptions { text_fields, author_field, time_field } = self.options;
        let options = [
            ("text_field", &text_fields[..]),
            ("author_field", author_field.as_slice()),
            ("time_field", time_field.as_slice()),
        ];
        for (option, chosen) in options {
            if let Some(missing) = chosen.iter().find(|chosen| !names.iter().any(|name| is_same_name(chosen, name))) {
                let (missing, names) = (list([missing]), list(names));
                return Err(InputError::Unreadable(format!(
                    "{option} {missing} is not a column; the columns are {names}"
                )));
            }
        }
        Ok(())
    }

    pub fn unclear_text(&self, names: &[String]) -> InputError {
        self.check_chosen(names).err().unwrap_or_else(|| {
            InputError::Unreadable(format!(
                "it is unclear which column holds the text; the columns are {}; name one or more with text_field",
                list(names)
            ))
        })
    }
}

fn is_same_name(chosen: &str, name: &str) -> bool {
    chosen.trim().to_lowercase() == name.trim().to_lowercase()
}

fn text_rank(words: &str) -> Option<usize> {
    let rank = |word: &str| TEXT_WORDS.iter().position(|&known| known == word);
    rank(words.rsplit(' ').next()?)?;
    let ranks: Option<Vec<_>> = words.split(' ').filter(|word| !QUALIFIERS.contains(word)).map(rank).collect();
    let ranks = ranks?;
    // `answer_title` is a title, and `answer_text` an answer.
    ranks.last().filter(|&&last| last < HEADINGS).or(ranks.first()).copied()
}

/// A document's fields, gathered in any order.
#[derive(Default)]
pub(super) struct Draft {
    pub line: u64,
    texts: Vec<(usize, String)>,
    author: Option<(usize, String)>,
    time: Option<(usize, String)>,
    bytes: usize,
}

impl Draft {
    pub fn at(line: u64) -> Self {
        Self { line, ..Self::default() }
    }

    pub fn of_text(text: &str, line: u64) -> Self {
        let mut draft = Self::at(line);
        draft.add(Roles { text: Some(0), ..Roles::default() }, text);
        draft
    }

    pub fn add(&mut self, roles: Roles, value: &str) {
        let trimmed = value.trim();
        if trimmed.is_empty() {
            return;
        }
        if let Some(rank) = roles.text {
            self.bytes += value.len();
            self.texts.push((rank, trimmed.to_owned()));
        }
        for (rank, best) in [(roles.author, &mut self.author), (roles.time, &mut self.time)] {
            if let Some(rank) = rank.filter(|&rank| best.as_ref().is_none_or(|(best, _)| rank < *best)) {
                *best = Some((rank, trimmed.to_owned()));
            }
        }
    }

    pub fn text_bytes(&self) -> usize {
        self.bytes
    }

    /// The text, the author and the time as written.
    pub fn into_parts(mut self) -> (String, Option<String>, Option<String>) {
        self.texts.sort_by_key(|(rank, _)| *rank);
        // Exports often hold the same text under two names, which would count each word twice.
        self.texts.dedup_by(|(_, later), (_, earlier)| later == earlier);
        let text = self.texts.into_iter().map(|(_, text)| text).reduce(|all, next| all + "\n" + &next);
        let author = self.author.map(|(_, author)| author).filter(|author| !NO_AUTHOR.contains(&author.as_str()));
        (text.unwrap_or_default(), author, self.time.map(|(_, time)| time))
    }
}
