//! A least-recently-used (LRU) cache of dictionary indexes, bounded by their size in bytes.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::request::{ContentsKey, IndexKind};
use crate::words::Index;

/// A lookup is a linear scan, so the number of indexes is bounded too.
const MAX_INDEXES: usize = 1_024;

pub struct IndexCache {
    /// The most recently used is first.
    indexes: VecDeque<(ContentsKey, IndexKind, Arc<dyn Index>)>,
    max_bytes: usize,
}

impl IndexCache {
    pub fn new(max_bytes: usize) -> Self {
        Self { indexes: VecDeque::new(), max_bytes }
    }

    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    pub fn get(&mut self, contents: &ContentsKey, kind: IndexKind) -> Option<Arc<dyn Index>> {
        let position =
            self.indexes.iter().position(|entry| entry.0 == *contents && entry.1 == kind)?;
        let entry = self.indexes.remove(position)?;
        Some(self.indexes.push_front_mut(entry).2.clone())
    }

    /// The newest index is kept even if it alone exceeds the bound. Otherwise every call would
    /// rebuild it.
    pub fn insert(&mut self, contents: ContentsKey, kind: IndexKind, index: Arc<dyn Index>) {
        self.indexes.push_front((contents, kind, index));
        let mut bytes = 0;
        let fitting = self.indexes.iter().take_while(|(_, _, index)| {
            bytes += index.bytes();
            bytes <= self.max_bytes
        });
        let fitting = fitting.count();
        self.indexes.truncate(fitting.clamp(1, MAX_INDEXES));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::words::Entries;

    #[test]
    fn the_least_recently_used_index_is_evicted_first() {
        let problem = crate::testing::message(
            "Problem",
            json!({"word_hunt": {"word_list": {"dictionary": "any"}}}),
        );
        let kind = crate::request::index_request(&problem).unwrap().kind;
        let index = || kind.build(&Entries::from_iter([("word", 50)]));
        let mut cache = IndexCache::new(2 * index().bytes());
        cache.insert([1; 32], kind, index());
        cache.insert([2; 32], kind, index());
        assert!(cache.get(&[1; 32], kind).is_some());
        cache.insert([3; 32], kind, index());
        assert_eq!([1, 2, 3].map(|key| cache.get(&[key; 32], kind).is_some()), [true, false, true]);

        let mut tiny = IndexCache::new(0);
        tiny.insert([1; 32], kind, index());
        assert!(tiny.get(&[1; 32], kind).is_some());
    }
}
