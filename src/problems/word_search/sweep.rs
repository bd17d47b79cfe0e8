//! Works out which cells can still stand at each piece of the word.
//!
//! A piece needs a cell of its kind, next to one that can stand before it and one that can stand
//! after it. Sweeping that rule forward and backward over bitboards takes in walled letters,
//! distances and parity at once. It forgets that a path uses no cell twice, so three rules bring
//! part of that back:
//!
//! - an inner piece needs two different neighbours;
//! - a piece with one cell left takes that cell from all others;
//! - the pieces of one kind need as many cells as they are. With four neighbours, that holds for
//!   the even and the odd pieces apart.

use std::ops::Range;
use std::sync::Arc;

use super::Puzzle;
use super::spelling::Spelling;
use crate::grid::{Adjacency, CellSet, Place, Spreader};

const WORD_TICKS: u64 = 12;

/// Later rounds seldom find more.
const MAX_ROUNDS: usize = 3;

/// Where the rest of the word starts.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// Next to the end of a path that has reached `joint`.
    After { head: Place, joint: u32 },
    /// On any of these cells.
    Among(&'a CellSet),
}

/// Bitboards of equal length, side by side.
#[derive(Clone)]
struct Table {
    words: Vec<u64>,
    width: usize,
}

impl Table {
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
pub struct Sweep {
    spelling: Arc<Spelling>,
    /// The cells of each kind in the spelling, and which of those rows each piece has.
    of_kind: Table,
    kind_rows: Vec<usize>,
    /// For each piece, the cells where it can stand.
    domains: Table,
    /// For each joint, the cells of the pieces that end there, and of those that start there.
    before: Table,
    after: Table,
    /// For each kind's even and odd pieces, how many they are and the cells that they can use.
    demand: Vec<usize>,
    supply: Table,
    alternates: bool,
    spreader: Spreader,
    /// Every cell where some piece can stand, after a sweep that succeeded.
    reachable: CellSet,
}

impl Sweep {
    /// How many words of memory one table takes for `pieces` pieces.
    pub fn size(puzzle: &Puzzle, pieces: usize) -> usize {
        pieces * puzzle.useful.words.len()
    }

    pub fn new(puzzle: &Puzzle, spelling: Arc<Spelling>) -> Self {
        let (mut rows, mut kinds) = (vec![None; puzzle.kind_letters.len()], 0);
        let kind_rows: Vec<usize> = (spelling.pieces().iter())
            .map(|piece| {
                *rows[piece.kind as usize].get_or_insert_with(|| {
                    kinds += 1;
                    kinds - 1
                })
            })
            .collect();
        let width = puzzle.useful.words.len();
        let mut of_kind = Table::new(kinds, width);
        for place in puzzle.useful.places() {
            if let Some(row) = rows[puzzle.kind(place) as usize] {
                of_kind.row_mut(row)[place as usize / 64] |= 1 << (place % 64);
            }
        }
        let joints = spelling.end() as usize + 1;
        Self {
            of_kind,
            domains: Table::new(kind_rows.len(), width),
            before: Table::new(joints, width),
            after: Table::new(joints, width),
            demand: vec![0; 2 * kinds],
            supply: Table::new(2 * kinds, width),
            alternates: puzzle.layout.adjacency() == Adjacency::Four,
            spreader: Spreader::new(&puzzle.layout),
            reachable: CellSet::empty(&puzzle.layout),
            kind_rows,
            spelling,
        }
    }

    /// The `free` cells that the rest of the word can use. If it provably cannot be spelt, gives
    /// the piece that showed it instead. Adds its cost to `ticks`.
    pub fn run(
        &mut self,
        start: Start<'_>,
        free: &CellSet,
        ticks: &mut u64,
    ) -> Result<&CellSet, usize> {
        let joint = if let Start::After { joint, .. } = start { joint } else { 0 };
        let pieces = self.spelling.pieces_after(joint);
        for piece in pieces.clone() {
            let domain = self.domains.row_mut(piece);
            domain.copy_from_slice(self.of_kind.row(self.kind_rows[piece]));
            intersect(domain, &free.words);
            if let (Start::Among(cells), 0) = (start, self.spelling.pieces()[piece].from) {
                intersect(domain, &cells.words);
            }
        }
        for _ in 0..MAX_ROUNDS {
            *ticks += WORD_TICKS * (pieces.len() * (self.domains.width + 2)) as u64;
            self.forward(start, pieces.clone())?;
            self.backward(joint, pieces.clone())?;
            if !self.spelling.is_chain() || !self.reserve_last_cells(pieces.clone())? {
                break;
            }
        }
        if self.spelling.is_chain() {
            self.check_supply(pieces.clone())?;
        }
        self.reachable.words.fill(0);
        pieces.for_each(|piece| unite(&mut self.reachable.words, self.domains.row(piece)));
        Ok(&self.reachable)
    }

