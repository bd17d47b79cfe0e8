//! The current domains, with a trail that undoes their changes.
//!
//! A domain whose values lie within 64 of each other is *small*, and is one machine word. Any other
//! is *wide*: see [`wide`](super::wide). The trail of the small domains is also the queue of their
//! events, as in a SAT solver, so a change costs one store and needs no branch.

use std::sync::Arc;

use super::Domain;

/// The most values that [`Store::retain`] tests.
const MAX_TESTED_VALUES: u64 = 1 << 16;

/// A view of a stored variable plus a constant. All constants are views of variable 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var {
    pub id: u32,
    /// The index of a wide domain's first word, or 0 for a small domain.
    pub(super) wide: u32,
    /// It is added to the stored value, which for a small domain is the number of a bit.
    pub offset: i64,
}

/// A domain has become empty, or a constraint cannot be satisfied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

pub type Pruning = Result<(), Conflict>;

/// What has happened to a domain. Each event implies those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Domain,
    Bounds,
    Fixed,
}

#[derive(Clone, Copy, Default)]
pub(super) struct MaskChange {
    pub id: u32,
    old: u64,
    pub new: u64,
}

/// A state that [`Store::undo`] can return to.
#[derive(Clone, Copy)]
pub(super) struct StoreMark {
    changes: usize,
    saved: usize,
}

#[derive(Clone)]
pub struct Store {
    /// The small domains, by id.
    masks: Vec<u64>,
    /// Only the first `change_count` are valid. The rest is room to write without a branch.
    pub(super) changes: Vec<MaskChange>,
    pub(super) change_count: usize,
    /// The wide domains and the state of the propagators.
    words: Vec<u64>,
    /// A word is saved once in each epoch, so the trail stays bounded however often it changes.
    epochs: Vec<u64>,
    epoch: u64,
    saved: Vec<(u32, u64)>,
    /// The initial values of each sparse domain.
    pub(super) sparse_values: Arc<Vec<Box<[i64]>>>,
    pub(super) wide_events: Vec<(u32, Event)>,
    /// The id of the last variable whose domain became empty.
    pub(super) wiped_out: u32,
    /// Working memory for a propagator's run.
    pub scratch: Vec<u64>,
    pub ticks: u64,
}

impl Var {
    pub fn constant(value: i64) -> Self {
        Self { id: 0, wide: 0, offset: value }
    }

    pub fn plus(self, offset: i64) -> Self {
        Self { offset: self.offset + offset, ..self }
    }

    #[inline(always)]
    pub fn is_small(self) -> bool {
        self.wide == 0
    }

    /// The bit of `value` in a small domain, or 0 if it has none.
    #[inline(always)]
    pub fn bit(self, value: i64) -> u64 {
        let position = value.wrapping_sub(self.offset) as u64;
        u64::from(position < 64 && value >= self.offset) << (position & 63)
    }
}

/// The positions of the set bits, in ascending order.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// Also true for 0.
#[inline(always)]
pub fn is_single(mask: u64) -> bool {
    mask & mask.wrapping_sub(1) == 0
}

/// Shifts left, or right if `distance` is negative, by any distance.
#[inline(always)]
pub fn shift(mask: u64, distance: i64) -> u64 {
    // Both shifts are computed, because the sign of the distance is hard to predict.
    let (left, right) =
        (mask.wrapping_shl(distance as u32), mask.wrapping_shr(distance.wrapping_neg() as u32));
    let shifted = std::hint::select_unpredictable(distance >= 0, left, right);
    std::hint::select_unpredictable(distance.unsigned_abs() < 64, shifted, 0)
}

#[inline(always)]
pub fn require(condition: bool) -> Pruning {
    if condition { Ok(()) } else { Err(Conflict) }
}

impl Store {
    pub(super) fn new() -> Self {
        Self {
            masks: vec![1],
            changes: Vec::new(),
            change_count: 0,
            words: vec![0],
            epochs: vec![0],
            epoch: 0,
            saved: Vec::new(),
            sparse_values: Arc::default(),
            wide_events: Vec::new(),
            wiped_out: 0,
            scratch: Vec::new(),
            ticks: 0,
        }
    }

    /// `spare_words` limits the memory of the bitsets that wide ranges get.
    pub(super) fn add_variable(&mut self, domain: &Domain, spare_words: &mut usize) -> Var {
        let id = self.masks.len() as u32;
        if domain.max.abs_diff(domain.min) >= 64 {
            self.masks.push(0);
            let (wide, offset) = self.add_wide(domain, spare_words);
            return Var { id, wide, offset };
        }
        // Most models count from 0 or 1, and equal offsets spare their propagators a shift.
        let offset = if domain.min >= 0 && domain.max < 64 { 0 } else { domain.min };
        self.masks.push(domain.iter().fold(0, |mask, value| mask | 1 << (value - offset)));
        Var { id, wide: 0, offset }
    }

