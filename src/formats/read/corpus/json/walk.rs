//! Finds the documents in a JSON value while it is parsed. Each object with a text field is one, at any depth.

use foldhash::HashMap;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Progress;
use crate::formats::read::corpus::CorpusReader;
use crate::formats::read::corpus::fields::{Draft, Fields, Roles};
use crate::formats::read::error::{InputError, Result};
use crate::formats::read::report::Skips;
use crate::formats::read::table::{is_name, name_words};

/// Keys whose lists hold posts, even as bare strings.
const POST_LISTS: [&str; 12] = [
    "replies",
    "comments",
    "answers",
    "responses",
    "posts",
    "messages",
    "children",
    "threads",
    "topics",
    "questions",
    "queries",
    "documents",
];
/// Replies wait for the post that holds them, so that it comes first, but no more than this many bytes of them.
const MAX_WAITING_BYTES: usize = 1 << 20;
/// Objects keyed by id have endless keys.
const MAX_KEYS: usize = 1000;

#[derive(Clone, Copy, Default)]
struct Key {
    roles: Roles,
    lists_posts: bool,
    /// It names a person, inside an author that is an object.
    identifies: bool,
    noted: bool,
}

/// The keys of one file.
#[derive(Default)]
pub(super) struct Keys {
    known: HashMap<String, Key>,
    names: Vec<String>,
}

impl Keys {
    fn look_up(&mut self, name: &str, fields: &Fields) -> Key {
        if let Some(&key) = self.known.get(name) {
            return key;
        }
        let (words, roles) = (name_words(name), fields.roles(name));
        let identifies = ["id", "name", "login"].contains(&words.as_str());
        let key = Key { roles, lists_posts: POST_LISTS.contains(&words.as_str()), identifies, noted: false };
        let used = roles.text.or(roles.author).or(roles.time).is_some();
        if self.known.len() < MAX_KEYS * (1 + usize::from(used)) && (used || is_name(name)) {
            self.known.insert(name.to_owned(), key);
            self.names.push(name.to_owned());
        }
        key
    }

    pub fn check(&self, fields: &Fields) -> Result<()> {
        match (self.names.is_empty(), self.known.values().any(|key| key.roles.text.is_some())) {
            (true, _) => Ok(()),
            (false, true) => fields.check_chosen(&self.names),
            (false, false) => Err(fields.unclear_text(&self.names)),
        }
    }
}

pub(super) struct Walk<'a, 'b> {
    corpus: &'a mut CorpusReader<'b>,
    skips: &'a mut Skips,
    keys: &'a mut Keys,
    progress: &'a Progress,
    /// A line of JSON Lines is held until it proves well formed. A stream may be too long for that.
    streaming: bool,
    waiting: Vec<Draft>,
    waiting_bytes: usize,
    found: u64,
    /// Serde's errors cannot carry ours.
    failure: Option<InputError>,
}

impl<'a, 'b> Walk<'a, 'b> {
    pub fn new(
        corpus: &'a mut CorpusReader<'b>,
        skips: &'a mut Skips,
        keys: &'a mut Keys,
        progress: &'a Progress,
        streaming: bool,
    ) -> Self {
        let waiting = Vec::new();
        Self { corpus, skips, keys, progress, streaming, waiting, waiting_bytes: 0, found: 0, failure: None }
    }

    /// The inner error is the parser's.
    pub fn value<'de, D: Deserializer<'de>>(&mut self, parser: D) -> Result<std::result::Result<(), D::Error>> {
        let owner = &mut Draft::default();
        let parsed = Node { walk: self, owner, key: Key::default(), depth: 0, place: Place::Row }.deserialize(parser);
        self.failure.take().map_or(Ok(parsed.map(drop)), Err)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.waiting_bytes = 0;
        self.waiting.drain(..).try_for_each(|draft| self.corpus.emit(draft, self.skips))
    }

    fn queue(&mut self, draft: Draft, position: usize) -> Result<()> {
        self.found += 1;
        self.waiting_bytes += draft.text_bytes() + size_of::<Draft>();
        self.waiting.insert(position.min(self.waiting.len()), draft);
        if self.streaming && self.waiting_bytes > MAX_WAITING_BYTES { self.flush() } else { Ok(()) }
    }

    fn note_use(&mut self, name: &str) {
        if let Some(key) = self.keys.known.get_mut(name).filter(|key| !key.noted) {
            key.noted = true;
            self.corpus.fields.note_use(name, key.roles);
        }
    }

