//! The one loop that chooses, explores and unchooses.
//!
//! Whenever [`Engine::run`] returns, the problem stands on the path that the levels describe,
//! every node on that path has been visited, and the levels' untried branches are exactly the
//! work that is left. That is all it takes to pause, split, write down or resume a search.

use super::shard::Claim;
use super::span::Cut;
use super::{Action, Effort, Level, Observer, Problem, Settled, Shard, Span, Step, Tally};

/// What the engine charges for one step, whatever the problem adds.
const STEP_TICKS: u64 = 8;

/// A kernel may take this many slices' worth of ticks. One that gives up has wasted them.
const KERNEL_SLICES: u64 = 2;

/// How far one slice may go.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub ticks: u64,
    /// No choice is made beyond this many, but a kernel may pass it.
    pub nodes: u64,
    /// The slice ends once this many are found. Kernels and symmetry may pass it.
    pub solutions: u64,
}

/// What one slice did.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub tally: Tally,
    pub pause: Pause,
}

/// Why a slice ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The ticks are spent or the observer is full.
    Yielded,
    Exhausted,
    SolutionLimit,
    NodeLimit,
    /// The observer had no room for the next solution.
    NoRoom,
    /// The span that the engine was given is not part of this tree.
    NoSuchSpan,
}

/// One walk over one span of a problem's tree.
pub struct Engine<P: Problem> {
    problem: P,
    /// The span that is left. While it is being rebuilt, it is longer than `forks`.
    levels: Vec<Level>,
    /// One for each node that the problem has entered, root first.
    forks: Vec<P::Fork>,
    /// One for each entered node that other shards enter too. Those are nearest the root.
    claims: Vec<Claim>,
    shard: Shard,
    /// Ticks worked in all.
    ticks: u64,
    dead_ends: u64,
    restarting: bool,
    /// Kernels are tried from this depth down. It follows the size of the subtrees.
    kernel_depth: usize,
    /// When the node just above `kernel_depth` was entered.
    kernel_parent_entered: u64,
    /// The shallowest node whose branches the last slice advanced, and how many it took.
    stride: (usize, u32),
}

impl<P: Problem> Engine<P> {
    /// `problem` must stand at its root, and `span` must be well formed.
    pub fn new(problem: P, span: Span, shard: Shard) -> Self {
        Self {
            problem,
            levels: span.levels,
            forks: Vec::new(),
            claims: Vec::new(),
            shard,
            ticks: 0,
            dead_ends: 0,
            restarting: false,
            kernel_depth: 0,
            kernel_parent_entered: 0,
            stride: (usize::MAX, 0),
        }
    }

    /// Searches until the budget is spent or something else calls for a pause.
    pub fn run<O: Observer<P>>(&mut self, budget: Budget, observer: &mut O) -> Slice {
        let mut tally = Tally::default();
        let deadline = self.ticks.saturating_add(budget.ticks);
        self.stride = (usize::MAX, 0);
        let pause = loop {
            let pause = if self.is_rebuilding() {
                self.rebuild_level(observer)
            } else {
                self.advance(budget, &mut tally, observer)
            };
            self.ticks += STEP_TICKS + self.problem.take_ticks();
            match pause {
                Some(pause) => break pause,
                None if self.ticks >= deadline || observer.is_full() => break Pause::Yielded,
                None => {}
            }
        };
        Slice { tally, pause }
    }

    /// Whether the problem has yet to be led down to where the span starts.
    pub fn is_rebuilding(&self) -> bool {
        self.forks.len() < self.levels.len()
    }

    /// The work that is left.
    pub fn span(&self) -> Span {
        Span { levels: self.levels.clone() }
    }

    /// Gives away the later part of the work: half of it, or more if keeping half would mean
    /// keeping more than about `slices` slices.
    pub fn split(&mut self, slices: Option<u64>) -> Option<Span> {
        if self.is_rebuilding() {
            return None;
        }
        let halfway = Cut::halfway(&self.levels)?;
        let (depth, branches) = self.stride;
        let near = (slices.filter(|_| branches > 0))
            .and_then(|slices| Cut::ahead(&self.levels, depth, slices * u64::from(branches)));
        Some(near.map_or(halfway, |near| near.sooner(halfway)).apply(&mut self.levels))
    }

