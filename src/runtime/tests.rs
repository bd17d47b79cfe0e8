//! Drives runs without a pool, with tiny slices that finish in seeded random orders.

use std::num::NonZeroUsize;
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value, json};
use tokio_stream::StreamExt;
use tonic::Code;

use super::*;
use crate::problems::n_queens::Placement;
use crate::schema::{Solution, StopReason, Summary};
use crate::search::{Assignment, Level, Problem, SLICE_TICKS, Span};
use crate::testing::{plan, samples};

/// Runs up to `workers` work items at a time, and stops after about `items` of them.
fn drive(
    plan: Plan,
    workers: usize,
    mut items: usize,
    random: &mut Rng,
) -> (Vec<Solution>, Summary) {
    let mut run = Run::new(plan, Instant::now(), workers);
    let (mut solutions, mut in_progress) = (Vec::new(), Vec::new());
    while !run.is_over() {
        run.slice_ticks = if workers == 1 { SLICE_TICKS } else { random.u64(1..3_000) };
        if run.can_run() && (in_progress.is_empty() || random.bool()) {
            in_progress.push(run.check_out(|| true).unwrap().work());
        } else {
            run.check_in(in_progress.swap_remove(random.usize(..in_progress.len())), |event, _| {
                if let Event::Solutions(batch) = event {
                    solutions.extend(batch.solutions);
                }
            });
            items = items.saturating_sub(1);
        }
        if items == 0 {
            run.stop(StopReason::Cancelled);
        }
    }
    (solutions, run.summary())
}

fn runtime() -> Runtime {
    let memory = MemoryBudget::new(usize::MAX);
    Runtime::new(NonZeroUsize::MIN, memory.clone(), Arc::new(Metrics::new(memory))).unwrap()
}

fn no_memory(runtime: &Runtime) -> SearchMemory {
    SearchMemory::reserve(&runtime.memory, MemoryEstimate::default()).unwrap()
}

fn cases() -> impl Iterator<Item = (Value, &'static str)> {
    samples().flat_map(|problem| {
        ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"].map(|strategy| (problem.clone(), strategy))
    })
}

#[test]
fn any_slicing_splitting_and_resuming_gives_the_same_solutions() {
    let mut random = Rng::with_seed(1);
    for (problem, strategy) in cases() {
        for round in 0..12 {
            let shard = json!({"index": round % 3 / 2, "count": round % 3 + 1});
            let goal = if round % 2 == 0 { "GOAL_ALL" } else { "GOAL_COUNT" };
            let mut options = json!({"goal": goal, "strategy": strategy, "shard": shard});
            let (expected, whole) =
                drive(plan(&problem, &options).unwrap(), 1, usize::MAX, &mut random);

            let (mut joined, mut fractions) = (Vec::new(), Vec::new());
            let last = loop {
                let plan = plan(&problem, &options).unwrap();
                fractions.push(plan.progress_at_start().fraction_done.unwrap());
                let (solutions, summary) =
                    drive(plan, random.usize(2..6), random.usize(1..80), &mut random);
                joined.extend(solutions);
                if summary.resume_token.is_empty() {
                    break summary;
                }
                options["resume_token"] = summary.resume_token.into();
            };
            assert_eq!(
                (last.stop_reason(), last.solution_count),
                (StopReason::Exhausted, whole.solution_count),
                "{problem} {options}"
            );
            assert_eq!(joined, expected, "{problem}");
            assert!(fractions.is_sorted_by(|one, later| *one <= later + 1e-12), "{fractions:?}");
        }
    }
}

#[test]
fn a_parallel_list_stops_at_its_limits_exactly_where_a_sequential_one_does() {
    let mut random = Rng::with_seed(2);
    for problem in samples() {
        for _ in 0..60 {
            let options = json!({
                "goal": "GOAL_ALL",
                "strategy": "STRATEGY_TEXTBOOK",
                "max_solutions": random.i64(0..60),
                "node_limit": random.i64(0..2_000),
            });
            let solution_bytes = Some(random.u64(..3_000));
            let [alone, shared] = [1, 4].map(|workers| {
                let mut plan = plan(&problem, &options).unwrap();
                plan.limits.solution_bytes = solution_bytes;
                let (solutions, summary) = drive(plan, workers, usize::MAX, &mut random);
                (solutions, Summary { elapsed: None, ..summary })
            });
            assert_eq!(shared, alone, "{problem} {options} {solution_bytes:?}");
        }
    }
}

