//! Boards and word lists: how they are read, how their text is compared, and which cells touch.

mod cell_set;
mod entries;
mod folding;
mod grid;
mod layout;
mod lexicon;

pub use cell_set::{CellSet, Spreader};
pub use entries::Entries;
pub use folding::{Folding, letters, normalise};
pub use grid::Grid;
pub use layout::{Adjacency, Layout, Place};
pub use lexicon::{Alphabet, Index, Letter, Lexicon};

/// The most cells on a word board.
pub const MAX_BOARD_CELLS: usize = 1_000_000;

/// The most letters in a word.
pub const MAX_WORD_LETTERS: usize = 10_000;

/// The most bytes in a tile, or in the name of an item.
pub const MAX_TILE_BYTES: usize = 256;

/// The most bytes in a word list's file.
pub const MAX_LIST_BYTES: usize = 64 << 20;

/// What may part the fields of a row.
pub const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Parts text at LF, CR LF, CR, and Unicode's other line breaks.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']))
}
