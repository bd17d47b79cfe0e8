//! The rows of a request whose boxes or regions allow a side that a plain Sudoku cannot have.

use super::line::{LineContent, SCAN_LIMIT};
use super::{parse_request, symbols};
use crate::formats::{Notes, Result, csv_fields};
use crate::input::ReaderVersion;
use crate::problems::sudoku::{SIDES, VARIANT_SIDES};
use crate::text::{SEPARATORS, is_bar, lines};

/// The givens of a square grid in row-major order, with values from 0.
pub fn parse_any_side(grid: &[String]) -> Result<Vec<Option<u8>>> {
    let is_row = |text: &&str| matches!(LineContent::of_grid_line(0, text), LineContent::Row(_));
    let rows: Vec<&str> =
        grid.iter().flat_map(|text| lines(text)).take(SCAN_LIMIT).filter(is_row).collect();
    let is_unusual = |side: usize| VARIANT_SIDES.contains(&side) && !SIDES.contains(&side);
    let is_square = |count: usize| count.isqrt().pow(2) == count && is_unusual(count.isqrt());
    let cells = match rows[..] {
        [line] => split(line, is_square),
        _ if is_unusual(rows.len()) => {
            let rows = rows.iter().map(|row| split(row, |count| count == rows.len()));
            rows.collect::<Option<Vec<_>>>().map(|rows| rows.concat())
        }
        _ => None,
    };
    let Some(cells) = cells else {
        return parse_request(grid, ReaderVersion::CURRENT).map(|puzzle| puzzle.givens).map_err(
            |mut error| {
                if is_unusual(rows.len()) {
                    error.cause = format!("has {0} rows, so each needs {0} cells", rows.len());
                }
                error
            },
        );
    };
    let cells: Vec<&str> = cells.iter().map(|cell| cell.trim()).collect();
    Ok(symbols::decode(&cells, cells.len().isqrt(), "", 0, &mut Notes::new(0))?.values)
}

/// The fields, the words or the characters of a line, whichever are of an acceptable number.
fn split(line: &str, is_acceptable: impl Fn(usize) -> bool) -> Option<Vec<String>> {
    let line = &line[..line.floor_char_boundary(64 * SCAN_LIMIT)];
    let words =
        || line.split(|c: char| c.is_whitespace() || is_bar(c)).filter(|word| !word.is_empty());
    let cells: Vec<String> = if line.contains(SEPARATORS) {
        csv_fields::split(line)
    } else if is_acceptable(words().count()) && words().all(|word| word.len() <= 2) {
        words().map(str::to_owned).collect()
    } else {
        words().flat_map(str::chars).map(String::from).collect()
    };
    is_acceptable(cells.len()).then_some(cells)
}
