//! An odd number of Booleans are true. The last open one is determined by the others.

use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, require};

struct Parity {
    variables: Vec<Var>,
}

pub fn post(builder: &mut Builder, variables: Vec<Var>) -> Pruning {
    builder.post(
        Parity { variables: variables.clone() },
        Cost::Cheap,
        on(Event::Fixed, &variables),
    );
    Ok(())
}

impl Propagator for Parity {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let (mut missing, mut open) = (1, None);
        for &var in &self.variables {
            match store.value(var) {
                Some(value) => missing ^= value,
                None if open.is_some() => return Ok(Progress::Fixpoint),
                None => open = Some(var),
            }
        }
        open.map_or(require(missing == 0), |var| store.assign(var, missing))?;
        Ok(Progress::Fixpoint)
    }
}
