//! A ruled grid whose blanks are spaces, so that only a value's position gives its column.

use std::collections::BTreeSet;

use super::line::{Filler, GridRow, is_bar};
use crate::formats::Result;
use crate::input::TextError;
use crate::problems::sudoku::SIDES;

/// No drawn row is longer.
const MAX_ROW_BYTES: usize = 1_000;

/// Reads one grid. `block` must have a filled row.
pub fn read(block: &[GridRow]) -> Result<Vec<GridRow>> {
    // A line of only bars is an empty row, or else padding.
    let reading = |filler| {
        let rows: Vec<_> =
            block.iter().filter(|row| row.filler.is_none() || row.filler == filler).collect();
        read_rows(&rows)
    };
    reading(Some(Filler::BarsAndSpaces)).or_else(|| reading(None)).ok_or_else(|| {
        let first = block.iter().find(|row| row.filler.is_none()).map_or(0, |row| row.line);
        let cause = "the ruled grid has spaces for blanks, but its rows and columns cannot be \
                     determined: write the blanks as dots";
        TextError::new(cause).on_line(first)
    })
}

fn read_rows(rows: &[&GridRow]) -> Option<Vec<GridRow>> {
    let side = Some(rows.len()).filter(|side| SIDES.contains(side))?;
    if rows.iter().any(|row| row.text.len() > MAX_ROW_BYTES) {
        return None;
    }
    let cells = one_cell_per_bar(rows, side).or_else(|| by_position(rows, side))?;
    let row = |(&row, cells): (&&GridRow, _)| GridRow { cells, filler: None, ..row.clone() };
    Some(rows.iter().zip(cells).map(row).collect())
}

/// As in a Markdown table, whose bars need not line up.
fn one_cell_per_bar(rows: &[&GridRow], side: usize) -> Option<Vec<Vec<String>>> {
    let cells = |row: &&GridRow| {
        let mut parts: Vec<_> = row.text.split(is_bar).map(|part| part.trim().to_owned()).collect();
        if parts.len() == side + 2 && parts[0].is_empty() && parts[side + 1].is_empty() {
            parts = parts[1..=side].to_vec();
        }
        (parts.len() == side).then_some(parts)
    };
    rows.iter().map(cells).collect()
}

/// The bars must line up. The offsets at which any box has a value are the columns of every box.
fn by_position(rows: &[&GridRow], side: usize) -> Option<Vec<Vec<String>>> {
    let bars_of = |row: &GridRow| {
        (0..)
            .zip(row.text.chars())
            .filter(|&(_, c)| is_bar(c))
            .map(|(at, _)| at)
            .collect::<Vec<isize>>()
    };
    let bars = bars_of(rows[0]);
    // Boxes may be wider than they are high, so a row crosses as many as a box is high.
    let boxes = side.isqrt();
    let first_bar = *bars.first()?;
    let values: Vec<_> = rows.iter().map(|row| values(&row.text, side)).collect();
    // With only one bar, the two boxes are not compared.
    let pitch = bars.get(1).map_or(2 * MAX_ROW_BYTES as isize, |second| second - first_bar);
    let (first_box, columns_per_box) = match bars.len() {
        count if count == boxes + 1 => (first_bar, side / boxes),
        1 => (0, side),
        count if count + 1 == boxes => (first_bar - pitch, side / boxes),
        _ => return None,
    };
    let is_regular = bars.windows(2).all(|pair| pair[1] - pair[0] == pitch);
    if !is_regular || rows.iter().any(|row| bars_of(row) != bars) {
        return None;
    }
    let offsets: BTreeSet<_> =
        values.iter().flatten().map(|(at, _)| (at - first_box).rem_euclid(pitch)).collect();
    let offsets = match offsets.len() == columns_per_box {
        true => offsets,
        false => {
            evenly_spaced(pitch, columns_per_box as isize).filter(|all| offsets.is_subset(all))?
        }
    };
    let cells = |values: &Vec<(isize, String)>| {
        let mut cells = vec![String::new(); side];
        for (at, value) in values {
            let offset = usize::try_from(at - first_box).ok()? as isize;
            let column = (offset / pitch) as usize * columns_per_box
                + offsets.range(..offset % pitch).count();
            cells.get_mut(column)?.clone_from(value);
        }
        Some(cells)
    };
    values.iter().map(cells).collect()
}

/// The offsets of `|123|` or `| 1 2 3 |`, for a puzzle that is too sparse to show them all.
fn evenly_spaced(pitch: isize, columns: isize) -> Option<BTreeSet<isize>> {
    let step = [1, 2].into_iter().find(|step| step * (columns + 1) == pitch)?;
    Some((1..=columns).map(|column| step * column).collect())
}

/// Each value with the position of its last character.
fn values(text: &str, side: usize) -> Vec<(isize, String)> {
    let mut values = Vec::<(isize, String)>::new();
    for (at, character) in (0..).zip(text.chars()).filter(|&(_, c)| !is_bar(c) && c != ' ') {
        match values.last_mut() {
            Some((end, number)) if side > 9 && text.contains(' ') && *end + 1 == at => {
                *end = at;
                number.push(character);
            }
            _ => values.push((at, character.into())),
        }
    }
    values
}
