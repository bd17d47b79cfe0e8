//! What is decided about branching before a search: which variables come first, and why.

use super::builder::AlignedVar;
use super::store::Var;
use super::{Constraint, Linear, Network, Relation, Role, ValueOrder, VariableOrder};

pub(super) struct BranchingPlan {
    /// The variables of the model's phases, in order, each with the index of its phase.
    pub annotated: Vec<(Var, usize)>,
    pub phases: Vec<PlannedPhase>,
    /// The default heuristic exhausts each tier before it looks at the next.
    pub tiers: Vec<Tier>,
    /// By id: the number of propagators, and the value order of the default heuristic.
    pub degrees: Vec<u32>,
    pub value_orders: Vec<Option<ValueOrder>>,
    /// By id: the index of a circuit in which the variable is a successor.
    pub circuits: Vec<Option<u32>>,
}

pub(super) struct PlannedPhase {
    /// The index in `annotated` at which the phase ends.
    pub end: usize,
    pub variable_order: VariableOrder,
    pub value_order: ValueOrder,
}

pub(super) struct Tier {
    /// A bitset of ids.
    pub variables: Vec<u64>,
    /// The indexes of the permutations that lie within the tier.
    pub permutations: Vec<usize>,
}

/// What a search needs from its branching.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Any solution, so all variables are branched on.
    Solve,
    Optimize,
    /// Each assignment of the outputs once, so only they are branched on.
    List,
    /// The same, but their order does not matter.
    Count,
}

impl BranchingPlan {
    pub fn new(network: &Network, purpose: Purpose) -> Self {
        let ids = 0..network.stored.len() as u32;
        let is_projected = matches!(purpose, Purpose::List | Purpose::Count);
        let is_branched = |id: u32| id != 0 && (!is_projected || network.role(id) == Role::Output);
        let mut plan = Self {
            annotated: Vec::new(),
            phases: Vec::new(),
            tiers: Vec::new(),
            degrees: ids.clone().map(|id| network.degree(id)).collect(),
            value_orders: vec![None; ids.len()],
            circuits: vec![None; ids.len()],
        };
        for phase in &network.model.phases {
            let views = phase.variables.iter().map(|&variable| network.views[variable as usize]);
            let index = plan.phases.len();
            plan.annotated
                .extend(views.filter(|view| is_branched(view.id)).map(|view| (view, index)));
            let (variable_order, value_order) = (phase.variable_order, phase.value_order);
            plan.phases.push(PlannedPhase {
                end: plan.annotated.len(),
                variable_order,
                value_order,
            });
        }
        // A count is free to refine a first-fail annotation with the default heuristic.
        if let [PlannedPhase { variable_order: VariableOrder::FirstFail, .. }] = plan.phases[..]
            && purpose == Purpose::Count
        {
            let annotated = std::mem::take(&mut plan.annotated);
            plan.tiers.push(Tier::new(network, annotated.iter().map(|(var, _)| var.id)));
        }

        let objective = network.model.objective.filter(|_| purpose == Purpose::Optimize);
        let objective_id =
            objective.map_or(0, |objective| network.views[objective.variable as usize].id);
        for is_auxiliary in [false, true] {
            let is_in_tier = |&id: &u32| {
                is_branched(id)
                    && is_auxiliary == (network.role(id) == Role::Auxiliary || id == objective_id)
            };
            plan.tiers.push(Tier::new(network, ids.clone().filter(is_in_tier)));
        }
        if let Some(objective) = objective {
            plan.prefer_improving_values(network, objective_id, objective.maximize);
        }
        for (index, successors) in (0..).zip(&network.circuits) {
            successors.iter().for_each(|var| plan.circuits[var.id as usize] = Some(index));
        }
        plan
    }

    /// Orders the values of the objective, and of the terms of the equations that define it, best
    /// first. Otherwise a large domain would be improved one value at a time.
    fn prefer_improving_values(&mut self, network: &Network, objective: u32, maximize: bool) {
        let order = |is_upward| Some(if is_upward { ValueOrder::Max } else { ValueOrder::Min });
        self.value_orders[objective as usize] = order(maximize);
        // A flattened model defines a sum after its terms, so one pass backward follows nesting.
        for constraint in network.model.constraints.iter().rev() {
            let Constraint::Linear(Linear { terms, relation: Relation::Equal, .. }) = constraint
            else {
                continue;
            };
            let terms = terms
                .iter()
                .map(|&(factor, variable)| (factor, network.views[variable as usize].id));
            let defined = terms.clone().find_map(|(factor, id)| {
                let is_defined =
                    id != 0 && (id == objective || network.role(id) == Role::Auxiliary);
                Some((factor, self.value_orders[id as usize].filter(|_| is_defined)?))
            });
            let Some((sum_factor, sum_order)) = defined else { continue };
            for (factor, id) in terms {
                let rises_with_sum = (factor > 0) != (sum_factor > 0);
                let known = &mut self.value_orders[id as usize];
                *known = known.or(order(rises_with_sum == (sum_order == ValueOrder::Max)));
            }
        }
    }
}

impl Tier {
    fn new(network: &Network, ids: impl Iterator<Item = u32>) -> Self {
        let mut variables = vec![0u64; network.stored.len().div_ceil(64)];
        ids.for_each(|id| variables[id as usize / 64] |= 1 << (id % 64));
        let contains = |var: &AlignedVar| {
            var.id == 0 || variables[var.id as usize / 64] >> (var.id % 64) & 1 == 1
        };
        let is_within = |&index: &usize| network.permutations[index].iter().all(contains);
        let permutations = (0..network.permutations.len()).filter(is_within).collect();
        Self { variables, permutations }
    }
}
