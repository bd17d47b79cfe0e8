//! Bitboards of any size: sets of cells with one bit for each place of a layout.

use super::{Layout, Place};

#[derive(Clone, Debug)]
pub struct CellSet {
    pub words: Vec<u64>,
}

impl CellSet {
    pub fn empty(layout: &Layout) -> Self {
        Self { words: vec![0; layout.place_count().div_ceil(64)] }
    }

    /// The places, including the border, that satisfy `predicate`.
    pub fn from_predicate(layout: &Layout, predicate: impl Fn(Place) -> bool) -> Self {
        let mut set = Self::empty(layout);
        (0..layout.place_count() as Place)
            .filter(|&place| predicate(place))
            .for_each(|place| set.insert(place));
        set
    }

    #[inline]
    pub fn contains(&self, place: Place) -> bool {
        self.words[place as usize / 64] >> (place % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, place: Place) {
        self.words[place as usize / 64] |= 1 << (place % 64);
    }

    #[inline]
    pub fn remove(&mut self, place: Place) {
        self.words[place as usize / 64] &= !(1 << (place % 64));
    }

    pub fn place_count(&self) -> impl Iterator<Item = Place> {
        (0..).zip(&self.words).flat_map(|(index, &word)| {
            let rest = std::iter::successors(Some(word), |&bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0).map(move |bits| index * 64 + bits.trailing_zeros())
        })
    }
}

/// Bit-parallel dilation: finds the neighbours of a whole set by shifting it in each direction.
#[derive(Clone)]
pub struct Dilation {
    /// For each direction, an offset into `padded` in words, and a shift in bits.
    shifts: Vec<(usize, u32)>,
    /// The set, with a margin of zeros on each side that is longer than any shift.
    padded: Vec<u64>,
    margin: usize,
}

impl Dilation {
    pub fn new(layout: &Layout) -> Self {
        let margin = layout.steps().iter().map(|step| step.unsigned_abs() as usize / 64 + 2).max();
        let margin = margin.expect("a cell has neighbours");
        let shift = |&step: &i32| {
            let bits = (64 * margin).wrapping_add_signed(step as isize);
            (bits / 64, bits as u32 % 64)
        };
        let padded = vec![0; layout.place_count().div_ceil(64) + 2 * margin];
        Self { shifts: layout.steps().iter().map(shift).collect(), padded, margin }
    }

    /// Retains the members of `cells` that have a neighbour in `others`.
    pub fn retain_adjacent(&mut self, cells: &mut [u64], others: &[u64]) {
        self.padded[self.margin..][..others.len()].copy_from_slice(others);
        for (index, cells) in cells.iter_mut().enumerate().filter(|(_, cells)| **cells != 0) {
            *cells &= self.shifted(index).fold(0, |any, neighbours| any | neighbours);
        }
    }

    /// Retains the members of `cells` that have at least two neighbours in the union of `some` and
    /// `others`.
    pub fn retain_adjacent_to_two(&mut self, cells: &mut [u64], some: &[u64], others: &[u64]) {
        for (both, (some, others)) in
            self.padded[self.margin..].iter_mut().zip(some.iter().zip(others))
        {
            *both = some | others;
        }
        for (index, cells) in cells.iter_mut().enumerate().filter(|(_, cells)| **cells != 0) {
            let count = |(once, twice), neighbours| (once | neighbours, twice | once & neighbours);
            *cells &= self.shifted(index).fold((0, 0), count).1;
        }
    }

    /// For each direction, which of the 64 places of word `index` have a neighbour in the set.
    #[inline]
    fn shifted(&self, index: usize) -> impl Iterator<Item = u64> {
        self.shifts.iter().map(move |&(words, bits)| {
            let pair = &self.padded[index + words..][..2];
            ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (bits % 64)) as u64
        })
    }
}
