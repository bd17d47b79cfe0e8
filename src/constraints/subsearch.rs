//! A pausable search for one solution below the solver's current level, hidden from the engine.
//!
//! It decides whether the outputs of a model can be extended to its other variables, and whether a
//! subtree of a list is worth entering. It uses dom/wdeg and restarts, which change how long the
//! answer takes but not the answer.

use super::branching::Brancher;
use super::branching_plan::Purpose;
use super::decision::Decision;
use super::solver::{Propagation, Solver};
use crate::search::RestartPolicy;

pub(super) const FIRST_FAILURE_LIMIT: u64 = 100;

#[derive(Clone)]
pub(super) struct Subsearch {
    brancher: Brancher,
    /// Each open node with its current branch. Each has one level of the solver.
    path: Vec<(Decision, u32)>,
    restart_policy: RestartPolicy,
    failures: u64,
}

impl Subsearch {
    pub fn new(solver: &mut Solver) -> Self {
        let brancher = Brancher::new(solver, Purpose::Solve, None);
        let restart_policy = RestartPolicy::new(FIRST_FAILURE_LIMIT);
        Self { brancher, path: Vec::new(), restart_policy, failures: 0 }
    }

    /// Continues the search, and returns whether there is a solution once that is known. The
    /// solver is left at the solution, until [`undo`](Self::undo) is called.
    pub fn run(&mut self, solver: &mut Solver, deadline: u64) -> Option<bool> {
        loop {
            match solver.propagate(deadline) {
                Propagation::Paused => return None,
                Propagation::Fixpoint => match self.brancher.select(solver) {
                    Decision::Leaf => return Some(true),
                    decision => self.choose(solver, decision, 0),
                },
                Propagation::Failed if !self.backtrack(solver) => return Some(false),
                Propagation::Failed if solver.store().ticks >= deadline => return None,
                Propagation::Failed => {}
            }
        }
    }

    /// See [`Brancher::prefer`].
    pub fn prefer(&mut self, stored_values: Vec<i64>) {
        self.brancher.prefer(stored_values);
    }

    /// Returns the solver to the level at which the search began.
    pub fn undo(&mut self, solver: &mut Solver) {
        self.path.drain(..).for_each(|_| solver.pop_level());
        (self.restart_policy, self.failures) = (RestartPolicy::new(FIRST_FAILURE_LIMIT), 0);
    }

    fn choose(&mut self, solver: &mut Solver, decision: Decision, branch: u32) {
        solver.choose(decision.choice(branch));
        self.path.push((decision, branch));
    }

    /// Moves to the next branch, or restarts. Returns false if no branch is left.
    fn backtrack(&mut self, solver: &mut Solver) -> bool {
        if let Some((decision, branch)) = self.path.last() {
            self.brancher.record_conflict(solver, decision.choice(*branch));
        }
        self.failures += 1;
        while let Some((decision, branch)) = self.path.pop() {
            solver.pop_level();
            if branch + 1 == decision.width() {
                continue;
            }
            if self.brancher.benefits_from_restarts()
                && self.restart_policy.should_restart(self.failures)
            {
                self.path.drain(..).for_each(|_| solver.pop_level());
                self.failures = 0;
                self.restart_policy.next_run();
                self.brancher.restart();
            } else {
                self.choose(solver, decision, branch + 1);
            }
            return true;
        }
        false
    }
}
