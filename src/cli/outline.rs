//! Draws a square board with box-drawing lines around its groups of cells, such as Sudoku's boxes.

use unicode_width::UnicodeWidthStr;

use crate::problems::region_queens;
use crate::problems::sudoku::VariantSudoku;
use crate::schema::Sudoku;

/// Indexed by the arms that meet: 1 is up, 2 down, 4 left and 8 right.
const JUNCTIONS: [char; 16] =
    [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];

/// A square board whose cells are divided into groups.
#[derive(Default)]
pub struct Groups {
    pub side: usize,
    /// The group of each cell, row by row.
    pub of_cell: Vec<usize>,
}

impl Groups {
    /// The regions or the boxes of a Sudoku that the server has accepted.
    pub fn of_sudoku(sudoku: &Sudoku, side: usize) -> Self {
        Self::of_regions(&sudoku.regions).filter(|regions| regions.side == side).unwrap_or_else(
            || {
                let box_rows = match sudoku.box_rows {
                    ..=0 => VariantSudoku::usual_box_rows(side),
                    rows => rows as usize,
                };
                let boxes = VariantSudoku::with_boxes(side, box_rows).regions;
                Self { side, of_cell: boxes.into_iter().map(usize::from).collect() }
            },
        )
    }

    /// From rows that name each cell's region.
    pub fn of_regions(rows: &[String]) -> Option<Self> {
        let (map, names) = region_queens::parse(rows).ok()?;
        Some(Self {
            side: names.rows(),
            of_cell: map.regions().iter().map(|&at| at.into()).collect(),
        })
    }

    /// `None` outside the board. A position before the first has wrapped around.
    fn at(&self, row: usize, column: usize) -> Option<usize> {
        (row < self.side && column < self.side).then(|| self.of_cell[row * self.side + column])
    }

    /// Whether a border runs along the top of the cell. The row may be the one past the last.
    pub fn has_border_above(&self, row: usize, column: usize) -> bool {
        self.at(row.wrapping_sub(1), column) != self.at(row, column)
    }

    pub fn has_border_left(&self, row: usize, column: usize) -> bool {
        self.at(row, column.wrapping_sub(1)) != self.at(row, column)
    }

    /// The character at the cell's top left corner.
    fn junction(&self, row: usize, column: usize) -> char {
        let arms = [
            self.has_border_left(row.wrapping_sub(1), column),
            self.has_border_left(row, column),
            self.has_border_above(row, column.wrapping_sub(1)),
            self.has_border_above(row, column),
        ];
        JUNCTIONS[arms.iter().rev().fold(0, |bits, &arm| 2 * bits + usize::from(arm))]
    }

    /// `texts` has one for each cell. A grid line that has no border anywhere takes no space.
    pub fn outline<'a>(&self, texts: &'a [String]) -> Vec<String> {
        let side = self.side;
        let width = |column| texts.iter().skip(column).step_by(side).map(|text| text.width()).max();
        let widths: Vec<_> = (0..side).map(|column| width(column).unwrap_or(0)).collect();
        let is_ruled: Vec<_> = (0..=side)
            .map(|column| (0..side).any(|row| self.has_border_left(row, column)))
            .collect();
        // `piece` gives a cell's left edge, its text, and the character that pads the text.
        let line = |piece: &dyn Fn(usize) -> (char, &'a str, char)| {
            let mut line = String::new();
            for column in 0..side {
                let (edge, text, padding) = piece(column);
                line.extend([edge, padding].into_iter().filter(|_| is_ruled[column]));
                line.push_str(text);
                line.extend(std::iter::repeat_n(padding, widths[column] + 1 - text.width()));
            }
            line.push(piece(side).0);
            line
        };
        let mut lines = Vec::new();
        for row in 0..=side {
            if (0..side).any(|column| self.has_border_above(row, column)) {
                lines.push(line(&|column| {
                    let padding = if self.has_border_above(row, column) { '─' } else { ' ' };
                    (self.junction(row, column), "", padding)
                }));
            }
            if row < side {
                lines.push(line(&|column| {
                    let edge = if self.has_border_left(row, column) { '│' } else { ' ' };
                    (edge, texts.get(row * side + column).map_or("", String::as_str), ' ')
                }));
            }
        }
        lines
    }
}

/// `texts` has one for each cell, row by row.
pub fn outline_sudoku(sudoku: &Sudoku, texts: &[String]) -> Vec<String> {
    let side = texts.len().isqrt();
    Groups::of_sudoku(sudoku, side).outline(&texts[..side * side])
}

/// The tiles of a grid that the server wrote, row by row.
pub fn tiles(rows: &[String]) -> Vec<Vec<&str>> {
    let is_spaced = rows.iter().any(|row| row.contains(' '));
    let split = |row| match is_spaced {
        true => str::split_whitespace(row).collect(),
        false => crate::text::letters(row).collect(),
    };
    rows.iter().map(String::as_str).map(split).collect()
}

/// The same tiles in one list.
pub fn cell_texts(rows: &[String]) -> Vec<String> {
    tiles(rows).concat().into_iter().map(str::to_owned).collect()
}
