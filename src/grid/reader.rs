//! Reads a grid from rows of text, as people type or paste them.

use super::Grid;
use crate::input::TextError;
use crate::text::{SEPARATORS, letters};

/// How the rows of a grid are split into tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RowFormat {
    /// At commas, semicolons and tabs.
    Separated,
    /// At white space.
    Spaced,
    /// Each letter is a tile.
    Unspaced,
}

impl Grid {
    /// Detects the row format, and reads the grid. Each string may contain several lines.
    pub fn read(input: &[String], max_cells: usize) -> Result<Self, TextError> {
        if let Some((rows, columns)) = Self::ascii_size(input, max_cells) {
            let ends = (1..(rows * columns) as u32 + 1).collect();
            return Ok(Self { rows, columns, text: input.concat(), ends });
        }
        let lines = || input.iter().flat_map(|text| crate::text::lines(text)).map(trim_spaces);
        let format = RowFormat::detect(lines().filter(|line| !is_blank(line)));
        // In tab-separated input, a line with the full number of tabs is a row of empty cells.
        let width = lines().find(|line| !is_blank(line)).map(|line| line.split(SEPARATORS).count());
        let is_empty_cells = |line: &str| {
            format == RowFormat::Separated && Some(line.split(SEPARATORS).count()) == width
        };

        let mut grid = Self { rows: 0, columns: 0, text: String::new(), ends: Vec::new() };
        for line in lines().filter(|line| !is_blank(line) || is_empty_cells(line)) {
            match format {
                RowFormat::Separated => {
                    grid.push_row(line.split(SEPARATORS).map(str::trim), max_cells)
                }
                RowFormat::Spaced => grid.push_row(line.split_whitespace(), max_cells),
                RowFormat::Unspaced => grid.push_row(letters(line.trim()), max_cells),
            }
            .map_err(|cause| TextError::new(cause + format.hint()).in_row(grid.rows))?;
        }
        if grid.ends.is_empty() {
            return Err("there is no row".into());
        }
        Ok(grid)
    }

    /// The rows and columns of `input`, if it has the most common format: rows of equal length in
    /// which each byte is a tile.
    pub fn ascii_size(input: &[String], max_cells: usize) -> Option<(usize, usize)> {
        let (rows, columns) = (input.len(), input.first()?.len());
        let is_tile = |byte: u8| byte.is_ascii_graphic() && byte != b',' && byte != b';';
        let is_simple = (1..=max_cells).contains(&rows.checked_mul(columns)?)
            && input.iter().all(|row| row.len() == columns && row.bytes().all(is_tile));
        is_simple.then_some((rows, columns))
    }

    fn push_row<'a>(
        &mut self,
        tiles: impl Iterator<Item = &'a str>,
        max_cells: usize,
    ) -> Result<(), String> {
        let (row, start) = (self.rows, self.ends.len());
        for tile in tiles {
            self.push_tile(tile).map_err(|cause| format!("row {row} has {cause}"))?;
            if self.ends.len() > max_cells {
                return Err(format!("row {row} passes the limit of {max_cells} cells"));
            }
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
}

impl RowFormat {
    fn detect<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut format, mut margins, mut margins_differ) = (Self::Unspaced, None, false);
        let mut same_tab_count = true;
        for line in lines {
            let inner = line.trim();
            if inner.contains(SEPARATORS) {
                return Self::Separated;
            }
            if inner.contains(char::is_whitespace) {
                format = Self::Spaced;
            }
            let tabs = (line.len() - line.trim_start().len(), line.len() - line.trim_end().len());
            let first = *margins.get_or_insert(tabs);
            margins_differ |= tabs != first;
            same_tab_count &= tabs.0 + tabs.1 == first.0 + first.1;
        }
        // Leading and trailing tabs are only a margin, unless they line up as columns in which each
        // row happens to have one tile.
        if margins_differ && same_tab_count { Self::Separated } else { format }
    }

    /// A stray separator changes how every row is read, which is hard to guess from the error.
    fn hint(self) -> &'static str {
        match self {
            Self::Separated => {
                " (rows are split at commas, semicolons and tabs, because a row contains one)"
            }
            Self::Spaced => " (rows are split at spaces, because a row contains one)",
            Self::Unspaced => "",
        }
    }
}

/// Does not trim tabs, which may separate empty cells.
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

    fn read(input: &[&str]) -> Result<String, String> {
        let grid = Grid::read(&input.iter().map(|&row| row.to_owned()).collect::<Vec<_>>(), 12)
            .map_err(|error| error.cause)?;
        let tiles: Vec<_> = grid.tiles().map(|(_, tile)| tile).collect();
        Ok(tiles.chunks(grid.columns()).map(|row| row.join("|")).collect::<Vec<_>>().join("/"))
    }

    #[test]
    fn all_row_formats_give_the_same_grid() {
        let formats: [&[&str]; 9] = [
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
        for format in formats {
            assert_eq!(read(format).unwrap(), "A|B/C|D", "{format:?}");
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
    fn errors_name_the_row_and_the_cause() {
        let error = |input: &[&str]| read(input).unwrap_err();
        let hint = "(rows are split at spaces, because a row contains one)";
        assert_eq!(error(&["AB", "", "CD", "E"]), "row 2 has a length of 1, but the first has 2");
        assert_eq!(
            error(&["AB", "C D"]),
            format!("row 1 has a length of 2, but the first has 1 {hint}")
        );
        assert_eq!(error(&["ABCDEFG", "ABCDEFG"]), "row 1 passes the limit of 12 cells");
        assert_eq!(
            error(&[&format!("A {}", "B".repeat(257))]),
            format!("row 0 has a tile of more than 256 bytes: \"{}\"... {hint}", "B".repeat(40))
        );
        assert_eq!(error(&[" ", "\t"]), "there is no row");
    }
}
