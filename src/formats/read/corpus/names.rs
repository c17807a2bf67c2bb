//! What the name of a column or key says of it.

use super::CorpusOptions;
use crate::formats::read::table::name_words;
use crate::formats::read::{InputError, Result, list};

/// In the order in which they are joined. A name counts if all its words are here or in `QUALIFIERS`, so
/// `post_title` does and `job_title` does not.
const TEXT_WORDS: &str = "title subject headline description question query selftext body text content message post \
    tweet review sentence document note comment answer reply response";
/// How many of `TEXT_WORDS` also label things other than posts.
const HEADINGS: usize = 4;
const QUALIFIERS: [&str; 9] = ["full", "raw", "search", "self", "thread", "topic", "forum", "patient", "user"];
/// The best first.
const AUTHOR_NAMES: &str = "author, author id, author name, user, username, user name, user id, userid, screen name, \
    poster, anon id, host, hostname, ip, ip address, client ip";
const TIME_NAMES: &str = "timestamp, created utc, created at, created, datetime, date time, date, time, posted at, \
    posted, post date, date posted, published, published at, query time";
/// Keys whose lists hold posts, even as bare strings.
const POST_LISTS: &str = "replies comments answers responses posts messages threads topics questions queries documents";
const PEOPLE: [&str; 6] = ["user", "author", "account", "owner", "member", "profile"];
const PROFILE_PARTS: [&str; 3] = ["bio", "biography", "signature"];

/// Each number is a rank: the lowest comes first, or wins.
#[derive(Clone, Copy, Default)]
pub(super) struct Roles {
    pub text: Option<usize>,
    pub author: Option<usize>,
    pub time: Option<usize>,
    pub count: Option<usize>,
    /// Its text is a post's own, unlike a title, a description or a note, which a tag or an account has too.
    pub is_body: bool,
    /// Its text is about a person, not by one.
    pub is_profile: bool,
    pub lists_posts: bool,
    pub holds_people: bool,
}

impl Roles {
    pub fn any(self) -> bool {
        self.text.or(self.author).or(self.time).or(self.count).is_some()
    }
}

impl CorpusOptions {
    pub(super) fn roles(&self, name: &str) -> Roles {
        let joined = name_words(name);
        let words: Vec<&str> = joined.split(' ').collect();
        let rank = |chosen: &[String], usual: Option<usize>| match chosen {
            [] => usual,
            _ => chosen.iter().position(|chosen| is_same_name(chosen, name)),
        };
        let among = |names: &str| names.split(", ").position(|usual| usual == joined);
        let is_person = |word: &&str| PEOPLE.contains(&word.trim_end_matches('s'));
        let usual_text = text_rank(&words);
        let is_body = usual_text.is_some_and(|rank| rank >= HEADINGS) && !words.contains(&"note");
        let names_profile_part = words.iter().any(|word| PROFILE_PARTS.contains(word));
        Roles {
            text: rank(&self.text_fields, usual_text),
            author: rank(self.author_field.as_slice(), among(AUTHOR_NAMES)),
            time: rank(self.time_field.as_slice(), among(TIME_NAMES)),
            count: rank(self.count_field.as_slice(), None),
            is_body,
            is_profile: names_profile_part || words.first().is_some_and(is_person) && !is_body,
            lists_posts: self.text_fields.is_empty() && POST_LISTS.split(' ').any(|list| list == joined),
            holds_people: words.last().is_some_and(is_person),
        }
    }

    /// Refuses a file that lacks a field which the user named.
    pub(super) fn check_chosen(&self, names: &[String]) -> Result<()> {
        let options = [
            ("text_field", &self.text_fields[..]),
            ("author_field", self.author_field.as_slice()),
            ("time_field", self.time_field.as_slice()),
            ("count_field", self.count_field.as_slice()),
        ];
        for (option, chosen) in options {
            if let Some(missing) = chosen.iter().find(|chosen| !names.iter().any(|name| is_same_name(chosen, name))) {
                let detail = format!("{option} {} is not a column; the columns are {}", list([missing]), list(names));
                return Err(InputError::choose_among(names, detail));
            }
        }
        Ok(())
    }

    pub(super) fn unclear_text(&self, names: &[String]) -> InputError {
        self.check_chosen(names).err().unwrap_or_else(|| {
            let detail = format!(
                "it is unclear which column holds the text; the columns are {}; name one or more with text_field",
                list(names)
            );
            InputError::choose_among(names, detail)
        })
    }
}

fn is_same_name(chosen: &str, name: &str) -> bool {
    chosen.trim().to_lowercase() == name.trim().to_lowercase()
}

fn text_rank(words: &[&str]) -> Option<usize> {
    let rank = |word: &&str| TEXT_WORDS.split(' ').position(|known| known == *word);
    rank(words.last()?)?;
    let ranks: Vec<_> = words.iter().filter(|word| !QUALIFIERS.contains(word)).map(rank).collect::<Option<_>>()?;
    // `answer_title` is a title, and `answer_text` an answer.
    ranks.last().filter(|&&last| last < HEADINGS).or(ranks.first()).copied()
}
