//! `sudoku`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec};
use crate::formats;
use crate::input::InputError;
use crate::problems::sudoku::{BandSearch, SinglesSearch, SolvedGrid, Textbook};
use crate::runtime::{Capabilities, Tree};
use crate::schema::{Goal, Strategy, Sudoku, SudokuSolution, solution};

impl ProblemSpec for Sudoku {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                strategies: Capabilities::BOTH_STRATEGIES,
                tree_version: 2,
                ..Capabilities::resumable("sudoku")
            }
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let puzzle = formats::sudoku::parse_request(&self.grid, context.reader_version())
            .map_err(|error| error.in_field("grid"))?;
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
