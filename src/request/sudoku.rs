//! `sudoku`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec};
use crate::input::InputError;
use crate::problems::sudoku::{Bands, Filled, General, Puzzle, Textbook};
use crate::runtime::{Capabilities, Tree};
use crate::schema::{Goal, Strategy, Sudoku, SudokuSolution, solution};

impl ProblemSpec for Sudoku {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                strategies: Capabilities::BOTH_STRATEGIES,
                ..Capabilities::resumable("sudoku")
            }
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let puzzle =
            Arc::new(Puzzle::read(&self.grid).map_err(|cause| InputError::new("grid", cause))?);
        let board = context.draw(|| puzzle.draw());
        if let Some(clash) = puzzle.clash() {
            return Ok(Instance::infeasible(board, clash));
        }
        let (infeasibility, seed) =
            (puzzle.dead_cell(), (context.goal == Goal::First).then_some(context.seed));
        let tree: Arc<dyn Tree> = match (context.strategy, puzzle.side) {
            (Strategy::Textbook, _) => Arc::new(Textbook::new(puzzle)),
            (_, 9) => Arc::new(Bands::new(puzzle, context.simd, seed)),
            _ => Arc::new(General::new(puzzle, seed)),
        };
        Ok(Instance { board, tree: Some(tree), infeasibility, count: None })
    }
}

impl From<Filled> for solution::Kind {
    fn from(filled: Filled) -> Self {
        Self::Sudoku(SudokuSolution { grid: filled.rows })
    }
}
