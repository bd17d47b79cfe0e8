//! The time and the memory that one frontier count may use.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::memory::{MemoryBudget, MemoryUse, Reservation};
use crate::search::coroutine::Meter;

/// A task's own reservation covers this much, since it has room for a kernel's buffers.
const TASK_BYTES: usize = 96 << 10;

/// Allocating or freeing a larger table would take many slices.
const MAX_BYTES: usize = 256 << 20;

/// A count takes at most one part in this many of the free memory, so that other work is admitted.
const FREE_MEMORY_PARTS: usize = 4;

/// A tree search is assumed to need a tick for this many paths. That is far less than it needs in
/// the same order, because its own order and its pruning can be far better.
const PATHS_PER_TICK: u64 = 16;

#[derive(Clone)]
pub(super) struct Limits {
    pub ticks: u64,
    /// Further ticks, which are granted as the count proves that subproblems repeat.
    pub extra_ticks: u64,
    /// The bytes that need no reservation.
    pub own_bytes: usize,
    pub memory: Option<MemoryBudget>,
}

impl Limits {
    pub fn new(ticks: u64, extra_ticks: u64, memory: Option<MemoryBudget>) -> Self {
        Self { ticks, extra_ticks, own_bytes: TASK_BYTES, memory }
    }
}

/// What a count has done so far. Only the count writes it, and its owner reads it between slices.
#[derive(Default)]
pub(super) struct Usage {
    ticks: AtomicU64,
    states: AtomicU64,
    /// The nodes that a tree search in the same order would have visited.
    paths: AtomicU64,
}

impl Usage {
    pub fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }

    pub fn states(&self) -> u64 {
        self.states.load(Relaxed)
    }

    /// A low estimate of the ticks that a tree search would need to get as far.
    pub fn saved_ticks(&self) -> u64 {
        self.paths.load(Relaxed) / PATHS_PER_TICK
    }
}

/// A method that returns `None` has reached a limit, and the count must then give up.
pub struct Workspace {
    meter: Meter,
    limits: Limits,
    usage: Arc<Usage>,
    bytes: usize,
    reservation: Option<Reservation>,
}

impl Workspace {
    pub(super) fn new(meter: Meter, limits: Limits, usage: Arc<Usage>) -> Self {
        Self { meter, limits, usage, bytes: 0, reservation: None }
    }

    /// Records work, and pauses if it has used up the slice.
    pub async fn spend(&self, ticks: usize) -> Option<()> {
        add(&self.usage.ticks, ticks as u64);
        let extra_ticks = self.limits.extra_ticks.min(self.usage.saved_ticks());
        if self.usage.ticks() > self.limits.ticks.saturating_add(extra_ticks) {
            return None;
        }
        self.meter.spend(ticks as u64).await;
        Some(())
    }

    /// Records that `states` were expanded, which `paths` partial solutions lead to.
    pub(super) fn record_states(&self, states: usize, paths: u64) {
        add(&self.usage.states, states as u64);
        add(&self.usage.paths, paths);
    }

    /// Reserves `bytes` more, until the count ends.
    pub fn reserve(&mut self, bytes: usize) -> Option<()> {
        let needed = (self.bytes + bytes).saturating_sub(self.limits.own_bytes);
        if needed > 0 {
            let memory = self.limits.memory.as_ref()?;
            let held = self.bytes.saturating_sub(self.limits.own_bytes);
            let reservation = match &mut self.reservation {
                Some(reservation) => reservation,
                empty => empty.insert(memory.reserve(MemoryUse::Search, 0).ok()?),
            };
            let share = memory.free().saturating_add(held) / FREE_MEMORY_PARTS;
            (needed <= share.min(MAX_BYTES) && reservation.try_resize(needed)).then_some(())?;
        }
        self.bytes += bytes;
        Some(())
    }

    /// Makes room for `additional` more items in `items`, and reserves the memory for that.
    pub fn grow<T>(&mut self, items: &mut Vec<T>, additional: usize) -> Option<()> {
        let needed = items.len() + additional;
        if needed > items.capacity() {
            let capacity = needed.max(items.capacity() + items.capacity() / 2);
            self.reserve((capacity - items.capacity()) * size_of::<T>())?;
            items.reserve_exact(capacity - items.len());
        }
        Some(())
    }
}

fn add(total: &AtomicU64, amount: u64) {
    total.store(total.load(Relaxed).saturating_add(amount), Relaxed);
}
