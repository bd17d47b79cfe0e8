//! `word_search`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::grid::{Grid, MAX_BOARD_CELLS};
use crate::input::InputError;
use crate::problems::word_search::{
    Textbook, WarnsdorffSearch, WordPath, choose_spelling, prove_infeasible,
};
use crate::runtime::Capabilities;
use crate::schema::{self, Goal, Strategy, WordSearch, WordSearchSolution, solution};

impl ProblemSpec for WordSearch {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                strategies: Capabilities::BOTH_STRATEGIES,
                tree_version: 2,
                ..Capabilities::resumable("word_search")
            }
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let adjacency = fields::adjacency(self.adjacency)?;
        let folding = fields::folding(self.matching.as_ref(), context.reader_version())?;
        let grid =
            Grid::read(&self.board, MAX_BOARD_CELLS).map_err(|error| error.in_field("board"))?;
        let puzzle = choose_spelling(grid, &self.word, adjacency, folding)?;
        let (board, infeasibility) = (context.draw(|| puzzle.draw()), prove_infeasible(&puzzle));
        Ok(match (context.strategy, infeasibility) {
            // The textbook search always runs. The proof only explains its failure.
            (Strategy::Textbook, infeasibility) => Instance {
                infeasibility,
                ..Instance::search(board, Arc::new(Textbook::new(puzzle)))
            },
            (_, Some(infeasibility)) => Instance::infeasible(board, infeasibility),
            (_, None) => {
                let search = WarnsdorffSearch::new(puzzle, context.goal == Goal::First);
                Instance::search(board, Arc::new(search))
            }
        })
    }
}

impl From<WordPath> for solution::Kind {
    fn from(path: WordPath) -> Self {
        Self::WordSearch(WordSearchSolution { cells: schema::cells(path.cells) })
    }
}
