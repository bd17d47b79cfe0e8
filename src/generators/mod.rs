//! Puzzle generators, one module for each recipe.

pub mod crossword;
pub mod maze;
pub mod region_queens;
pub mod sudoku;
pub mod word_search;

use std::task::Poll;

use crate::problems::Infeasibility;
use crate::search::coroutine::Coroutine;

/// The making of one puzzle, as a value that can be paused.
///
/// A generator is built from a recipe and an [`Rng`](crate::search::Rng). Its puzzle must depend
/// only on those two: not on a clock, the processor, or the ticks that each call is given.
pub trait Generator: Send + 'static {
    type Puzzle;

    /// Works for about `ticks`. It is not called again once it is ready. An error is a proof that
    /// the recipe has no puzzle for any seed. Without a puzzle or a proof, a generator stays
    /// pending, and the call's time limit ends it.
    fn advance(&mut self, ticks: u64) -> Poll<Result<Self::Puzzle, Infeasibility>>;
}

impl<P: 'static> Generator for Coroutine<Result<P, Infeasibility>> {
    type Puzzle = P;

    fn advance(&mut self, ticks: u64) -> Poll<Result<P, Infeasibility>> {
        self.resume(ticks).map_or(Poll::Pending, Poll::Ready)
    }
}

/// Runs a generator to its end, in slices of `ticks`.
#[cfg(test)]
pub fn finish<G: Generator>(mut generator: G, ticks: u64) -> Result<G::Puzzle, Infeasibility> {
    loop {
        if let Poll::Ready(result) = generator.advance(ticks) {
            return result;
        }
    }
}
