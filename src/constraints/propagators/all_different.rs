//! All-different by value elimination: a fixed variable's value is removed from the others.
//!
//! Among a few small variables this needs no propagator, because each pair becomes an exclusion.
//! If there are no values to spare, [`permutation`](super::permutation) adds the hidden singles.

use super::{Progress, Propagator, RUN_TICKS, permutation};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::exclusions::MAX_DIFFERENT_VARIABLES;
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, bits, require};

/// The most memory that the two exclusions of a pair take.
const PAIR_WORDS: usize = 12;

struct AllDifferent {
    variables: Vec<Var>,
    /// A bitset of the variables whose value has not been removed from the others.
    pending: usize,
    /// The variables that cannot have holes, so their bounds must skip the values that are taken.
    intervals: Vec<Var>,
}

pub fn post(builder: &mut Builder, variables: Vec<Var>) -> Pruning {
    let store = &mut builder.store;
    let low = variables.iter().map(|&var| store.min(var)).min().unwrap_or(0);
    let high = variables.iter().map(|&var| store.max(var)).max().unwrap_or(0);
    require(variables.len() as u64 <= high.abs_diff(low) + 1)?;

    let mut open = variables.clone();
    let constants: Vec<_> = open.extract_if(.., |var| var.id == 0).collect();
    let pairs = open.len() * open.len().saturating_sub(1) / 2;
    let is_paired = variables.len() <= MAX_DIFFERENT_VARIABLES
        && open.iter().all(|var| var.is_small())
        && builder.accepts_exclusions()
        && builder.try_reserve(PAIR_WORDS * pairs);
    if !is_paired {
        permutation::post(builder, &variables)?;
        post_elimination(builder, variables);
        return Ok(());
    }
    for (index, constant) in constants.iter().enumerate() {
        require(!constants[..index].contains(constant))?;
        open.iter().try_for_each(|&var| builder.store.remove(var, constant.offset))?;
    }
    builder.exclude(&open)?;
    permutation::post(builder, &open)
}

/// Posts only the propagator, which suits variables of any number and width.
pub fn post_elimination(builder: &mut Builder, variables: Vec<Var>) {
    let store = &mut builder.store;
    let intervals: Vec<_> =
        variables.iter().copied().filter(|&var| store.is_interval(var)).collect();
    let event = if intervals.is_empty() { Event::Fixed } else { Event::Bounds };
    let pending = store.add_full_bitset(variables.len());
    let propagator = AllDifferent { variables: variables.clone(), pending, intervals };
    builder.post(propagator, Cost::Cheap, on(event, &variables));
}

impl Propagator for AllDifferent {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let deadline = store.ticks + RUN_TICKS;
        for word in 0..self.variables.len().div_ceil(64) {
            for bit in bits(store.word(self.pending + word)) {
                let index = 64 * word + bit as usize;
                let Some(value) = store.value(self.variables[index]) else { continue };
                store.set_word(self.pending + word, store.word(self.pending + word) & !(1 << bit));
                self.remove_from_others(store, index, value)?;
                if store.ticks > deadline {
                    return Ok(Progress::Unfinished);
                }
            }
        }
        if !self.intervals.is_empty() {
            self.skip_taken_values(store)?;
        }
        Ok(Progress::Partial)
    }
}

impl AllDifferent {
    fn remove_from_others(&self, store: &mut Store, index: usize, value: i64) -> Pruning {
        store.ticks += 4 * self.variables.len() as u64;
        for word in 0..self.variables.len().div_ceil(64) {
            // An earlier variable has already removed its value from this one, unless that is an interval.
            let others =
                if self.intervals.is_empty() { store.word(self.pending + word) } else { u64::MAX };
            for other in
                bits(others).map(|bit| 64 * word + bit as usize).filter(|&other| other != index)
            {
                if let Some(&var) = self.variables.get(other) {
                    store.remove(var, value)?;
                }
            }
        }
        Ok(())
    }

    fn skip_taken_values(&self, store: &mut Store) -> Pruning {
        let mut taken: Vec<_> = self.variables.iter().filter_map(|&var| store.value(var)).collect();
        taken.sort_unstable();
        taken.dedup();
        let runs: Vec<_> = taken.chunk_by(|&low, &high| low + 1 == high).collect();
        let run_of = |value: i64| {
            let run = runs.get(runs.partition_point(|run| run[run.len() - 1] < value))?;
            (run[0] <= value).then(|| (run[0], run[run.len() - 1]))
        };
        store.ticks += 40 * self.variables.len() as u64;
        for &var in &self.intervals {
            let (min, max) = store.bounds(var);
            if min < max {
                let min = run_of(min).map_or(min, |run| run.1 + 1);
                store.set_bounds(var, min, run_of(max).map_or(max, |run| run.0 - 1))?;
            }
        }
        Ok(())
    }
}
