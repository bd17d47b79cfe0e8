//! One module for each problem: its model, its text parser, its searches and any kernel.

pub mod arrangements;
pub mod checkers;
pub mod chess_mate;
pub mod constraint_model;
pub mod crossword;
pub mod exact_cover;
pub mod flatzinc;
pub mod maze;
pub mod n_queens;
pub mod region_queens;
pub mod sudoku;
pub mod word_hunt;
pub mod word_search;

use crate::grid::{Cell, Grid};

/// Boards larger than this are not drawn.
const MAX_DRAWN_CELLS: usize = 10_000;

/// A reason why a problem has no solution that is evident without a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Infeasibility {
    pub explanation: String,
    pub cells: Vec<Cell>,
}

impl Infeasibility {
    pub fn new(explanation: impl Into<String>, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { explanation: explanation.into(), cells: cells.into_iter().collect() }
    }
}

/// A board as text.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub rows: usize,
    pub columns: usize,
    /// One string for each row, with tiles separated by one space. Empty if the board is too large.
    pub lines: Vec<String>,
}

impl Drawing {
    /// Draws the tiles of the cells for which `shows` is true.
    pub fn of_grid(grid: &Grid, shows: impl Fn(Cell) -> bool) -> Self {
        Self::new(
            grid.rows(),
            grid.columns(),
            |cell| if shows(cell) { grid.tile(cell) } else { "" },
        )
    }

    /// Draws an empty tile as a dot.
    fn new<'a>(rows: usize, columns: usize, tile: impl Fn(Cell) -> &'a str) -> Self {
        let line = |row| {
            let tiles = (0..columns).map(|column| tile(Cell::new(row, column)));
            tiles.map(|tile| if tile.is_empty() { "." } else { tile }).collect::<Vec<_>>().join(" ")
        };
        let drawn_rows = if rows * columns <= MAX_DRAWN_CELLS { rows } else { 0 };
        Self { rows, columns, lines: (0..drawn_rows).map(line).collect() }
    }
}
