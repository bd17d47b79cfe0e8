//! Tests of `JobService` that do not restart the daemon.

use serde_json::json;
use tonic::Code;

use crate::harness::schema::{JobState, ListJobsRequest, Outcome, StopReason};
use crate::harness::*;

#[tokio::test]
async fn every_watcher_of_a_job_sees_the_same_result_as_a_solve() {
    let server = Server::start(&[]).await;
    for (number, problem) in samples().chain([queens(11)]).enumerate() {
        for goal in ["GOAL_FIRST", "GOAL_ALL", "GOAL_COUNT"] {
            let (id, options) = (
                format!("{goal}.{number}"),
                json!({"goal": goal, "pictures": true, "progress_interval": "0.01s"}),
            );
            server.create_job(&id, &problem, options.clone()).await.unwrap();
            let (early, partial) = tokio::join!(server.watch(&id, 0), server.watch(&id, 7));
            let (late, solved) =
                (server.watch(&id, 0).await.unwrap(), server.solve(&problem, options).await);
            assert!(late.progress.is_empty());
            assert_eq!(partial.unwrap().solutions, solved.solutions.get(7..).unwrap_or_default());
            for watched in [early.unwrap(), late] {
                assert_eq!(
                    (&watched.started, watched.outcome_and_reason()),
                    (&solved.started, solved.outcome_and_reason())
                );
                assert_eq!(
                    (&watched.solutions, watched.summary.solution_count),
                    (&solved.solutions, solved.summary.solution_count)
                );
                assert!(
                    watched
                        .progress
                        .iter()
                        .skip(1)
                        .all(|(progress, sent)| progress.solution_count as usize == *sent
                            || goal == "GOAL_COUNT")
                );
            }
        }
    }
}

#[tokio::test]
async fn create_job_is_idempotent_and_rejects_another_request_with_the_same_id() {
    let server = Server::start(&[]).await;
    let create = async |n| server.create_job("mine", &queens(n), json!({})).await;
    let (one, other) = tokio::join!(create(8), create(8));
    assert_eq!(one.unwrap().create_time, other.unwrap().create_time);
    let conflict = create(9).await.unwrap_err();
    assert_eq!(
        (conflict.code(), conflict.message()),
        (Code::AlreadyExists, "job \"mine\" already exists with a different request")
    );

    server.watch("mine", 0).await.unwrap();
    assert_eq!(create(8).await.unwrap().state(), JobState::Done);
    server.delete_job("mine").await.unwrap();
    create(4).await.unwrap();
    assert_eq!(
        server.watch("mine", 0).await.unwrap().solutions,
        server.solve(&queens(4), json!({})).await.solutions
    );
}

#[tokio::test]
async fn invalid_calls_are_rejected_and_store_nothing() {
    let server = Server::start(&[]).await;
    for (id, n, options, field) in [
        ("a/b", 8, json!({}), "id"),
        (&"a".repeat(129), 8, json!({}), "id"),
        ("job", 0, json!({}), "problem.n_queens.n"),
        ("job", 8, json!({"trace": "TRACE_STEPS"}), "options.trace"),
        ("job", 8, json!({"goal": "GOAL_ALL", "resume_token": "nonsense"}), "options.resume_token"),
    ] {
        let status = server.create_job(id, &queens(n), options).await.unwrap_err();
        assert!(
            status.code() == Code::InvalidArgument && status.message().starts_with(field),
            "{status:?}"
        );
    }
    assert_eq!(server.job("job").await.unwrap_err().code(), Code::NotFound);
    assert_eq!(server.cancel_job("job").await.unwrap_err().code(), Code::NotFound);
    assert_eq!(server.retry_job("job").await.unwrap_err().code(), Code::NotFound);
    assert_eq!(server.delete_job("job").await.unwrap_err().code(), Code::NotFound);
    assert_eq!(server.watch("job", -1).await.unwrap_err().code(), Code::InvalidArgument);
    for (page_size, page_token) in [(-1, ""), (0, "next")] {
        let listed = server
            .jobs()
            .list_jobs(ListJobsRequest { page_size, page_token: page_token.into() })
            .await;
        assert_eq!(listed.unwrap_err().code(), Code::InvalidArgument);
    }
}

