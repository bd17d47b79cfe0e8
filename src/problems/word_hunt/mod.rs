//! Word Hunt: every word of a list that is on a board.

mod board;
mod hunt;
mod kernel;
mod list;
mod lookout;
mod trie;

pub use board::Board;
pub use hunt::Hunt;
pub use kernel::SmallBoard;
pub use list::WordList;
pub use trie::Trie;

use crate::grid::Cell;

/// A solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundWord {
    pub word: String,
    pub cells: Vec<Cell>,
    pub points: u32,
}

/// Boggle's points, by the number of letters. Longer words get the last.
const POINTS: [u32; 9] = [0, 0, 0, 1, 1, 2, 3, 5, 11];
