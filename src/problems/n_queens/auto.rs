//! The fast search: fill the row or column with the fewest free squares.
//!
//! Each open line keeps a count of its free squares. A queen lowers the counts of the squares
//! that she is the first to attack, and taking her back raises the same ones, so a step costs
//! time in proportion to the open lines and needs no trail.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::board::{COLUMNS, Lines, ROWS, queen_on, square};
use super::kernel::{MAX_COLUMNS, Remainder};
use super::openings::{Opening, openings};
use super::{Board, Placement};
use crate::grid::Cell;
use crate::search::{
    Assignment, KernelBudget, Problem, RestartPolicy, Rng, Simd, SubtreeCount, Totals,
};

/// What a step costs for each open line.
const LINE_TICKS: u64 = 8;

/// The dead ends allowed in the first attempt at one solution.
const FIRST_FAILURE_LIMIT: u64 = 200;

/// What the search is for, which decides the short cuts that it may take.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// One solution: it may restart, in another order each time.
    First {
        seed: u64,
    },
    All,
    /// It may use symmetry and kernels.
    Count {
        simd: Simd,
    },
}

#[derive(Clone)]
pub struct Auto {
    board: Arc<Board>,
    aim: Aim,
    /// If there are any, the first choice is one of these.
    openings: &'static [Opening],
    opening: Option<usize>,
    lines: Lines,
    /// The rows and the columns without a queen, in the order that they are tried.
    open: [Vec<u16>; 2],
    free_squares: [Vec<u16>; 2],
    queens: Vec<Cell>,
    /// Where each queen's row and column stood in `open`.
    removed_from: Vec<[usize; 2]>,
    remainder: Remainder,
    restart_policy: RestartPolicy,
    ticks: u64,
}

pub enum ChoicePoint {
    Openings,
    /// The branches are the free squares of this line.
    Line {
        axis: usize,
        line: u16,
    },
}

impl Auto {
    pub fn new(board: Arc<Board>, aim: Aim) -> Self {
        let symmetric = matches!(aim, Aim::Count { .. }) && board.is_plain();
        let mut search = Self {
            aim,
            openings: if symmetric { openings(board.side) } else { &[] },
            opening: None,
            lines: board.lines.clone(),
            open: [ROWS, COLUMNS].map(|axis| board.lines.open(axis).collect()),
            free_squares: board.free_squares.clone(),
            queens: Vec::new(),
            removed_from: Vec::new(),
            remainder: Remainder::default(),
            // On a large board, starting over costs as much as many dead ends near the bottom.
            restart_policy: RestartPolicy::new(FIRST_FAILURE_LIMIT + board.side as u64),
            ticks: 0,
            board,
        };
        search.order_lines();
        search
    }

    /// Shuffles the lines. Any regular order, from an edge or from the middle, uses up the
    /// diagonals unevenly, and on a large board leaves the last queens without squares. Shuffled,
    /// the first attempt nearly always succeeds, which also serves the searches that cannot restart.
    fn order_lines(&mut self) {
        let rng = match self.aim {
            Aim::First { seed } => Rng::new(seed).stream(0).stream(self.restart_policy.restarts()),
            Aim::All | Aim::Count { .. } => Rng::new(0),
        };
        for (axis, lines) in (0..).zip(&mut self.open) {
            lines.sort_by_cached_key(|&line| rng.value_at(2 * u64::from(line) + axis));
        }
        self.ticks += 100 * self.board.side as u64;
    }

    #[inline]
    fn is_free(&self, cell: Cell) -> bool {
        self.lines.is_free(cell) & !self.board.is_blocked(cell)
    }

    fn place(&mut self, queen: Cell) {
        self.removed_from.push([(ROWS, queen.row), (COLUMNS, queen.column)].map(|(axis, line)| {
            let index = self.open[axis].iter().position(|&open| u32::from(open) == line);
            let index = index.expect("a free square lies on open lines");
            self.open[axis].remove(index);
            index
        }));
        self.recount(queen, -1);
        self.lines.set_free(queen, false);
        self.queens.push(queen);
    }

    fn take_back(&mut self) {
        let (Some(queen), Some(from)) = (self.queens.pop(), self.removed_from.pop()) else {
            unreachable!("a choice stands")
        };
        self.lines.set_free(queen, true);
        self.recount(queen, 1);
        self.open[ROWS].insert(from[ROWS], queen.row as u16);
        self.open[COLUMNS].insert(from[COLUMNS], queen.column as u16);
    }

