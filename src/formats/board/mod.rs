//! A rectangle of tiles, from text, a spreadsheet's export or JSON.

mod headings;
mod labels;
mod row;
mod rulers;
mod sections;
#[cfg(test)]
mod tests;

pub(super) use self::row::{LineFormat, TileRow};
use super::source::{SourceLine, check_decoded, unwrap_fences};
use super::{LocatedRows, Notes, Origin, Result, Source, json_rows};
use crate::grid::{MAX_BOARD_CELLS, MAX_TILE_BYTES};
use crate::input::{TextError, quote};
use crate::schema::{Adjacency, ReadOptions, WordHunt};
use crate::text::SEPARATORS;

/// No valid line is longer, since a request could not hold it. Splitting one would take gigabytes.
const MAX_LINE_BYTES: usize = 4 * MAX_BOARD_CELLS;

/// The sides of the Boggle trays.
const BOGGLE_SIDES: [usize; 3] = [4, 5, 6];

#[derive(Clone, Debug)]
pub(super) struct TileGrid {
    /// The lines above the grid.
    pub titles: Vec<String>,
    /// At least one, all of the same length.
    pub rows: Vec<TileRow>,
}

/// The meaning of the empty rows and columns around a spreadsheet's grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Margins {
    Dropped,
    /// They are open cells, unless the grid writes those as dots or zeros.
    MayBeOpen,
}

/// Reads the boards of a word search, a word hunt or region queens.
pub fn read(source: Source, options: &ReadOptions, notes: &mut Notes) -> Result<Vec<LocatedRows>> {
    let grids = TileGrid::read_all(source.into_lines()?, Margins::Dropped, options, notes)?;
    grids.iter().map(TileGrid::to_rows).collect()
}

/// Like [`read`], but `Q` is the tile `Qu`, and a single row may hold a whole tray.
pub fn read_boggle(
    source: Source,
    options: &ReadOptions,
    notes: &mut Notes,
) -> Result<Vec<LocatedRows>> {
    let mut grids = TileGrid::read_all(source.into_lines()?, Margins::Dropped, options, notes)?;
    for grid in &mut grids {
        if let [TileRow { line, tiles }] = &grid.rows[..]
            && let Some(side) = BOGGLE_SIDES.into_iter().find(|side| side * side == tiles.len())
        {
            notes.assume(*line, &format!("the line is read as a {side}x{side} board"));
            grid.rows = tiles
                .chunks(side)
                .map(|tiles| TileRow { line: *line, tiles: tiles.to_vec() })
                .collect();
        }
        for TileRow { line, tiles } in grid.rows.iter_mut().filter(|_| !options.plain_q) {
            for tile in tiles.iter_mut().filter(|tile| tile.eq_ignore_ascii_case("q")) {
                notes.assume(*line, "Q is read as Qu: to keep it as Q, use --plain-q");
                tile.push('u');
            }
        }
    }
    grids.iter().map(TileGrid::to_rows).collect()
}

/// Boggle's rules, without a board or a word list.
pub fn boggle_rules() -> WordHunt {
    WordHunt { adjacency: Adjacency::Eight.into(), min_length: 3, ..WordHunt::default() }
}

impl TileGrid {
    /// Returns at least one grid.
    pub fn read_all(
        mut lines: Vec<SourceLine>,
        margins: Margins,
        options: &ReadOptions,
        notes: &mut Notes,
    ) -> Result<Vec<Self>> {
        unwrap_fences(&mut lines, notes);
        if json_rows::find(&mut lines, notes) {
            let lines = json_rows::as_lines(&lines, notes)?;
            check_lengths(&lines)?;
            return Ok(vec![Self { titles: Vec::new(), rows: split(&lines)? }.checked()?]);
        }
        check_lengths(&lines)?;
        rulers::remove(&mut lines, margins, notes);
        let sections = sections::split(lines, margins, options.boards(), notes)?;
        sections
            .into_iter()
            .map(|lines| Self::from_section(lines, margins, options, notes))
            .collect()
    }

    fn from_section(
        mut lines: Vec<SourceLine>,
        margins: Margins,
        options: &ReadOptions,
        notes: &mut Notes,
    ) -> Result<Self> {
        let headings = headings::take(&mut lines);
        headings.titles.iter().for_each(|line| line.skip("a title", notes));
        let titles = headings.titles.into_iter().map(|line| line.text).collect();
        let mut grid = Self { titles, rows: split(&lines)? };

        let has = |mark: &str| grid.tiles().any(|tile| tile == mark);
        if margins == Margins::Dropped || has(".") || has("0") && has("1") {
            grid.drop_margins();
        } else if let Some(row) = grid.rows.first().filter(|row| row.is_empty())
            && !grid.titles.is_empty()
            && headings.size.is_none()
        {
            let cause = "the line may be a gap under the title or a row of open cells: \
                         write open cells as dots, or remove the title";
            return Err(TextError::new(cause).on_line(row.line));
        }
        labels::remove(&mut grid.rows, options.header, notes)?;
        let grid = grid.checked()?;
        headings.size.map_or(Ok(()), |(line, size)| grid.check_size(line, &size))?;
        Ok(grid)
    }

