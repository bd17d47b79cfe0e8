//! Depth-first backtracking search on an explicit stack, with restarts and branch and bound.
//!
//! Unlike a recursive search, it runs for a budget of ticks and then returns. Invariant: whenever
//! [`Engine::run`] returns, the problem is at the end of the path that the levels describe, every
//! node on that path has been visited, and the levels' untried branches are exactly the remaining
//! work. That is enough to pause, split, serialise or resume a search. The one exception is a choice
//! whose propagation was interrupted: its node is not yet visited, so its branch counts as untried.

use std::task::Poll;

use super::frontier::FrontierCounter;
use super::objective::Bounds;
use super::shard::ShardRange;
use super::span::Cut;
use super::{
    Action, KernelBudget, Level, Objective, Observer, Problem, Rejection, Shard, Span, Step,
    SubtreeCount, Totals,
};
use crate::memory::MemoryBudget;

/// The engine's own cost for one step. The problem adds its ticks to this.
const STEP_TICKS: u64 = 8;

/// A kernel may use the ticks of this many slices. If it gives up, they are wasted.
const KERNEL_SLICES: u64 = 2;

/// About a second.
const STALLED_TICKS: u64 = 1_000_000_000;

/// The limits of one slice.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub ticks: u64,
    /// The engine makes no more choices than this, but a kernel may exceed it.
    pub nodes: u64,
    /// The slice ends once this many are found. Kernels and symmetry breaking may exceed it.
    pub solutions: u64,
}

/// The result of one slice.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub totals: Totals,
    pub pause: Pause,
    /// Whether one propagation has taken so long that it may never end.
    pub is_stalled: bool,
}

/// Why a slice ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The ticks are used up, or the observer is full.
    Yielded,
    Exhausted,
    SolutionLimit,
    NodeLimit,
    /// The observer had no room for the next solution.
    SizeLimit,
    /// The span that the engine was given is not part of this tree.
    NoSuchSpan,
}

/// One search of one span of a problem's tree.
pub struct Engine<P: Problem> {
    problem: P,
    /// The remaining span. While its path is being replayed, it is longer than `choice_points`.
    levels: Vec<Level>,
    /// One for each node that the problem has entered, root first.
    choice_points: Vec<P::ChoicePoint>,
    /// One for each entered node that other shards also enter. Those are nearest to the root.
    shard_ranges: Vec<ShardRange>,
    /// That of the node whose propagation was interrupted, if there is one.
    interrupted_range: Option<ShardRange>,
    /// The value of `ticks` when that first happened.
    interrupted_at: u64,
    shard: Shard,
    objective: Objective,
    bounds: Bounds,
    /// The ticks used since the engine was created.
    ticks: u64,
    /// The nodes without a solution or a branch to try, since the last restart.
    failures: u64,
    is_restarting: bool,
    /// Kernels are tried at this depth and below. It adapts to the size of the subtrees.
    kernel_depth: usize,
    /// The value of `ticks` when the node just above `kernel_depth` was entered.
    kernel_parent_entered: u64,
    /// While it runs, it counts the deepest node, whose branches all remain untried until it ends.
    frontier_counter: FrontierCounter,
    /// The shallowest depth at which the last slice took branches, and how many it took there.
    stride: (usize, u32),
}

impl<P: Problem> Engine<P> {
    /// `problem` must be at its root, and `span` must be well formed.
    pub fn new(problem: P, objective: Objective, span: Span, shard: Shard) -> Self {
        Self {
            problem,
            levels: span.levels,
            choice_points: Vec::new(),
            shard_ranges: Vec::new(),
            interrupted_range: Self::root_shard_range(shard),
            interrupted_at: 0,
            shard,
            objective,
            bounds: Bounds::default(),
            ticks: 0,
            failures: 0,
            is_restarting: false,
            kernel_depth: 0,
            kernel_parent_entered: 0,
            frontier_counter: FrontierCounter::default(),
            stride: (usize::MAX, 0),
        }
    }

    /// Lets count tables and learned clauses use the free part of `memory`. Otherwise they stay small.
    pub fn set_table_memory(&mut self, memory: MemoryBudget) {
        self.problem.set_memory(&memory);
        self.frontier_counter.memory = Some(memory);
    }

