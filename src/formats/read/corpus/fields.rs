//! Which columns or keys hold text, judged by their names and by what they have held so far.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::CorpusOptions;
use super::names::Roles;
use crate::formats::read::{Result, printable};
use crate::text::Writing;

/// Objects that are keyed by id have endless keys.
const MAX_FIELDS: usize = 2000;
/// The field of a line of plain text, or of a bare string in a list.
pub(super) const BARE_TEXT: usize = 0;
/// Stands for all the fields that are not told apart.
pub(super) const OTHERS: usize = 1;
/// A field holds prose if one in this many of its values does. Most answers to a survey's question may be `none`.
const PROSE_ONE_IN: usize = 5;
/// No list of ready-made answers is this long.
const MANY_WORDINGS: usize = 50;

/// Where a record stands in its file.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// It is meant as a document: a table's row, or an item of the outermost list or of a list of posts.
    #[default]
    Row,
    /// Any other object, at this depth.
    Nested(u64),
    /// A person, or something that posts only refer to.
    Aside,
}

#[derive(Default)]
pub(super) struct Field {
    /// Empty where the name could itself be health data.
    pub label: String,
    pub roles: Roles,
    /// Once set, it stays so.
    pub is_text: bool,
    place: Place,
    is_in_this_file: bool,
    /// How many of its values had letters, how many of those were phrases, and how many of those were prose.
    worded: usize,
    phrases: usize,
    prose: usize,
    bytes: usize,
    wordings: HashSet<u64>,
}

impl Field {
    pub fn see(&mut self, value: &str, writing: Writing) {
        self.worded += usize::from(value.contains(char::is_alphabetic));
        self.phrases += usize::from(writing >= Writing::Phrase);
        self.prose += usize::from(writing == Writing::Prose);
        self.bytes += value.len();
        if writing >= Writing::Phrase && self.wordings.len() < MANY_WORDINGS {
            self.wordings.insert(xxh3_64(value.as_bytes()));
        }
    }

    /// People write their own words. A few phrases over and over are a form's.
    fn is_varied(&self) -> bool {
        self.wordings.len() >= (self.phrases / 2).clamp(1, MANY_WORDINGS)
    }

    fn holds_prose(&self) -> bool {
        self.prose > 0 && self.prose * PROSE_ONE_IN >= self.worded
    }
}

pub(super) struct Fields<'a> {
    pub options: &'a CorpusOptions,
    pub all: Vec<Field>,
    numbers: HashMap<Place, HashMap<String, usize>>,
    /// The names that this file has, as far as they may be shown.
    pub names: Vec<String>,
    /// The field that holds most of this file's text.
    main: usize,
}

impl<'a> Fields<'a> {
    pub fn new(options: &'a CorpusOptions) -> Self {
        let bare = Field { roles: Roles { text: Some(0), ..Roles::default() }, is_text: true, ..Field::default() };
        Self { options, all: vec![bare, Field::default()], numbers: HashMap::default(), names: Vec::new(), main: 0 }
    }

    /// The number of a field. `may_show` is asked whether its name can stand in a message.
    pub fn look_up(&mut self, place: Place, name: &str, may_show: fn(&str) -> bool) -> usize {
        let numbers = self.numbers.entry(place).or_default();
        let known = numbers.get(name).copied();
        if let Some(number) = known.filter(|&number| self.all[number].is_in_this_file) {
            return number;
        }
        let roles = self.options.roles(name);
        let is_shown = roles.any() || may_show(name);
        let is_id = !is_shown && name.starts_with(|first: char| first.is_ascii_digit());
        if known.is_none() && (is_id || self.all.len() >= MAX_FIELDS * (1 + usize::from(roles.any()))) {
            return OTHERS;
        }
        let number = known.unwrap_or_else(|| {
            let label = if is_shown { printable(name.trim()) } else { String::new() };
            numbers.insert(name.to_owned(), self.all.len());
            self.all.push(Field { label, roles, place, ..Field::default() });
            self.all.len() - 1
        });
        self.all[number].is_in_this_file = true;
        if is_shown && !self.names.iter().any(|listed| listed == name) {
            self.names.push(name.to_owned());
        }
        number
    }

    /// Decides which fields are text, by all that has been seen.
    pub fn choose(&mut self) {
        if !self.options.text_fields.is_empty() {
            return self.all.iter_mut().for_each(|field| field.is_text = field.roles.text.is_some());
        }
        let may_be_text =
            |field: &Field| field.is_in_this_file && field.place != Place::Aside && !field.roles.is_profile;
        let mut candidates: Vec<_> = self.all.iter_mut().enumerate().filter(|(_, field)| may_be_text(field)).collect();
        for (_, field) in &mut candidates {
            field.is_text |= match field.roles.text {
                // A number under `post` or `answer` is an id or a count.
                Some(_) => field.worded > 0,
                None => !field.roles.any() && field.holds_prose() && field.is_varied(),
            };
        }
        if !candidates.iter().any(|(_, field)| field.is_text) {
            // Queries are too short to be prose. They still stand out if nothing else has phrases.
            candidates.retain(|(_, field)| !field.roles.any() && field.phrases > 0);
            if let [(_, only)] = &mut candidates[..] {
                only.is_text = only.phrases > 1 && only.is_varied();
            }
        }
        let texts = candidates.iter().filter(|(_, field)| field.is_text);
        let main = texts.max_by_key(|(_, field)| {
            (field.roles.is_body && field.holds_prose(), field.place == Place::Row, field.bytes)
        });
        self.main = main.map_or(BARE_TEXT, |(number, _)| *number);
    }

    /// Whether a nested object is a post because it has this field. Tags, links and awards have text too.
    pub fn marks_post(&self, number: usize, has_author: bool) -> bool {
        let (field, main) = (&self.all[number], &self.all[self.main]);
        let is_named_as_body = field.roles.is_body || field.label == main.label;
        let is_certain = number == self.main || !self.options.text_fields.is_empty();
        field.is_text
            && (is_certain || is_named_as_body && (has_author || field.holds_prose() || field.place == main.place))
    }

    /// Refuses a file whose text was not found, and forgets which fields it had.
    pub fn end_file(&mut self) -> Result<()> {
        let names = std::mem::take(&mut self.names);
        let has_text =
            self.all.iter().any(|field| field.is_in_this_file && (field.is_text || field.roles.text.is_some()));
        self.all.iter_mut().for_each(|field| field.is_in_this_file = false);
        match (names.is_empty(), has_text) {
            (true, _) => Ok(()),
            (false, true) => self.options.check_chosen(&names),
            (false, false) => Err(self.options.unclear_text(&names)),
        }
    }
}
