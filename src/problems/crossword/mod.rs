//! Crossword fill: a word of the list in every slot of a grid.
//!
//! A [`Puzzle`] is the grid and the list, read. A [`Board`] holds the letters written so far and
//! the words that each slot can still take. Two searches choose letters on it: a [`Census`] visits
//! every fill in a fixed order, and a [`Quest`] goes for one fill, or for ever better ones.

mod board;
mod catalogue;
mod census;
mod draft;
mod forecast;
mod list;
mod pattern;
mod puzzle;
mod quest;
mod text;

pub use board::Board;
pub use catalogue::Catalogue;
pub use census::Census;
pub use list::WordList;
pub use pattern::Pattern;
pub use puzzle::Puzzle;
pub use quest::Quest;

use crate::grid::Cell;

/// A solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fill {
    pub grid: Vec<String>,
    pub entries: Vec<Entry>,
}

/// The word in one slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub start: Cell,
    pub down: bool,
    pub word: String,
    pub score: i32,
}