/// Each token has the right checksum and fingerprint, so only the checks of its spans can refuse
/// it.
#[tokio::test]
async fn a_forged_token_is_refused_or_runs_without_a_panic() {
    let runtime = runtime();
    let (mut random, mut refused, mut ran) = (Rng::with_seed(3), 0, 0);
    for (problem, strategy) in cases() {
        for round in 0..60 {
            let goal = if round % 2 == 0 { "GOAL_ALL" } else { "GOAL_COUNT" };
            let mut options =
                json!({"goal": goal, "strategy": strategy, "shard": {"count": round % 3 + 1}});
            let fingerprint = plan(&problem, &options).unwrap().fingerprint.unwrap();
            let (_, summary) =
                drive(plan(&problem, &options).unwrap(), 3, random.usize(1..20), &mut random);
            let Ok(mut resume_point) = ResumeToken::decode(&summary.resume_token)
                .and_then(|token| token.resume_point(&fingerprint))
            else {
                continue;
            };
            tamper(&mut resume_point, &mut random);
            options["resume_token"] = resume_point.to_token(&fingerprint, None).into();

            let problem = problem.clone();
            match runtime.prepare(no_memory(&runtime), move || plan(&problem, &options)).await {
                Ok(plan) => {
                    drive(plan, 3, usize::MAX, &mut random);
                    ran += 1;
                }
                Err(status) => {
                    assert_eq!(status.code(), Code::InvalidArgument);
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > 100 && ran > 50, "{refused} {ran}");
}

fn tamper(resume_point: &mut ResumePoint, random: &mut Rng) {
    let span = random.usize(..resume_point.spans.len());
    let levels = &mut resume_point.spans[span].levels;
    let (depth, number) =
        (random.usize(..levels.len()), [0, 1, 2, 3, 5, u32::MAX][random.usize(..6)]);
    match random.u8(..9) {
        0 => levels[depth].next = number,
        1 => levels[depth].end = number,
        2 => levels[depth] = Level { end: number, width: number, ..levels[depth] },
        3 => levels.push(Level { next: 0, end: number, width: number }),
        4 => levels.truncate(depth),
        5 => resume_point.spans.push(resume_point.spans[span].clone()),
        6 => resume_point.spans.push(Span::default()),
        7 => resume_point.solution_count = i64::MAX as u64 - 1 + u64::from(number),
        _ => resume_point.spans.clear(),
    }
}

#[derive(Clone)]
struct Panicking;

impl Problem for Panicking {
    type ChoicePoint = ();
    type Solution = Placement;

    fn choice_point(&mut self) -> ((), u32) {
        ((), 1)
    }
    fn choose(&mut self, (): &(), _: u32) {
        panic!("a bug, on purpose")
    }
    fn unchoose(&mut self) {}
    fn assignments(&self, _: usize, _: impl FnMut(Assignment<'_>)) {}
    fn is_solved(&self) -> bool {
        false
    }
    fn solution(&self) -> Placement {
        unreachable!()
    }
}

#[tokio::test]
async fn a_panic_ends_its_own_solve_and_no_other() {
    let runtime = runtime();
    let valid = || plan(&json!({"n_queens": {"n": 12}}), &json!({"goal": "GOAL_COUNT"})).unwrap();
    let last = async |events: Events| events.collect::<Vec<_>>().await.pop().unwrap();

    let beside = runtime.start(valid(), Instant::now(), None);
    let panicking =
        runtime.start(Plan { tree: Some(Arc::new(Panicking)), ..valid() }, Instant::now(), None);
    assert_eq!(last(panicking).await.unwrap_err().code(), Code::Internal);
    let in_set_up = runtime.prepare(no_memory(&runtime), || panic!("another, on purpose")).await;
    assert_eq!(in_set_up.err().unwrap().code(), Code::Internal);

    for events in [beside, runtime.start(valid(), Instant::now(), None)] {
        assert!(
            matches!(last(events).await, Ok(Event::Summary(summary)) if summary.stop_reason() == StopReason::Exhausted)
        );
    }
}

#[tokio::test]
async fn a_slow_build_does_not_hold_the_only_worker() {
    let (runtime, (sender, receiver)) = (runtime(), std::sync::mpsc::channel());
    let queens = || plan(&json!({"n_queens": {"n": 8}}), &json!({}));
    let large = MemoryEstimate { problem: 100 << 20, ..MemoryEstimate::default() };
    // The slow build starts first, and can finish only after the other one has run.
    let slow = runtime.prepare(SearchMemory::reserve(&runtime.memory, large).unwrap(), move || {
        receiver.recv().unwrap();
        queens()
    });
    let quick = runtime.prepare(no_memory(&runtime), move || {
        sender.send(()).unwrap();
        queens()
    });
    let (slow, quick) = tokio::join!(biased; slow, quick);
    assert!(slow.is_ok() && quick.is_ok());
}

#[test]
fn a_search_splits_only_into_free_memory_and_gives_the_same_solutions() {
    let (problem, options) = (json!({"n_queens": {"n": 9}}), json!({"goal": "GOAL_ALL"}));
    let estimate = MemoryEstimate { problem: 0, task: 10, output: 0 };
    for (limit, expected_peak) in [(10, 10), (25, 20)] {
        let budget = MemoryBudget::new(limit);
        let plan = || {
            let memory = Some(SearchMemory::reserve(&budget, estimate).unwrap());
            Plan { memory, ..plan(&problem, &options).unwrap() }
        };
        let mut run = Run::new(plan(), Instant::now(), 4);
        run.slice_ticks = 1_000;
        let first = run.check_out(|| true).unwrap();
        run.check_in(first.work(), |_, _| {});
        let running = std::iter::from_fn(|| run.check_out(|| true)).count();
        let reserved = budget.reserved(crate::memory::MemoryUse::Search);
        assert_eq!((running, reserved), (expected_peak / 10, expected_peak));
        drop(run);

        let [alone, parallel] =
            [1, 4].map(|workers| drive(plan(), workers, usize::MAX, &mut Rng::with_seed(4)).0);
        assert_eq!((parallel.len(), &parallel), (352, &alone));
    }
}
