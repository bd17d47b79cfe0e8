//! Decides whether a model has a solution under some assumptions, with dom/wdeg and restarts.
//!
//! It has its own solver, so it can work on an ancestor of the node at which a list or a count is.

use std::sync::Arc;

use super::decision::{Choice, Decision};
use super::solver::{Propagation, Solver};
use super::subsearch::Subsearch;
use super::{ConstraintSearch, ModelDecoder, Network, VarId};
use crate::search::{Oracle, OracleRun};

#[derive(Clone)]
pub struct ConstraintOracle {
    network: Arc<Network>,
    /// Built for the first question, which an easy search never asks.
    search: Option<Box<(Solver, Subsearch)>>,
    /// `None` once the assumptions have been made.
    assumptions: Option<Vec<Choice>>,
    /// The stored value of each variable in the last solution.
    witness: Vec<i64>,
}

impl ConstraintOracle {
    pub fn new(network: Arc<Network>) -> Self {
        Self { network, search: None, assumptions: None, witness: Vec::new() }
    }

    /// Abandons the current question, and asks another.
    pub(super) fn assume(&mut self, choices: Vec<Choice>) {
        if let Some((solver, subsearch)) = self.search.as_deref_mut() {
            subsearch.undo(solver);
            (0..solver.depth()).for_each(|_| solver.pop_level());
        }
        self.assumptions = Some(choices);
    }

    /// The same, for values of the model's variables.
    pub fn assume_values(&mut self, values: impl Iterator<Item = (VarId, i64)>) {
        let views = &self.network.views;
        self.assume(
            values.map(|(at, value)| Choice::of_value(views[at as usize], value)).collect(),
        );
    }

    /// Makes the search try these values first, and otherwise those of the last solution. It has no
    /// effect until there is one.
    pub fn prefer_values(&mut self, values: impl Iterator<Item = (VarId, i64)>) {
        let search = self.search.as_deref_mut().filter(|_| !self.witness.is_empty());
        let Some((_, subsearch)) = search else { return };
        let mut stored = self.witness.clone();
        for (variable, value) in values {
            let view = self.network.views[variable as usize];
            stored[view.id as usize] = value - view.offset;
        }
        subsearch.prefer(stored);
    }

    /// Works on the current question for about this many ticks.
    pub fn search(&mut self, ticks: u64) -> OracleRun {
        let (solver, subsearch) = &mut **self.search.get_or_insert_with(|| {
            let mut solver = Solver::new(self.network.clone());
            let subsearch = Subsearch::new(&mut solver);
            Box::new((solver, subsearch))
        });
        let start = solver.store().ticks;
        if self.assumptions.is_some() {
            match solver.propagate(start + ticks) {
                Propagation::Paused => return OracleRun { has_solution: None, ticks },
                Propagation::Failed => return OracleRun { has_solution: Some(false), ticks: 0 },
                Propagation::Fixpoint => solver.push_level(),
            }
        }
        for Choice { var, min, max } in self.assumptions.take().unwrap_or_default() {
            solver.set_bounds(var, min, max);
            solver.state.store.ticks += 5;
        }
        let has_solution = subsearch.run(solver, start + ticks);
        if has_solution == Some(true) {
            self.witness = solver.stored_values();
        }
        OracleRun { has_solution, ticks: solver.store().ticks - start }
    }

    /// The value of each of the model's variables in the last solution.
    pub fn values(&self) -> Vec<i64> {
        self.network.views.iter().map(|view| self.witness[view.id as usize] + view.offset).collect()
    }
}

impl<D: ModelDecoder> Oracle<ConstraintSearch<D>> for ConstraintOracle {
    type Choice = Choice;

    #[inline(always)]
    fn choice(_: &ConstraintSearch<D>, decision: &Decision, branch: u32) -> Choice {
        decision.choice(branch)
    }

    fn ask(&mut self, _: &ConstraintSearch<D>, path: Vec<Choice>) {
        self.assume(path);
    }

    fn run(&mut self, ticks: u64) -> OracleRun {
        self.search(ticks)
    }

    fn witness_agrees(&self, choice: &Choice) -> bool {
        (choice.min..=choice.max)
            .contains(&(self.witness[choice.var.id as usize] + choice.var.offset))
    }
}
