//! `sudoku`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec};
use crate::input::InputError;
use crate::problems::sudoku::{self, BandSearch, SinglesSearch, SolvedGrid, Textbook};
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
        let puzzle = sudoku::parse(&self.grid).map_err(|cause| InputError::new("grid", cause))?;
        let puzzle = Arc::new(puzzle);
        let board = context.draw(|| puzzle.draw());
        if let Some(conflict) = puzzle.conflict() {
            return Ok(Instance::infeasible(board, conflict));
        }
        let infeasibility = puzzle.wiped_out_cell();
        let seed = (context.goal == Goal::First).then_some(context.seed);
        let tree: Arc<dyn Tree> = match (context.strategy, puzzle.side) {
            (Strategy::Textbook, _) => Arc::new(Textbook::new(puzzle)),
            (_, 9) => Arc::new(BandSearch::new(puzzle, context.simd, seed)),
            _ => Arc::new(SinglesSearch::new(puzzle, seed)),
        };
        Ok(Instance { infeasibility, ..Instance::search(board, tree) })
    }
}

impl From<SolvedGrid> for solution::Kind {
    fn from(solved_grid: SolvedGrid) -> Self {
        Self::Sudoku(SudokuSolution { grid: solved_grid.rows() })
    }
}
