//! Lookahead during the search: arc consistency, and then the block-cut bound on the cells that
//! remain. Both are expensive, so a [`PruningBudget`] decides at which nodes they run.

use std::sync::Arc;

use super::arc_consistency::{ArcConsistency, WordStart};
use super::block_cut_bound::BlockCutBound;
use super::lattice::SegmentLattice;
use super::puzzle::WordSearchPuzzle;
use crate::grid::{CellSet, Place};
use crate::search::PruningBudget;

/// With fewer tiles left, searching is cheaper than any check.
const MIN_TILES: usize = 6;

/// Arc consistency is skipped if its domains need more 64-bit words than this.
const MAX_MATRIX_WORDS: usize = 1 << 15;

#[derive(Clone)]
pub struct Lookahead {
    pruning_budget: PruningBudget,
    /// Each check is built on first use, since most searches need neither.
    arc_consistency: Option<ArcConsistency>,
    block_cut_bound: Option<BlockCutBound>,
}

impl Lookahead {
    pub fn new() -> Self {
        Self { pruning_budget: PruningBudget::new(), arc_consistency: None, block_cut_bound: None }
    }

    pub fn record_solution(&mut self) {
        self.pruning_budget.record_solution();
    }

    /// Drops the state that depends on the direction of the word.
    pub fn reverse(&mut self) {
        self.arc_consistency = None;
    }

    /// Whether the checks ran, and proved that the path cannot be completed from `head` at
    /// `boundary`. Adds their cost to `ticks`.
    pub fn is_dead_end(
        &mut self,
        puzzle: &WordSearchPuzzle,
        lattice: &Arc<SegmentLattice>,
        (head, boundary): (Place, u32),
        free: &CellSet,
        ticks: &mut u64,
    ) -> bool {
        let tiles = lattice.min_tiles(boundary);
        if !self.pruning_budget.visit() || tiles < MIN_TILES {
            return false;
        }

        let mut cost = 0;
        let cells =
            if ArcConsistency::matrix_words(puzzle, lattice.segments().len()) <= MAX_MATRIX_WORDS {
                let arc_consistency = self
                    .arc_consistency
                    .get_or_insert_with(|| ArcConsistency::new(puzzle, lattice.clone()));
                arc_consistency.propagate(WordStart::After { head, boundary }, free, &mut cost).ok()
            } else {
                Some(free)
            };
        let block_cut_bound =
            self.block_cut_bound.get_or_insert_with(|| BlockCutBound::new(puzzle.layout));
        let is_dead_end =
            cells.is_none_or(|cells| !block_cut_bound.may_extend(head, cells, tiles, &mut cost));

        *ticks += cost;
        self.pruning_budget.record_check(cost, is_dead_end);
        is_dead_end
    }
}
