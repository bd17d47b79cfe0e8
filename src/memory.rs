//! The memory budget: one limit that searches, indexes and uploads all reserve from.
//!
//! Memory is accounted, not measured. Code that is about to allocate a lot first takes a
//! [`Reservation`] for an upper estimate, and drops it together with the memory. There are two
//! kinds of need:
//!
//! - Memory that a result depends on is reserved in full before the work starts, with
//!   [`MemoryBudget::reserve`]. Caches shrink to make room, and otherwise the work is refused.
//! - Memory that only makes work faster, such as another thread's state or a larger cache, is
//!   taken with [`Reservation::try_resize`]. It evicts nothing, and the work continues without it.

use std::sync::{Arc, Weak};

use bytesize::ByteSize;
use parking_lot::Mutex;

/// What memory is reserved for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryUse {
    /// A problem, its search state, its tables and its unsent results.
    Search,
    /// A dictionary's index, or its file while that is in memory.
    Index,
    Upload,
}

impl MemoryUse {
    pub const ALL: [Self; 3] = [Self::Search, Self::Index, Self::Upload];

    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Index => "index",
            Self::Upload => "upload",
        }
    }
}

/// A cache that gives memory back when other work needs it.
pub trait Evictable: Send + Sync {
    /// Drops the least valuable entry that is not in use. Returns false if there is none.
    fn evict_one(&self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OutOfMemory {
    /// The same reservation can succeed once other work has ended.
    #[error(
        "this needs about {} of memory, but only {} of the daemon's --max-memory is free: try \
         again later, or create a job",
        ByteSize(*needed as u64),
        ByteSize(*free as u64)
    )]
    Busy { needed: usize, free: usize },
    #[error(
        "this needs about {} of memory, but the daemon's --max-memory is {}",
        ByteSize(*needed as u64),
        ByteSize(*limit as u64)
    )]
    TooLarge { needed: usize, limit: usize },
}

/// A handle to a budget. Its clones share the same limit and reservations.
#[derive(Clone)]
pub struct MemoryBudget {
    ledger: Arc<Ledger>,
    may_overdraw: bool,
}

struct Ledger {
    limit: usize,
    /// Indexed by [`MemoryUse`].
    reserved: Mutex<[usize; MemoryUse::ALL.len()]>,
    caches: Mutex<Vec<Weak<dyn Evictable>>>,
}

/// Bytes that count against a budget until this is dropped.
pub struct Reservation {
    budget: MemoryBudget,
    purpose: MemoryUse,
    bytes: usize,
}

impl MemoryBudget {
    pub fn new(limit: usize) -> Self {
        let ledger = Ledger { limit, reserved: Mutex::default(), caches: Mutex::default() };
        Self { ledger: Arc::new(ledger), may_overdraw: false }
    }

    /// A handle whose reservations are never [`OutOfMemory::Busy`]. It is for short work that must
    /// not be refused because of load, and its user must bound how much of that runs at once.
    pub fn with_overdraft(&self) -> Self {
        Self { ledger: self.ledger.clone(), may_overdraw: true }
    }

    pub fn limit(&self) -> usize {
        self.ledger.limit
    }

    pub fn reserved(&self, purpose: MemoryUse) -> usize {
        self.ledger.reserved.lock()[purpose as usize]
    }

    /// The bytes that are not reserved.
    pub fn free(&self) -> usize {
        self.limit().saturating_sub(self.ledger.reserved.lock().iter().sum())
    }

    /// The cache must not hold its own lock while it reserves, since that may evict from it.
    pub fn add_cache(&self, cache: Weak<dyn Evictable>) {
        self.ledger.caches.lock().push(cache);
    }

    /// Evicts from the caches if that is needed to make room.
    pub fn reserve(&self, purpose: MemoryUse, bytes: usize) -> Result<Reservation, OutOfMemory> {
        let mut reservation = Reservation { budget: self.clone(), purpose, bytes: 0 };
        reservation.resize(bytes).map(|()| reservation)
    }

    /// Fails if `bytes` could not be reserved even from an idle daemon.
    pub fn check_possible(&self, bytes: usize) -> Result<(), OutOfMemory> {
        let limit = self.limit();
        if bytes > limit { Err(OutOfMemory::TooLarge { needed: bytes, limit }) } else { Ok(()) }
    }

