//! Pruning a fixed tree with a second search, which may learn, restart and adapt.
//!
//! A list or a count must visit its tree in a fixed order, so one bad early choice can cost it
//! hours. When it has gone long without a solution, an [`Oracle`] is asked whether the shallowest
//! node that is still in doubt has any. If not, that node is closed, which the steps show as a run
//! of backtracking. If so, the solution is a *witness* for every node on the path that it agrees
//! with. Only subtrees without solutions are skipped, so the results and their order do not change.
//!
//! Even so, the first solution in a fixed order can take far longer than any solution, since every
//! branch before it must be refuted. So a list may ask about the root before it starts, and use the
//! witness as its [`Guide`]: each node on the way to it tries the witness's branch first.
//!
//! A search for one solution has no order to keep. It asks only about the root, and then takes only
//! the branches that agree with the witness.
//!
//! The two searches take turns. The oracle gets most of the time, but only until it has used its
//! share of what the tree search seems to need for the same node.

use super::frontier::FrontierModel;
use super::{Assignment, Guide, KernelBudget, Problem, RejectReason, Rejection, SubtreeCount};
use crate::memory::MemoryBudget;

/// The oracle's ticks for each tick of the tree search.
const RATIO: u64 = 32;

/// After this many solutions, the oracle waits for this multiple of their average distance.
const FREQUENT_SOLUTIONS: u64 = 8;
const UNUSUAL_WAIT: u64 = 128;

pub trait Oracle<P: Problem>: Clone + Send + Sync + 'static {
    /// A branch, in terms that mean the same to the oracle.
    type Choice: Clone + Send + Sync;

    fn choice(problem: &P, choice_point: &P::ChoicePoint, branch: u32) -> Self::Choice;

    /// See [`Problem::set_memory`].
    fn set_memory(&mut self, _memory: &MemoryBudget) {}

    /// Abandons the current question, and asks whether a solution agrees with all these choices.
    fn ask(&mut self, problem: &P, path: Vec<Self::Choice>);

    /// Works on the question for about this many ticks.
    fn run(&mut self, ticks: u64) -> OracleRun;

    /// Whether the solution that it found last agrees with a choice.
    fn witness_agrees(&self, choice: &Self::Choice) -> bool;

    /// That solution as the values of a [`Guide`]. It is empty if the oracle cannot guide.
    fn save_witness(&self) -> Vec<u32> {
        Vec::new()
    }

    /// The values may come from an untrusted token. A false witness only costs time.
    fn restore_witness(&mut self, _values: &[u32]) {}
}

#[derive(Clone, Copy, Debug)]
pub struct OracleRun {
    /// `None` while the question is open.
    pub has_solution: Option<bool>,
    pub ticks: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct OracleSettings {
    /// The oracle's turn, and the time without a solution before its first one.
    pub turn_ticks: u64,
    /// The oracle may use this multiple of the time that the tree search seems to need.
    pub share: f64,
}

/// How a witness for the root affects the order of the search.
#[derive(Clone, Debug)]
pub enum Guidance {
    None,
    /// The search goes to the guide first. If that is unset, the oracle has this many ticks to find one.
    WitnessFirst {
        guide: Guide,
        ticks: u64,
    },
    /// Any one solution is enough. The search must cover the whole tree.
    WitnessOnly,
}

impl OracleSettings {
    /// For problems on which the tree search is often the better one. It loses a few percent.
    pub const CAUTIOUS: Self = Self { turn_ticks: 100_000, share: 1.0 / 16.0 };

    /// For problems on which the oracle is nearly always better, once the tree search is slow.
    pub const EAGER: Self = Self { share: 4.0, ..Self::CAUTIOUS };
}

/// A problem with an oracle. It may restart only if one solution is wanted. Depths count the
/// choices from the root.
#[derive(Clone)]
pub struct WithOracle<P: Problem, O: Oracle<P>> {
    problem: P,
    oracle: O,
    /// Each choice, with its position and the number of branches.
    path: Vec<(O::Choice, u32, u32)>,
    /// The nodes above this depth have a solution.
    first_in_doubt: usize,
    /// The nodes above this depth agree with the oracle's witness.
    first_unwitnessed: usize,
    /// The node at this depth has no solution, or none that is wanted.
    refuted: Option<usize>,
    question: Option<Question>,
    solutions: u64,
    /// The ticks of the tree search so far, and when the oracle next gets a turn.
    tree_ticks: u64,
    next_turn: u64,
    oracle_ticks: u64,
    settings: OracleSettings,
    /// `WitnessFirst` becomes `None` once the guide is known.
    guidance: Guidance,
    /// Whether only the witness is wanted.
    follows_witness: bool,
    /// Whether the search is on its leftmost path, and that leads to the witness.
    is_guided: bool,
}

/// The problem's own choice point, with its branches rotated so that the guide's comes first.
pub struct Branches<C> {
    choice_point: C,
    width: u32,
    first: u32,
}

impl<C> Branches<C> {
    #[inline(always)]
    fn at(&self, position: u32) -> u32 {
        let before_wrap = self.width - self.first;
        if position < before_wrap { self.first + position } else { position - before_wrap }
    }
}

#[derive(Clone, Copy)]
struct Question {
    depth: usize,
    /// When it was asked, and how much of the node's subtree had been searched by then.
    tree_ticks: u64,
    fraction_done: f64,
    oracle_ticks: u64,
}

impl<P: Problem, O: Oracle<P>> WithOracle<P, O> {
    pub fn new(problem: P, oracle: O, settings: OracleSettings, guidance: Guidance) -> Self {
        Self {
            problem,
            oracle,
            path: Vec::new(),
            first_in_doubt: 0,
            first_unwitnessed: 0,
            refuted: None,
            question: None,
            solutions: 0,
            tree_ticks: 0,
            next_turn: settings.turn_ticks,
            oracle_ticks: 0,
            settings,
            follows_witness: false,
            guidance,
            is_guided: false,
        }
    }

