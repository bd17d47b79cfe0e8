//! Pruning a fixed tree with a second search, which may learn, restart and adapt.
//!
//! A list or a count must visit its tree in a fixed order, so one bad early choice can cost it
//! hours. When it has gone long without a solution, an [`Oracle`] is asked whether the shallowest
//! node that is still in doubt has any. If not, that node is closed, which the steps show as a run
//! of backtracking. If so, the solution is a *witness* for every node on the path that it agrees
//! with. Only subtrees without solutions are skipped, so the results and their order do not change.
//!
//! The two searches take turns. The oracle gets most of the time, but only until it has used a
//! fraction of what the tree search seems to need for the same node.

use super::frontier::FrontierModel;
use super::{Assignment, KernelBudget, Problem, RejectReason, Rejection, SubtreeCount};

/// The oracle's turn, and the time without a solution before its first one.
const TURN_TICKS: u64 = 100_000;

/// The oracle's ticks for each tick of the tree search, and the inverse of its share of the time
/// that the tree search is estimated to need.
const RATIO: u64 = 16;

/// After this many solutions, the oracle waits for this multiple of their average distance.
const FREQUENT_SOLUTIONS: u64 = 8;
const UNUSUAL_WAIT: u64 = 128;

pub trait Oracle<P: Problem>: Clone + Send + Sync + 'static {
    /// A branch, in terms that mean the same to the oracle.
    type Choice: Clone + Send + Sync;

    fn choice(problem: &P, choice_point: &P::ChoicePoint, branch: u32) -> Self::Choice;

    /// Abandons the current question, and asks whether a solution agrees with all these choices.
    fn ask(&mut self, path: Vec<Self::Choice>);

    /// Works on the question for about this many ticks.
    fn run(&mut self, ticks: u64) -> OracleRun;

    /// Whether the solution that it found last agrees with a choice.
    fn witness_agrees(&self, choice: &Self::Choice) -> bool;
}

#[derive(Clone, Copy, Debug)]
pub struct OracleRun {
    /// `None` while the question is open.
    pub has_solution: Option<bool>,
    pub ticks: u64,
}

/// A problem that does not restart, with an oracle. Depths count the choices from the root.
#[derive(Clone)]
pub struct WithOracle<P: Problem, O: Oracle<P>> {
    problem: P,
    oracle: O,
    /// Each choice, with its branch and the number of branches.
    path: Vec<(O::Choice, u32, u32)>,
    /// The nodes above this depth have a solution.
    first_in_doubt: usize,
    /// The nodes above this depth agree with the oracle's witness.
    first_unwitnessed: usize,
    /// The node at this depth has no solution.
    refuted: Option<usize>,
    question: Option<Question>,
    solutions: u64,
    /// The ticks of the tree search so far, and when the oracle next gets a turn.
    tree_ticks: u64,
    next_turn: u64,
    oracle_ticks: u64,
    turn_ticks: u64,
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
    pub fn new(problem: P, oracle: O) -> Self {
        Self::with_turns(problem, oracle, TURN_TICKS)
    }

