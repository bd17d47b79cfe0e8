//! The structure of a Sudoku as the techniques see it: units, peers and rules.
//!
//! A *unit* holds every value once. Two cells are *peers*, and *see* each other, if they cannot
//! hold the same value. A set of cells within a unit is a mask of their *positions* in it.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::rules::{self, Rule};
use crate::analysis::bits::bits;
use crate::grid::Cell;
use crate::problems::sudoku::VariantSudoku;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Box,
    Region,
    Row,
    Column,
    Diagonal,
}

#[derive(Debug)]
pub struct Unit {
    pub kind: UnitKind,
    pub cells: Vec<usize>,
    /// The other units that share at least two cells with this one.
    pub crossings: Vec<Crossing>,
}

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub other: usize,
    /// The shared cells, as positions in this unit and in the other.
    pub here: u32,
    pub there: u32,
}

/// A variant rule that makes peers of cells that share no row, column or box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PeerRule {
    Diagonal,
    AntiKnight,
    AntiKing,
    Cage,
    Renban,
}

#[derive(Debug)]
pub struct Layout {
    pub side: usize,
    /// The boxes, the rows, the columns, and then any diagonals.
    pub units: Vec<Unit>,
    /// The rules of the puzzle, and then the sums that follow from its cages.
    pub rules: Vec<Rule>,
    pub cells: Vec<CellLinks>,
    pub has_extra_peers: bool,
    /// For each cell and unit, the positions of the cell's peers.
    seen: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct CellLinks {
    /// Each unit of the cell, with the cell's position in it. The box, row and column come first.
    pub units: ArrayVec<(u8, u8), 5>,
    pub extra_peers: Vec<(usize, PeerRule)>,
    pub rules: Vec<usize>,
}

impl Layout {
    /// The puzzle's rules must have a solution. Its givens and pencil marks are not used.
    pub fn new(puzzle: &VariantSudoku) -> Self {
        let (side, units) = (puzzle.side, units_of(puzzle));
        let mut cells = vec![CellLinks::default(); side * side];
        for (index, unit) in (0..).zip(&units) {
            for (position, &cell) in (0..).zip(&unit.cells) {
                cells[cell].units.push((index, position));
            }
        }
        let seen = vec![0; cells.len() * units.len()];
        let rules = rules::stated(puzzle);
        let mut layout = Self { side, units, rules, cells, has_extra_peers: false, seen };
        layout.add_crossings();
        layout.add_peers(puzzle);
        let derived = rules::derived_sums(&layout);
        layout.rules.extend(derived);
        for (index, rule) in layout.rules.iter().enumerate() {
            rule.cells.iter().for_each(|&cell| layout.cells[cell].rules.push(index));
        }
        layout
    }

    fn add_crossings(&mut self) {
        for index in 0..self.units.len() {
            let none = |other| Crossing { other, here: 0, there: 0 };
            let mut crossings: Vec<_> = (0..self.units.len()).map(none).collect();
            for (position, &cell) in self.units[index].cells.iter().enumerate() {
                for (other, other_position) in self.units_of(cell) {
                    crossings[other].here |= 1 << position;
                    crossings[other].there |= 1 << other_position;
                }
            }
            crossings.retain(|crossing| crossing.other != index && crossing.here.count_ones() > 1);
            self.units[index].crossings = crossings;
        }
    }

    fn add_peers(&mut self, puzzle: &VariantSudoku) {
        for index in 0..self.units.len() {
            let rule = (index >= self.columns().end).then_some(PeerRule::Diagonal);
            self.link_all(&self.units[index].cells.clone(), rule);
        }
        for pair in puzzle.chess_pairs() {
            let [one, other] = pair.map(|cell| self.cell(cell));
            let touch = one.row.abs_diff(other.row) == one.column.abs_diff(other.column);
            self.link_all(
                &pair,
                Some(if touch { PeerRule::AntiKing } else { PeerRule::AntiKnight }),
            );
        }
        puzzle.cages.iter().for_each(|cage| self.link_all(&cage.cells, Some(PeerRule::Cage)));
        puzzle.renbans.iter().for_each(|line| self.link_all(line, Some(PeerRule::Renban)));
    }

    fn link_all(&mut self, group: &[usize], rule: Option<PeerRule>) {
        for &cell in group {
            for &peer in group.iter().filter(|&&peer| peer != cell) {
                if let Some(rule) = rule.filter(|_| !self.sees(cell, peer)) {
                    self.cells[cell].extra_peers.push((peer, rule));
                    self.has_extra_peers = true;
                }
                for &(unit, position) in &self.cells[peer].units {
                    self.seen[cell * self.units.len() + usize::from(unit)] |= 1 << position;
                }
            }
        }
    }

    pub fn boxes(&self) -> Range<usize> {
        0..self.side
    }

    pub fn rows(&self) -> Range<usize> {
        self.side..2 * self.side
    }

    pub fn columns(&self) -> Range<usize> {
        2 * self.side..3 * self.side
    }

    /// Each unit of `cell`, with the cell's position in it.
    #[inline]
    pub fn units_of(&self, cell: usize) -> impl Iterator<Item = (usize, usize)> {
        self.cells[cell].units.iter().map(|&(unit, position)| (unit.into(), position.into()))
    }

    #[inline]
    pub fn cells_at(&self, unit: usize, positions: u32) -> impl Iterator<Item = usize> + Clone {
        let cells = &self.units[unit].cells;
        bits(positions).map(|position| cells[position])
    }

    /// The positions in `unit` of the peers of `cell`.
    #[inline]
    pub fn seen_from(&self, cell: usize, unit: usize) -> u32 {
        self.seen[cell * self.units.len() + unit]
    }

    /// The columns of the peers of `cell` in each row.
    #[inline]
    pub fn peers_by_row(&self, cell: usize) -> &[u32] {
        &self.seen[cell * self.units.len()..][self.rows()]
    }

    #[inline]
    pub fn sees(&self, cell: usize, other: usize) -> bool {
        let (unit, position) = self.cells[other].units[0];
        self.seen_from(cell, unit.into()) >> position & 1 == 1
    }

    /// Whether only its row, column and box constrain the cell.
    pub fn is_plain(&self, cell: usize) -> bool {
        self.cells[cell].extra_peers.is_empty() && self.cells[cell].rules.is_empty()
    }

    pub fn cell(&self, cell: usize) -> Cell {
        Cell::new(cell / self.side, cell % self.side)
    }
}

fn units_of(puzzle: &VariantSudoku) -> Vec<Unit> {
    let side = puzzle.side;
    let unit = |kind, cells: Vec<usize>| Unit { kind, cells, crossings: Vec::new() };
    let line = |kind, first, step| unit(kind, (0..side).map(|i| first + i * step).collect());
    let has_boxes = (2..side)
        .filter(|&rows| side.is_multiple_of(rows))
        .any(|rows| VariantSudoku::with_boxes(side, rows).regions == puzzle.regions);
    let box_kind = if has_boxes { UnitKind::Box } else { UnitKind::Region };
    let mut units: Vec<_> = (0..side).map(|_| unit(box_kind, Vec::new())).collect();
    for (cell, &region) in puzzle.regions.iter().enumerate() {
        units[usize::from(region)].cells.push(cell);
    }
    units.extend((0..side).map(|row| line(UnitKind::Row, row * side, 1)));
    units.extend((0..side).map(|column| line(UnitKind::Column, column, side)));
    if puzzle.diagonals {
        units.push(line(UnitKind::Diagonal, 0, side + 1));
        units.push(line(UnitKind::Diagonal, side - 1, side - 1));
    }
    units
}
