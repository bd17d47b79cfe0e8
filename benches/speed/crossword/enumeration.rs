//! Proving that an open grid has no fill, and the start of a list.

use serde_json::json;

use super::crossword;
use crate::harness::schema::Outcome;
use crate::measure::*;

/// The first letters and the side of open squares that the built-in dictionary cannot fill.
const UNFILLABLE: [(&str, usize); 3] = [("BACKWARD", 8), ("BACKTRACK", 9), ("STRAN", 10)];

const LISTED_FILLS: usize = 100;

pub async fn run(daemon: &Daemon, patterns: &[Vec<String>]) {
    for (start, side) in UNFILLABLE {
        prove_no_fill(daemon, start, side).await;
    }
    for (index, pattern) in patterns.iter().enumerate() {
        let options = json!({"goal": "GOAL_ALL", "max_solutions": LISTED_FILLS, "threads": 1, "time_limit": "5s"});
        let problem = crossword(pattern);
        let (seconds, list) = daemon.processor_seconds(daemon.solve(&problem, options)).await;
        let what = format!("listing the first {} fills, pattern {index}", list.solutions.len());
        report(&what, 1e3 * seconds, "ms");
    }
}

async fn prove_no_fill(daemon: &Daemon, start: &str, side: usize) {
    let mut grid = vec![".".repeat(side); side];
    grid[0] = format!("{start:.<side$}");
    let problem = json!({"crossword": {"grid": grid, "word_list": {"dictionary": "english"}}});
    // This builds the index.
    daemon.solve(&problem, json!({"node_limit": 1})).await;
    let prove = async |strategy| {
        let options =
            json!({"goal": "GOAL_COUNT", "strategy": strategy, "threads": 1, "time_limit": "30s"});
        let (seconds, count) = daemon.processor_seconds(daemon.solve(&problem, options)).await;
        if count.summary.outcome() == Outcome::Unsolvable { seconds } else { f64::NAN }
    };
    let (seconds, first_fail) = (prove("STRATEGY_AUTO").await, prove("STRATEGY_TEXTBOOK").await);
    let unit = format!("s, {:.1} times as fast as first-fail", first_fail / seconds);
    report(
        &format!("no fill of an open {side} by {side} that starts with {start}"),
        seconds,
        &unit,
    );
}
