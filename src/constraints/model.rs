//! A constraint model as it is stated: variables, constraints, an objective and search phases.

use super::{Constraint, Domain, Linear, MAX_VALUE, Relation};

/// The index of a variable in its model. A constant is a variable with one value.
pub type VarId = u32;

/// The most transitions times variables in a `regular`, which one run of its propagator visits.
const MAX_UNROLLED_TRANSITIONS: usize = 20_000_000;

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(super) domains: Vec<Domain>,
    pub(super) roles: Vec<Role>,
    pub(super) constraints: Vec<Constraint>,
    pub objective: Option<ModelObjective>,
    /// How the model asks to be searched. The variables that no phase names come last.
    pub phases: Vec<Phase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Two solutions are different only if their output variables differ.
    Output,
    /// Declared by the modeller, but not part of a solution.
    Hidden,
    /// Introduced to express a constraint. Propagation usually fixes it.
    Auxiliary,
}

#[derive(Clone, Copy, Debug)]
pub struct ModelObjective {
    pub variable: VarId,
    pub maximize: bool,
}

/// The variables that a search annotation names, and how it branches on them.
#[derive(Clone, Debug)]
pub struct Phase {
    pub variables: Vec<VarId>,
    pub variable_order: VariableOrder,
    pub value_order: ValueOrder,
}

/// The variable selections of FlatZinc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableOrder {
    InputOrder,
    FirstFail,
    AntiFirstFail,
    Smallest,
    Largest,
    Occurrence,
    MostConstrained,
    MaxRegret,
    DomWdeg,
}

/// The value choices of FlatZinc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueOrder {
    Min,
    Max,
    Middle,
    Median,
    Random,
    Split,
    ReverseSplit,
}

impl Model {
    /// The domain must be within [`MAX_VALUE`]: see [`check_value`](Self::check_value).
    pub fn add_variable(&mut self, domain: Domain, role: Role) -> VarId {
        self.domains.push(domain);
        self.roles.push(role);
        self.domains.len() as VarId - 1
    }

    pub fn add_constant(&mut self, value: i64) -> VarId {
        self.add_variable(Domain::range(value, value), Role::Auxiliary)
    }

    pub fn check_value(value: i64) -> Result<i64, String> {
        match value.unsigned_abs() <= MAX_VALUE as u64 {
            true => Ok(value),
            false => Err(format!("the value {value} is outside the range from -2^62 to 2^62")),
        }
    }

    pub fn variable_count(&self) -> usize {
        self.domains.len()
    }

    pub fn domain(&self, variable: VarId) -> &Domain {
        &self.domains[variable as usize]
    }

    /// Makes a variable at least as important as `role`. Returns whether that changed it.
    pub fn raise_role(&mut self, variable: VarId, role: Role) -> bool {
        let old = self.roles[variable as usize];
        self.roles[variable as usize] = old.min(role);
        role < old
    }

    /// The variables of the constraint with this index, in the order of adding.
    pub fn scope(&self, constraint: usize) -> Vec<VarId> {
        self.constraints[constraint].scope()
    }

    /// Fails if the constraint's arithmetic could overflow, or if it is too large.
    pub fn add(&mut self, constraint: Constraint) -> Result<(), String> {
        match &constraint {
            Constraint::Linear(linear) | Constraint::ReifiedLinear { linear, .. } => {
                self.sum_bounds(&linear.terms)?;
            }
            Constraint::AllDifferent { terms } => {
                for &(variable, offset) in terms.iter().filter(|term| term.1 != 0) {
                    let magnitude = self.domain(variable).magnitude();
                    if magnitude.saturating_add(offset.unsigned_abs()) > MAX_VALUE as u64 {
                        return Err(format!("the offset {offset} could take a value beyond 2^62"));
                    }
                }
            }
            Constraint::Regular { variables, automaton } => {
                let size = variables.len().saturating_mul(automaton.size());
                if size > MAX_UNROLLED_TRANSITIONS {
                    return Err(format!(
                        "its variables times its transitions are {size}, but the limit is \
                         {MAX_UNROLLED_TRANSITIONS}"
                    ));
                }
            }
            Constraint::Circuit { variables, .. } if variables.is_empty() => {
                return Err("it needs at least one variable".to_owned());
            }
            _ => {}
        }
        self.constraints.push(constraint);
        Ok(())
    }

    /// Adds a variable that equals the weighted sum.
    pub fn add_sum(&mut self, mut terms: Vec<(i64, VarId)>) -> Result<VarId, String> {
        let sum = self.add_variable(self.sum_domain(&terms)?, Role::Auxiliary);
        terms.push((-1, sum));
        self.add(Constraint::Linear(Linear { terms, relation: Relation::Equal, constant: 0 }))?;
        Ok(sum)
    }

    /// Fails if a weighted sum could be too large for a variable.
    pub fn sum_domain(&self, terms: &[(i64, VarId)]) -> Result<Domain, String> {
        let (min, max) = self.sum_bounds(terms)?;
        match min.abs().max(max.abs()) <= MAX_VALUE.into() {
            true => Ok(Domain::range(min as i64, max as i64)),
            false => Err("its sum could overflow: it must stay from -2^62 to 2^62".to_owned()),
        }
    }

    /// The least and the greatest value of a weighted sum. Fails unless every partial sum, and the
    /// difference of any two, fits in an `i128`.
    fn sum_bounds(&self, terms: &[(i64, VarId)]) -> Result<(i128, i128), String> {
        let (mut min, mut max, mut magnitude) = (0, 0, 0u128);
        for &(coefficient, variable) in terms {
            let domain = self.domain(variable);
            let ends =
                [domain.min, domain.max].map(|end| i128::from(coefficient) * i128::from(end));
            magnitude += ends[0].unsigned_abs().max(ends[1].unsigned_abs());
            if magnitude > 1 << 124 {
                return Err("its sum could overflow: it must stay from -2^124 to 2^124".to_owned());
            }
            (min, max) = (min + ends[0].min(ends[1]), max + ends[0].max(ends[1]));
        }
        Ok((min, max))
    }
}
