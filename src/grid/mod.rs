//! Rectangular boards: their cells, the tiles on them, and which cells are neighbours.

mod cell;
mod cell_set;
mod layout;
mod reader;
mod tiles;

pub use cell::Cell;
pub use cell_set::{CellSet, Dilation};
pub use layout::{Adjacency, Layout, Place};
pub use tiles::Grid;

/// The maximum number of cells on a board of letters.
pub const MAX_BOARD_CELLS: usize = 1_000_000;

/// The maximum number of bytes in a tile, or in the name of an item.
pub const MAX_TILE_BYTES: usize = 256;
