//! Knuth's Algorithm X, with colours: cover the primary item that has the fewest subsets left.
//!
//! The usual implementation is dancing links. Ours uses flags, counts and a trail instead. A subset
//! is active while it conflicts with no chosen subset, and each primary item has a count of its
//! active subsets. A choice deactivates the conflicting subsets and records them on the trail, and
//! undoing it restores them. That works for any size. Once the subproblem is small, the kernel
//! searches it with bitsets.

use std::sync::Arc;

use super::frontier::{self, Residual};
use super::kernel::{self, CoverSubproblem};
use super::{CoverDecoder, CoverMatrix};
use crate::learning::{Encodable, Encoding};
use crate::search::coroutine::BoxedFuture;
use crate::search::frontier::{FrontierModel, Workspace};
use crate::search::{Assignment, KernelBudget, Problem, PruningBudget, Simd, SubtreeCount};

/// This is added to a covered item's count, so that the item is never selected.
const COVERED: u32 = 1 << 30;

/// The kernel's budget for finding one solution below a node.
const LOOKAHEAD_TICKS: u64 = 200_000;

pub struct AlgorithmX<D> {
    decoder: Arc<D>,
    state: CoverState,
}

#[derive(Clone)]
struct CoverState {
    matrix: Arc<CoverMatrix>,
    is_active: Vec<bool>,
    /// For each primary item, its number of active subsets, plus `COVERED` if it is covered.
    active_counts: Vec<u32>,
    /// The number of primary items that are not covered.
    open_items: usize,
    chosen: Vec<u32>,
    /// The subsets that the choices have deactivated, in order.
    trail: Vec<u32>,
    /// The length of `trail` before each choice.
    trail_marks: Vec<usize>,
    pruning_budget: PruningBudget,
    simd: Simd,
    ticks: u64,
}

impl<D> Clone for AlgorithmX<D> {
    fn clone(&self) -> Self {
        Self { decoder: self.decoder.clone(), state: self.state.clone() }
    }
}

impl<D> AlgorithmX<D> {
    pub fn new(matrix: Arc<CoverMatrix>, decoder: Arc<D>, simd: Simd) -> Self {
        let state = CoverState {
            is_active: vec![true; matrix.subset_count()],
            active_counts: (0..matrix.primary as u32)
                .map(|item| matrix.occurrences(item).len() as u32)
                .collect(),
            open_items: matrix.primary,
            chosen: Vec::new(),
            trail: Vec::new(),
            trail_marks: Vec::new(),
            pruning_budget: PruningBudget::new(),
            simd,
            ticks: 0,
            matrix,
        };
        Self { decoder, state }
    }
}

impl CoverState {
    /// Adds `change` to the count of each primary item of `subset`. Returns the number of those
    /// items.
    #[inline]
    fn update_counts(
        active_counts: &mut [u32],
        matrix: &CoverMatrix,
        subset: u32,
        change: i32,
    ) -> usize {
        let primary =
            matrix.entries(subset).iter().filter(|entry| (entry.item as usize) < matrix.primary);
        primary.fold(0, |items, entry| {
            let count = &mut active_counts[entry.item as usize];
            *count = count.wrapping_add_signed(change);
            items + 1
        })
    }

    fn active_subsets(&self, item: u32) -> impl Iterator<Item = u32> {
        self.matrix
            .occurrences(item)
            .iter()
            .map(|occurrence| occurrence.subset)
            .filter(|&subset| self.is_active[subset as usize])
    }

    fn count_with_kernel(&mut self, budget: KernelBudget) -> SubtreeCount {
        if self.open_items > kernel::MAX_ITEMS
            || self.is_active.len() - self.trail.len() > kernel::MAX_SUBSETS
        {
            return SubtreeCount::Unavailable;
        }
        let items: Vec<u32> = (0..)
            .zip(&self.active_counts)
            .filter_map(|(item, &active)| (active < COVERED).then_some(item))
            .collect();
        let subsets: Vec<u32> = (0..)
            .zip(&self.is_active)
            .filter_map(|(subset, &active)| active.then_some(subset))
            .collect();
        let subproblem = CoverSubproblem { matrix: &self.matrix, items: &items, subsets: &subsets };
        let (totals, ticks) = kernel::count(&subproblem, self.simd, budget);
        self.ticks += ticks + (self.active_counts.len() + self.is_active.len()) as u64;
        totals.map_or(SubtreeCount::OverBudget, SubtreeCount::Counted)
    }
}