    fn evict_one(&self) -> bool {
        let caches = self.ledger.caches.lock().clone();
        caches.iter().filter_map(Weak::upgrade).any(|cache| cache.evict_one())
    }
}

impl Reservation {
    /// Evicts from the caches if that is needed to make room. On an error, nothing changes.
    pub fn resize(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.budget.check_possible(bytes)?;
        while let Err(error) = self.resize_within_limit(bytes) {
            if self.budget.evict_one() {
                continue;
            }
            if !self.budget.may_overdraw {
                return Err(error);
            }
            self.set(bytes);
        }
        Ok(())
    }

    /// Takes only memory that is free, and returns whether there was enough.
    pub fn try_resize(&mut self, bytes: usize) -> bool {
        self.resize_within_limit(bytes).is_ok()
    }

    /// Replaces an estimate with the size of memory that is already allocated.
    pub fn set(&mut self, bytes: usize) {
        let reserved = &mut self.budget.ledger.reserved.lock()[self.purpose as usize];
        *reserved = *reserved - self.bytes + bytes;
        self.bytes = bytes;
    }

    fn resize_within_limit(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        let mut reserved = self.budget.ledger.reserved.lock();
        let free = self.budget.limit().saturating_sub(reserved.iter().sum());
        if bytes.saturating_sub(self.bytes) > free {
            return Err(OutOfMemory::Busy { needed: bytes - self.bytes, free });
        }
        let reserved = &mut reserved[self.purpose as usize];
        *reserved = *reserved - self.bytes + bytes;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.set(0);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    impl Evictable for Mutex<Vec<Reservation>> {
        fn evict_one(&self) -> bool {
            self.lock().pop().is_some()
        }
    }

    #[test]
    fn caches_shrink_only_as_far_as_a_required_reservation_needs() {
        let budget = MemoryBudget::new(100);
        let entries = (0..8).map(|_| budget.reserve(MemoryUse::Index, 10).unwrap());
        let cache: Arc<dyn Evictable> = Arc::new(Mutex::new(entries.collect::<Vec<_>>()));
        budget.add_cache(Arc::downgrade(&cache));

        let mut search = budget.reserve(MemoryUse::Search, 45).unwrap();
        assert_eq!(budget.reserved(MemoryUse::Index), 50);
        assert!(search.try_resize(50) && !search.try_resize(51));
        assert_eq!(search.resize(101), Err(OutOfMemory::TooLarge { needed: 101, limit: 100 }));
        assert_eq!(budget.reserved(MemoryUse::Index), 50);
    }

    #[test]
    fn an_overdraft_succeeds_and_counts_against_other_work() {
        let budget = MemoryBudget::new(100);
        let _search = budget.reserve(MemoryUse::Search, 90).unwrap();
        let overdraft = budget.with_overdraft().reserve(MemoryUse::Search, 30).unwrap();
        let error = budget.reserve(MemoryUse::Upload, 5).err();
        assert_eq!(error, Some(OutOfMemory::Busy { needed: 5, free: 0 }));
        drop(overdraft);
        assert!(budget.reserve(MemoryUse::Upload, 5).is_ok());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn a_resize_succeeds_exactly_if_the_total_stays_within_the_limit(
            resizes in prop::collection::vec((0..3usize, 0..120usize), 0..30),
        ) {
            let budget = MemoryBudget::new(100);
            let mut reservations = MemoryUse::ALL.map(|purpose| budget.reserve(purpose, 0).unwrap());
            let mut expected = [0; 3];
            for (which, bytes) in resizes {
                let fits = expected.iter().sum::<usize>() - expected[which] + bytes <= 100;
                prop_assert_eq!(reservations[which].resize(bytes).is_ok(), fits);
                if fits {
                    expected[which] = bytes;
                }
                prop_assert_eq!(MemoryUse::ALL.map(|purpose| budget.reserved(purpose)), expected);
            }
            drop(reservations);
            prop_assert_eq!(MemoryUse::ALL.map(|purpose| budget.reserved(purpose)), [0; 3]);
        }
    }
}
