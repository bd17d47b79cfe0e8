//! Chooses the variable to branch on, and the order of its values.
//!
//! A model's own phases come first. The default heuristic is dom/wdeg: the least ratio of domain
//! size to weight. In a search for one solution or the best, a conflict adds to the weights of its
//! variables. A list or a count keeps the initial weights, so that its tree depends only on the
//! path; it also branches on the places of a value in a permutation, if those are fewer.

use std::sync::Arc;

use super::branching_plan::{BranchingPlan, Purpose, Tier};
use super::builder::AlignedVar;
use super::decision::{Choice, Decision};
use super::propagators::circuit;
use super::solver::Solver;
use super::store::{Store, Var, bits};
use super::{ValueOrder, VariableOrder};
use crate::search::Rng;

/// The default heuristic compares this many variables, and more after each conflict, so that a
/// large but easy model takes linear time.
const MIN_CANDIDATES: usize = 1_024;
const CANDIDATES_PER_CONFLICT: usize = 16;

/// The most permutations whose values are counted at a node.
const MAX_PERMUTATIONS: usize = 128;

/// A conflict of a larger constraint says too little about each of its variables.
const MAX_WEIGHTED_SCOPE: usize = 32;

#[derive(Clone)]
pub(super) struct Brancher {
    plan: Arc<BranchingPlan>,
    /// Whether conflicts and solutions change the order of the branches.
    pub is_adaptive: bool,
    /// The word of the store that holds the number of annotated variables known to be fixed.
    cursor: usize,
    weights: Vec<f32>,
    conflicts: usize,
    rng: Rng,
    /// Whether the default heuristic starts from a random value.
    is_randomised: bool,
    /// By id, the stored values of the best solution so far. They are tried first.
    incumbent: Vec<i64>,
}

impl Brancher {
    /// Without a seed, the first run tries the values in ascending order.
    pub fn new(solver: &mut Solver, purpose: Purpose, seed: Option<u64>) -> Self {
        let plan = BranchingPlan::new(&solver.network, purpose);
        Self {
            is_adaptive: matches!(purpose, Purpose::Solve | Purpose::Optimize),
            cursor: solver.state.store.add_words([0]),
            weights: plan.degrees.iter().map(|&degree| 1.0 + degree as f32).collect(),
            conflicts: 0,
            rng: Rng::new(seed.unwrap_or(0)),
            is_randomised: seed.is_some(),
            incumbent: Vec::new(),
            plan: Arc::new(plan),
        }
    }

    /// Whether another run could take another path. That is not so under a fixed annotation.
    pub fn benefits_from_restarts(&self) -> bool {
        let mut phases = self.plan.phases.iter();
        self.is_adaptive && phases.all(|phase| phase.variable_order == VariableOrder::DomWdeg)
    }

    pub fn restart(&mut self) {
        (self.rng, self.is_randomised) = (self.rng.stream(1), true);
    }

    /// Tries these values first. There is one for each id.
    pub fn prefer(&mut self, stored_values: Vec<i64>) {
        self.incumbent = stored_values;
    }

    pub fn record_solution(&mut self, solver: &Solver) {
        self.incumbent = solver.stored_values();
    }

    /// `choice` is the one whose propagation has just failed.
    #[inline]
    pub fn record_conflict(&mut self, solver: &Solver, choice: Choice) {
        if !self.is_adaptive {
            return;
        }
        self.conflicts += 1;
        let scope = solver.state.failed_propagator.map(|index| &solver.network.scopes[index]);
        let wiped_out = [solver.store().wiped_out];
        let blamed = scope.filter(|scope| scope.len() <= MAX_WEIGHTED_SCOPE).unwrap_or(&wiped_out);
        blamed.iter().chain([&choice.var.id]).for_each(|&id| self.weights[id as usize] += 1.0);
    }

