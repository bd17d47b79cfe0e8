//! Compact-table, for allowed or forbidden tuples.
//!
//! A bitset holds the tuples whose values are all still possible. An allowed value needs one such
//! tuple. A value is forbidden once they cover every combination of the other variables. Unlike in
//! the usual algorithm, the supports of a value are a sparse list of words, which keeps the memory
//! linear even if every tuple has its own values.

use std::ops::Range;

use super::{Progress, Propagator, binary};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, bits, require};
use crate::rows::Rows;

/// An *entry* is a value that occurs in a column.
struct CompactTable {
    columns: Vec<Column>,
    /// The value of each entry, ascending within a column.
    values: Vec<i64>,
    /// For each entry, the words of `valid` that have its tuples, and their bits.
    supports: Rows<(u32, u64)>,
    /// The bitset of the valid tuples.
    valid: usize,
    /// For each entry, where in its supports a valid tuple was last found.
    residues: usize,
    forbidden: bool,
}

struct Column {
    var: Var,
    entries: Range<usize>,
    /// The bitset of the entries whose tuples may be valid.
    live: usize,
}

pub fn post(
    builder: &mut Builder,
    variables: Vec<Var>,
    tuples: &[i64],
    forbidden: bool,
) -> Pruning {
    let store = &builder.store;
    let is_valid = |tuple: &&[i64]| {
        variables.iter().zip(*tuple).all(|(&var, &value)| store.contains(var, value))
    };
    let mut tuples: Vec<&[i64]> = tuples.chunks(variables.len()).filter(is_valid).collect();
    tuples.sort_unstable();
    tuples.dedup();
    if tuples.is_empty() {
        return require(forbidden);
    }
    if let [first, second] = variables[..] {
        let holds = |x, y| tuples.binary_search(&&[x, y][..]).is_ok() != forbidden;
        if binary::try_post(builder, [first, second], holds) {
            return Ok(());
        }
    }

    let store = &mut builder.store;
    let (mut columns, mut values, mut supports) = (Vec::new(), Vec::new(), Rows::default());
    for (position, &var) in variables.iter().enumerate() {
        let mut cells: Vec<(i64, u32)> =
            (tuples.iter().map(|tuple| tuple[position])).zip(0..).collect();
        cells.sort_unstable();
        let first = values.len();
        for same_value in cells.chunk_by(|one, other| one.0 == other.0) {
            values.push(same_value[0].0);
            let words = same_value.chunk_by(|one, other| one.1 / 64 == other.1 / 64);
            supports
                .push(words.map(|word| {
                    (word[0].1 / 64, word.iter().map(|cell| 1 << (cell.1 % 64)).sum())
                }));
        }
        let live = store.add_full_bitset(values.len() - first);
        columns.push(Column { var, entries: first..values.len(), live });
    }
    let valid = store.add_full_bitset(tuples.len());
    let residues = store.add_words(values.iter().map(|_| 0));
    let table = CompactTable { columns, values, supports, valid, residues, forbidden };
    let cost = if tuples.len() <= 256 { Cost::Cheap } else { Cost::Expensive };
    builder.post(table, cost, on(Event::Domain, &variables));
    Ok(())
}

impl Column {
    /// Calls `is_live` with each live entry, and drops those for which it is false.
    #[inline(always)]
    fn retain_entries(
        &self,
        store: &mut Store,
        mut is_live: impl FnMut(&mut Store, usize) -> Result<bool, Conflict>,
    ) -> Pruning {
        for word in 0..self.entries.len().div_ceil(64) {
            for bit in bits(store.word(self.live + word)) {
                store.ticks += 5;
                if !is_live(store, self.entries.start + 64 * word + bit as usize)? {
                    store.set_word(self.live + word, store.word(self.live + word) & !(1 << bit));
                }
            }
        }
        Ok(())
    }
}

impl CompactTable {
    fn invalidate_tuples(&self, store: &mut Store, entry: usize) {
        store.ticks += 2 * self.supports[entry].len() as u64;
        for &(word, tuples) in &self.supports[entry] {
            let valid = store.word(self.valid + word as usize);
            if valid & tuples != 0 {
                store.set_word(self.valid + word as usize, valid & !tuples);
            }
        }
    }

    fn has_support(&self, store: &mut Store, entry: usize) -> bool {
        let supports = &self.supports[entry];
        let is_valid =
            |&(word, tuples): &(u32, u64)| store.word(self.valid + word as usize) & tuples != 0;
        if is_valid(&supports[store.word(self.residues + entry) as usize]) {
            return true;
        }
        let found = supports.iter().position(is_valid);
        store.ticks += found.unwrap_or(supports.len()) as u64;
        found.map(|residue| store.set_hint(self.residues + entry, residue as u64)).is_some()
    }

    fn filter_allowed(&self, store: &mut Store, column: &Column) -> Pruning {
        let (mut min, mut max, mut count) = (i64::MAX, i64::MIN, 0);
        column.retain_entries(store, |store, entry| {
            let (value, is_supported) = (self.values[entry], self.has_support(store, entry));
            if is_supported {
                (min, max, count) = (min.min(value), value, count + 1);
            } else {
                store.remove(column.var, value)?;
            }
            Ok(is_supported)
        })?;
        store.set_bounds(column.var, min, max)?;
        if store.size(column.var) > count && !store.is_interval(column.var) {
            // Only the first run finds values that occur in no tuple.
            let listed = &self.values[column.entries.clone()];
            store.retain(column.var, |_, value| listed.binary_search(&value).is_ok())?;
        }
        Ok(())
    }

    /// Stops at the first removal, which makes the sizes and the valid tuples out of date.
    fn filter_forbidden(&self, store: &mut Store) -> Pruning {
        let sizes = self.columns.iter().map(|column| u128::from(store.size(column.var)));
        let combinations = sizes.fold(1, u128::saturating_mul);
        for column in &self.columns {
            let (size, mut covered) = (store.size(column.var), Vec::new());
            let others = combinations / u128::from(size);
            column.retain_entries(store, |store, entry| {
                let supports = &self.supports[entry];
                if 64 * supports.len() as u128 >= others {
                    store.ticks += 3 * supports.len() as u64;
                    let count = |&(word, tuples): &(u32, u64)| {
                        u128::from((store.word(self.valid + word as usize) & tuples).count_ones())
                    };
                    covered.extend(
                        (supports.iter().map(count).sum::<u128>() == others)
                            .then_some(self.values[entry]),
                    );
                }
                Ok(true)
            })?;
            covered.into_iter().try_for_each(|value| store.remove(column.var, value))?;
            if store.size(column.var) < size {
                break;
            }
        }
        Ok(())
    }
}

impl Propagator for CompactTable {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        for column in &self.columns {
            column.retain_entries(store, |store, entry| {
                let is_possible = store.contains(column.var, self.values[entry]);
                if !is_possible {
                    self.invalidate_tuples(store, entry);
                }
                Ok(is_possible)
            })?;
        }
        if self.forbidden {
            return self.filter_forbidden(store).map(|()| Progress::Partial);
        }
        self.columns.iter().try_for_each(|column| self.filter_allowed(store, column))?;
        Ok(Progress::Fixpoint)
    }
}