    /// Adds words that are restored on backtracking, and returns the index of the first.
    pub fn add_words(&mut self, initial: impl IntoIterator<Item = u64>) -> usize {
        let first = self.words.len();
        self.words.extend(initial);
        self.epochs.resize(self.words.len(), 0);
        first
    }

    /// Adds a bitset in which the first `length` bits are set.
    pub fn add_full_bitset(&mut self, length: usize) -> usize {
        let word = |index: usize| u64::MAX >> (64 * (index + 1)).saturating_sub(length);
        self.add_words((0..length.div_ceil(64)).map(word))
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.words[index]
    }

    #[inline(always)]
    pub fn set_word(&mut self, index: usize, value: u64) {
        if self.epochs[index] != self.epoch {
            self.epochs[index] = self.epoch;
            self.saved.push((index as u32, self.words[index]));
        }
        self.words[index] = value;
    }

    /// Sets a word that is only a hint, and so need not be restored.
    #[inline(always)]
    pub fn set_hint(&mut self, index: usize, value: u64) {
        self.words[index] = value;
    }

    #[inline(always)]
    pub(super) fn mark(&mut self) -> StoreMark {
        self.epoch += 1;
        StoreMark { changes: self.change_count, saved: self.saved.len() }
    }

    #[inline(always)]
    pub(super) fn undo(&mut self, mark: StoreMark) {
        for change in self.changes[mark.changes..self.change_count].iter().rev() {
            self.masks[change.id as usize] = change.old;
        }
        self.change_count = mark.changes;
        for &(index, word) in self.saved[mark.saved..].iter().rev() {
            self.words[index as usize] = word;
        }
        self.saved.truncate(mark.saved);
        self.wide_events.clear();
        self.epoch += 1;
    }

    /// The bits of a small domain.
    #[inline(always)]
    pub fn mask(&self, id: u32) -> u64 {
        self.masks[id as usize]
    }

    /// Intersects a small domain with `mask`, without a branch. The solver notices afterwards if
    /// the domain has become empty, so the caller must tolerate that.
    #[inline(always)]
    pub fn intersect(&mut self, id: u32, mask: u64) {
        let old = self.masks[id as usize];
        let new = old & mask;
        self.masks[id as usize] = new;
        if self.change_count >= self.changes.len() {
            self.grow_trail();
        }
        self.changes[self.change_count] = MaskChange { id, old, new };
        self.change_count += usize::from(new != old);
    }

    /// Like [`intersect`](Self::intersect), for the `ids` in one word of a bitset. `mask` is given
    /// the number of each one's bit.
    #[inline(always)]
    pub(super) fn intersect_each(&mut self, word: u32, ids: u64, mask: impl Fn(u32) -> u64) {
        if self.change_count + 64 >= self.changes.len() {
            self.grow_trail();
        }
        let (masks, changes, mut count) =
            (&mut self.masks[..], &mut self.changes[..], self.change_count);
        for bit in bits(ids) {
            let id = 64 * word + bit;
            let old = masks[id as usize];
            let new = old & mask(bit);
            masks[id as usize] = new;
            changes[count] = MaskChange { id, old, new };
            count += usize::from(new != old);
        }
        self.change_count = count;
    }

    #[cold]
    fn grow_trail(&mut self) {
        self.changes.resize(2 * self.changes.len() + 256, MaskChange::default());
    }

    /// Like [`intersect`](Self::intersect), but fails instead of leaving the domain empty.
    #[inline(always)]
    pub fn keep(&mut self, id: u32, mask: u64) -> Pruning {
        if self.mask(id) & mask == 0 {
            return self.wipe_out(id);
        }
        self.intersect(id, mask);
        Ok(())
    }

    #[inline]
    pub(super) fn wipe_out(&mut self, id: u32) -> Pruning {
        self.wiped_out = id;
        Err(Conflict)
    }

    #[inline(always)]
    pub fn bounds(&self, var: Var) -> (i64, i64) {
        let (min, max) = if var.is_small() {
            let mask = self.mask(var.id);
            (mask.trailing_zeros().into(), (mask | 1).ilog2().into())
        } else {
            self.wide_bounds(var)
        };
        (var.offset + min, var.offset + max)
    }

    #[inline(always)]
    pub fn min(&self, var: Var) -> i64 {
        self.bounds(var).0
    }

    #[inline(always)]
    pub fn max(&self, var: Var) -> i64 {
        self.bounds(var).1
    }

    /// The only value, if there is exactly one.
    #[inline(always)]
    pub fn value(&self, var: Var) -> Option<i64> {
        let (min, max) = self.bounds(var);
        (min == max).then_some(min)
    }

    #[inline(always)]
    pub fn is_fixed(&self, var: Var) -> bool {
        if var.is_small() { is_single(self.mask(var.id)) } else { self.value(var).is_some() }
    }

    #[inline(always)]
    pub fn size(&self, var: Var) -> u64 {
        if var.is_small() { self.mask(var.id).count_ones().into() } else { self.wide_size(var) }
    }

