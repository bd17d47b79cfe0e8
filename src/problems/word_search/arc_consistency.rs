//! Arc consistency over bitboards: computes the cells that each segment of the word can still use.
//!
//! Each segment is a variable whose domain is the cells of its class. A cell has support if it is
//! adjacent to a cell of a preceding segment and to a cell of a following one. A forward and a
//! backward pass enforce this, which covers walled-in letters, distances and parity. Adjacency
//! alone allows a path to use a cell twice, so three rules enforce part of all-different:
//!
//! - An inner segment needs two distinct neighbours.
//! - Singleton elimination: a segment's only cell is removed from all other domains.
//! - The pigeonhole principle: n segments of one class need n cells. With `Adjacency::Four`, that
//!   holds separately for the even and the odd segments.
//!
//! Propagation stops after a few rounds, even if it has not reached a fixed point.

use std::ops::Range;
use std::sync::Arc;

use super::lattice::SegmentLattice;
use super::puzzle::WordSearchPuzzle;
use crate::grid::{Adjacency, CellSet, Dilation, Place};

const WORD_TICKS: u64 = 12;

/// Later rounds rarely remove more cells.
const MAX_ROUNDS: usize = 3;

/// Where the rest of the word starts.
#[derive(Clone, Copy)]
pub enum WordStart<'a> {
    /// Next to the end of a path that has reached `boundary`.
    After { head: Place, boundary: u32 },
    /// On any of these cells.
    Among(&'a CellSet),
}

/// Bitboards of equal length, one per row, in a single allocation.
#[derive(Clone)]
struct BitMatrix {
    words: Vec<u64>,
    width: usize,
}

impl BitMatrix {
    fn new(rows: usize, width: usize) -> Self {
        Self { words: vec![0; rows * width], width }
    }

    fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.width..][..self.width]
    }

    fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.width..][..self.width]
    }

    fn clear_from(&mut self, row: usize) {
        self.words[row * self.width..].fill(0);
    }
}

#[derive(Clone)]
pub struct ArcConsistency {
    lattice: Arc<SegmentLattice>,
    /// The cells of each class in the lattice.
    class_cells: BitMatrix,
    /// For each segment, its row in `class_cells`.
    class_rows: Vec<usize>,
    /// For each segment, the cells that it can use.
    domains: BitMatrix,
    /// For each boundary, the cells of the segments that end there, and of those that start there.
    before: BitMatrix,
    after: BitMatrix,
    /// For each class and parity, the number of segments and the union of their domains.
    demand: Vec<usize>,
    supply: BitMatrix,
    /// Whether every move changes the chessboard colour.
    alternates: bool,
    dilation: Dilation,
    /// The union of all domains, after a successful propagation.
    reachable: CellSet,
}

impl ArcConsistency {
    /// The number of 64-bit words in the domains of this many segments.
    pub fn matrix_words(puzzle: &WordSearchPuzzle, segments: usize) -> usize {
        segments * puzzle.usable.words.len()
    }

    pub fn new(puzzle: &WordSearchPuzzle, lattice: Arc<SegmentLattice>) -> Self {
        let (mut rows, mut classes) = (vec![None; puzzle.class_letters.len()], 0);
        let class_rows: Vec<usize> = (lattice.segments().iter())
            .map(|segment| {
                *rows[segment.class as usize].get_or_insert_with(|| {
                    classes += 1;
                    classes - 1
                })
            })
            .collect();
        let width = puzzle.usable.words.len();
        let mut class_cells = BitMatrix::new(classes, width);
        for place in puzzle.usable.place_count() {
            if let Some(row) = rows[puzzle.class(place) as usize] {
                class_cells.row_mut(row)[place as usize / 64] |= 1 << (place % 64);
            }
        }
        let boundaries = lattice.end() as usize + 1;
        Self {
            class_cells,
            domains: BitMatrix::new(class_rows.len(), width),
            before: BitMatrix::new(boundaries, width),
            after: BitMatrix::new(boundaries, width),
            demand: vec![0; 2 * classes],
            supply: BitMatrix::new(2 * classes, width),
            alternates: puzzle.layout.adjacency() == Adjacency::Four,
            dilation: Dilation::new(&puzzle.layout),
            reachable: CellSet::empty(&puzzle.layout),
            class_rows,
            lattice,
        }
    }

