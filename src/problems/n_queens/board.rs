//! The model of an N-Queens problem: its placed queens, its blocked squares and its free lines.

use super::Placement;
use crate::grid::Cell;
use crate::input::InputError;
use crate::problems::{Drawing, Infeasibility};
use crate::search::Assignment;

pub const MAX_SIDE: usize = 10_000;

/// An axis is `ROWS` or `COLUMNS`, so that the same code handles both.
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;

/// The board before the search.
#[derive(Debug)]
pub struct QueensBoard {
    pub(super) side: usize,
    pub(super) placed: Vec<Cell>,
    /// One bit per square, in column-major order. Empty if no square is blocked.
    blocked: Vec<u64>,
    /// The lines that the placed queens leave free.
    pub(super) lines: FreeLines,
    /// The number of free squares in each row and each column.
    pub(super) free_counts: [Vec<u16>; 2],
    conflict: Option<Infeasibility>,
}

impl QueensBoard {
    /// A cell that is listed twice counts once. Queens that break the rules are valid input: see
    /// [`conflict`](Self::conflict).
    pub fn new(
        side: usize,
        mut placed: Vec<Cell>,
        mut blocked: Vec<Cell>,
    ) -> Result<Self, InputError> {
        if !(1..=MAX_SIDE).contains(&side) {
            let cause = format!("is {side}, but must be from 1 to {MAX_SIDE}");
            return Err(InputError::new("n", cause));
        }
        check_cells("placed", &placed, side)?;
        check_cells("blocked", &blocked, side)?;
        for cells in [&mut placed, &mut blocked] {
            cells.sort_unstable();
            cells.dedup();
        }
        let mut board = Self {
            side,
            placed,
            blocked: vec![0; if blocked.is_empty() { 0 } else { (side * side).div_ceil(64) }],
            lines: FreeLines::new(side),
            free_counts: Default::default(),
            conflict: None,
        };
        for &cell in &blocked {
            let square = cell.column as usize * side + cell.row as usize;
            board.blocked[square / 64] |= 1 << (square % 64);
        }
        board.conflict = board.place_queens().err();
        board.free_counts = board.lines.count_free_squares();
        for cell in blocked.iter().filter(|&&cell| board.lines.is_free(cell)) {
            board.free_counts[ROWS][cell.row as usize] -= 1;
            board.free_counts[COLUMNS][cell.column as usize] -= 1;
        }
        Ok(board)
    }

    fn place_queens(&mut self) -> Result<(), Infeasibility> {
        for (index, &queen) in self.placed.iter().enumerate() {
            if self.is_blocked(queen) {
                return Err(Infeasibility::new(
                    format!("The queen at {queen} is on a blocked square."),
                    [queen],
                ));
            }
            if !self.lines.is_free(queen)
                && let Some(&other) =
                    self.placed[..index].iter().find(|&&other| attacks(other, queen))
            {
                let explanation = format!("The queens at {other} and {queen} attack each other.");
                return Err(Infeasibility::new(explanation, [other, queen]));
            }
            self.lines.set_free(queen, false);
        }
        Ok(())
    }

    /// Two placed queens that attack each other, or one on a blocked square. The searches assume
    /// that there is no such conflict.
    pub fn conflict(&self) -> Option<Infeasibility> {
        self.conflict.clone()
    }

    /// A domain wipe-out: a row or column that needs a queen but has no free square.
    pub fn wiped_out_line(&self) -> Option<Infeasibility> {
        [(COLUMNS, "Column"), (ROWS, "Row")].into_iter().find_map(|(axis, name)| {
            let line = self
                .lines
                .open(axis)
                .find(|&line| self.free_counts[axis][usize::from(line)] == 0)?;
            let cells = (0..self.side as u16).map(|across| square(axis, line, across));
            Some(Infeasibility::new(
                format!("{name} {line} has only blocked or attacked squares."),
                cells,
            ))
        })
    }

    /// Whether no queen is placed and no square is blocked.
    pub(super) fn is_empty(&self) -> bool {
        self.placed.is_empty() && self.blocked.is_empty()
    }

    #[inline]
    pub(super) fn is_blocked(&self, cell: Cell) -> bool {
        let square = cell.column as usize * self.side + cell.row as usize;
        self.blocked.get(square / 64).is_some_and(|bits| bits >> (square % 64) & 1 == 1)
    }

