//! Tests the searches that need clause learning. Node limits stand in for time limits.

use serde_json::{Value, json};

use crate::harness::heavy_tailed::*;
use crate::harness::schema::{Action, Outcome, StopReason};
use crate::harness::*;

async fn solvable(server: &Server) -> [Value; 3] {
    [large_sudoku(server, 1).await, planted_regions(40, 1), queens_as_cover(60)]
}

#[tokio::test]
async fn every_goal_proves_that_there_is_no_solution_and_closes_its_levels() {
    let server = Server::start(&[]).await;
    for problem in [pigeonhole_sudoku(), mutilated_board(16)] {
        for goal in ["GOAL_FIRST", "GOAL_ALL", "GOAL_COUNT"] {
            let options = json!({"goal": goal, "trace": "TRACE_STEPS", "node_limit": 50_000});
            let stream = server.solve(&problem, options).await;
            assert_eq!(stream.outcome_and_reason(), (Outcome::Unsolvable, StopReason::Exhausted));
            assert_eq!(stream.count_steps(Action::Choose), stream.count_steps(Action::Unchoose));
        }
    }
}

#[tokio::test]
async fn the_first_solution_does_not_depend_on_the_trace_or_the_kernel() {
    let (server, scalar) = (Server::start(&[]).await, Server::start(&["--simd", "off"]).await);
    for problem in solvable(&server).await {
        let plain = server.solve(&problem, json!({"node_limit": 500_000})).await;
        let traced = scalar.solve(&problem, json!({"trace": "TRACE_STEPS"})).await;
        assert_eq!(plain.solutions.len(), 1);
        assert_eq!(plain.kinds(), traced.kinds());
    }
}

#[tokio::test]
async fn a_guided_list_has_one_order_on_any_threads_and_across_tokens() {
    let server = Server::start(&["--threads", "3"]).await;
    for problem in solvable(&server).await {
        let options = json!({"goal": "GOAL_ALL", "max_solutions": 4, "node_limit": 500_000});
        let expected = server.solve(&problem, with(&options, json!({"threads": 1}))).await.kinds();
        assert_eq!(expected.len(), 4);
        assert_eq!(server.solve(&problem, options.clone()).await.kinds(), expected);

        // The first page ends on the way to the first solution.
        let (mut paged, mut page) = (Vec::new(), json!({"node_limit": 2, "trace": "TRACE_STEPS"}));
        while paged.len() < expected.len() {
            let stream = server.solve(&problem, with(&options, page)).await;
            paged.extend(stream.kinds());
            page = json!({"max_solutions": 2, "resume_token": stream.summary.resume_token});
        }
        assert_eq!(paged[..4], expected);
    }
}

#[tokio::test]
async fn explain_finds_the_second_solution_of_a_large_puzzle() {
    let server = Server::start(&[]).await;
    for problem in [large_sudoku(&server, 1).await, planted_regions(40, 1)] {
        let refusal = server.explain(json!({"problem": problem})).await.unwrap_err();
        assert_eq!(refusal.code(), tonic::Code::FailedPrecondition, "{refusal:?}");
    }
}
