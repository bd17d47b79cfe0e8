//! Lexicographic order of two sequences.
//!
//! At the first position that is not fixed to equal values, the left may not exceed the right. It
//! must be strictly less if the positions after it cannot put the sequences in order.

use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, require};

struct Lex {
    pairs: Vec<[Var; 2]>,
    /// Whether the constraint holds if all the pairs are equal.
    accepts_equal: bool,
}

pub fn post(builder: &mut Builder, left: Vec<Var>, right: Vec<Var>, strict: bool) -> Pruning {
    let accepts_equal = left.len() < right.len() || left.len() == right.len() && !strict;
    let pairs: Vec<_> = left
        .into_iter()
        .zip(right)
        .map(<[Var; 2]>::from)
        .filter(|pair| pair[0] != pair[1])
        .collect();
    let events: Vec<_> = pairs.iter().flatten().map(|&var| (var, Event::Bounds)).collect();
    builder.post(Lex { pairs, accepts_equal }, Cost::Cheap, events);
    Ok(())
}

impl Propagator for Lex {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let is_equal = |&[left, right]: &[Var; 2]| {
            store.is_fixed(left) && store.value(left) == store.value(right)
        };
        let Some(first) = self.pairs.iter().position(|pair| !is_equal(pair)) else {
            return require(self.accepts_equal).map(|()| Progress::Fixpoint);
        };
        let mut best_orders =
            self.pairs[first + 1..].iter().map(|pair| store.min(pair[0]).cmp(&store.max(pair[1])));
        let may_tie = best_orders
            .find(|order| order.is_ne())
            .map_or(self.accepts_equal, |order| order.is_lt());
        let ([left, right], margin) = (self.pairs[first], i64::from(!may_tie));
        store.set_max(left, store.max(right) - margin)?;
        store.set_min(right, store.min(left) + margin)?;
        Ok(Progress::Partial)
    }
}
