//! What holds for every problem that can be resumed, under both strategies.

use serde_json::{Value, json};

use crate::harness::schema::{Action, Outcome, StopReason};
use crate::harness::*;

/// Each sample with the options of a listing.
fn cases() -> impl Iterator<Item = (Value, Value)> {
    samples().flat_map(|problem| {
        ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"]
            .map(|strategy| (problem.clone(), json!({"goal": "GOAL_ALL", "strategy": strategy})))
    })
}

fn sorted(stream: &[&Stream]) -> Vec<String> {
    let mut kinds: Vec<_> =
        stream.iter().flat_map(|stream| stream.kinds()).map(|kind| format!("{kind:?}")).collect();
    kinds.sort();
    kinds
}

#[tokio::test]
async fn strategies_goals_and_traces_agree() {
    let server = Server::start(&[]).await;
    for (problem, options) in cases() {
        let whole = server.solve(&problem, options.clone()).await;
        assert!(whole.solutions.len() > 10 && whole.solutions[0].index == 0, "{problem}");
        assert_eq!(whole.ending(), (Outcome::Solved, StopReason::Exhausted));
        assert_eq!(whole.summary.resume_token, "");

        let textbook =
            server.solve(&problem, with(&options, json!({"strategy": "STRATEGY_TEXTBOOK"}))).await;
        assert_eq!(sorted(&[&whole]), sorted(&[&textbook]), "{problem}");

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
async fn pages_join_up_across_daemons() {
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
async fn a_resumed_trace_rebuilds_its_path_and_goes_on() {
    let server = Server::start(&[]).await;
    for (problem, options) in cases() {
        let options = with(&options, json!({"trace": "TRACE_STEPS"}));
        let whole = server.solve(&problem, options.clone()).await;
        let head = server.solve(&problem, with(&options, json!({"max_solutions": 3}))).await;
        let tail = server
            .solve(&problem, with(&options, json!({"resume_token": head.summary.resume_token})))
            .await;
        let rebuilt = head.standing[2].len();
        assert_eq!([&head.steps, &tail.steps[rebuilt..]].concat(), whole.steps, "{problem}");
        assert_eq!(head.summary.nodes + tail.summary.nodes, whole.summary.nodes);
    }
}

#[tokio::test]
async fn shards_part_the_whole() {
    let server = Server::start(&[]).await;
    for (problem, options) in cases() {
        let whole = server.solve(&problem, options.clone()).await;
        for count in [1, 2, 7] {
            let (mut parts, mut counted) = (Vec::new(), 0);
            for index in 0..count {
                let options = with(&options, json!({"shard": {"index": index, "count": count}}));
                parts.push(server.solve(&problem, options.clone()).await);
                counted +=
                    server.count(&problem, with(&options, json!({"goal": "GOAL_COUNT"}))).await;
            }
            assert_eq!(sorted(&parts.iter().collect::<Vec<_>>()), sorted(&[&whole]), "{problem}");
            assert_eq!(counted, whole.summary.solution_count);
        }
    }
}

/// The file holds tokens that releases have given out. Add to it; never change a line.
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
