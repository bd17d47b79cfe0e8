//! Draws a Sudoku with its variant rules. `answers` is empty on a sheet of puzzles.

use super::figure::{ANSWER_INK, Figure, INK, centre_of_index};
use crate::cli::outline::{Groups, cell_texts};
use crate::schema::Sudoku;
use crate::schema::solution::Kind;

pub fn draw(sudoku: &Sudoku, answers: &[&Kind]) -> Figure {
    let givens = cell_texts(&sudoku.grid);
    let side = givens.len().isqrt();
    let mut figure = Figure::new(side, side);
    figure.rule(&Groups::of_sudoku(sudoku, side));
    let values = match answers {
        [Kind::Sudoku(solved)] => cell_texts(&solved.grid),
        _ => givens.clone(),
    };
    for (index, (given, value)) in givens.iter().zip(&values).enumerate() {
        if value != "." {
            let colour = if given == value { INK } else { ANSWER_INK };
            figure.label(centre_of_index(index, side), 0.62, colour, value);
        }
    }
    figure
}
