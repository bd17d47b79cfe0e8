//! A grid as the setter gave it: blocks, open cells, fixed tiles, and the runs that they form.

use std::collections::HashSet;

use super::text;
use crate::grid::{Cell, Grid};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::text::letters;
use crate::words::Folding;

const MAX_SIDE: usize = 50;

pub struct Pattern {
    pub(super) folding: Folding,
    grid: Grid,
    /// Row by row.
    tiles: Vec<Tile>,
    /// Across, then down, each in the order of their clue numbers.
    pub(super) runs: Vec<Run>,
}

enum Tile {
    Block,
    Open,
    Fixed { folded: String, shown: String },
}

/// Two cells or more in a line, from one block or edge to the next.
pub struct Run {
    pub cells: Vec<Cell>,
    pub down: bool,
    /// Whether it must hold a word.
    pub is_in_region: bool,
}

impl Pattern {
    pub fn read(rows: &[String], folding: Folding) -> Result<Self, InputError> {
        let fault = |cause| InputError::new("grid", cause);
        let grid = Grid::read(rows, MAX_SIDE * MAX_SIDE).map_err(fault)?;
        let (rows, columns) = (grid.rows(), grid.columns());
        if rows.max(columns) > MAX_SIDE {
            return Err(fault(format!("is {rows} by {columns}, but a side is at most {MAX_SIDE}")));
        }
        let tile = |(_, tile)| Tile::read(tile, folding, columns);
        let tiles = grid.tiles().map(tile).collect();
        let mut pattern = Self { folding, grid, tiles, runs: Vec::new() };
        pattern.runs = [false, true].into_iter().flat_map(|down| pattern.find_runs(down)).collect();

        let in_runs: HashSet<_> = pattern.runs.iter().flat_map(|run| &run.cells).collect();
        let stray = pattern.cells().find(|cell| pattern.is_open(*cell) && !in_runs.contains(cell));
        match stray {
            Some(cell) => Err(fault(format!(
                "the open cell {cell} is in no slot, which is a run of two cells or more"
            ))),
            None => Ok(pattern),
        }
    }

    fn find_runs(&self, down: bool) -> Vec<Run> {
        let line_from = |start: Cell| {
            let (rows, columns) = if down { (1, 0) } else { (0, 1) };
            (0..)
                .map(move |step| Cell {
                    row: start.row + step * rows,
                    column: start.column + step * columns,
                })
                .take_while(|&cell| self.takes_letters(cell))
        };
        let (mut runs, mut seen) = (Vec::new(), vec![false; self.tiles.len()]);
        for start in self.cells() {
            if !seen[self.index(start)] {
                let cells: Vec<_> = line_from(start).collect();
                cells.iter().for_each(|&cell| seen[self.index(cell)] = true);
                runs.extend((cells.len() > 1).then_some(Run { cells, down, is_in_region: true }));
            }
        }
        runs
    }

    /// Leaves only the runs through `region` to be filled. No cells means the whole grid.
    pub fn keep_to(&mut self, region: &[Cell]) {
        let region: HashSet<_> = region.iter().collect();
        for run in &mut self.runs {
            run.is_in_region =
                region.is_empty() || run.cells.iter().any(|cell| region.contains(cell));
        }
    }

    pub fn rows(&self) -> usize {
        self.grid.rows()
    }

    pub fn columns(&self) -> usize {
        self.grid.columns()
    }

    pub fn drawing(&self) -> Drawing {
        Drawing::of_grid(&self.grid, |_| true)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.grid.tiles().map(|(cell, _)| cell)
    }

    /// The cell's place in `cells`.
    pub(super) fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.columns() + cell.column as usize
    }

    fn takes_letters(&self, cell: Cell) -> bool {
        (cell.row as usize) < self.rows()
            && (cell.column as usize) < self.columns()
            && !matches!(self.tiles[self.index(cell)], Tile::Block)
    }

    pub(super) fn is_open(&self, cell: Cell) -> bool {
        matches!(self.tiles[self.index(cell)], Tile::Open)
    }

    /// The folded letters that are fixed in a cell.
    pub(super) fn letters(&self, cell: Cell) -> impl Iterator<Item = &str> {
        letters(match &self.tiles[self.index(cell)] {
            Tile::Fixed { folded, .. } => folded,
            _ => "",
        })
    }

    /// How many letters a run's word has.
    pub(super) fn length(&self, run: &Run) -> usize {
        run.cells.iter().map(|&cell| self.letters(cell).count().max(1)).sum()
    }

    /// A cell as a solved grid shows it, if nothing is written there.
    pub(super) fn shown(&self, cell: Cell) -> &str {
        match &self.tiles[self.index(cell)] {
            Tile::Block => "#",
            Tile::Open => ".",
            Tile::Fixed { shown, .. } => shown,
        }
    }

    /// A run as it was given, with a dot for each open cell.
    pub(super) fn given(&self, run: &Run) -> String {
        let tile = |&cell: &Cell| if self.is_open(cell) { "." } else { self.grid.tile(cell) };
        run.cells.iter().map(tile).collect()
    }
}

impl Tile {
    fn read(tile: &str, folding: Folding, columns: usize) -> Self {
        let whole = folding.fold(tile);
        match whole.as_str() {
            "#" => Self::Block,
            "." | "" => Self::Open,
            _ => {
                // A tile of punctuation alone stays fixed, as a letter that no word has.
                let folded = Some(text::fold(folding, tile)).filter(|folded| !folded.is_empty());
                // One column has no room for the spaces that would mark SS as one tile.
                let shown = Some(text::show(folding, tile))
                    .filter(|shown| columns > 1 || letters(shown).count() == 1);
                Self::Fixed {
                    folded: folded.unwrap_or(whole),
                    shown: shown.unwrap_or_else(|| tile.to_owned()),
                }
            }
        }
    }
}

impl Run {
    /// Such as "the slot across from (0, 4)".
    pub fn name(&self) -> String {
        format!("the slot {} from {}", if self.down { "down" } else { "across" }, self.cells[0])
    }
}
