//! The puzzles of a Sudoku file, one after another, with no more than one grid in memory.
//!
//! A broken puzzle is passed on like any other, for the solver to say what is wrong with it. What
//! matters here is where it ends, so that it spoils none of those after it.

use std::collections::VecDeque;

use super::row::Row;
use super::source::{LineReader, SourceLine};
use super::sudoku_line::{LineContent, SIDES, is_small_puzzle, write_row};
use super::{InputFile, LocatedRows, Origin, json_rows};
use crate::cli::error::{CliError, Result};
use crate::input::quote;

pub struct SudokuReader {
    lines: LineReader,
    is_exhausted: bool,
    ready: VecDeque<Result<LocatedRows>>,
    /// The rows of the grid that is being read.
    grid: Vec<Row>,
    is_double_spaced: bool,
    /// Within a section of a `.sdk` file that is not the puzzle.
    is_skipping: bool,
    /// Whether the line before was a whole puzzle.
    is_in_list: bool,
    /// The first word of the last title.
    title_word: Option<String>,
}

impl SudokuReader {
    pub fn new(source: InputFile) -> Result<Self> {
        Ok(Self {
            lines: source.into_lines()?,
            is_exhausted: false,
            ready: VecDeque::new(),
            grid: Vec::new(),
            is_double_spaced: false,
            is_skipping: false,
            is_in_list: false,
            title_word: None,
        })
    }

    pub fn name(&self) -> &str {
        &self.lines.name
    }

    pub fn fraction_read(&self) -> Option<f64> {
        self.lines.fraction_read()
    }

    /// The puzzle, if the file has just one. If it has more, none is taken.
    pub fn take_only_one(&mut self) -> Result<Option<LocatedRows>> {
        self.read_ahead(2);
        match self.ready.len() {
            0 => Err(CliError::about(self.name(), "has no Sudoku")),
            1 => self.next().transpose(),
            _ => Ok(None),
        }
    }

    fn read_ahead(&mut self, puzzles: usize) {
        while self.ready.len() < puzzles && !self.is_exhausted {
            let has_read = self.read_line();
            if !matches!(has_read, Ok(true)) {
                self.is_exhausted = true;
                self.end_grid();
                self.ready.extend(has_read.err().map(Err));
            }
        }
    }

    fn read_line(&mut self) -> Result<bool> {
        let Some(line) = self.lines.read()? else { return Ok(false) };
        if self.grid.is_empty() && json_rows::starts_json(&line.text) {
            let lines = [vec![line], self.lines.read_rest()?].concat();
            json_rows::as_lines(self.name(), &lines)?.iter().for_each(|line| self.take(line));
        } else if let Some(name) = section_name(&line.text) {
            self.end_grid();
            self.is_skipping = !name.eq_ignore_ascii_case("puzzle");
        } else if !self.is_skipping {
            self.take(&line);
        }
        Ok(true)
    }

    fn take(&mut self, line: &SourceLine) {
        let content = LineContent::of(&line.text);
        let was_in_list =
            std::mem::replace(&mut self.is_in_list, matches!(content, LineContent::Puzzle(_)));
        match content {
            LineContent::Nothing => {}
            LineContent::Blank => self.take_gap(),
            LineContent::Puzzle(text) => {
                self.end_grid();
                self.add(vec![text], vec![line.number]);
            }
            LineContent::Prose | LineContent::Label(_) if self.grid.is_empty() => {
                self.take_title(line, was_in_list);
            }
            LineContent::Prose => self.end_grid(),
            LineContent::Label(tiles) | LineContent::Row(tiles) => {
                self.take_row(Row { line: line.number, tiles });
            }
        }
    }

    /// Amid a list of puzzles, text is a damaged one, unless it is like the title before it.
    fn take_title(&mut self, line: &SourceLine, was_in_list: bool) {
        let word: String = line.text.trim().chars().take_while(|c| c.is_alphabetic()).collect();
        if was_in_list && self.title_word.as_ref() != Some(&word) {
            let cause = format!("{} is no Sudoku", quote(&line.text));
            self.ready.push_back(Err(CliError::at_line(self.name(), line.number, cause)));
            self.is_in_list = true;
        } else {
            self.title_word = Some(word);
        }
    }

    /// A blank line ends a grid, unless it parts the bands, or all the rows.
    fn take_gap(&mut self) {
        self.is_double_spaced |= self.grid.len() == 1;
        let band = self.side().isqrt().max(1);
        if !self.is_double_spaced && !self.grid.len().is_multiple_of(band) {
            self.end_grid();
        }
    }

    fn take_row(&mut self, row: Row) {
        // Where blanks are written out, a spreadsheet's empty row is only a gap.
        let writes_blanks = |row: &Row| row.tiles.iter().any(|tile| matches!(&**tile, "0" | "."));
        if row.is_empty() && self.grid.iter().any(writes_blanks) {
            return;
        }
        if writes_blanks(&row) {
            self.grid.retain(|row| !row.is_empty());
        }
        self.grid.push(row);
        let side = self.side();
        if self.grid.len() >= if SIDES.contains(&side) { side } else { side.max(9) } {
            self.end_grid();
        }
    }

    /// The commonest length of the rows so far.
    fn side(&self) -> usize {
        let lengths = self.grid.iter().map(|row| row.tiles.len());
        let votes = |length: usize| lengths.clone().filter(|&other| other == length).count();
        lengths.clone().max_by_key(|&length| (votes(length), length)).unwrap_or(0)
    }

    fn end_grid(&mut self) {
        let side = self.side();
        let grid = std::mem::take(&mut self.grid);
        self.is_double_spaced = false;
        if grid.iter().all(Row::is_empty) {
            return;
        }
        let is_whole = |row: &Row| is_small_puzzle(&write_row(&row.tiles).replace(',', ""));
        if side == 16 && grid.iter().filter(|row| row.tiles.len() == side).all(is_whole) {
            grid.iter().for_each(|row| self.add(vec![write_row(&row.tiles)], vec![row.line]));
        } else if grid.len() < side && SIDES.contains(&side) {
            // The solver would take four or six rows for a small grid with rows that are too long.
            let cause = format!("the grid has rows of {side} cells, but ends after {}", grid.len());
            self.ready.push_back(Err(CliError::at_line(self.name(), grid[0].line, cause)));
        } else {
            let rows = grid.iter().map(|row| write_row(&row.tiles)).collect();
            self.add(rows, grid.iter().map(|row| row.line).collect());
        }
    }

    fn add(&mut self, rows: Vec<String>, lines: Vec<usize>) {
        self.ready.push_back(Ok((rows, Origin { file: self.name().to_owned(), lines })));
    }
}

impl Iterator for SudokuReader {
    type Item = Result<LocatedRows>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_ahead(1);
        self.ready.pop_front()
    }
}

/// Reads `[Puzzle]`, `[State]` and the like.
fn section_name(text: &str) -> Option<&str> {
    let name = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    name.chars().all(char::is_alphabetic).then_some(name)
}
