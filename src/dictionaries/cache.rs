//! Keeps the indexes that were used last, up to a bound in bytes.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::request::{ContentsKey, IndexKind};
use crate::words::Index;

/// So that very many tiny indexes do not make the search for one slow.
const MAX_INDEXES: usize = 1_024;

pub struct Cache {
    /// The last used first.
    indexes: VecDeque<(ContentsKey, IndexKind, Arc<dyn Index>)>,
    max_bytes: usize,
}

impl Cache {
    pub fn new(max_bytes: usize) -> Self {
        Self { indexes: VecDeque::new(), max_bytes }
    }

    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    pub fn get(&mut self, contents: &ContentsKey, kind: IndexKind) -> Option<Arc<dyn Index>> {
        let place = self.indexes.iter().position(|kept| kept.0 == *contents && kept.1 == kind)?;
        let kept = self.indexes.remove(place)?;
        Some(self.indexes.push_front_mut(kept).2.clone())
    }

    /// The newest index is kept even if it alone passes the bound, or every call would rebuild it.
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
    fn the_index_that_was_used_longest_ago_goes_first() {
        let problem = crate::testing::message(
            "Problem",
            json!({"word_hunt": {"word_list": {"dictionary": "any"}}}),
        );
        let kind = crate::request::index_request(&problem).unwrap().kind;
        let index = || kind.build(&Entries::from_iter([("word", 50)]));
        let mut cache = Cache::new(2 * index().bytes());
        cache.insert([1; 32], kind, index());
        cache.insert([2; 32], kind, index());
        assert!(cache.get(&[1; 32], kind).is_some());
        cache.insert([3; 32], kind, index());
        assert_eq!([1, 2, 3].map(|key| cache.get(&[key; 32], kind).is_some()), [true, false, true]);

        let mut tiny = Cache::new(0);
        tiny.insert([1; 32], kind, index());
        assert!(tiny.get(&[1; 32], kind).is_some());
    }
}
