//! Consecutive rows of one or more grids.
//!
//! A line of dashes, of empty fields or of bars may be an empty row or a ruler. Only the number of
//! rows around it can tell, so rows are collected before any grid is read.

use super::line::{Filler, GridRow};
use super::ruled_spaces;
use super::symbols::is_blank_mark;
use crate::formats::Result;
use crate::input::TextError;
use crate::problems::sudoku::SIDES;
use crate::text::mode;

/// A longer block is ended at the next boundary between grids, so that memory stays bounded.
const MAX_ROWS: usize = 2_000;

#[derive(Default)]
pub struct Block {
    rows: Vec<GridRow>,
    is_double_spaced: bool,
}

/// The numbers of rows in a block.
struct RowCounts {
    side: usize,
    filled: usize,
    /// The filled rows, and the fillers that may be empty rows.
    total: usize,
    /// The one kind of filler that may be an empty row.
    filler: Option<Filler>,
    /// Whether each such filler lies where a ruler between bands would.
    are_between_bands: bool,
}

impl Block {
    pub fn push(&mut self, row: GridRow) {
        self.rows.push(row);
    }

    fn filled(&self) -> impl DoubleEndedIterator<Item = &GridRow> + Clone {
        self.rows.iter().filter(|row| row.filler.is_none())
    }

    pub fn has_no_lines(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether no line has a value or a written blank.
    pub fn is_empty(&self) -> bool {
        self.filled().next().is_none()
    }

    /// Removes the block's only row, if it is the number or the size of the puzzle that follows.
    pub fn take_label(&mut self, next: Option<&GridRow>) -> Option<GridRow> {
        let first = self.rows.iter().position(|row| row.filler.is_none())?;
        let label = &self.rows[first];
        let is_short = next
            .is_none_or(|next| next.filler.is_none() && label.cells.len() + 2 <= next.cells.len());
        let is_label = label.may_be_label() && is_short && self.filled().nth(1).is_none();
        is_label.then(|| std::mem::take(self).rows.swap_remove(first))
    }

    /// Whether `row` must start a new block.
    pub fn ends_before(&self, row: &GridRow) -> bool {
        if self.rows.len() >= MAX_ROWS {
            let counts = self.counts();
            let rows = if counts.are_between_bands { counts.filled } else { counts.total };
            return rows.is_multiple_of(counts.side) || self.rows.len() >= 2 * MAX_ROWS;
        }
        let last_length = self.filled().next_back().map(|last| last.cells.len());
        row.filler.is_none()
            && last_length.is_some_and(|length| length != row.cells.len())
            && !self.filled().all(|row| row.may_have_spaces)
            && self.counts().is_complete()
    }

    /// Whether a blank line ends the block. It may instead separate the bands, or all the rows.
    pub fn ends_at_gap(&mut self) -> bool {
        if self.has_space_blanks() {
            return ruled_spaces::read(&self.rows).is_ok() || self.rows.len() > 4 * SIDES[4];
        }
        let counts = self.counts();
        self.is_double_spaced |= counts.total == 1;
        let is_band = [counts.filled, counts.total]
            .iter()
            .any(|rows| rows.is_multiple_of(counts.side.isqrt()));
        counts.is_complete() || !(self.is_double_spaced || is_band)
    }

    /// The most common length of a row.
    fn side(&self) -> usize {
        let length = |row: &GridRow| row.cells.len();
        mode(self.filled().map(length))
            .or_else(|| mode(self.rows.iter().map(length)))
            .unwrap_or(0)
            .max(1)
    }

    fn has_space_blanks(&self) -> bool {
        let (rows, side) = (self.filled().count(), self.side());
        let is_full = rows.is_multiple_of(side)
            && SIDES.contains(&side)
            && self.filled().all(|row| row.cells.len() == side);
        let is_one_line = rows == 1 && SIDES.iter().any(|known| known * known == side);
        rows > 0 && !is_one_line && self.filled().all(|row| row.may_have_spaces) && !is_full
    }

    fn counts(&self) -> RowCounts {
        let (side, cells) = (self.side(), self.filled().flat_map(|row| &row.cells));
        let blank = cells
            .clone()
            .find(|cell| is_blank_mark(cell))
            .or_else(|| cells.clone().find(|cell| *cell == "0"));
        let filler = match blank.map(String::as_str) {
            Some("-") => Some(Filler::Dashes),
            Some("") => Some(Filler::EmptyFields),
            Some(_) => None,
            None => {
                self.rows.iter().filter(|row| row.cells.len() == side).find_map(|row| row.filler)
            }
        };
        let mut counts = RowCounts { side, filled: 0, total: 0, filler, are_between_bands: true };
        for row in &self.rows {
            if row.filler.is_none() {
                (counts.filled, counts.total) = (counts.filled + 1, counts.total + 1);
            } else if counts.may_be_row(row) {
                counts.total += 1;
                counts.are_between_bands &= counts.filled.is_multiple_of(side.isqrt());
            }
        }
        counts
    }

    /// The rows without the rulers. A grid of only empty fields is read only if it `is_alone`,
    /// because a spreadsheet's export often ends in such rows.
    pub fn into_rows(mut self, is_alone: bool) -> Result<Vec<GridRow>> {
        if self.has_space_blanks() {
            return ruled_spaces::read(&self.rows);
        }
        let counts = self.counts();
        let RowCounts { side, filled, total, .. } = counts;
        self.rows.retain(|row| row.filler.is_none() || counts.may_be_row(row));
        if filled == 0 {
            let is_grid = total == side && (is_alone || counts.filler == Some(Filler::Dashes));
            let is_line = total == 1 && is_alone && counts.filler == Some(Filler::EmptyFields);
            self.rows.retain(|_| is_grid || is_line);
            return Ok(self.rows);
        }
        let is_filler = |row: &&GridRow| row.filler.is_some();
        let leading = self.rows.iter().take_while(is_filler).count();
        let trailing = self.rows.iter().rev().take_while(is_filler).count();
        let excess = total % side;
        if filled.is_multiple_of(side) && (counts.are_between_bands || excess > 0)
            || !SIDES.contains(&side)
            || filled == 1 && total < side
        {
            self.rows.retain(|row| row.filler.is_none());
        } else if leading == 0 && trailing >= excess {
            self.rows.truncate(total - excess);
        } else if trailing == 0 && leading >= excess {
            self.rows.drain(..excess);
        } else if let Some(row) =
            self.rows.iter().find(is_filler).filter(|_| excess > 0 && total > side)
        {
            let cause = "the line may be an empty row or a ruler: write the blanks as dots";
            return Err(TextError::new(cause).on_line(row.line));
        }
        Ok(self.rows)
    }
}

impl RowCounts {
    fn may_be_row(&self, row: &GridRow) -> bool {
        row.filler == self.filler && row.cells.len() == self.side
    }

    fn is_complete(&self) -> bool {
        SIDES.contains(&self.side)
            && [self.filled, self.total]
                .iter()
                .any(|&rows| rows > 0 && rows.is_multiple_of(self.side))
    }
}
