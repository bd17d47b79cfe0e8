//! A sum of variables that are all different, such as a killer cage or a run of Kakuro.
//!
//! The sets of values with the right size and sum are listed as masks. A value that is in none of
//! the remaining sets is removed. One that is in all of them must be placed: it is a hidden single
//! if only one variable can take it, and it is removed from each outside variable that differs from
//! all those that can.

use super::linear::NormalLinear;
use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{Conflict, Event, Store, Var, bits, is_single, require};

/// Each run scans every set. With more sets than this, bounds reasoning is the better bargain.
const MAX_SETS: usize = 40;

/// The limits on the work of finding the sets, and of checking that the variables differ.
const MAX_PARTIAL_SETS: usize = 2_000;
const MAX_EXCLUSIONS: usize = 128;
const MAX_TERMS: usize = 16;

struct DistinctSum {
    ids: Vec<u32>,
    sets: Vec<u64>,
    /// Each outside variable that differs from several terms, with a bit for each of those.
    outside: Vec<(u32, u32)>,
}

pub fn try_post(builder: &mut Builder, equation: &NormalLinear<Var>) -> bool {
    let terms = &equation.terms;
    let (sign, offset) = (terms[0].0, terms[0].1.offset);
    let is_alike = |&(coefficient, var): &(i128, Var)| {
        (coefficient, var.offset) == (sign, offset)
            && builder.exclusion_count(var) <= MAX_EXCLUSIONS
    };
    if terms.len() > MAX_TERMS || !terms.iter().all(is_alike) {
        return false;
    }
    let ids: Vec<u32> = terms.iter().map(|term| term.1.id).collect();
    let differs_from_all = |term: &(_, Var)| {
        builder.different_from(term.1).filter(|other| ids.contains(other)).count() + 1 == ids.len()
    };
    if !terms.iter().all(differs_from_all) {
        return false;
    }
    let values = ids.iter().fold(0, |all, &id| all | builder.store.mask(id));
    let target = sign * equation.constant - i128::from(offset) * ids.len() as i128;
    let Some(sets) = sets_with_sum(values, ids.len() as u32, target) else { return false };

    let mut neighbours: Vec<(u32, u32)> = (terms.iter().enumerate())
        .flat_map(|(index, term)| builder.different_from(term.1).map(move |id| (id, 1 << index)))
        .collect();
    neighbours.sort_unstable_by_key(|neighbour| neighbour.0);
    let outside: Vec<(u32, u32)> = (neighbours.chunk_by(|one, other| one.0 == other.0))
        .filter(|same| same.len() > 1 && !ids.contains(&same[0].0))
        .map(|same| (same[0].0, same.iter().map(|neighbour| neighbour.1).sum()))
        .collect();
    if !builder.try_reserve(sets.len() + outside.len()) {
        return false;
    }
    let events = terms.iter().map(|term| (term.1, Event::Domain));
    builder.post(DistinctSum { ids, sets, outside }, Cost::Cheap, events);
    true
}

/// The subsets of `values` with `size` bits whose numbers add up to `target`, unless there are many.
fn sets_with_sum(values: u64, size: u32, target: i128) -> Option<Vec<u64>> {
    let (mut sets, mut stack) =
        (Vec::new(), vec![(0u64, values, size, i64::try_from(target).ok()?)]);
    for _ in 0..MAX_PARTIAL_SETS {
        let Some((chosen, rest, missing, target)) = stack.pop() else {
            return (sets.len() <= MAX_SETS).then_some(sets);
        };
        if missing == 1 {
            sets.extend(
                (0..64)
                    .contains(&target)
                    .then(|| rest & 1 << target)
                    .filter(|&bit| bit != 0)
                    .map(|bit| chosen | bit),
            );
            continue;
        }
        let (missing_terms, greatest) = (i64::from(missing), i64::from((rest | 1).ilog2()));
        for bit in bits(rest).take_while(|&bit| missing_terms * i64::from(bit) <= target) {
            if i64::from(bit) + (missing_terms - 1) * greatest >= target {
                stack.push((
                    chosen | 1 << bit,
                    rest & !1 << bit,
                    missing - 1,
                    target - i64::from(bit),
                ));
            }
        }
    }
    None
}

impl Propagator for DistinctSum {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let (mut once, mut twice, mut fixed) = (0, 0, 0);
        for &id in &self.ids {
            let mask = store.mask(id);
            twice |= once & mask;
            once |= mask;
            fixed |= if is_single(mask) { mask } else { 0 };
        }
        let (mut possible, mut required) = (0, u64::MAX);
        for &set in &self.sets {
            if set & !once == 0 && fixed & !set == 0 {
                let is_open =
                    self.ids.iter().fold(true, |all, &id| all & (store.mask(id) & set != 0));
                possible |= if is_open { set } else { 0 };
                required &= if is_open { set } else { u64::MAX };
            }
        }
        store.ticks += 5 * self.sets.len() as u64;
        require(possible != 0)?;

        let hidden = required & !twice & !fixed;
        if once & !possible != 0 || hidden != 0 {
            for &id in &self.ids {
                let own = store.mask(id) & hidden;
                require(is_single(own))?;
                store.intersect(id, if own == 0 { possible } else { own });
            }
            return Ok(Progress::Partial);
        }
        for bit in bits(required & !fixed) {
            let holds = |(index, &id): (usize, &u32)| (store.mask(id) >> bit & 1) << index;
            let holders = self.ids.iter().enumerate().map(holds).sum::<u64>() as u32;
            store.ticks += 2 * self.outside.len() as u64;
            for &(id, differs_from) in &self.outside {
                store.intersect(id, !(u64::from(holders & !differs_from == 0) << bit));
            }
        }
        Ok(Progress::Fixpoint)
    }
}
