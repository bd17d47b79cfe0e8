//! `word_search`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings, fields};
use crate::input::InputError;
use crate::problems::word_search::{Auto, Puzzle, Textbook, WordPath, find_obstacle};
use crate::runtime::Tree;
use crate::schema::{self, Goal, Strategy, WordSearch, WordSearchSolution, solution};

impl Question for WordSearch {
    fn name(&self) -> &'static str {
        "word_search"
    }

    fn set_up(&self, settings: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let adjacency = fields::adjacency(self.adjacency)?;
        let folding = fields::folding(self.matching.as_ref())?;
        let puzzle = Arc::new(Puzzle::new(&self.board, &self.word, adjacency, folding)?);
        let (given, obstacle) = (context.draw(|| puzzle.draw()), find_obstacle(&puzzle));
        // The textbook search takes no short cut, but is still explained when it fails.
        let tree: Option<Arc<dyn Tree>> = match (settings.strategy, &obstacle) {
            (Strategy::Textbook, _) => Some(Arc::new(Textbook::new(puzzle))),
            (_, None) => Some(Arc::new(Auto::new(puzzle, settings.goal == Goal::First))),
            (_, Some(_)) => None,
        };
        Ok(SetUp { given, tree, obstacle })
    }
}

impl From<WordPath> for solution::Kind {
    fn from(path: WordPath) -> Self {
        Self::WordSearch(WordSearchSolution { cells: schema::cells(path.cells) })
    }
}
