//! Sudoku grids, in the layouts that people type, paste or export.
//!
//! Files and requests share three stages: a [`line`] is split into cells, a [`block`] of rows is
//! divided into grids, and a grid's [`symbols`] are converted to values.

mod any_side;
mod block;
mod f_puzzles;
mod line;
mod open_sudoku;
mod pencil_marks;
mod reader;
mod ruled_spaces;
mod symbols;
#[cfg(test)]
mod tests;
mod v1;
mod variant_json;
#[cfg(test)]
mod variant_tests;

pub use self::any_side::parse_any_side;
use self::block::Block;
pub use self::f_puzzles::is_link;
use self::line::{GridRow, LineContent, SCAN_LIMIT};
pub use self::reader::SudokuReader;
use super::{Notes, Origin, Result};
use crate::input::{ReaderVersion, TextError};
use crate::problems::sudoku::{GridText, SIDES, SudokuPuzzle};
use crate::schema::Sudoku;
use crate::text::lines;

pub type LocatedSudoku = (Sudoku, Origin);

/// Parses the rows of a request. Unlike a file, they hold one puzzle and no other text.
pub fn parse_request(grid: &[String], version: ReaderVersion) -> Result<SudokuPuzzle> {
    if let Some(text) = plain_text(grid) {
        let givens = text.as_flattened().iter().map(|cell| cell.checked_sub(b'1'));
        return Ok(SudokuPuzzle::new(9, givens.collect())?);
    }
    if version == ReaderVersion::V1 {
        return Ok(v1::parse(grid)?);
    }
    let mut block = Block::default();
    let texts = grid.iter().flat_map(|text| lines(text)).map(|text| text.trim_matches('\u{FEFF}'));
    let rows = texts.filter_map(|text| match LineContent::of_grid_line(0, text) {
        LineContent::Row(row) => Some(row),
        _ => None,
    });
    for (count, row) in (1..).zip(rows) {
        if count == SCAN_LIMIT {
            return Err(format!("has {SCAN_LIMIT} or more rows, but needs at most 25").into());
        }
        block.push(row);
    }
    let rows = block.into_rows(true)?;
    let (side, cells) = match &rows[..] {
        [] => return Err("there is no row".into()),
        [row] => (side_of_line(row.cells.len())?, row.cells.iter().map(String::as_str).collect()),
        _ if SIDES.contains(&rows.len()) => (rows.len(), grid_cells(&rows)?),
        _ => {
            return Err(format!(
                "has {} rows, but needs 4, 6, 9, 16 or 25, or one line",
                rows.len()
            )
            .into());
        }
    };
    Ok(SudokuPuzzle::new(side, symbols::decode(&cells, side, "", 0, &mut Notes::new(0))?.values)?)
}

/// The fast path for a 9x9 puzzle of digits and dots. A batch may have thousands of those.
#[inline]
pub fn plain_text(grid: &[String]) -> Option<GridText> {
    let mut rows = [[0; 9]; 9];
    match grid {
        [text] if line::is_digit_line(text) => {
            rows.as_flattened_mut().copy_from_slice(text.as_bytes())
        }
        _ if grid.len() == 9 && grid.iter().all(|row| row.len() == grid[0].len()) => {
            for (row, text) in rows.iter_mut().zip(grid) {
                *row = line::plain_row(text)?;
            }
        }
        _ => return None,
    }
    Some(rows)
}

/// The side of a puzzle that has this many cells in one line.
fn side_of_line(cells: usize) -> Result<usize> {
    SIDES.into_iter().find(|side| side * side == cells).ok_or_else(|| {
        let cells = line::format_count(cells);
        format!("the puzzle has {cells} cells in one line, but needs 16, 36, 81, 256 or 625").into()
    })
}

/// The cells of a square grid, row by row.
fn grid_cells(rows: &[GridRow]) -> Result<Vec<&str>> {
    match rows.iter().position(|row| row.cells.len() != rows.len()) {
        Some(row) => {
            let (cells, side) = (line::format_count(rows[row].cells.len()), rows.len());
            Err(TextError::new(format!("row {row} has {cells} cells, but there are {side} rows"))
                .in_row(row))
        }
        None => Ok(rows.iter().flat_map(|row| &row.cells).map(String::as_str).collect()),
    }
}
