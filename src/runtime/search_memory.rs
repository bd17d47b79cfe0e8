//! The memory that one search reserves.

use crate::memory::{MemoryBudget, MemoryUse, OutOfMemory, Reservation};

/// A problem whose estimate exceeds this takes milliseconds or more to build.
const SLOW_BUILD_BYTES: usize = 2 << 20;

/// Upper estimates of a search's memory, in bytes. They are made before the problem is built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryEstimate {
    /// The request and the built problem, including what building it needs temporarily.
    pub problem: usize,
    /// The state of one task, including any table that its results depend on.
    pub task: usize,
    /// The steps and solutions that wait for the reader.
    pub output: usize,
}

impl MemoryEstimate {
    pub fn total(self, tasks: usize) -> usize {
        self.problem + tasks * self.task + self.output
    }

    /// Whether building the problem would hold a worker for much longer than a slice.
    pub fn is_slow_to_build(self) -> bool {
        self.problem > SLOW_BUILD_BYTES
    }
}

/// A search's reservation, which follows the number of its tasks.
pub struct SearchMemory {
    estimate: MemoryEstimate,
    tasks: usize,
    reservation: Reservation,
}

impl SearchMemory {
    /// Reserves enough for the search to finish on one thread.
    pub fn reserve(budget: &MemoryBudget, estimate: MemoryEstimate) -> Result<Self, OutOfMemory> {
        let reservation = budget.reserve(MemoryUse::Search, estimate.total(1))?;
        Ok(Self { estimate, tasks: 1, reservation })
    }

    pub(super) fn estimate(&self) -> MemoryEstimate {
        self.estimate
    }

    /// Returns whether there is free memory for this many tasks. More tasks only add speed.
    pub(super) fn try_hold(&mut self, tasks: usize) -> bool {
        if tasks > self.tasks && self.reservation.try_resize(self.estimate.total(tasks)) {
            self.tasks = tasks;
        }
        tasks <= self.tasks
    }

    /// Releases the memory of all but `tasks` tasks. One is always kept.
    pub(super) fn release_beyond(&mut self, tasks: usize) {
        if (1..self.tasks).contains(&tasks) {
            self.tasks = tasks;
            self.reservation.set(self.estimate.total(tasks));
        }
    }

    /// Keeps only the memory of the output, which the reader may not have read yet.
    pub(super) fn into_output(mut self) -> Reservation {
        self.reservation.set(self.estimate.output);
        self.reservation
    }
}
