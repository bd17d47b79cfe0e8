//! Answers each question with a problem's own search for one solution, which it builds anew.

use super::{Assumption, Options, SupportSearch};
use crate::search::{Budget, Engine, LastSolution, Objective, OracleRun, Pause, Problem, Rng};
use crate::search::{Shard, Span};

/// A puzzle whose variables can be given values in advance.
pub trait Restrictable: Send + 'static {
    type Search: Problem;

    /// At most [`MAX_VALUES`](super::MAX_VALUES) in all.
    fn domains(&self) -> Vec<Vec<i64>>;

    /// `None` if the assumptions evidently break the rules.
    fn search(&self, assumptions: &[Assumption], seed: u64) -> Option<Self::Search>;

    /// What [`search`](Self::search) costs.
    fn build_ticks(&self) -> u64;

    fn values(solution: <Self::Search as Problem>::Solution) -> Vec<i64>;
}

pub struct EngineSearch<P: Restrictable> {
    puzzle: P,
    fixed: Vec<Assumption>,
    /// `None` if the question has no solution.
    engine: Option<Engine<P::Search>>,
    unreported_ticks: u64,
    solution: Vec<i64>,
}

impl<P: Restrictable> EngineSearch<P> {
    pub fn new(puzzle: P) -> Self {
        Self { puzzle, fixed: Vec::new(), engine: None, unreported_ticks: 0, solution: Vec::new() }
    }
}

impl<P: Restrictable> SupportSearch for EngineSearch<P> {
    fn domains(&self) -> Result<Vec<Vec<i64>>, u64> {
        Ok(self.puzzle.domains())
    }

    fn fix(&mut self, assumption: Assumption) {
        self.fixed.push(assumption);
    }

    fn ask(&mut self, assumption: Option<Assumption>, _: &[Options], rng: Rng) {
        let assumptions: Vec<_> = self.fixed.iter().copied().chain(assumption).collect();
        let search = self.puzzle.search(&assumptions, rng.value_at(0));
        self.engine = search
            .map(|search| Engine::new(search, Objective::Satisfy, Span::default(), Shard::WHOLE));
        self.unreported_ticks = self.puzzle.build_ticks();
    }

    fn run(&mut self, ticks: u64) -> OracleRun {
        let build_ticks = std::mem::take(&mut self.unreported_ticks);
        let Some(engine) = &mut self.engine else {
            return OracleRun { has_solution: Some(false), ticks: build_ticks };
        };
        let (start, mut last) = (engine.ticks(), LastSolution::new(P::Search::solution));
        let pause = engine.run(Budget { ticks, nodes: u64::MAX, solutions: 1 }, &mut last).pause;
        let has_solution = match last.found {
            Some(solution) => {
                self.solution = P::values(solution);
                Some(true)
            }
            None => (pause == Pause::Exhausted).then_some(false),
        };
        OracleRun { has_solution, ticks: build_ticks + engine.ticks() - start }
    }

    fn solution(&self) -> Vec<i64> {
        self.solution.clone()
    }
}
