//! Chronological backtracking: take the variables in order and the values upward, and reject a value
//! that violates a constraint among the assigned variables. Nothing is inferred.
//!
//! All-different and circuit can be violated by some of their variables. Any other constraint is
//! checked when its last variable is assigned. Variables that are not outputs are not branched on:
//! the oracle finds their values at the end of each path.

use std::sync::Arc;

use super::constraint::at;
use super::decision::Choice;
use super::search::PROPAGATION_TICKS;
use super::{Constraint, ConstraintOracle, ModelDecoder, Network, Role, VarId};
use crate::grid::Cell;
use crate::rows::Rows;
use crate::search::{Assignment, Problem, RejectReason, Rejection};

/// A node has a branch for this many values, and then two for the halves of any remaining ones.
const MAX_LISTED_VALUES: u64 = 4_096;

/// The rank of a variable that is not branched on.
const NEVER: u32 = u32::MAX;

struct Schedule {
    network: Arc<Network>,
    order: Vec<VarId>,
    /// The position of each variable in `order`, from 1. A constant has rank 0.
    ranks: Vec<u32>,
    /// For each rank, the constraints to check, and what that costs for one value.
    checks: Rows<u32>,
    check_ticks: Vec<u64>,
    /// The variable to optimise, and 1 or -1 to turn its value into a score.
    objective: Option<(VarId, i64)>,
}

pub struct Textbook<D> {
    schedule: Arc<Schedule>,
    decoder: Arc<D>,
    state: TextbookState,
}

#[derive(Clone)]
struct TextbookState {
    values: Vec<i64>,
    assigned: usize,
    path: Vec<ValueRange>,
    /// Present if some variables are not branched on.
    completion: Option<ConstraintOracle>,
    /// Whether the current node is a solution. `None` while the completion decides that.
    is_solved: Option<bool>,
    ticks: u64,
}

/// Consecutive values of a variable, by their positions in its domain.
#[derive(Clone, Copy, Default)]
pub struct ValueRange {
    variable: VarId,
    first: u64,
    count: u64,
}

impl ValueRange {
    fn branch(self, branch: u32) -> Self {
        let (branch, listed) = (u64::from(branch), self.listed());
        let half = (self.count - listed) / 2;
        let (skipped, count) = match branch.checked_sub(listed) {
            None => (branch, 1),
            Some(0) => (listed, half),
            Some(_) => (listed + half, self.count - listed - half),
        };
        Self { first: self.first + skipped, count, ..self }
    }

    /// The number of branches that are single values.
    fn listed(self) -> u64 {
        if self.count <= 2 * MAX_LISTED_VALUES { self.count } else { MAX_LISTED_VALUES }
    }
}

impl Schedule {
    fn new(network: Arc<Network>, optimizes: bool) -> Self {
        let model = &network.model;
        let objective = model.objective.filter(|_| optimizes);
        let variables = 0..model.variable_count() as VarId;
        let role = |variable: VarId| model.roles[variable as usize];
        // The outputs need not determine an objective that the modeller has declared.
        let free_objective =
            objective.map(|objective| objective.variable).filter(|&v| role(v) == Role::Hidden);
        let order: Vec<_> =
            variables.clone().filter(|&v| role(v) == Role::Output).chain(free_objective).collect();
        let mut ranks: Vec<_> =
            variables.map(|v| if model.domain(v).value().is_some() { 0 } else { NEVER }).collect();
        (1..).zip(&order).for_each(|(rank, &variable)| ranks[variable as usize] = rank);

        let (mut checks, mut check_ticks) = (Vec::new(), vec![0; order.len() + 1]);
        for (index, constraint) in (0..).zip(&model.constraints) {
            let mut due: Vec<_> =
                constraint.scope().iter().map(|&v| ranks[v as usize]).chain([0]).collect();
            let ticks = 5 * due.len() as u64;
            due.sort_unstable();
            due.dedup();
            let is_partial =
                matches!(constraint, Constraint::AllDifferent { .. } | Constraint::Circuit { .. });
            let first = if is_partial { 0 } else { due.len() - 1 };
            for &rank in due[first..].iter().filter(|&&rank| rank != NEVER) {
                checks.push((rank, index));
                check_ticks[rank as usize] += ticks + constraint.table_size() as u64;
            }
        }
        let objective = objective
            .map(|objective| (objective.variable, if objective.maximize { 1 } else { -1 }));
        Self {
            checks: Rows::grouped(order.len() + 1, &checks),
            network,
            order,
            ranks,
            check_ticks,
            objective,
        }
    }

