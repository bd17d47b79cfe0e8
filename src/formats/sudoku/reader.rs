//! Reads the puzzles of a Sudoku file one after another, in bounded memory.
//!
//! A malformed puzzle gives an error in its place, and reading continues after it.

use std::collections::VecDeque;

use super::block::Block;
use super::line::{self, GridRow, LineContent};
use super::{
    LocatedSudoku, f_puzzles, grid_cells, open_sudoku, pencil_marks, side_of_line, symbols,
    variant_json,
};
use crate::formats::source::{LineReader, SourceLine, check_decoded, unwrap_fences};
use crate::formats::{LocatedRows, Notes, Origin, Result, Source, json_rows};
use crate::input::TextError;
use crate::problems::sudoku::{SIDES, SYMBOLS, SudokuPuzzle};
use crate::schema::{ReadOptions, Sudoku};

/// The sections of a `.sdk` file that hold something other than a puzzle.
const OTHER_SECTIONS: [&str; 8] =
    ["state", "solution", "solutions", "pencilmarks", "candidates", "colours", "colors", "notes"];

/// A 4x4 puzzle with fewer givens has several solutions.
const MIN_SMALL_GIVENS: usize = 4;

pub struct SudokuReader {
    lines: LineReader,
    symbols: String,
    /// 4 or 16 once it is known what a line of 16 cells is, and otherwise 0.
    side_of_sixteen: i32,
    block: Block,
    ready: VecDeque<Result<LocatedSudoku>>,
    /// The cells so far of a grid of pencil marks, and the line on which it starts.
    marks: Option<(Vec<String>, usize)>,
    has_puzzles: bool,
    is_in_other_section: bool,
    is_exhausted: bool,
}

impl SudokuReader {
    pub fn new(source: Source, options: &ReadOptions) -> Result<Self> {
        Ok(Self {
            lines: source.into_line_reader()?,
            symbols: options.symbols.clone(),
            side_of_sixteen: options.side,
            block: Block::default(),
            ready: VecDeque::new(),
            marks: None,
            has_puzzles: false,
            is_in_other_section: false,
            is_exhausted: false,
        })
    }

    pub fn fraction_read(&self) -> Option<f64> {
        self.lines.fraction_read()
    }

    pub fn has_several(&mut self, notes: &mut Notes) -> bool {
        self.read_ahead(2, notes);
        self.ready.len() > 1
    }

    /// A file without a puzzle gives one error.
    pub fn next_puzzle(&mut self, notes: &mut Notes) -> Option<Result<LocatedSudoku>> {
        self.read_ahead(1, notes);
        self.ready.pop_front()
    }

    fn read_ahead(&mut self, puzzles: usize, notes: &mut Notes) {
        while self.ready.len() < puzzles && !self.is_exhausted {
            let has_read = self.read_line(notes);
            if !matches!(has_read, Ok(true)) {
                self.is_exhausted = true;
                self.end_block(notes);
                let missing = (!self.has_puzzles).then(|| TextError::new("the file has no Sudoku"));
                self.ready.extend(has_read.err().or(missing).map(Err));
            }
        }
    }

    fn read_line(&mut self, notes: &mut Notes) -> Result<bool> {
        let Some(line) = self.lines.read()? else { return Ok(false) };
        let is_xml = open_sudoku::starts_xml(&line.text);
        if self.block.is_empty() && (is_xml || json_rows::starts_json(&line.text)) {
            let mut lines = [vec![line], self.lines.read_rest()?].concat();
            unwrap_fences(&mut lines, notes);
            if let Some(puzzles) = variant_json::read(&lines, notes) {
                puzzles.into_iter().for_each(|puzzle| self.add_sudoku(puzzle));
                return Ok(true);
            }
            let rows = if is_xml {
                open_sudoku::as_lines(&lines, notes)
            } else {
                json_rows::as_lines(&lines, notes)
            };
            rows?.into_iter().for_each(|line| self.take(line, notes));
        } else if f_puzzles::is_link(&line.text) {
            self.end_block(notes);
            // An error ends the file, because a damaged link can be slow to decompress.
            let sudoku = f_puzzles::read_link(&line.text, line.number, notes)
                .map_err(|error| error.on_line(line.number));
            self.has_puzzles = true;
            self.add_sudoku(Ok((sudoku?, Origin::of_message(line.number))));
        } else if let Some(name) = section_name(&line.text) {
            self.end_block(notes);
            self.is_in_other_section =
                OTHER_SECTIONS.contains(&&*name.to_lowercase().replace(' ', ""));
            line.skip("a heading", notes);
        } else if self.is_in_other_section {
            line.skip("part of a section that is not a puzzle", notes);
        } else {
            self.take(line, notes);
        }
        Ok(true)
    }

