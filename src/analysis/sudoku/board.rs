//! A partly solved grid with its pencil marks, indexed both by cell and by unit and value.

use arrayvec::ArrayVec;

use super::layout::Layout;
use crate::analysis::bits::bits;
use crate::problems::sudoku::VariantSudoku;

/// One mask for each value, row or cell of a unit.
pub type Masks = ArrayVec<u32, 25>;

/// A value in a cell. Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub cell: usize,
    pub value: usize,
}

#[derive(Clone)]
pub struct Board<'a> {
    pub layout: &'a Layout,
    values: Vec<Option<u8>>,
    /// The candidates of each cell, with one bit per value. A filled cell has none.
    marks: Vec<u32>,
    /// For each unit and value, the positions of the cells that have it as a candidate.
    positions: Vec<u32>,
    /// For each unit, the positions of its empty cells.
    empty: Vec<u32>,
}

impl<'a> Board<'a> {
    /// The givens and the pencil marks of `puzzle`, which must have a solution.
    pub fn new(layout: &'a Layout, puzzle: &VariantSudoku) -> Self {
        let (values, allowed) = (&puzzle.givens, &puzzle.candidates);
        let mut used = vec![0u32; layout.units.len()];
        for (cell, value) in values.iter().enumerate() {
            let bit = value.map_or(0, |value| 1 << value);
            layout.units_of(cell).take(3).for_each(|(unit, _)| used[unit] |= bit);
        }
        let mut board = Self {
            layout,
            values: values.clone(),
            marks: vec![0; values.len()],
            positions: vec![0; layout.units.len() * layout.side],
            empty: vec![0; layout.units.len()],
        };
        for cell in (0..values.len()).filter(|&cell| values[cell].is_none()) {
            let marks = layout.units_of(cell).fold(allowed[cell], |m, (unit, _)| m & !used[unit]);
            board.marks[cell] = marks;
            for (unit, position) in layout.units_of(cell) {
                board.empty[unit] |= 1 << position;
                bits(marks).for_each(|v| board.positions[unit * layout.side + v] |= 1 << position);
            }
        }
        board
    }

    /// Copies the state of `other`, which has the same layout, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.values.copy_from_slice(&other.values);
        self.marks.copy_from_slice(&other.marks);
        self.positions.copy_from_slice(&other.positions);
        self.empty.copy_from_slice(&other.empty);
    }

    #[inline]
    pub fn value(&self, cell: usize) -> Option<usize> {
        self.values[cell].map(usize::from)
    }

    #[inline]
    pub fn marks(&self, cell: usize) -> u32 {
        self.marks[cell]
    }

    /// The values that the cell can have: its candidates, or its value if it is filled.
    #[inline]
    pub fn domain(&self, cell: usize) -> u32 {
        self.values[cell].map_or(self.marks[cell], |value| 1 << value)
    }

    #[inline]
    pub fn has(&self, Candidate { cell, value }: Candidate) -> bool {
        self.marks[cell] >> value & 1 == 1
    }

    #[inline]
    pub fn positions(&self, unit: usize, value: usize) -> u32 {
        self.positions[unit * self.layout.side + value]
    }

    /// The positions of each value in `unit`.
    #[inline]
    pub fn positions_by_value(&self, unit: usize) -> &[u32] {
        &self.positions[unit * self.layout.side..][..self.layout.side]
    }

    #[inline]
    pub fn empty_positions(&self, unit: usize) -> u32 {
        self.empty[unit]
    }

    pub fn is_full(&self) -> bool {
        self.empty.iter().all(|&positions| positions == 0)
    }

    pub fn cells(&self) -> std::ops::Range<usize> {
        0..self.marks.len()
    }

    pub fn candidates(&self) -> impl Iterator<Item = Candidate> {
        self.cells().flat_map(|cell| self.candidates_in(cell, u32::MAX))
    }

    /// The candidates of `cell` that are among `values`.
    #[inline]
    pub fn candidates_in(
        &self,
        cell: usize,
        values: u32,
    ) -> impl Iterator<Item = Candidate> + use<> {
        bits(self.marks[cell] & values).map(move |value| Candidate { cell, value })
    }

    /// The candidates for `value` among some positions of `unit`.
    #[inline]
    pub fn candidates_at(
        &self,
        unit: usize,
        positions: u32,
        value: usize,
    ) -> impl Iterator<Item = Candidate> + use<'a> {
        let cells = self.layout.cells_at(unit, positions & self.positions(unit, value));
        cells.map(move |cell| Candidate { cell, value })
    }

    /// The candidates for `value` whose cells see all of `cells`.
    pub fn seeing_all(&self, value: usize, cells: impl Iterator<Item = usize>) -> Vec<Candidate> {
        let rows = self.layout.rows().zip(self.columns_seeing_all(value, cells));
        rows.flat_map(|(row, columns)| self.candidates_at(row, columns, value)).collect()
    }

    /// The same, as the columns in each row.
    pub fn columns_seeing_all(&self, value: usize, cells: impl Iterator<Item = usize>) -> Masks {
        let mut seen: Masks = self.layout.rows().map(|row| self.positions(row, value)).collect();
        for cell in cells {
            let peers = self.layout.peers_by_row(cell);
            seen.iter_mut().zip(peers).for_each(|(columns, peers)| *columns &= peers);
        }
        seen
    }

    #[inline]
    pub fn eliminate(&mut self, Candidate { cell, value }: Candidate) {
        self.marks[cell] &= !(1 << value);
        for (unit, position) in self.layout.units_of(cell) {
            self.positions[unit * self.layout.side + value] &= !(1 << position);
        }
    }

    /// Fills a cell, and removes the value from the rest of its row, column and box. Removing it
    /// from any other peer is a deduction of its own.
    pub fn place(&mut self, Candidate { cell, value }: Candidate) {
        self.values[cell] = Some(value as u8);
        self.candidates_in(cell, u32::MAX).for_each(|own| self.eliminate(own));
        for (unit, position) in self.layout.units_of(cell) {
            self.empty[unit] &= !(1 << position);
        }
        for (unit, _) in self.layout.units_of(cell).take(3) {
            self.candidates_at(unit, u32::MAX, value).for_each(|peer| self.eliminate(peer));
        }
    }

    /// Records a value and changes no candidate, for a trial that removes them one at a time.
    pub fn set_value(&mut self, Candidate { cell, value }: Candidate) {
        self.values[cell] = Some(value as u8);
    }
}
