//! The credits and clues of a crossword, and the standard numbering of its slots.

use super::{BLOCK, TileRows};

#[derive(Clone, Default)]
pub struct Metadata {
    /// The title, the author, the copyright and the notes, as in [`CREDITS`].
    pub credits: [String; 4],
    pub clues: Vec<Clue>,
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

pub struct NumberedSlot {
    pub number: usize,
    pub direction: ClueDirection,
    pub start: (usize, usize),
}

impl ClueDirection {
    pub const BOTH: [Self; 2] = [Self::Across, Self::Down];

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
        self.direction == slot.direction && self.label.parse() == Ok(slot.number)
    }
}

/// The slots by number, with across before down, which is the order of the clues in a `.puz` file.
pub fn slots(squares: &TileRows) -> Vec<NumberedSlot> {
    let is_white = |row: usize, column: usize| {
        squares.get(row).and_then(|tiles| tiles.get(column)).is_some_and(|tile| tile != BLOCK)
    };
    let (mut slots, mut number) = (Vec::new(), 0);
    for (row, tiles) in squares.iter().enumerate() {
        for column in (0..tiles.len()).filter(|&column| is_white(row, column)) {
            let starts = [
                !is_white(row, column.wrapping_sub(1)) && is_white(row, column + 1),
                !is_white(row.wrapping_sub(1), column) && is_white(row + 1, column),
            ];
            number += usize::from(starts.contains(&true));
            let directions =
                ClueDirection::BOTH.into_iter().zip(starts).filter(|&(_, starts)| starts);
            slots.extend(directions.map(|(direction, _)| NumberedSlot {
                number,
                direction,
                start: (row, column),
            }));
        }
    }
    slots
}
