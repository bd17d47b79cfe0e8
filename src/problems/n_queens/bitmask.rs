//! First-fail search with forward checking on bitmask domains, for listing the solutions of a board
//! of side 32 or less.
//!
//! A column's domain, its set of free rows, is one word. Each node has its own copy of the domains,
//! so a choice is undone by dropping the copy. The search fills the column with the smallest
//! domain, and tries its rows from top to bottom.

use std::sync::Arc;

use super::board::{COLUMNS, queen_on};
use super::{Placement, QueensBoard};
use crate::grid::Cell;
use crate::search::{Assignment, Problem};

const NODE_TICKS: u64 = 20;

#[derive(Clone, Copy)]
pub struct OpenColumn {
    column: u32,
    free_rows: u32,
}

#[derive(Clone)]
pub struct BitmaskFirstFail {
    board: Arc<QueensBoard>,
    /// The open columns of each node on the path, concatenated.
    columns: Vec<OpenColumn>,
    /// The number of open columns at the current node.
    open: usize,
    queens: Vec<Cell>,
}

impl BitmaskFirstFail {
    pub const MAX_SIDE: usize = 32;

    pub fn new(board: Arc<QueensBoard>) -> Self {
        assert!(board.side <= Self::MAX_SIDE);
        let open_column = |column| {
            let is_free = |row| {
                board.lines.is_free(Cell { row, column }) && !board.is_blocked(Cell { row, column })
            };
            let free_rows =
                (0..board.side as u32).filter(|&row| is_free(row)).map(|row| 1 << row).sum();
            OpenColumn { column, free_rows }
        };
        let columns: Vec<_> = board.lines.open(COLUMNS).map(u32::from).map(open_column).collect();
        Self { open: columns.len(), columns, board, queens: Vec::new() }
    }
}

impl Problem for BitmaskFirstFail {
    /// The index in `columns` of the column to fill. The branches are its free rows.
    type ChoicePoint = usize;
    type Solution = Placement;

    fn choice_point(&mut self) -> (usize, u32) {
        let first = self.columns.len() - self.open;
        let (mut most_constrained, mut supported_rows) = (u32::MAX, 0);
        for (index, open) in (0..).zip(&self.columns[first..]) {
            most_constrained = most_constrained.min(open.free_rows.count_ones() << 8 | index);
            supported_rows |= open.free_rows;
        }
        // Every open row needs a free square too.
        let is_feasible = self.open > 0 && supported_rows.count_ones() as usize == self.open;
        (
            first + (most_constrained & 0xFF) as usize,
            if is_feasible { most_constrained >> 8 } else { 0 },
        )
    }

    fn choose(&mut self, &filled: &usize, branch: u32) {
        let OpenColumn { column, free_rows } = self.columns[filled];
        let row = (0..branch).fold(free_rows, |rows, _| rows & (rows - 1)).trailing_zeros();
        self.queens.push(Cell { row, column });

        let child = self.columns.len();
        self.columns.extend_from_within(child - self.open..);
        self.columns.swap_remove(filled + self.open);
        self.open -= 1;
        let queen = 1u32 << row;
        for open in &mut self.columns[child..] {
            let distance = open.column.abs_diff(column);
            open.free_rows &= !(queen | queen << distance | queen >> distance);
        }
    }

    fn unchoose(&mut self) {
        self.queens.pop();
        self.columns.truncate(self.columns.len() - self.open);
        self.open += 1;
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(queen_on(self.queens[depth - 1]));
        }
    }

    fn is_solved(&self) -> bool {
        self.open == 0
    }

    fn solution(&self) -> Placement {
        self.board.placement(&self.queens)
    }

    fn picture(&self) -> Vec<String> {
        self.board.draw(&self.queens).lines
    }

    fn take_ticks(&mut self) -> u64 {
        NODE_TICKS
    }
}
