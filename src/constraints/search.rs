//! The search of a constraint model, as a [`Problem`] for the engine.
//!
//! A list or a count branches only on the output variables. Where they leave others open, a
//! [`Subsearch`] decides whether the node is a solution, so no output is reported twice.

use std::sync::Arc;

use super::branching::Brancher;
use super::branching_plan::Purpose;
use super::decision::{Choice, Decision};
use super::network::Culprit;
use super::solver::{Propagation, Solver};
use super::store::Var;
use super::subsearch::{FIRST_FAILURE_LIMIT, Subsearch};
use super::{ModelDecoder, Network, Role, VarId, counting};
use crate::search::{Assignment, KernelBudget, Problem, RestartPolicy, SubtreeCount};

/// The most propagation between two chances for the engine to pause.
pub(super) const PROPAGATION_TICKS: u64 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchMode {
    /// With a seed, the values are tried in a random order from the start.
    First {
        seed: Option<u64>,
    },
    /// Branch and bound on the model's objective.
    Best {
        seed: Option<u64>,
    },
    List,
    Count,
}

pub struct ConstraintSearch<D> {
    decoder: Arc<D>,
    state: SearchState,
}

#[derive(Clone)]
struct SearchState {
    solver: Solver,
    brancher: Brancher,
    /// Present if the brancher leaves out some variables.
    completion: Option<Subsearch>,
    /// Each choice, and the number of variables that were fixed before it.
    path: Vec<(Choice, usize)>,
    status: NodeStatus,
    /// The branches of the current node, until the engine takes them.
    decision: Decision,
    /// The variable to optimise, and 1 or -1 to turn its value into a score.
    objective: Option<(Var, i64)>,
    lower_bound: i64,
    restart_policy: Option<RestartPolicy>,
    reported_ticks: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeStatus {
    Propagating,
    Completing,
    Open,
    Failed,
    Solved,
}

impl<D> Clone for ConstraintSearch<D> {
    fn clone(&self) -> Self {
        Self { decoder: self.decoder.clone(), state: self.state.clone() }
    }
}

impl<D> ConstraintSearch<D> {
    pub fn new(network: Arc<Network>, decoder: Arc<D>, mode: SearchMode) -> Self {
        let (purpose, seed) = match mode {
            SearchMode::First { seed } => (Purpose::Solve, seed),
            SearchMode::Best { seed } => (Purpose::Optimize, seed),
            SearchMode::List => (Purpose::List, None),
            SearchMode::Count => (Purpose::Count, None),
        };
        let objective = network.model.objective.filter(|_| purpose == Purpose::Optimize);
        let objective = objective.map(|objective| {
            (network.views[objective.variable as usize], if objective.maximize { 1 } else { -1 })
        });
        let is_projected = matches!(mode, SearchMode::List | SearchMode::Count)
            && (1..network.stored.len() as u32).any(|id| network.role(id) != Role::Output);
        let mut solver = Solver::new(network);
        let brancher = Brancher::new(&mut solver, purpose, seed);
        let mut state = SearchState {
            completion: is_projected.then(|| Subsearch::new(&mut solver)),
            restart_policy: brancher
                .benefits_from_restarts()
                .then(|| RestartPolicy::new(FIRST_FAILURE_LIMIT)),
            solver,
            brancher,
            path: Vec::new(),
            status: NodeStatus::Propagating,
            decision: Decision::Leaf,
            objective,
            lower_bound: i64::MIN,
            reported_ticks: 0,
        };
        state.propagate();
        state.reported_ticks = state.solver.store().ticks;
        Self { decoder, state }
    }

    /// Where the first propagation has failed, if it has.
    pub fn root_conflict(&self) -> Option<Culprit> {
        let solver = &self.state.solver;
        solver.culprit().filter(|_| solver.has_failed_at_root())
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.state.solver.network
    }
}

impl SearchState {
    #[inline(always)]
    fn propagate(&mut self) {
        let deadline = self.solver.store().ticks + PROPAGATION_TICKS;
        if self.status == NodeStatus::Propagating {
            self.status = match self.solver.propagate(deadline) {
                Propagation::Paused => NodeStatus::Propagating,
                Propagation::Failed => {
                    if let Some(&(choice, _)) = self.path.last() {
                        self.brancher.record_conflict(&self.solver, choice);
                    }
                    NodeStatus::Failed
                }
                Propagation::Fixpoint if self.solver.is_fully_assigned() => NodeStatus::Solved,
                Propagation::Fixpoint => {
                    self.decision = self.brancher.select(&mut self.solver);
                    if matches!(self.decision, Decision::Leaf) {
                        NodeStatus::Completing
                    } else {
                        NodeStatus::Open
                    }
                }
            };
        }
        if self.status == NodeStatus::Completing {
            let completion =
                self.completion.as_mut().expect("only a projection leaves variables open");
            self.status = match completion.run(&mut self.solver, deadline) {
                None => NodeStatus::Completing,
                Some(true) => NodeStatus::Solved,
                Some(false) => NodeStatus::Failed,
            };
        }
    }
}

impl<D: ModelDecoder> ConstraintSearch<D> {
    /// Emits the outputs that are views of a fixed variable, apart from the one that was `chosen`.
    fn emit_inferences(
        &self,
        id: u32,
        chosen: Option<VarId>,
        emit: &mut impl FnMut(Assignment<'_>),
    ) {
        let (network, store) = (self.network(), self.state.solver.store());
        let is_output =
            |&&variable: &&VarId| network.model.roles[variable as usize] == Role::Output;
        for &variable in network.members[id as usize].iter().take_while(is_output) {
            // A failed propagation may have emptied the domain again.
            let value = store.value(network.views[variable as usize]);
            if let Some(value) = value.filter(|_| Some(variable) != chosen) {
                self.decoder.assignment(variable, (value, value), &mut *emit);
            }
        }
    }
}

impl<D: ModelDecoder> Problem for ConstraintSearch<D> {
    type ChoicePoint = Decision;
    type Solution = D::Solution;

