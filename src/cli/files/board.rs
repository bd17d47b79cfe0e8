//! A rectangle of tiles, from text, a spreadsheet's export or JSON.

use super::row::{Row, RowFormat, SEPARATORS, is_decoration};
use super::source::{SourceLine, check_decoded};
use super::{InputFile, LocatedRows, Origin, headings, json_rows};
use crate::cli::error::{CliError, Result};
use crate::cli::terminal::print_note;
use crate::input::quote;

#[derive(Clone, Debug)]
pub struct TileGrid {
    pub file: String,
    /// The lines above the grid.
    pub titles: Vec<String>,
    /// At least one, all of one length.
    pub rows: Vec<Row>,
}

/// What becomes of the empty rows and columns around a spreadsheet's grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Margins {
    Dropped,
    /// They are open cells, unless the grid writes those as dots.
    MayBeOpen,
}

impl TileGrid {
    pub fn read(source: InputFile, margins: Margins) -> Result<Self> {
        let (file, lines) = source.into_text()?;
        Self::from_lines(file, lines, margins)
    }

    pub fn from_lines(file: String, mut lines: Vec<SourceLine>, margins: Margins) -> Result<Self> {
        let first = lines.iter().find(|line| !line.is_blank());
        if first.is_some_and(|line| json_rows::starts_json(&line.text)) {
            let rows = split(&json_rows::as_lines(&file, &lines)?);
            return Self { file, titles: Vec::new(), rows }.checked();
        }
        lines
            .iter_mut()
            .filter(|line| is_decoration(&line.text))
            .for_each(|line| line.text.clear());
        let headings = headings::take(&mut lines);
        let titles = headings.titles.iter().map(|line| line.text.clone()).collect();
        let mut board = Self { file, titles, rows: split(&lines) };

        let has_dots = board.rows.iter().any(|row| row.tiles.iter().any(|tile| tile == "."));
        if margins == Margins::Dropped || has_dots {
            board.drop_margins();
        } else if let Some(row) = board.rows.first().filter(|row| row.is_empty())
            && !board.titles.is_empty()
            && headings.size.is_none()
        {
            let cause = "may be a gap under the title or a row of open cells: \
                         write open cells as dots, or remove the title";
            return Err(CliError::at_line(&board.file, row.line, cause));
        }
        board.drop_labels();
        let board = board.checked()?;
        if let Some((line, size)) = headings.size {
            board.check_size(line, &size)?;
        }
        for SourceLine { number, text } in headings.titles {
            print_note(format_args!(
                "{}, line {number}: taken as a title: {}",
                board.file,
                quote(&text)
            ));
        }
        Ok(board)
    }

    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |row| row.tiles.len())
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
            // A spreadsheet with a whole row of the board in each cell of one column.
            if let ([text], true) = (&row.tiles[..], first == last) {
                row.tiles = RowFormat::of(text).split(text);
            }
        }
    }

    /// Drops the numbers along the top and the left of a grid that has no other numbers.
    fn drop_labels(&mut self) {
        let inner = self.rows.iter().skip(1).flat_map(|row| row.tiles.iter().skip(1));
        if inner.clone().next().is_none() || inner.clone().any(|tile| tile.parse::<u32>().is_ok()) {
            return;
        }
        let top = &self.rows[0].tiles;
        if counts_up(top.iter().skip_while(|corner| corner.is_empty())) {
            self.rows.remove(0);
        }
        if counts_up(self.rows.iter().filter_map(|row| row.tiles.first())) {
            self.rows.iter_mut().for_each(|row| drop(row.tiles.drain(..row.tiles.len().min(1))));
        }
    }

    fn checked(self) -> Result<Self> {
        let Some(first) = self.rows.first() else {
            return Err(CliError::about(&self.file, "has no grid"));
        };
        for row in &self.rows {
            row.tiles.iter().try_for_each(|tile| check_decoded(&self.file, row.line, tile))?;
        }
        // If the second and third rows agree, a first row that differs is the odd one.
        let model = match &self.rows[..] {
            [_, second, third, ..] if second.tiles.len() == third.tiles.len() => second,
            _ => first,
        };
        match self.rows.iter().find(|row| row.tiles.len() != model.tiles.len()) {
            Some(odd) => {
                let (length, usual, line) = (odd.tiles.len(), model.tiles.len(), model.line);
                let cause = format!(
                    "the row has a length of {length}, but that of line {line} has {usual}"
                );
                Err(CliError::at_line(&self.file, odd.line, cause))
            }
            None => Ok(self),
        }
    }

    /// Formats differ on whether the width or the height comes first, so either will do.
    fn check_size(&self, line: usize, size: &[usize]) -> Result<()> {
        let (rows, columns) = (self.rows.len(), self.width());
        if [&[rows, columns][..], &[columns, rows], &[rows]].contains(&size) {
            return Ok(());
        }
        let cause = format!("reads as a size, but the grid below it is {rows} by {columns}");
        Err(CliError::at_line(&self.file, line, cause))
    }

    pub fn origin(&self) -> Origin {
        Origin { file: self.file.clone(), lines: self.rows.iter().map(|row| row.line).collect() }
    }

    /// The rows as a request has them.
    pub fn into_rows(self) -> Result<LocatedRows> {
        let tiles =
            || self.rows.iter().flat_map(|row| row.tiles.iter().map(move |tile| (row, tile)));
        if let Some((row, tile)) = tiles().find(|(_, tile)| tile.contains(SEPARATORS)) {
            let cause = format!("the tile {} has a comma, a semicolon or a tab", quote(tile));
            return Err(CliError::at_line(&self.file, row.line, cause));
        }
        let separator = if tiles().all(|(_, tile)| tile.len() == 1) { "" } else { "," };
        Ok((self.rows.iter().map(|row| row.tiles.join(separator)).collect(), self.origin()))
    }
}

fn split(lines: &[SourceLine]) -> Vec<Row> {
    let forms = lines.iter().filter(|line| !line.is_blank()).map(|line| RowFormat::of(&line.text));
    let form = forms.max().unwrap_or(RowFormat::Solid);
    // Among separated rows, a row of tabs is a row of empty cells.
    let is_row = |line: &&SourceLine| {
        !line.is_blank() || (form == RowFormat::Separated && line.text.contains('\t'))
    };
    let row = |line: &SourceLine| Row { line: line.number, tiles: form.split(&line.text) };
    lines.iter().filter(is_row).map(row).collect()
}

/// Whether these are 0, 1, 2 and so on, or the same from 1.
fn counts_up<'a>(labels: impl Iterator<Item = &'a String>) -> bool {
    let numbers: Option<Vec<usize>> = labels.map(|label| label.parse().ok()).collect();
    numbers.is_some_and(|numbers| match numbers[..] {
        [first @ (0 | 1), _, ..] => numbers.iter().copied().eq(first..first + numbers.len()),
        _ => false,
    })
}
