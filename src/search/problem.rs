//! The interface between a problem and the engine.

use super::frontier::FrontierModel;
use crate::grid::Cell;
use crate::memory::MemoryBudget;

/// The rules and the branching of one problem, and the state of one search of its tree.
///
/// Unless the problem restarts, a node's branches and rejections must depend only on the path to
/// it. Tokens and shards identify nodes by branch numbers, so a change to either needs a new tree
/// version. [`is_infeasible`](Self::is_infeasible) and [`count_subtree`](Self::count_subtree)
/// affect only the speed, so they may adapt during a search and change between releases.
pub trait Problem: Clone + Send + Sync + 'static {
    /// What an open node stores about its branches, such as the column that they fill.
    type ChoicePoint: Send;
    /// A solution, in the problem's own terms.
    type Solution;

    /// Decides how to branch at the node that was just entered. Also returns the number of branches.
    fn choice_point(&mut self) -> (Self::ChoicePoint, u32);

    /// Offers the free part of a budget, for memory that only makes the search faster.
    fn set_memory(&mut self, _memory: &MemoryBudget) {}

    /// The reason why `branch` may not be taken, if there is one. A problem that lists only legal
    /// branches does not need this method.
    fn rejection(&self, _choice_point: &Self::ChoicePoint, _branch: u32) -> Option<RejectReason> {
        None
    }

    /// Emits a rejected branch as a step shows it. It is called only if steps are wanted.
    fn describe_rejection(
        &self,
        _choice_point: &Self::ChoicePoint,
        _branch: u32,
        _emit: impl FnOnce(Rejection<'_>),
    ) {
    }

    /// Returns false to skip a branch without a step, because it is now known to have no solution.
    /// A problem that cannot be resumed may also skip one that has become redundant.
    fn should_try(&self, _choice_point: &Self::ChoicePoint, _branch: u32) -> bool {
        true
    }

    /// Takes a branch that was not rejected, and propagates its consequences.
    fn choose(&mut self, choice_point: &Self::ChoicePoint, branch: u32);

    /// Whether the propagation of the root, or of the last choice, has been interrupted. The engine
    /// then calls [`propagate`](Self::propagate) until it is complete, and may pause in between.
    fn is_propagating(&self) -> bool {
        false
    }

    /// Continues an interrupted propagation for a fraction of a slice.
    fn propagate(&mut self) {}

    /// Undoes the last choice and its consequences.
    fn unchoose(&mut self);

    /// Emits the assignments of the current choice at `depth`: the choice itself, and then those
    /// inferred from it. Depth 0 has the assignments that are inferred from the input alone.
    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>));

    /// Whether the current node is a solution.
    fn is_solved(&self) -> bool;

    /// The solution at the current node.
    fn solution(&self) -> Self::Solution;

    /// That solution as lines of text. Empty if the problem has no board.
    fn picture(&self) -> Vec<String> {
        Vec::new()
    }

    /// The number of solutions that this one counts for. With symmetry breaking, it is the size of
    /// the solution's orbit.
    fn solution_weight(&self) -> u64 {
        1
    }

    /// The score of the solution at the current node. See [`Objective`](super::Objective).
    fn score(&self) -> i64 {
        0
    }

    /// A score that no solution at or below the current node exceeds. Branch and bound prunes by
    /// it, and without one it visits every solution.
    fn upper_bound(&self) -> Option<i64> {
        None
    }

    /// Branch and bound passes on the lowest score that is still wanted, after each solution and
    /// each restart. A problem may use it to remove values.
    fn set_lower_bound(&mut self, _lower_bound: i64) {}

    /// Whether the current run also wants one solution that only equals the best score. Local
    /// search uses such plateau moves. The engine does not report them.
    fn accepts_tie(&self) -> bool {
        false
    }

    /// Lookahead: true only if there is provably no solution below the current node.
    fn is_infeasible(&mut self) -> bool {
        false
    }

    /// Counts all solutions below the current node with a kernel. The state must not change.
    fn count_subtree(&mut self, _budget: KernelBudget) -> SubtreeCount {
        SubtreeCount::Unavailable
    }

    /// The means to count subtrees by dynamic programming, which may take many slices. The engine
    /// tries that at some of the nodes that no kernel counts.
    fn frontier_model(&self) -> Option<&dyn FrontierModel> {
        None
    }

    /// Whether to restart, given the number of failures in the current run. The limit must grow
    /// without bound, or the search could never prove that there is no solution.
    fn should_restart(&self, _failures: u64) -> bool {
        false
    }

    /// Prepares the next run. Every choice has been undone.
    fn restart(&mut self) {}

    /// Returns the ticks used since the last call, apart from the few that the engine charges for
    /// each step. A tick is about a nanosecond.
    fn take_ticks(&mut self) -> u64 {
        0
    }
}

/// One value given to one variable, as a step shows it.
#[derive(Clone, Copy, Debug)]
pub struct Assignment<'a> {
    pub cell: Option<Cell>,
    pub value: &'a str,
    /// The name of the variable, if it has one.
    pub label: &'a str,
}

impl<'a> Assignment<'a> {
    pub fn in_cell(cell: Cell, value: &'a str) -> Self {
        Self { cell: Some(cell), value, label: "" }
    }

    /// For a problem without a board.
    pub fn of_value(value: &'a str) -> Self {
        Self { cell: None, value, label: "" }
    }
}

/// An assignment that the rules forbid.
#[derive(Clone, Copy, Debug)]
pub struct Rejection<'a> {
    pub assignment: Assignment<'a>,
    /// The cells that it conflicts with.
    pub causes: &'a [Cell],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejectReason {
    Mismatch,
    InUse,
    Conflict,
    Wall,
    DeadEnd,
}

/// The totals of a search, or of part of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub solutions: u64,
    /// The sum of the solutions' scores under [`Objective::Sum`](super::Objective::Sum), else 0.
    pub score: i64,
    pub nodes: u64,
}

impl Totals {
    pub fn of(solutions: u64) -> Self {
        Self { solutions, ..Self::default() }
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.solutions = self.solutions.saturating_add(other.solutions);
        self.score = self.score.saturating_add(other.score);
        self.nodes = self.nodes.saturating_add(other.nodes);
    }
}

/// The limits of one call of a counting kernel.
#[derive(Clone, Copy, Debug)]
pub struct KernelBudget {
    /// The kernel gives up after about this many ticks.
    pub ticks: u64,
    /// The search stops at this many solutions, so the kernel may stop there too.
    pub solutions: u64,
}

/// The result of a counting kernel.
#[derive(Clone, Copy, Debug)]
pub enum SubtreeCount {
    /// There is no kernel for this node, and no ticks were used.
    Unavailable,
    /// The subtree is too large for the budget.
    OverBudget,
    Counted(Totals),
}