    /// The solver must be at a fixpoint. A leaf means that all the variables to branch on are fixed.
    #[inline]
    pub fn select(&self, solver: &mut Solver) -> Decision {
        if !self.plan.annotated.is_empty()
            && let Some(decision) = self.select_annotated(&mut solver.state.store)
        {
            return decision;
        }
        for tier in &self.plan.tiers {
            if let Some((var, size)) = self.select_variable(solver, tier) {
                let places =
                    (size > 2 && !self.is_adaptive).then(|| select_places(solver, tier, size));
                return places.flatten().unwrap_or_else(|| self.order_values(solver, var));
            }
        }
        Decision::Leaf
    }

    fn select_annotated(&self, store: &mut Store) -> Option<Decision> {
        let BranchingPlan { annotated, phases, degrees, .. } = &*self.plan;
        let known = store.word(self.cursor) as usize;
        let open = annotated[known..].iter().position(|&(var, _)| !store.is_fixed(var));
        let first = open.map_or(annotated.len(), |open| known + open);
        store.set_word(self.cursor, first as u64);
        let phase = &phases[annotated.get(first)?.1];
        let end =
            if phase.variable_order == VariableOrder::InputOrder { first + 1 } else { phase.end };
        store.ticks += 5 * (end - known) as u64;

        let store = &*store;
        let key = |&var: &Var| -> i128 {
            let (size, degree) =
                (|| i128::from(store.size(var)), i128::from(degrees[var.id as usize]));
            match phase.variable_order {
                VariableOrder::InputOrder | VariableOrder::FirstFail => size(),
                VariableOrder::AntiFirstFail => -size(),
                VariableOrder::Smallest => store.min(var).into(),
                VariableOrder::Largest => (-store.max(var)).into(),
                VariableOrder::Occurrence => -degree,
                VariableOrder::MostConstrained => (size() << 32) - degree,
                VariableOrder::MaxRegret => {
                    let second = store.next(var, store.min(var) + 1).unwrap_or(0);
                    i128::from(store.min(var)) - i128::from(second)
                }
                // Positive floats are ordered like their bits.
                VariableOrder::DomWdeg => {
                    (size() as f32 / self.weights[var.id as usize]).to_bits().into()
                }
            }
        };
        let candidates = annotated[first..end].iter().map(|entry| entry.0);
        let var = candidates.filter(|&var| !store.is_fixed(var)).min_by_key(key)?;
        let saved = self.saved_value(store, var).filter(|_| self.benefits_from_restarts());
        let binary =
            || Decision::bound_or_rest(store, var, phase.value_order).filter(|_| self.is_adaptive);
        let listed = || {
            Decision::on_variable(store, var, phase.value_order, self.rng.value_at(var.id.into()))
        };
        Some(
            saved
                .map(|value| Decision::starting_at(store, var, value))
                .or_else(binary)
                .unwrap_or_else(listed),
        )
    }

    /// The open variable of the tier with the least dom/wdeg, and its size.
    #[inline(always)]
    fn select_variable(&self, solver: &mut Solver, tier: &Tier) -> Option<(Var, u64)> {
        let (stored, state) = (&solver.network.stored, &mut solver.state);
        let limit = MIN_CANDIDATES + CANDIDATES_PER_CONFLICT * self.conflicts;
        // The ratio is packed above the id, so that one minimum finds both.
        let (mut best, mut compared) = (u64::MAX, 0);
        for (word, (&open, &members)) in state.open.iter().zip(&tier.variables).enumerate() {
            for bit in bits(open & members) {
                let id = 64 * word + bit as usize;
                let ratio = state.store.size(stored[id]).min(i32::MAX as u64) as i32 as f32
                    / self.weights[id];
                best = best.min(u64::from(ratio.to_bits()) << 32 | id as u64);
                compared += 1;
            }
            if compared >= limit {
                break;
            }
        }
        state.store.ticks += (3 * compared + state.open.len() / 2) as u64;
        let var = *stored.get(best as u32 as usize)?;
        Some((var, state.store.size(var)))
    }

