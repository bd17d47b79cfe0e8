//! Reads a Sudoku as people type it.

use crate::grid::Cell;
use crate::input::quote;
use crate::text::{SEPARATORS, lines};

const SIDES: [usize; 5] = [4, 6, 9, 16, 25];

/// More than the largest grid has, so that reading a huge text stops early.
const TOO_MANY: usize = 1_000;

/// The cells row by row, with values from 0. Their number is the square of a side.
pub fn read(grid: &[String]) -> Result<Vec<Option<u8>>, String> {
    if let Some(cells) = read_plain(grid) {
        return Ok(cells);
    }
    let all_lines = || {
        grid.iter().flat_map(|text| lines(text)).map(|line| line.trim_matches([' ', '\u{FEFF}']))
    };
    let is_separated = all_lines().any(|line| line.trim().contains(SEPARATORS));
    // Among separated rows, a row of tabs is a row of blanks.
    let is_row = |line: &&str| {
        !is_ruler_line(line) || (is_separated && line.trim().is_empty() && line.len() > 2)
    };
    let texts: Vec<&str> = all_lines().filter(is_row).take(TOO_MANY).collect();
    let rows = if is_separated {
        texts.iter().map(|text| fields(text)).collect()
    } else {
        unseparated(&texts)
    };

    let side = match &rows[..] {
        [] => return Err("there is no row".to_owned()),
        [line] => SIDES.into_iter().find(|side| side * side == line.len()).ok_or_else(|| {
            format!(
                "has {} cells in one line, but needs 16, 36, 81, 256 or 625",
                counted(line.len())
            )
        })?,
        _ if SIDES.contains(&rows.len()) => rows.len(),
        _ => {
            return Err(format!(
                "has {} rows, but needs 4, 6, 9, 16 or 25, or one line",
                counted(rows.len())
            ));
        }
    };
    if let Some(row) = rows.iter().position(|cells| cells.len() != side).filter(|_| rows.len() > 1)
    {
        return Err(format!(
            "row {row} has {} cells, but there are {side} rows",
            counted(rows[row].len())
        ));
    }
    let read_cell = |(index, text): (usize, &&str)| {
        value(text)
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
    rows.iter().flatten().enumerate().map(read_cell).collect()
}

/// The commonest form, one line of 81 digits and dots. A batch has thousands.
fn read_plain(grid: &[String]) -> Option<Vec<Option<u8>>> {
    let [line] = grid else { return None };
    let is_plain =
        line.len() == 81 && line.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit());
    is_plain.then(|| line.bytes().map(|byte| byte.checked_sub(b'1')).collect())
}

fn counted(count: usize) -> String {
    if count < TOO_MANY { count.to_string() } else { format!("{TOO_MANY} or more") }
}

fn is_ruler(character: char) -> bool {
    matches!(character, '|' | '-' | '+' | '\u{2500}'..='\u{257F}')
}

/// True of blank lines too. The corners of a long ruler may be drawn with what is otherwise a blank.
fn is_ruler_line(line: &str) -> bool {
    let is_corner =
        |character| "*.:'=,;".contains(character) && (line.contains("---") || line.contains("==="));
    line.chars()
        .all(|character| is_ruler(character) || character.is_whitespace() || is_corner(character))
}

fn fields(line: &str) -> Vec<&str> {
    let is_margin = |character: char| is_ruler(character) || character.is_whitespace();
    let fields = line
        .split(SEPARATORS)
        .filter(|field| field.trim().is_empty() || !field.chars().all(is_margin));
    // A ruler may stand in place of a separator, as in `1,2,3|4,5,6`.
    fields
        .flat_map(|field| field.trim_matches(is_margin).split(is_ruler))
        .map(str::trim)
        .take(TOO_MANY)
        .collect()
}

/// A character a cell, unless the words are as many as the cells of a grid that has values above 9.
fn unseparated<'a>(texts: &[&'a str]) -> Vec<Vec<&'a str>> {
    let words = |text: &'a str| {
        text.split(|c: char| is_ruler(c) || c.is_whitespace()).filter(|word| !word.is_empty())
    };
    let first_row = texts.first().map_or(0, |text| words(text).count());
    let are_numbers = [16, 25].iter().any(|&side| {
        (texts.len(), first_row) == (side, side) || (texts.len(), first_row) == (1, side * side)
    });
    let characters = |word: &'a str| word.split_inclusive(|_| true);
    let cells = |text: &&'a str| match are_numbers {
        true => words(text).take(TOO_MANY).collect(),
        false => words(text).flat_map(characters).take(TOO_MANY).collect(),
    };
    texts.iter().map(cells).collect()
}

/// From 1, and 0 for a blank.
fn value(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [] | [b'.' | b'_' | b'*'] => Some(0),
        &[symbol] => char::from(symbol).to_digit(36).map(|value| value as usize),
        [b'0'..=b'9', b'0'..=b'9'] => text.parse().ok(),
        _ => None,
    }
}
