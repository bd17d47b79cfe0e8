//! Reads puzzles from files as people really have them.
//!
//! A reader only finds the puzzle in its file. Whether that is sound is for the solver to say, and
//! an [`Origin`] leads its error back to the line.

mod board;
mod crossword;
pub mod dlx;
mod headings;
mod json_rows;
pub mod maze;
mod origin;
mod row;
mod source;
mod sudoku;
mod sudoku_line;

pub use board::{Margins, TileGrid};
pub use crossword::CrosswordFile;
pub use origin::Origin;
pub use source::{InputFile, sniff_encoding};
pub use sudoku::SudokuReader;

/// A grid as a request has it, and where it stood.
pub type LocatedRows = (Vec<String>, Origin);