    /// The variables of the first constraint that is violated once the variable with `rank` is assigned.
    fn violation(&self, rank: u32, value: impl Fn(VarId) -> i64 + Copy) -> Option<Vec<VarId>> {
        let assigned =
            |variable: VarId| (self.ranks[variable as usize] <= rank).then(|| value(variable));
        self.checks[rank as usize].iter().find_map(|&index| {
            match &self.network.model.constraints[index as usize] {
                Constraint::AllDifferent { terms } => equal_pair(terms.iter().copied(), assigned),
                Constraint::Circuit { variables, first } => {
                    let repeated =
                        equal_pair(variables.iter().map(|&variable| (variable, 0)), assigned);
                    repeated.or_else(|| broken_tour(variables, *first, assigned))
                }
                constraint => (!constraint.holds(value)).then(|| constraint.scope()),
            }
        })
    }
}

/// Two assigned variables that are equal once their offsets are added.
fn equal_pair(
    terms: impl Iterator<Item = (VarId, i64)>,
    assigned: impl Fn(VarId) -> Option<i64>,
) -> Option<Vec<VarId>> {
    let mut sums: Vec<_> =
        terms.filter_map(|(v, offset)| Some((assigned(v)? + offset, v))).collect();
    sums.sort_unstable();
    sums.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| vec![pair[0].1, pair[1].1])
}

/// A path of assigned successors that leaves the nodes, or closes too early. No two may be equal.
fn broken_tour(
    successors: &[VarId],
    first: i64,
    assigned: impl Fn(VarId) -> Option<i64>,
) -> Option<Vec<VarId>> {
    let mut is_visited = vec![false; successors.len()];
    (first..first + successors.len() as i64).find_map(|start| {
        let (mut node, mut path) = (start, Vec::new());
        while let Some(&variable) = at(successors, first, node) {
            if std::mem::replace(&mut is_visited[(node - first) as usize], true) {
                return (node == start && (1..successors.len()).contains(&path.len()))
                    .then_some(path);
            }
            path.push(variable);
            node = assigned(variable)?;
        }
        Some(path.split_off(path.len() - 1))
    })
}

impl<D> Clone for Textbook<D> {
    fn clone(&self) -> Self {
        Self {
            schedule: self.schedule.clone(),
            decoder: self.decoder.clone(),
            state: self.state.clone(),
        }
    }
}

impl<D> Textbook<D> {
    pub fn new(network: Arc<Network>, decoder: Arc<D>, optimizes: bool) -> Self {
        let schedule = Arc::new(Schedule::new(network.clone(), optimizes));
        let state = TextbookState {
            values: network.model.domains.iter().map(|domain| domain.min).collect(),
            assigned: 0,
            path: Vec::new(),
            completion: schedule.ranks.contains(&NEVER).then(|| ConstraintOracle::new(network)),
            is_solved: Some(false),
            ticks: 0,
        };
        let mut search = Self { schedule, decoder, state };
        if !search.is_violated_at_root() {
            search.check_completion();
        }
        search
    }

    fn is_violated_at_root(&self) -> bool {
        self.state.path.is_empty()
            && self.schedule.violation(0, |v| self.state.values[v as usize]).is_some()
    }

    fn check_completion(&mut self) {
        let (Schedule { order, network, .. }, state) = (&*self.schedule, &mut self.state);
        state.is_solved = Some(state.assigned == order.len());
        if let Some(completion) =
            state.completion.as_mut().filter(|_| state.assigned == order.len())
        {
            let choice =
                |&v: &VarId| Choice::of_value(network.views[v as usize], state.values[v as usize]);
            completion.assume(order.iter().map(choice).collect());
            state.is_solved = None;
        }
    }

