//! The errors that users see: one table gives each its stable code and its status.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    BadRequest,
    UnknownParameter,
    Unauthenticated,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    UploadStalled,
    UploadExpired,
    Conflict,
    Changed,
    WrongCaller,
    InUse,
    JobNotFinished,
    TooLarge,
    InvalidRequest,
    UnreadableFile,
    IdempotencyKeyReused,
    RateLimited,
    QueueFull,
    Internal,
    DatabaseUnavailable,
    EncoderUnavailable,
    Overloaded,
    DiskFull,
}

impl Code {
    pub fn status(self) -> u16 {
        match self {
            Code::BadRequest | Code::UnknownParameter => 400,
            Code::Unauthenticated => 401,
            Code::Forbidden => 403,
            Code::NotFound | Code::UploadExpired => 404,
            Code::MethodNotAllowed => 405,
            Code::UploadStalled => 408,
            Code::Conflict | Code::Changed | Code::WrongCaller | Code::InUse | Code::JobNotFinished => 409,
            Code::TooLarge => 413,
            Code::InvalidRequest | Code::UnreadableFile | Code::IdempotencyKeyReused => 422,
            Code::RateLimited | Code::QueueFull => 429,
            Code::Internal => 500,
            Code::DatabaseUnavailable | Code::EncoderUnavailable | Code::Overloaded => 503,
            Code::DiskFull => 507,
        }
    }

    /// `detail` says what to change.
    pub fn because(self, detail: impl std::fmt::Display) -> Problem {
        Problem { code: self, detail: detail.to_string(), missing: None, columns: Vec::new() }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    pub code: Code,
    pub detail: String,
    /// The kind of thing that was not found, so that a front can say where those are listed.
    pub missing: Option<Resource>,
    /// The columns of a file in which the text could not be found.
    pub columns: Vec<String>,
}

#[derive(Clone, Copy, Debug, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Resource {
    Corpora,
    Evaluations,
    Jobs,
    Keys,
    Suggestions,
    Vocabularies,
}

impl Resource {
    pub fn not_found(self) -> Problem {
        let detail = match self {
            Resource::Vocabularies => {
                "no vocabulary has that id, or that name and a published version; an import has none until it ends"
                    .to_owned()
            }
            _ => format!("there is none with that id among the {self}"),
        };
        Problem { missing: Some(self), ..Code::NotFound.because(detail) }
    }
}

pub type Result<T, E = Problem> = std::result::Result<T, E>;

impl Problem {
    /// A fault of ours. The cause goes to the log, and not to the user.
    pub fn internal(cause: impl std::fmt::Display) -> Problem {
        tracing::error!(%cause, "internal error");
        Code::Internal.because("something went wrong here; the server's log has the cause")
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Code::DiskFull
                .because("the server's disk is full, and nothing was stored; free some space and try again"),
            _ => Problem::internal(error),
        }
    }
}

impl From<crate::formats::read::InputError> for Problem {
    fn from(error: crate::formats::read::InputError) -> Self {
        use crate::formats::read::InputError::*;
        match error {
            Unreadable(detail) => Code::UnreadableFile.because(detail),
            Columns { detail, columns } => Problem { columns, ..Code::UnreadableFile.because(detail) },
            TooLarge(detail) => Code::TooLarge.because(detail),
            Io(error) => error.into(),
            Stopped => Code::Internal.because(error),
        }
    }
}

impl From<tokio::task::JoinError> for Problem {
    fn from(_: tokio::task::JoinError) -> Self {
        // A panic's message can quote the text that caused it; the panic hook has logged its place.
        Problem::internal("a task panicked")
    }
}
