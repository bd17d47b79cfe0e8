//! Benchmarks of the searches that need clause learning.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::heavy_tailed::*;
use crate::harness::schema::StopReason;
use crate::measure::*;

/// Removes each given whose removal leaves the solution unique.
async fn minimal_sudoku(daemon: &Daemon, seed: u64) -> Value {
    let problem = |cells: &[u8]| json!({"sudoku": {"grid": [str::from_utf8(cells).unwrap()]}});
    let (mut cells, mut order) = (full_sudoku(daemon, 16, seed).await, Vec::from_iter(0..256));
    Rng::with_seed(seed).shuffle(&mut order);
    for cell in order {
        let given = std::mem::replace(&mut cells[cell], b'.');
        let options = json!({"goal": "GOAL_ALL", "max_solutions": 2});
        if daemon.solve(&problem(&cells), options).await.solutions.len() > 1 {
            cells[cell] = given;
        }
    }
    problem(&cells)
}

pub async fn run() {
    let daemon = Daemon::start(&["--threads", "1"]).await;
    let (mut large, mut minimal) = (Vec::new(), Vec::new());
    for seed in 1..=10 {
        large.push(large_sudoku(&daemon, seed).await);
        minimal.push(minimal_sudoku(&daemon, seed).await);
    }
    let regions = |side| Vec::from_iter((1..=10).map(|seed| planted_regions(side, seed)));
    let one = json!({"time_limit": "60s"});
    let two = json!({"goal": "GOAL_ALL", "max_solutions": 2, "time_limit": "60s"});
    for (what, problems, options) in [
        ("uniqueness of 25x25 Sudoku", large, &two),
        ("uniqueness of minimal 16x16 Sudoku", minimal, &two),
        ("a 16x16 Sudoku with no solution", vec![pigeonhole_sudoku()], &two),
        ("region queens of 30", regions(30), &one),
        ("region queens of 64", regions(64), &one),
        ("uniqueness of region queens of 64", regions(64), &two),
        ("100 queens as an exact cover", vec![queens_as_cover(100)], &one),
        ("no tiling of a mutilated 30x30 board", vec![mutilated_board(30)], &one),
    ] {
        let mut times = Vec::new();
        for problem in &problems {
            let (seconds, stream) =
                daemon.processor_seconds(daemon.solve(problem, options.clone())).await;
            assert_ne!(stream.summary.stop_reason(), StopReason::TimeLimit, "{what}");
            times.push(1e3 * seconds);
        }
        times.sort_by(f64::total_cmp);
        report(
            what,
            times[times.len() / 2],
            &format!("ms, at worst {:.1}", times[times.len() - 1]),
        );
    }
}
