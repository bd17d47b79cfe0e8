//! The moves of English draughts.
//!
//! A side that can capture must, and must go on jumping while it can, but may choose among the
//! routes. A man moves and captures forward only. On the far row it has no jump left, so its move
//! ends there, and only then is it crowned.

use std::fmt;

use super::Position;
use super::squares::{BOARD, Direction, Squares, each, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Squares,
    /// The same as `from` if a king has jumped in a ring.
    pub to: Squares,
    pub captured: Squares,
    /// Two bits for the direction of each jump, the last one lowest. A piece can reach only nine
    /// squares to jump over, so they fit.
    route: u32,
}

impl Move {
    fn then_jump(self, direction: Direction) -> Self {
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
            let direction = Direction::ALL[(self.route >> (2 * jump) & 3) as usize];
            square = direction.step(direction.step(square));
            write!(formatter, "x{}", number(square))
        })
    }
}

impl Position {
    /// Passes on every legal move, in an order that depends on the position alone.
    #[inline]
    pub(super) fn for_each_move(&self, mut take: impl FnMut(Move)) {
        let jumpers = self.jumpers();
        for from in each(jumpers) {
            self.finish_jumps(Move { from, to: from, captured: 0, route: 0 }, &mut take);
        }
        if jumpers == 0 {
            for direction in Direction::ALL {
                for to in each(self.steps(direction)) {
                    take(Move { from: direction.reversed().step(to), to, captured: 0, route: 0 });
                }
            }
        }
    }

    /// The number of legal moves, without making up the plain ones.
    pub(super) fn count_moves(&self) -> u32 {
        if self.jumpers() == 0 {
            return Direction::ALL
                .iter()
                .map(|&direction| self.steps(direction).count_ones())
                .sum();
        }
        let mut count = 0;
        self.for_each_move(|_| count += 1);
        count
    }

    pub(super) fn can_move(&self) -> bool {
        Direction::ALL.iter().any(|&direction| self.steps(direction) != 0) || self.jumpers() != 0
    }

    /// The pieces that can capture.
    pub(super) fn jumpers(&self) -> Squares {
        Direction::ALL.iter().fold(0, |jumpers, &direction| {
            let back = direction.reversed();
            jumpers | back.step(back.step(self.empty()) & self.waiting) & self.facing(direction)
        })
    }

    /// Passes on every way to finish a capture that has come as far as `so_far`.
    fn finish_jumps(&self, so_far: Move, take: &mut impl FnMut(Move)) {
        let (prey, empty) = (self.waiting & !so_far.captured, self.empty() | so_far.from);
        let mut is_finished = true;
        for direction in Direction::ALL {
            let landing = direction.step(direction.step(so_far.to) & prey) & empty;
            if landing != 0 && self.facing(direction) & so_far.from != 0 {
                is_finished = false;
                self.finish_jumps(so_far.then_jump(direction), take);
            }
        }
        if is_finished {
            take(so_far);
        }
    }

    /// The squares that a plain move in this direction can reach.
    fn steps(&self, direction: Direction) -> Squares {
        direction.step(self.facing(direction)) & self.empty()
    }

    /// The pieces of the side to move that may go this way.
    fn facing(&self, direction: Direction) -> Squares {
        if self.side.faces(direction) { self.moving } else { self.moving & self.kings }
    }

    fn empty(&self) -> Squares {
        BOARD & !(self.moving | self.waiting)
    }
}
