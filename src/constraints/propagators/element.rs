//! `array[index] = result`, for an array of constants or of variables.

use super::{Progress, Propagator, binary};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var};

/// A wide result loses the values between its bounds only if the test takes fewer steps than this.
const MAX_HOLE_TESTS: u64 = 4_096;

struct Element {
    /// A view whose values count from 0.
    index: Var,
    array: Vec<Var>,
    result: Var,
}

pub fn post(builder: &mut Builder, index: Var, array: Vec<Var>, result: Var) -> Pruning {
    builder.store.set_bounds(index, 1, array.len() as i64)?;
    let index = index.plus(-1);
    let holds = |index: i64, result: i64| array[index as usize].offset == result;
    if array.iter().all(|var| var.id == 0) && binary::try_post(builder, [index, result], holds) {
        return Ok(());
    }
    let events = on(Event::Domain, &array).chain([(index, Event::Domain), (result, Event::Domain)]);
    builder.post(Element { index, array: array.clone(), result }, Cost::Cheap, events);
    Ok(())
}

impl Propagator for Element {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let Self { index, ref array, result } = *self;
        store.retain(index, |store, position| {
            store.may_intersect(array[position as usize], result)
        })?;
        if let Some(position) = store.value(index) {
            store.intersect_with(array[position as usize], result)?;
            store.intersect_with(result, array[position as usize])?;
            return Ok(Progress::Partial);
        }
        let choices = store.size(index);
        store.ticks += 10 * choices;
        let candidates = store.values(index).map(|position| array[position as usize]);
        if result.is_small() {
            let values = candidates.fold(0, |all, var| all | store.window(var, result.offset));
            return store.keep(result.id, values).map(|()| Progress::Partial);
        }
        let (min, max) = candidates.fold((i64::MAX, i64::MIN), |(min, max), var| {
            (min.min(store.min(var)), max.max(store.max(var)))
        });
        store.set_bounds(result, min, max)?;
        if store.size(result).saturating_mul(choices) <= MAX_HOLE_TESTS
            && !store.is_interval(result)
        {
            store.ticks += 2 * store.size(result) * choices;
            store.retain(result, |store, value| {
                store.values(index).any(|position| store.contains(array[position as usize], value))
            })?;
        }
        Ok(Progress::Partial)
    }
}
