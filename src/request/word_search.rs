//! `word_search`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::word_search::{Auto, Puzzle, Textbook, WordPath, find_obstacle};
use crate::runtime::{Capabilities, Tree};
use crate::schema::{self, Goal, Strategy, WordSearch, WordSearchSolution, solution};

impl ProblemSpec for WordSearch {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                strategies: Capabilities::BOTH_STRATEGIES,
                ..Capabilities::resumable("word_search")
            }
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let adjacency = fields::adjacency(self.adjacency)?;
        let folding = fields::folding(self.matching.as_ref())?;
        let puzzle = Arc::new(Puzzle::new(&self.board, &self.word, adjacency, folding)?);
        let (board, infeasibility) = (context.draw(|| puzzle.draw()), find_obstacle(&puzzle));
        // The textbook search takes no short cut, but is still explained when it fails.
        let tree: Option<Arc<dyn Tree>> = match (context.strategy, &infeasibility) {
            (Strategy::Textbook, _) => Some(Arc::new(Textbook::new(puzzle))),
            (_, None) => Some(Arc::new(Auto::new(puzzle, context.goal == Goal::First))),
            (_, Some(_)) => None,
        };
        Ok(Instance { board, tree, infeasibility, count: None })
    }
}

impl From<WordPath> for solution::Kind {
    fn from(path: WordPath) -> Self {
        Self::WordSearch(WordSearchSolution { cells: schema::cells(path.cells) })
    }
}