    #[inline]
    fn choice_point(&mut self) -> (Decision, u32) {
        let decision = std::mem::take(&mut self.state.decision);
        let width = decision.width();
        (decision, width)
    }

    #[inline]
    fn choose(&mut self, decision: &Decision, branch: u32) {
        let (state, choice) = (&mut self.state, decision.choice(branch));
        state.path.push((choice, state.solver.fixed().len()));
        state.solver.choose(choice);
        match state.objective {
            Some((var, 1)) => state.solver.set_bounds(var, state.lower_bound, i64::MAX),
            Some((var, _)) => {
                state.solver.set_bounds(var, i64::MIN, state.lower_bound.saturating_neg())
            }
            None => {}
        }
        state.status = NodeStatus::Propagating;
        state.propagate();
    }

    #[inline]
    fn is_propagating(&self) -> bool {
        matches!(self.state.status, NodeStatus::Propagating | NodeStatus::Completing)
    }

    fn propagate(&mut self) {
        self.state.propagate();
    }

    #[inline]
    fn unchoose(&mut self) {
        let state = &mut self.state;
        if let Some(completion) = &mut state.completion {
            completion.undo(&mut state.solver);
        }
        state.path.pop();
        state.solver.pop_level();
        state.status = NodeStatus::Open;
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let (SearchState { solver, path, .. }, network) = (&self.state, self.network());
        let (mut start, mut chosen) = (0, None);
        if let Some(&(Choice { var, min, max }, fixed_before)) =
            depth.checked_sub(1).map(|index| &path[index])
        {
            let variable = network.representative(var.id);
            let shift = network.views[variable as usize].offset - var.offset;
            self.decoder.assignment(variable, (min + shift, max + shift), &mut emit);
            (start, chosen) = (fixed_before, (min == max).then_some(variable));
        } else {
            self.emit_inferences(0, None, &mut emit);
        }
        let end = path.get(depth).map_or(solver.fixed().len(), |next| next.1);
        for &id in &solver.fixed()[start..end] {
            self.emit_inferences(id, chosen, &mut emit);
        }
    }

    #[inline]
    fn is_solved(&self) -> bool {
        self.state.status == NodeStatus::Solved
    }

    fn solution(&self) -> D::Solution {
        self.decoder.solution(&self.state.solver.values())
    }

    fn picture(&self) -> Vec<String> {
        self.decoder.picture(&self.state.solver.values())
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        let SearchState { solver, brancher, completion, .. } = &mut self.state;
        if completion.is_some() || brancher.is_adaptive {
            return SubtreeCount::Unavailable;
        }
        counting::count_subtree(solver, brancher, budget)
    }

    #[inline]
    fn score(&self) -> i64 {
        self.upper_bound().unwrap_or(0)
    }

    #[inline]
    fn upper_bound(&self) -> Option<i64> {
        let (var, sign) =
            self.state.objective.filter(|_| self.state.status != NodeStatus::Failed)?;
        let (min, max) = self.state.solver.store().bounds(var);
        Some(if sign > 0 { max } else { -min })
    }

    fn set_lower_bound(&mut self, lower_bound: i64) {
        let state = &mut self.state;
        state.lower_bound = lower_bound;
        if state.status == NodeStatus::Solved {
            state.brancher.record_solution(&state.solver);
        }
    }

    #[inline]
    fn should_restart(&self, failures: u64) -> bool {
        self.state.restart_policy.is_some_and(|policy| policy.should_restart(failures))
    }

    fn restart(&mut self) {
        let state = &mut self.state;
        state.restart_policy.iter_mut().for_each(RestartPolicy::next_run);
        state.brancher.restart();
        state.decision = state.brancher.select(&mut state.solver);
    }

    #[inline]
    fn take_ticks(&mut self) -> u64 {
        let ticks = self.state.solver.store().ticks;
        ticks - std::mem::replace(&mut self.state.reported_ticks, ticks)
    }
}
