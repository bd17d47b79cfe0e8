//! A maze: drawn as text, exported as a table, or in the map format of Moving AI.

mod layout;
mod moving_ai;
mod request;
mod symbols;
#[cfg(test)]
mod tests;

pub use self::request::ParsedMaze;
use super::board::{Margins, TileGrid};
use super::source::{SourceLine, check_decoded, unwrap_fences};
use super::{LocatedRows, Notes, Origin, Result, Source, json_rows};
use crate::input::{TextError, quote};
use crate::schema::{BoardSelection, Cell, ReadOptions};
use crate::text::{SEPARATORS, letters};

/// `endpoints` has the start and the goal that the user gave as cells.
pub fn read(
    source: Source,
    options: &ReadOptions,
    endpoints: &[Cell],
    notes: &mut Notes,
) -> Result<LocatedRows> {
    let mut lines = source.into_lines()?;
    unwrap_fences(&mut lines, notes);
    lines.drain(..lines.iter().take_while(|line| line.text.is_empty()).count());
    let last = lines.iter().rfind(|line| !line.is_blank()).ok_or("the file has no maze")?;
    if lines[0].text.split_whitespace().next() == Some("type") {
        return moving_ai::read(&lines);
    }
    let mut is_table = last.text.trim().contains(SEPARATORS);
    if json_rows::find(&mut lines, notes) {
        lines = json_rows::as_lines(&lines, notes)?;
        is_table = lines.last().is_some_and(|last| last.text.trim().contains(SEPARATORS));
    }
    if is_table {
        lines = read_table(lines, options, notes)?;
    } else {
        drop_headings(&mut lines, options, notes);
        layout::trim_spaces(&mut lines, options, !endpoints.is_empty(), notes)?;
    }
    lines.iter().try_for_each(|line| check_decoded(line.number, &line.text))?;
    let origin = Origin::of_rows(lines.iter().map(|line| line.number));
    let mut rows: Vec<_> = lines.into_iter().map(|line| line.text).collect();
    let mut convert = || {
        layout::remove_spacing(&mut rows, options, notes)?;
        symbols::translate(&mut rows, options, endpoints, notes)?;
        layout::pad_short_rows(&mut rows, options)
    };
    convert().map_err(|error| origin.locate(error))?;
    Ok((rows, origin))
}

/// A heading consists mostly of letters and digits that the rest of the maze does not use.
fn drop_headings(lines: &mut Vec<SourceLine>, options: &ReadOptions, notes: &mut Notes) {
    let lower_half =
        &lines[lines.iter().rposition(|line| !line.is_blank()).unwrap_or(0).div_ceil(2)..];
    let is_used =
        |marks: &&str| lower_half.iter().any(|line| line.text.contains(|c| marks.contains(c)));
    let known: String =
        ["01", "Xx"].into_iter().filter(is_used).chain(["SGE", &options.walls]).collect();
    let is_heading = |line: &&SourceLine| {
        let cells = line.text.chars().filter(|c| !c.is_whitespace());
        let foreign = cells.clone().filter(|&c| c.is_alphanumeric() && !known.contains(c));
        let is_markers =
            foreign.clone().count() <= 2 && foreign.clone().all(|c| "ABFsge".contains(c));
        line.text.is_empty() || 2 * foreign.count() > cells.count() && !is_markers
    };
    let headings = lines.iter().take_while(is_heading).count();
    if lines[headings..].iter().any(|line| !line.is_blank()) {
        lines.drain(..headings).for_each(|line| line.skip("a title", notes));
    }
}

/// Joins the cells of each row of a table.
fn read_table(
    lines: Vec<SourceLine>,
    options: &ReadOptions,
    notes: &mut Notes,
) -> Result<Vec<SourceLine>> {
    let options = ReadOptions { boards: BoardSelection::Joined.into(), ..options.clone() };
    let grid = TileGrid::read_all(lines, Margins::MayBeOpen, &options, notes)?.swap_remove(0);
    let join = |(index, row): (usize, &super::board::TileRow)| {
        if let Some(column) = row.tiles.iter().position(|tile| letters(tile).count() > 1) {
            let cause =
                format!("the cell {} has more than one character", quote(&row.tiles[column]));
            return Err(TextError::new(cause).in_cell(index, column).on_line(row.line));
        }
        let text = row.tiles.iter().map(|tile| if tile.is_empty() { "." } else { tile }).collect();
        Ok(SourceLine { number: row.line, text })
    };
    grid.rows.iter().enumerate().map(join).collect()
}
