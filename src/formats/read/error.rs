//! Why reading stopped. No message quotes a document: it is health data.

use std::io::{self, ErrorKind::InvalidInput};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::printable;

/// How many of a file's columns an error lists.
const MAX_NAMES: usize = 200;

pub(super) type Result<T> = std::result::Result<T, InputError>;

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    /// The fault is in the user's file.
    #[error("{0}")]
    Unreadable(String),
    /// It can be read once the user has chosen among its columns.
    #[error("{detail}")]
    Columns { detail: String, columns: Vec<String> },
    /// The file goes past the limit that the message names.
    #[error("{0}")]
    TooLarge(String),
    /// The fault is in our own disk.
    #[error("could not read the stored file: {0}")]
    Io(io::Error),
    #[error("reading was stopped")]
    Stopped,
}

impl InputError {
    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Unreadable(format!("the archive is damaged or cut short ({cause}); pack and send it again"))
    }

    pub(super) fn wrong_kind(looks_like: &str, accepted: &str) -> Self {
        Self::Unreadable(format!("this looks like {looks_like}; {accepted}"))
    }

    /// The names may prove to be a post. Unlike a message, they go only to whoever sent the file, as its preview would.
    pub(super) fn choose_among(names: &[String], detail: String) -> Self {
        let named = names.iter().filter(|name| !name.trim().is_empty());
        Self::Columns { detail, columns: named.take(MAX_NAMES).map(|name| name.replace('\0', " ")).collect() }
    }

    pub(super) fn in_file(self, name: &str) -> Self {
        match self {
            Self::Unreadable(why) if !name.is_empty() => Self::Unreadable(format!("{}: {why}", printable(name))),
            Self::Columns { detail, columns } if !name.is_empty() => {
                Self::Columns { detail: format!("{}: {detail}", printable(name)), columns }
            }
            Self::TooLarge(why) if !name.is_empty() => Self::TooLarge(format!("{}: {why}", printable(name))),
            other => other,
        }
    }
}

/// Our readers pass their errors through other crates' parsers wrapped in an `io::Error`. Of the rest, only those of
/// the operating system are ours; the others come from a decompressor.
impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        match error.downcast::<Self>() {
            Ok(wrapped) => wrapped,
            // A seek to the impossible offset that a damaged zip gives is refused as invalid input.
            Err(error) if error.raw_os_error().is_some() && error.kind() != InvalidInput => Self::Io(error),
            Err(error) => Self::damaged(error),
        }
    }
}

pub(super) fn stop_if_asked(flow: ControlFlow<()>) -> Result<()> {
    flow.continue_value().ok_or(InputError::Stopped)
}

/// Runs another crate's parser, which may panic on a damaged file. After `None` that parser must not be used again.
pub(super) fn unless_it_panics<T>(parse: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(parse)).ok()
}

/// Names from a file, for a message.
pub(super) fn list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter().filter(|name| !name.as_ref().is_empty());
    let shown: Vec<_> = names.by_ref().take(MAX_NAMES).map(|name| format!("`{}`", printable(name.as_ref()))).collect();
    shown.join(", ") + if names.next().is_some() { " and more" } else { "" }
}
