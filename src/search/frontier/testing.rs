//! Runs frontier counts for tests.

use std::ops::Range;

use fastrand::Rng;

use super::workspace::Limits;
use super::{FrontierModel, Workspace};
use crate::memory::{MemoryBudget, MemoryUse};
use crate::search::coroutine::finish;
use crate::search::{Budget, Engine, Objective, Pause, Problem, Shard, Span, blocking};

/// Runs `work` with unlimited time, and with `bytes` of memory.
pub fn with_workspace<T>(bytes: usize, work: impl AsyncFnOnce(Workspace) -> T) -> T {
    let limits = Limits { own_bytes: bytes, ..Limits::new(u64::MAX, 0, None) };
    finish(async |meter| work(Workspace::new(meter.clone(), limits, Default::default())).await)
}

/// Counts the current node of `model` with `bytes` of memory.
pub fn count_node(model: &dyn FrontierModel, bytes: usize) -> Option<u64> {
    with_workspace(bytes, async |workspace| model.count(workspace).await)
}

/// For the problem of each seed, compares listings with frontier counts at the nodes of a random
/// path, and with the engine's count of a shard.
pub fn check_against_listings<P: Problem>(seeds: Range<u64>, make_problem: fn(&mut Rng) -> P) {
    // With little memory, a count may give up instead.
    let (mut finished, mut gave_up) = (0, 0);
    for seed in seeds {
        let random = &mut Rng::with_seed(seed);
        let mut problem = make_problem(random);
        let list = |problem: &P| {
            blocking::solve(problem.clone(), Objective::Satisfy, Budget::UNLIMITED).totals.solutions
        };
        let (count, bytes) = (random.u32(1..3), random.usize(..10_000));
        let shard =
            |index| count_with_interruptions(&problem, Shard { index, count }, bytes, random);
        assert_eq!((0..count).map(shard).sum::<u64>(), list(&problem), "seed {seed}");

        while let (choice_point, width @ 1..) = problem.choice_point() {
            let (model, expected) = (problem.frontier_model().unwrap(), list(&problem));
            assert_eq!(count_node(model, usize::MAX), Some(expected), "seed {seed}");
            let count = count_node(model, random.usize(..6_000));
            assert!(count.is_none_or(|count| count == expected), "seed {seed}");
            *count.map_or(&mut gave_up, |_| &mut finished) += 1;
            problem.choose(&choice_point, random.u32(..width));
        }
    }
    assert!(finished > 100 && gave_up > 100, "{finished} {gave_up}");
}

/// Counts with the engine, in slices of random lengths, and with `bytes` for tables. Between the
/// slices, the search is sometimes split, and sometimes resumed from its span by a new engine.
pub fn count_with_interruptions<P: Problem>(
    problem: &P,
    shard: Shard,
    bytes: usize,
    random: &mut Rng,
) -> u64 {
    let (memory, mut spans, mut total) = (MemoryBudget::new(bytes), vec![Span::default()], 0u64);
    let mut interruptions = 0..10;
    while let Some(span) = spans.pop() {
        let mut engine = Engine::new(problem.clone(), Objective::Satisfy, span, shard);
        engine.set_table_memory(memory.clone());
        loop {
            let budget = Budget { ticks: 1 << random.u32(..18), ..Budget::UNLIMITED };
            let slice = engine.run(budget, &mut blocking::Collector::new(false));
            total = total.saturating_add(slice.totals.solutions);
            assert!(memory.reserved(MemoryUse::Search) <= bytes / 4);
            if slice.pause != Pause::Yielded {
                break;
            }
            if random.u8(..8) == 0 && interruptions.next().is_some() {
                if random.bool() {
                    spans.push(engine.span());
                    break;
                }
                spans.extend(engine.split(None));
            }
        }
    }
    assert_eq!(memory.reserved(MemoryUse::Search), 0);
    total
}