    fn record_solutions(&mut self, solutions: u64) {
        self.solutions = self.solutions.saturating_add(solutions);
        (self.first_in_doubt, self.question) = (self.path.len() + 1, None);
        let is_frequent = self.solutions >= FREQUENT_SOLUTIONS;
        let usual_wait = if is_frequent { self.tree_ticks / self.solutions } else { 0 };
        self.next_turn = self.tree_ticks + self.settings.turn_ticks.max(UNUSUAL_WAIT * usual_wait);
    }

    /// Knuth's estimate of the share of the subtree at `depth` that lies before the current node.
    fn fraction_done(&self, depth: usize) -> f64 {
        let levels = self.path[depth..].iter().rev();
        levels
            .fold(0.0, |below, &(_, branch, width)| (below + f64::from(branch)) / f64::from(width))
    }

    fn ask(&mut self) -> Question {
        let depth = self.first_in_doubt;
        let path = self.path[..depth].iter().map(|level| level.0.clone()).collect();
        self.oracle.ask(&self.problem, path);
        Question {
            depth,
            tree_ticks: self.tree_ticks,
            fraction_done: self.fraction_done(depth),
            oracle_ticks: 0,
        }
    }

    fn agrees_with_witness(&self, choice_point: &P::ChoicePoint, branch: u32) -> bool {
        self.oracle.witness_agrees(&O::choice(&self.problem, choice_point, branch))
    }

    /// Whether the tree search is about to answer the question by itself.
    fn is_wasteful(&self, question: Question) -> bool {
        let (done, elapsed) =
            (self.fraction_done(question.depth), self.tree_ticks - question.tree_ticks);
        let progress = done - question.fraction_done;
        question.oracle_ticks as f64 * progress
            > self.settings.share * elapsed as f64 * (1.0 - question.fraction_done)
    }

    /// Gives the oracle a turn to find the guide, and starts to follow that once it is known.
    #[cold]
    fn find_guide(&mut self) {
        let Guidance::WitnessFirst { guide, ticks } =
            std::mem::replace(&mut self.guidance, Guidance::None)
        else {
            return;
        };
        // A root that is solved, or has failed, needs no guide.
        if guide.values().is_none() && ticks > 0 && self.problem.choice_point().1 > 0 {
            self.give_turn();
            let ticks = ticks.saturating_sub(self.settings.turn_ticks);
            if self.question.is_some() && ticks > 0 {
                self.guidance = Guidance::WitnessFirst { guide, ticks };
                return;
            }
        }
        guide.set(self.oracle.save_witness());
        if let Some(values @ [_, ..]) = guide.values() {
            self.oracle.restore_witness(values);
            (self.is_guided, self.first_unwitnessed, self.first_in_doubt) = (true, 1, 1);
        }
    }

    #[cold]
    fn give_turn(&mut self) {
        let mut question = self.question.unwrap_or_else(|| self.ask());
        if self.is_wasteful(question) {
            self.next_turn = self.tree_ticks + self.settings.turn_ticks;
            return;
        }
        let OracleRun { has_solution, ticks } = self.oracle.run(self.settings.turn_ticks);
        question.oracle_ticks += ticks;
        self.oracle_ticks += ticks;
        // An oracle that has no memory does nothing, so it need not be called at every node.
        let is_idle = has_solution.is_none() && ticks == 0;
        self.next_turn =
            self.tree_ticks + if is_idle { self.settings.turn_ticks } else { ticks / RATIO };
        self.question = has_solution.is_none().then_some(question);
        match has_solution {
            Some(true) => {
                let below = self.path[question.depth..].iter();
                let agreeing =
                    below.take_while(|level| self.oracle.witness_agrees(&level.0)).count();
                self.first_unwitnessed = question.depth + agreeing + 1;
                self.first_in_doubt = self.first_unwitnessed;
                self.follows_witness = matches!(self.guidance, Guidance::WitnessOnly);
                if self.follows_witness && self.first_unwitnessed <= self.path.len() {
                    self.refuted = Some(self.first_unwitnessed);
                }
            }
            Some(false) => self.refuted = Some(question.depth),
            None => {}
        }
    }
}

impl<P: Problem, O: Oracle<P>> Problem for WithOracle<P, O> {
    type ChoicePoint = Branches<P::ChoicePoint>;
    type Solution = P::Solution;