    /// Searches for one slice: until the budget is used up, or there is another reason to pause.
    pub fn run<O: Observer<P>>(&mut self, budget: Budget, observer: &mut O) -> Slice {
        let mut totals = Totals::default();
        let deadline = self.ticks.saturating_add(budget.ticks);
        self.stride = (usize::MAX, 0);
        if self.frontier_counter.is_running()
            && let Some(pause) = self.resume_frontier_count(budget, &mut totals)
        {
            return Slice { totals, pause, is_stalled: false };
        }
        let pause = loop {
            let pause = if self.is_replaying() {
                self.replay_level(observer)
            } else {
                self.advance(budget, &mut totals, observer)
            };
            self.ticks += STEP_TICKS + self.problem.take_ticks();
            match pause {
                Some(pause) => break pause,
                None if self.ticks >= deadline || observer.is_full() => break Pause::Yielded,
                None => {}
            }
        };
        let is_stalled =
            self.problem.is_propagating() && self.ticks - self.interrupted_at > STALLED_TICKS;
        Slice { totals, pause, is_stalled }
    }

    /// Whether the engine is still replaying the choices that lead to the start of its span.
    pub fn is_replaying(&self) -> bool {
        self.choice_points.len() < self.levels.len()
    }

    /// The ticks used so far.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The remaining work.
    pub fn span(&self) -> Span {
        let mut levels = self.levels.clone();
        if let Some(last) =
            levels.last_mut().filter(|_| self.problem.is_propagating() && !self.is_replaying())
        {
            last.next -= 1;
        }
        Span { levels }
    }

    /// Removes and returns the later part of the remaining work. That is half of it, or more if
    /// the other half would take longer than about `slices` slices.
    pub fn split(&mut self, slices: Option<u64>) -> Option<Span> {
        if self.is_replaying() || self.problem.is_propagating() {
            return None;
        }
        if self.frontier_counter.is_running()
            && self.levels.iter().rev().skip(1).all(|level| level.untried() == 0)
        {
            return None;
        }
        let halfway = Cut::halfway(&self.levels)?;
        let (depth, branches) = self.stride;
        let near = (slices.filter(|_| branches > 0))
            .and_then(|slices| Cut::ahead(&self.levels, depth, slices * u64::from(branches)));
        Some(near.map_or(halfway, |near| near.earlier(halfway)).apply(&mut self.levels))
    }

