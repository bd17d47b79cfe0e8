//! Reified membership of a constant set. It also serves every comparison with a constant.

use std::sync::Arc;

use super::{Progress, Propagator};
use crate::constraints::IntegerSet;
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var};

struct SmallMember {
    id: u32,
    members: u64,
    condition: Var,
}

struct WideMember {
    var: Var,
    set: Arc<IntegerSet>,
    condition: Var,
}

pub fn post(builder: &mut Builder, var: Var, set: Arc<IntegerSet>, condition: Var) -> Pruning {
    let events = [(var, Event::Domain), (condition, Event::Fixed)];
    if !var.is_small() {
        builder.post(WideMember { var, set, condition }, Cost::Cheap, events);
        return Ok(());
    }
    let mask = |(min, max): (i64, i64)| {
        u64::MAX << (min - var.offset) & u64::MAX >> (63 - (max - var.offset))
    };
    let members = set.overlapping(var.offset, var.offset + 63).map(mask).sum();
    let member = SmallMember { id: var.id, members, condition };
    if builder.store.is_fixed(condition) {
        return member.propagate(&mut builder.store).map(drop);
    }
    builder.post(member, Cost::Cheap, events);
    Ok(())
}

impl Propagator for SmallMember {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let mask = store.mask(self.id);
        match store.value(self.condition) {
            Some(0) => store.keep(self.id, !self.members)?,
            Some(_) => store.keep(self.id, self.members)?,
            None if mask & self.members == 0 => store.assign(self.condition, 0)?,
            None if mask & !self.members == 0 => store.assign(self.condition, 1)?,
            None => {}
        }
        Ok(Progress::Fixpoint)
    }
}

impl WideMember {
    /// Calls `visit` with the ranges of members, or of non-members, that lie within the bounds.
    fn for_each_range(
        &self,
        store: &mut Store,
        of_members: bool,
        mut visit: impl FnMut(&mut Store, i64, i64) -> Pruning,
    ) -> Pruning {
        let (mut next, max) = store.bounds(self.var);
        for (first, last) in self.set.overlapping(next, max) {
            store.ticks += 10;
            if of_members {
                visit(store, first, last)?;
            } else if next < first {
                visit(store, next, first - 1)?;
            }
            next = last + 1;
        }
        if of_members || next > max { Ok(()) } else { visit(store, next, max) }
    }

    fn has_any(&self, store: &mut Store, of_members: bool) -> bool {
        let is_empty = |store: &mut Store, first, last| match store.next(self.var, first) {
            Some(value) if value <= last => Err(Conflict),
            _ => Ok(()),
        };
        self.for_each_range(store, of_members, is_empty).is_err()
    }

    fn remove_range(&self, store: &mut Store, first: i64, last: i64) -> Pruning {
        let (min, max) = store.bounds(self.var);
        if first <= min {
            return store.set_min(self.var, last + 1);
        } else if last >= max {
            return store.set_max(self.var, first - 1);
        }
        while let Some(value) = store.next(self.var, first).filter(|&value| value <= last)
            && !store.is_interval(self.var)
        {
            store.remove(self.var, value)?;
        }
        Ok(())
    }
}

impl Propagator for WideMember {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        match store.value(self.condition) {
            Some(condition) => {
                let remove = |store: &mut Store, first, last| self.remove_range(store, first, last);
                self.for_each_range(store, condition == 0, remove)?;
            }
            None if !self.has_any(store, true) => store.assign(self.condition, 0)?,
            None if !self.has_any(store, false) => store.assign(self.condition, 1)?,
            None => {}
        }
        Ok(Progress::Partial)
    }
}
