//! A rectangle of tiles.

use super::{Cell, MAX_TILE_BYTES};
use crate::input::quote;

/// Tiles as they were given, row by row. An empty tile is an empty cell.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// All tiles in one string, since a million small strings would cost far more.
    pub(super) text: String,
    /// Where each tile ends in `text`.
    pub(super) ends: Vec<u32>,
}

impl Grid {
    /// Builds a grid from exactly `rows * columns` tiles, given row by row. An empty tile is an
    /// empty cell.
    #[cfg(test)]
    pub fn from_tiles(
        rows: usize,
        columns: usize,
        tiles: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, String> {
        use super::MAX_BOARD_CELLS;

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

    pub(super) fn push_tile(&mut self, tile: &str) -> Result<(), String> {
        if tile.len() > MAX_TILE_BYTES {
            return Err(format!("a tile of more than {MAX_TILE_BYTES} bytes: {}", quote(tile)));
        }
        self.text.push_str(tile);
        self.ends.push(self.text.len() as u32);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_are_stored_as_given_without_parsing() {
        let tiles = ["Qu", "", ",", "A B", "é", "#"];
        let grid = Grid::from_tiles(2, 3, tiles).unwrap();
        assert_eq!((grid.rows(), grid.columns(), grid.tile(Cell::new(1, 0))), (2, 3, "A B"));
        let cells = (0..6).map(|index| Cell::new(index / 3, index % 3));
        assert!(grid.tiles().eq(cells.zip(tiles)));
    }

    #[test]
    fn the_size_and_the_tiles_are_validated() {
        let error =
            |rows, columns, tiles: &[&str]| Grid::from_tiles(rows, columns, tiles).unwrap_err();
        assert_eq!(error(0, 2, &[]), "expected 1 to 1000000 cells, found 0x2");
        assert_eq!(error(1001, 1000, &[]), "expected 1 to 1000000 cells, found 1001x1000");
        assert_eq!(error(1, 2, &["A"]), "a 1x2 grid needs exactly 2 tiles");
        assert_eq!(error(1, 2, &["A"; 3]), "a 1x2 grid needs exactly 2 tiles");
        let long = "B".repeat(257);
        let expected = format!("row 1 has a tile of more than 256 bytes: {}", quote(&long));
        assert_eq!(error(2, 1, &["A", &long]), expected);
    }
}
