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

/// One grid has fewer lines than this, even with a ruler after each row.
const MAX_GRID_LINES: usize = 64;

/// Looking for the end of a block takes time proportional to its length. So a long block with more
/// rows of the wrong length than this is no longer examined at each one.
const MAX_LENGTH_CHANGES: usize = 16;

#[derive(Default)]
pub struct Block {
    rows: Vec<GridRow>,
    /// The number of rows that are not fillers, and the length of the last.
    filled_count: usize,
    last_length: usize,
    length_changes: usize,
    /// Whether some filled row cannot have spaces for blanks.
    has_marked_row: bool,
    is_double_spaced: bool,
    follows_gap: bool,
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
        if row.filler.is_none() {
            self.length_changes += usize::from(self.changes_length(&row));
            (self.filled_count, self.last_length) = (self.filled_count + 1, row.cells.len());
            self.has_marked_row |= !row.may_have_spaces;
        }
        self.follows_gap = false;
        self.rows.push(row);
    }

    fn changes_length(&self, row: &GridRow) -> bool {
        row.filler.is_none() && self.filled_count > 0 && row.cells.len() != self.last_length
    }

    fn filled(&self) -> impl Iterator<Item = &GridRow> + Clone {
        self.rows.iter().filter(|row| row.filler.is_none())
    }

    pub fn has_no_lines(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether no line has a value or a written blank.
    pub fn is_empty(&self) -> bool {
        self.filled_count == 0
    }

    /// Removes the block's only row, if it is the number or the size of the puzzle that follows.
    pub fn take_label(&mut self, next: Option<&GridRow>) -> Option<GridRow> {
        if self.filled_count != 1 || self.rows.len() > MAX_GRID_LINES {
            return None;
        }
        let first = self.rows.iter().position(|row| row.filler.is_none())?;
        let label = &self.rows[first];
        let is_short = next
            .is_none_or(|next| next.filler.is_none() && label.cells.len() + 2 <= next.cells.len());
        let is_label = label.may_be_label() && is_short;
        is_label.then(|| std::mem::take(self).rows.swap_remove(first))
    }

    /// Removes the rows of a grid that has fewer than `side` so far, if the block has nothing else.
    pub fn take_partial_grid(&mut self, side: usize) -> Vec<GridRow> {
        if self.filled_count >= side || self.filled().any(|row| row.cells.len() != side) {
            return Vec::new();
        }
        std::mem::take(self).rows.into_iter().filter(|row| row.filler.is_none()).collect()
    }

    /// Whether `row` must start a new block.
    pub fn ends_before(&self, row: &GridRow) -> bool {
        if self.rows.len() >= MAX_ROWS {
            let counts = self.counts();
            let rows = if counts.are_between_bands { counts.filled } else { counts.total };
            return rows.is_multiple_of(counts.side)
                || self.rows.len() >= MAX_ROWS + MAX_GRID_LINES;
        }
        self.changes_length(row)
            && self.has_marked_row
            && self.length_changes < MAX_LENGTH_CHANGES
            && self.counts().is_complete()
    }

    /// Whether a blank line ends the block. It may instead separate the bands, or all the rows.
    pub fn ends_at_gap(&mut self) -> bool {
        if std::mem::replace(&mut self.follows_gap, true) || self.rows.len() > MAX_GRID_LINES {
            return self.rows.len() > MAX_GRID_LINES;
        }
        if self.has_space_blanks() {
            return ruled_spaces::read(&self.rows).is_ok();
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
        let (rows, side) = (self.filled_count, self.side());
        let is_full = rows.is_multiple_of(side)
            && SIDES.contains(&side)
            && self.filled().all(|row| row.cells.len() == side);
        let is_one_line = rows == 1 && SIDES.iter().any(|known| known * known == side);
        rows > 0 && !is_one_line && !self.has_marked_row && !is_full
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
