//! Unique rectangles and loops, of types 1 to 4.
//!
//! Take a loop of empty cells, with two in each of its rows, columns and boxes. If it held only two
//! values, exchanging them would give a second solution. So one of its cells holds another value.
//!
//! This is sound only if the puzzle has one solution, and if the exchange breaks no variant rule.
//! So a loop uses only cells that no such rule touches.

use super::subsets::{find_union, marks_of};
use crate::analysis::bits::{bits, only_bit};
use crate::analysis::sudoku::finding::Escape;
use crate::analysis::sudoku::{Board, Candidate, Finding, Pattern};
use crate::analysis::{Rating, Technique};

const MAX_LOOP_CELLS: usize = 8;

/// Finds the lowest-rated loop.
pub fn find(board: &Board, lowest: Rating) -> Option<Finding> {
    let mut search = LoopSearch { board, lowest, values: 0, cells: Vec::new(), best: None };
    for start in board.cells() {
        if board.marks(start).count_ones() == 2 && board.layout.is_plain(start) {
            (search.values, search.cells) = (board.marks(start), vec![start]);
            search.extend(0, 0);
        }
    }
    search.best
}

struct LoopSearch<'a> {
    board: &'a Board<'a>,
    lowest: Rating,
    values: u32,
    /// The path so far, which moves along a row and a column by turns.
    cells: Vec<usize>,
    best: Option<Finding>,
}

impl LoopSearch<'_> {
    /// `roofs` counts the cells of the path that have other candidates, which are `extras`.
    fn extend(&mut self, roofs: u32, extras: u32) {
        let (board, side, length) = (self.board, self.board.layout.side, self.cells.len());
        let last = self.cells[length - 1];
        if length.is_multiple_of(2) && last % side == self.cells[0] % side {
            return self.close(extras);
        }
        if length == MAX_LOOP_CELLS {
            return;
        }
        let moves_along_row = length % 2 == 1;
        let line = if moves_along_row { side + last / side } else { 2 * side + last % side };
        let mut places =
            bits(self.values).fold(!0, |all, value| all & board.positions(line, value));
        for &cell in &self.cells[usize::from(moves_along_row && length > 1)..] {
            places &= !(1 << if moves_along_row { cell % side } else { cell / side });
        }
        for next in board.layout.cells_at(line, places).filter(|&cell| board.layout.is_plain(cell))
        {
            let own = board.marks(next) & !self.values;
            let (roofs, extras) = (roofs + u32::from(own != 0), extras | own);
            if roofs <= 2 || extras.is_power_of_two() {
                self.cells.push(next);
                self.extend(roofs, extras);
                self.cells.pop();
            }
        }
    }

    fn close(&mut self, extras: u32) {
        let (board, values) = (self.board, self.values);
        if !self.boxes_are_balanced() {
            return;
        }
        let roofs: Vec<_> =
            self.cells.iter().copied().filter(|&cell| board.marks(cell) != values).collect();
        if let [roof] = roofs[..] {
            return self.offer(0, board.candidates_in(roof, values).collect(), Escape::OneCell);
        }
        if let Some(extra) = only_bit(extras) {
            self.offer(0, board.seeing_all(extra, roofs.iter().copied()), Escape::OneValue);
        }
        if let [first, second] = roofs[..] {
            for (unit, position) in board.layout.units_of(first) {
                if let Some((_, other)) = board.layout.units_of(second).find(|link| link.0 == unit)
                {
                    self.use_shared_unit(unit, 1 << position | 1 << other, extras);
                }
            }
        }
    }

    /// Whether each box has one cell at an even place of the loop and one at an odd place, or none.
    fn boxes_are_balanced(&self) -> bool {
        let mut boxes = [0u32; 2];
        for (index, &cell) in self.cells.iter().enumerate() {
            boxes[index % 2] |= 1 << self.board.layout.cells[cell].units[0].0;
        }
        boxes[0] == boxes[1] && boxes[0].count_ones() as usize == self.cells.len() / 2
    }

    /// Types 3 and 4, where the two cells with other candidates are at `roofs` in `unit`.
    fn use_shared_unit(&mut self, unit: usize, roofs: u32, extras: u32) {
        let board = self.board;
        for value in bits(self.values).filter(|&value| board.positions(unit, value) == roofs) {
            let other = (self.values & !(1 << value)).trailing_zeros() as usize;
            let eliminations = board.candidates_at(unit, roofs, other).collect();
            self.offer(0, eliminations, Escape::Confined { unit, value });
        }
        // One of the two cells holds an extra value, so together they act as one cell.
        let mut marks = marks_of(board, unit);
        for (position, marks) in marks.iter_mut().enumerate() {
            *marks = if *marks == 0 || roofs >> position & 1 == 1 { 0 } else { *marks | extras };
        }
        for size in 2..=4 {
            find_union(&marks, size - 1, size, &mut |positions, values| {
                let outside = !(positions | roofs);
                let rest = bits(values).flat_map(|value| board.candidates_at(unit, outside, value));
                let cells = board.layout.cells_at(unit, positions).collect();
                self.offer(size as u8 - 1, rest.collect(), Escape::Subset { unit, cells, values });
                None::<()>
            });
        }
    }

    fn offer(&mut self, surcharge: u8, eliminations: Vec<Candidate>, escape: Escape) {
        let rating = self.lowest.plus(surcharge + (self.cells.len() / 2 - 2) as u8);
        if !eliminations.is_empty() && self.best.as_ref().is_none_or(|best| rating < best.rating) {
            let (cells, values) = (self.cells.clone(), self.values);
            let pattern = || Pattern::UniqueLoop { cells, values, escape };
            self.best =
                Finding::eliminating(Technique::UniqueRectangle, rating, eliminations, pattern);
        }
    }
}