impl FrontierModel for CoverState {
    fn setup_ticks(&self) -> u64 {
        frontier::setup_ticks(&self.matrix, self.is_active.len() - self.trail.len())
    }

    fn count(&self, workspace: Workspace) -> BoxedFuture<'static, Option<u64>> {
        let (matrix, is_active) = (self.matrix.clone(), self.is_active.clone());
        let residual = Residual { matrix, is_active, open_items: self.open_items };
        Box::pin(frontier::count(residual, workspace))
    }
}

impl<D: CoverDecoder> Problem for AlgorithmX<D> {
    /// The active subsets of the item to cover.
    type ChoicePoint = Vec<u32>;
    type Solution = D::Solution;

    fn choice_point(&mut self) -> (Vec<u32>, u32) {
        let state = &mut self.state;
        state.ticks += 30 + state.active_counts.len() as u64 / 2;
        let fewest = state.active_counts.iter().copied().min().unwrap_or(COVERED);
        if state.open_items == 0 {
            state.pruning_budget.record_solution();
        }
        if fewest == 0 || fewest >= COVERED {
            return (Vec::new(), 0);
        }
        let item = state
            .active_counts
            .iter()
            .position(|&active| active == fewest)
            .expect("an item has the minimum count");
        (state.active_subsets(item as u32).collect(), fewest)
    }

    fn choose(&mut self, subsets: &Vec<u32>, branch: u32) {
        let CoverState {
            matrix,
            is_active,
            active_counts,
            open_items,
            chosen,
            trail,
            trail_marks,
            ticks,
            ..
        } = &mut self.state;
        let subset = subsets[branch as usize];
        chosen.push(subset);
        trail_marks.push(trail.len());
        for entry in matrix.entries(subset) {
            *ticks += matrix.occurrences(entry.item).len() as u64;
            for occurrence in matrix.occurrences(entry.item) {
                if is_active[occurrence.subset as usize]
                    && !entry.is_compatible_with(occurrence.colour)
                {
                    is_active[occurrence.subset as usize] = false;
                    trail.push(occurrence.subset);
                    *ticks += 8 + 2 * CoverState::update_counts(
                        active_counts,
                        matrix,
                        occurrence.subset,
                        -1,
                    ) as u64;
                }
            }
        }
        *open_items -= CoverState::update_counts(active_counts, matrix, subset, COVERED as i32);
    }

    fn unchoose(&mut self) {
        let CoverState {
            matrix,
            is_active,
            active_counts,
            open_items,
            chosen,
            trail,
            trail_marks,
            ..
        } = &mut self.state;
        let (Some(subset), Some(mark)) = (chosen.pop(), trail_marks.pop()) else {
            unreachable!("there is a choice to undo")
        };
        *open_items += CoverState::update_counts(active_counts, matrix, subset, -(COVERED as i32));
        for restored in trail.drain(mark..) {
            is_active[restored as usize] = true;
            CoverState::update_counts(active_counts, matrix, restored, 1);
        }
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        match depth.checked_sub(1) {
            Some(index) => self.decoder.assignment(self.state.chosen[index], emit),
            None => self.decoder.initial_assignments(emit),
        }
    }

    fn is_solved(&self) -> bool {
        self.state.open_items == 0
    }

    fn solution(&self) -> D::Solution {
        self.decoder.solution(&self.state.chosen)
    }

    fn picture(&self) -> Vec<String> {
        self.decoder.picture(&self.state.chosen)
    }

    /// Asks the kernel for one solution. If solutions are rare, this gives a listing most of the
    /// speed of a count.
    fn is_infeasible(&mut self) -> bool {
        let state = &mut self.state;
        if !state.pruning_budget.visit() {
            return false;
        }
        let before = state.ticks;
        let result = state.count_with_kernel(KernelBudget { ticks: LOOKAHEAD_TICKS, solutions: 1 });
        let is_infeasible =
            matches!(result, SubtreeCount::Counted(totals) if totals.solutions == 0);
        state.pruning_budget.record_check(state.ticks - before, is_infeasible);
        is_infeasible
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        // A count already uses the kernel, so this suspends the lookahead.
        self.state.pruning_budget.record_solution();
        self.state.count_with_kernel(budget)
    }

    fn frontier_model(&self) -> Option<&dyn FrontierModel> {
        Some(&self.state)
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.state.ticks)
    }
}

impl<D: CoverDecoder> Encodable for AlgorithmX<D> {
    fn encode(&self) -> Encoding {
        self.state.matrix.encode()
    }

    fn branch_key(&self, subsets: &Vec<u32>, branch: u32) -> u32 {
        subsets[branch as usize]
    }
}
