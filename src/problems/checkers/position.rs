//! A position, and what the game driver needs to know of it.

use super::fen;
use super::moves::Move;
use super::squares::{self, SIDE, Side, Squares, span};
use crate::grid::Cell;
use crate::input::InputError;
use crate::problems::{Drawing, Infeasibility};
use crate::search::game::{Game, MoveCode, Score};
use crate::search::splitmix64;

const MAN_POINTS: u32 = 100;
const KING_POINTS: u32 = 140;

/// For a man on his home row, who keeps the other side from crowning.
const GUARD_POINTS: u32 = 5;

/// For a piece on one of the middle squares, from where it reaches both wings.
const CENTRE_POINTS: u32 = 4;
const CENTRE: Squares = span(10, 11) | span(14, 15) | span(18, 19) | span(22, 23);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) side: Side,
    /// The pieces of `side`, which is to move, and those of the other side.
    pub(super) moving: Squares,
    pub(super) waiting: Squares,
    /// The kings of both.
    pub(super) kings: Squares,
}

impl Position {
    pub(super) const OPENING: Self =
        Self { side: Side::Black, moving: span(1, 12), waiting: span(21, 32), kings: 0 };

    pub fn from_fen(text: &str) -> Result<Self, InputError> {
        fen::read(text).map_err(|cause| InputError::new("fen", cause))
    }

    /// With Black's side at the top. Men are `b` and `w`, and kings `B` and `W`.
    pub fn draw(&self) -> Drawing {
        Drawing::new(SIDE, SIDE, |cell| {
            let square = squares::in_cell(cell);
            let side = if square & self.moving != 0 { self.side } else { self.side.other() };
            match (side, square & self.kings != 0) {
                _ if square & (self.moving | self.waiting) == 0 => "",
                (Side::Black, false) => "b",
                (Side::Black, true) => "B",
                (Side::White, false) => "w",
                (Side::White, true) => "W",
            }
        })
    }

    /// Why there is no line at all, if so.
    pub fn infeasibility(&self) -> Option<Infeasibility> {
        if self.can_move() {
            return None;
        }
        let cause = if self.moving == 0 { "it has no pieces" } else { "its pieces are blocked" };
        let cells = (0..SIDE * SIDE).map(|index| Cell::new(index / SIDE, index % SIDE));
        Some(Infeasibility::new(
            format!("{} has no legal move: {cause}", self.side.name()),
            cells.filter(|&cell| squares::in_cell(cell) & self.moving != 0),
        ))
    }

    fn points(&self, pieces: Squares, side: Side) -> i16 {
        let (men, home_row) = (pieces & !self.kings, side.other().crowning_row());
        let points = MAN_POINTS * men.count_ones()
            + KING_POINTS * (pieces & self.kings).count_ones()
            + GUARD_POINTS * (men & home_row).count_ones()
            + CENTRE_POINTS * (pieces & CENTRE).count_ones();
        points as i16
    }

    fn crowns(&self, play: Move) -> bool {
        play.from & self.kings == 0 && play.to & self.side.crowning_row() != 0
    }
}

impl Game for Position {
    type Move = Move;

    const POSITION_TICKS: u64 = 50;

    fn list_moves(&self, mut offer: impl FnMut(Move, u8)) {
        self.for_each_move(|play| {
            offer(play, 2 * play.captured.count_ones() as u8 + u8::from(self.crowns(play)));
        });
    }

    fn after(&self, play: Move) -> Self {
        let ends_as_king = play.from & self.kings != 0 || self.crowns(play);
        Self {
            side: self.side.other(),
            moving: self.waiting & !play.captured,
            waiting: self.moving & !play.from | play.to,
            kings: self.kings & !(play.from | play.captured)
                | if ends_as_king { play.to } else { 0 },
        }
    }

    fn is_lost(&self) -> bool {
        !self.can_move()
    }

    /// Counting pieces in the middle of an exchange would be off by a man or more.
    fn is_quiet(&self) -> bool {
        self.jumpers() == 0
    }

    fn evaluate(&self) -> Score {
        let own = self.points(self.moving, self.side);
        Score::guess(own - self.points(self.waiting, self.side.other()))
    }

    fn key(&self) -> u64 {
        let parts = [self.moving << 1 | self.side as u64, self.waiting, self.kings];
        parts.into_iter().fold(0, |key, part| splitmix64(key ^ part))
    }

    fn code(play: Move) -> MoveCode {
        MoveCode::new(play.from.trailing_zeros() as u8, play.to.trailing_zeros() as u8)
    }

    fn notation(&self, play: Move) -> String {
        play.to_string()
    }

    fn picture(&self) -> Vec<String> {
        self.draw().lines
    }
}