    /// Returns the `free` cells that the rest of the word can use, or the index of the segment at
    /// which propagation failed. Adds the cost to `ticks`.
    pub fn propagate(
        &mut self,
        start: WordStart<'_>,
        free: &CellSet,
        ticks: &mut u64,
    ) -> Result<&CellSet, usize> {
        let boundary = if let WordStart::After { boundary, .. } = start { boundary } else { 0 };
        let segments = self.lattice.segments_from(boundary);
        for segment in segments.clone() {
            let domain = self.domains.row_mut(segment);
            domain.copy_from_slice(self.class_cells.row(self.class_rows[segment]));
            intersect_with(domain, &free.words);
            if let (WordStart::Among(cells), 0) = (start, self.lattice.segments()[segment].from) {
                intersect_with(domain, &cells.words);
            }
        }
        for _ in 0..MAX_ROUNDS {
            *ticks += WORD_TICKS * (segments.len() * (self.domains.width + 2)) as u64;
            self.forward(start, segments.clone())?;
            self.backward(boundary, segments.clone())?;
            if !self.lattice.is_chain() || !self.eliminate_singletons(segments.clone())? {
                break;
            }
        }
        if self.lattice.is_chain() {
            self.check_pigeonhole(segments.clone())?;
        }
        self.reachable.words.fill(0);
        segments
            .for_each(|segment| union_with(&mut self.reachable.words, self.domains.row(segment)));
        Ok(&self.reachable)
    }

    fn forward(&mut self, start: WordStart<'_>, segments: Range<usize>) -> Result<(), usize> {
        self.before.clear_from(self.lattice.segments()[segments.start].from as usize);
        if let WordStart::After { head, boundary } = start {
            self.before.row_mut(boundary as usize)[head as usize / 64] = 1 << (head % 64);
        }
        for index in segments {
            let (segment, domain) = (self.lattice.segments()[index], self.domains.row_mut(index));
            if segment.from > 0 {
                self.dilation.retain_adjacent(domain, self.before.row(segment.from as usize));
            }
            if self.lattice.is_chain() && is_empty(domain) {
                return Err(index);
            }
            union_with(self.before.row_mut(segment.to as usize), domain);
        }
        Ok(())
    }

    fn backward(&mut self, boundary: u32, segments: Range<usize>) -> Result<(), usize> {
        self.after.clear_from(boundary as usize);
        for index in segments.clone().rev() {
            let (segment, domain) = (self.lattice.segments()[index], self.domains.row_mut(index));
            let (before, after) =
                (self.before.row(segment.from as usize), self.after.row(segment.to as usize));
            if segment.to < self.lattice.end() {
                self.dilation.retain_adjacent(domain, after);
                if segment.from > 0 {
                    self.dilation.retain_adjacent_to_two(domain, before, after);
                }
            }
            if self.lattice.is_chain() && is_empty(domain) {
                return Err(index);
            }
            union_with(self.after.row_mut(segment.from as usize), domain);
        }
        if is_empty(self.after.row(boundary as usize)) { Err(segments.start) } else { Ok(()) }
    }

    /// Removes each singleton domain's cell from the others. Returns whether any domain changed.
    fn eliminate_singletons(&mut self, segments: Range<usize>) -> Result<bool, usize> {
        let reserved = &mut self.reachable.words;
        reserved.fill(0);
        for segment in segments.clone() {
            let domain = self.domains.row(segment);
            if count_cells(domain) == 1 {
                if domain.iter().zip(&*reserved).any(|(cell, taken)| cell & taken != 0) {
                    return Err(segment);
                }
                union_with(reserved, domain);
            }
        }
        let mut lost = 0;
        for segment in segments {
            let domain = self.domains.row_mut(segment);
            if count_cells(domain) > 1 {
                for (cells, taken) in domain.iter_mut().zip(&*reserved) {
                    lost |= *cells & taken;
                    *cells &= !taken;
                }
            }
        }
        Ok(lost != 0)
    }

    fn check_pigeonhole(&mut self, segments: Range<usize>) -> Result<(), usize> {
        self.demand.fill(0);
        self.supply.clear_from(0);
        // Check every prefix of the segments, since those near the head have the smallest domains.
        for segment in segments {
            let group = 2 * self.class_rows[segment] + usize::from(self.alternates) * (segment % 2);
            self.demand[group] += 1;
            union_with(self.supply.row_mut(group), self.domains.row(segment));
            if count_cells(self.supply.row(group)) < self.demand[group] {
                return Err(segment);
            }
        }
        Ok(())
    }
}

fn intersect_with(cells: &mut [u64], other: &[u64]) {
    cells.iter_mut().zip(other).for_each(|(cells, other)| *cells &= other);
}

fn union_with(cells: &mut [u64], other: &[u64]) {
    cells.iter_mut().zip(other).for_each(|(cells, other)| *cells |= other);
}

fn is_empty(cells: &[u64]) -> bool {
    cells.iter().all(|&word| word == 0)
}

fn count_cells(cells: &[u64]) -> usize {
    cells.iter().map(|word| word.count_ones() as usize).sum()
}
