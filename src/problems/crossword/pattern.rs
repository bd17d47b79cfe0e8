//! A grid before it is filled: its blocks, open cells and fixed tiles, and the runs that they form.

use std::collections::HashSet;

use super::{Vocabulary, text};
use crate::grid::{Cell, MAX_TILE_BYTES};
use crate::input::{TextError, quote};
use crate::text::letters;
use crate::words::Folding;

/// The maximum number of rows, and of columns.
pub const MAX_SIDE: usize = 50;

/// One cell of the input to [`CrosswordPattern::from_cells`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternCell<'a> {
    Block,
    Open,
    /// One letter, or several for a rebus.
    Fixed(&'a str),
}

pub struct CrosswordPattern {
    pub(super) folding: Folding,
    rows: usize,
    columns: usize,
    /// In row-major order.
    contents: Vec<CellContent>,
    /// The across runs and then the down runs, each in the order of their clue numbers.
    pub(super) runs: Vec<CellRun>,
}

enum CellContent {
    Block,
    Open,
    Fixed { spelling: String, folded: String, display_text: String },
}

/// Two or more cells in a line, from one block or edge to the next.
pub struct CellRun {
    pub cells: Vec<Cell>,
    pub down: bool,
    /// Whether the run must contain a word.
    pub is_in_region: bool,
}

impl CrosswordPattern {
    /// Builds a pattern from exactly `rows * columns` cells in row-major order.
    pub fn from_cells<'a>(
        rows: usize,
        columns: usize,
        cells: impl IntoIterator<Item = PatternCell<'a>>,
        folding: Folding,
    ) -> Result<Self, TextError> {
        if rows.min(columns) == 0 || rows.max(columns) > MAX_SIDE {
            return Err(format!(
                "the grid is {rows} by {columns}, but each side must be from 1 to {MAX_SIDE}"
            )
            .into());
        }
        let (mut cells, count) = (cells.into_iter(), rows * columns);
        let mut contents = Vec::with_capacity(count);
        for (index, cell) in cells.by_ref().take(count).enumerate() {
            let content = CellContent::new(cell, folding, columns);
            contents.push(content.map_err(|cause| {
                TextError::new(cause).in_cell(index / columns, index % columns)
            })?);
        }
        if contents.len() < count || cells.next().is_some() {
            return Err(format!("a grid of {rows} by {columns} needs exactly {count} cells").into());
        }

        let mut pattern = Self { folding, rows, columns, contents, runs: Vec::new() };
        if let Some(cell) = pattern.cells().find(|&cell| pattern.is_isolated_open_cell(cell)) {
            return Err(cell.error(format!(
                "the open cell {cell} is in no slot: a slot needs at least two cells"
            )));
        }
        pattern.runs = pattern.find_runs(false).chain(pattern.find_runs(true)).collect();
        Ok(pattern)
    }

    fn is_isolated_open_cell(&self, cell: Cell) -> bool {
        let neighbours = [(false, -1), (false, 1), (true, -1), (true, 1)];
        let has_neighbour = |(down, steps)| self.takes_letters(offset(cell, down, steps));
        self.is_open(cell) && !neighbours.into_iter().any(has_neighbour)
    }

    fn find_runs(&self, down: bool) -> impl Iterator<Item = CellRun> {
        let starts_run = move |&cell: &Cell| {
            [-1, 0, 1].map(|steps| self.takes_letters(offset(cell, down, steps)))
                == [false, true, true]
        };
        self.cells().filter(starts_run).map(move |start| {
            let line = (0..).map(|steps| offset(start, down, steps));
            let cells = line.take_while(|&cell| self.takes_letters(cell)).collect();
            CellRun { cells, down, is_in_region: true }
        })
    }

    /// Restricts filling to the runs through `region`. An empty region means the whole grid.
    pub fn restrict_to(&mut self, region: &[Cell]) {
        let region: HashSet<_> = region.iter().collect();
        for run in &mut self.runs {
            run.is_in_region =
                region.is_empty() || run.cells.iter().any(|cell| region.contains(cell));
        }
    }

    /// Fails if a slot that must be filled has a symbol that no word has. Such a symbol was probably
    /// meant as a block or an open cell, so reporting that there is no fill would mislead.
    pub fn check_symbols(&self, vocabulary: &Vocabulary) -> Result<(), TextError> {
        let is_symbol = |c: char| {
            c.is_ascii_punctuation()
                || self.folding.is_punctuation(c)
                || ('\u{2500}'..='\u{25FF}').contains(&c)
        };
        let is_unknown =
            |letter: &str| letter.chars().all(is_symbol) && vocabulary.letter(letter).is_none();
        let unfilled = self
            .runs
            .iter()
            .filter(|run| run.is_in_region && run.cells.iter().any(|&cell| self.is_open(cell)));
        match unfilled.flat_map(|run| &run.cells).find(|&&cell| self.letters(cell).any(is_unknown)) {
            Some(&cell) => Err(cell.error(format!(
                "cell {cell} is {}, which no word has: write a block as # and an open cell as a dot",
                quote(self.display_text(cell))
            ))),
            None => Ok(()),
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Every cell, in row-major order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| Cell::new(row, column)))
    }

    /// The position of a cell in row-major order.
    pub(super) fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.columns + cell.column as usize
    }

    /// False for a block, and for a cell outside the grid.
    fn takes_letters(&self, cell: Cell) -> bool {
        (cell.row as usize) < self.rows
            && (cell.column as usize) < self.columns
            && !matches!(self.contents[self.index(cell)], CellContent::Block)
    }

    pub(super) fn is_open(&self, cell: Cell) -> bool {
        matches!(self.contents[self.index(cell)], CellContent::Open)
    }

    /// The folded letters that are fixed in a cell.
    pub(super) fn letters(&self, cell: Cell) -> impl Iterator<Item = &str> {
        letters(match &self.contents[self.index(cell)] {
            CellContent::Fixed { folded, .. } => folded,
            _ => "",
        })
    }

    /// The number of letters in a run's word. A rebus makes it exceed the number of cells.
    pub(super) fn length(&self, run: &CellRun) -> usize {
        run.cells.iter().map(|&cell| self.letters(cell).count().max(1)).sum()
    }

    /// How a solved grid shows a cell that the search does not assign.
    pub(super) fn display_text(&self, cell: Cell) -> &str {
        match &self.contents[self.index(cell)] {
            CellContent::Block => "#",
            CellContent::Open => ".",
            CellContent::Fixed { display_text, .. } => display_text,
        }
    }

    /// A run as the input spelled it, with a dot for each open cell.
    pub(super) fn spelling(&self, run: &CellRun) -> String {
        let tile = |&cell: &Cell| match &self.contents[self.index(cell)] {
            CellContent::Fixed { spelling, .. } => spelling.as_str(),
            _ => ".",
        };
        run.cells.iter().map(tile).collect()
    }
}