    fn carry<E: de::Error>(&mut self, result: Result<()>) -> std::result::Result<(), E> {
        result.map_err(|error| {
            self.failure = Some(error);
            E::custom("stopped")
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// The value is meant as a document or a list of them, so it is counted if it gives none.
    Row,
    /// It belongs to an object that has shown no text.
    Open,
    /// It describes a post, as tags and profiles do.
    Detail,
}

struct Node<'n, 'a, 'b> {
    walk: &'n mut Walk<'a, 'b>,
    /// The object that this value is a field of, under `key`.
    owner: &'n mut Draft,
    key: Key,
    depth: u64,
    place: Place,
}

impl Node<'_, '_, '_> {
    fn line(&self) -> u64 {
        self.walk.progress.line.get()
    }

    fn descend<E: de::Error>(&mut self) -> std::result::Result<u64, E> {
        self.walk.carry(self.walk.corpus.limits.check_json_depth(self.depth + 1, self.line()))?;
        Ok(self.depth + 1)
    }

    fn scalar<E: de::Error>(self, value: &str, is_string: bool) -> std::result::Result<bool, E> {
        let line = self.line();
        if self.place == Place::Row {
            // A lone string among lines of objects is a stray, not a post.
            let draft = if is_string && self.depth > 0 { Draft::of_text(value, line) } else { Draft::at(line) };
            let queued = self.walk.queue(draft, usize::MAX);
            return self.walk.carry(queued).map(|()| false);
        }
        // A number under `post` or `answer` is an id or a count.
        let is_text = is_string || !self.walk.corpus.fields.options.text_fields.is_empty();
        let roles = Roles { text: self.key.roles.text.filter(|_| is_text), ..self.key.roles };
        self.owner.add(roles, value);
        self.walk.carry(self.walk.corpus.limits.check_document(self.owner.text_bytes(), line))?;
        Ok(roles.text.or(roles.author).or(roles.time).is_some())
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_, '_, '_> {
    /// Whether the value went into its owner.
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> std::result::Result<bool, D::Error> {
        self.walk.progress.value_bytes.set(0);
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_, '_, '_> {
    type Value = bool;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("any JSON value")
    }

    fn visit_str<E: de::Error>(self, value: &str) -> std::result::Result<bool, E> {
        self.scalar(value, true)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> std::result::Result<bool, E> {
        self.scalar(&value.to_string(), false)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> std::result::Result<bool, E> {
        self.scalar(&value.to_string(), false)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> std::result::Result<bool, E> {
        self.scalar(&value.to_string(), false)
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> std::result::Result<bool, E> {
        self.visit_unit()
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<bool, E> {
        self.scalar("", false).map(|_| false)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> std::result::Result<bool, A::Error> {
        let depth = self.descend()?;
        let Node { walk, owner, key, place, .. } = self;
        let lists_posts = key.lists_posts && walk.corpus.fields.options.text_fields.is_empty();
        let place = if lists_posts { Place::Row } else { place };
        let mut used = false;
        while let Some(item_used) = items.next_element_seed(Node { walk, owner, key, depth, place })? {
            used |= item_used;
        }
        Ok(used)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> std::result::Result<bool, A::Error> {
        let depth = self.descend()?;
        let mut draft = Draft::at(self.line());
        let Node { walk, owner, key: own_key, place: own_place, .. } = self;
        let (position, found_before) = (walk.waiting.len(), walk.found);
        let mut names_author = false;
        while let Some(name) = entries.next_key::<String>()? {
            let mut key = walk.keys.look_up(&name, &walk.corpus.fields);
            if own_place == Place::Detail && key.roles.heading {
                key.roles.text = None;
            }
            let describes = draft.text_bytes() > 0 && !key.lists_posts && key.roles.text.is_none();
            let place = if describes || key.roles.author.is_some() { Place::Detail } else { Place::Open };
            if own_key.roles.author.is_some() && (key.identifies || key.roles.author.is_some()) {
                let key = Key { roles: Roles { author: own_key.roles.author, ..Roles::default() }, ..Key::default() };
                names_author |= entries.next_value_seed(Node { walk, owner, key, depth, place })?;
            } else if entries.next_value_seed(Node { walk, owner: &mut draft, key, depth, place })? {
                walk.note_use(&name);
            }
        }
        if draft.text_bytes() > 0 || (own_place == Place::Row && walk.found == found_before) {
            let queued = walk.queue(draft, position);
            walk.carry(queued)?;
        }
        Ok(names_author)
    }
}
