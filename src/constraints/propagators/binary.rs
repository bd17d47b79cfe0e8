//! Any relation between two small variables, as a mask of supports for each value.

use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Store, Var, bits};

struct SupportMasks {
    ids: [u32; 2],
    /// For each bit of the first variable, the bits of the second that it is compatible with.
    supports: Vec<u64>,
}

/// Returns false, and posts nothing, if the variables are not small or there is no memory to spare.
pub fn try_post(builder: &mut Builder, pair: [Var; 2], holds: impl Fn(i64, i64) -> bool) -> bool {
    let [first, second] = pair;
    if !first.is_small() || !second.is_small() {
        return false;
    }
    let [first_mask, second_mask] = pair.map(|var| builder.store.mask(var.id));
    // The pairs are charged too, because testing them takes time.
    let length = first_mask.ilog2() as usize + 1;
    if !builder.try_reserve(length + length * second_mask.count_ones() as usize / 16) {
        return false;
    }
    let mut supports = vec![0; length];
    for bit in bits(first_mask) {
        let is_support = |&other: &u32| {
            (first.id != second.id || bit == other)
                && holds(first.offset + i64::from(bit), second.offset + i64::from(other))
        };
        supports[bit as usize] = bits(second_mask).filter(is_support).map(|other| 1 << other).sum();
    }
    let propagator = SupportMasks { ids: [first.id, second.id], supports };
    builder.post(propagator, Cost::Cheap, on(Event::Domain, &pair));
    true
}

impl Propagator for SupportMasks {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let [first, second] = self.ids;
        let (mut first_kept, mut second_kept, second_mask) = (0, 0, store.mask(second));
        for bit in bits(store.mask(first)) {
            let supports = self.supports[bit as usize] & second_mask;
            first_kept |= u64::from(supports != 0) << bit;
            second_kept |= supports;
        }
        store.intersect(first, first_kept);
        store.intersect(second, second_kept);
        Ok(Progress::Fixpoint)
    }
}
