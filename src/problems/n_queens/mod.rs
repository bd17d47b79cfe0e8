//! N-Queens, with queens already placed and squares blocked.

mod auto;
mod board;
mod kernel;
mod openings;
mod small;
mod textbook;

pub use auto::{Aim, Auto};
pub use board::{Board, MAX_SIDE};
pub use small::Small;
pub use textbook::Textbook;

/// A solution: the queen's row in each column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    pub rows: Vec<u32>,
}
