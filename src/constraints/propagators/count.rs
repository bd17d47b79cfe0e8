//! The number of variables that take a value, compared with a bound.
//!
//! The count lies between the variables that are fixed to the value and those that can take it.
//! Once only one end of that range is allowed, all the undecided variables are decided.

use super::{Progress, Propagator};
use crate::constraints::Relation;
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var};

struct Count {
    variables: Vec<Var>,
    value: Var,
    relation: Relation,
    bound: Var,
}

pub fn post(
    builder: &mut Builder,
    variables: Vec<Var>,
    value: Var,
    relation: Relation,
    bound: Var,
) -> Pruning {
    let events =
        on(Event::Domain, &variables).chain([(value, Event::Domain), (bound, Event::Bounds)]);
    builder.post(
        Count { variables: variables.clone(), value, relation, bound },
        Cost::Cheap,
        events,
    );
    Ok(())
}

impl Count {
    /// Prunes the bound for a count from `low` to `high`, and returns the counts that it allows.
    fn allowed_counts(
        &self,
        store: &mut Store,
        low: i64,
        high: i64,
    ) -> Result<(i64, i64), Conflict> {
        let margin = i64::from(matches!(self.relation, Relation::Less | Relation::Greater));
        match self.relation {
            Relation::Equal => {
                store.set_bounds(self.bound, low, high)?;
                Ok(store.bounds(self.bound))
            }
            Relation::Less | Relation::LessEqual => {
                store.set_min(self.bound, low + margin)?;
                Ok((low, high.min(store.max(self.bound) - margin)))
            }
            Relation::Greater | Relation::GreaterEqual => {
                store.set_max(self.bound, high - margin)?;
                Ok((low.max(store.min(self.bound) + margin), high))
            }
            Relation::NotEqual if low == high => {
                store.remove(self.bound, low).map(|()| (low, high))
            }
            Relation::NotEqual => {
                let is_excluded = |count| i64::from(store.value(self.bound) == Some(count));
                Ok((low + is_excluded(low), high - is_excluded(high)))
            }
        }
    }
}

impl Propagator for Count {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let Some(value) = store.value(self.value) else {
            let possible =
                self.variables.iter().filter(|&&var| store.may_intersect(var, self.value));
            let high = possible.count() as i64;
            return self.allowed_counts(store, 0, high).map(|_| Progress::Partial);
        };
        let (mut low, mut high) = (0, 0);
        for &var in &self.variables {
            let may_count = store.contains(var, value);
            low += i64::from(may_count & store.is_fixed(var));
            high += i64::from(may_count);
        }
        let (at_least, at_most) = self.allowed_counts(store, low, high)?;
        if low < high && (at_least == high || at_most == low) {
            for &var in &self.variables {
                if at_least == high && store.contains(var, value) {
                    store.assign(var, value)?;
                } else if at_most == low && !store.is_fixed(var) {
                    store.remove(var, value)?;
                }
            }
        }
        Ok(Progress::Partial)
    }
}