    /// Draws the board with the placed queens and the `chosen` ones.
    pub fn draw(&self, chosen: &[Cell]) -> Drawing {
        let mut queens = [&self.placed, chosen].concat();
        queens.sort_unstable();
        Drawing::new(self.side, self.side, |cell| match queens.binary_search(&cell) {
            Ok(_) => "Q",
            Err(_) if self.is_blocked(cell) => "#",
            Err(_) => "",
        })
    }

    pub(super) fn placement(&self, chosen: &[Cell]) -> Placement {
        let mut rows = vec![0; self.side];
        for queen in self.placed.iter().chain(chosen) {
            rows[queen.column as usize] = queen.row;
        }
        Placement { rows }
    }
}

fn check_cells(field: &str, cells: &[Cell], side: usize) -> Result<(), InputError> {
    let Some(index) = cells.iter().position(|cell| cell.row.max(cell.column) as usize >= side)
    else {
        return Ok(());
    };
    let cause = format!("{} is outside the {side} by {side} board", cells[index]);
    Err(InputError::new(format!("{field}[{index}]"), cause))
}

/// Which rows, columns and diagonals hold no queen.
#[derive(Clone, Debug)]
pub(super) struct FreeLines {
    last: u32,
    by_axis: [Vec<bool>; 2],
    /// Indexed by `row + column`.
    antidiagonals: Vec<bool>,
    /// Indexed by `row + last - column`.
    diagonals: Vec<bool>,
}

impl FreeLines {
    fn new(side: usize) -> Self {
        Self {
            last: side as u32 - 1,
            by_axis: [vec![true; side], vec![true; side]],
            antidiagonals: vec![true; 2 * side],
            diagonals: vec![true; 2 * side],
        }
    }

    #[inline]
    pub fn is_free(&self, Cell { row, column }: Cell) -> bool {
        // This avoids `&&`, whose branches would be mispredicted half the time.
        self.by_axis[ROWS][row as usize]
            & self.by_axis[COLUMNS][column as usize]
            & self.antidiagonals[(row + column) as usize]
            & self.diagonals[(row + self.last - column) as usize]
    }

    /// Marks the four lines through a square as free or occupied.
    #[inline]
    pub fn set_free(&mut self, Cell { row, column }: Cell, free: bool) {
        self.by_axis[ROWS][row as usize] = free;
        self.by_axis[COLUMNS][column as usize] = free;
        self.antidiagonals[(row + column) as usize] = free;
        self.diagonals[(row + self.last - column) as usize] = free;
    }

    /// The rows or columns without a queen, in order.
    pub fn open(&self, axis: usize) -> impl Iterator<Item = u16> {
        (0..).zip(&self.by_axis[axis]).filter_map(|(line, &free)| free.then_some(line))
    }

    /// Iterates over whole slices so that the compiler vectorises the loop, because there may be
    /// 100 million squares.
    fn count_free_squares(&self) -> [Vec<u16>; 2] {
        let side = self.last as usize + 1;
        if self.open(ROWS).count() == side {
            return [vec![side as u16; side], vec![side as u16; side]];
        }
        let (mut in_rows, mut in_columns) = (vec![0; side], vec![0; side]);
        for column in self.open(COLUMNS).map(usize::from) {
            let crossing =
                self.antidiagonals[column..].iter().zip(&self.diagonals[side - 1 - column..]);
            let mut in_column = 0;
            for ((in_row, row), (antidiagonal, diagonal)) in
                in_rows.iter_mut().zip(&self.by_axis[ROWS]).zip(crossing)
            {
                let free = u16::from(row & antidiagonal & diagonal);
                *in_row += free;
                in_column += free;
            }
            in_columns[column] = in_column;
        }
        [in_rows, in_columns]
    }
}

/// The square where `line` of `axis` crosses the line `across` of the other axis.
#[inline]
pub(super) fn square(axis: usize, line: u16, across: u16) -> Cell {
    let (row, column) = if axis == ROWS { (line, across) } else { (across, line) };
    Cell { row: row.into(), column: column.into() }
}

pub(super) fn attacks(one: Cell, other: Cell) -> bool {
    let (rows, columns) = (one.row.abs_diff(other.row), one.column.abs_diff(other.column));
    rows == 0 || columns == 0 || rows == columns
}

pub(super) fn queen_on(cell: Cell) -> Assignment<'static> {
    Assignment::in_cell(cell, "Q")
}
