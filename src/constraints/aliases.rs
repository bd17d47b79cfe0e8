//! Presolving: merges variables that are equal up to a constant, and applies unary bounds.
//!
//! After `x = y + c`, both are views of one stored variable, so the equation costs nothing during
//! the search. The classes are found by union-find, with an offset on each link.

use super::propagators::linear::{NormalLinear, NormalRelation};
use super::{Constraint, Domain, Model, VarId};

/// Larger offsets are left to a propagator, so that no chain of them can overflow.
const MAX_OFFSET: u128 = 1 << 32;

pub(super) struct Aliases {
    /// Each variable is its parent plus the offset. A representative is its own parent.
    links: Vec<(VarId, i64)>,
    /// The domain of each class, at the index of its representative.
    pub domains: Vec<Domain>,
    /// For each constraint, whether it is now implied by the views and the domains.
    pub is_absorbed: Vec<bool>,
}

impl Aliases {
    pub fn find(model: &Model) -> Self {
        let links = (0..model.domains.len() as VarId).map(|variable| (variable, 0)).collect();
        let mut aliases = Self { links, domains: model.domains.clone(), is_absorbed: Vec::new() };
        aliases.is_absorbed =
            model.constraints.iter().map(|constraint| aliases.absorb(constraint)).collect();
        // Each class is intersected once, in the order of its members, which takes linear time.
        for variable in 0..model.domains.len() {
            let (root, offset) = aliases.resolve(variable as VarId);
            if root as usize != variable {
                let [shared, own] = [root as usize, variable].map(|index| &aliases.domains[index]);
                aliases.domains[root as usize] = shared.intersection(own, offset);
            }
        }
        aliases
    }

    /// The representative of `variable`, and the offset to add to it.
    pub fn resolve(&mut self, mut variable: VarId) -> (VarId, i64) {
        let mut total = 0;
        loop {
            let (parent, offset) = self.links[variable as usize];
            if parent == variable {
                return (variable, total);
            }
            // Path halving.
            let (grandparent, further) = self.links[parent as usize];
            self.links[variable as usize] = (grandparent, offset + further);
            (variable, total) = (grandparent, total + offset + further);
        }
    }

    fn absorb(&mut self, constraint: &Constraint) -> bool {
        let Constraint::Linear(linear) = constraint else { return false };
        if linear.terms.len() > 2 {
            return false;
        }
        let fixed = |variable: VarId| self.domains[variable as usize].value();
        let NormalLinear { terms, relation, constant } =
            NormalLinear::new(linear, |variable| match fixed(variable) {
                Some(value) => (None, value),
                None => (Some((variable, variable)), 0),
            });
        match (&terms[..], relation) {
            (&[(sign @ (1 | -1), variable)], NormalRelation::Equal | NormalRelation::LessEqual) => {
                let domain = &mut self.domains[variable as usize];
                if domain.sparse_values().is_some() {
                    return false;
                }
                let bound = (sign * constant).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
                if sign == 1 || relation == NormalRelation::Equal {
                    domain.max = domain.max.min(bound);
                }
                if sign == -1 || relation == NormalRelation::Equal {
                    domain.min = domain.min.max(bound);
                }
                true
            }
            (&[(1, sum), (-1, base)] | &[(-1, base), (1, sum)], NormalRelation::Equal) => {
                constant.unsigned_abs() <= MAX_OFFSET && self.merge(sum, base, constant as i64)
            }
            _ => false,
        }
    }

    /// Records that `sum = base + offset`. Returns false if that contradicts earlier equations.
    fn merge(&mut self, sum: VarId, base: VarId, offset: i64) -> bool {
        let ((one, one_offset), (other, other_offset)) = (self.resolve(sum), self.resolve(base));
        let difference = other_offset + offset - one_offset;
        // The earlier variable represents both, so that steps and tie-breaks follow the model.
        if one > other {
            self.links[one as usize] = (other, difference);
        } else if one < other {
            self.links[other as usize] = (one, -difference);
        }
        one != other || difference == 0
    }
}
