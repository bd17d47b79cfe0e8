//! The bounded cache of counts: each frontier state, with the number of ways to reach it.
//!
//! The entries are stored densely, and found through an index with linear probing. A lookup
//! compares whole keys, so a hash collision costs time but cannot change a count.
//!
//! Counts are only ever added, and they saturate. So each is either exact, or `u64::MAX` and truly
//! at least that. A saturated state that leads to no solution does not affect the result.

use super::{Key, Workspace};

/// The most successors that are generated between two checks of the time and the memory.
const CHUNK: usize = 512;

/// An index with more cells than this no longer fits in the processor's second-level cache.
const CACHED_CELLS: usize = 1 << 17;
const CACHED_PROBE_TICKS: usize = 6;
const UNCACHED_PROBE_TICKS: usize = 16;

const EMPTY: u32 = u32::MAX;

pub struct CountTable<const WORDS: usize> {
    /// The states before the current step.
    previous: Vec<(Key<WORDS>, u64)>,
    layer: Layer<WORDS>,
}

/// The states after one step.
pub struct Layer<const WORDS: usize> {
    entries: Vec<(Key<WORDS>, u64)>,
    /// Positions in `entries`. Its length is a power of two, and at most half of it is in use.
    index: Vec<u32>,
    probes: usize,
}

impl<const WORDS: usize> CountTable<WORDS> {
    /// A table with one way to reach the empty frontier.
    pub fn new() -> Self {
        let layer = Layer { entries: vec![(Key::ZERO, 1)], index: Vec::new(), probes: 0 };
        Self { previous: Vec::new(), layer }
    }

    /// The number of ways to reach any state.
    pub fn total(&self) -> u64 {
        sum(&self.layer.entries)
    }

    /// Replaces the states with their successors. `expand` is called with each state and its count.
    /// It takes about `state_ticks`, and may add at most `branches` states to the new layer.
    pub async fn advance(
        &mut self,
        (branches, state_ticks): (usize, usize),
        workspace: &mut Workspace,
        mut expand: impl FnMut(Key<WORDS>, u64, &mut Layer<WORDS>),
    ) -> Option<()> {
        let Self { previous, layer } = self;
        std::mem::swap(previous, &mut layer.entries);
        layer.entries.clear();
        layer.rebuild_index(previous.len() + previous.len() / 2, workspace).await?;
        for states in previous.chunks(CHUNK.div_ceil(branches)) {
            let successors = states.len() * branches;
            workspace.grow(&mut layer.entries, successors)?;
            if 2 * (layer.entries.len() + successors) > layer.index.len() {
                layer.rebuild_index(layer.entries.len() + successors, workspace).await?;
            }
            states.iter().for_each(|&(key, count)| expand(key, count, layer));
            workspace.record_states(states.len(), sum(states));
            workspace.spend(states.len() * state_ticks + layer.take_ticks()).await?;
        }
        Some(())
    }
}

impl<const WORDS: usize> Layer<WORDS> {
    #[inline(always)]
    pub fn add(&mut self, key: Key<WORDS>, count: u64) {
        let cell = self.find(key);
        match self.entries.get_mut(self.index[cell] as usize) {
            Some((_, total)) => *total = total.saturating_add(count),
            None => {
                self.index[cell] = self.entries.len() as u32;
                self.entries.push((key, count));
            }
        }
    }

    /// The cell of the index that refers to `key`, or else the empty one where it belongs.
    #[inline(always)]
    fn find(&mut self, key: Key<WORDS>) -> usize {
        let mut cell = (key.hash() >> (64 - self.index.len().trailing_zeros())) as usize;
        loop {
            self.probes += 1;
            if self.entries.get(self.index[cell] as usize).is_none_or(|entry| entry.0 == key) {
                return cell;
            }
            cell = (cell + 1) & (self.index.len() - 1);
        }
    }

    /// Indexes the entries again, with room for `capacity` of them.
    async fn rebuild_index(&mut self, capacity: usize, workspace: &mut Workspace) -> Option<()> {
        let cells = (2 * capacity.max(8)).next_power_of_two();
        self.index.clear();
        workspace.grow(&mut self.index, cells)?;
        while self.index.len() < cells {
            let added = cells.min(CACHED_CELLS);
            self.index.resize(self.index.len() + added, EMPTY);
            workspace.spend(added / 4).await?;
        }
        for first in (0..self.entries.len()).step_by(CHUNK) {
            for position in first..self.entries.len().min(first + CHUNK) {
                let cell = self.find(self.entries[position].0);
                self.index[cell] = position as u32;
            }
            workspace.spend(self.take_ticks()).await?;
        }
        Some(())
    }

    fn take_ticks(&mut self) -> usize {
        let is_cached = self.index.len() <= CACHED_CELLS;
        let probe_ticks = if is_cached { CACHED_PROBE_TICKS } else { UNCACHED_PROBE_TICKS };
        std::mem::take(&mut self.probes) * (probe_ticks + WORDS)
    }
}

fn sum<const WORDS: usize>(entries: &[(Key<WORDS>, u64)]) -> u64 {
    entries.iter().fold(0, |sum, &(_, count)| sum.saturating_add(count))
}

#[cfg(test)]
mod tests {
    use super::super::testing::with_workspace;
    use super::*;

    #[test]
    fn keys_with_the_same_hash_keep_their_own_counts() {
        // The second word cancels what the first contributes to the hash.
        let colliding = |first: usize| {
            let mixed = Key::<1>::ZERO.with_field(32, 0, first).hash().rotate_left(23) as usize;
            let key = Key::<2>::ZERO.with_field(32, 0, first);
            key.with_field(32, 2, mixed & 0xFFFF_FFFF).with_field(32, 3, mixed >> 32)
        };
        assert!((0..100).all(|first| colliding(first).hash() == colliding(0).hash()));

        let entries = with_workspace(usize::MAX, async |mut workspace| {
            let mut table = CountTable::<2>::new();
            let expand = |_, _, layer: &mut Layer<2>| {
                (0..200).for_each(|index| layer.add(colliding(index % 100), index as u64));
            };
            table.advance((200, 1), &mut workspace, expand).await.unwrap();
            table.layer.entries
        });
        let expected = (0..100).map(|first| (colliding(first), 2 * first as u64 + 100));
        assert_eq!(entries, Vec::from_iter(expected));
    }
}
