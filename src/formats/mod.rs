//! Reads puzzles and word lists from files as people really save them, and from a request's rows.
//!
//! Every non-blank line is used, skipped with a [note](Notes), or refused with its line and the
//! cause. If a file has two reasonable readings, the error names the option that chooses one.
//! Nothing here prints, or touches the file system.
//!
//! A reader's output must not change for a file that an earlier release read correctly, because
//! resume tokens and jobs identify a problem by the bytes of its message.

pub mod board;
pub mod chess;
pub mod crossword;
mod csv_fields;
pub mod dlx;
pub mod flatzinc;
mod json_rows;
mod kinds;
pub mod maze;
mod notes;
pub mod proto_json;
mod source;
pub mod sudoku;
#[cfg(test)]
mod testing;
pub mod word_list;

pub use kinds::{FILE_KINDS, read_file};
pub use notes::{Note, Notes};
pub use source::{Source, encoding_for_label, sniff_encoding};

use crate::input::TextError;

pub type Result<T> = std::result::Result<T, TextError>;

/// Where a problem was in its file. Lines count from 1, and 0 means that the format has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub first_line: usize,
    /// The line of each row of a grid, or of each subset of an exact cover. It is empty if the
    /// whole problem is on its first line.
    pub row_lines: Vec<usize>,
    /// Whether the file spells out the message, so that the path of a field locates an error.
    pub is_message: bool,
}

/// A grid in a request's format, and where it was.
pub type LocatedRows = (Vec<String>, Origin);

impl Origin {
    fn of_line(first_line: usize) -> Self {
        Self { first_line, ..Self::default() }
    }

    pub fn of_message(first_line: usize) -> Self {
        Self { first_line, row_lines: Vec::new(), is_message: true }
    }

    fn of_rows(lines: impl IntoIterator<Item = usize>) -> Self {
        let row_lines: Vec<_> = lines.into_iter().collect();
        Self { first_line: row_lines.first().copied().unwrap_or(0), row_lines, is_message: false }
    }

    /// The line of `row`, or else the first line.
    pub fn line_of(&self, row: Option<usize>) -> usize {
        row.and_then(|row| self.row_lines.get(row).copied()).unwrap_or(self.first_line)
    }

    pub fn last_line(&self) -> usize {
        self.row_lines.last().copied().unwrap_or(self.first_line)
    }

    /// Adds the line to an error that has at most a row.
    fn locate(&self, error: TextError) -> TextError {
        let line = self.line_of(error.position.row.map(|row| row as usize));
        error.on_line(line)
    }
}