    fn take(&mut self, line: SourceLine, notes: &mut Notes) {
        let number = line.number;
        if self.take_marks(&line, notes) {
            return;
        }
        match LineContent::of(number, &line.text) {
            LineContent::Ruler => {}
            LineContent::Blank if self.block.ends_at_gap() => self.end_block(notes),
            LineContent::Blank => {}
            LineContent::Comment => line.skip("a comment", notes),
            LineContent::Heading => {
                self.end_block(notes);
                line.skip("a heading", notes);
            }
            LineContent::Digits => {
                self.end_block(notes);
                let text = line.text.trim();
                let text = if text.len() == line.text.len() { line.text } else { text.to_owned() };
                match self.symbols.is_empty() {
                    true => self.add(Ok((vec![text], Origin::of_line(number)))),
                    false => self.add_line(number, text, notes),
                }
            }
            LineContent::Puzzles { puzzles, has_other_fields } => {
                self.end_block(notes);
                if has_other_fields {
                    notes.assume(
                        number,
                        "fields other than puzzles, such as names and solutions, are ignored",
                    );
                }
                puzzles.into_iter().for_each(|text| self.add_line(number, text, notes));
            }
            LineContent::Row(row) => {
                skip_label(self.block.take_label(Some(&row)), notes);
                if self.block.ends_before(&row) {
                    self.end_block(notes);
                }
                self.block.push(row);
            }
        }
    }

    /// Returns whether the line is part of a puzzle's pencil marks.
    fn take_marks(&mut self, line: &SourceLine, notes: &mut Notes) -> bool {
        let found = match self.marks {
            Some(_) => pencil_marks::words(&line.text).map(Ok),
            None => pencil_marks::find(&line.text),
        };
        let Some(found) = found else {
            let is_gap = || {
                matches!(
                    LineContent::of(line.number, &line.text),
                    LineContent::Blank | LineContent::Ruler
                )
            };
            let is_skipped = self.marks.is_some() && is_gap();
            if !is_skipped {
                self.end_marks();
            }
            return is_skipped;
        };
        let (mut cells, first_line) = self.marks.take().unwrap_or_else(|| {
            // The rows above may have looked plain because all their cells are solved.
            let is_row = found.as_ref().is_ok_and(|cells| cells.len() == pencil_marks::SIDE);
            let solved =
                if is_row { self.block.take_partial_grid(pencil_marks::SIDE) } else { Vec::new() };
            self.end_block(notes);
            let first_line = solved.first().map_or(line.number, |row| row.line);
            (solved.into_iter().flat_map(|row| row.cells).collect(), first_line)
        });
        match found {
            Ok(marks) => cells.extend(marks),
            Err(error) => self.add_sudoku(Err(error.on_line(line.number))),
        }
        if cells.len() == pencil_marks::CELLS {
            notes.assume(first_line, "a cell with several digits is read as its pencil marks");
            self.add_sudoku(Ok((pencil_marks::to_sudoku(cells), Origin::of_line(first_line))));
        } else if !cells.is_empty() {
            self.marks = Some((cells, first_line));
        }
        true
    }

    fn end_marks(&mut self) {
        if let Some((cells, first_line)) = self.marks.take() {
            let cause = format!(
                "the pencil marks from here have {} cells, but need {}",
                cells.len(),
                pencil_marks::CELLS
            );
            self.add_sudoku(Err(TextError::new(cause).on_line(first_line)));
        }
    }

    fn end_block(&mut self, notes: &mut Notes) {
        self.end_marks();
        if self.block.has_no_lines() {
            return;
        }
        skip_label(self.block.take_label(None), notes);
        let is_alone = self.is_exhausted && !self.has_puzzles;
        let read = std::mem::take(&mut self.block)
            .into_rows(is_alone)
            .and_then(|rows| self.add_rows(&rows, notes));
        if let Err(error) = read {
            self.add(Err(error));
        }
    }

    /// An error stands for all of the rows.
    fn add_rows(&mut self, rows: &[GridRow], notes: &mut Notes) -> Result<()> {
        let Some(side) = crate::text::mode(rows.iter().map(|row| row.cells.len())) else {
            return Ok(());
        };
        if side == 16 && self.are_small_puzzles(rows, notes)? {
            rows.iter().for_each(|row| self.add_line(row.line, row.to_request_row(), notes));
            return Ok(());
        }
        let error = |row: &GridRow, cause: String| Err(TextError::new(cause).on_line(row.line));
        let (first, count) = (&rows[0], rows.len());
        if !SIDES.contains(&side) {
            let rule = "a row needs 4, 6, 9, 16 or 25, and a whole puzzle 16, 36, 81, 256 or 625";
            return error(first, format!("the line has {} cells, but {rule}", first.cells.len()));
        }
        // One missing or extra row would shift every grid after it, so none of them is read.
        if !count.is_multiple_of(side) {
            return match rows.iter().find(|row| row.cells.len() != side) {
                Some(odd) => error(
                    odd,
                    format!(
                        "the line has {} cells, but its grid has rows of {side}",
                        odd.cells.len()
                    ),
                ),
                None if count < side => error(
                    first,
                    format!("the grid has rows of {side} cells, but ends after {count}"),
                ),
                None => error(
                    first,
                    format!("the {count} rows from here do not divide into grids of {side} rows"),
                ),
            };
        }
        for grid in rows.chunks(side) {
            let origin = Origin::of_rows(grid.iter().map(|row| row.line));
            let as_written = || grid.iter().map(GridRow::to_request_row).collect();
            let read = grid_cells(grid)
                .and_then(|cells| self.to_request(&cells, side, &origin, as_written, notes));
            self.add(read.map_err(|error| origin.locate(error)).map(|rows| (rows, origin)));
        }
        Ok(())
    }

