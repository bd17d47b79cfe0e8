//! A search for a fill within a limit on its ticks, for work that needs many such searches.
//!
//! It can be paused, and its outcome does not depend on where.

use std::task::Poll;

use super::{Fill, NeighbourhoodSearch};
use crate::search::{Budget, Engine, Objective, Observer, Pause, Problem, Shard, Span, Step};
use crate::words::Letter;

pub struct FillAttempt {
    engine: Engine<NeighbourhoodSearch>,
    tick_limit: u64,
    /// The ticks to spend on better fills after the first.
    improvement_ticks: u64,
    best: BestFill,
}

pub enum AttemptOutcome {
    /// The best fill, and the letter of each square.
    Filled(Fill, Vec<Option<Letter>>),
    /// The search has proved that it has no fill.
    Exhausted,
    OutOfTicks,
}

struct BestFill(Option<AttemptOutcome>);

impl FillAttempt {
    pub fn new(search: NeighbourhoodSearch, tick_limit: u64, improvement_ticks: u64) -> Self {
        let engine = Engine::new(search, Objective::Maximize, Span::default(), Shard::WHOLE);
        Self { engine, tick_limit, improvement_ticks, best: BestFill(None) }
    }

    /// The ticks used so far.
    pub fn ticks(&self) -> u64 {
        self.engine.ticks()
    }

    /// Searches for about `ticks` at most, and subtracts those that it uses.
    pub fn advance(&mut self, ticks: &mut u64) -> Poll<AttemptOutcome> {
        let (before, had_fill) = (self.engine.ticks(), self.best.0.is_some());
        let budget =
            Budget { ticks: (self.tick_limit - before).min(*ticks), nodes: u64::MAX, solutions: 1 };
        let pause = self.engine.run(budget, &mut self.best).pause;
        let used = self.engine.ticks();
        *ticks = ticks.saturating_sub(used - before);
        if !had_fill && self.best.0.is_some() {
            self.tick_limit = used + self.improvement_ticks;
        }
        let without_fill = match pause {
            Pause::Exhausted => AttemptOutcome::Exhausted,
            _ if used >= self.tick_limit => AttemptOutcome::OutOfTicks,
            _ => return Poll::Pending,
        };
        Poll::Ready(self.best.0.take().unwrap_or(without_fill))
    }
}

impl Observer<NeighbourhoodSearch> for BestFill {
    const TRACES: bool = false;

    fn step(&mut self, _: Step<'_>) {}

    fn lists_solutions(&self) -> bool {
        true
    }

    fn allows_kernels(&self) -> bool {
        false
    }

    fn solution(&mut self, search: &NeighbourhoodSearch) -> bool {
        self.0 = Some(AttemptOutcome::Filled(search.solution(), search.letters().to_vec()));
        true
    }

    fn is_full(&self) -> bool {
        false
    }
}
