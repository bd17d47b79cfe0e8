//! Runs the costly checks in mid-search, where they pay.

use std::sync::Arc;

use super::Puzzle;
use super::room::Room;
use super::spelling::Spelling;
use super::sweep::{Start, Sweep};
use crate::grid::{CellSet, Place};
use crate::search::PruningBudget;

/// With fewer tiles left, searching is cheaper than any check.
const MIN_TILES: usize = 6;

/// The largest table to sweep at a node, in words.
const MAX_SWEEP: usize = 1 << 15;

#[derive(Clone)]
pub struct Lookout {
    pruning_budget: PruningBudget,
    /// Both are built on first use.
    sweep: Option<Sweep>,
    room: Option<Room>,
}

impl Lookout {
    pub fn new() -> Self {
        Self { pruning_budget: PruningBudget::new(), sweep: None, room: None }
    }

    pub fn record_solution(&mut self) {
        self.pruning_budget.record_solution();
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
        let tiles = spelling.fewest_tiles(joint);
        if !self.pruning_budget.visit() || tiles < MIN_TILES {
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
        self.pruning_budget.record_check(cost, is_dead_end);
        is_dead_end
    }
}
