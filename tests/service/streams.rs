//! Limits, progress, threads and back-pressure.

use std::time::Duration;

use serde_json::json;

use crate::harness::schema::solve_response::Event;
use crate::harness::schema::{Action, Outcome, SolveRequest, StopReason};
use crate::harness::*;

#[tokio::test]
async fn reaching_a_limit_is_a_result_and_not_an_error() {
    let server = Server::start(&["--threads", "3"]).await;
    let textbook = json!({"strategy": "STRATEGY_TEXTBOOK"});
    let timed = server.solve(&queens(60), with(&textbook, json!({"time_limit": "0.02s"}))).await;
    assert_eq!(timed.outcome_and_reason(), (Outcome::Unknown, StopReason::TimeLimit));

    for goal in ["GOAL_FIRST", "GOAL_ALL", "GOAL_COUNT"] {
        let cut = server
            .solve(&queens(60), with(&textbook, json!({"goal": goal, "node_limit": 200_000})))
            .await;
        assert_eq!(
            (cut.outcome_and_reason(), cut.summary.nodes),
            ((Outcome::Unknown, StopReason::NodeLimit), 200_000)
        );
        assert_eq!(cut.summary.resume_token.is_empty(), goal == "GOAL_FIRST");
    }

    for (n, limit) in [(14, 77_777), (6, 4)] {
        let summary = server
            .solve(&queens(n), json!({"goal": "GOAL_COUNT", "max_solutions": limit}))
            .await
            .summary;
        assert_eq!(
            (summary.stop_reason(), summary.solution_count),
            (StopReason::SolutionLimit, limit)
        );
        assert_eq!(summary.resume_token, "");
    }
}

#[tokio::test]
async fn a_deadline_still_gives_a_summary() {
    let server = Server::start(&[]).await;
    let request: SolveRequest =
        message(json!({"problem": queens(60), "options": {"strategy": "STRATEGY_TEXTBOOK"}}));
    let mut request = tonic::Request::new(request);
    request.set_timeout(Duration::from_secs(1));
    let stream =
        Stream::read(server.solver().solve(request).await.unwrap().into_inner()).await.unwrap();
    assert_eq!(stream.outcome_and_reason(), (Outcome::Unknown, StopReason::TimeLimit));
}

#[tokio::test]
async fn resumed_calls_with_a_tiny_time_limit_still_finish_a_count() {
    let server = Server::start(&["--threads", "3"]).await;
    let expected = server.count(&queens(14), json!({})).await;
    let (mut token, mut calls) = (String::new(), 0);
    let total = loop {
        let options =
            json!({"goal": "GOAL_COUNT", "time_limit": "0.000000001s", "resume_token": token});
        let summary = server.solve(&queens(14), options).await.summary;
        (token, calls) = (summary.resume_token, calls + 1);
        assert!(calls < 1_000);
        if token.is_empty() {
            break summary.solution_count;
        }
    };
    assert!(calls > 1 && total == expected);
}

#[tokio::test]
async fn threads_change_neither_solutions_nor_textbook_nodes() {
    let server = Server::start(&["--threads", "7"]).await;
    for more in [json!({}), json!({"max_solutions": 2_000})] {
        let options = with(&json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK"}), more);
        let alone = server.solve(&queens(11), with(&options, json!({"threads": 1}))).await;
        let shared = server.solve(&queens(11), options).await;
        assert_eq!(shared.solutions, alone.solutions);
        assert_eq!(
            (shared.summary.nodes, shared.summary.resume_token),
            (alone.summary.nodes, alone.summary.resume_token)
        );
    }
}

#[tokio::test]
async fn progress_increases_shows_a_path_and_can_be_resumed_from() {
    let server = Server::start(&[]).await;
    let options =
        json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK", "progress_interval": "0.001s"});
    let stream = server.solve(&queens(16), with(&options, json!({"node_limit": 3_000_000}))).await;
    assert!(stream.progress.len() > 1);
    assert!(
        stream
            .progress
            .is_sorted_by(|(one, _), (later, _)| one.fraction_done < later.fraction_done
                && one.nodes < later.nodes)
    );
    for (progress, sent) in &stream.progress {
        assert_eq!(progress.solution_count as usize, *sent);
        assert!(
            progress
                .path
                .iter()
                .zip(1..)
                .all(|(step, depth)| (step.action(), step.depth) == (Action::Choose, depth))
        );
    }
    assert!(stream.progress.iter().any(|(progress, _)| !progress.path.is_empty()));

    let (progress, sent) = &stream.progress[0];
    let rest = server
        .solve(
            &queens(16),
            with(&options, json!({"resume_token": progress.resume_token, "max_solutions": 3})),
        )
        .await;
    assert_eq!(rest.solutions, stream.solutions[*sent..][..3]);

    let silent = server
        .solve(&queens(16), with(&options, json!({"node_limit": 1_000_000, "trace": "TRACE_NONE"})))
        .await;
    assert!(silent.progress.is_empty());
}

#[tokio::test]
async fn a_long_path_is_truncated_to_its_last_steps() {
    let server = Server::start(&[]).await;
    let problem = word_search(&vec!["A".repeat(100); 100], &("A".repeat(5_000) + "B"));
    let options = json!({"strategy": "STRATEGY_TEXTBOOK", "progress_interval": "0.01s"});
    let mut stream = server.open(&problem, options).await.unwrap();
    loop {
        if let Some(Event::Progress(progress)) = stream.message().await.unwrap().unwrap().event {
            assert!(progress.path.len() == 2_000 && progress.path[0].depth > 2_000);
            break assert!(progress.fraction_done.is_none() && progress.resume_token.is_empty());
        }
    }
}

#[tokio::test]
async fn a_stalled_reader_pauses_only_its_own_search() {
    let server = Server::start(&["--threads", "1"]).await;
    let options =
        json!({"strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS", "time_limit": "1s"});
    let other_connection = Client::connect(&server.address).await;
    let stalled = other_connection.open(&queens(40), options).await.unwrap();
    assert_eq!(server.count(&queens(8), json!({})).await, 92);
    tokio::time::sleep(Duration::from_millis(1_100)).await;

    // The search ran only until the buffers were full, and no step was dropped.
    let stream = Stream::read(stalled).await.unwrap();
    assert_eq!(stream.summary.stop_reason(), StopReason::TimeLimit);
    assert!(stream.steps.len() < 400_000, "{}", stream.steps.len());
    assert_eq!(stream.count_steps(Action::Choose), stream.summary.nodes as usize);
}

#[tokio::test]
async fn huge_tiles_do_not_exceed_the_message_size_limit() {
    let server = Server::start(&[]).await;
    let row = vec!["A".repeat(256); 100].join(" ");
    let options = json!({"goal": "GOAL_ALL", "trace": "TRACE_STEPS", "max_solutions": 5_000});
    let stream = server.solve(&word_search(&vec![row; 100], &"A".repeat(512)), options).await;
    assert_eq!(
        (stream.started.rows, stream.started.board.len(), stream.solutions.len()),
        (100, 0, 5_000)
    );
}
