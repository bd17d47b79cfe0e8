//! The map format of the Moving AI benchmarks.
//!
//! The `movingai` crate joins the rows without checking their lengths, so it cannot name a line.

use crate::formats::source::SourceLine;
use crate::formats::{LocatedRows, Origin, Result};
use crate::input::TextError;

pub fn read(lines: &[SourceLine]) -> Result<LocatedRows> {
    let end = lines.iter().position(|line| line.text.trim() == "map");
    let end = end.ok_or("the file starts like a Moving AI map, but has no line \"map\"")?;
    let measure = |name: &str| {
        let values = lines[..end].iter().map(|line| (line, line.text.trim().strip_prefix(name)));
        let mut numbers =
            values.filter_map(|(line, value)| Some((line, value?.trim().parse().ok()?)));
        numbers
            .next()
            .ok_or_else(|| lines[end].error(format!("the map's {name} must come before this line")))
    };
    let ((height_line, height), (_, width)): ((_, usize), _) =
        (measure("height")?, measure("width")?);
    let lines: Vec<_> = lines[end + 1..].iter().filter(|line| !line.is_blank()).collect();
    if lines.len() != height {
        return Err(height_line
            .error(format!("the height is {height}, but the map has {} rows", lines.len())));
    }

    let read_row = |(row, line): (usize, &&SourceLine)| {
        let cells = line.text.trim().chars().enumerate().map(|(column, terrain)| match terrain {
            // Ground and swamp are open. The void, trees and water are not.
            '.' | 'G' | 'S' => Ok('.'),
            '@' | 'O' | 'T' | 'W' => Ok('#'),
            _ => Err(line
                .error(format!("{terrain:?} is not a terrain of a Moving AI map"))
                .in_cell(row, column)),
        });
        match cells.collect::<std::result::Result<String, TextError>>()? {
            cells if cells.len() == width => Ok(cells),
            cells => Err(line
                .error(format!("the row has {} cells, but the width is {width}", cells.len()))
                .in_row(row)),
        }
    };
    let rows = lines.iter().enumerate().map(read_row).collect::<Result<_>>()?;
    Ok((rows, Origin::of_rows(lines.iter().map(|line| line.number))))
}
