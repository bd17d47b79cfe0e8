//! `word_hunt`: its capabilities, and the conversion of its messages.

use std::any::Any;
use std::sync::Arc;

use super::indexes::GivenList;
use super::{BuildContext, IndexRequest, Instance, ProblemSpec, fields};
use crate::grid::{Grid, MAX_BOARD_CELLS};
use crate::input::{InputError, ReaderVersion};
use crate::problems::Drawing;
use crate::problems::word_hunt::{FoundWord, HuntBoard, SmallBoard, TargetWords, Trie, TrieSearch};
use crate::runtime::{Capabilities, MemoryEstimate, Scoring};
use crate::schema::{self, Goal, WordHunt, WordHuntSolution, solution};
use crate::search::{Objective, Totals};

impl ProblemSpec for WordHunt {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                goals: &[Goal::All, Goal::First, Goal::Count],
                scoring: Some(Scoring { objective: Objective::Sum, score }),
                tree_version: 2,
                ..Capabilities::sequential("word_hunt")
            }
        }
    }

    fn word_list(&self) -> Option<&schema::WordList> {
        self.word_list.as_ref()
    }

    fn index_request(&self, reader_version: ReaderVersion) -> Option<IndexRequest<'_>> {
        IndexRequest::of::<Trie>(self.word_list.as_ref(), self.matching.as_ref(), reader_version)
    }

    /// A task has two bits for each trie node, and the lookahead a few more.
    fn extra_memory(&self, _: Goal, index_bytes: usize) -> MemoryEstimate {
        MemoryEstimate { task: index_bytes / 16, ..MemoryEstimate::default() }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        if let Some(totals) = count_small_board(self, context) {
            return Ok(Instance::counted(totals));
        }
        let grid =
            Grid::read(&self.board, MAX_BOARD_CELLS).map_err(|error| error.in_field("board"))?;
        let adjacency = fields::adjacency(self.adjacency)?;
        let folding = fields::folding(self.matching.as_ref(), context.reader_version())?;
        let min_length = fields::limit("min_length", self.min_length.into())?.unwrap_or(0) as usize;
        let GivenList { dictionary, words, exclude, min_score } =
            GivenList::read(self.word_list.as_ref(), context)?;

        let targets =
            TargetWords::new(dictionary, &words, &exclude, folding, min_score, min_length);
        let board = context.draw(|| Drawing::of_grid(&grid, |_| true));
        let search =
            TrieSearch::new(Arc::new(HuntBoard::new(grid, adjacency, targets)), context.simd);
        Ok(Instance::search(board, Arc::new(search)))
    }
}

/// Scores a small ASCII board directly with the kernel, because building its search would be a
/// large part of the cost. Returns `None` for any other request, including an invalid one.
fn count_small_board(hunt: &WordHunt, context: &BuildContext<'_>) -> Option<Totals> {
    let ticks = context.count_ticks?;
    let (list, index) = (hunt.word_list.as_ref()?, context.index?.index.as_deref()?);
    let trie: &Trie = (index as &dyn Any).downcast_ref()?;
    let takes_every_word = list.words.is_empty()
        && list.exclude.is_empty()
        && (0..=trie.lowest_score()).contains(&list.min_score);
    let min_length = usize::try_from(hunt.min_length).ok().filter(|_| takes_every_word)?;
    let adjacency = fields::adjacency(hunt.adjacency).ok()?;
    SmallBoard::from_ascii_rows(&hunt.board, adjacency, trie, min_length)?
        .count(context.simd, ticks)
}

fn score(solution: &solution::Kind) -> i64 {
    if let solution::Kind::WordHunt(found) = solution { found.points.into() } else { 0 }
}

impl From<FoundWord> for solution::Kind {
    fn from(FoundWord { word, cells, points }: FoundWord) -> Self {
        Self::WordHunt(WordHuntSolution {
            word,
            cells: schema::cells(cells),
            points: points as i32,
        })
    }
}
