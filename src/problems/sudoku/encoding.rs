//! A Sudoku as a Boolean formula, with one variable for each candidate of each open cell.

use super::SudokuPuzzle;
use crate::learning::{Encoding, Formula, Literal};
use crate::rows::Rows;

impl SudokuPuzzle {
    /// The branch key of a value in a cell.
    #[inline]
    pub(super) fn key(&self, cell: usize, value: usize) -> u32 {
        (cell * self.side + value) as u32
    }

    /// `candidates` has one bit per value. A cell that has one value must have removed it from its
    /// peers, so that it can be left out.
    pub(super) fn encode(&self, candidates: impl Fn(usize) -> u32) -> Encoding {
        let (mut formula, mut keys) = (Formula::default(), Vec::new());
        let (mut in_units, mut literals) = (Vec::<(u32, Literal)>::new(), Vec::new());
        for cell in 0..self.givens.len() {
            let values = candidates(cell) & self.all_values();
            if values.is_power_of_two() {
                continue;
            }
            literals.clear();
            for value in (0..self.side).filter(|value| values >> value & 1 == 1) {
                let literal = formula.add_variable();
                keys.push(self.key(cell, value));
                literals.push(literal);
                in_units.extend(self.units(cell).map(|unit| (self.key(unit, value), literal)));
            }
            formula.exactly_one(&literals);
        }
        // After propagation, a value that has no open cell in a unit has been placed there.
        let places = Rows::grouped(3 * self.side * self.side, &in_units);
        for places in (0..places.len()).map(|at| &places[at]).filter(|places| !places.is_empty()) {
            formula.exactly_one(places);
        }
        Encoding { formula, keys }
    }
}
