//! The errors that end a command.

use std::error::Error;
use std::fmt::Display;
use std::io;

use tonic::{Code, Status};

use crate::error::root_cause;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error("{0}")]
    Message(String),
    /// The reader of standard output has closed it, as `head` does. No message is printed.
    #[error("the output was closed")]
    ClosedPipe,
}

pub type Result<T> = std::result::Result<T, CliError>;

impl CliError {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    /// An error that is prefixed with what it concerns, such as a file or a flag.
    pub fn about(subject: impl Display, cause: impl Display) -> Self {
        Self::Message(format!("{subject}: {cause}"))
    }

    /// Line 0 stands for the whole file.
    pub fn at_line(file: &str, line: usize, cause: impl Display) -> Self {
        match line {
            0 => Self::about(file, cause),
            _ => Self::Message(format!("{file}, line {line}: {cause}")),
        }
    }
}

/// Use this only for write errors. A read error must name its file.
impl From<io::Error> for CliError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::about("cannot write the output", error),
        }
    }
}

impl From<Status> for CliError {
    fn from(status: Status) -> Self {
        let message = status.message();
        Self::Message(match (status.code(), status.source()) {
            (Code::Unauthenticated, _) => {
                format!("{message} (give a token with --token-file or BACKTRACK_TOKEN)")
            }
            (_, Some(cause)) => {
                format!(
                    "the server stopped answering, or closed the connection ({})",
                    root_cause(cause)
                )
            }
            (code, None) if message.is_empty() => code.description().to_owned(),
            (_, None) => message.to_owned(),
        })
    }
}
