//! `sudoku`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings};
use crate::input::InputError;
use crate::problems::sudoku::{Bands, Filled, General, Puzzle, Textbook};
use crate::runtime::Tree;
use crate::schema::{Goal, Strategy, Sudoku, SudokuSolution, solution};

impl Question for Sudoku {
    fn name(&self) -> &'static str {
        "sudoku"
    }

    fn set_up(&self, settings: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let puzzle =
            Arc::new(Puzzle::read(&self.grid).map_err(|cause| InputError::new("grid", cause))?);
        let given = context.draw(|| puzzle.draw());
        if let Some(clash) = puzzle.clash() {
            return Ok(SetUp { given, tree: None, obstacle: Some(clash) });
        }
        let (obstacle, seed) =
            (puzzle.dead_cell(), (settings.goal == Goal::First).then_some(settings.seed));
        let tree: Arc<dyn Tree> = match (settings.strategy, puzzle.side) {
            (Strategy::Textbook, _) => Arc::new(Textbook::new(puzzle)),
            (_, 9) => Arc::new(Bands::new(puzzle, context.simd, seed)),
            _ => Arc::new(General::new(puzzle, seed)),
        };
        Ok(SetUp { given, tree: Some(tree), obstacle })
    }
}

impl From<Filled> for solution::Kind {
    fn from(filled: Filled) -> Self {
        Self::Sudoku(SudokuSolution { grid: filled.rows })
    }
}
