//! Runs a whole search on the calling thread, within a budget or within a coroutine.
//!
//! This is for code that solves many small problems, such as a puzzle generator. It needs no
//! runtime, and reads no clock, so the same problem and budget always give the same result.

#![cfg_attr(not(test), expect(dead_code, reason = "only tests run a search without a pause"))]

use super::coroutine::Meter;
use super::{Budget, Engine, Objective, Observer, Pause, Problem, SLICE_TICKS};
use super::{Shard, Span, Step, Totals};

impl Budget {
    pub const UNLIMITED: Self = Self { ticks: u64::MAX, nodes: u64::MAX, solutions: u64::MAX };
}

/// The result of a blocking search.
#[derive(Clone, Debug)]
pub struct Finished<S> {
    /// In the order found. Empty for a count.
    pub solutions: Vec<S>,
    pub totals: Totals,
    /// Only [`Pause::Exhausted`] proves that there are no more solutions. [`Pause::Yielded`] means
    /// that the ticks ran out.
    pub pause: Pause,
    pub restarts: u64,
}

/// Lists solutions. Under [`Objective::Maximize`], each scores more than the one before.
pub fn solve<P: Problem>(
    problem: P,
    objective: Objective,
    budget: Budget,
) -> Finished<P::Solution> {
    run(problem, objective, budget, true)
}

/// Counts solutions, with the problem's kernels. The count never exceeds `budget.solutions`.
pub fn count<P: Problem>(
    problem: P,
    objective: Objective,
    budget: Budget,
) -> Finished<P::Solution> {
    run(problem, objective, budget, false)
}

/// Lists the first `limit` solutions from within a coroutine. Fewer prove that there are no more.
pub async fn first_solutions<P: Problem>(
    problem: P,
    limit: u64,
    meter: &Meter,
) -> Vec<P::Solution> {
    let mut engine = Engine::new(problem, Objective::Satisfy, Span::default(), Shard::WHOLE);
    let mut collector = Collector::new(true);
    loop {
        let (before, solutions) = (engine.ticks(), limit - collector.solutions.len() as u64);
        let budget = Budget { ticks: SLICE_TICKS / 4, nodes: u64::MAX, solutions };
        let pause = engine.run(budget, &mut collector).pause;
        meter.spend(engine.ticks() - before).await;
        if pause != Pause::Yielded {
            return collector.solutions;
        }
    }
}

fn run<P: Problem>(
    problem: P,
    objective: Objective,
    budget: Budget,
    lists_solutions: bool,
) -> Finished<P::Solution> {
    let mut engine = Engine::new(problem, objective, Span::default(), Shard::WHOLE);
    let mut collector = Collector::new(lists_solutions);
    let (mut totals, mut pause) = (Totals::default(), Pause::Yielded);
    // A kernel's budget derives from the slice's, so one long slice would let it overrun.
    while pause == Pause::Yielded && engine.ticks() < budget.ticks {
        let rest = Budget {
            ticks: SLICE_TICKS.min(budget.ticks - engine.ticks()),
            nodes: budget.nodes.saturating_sub(totals.nodes),
            solutions: budget.solutions - totals.solutions,
        };
        let slice = engine.run(rest, &mut collector);
        totals += slice.totals;
        pause = slice.pause;
    }
    totals.solutions = totals.solutions.min(budget.solutions);
    Finished { solutions: collector.solutions, totals, pause, restarts: collector.restarts }
}

pub(super) struct Collector<S> {
    lists_solutions: bool,
    solutions: Vec<S>,
    restarts: u64,
}

impl<S> Collector<S> {
    pub fn new(lists_solutions: bool) -> Self {
        Self { lists_solutions, solutions: Vec::new(), restarts: 0 }
    }
}

impl<P: Problem> Observer<P> for Collector<P::Solution> {
    const TRACES: bool = false;

    fn step(&mut self, _: Step<'_>) {}

    fn lists_solutions(&self) -> bool {
        self.lists_solutions
    }

    fn allows_kernels(&self) -> bool {
        !self.lists_solutions
    }

    fn solution(&mut self, problem: &P) -> bool {
        self.solutions.push(problem.solution());
        true
    }

    fn restart(&mut self) {
        self.restarts += 1;
    }

    fn is_full(&self) -> bool {
        false
    }
}
