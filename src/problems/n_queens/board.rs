//! What is given, and which squares are under attack.

use super::Placement;
use crate::grid::Cell;
use crate::problems::{Drawing, Infeasibility};
use crate::search::Assignment;

pub const MAX_SIDE: usize = 10_000;

/// An axis is `ROWS` or `COLUMNS`, so that one piece of code serves both.
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;

/// The board before the search.
#[derive(Debug)]
pub struct Board {
    pub(super) side: usize,
    pub(super) placed: Vec<Cell>,
    /// A bit a square, column by column. Empty if no square is blocked.
    blocked: Vec<u64>,
    /// The lines that the placed queens leave free.
    pub(super) lines: Lines,
    /// How many free squares each row and each column has.
    pub(super) free_squares: [Vec<u16>; 2],
    clash: Option<Infeasibility>,
}

impl Board {
    /// The cells must lie on the board. One that is listed twice counts once.
    pub fn new(side: usize, mut placed: Vec<Cell>, mut blocked: Vec<Cell>) -> Self {
        for cells in [&mut placed, &mut blocked] {
            cells.sort_unstable();
            cells.dedup();
        }
        let mut board = Self {
            side,
            placed,
            blocked: vec![0; if blocked.is_empty() { 0 } else { (side * side).div_ceil(64) }],
            lines: Lines::new(side),
            free_squares: Default::default(),
            clash: None,
        };
        for &cell in &blocked {
            let square = cell.column as usize * side + cell.row as usize;
            board.blocked[square / 64] |= 1 << (square % 64);
        }
        board.clash = board.place_queens().err();
        board.free_squares = board.lines.count_free_squares();
        for cell in blocked.iter().filter(|&&cell| board.lines.is_free(cell)) {
            board.free_squares[ROWS][cell.row as usize] -= 1;
            board.free_squares[COLUMNS][cell.column as usize] -= 1;
        }
        board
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

    /// A fault among the placed queens. No search may start from such a board.
    pub fn clash(&self) -> Option<Infeasibility> {
        self.clash.clone()
    }

    /// A row or column that needs a queen and has no square for one.
    pub fn dead_line(&self) -> Option<Infeasibility> {
        [(COLUMNS, "Column"), (ROWS, "Row")].into_iter().find_map(|(axis, name)| {
            let line = self
                .lines
                .open(axis)
                .find(|&line| self.free_squares[axis][usize::from(line)] == 0)?;
            let cells = (0..self.side as u16).map(|across| square(axis, line, across));
            Some(Infeasibility::new(
                format!("{name} {line} has only blocked or attacked squares."),
                cells,
            ))
        })
    }

    pub(super) fn is_plain(&self) -> bool {
        self.placed.is_empty() && self.blocked.is_empty()
    }

    #[inline]
    pub(super) fn is_blocked(&self, cell: Cell) -> bool {
        let square = cell.column as usize * self.side + cell.row as usize;
        self.blocked.get(square / 64).is_some_and(|bits| bits >> (square % 64) & 1 == 1)
    }

    /// The board with the placed queens and the `chosen` ones.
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

/// Which rows, columns and diagonals hold no queen.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    last: u32,
    straight: [Vec<bool>; 2],
    /// By `row + column`.
    rising: Vec<bool>,
    /// By `row + last - column`.
    falling: Vec<bool>,
}

impl Lines {
    fn new(side: usize) -> Self {
        Self {
            last: side as u32 - 1,
            straight: [vec![true; side], vec![true; side]],
            rising: vec![true; 2 * side],
            falling: vec![true; 2 * side],
        }
    }

    #[inline]
    pub fn is_free(&self, Cell { row, column }: Cell) -> bool {
        // No short cuts: a branch on these would be mispredicted half the time.
        self.straight[ROWS][row as usize]
            & self.straight[COLUMNS][column as usize]
            & self.rising[(row + column) as usize]
            & self.falling[(row + self.last - column) as usize]
    }

    /// Frees or takes the four lines through a square.
    #[inline]
    pub fn set_free(&mut self, Cell { row, column }: Cell, free: bool) {
        self.straight[ROWS][row as usize] = free;
        self.straight[COLUMNS][column as usize] = free;
        self.rising[(row + column) as usize] = free;
        self.falling[(row + self.last - column) as usize] = free;
    }

    /// The rows or columns without a queen, in order.
    pub fn open(&self, axis: usize) -> impl Iterator<Item = u16> {
        (0..).zip(&self.straight[axis]).filter_map(|(line, &free)| free.then_some(line))
    }

    /// Goes over whole slices, which the compiler vectorises: there may be 100 million squares.
    fn count_free_squares(&self) -> [Vec<u16>; 2] {
        let side = self.last as usize + 1;
        if self.open(ROWS).count() == side {
            return [vec![side as u16; side], vec![side as u16; side]];
        }
        let (mut in_rows, mut in_columns) = (vec![0; side], vec![0; side]);
        for column in self.open(COLUMNS).map(usize::from) {
            let diagonals = self.rising[column..].iter().zip(&self.falling[side - 1 - column..]);
            let mut in_column = 0;
            for ((in_row, row), (rising, falling)) in
                in_rows.iter_mut().zip(&self.straight[ROWS]).zip(diagonals)
            {
                let free = u16::from(row & rising & falling);
                *in_row += free;
                in_column += free;
            }
            in_columns[column] = in_column;
        }
        [in_rows, in_columns]
    }
}

/// The square where `line` of `axis` meets the line `across` it.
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
    Assignment { cell: Some(cell), value: "Q" }
}
