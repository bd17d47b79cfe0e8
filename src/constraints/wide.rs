//! Wide domains: two bounds and, unless the domain is a very long range, a bitset.
//!
//! The words of a wide domain are its minimum, its maximum, the index of its layout, and its bits.
//! The bits outside the bounds are stale, so moving a bound takes constant time. A range has a bit
//! for each value. A sparse domain has a bit for each of its listed values. A long range is an
//! *interval*: it has no bits, and so cannot have holes.
//!
//! The values here are the stored ones, without the offset of a view, unless they are named `value`.

use std::sync::Arc;

use super::Domain;
use super::store::{Event, Pruning, Store, Var, shift};

/// The longest range that gets a bitset.
const MAX_BITS: u64 = 1 << 14;

const HEADER_WORDS: usize = 3;

#[derive(Clone, Debug)]
pub(super) enum WideLayout {
    Interval,
    Range { first: i64 },
    Sparse(Box<[i64]>),
}

impl WideLayout {
    /// The bit of the least listed value that is at least `stored`.
    #[inline(always)]
    fn position(&self, stored: i64) -> usize {
        match self {
            Self::Range { first } => (stored - first) as usize,
            Self::Sparse(values) => values.partition_point(|&listed| listed < stored),
            Self::Interval => unreachable!("an interval has no bits"),
        }
    }

    #[inline(always)]
    fn stored(&self, position: usize) -> i64 {
        match self {
            Self::Range { first } => first + position as i64,
            Self::Sparse(values) => values[position],
            Self::Interval => unreachable!("an interval has no bits"),
        }
    }
}

impl Store {
    pub(super) fn add_wide(&mut self, domain: &Domain, spare_words: &mut usize) -> u32 {
        let size = domain.size();
        let layout = match domain.sparse_values() {
            Some(values) => WideLayout::Sparse(values.into()),
            None if size <= MAX_BITS && size.div_ceil(64) <= *spare_words as u64 => {
                *spare_words -= size.div_ceil(64) as usize;
                WideLayout::Range { first: domain.min }
            }
            None => WideLayout::Interval,
        };
        let first =
            self.add_words([domain.min as u64, domain.max as u64, self.layouts.len() as u64]);
        if !matches!(layout, WideLayout::Interval) {
            self.add_full_bitset(size as usize);
        }
        Arc::make_mut(&mut self.layouts).push(layout);
        first as u32
    }

    #[inline(always)]
    fn layout(&self, var: Var) -> &WideLayout {
        &self.layouts[self.word(var.wide as usize + 2) as usize]
    }

    /// Whether the domain cannot lose values between its bounds.
    pub fn is_interval(&self, var: Var) -> bool {
        !var.is_small() && matches!(self.layout(var), WideLayout::Interval)
    }

    #[inline(always)]
    fn bit_word(&self, var: Var, word: usize) -> u64 {
        self.word(var.wide as usize + HEADER_WORDS + word)
    }

    #[inline(always)]
    pub(super) fn wide_bounds(&self, var: Var) -> (i64, i64) {
        (self.word(var.wide as usize) as i64, self.word(var.wide as usize + 1) as i64)
    }

    pub(super) fn wide_size(&self, var: Var) -> u64 {
        let (layout, (min, max)) = (self.layout(var), self.wide_bounds(var));
        if matches!(layout, WideLayout::Interval) {
            return max.abs_diff(min) + 1;
        }
        let (first, last) = (layout.position(min), layout.position(max));
        let count = |word: usize| {
            let from_first = if word == first / 64 { u64::MAX << (first % 64) } else { u64::MAX };
            let to_last = if word == last / 64 { u64::MAX >> (63 - last % 64) } else { u64::MAX };
            u64::from((self.bit_word(var, word) & from_first & to_last).count_ones())
        };
        (first / 64..=last / 64).map(count).sum()
    }

