//! The contract that every resumable problem must meet, under both strategies.

use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Action, Outcome, StopReason};
use crate::harness::*;
use crate::oracle;

const STRATEGIES: [&str; 2] = ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"];

/// Each sample with the options that list its solutions, once for each strategy.
fn cases() -> impl Iterator<Item = (Value, Value)> {
    samples().flat_map(|problem| {
        STRATEGIES
            .map(|strategy| (problem.clone(), json!({"goal": "GOAL_ALL", "strategy": strategy})))
    })
}

/// The problems whose `STRATEGY_TEXTBOOK` is a separate search, and so can check `STRATEGY_AUTO`.
const HAVE_TEXTBOOK_SEARCH: [&str; 6] =
    ["word_search", "n_queens", "sudoku", "maze", "constraints", "flatzinc"];

/// Makes solutions comparable whatever their order. Duplicates are kept, so they fail a comparison.
fn sorted(solutions: impl IntoIterator<Item = Kind>) -> Vec<String> {
    let mut solutions: Vec<_> = solutions.into_iter().map(|kind| format!("{kind:?}")).collect();
    solutions.sort();
    solutions
}

#[tokio::test]
async fn every_sample_matches_an_independent_solver() {
    let server = Server::start(&[]).await;
    for problem in samples() {
        let list = async |strategy: &str, trace: &str| {
            let options = json!({"goal": "GOAL_ALL", "strategy": strategy, "trace": trace});
            server.solve(&problem, options).await
        };
        let expected = if HAVE_TEXTBOOK_SEARCH.iter().any(|name| problem.get(name).is_some()) {
            let textbook = list("STRATEGY_TEXTBOOK", "TRACE_STEPS").await;
            let auto = list("STRATEGY_AUTO", "TRACE_STEPS").await;
            assert!(textbook.steps != auto.steps, "both strategies are one search: {problem}");
            textbook.kinds()
        } else {
            oracle::solutions(&problem)
                .unwrap_or_else(|| panic!("no textbook search and no oracle: {problem}"))
        };
        let expected = sorted(expected);
        for strategy in STRATEGIES {
            let listed = list(strategy, "TRACE_NONE").await;
            assert_eq!(sorted(listed.kinds()), expected, "{strategy} {problem}");
        }
    }
}

#[tokio::test]
async fn goals_and_traces_agree() {
    let server = Server::start(&[]).await;
    for (problem, options) in cases() {
        let whole = server.solve(&problem, options.clone()).await;
        assert!(whole.solutions.len() > 10 && whole.solutions[0].index == 0, "{problem}");
        assert_eq!(whole.outcome_and_reason(), (Outcome::Solved, StopReason::Exhausted));
        assert_eq!(whole.summary.resume_token, "");

        let first = server.solve(&problem, with(&options, json!({"goal": "GOAL_FIRST"}))).await;
        assert_eq!(
            (first.solutions.len(), first.summary.stop_reason()),
            (1, StopReason::SolutionLimit)
        );
        assert!(whole.kinds().contains(&first.kinds()[0]) && first.summary.resume_token.is_empty());

        let traced = server.solve(&problem, with(&options, json!({"trace": "TRACE_STEPS"}))).await;
        assert_eq!(traced.solutions, whole.solutions);
        assert_eq!(traced.count_steps(Action::Choose), traced.summary.nodes as usize);

        for trace in ["TRACE_NONE", "TRACE_STEPS"] {
            let counting = with(&options, json!({"goal": "GOAL_COUNT", "trace": trace}));
            assert_eq!(server.count(&problem, counting).await, whole.solutions.len() as i64);
        }
    }
}

#[tokio::test]
async fn pages_from_different_daemons_form_the_whole_result() {
    let servers = [
        Server::start(&["--threads", "1"]).await,
        Server::start(&["--threads", "3", "--simd", "off"]).await,
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (problem, options) in cases() {
        let whole = servers[0].solve(&problem, options.clone()).await;
        for goal in ["GOAL_ALL", "GOAL_COUNT"] {
            let (mut joined, mut token) = (Vec::new(), String::new());
            let last = loop {
                let page = json!({
                    "goal": goal,
                    "resume_token": token,
                    "node_limit": random.i64(1..200),
                    "max_solutions": if goal == "GOAL_ALL" { random.i64(0..20) } else { 0 },
                    "trace": if random.bool() { "TRACE_STEPS" } else { "TRACE_NONE" },
                });
                let page = servers[random.usize(..2)].solve(&problem, with(&options, page)).await;
                joined.extend(page.solutions);
                token.clone_from(&page.summary.resume_token);
                if token.is_empty() {
                    break page.summary;
                }
            };
            assert_eq!(
                (last.stop_reason(), last.solution_count),
                (StopReason::Exhausted, whole.summary.solution_count)
            );
            assert!(joined == whole.solutions || goal == "GOAL_COUNT", "{problem}");
        }
    }
}

#[tokio::test]
async fn a_resumed_trace_replays_its_path_and_continues() {
    let server = Server::start(&[]).await;
    for (problem, options) in cases() {
        let options = with(&options, json!({"trace": "TRACE_STEPS"}));
        let whole = server.solve(&problem, options.clone()).await;
        let head = server.solve(&problem, with(&options, json!({"max_solutions": 3}))).await;
        let tail = server
            .solve(&problem, with(&options, json!({"resume_token": head.summary.resume_token})))
            .await;
        let replayed = head.assignments[2].len();
        assert_eq!([&head.steps, &tail.steps[replayed..]].concat(), whole.steps, "{problem}");
        assert_eq!(head.summary.nodes + tail.summary.nodes, whole.summary.nodes);
    }
}

#[tokio::test]
async fn shards_partition_the_solutions() {
    let server = Server::start(&[]).await;
    for (problem, options) in cases() {
        let whole = server.solve(&problem, options.clone()).await;
        for count in [1, 2, 7] {
            let (mut listed, mut counted) = (Vec::new(), 0);
            for index in 0..count {
                let options = with(&options, json!({"shard": {"index": index, "count": count}}));
                listed.extend(server.solve(&problem, options.clone()).await.kinds());
                counted +=
                    server.count(&problem, with(&options, json!({"goal": "GOAL_COUNT"}))).await;
            }
            assert_eq!(sorted(listed), sorted(whole.kinds()), "{problem}");
            assert_eq!(counted, whole.summary.solution_count);
        }
    }
}

/// The file contains tokens that releases have issued. Add lines to it, but never change one.
#[tokio::test]
async fn released_tokens_still_resume() {
    let server = Server::start(&[]).await;
    for golden in json_lines(include_str!("../data/golden_tokens.jsonl")) {
        let rest = server.solve(&golden["problem"], golden["options"].clone()).await;
        assert_eq!(rest.summary.stop_reason(), StopReason::Exhausted);
        assert_eq!(rest.summary.solution_count, golden["solution_count"], "{golden}");
        let next = golden.get("next_solution").map(|solution| message(solution.clone()));
        assert_eq!(rest.solutions.first(), next.as_ref(), "{golden}");
    }
}
