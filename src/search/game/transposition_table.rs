//! A transposition table: a cache of score bounds for positions that several move orders reach.
//!
//! Unlike the usual fixed-size table, it starts empty and doubles as it fills, so a small search
//! allocates little. Replacement is depth-preferred: a new entry replaces the shallowest one in its
//! bucket.

use super::score::Window;
use super::{MoveCode, Score};

const MIN_BUCKETS: usize = 1 << 4;

/// This many take 32 MiB.
const MAX_BUCKETS: usize = 1 << 19;

/// This many entries fill one cache line.
const BUCKET_ENTRIES: usize = 4;

/// No position of our games has more moves than this.
const MAX_MOVES: usize = 256;

/// The most memory that the table of a search to `plies` can take. The table's size affects which
/// of several equal lines is found, so it must never depend on how much memory is free.
pub fn max_table_bytes(plies: usize) -> usize {
    // The last two plies are not stored, and each iteration may store a position again.
    let positions =
        MAX_MOVES.saturating_pow(plies.saturating_sub(2) as u32).saturating_mul(2 * plies);
    let buckets = positions.clamp(MIN_BUCKETS, MAX_BUCKETS).next_power_of_two();
    // While the table doubles, the old half exists too.
    buckets * size_of::<Bucket>() / 2 * 3
}

/// The bounds on one position's score: it lies from `lower` to `upper`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TableEntry {
    pub key: u64,
    pub lower: Score,
    pub upper: Score,
    /// The move that proved `lower`.
    pub best: MoveCode,
    /// The depth that was searched, or 0 if the entry is free.
    pub depth: i16,
}

impl TableEntry {
    /// A bound that lies outside the window, and so makes a search unnecessary.
    pub fn cutoff_score(&self, window: Window) -> Option<Score> {
        let fails_high = (self.lower >= window.beta).then_some(self.lower);
        fails_high.or((self.upper <= window.alpha).then_some(self.upper))
    }

    fn merge(&mut self, new_entry: Self) {
        if new_entry.lower > self.lower {
            (self.lower, self.best) = (new_entry.lower, new_entry.best);
        }
        self.upper = self.upper.min(new_entry.upper);
        self.depth = self.depth.max(new_entry.depth);
    }

    fn is_free(&self) -> bool {
        self.depth == 0
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([TableEntry; BUCKET_ENTRIES]);

#[derive(Default)]
pub struct TranspositionTable {
    /// The length is 0 or a power of two.
    buckets: Vec<Bucket>,
    entries: usize,
}

impl TranspositionTable {
    pub fn get(&self, key: u64) -> Option<&TableEntry> {
        let Bucket(entries) = self.buckets.get(self.index(key))?;
        entries.iter().find(|entry| entry.key == key && !entry.is_free())
    }

    /// Stores the entry, or merges it with the one that has the same key.
    pub fn insert(&mut self, new_entry: TableEntry) {
        let is_half_full = 2 * self.entries >= BUCKET_ENTRIES * self.buckets.len();
        if is_half_full && self.buckets.len() < MAX_BUCKETS {
            self.grow();
        }
        let index = self.index(new_entry.key);
        let Bucket(entries) = &mut self.buckets[index];
        match entries.iter_mut().find(|entry| entry.key == new_entry.key && !entry.is_free()) {
            Some(entry) => entry.merge(new_entry),
            None => {
                let shallowest = entries.iter_mut().min_by_key(|entry| entry.depth);
                let shallowest = shallowest.expect("a bucket has entries");
                self.entries += usize::from(shallowest.is_free());
                *shallowest = new_entry;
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

    fn entry(key: u64, lower: i16, upper: i16, depth: i16) -> TableEntry {
        let (lower, upper) = (Score::heuristic(lower), Score::heuristic(upper));
        TableEntry { key, lower, upper, depth, ..TableEntry::default() }
    }

    #[test]
    fn bounds_of_one_position_are_merged() {
        let mut table = TranspositionTable::default();
        assert!(table.get(0).is_none());
        table.insert(entry(0, -50, 900, 3));
        table.insert(entry(0, -900, 20, 3));
        let known = table.get(0).unwrap();
        assert_eq!((known.lower.points(), known.upper.points()), (-50, 20));
    }

    #[test]
    fn a_full_table_stops_growing_and_keeps_its_deepest_entries() {
        let mut table = TranspositionTable::default();
        table.insert(entry(splitmix64(0), 1, 1, 30));
        assert_eq!(table.buckets.len(), MIN_BUCKETS);
        (1..3_000_000).for_each(|number| table.insert(entry(splitmix64(number), 0, 0, 2)));
        assert_eq!((size_of_val(&table.buckets[..]), max_table_bytes(40)), (32 << 20, 48 << 20));
        assert_eq!(table.get(splitmix64(0)).unwrap().depth, 30);
    }
}
