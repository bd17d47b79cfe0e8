//! The givens, and the shape of the grid.

use std::sync::OnceLock;

use super::{Filled, reading};
use crate::grid::Cell;
use crate::problems::{Drawing, Infeasibility};
use crate::search::Assignment;

/// Value 0 is written `1`, and value 9 `A`.
const SYMBOLS: &str = "123456789ABCDEFGHIJKLMNOP";

#[derive(Debug)]
pub struct Puzzle {
    pub side: usize,
    units: &'static [[u8; 3]],
    /// Row by row, with values from 0.
    pub(super) givens: Vec<Option<u8>>,
}

impl Puzzle {
    pub fn read(grid: &[String]) -> Result<Self, String> {
        let givens = reading::read(grid)?;
        let side = givens.len().isqrt();
        Ok(Self { side, units: units_of_cells(side), givens })
    }

    /// The row, the column and the box of a cell, each numbered among all `3 * side` units.
    #[inline]
    pub(super) fn units(&self, cell: usize) -> [usize; 3] {
        self.units[cell].map(usize::from)
    }

    pub(super) fn given_cells(&self) -> impl Iterator<Item = (usize, u8)> {
        self.givens.iter().enumerate().filter_map(|(cell, value)| Some((cell, (*value)?)))
    }

    /// Two equal givens in one unit. No search may start from such a grid.
    pub fn clash(&self) -> Option<Infeasibility> {
        let mut seen = [0u32; 75];
        self.given_cells().find_map(|(cell, value)| {
            let units = self.units(cell);
            let Some(kind) = (0..3).find(|&kind| seen[units[kind]] >> value & 1 == 1) else {
                units.iter().for_each(|&unit| seen[unit] |= 1 << value);
                return None;
            };
            let (first, _) = self
                .given_cells()
                .find(|&(other, its)| its == value && self.units(other)[kind] == units[kind])?;
            let (cells, unit) =
                ([self.cell(first), self.cell(cell)], ["row", "column", "box"][kind]);
            let explanation = format!(
                "{} and {} are both {}, in one {unit}.",
                cells[0],
                cells[1],
                symbol(value.into())
            );
            Some(Infeasibility::new(explanation, cells))
        })
    }

    /// An empty cell that the givens leave no value.
    pub fn dead_cell(&self) -> Option<Infeasibility> {
        let taken = self.taken_values();
        let is_dead = |&cell: &usize| {
            self.units(cell).iter().fold(0, |all, &unit| all | taken[unit]) == self.all_values()
        };
        let cell = self.cell(
            (0..self.givens.len()).filter(|&cell| self.givens[cell].is_none()).find(is_dead)?,
        );
        Some(Infeasibility::new(
            format!("The row, column and box of {cell} hold every value already."),
            [cell],
        ))
    }

    /// The givens in each unit, a bit a value.
    pub(super) fn taken_values(&self) -> Vec<u32> {
        let mut taken = vec![0; 3 * self.side];
        for (cell, value) in self.given_cells() {
            self.units(cell).iter().for_each(|&unit| taken[unit] |= 1 << value);
        }
        taken
    }

    pub(super) fn all_values(&self) -> u32 {
        (1 << self.side) - 1
    }

    fn cell(&self, cell: usize) -> Cell {
        Cell::new(cell / self.side, cell % self.side)
    }

    pub(super) fn assignment(&self, cell: usize, value: usize) -> Assignment<'static> {
        Assignment { cell: Some(self.cell(cell)), value: symbol(value) }
    }

    pub(super) fn filled(&self, value: impl Fn(usize) -> usize) -> Filled {
        let row = |row| {
            (row * self.side..(row + 1) * self.side).map(|cell| symbol(value(cell))).collect()
        };
        Filled { rows: (0..self.side).map(row).collect() }
    }

    pub fn draw(&self) -> Drawing {
        let given = |cell: Cell| self.givens[cell.row as usize * self.side + cell.column as usize];
        Drawing::new(self.side, self.side, |cell| {
            given(cell).map_or("", |value| symbol(value.into()))
        })
    }
}

impl Filled {
    pub(super) fn picture(&self) -> Vec<String> {
        let symbol = |cell: Cell| &self.rows[cell.row as usize][cell.column as usize..][..1];
        Drawing::new(self.rows.len(), self.rows.len(), symbol).lines
    }
}

/// Kept for each side, since these divisions would cost more than solving an easy puzzle.
fn units_of_cells(side: usize) -> &'static [[u8; 3]] {
    static BY_SIDE: [OnceLock<Vec<[u8; 3]>>; 26] = [const { OnceLock::new() }; _];
    let (high, wide) = (side.isqrt(), side / side.isqrt());
    let units = |(row, column)| [row, side + column, 2 * side + row / high * high + column / wide];
    let cells = (0..side * side).map(|cell| (cell / side, cell % side));
    BY_SIDE[side].get_or_init(|| cells.map(|cell| units(cell).map(|unit| unit as u8)).collect())
}

fn symbol(value: usize) -> &'static str {
    &SYMBOLS[value..=value]
}
