//! Turns each object of a JSON value into a record, at any depth, while it is parsed.

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Progress;
use crate::formats::read::corpus::CorpusReader;
use crate::formats::read::corpus::fields::{OTHERS, Place};
use crate::formats::read::corpus::records::Record;
use crate::formats::read::table::is_name;
use crate::formats::read::{InputError, Result, Skips};

/// Where Twitter's API puts all that the posts refer to.
const SIDE_LOADED: &str = "includes";
/// The keys that name a person, inside an author that is an object.
const IDENTIFIERS: [&str; 3] = ["id", "name", "login"];

pub(super) struct Walk<'a, 'b> {
    corpus: &'a mut CorpusReader<'b>,
    /// Only for a stream, which is too long to hold. A line of JSON Lines waits until it proves well formed.
    skips: Option<&'a mut Skips>,
    progress: &'a Progress,
    found: u64,
    /// Serde's errors cannot carry ours.
    failure: Option<InputError>,
}

/// Reads one value. The inner error is the parser's.
pub(super) fn walk<'de, D: Deserializer<'de>>(
    parser: D,
    corpus: &mut CorpusReader,
    skips: Option<&mut Skips>,
    progress: &Progress,
) -> Result<std::result::Result<(), D::Error>> {
    let walk = &mut Walk { corpus, skips, progress, found: 0, failure: None };
    let parsed =
        Node { walk, owner: &mut Record::default(), field: OTHERS, depth: 0, place: Place::Row }.deserialize(parser);
    walk.failure.take().map_or(Ok(parsed), Err)
}

impl Walk<'_, '_> {
    fn after_queueing(&mut self) -> Result<()> {
        self.found += 1;
        self.skips.as_mut().map_or(Ok(()), |skips| self.corpus.flush_if_full(skips))
    }

    fn carry<E: de::Error>(&mut self, result: Result<()>) -> std::result::Result<(), E> {
        result.map_err(|error| {
            self.failure = Some(error);
            E::custom("stopped")
        })
    }
}

struct Node<'n, 'a, 'b> {
    walk: &'n mut Walk<'a, 'b>,
    /// The object that this value is a field of.
    owner: &'n mut Record,
    field: usize,
    depth: u64,
    place: Place,
}

impl Node<'_, '_, '_> {
    fn descend<E: de::Error>(&mut self) -> std::result::Result<u64, E> {
        self.walk.carry(self.walk.corpus.limits.check_json_depth(self.depth + 1, self.walk.progress.line.get()))?;
        Ok(self.depth + 1)
    }

    fn scalar<E: de::Error>(self, value: &str, is_string: bool) -> std::result::Result<(), E> {
        let Node { walk, owner, field, depth, place } = self;
        let added = if place == Place::Row {
            // A lone string among lines of objects is a stray, not a post.
            let text = if is_string && depth > 0 { value } else { "" };
            walk.corpus.add_text(text, walk.progress.line.get()).and_then(|()| walk.after_queueing())
        } else {
            walk.corpus.add_value(owner, field, value)
        };
        walk.carry(added)
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> std::result::Result<(), D::Error> {
        self.walk.progress.value_bytes.set(0);
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("any JSON value")
    }

    fn visit_str<E: de::Error>(self, value: &str) -> std::result::Result<(), E> {
        self.scalar(value, true)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> std::result::Result<(), E> {
        self.scalar(&value.to_string(), false)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> std::result::Result<(), E> {
        self.scalar(&value.to_string(), false)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> std::result::Result<(), E> {
        self.scalar(&value.to_string(), false)
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> std::result::Result<(), E> {
        self.visit_unit()
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<(), E> {
        self.scalar("", false)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> std::result::Result<(), A::Error> {
        let depth = self.descend()?;
        let Node { walk, owner, field, mut place, .. } = self;
        if walk.corpus.fields.all[field].roles.lists_posts {
            // What has replies is a thread, so its title is a post's.
            (place, owner.is_row, owner.is_wrapper) = (Place::Row, true, !owner.is_row || owner.is_wrapper);
        }
        while items.next_element_seed(Node { walk, owner, field, depth, place })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> std::result::Result<(), A::Error> {
        let depth = self.descend()?;
        let Node { walk, owner, field: own_field, place: own_place, .. } = self;
        let mut record = Record { is_row: own_place == Place::Row, ..Record::row(walk.progress.line.get()) };
        let (position, found_before) = (walk.corpus.waiting.len(), walk.found);
        let own = &walk.corpus.fields.all[own_field];
        let (is_author, is_side_loaded) = (own.roles.author.is_some(), own.label == SIDE_LOADED);
        while let Some(name) = entries.next_key::<String>()? {
            let field = walk.corpus.fields.look_up(own_place, &name, is_name);
            let roles = walk.corpus.fields.all[field].roles;
            let is_aside = is_side_loaded || roles.holds_people || roles.author.is_some();
            let place = if is_aside { Place::Aside } else { Place::Nested(depth) };
            let names_author = is_author && (roles.author.is_some() || IDENTIFIERS.contains(&&*name.to_lowercase()));
            let (owner, field) = if names_author { (&mut *owner, own_field) } else { (&mut record, field) };
            entries.next_value_seed(Node { walk, owner, field, depth, place })?;
        }
        record.is_wrapper |= walk.found > found_before;
        if record.values.is_empty() && !record.is_row {
            return Ok(());
        }
        // A post comes before its replies.
        walk.corpus.queue(record, position);
        let queued = walk.after_queueing();
        walk.carry(queued)
    }
}
