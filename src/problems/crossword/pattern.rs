//! A grid before it is filled: its blocks, open cells and fixed tiles, and the runs that they form.

use std::collections::{BTreeSet, HashSet};

use super::layout::{Bars, NumberedSlot, SlotName, check_size, number_slots};
use super::{Vocabulary, text};
use crate::grid::{Cell, MAX_TILE_BYTES};
use crate::input::{TextError, quote};
use crate::text::letters;
use crate::words::Folding;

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
    pub(super) bars: Bars,
    /// The across runs and then the down runs, each in the order of their clue numbers.
    pub runs: Vec<CellRun>,
}

enum CellContent {
    Block,
    Open,
    Fixed { spelling: String, folded: String, display_text: String },
}

/// The cells of one slot.
pub struct CellRun {
    pub name: SlotName,
    pub cells: Vec<Cell>,
    pub role: RunRole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunRole {
    /// It is in the region, and gets a word.
    Entry,
    /// It shares an open cell with an entry, and must still match a word.
    Crossing,
    Ignored,
}

impl CrosswordPattern {
    /// Builds a pattern from exactly `rows * columns` cells in row-major order.
    pub fn from_cells<'a>(
        rows: usize,
        columns: usize,
        cells: impl IntoIterator<Item = PatternCell<'a>>,
        bars: Bars,
        folding: Folding,
    ) -> Result<Self, TextError> {
        check_size(rows, columns)?;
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

        let mut pattern = Self { folding, rows, columns, contents, bars, runs: Vec::new() };
        pattern.runs = pattern.find_runs();
        let in_runs = pattern.cells_to_fill();
        match pattern.cells().find(|&cell| pattern.is_open(cell) && !in_runs.contains(&cell)) {
            Some(cell) => Err(cell.error(format!(
                "the open cell {cell} is in no slot: a slot needs at least two cells"
            ))),
            None => Ok(pattern),
        }
    }

    fn find_runs(&self) -> Vec<CellRun> {
        let is_block = |cell| matches!(self.contents[self.index(cell)], CellContent::Block);
        let mut slots = number_slots((self.rows, self.columns), is_block, &self.bars);
        slots.sort_by_key(|slot| slot.name.down);
        let run = |NumberedSlot { name, cells }| CellRun { name, cells, role: RunRole::Entry };
        slots.into_iter().map(run).collect()
    }

    /// Restricts filling to the runs through `region`. An empty region means the whole grid.
    pub fn restrict_to(&mut self, region: &[Cell], checks_crossings: bool) {
        let region: HashSet<_> = region.iter().collect();
        for run in self.runs.iter_mut().filter(|_| !region.is_empty()) {
            if !run.cells.iter().any(|cell| region.contains(cell)) {
                run.role = RunRole::Ignored;
            }
        }
        let filled = if checks_crossings { self.cells_to_fill() } else { return };
        for run in self.runs.iter_mut().filter(|run| run.role == RunRole::Ignored) {
            if run.cells.iter().any(|cell| filled.contains(cell)) {
                run.role = RunRole::Crossing;
            }
        }
    }

    /// The open cells of the entries.
    pub fn cells_to_fill(&self) -> BTreeSet<Cell> {
        let entries = self.runs.iter().filter(|run| run.role == RunRole::Entry);
        entries.flat_map(|run| &run.cells).copied().filter(|&cell| self.is_open(cell)).collect()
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
        let unfilled =
            self.runs.iter().filter(|run| run.role != RunRole::Ignored && !self.is_full(run));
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

    pub(super) fn is_fixed(&self, cell: Cell) -> bool {
        matches!(self.contents[self.index(cell)], CellContent::Fixed { .. })
    }

    pub fn is_full(&self, run: &CellRun) -> bool {
        run.cells.iter().all(|&cell| self.is_fixed(cell))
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

    /// The folded letters that are fixed in a run.
    pub(super) fn run_letters(&self, run: &CellRun) -> impl Iterator<Item = &str> {
        run.cells.iter().flat_map(|&cell| self.letters(cell))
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
