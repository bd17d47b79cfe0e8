//! Translates a maze's characters to those of a request: `#`, `.` or a space, `S`, and `G` or `E`.

use crate::formats::{Notes, Result};
use crate::input::{TextError, quote};
use crate::schema::{Cell, ReadOptions};
use crate::text::is_box_drawing;

const OPEN_MARKS: &str = "·░⬜";

/// A drawing whose corners are further apart than this has long walls, not wide cells.
const MAX_CELL_WIDTH: usize = 5;

/// The ways to draw walls. A maze uses only one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WallStyle {
    Character(char),
    Blocks,
    /// `+--+` and `|`, or box-drawing characters.
    Lines,
}

impl WallStyle {
    fn of(character: char) -> Option<Self> {
        match character {
            '#' | '*' | '%' | '1' | 'X' | 'x' => {
                Some(Self::Character(character.to_ascii_uppercase()))
            }
            '█' | '▓' | '▒' | '■' | '⬛' => Some(Self::Blocks),
            '+' | '-' | '|' => Some(Self::Lines),
            _ => is_box_drawing(character).then_some(Self::Lines),
        }
    }
}

pub fn translate(
    rows: &mut [String],
    options: &ReadOptions,
    endpoints: &[Cell],
    notes: &mut Notes,
) -> Result<()> {
    let has = |marks: &[char]| rows.iter().any(|row| row.contains(marks));
    let uses_a_and_b = !has(&['S', 'G', 'E', 's', 'g', 'e']) && has(&['A', 'B']);
    let style = match options.walls.is_empty() {
        true => Some(wall_style(rows, endpoints)?),
        false => None,
    };
    let convert = |character: char| match character {
        _ if options.walls.contains(character) => Some('#'),
        '.' | ' ' | 'S' | 'G' | 'E' => Some(character),
        's' => Some('S'),
        'g' | 'e' | 'F' => Some('G'),
        'A' if uses_a_and_b => Some('S'),
        'B' if uses_a_and_b => Some('G'),
        '0' if style == Some(WallStyle::Character('1')) => Some('.'),
        _ if style.is_none() || OPEN_MARKS.contains(character) => Some('.'),
        _ => (WallStyle::of(character) == style).then_some('#'),
    };
    let mut converted = Vec::with_capacity(rows.len());
    for (row, text) in rows.iter().enumerate() {
        let cell = |(column, character): (usize, char)| {
            convert(character).ok_or_else(|| {
                let character = quote(character.encode_utf8(&mut [0; 4]));
                let cause = format!(
                    "{character} may be a wall or an open cell: list the walls with --walls"
                );
                TextError::new(cause).in_cell(row, column)
            })
        };
        converted.push(text.chars().enumerate().map(cell).collect::<Result<String>>()?);
    }

    if uses_a_and_b {
        notes.assume(0, "A is read as the start, and B as the goal");
    }
    let narrowed = match style {
        Some(WallStyle::Character(wall @ ('*' | '%' | '1' | 'X'))) => {
            notes.assume(
                0,
                &format!("{wall} is read as a wall: to choose other walls, use --walls"),
            );
            None
        }
        Some(WallStyle::Lines) => narrow_drawing(rows, &converted),
        Some(WallStyle::Blocks) => narrow_blocks(&converted),
        _ => None,
    };
    if narrowed.is_some() {
        notes.assume(0, "cells that are drawn several characters wide count as one column");
    }
    rows.iter_mut().zip(narrowed.unwrap_or(converted)).for_each(|(row, new)| *row = new);
    Ok(())
}

/// The style of the first wall, or `#` if that occurs anywhere.
fn wall_style(rows: &[String], endpoints: &[Cell]) -> Result<WallStyle> {
    let cells = || rows.iter().flat_map(|row| row.chars());
    let style = match cells().find_map(WallStyle::of).filter(|_| !cells().any(|cell| cell == '#')) {
        // Dashes alone are as likely to be open cells.
        Some(WallStyle::Lines)
            if !cells()
                .any(|cell| cell != '-' && WallStyle::of(cell) == Some(WallStyle::Lines)) =>
        {
            None
        }
        None if cells().any(|cell| cell == '0') && !cells().any(|cell| cell == '#') => {
            Some(WallStyle::Character('1'))
        }
        style => style,
    };
    let at = |cell: &Cell| {
        rows.get(usize::try_from(cell.row).ok()?)?.chars().nth(cell.column.try_into().ok()?)
    };
    let is_all = |row: Option<&String>, mark: char| {
        row.is_some_and(|row| row.chars().all(|cell| cell == mark))
    };
    let has_zero_border = is_all(rows.first(), '0')
        && is_all(rows.last(), '0')
        && endpoints.is_empty()
        && cells().any(char::is_alphabetic);
    if style == Some(WallStyle::Character('1'))
        && (has_zero_border || endpoints.iter().any(|cell| at(cell) == Some('1')))
    {
        return Err(
            "it is ambiguous whether 0 or 1 is a wall: choose with --walls 0 or --walls 1".into()
        );
    }
    Ok(style.unwrap_or(WallStyle::Character('#')))
}

/// Reduces each cell of a `+--+` drawing to one column. Otherwise its corridors would be several
/// cells wide, and have many routes. Returns `None` unless the drawing is such a lattice.
fn narrow_drawing(drawn: &[String], converted: &[String]) -> Option<Vec<String>> {
    let is_post = |c: char| WallStyle::of(c).is_some() && !"-─━═╴╶".contains(c);
    let posts =
        || drawn.iter().flat_map(|row| row.chars().enumerate().filter(|&(_, c)| is_post(c)));
    let pitch = posts().map(|(column, _)| column).filter(|&column| column > 0).min()?;
    if !(3..=MAX_CELL_WIDTH).contains(&pitch) || posts().any(|(column, _)| column % pitch != 0) {
        return None;
    }
    let narrow = |(index, row): (usize, &String)| {
        let mut cells = String::new();
        for group in row.as_bytes().chunks(pitch) {
            cells.push(group[0].into());
            if group.len() > 1 {
                cells.push(merge(&group[1..]).filter(|&cell| cell != '#' || index % 2 == 0)?);
            }
        }
        Some(cells)
    };
    converted.iter().enumerate().map(narrow).collect()
}

/// Terminal programs draw each block twice, to make it square.
fn narrow_blocks(converted: &[String]) -> Option<Vec<String>> {
    let is_doubled = |pair: &[u8]| pair.len() == 2 && (pair[0] == b'#') == (pair[1] == b'#');
    let narrow = |row: &String| {
        row.as_bytes().chunks(2).map(|pair| merge(pair).filter(|_| is_doubled(pair))).collect()
    };
    converted
        .iter()
        .map(narrow)
        .collect::<Option<Vec<String>>>()
        .filter(|rows| rows.iter().any(|row| row.len() > 2))
}

/// The one cell that these characters draw. `None` if they have two markers, or a marker and a wall.
fn merge(cells: &[u8]) -> Option<char> {
    let mut marks = cells.iter().filter(|cell| !b". ".contains(cell));
    let first = *marks.next().unwrap_or(&cells[0]);
    marks.all(|&mark| mark == first).then_some(first.into())
}
