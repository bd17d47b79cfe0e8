//! `crossword`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::indexes::GivenList;
use super::{BuildContext, IndexRequest, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::crossword::{
    Board, Catalogue, Census, Entry, Fill, Pattern, Puzzle, Quest, WordList,
};
use crate::runtime::{Capabilities, Scoring, Tree};
use crate::schema::{Crossword, CrosswordSolution, Goal, Strategy, crossword_solution, solution};
use crate::search::Objective;

impl ProblemSpec for Crossword {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                goals: &[Goal::First, Goal::All, Goal::Count, Goal::Best],
                scoring: Some(Scoring { objective: Objective::Maximize, score }),
                ..Capabilities::resumable("crossword")
            }
        }
    }

    fn index_request(&self) -> Option<IndexRequest<'_>> {
        IndexRequest::of::<Catalogue>(self.word_list.as_ref(), self.matching.as_ref())
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let mut pattern = Pattern::read(&self.grid, fields::folding(self.matching.as_ref())?)?;
        pattern.keep_to(&fields::cells("region", &self.region, pattern.rows(), pattern.columns())?);
        let GivenList { dictionary, words, exclude, min_score } =
            GivenList::read(self.word_list.as_ref(), context.index)?;

        let drawing = context.draw(|| pattern.drawing());
        let list = WordList::new(dictionary, (&words, &exclude), min_score, &pattern);
        Ok(match Puzzle::new(pattern, list, self.allow_repeats).and_then(Board::new) {
            Ok(board) => Instance::search(drawing, tree(board, context)),
            Err(infeasibility) => Instance::infeasible(drawing, infeasibility),
        })
    }
}

fn tree(board: Board, context: &BuildContext<'_>) -> Arc<dyn Tree> {
    let seed = if context.strategy == Strategy::Auto { context.seed } else { 0 };
    match context.goal {
        Goal::First | Goal::Best => Arc::new(Quest::new(board, seed)),
        _ => Arc::new(Census::new(board)),
    }
}

fn score(solution: &solution::Kind) -> i64 {
    if let solution::Kind::Crossword(fill) = solution { fill.score } else { 0 }
}

impl From<Fill> for solution::Kind {
    fn from(Fill { grid, entries }: Fill) -> Self {
        let score = entries.iter().map(|entry| i64::from(entry.score)).sum();
        let entries = entries.into_iter().map(Into::into).collect();
        Self::Crossword(CrosswordSolution { grid, entries, score })
    }
}

impl From<Entry> for crossword_solution::Entry {
    fn from(Entry { start, down, word, score }: Entry) -> Self {
        Self { start: Some(start.into()), down, word, score }
    }
}
