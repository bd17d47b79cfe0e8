//! Reified equality of two variables. Unlike a linear constraint, it sees the holes in their domains.

use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var};

struct Equality {
    sides: [Var; 2],
    condition: Var,
    /// The value that the condition has when the sides are equal.
    when_equal: i64,
}

/// Posts that `condition` is true exactly when the sides are equal, or else exactly when they differ.
pub fn post(builder: &mut Builder, sides: [Var; 2], condition: Var, is_equal: bool) -> Pruning {
    let is_disequality = builder.store.value(condition) == Some((!is_equal).into());
    let event = if is_disequality { Event::Fixed } else { Event::Domain };
    let events = on(event, &sides).chain([(condition, Event::Fixed)]);
    builder.post(Equality { sides, condition, when_equal: is_equal.into() }, Cost::Cheap, events);
    Ok(())
}

impl Propagator for Equality {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let [left, right] = self.sides;
        match (store.value(self.condition), store.value(left), store.value(right)) {
            (Some(condition), ..) if condition == self.when_equal => {
                store.intersect_with(left, right)?;
                store.intersect_with(right, left)?;
            }
            (Some(_), Some(value), _) => store.remove(right, value)?,
            (Some(_), _, Some(value)) => store.remove(left, value)?,
            (None, Some(one), Some(other)) if one == other => {
                store.assign(self.condition, self.when_equal)?;
            }
            (None, ..) if !store.may_intersect(left, right) => {
                store.assign(self.condition, 1 - self.when_equal)?;
            }
            _ => {}
        }
        Ok(Progress::Partial)
    }
}
