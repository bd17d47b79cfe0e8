//! Benchmarks of hints, and of the Sudoku and region-queens generators.
//!
//! `RATED_SUDOKUS` may name a file with a 9x9 puzzle, a tab and Sudoku Explainer's rating on each
//! line. If `qqwing` is installed, it is timed too.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::schema::*;
use crate::harness::{message, with};
use crate::measure::*;

pub async fn run() {
    let daemon = Daemon::start(&["--threads", "1"]).await;
    classic(&daemon).await;
    for (what, recipe, count) in [
        ("a Sudoku that needs a fish", json!({"sudoku": {"technique": "TECHNIQUE_FISH"}}), 20),
        ("an anti-knight Sudoku", json!({"sudoku": {"rules": {"anti_knight": true}}}), 50),
        ("a killer", json!({"sudoku": {"killer": true}}), 20),
        ("a 16x16 Sudoku", json!({"sudoku": {"side": 16}}), 10),
        ("a 25x25 Sudoku", json!({"sudoku": {"side": 25}}), 3),
        ("region queens of 11x11", json!({"region_queens": {"n": 11}}), 50),
        ("region queens of 20x20", json!({"region_queens": {"n": 20}}), 5),
    ] {
        let (seconds, _) = daemon.processor_seconds(generate(&daemon, recipe, count)).await;
        report(&format!("generating {what}"), 1e3 * seconds / count as f64, "ms");
    }
    hints(&daemon).await;
    if let Some(file) = outside_file("RATED_SUDOKUS") {
        agreement(&daemon, &file).await;
    }
}

async fn generate(daemon: &Daemon, recipe: Value, count: usize) -> Vec<Puzzle> {
    let (puzzles, _) =
        daemon.generate(with(&recipe, json!({"count": count, "time_limit": "600s"}))).await;
    assert_eq!(puzzles.len(), count);
    puzzles
}

async fn explain(daemon: &Daemon, request: ExplainRequest) -> ExplainResponse {
    daemon.puzzles().explain(request).await.unwrap().into_inner()
}

/// qqwing's "intermediate" needs pairs or locked candidates, and its "expert" a guess.
async fn classic(daemon: &Daemon) {
    for (ours, theirs) in [
        ("EASY", None),
        ("MEDIUM", None),
        ("HARD", Some("intermediate")),
        ("EXPERT", Some("expert")),
    ] {
        let recipe = json!({"sudoku": {"difficulty": format!("DIFFICULTY_{ours}")}});
        let (seconds, _) = daemon.processor_seconds(generate(daemon, recipe, 2_000)).await;
        report(
            &format!("generating a Sudoku, {}", ours.to_lowercase()),
            1e3 * seconds / 2_000.0,
            "ms",
        );
        let Some(level) = theirs else { continue };
        let qqwing = async {
            Command::new("qqwing").args(["--generate", "200", "--difficulty", level]).output()
        };
        if let (seconds, Ok(_)) = wall_seconds(qqwing).await {
            report(&format!("the same with qqwing, {level}"), 1e3 * seconds / 200.0, "ms");
        }
    }
}

/// Asks for a hint at every position of some hard puzzles.
async fn hints(daemon: &Daemon) {
    let mut times = Vec::new();
    for Puzzle { problem, .. } in
        generate(daemon, json!({"sudoku": {"difficulty": "DIFFICULTY_HARD"}}), 100).await
    {
        let mut request = ExplainRequest { problem, ..Default::default() };
        let deductions = explain(daemon, request.clone()).await.deductions;
        request.max_deductions = 1;
        for placement in deductions.into_iter().flat_map(|deduction| deduction.placements) {
            times.push(wall_seconds(explain(daemon, request.clone())).await.0);
            request.entries.push(placement);
        }
    }
    times.sort_by(f64::total_cmp);
    report("a hint for a hard Sudoku, median", 1e3 * times[times.len() / 2], "ms");
    report("a hint for a hard Sudoku, p99", 1e3 * times[times.len() * 99 / 100], "ms");
}

async fn agreement(daemon: &Daemon, file: &str) {
    let level = |rating: f64| [1.5, 2.5, 5.0].iter().filter(|&&bound| rating >= bound).count();
    let (mut same_level, mut close) = (Vec::new(), Vec::new());
    for (line, theirs) in file.lines().filter_map(|line| line.split_once('\t')) {
        let ours =
            explain(daemon, message(json!({"problem": {"sudoku": {"grid": [line]}}}))).await.rating;
        let theirs: f64 = theirs.parse().unwrap();
        same_level.push(level(ours) == level(theirs));
        close.extend((theirs < 5.0).then_some((ours - theirs).abs() < 0.25));
    }
    let percent =
        |all: Vec<bool>| 100.0 * all.iter().filter(|&&is| is).count() as f64 / all.len() as f64;
    report("puzzles in Sudoku Explainer's level", percent(same_level), "%");
    report("puzzles within 0.2 of its rating, of those under 5.0", percent(close), "%");
}
