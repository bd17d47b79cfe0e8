//! Estimates how hard each possible slot of a skeleton would make the fill.
//!
//! The expected number of fills is the product of the slots' word counts, times the probability
//! that the two words agree in each open cell. A slot's share of that, in bits, is its slack: the
//! logarithm of its word count, less half the bits that each of its open cells needs. Slack in one
//! corner does not help another, so the cost is convex in the lack of it.

use super::skeleton::{Line, Skeleton, SkeletonCell};
use crate::problems::crossword::Vocabulary;

/// Two English words agree in a given cell about once in 15 times, which is 3.9 bits.
const BITS_PER_OPEN_CELL: f32 = 3.9 / 2.0;

/// A slot with this much slack, such as an open one of three letters, costs nothing.
const AMPLE_SLACK: f32 = 5.5;

/// The time to test one word.
const WORD_TICKS: u64 = 6;

/// A cache of the costs. A cost is `None` if the slot matches no word.
pub struct SlotCosts {
    /// One more than the longest line.
    stride: usize,
    /// Indexed by line, start and length.
    by_place: Vec<Option<Option<f32>>>,
    /// For the slots that have no theme letter, indexed by length.
    by_length: Vec<Option<Option<f32>>>,
    pub ticks: u64,
}

impl SlotCosts {
    pub fn new(skeleton: &Skeleton) -> Self {
        let stride = skeleton.rules.rows.max(skeleton.rules.columns) + 1;
        let by_place = vec![None; skeleton.rules.line_count() * stride * stride];
        Self { stride, by_place, by_length: vec![None; stride], ticks: 0 }
    }

    /// The cost of the slot with this start and length in line `number`.
    #[inline]
    pub fn get(
        &mut self,
        (skeleton, vocabulary): (&Skeleton, &Vocabulary),
        number: usize,
        run @ (start, length): (usize, usize),
    ) -> Option<f32> {
        let index = (number * self.stride + start) * self.stride + length;
        self.by_place[index].unwrap_or_else(|| {
            let is_across = number < skeleton.rules.rows;
            let line = skeleton.rules.line(number);
            let cost = self.compute((skeleton, vocabulary), line, is_across, run);
            *self.by_place[index].insert(cost)
        })
    }

    fn compute(
        &mut self,
        (skeleton, vocabulary): (&Skeleton, &Vocabulary),
        line: Line,
        is_across: bool,
        (start, length): (usize, usize),
    ) -> Option<f32> {
        let letter = |position| match skeleton.cells[line.cell(start + position)] {
            SkeletonCell::Theme(letter) => Some((position, letter)),
            _ => None,
        };
        let known: Vec<_> = (0..length).filter_map(letter).collect();
        let mut count_and_price = || {
            let table = vocabulary.table(length);
            let tested = table.words_with_rarest(known.iter().copied());
            self.ticks += WORD_TICKS * tested.map_or(table.len() as usize, Iterator::count) as u64;
            cost(table.matches(&known).count(), length - known.len())
        };
        match known.len() {
            0 => *self.by_length[length].get_or_insert_with(count_and_price),
            // A theme entry need not be on the list.
            _ if is_across => Some(0.0),
            _ => count_and_price(),
        }
    }
}

fn cost(word_count: usize, open_cells: usize) -> Option<f32> {
    let slack = log2(word_count as f32) - BITS_PER_OPEN_CELL * open_cells as f32;
    let lack = (AMPLE_SLACK - slack).max(0.0);
    (word_count > 0).then_some(lack * lack)
}

/// A piecewise linear logarithm. Unlike the library's, it is the same on every platform.
pub fn log2(value: f32) -> f32 {
    value.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
