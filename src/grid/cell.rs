//! The coordinates of a square.

use crate::input::TextError;

/// A square of a board, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
}

impl Cell {
    pub fn new(row: usize, column: usize) -> Self {
        Self { row: row as u32, column: column as u32 }
    }

    /// An error about the text of this cell.
    pub fn error(self, cause: String) -> TextError {
        TextError::new(cause).in_cell(self.row as usize, self.column as usize)
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "({}, {})", self.row, self.column)
    }
}
