//! Chronological backtracking: fill the columns from left to right, and try the rows from top to
//! bottom.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::board::{COLUMNS, FreeLines, attacks, queen_on};
use super::{Placement, QueensBoard};
use crate::grid::Cell;
use crate::search::{Assignment, Problem, RejectReason, Rejection};

#[derive(Clone)]
pub struct Textbook {
    board: Arc<QueensBoard>,
    /// The columns without a placed queen. The choice at depth `d` fills `columns[d - 1]`.
    columns: Vec<u16>,
    lines: FreeLines,
    queens: Vec<Cell>,
}

impl Textbook {
    pub fn new(board: Arc<QueensBoard>) -> Self {
        let (columns, lines) = (board.lines.open(COLUMNS).collect(), board.lines.clone());
        Self { board, columns, lines, queens: Vec::new() }
    }
}

impl Problem for Textbook {
    /// The column to fill. Its branches are the rows.
    type ChoicePoint = u32;
    type Solution = Placement;

    fn choice_point(&mut self) -> (u32, u32) {
        match self.columns.get(self.queens.len()) {
            Some(&column) => (column.into(), self.board.side as u32),
            None => (0, 0),
        }
    }

    fn rejection(&self, &column: &u32, row: u32) -> Option<RejectReason> {
        let cell = Cell { row, column };
        match self.board.is_blocked(cell) {
            true => Some(RejectReason::Wall),
            false => (!self.lines.is_free(cell)).then_some(RejectReason::Conflict),
        }
    }

    fn describe_rejection(&self, &column: &u32, row: u32, emit: impl FnOnce(Rejection<'_>)) {
        let cell = Cell { row, column };
        // The column is empty, so at most the row and the two diagonals have a queen.
        let queens = self.board.placed.iter().chain(&self.queens).copied();
        let attackers = queens.filter(|&queen| attacks(queen, cell));
        let causes: ArrayVec<Cell, 3> =
            attackers.take(if self.board.is_blocked(cell) { 0 } else { 3 }).collect();
        emit(Rejection { assignment: queen_on(cell), causes: &causes });
    }

    fn choose(&mut self, &column: &u32, row: u32) {
        self.lines.set_free(Cell { row, column }, false);
        self.queens.push(Cell { row, column });
    }

    fn unchoose(&mut self) {
        let queen = self.queens.pop().expect("there is a choice to undo");
        self.lines.set_free(queen, true);
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(queen_on(self.queens[depth - 1]));
        }
    }

    fn is_solved(&self) -> bool {
        self.queens.len() == self.columns.len()
    }

    fn solution(&self) -> Placement {
        self.board.placement(&self.queens)
    }

    fn picture(&self) -> Vec<String> {
        self.board.draw(&self.queens).lines
    }
}