    fn forward(&mut self, start: Start<'_>, pieces: Range<usize>) -> Result<(), usize> {
        self.before.clear_from(self.spelling.pieces()[pieces.start].from as usize);
        if let Start::After { head, joint } = start {
            self.before.row_mut(joint as usize)[head as usize / 64] = 1 << (head % 64);
        }
        for index in pieces {
            let (piece, domain) = (self.spelling.pieces()[index], self.domains.row_mut(index));
            if piece.from > 0 {
                self.spreader.keep_next_to(domain, self.before.row(piece.from as usize));
            }
            if self.spelling.is_chain() && is_empty(domain) {
                return Err(index);
            }
            unite(self.before.row_mut(piece.to as usize), domain);
        }
        Ok(())
    }

    fn backward(&mut self, joint: u32, pieces: Range<usize>) -> Result<(), usize> {
        self.after.clear_from(joint as usize);
        for index in pieces.clone().rev() {
            let (piece, domain) = (self.spelling.pieces()[index], self.domains.row_mut(index));
            let (before, after) =
                (self.before.row(piece.from as usize), self.after.row(piece.to as usize));
            if piece.to < self.spelling.end() {
                self.spreader.keep_next_to(domain, after);
                if piece.from > 0 {
                    self.spreader.keep_next_to_two(domain, before, after);
                }
            }
            if self.spelling.is_chain() && is_empty(domain) {
                return Err(index);
            }
            unite(self.after.row_mut(piece.from as usize), domain);
        }
        if is_empty(self.after.row(joint as usize)) { Err(pieces.start) } else { Ok(()) }
    }

    /// Lets each piece with one cell left keep it. Returns whether another piece lost a cell.
    fn reserve_last_cells(&mut self, pieces: Range<usize>) -> Result<bool, usize> {
        let reserved = &mut self.reachable.words;
        reserved.fill(0);
        for piece in pieces.clone() {
            let domain = self.domains.row(piece);
            if size(domain) == 1 {
                if domain.iter().zip(&*reserved).any(|(cell, taken)| cell & taken != 0) {
                    return Err(piece);
                }
                unite(reserved, domain);
            }
        }
        let mut lost = 0;
        for piece in pieces {
            let domain = self.domains.row_mut(piece);
            if size(domain) > 1 {
                for (cells, taken) in domain.iter_mut().zip(&*reserved) {
                    lost |= *cells & taken;
                    *cells &= !taken;
                }
            }
        }
        Ok(lost != 0)
    }

    fn check_supply(&mut self, pieces: Range<usize>) -> Result<(), usize> {
        self.demand.fill(0);
        self.supply.clear_from(0);
        // Every run of pieces from the head must fit, and those near it have the fewest cells.
        for piece in pieces {
            let class = 2 * self.kind_rows[piece] + usize::from(self.alternates) * (piece % 2);
            self.demand[class] += 1;
            unite(self.supply.row_mut(class), self.domains.row(piece));
            if size(self.supply.row(class)) < self.demand[class] {
                return Err(piece);
            }
        }
        Ok(())
    }
}

fn intersect(cells: &mut [u64], other: &[u64]) {
    cells.iter_mut().zip(other).for_each(|(cells, other)| *cells &= other);
}

fn unite(cells: &mut [u64], other: &[u64]) {
    cells.iter_mut().zip(other).for_each(|(cells, other)| *cells |= other);
}

fn is_empty(cells: &[u64]) -> bool {
    cells.iter().all(|&word| word == 0)
}

fn size(cells: &[u64]) -> usize {
    cells.iter().map(|word| word.count_ones() as usize).sum()
}
