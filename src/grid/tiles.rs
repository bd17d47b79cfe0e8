//! Reads a rectangle of tiles from rows of text, as people type or paste them.

use super::{Cell, MAX_BOARD_CELLS, MAX_TILE_BYTES};
use crate::input::quote;
use crate::text::{SEPARATORS, letters};

/// Tiles as they were given, row by row. An empty tile is an empty cell.
#[derive(Clone, Debug)]
pub struct Grid {
    rows: usize,
    columns: usize,
    /// All tiles in one string, since a million small ones would cost far more.
    text: String,
    ends: Vec<u32>,
}

/// How the rows of one grid fall into tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Separated,
    Spaced,
    Solid,
}

impl Grid {
    /// Builds a grid from exactly `rows * columns` tiles, given row by row. An empty tile is an
    /// empty cell.
    #[cfg_attr(not(test), allow(dead_code, reason = "generators will build their boards with it"))]
    pub fn from_tiles(
        rows: usize,
        columns: usize,
        tiles: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, String> {
        let cells = rows.saturating_mul(columns);
        if !(1..=MAX_BOARD_CELLS).contains(&cells) {
            return Err(format!("expected 1 to {MAX_BOARD_CELLS} cells, found {rows}x{columns}"));
        }
        let (text, ends) = (String::with_capacity(cells), Vec::with_capacity(cells));
        let mut grid = Self { rows, columns, text, ends };
        let mut tiles = tiles.into_iter();
        for tile in tiles.by_ref().take(cells) {
            grid.push_tile(tile.as_ref())
                .map_err(|cause| format!("row {} has {cause}", grid.ends.len() / columns))?;
        }
        if grid.ends.len() < cells || tiles.next().is_some() {
            return Err(format!("a {rows}x{columns} grid needs exactly {cells} tiles"));
        }
        Ok(grid)
    }

    fn push_tile(&mut self, tile: &str) -> Result<(), String> {
        if tile.len() > MAX_TILE_BYTES {
            return Err(format!("a tile of more than {MAX_TILE_BYTES} bytes: {}", quote(tile)));
        }
        self.text.push_str(tile);
        self.ends.push(self.text.len() as u32);
        Ok(())
    }

    /// Reads `given`, or says what is wrong with it.
    pub fn read(given: &[String], max_cells: usize) -> Result<Self, String> {
        if let Some((rows, columns)) = Self::plain_size(given, max_cells) {
            let ends = (1..(rows * columns) as u32 + 1).collect();
            return Ok(Self { rows, columns, text: given.concat(), ends });
        }
        let lines = || given.iter().flat_map(|text| crate::text::lines(text)).map(trim_spaces);
        let form = Form::of(lines().filter(|line| !is_blank(line)));
        // Among rows parted by tabs, a full row of tabs is a row of empty cells.
        let width = lines().find(|line| !is_blank(line)).map(|line| line.split(SEPARATORS).count());
        let is_empty_cells =
            |line: &str| form == Form::Separated && Some(line.split(SEPARATORS).count()) == width;

        let mut grid = Self { rows: 0, columns: 0, text: String::new(), ends: Vec::new() };
        for line in lines().filter(|line| !is_blank(line) || is_empty_cells(line)) {
            match form {
                Form::Separated => grid.push_row(line.split(SEPARATORS).map(str::trim), max_cells),
                Form::Spaced => grid.push_row(line.split_whitespace(), max_cells),
                Form::Solid => grid.push_row(letters(line.trim()), max_cells),
            }
            .map_err(|cause| cause + form.hint())?;
        }
        if grid.ends.is_empty() {
            return Err("there is no row".to_owned());
        }
        Ok(grid)
    }

    /// The rows and columns of `given`, if it has the commonest form: equal rows of ASCII letters
    /// and no more, so that each byte is a tile.
    pub fn plain_size(given: &[String], max_cells: usize) -> Option<(usize, usize)> {
        let (rows, columns) = (given.len(), given.first()?.len());
        let is_tile = |byte: u8| byte.is_ascii_graphic() && byte != b',' && byte != b';';
        let is_plain = (1..=max_cells).contains(&rows.checked_mul(columns)?)
            && given.iter().all(|row| row.len() == columns && row.bytes().all(is_tile));
        is_plain.then_some((rows, columns))
    }

    fn push_row<'a>(
        &mut self,
        tiles: impl Iterator<Item = &'a str>,
        max_cells: usize,
    ) -> Result<(), String> {
        let (row, start) = (self.rows, self.ends.len());
        for tile in tiles {
            if tile.len() > MAX_TILE_BYTES {
                let tile = quote(tile);
                return Err(format!(
                    "row {row} has a tile of more than {MAX_TILE_BYTES} bytes: {tile}"
                ));
            }
            if self.ends.len() == max_cells {
                return Err(format!("row {row} passes the limit of {max_cells} cells"));
            }
            self.text.push_str(tile);
            self.ends.push(self.text.len() as u32);
        }
        let length = self.ends.len() - start;
        if row > 0 && length != self.columns {
            return Err(format!(
                "row {row} has a length of {length}, but the first has {}",
                self.columns
            ));
        }
        (self.rows, self.columns) = (row + 1, length);
        Ok(())
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn tile(&self, cell: Cell) -> &str {
        let index = cell.row as usize * self.columns + cell.column as usize;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }

    /// Every cell with its tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, &str)> {
        let (mut next, mut start) = (Cell::new(0, 0), 0);
        self.ends.iter().map(move |&end| {
            let (cell, tile) = (next, &self.text[start..end as usize]);
            let ends_row = cell.column as usize + 1 == self.columns;
            next = if ends_row {
                Cell { row: cell.row + 1, column: 0 }
            } else {
                Cell { column: cell.column + 1, ..cell }
            };
            start = end as usize;
            (cell, tile)
        })
    }
}

