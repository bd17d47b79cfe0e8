//! Remembers what was found out about positions, which many orders of moves lead to.
//!
//! The table starts empty and doubles as it fills, so a small search pays for little of it. At
//! its bound, a new entry pushes out the one in its bucket that took the least depth to find.

use super::score::Window;
use super::{MoveCode, Score};

const MIN_BUCKETS: usize = 1 << 4;

/// 32 MiB.
const MAX_BUCKETS: usize = 1 << 19;

/// As many entries as fill a cache line.
const BUCKET_ENTRIES: usize = 4;

/// The score lies from `lower` to `upper`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub key: u64,
    pub lower: Score,
    pub upper: Score,
    /// The move that proved `lower`.
    pub best: MoveCode,
    /// 0 in an entry that is free.
    pub depth: i16,
}

impl Entry {
    /// A bound that lies outside the window, and so makes a search needless.
    pub fn answer(&self, window: Window) -> Option<Score> {
        let too_good = (self.lower >= window.beta).then_some(self.lower);
        too_good.or((self.upper <= window.alpha).then_some(self.upper))
    }

    fn learn(&mut self, news: Self) {
        if news.lower > self.lower {
            (self.lower, self.best) = (news.lower, news.best);
        }
        self.upper = self.upper.min(news.upper);
        self.depth = self.depth.max(news.depth);
    }

    fn is_free(&self) -> bool {
        self.depth == 0
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; BUCKET_ENTRIES]);

#[derive(Default)]
pub struct Table {
    /// None, or a power of two.
    buckets: Vec<Bucket>,
    entries: usize,
}

impl Table {
    pub fn get(&self, key: u64) -> Option<&Entry> {
        let Bucket(entries) = self.buckets.get(self.index(key))?;
        entries.iter().find(|entry| entry.key == key && !entry.is_free())
    }

    /// Adds to what is known under the entry's key.
    pub fn insert(&mut self, news: Entry) {
        let is_half_full = 2 * self.entries >= BUCKET_ENTRIES * self.buckets.len();
        if is_half_full && self.buckets.len() < MAX_BUCKETS {
            self.grow();
        }
        let index = self.index(news.key);
        let Bucket(entries) = &mut self.buckets[index];
        match entries.iter_mut().find(|entry| entry.key == news.key && !entry.is_free()) {
            Some(entry) => entry.learn(news),
            None => {
                let least = entries.iter_mut().min_by_key(|entry| entry.depth);
                let least = least.expect("a bucket has entries");
                self.entries += usize::from(least.is_free());
                *least = news;
            }
        }
    }

    fn index(&self, key: u64) -> usize {
        key as usize & self.buckets.len().wrapping_sub(1)
    }

    #[cold]
    fn grow(&mut self) {
        let buckets = vec![Bucket::default(); (2 * self.buckets.len()).max(MIN_BUCKETS)];
        let old = std::mem::replace(self, Self { buckets, entries: 0 });
        let entries = old.buckets.iter().flat_map(|bucket| bucket.0);
        entries.filter(|entry| !entry.is_free()).for_each(|entry| self.insert(entry));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::splitmix64;

    fn entry(key: u64, lower: i16, upper: i16, depth: i16) -> Entry {
        let (lower, upper) = (Score::guess(lower), Score::guess(upper));
        Entry { key, lower, upper, depth, ..Entry::default() }
    }

    #[test]
    fn bounds_close_in() {
        let mut table = Table::default();
        assert!(table.get(0).is_none());
        table.insert(entry(0, -50, 900, 3));
        table.insert(entry(0, -900, 20, 3));
        let known = table.get(0).unwrap();
        assert_eq!((known.lower.points(), known.upper.points()), (-50, 20));
    }

    #[test]
    fn it_stops_growing_and_keeps_what_was_dear() {
        let mut table = Table::default();
        table.insert(entry(splitmix64(0), 1, 1, 30));
        assert_eq!(table.buckets.len(), MIN_BUCKETS);
        (1..3_000_000).for_each(|number| table.insert(entry(splitmix64(number), 0, 0, 2)));
        assert_eq!(size_of_val(&table.buckets[..]), 32 << 20);
        assert_eq!(table.get(splitmix64(0)).unwrap().depth, 30);
    }
}
