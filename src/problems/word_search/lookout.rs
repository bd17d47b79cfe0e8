//! Decides when the costly checks are worth running in mid-search, and runs them.
//!
//! A check costs as much as a hundred steps. Most searches need none, and a few cannot do without
//! one at every node. So checks are paid from an account: plain steps pay into it, and a check
//! that prunes earns back many times its cost. Where checks are useless they take at most half
//! the time, and where they prune they run all the time.

use std::sync::Arc;

use super::Puzzle;
use super::cell_set::CellSet;
use super::room::Room;
use super::spelling::Spelling;
use super::sweep::{Start, Sweep};
use crate::words::Place;

/// What each node pays in, in ticks.
const NODE_CREDIT: i64 = 30;

/// A search that ends within about 500 nodes runs no check.
const OPENING_DEBT: i64 = 500 * NODE_CREDIT;

/// Both in multiples of the cost of a check.
const REWARD: i64 = 32;
const MAX_SAVINGS: i64 = 512;

/// With fewer tiles left, searching is cheaper than any check.
const MIN_TILES: usize = 6;

/// The largest table to sweep at a node, in words.
const MAX_SWEEP: usize = 1 << 15;

#[derive(Clone)]
pub struct Lookout {
    credit: i64,
    /// Both are built on first use.
    sweep: Option<Sweep>,
    room: Option<Room>,
}

impl Lookout {
    pub fn new() -> Self {
        Self { credit: -OPENING_DEBT, sweep: None, room: None }
    }

    /// Where solutions come easily, pruning the odd dead end is not worth its cost.
    pub fn note_solution(&mut self) {
        self.credit = self.credit.min(-OPENING_DEBT);
    }

    /// Forgets the spelling, which is about to be turned round.
    pub fn turn(&mut self) {
        self.sweep = None;
    }

    /// Whether a check was due, and proved that the word cannot go on from `head` at `joint`.
    pub fn sees_dead_end(
        &mut self,
        (puzzle, spelling): (&Puzzle, &Arc<Spelling>),
        (head, joint): (Place, u32),
        free: &CellSet,
        ticks: &mut u64,
    ) -> bool {
        self.credit += NODE_CREDIT;
        let tiles = spelling.fewest_tiles(joint);
        if self.credit < 0 || tiles < MIN_TILES {
            return false;
        }

        let mut cost = 0;
        let cells = if Sweep::size(puzzle, spelling.pieces().len()) <= MAX_SWEEP {
            let sweep = self.sweep.get_or_insert_with(|| Sweep::new(puzzle, spelling.clone()));
            sweep.run(Start::After { head, joint }, free, &mut cost).ok()
        } else {
            Some(free)
        };
        let room = self.room.get_or_insert_with(|| Room::new(puzzle.layout));
        let is_dead_end =
            cells.is_none_or(|cells| !room.is_enough_after(head, cells, tiles, &mut cost));

        *ticks += cost;
        let cost = cost as i64;
        if is_dead_end {
            self.credit = (self.credit + REWARD * cost).min(self.credit.max(MAX_SAVINGS * cost));
        } else {
            self.credit -= cost;
        }
        is_dead_end
    }
}