impl Form {
    fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut form, mut margins, mut margins_differ) = (Self::Solid, None, false);
        let mut same_tab_count = true;
        for line in lines {
            let inner = line.trim();
            if inner.contains(SEPARATORS) {
                return Self::Separated;
            }
            if inner.contains(char::is_whitespace) {
                form = Self::Spaced;
            }
            let tabs = (line.len() - line.trim_start().len(), line.len() - line.trim_end().len());
            let first = *margins.get_or_insert(tabs);
            margins_differ |= tabs != first;
            same_tab_count &= tabs.0 + tabs.1 == first.0 + first.1;
        }
        // Tabs that only stand around the rows are a margin, unless they line up as columns that
        // happen to hold one tile a row.
        if margins_differ && same_tab_count { Self::Separated } else { form }
    }

    /// A stray separator changes how every row is read, which is hard to guess from the error.
    fn hint(self) -> &'static str {
        match self {
            Self::Separated => {
                " (rows are split at commas, semicolons and tabs, since one holds some)"
            }
            Self::Spaced => " (rows are split at spaces, since one holds some)",
            Self::Solid => "",
        }
    }
}

/// Leaves tabs, which may part empty cells.
fn trim_spaces(line: &str) -> &str {
    line.trim_matches(|character: char| {
        character == '\u{FEFF}' || (character.is_whitespace() && character != '\t')
    })
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(given: &[&str]) -> Result<String, String> {
        let grid = Grid::read(&given.iter().map(|&row| row.to_owned()).collect::<Vec<_>>(), 12)?;
        let tiles: Vec<_> = grid.tiles().map(|(_, tile)| tile).collect();
        Ok(tiles.chunks(grid.columns()).map(|row| row.join("|")).collect::<Vec<_>>().join("/"))
    }

    #[test]
    fn every_form_reads_alike() {
        let forms: [&[&str]; 9] = [
            &["AB", "CD"],
            &["\u{FEFF}AB\r\n\r\nCD\r\n"],
            &["AB\rCD"],
            &[" A  B ", "", "C\u{A0}D"],
            &["A, B", "C ,D"],
            &["A;B\nC;D"],
            &["A\tB", "\t\t\t", "C\tD"],
            &["\tAB", "\tCD"],
            &["AB\t", "CD"],
        ];
        for form in forms {
            assert_eq!(read(form).unwrap(), "A|B/C|D", "{form:?}");
        }
    }

    #[test]
    fn empty_fields_are_empty_cells() {
        assert_eq!(read(&["\tA\tB", "\t\t", "C\tD\t"]).unwrap(), "|A|B/||/C|D|");
        assert_eq!(read(&["A\t", "\tB"]).unwrap(), "A|/|B");
        assert_eq!(read(&["Qu,", ","]).unwrap(), "Qu|/|");
    }

    #[test]
    fn a_grapheme_is_one_tile() {
        assert_eq!(read(&["e\u{301}🇫🇷👍🏽"]).unwrap(), "e\u{301}|🇫🇷|👍🏽");
    }

    #[test]
    fn faults_name_their_row() {
        assert!(read(&["AB", "", "CD", "E"]).unwrap_err().starts_with("row 2 "));
        assert!(read(&["AB", "C D"]).unwrap_err().contains("split at spaces"));
        assert!(read(&["ABCDEFG", "ABCDEFG"]).unwrap_err().contains("limit of 12"));
        assert!(read(&[&format!("A {}", "B".repeat(257))]).unwrap_err().contains("256 bytes"));
        assert!(read(&[" ", "\t"]).is_err());
    }
}
