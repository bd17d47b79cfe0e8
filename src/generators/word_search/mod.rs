//! Word-search puzzles: places the words, and then fills the other cells so that no word occurs a
//! second time and no forbidden word occurs at all.
//!
//! A local search packs words far more tightly than backtracking does, but cannot prove that they
//! do not fit. So if it does not succeed at once, an exhaustive search gets a share of the time.

mod board;
mod exhaustive_search;
mod filler;
mod letters;
mod local_search;
mod model;
mod patterns;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::task::Poll;

use self::board::Board;
use self::exhaustive_search::ExhaustiveSearch;
use self::local_search::LocalSearch;
pub use self::model::{Direction, MAX_SIDE, WordSearchModel, WordSearchRules};
use super::Generator;
use crate::grid::Cell;
use crate::problems::Infeasibility;
use crate::search::Rng;

/// The local search runs alone for this long. After that, it gets this many ticks for each one of
/// the exhaustive search.
const HEAD_START_TICKS: u64 = 20_000_000;
const LOCAL_SEARCH_SHARE: u64 = 3;

#[derive(Debug, PartialEq, Eq)]
pub struct GeneratedWordSearch {
    pub rows: Vec<String>,
    pub words: Vec<PlacedWord>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct PlacedWord {
    pub spelling: String,
    pub cells: Vec<Cell>,
}

/// The result of one step of a search.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Searching,
    Solved,
    Exhausted,
}

pub struct WordSearchGenerator {
    local: LocalSearch,
    exhaustive: ExhaustiveSearch,
}

impl WordSearchGenerator {
    pub fn new(model: &Arc<WordSearchModel>, rng: Rng) -> Self {
        Self {
            local: LocalSearch::new(Board::new(model.clone()), rng.stream(0)),
            exhaustive: ExhaustiveSearch::new(Board::new(model.clone()), rng.stream(1)),
        }
    }

    fn ticks(&self) -> u64 {
        self.local.board.ticks + self.exhaustive.board.ticks
    }

    fn step(&mut self) -> (Status, &Board) {
        let exhaustive_share = LOCAL_SEARCH_SHARE * self.exhaustive.board.ticks;
        if self.local.board.ticks < HEAD_START_TICKS + exhaustive_share {
            (self.local.step(), &self.local.board)
        } else {
            (self.exhaustive.step(), &self.exhaustive.board)
        }
    }
}

impl Generator for WordSearchGenerator {
    type Puzzle = GeneratedWordSearch;

    fn advance(&mut self, ticks: u64) -> Poll<Result<GeneratedWordSearch, Infeasibility>> {
        let end = self.ticks().saturating_add(ticks);
        while self.ticks() < end {
            match self.step() {
                (Status::Searching, _) => {}
                (Status::Solved, board) => return Poll::Ready(Ok(board.to_puzzle())),
                (Status::Exhausted, _) => return Poll::Ready(Err(self.exhaustive.proof())),
            }
        }
        Poll::Pending
    }
}
