//! Singles: a value with one place left in a unit (hidden), or a cell with one candidate (naked).

use std::ops::Range;

use crate::analysis::bits::only_bit;
use crate::analysis::sudoku::{Board, Candidate, Finding, Pattern};
use crate::analysis::{Rating, Technique};

pub fn last_cell(board: &Board, rating: Rating) -> Option<Finding> {
    (0..board.layout.columns().end).find_map(|unit| {
        let cell = board.layout.units[unit].cells[only_bit(board.empty_positions(unit))?];
        let placement = Candidate { cell, value: only_bit(board.marks(cell))? };
        Some(single(Technique::HiddenSingle, rating, Pattern::LastCell { unit }, placement))
    })
}

pub fn hidden_in_box(board: &Board, rating: Rating) -> Option<Finding> {
    hidden(board, rating, board.layout.boxes())
}

pub fn hidden_in_line(board: &Board, rating: Rating) -> Option<Finding> {
    hidden(board, rating, board.layout.rows().start..board.layout.columns().end)
}

/// This names its rule and eliminates the cell's other candidates, so that a client which knows
/// only rows, columns and boxes still sees a single.
pub fn hidden_in_diagonal(board: &Board, rating: Rating) -> Option<Finding> {
    let found = hidden(board, rating, board.layout.columns().end..board.layout.units.len())?;
    let Candidate { cell, value } = found.placement?;
    let eliminations: Vec<_> = board.candidates_in(cell, !(1 << value)).collect();
    let technique = if eliminations.is_empty() { found.technique } else { Technique::VariantRule };
    Some(Finding { technique, eliminations, ..found })
}

pub fn naked(board: &Board, rating: Rating) -> Option<Finding> {
    board.cells().find_map(|cell| {
        let placement = Candidate { cell, value: only_bit(board.marks(cell))? };
        Some(single(Technique::NakedSingle, rating, Pattern::NakedSingle, placement))
    })
}

fn hidden(board: &Board, rating: Rating, mut units: Range<usize>) -> Option<Finding> {
    units.find_map(|unit| {
        let mut values = board.positions_by_value(unit).iter().enumerate();
        let (value, position) = values.find_map(|(value, &at)| Some((value, only_bit(at)?)))?;
        let placement = Candidate { cell: board.layout.units[unit].cells[position], value };
        Some(single(Technique::HiddenSingle, rating, Pattern::HiddenSingle { unit }, placement))
    })
}

fn single(technique: Technique, rating: Rating, pattern: Pattern, placement: Candidate) -> Finding {
    Finding { technique, rating, pattern, eliminations: Vec::new(), placement: Some(placement) }
}
