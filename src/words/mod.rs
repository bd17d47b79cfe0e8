//! Boards of text: how they are read, how their tiles are compared, and which cells touch.

mod folding;
mod grid;
mod layout;

pub use folding::{Folding, letters};
pub use grid::Grid;
pub use layout::{Adjacency, Layout, Place};

/// The most cells on a word board.
pub const MAX_BOARD_CELLS: usize = 1_000_000;

/// The most letters in a word.
pub const MAX_WORD_LETTERS: usize = 10_000;

/// The most bytes in a tile.
pub const MAX_TILE_BYTES: usize = 256;
