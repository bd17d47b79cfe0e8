//! A padded bitboard of the 32 dark squares.
//!
//! ```text
//!    square numbers              bits
//!   .  1  .  2  .  3  .  4     .  0  .  1  .  2  .  3      Black starts here
//!   5  .  6  .  7  .  8  .     4  .  5  .  6  .  7  . (8)
//!   .  9  . 10  . 11  . 12     .  9  . 10  . 11  . 12
//!  13  . 14  . 15  . 16  .    13  . 14  . 15  . 16  . (17)
//!            ...                        ...
//!  29  . 30  . 31  . 32  .    31  . 32  . 33  . 34  .      White starts here
//! ```
//!
//! One padding bit follows every two rows. That makes each diagonal step a shift by 4 or 5 from any
//! square, and a step off the side lands on a padding bit.

use std::ops::RangeInclusive;

use crate::grid::Cell;

/// A set of squares.
pub type Bitboard = u64;

/// The squares along one edge of the board, light ones included.
pub const SIDE: usize = 8;

pub const NUMBERS: RangeInclusive<u8> = 1..=32;
pub const BOARD: Bitboard = square_range(1, 32);

/// The square that has this number.
pub const fn numbered(number: u8) -> Bitboard {
    1 << (number - 1 + (number - 1) / 8)
}

/// The number of the first square of a set.
pub fn number(square: Bitboard) -> u8 {
    let bit = square.trailing_zeros() as u8;
    bit - bit / 9 + 1
}

/// The squares with the numbers from `first` to `last`.
pub const fn square_range(first: u8, last: u8) -> Bitboard {
    if first > last { 0 } else { numbered(first) | square_range(first + 1, last) }
}

/// The square in a cell of the drawing, or none if the cell is light.
pub fn in_cell(Cell { row, column }: Cell) -> Bitboard {
    if (row + column) % 2 == 1 { numbered((4 * row + column / 2 + 1) as u8) } else { 0 }
}

/// Each square of a set, as a set of one.
pub fn each(mut squares: Bitboard) -> impl Iterator<Item = Bitboard> {
    std::iter::from_fn(move || {
        let first = squares & squares.wrapping_neg();
        squares ^= first;
        (first != 0).then_some(first)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagonal {
    UpLeft,
    UpRight,
    DownLeft,
    DownRight,
}

impl Diagonal {
    pub const ALL: [Self; 4] = [Self::UpLeft, Self::UpRight, Self::DownLeft, Self::DownRight];

    /// Moves every square one step. Those that leave the board may become bits outside [`BOARD`].
    pub fn step(self, squares: Bitboard) -> Bitboard {
        match self {
            Self::UpLeft => squares >> 5,
            Self::UpRight => squares >> 4,
            Self::DownLeft => squares << 4,
            Self::DownRight => squares << 5,
        }
    }

    pub fn reversed(self) -> Self {
        Self::ALL[3 - self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Black,
    White,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Self::Black => "Black",
            Self::White => "White",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    pub fn crowning_row(self) -> Bitboard {
        match self {
            Self::Black => const { square_range(29, 32) },
            Self::White => const { square_range(1, 4) },
        }
    }

    /// Whether its men may go this way.
    pub fn faces(self, direction: Diagonal) -> bool {
        matches!(direction, Diagonal::DownLeft | Diagonal::DownRight) == (self == Self::Black)
    }
}