    #[inline]
    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        if self.problem.is_solved() {
            self.record_solutions(1);
        }
        let (choice_point, width) = self.problem.choice_point();
        let mut candidates = 0..if self.is_guided { width } else { 0 };
        let first = candidates.find(|&branch| self.agrees_with_witness(&choice_point, branch));
        (Branches { choice_point, width, first: first.unwrap_or(0) }, width)
    }

    fn set_memory(&mut self, memory: &MemoryBudget) {
        self.oracle.set_memory(memory);
    }

    fn rejection(&self, branches: &Self::ChoicePoint, position: u32) -> Option<RejectReason> {
        self.problem.rejection(&branches.choice_point, branches.at(position))
    }

    fn describe_rejection(
        &self,
        branches: &Self::ChoicePoint,
        position: u32,
        emit: impl FnOnce(Rejection<'_>),
    ) {
        self.problem.describe_rejection(&branches.choice_point, branches.at(position), emit);
    }

    #[inline]
    fn should_try(&self, branches: &Self::ChoicePoint, position: u32) -> bool {
        let (choice_point, branch) = (&branches.choice_point, branches.at(position));
        self.refuted.is_none()
            && (!self.follows_witness || self.agrees_with_witness(choice_point, branch))
            && self.problem.should_try(choice_point, branch)
    }

    #[inline]
    fn choose(&mut self, branches: &Self::ChoicePoint, position: u32) {
        let (choice_point, branch) = (&branches.choice_point, branches.at(position));
        let choice = O::choice(&self.problem, choice_point, branch);
        if self.first_unwitnessed > self.path.len() && self.oracle.witness_agrees(&choice) {
            self.first_unwitnessed += 1;
            self.first_in_doubt = self.first_unwitnessed;
        } else {
            self.is_guided = false;
        }
        self.path.push((choice, position, branches.width));
        self.problem.choose(choice_point, branch);
    }

    #[inline]
    fn is_propagating(&self) -> bool {
        matches!(self.guidance, Guidance::WitnessFirst { .. }) || self.problem.is_propagating()
    }

    fn propagate(&mut self) {
        if self.problem.is_propagating() { self.problem.propagate() } else { self.find_guide() }
    }

    #[inline]
    fn unchoose(&mut self) {
        let depth = self.path.len();
        self.first_in_doubt = self.first_in_doubt.min(depth);
        self.first_unwitnessed = self.first_unwitnessed.min(depth);
        self.refuted = self.refuted.filter(|&refuted| refuted < depth);
        self.question.take_if(|question| question.depth == depth);
        self.is_guided = false;
        self.path.pop();
        self.problem.unchoose();
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        self.problem.assignments(depth, emit);
    }

    #[inline]
    fn is_solved(&self) -> bool {
        self.problem.is_solved()
    }

    fn solution(&self) -> P::Solution {
        self.problem.solution()
    }

    fn picture(&self) -> Vec<String> {
        self.problem.picture()
    }

    #[inline]
    fn is_infeasible(&mut self) -> bool {
        if self.first_in_doubt > self.path.len() {
            return false;
        }
        if self.tree_ticks >= self.next_turn && self.refuted.is_none() {
            self.give_turn();
        }
        self.refuted.is_some() || self.problem.is_infeasible()
    }

    #[inline]
    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        let count = self.problem.count_subtree(budget);
        if let SubtreeCount::Counted(totals @ super::Totals { solutions: 1.., .. }) = count {
            self.record_solutions(totals.solutions);
        }
        count
    }

    fn should_restart(&self, failures: u64) -> bool {
        !self.follows_witness && self.refuted.is_none() && self.problem.should_restart(failures)
    }

    fn restart(&mut self) {
        self.problem.restart();
    }

    #[inline]
    fn frontier_model(&self) -> Option<&dyn FrontierModel> {
        self.problem.frontier_model()
    }

    #[inline]
    fn take_ticks(&mut self) -> u64 {
        let ticks = self.problem.take_ticks();
        self.tree_ticks += ticks;
        ticks + std::mem::take(&mut self.oracle_ticks)
    }
}
