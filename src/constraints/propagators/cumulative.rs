//! A cumulative resource, by time-tabling.
//!
//! A task certainly runs from its latest start to its earliest end. These compulsory parts add up
//! to a profile, and no task may overlap a segment of it that leaves too little capacity.

use super::{Progress, Propagator};
use crate::constraints::Task;
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var};

struct Cumulative {
    tasks: Vec<Task<Var>>,
    capacity: Var,
}

/// The least that a task needs.
struct Demand {
    earliest_start: i128,
    latest_start: i128,
    duration: i128,
    usage: i128,
}

struct Segment {
    start: i128,
    end: i128,
    load: i128,
}

pub fn post(builder: &mut Builder, tasks: Vec<Task<Var>>, capacity: Var) -> Pruning {
    let amounts = tasks.iter().flat_map(|task| [task.duration, task.usage]).chain([capacity]);
    amounts.clone().try_for_each(|var| builder.store.set_min(var, 0))?;
    let variables = amounts.chain(tasks.iter().map(|task| task.start));
    let events: Vec<_> = variables.map(|var| (var, Event::Bounds)).collect();
    builder.post(Cumulative { tasks, capacity }, Cost::Expensive, events);
    Ok(())
}

impl Demand {
    fn of(store: &Store, task: &Task<Var>) -> Self {
        let (earliest, latest) = store.bounds(task.start);
        Self {
            earliest_start: earliest.into(),
            latest_start: latest.into(),
            duration: store.min(task.duration).into(),
            usage: store.min(task.usage).into(),
        }
    }

    fn earliest_end(&self) -> i128 {
        self.earliest_start + self.duration
    }

    /// The first and the last start at which the task overlaps none of the `full` segments.
    fn feasible_starts(&self, profile: &[Segment], capacity: i128) -> (i128, i128) {
        let is_full = |segment: &&Segment| {
            let is_own = self.latest_start <= segment.start && segment.end <= self.earliest_end();
            !is_own && segment.load + self.usage > capacity
        };
        let (mut first, mut last) = (self.earliest_start, self.latest_start);
        for segment in &profile[profile.partition_point(|segment| segment.end <= first)..] {
            if segment.start >= first + self.duration {
                break;
            }
            first = if is_full(&segment) { segment.end } else { first };
        }
        let reached = profile.partition_point(|segment| segment.start < last + self.duration);
        for segment in profile[..reached].iter().rev() {
            if segment.end <= last {
                break;
            }
            last = if is_full(&segment) { last.min(segment.start - self.duration) } else { last };
        }
        (first, last)
    }
}

fn profile(demands: &[Demand]) -> Vec<Segment> {
    let mut changes: Vec<(i128, i128)> = (demands.iter())
        .filter(|demand| demand.latest_start < demand.earliest_end())
        .flat_map(|demand| {
            [(demand.latest_start, demand.usage), (demand.earliest_end(), -demand.usage)]
        })
        .collect();
    changes.sort_unstable();
    let mut load = 0;
    let segment = |pair: &[(i128, i128)]| {
        load += pair[0].1;
        (pair[0].0 < pair[1].0).then_some(Segment { start: pair[0].0, end: pair[1].0, load })
    };
    changes.windows(2).filter_map(segment).collect()
}

impl Propagator for Cumulative {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let demands: Vec<_> = self.tasks.iter().map(|task| Demand::of(store, task)).collect();
        let profile = profile(&demands);
        store.ticks += (demands.len() * (40 + profile.len() / 4)) as u64;
        let peak = profile.iter().map(|segment| segment.load).max().unwrap_or(0);
        store.clamp(self.capacity, peak, i128::MAX)?;
        let capacity = store.max(self.capacity);
        for (task, demand) in self.tasks.iter().zip(&demands) {
            if demand.usage > capacity.into() {
                store.set_max(task.duration, 0)?;
            } else if demand.duration > 0 {
                store.set_max(task.usage, capacity)?;
                if demand.earliest_start < demand.latest_start {
                    let (first, last) = demand.feasible_starts(&profile, capacity.into());
                    store.clamp(task.start, first, last)?;
                }
            }
        }
        Ok(Progress::Partial)
    }
}
