//! A checkers position, its evaluation, and its implementation of [`Game`].

use super::bitboard::{self, BOARD, Bitboard, SIDE, Side, number, square_range};
use super::moves::Move;
use crate::grid::Cell;
use crate::problems::{Drawing, Infeasibility};
use crate::search::game::{Game, MoveCode, Score};
use crate::search::splitmix64;

const MAX_PIECES: u32 = 12;

const MAN_POINTS: u32 = 100;
const KING_POINTS: u32 = 140;

/// The bonus for a man on its home row, where it stops the other side from crowning.
const HOME_ROW_POINTS: u32 = 5;

/// The bonus for a piece on a central square, from which it can reach both wings.
const CENTRE_POINTS: u32 = 4;
const CENTRE: Bitboard =
    square_range(10, 11) | square_range(14, 15) | square_range(18, 19) | square_range(22, 23);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) side: Side,
    /// The pieces of `side`, which is to move, and those of the other side.
    pub(super) own: Bitboard,
    pub(super) opponent: Bitboard,
    /// The kings of both sides.
    pub(super) kings: Bitboard,
}

impl Position {
    pub(super) const OPENING: Self = Self {
        side: Side::Black,
        own: square_range(1, 12),
        opponent: square_range(21, 32),
        kings: 0,
    };

    /// `kings` holds the kings of both sides. Fails for a position that the rules do not allow.
    pub fn new(
        side: Side,
        black: Bitboard,
        white: Bitboard,
        kings: Bitboard,
    ) -> Result<Self, String> {
        if (black | white) & !BOARD != 0 || kings & !(black | white) != 0 {
            return Err("a piece is off the board, or a king is of neither side".into());
        }
        check_pieces(Side::Black, black, kings)?;
        check_pieces(Side::White, white, kings)?;
        check_disjoint(black, white)?;
        let (own, opponent) = if side == Side::Black { (black, white) } else { (white, black) };
        Ok(Self { side, own, opponent, kings })
    }

    /// Draws the board with Black at the top. Men are `b` and `w`, and kings `B` and `W`.
    pub fn draw(&self) -> Drawing {
        Drawing::new(SIDE, SIDE, |cell| {
            let square = bitboard::in_cell(cell);
            let side = if square & self.own != 0 { self.side } else { self.side.other() };
            match (side, square & self.kings != 0) {
                _ if square & (self.own | self.opponent) == 0 => "",
                (Side::Black, false) => "b",
                (Side::Black, true) => "B",
                (Side::White, false) => "w",
                (Side::White, true) => "W",
            }
        })
    }

    /// Explains that the side to move has no legal move, if so.
    pub fn infeasibility(&self) -> Option<Infeasibility> {
        if self.can_move() {
            return None;
        }
        let cause = if self.own == 0 { "it has no pieces" } else { "its pieces are blocked" };
        let cells = (0..SIDE * SIDE).map(|index| Cell::new(index / SIDE, index % SIDE));
        Some(Infeasibility::new(
            format!("{} has no legal move: {cause}", self.side.name()),
            cells.filter(|&cell| bitboard::in_cell(cell) & self.own != 0),
        ))
    }

    fn points(&self, pieces: Bitboard, side: Side) -> i16 {
        let (men, home_row) = (pieces & !self.kings, side.other().crowning_row());
        let points = MAN_POINTS * men.count_ones()
            + KING_POINTS * (pieces & self.kings).count_ones()
            + HOME_ROW_POINTS * (men & home_row).count_ones()
            + CENTRE_POINTS * (pieces & CENTRE).count_ones();
        points as i16
    }

    fn crowns(&self, play: Move) -> bool {
        play.from & self.kings == 0 && play.to & self.side.crowning_row() != 0
    }
}

fn check_pieces(side: Side, pieces: Bitboard, kings: Bitboard) -> Result<(), String> {
    let (name, count) = (side.name(), pieces.count_ones());
    let uncrowned = pieces & !kings & side.crowning_row();
    if uncrowned != 0 {
        let square = number(uncrowned);
        Err(format!("{name} has a man on {square}, its crowning row; a king is K{square}"))
    } else if count > MAX_PIECES {
        Err(format!("{name} has {count} pieces, but may have at most {MAX_PIECES}"))
    } else {
        Ok(())
    }
}

pub(super) fn check_disjoint(some: Bitboard, others: Bitboard) -> Result<(), String> {
    match some & others {
        0 => Ok(()),
        shared => Err(format!("square {} holds two pieces", number(shared))),
    }
}

impl Game for Position {
    type Move = Move;

    const POSITION_TICKS: u64 = 50;

    fn list_moves(&self, mut emit: impl FnMut(Move, u8)) {
        self.for_each_move(|play| {
            emit(play, 2 * play.captured.count_ones() as u8 + u8::from(self.crowns(play)));
        });
    }

    fn after(&self, play: Move) -> Self {
        let ends_as_king = play.from & self.kings != 0 || self.crowns(play);
        Self {
            side: self.side.other(),
            own: self.opponent & !play.captured,
            opponent: self.own & !play.from | play.to,
            kings: self.kings & !(play.from | play.captured)
                | if ends_as_king { play.to } else { 0 },
        }
    }

    fn is_lost(&self) -> bool {
        !self.can_move()
    }

    /// An evaluation in the middle of an exchange would be wrong by a man or more.
    fn is_quiet(&self) -> bool {
        self.jumpers() == 0
    }

    fn evaluate(&self) -> Score {
        let own = self.points(self.own, self.side);
        Score::heuristic(own - self.points(self.opponent, self.side.other()))
    }

    fn key(&self) -> u64 {
        let parts = [self.own << 1 | self.side as u64, self.opponent, self.kings];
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
