//! The search: cover the item that has the fewest subsets left.
//!
//! A subset is live while it clashes with no choice, and each primary item counts its live subsets.
//! A choice kills the subsets that it clashes with and notes them on a trail, from which undoing it
//! revives them. That serves any size. Once what is left is small, the kernel takes it as bitsets.

use std::sync::Arc;

use super::Matrix;
use super::kernel::{self, Remainder};
use crate::search::{Assignment, KernelBudget, Problem, PruningBudget, Simd, SubtreeCount};

/// Added to a covered item's count, so that it is never the least.
const COVERED: u32 = 1 << 30;

/// How long the kernel may look for one solution below a node.
const LOOKAHEAD_TICKS: u64 = 200_000;

/// What the subsets of a matrix stand for.
pub trait Meaning: Send + Sync + 'static {
    type Solution;

    fn assignment(&self, subset: u32, emit: impl FnOnce(Assignment<'_>));
    fn solution(&self, chosen: &[u32]) -> Self::Solution;
    fn picture(&self, _chosen: &[u32]) -> Vec<String> {
        Vec::new()
    }
}

pub struct Cover<M> {
    meaning: Arc<M>,
    state: State,
}

#[derive(Clone)]
struct State {
    matrix: Arc<Matrix>,
    is_live: Vec<bool>,
    live_subsets: Vec<u32>,
    open_items: usize,
    chosen: Vec<u32>,
    killed: Vec<u32>,
    /// How long `killed` was before each choice.
    marks: Vec<usize>,
    pruning_budget: PruningBudget,
    simd: Simd,
    ticks: u64,
}

impl<M> Clone for Cover<M> {
    fn clone(&self) -> Self {
        Self { meaning: self.meaning.clone(), state: self.state.clone() }
    }
}

impl<M> Cover<M> {
    pub fn new(matrix: Arc<Matrix>, meaning: Arc<M>, simd: Simd) -> Self {
        let state = State {
            is_live: vec![true; matrix.subsets()],
            live_subsets: (0..matrix.primary as u32)
                .map(|item| matrix.users(item).len() as u32)
                .collect(),
            open_items: matrix.primary,
            chosen: Vec::new(),
            killed: Vec::new(),
            marks: Vec::new(),
            pruning_budget: PruningBudget::new(),
            simd,
            ticks: 0,
            matrix,
        };
        Self { meaning, state }
    }
}

impl State {
    /// Adds `change` to the count of each of the subset's primary items, and says how many they are.
    #[inline]
    fn recount(live_subsets: &mut [u32], matrix: &Matrix, subset: u32, change: i32) -> usize {
        let primary =
            matrix.uses(subset).iter().filter(|each| (each.item as usize) < matrix.primary);
        primary.fold(0, |items, each| {
            let count = &mut live_subsets[each.item as usize];
            *count = count.wrapping_add_signed(change);
            items + 1
        })
    }

    fn live_users(&self, item: u32) -> impl Iterator<Item = u32> {
        self.matrix
            .users(item)
            .iter()
            .map(|user| user.subset)
            .filter(|&subset| self.is_live[subset as usize])
    }

    fn count_with_kernel(&mut self, budget: KernelBudget) -> SubtreeCount {
        if self.open_items > kernel::MAX_ITEMS
            || self.is_live.len() - self.killed.len() > kernel::MAX_SUBSETS
        {
            return SubtreeCount::Unavailable;
        }
        let items: Vec<u32> = (0..)
            .zip(&self.live_subsets)
            .filter_map(|(item, &live)| (live < COVERED).then_some(item))
            .collect();
        let subsets: Vec<u32> =
            (0..).zip(&self.is_live).filter_map(|(subset, &live)| live.then_some(subset)).collect();
        let remainder = Remainder { matrix: &self.matrix, items: &items, subsets: &subsets };
        let (totals, ticks) = kernel::count(&remainder, self.simd, budget);
        self.ticks += ticks + (self.live_subsets.len() + self.is_live.len()) as u64;
        totals.map_or(SubtreeCount::OverBudget, SubtreeCount::Counted)
    }
}

impl<M: Meaning> Problem for Cover<M> {
    /// The live subsets of the item to cover.
    type ChoicePoint = Vec<u32>;
    type Solution = M::Solution;

    fn choice_point(&mut self) -> (Vec<u32>, u32) {
        let state = &mut self.state;
        state.ticks += 30 + state.live_subsets.len() as u64 / 2;
        let fewest = state.live_subsets.iter().copied().min().unwrap_or(COVERED);
        if state.open_items == 0 {
            state.pruning_budget.record_solution();
        }
        if fewest == 0 || fewest >= COVERED {
            return (Vec::new(), 0);
        }
        let item =
            state.live_subsets.iter().position(|&live| live == fewest).expect("it is the least");
        (state.live_users(item as u32).collect(), fewest)
    }

    fn choose(&mut self, subsets: &Vec<u32>, branch: u32) {
        let State {
            matrix, is_live, live_subsets, open_items, chosen, killed, marks, ticks, ..
        } = &mut self.state;
        let subset = subsets[branch as usize];
        chosen.push(subset);
        marks.push(killed.len());
        for each in matrix.uses(subset) {
            *ticks += matrix.users(each.item).len() as u64;
            for user in matrix.users(each.item) {
                if is_live[user.subset as usize] && !each.tolerates(user.colour) {
                    is_live[user.subset as usize] = false;
                    killed.push(user.subset);
                    *ticks += 8 + 2 * State::recount(live_subsets, matrix, user.subset, -1) as u64;
                }
            }
        }
        *open_items -= State::recount(live_subsets, matrix, subset, COVERED as i32);
    }

    fn unchoose(&mut self) {
        let State { matrix, is_live, live_subsets, open_items, chosen, killed, marks, .. } =
            &mut self.state;
        let (Some(subset), Some(mark)) = (chosen.pop(), marks.pop()) else {
            unreachable!("a choice stands")
        };
        *open_items += State::recount(live_subsets, matrix, subset, -(COVERED as i32));
        for revived in killed.drain(mark..) {
            is_live[revived as usize] = true;
            State::recount(live_subsets, matrix, revived, 1);
        }
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            self.meaning.assignment(self.state.chosen[depth - 1], emit);
        }
    }

    fn is_solved(&self) -> bool {
        self.state.open_items == 0
    }

    fn solution(&self) -> M::Solution {
        self.meaning.solution(&self.state.chosen)
    }

    fn picture(&self) -> Vec<String> {
        self.meaning.picture(&self.state.chosen)
    }

    /// Where solutions are scarce, a list gets most of the kernel's speed by asking it for just one.
    fn is_infeasible(&mut self) -> bool {
        let state = &mut self.state;
        if !state.pruning_budget.visit() {
            return false;
        }
        let before = state.ticks;
        let settled =
            state.count_with_kernel(KernelBudget { ticks: LOOKAHEAD_TICKS, solutions: 1 });
        let is_infeasible =
            matches!(settled, SubtreeCount::Counted(totals) if totals.solutions == 0);
        state.pruning_budget.record_check(state.ticks - before, is_infeasible);
        is_infeasible
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        // A count has the kernel anyway, and need not look ahead.
        self.state.pruning_budget.record_solution();
        self.state.count_with_kernel(budget)
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.state.ticks)
    }
}
