//! An equation whose variables are small and whose coefficients are 1 or -1.
//!
//! It reasons on bounds until only two variables are open. Those two are then a shift or a
//! reflection of each other, so one operation on their masks makes them arc consistent.

use super::linear::NormalLinear;
use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{Conflict, Event, Store, Var, require, shift};

/// The open terms are kept in one word.
const MAX_TERMS: usize = 64;

/// The numbers of the added bits, minus those of the subtracted ones, equal `target`.
struct UnitSum {
    /// The added variables come first.
    ids: Vec<u32>,
    added: usize,
    target: i64,
}

pub fn try_post(builder: &mut Builder, equation: &NormalLinear<Var>) -> bool {
    let terms = &equation.terms;
    if terms.len() > MAX_TERMS || terms.iter().any(|term| term.0.abs() != 1) {
        return false;
    }
    let offsets: i128 = terms.iter().map(|term| term.0 * i128::from(term.1.offset)).sum();
    let Ok(target) = i32::try_from(equation.constant - offsets) else { return false };
    let with_sign = |sign| terms.iter().filter(move |term| term.0 == sign).map(|term| term.1.id);
    let ids = with_sign(1).chain(with_sign(-1)).collect();
    let sum = UnitSum { ids, added: with_sign(1).count(), target: target.into() };
    builder.post(sum, Cost::Cheap, terms.iter().map(|term| (term.1, Event::Domain)));
    true
}

#[inline(always)]
fn ends(mask: u64) -> (i64, i64) {
    (mask.trailing_zeros().into(), (mask | 1).ilog2().into())
}

impl Propagator for UnitSum {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let (mut low, mut total_range, mut widest, mut open) = (0, 0, 0, 0u64);
        for (index, &id) in self.ids.iter().enumerate() {
            let (min, max) = ends(store.mask(id));
            low += if index < self.added { min } else { -max };
            total_range += max - min;
            widest = widest.max(max - min);
            open |= u64::from(min != max) << index;
        }
        // How far the sum may rise above its least value, and fall below its greatest.
        let rise = self.target - low;
        let fall = total_range - rise;
        require(rise >= 0 && fall >= 0)?;

        let after_first = open & open.wrapping_sub(1);
        if after_first.is_power_of_two() {
            let pair = [open, after_first].map(|terms| terms.trailing_zeros() as usize);
            self.propagate_pair(store, pair, rise);
            return Ok(Progress::Fixpoint);
        }
        if widest > rise.min(fall) {
            for (index, &id) in self.ids.iter().enumerate() {
                let (min, max) = ends(store.mask(id));
                let (up, down) = if index < self.added { (rise, fall) } else { (fall, rise) };
                let from_min = u64::MAX << (max - down).max(0);
                store.intersect(id, from_min & u64::MAX >> (63 - (min + up)).max(0));
            }
        }
        Ok(if after_first == 0 { Progress::Fixpoint } else { Progress::Partial })
    }
}

impl UnitSum {
    /// The two open terms must together be `rise` above their least values.
    #[inline(always)]
    fn propagate_pair(&self, store: &mut Store, [first, second]: [usize; 2], rise: i64) {
        let (one, other) = (self.ids[first], self.ids[second]);
        let (one_mask, other_mask) = (store.mask(one), store.mask(other));
        let ((one_min, one_max), (other_min, other_max)) = (ends(one_mask), ends(other_mask));
        if first < self.added && second >= self.added {
            let difference = one_min - other_max + rise;
            store.intersect(one, shift(other_mask, difference));
            store.intersect(other, shift(one_mask, -difference));
        } else {
            let is_added = first < self.added;
            let sum =
                if is_added { one_min + other_min + rise } else { one_max + other_max - rise };
            store.intersect(one, shift(other_mask.reverse_bits(), sum - 63));
            store.intersect(other, shift(one_mask.reverse_bits(), sum - 63));
        }
    }
}