    #[inline(always)]
    pub fn contains(&self, var: Var, value: i64) -> bool {
        match var.is_small() {
            true => self.mask(var.id) & var.bit(value) != 0,
            false => self.wide_contains(var, value),
        }
    }

    /// The least value that is at least `value`.
    #[inline]
    pub fn next(&self, var: Var, value: i64) -> Option<i64> {
        let (min, max) = self.bounds(var);
        if value <= min || value > max {
            return (value <= min).then_some(min);
        }
        let stored = value - var.offset;
        Some(match var.is_small() {
            true => value + i64::from((self.mask(var.id) >> stored).trailing_zeros()),
            false => var.offset + self.wide_next(var, stored),
        })
    }

    /// The values in ascending order.
    pub fn values(&self, var: Var) -> impl Iterator<Item = i64> {
        std::iter::successors(Some(self.min(var)), move |&value| self.next(var, value + 1))
    }

    /// Bit `i` tells whether the domain has the value `start + i`.
    #[inline]
    pub fn window(&self, var: Var, start: i64) -> u64 {
        match var.is_small() {
            true => shift(self.mask(var.id), var.offset.saturating_sub(start)),
            false => self.wide_window(var, start),
        }
    }

    /// Removes the values below `min` and above `max`.
    #[inline(always)]
    pub fn set_bounds(&mut self, var: Var, min: i64, max: i64) -> Pruning {
        let (old_min, old_max) = self.bounds(var);
        if min <= old_min && max >= old_max {
            return Ok(());
        }
        let (min, max) = (min.max(old_min), max.min(old_max));
        if min > max {
            return self.wipe_out(var.id);
        }
        let (min, max) = (min - var.offset, max - var.offset);
        match var.is_small() {
            true => self.keep(var.id, u64::MAX << min & u64::MAX >> (63 - max)),
            false => self.wide_set_bounds(var, min, max),
        }
    }

    /// The same, for bounds that need not fit in an `i64`.
    #[inline]
    pub fn clamp(&mut self, var: Var, min: i128, max: i128) -> Pruning {
        let [min, max] = [min, max].map(|end| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        self.set_bounds(var, min, max)
    }

    #[inline(always)]
    pub fn set_min(&mut self, var: Var, min: i64) -> Pruning {
        self.set_bounds(var, min, i64::MAX)
    }

    #[inline(always)]
    pub fn set_max(&mut self, var: Var, max: i64) -> Pruning {
        self.set_bounds(var, i64::MIN, max)
    }

    #[inline]
    pub fn assign(&mut self, var: Var, value: i64) -> Pruning {
        self.set_bounds(var, value, value)
    }

    /// An interval cannot lose a value between its bounds. So a propagator that relies on this
    /// must check the variable again once it is fixed.
    #[inline(always)]
    pub fn remove(&mut self, var: Var, value: i64) -> Pruning {
        match var.is_small() {
            true => self.keep(var.id, !var.bit(value)),
            false => self.wide_remove(var, value),
        }
    }

    /// Removes the values that fail `is_kept`. Nothing is removed from a domain that is too large
    /// to test, and an interval loses values only at its bounds.
    #[inline]
    pub fn retain(&mut self, var: Var, mut is_kept: impl FnMut(&Self, i64) -> bool) -> Pruning {
        if var.is_small() {
            let kept = bits(self.mask(var.id)).fold(0, |kept, bit| {
                kept | u64::from(is_kept(self, var.offset + i64::from(bit))) << bit
            });
            self.ticks += 30;
            return self.keep(var.id, kept);
        }
        if self.wide_size(var) > MAX_TESTED_VALUES {
            return Ok(());
        }
        let (mut next, mut last_kept) = (Some(self.min(var)), i64::MIN);
        while let Some(value) = next {
            next = self.next(var, value + 1);
            self.ticks += 10;
            if is_kept(self, value) {
                last_kept = value;
            } else {
                self.remove(var, value)?;
            }
        }
        self.set_max(var, last_kept)
    }

    /// Whether two domains may have a value in common.
    pub fn may_intersect(&self, one: Var, other: Var) -> bool {
        match (one.is_small(), other.is_small()) {
            (true, _) => self.mask(one.id) & self.window(other, one.offset) != 0,
            (_, true) => self.mask(other.id) & self.window(one, other.offset) != 0,
            _ => [(one, other), (other, one)].iter().all(|&(var, within)| {
                self.next(var, self.min(within)).is_some_and(|value| value <= self.max(within))
            }),
        }
    }

    /// Removes the values that `other` does not have. Of two wide domains, only bounds are compared.
    pub fn intersect_with(&mut self, var: Var, other: Var) -> Pruning {
        if var.is_small() {
            return self.keep(var.id, self.window(other, var.offset));
        }
        let (min, max) = self.bounds(other);
        self.set_bounds(var, min, max)?;
        match other.is_small() {
            true => self.retain(var, |store, value| store.contains(other, value)),
            false => Ok(()),
        }
    }
}
