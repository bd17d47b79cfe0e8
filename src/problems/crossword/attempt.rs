//! A search for a fill within a limit on its ticks, for work that needs many such searches.
//!
//! It can be paused, and its outcome does not depend on where.

use std::task::Poll;

use super::{Fill, NeighbourhoodSearch};
use crate::search::{Budget, Engine, LastSolution, Objective, Pause, Problem, Shard, Span};
use crate::words::Letter;

pub struct FillAttempt {
    engine: Engine<NeighbourhoodSearch>,
    tick_limit: u64,
    /// The ticks to spend on better fills after the first.
    improvement_ticks: u64,
    best: LastSolution<NeighbourhoodSearch, AttemptOutcome>,
}

pub enum AttemptOutcome {
    /// The best fill, and the letter of each square.
    Filled(Fill, Vec<Option<Letter>>),
    /// The search has proved that it has no fill.
    Exhausted,
    OutOfTicks,
}

impl FillAttempt {
    pub fn new(search: NeighbourhoodSearch, tick_limit: u64, improvement_ticks: u64) -> Self {
        let engine = Engine::new(search, Objective::Maximize, Span::default(), Shard::WHOLE);
        let best = LastSolution::new(|search: &NeighbourhoodSearch| {
            AttemptOutcome::Filled(search.solution(), search.letters().to_vec())
        });
        Self { engine, tick_limit, improvement_ticks, best }
    }

    /// The ticks used so far.
    pub fn ticks(&self) -> u64 {
        self.engine.ticks()
    }

    /// Searches for about `ticks` at most, and subtracts those that it uses.
    pub fn advance(&mut self, ticks: &mut u64) -> Poll<AttemptOutcome> {
        let (before, had_fill) = (self.engine.ticks(), self.best.found.is_some());
        let budget =
            Budget { ticks: (self.tick_limit - before).min(*ticks), nodes: u64::MAX, solutions: 1 };
        let pause = self.engine.run(budget, &mut self.best).pause;
        let used = self.engine.ticks();
        *ticks = ticks.saturating_sub(used - before);
        if !had_fill && self.best.found.is_some() {
            self.tick_limit = used + self.improvement_ticks;
        }
        let without_fill = match pause {
            Pause::Exhausted => AttemptOutcome::Exhausted,
            _ if used >= self.tick_limit => AttemptOutcome::OutOfTicks,
            _ => return Poll::Pending,
        };
        Poll::Ready(self.best.found.take().unwrap_or(without_fill))
    }
}