#[tokio::test]
async fn jobs_are_listed_newest_first_and_can_be_cancelled_while_queued_or_running() {
    let server = Server::start(&["--max-running-jobs", "2"]).await;
    let endless = json!({"goal": "GOAL_COUNT"});
    let mut ids = Vec::new();
    for _ in 0..5 {
        ids.insert(0, server.create_job("", &queens(25), endless.clone()).await.unwrap().id);
    }
    let (mut listed, mut page_token) = (Vec::new(), String::new());
    while listed.is_empty() || !page_token.is_empty() {
        let page = server
            .jobs()
            .list_jobs(ListJobsRequest { page_size: 2, page_token })
            .await
            .unwrap()
            .into_inner();
        listed.extend(page.jobs.iter().map(|job| (job.id.clone(), job.state())));
        page_token = page.next_page_token;
    }
    let states = [
        JobState::Queued,
        JobState::Queued,
        JobState::Queued,
        JobState::Running,
        JobState::Running,
    ];
    assert_eq!(listed, ids.iter().cloned().zip(states).collect::<Vec<_>>());

    until(async || (server.job(&ids[4]).await.unwrap().progress?.nodes > 0).then_some(())).await;
    for id in [&ids[0], &ids[4]] {
        assert_eq!(server.delete_job(id).await.unwrap_err().code(), Code::FailedPrecondition);
        let summary = server.cancel_job(id).await.unwrap().summary.unwrap();
        assert_eq!(summary.stop_reason(), StopReason::Cancelled);
        assert_eq!(server.cancel_job(id).await.unwrap().summary.unwrap(), summary);
        let rest = with(&endless, json!({"resume_token": summary.resume_token, "node_limit": 1}));
        assert!(
            server.solve(&queens(25), rest).await.summary.solution_count >= summary.solution_count
        );
    }
    until(async || (server.job(&ids[2]).await.unwrap().state() == JobState::Running).then_some(()))
        .await;
    assert_eq!(server.job(&ids[1]).await.unwrap().state(), JobState::Queued);
}

#[tokio::test]
async fn a_job_at_its_size_limit_ends_with_a_token_that_another_job_resumes() {
    let server = Server::start(&["--max-job-size", "30KB", "--threads", "3"]).await;
    let (mut joined, mut token, mut jobs) = (Vec::new(), String::new(), 0);
    while jobs == 0 || !token.is_empty() {
        let id = server
            .create_job("", &queens(11), json!({"goal": "GOAL_ALL", "resume_token": token}))
            .await
            .unwrap()
            .id;
        let watched = server.watch(&id, 0).await.unwrap();
        token.clone_from(&watched.summary.resume_token);
        let reason = if token.is_empty() { StopReason::Exhausted } else { StopReason::SizeLimit };
        assert_eq!(watched.outcome_and_reason(), (Outcome::Solved, reason));
        joined.extend(watched.solutions);
        jobs += 1;
    }
    assert!(jobs > 1);
    assert_eq!(joined, server.solve(&queens(11), json!({"goal": "GOAL_ALL"})).await.solutions);
}

#[tokio::test]
async fn a_stalled_watcher_blocks_neither_the_job_nor_other_watchers() {
    let server = Server::start(&[]).await;
    // These solutions are far larger than the buffers between the daemon and a client.
    let options = json!({"goal": "GOAL_ALL", "pictures": true, "max_solutions": 20_000});
    server.create_job("large", &queens(20), options).await.unwrap();
    let stalled = Client::connect(&server.address).await.open_watch("large", 0).await.unwrap();
    let interrupted = Client::connect(&server.address).await.open_watch("large", 0).await.unwrap();
    let prompt = server.watch("large", 0).await.unwrap();
    assert_eq!(prompt.solutions.len(), 20_000);
    assert_eq!(Stream::read(stalled).await.unwrap().solutions, prompt.solutions);

    server.delete_job("large").await.unwrap();
    assert_eq!(Stream::read(interrupted).await.unwrap_err().code(), Code::NotFound);
}