    /// Emits the steps of the last `levels` levels of the current path.
    pub fn path(&self, levels: usize, mut emit: impl FnMut(Step<'_>)) {
        for depth in self.choice_points.len().saturating_sub(levels)..self.choice_points.len() {
            self.emit_steps(depth, &mut emit);
        }
    }

    /// Takes one step: rejects, chooses or unchooses.
    #[inline(always)]
    fn advance<O: Observer<P>>(
        &mut self,
        budget: Budget,
        totals: &mut Totals,
        observer: &mut O,
    ) -> Option<Pause> {
        if self.problem.is_propagating() {
            self.problem.propagate();
            let is_complete = !self.problem.is_propagating();
            return is_complete.then(|| self.visit_resumed(budget, totals, observer))?;
        }
        let is_pruned = self.is_pruned_by_bound();
        let (Some(level), Some(choice_point)) = (self.levels.last_mut(), self.choice_points.last())
        else {
            return self.visit(Self::root_shard_range(self.shard), budget, totals, observer);
        };
        if level.untried() == 0 {
            return self.backtrack(budget, observer);
        }
        let (depth, branch) = (self.choice_points.len() - 1, level.next);

        // A solution below an earlier branch may have raised the bound.
        if is_pruned || !self.problem.should_try(choice_point, branch) {
            level.next += 1;
            return None;
        }
        if let Some(reason) = self.problem.rejection(choice_point, branch) {
            level.next += 1;
            if O::TRACES {
                let (action, depth) = (Action::Reject(reason), depth + 1);
                self.problem.describe_rejection(
                    choice_point,
                    branch,
                    |Rejection { assignment, causes }| {
                        observer.step(Step { action, depth, assignment, causes });
                    },
                );
            }
            return None;
        }
        if totals.nodes >= budget.nodes {
            return Some(Pause::NodeLimit);
        }
        level.next += 1;
        if depth <= self.stride.0 {
            self.stride = (depth, if depth == self.stride.0 { self.stride.1 + 1 } else { 1 });
        }
        let shard_range = match self.shard_ranges.get(depth) {
            Some(parent) => Some(parent.child(branch)?),
            None => None,
        };

        self.problem.choose(choice_point, branch);
        totals.nodes += 1;
        if self.is_interrupted(shard_range) {
            return None;
        }
        self.visit(shard_range, budget, totals, observer)
    }

    /// Whether the choice that was just made needs more propagation before its node is entered.
    #[inline(always)]
    fn is_interrupted(&mut self, shard_range: Option<ShardRange>) -> bool {
        if self.problem.is_propagating() {
            (self.interrupted_range, self.interrupted_at) = (shard_range, self.ticks);
        }
        self.problem.is_propagating()
    }

    #[cold]
    fn visit_resumed<O: Observer<P>>(
        &mut self,
        budget: Budget,
        totals: &mut Totals,
        observer: &mut O,
    ) -> Option<Pause> {
        self.visit(self.interrupted_range, budget, totals, observer)
    }

    /// Visits the node that the problem has just reached, and opens it.
    #[inline(always)]
    fn visit<O: Observer<P>>(
        &mut self,
        shard_range: Option<ShardRange>,
        budget: Budget,
        totals: &mut Totals,
        observer: &mut O,
    ) -> Option<Pause> {
        let depth = self.choice_points.len();
        if O::TRACES && !self.is_restarting {
            self.emit_steps(depth, |step| observer.step(step));
        }
        self.is_restarting = false;

        let mut is_new_solution = false;
        if self.problem.is_solved() {
            let score = self.problem.score();
            is_new_solution = self.bounds.is_improved_by(score);
            if is_new_solution && shard_range.is_none_or(ShardRange::owns_solution) {
                if observer.lists_solutions() && !observer.solution(&self.problem) {
                    self.retract_choice(totals);
                    return Some(Pause::SizeLimit);
                }
                *totals += self.objective.totals(self.problem.solution_weight(), score);
            }
            if self.objective == Objective::Maximize && !self.bounds.prunes(score) {
                self.bounds.record_solution(score);
                self.problem.set_lower_bound(self.bounds.lower_bound());
            }
        }

        let width = self.enter(shard_range);
        let mut level = Level { next: 0, end: width, width };
        if width == 0 || self.is_pruned_by_bound() || self.problem.is_infeasible() {
            level.next = width;
            self.failures += u64::from(!is_new_solution);
        } else if observer.allows_kernels()
            && self.objective != Objective::Maximize
            && self.shard_ranges.len() <= depth
        {
            let wanted = budget.solutions.saturating_sub(totals.solutions);
            if let Some(below) = self.try_kernel(depth, budget.ticks, wanted) {
                level.next = width;
                *totals += below;
            } else if let Some(model) = self.problem.frontier_model()
                && self.frontier_counter.try_start(model, depth, self.ticks, wanted)
            {
                self.levels.push(level);
                return self.resume_frontier_count(budget, totals);
            }
        }
        self.levels.push(level);
        (totals.solutions >= budget.solutions).then_some(Pause::SolutionLimit)
    }

    /// Compiles to `false` for a problem that has no upper bound.
    #[inline(always)]
    fn is_pruned_by_bound(&self) -> bool {
        self.problem.upper_bound().is_some_and(|upper_bound| self.bounds.prunes(upper_bound))
    }

    /// Creates the choice point of the current node, and returns its number of branches.
    #[inline(always)]
    fn enter(&mut self, shard_range: Option<ShardRange>) -> u32 {
        let (choice_point, width) = self.problem.choice_point();
        if let Some(mut shard_range) = shard_range.filter(ShardRange::is_shared) {
            let is_allowed =
                |&branch: &u32| self.problem.rejection(&choice_point, branch).is_none();
            shard_range.record_branches((0..width).filter(is_allowed).count());
            self.shard_ranges.push(shard_range);
            self.ticks += u64::from(width);
        }
        self.choice_points.push(choice_point);
        width
    }

    fn try_kernel(&mut self, depth: usize, slice_ticks: u64, solutions: u64) -> Option<Totals> {
        if depth >= self.kernel_depth {
            let ticks = slice_ticks.saturating_mul(KERNEL_SLICES);
            match self.problem.count_subtree(KernelBudget { ticks, solutions }) {
                SubtreeCount::Unavailable => {}
                SubtreeCount::OverBudget => self.kernel_depth = depth + 1,
                SubtreeCount::Counted(totals) => return Some(totals),
            }
        }
        if depth + 1 == self.kernel_depth {
            self.kernel_parent_entered = self.ticks;
        }
        None
    }

    /// Gives the frontier count a slice. The search continues only once that count has ended.
    #[cold]
    fn resume_frontier_count(&mut self, budget: Budget, totals: &mut Totals) -> Option<Pause> {
        let turn = self.frontier_counter.resume(budget.ticks);
        self.ticks += turn.ticks;
        totals.nodes += turn.states;
        match (turn.count, self.levels.last_mut()) {
            (Poll::Pending, _) if totals.nodes >= budget.nodes => return Some(Pause::NodeLimit),
            (Poll::Pending, _) => return Some(Pause::Yielded),
            (Poll::Ready(Some(count)), Some(level)) => {
                level.next = level.end;
                *totals += Totals::of(count);
                // That this subtree was quick does not mean that a kernel could count its siblings.
                self.kernel_parent_entered = 0;
            }
            (Poll::Ready(_), _) => {}
        }
        (totals.solutions >= budget.solutions).then_some(Pause::SolutionLimit)
    }

    /// Closes the deepest node, whose branches have all been tried.
    #[inline(always)]
    fn backtrack<O: Observer<P>>(&mut self, budget: Budget, observer: &mut O) -> Option<Pause> {
        let depth = self.choice_points.len() - 1;
        if depth == 0 && !self.is_restarting {
            return Some(Pause::Exhausted);
        }
        if !self.is_restarting && self.problem.should_restart(self.failures) {
            // With no branches left, the levels are closed one at a time in the usual way.
            self.is_restarting = true;
            self.levels.iter_mut().for_each(|level| level.end = level.next);
        }
        if depth + 1 == self.kernel_depth && self.ticks - self.kernel_parent_entered < budget.ticks
        {
            // This whole subtree would have fitted in one kernel call, so try that on its siblings.
            self.kernel_depth = depth;
        }

        self.levels.pop();
        self.choice_points.pop();
        self.shard_ranges.truncate(depth);
        if depth == 0 {
            self.restart();
            observer.restart();
            return None;
        }
        if O::TRACES {
            self.emit_steps(depth, |step| {
                if step.action == Action::Choose {
                    observer.step(Step { action: Action::Unchoose, ..step });
                }
            });
        }
        self.problem.unchoose();
        None
    }

    #[cold]
    fn restart(&mut self) {
        self.failures = 0;
        self.problem.restart();
        if self.objective == Objective::Maximize {
            self.bounds.start_run(self.problem.accepts_tie());
            self.problem.set_lower_bound(self.bounds.lower_bound());
        }
    }

    /// Undoes the choice that was just made, and marks its branch as untried again.
    fn retract_choice(&mut self, totals: &mut Totals) {
        if let Some(parent) = self.levels.last_mut() {
            parent.next -= 1;
            // An interrupted choice was counted in an earlier slice.
            totals.nodes = totals.nodes.saturating_sub(1);
            self.problem.unchoose();
        }
    }

    /// Replays one more choice on the path to the start of the span. The span may come from an
    /// untrusted token, so each choice is checked before it is made.
    #[cold]
    fn replay_level<O: Observer<P>>(&mut self, observer: &mut O) -> Option<Pause> {
        let depth = self.choice_points.len();
        let mut shard_range = None;
        if self.problem.is_propagating() {
            self.problem.propagate();
            if self.problem.is_propagating() {
                return None;
            }
            shard_range = self.interrupted_range;
        } else if let Some(choice_point) = self.choice_points.last() {
            let branch = self.levels[depth - 1].next - 1;
            if self.problem.rejection(choice_point, branch).is_some() {
                return Some(Pause::NoSuchSpan);
            }
            if let Some(parent) = self.shard_ranges.get(depth - 1) {
                let Some(child) = parent.child(branch) else { return Some(Pause::NoSuchSpan) };
                shard_range = Some(child);
            }
            self.problem.choose(choice_point, branch);
            if self.is_interrupted(shard_range) {
                return None;
            }
        } else {
            shard_range = Self::root_shard_range(self.shard);
        }
        if O::TRACES {
            self.emit_steps(depth, |step| observer.step(step));
        }
        (self.enter(shard_range) != self.levels[depth].width).then_some(Pause::NoSuchSpan)
    }

    fn root_shard_range(shard: Shard) -> Option<ShardRange> {
        (shard.count > 1).then(|| ShardRange::root(shard))
    }

    /// Emits the assignments of one level as steps.
    #[inline(always)]
    fn emit_steps(&self, depth: usize, mut emit: impl FnMut(Step<'_>)) {
        let mut action = if depth == 0 { Action::Infer } else { Action::Choose };
        self.problem.assignments(depth, |assignment| {
            emit(Step { action, depth, assignment, causes: &[] });
            action = Action::Infer;
        });
    }
}
