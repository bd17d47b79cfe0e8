//! A maze: drawn as text, exported as a table, or in the map format of Moving AI.

use super::row::{RowFormat, SEPARATORS};
use super::source::SourceLine;
use super::{InputFile, LocatedRows, Margins, Origin, TileGrid, json_rows};
use crate::cli::error::{CliError, Result};
use crate::cli::terminal::print_note;
use crate::input::quote;

pub fn read(source: InputFile) -> Result<LocatedRows> {
    let (file, mut lines) = source.into_text()?;
    lines.truncate(lines.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1));
    lines.drain(..lines.iter().take_while(|line| line.text.is_empty()).count());
    let Some(first) = lines.first() else {
        return Err(CliError::about(file, "has no maze"));
    };
    if first.text.split_whitespace().next() == Some("type") {
        return read_map(file, &lines);
    }
    if json_rows::starts_json(&first.text) {
        lines = json_rows::as_lines(&file, &lines)?;
    }
    if lines.last().is_some_and(|last| last.text.trim().contains(SEPARATORS)) {
        return read_table(TileGrid::from_lines(file, lines, Margins::MayBeOpen)?);
    }

    let headings = lines.iter().take_while(|line| is_heading(&line.text)).count();
    if headings < lines.len() {
        for line in lines.drain(..headings).filter(|line| !line.is_blank()) {
            print_note(format_args!(
                "{file}, line {}: taken as a title: {}",
                line.number,
                quote(&line.text)
            ));
        }
    }
    // Where open cells are written as dots, a space after a row is not meant as one.
    let has_inner = |mark| lines.iter().any(|line| line.text.trim_end().contains(mark));
    if has_inner('.') && !has_inner(' ') {
        lines.iter_mut().for_each(|line| line.text.truncate(line.text.trim_end().len()));
    }
    let origin = Origin { file, lines: lines.iter().map(|line| line.number).collect() };
    Ok((lines.into_iter().map(|line| line.text).collect(), origin))
}

/// Whether most of a line is letters and digits that no maze has, as in a title or a size.
fn is_heading(text: &str) -> bool {
    let foreign = text.chars().filter(|&c| c.is_alphanumeric() && !"SGE".contains(c)).count();
    text.is_empty() || 2 * foreign > text.chars().filter(|c| !c.is_whitespace()).count()
}

fn read_table(board: TileGrid) -> Result<LocatedRows> {
    let mut rows = Vec::new();
    for row in &board.rows {
        if let Some(tile) = row.tiles.iter().find(|tile| RowFormat::Solid.split(tile).len() > 1) {
            let cause = format!("the cell {} has more than one character", quote(tile));
            return Err(CliError::at_line(&board.file, row.line, cause));
        }
        rows.push(row.tiles.iter().map(|tile| if tile.is_empty() { "." } else { tile }).collect());
    }
    Ok((rows, board.origin()))
}

/// The `movingai` crate joins the rows without a look at their lengths, so it cannot name a line.
fn read_map(file: String, lines: &[SourceLine]) -> Result<LocatedRows> {
    let Some(end) = lines.iter().position(|line| line.text.trim() == "map") else {
        return Err(CliError::about(file, "starts like a Moving AI map, but has no line \"map\""));
    };
    let measure = |name: &str| {
        let values = lines[..end].iter().map(|line| (line, line.text.trim().strip_prefix(name)));
        let mut numbers =
            values.filter_map(|(line, value)| Some((line, value?.trim().parse().ok()?)));
        let missing = || {
            CliError::at_line(&file, lines[end].number, format_args!("no {name} comes before it"))
        };
        numbers.next().ok_or_else(missing)
    };
    let ((height_line, height), (_, width)): ((_, usize), _) =
        (measure("height")?, measure("width")?);
    let lines: Vec<_> = lines[end + 1..].iter().filter(|line| !line.is_blank()).collect();
    if lines.len() != height {
        let cause = format!("the height is {height}, but the map has {} rows", lines.len());
        return Err(CliError::at_line(&file, height_line.number, cause));
    }

    let read_row = |line: &&SourceLine| {
        let to_error = |cause| CliError::at_line(&file, line.number, cause);
        let cells = line.text.trim().chars().map(|terrain| match terrain {
            // Ground and swamp, and then the void, trees and water.
            '.' | 'G' | 'S' => Ok('.'),
            '@' | 'O' | 'T' | 'W' => Ok('#'),
            _ => Err(to_error(format!("{terrain:?} is no terrain of a Moving AI map"))),
        });
        match cells.collect::<Result<String>>()? {
            row if row.len() == width => Ok(row),
            row => {
                Err(to_error(format!("the row has {} cells, but the width is {width}", row.len())))
            }
        }
    };
    let rows = lines.iter().map(read_row).collect::<Result<_>>()?;
    Ok((rows, Origin { file, lines: lines.iter().map(|line| line.number).collect() }))
}
