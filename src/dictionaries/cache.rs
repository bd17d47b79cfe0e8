//! A least-recently-used (LRU) cache of dictionary indexes, bounded by their size in bytes.
//!
//! It differs from plain LRU in two ways. An index that a search holds is never evicted, because
//! that would free nothing. And a recently used index does not make way for a much smaller one, so
//! a stream of small indexes cannot force a large one to be rebuilt again and again.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::input::ReaderVersion;
use crate::memory::{Evictable, Reservation};
use crate::request::{ContentsKey, IndexKind};
use crate::words::DictionaryIndex;

/// A lookup is a linear scan, so the number of indexes is bounded too.
const MAX_INDEXES: usize = 1_024;

/// An index that was used within this time is not evicted for one this many times smaller.
const RECENT_USE: Duration = Duration::from_mins(5);
const SIZE_RATIO: usize = 4;

/// Everything that an index's contents depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct IndexKey {
    pub contents: ContentsKey,
    pub reader_version: ReaderVersion,
    pub kind: IndexKind,
}

pub struct IndexCache {
    /// The most recently used is first.
    entries: Mutex<VecDeque<CachedIndex>>,
    max_bytes: usize,
}

struct CachedIndex {
    key: IndexKey,
    index: Arc<dyn DictionaryIndex>,
    bytes: usize,
    last_used: Instant,
    /// The entry outlives every other holder of the index, so this covers them too.
    _memory: Reservation,
}

impl CachedIndex {
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.index) > 1
    }
}

impl IndexCache {
    pub fn new(max_bytes: usize) -> Self {
        Self { entries: Mutex::default(), max_bytes }
    }

    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    pub fn get(&self, key: IndexKey) -> Option<Arc<dyn DictionaryIndex>> {
        let mut entries = self.entries.lock();
        let position = entries.iter().position(|entry| entry.key == key)?;
        let entry = CachedIndex { last_used: Instant::now(), ..entries.remove(position)? };
        Some(entries.push_front_mut(entry).index.clone())
    }

    /// The new index is kept even if it alone exceeds the bound. Otherwise every call would rebuild
    /// it.
    pub fn insert(&self, key: IndexKey, index: &Arc<dyn DictionaryIndex>, mut memory: Reservation) {
        let (bytes, index, last_used) = (index.bytes(), index.clone(), Instant::now());
        memory.set(bytes);
        let mut entries = self.entries.lock();
        entries.push_front(CachedIndex { key, index, bytes, last_used, _memory: memory });

        let mut total: usize = entries.iter().map(|entry| entry.bytes).sum();
        for position in (0..entries.len()).rev() {
            let entry = &entries[position];
            let is_protected =
                entry.bytes > SIZE_RATIO * bytes && entry.last_used.elapsed() < RECENT_USE;
            let is_surplus =
                (total > self.max_bytes && !is_protected) || entries.len() > MAX_INDEXES;
            if is_surplus && !entry.is_in_use() {
                total -= entry.bytes;
                entries.remove(position);
            }
        }
    }
}

impl Evictable for IndexCache {
    fn evict_one(&self) -> bool {
        let mut entries = self.entries.lock();
        let idle = entries.iter().rposition(|entry| !entry.is_in_use());
        idle.and_then(|position| entries.remove(position)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::memory::{MemoryBudget, MemoryUse};
    use crate::words::Entries;

    fn key(number: u8) -> IndexKey {
        let problem = json!({"word_hunt": {"word_list": {"dictionary": "any"}}});
        let problem = crate::testing::message("Problem", problem);
        let kind = crate::request::index_request(&problem, None).unwrap().kind;
        IndexKey { contents: [number; 32], reader_version: ReaderVersion::CURRENT, kind }
    }

    fn index(words: usize) -> Arc<dyn DictionaryIndex> {
        let words: Vec<_> = (0..words).map(|number| format!("w{number}")).collect();
        key(0).kind.build(&words.iter().map(|word| (word.as_str(), 50)).collect::<Entries>())
    }

    fn insert(cache: &IndexCache, number: u8, words: usize) -> Arc<dyn DictionaryIndex> {
        let (index, budget) = (index(words), MemoryBudget::new(usize::MAX));
        cache.insert(key(number), &index, budget.reserve(MemoryUse::Index, 0).unwrap());
        index
    }

    fn cached(cache: &IndexCache) -> Vec<u8> {
        cache.entries.lock().iter().map(|entry| entry.key.contents[0]).collect()
    }

    #[test]
    fn the_least_recently_used_index_is_evicted_first() {
        let cache = IndexCache::new(2 * index(1).bytes());
        insert(&cache, 1, 1);
        insert(&cache, 2, 1);
        assert!(cache.get(key(1)).is_some());
        insert(&cache, 3, 1);
        assert_eq!(cached(&cache), [3, 1]);
    }

    #[test]
    fn an_index_in_use_is_never_evicted() {
        let cache = IndexCache::new(0);
        let in_use = insert(&cache, 1, 1);
        insert(&cache, 2, 1);
        assert_eq!([cache.evict_one(), cache.evict_one()], [true, false]);
        assert_eq!(cached(&cache), [1]);
        drop(in_use);
        assert!(cache.evict_one());
    }

    #[test]
    fn small_indexes_evict_each_other_and_not_a_large_one() {
        let cache = IndexCache::new(index(2_000).bytes());
        insert(&cache, 1, 2_000);
        (2..10).for_each(|number| drop(insert(&cache, number, 1)));
        assert_eq!(cached(&cache), [9, 1]);
        insert(&cache, 10, 1_000);
        assert_eq!(cached(&cache), [10, 9]);
    }
}
