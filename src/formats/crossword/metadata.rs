//! The credits, clues and circles of a crossword, and the standard numbering of its slots.

use std::collections::BTreeSet;

use super::{BLOCK, TileRows};
use crate::grid::Cell;
use crate::problems::crossword::{Bars, NumberedSlot, number_slots};

#[derive(Clone, Default)]
pub struct Metadata {
    /// The title, the author, the copyright and the notes, as in [`CREDITS`].
    pub credits: [String; 4],
    pub clues: Vec<Clue>,
    pub circles: BTreeSet<Cell>,
}

/// These are the names of the fields in `.ipuz`.
pub const CREDITS: [&str; 4] = ["title", "author", "copyright", "notes"];

#[derive(Clone)]
pub struct Clue {
    pub direction: ClueDirection,
    pub label: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClueDirection {
    Across,
    Down,
}

impl ClueDirection {
    pub const BOTH: [Self; 2] = [Self::Across, Self::Down];

    pub fn of(slot: &NumberedSlot) -> Self {
        if slot.name.down { Self::Down } else { Self::Across }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Across => "Across",
            Self::Down => "Down",
        }
    }
}

impl Metadata {
    pub fn clues(&self, direction: ClueDirection) -> impl Iterator<Item = &Clue> {
        self.clues.iter().filter(move |clue| clue.direction == direction)
    }
}

impl Clue {
    pub fn is_for(&self, slot: &NumberedSlot) -> bool {
        self.direction == ClueDirection::of(slot) && self.label.parse() == Ok(slot.name.number)
    }
}

/// The slots by number, with across before down, which is the order of the clues in a `.puz` file.
pub fn slots(squares: &TileRows, bars: &Bars) -> Vec<NumberedSlot> {
    let is_block = |cell: Cell| {
        squares[cell.row as usize].get(cell.column as usize).is_none_or(|tile| tile == BLOCK)
    };
    number_slots((squares.len(), squares.first().map_or(0, Vec::len)), is_block, bars)
}
