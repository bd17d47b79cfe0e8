//! A product that equals a constant, as in a cage of KenKen.
//!
//! What the fixed factors leave must be divisible by each open one, and within reach of the others.

use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, require};

struct Product {
    factors: Vec<Var>,
    constant: i128,
}

pub fn post(builder: &mut Builder, factors: Vec<Var>, constant: i64) -> Pruning {
    let product = Product { factors: factors.clone(), constant: constant.into() };
    builder.post(product, Cost::Cheap, on(Event::Domain, &factors));
    Ok(())
}

/// The least and the greatest absolute value of a factor that is not 0.
fn magnitudes(store: &Store, var: Var) -> (i128, i128) {
    let (min, max) = store.bounds(var);
    (min.max(-max).max(1).into(), min.abs().max(max.abs()).into())
}

impl Product {
    fn propagate_zero(&self, store: &mut Store) -> Pruning {
        let mut candidates = self.factors.iter().filter(|&&var| store.contains(var, 0));
        let &first = candidates.next().ok_or(Conflict)?;
        match candidates.all(|&other| other == first) {
            true => store.assign(first, 0),
            false => Ok(()),
        }
    }
}

impl Propagator for Product {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        if self.constant == 0 {
            return self.propagate_zero(store).map(|()| Progress::Partial);
        }
        let (mut rest, mut open) = (self.constant, Vec::new());
        for &var in &self.factors {
            match store.value(var).map(i128::from) {
                Some(value) if value == 0 || rest % value != 0 => return Err(Conflict),
                Some(value) => rest /= value,
                None => open.push((var, magnitudes(store, var))),
            }
        }
        store.ticks += 60 * self.factors.len() as u64;
        match open[..] {
            [] => require(rest == 1)?,
            [(var, _)] => store.clamp(var, rest, rest)?,
            _ => prune_factors(store, &open, rest.abs())?,
        }
        Ok(Progress::Partial)
    }
}

/// The absolute values of the open factors must multiply to `product`.
fn prune_factors(store: &mut Store, open: &[(Var, (i128, i128))], product: i128) -> Pruning {
    let least = open.iter().map(|factor| factor.1.0).fold(1, i128::saturating_mul);
    let greatest = open.iter().map(|factor| factor.1.1).fold(1, i128::saturating_mul);
    require((least..=greatest).contains(&product))?;
    for &(var, (low, high)) in open {
        let at_most = product / (least / low);
        let at_least =
            if greatest == i128::MAX { 1 } else { (product - 1) / (greatest / high) + 1 };
        let (min, max) = store.bounds(var);
        let (from, to) = (
            if min >= 0 { at_least } else { -at_most },
            if max <= 0 { -at_least } else { at_most },
        );
        store.clamp(var, from, to)?;
        store.retain(var, |_, value| {
            i128::from(value.abs()) >= at_least
                && (product as u64).is_multiple_of(value.unsigned_abs())
        })?;
    }
    Ok(())
}
