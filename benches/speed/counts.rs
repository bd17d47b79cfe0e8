//! Benchmarks of counts whose subproblems repeat: routes through mazes, and tilings.

use serde_json::{Value, json};

use crate::harness::{dominoes, open_maze};
use crate::measure::*;

fn maze_with_pillars() -> Value {
    let grid = Vec::from_iter((0..11).map(|row| ["...........", "..#.#..#.#."][row % 2]));
    json!({"maze": {"grid": grid, "start": {}, "goal": {"row": 10, "column": 10}}})
}

pub async fn run() {
    let daemon = Daemon::start(&[]).await;
    for (name, problem, expected) in [
        ("routes across an open 9x9", open_maze(9, 9), 3_266_598_486_981_642),
        ("routes across an open 22x4", open_maze(22, 4), 3_623_639_655_071_710),
        ("routes across 11x11 with 20 pillars", maze_with_pillars(), 8_043_500_579),
        ("domino tilings of 12x12, shuffled", dominoes(12, 12), 53_060_477_521_960_000),
    ] {
        for (shards, runs) in [(1, 10), (3, 1)] {
            let count = async || {
                let mut sum = 0;
                for index in 0..shards {
                    let shard = json!({"index": index, "count": shards});
                    sum += daemon.count(&problem, json!({"threads": 1, "shard": shard})).await;
                }
                assert_eq!(sum, expected);
            };
            let seconds = best_of(runs, async || daemon.processor_seconds(count()).await.0).await;
            report(
                if shards == 1 { name } else { "the same in three shards" },
                1e3 * seconds,
                "ms",
            );
        }
    }
    for (name, problem) in
        [("routes across an open 20x20", open_maze(20, 20)), ("tilings of 16x16", dominoes(16, 16))]
    {
        let options = json!({"goal": "GOAL_COUNT", "threads": 1});
        let (seconds, stream) = daemon.processor_seconds(daemon.solve(&problem, options)).await;
        assert_eq!(stream.summary.solution_count, i64::MAX);
        report(&format!("finding that int64 cannot hold the {name}"), 1e3 * seconds, "ms");
    }
}
