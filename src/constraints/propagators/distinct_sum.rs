//! A sum of variables that are all different, such as a killer cage or a run of Kakuro.
//!
//! The sets of values with the right size and sum are listed as masks. A value that is in none of
//! the remaining sets is removed. One that is in all of them must be placed: it is a hidden single
//! if only one variable can take it, and it is removed from each outside variable that differs from
//! all those that can.

use arrayvec::ArrayVec;

use super::linear::NormalLinear;
use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::exclusions::Exclusions;
use crate::constraints::store::{Conflict, Event, Store, Var, bits, is_single, require, shift};

/// Each run scans every set. With more sets than this, bounds reasoning is the better bargain.
const MAX_SETS: usize = 40;

/// The limit on the work of finding the sets.
const MAX_PARTIAL_SETS: usize = 2_000;

const MAX_TERMS: usize = 16;

/// These keep the set-up and each run short, even if a term differs from very many variables.
const MAX_EXCLUSION_WORDS: usize = 32;
const MAX_OUTSIDE_VARIABLES: usize = 128;

struct DistinctSum {
    ids: ArrayVec<u32, MAX_TERMS>,
    sets: Vec<u64>,
    /// Each outside variable that differs from several terms, with a bit for each of those.
    outside: Vec<(u32, u32)>,
}

pub fn try_post(builder: &mut Builder, equation: &NormalLinear<Var>) -> bool {
    let terms = &equation.terms;
    let (sign, offset) = (terms[0].0, terms[0].1.offset);
    if terms.len() > MAX_TERMS || terms.iter().any(|term| (term.0, term.1.offset) != (sign, offset))
    {
        return false;
    }
    let ids: ArrayVec<u32, MAX_TERMS> = terms.iter().map(|term| term.1.id).collect();
    let exclusions = builder.exclusions.as_ref().filter(|all| are_different(all, &ids));
    let Some(exclusions) = exclusions else { return false };
    let outside = common_neighbours(exclusions, &ids);
    let values = ids.iter().fold(0, |all, &id| all | builder.store.mask(id));
    let target = sign * equation.constant - i128::from(offset) * ids.len() as i128;
    let Some(sets) = sets_with_sum(values, ids.len() as u32, target) else { return false };
    if !builder.try_reserve(sets.len() + outside.len()) {
        return false;
    }
    let events = terms.iter().map(|term| (term.1, Event::Domain));
    builder.post(DistinctSum { ids, sets, outside }, Cost::Cheap, events);
    true
}

fn are_different(exclusions: &Exclusions, ids: &[u32]) -> bool {
    let differs_from_earlier = |(index, &id): (usize, &u32)| {
        let differs = |other: &u32| exclusions.differing_in_bit(id, other / 64) >> (other % 64) & 1;
        exclusions.words(id).len() <= MAX_EXCLUSION_WORDS
            && ids[..index].iter().all(|other| differs(other) == 1)
    };
    ids.iter().enumerate().all(differs_from_earlier)
}

/// Each other variable that differs from several of `ids`, with a bit for each of those.
fn common_neighbours(exclusions: &Exclusions, ids: &[u32]) -> Vec<(u32, u32)> {
    let mut words: ArrayVec<u32, { MAX_TERMS * MAX_EXCLUSION_WORDS }> =
        ids.iter().flat_map(|&id| exclusions.words(id)).collect();
    words.sort_unstable();
    let mut neighbours = ArrayVec::<_, MAX_OUTSIDE_VARIABLES>::new();
    for word in words.chunk_by(u32::eq).map(|same| same[0]) {
        let masks: ArrayVec<u64, MAX_TERMS> =
            ids.iter().map(|&id| exclusions.differing_in_bit(id, word)).collect();
        let (_, twice) =
            masks.iter().fold((0, 0), |(once, twice), mask| (once | mask, twice | once & mask));
        let terms =
            |bit| masks.iter().rfold(0, |terms, mask| terms << 1 | (mask >> bit) as u32 & 1);
        let found = bits(twice).map(|bit| (64 * word + bit, terms(bit)));
        let outside = found.filter(|(id, _)| !ids.contains(id));
        neighbours.extend(outside.take(neighbours.remaining_capacity()));
    }
    neighbours.to_vec()
}

/// The subsets of `values` with `size` bits whose numbers add up to `target`, unless there are many.
fn sets_with_sum(values: u64, size: u32, target: i128) -> Option<Vec<u64>> {
    let mut search = SetSearch { sets: ArrayVec::new(), steps_left: MAX_PARTIAL_SETS };
    search.extend(0, values, size, i64::try_from(target).ok()?)?;
    Some(search.sets.to_vec())
}

struct SetSearch {
    sets: ArrayVec<u64, MAX_SETS>,
    steps_left: usize,
}

impl SetSearch {
    /// Adds to `chosen`, in every way, `missing` of the `rest` that add up to `target`.
    fn extend(&mut self, chosen: u64, rest: u64, missing: u32, target: i64) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        if missing == 1 {
            let last = rest & shift(1, target);
            return if last == 0 { Some(()) } else { self.sets.try_push(chosen | last).ok() };
        }
        // The other terms are different, greater than the next one, and at most the greatest.
        let (others, greatest) = (i64::from(missing - 1), i64::from((rest | 1).ilog2()));
        let steps = others * (others + 1) / 2;
        for bit in bits(rest).map(i64::from).take_while(|bit| (others + 1) * bit + steps <= target)
        {
            if bit + others * (greatest + 1) - steps >= target {
                self.extend(chosen | 1 << bit, rest & !1 << bit, missing - 1, target - bit)?;
            }
        }
        Some(())
    }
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