    pub fn tiles(&self) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().flat_map(|row| &row.tiles).map(String::as_str)
    }

    fn drop_margins(&mut self) {
        let rows = &mut self.rows;
        rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
        rows.drain(..rows.iter().take_while(|row| row.is_empty()).count());
        let is_filled = |tile: &String| !tile.is_empty();
        let first = rows.iter().filter_map(|row| row.tiles.iter().position(is_filled)).min();
        let last = rows.iter().filter_map(|row| row.tiles.iter().rposition(is_filled)).max();
        let (Some(first), Some(last)) = (first, last) else { return };
        for row in rows {
            row.tiles.truncate(last + 1);
            row.tiles.drain(..first.min(row.tiles.len()));
            // A spreadsheet may have a whole row of the board in each cell of one column.
            if first == last {
                row.expand();
            }
        }
    }

    pub fn checked(self) -> Result<Self> {
        let first = self.rows.first().ok_or("the file has no grid")?;
        for row in &self.rows {
            row.tiles.iter().try_for_each(|tile| check_decoded(row.line, tile))?;
        }
        // If the second and third rows agree, a first row that differs is the wrong one.
        let model = match &self.rows[..] {
            [_, second, third, ..] if second.tiles.len() == third.tiles.len() => second,
            _ => first,
        };
        match self.rows.iter().position(|row| row.tiles.len() != model.tiles.len()) {
            Some(index) => {
                let (odd, usual, line) = (&self.rows[index], model.tiles.len(), model.line);
                let length = odd.tiles.len();
                let cause = format!(
                    "the row has a length of {length}, but that of line {line} has {usual}"
                );
                Err(TextError::new(cause).in_row(index).on_line(odd.line))
            }
            None => Ok(self),
        }
    }

    /// Formats differ on whether the width or the height comes first, so both are accepted.
    pub fn check_size(&self, line: usize, size: &[usize]) -> Result<()> {
        let (rows, columns) = (self.rows.len(), self.rows[0].tiles.len());
        if [&[rows, columns][..], &[columns, rows], &[rows]].contains(&size) {
            return Ok(());
        }
        let cause =
            format!("the line reads as a size, but the grid below it is {rows} by {columns}");
        Err(TextError::new(cause).on_line(line))
    }

    pub fn origin(&self) -> Origin {
        Origin::of_rows(self.rows.iter().map(|row| row.line))
    }

    /// The rows in a request's format.
    pub fn to_rows(&self) -> Result<LocatedRows> {
        let is_invalid = |tile: &String| tile.contains(SEPARATORS) || tile.len() > MAX_TILE_BYTES;
        for (index, row) in self.rows.iter().enumerate() {
            if let Some(column) = row.tiles.iter().position(is_invalid) {
                let rule =
                    format!("a comma, a semicolon, a tab or more than {MAX_TILE_BYTES} bytes");
                let cause = format!("the tile {} has {rule}", quote(&row.tiles[column]));
                return Err(TextError::new(cause).in_cell(index, column).on_line(row.line));
            }
        }
        let separator = if self.tiles().all(|tile| tile.len() == 1) { "" } else { "," };
        Ok((self.rows.iter().map(|row| row.tiles.join(separator)).collect(), self.origin()))
    }
}

fn check_lengths(lines: &[SourceLine]) -> Result<()> {
    match lines.iter().find(|line| line.text.len() > MAX_LINE_BYTES) {
        Some(line) => Err(line.error(format!("the line has more than {MAX_LINE_BYTES} bytes"))),
        None => Ok(()),
    }
}

fn split(lines: &[SourceLine]) -> Result<Vec<TileRow>> {
    let formats =
        lines.iter().filter(|line| !line.is_blank()).map(|line| LineFormat::of(&line.text));
    let format = formats.max().unwrap_or(LineFormat::Solid);
    // Among separated rows, a row of tabs is a row of empty cells.
    let is_row = |line: &&SourceLine| {
        !line.is_blank() || (format == LineFormat::Separated && line.text.contains('\t'))
    };
    let (mut rows, mut cells) = (Vec::new(), 0);
    for line in lines.iter().filter(is_row) {
        let row = TileRow { line: line.number, tiles: format.split(&line.text) };
        cells += row.tiles.len();
        rows.push(row);
        // This is a maze's limit. A lower one is checked when the problem is built.
        if cells > 2 * MAX_BOARD_CELLS {
            return Err(line.error(format!("the grid has more than {} cells", 2 * MAX_BOARD_CELLS)));
        }
    }
    match format {
        LineFormat::Barred if rows.iter().all(|row| row.tiles.len() == 1) => {
            rows.iter_mut().for_each(TileRow::expand);
        }
        LineFormat::Solid => merge_qu(&mut rows),
        _ => {}
    }
    Ok(rows)
}

/// Reads `Qu` as one tile in rows without spaces, if only that makes them a rectangle.
fn merge_qu(rows: &mut [TileRow]) {
    let is_qu = |pair: &[String]| pair[0] == "Q" && pair[1] == "u";
    let merged_length =
        |row: &TileRow| row.tiles.len() - row.tiles.windows(2).filter(|pair| is_qu(pair)).count();
    let is_ragged =
        rows.len() == 1 || rows.windows(2).any(|pair| pair[0].tiles.len() != pair[1].tiles.len());
    let is_upper_case =
        |row: &TileRow| !row.tiles.concat().replace("Qu", "").contains(char::is_lowercase);
    if is_ragged
        && rows
            .iter()
            .all(|row| merged_length(row) == merged_length(&rows[0]) && is_upper_case(row))
    {
        for row in rows {
            row.tiles.dedup_by(|next, tile| {
                let merges = tile == "Q" && next == "u";
                tile.extend(merges.then_some('u'));
                merges
            });
        }
    }
}
