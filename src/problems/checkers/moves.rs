//! Move generation for English draughts, on bitboards.
//!
//! A side that can capture must, and must go on jumping while it can, but may choose among the
//! routes. A man moves and captures forward only. On the far row it has no jump left, so its move
//! ends there, and only then is it crowned.

use std::fmt;

use super::Position;
use super::bitboard::{BOARD, Bitboard, Diagonal, each, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Bitboard,
    /// The same as `from` if a king has jumped in a ring.
    pub to: Bitboard,
    pub captured: Bitboard,
    /// Two bits for the direction of each jump, the last one lowest. A piece can reach only nine
    /// squares to jump over, so they fit.
    route: u32,
}

impl Move {
    fn then_jump(self, direction: Diagonal) -> Self {
        let over = direction.step(self.to);
        Self {
            from: self.from,
            to: direction.step(over),
            captured: self.captured | over,
            route: self.route << 2 | direction as u32,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", number(self.from))?;
        if self.captured == 0 {
            return write!(formatter, "-{}", number(self.to));
        }
        let mut square = self.from;
        (0..self.captured.count_ones()).rev().try_for_each(|jump| {
            let direction = Diagonal::ALL[(self.route >> (2 * jump) & 3) as usize];
            square = direction.step(direction.step(square));
            write!(formatter, "x{}", number(square))
        })
    }
}

impl Position {
    /// Emits every legal move, in an order that depends only on the position.
    #[inline]
    pub(super) fn for_each_move(&self, mut emit: impl FnMut(Move)) {
        let jumpers = self.jumpers();
        for from in each(jumpers) {
            self.finish_jumps(Move { from, to: from, captured: 0, route: 0 }, &mut emit);
        }
        if jumpers == 0 {
            for direction in Diagonal::ALL {
                for to in each(self.steps(direction)) {
                    emit(Move { from: direction.reversed().step(to), to, captured: 0, route: 0 });
                }
            }
        }
    }

    /// The number of legal moves. Non-captures are counted without being generated.
    pub(super) fn count_moves(&self) -> u32 {
        if self.jumpers() == 0 {
            return Diagonal::ALL.iter().map(|&direction| self.steps(direction).count_ones()).sum();
        }
        let mut count = 0;
        self.for_each_move(|_| count += 1);
        count
    }

    pub(super) fn can_move(&self) -> bool {
        Diagonal::ALL.iter().any(|&direction| self.steps(direction) != 0) || self.jumpers() != 0
    }

    /// The pieces that can capture.
    pub(super) fn jumpers(&self) -> Bitboard {
        Diagonal::ALL.iter().fold(0, |jumpers, &direction| {
            let back = direction.reversed();
            jumpers | back.step(back.step(self.empty()) & self.opponent) & self.facing(direction)
        })
    }

    /// Emits every way to complete the partial capture `so_far`.
    fn finish_jumps(&self, so_far: Move, emit: &mut impl FnMut(Move)) {
        let (capturable, empty) = (self.opponent & !so_far.captured, self.empty() | so_far.from);
        let mut is_finished = true;
        for direction in Diagonal::ALL {
            let landing = direction.step(direction.step(so_far.to) & capturable) & empty;
            if landing != 0 && self.facing(direction) & so_far.from != 0 {
                is_finished = false;
                self.finish_jumps(so_far.then_jump(direction), emit);
            }
        }
        if is_finished {
            emit(so_far);
        }
    }

    /// The squares that a non-capturing move in this direction can reach.
    fn steps(&self, direction: Diagonal) -> Bitboard {
        direction.step(self.facing(direction)) & self.empty()
    }

    /// The pieces of the side to move that may go this way.
    fn facing(&self, direction: Diagonal) -> Bitboard {
        if self.side.faces(direction) { self.own } else { self.own & self.kings }
    }

    fn empty(&self) -> Bitboard {
        BOARD & !(self.own | self.opponent)
    }
}
