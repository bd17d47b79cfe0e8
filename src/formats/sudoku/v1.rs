//! Version 1 of the parser for a request's rows. It must not change, because stored jobs and resume
//! tokens depend on how it reads them, including its mistakes such as `-1` for 1.

use super::line::{SCAN_LIMIT, format_count};
use crate::grid::Cell;
use crate::input::quote;
use crate::problems::sudoku::{SIDES, SudokuPuzzle};
use crate::text::{SEPARATORS, is_box_drawing, lines};

pub fn parse(grid: &[String]) -> Result<SudokuPuzzle, String> {
    let all_lines = || {
        grid.iter().flat_map(|text| lines(text)).map(|line| line.trim_matches([' ', '\u{FEFF}']))
    };
    let is_separated = all_lines().any(|line| line.trim().contains(SEPARATORS));
    // If cells are separated, a line of only tabs is a row of empty cells.
    let is_row = |line: &&str| {
        !is_ruler_line(line) || (is_separated && line.trim().is_empty() && line.len() > 2)
    };
    let texts: Vec<&str> = all_lines().filter(is_row).take(SCAN_LIMIT).collect();
    let rows = if is_separated {
        texts.iter().map(|text| separated_cells(text)).collect()
    } else {
        unseparated_rows(&texts)
    };

    let side = match &rows[..] {
        [] => return Err("there is no row".to_owned()),
        [line] => SIDES.into_iter().find(|side| side * side == line.len()).ok_or_else(|| {
            format!(
                "has {} cells in one line, but needs 16, 36, 81, 256 or 625",
                format_count(line.len())
            )
        })?,
        _ if SIDES.contains(&rows.len()) => rows.len(),
        _ => {
            return Err(format!(
                "has {} rows, but needs 4, 6, 9, 16 or 25, or one line",
                format_count(rows.len())
            ));
        }
    };
    if let Some(row) = rows.iter().position(|cells| cells.len() != side).filter(|_| rows.len() > 1)
    {
        return Err(format!(
            "row {row} has {} cells, but there are {side} rows",
            format_count(rows[row].len())
        ));
    }
    let parse_cell = |(index, text): (usize, &&str)| {
        parse_value(text)
            .filter(|&value| value <= side)
            .map(|value| (value as u8).checked_sub(1))
            .ok_or_else(|| {
                let cell = Cell::new(index / side, index % side);
                format!(
                    "cell {cell} is {}, which is neither a blank nor a value from 1 to {side}",
                    quote(text)
                )
            })
    };
    let givens = rows.iter().flatten().enumerate().map(parse_cell).collect::<Result<_, _>>()?;
    SudokuPuzzle::new(side, givens)
}

fn is_ruler(character: char) -> bool {
    matches!(character, '|' | '-' | '+') || is_box_drawing(character)
}

/// Also true for a blank line. The corners of a long ruler may be characters that otherwise mean an
/// empty cell.
fn is_ruler_line(line: &str) -> bool {
    let is_corner =
        |character| "*.:'=,;".contains(character) && (line.contains("---") || line.contains("==="));
    line.chars()
        .all(|character| is_ruler(character) || character.is_whitespace() || is_corner(character))
}

fn separated_cells(line: &str) -> Vec<&str> {
    let is_margin = |character: char| is_ruler(character) || character.is_whitespace();
    let fields = line
        .split(SEPARATORS)
        .filter(|field| field.trim().is_empty() || !field.chars().all(is_margin));
    // A ruler may replace a separator, as in `1,2,3|4,5,6`.
    fields
        .flat_map(|field| field.trim_matches(is_margin).split(is_ruler))
        .map(str::trim)
        .take(SCAN_LIMIT)
        .collect()
}

/// Each character is a cell, unless the number of words fits a grid of side 16 or 25. Then each
/// word is a cell, so that a value can have two digits.
fn unseparated_rows<'a>(texts: &[&'a str]) -> Vec<Vec<&'a str>> {
    let words = |text: &'a str| {
        text.split(|c: char| is_ruler(c) || c.is_whitespace()).filter(|word| !word.is_empty())
    };
    let first_row = texts.first().map_or(0, |text| words(text).count());
    let are_numbers = [16, 25].iter().any(|&side| {
        (texts.len(), first_row) == (side, side) || (texts.len(), first_row) == (1, side * side)
    });
    let characters = |word: &'a str| word.split_inclusive(|_| true);
    let cells = |text: &&'a str| match are_numbers {
        true => words(text).take(SCAN_LIMIT).collect(),
        false => words(text).flat_map(characters).take(SCAN_LIMIT).collect(),
    };
    texts.iter().map(cells).collect()
}

/// Returns a value from 1, or 0 for an empty cell.
fn parse_value(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [] | [b'.' | b'_' | b'*'] => Some(0),
        &[symbol] => char::from(symbol).to_digit(36).map(|value| value as usize),
        [b'0'..=b'9', b'0'..=b'9'] => text.parse().ok(),
        _ => None,
    }
}