/// The cell `steps` further across or down. A negative coordinate wraps to one outside the grid.
fn offset(cell: Cell, down: bool, steps: i32) -> Cell {
    match down {
        true => Cell { row: cell.row.wrapping_add_signed(steps), ..cell },
        false => Cell { column: cell.column.wrapping_add_signed(steps), ..cell },
    }
}

impl CellContent {
    fn new(cell: PatternCell<'_>, folding: Folding, columns: usize) -> Result<Self, String> {
        let tile = match cell {
            PatternCell::Block => return Ok(Self::Block),
            PatternCell::Open => return Ok(Self::Open),
            PatternCell::Fixed(tile) => tile,
        };
        let mut folded = text::fold(folding, tile);
        if folded.is_empty() {
            // A tile with only punctuation stays fixed, as a letter that no word has.
            folded = folding.fold(tile);
        }
        if folded.is_empty() || tile.len() > MAX_TILE_BYTES {
            return Err(format!(
                "a fixed tile must be visible and have at most {MAX_TILE_BYTES} bytes, found {}",
                quote(tile)
            ));
        }
        let mut display_text = text::to_display(folding, tile);
        // A grid with one column has no spaces between tiles, so "SS" for "ß" would be read back
        // as two tiles.
        if columns == 1 && letters(&display_text).count() != 1 {
            display_text = tile.to_owned();
        }
        Ok(Self::Fixed { spelling: tile.to_owned(), folded, display_text })
    }
}

impl CellRun {
    /// The run's name in a message, such as "the slot across from (0, 4)".
    pub fn name(&self) -> String {
        format!("the slot {} from {}", if self.down { "down" } else { "across" }, self.cells[0])
    }
}
