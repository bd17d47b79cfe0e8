//! First-fail search with forward checking: fill the row or column with the fewest free squares.
//!
//! The usual model has a variable for each column. Ours branches on rows as well, so it also
//! notices a row that has run out of squares. A line is a row or a column, and it is open until it
//! has a queen.
//!
//! Each open line stores only the number of its free squares. Placing a queen decrements the counts
//! for the squares that no other queen attacks, and removing it increments the same counts. So a
//! step takes time proportional to the number of open lines, and needs no trail.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::board::{COLUMNS, FreeLines, ROWS, queen_on, square};
use super::kernel::{MAX_COLUMNS, QueensSubproblem};
use super::symmetry::{Orbit, orbits};
use super::{Placement, QueensBoard};
use crate::grid::Cell;
use crate::search::{
    Assignment, KernelBudget, Problem, RestartPolicy, Rng, Simd, SubtreeCount, Totals,
};

/// The cost of a step for each open line.
const LINE_TICKS: u64 = 8;

/// The failure limit of the first run of a search for one solution.
const FIRST_FAILURE_LIMIT: u64 = 200;

/// The goal of the search, which decides the techniques that it may use.
#[derive(Clone, Copy, Debug)]
pub enum QueensGoal {
    /// Find one solution. The search may restart, with a new random order for each run.
    First {
        seed: u64,
    },
    All,
    /// Count the solutions. The search may use symmetry breaking and the kernel.
    Count {
        simd: Simd,
    },
}

#[derive(Clone)]
pub struct LineFirstFail {
    board: Arc<QueensBoard>,
    goal: QueensGoal,
    /// The branches of the root. Empty if symmetry breaking is not used.
    orbits: &'static [Orbit],
    /// The index of the chosen orbit.
    orbit: Option<usize>,
    lines: FreeLines,
    /// The open rows and the open columns, in the order in which they are tried.
    open: [Vec<u16>; 2],
    free_counts: [Vec<u16>; 2],
    queens: Vec<Cell>,
    /// The indexes that each queen's row and column had in `open`, for undoing.
    open_indexes: Vec<[usize; 2]>,
    subproblem: QueensSubproblem,
    restart_policy: RestartPolicy,
    ticks: u64,
}

pub enum ChoicePoint {
    /// The branches are the orbits.
    Orbits,
    /// The branches are the free squares of this line.
    Line { axis: usize, line: u16 },
}

impl LineFirstFail {
    pub fn new(board: Arc<QueensBoard>, goal: QueensGoal) -> Self {
        let symmetric = matches!(goal, QueensGoal::Count { .. }) && board.is_empty();
        let mut search = Self {
            goal,
            orbits: if symmetric { orbits(board.side) } else { &[] },
            orbit: None,
            lines: board.lines.clone(),
            open: [ROWS, COLUMNS].map(|axis| board.lines.open(axis).collect()),
            free_counts: board.free_counts.clone(),
            queens: Vec::new(),
            open_indexes: Vec::new(),
            subproblem: QueensSubproblem::default(),
            // On a large board, a restart costs as much as many failures near the leaves.
            restart_policy: RestartPolicy::new(FIRST_FAILURE_LIMIT + board.side as u64),
            ticks: 0,
            board,
        };
        search.shuffle_lines();
        search
    }

    /// Any regular order, from an edge or from the middle, uses up the diagonals unevenly, and on a
    /// large board leaves no squares for the last queens. With a random order the first run nearly
    /// always succeeds, so the searches that cannot restart use one too.
    fn shuffle_lines(&mut self) {
        let rng = match self.goal {
            QueensGoal::First { seed } => {
                Rng::new(seed).stream(0).stream(self.restart_policy.restarts())
            }
            QueensGoal::All | QueensGoal::Count { .. } => Rng::new(0),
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
        self.open_indexes.push([(ROWS, queen.row), (COLUMNS, queen.column)].map(|(axis, line)| {
            let index = self.open[axis].iter().position(|&open| u32::from(open) == line);
            let index = index.expect("a free square lies on open lines");
            self.open[axis].remove(index);
            index
        }));
        self.update_counts(queen, -1);
        self.lines.set_free(queen, false);
        self.queens.push(queen);
    }

    fn remove_last_queen(&mut self) {
        let (Some(queen), Some(from)) = (self.queens.pop(), self.open_indexes.pop()) else {
            unreachable!("there is a choice to undo")
        };
        self.lines.set_free(queen, true);
        self.update_counts(queen, 1);
        self.open[ROWS].insert(from[ROWS], queen.row as u16);
        self.open[COLUMNS].insert(from[COLUMNS], queen.column as u16);
    }

    /// Adds `change` to the counts for each free square that `queen` attacks. The queen must not be
    /// marked in `lines`, and its row and column must not be in `open`.
    fn update_counts(&mut self, queen: Cell, change: i16) {
        let mut counts = std::mem::take(&mut self.free_counts);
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
        self.free_counts = counts;
        self.ticks += LINE_TICKS * self.open[ROWS].len() as u64;
    }

    /// The number of queens that the first choice placed.
    fn first_choice_queens(&self) -> usize {
        self.orbit.map_or(1, |orbit| self.orbits[orbit].queens.len())
    }

    fn needs_orbit(&self) -> bool {
        self.orbit.is_none() && !self.orbits.is_empty()
    }
}

impl Problem for LineFirstFail {
    type ChoicePoint = ChoicePoint;
    type Solution = Placement;

