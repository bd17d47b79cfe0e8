//! Channelling between a permutation and its inverse: `forward[i] = j` exactly when `backward[j] = i`.
//!
//! Each variable has its own propagator, so a change costs one pass over the other array.

use std::sync::Arc;

use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, require};

/// All the values here count from 0.
struct Channel {
    var: Var,
    index: i64,
    others: Arc<[Var]>,
}

pub fn post(builder: &mut Builder, arrays: [Vec<Var>; 2], firsts: [i64; 2]) -> Pruning {
    let count = arrays[0].len();
    require(arrays[1].len() == count)?;
    // The values of each array are indexes of the other.
    for (array, first) in [(&arrays[0], firsts[1]), (&arrays[1], firsts[0])] {
        for &var in array {
            builder.store.set_bounds(var, first, first + count as i64 - 1)?;
        }
    }
    let views: [Arc<[Var]>; 2] =
        [0, 1].map(|side| arrays[side].iter().map(|var| var.plus(-firsts[1 - side])).collect());
    for side in [0, 1] {
        for (index, &var) in (0..).zip(views[side].iter()) {
            let channel = Channel { var, index, others: views[1 - side].clone() };
            builder.post(channel, Cost::Cheap, [(var, Event::Domain)]);
        }
    }
    Ok(())
}

impl Propagator for Channel {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        store.ticks += 4 * self.others.len() as u64;
        for (value, &other) in (0..).zip(self.others.iter()) {
            if !store.contains(self.var, value) {
                store.remove(other, self.index)?;
            }
        }
        if let Some(value) = store.value(self.var) {
            store.assign(self.others[value as usize], self.index)?;
        }
        Ok(Progress::Partial)
    }
}