    #[inline]
    pub(super) fn wide_contains(&self, var: Var, value: i64) -> bool {
        let (min, max) = self.bounds(var);
        if value < min || value > max {
            return false;
        }
        let (layout, stored) = (self.layout(var), value - var.offset);
        matches!(layout, WideLayout::Interval) || {
            let position = layout.position(stored);
            layout.stored(position) == stored
                && self.bit_word(var, position / 64) >> (position % 64) & 1 == 1
        }
    }

    /// The least value that is at least `stored`, which must be within the bounds.
    #[inline]
    pub(super) fn wide_next(&self, var: Var, stored: i64) -> i64 {
        let layout = self.layout(var);
        if matches!(layout, WideLayout::Interval) {
            return stored;
        }
        let position = layout.position(stored);
        let mut word = position / 64;
        let mut bits = self.bit_word(var, word) & u64::MAX << (position % 64);
        while bits == 0 {
            word += 1;
            bits = self.bit_word(var, word);
        }
        layout.stored(64 * word + bits.trailing_zeros() as usize)
    }

    /// The greatest value that is at most `stored`, which must be within the bounds.
    #[inline]
    fn wide_previous(&self, var: Var, stored: i64) -> i64 {
        let layout = self.layout(var);
        if matches!(layout, WideLayout::Interval) {
            return stored;
        }
        let position = layout.position(stored + 1) - 1;
        let mut word = position / 64;
        let mut bits = self.bit_word(var, word) & u64::MAX >> (63 - position % 64);
        while bits == 0 {
            word -= 1;
            bits = self.bit_word(var, word);
        }
        layout.stored(64 * word + bits.ilog2() as usize)
    }

    pub(super) fn wide_window(&self, var: Var, start: i64) -> u64 {
        let (min, max) = self.bounds(var);
        let (min, max) = (min.max(start), max.min(start + 63));
        if min > max {
            return 0;
        }
        let within_bounds = u64::MAX << (min - start) & u64::MAX >> (63 - (max - start));
        match self.layout(var) {
            WideLayout::Interval => within_bounds,
            layout @ WideLayout::Range { .. } => {
                let [first, last] =
                    [min, max].map(|value| layout.position(value - var.offset) / 64);
                let part = |word: usize| {
                    shift(self.bit_word(var, word), layout.stored(64 * word) + var.offset - start)
                };
                (part(first) | part(last)) & within_bounds
            }
            WideLayout::Sparse(_) => {
                let values = std::iter::successors(self.next(var, min), |v| self.next(var, v + 1));
                values.take_while(|&value| value <= max).map(|value| 1 << (value - start)).sum()
            }
        }
    }

    /// `min` and `max` must be within the bounds, in order, and not both equal to the bounds.
    pub(super) fn wide_set_bounds(&mut self, var: Var, min: i64, max: i64) -> Pruning {
        let (old_min, old_max) = self.wide_bounds(var);
        let min = if min == old_min { min } else { self.wide_next(var, min) };
        let max = if max == old_max { max } else { self.wide_previous(var, max) };
        if min > max {
            return self.wipe_out(var.id);
        }
        if min != old_min {
            self.set_word(var.wide as usize, min as u64);
        }
        if max != old_max {
            self.set_word(var.wide as usize + 1, max as u64);
        }
        self.wide_events.push((var.id, if min == max { Event::Fixed } else { Event::Bounds }));
        Ok(())
    }

    #[inline]
    pub(super) fn wide_remove(&mut self, var: Var, value: i64) -> Pruning {
        if !self.wide_contains(var, value) {
            return Ok(());
        }
        let (min, max) = self.bounds(var);
        if value == min {
            return self.set_min(var, value + 1);
        } else if value == max {
            return self.set_max(var, value - 1);
        }
        if !self.is_interval(var) {
            let position = self.layout(var).position(value - var.offset);
            let index = var.wide as usize + HEADER_WORDS + position / 64;
            self.set_word(index, self.word(index) & !(1 << (position % 64)));
            self.wide_events.push((var.id, Event::Domain));
        }
        Ok(())
    }
}