    /// Passes on the standing steps of the last `levels` levels.
    pub fn path(&self, levels: usize, mut step: impl FnMut(Step<'_>)) {
        for depth in self.forks.len().saturating_sub(levels)..self.forks.len() {
            self.describe(depth, &mut step);
        }
    }

    /// Takes one step: rejects, chooses or unchooses.
    #[inline(always)]
    fn advance<O: Observer<P>>(
        &mut self,
        budget: Budget,
        tally: &mut Tally,
        observer: &mut O,
    ) -> Option<Pause> {
        let (Some(level), Some(fork)) = (self.levels.last_mut(), self.forks.last()) else {
            return self.visit(self.root_claim(), budget, tally, observer);
        };
        if level.untried() == 0 {
            return self.backtrack(budget, observer);
        }
        let (depth, branch) = (self.forks.len() - 1, level.next);

        if let Some(refusal) = self.problem.refusal(fork, branch) {
            level.next += 1;
            if O::TRACES {
                let action = Action::Reject(refusal.reason);
                observer.step(Step { action, depth: depth + 1, write: refusal.write });
            }
            return None;
        }
        if !self.problem.is_worth_trying(fork, branch) {
            level.next += 1;
            return None;
        }
        if tally.nodes >= budget.nodes {
            return Some(Pause::NodeLimit);
        }
        level.next += 1;
        if depth <= self.stride.0 {
            self.stride = (depth, if depth == self.stride.0 { self.stride.1 + 1 } else { 1 });
        }
        let claim = match self.claims.get(depth) {
            Some(parent) => Some(parent.child(branch)?),
            None => None,
        };

        self.problem.choose(fork, branch);
        tally.nodes += 1;
        self.visit(claim, budget, tally, observer)
    }

    /// Visits the node that the problem has just reached, and opens it.
    #[inline(always)]
    fn visit<O: Observer<P>>(
        &mut self,
        claim: Option<Claim>,
        budget: Budget,
        tally: &mut Tally,
        observer: &mut O,
    ) -> Option<Pause> {
        let depth = self.forks.len();
        if O::TRACES && !self.restarting {
            self.describe(depth, |step| observer.step(step));
        }
        self.restarting = false;

        let solved = self.problem.is_solved();
        if solved && claim.is_none_or(Claim::owns_solution) {
            if observer.lists_solutions() && !observer.solution(&self.problem) {
                self.take_back(tally);
                return Some(Pause::NoRoom);
            }
            *tally += self.problem.worth();
        }

        let width = self.enter(claim);
        let mut level = Level { next: 0, end: width, width };
        if width == 0 || self.problem.is_hopeless() {
            level.next = width;
            self.dead_ends += u64::from(!solved);
        } else if observer.allows_kernels()
            && self.claims.len() <= depth
            && let Some(below) = self.try_kernel(
                depth,
                budget.ticks,
                budget.solutions.saturating_sub(tally.solutions),
            )
        {
            level.next = width;
            *tally += below;
        }
        self.levels.push(level);
        (tally.solutions >= budget.solutions).then_some(Pause::SolutionLimit)
    }

    /// Asks the problem for the branches of the node that it stands on.
    #[inline(always)]
    fn enter(&mut self, claim: Option<Claim>) -> u32 {
        let (fork, width) = self.problem.fork();
        if let Some(mut claim) = claim.filter(Claim::is_shared) {
            let allowed =
                (0..width).filter(|&branch| self.problem.refusal(&fork, branch).is_none());
            claim.fan_out(allowed.count());
            self.claims.push(claim);
            self.ticks += u64::from(width);
        }
        self.forks.push(fork);
        width
    }

    fn try_kernel(&mut self, depth: usize, slice_ticks: u64, solutions: u64) -> Option<Tally> {
        if depth >= self.kernel_depth {
            let ticks = slice_ticks.saturating_mul(KERNEL_SLICES);
            match self.problem.settle(Effort { ticks, solutions }) {
                Settled::NotOffered => {}
                Settled::GaveUp => self.kernel_depth = depth + 1,
                Settled::Counted(tally) => return Some(tally),
            }
        }
        if depth + 1 == self.kernel_depth {
            self.kernel_parent_entered = self.ticks;
        }
        None
    }

    /// Closes the deepest node, whose branches are all tried.
    #[inline(always)]
    fn backtrack<O: Observer<P>>(&mut self, budget: Budget, observer: &mut O) -> Option<Pause> {
        let depth = self.forks.len() - 1;
        if depth == 0 && !self.restarting {
            return Some(Pause::Exhausted);
        }
        if !self.restarting && self.problem.wants_restart(self.dead_ends) {
            // With nothing left to try, the levels close one by one like any others.
            self.restarting = true;
            self.levels.iter_mut().for_each(|level| level.end = level.next);
        }
        if depth + 1 == self.kernel_depth && self.ticks - self.kernel_parent_entered < budget.ticks
        {
            // A kernel would have managed this whole subtree, so its siblings get the chance.
            self.kernel_depth = depth;
        }

        self.levels.pop();
        self.forks.pop();
        self.claims.truncate(depth);
        if depth == 0 {
            self.dead_ends = 0;
            self.problem.restart();
            return None;
        }
        if O::TRACES {
            self.describe(depth, |step| {
                if step.action == Action::Choose {
                    observer.step(Step { action: Action::Unchoose, ..step });
                }
            });
        }
        self.problem.unchoose();
        None
    }

    /// Leaves the choice that was just made untried.
    fn take_back(&mut self, tally: &mut Tally) {
        if let Some(parent) = self.levels.last_mut() {
            parent.next -= 1;
            tally.nodes -= 1;
            self.problem.unchoose();
        }
    }

    /// Leads the problem one level further down to where the span starts. The span may come from
    /// a stranger's token, so each choice is checked before it is made.
    #[cold]
    fn rebuild_level<O: Observer<P>>(&mut self, observer: &mut O) -> Option<Pause> {
        let depth = self.forks.len();
        let mut claim = None;
        if let Some(fork) = self.forks.last() {
            let branch = self.levels[depth - 1].next - 1;
            if self.problem.refusal(fork, branch).is_some() {
                return Some(Pause::NoSuchSpan);
            }
            if let Some(parent) = self.claims.get(depth - 1) {
                let Some(child) = parent.child(branch) else { return Some(Pause::NoSuchSpan) };
                claim = Some(child);
            }
            self.problem.choose(fork, branch);
        } else {
            claim = self.root_claim();
        }
        if O::TRACES {
            self.describe(depth, |step| observer.step(step));
        }
        (self.enter(claim) != self.levels[depth].width).then_some(Pause::NoSuchSpan)
    }

    fn root_claim(&self) -> Option<Claim> {
        (self.shard.count > 1).then(|| Claim::root(self.shard))
    }

    /// Passes on the writes of one level as steps.
    #[inline(always)]
    fn describe(&self, depth: usize, mut step: impl FnMut(Step<'_>)) {
        let mut action = if depth == 0 { Action::Infer } else { Action::Choose };
        self.problem.writes(depth, |write| {
            step(Step { action, depth, write });
            action = Action::Infer;
        });
    }
}