    fn choice_point(&mut self) -> (ChoicePoint, u32) {
        if self.needs_orbit() {
            return (ChoicePoint::Orbits, self.orbits.len() as u32);
        }
        let (mut most_constrained, mut fewest) = (ChoicePoint::Orbits, None);
        for axis in [COLUMNS, ROWS] {
            for &line in &self.open[axis] {
                let free = self.free_counts[axis][usize::from(line)];
                if fewest.is_none_or(|fewest| free < fewest) {
                    (most_constrained, fewest) = (ChoicePoint::Line { axis, line }, Some(free));
                }
            }
        }
        (most_constrained, fewest.unwrap_or(0).into())
    }

    fn choose(&mut self, choice_point: &ChoicePoint, branch: u32) {
        match *choice_point {
            ChoicePoint::Orbits => {
                self.orbit = Some(branch as usize);
                for queen in self.orbits[branch as usize].queens.clone() {
                    self.place(queen);
                }
            }
            ChoicePoint::Line { axis, line } => {
                let squares = self.open[1 - axis].iter().map(|&across| square(axis, line, across));
                let queen = squares.filter(|&cell| self.is_free(cell)).nth(branch as usize);
                self.place(queen.expect("the line has a free square for each branch"));
            }
        }
    }

    fn unchoose(&mut self) {
        if self.queens.len() == self.first_choice_queens() {
            self.orbit = None;
            (0..self.queens.len()).for_each(|_| self.remove_last_queen());
        } else {
            self.remove_last_queen();
        }
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let first = self.first_choice_queens();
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
        self.orbit.map_or(1, |orbit| self.orbits[orbit].size)
    }

    fn solution(&self) -> Placement {
        self.board.placement(&self.queens)
    }

    fn picture(&self) -> Vec<String> {
        self.board.draw(&self.queens).lines
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        let QueensGoal::Count { simd } = self.goal else { return SubtreeCount::Unavailable };
        if self.needs_orbit() || self.open[COLUMNS].len() > MAX_COLUMNS {
            return SubtreeCount::Unavailable;
        }
        // The kernel fills the columns in a static order. It starts with those that have few free
        // squares, and those near the middle, which lose squares fastest.
        let mut columns: ArrayVec<u16, MAX_COLUMNS> = self.open[COLUMNS].iter().copied().collect();
        columns.sort_by_key(|&column| {
            let free = usize::from(self.free_counts[COLUMNS][usize::from(column)]);
            2 * free + (2 * usize::from(column) + 1).abs_diff(self.board.side)
        });
        let (lines, board) = (&self.lines, &self.board);
        self.subproblem.load(&self.open[ROWS], &columns, |row, column| {
            let cell = square(ROWS, row, column);
            lines.is_free(cell) & !board.is_blocked(cell)
        });
        let (totals, ticks) = self.subproblem.count(simd, budget.ticks);
        self.ticks += ticks + 4 * columns.len().pow(2) as u64;
        totals.map_or(SubtreeCount::OverBudget, |totals| {
            SubtreeCount::Counted(Totals {
                solutions: totals.solutions * self.solution_weight(),
                ..totals
            })
        })
    }

    fn should_restart(&self, failures: u64) -> bool {
        matches!(self.goal, QueensGoal::First { .. })
            && self.restart_policy.should_restart(failures)
    }

    fn restart(&mut self) {
        self.restart_policy.next_run();
        self.shuffle_lines();
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
