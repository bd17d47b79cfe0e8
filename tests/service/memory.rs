//! The memory budget of `--max-memory`.

use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tempfile::TempDir;
use tonic::{Code, Streaming};

use crate::harness::schema::{JobState, SolveResponse};
use crate::harness::*;

const MEBIBYTE: f64 = (1 << 20) as f64;

async fn start(flags: &[&str]) -> (Process, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Process::start_with_metrics(folder.path(), flags).await, folder)
}

fn checkers(plies: usize) -> Value {
    json!({"checkers": {"plies": plies}})
}

fn hunt(dictionary: &str) -> Value {
    word_hunt(&["CAT", "SER"], json!({"dictionary": dictionary}))
}

fn reserved(daemon: &Process, purpose: &str) -> f64 {
    daemon.metric(&format!("memory_reserved_bytes{{use=\"{purpose}\"}}")).unwrap()
}

fn index_builds(daemon: &Process) -> usize {
    json_lines(&daemon.log()).filter(|line| line["message"] == "index built").count()
}

async fn upload_words(daemon: &Process, name: &str, count: usize) {
    daemon.upload(name, "", random_words(count, 3..=12).join("\n").as_bytes()).await.unwrap();
}

/// Opens endless searches until one is refused for lack of memory.
async fn fill_budget(
    daemon: &Process,
    problem: &Value,
    goal: &str,
) -> Vec<Streaming<SolveResponse>> {
    let mut searches = Vec::new();
    loop {
        match daemon.open(problem, json!({"goal": goal, "trace": "TRACE_NONE"})).await {
            Ok(search) => searches.push(search),
            Err(status) => {
                assert_eq!(status.code(), Code::ResourceExhausted);
                assert!(status.message().contains("--max-memory is free"), "{status}");
                return searches;
            }
        }
    }
}

#[tokio::test]
async fn past_the_budget_a_call_is_refused_and_a_job_waits_for_the_same_result() {
    let (daemon, _folder) = start(&["--max-memory", "100MiB", "--threads", "1"]).await;
    assert_eq!(daemon.metric("memory_limit_bytes"), Some(100.0 * MEBIBYTE));
    let limit = json!({"node_limit": 20_000});
    let idle = daemon.solve(&checkers(40), limit.clone()).await;

    let searches = fill_budget(&daemon, &checkers(40), "GOAL_BEST").await;
    assert!((50.0 * MEBIBYTE..=100.0 * MEBIBYTE).contains(&reserved(&daemon, "search")));
    daemon.create_job("waiting", &checkers(40), limit).await.unwrap();
    daemon.create_job("cancelled", &checkers(40), json!({})).await.unwrap();
    daemon.expect_jobs([2, 0, 0]).await;
    assert_eq!(daemon.job("waiting").await.unwrap().state(), JobState::Queued);
    assert_eq!(daemon.cancel_job("cancelled").await.unwrap().state(), JobState::Done);
    daemon.expect_jobs([1, 0, 0]).await;

    drop(searches);
    assert_eq!(daemon.watch("waiting", 0).await.unwrap().kinds(), idle.kinds());
    until(async || (reserved(&daemon, "search") == 0.0).then_some(())).await;
}

#[tokio::test]
async fn work_that_can_never_fit_is_refused_with_its_size() {
    let (daemon, _folder) = start(&["--max-memory", "4MiB"]).await;
    let refusals = [
        daemon.open(&checkers(40), json!({})).await.unwrap_err(),
        daemon.create_job("", &checkers(40), json!({})).await.unwrap_err(),
        daemon.batch(&[queens(6), checkers(40)], json!({})).await.unwrap_err(),
        daemon.upload("large", "", &b"cat\n".repeat(1 << 20)).await.unwrap_err(),
    ];
    for status in refusals {
        assert_eq!(status.code(), Code::ResourceExhausted);
        assert!(status.message().ends_with("--max-memory is 4.0 MiB"), "{status}");
    }
    assert_eq!((daemon.count(&queens(6), json!({})).await, reserved(&daemon, "upload")), (4, 0.0));
}

#[tokio::test]
async fn an_unused_index_is_evicted_before_a_call_is_refused() {
    let (daemon, _folder) = start(&["--max-memory", "8MiB", "--threads", "1"]).await;
    upload_words(&daemon, "list", 20_000).await;
    let words = daemon.count(&hunt("list"), json!({})).await;
    assert!(reserved(&daemon, "index") > MEBIBYTE);

    let searches = fill_budget(&daemon, &queens(25), "GOAL_COUNT").await;
    assert_eq!(reserved(&daemon, "index"), 0.0);
    drop(searches);
    until(async || (reserved(&daemon, "search") == 0.0).then_some(())).await;
    assert_eq!((daemon.count(&hunt("list"), json!({})).await, index_builds(&daemon)), (words, 2));
}

#[tokio::test]
async fn a_stream_of_small_indexes_does_not_evict_a_large_one() {
    let (daemon, _folder) = start(&["--index-cache-size", "1MiB"]).await;
    upload_words(&daemon, "large", 20_000).await;
    for round in 0..5 {
        upload_words(&daemon, "small", 100 + round).await;
        for name in ["large", "small"] {
            daemon.count(&hunt(name), json!({})).await;
        }
    }
    assert_eq!(index_builds(&daemon), 1 + 5);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn concurrent_jobs_share_one_copy_of_their_dictionary() {
    let (daemon, _folder) = start(&[]).await;
    // The comment makes the file large, while its index stays quick to build.
    let file = format!("cat\n#{}", "x".repeat(4 << 20));
    daemon.upload("list", "", file.as_bytes()).await.unwrap();
    let (before, problem) = (daemon.peak_mebibytes(), hunt("list"));
    try_join_all((0..100).map(|_| daemon.create_job("", &problem, json!({})))).await.unwrap();
    assert!(daemon.peak_mebibytes() < before + 60.0, "{before} {}", daemon.peak_mebibytes());
    assert_eq!(index_builds(&daemon), 1);
}
