//! Counts in the trillions, which are found by dynamic programming, and counts beyond `int64`.

use serde_json::{Value, json};

use crate::cli::run;
use crate::harness::schema::{Outcome, StopReason, Summary};
use crate::harness::*;

/// From OEIS A007764 and A004003.
fn cases() -> [(Value, i64); 2] {
    [(open_maze(8, 8), 789_360_053_252), (dominoes(12, 12), 53_060_477_521_960_000)]
}

async fn solve_in_every_way(server: &Server, problem: &Value, options: Value) -> [Summary; 3] {
    let options = with(&json!({"goal": "GOAL_COUNT"}), options);
    let batch = server.batch(std::slice::from_ref(problem), options.clone()).await.unwrap();
    server.create_job("count", problem, options.clone()).await.unwrap();
    let job = server.watch("count", 0).await.unwrap().summary;
    server.delete_job("count").await.unwrap();
    [server.solve(problem, options).await.summary, batch[0].summary.clone().unwrap(), job]
}

#[tokio::test]
async fn a_large_count_is_exact_and_stops_exactly_in_a_call_a_batch_and_a_job() {
    let server = Server::start(&[]).await;
    for (problem, total) in cases() {
        for (limit, reason) in [
            (total + 1, StopReason::Exhausted),
            (total - 1, StopReason::SolutionLimit),
            (1_000_000_000, StopReason::SolutionLimit),
        ] {
            let options = json!({"max_solutions": limit});
            for summary in solve_in_every_way(&server, &problem, options).await {
                let result = (summary.solution_count, summary.stop_reason(), &*summary.explanation);
                assert_eq!(result, (total.min(limit), reason, ""));
            }
        }
    }
}

#[tokio::test]
async fn a_large_count_shards_and_resumes_on_several_threads() {
    let server = Server::start(&["--threads", "3"]).await;
    for (problem, total) in cases() {
        let (mut sum, mut calls) = (0, 0);
        for index in 0..2 {
            let shard = json!({"index": index, "count": 2});
            let mut options = json!({"goal": "GOAL_COUNT", "shard": shard, "node_limit": 100_000});
            sum += loop {
                let summary = server.solve(&problem, options.clone()).await.summary;
                calls += 1;
                if summary.stop_reason() == StopReason::Exhausted {
                    break summary.solution_count;
                }
                options["resume_token"] = summary.resume_token.into();
            };
        }
        assert!(sum == total && calls > 4, "{sum} after {calls} calls");
    }
}

#[tokio::test]
async fn calls_that_are_too_short_for_the_whole_count_still_finish_it() {
    let (server, maze) = (Server::start(&[]).await, open_maze(8, 8));
    let mut options = json!({"goal": "GOAL_COUNT", "node_limit": 1});
    let first = server.solve(&maze, options.clone()).await;
    assert_eq!(first.outcome_and_reason(), (Outcome::Unknown, StopReason::NodeLimit));

    let mut summary = first.summary;
    while summary.stop_reason() != StopReason::Exhausted {
        options["resume_token"] = summary.resume_token.into();
        summary = server.solve(&maze, options.clone()).await.summary;
    }
    assert_eq!(summary.solution_count, 789_360_053_252);
}

#[tokio::test]
async fn a_count_beyond_int64_is_reported_as_a_lower_bound() {
    let server = Server::start(&[]).await;
    // The tilings of a 2 by n board are a Fibonacci number, which for 92 lies between 2^63 and 2^64.
    assert_eq!(server.count(&dominoes(2, 91), json!({})).await, 7_540_113_804_746_346_429);
    for problem in [dominoes(2, 92), dominoes(2, 93), open_maze(3, 100)] {
        for summary in solve_in_every_way(&server, &problem, json!({})).await {
            let result = (summary.solution_count, summary.stop_reason());
            assert_eq!(result, (i64::MAX, StopReason::SolutionLimit));
            assert!(summary.explanation.contains("too large"), "{summary:?}");
        }
    }
    let ended = run("maze - --count --start 0,0 --goal 99,2", "...\n".repeat(100));
    assert!(ended.stderr.contains("At least 9,223,372,036,854,775,807 solutions"));
}
