//! Benchmarks of Sudoku, exact cover and mazes.
//!
//! `SUDOKUS` may name a file of 9x9 puzzles to use, one per line.

mod baselines;
mod covers;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::message;
use crate::harness::schema::solution::Kind;
use crate::harness::schema::{BatchSolveRequest, StopReason};
use crate::measure::*;

fn sudoku(line: &str) -> Value {
    json!({"sudoku": {"grid": [line]}})
}

async fn filled_grid(daemon: &Daemon, seed: u64) -> Vec<u8> {
    let stream = daemon.solve(&sudoku(&".".repeat(81)), json!({"seed": seed})).await;
    let Kind::Sudoku(filled) = stream.kinds().remove(0) else { unreachable!() };
    filled.grid.concat().into_bytes()
}

/// Removes givens in a random order while the solution stays unique, until `fewest` are left.
fn thinned(mut cells: Vec<u8>, fewest: usize, random: &mut Rng) -> String {
    let (mut order, mut givens) = (Vec::from_iter(0..81), 81);
    random.shuffle(&mut order);
    for cell in order {
        let given = std::mem::replace(&mut cells[cell], b'.');
        if givens > fewest && baselines::count_sudoku(&cells).0 == 1 {
            givens -= 1;
        } else {
            cells[cell] = given;
        }
    }
    String::from_utf8(cells).unwrap()
}

/// The hardest tenth of 2,000 random minimal puzzles, in which every given is needed for
/// uniqueness.
async fn hard_sudokus(daemon: &Daemon) -> Vec<String> {
    let (mut random, mut puzzles) = (Rng::with_seed(1), Vec::new());
    for seed in 0..2_000 {
        let puzzle = thinned(filled_grid(daemon, seed).await, 0, &mut random);
        puzzles.push((baselines::count_sudoku(puzzle.as_bytes()).1, puzzle));
    }
    puzzles.sort();
    puzzles.split_off(1_800).into_iter().map(|(_, puzzle)| puzzle).collect()
}

async fn uniqueness() {
    let puzzles = match outside_file("SUDOKUS") {
        Some(file) => file.lines().take(10_000).map(String::from).collect(),
        None => hard_sudokus(&Daemon::start(&[]).await).await,
    };
    let count_all = async {
        puzzles.iter().map(|puzzle| baselines::count_sudoku(puzzle.as_bytes()).0).sum::<i64>()
    };
    let (baseline, expected) = wall_seconds(count_all).await;
    report(
        "proving Sudoku unique, the first-fail baseline in process",
        1e6 * baseline / puzzles.len() as f64,
        "µs each",
    );

    let problems: Vec<_> = puzzles.iter().map(|puzzle| sudoku(puzzle)).collect();
    let request: BatchSolveRequest = message(
        json!({"problems": problems, "options": {"goal": "GOAL_COUNT", "max_solutions": 2}}),
    );
    for simd in simd_choices() {
        let daemon = Daemon::start(&["--simd", simd]).await;
        let seconds = best_of(10, async || {
            let (seconds, reply) =
                daemon.processor_seconds(daemon.solver().batch_solve(request.clone())).await;
            let summaries =
                reply.unwrap().into_inner().answers.into_iter().flat_map(|answer| answer.summary);
            assert_eq!(summaries.map(|summary| summary.solution_count).sum::<i64>(), expected);
            seconds
        })
        .await;
        let unit = format!("µs each, {:.0} times the baseline", baseline / seconds);
        report(
            &format!("the same in a batch, --simd {simd}"),
            1e6 * seconds / puzzles.len() as f64,
            &unit,
        );
    }
}

/// A batch of 10,000 puzzles of 36 givens, which are mostly solved by propagation.
async fn easy_batch() {
    let (daemon, mut random, mut problems) =
        (Daemon::start(&[]).await, Rng::with_seed(1), Vec::new());
    for seed in 0..100 {
        let filled = filled_grid(&daemon, seed).await;
        for _ in 0..100 {
            problems.push(sudoku(&thinned(filled.clone(), 36, &mut random)));
        }
    }
    let request: BatchSolveRequest = message(json!({"problems": problems}));
    for simd in simd_choices() {
        let daemon = Daemon::start(&["--simd", simd]).await;
        let seconds = best_of(10, async || {
            let (seconds, reply) =
                daemon.processor_seconds(daemon.solver().batch_solve(request.clone())).await;
            assert!(
                reply
                    .unwrap()
                    .into_inner()
                    .answers
                    .iter()
                    .all(|answer| answer.solutions.len() == 1)
            );
            seconds
        });
        let each = 1e6 * seconds.await / problems.len() as f64;
        report(&format!("easy Sudoku in a batch, --simd {simd}"), each, "µs each");
    }
}

pub async fn run() {
    uniqueness().await;
    easy_batch().await;
    let daemon = Daemon::start(&[]).await;
    let mut slowest = 0f64;
    for seed in 0..20 {
        let (seconds, stream) =
            wall_seconds(daemon.solve(&sudoku(&".".repeat(625)), json!({"seed": seed}))).await;
        assert_eq!(stream.solutions.len(), 1);
        slowest = slowest.max(seconds);
    }
    report("filling an empty 25x25 Sudoku, the slowest of 20 seeds", slowest, "s");

    for (name, cover) in [
        ("pentominoes 6x10", covers::pentominoes()),
        ("Langford 12", covers::langford(12)),
        ("13 queens", covers::queens(13)),
    ] {
        let (baseline, expected) =
            wall_seconds(async { baselines::DancingLinks::new(&cover).count() }).await;
        let (seconds, count) = daemon
            .processor_seconds(daemon.count(&cover.to_problem(), json!({"threads": 1})))
            .await;
        assert_eq!(count, expected);
        report(
            &format!("{name} as exact cover"),
            seconds,
            &format!("s, {:.1} times dancing links ({baseline:.2} s)", baseline / seconds),
        );
    }

    for (name, wall) in [("open", "."), ("sealed", "#")] {
        let mut grid = vec![".".repeat(1_000); 1_000];
        (grid[0], grid[998], grid[999]) =
            ("S".to_owned() + &".".repeat(999), wall.repeat(1_000), ".".repeat(999) + "G");
        for strategy in ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"] {
            let (seconds, stream) = wall_seconds(
                daemon.solve(&json!({"maze": {"grid": grid}}), json!({"strategy": strategy})),
            )
            .await;
            assert_eq!(stream.summary.stop_reason() == StopReason::Exhausted, name == "sealed");
            report(&format!("a maze of a million cells, {name}, {strategy}"), seconds, "s");
        }
    }
}