    /// Adds `change` to the counts for each free square that `queen` attacks. She is off the
    /// board, but her row and column are not in `open`.
    fn recount(&mut self, queen: Cell, change: i16) {
        let mut counts = std::mem::take(&mut self.free_squares);
        let mut count = |axis: usize, line: u32, cell: Cell| {
            let count = &mut counts[axis][line as usize];
            *count = count.wrapping_add_signed(change * i16::from(self.is_free(cell)));
        };
        for row in self.open[ROWS].iter().map(|&row| u32::from(row)) {
            count(ROWS, row, Cell { row, column: queen.column });
        }
        for column in self.open[COLUMNS].iter().map(|&column| u32::from(column)) {
            count(COLUMNS, column, Cell { row: queen.row, column });
            let distance = column.abs_diff(queen.column);
            for row in [queen.row + distance, queen.row.wrapping_sub(distance)] {
                if (row as usize) < self.board.side {
                    count(ROWS, row, Cell { row, column });
                    count(COLUMNS, column, Cell { row, column });
                }
            }
        }
        self.free_squares = counts;
        self.ticks += LINE_TICKS * self.open[ROWS].len() as u64;
    }

    /// How many queens the first choice placed.
    fn first_queens(&self) -> usize {
        self.opening.map_or(1, |opening| self.openings[opening].queens.len())
    }

    fn awaits_opening(&self) -> bool {
        self.opening.is_none() && !self.openings.is_empty()
    }
}

impl Problem for Auto {
    type ChoicePoint = ChoicePoint;
    type Solution = Placement;

    fn choice_point(&mut self) -> (ChoicePoint, u32) {
        if self.awaits_opening() {
            return (ChoicePoint::Openings, self.openings.len() as u32);
        }
        let (mut tightest, mut fewest) = (ChoicePoint::Openings, None);
        for axis in [COLUMNS, ROWS] {
            for &line in &self.open[axis] {
                let free = self.free_squares[axis][usize::from(line)];
                if fewest.is_none_or(|fewest| free < fewest) {
                    (tightest, fewest) = (ChoicePoint::Line { axis, line }, Some(free));
                }
            }
        }
        (tightest, fewest.unwrap_or(0).into())
    }

    fn choose(&mut self, choice_point: &ChoicePoint, branch: u32) {
        match *choice_point {
            ChoicePoint::Openings => {
                self.opening = Some(branch as usize);
                for queen in self.openings[branch as usize].queens.clone() {
                    self.place(queen);
                }
            }
            ChoicePoint::Line { axis, line } => {
                let squares = self.open[1 - axis].iter().map(|&across| square(axis, line, across));
                let queen = squares.filter(|&cell| self.is_free(cell)).nth(branch as usize);
                self.place(queen.expect("the count of free squares is right"));
            }
        }
    }

    fn unchoose(&mut self) {
        if self.queens.len() == self.first_queens() {
            self.opening = None;
            (0..self.queens.len()).for_each(|_| self.take_back());
        } else {
            self.take_back();
        }
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let first = self.first_queens();
        let queens = match depth {
            0 => 0..0,
            1 => 0..first,
            _ => first + depth - 2..first + depth - 1,
        };
        self.queens[queens].iter().for_each(|&queen| emit(queen_on(queen)));
    }

    fn is_solved(&self) -> bool {
        self.open[COLUMNS].is_empty()
    }

    fn solution_weight(&self) -> u64 {
        self.opening.map_or(1, |opening| self.openings[opening].images)
    }

    fn solution(&self) -> Placement {
        self.board.placement(&self.queens)
    }

    fn picture(&self) -> Vec<String> {
        self.board.draw(&self.queens).lines
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        let Aim::Count { simd } = self.aim else { return SubtreeCount::Unavailable };
        if self.awaits_opening() || self.open[COLUMNS].len() > MAX_COLUMNS {
            return SubtreeCount::Unavailable;
        }
        // The kernel's order is fixed, so it starts with the columns that are tight now or, being
        // near the middle, soon will be.
        let mut columns: ArrayVec<u16, MAX_COLUMNS> = self.open[COLUMNS].iter().copied().collect();
        columns.sort_by_key(|&column| {
            let free = usize::from(self.free_squares[COLUMNS][usize::from(column)]);
            2 * free + (2 * usize::from(column) + 1).abs_diff(self.board.side)
        });
        let (lines, board) = (&self.lines, &self.board);
        self.remainder.fill(&self.open[ROWS], &columns, |row, column| {
            let cell = square(ROWS, row, column);
            lines.is_free(cell) & !board.is_blocked(cell)
        });
        let (totals, ticks) = self.remainder.count(simd, budget.ticks);
        self.ticks += ticks + 4 * columns.len().pow(2) as u64;
        totals.map_or(SubtreeCount::OverBudget, |totals| {
            SubtreeCount::Counted(Totals {
                solutions: totals.solutions * self.solution_weight(),
                ..totals
            })
        })
    }

    fn should_restart(&self, failures: u64) -> bool {
        matches!(self.aim, Aim::First { .. }) && self.restart_policy.should_restart(failures)
    }

    fn restart(&mut self) {
        self.restart_policy.next_run();
        self.order_lines();
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
