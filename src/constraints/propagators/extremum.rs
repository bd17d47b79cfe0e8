//! The maximum or the minimum of some variables, by bounds reasoning.
//!
//! A minimum is the maximum of the negated values, so one rule serves both.

use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, require};

struct Extremum {
    is_maximum: bool,
    variables: Vec<Var>,
    result: Var,
}

pub fn post(builder: &mut Builder, is_maximum: bool, variables: Vec<Var>, result: Var) -> Pruning {
    require(!variables.is_empty())?;
    let events = on(Event::Bounds, &variables).chain([(result, Event::Bounds)]);
    builder.post(
        Extremum { is_maximum, variables: variables.clone(), result },
        Cost::Cheap,
        events,
    );
    Ok(())
}

impl Extremum {
    fn oriented(&self, (min, max): (i64, i64)) -> (i64, i64) {
        if self.is_maximum { (min, max) } else { (-max, -min) }
    }

    fn restrict(&self, store: &mut Store, var: Var, bounds: (i64, i64)) -> Pruning {
        let (min, max) = self.oriented(bounds);
        store.set_bounds(var, min, max)
    }
}

impl Propagator for Extremum {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let bounds = self.variables.iter().map(|&var| self.oriented(store.bounds(var)));
        let highest =
            bounds.fold((i64::MIN, i64::MIN), |all, own| (all.0.max(own.0), all.1.max(own.1)));
        self.restrict(store, self.result, highest)?;

        let (min, max) = self.oriented(store.bounds(self.result));
        let (mut candidate, mut candidates) = (self.result, 0);
        for &var in &self.variables {
            self.restrict(store, var, (-i64::MAX, max))?;
            if self.oriented(store.bounds(var)).1 >= min {
                (candidate, candidates) = (var, candidates + 1);
            }
        }
        if candidates == 1 {
            self.restrict(store, candidate, (min, max))?;
        }
        Ok(Progress::Partial)
    }
}
