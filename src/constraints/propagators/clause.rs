//! A disjunction of Boolean literals, by unit propagation.

use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var};

struct Clause {
    /// The id of each literal's variable, and the bit that makes the literal true.
    literals: Vec<(u32, u64)>,
}

pub fn post(builder: &mut Builder, literals: impl Iterator<Item = (Var, bool)>) -> Pruning {
    let mut open = Vec::new();
    for (var, sign) in literals {
        match builder.store.value(var) {
            Some(value) if value == i64::from(sign) => return Ok(()),
            Some(_) => {}
            None => open.push((var, var.bit(sign.into()))),
        }
    }
    let clause = Clause { literals: open.iter().map(|&(var, bit)| (var.id, bit)).collect() };
    builder.post(clause, Cost::Cheap, open.iter().map(|&(var, _)| (var, Event::Fixed)));
    Ok(())
}

impl Propagator for Clause {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let mut possible = self.literals.iter().filter(|&&(id, bit)| store.mask(id) & bit != 0);
        let &(id, bit) = possible.next().ok_or(Conflict)?;
        if possible.next().is_none() {
            store.intersect(id, bit);
        }
        Ok(Progress::Fixpoint)
    }
}
