//! Chronological backtracking: fill the empty cells in row-major order, and try the values in
//! ascending order.

use std::sync::Arc;

use super::{SolvedGrid, SudokuPuzzle};
use crate::search::{Assignment, Problem, RejectReason, Rejection};

#[derive(Clone)]
pub struct Textbook {
    puzzle: Arc<SudokuPuzzle>,
    /// The choice at depth `d` fills `empty_cells[d - 1]`.
    empty_cells: Vec<usize>,
    /// The values in each unit, with one bit per value.
    used: Vec<u32>,
    chosen: Vec<u32>,
}

impl Textbook {
    pub fn new(puzzle: Arc<SudokuPuzzle>) -> Self {
        let empty_cells =
            (0..puzzle.givens.len()).filter(|&cell| puzzle.givens[cell].is_none()).collect();
        Self { empty_cells, used: puzzle.used_values(), chosen: Vec::new(), puzzle }
    }

    fn next_cell(&self) -> usize {
        self.empty_cells[self.chosen.len()]
    }

    fn toggle(&mut self, units: [usize; 3], value: u32) {
        units.iter().for_each(|&unit| self.used[unit] ^= 1 << value);
    }
}

impl Problem for Textbook {
    /// The units of the cell to fill. Its branches are the values.
    type ChoicePoint = [usize; 3];
    type Solution = SolvedGrid;

    fn choice_point(&mut self) -> ([usize; 3], u32) {
        if self.is_solved() {
            ([0; 3], 0)
        } else {
            (self.puzzle.units(self.next_cell()), self.puzzle.side as u32)
        }
    }

    fn rejection(&self, units: &[usize; 3], value: u32) -> Option<RejectReason> {
        units
            .iter()
            .any(|&unit| self.used[unit] >> value & 1 == 1)
            .then_some(RejectReason::Conflict)
    }

    fn describe_rejection(&self, units: &[usize; 3], value: u32, emit: impl FnOnce(Rejection<'_>)) {
        let chosen =
            self.empty_cells.iter().zip(&self.chosen).map(|(&cell, &value)| (cell, value as u8));
        let equal =
            self.puzzle.given_cells().chain(chosen).filter(|entry| u32::from(entry.1) == value);
        let is_peer =
            |&cell: &usize| self.puzzle.units(cell).iter().any(|unit| units.contains(unit));
        let mut causes: Vec<_> =
            equal.map(|entry| entry.0).filter(is_peer).map(|cell| self.puzzle.cell(cell)).collect();
        causes.sort_unstable();
        emit(Rejection {
            assignment: self.puzzle.assignment(self.next_cell(), value as usize),
            causes: &causes,
        });
    }

    fn choose(&mut self, &units: &[usize; 3], value: u32) {
        self.toggle(units, value);
        self.chosen.push(value);
    }

    fn unchoose(&mut self) {
        let value = self.chosen.pop().expect("there is a choice to undo");
        self.toggle(self.puzzle.units(self.next_cell()), value);
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(
                self.puzzle
                    .assignment(self.empty_cells[depth - 1], self.chosen[depth - 1] as usize),
            );
        }
    }

    fn is_solved(&self) -> bool {
        self.chosen.len() == self.empty_cells.len()
    }

    fn solution(&self) -> SolvedGrid {
        self.puzzle.solved_grid(|cell| match self.empty_cells.binary_search(&cell) {
            Ok(index) => self.chosen[index] as usize,
            Err(_) => {
                self.puzzle.givens[cell].expect("a cell that is not empty has a given").into()
            }
        })
    }

    fn picture(&self) -> Vec<String> {
        self.solution().picture()
    }
}
