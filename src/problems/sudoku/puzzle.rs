//! The model of a Sudoku: its givens and its units. A unit is a row, a column or a box.

use std::sync::OnceLock;

use crate::grid::Cell;
use crate::problems::{Drawing, Infeasibility};
use crate::search::Assignment;

pub const SIDES: [usize; 5] = [4, 6, 9, 16, 25];

/// Value 0 is written `1`, and value 9 `A`.
pub const SYMBOLS: &str = "123456789ABCDEFGHIJKLMNOP";

#[derive(Debug)]
pub struct SudokuPuzzle {
    pub side: usize,
    units: &'static [[u8; 3]],
    /// In row-major order, with values from 0.
    pub givens: Vec<Option<u8>>,
}

impl SudokuPuzzle {
    /// `givens` is in row-major order, with values from 0 and `None` for an empty cell. Givens that
    /// break the rules are valid input: see [`conflict`](Self::conflict).
    pub fn new(side: usize, givens: Vec<Option<u8>>) -> Result<Self, String> {
        if !SIDES.contains(&side) {
            return Err(format!("has side {side}, but needs 4, 6, 9, 16 or 25"));
        }
        if givens.len() != side * side {
            return Err(format!("has {} cells, but needs {}", givens.len(), side * side));
        }
        let puzzle = Self { side, units: units_of_cells(side), givens };
        let invalid = puzzle.given_cells().find(|&(_, value)| usize::from(value) >= side);
        if let Some((cell, value)) = invalid {
            let (cell, last) = (puzzle.cell(cell), side - 1);
            return Err(format!("cell {cell} has value {value}, but needs one from 0 to {last}"));
        }
        Ok(puzzle)
    }

    /// The row, the column and the box of a cell, as indexes among all `3 * side` units.
    #[inline]
    pub(super) fn units(&self, cell: usize) -> [usize; 3] {
        self.units[cell].map(usize::from)
    }

    pub(super) fn given_cells(&self) -> impl Iterator<Item = (usize, u8)> {
        self.givens.iter().enumerate().filter_map(|(cell, value)| Some((cell, (*value)?)))
    }

    /// Two equal givens in one unit. The searches assume that there is no such conflict.
    pub fn conflict(&self) -> Option<Infeasibility> {
        let mut seen = [0u32; 75];
        self.given_cells().find_map(|(cell, value)| {
            let units = self.units(cell);
            let Some(kind) = (0..3).find(|&kind| seen[units[kind]] >> value & 1 == 1) else {
                units.iter().for_each(|&unit| seen[unit] |= 1 << value);
                return None;
            };
            let (first, _) = self.given_cells().find(|&(other, other_value)| {
                other_value == value && self.units(other)[kind] == units[kind]
            })?;
            let (cells, unit) =
                ([self.cell(first), self.cell(cell)], ["row", "column", "box"][kind]);
            let explanation = format!(
                "{} and {} are both {}, and are in the same {unit}.",
                cells[0],
                cells[1],
                symbol(value.into())
            );
            Some(Infeasibility::new(explanation, cells))
        })
    }

    /// A domain wipe-out: an empty cell for which the givens leave no candidate.
    pub fn wiped_out_cell(&self) -> Option<Infeasibility> {
        let used = self.used_values();
        let is_wiped_out = |&cell: &usize| {
            self.units(cell).iter().fold(0, |all, &unit| all | used[unit]) == self.all_values()
        };
        let cell = self.cell(
            (0..self.givens.len())
                .filter(|&cell| self.givens[cell].is_none())
                .find(is_wiped_out)?,
        );
        Some(Infeasibility::new(
            format!("The row, column and box of {cell} already contain every value."),
            [cell],
        ))
    }

    /// The given values in each unit, with one bit per value.
    pub(super) fn used_values(&self) -> Vec<u32> {
        let mut used = vec![0; 3 * self.side];
        for (cell, value) in self.given_cells() {
            self.units(cell).iter().for_each(|&unit| used[unit] |= 1 << value);
        }
        used
    }

    pub(super) fn all_values(&self) -> u32 {
        (1 << self.side) - 1
    }

    pub(super) fn cell(&self, cell: usize) -> Cell {
        Cell::new(cell / self.side, cell % self.side)
    }

    pub(super) fn assignment(&self, cell: usize, value: usize) -> Assignment<'static> {
        Assignment::in_cell(self.cell(cell), symbol(value))
    }

    pub(super) fn solved_grid(&self, value: impl Fn(usize) -> usize) -> SolvedGrid {
        SolvedGrid { values: (0..self.givens.len()).map(|cell| value(cell) as u8).collect() }
    }

    pub fn draw(&self) -> Drawing {
        let given = |cell: Cell| self.givens[cell.row as usize * self.side + cell.column as usize];
        Drawing::new(self.side, self.side, |cell| {
            given(cell).map_or("", |value| symbol(value.into()))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolvedGrid {
    /// In row-major order, with values from 0.
    pub values: Vec<u8>,
}

impl SolvedGrid {
    /// One string per row, with one character per cell.
    pub fn rows(&self) -> Vec<String> {
        let text = |row: &[u8]| row.iter().map(|&value| symbol(value.into())).collect();
        self.values.chunks(self.values.len().isqrt()).map(text).collect()
    }

    pub(super) fn picture(&self) -> Vec<String> {
        let side = self.values.len().isqrt();
        let value = |cell: Cell| self.values[cell.row as usize * side + cell.column as usize];
        Drawing::new(side, side, |cell| symbol(value(cell).into())).lines
    }
}

/// The table is cached for each side, because its divisions cost more than solving an easy puzzle.
fn units_of_cells(side: usize) -> &'static [[u8; 3]] {
    static BY_SIDE: [OnceLock<Vec<[u8; 3]>>; 26] = [const { OnceLock::new() }; _];
    let (box_height, box_width) = (side.isqrt(), side / side.isqrt());
    let units = |(row, column)| {
        [row, side + column, 2 * side + row / box_height * box_height + column / box_width]
    };
    let cells = (0..side * side).map(|cell| (cell / side, cell % side));
    BY_SIDE[side].get_or_init(|| cells.map(|cell| units(cell).map(|unit| unit as u8)).collect())
}

pub(super) fn symbol(value: usize) -> &'static str {
    &SYMBOLS[value..=value]
}
