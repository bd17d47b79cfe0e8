//! The error for invalid input, and the limits and quoting that all layers share.

use std::fmt;

/// The most characters of a user's text that a message repeats. Errors travel in HTTP trailers,
/// and Java clients drop those over 8 KiB.
const QUOTED_CHARACTERS: usize = 40;

/// The most bytes in a file that is read whole, such as a word list.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The most bytes in the name of a variable or a subset, which each of its steps repeats.
pub const MAX_LABEL_BYTES: usize = 256;

const MAX_NAME_LENGTH: usize = 128;

/// An error in one field of a request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {cause}")]
pub struct InputError {
    /// A path such as `problem.n_queens.placed[2]`.
    pub field: String,
    pub cause: String,
    pub position: InputPosition,
}

/// An error in a user's text, before it is attributed to a field or a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextError {
    pub cause: String,
    pub position: InputPosition,
}

/// The place in the input that an error is about, as far as it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputPosition {
    /// The line of a file, from 1.
    pub line: Option<u32>,
    /// The row and the column of a grid, from 0 as in a `Cell`.
    pub row: Option<u32>,
    pub column: Option<u32>,
}

/// The rules by which users' text is read: rows of a grid, word lists and the matching of words.
///
/// Stored work keeps the version that it was created with, because newer rules could read it as
/// another problem. A problem's tree version selects its reader, and an upload records its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ReaderVersion {
    V1 = 1,
    #[default]
    V2 = 2,
}

impl ReaderVersion {
    pub const CURRENT: Self = Self::V2;

    /// From a tree version, or from a stored reader version, where 0 means that none was stored.
    pub fn from_stored(version: u32) -> Self {
        if version <= 1 { Self::V1 } else { Self::V2 }
    }
}

impl TextError {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), position: InputPosition::default() }
    }

    /// Line 0 stands for a format that has no lines.
    pub fn on_line(mut self, line: usize) -> Self {
        self.position.line = Some(line as u32).filter(|&line| line > 0);
        self
    }

    pub fn in_row(mut self, row: usize) -> Self {
        self.position.row = Some(row as u32);
        self
    }

    pub fn in_cell(mut self, row: usize, column: usize) -> Self {
        self.position.column = Some(column as u32);
        self.in_row(row)
    }

    pub fn in_field(self, field: impl Into<String>) -> InputError {
        InputError { field: field.into(), cause: self.to_string(), position: self.position }
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position.line {
            Some(line) => write!(formatter, "line {line}: {}", self.cause),
            None => formatter.write_str(&self.cause),
        }
    }
}

impl From<String> for TextError {
    fn from(cause: String) -> Self {
        Self::new(cause)
    }
}

impl From<&str> for TextError {
    fn from(cause: &str) -> Self {
        Self::new(cause)
    }
}

impl InputError {
    pub fn new(field: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { field: field.into(), cause: cause.into(), position: InputPosition::default() }
    }

    /// The same error, with its path starting at the enclosing message's field `parent`.
    pub fn within(mut self, parent: &str) -> Self {
        self.field = format!("{parent}.{}", self.field);
        self
    }
}

/// Whether `name` is valid as the name of a job or a dictionary.
pub fn is_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-');
    (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.bytes().all(is_allowed)
}

pub fn check_name(field: &str, name: &str) -> Result<(), InputError> {
    if is_name(name) {
        return Ok(());
    }
    let rule = format!("1 to {MAX_NAME_LENGTH} ASCII letters, digits, \".\", \"_\" and \"-\"");
    Err(InputError::new(field, format!("is {}, but must be {rule}", quote(name))))
}

/// A user's text, made safe for a message: quoted, truncated, and with control characters escaped.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_short_and_has_no_control_characters() {
        assert_eq!(quote("é\n\u{1b}[2J"), r#""é\n\u{1b}[2J""#);
        assert_eq!(quote(&"é".repeat(5000)), format!("\"{}\"...", "é".repeat(40)));
    }
}