    /// The value of `var` in the best solution so far, if it is still possible.
    fn saved_value(&self, store: &Store, var: Var) -> Option<i64> {
        let value = self.incumbent.get(var.id as usize)? + var.offset;
        store.contains(var, value).then_some(value)
    }

    #[inline(always)]
    fn order_values(&self, solver: &mut Solver, var: Var) -> Decision {
        let (store, id) = (&mut solver.state.store, var.id as usize);
        if !self.is_adaptive {
            return Decision::on_variable(store, var, ValueOrder::Min, 0);
        }
        let preferred = self.plan.value_orders[id];
        if let Some(value) =
            self.saved_value(store, var).filter(|_| var.is_small() || preferred.is_none())
        {
            return Decision::starting_at(store, var, value);
        }
        let successors =
            self.plan.circuits[id].map(|index| &solver.network.circuits[index as usize]);
        if let Some(decision) =
            successors.and_then(|all| order_successors(store, all, var, self.rng))
        {
            return decision;
        }
        match preferred {
            Some(order) => Decision::on_variable(store, var, order, 0),
            // The values of a practically unbounded variable are tried outward from 0.
            None if store.is_interval(var) => {
                let (min, max) = store.bounds(var);
                Decision::starting_at(store, var, 0.clamp(min, max))
            }
            None => {
                let order = if self.is_randomised { ValueOrder::Random } else { ValueOrder::Min };
                Decision::on_variable(store, var, order, self.rng.value_at(id as u64))
            }
        }
    }
}

/// Branches on which variable of a permutation takes a value, if a value has fewer places than
/// `size`. The places are counted for all values at once, in binary, with one mask for each digit.
fn select_places(solver: &mut Solver, tier: &Tier, size: u64) -> Option<Decision> {
    let (store, mut best, mut fewest) = (&mut solver.state.store, None, size.min(8));
    for &index in tier.permutations.iter().take(MAX_PERMUTATIONS) {
        let variables = &solver.network.permutations[index];
        let (mut digits, mut overflow) = ([0u64; 3], 0);
        for member in variables {
            let mut carry = member.window(store);
            digits.iter_mut().for_each(|digit| (*digit, carry) = (*digit ^ carry, *digit & carry));
            overflow |= carry;
        }
        store.ticks += 3 * variables.len() as u64;
        let with_places = |places: u64| {
            let matches = |digit: usize| {
                if places >> digit & 1 == 1 { digits[digit] } else { !digits[digit] }
            };
            (places, matches(0) & matches(1) & matches(2) & !overflow)
        };
        if let Some((places, values)) =
            (2..fewest).map(with_places).find(|&(_, values)| values != 0)
        {
            (best, fewest) = (Some((variables, values & values.wrapping_neg())), places);
        }
        if fewest == 2 {
            break;
        }
    }
    let (variables, value) = best?;
    let choice = |member: &AlignedVar| {
        let var = solver.network.stored[member.id as usize];
        let bit = value.rotate_right(member.rotation).trailing_zeros();
        Choice::of_value(var, var.offset + i64::from(bit))
    };
    let places = variables.iter().filter(|member| member.window(store) & value != 0);
    Some(Decision::Listed(places.map(choice).collect()))
}

/// Warnsdorff's rule: the successor that has the fewest other predecessors comes first.
fn order_successors(store: &mut Store, successors: &[Var], var: Var, rng: Rng) -> Option<Decision> {
    let arcs = circuit::arcs(store, successors)?;
    store.ticks += 15 * arcs.len() as u64;
    let mut predecessors = vec![0u32; successors.len()];
    arcs.iter().for_each(|&(_, head)| predecessors[head as usize] += 1);
    let &view = successors.iter().find(|view| view.id == var.id)?;
    let mut heads: Vec<i64> = store.values(view).collect();
    heads.sort_by_key(|&head| (predecessors[head as usize], rng.value_at(head as u64)));
    Some(Decision::Listed(heads.into_iter().map(|head| Choice::of_value(view, head)).collect()))
}
