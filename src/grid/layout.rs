//! Numbers the cells of a board so that a step in any direction is one addition.
//!
//! A border surrounds the board, so a step from a cell never needs a bounds check. One border
//! column serves as the right edge of a row and the left edge of the next:
//!
//! ```text
//!  0  1  2  3
//!  4 [5  6  7]
//!  8 [9 10 11]
//! 12 13 14 15 16
//! ```

use super::Cell;

/// The index of a cell in the padded layout, which includes the border.
pub type Place = u32;

/// The directions in which a word may continue from a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjacency {
    Four,
    Eight,
    /// One of the eight directions, without turning.
    Straight,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    rows: u32,
    stride: u32,
    adjacency: Adjacency,
    /// Down, up, right, left, down-right, down-left, up-right, up-left: the textbook order.
    steps: [i32; 8],
}

impl Layout {
    pub fn new(rows: usize, columns: usize, adjacency: Adjacency) -> Self {
        let down = columns as i32 + 1;
        let steps = [down, -down, 1, -1, down + 1, down - 1, 1 - down, -1 - down];
        Self { rows: rows as u32, stride: down as u32, adjacency, steps }
    }

    pub fn adjacency(&self) -> Adjacency {
        self.adjacency
    }

    /// The number of places, including the border.
    pub fn place_count(&self) -> usize {
        ((self.rows + 2) * self.stride + 1) as usize
    }

    pub fn place(&self, cell: Cell) -> Place {
        (cell.row + 1) * self.stride + cell.column + 1
    }

    pub fn cell(&self, place: Place) -> Cell {
        Cell { row: place / self.stride - 1, column: place % self.stride - 1 }
    }

    /// False for the border.
    pub fn is_cell(&self, place: Place) -> bool {
        !place.is_multiple_of(self.stride) && (1..=self.rows).contains(&(place / self.stride))
    }

    /// The colour of a cell on a chessboard, 0 or 1.
    pub fn colour(&self, place: Place) -> usize {
        ((place / self.stride + place % self.stride) % 2) as usize
    }

    /// The offsets from a place to its neighbours.
    pub fn steps(&self) -> &[i32] {
        &self.steps[..if self.adjacency == Adjacency::Four { 4 } else { 8 }]
    }

    /// The places next to a cell, including the border.
    pub fn neighbours(&self, place: Place) -> impl Iterator<Item = Place> {
        self.steps().iter().map(move |&step| place.wrapping_add_signed(step))
    }

    /// The places that may extend `path`, including the border. `path` must not be empty.
    pub fn successors(&self, path: &[Place]) -> impl Iterator<Item = Place> {
        let head = path[path.len() - 1];
        let ahead = match path {
            [.., before, _] if self.adjacency == Adjacency::Straight => Some(2 * head - before),
            _ => None,
        };
        let turns = if ahead.is_some() { 0 } else { usize::MAX };
        self.neighbours(head).take(turns).chain(ahead)
    }
}
