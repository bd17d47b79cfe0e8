//! `crossword`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::indexes::GivenList;
use super::{BuildContext, IndexRequest, Instance, ProblemSpec, fields};
use crate::formats;
use crate::grid::Grid;
use crate::input::{InputError, ReaderVersion, TextError};
use crate::problems::Drawing;
use crate::problems::crossword::{
    CrosswordModel, Domains, Enumerator, Fill, FillEntry, MAX_SIDE, NeighbourhoodSearch,
    Vocabulary, WordIndex,
};
use crate::runtime::{Capabilities, MemoryEstimate, Scoring, Tree};
use crate::schema::{
    self, Crossword, CrosswordSolution, Goal, Strategy, crossword_solution, solution,
};
use crate::search::Objective;

/// Fitted to grids of 9x9 to 50x50, with a margin.
const CELL_BYTES: usize = 4 << 10;
const INDEX_BYTES_PER_CELL_BYTE: usize = 1_000;

impl ProblemSpec for Crossword {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                goals: &[Goal::First, Goal::All, Goal::Count, Goal::Best],
                scoring: Some(Scoring { objective: Objective::Maximize, score }),
                tree_version: 2,
                ..Capabilities::resumable("crossword")
            }
        }
    }

    fn word_list(&self) -> Option<&schema::WordList> {
        self.word_list.as_ref()
    }

    fn index_request(&self, reader_version: ReaderVersion) -> Option<IndexRequest<'_>> {
        IndexRequest::of::<WordIndex>(
            self.word_list.as_ref(),
            self.matching.as_ref(),
            reader_version,
        )
    }

    /// Each level of the search keeps filtered copies of the slots' word lists, so a task's size
    /// grows with both the grid and the list.
    fn extra_memory(&self, _: Goal, index_bytes: usize) -> MemoryEstimate {
        let cells = self.grid.iter().map(String::len).sum::<usize>().min(MAX_SIDE * MAX_SIDE);
        let task = cells * (CELL_BYTES + index_bytes / INDEX_BYTES_PER_CELL_BYTE);
        MemoryEstimate { problem: index_bytes / 16 + cells * CELL_BYTES, task, output: 0 }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let folding = fields::folding(self.matching.as_ref(), context.reader_version())?;
        let grid_error = |error: TextError| error.in_field("grid");
        let grid = Grid::read(&self.grid, MAX_SIDE * MAX_SIDE).map_err(grid_error)?;
        let mut pattern = formats::crossword::parse_request(&grid, folding).map_err(grid_error)?;
        pattern.restrict_to(&fields::cells("region", &self.region, grid.rows(), grid.columns())?);
        let GivenList { dictionary, words, exclude, min_score } =
            GivenList::read(self.word_list.as_ref(), context)?;

        let drawing = context.draw(|| Drawing::of_grid(&grid, |_| true));
        let vocabulary = Vocabulary::new(dictionary, (&words, &exclude), min_score, &pattern);
        // If the index was not built in time, the dictionary's letters are unknown.
        let has_all_words = context.index.is_none_or(|handle| handle.index.is_some());
        if has_all_words && context.reader_version() > ReaderVersion::V1 {
            pattern.check_symbols(&vocabulary).map_err(grid_error)?;
        }
        let model = CrosswordModel::new(pattern, vocabulary, self.allow_repeats);
        Ok(match model.and_then(Domains::new) {
            Ok(root) => Instance::search(drawing, tree(root, context)),
            Err(infeasibility) => Instance::infeasible(drawing, infeasibility),
        })
    }
}

fn tree(root: Domains, context: &BuildContext<'_>) -> Arc<dyn Tree> {
    let seed = if context.strategy == Strategy::Auto { context.seed } else { 0 };
    match context.goal {
        Goal::First | Goal::Best => Arc::new(NeighbourhoodSearch::new(root, seed)),
        _ => Arc::new(Enumerator::new(root)),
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

impl From<FillEntry> for crossword_solution::Entry {
    fn from(FillEntry { start, down, word, score }: FillEntry) -> Self {
        Self { start: Some(start.into()), down, word, score }
    }
}
