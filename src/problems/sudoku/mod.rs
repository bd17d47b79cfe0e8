//! Sudoku, of sides 4 to 25.

mod bands;
mod general;
mod puzzle;
mod reading;
mod textbook;

pub use bands::Bands;
pub use general::General;
pub use puzzle::Puzzle;
pub use textbook::Textbook;

/// A solution: a string a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filled {
    pub rows: Vec<String>,
}

/// The value that `branch` takes among the `candidates`, a bit each from 0. With a salt, the order
/// starts at a random one.
fn nth_value(candidates: u32, branch: u32, random: Option<u64>) -> usize {
    let count = candidates.count_ones();
    let skipped = random.map_or(branch, |random| (branch + (random >> 32) as u32 % count) % count);
    (0..skipped).fold(candidates, |rest, _| rest & (rest - 1)).trailing_zeros() as usize
}
