//! The memory that a batch reserves, which decides how many of its problems are open at once.

use super::MemoryEstimate;
use crate::memory::{MemoryBudget, MemoryUse, OutOfMemory, Reservation};

/// The most problems that may be paused unfinished.
const MAX_PAUSED: usize = 12;

/// A decoded problem and its answer, apart from any solutions.
const ENTRY_BYTES: usize = 1 << 10;

/// The decoded solutions of a full reply, and those that one problem can give.
const REPLY_BYTES: usize = 24 << 20;
const SOLUTION_BYTES: usize = 4 << 10;

pub struct BatchMemory {
    pub threads: usize,
    /// No further problem starts while this many are paused.
    pub max_paused: usize,
    /// For each problem.
    pub is_slow_to_build: Vec<bool>,
    /// The budget that the tables of counts grow into.
    pub budget: MemoryBudget,
    _reservation: Reservation,
}

impl BatchMemory {
    /// Requires the memory to run the largest problem alone. Free memory beyond that lets more
    /// problems be open at once, which changes no answer.
    pub fn reserve(
        budget: &MemoryBudget,
        estimates: impl Iterator<Item = MemoryEstimate>,
        threads: usize,
    ) -> Result<Self, OutOfMemory> {
        let (mut largest, mut solutions, mut is_slow_to_build) = (0, 0, Vec::new());
        for estimate in estimates {
            largest = largest.max(estimate.problem + estimate.task);
            solutions += if estimate.output > 0 { REPLY_BYTES } else { SOLUTION_BYTES };
            is_slow_to_build.push(estimate.is_slow_to_build());
        }
        let count = is_slow_to_build.len();
        let bytes = |open: usize| count * ENTRY_BYTES + solutions.min(REPLY_BYTES) + open * largest;
        let mut reservation = budget.reserve(MemoryUse::Search, bytes(1))?;

        // Each thread can have one problem open when the last free place to pause is taken.
        let wanted = count.min(threads + MAX_PAUSED - 1);
        let open =
            (2..=wanted).rev().find(|&open| reservation.try_resize(bytes(open))).unwrap_or(1);
        let threads = threads.min(open);
        let max_paused = if open >= wanted { MAX_PAUSED } else { open - threads + 1 };
        let budget = budget.clone();
        Ok(Self { threads, max_paused, is_slow_to_build, budget, _reservation: reservation })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_problems_are_open_when_memory_is_short() {
        let limits = |mebibytes: usize| {
            let estimates = [MemoryEstimate { problem: 0, task: 10 << 20, output: 0 }; 50];
            let budget = MemoryBudget::new(mebibytes << 20);
            let memory = BatchMemory::reserve(&budget, estimates.into_iter(), 2).ok()?;
            Some((memory.threads, memory.max_paused))
        };
        assert_eq!(
            [10, 11, 51, 999].map(limits),
            [None, Some((1, 1)), Some((2, 4)), Some((2, 12))]
        );
    }
}