    fn bounds(&self, range: ValueRange) -> (i64, i64) {
        let domain = self.schedule.network.model.domain(range.variable);
        (domain.nth(range.first), domain.nth(range.first + range.count - 1))
    }

    /// The variables of a constraint that a branch violates.
    fn violation(&self, range: ValueRange) -> Option<Vec<VarId>> {
        let (candidate, last) = self.bounds(range);
        let value =
            |v: VarId| if v == range.variable { candidate } else { self.state.values[v as usize] };
        (candidate == last)
            .then(|| self.schedule.violation(self.state.assigned as u32 + 1, value))?
    }
}

impl<D: ModelDecoder> Problem for Textbook<D> {
    type ChoicePoint = ValueRange;
    type Solution = D::Solution;

    fn choice_point(&mut self) -> (ValueRange, u32) {
        let next =
            self.schedule.order.get(self.state.assigned).filter(|_| !self.is_violated_at_root());
        let Some(&variable) = next else { return Default::default() };
        let whole = ValueRange {
            variable,
            first: 0,
            count: self.schedule.network.model.domain(variable).size(),
        };
        let range = self.state.path.last().copied().filter(|last| last.count > 1).unwrap_or(whole);
        let width = range.listed() + if range.listed() < range.count { 2 } else { 0 };
        (range, width as u32)
    }

    fn rejection(&self, range: &ValueRange, branch: u32) -> Option<RejectReason> {
        self.violation(range.branch(branch)).map(|_| RejectReason::Conflict)
    }

    fn describe_rejection(
        &self,
        range: &ValueRange,
        branch: u32,
        emit: impl FnOnce(Rejection<'_>),
    ) {
        let range = range.branch(branch);
        let others = self.violation(range).into_iter().flatten().filter(|&v| v != range.variable);
        let mut causes: Vec<Cell> =
            others.filter_map(|variable| self.decoder.cell(variable)).collect();
        causes.sort_unstable();
        causes.dedup();
        let emit = |assignment: Assignment<'_>| emit(Rejection { assignment, causes: &causes });
        self.decoder.assignment(range.variable, self.bounds(range), emit);
    }

    fn choose(&mut self, range: &ValueRange, branch: u32) {
        let range = range.branch(branch);
        self.state.path.push(range);
        if range.count == 1 {
            self.state.values[range.variable as usize] = self.bounds(range).0;
            self.state.assigned += 1;
        }
        self.check_completion();
    }

    fn is_propagating(&self) -> bool {
        self.state.is_solved.is_none()
    }

    fn propagate(&mut self) {
        let state = &mut self.state;
        let completion =
            state.completion.as_mut().expect("only the completion takes several steps");
        let run = completion.search(PROPAGATION_TICKS);
        (state.is_solved, state.ticks) = (run.has_solution, state.ticks + run.ticks);
        if run.has_solution == Some(true) {
            state.values = completion.values();
        }
    }

    fn unchoose(&mut self) {
        let range = self.state.path.pop().expect("there is a choice to undo");
        self.state.assigned -= usize::from(range.count == 1);
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        if let Some(&range) = depth.checked_sub(1).map(|index| &self.state.path[index]) {
            self.decoder.assignment(range.variable, self.bounds(range), emit);
        }
    }

    fn is_solved(&self) -> bool {
        self.state.is_solved == Some(true)
    }

    fn solution(&self) -> D::Solution {
        self.decoder.solution(&self.state.values)
    }

    fn picture(&self) -> Vec<String> {
        self.decoder.picture(&self.state.values)
    }

    fn score(&self) -> i64 {
        self.schedule
            .objective
            .map_or(0, |(variable, sign)| sign * self.state.values[variable as usize])
    }

    /// Each step of the engine checks one value of the next variable.
    fn take_ticks(&mut self) -> u64 {
        let check_ticks = self.schedule.check_ticks.get(self.state.assigned + 1);
        std::mem::take(&mut self.state.ticks) + check_ticks.unwrap_or(&0)
    }
}
