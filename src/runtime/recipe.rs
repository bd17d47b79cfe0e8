//! A validated recipe, with the type of its generator erased.

use std::task::Poll;

use crate::generators::Generator;
use crate::problems::Infeasibility;
use crate::schema::Puzzle;
use crate::search::{Rng, splitmix64};

pub(super) type PuzzleGenerator = Box<dyn Generator<Puzzle = Puzzle>>;

pub struct Recipe(Box<dyn Fn(Rng) -> PuzzleGenerator + Send + Sync>);

impl Recipe {
    /// `start` is called on a worker for each puzzle. The runtime fills in `Puzzle.index`.
    pub fn new<G: Generator<Puzzle: Into<Puzzle>>>(
        start: impl Fn(Rng) -> G + Send + Sync + 'static,
    ) -> Self {
        Self::with_conversion(start, Into::into)
    }

    /// Like [`new`](Self::new), for a message that also repeats parts of the request.
    pub fn with_conversion<G: Generator>(
        start: impl Fn(Rng) -> G + Send + Sync + 'static,
        convert: impl Fn(G::Puzzle) -> Puzzle + Clone + Send + Sync + 'static,
    ) -> Self {
        Self(Box::new(move |rng| Box::new(Converted(start(rng), convert.clone()))))
    }

    /// A recipe that is proved to have no puzzle, and needs no search.
    pub fn infeasible(proof: Infeasibility) -> Self {
        Self::new(move |_| Infeasible(proof.clone()))
    }

    pub(super) fn start(&self, seed: u64, index: usize) -> PuzzleGenerator {
        // The seed is mixed first. Otherwise seeds 0 and 1 would swap their first two puzzles.
        self.0(Rng::new(splitmix64(seed)).stream(index as u64))
    }
}

struct Converted<G, F>(G, F);

impl<G: Generator, F: Fn(G::Puzzle) -> Puzzle + Send + 'static> Generator for Converted<G, F> {
    type Puzzle = Puzzle;

    fn advance(&mut self, ticks: u64) -> Poll<Result<Puzzle, Infeasibility>> {
        self.0.advance(ticks).map_ok(&self.1)
    }
}

struct Infeasible(Infeasibility);

impl Generator for Infeasible {
    type Puzzle = Puzzle;

    fn advance(&mut self, _: u64) -> Poll<Result<Puzzle, Infeasibility>> {
        Poll::Ready(Err(self.0.clone()))
    }
}
