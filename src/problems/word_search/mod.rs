//! Word Search: a path of neighbouring cells that spells a word.

mod auto;
mod links;
mod lookout;
mod obstacles;
mod puzzle;
mod room;
mod spelling;
mod sweep;
mod textbook;

pub use auto::Auto;
pub use obstacles::find_obstacle;
pub use puzzle::Puzzle;
pub use textbook::Textbook;

use crate::grid::Cell;

/// A solution: the cells from the word's first tile to its last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordPath {
    pub cells: Vec<Cell>,
}