    /// Whether lines of 16 cells are 4x4 puzzles, rather than the rows of 16x16 ones.
    fn are_small_puzzles(&mut self, rows: &[GridRow], notes: &mut Notes) -> Result<bool> {
        if self.side_of_sixteen != 0 && rows.iter().any(GridRow::is_small_puzzle) {
            return Ok(self.side_of_sixteen == 4);
        }
        let small = rows.iter().filter(|row| row.is_small_puzzle()).count();
        if !rows.len().is_multiple_of(16) {
            let are_small = 2 * small > rows.len()
                || small == rows.iter().filter(|row| row.cells.len() == 16).count();
            if are_small && rows.len() > 1 {
                notes.assume(rows[0].line, "each line of 16 cells is read as a 4x4 puzzle");
            }
            return Ok(are_small);
        }
        if small < rows.len() {
            return Ok(false);
        }
        let values = |row: &GridRow| {
            row.cells.iter().map(|cell| cell.parse::<u8>().ok()?.checked_sub(1)).collect::<Vec<_>>()
        };
        let is_valid_grid = |grid: &[GridRow]| {
            SudokuPuzzle::new(16, grid.iter().flat_map(values).collect())
                .is_ok_and(|puzzle| puzzle.conflict().is_none())
        };
        let sparse = rows
            .iter()
            .filter(|row| values(row).iter().flatten().count() < MIN_SMALL_GIVENS)
            .count();
        if rows.chunks(16).all(is_valid_grid) {
            notes.assume(
                rows[0].line,
                "16 lines of 16 cells are read as a 16x16 puzzle: for 4x4 puzzles, use --side 4",
            );
            Ok(false)
        } else if rows.len() == 16 && 2 * sparse > rows.len() {
            let cause = "it is ambiguous whether these lines are one 16x16 puzzle or sixteen 4x4 \
                         puzzles: choose with --side 16 or --side 4";
            Err(TextError::new(cause).on_line(rows[0].line))
        } else {
            notes.assume(rows[0].line, "each line of 16 cells is read as a 4x4 puzzle");
            // A long list comes in several blocks, of which the last may be short.
            self.side_of_sixteen = if rows.len() > 16 { 4 } else { 0 };
            Ok(true)
        }
    }

    /// `text` has a character for each cell, or commas between them.
    fn add_line(&mut self, number: usize, text: String, notes: &mut Notes) {
        let origin = Origin::of_line(number);
        if self.symbols.is_empty() && line::is_digit_line(&text) {
            return self.add(Ok((vec![text], origin)));
        }
        let cells: Vec<_> = match text.contains(',') {
            true => text.split(',').collect(),
            false => text.split_inclusive(|_| true).take(line::SCAN_LIMIT).collect(),
        };
        let read = side_of_line(cells.len())
            .and_then(|side| self.to_request(&cells, side, &origin, || vec![text.clone()], notes));
        self.add(read.map_err(|error| error.on_line(number)).map(|rows| (rows, origin)));
    }

    /// Validates the cells. They are sent as they were written, unless their symbols are unusual.
    fn to_request(
        &self,
        cells: &[&str],
        side: usize,
        origin: &Origin,
        as_written: impl FnOnce() -> Vec<String>,
        notes: &mut Notes,
    ) -> Result<Vec<String>> {
        for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_ascii()) {
            check_decoded(0, cell).map_err(|error| error.in_cell(index / side, index % side))?;
        }
        let grid = symbols::decode(cells, side, &self.symbols, origin.first_line, notes)?;
        let symbol = |value: &Option<u8>| {
            value.map_or('.', |value| SYMBOLS.as_bytes()[usize::from(value)].into())
        };
        Ok(match grid.is_standard {
            true => as_written(),
            false => grid.values.chunks(side).map(|row| row.iter().map(symbol).collect()).collect(),
        })
    }

    fn add(&mut self, puzzle: Result<LocatedRows>) {
        self.add_sudoku(
            puzzle.map(|(grid, origin)| (Sudoku { grid, ..Sudoku::default() }, origin)),
        );
    }

    fn add_sudoku(&mut self, puzzle: Result<LocatedSudoku>) {
        self.has_puzzles = true;
        self.ready.push_back(puzzle);
    }
}

fn skip_label(label: Option<GridRow>, notes: &mut Notes) {
    if let Some(label) = label {
        notes.skip(label.line, "a heading", &label.text);
    }
}

/// Reads `[Puzzle]`, `[Very hard]` and the like.
fn section_name(text: &str) -> Option<&str> {
    let name = text.strip_prefix('[')?.trim_end().strip_suffix(']')?;
    (name.chars().filter(|c| c.is_alphabetic() && !c.eq_ignore_ascii_case(&'x')).count() * 2
        > name.len())
    .then_some(name)
}
