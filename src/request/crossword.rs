//! `crossword`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::indexes::GivenList;
use super::{BuildContext, IndexRequest, Instance, ProblemSpec, fields};
use crate::formats;
use crate::grid::Grid;
use crate::input::{InputError, ReaderVersion, TextError};
use crate::problems::Drawing;
use crate::problems::crossword::{
    Bars, CrosswordModel, CrosswordPattern, Domains, Enumerator, Fill, FillEntry, FillRules,
    MAX_SHARED_SUBSTRING, MAX_SIDE, NeighbourhoodSearch, Vocabulary, WordIndex,
};
use crate::runtime::{Capabilities, MemoryEstimate, Scoring, Tree};
use crate::schema::{
    self, Crossword, CrosswordSolution, Goal, Strategy, crossword_solution, solution,
};
use crate::search::Objective;

/// Fitted to grids of 9x9 to 50x50, with a margin.
const CELL_BYTES: usize = 4 << 10;
const INDEX_BYTES_PER_CELL_BYTE: usize = 1_000;

/// A list or a count also keeps the words of large slots. Open grids of 7x7 to 10x10 take most.
const LARGE_SLOT_CELL_BYTES: usize = 192 << 10;
const MAX_LARGE_SLOT_BYTES: usize = 16 << 20;

impl ProblemSpec for Crossword {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                goals: &[Goal::First, Goal::All, Goal::Count, Goal::Best],
                scoring: Some(Scoring { objective: Objective::Maximize, score }),
                tree_version: 3,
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

    fn extra_memory(&self, goal: Goal, index_bytes: usize) -> MemoryEstimate {
        let mut estimate = fill_memory(self.cell_estimate(), index_bytes);
        if goal == Goal::All {
            // The search for the first fill.
            estimate.problem += estimate.task;
        }
        if Capabilities::enumerates(goal) {
            let large_slots = (LARGE_SLOT_CELL_BYTES * self.cell_estimate())
                .min(index_bytes / 3)
                .min(MAX_LARGE_SLOT_BYTES);
            estimate.problem += large_slots / 2;
            estimate.task += large_slots;
        }
        estimate
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let Draft { grid, pattern, vocabulary, rules } = Draft::read(self, context)?;
        let drawing = context.draw(|| Drawing::of_grid(&grid, |_| true));
        Ok(match Domains::new(CrosswordModel::new(pattern, vocabulary, rules)) {
            Ok(root) => Instance::search(drawing, tree(root, context)),
            Err(infeasibility) => Instance::infeasible(drawing, infeasibility),
        })
    }
}

impl Crossword {
    /// At least the number of cells, if the grid is valid.
    pub(super) fn cell_estimate(&self) -> usize {
        self.grid.iter().map(String::len).sum::<usize>().min(MAX_SIDE * MAX_SIDE)
    }
}

/// A `Crossword` message that has been validated.
pub(super) struct Draft {
    pub grid: Grid,
    pub pattern: CrosswordPattern,
    pub vocabulary: Vocabulary,
    pub rules: FillRules,
}

impl Draft {
    pub fn read(message: &Crossword, context: &BuildContext<'_>) -> Result<Self, InputError> {
        let folding = fields::folding(message.matching.as_ref(), context.reader_version())?;
        let grid_error = |error: TextError| error.in_field("grid");
        let grid = Grid::read(&message.grid, MAX_SIDE * MAX_SIDE).map_err(grid_error)?;
        let cells = |field, cells| fields::cells(field, cells, grid.rows(), grid.columns());
        let bars = Bars {
            right: cells("bars_right", &message.bars_right)?.into_iter().collect(),
            below: cells("bars_below", &message.bars_below)?.into_iter().collect(),
        };
        let mut pattern =
            formats::crossword::parse_request(&grid, bars, folding).map_err(grid_error)?;
        pattern.restrict_to(&cells("region", &message.region)?, message.check_crossings);
        let rules = fill_rules(message.allow_repeats, message.max_shared_substring)?;
        let GivenList { dictionary, words, exclude, min_score } =
            GivenList::read(message.word_list.as_ref(), context)?;

        let vocabulary = Vocabulary::new(dictionary, (&words, &exclude), min_score, &pattern);
        if context.has_all_words() && context.reader_version() > ReaderVersion::V1 {
            pattern.check_symbols(&vocabulary).map_err(grid_error)?;
        }
        Ok(Self { grid, pattern, vocabulary, rules })
    }
}

pub(super) fn fill_rules(allow_repeats: bool, max_shared: i32) -> Result<FillRules, InputError> {
    let limit = fields::in_range("max_shared_substring", max_shared, 0..=MAX_SHARED_SUBSTRING)?;
    Ok(FillRules { allow_repeats, max_shared_substring: Some(limit).filter(|&limit| limit > 0) })
}

/// Each level of the search keeps filtered copies of the slots' word lists, so a task's size grows
/// with both the grid and the list.
pub(super) fn fill_memory(cells: usize, index_bytes: usize) -> MemoryEstimate {
    let task = cells * (CELL_BYTES + index_bytes / INDEX_BYTES_PER_CELL_BYTE);
    MemoryEstimate { problem: index_bytes / 16 + cells * CELL_BYTES, task, output: 0 }
}

fn tree(root: Domains, context: &BuildContext<'_>) -> Arc<dyn Tree> {
    let seed = if context.strategy == Strategy::Auto { context.seed } else { 0 };
    match context.goal {
        Goal::First | Goal::Best => Arc::new(NeighbourhoodSearch::new(root, seed)),
        _ if context.tree_version < 3 => Arc::new(Enumerator::first_fail(root)),
        Goal::All => Arc::new(Enumerator::new(&root, context.guide, context.simd)),
        _ => Arc::new(Enumerator::new(&root, None, context.simd)),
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