    /// Tests use short turns, so that the oracle takes part in small searches.
    pub fn with_turns(problem: P, oracle: O, turn_ticks: u64) -> Self {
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
            next_turn: turn_ticks,
            oracle_ticks: 0,
            turn_ticks,
        }
    }

    fn record_solutions(&mut self, solutions: u64) {
        self.solutions = self.solutions.saturating_add(solutions);
        (self.first_in_doubt, self.question) = (self.path.len() + 1, None);
        let is_frequent = self.solutions >= FREQUENT_SOLUTIONS;
        let usual_wait = if is_frequent { self.tree_ticks / self.solutions } else { 0 };
        self.next_turn = self.tree_ticks + self.turn_ticks.max(UNUSUAL_WAIT * usual_wait);
    }

    /// Knuth's estimate of the share of the subtree at `depth` that lies before the current node.
    fn fraction_done(&self, depth: usize) -> f64 {
        let levels = self.path[depth..].iter().rev();
        levels
            .fold(0.0, |below, &(_, branch, width)| (below + f64::from(branch)) / f64::from(width))
    }

    fn ask(&mut self) -> Question {
        let depth = self.first_in_doubt;
        self.oracle.ask(self.path[..depth].iter().map(|level| level.0.clone()).collect());
        Question {
            depth,
            tree_ticks: self.tree_ticks,
            fraction_done: self.fraction_done(depth),
            oracle_ticks: 0,
        }
    }

    /// Whether the tree search is about to answer the question by itself.
    fn is_wasteful(&self, question: Question) -> bool {
        let (done, elapsed) =
            (self.fraction_done(question.depth), self.tree_ticks - question.tree_ticks);
        let progress = done - question.fraction_done;
        (RATIO * question.oracle_ticks) as f64 * progress
            > elapsed as f64 * (1.0 - question.fraction_done)
    }

    #[cold]
    fn give_turn(&mut self) {
        let mut question = self.question.unwrap_or_else(|| self.ask());
        if self.is_wasteful(question) {
            self.next_turn = self.tree_ticks + self.turn_ticks;
            return;
        }
        let OracleRun { has_solution, ticks } = self.oracle.run(self.turn_ticks);
        question.oracle_ticks += ticks;
        self.oracle_ticks += ticks;
        self.next_turn = self.tree_ticks + ticks / RATIO;
        self.question = has_solution.is_none().then_some(question);
        match has_solution {
            Some(true) => {
                let below = self.path[question.depth..].iter();
                let agreeing =
                    below.take_while(|level| self.oracle.witness_agrees(&level.0)).count();
                self.first_unwitnessed = question.depth + agreeing + 1;
                self.first_in_doubt = self.first_unwitnessed;
            }
            Some(false) => self.refuted = Some(question.depth),
            None => {}
        }
    }
}

impl<P: Problem, O: Oracle<P>> Problem for WithOracle<P, O> {
    /// The problem's own, with its number of branches.
    type ChoicePoint = (P::ChoicePoint, u32);
    type Solution = P::Solution;

    #[inline]
    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        if self.problem.is_solved() {
            self.record_solutions(1);
        }
        let (choice_point, width) = self.problem.choice_point();
        ((choice_point, width), width)
    }

    fn rejection(
        &self,
        (choice_point, _): &Self::ChoicePoint,
        branch: u32,
    ) -> Option<RejectReason> {
        self.problem.rejection(choice_point, branch)
    }

    fn describe_rejection(
        &self,
        point: &Self::ChoicePoint,
        branch: u32,
        emit: impl FnOnce(Rejection<'_>),
    ) {
        self.problem.describe_rejection(&point.0, branch, emit);
    }

    #[inline]
    fn should_try(&self, (choice_point, _): &Self::ChoicePoint, branch: u32) -> bool {
        self.refuted.is_none() && self.problem.should_try(choice_point, branch)
    }

    #[inline]
    fn choose(&mut self, (choice_point, width): &Self::ChoicePoint, branch: u32) {
        let choice = O::choice(&self.problem, choice_point, branch);
        if self.first_unwitnessed > self.path.len() && self.oracle.witness_agrees(&choice) {
            self.first_unwitnessed += 1;
            self.first_in_doubt = self.first_unwitnessed;
        }
        self.path.push((choice, branch, *width));
        self.problem.choose(choice_point, branch);
    }

    #[inline]
    fn is_propagating(&self) -> bool {
        self.problem.is_propagating()
    }

    fn propagate(&mut self) {
        self.problem.propagate();
    }

    #[inline]
    fn unchoose(&mut self) {
        let depth = self.path.len();
        self.first_in_doubt = self.first_in_doubt.min(depth);
        self.first_unwitnessed = self.first_unwitnessed.min(depth);
        self.refuted = self.refuted.filter(|&refuted| refuted < depth);
        self.question.take_if(|question| question.depth == depth);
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
        if self.tree_ticks >= self.next_turn {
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
