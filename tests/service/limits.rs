//! The resource limits of a shared daemon, and its metrics and logs.

use serde_json::{Value, json};
use std::net::TcpStream;
use tokio_stream::StreamExt;
use tonic::Code;

use crate::harness::schema::{StopReason, UploadDictionaryRequest};
use crate::harness::*;

#[tokio::test]
async fn at_max_solves_the_daemon_rejects_solves_but_not_jobs_and_then_recovers() {
    let server = Server::start(&["--max-solves", "2"]).await;
    let endless = async || server.open(&queens(25), json!({"goal": "GOAL_COUNT"})).await;
    let (first, _second) = (endless().await.unwrap(), endless().await.unwrap());
    assert_eq!(endless().await.unwrap_err().code(), Code::ResourceExhausted);
    assert_eq!(
        server.batch(&[queens(4)], json!({})).await.unwrap_err().code(),
        Code::ResourceExhausted
    );
    server.create_job("job", &queens(4), json!({})).await.unwrap();
    assert_eq!(server.watch("job", 0).await.unwrap().solutions.len(), 1);

    drop(first);
    until(async || server.batch(&[], json!({})).await.ok()).await;
    // Neither a rejected request nor a finished solve still counts toward the limit.
    for _ in 0..20 {
        server.invalid(&queens(0), json!({})).await;
        assert_eq!(server.count(&queens(8), json!({})).await, 92);
    }
}

#[tokio::test]
async fn a_stalled_client_is_stopped_by_the_idle_timeout() {
    let server = Server::start(&["--max-solves", "1", "--idle-timeout", "300ms"]).await;
    let options =
        json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS"});
    let stalled = Client::connect(&server.address).await.open(&queens(40), options).await.unwrap();
    until(async || server.batch(&[], json!({})).await.ok()).await;
    let summary = Stream::read(stalled).await.unwrap().summary;
    assert!(summary.stop_reason() == StopReason::Idle && !summary.resume_token.is_empty());

    // A client is not idle if it is waiting for a search that has sent no events.
    let silent = server
        .solve(
            &queens(25),
            json!({"goal": "GOAL_COUNT", "trace": "TRACE_NONE", "time_limit": "0.7s"}),
        )
        .await;
    assert_eq!(silent.summary.stop_reason(), StopReason::TimeLimit);

    let first = UploadDictionaryRequest { name: "slow".into(), ..Default::default() };
    let upload = server
        .dictionaries()
        .upload_dictionary(tokio_stream::once(first).chain(tokio_stream::pending()))
        .await;
    assert_eq!(upload.unwrap_err().code(), Code::DeadlineExceeded);
}

#[tokio::test]
async fn large_requests_queue_on_one_connection_and_oversized_ones_are_rejected() {
    let server = Server::start(&[]).await;
    let padded = |spaces| word_search(&["AB"], &("AB".to_owned() + &" ".repeat(spaces)));
    let mut calls = tokio::task::JoinSet::new();
    for _ in 0..8 {
        let client = Client::clone(&server);
        calls.spawn(async move { client.count(&padded(4_000_000), json!({})).await });
    }
    assert_eq!(calls.join_all().await, [1; 8]);
    assert_eq!(
        server.open(&padded(4 << 20), json!({})).await.unwrap_err().code(),
        Code::OutOfRange
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_daemon_recovers_from_running_out_of_file_descriptors() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    prlimit(Some(daemon.pid()), Resource::Nofile, Rlimit { current: Some(40), maximum: Some(40) })
        .unwrap();
    let connections: Vec<_> =
        (0..60).map(|_| TcpStream::connect(&daemon.address).unwrap()).collect();
    until(async || daemon.log().contains("cannot accept").then_some(())).await;
    drop(connections);
    assert_eq!(Client::connect(&daemon.address).await.count(&queens(8), json!({})).await, 92);
}

#[tokio::test]
async fn metrics_and_json_logs_record_the_calls() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start_with_metrics(folder.path(), &[]).await;
    daemon.count(&queens(8), json!({})).await;
    daemon.batch(&[queens(3), queens(2), queens(4), queens(0)], json!({})).await.unwrap();
    daemon.invalid(&word_search(&["a", "\u{1b}\"\n}"], "a"), json!({})).await;
    daemon.create_job("long", &queens(25), json!({"goal": "GOAL_COUNT"})).await.unwrap();
    let _endless = daemon.open(&queens(25), json!({"goal": "GOAL_COUNT"})).await.unwrap();

    let lines: Vec<Value> = json_lines(&daemon.log()).collect();
    assert!(lines.iter().any(|line| line["message"] == "solve ended" && line["solutions"] == 92));
    for (series, value) in [
        (r#"solves_total{problem="n_queens",outcome="solved"}"#, 2.0),
        (r#"solves_total{problem="n_queens",outcome="unsolvable"}"#, 2.0),
        (r#"solve_duration_seconds_count{problem="n_queens"}"#, 1.0),
        (r#"refusals_total{code="InvalidArgument"}"#, 1.0),
        (r#"jobs{state="running"}"#, 1.0),
        ("active_solves", 1.0),
    ] {
        assert_eq!(daemon.metric(series), Some(value), "{series}");
    }
}
