//! An equation whose variables are small and whose coefficients are 1 or -1.
//!
//! It reasons on bounds until only two variables are open. Those two are then a shift or a
//! reflection of each other, so one operation on their masks makes them arc consistent.

use arrayvec::ArrayVec;

use super::linear::NormalLinear;
use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{
    Conflict, Event, Pruning, Store, Var, bits, is_single, require, shift,
};

/// The open terms are kept in one word.
const MAX_TERMS: usize = 64;

/// The signed numbers of the variables' bits add up to `target`.
struct UnitSum<T> {
    /// An array for the shortest sums, so that their loops are unrolled.
    terms: T,
    target: i64,
}

#[derive(Clone, Copy)]
struct Term {
    id: u32,
    sign: i32,
}

pub fn try_post(builder: &mut Builder, equation: &NormalLinear<Var>) -> bool {
    let terms = &equation.terms;
    if terms.len() > MAX_TERMS || terms.iter().any(|term| term.0.abs() != 1) {
        return false;
    }
    let offsets: i128 = terms.iter().map(|term| term.0 * i128::from(term.1.offset)).sum();
    let Ok(target) = i32::try_from(equation.constant - offsets) else { return false };
    let signed = terms.iter().map(|&(sign, var)| Term { id: var.id, sign: sign as i32 });
    let (signed, target) = (signed.collect::<ArrayVec<_, MAX_TERMS>>(), target.into());
    let events = terms.iter().map(|term| (term.1, Event::Domain));
    match signed[..] {
        [a, b, c] => builder.post(UnitSum { terms: [a, b, c], target }, Cost::Cheap, events),
        [a, b, c, d] => builder.post(UnitSum { terms: [a, b, c, d], target }, Cost::Cheap, events),
        _ => builder.post(UnitSum { terms: signed.to_vec(), target }, Cost::Cheap, events),
    }
    true
}

#[inline(always)]
fn ends(mask: u64) -> (i64, i64) {
    (mask.trailing_zeros().into(), (mask | 1).ilog2().into())
}

impl<T: AsRef<[Term]> + Send + Sync> Propagator for UnitSum<T> {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        // `rest` is what the open terms must add up to.
        let (mut rest, mut open) = (self.target, 0u64);
        for (index, term) in self.terms.as_ref().iter().enumerate() {
            let mask = store.mask(term.id);
            let is_open = !is_single(mask);
            rest -= i64::from(term.sign * i32::from(!is_open)) * i64::from(mask.trailing_zeros());
            open |= u64::from(is_open) << index;
        }
        let after_first = open & open.wrapping_sub(1);
        let term = |terms: u64| self.terms.as_ref()[terms.trailing_zeros() as usize];
        if !is_single(after_first) {
            return self.propagate_bounds(store, open, rest).map(|()| Progress::Partial);
        } else if after_first != 0 {
            propagate_pair(store, term(open), term(after_first), rest);
        } else if open != 0 {
            store.intersect(term(open).id, shift(1, i64::from(term(open).sign) * rest));
        } else {
            require(rest == 0)?;
        }
        Ok(Progress::Fixpoint)
    }
}

impl<T: AsRef<[Term]>> UnitSum<T> {
    #[inline(always)]
    fn propagate_bounds(&self, store: &mut Store, open: u64, rest: i64) -> Pruning {
        let terms = || bits(open).map(|index| self.terms.as_ref()[index as usize]);
        let (mut low, mut total_range, mut widest) = (0, 0, 0);
        for term in terms() {
            let (min, max) = ends(store.mask(term.id));
            low += if term.sign > 0 { min } else { -max };
            total_range += max - min;
            widest = widest.max(max - min);
        }
        // How far the sum may rise above its least value, and fall below its greatest.
        let rise = rest - low;
        let fall = total_range - rise;
        require(rise >= 0 && fall >= 0)?;
        if widest > rise.min(fall) {
            for term in terms() {
                let (min, max) = ends(store.mask(term.id));
                let (up, down) = if term.sign > 0 { (rise, fall) } else { (fall, rise) };
                let from_min = u64::MAX << (max - down).max(0);
                store.intersect(term.id, from_min & u64::MAX >> (63 - (min + up)).max(0));
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn propagate_pair(store: &mut Store, one: Term, other: Term, rest: i64) {
    let (one_mask, other_mask) = (store.mask(one.id), store.mask(other.id));
    // The difference or the sum of the two bits.
    let total = i64::from(one.sign) * rest;
    if one.sign != other.sign {
        store.intersect(one.id, shift(other_mask, total));
        store.intersect(other.id, shift(one_mask, -total));
    } else {
        store.intersect(one.id, shift(other_mask.reverse_bits(), total - 63));
        store.intersect(other.id, shift(one_mask.reverse_bits(), total - 63));
    }
}
