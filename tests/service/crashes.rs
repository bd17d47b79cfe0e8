//! Jobs across `kill -9`, restarts and a full disk, against the real binary.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;
use tonic::Code;

use crate::harness::schema::watch_job_response::Event;
use crate::harness::schema::{JobState, Solution, StopReason};
use crate::harness::*;

/// Watches a job from the end of `seen` and appends its solutions, until the stream ends or fails.
async fn follow(client: &Client, id: &str, seen: &mut Vec<Solution>) -> Result<(), tonic::Status> {
    let mut stream = client.open_watch(id, seen.len() as i64).await?;
    while let Some(response) = stream.message().await? {
        if let Some(Event::Solutions(batch)) = response.event {
            seen.extend(batch.solutions);
        }
    }
    Ok(())
}

#[tokio::test]
async fn kills_at_random_moments_neither_lose_nor_repeat_solutions() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    let options =
        json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK", "progress_interval": "0.01s"});
    let listing = with(&options, json!({"max_solutions": 50_000}));
    let mut seen = Vec::new();
    for round in 0..15 {
        let daemon =
            Process::start(folder.path(), &["--threads", &random.usize(1..4).to_string()]).await;
        daemon.create_job("list", &queens(13), listing.clone()).await.unwrap();
        daemon
            .create_job(
                "count",
                &queens(16),
                with(&options, json!({"goal": "GOAL_COUNT", "strategy": 0})),
            )
            .await
            .unwrap();
        daemon.create_job(&format!("small-{round}"), &queens(8), options.clone()).await.unwrap();
        let lifetime = Duration::from_micros(random.u64(..80_000));
        // Every solution that the watcher received before the kill must still be stored after it.
        drop(tokio::time::timeout(lifetime, follow(&daemon, "list", &mut seen)).await);
        daemon.stop(Signal::KILL).await;
    }

    let daemon = Process::start(folder.path(), &[]).await;
    follow(&daemon, "list", &mut seen).await.unwrap();
    let (stored, solved) =
        (daemon.watch("list", 0).await.unwrap(), daemon.solve(&queens(13), listing).await);
    assert!(seen == solved.solutions && stored.solutions == solved.solutions);
    assert_eq!(
        (stored.summary.nodes, stored.summary.resume_token),
        (solved.summary.nodes, solved.summary.resume_token)
    );
    assert_eq!(
        daemon.watch("count", 0).await.unwrap().summary.solution_count,
        daemon.count(&queens(16), json!({})).await
    );
    for round in 0..15 {
        assert_eq!(daemon.watch(&format!("small-{round}"), 0).await.unwrap().solutions.len(), 92);
    }
}

#[tokio::test]
async fn a_count_keeps_its_checkpoint_through_a_kill_and_its_limit_through_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let progress = async |daemon: &Process, id| daemon.job(id).await.unwrap().progress.unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    daemon
        .create_job("long", &queens(24), json!({"goal": "GOAL_COUNT", "trace": "TRACE_NONE"}))
        .await
        .unwrap();
    // With `TRACE_NONE`, progress is updated only at checkpoints.
    let before =
        until(async || Some(progress(&daemon, "long").await).filter(|progress| progress.nodes > 0))
            .await;
    daemon.stop(Signal::KILL).await;

    let daemon = Process::start(folder.path(), &[]).await;
    let after = progress(&daemon, "long").await;
    assert!(after.nodes >= before.nodes && after.fraction_done >= before.fraction_done);
    let limited = json!({"strategy": "STRATEGY_TEXTBOOK", "node_limit": 3_000_000, "progress_interval": "0.01s"});
    daemon.create_job("limited", &queens(60), limited).await.unwrap();
    for (id, nodes) in [("long", after.nodes), ("limited", 0)] {
        until(async || (progress(&daemon, id).await.nodes > nodes).then_some(())).await;
    }
    let watching = daemon.open_watch("long", 0).await.unwrap();
    let (watched, (status, _)) = tokio::join!(Stream::read(watching), daemon.stop(Signal::TERM));
    assert!(status.success() && watched.unwrap_err().code() == Code::Unavailable);

    let daemon = Process::start(folder.path(), &[]).await;
    assert!(
        progress(&daemon, "long").await.nodes > after.nodes
            && progress(&daemon, "limited").await.nodes > 0
    );
    let summary = daemon.watch("limited", 0).await.unwrap().summary;
    assert_eq!((summary.stop_reason(), summary.nodes), (StopReason::NodeLimit, 3_000_000));
}

#[tokio::test]
async fn goal_best_jobs_store_only_better_solutions_after_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(15);
    let mut word = |_| {
        format!(
            "{};{}",
            String::from_iter((0..4).map(|_| random.char('a'..'g'))),
            random.u8(1..100)
        )
    };
    let crossword = json!({"crossword": {"grid": (["...."; 4]), "word_list": {"words": Vec::from_iter((0..700).map(&mut word))}}});
    let checkers = json!({"checkers": {"plies": 14}});
    let options = json!({"goal": "GOAL_BEST", "progress_interval": "0.01s", "time_limit": "3s"});
    for _ in 0..4 {
        let daemon = Process::start(folder.path(), &[]).await;
        daemon.create_job("fill", &crossword, options.clone()).await.unwrap();
        daemon
            .create_job("line", &checkers, with(&options, json!({"time_limit": "0s"})))
            .await
            .unwrap();
        tokio::time::sleep(Duration::from_millis(random.u64(20..80))).await;
        daemon.stop(Signal::KILL).await;
    }

    let daemon = Process::start(folder.path(), &[]).await;
    assert_eq!(
        daemon.watch("line", 0).await.unwrap().solutions,
        daemon.solve(&checkers, json!({})).await.solutions
    );
    let fills = daemon.watch("fill", 0).await.unwrap();
    let score = |kind| {
        if let schema::solution::Kind::Crossword(fill) = kind {
            fill.score
        } else {
            panic!("{kind:?}")
        }
    };
    assert!(fills.kinds().into_iter().map(score).is_sorted_by(|one, later| one < later));
    assert!(
        !fills.solutions.is_empty() && fills.summary.solution_count == fills.solutions.len() as i64
    );
}

/// A file size limit on the daemon simulates the full disk.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_fails_the_job_without_corrupting_the_store() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    daemon.create_job("before", &queens(8), json!({"goal": "GOAL_ALL"})).await.unwrap();
    let before = daemon.watch("before", 0).await.unwrap().solutions;
    prlimit(Some(daemon.pid()), Resource::Fsize, Rlimit { current: Some(3 << 20), maximum: None })
        .unwrap();

    let options = json!({"goal": "GOAL_ALL", "pictures": true, "max_solutions": 10_000, "progress_interval": "0.01s"});
    daemon.create_job("large", &queens(20), options.clone()).await.unwrap();
    let mut seen = Vec::new();
    let failure = follow(&daemon, "large", &mut seen).await.unwrap_err();
    let message = "the disk of the daemon's data folder is full: File too large (os error 27)";
    assert_eq!((failure.code(), failure.message()), (Code::ResourceExhausted, message));
    let job = daemon.job("large").await.unwrap();
    assert_eq!(
        (job.state(), job.error.unwrap().message),
        (JobState::Failed, failure.message().to_owned())
    );

    let huge = word_search(&vec!["é".repeat(1_000); 1_000], "x");
    let huge =
        with(&huge, json!({"word_search": {"word": "x".to_owned() + &" ".repeat(1_500_000)}}));
    assert_eq!(
        daemon.create_job("huge", &huge, json!({})).await.unwrap_err().code(),
        Code::ResourceExhausted
    );
    assert_eq!(daemon.job("huge").await.unwrap_err().code(), Code::NotFound);
    assert_eq!(daemon.watch("before", 0).await.unwrap().solutions, before);
    daemon.delete_job("before").await.unwrap();
    daemon.stop(Signal::KILL).await;

    let daemon = Process::start(folder.path(), &[]).await;
    follow(&daemon, "large", &mut seen).await.unwrap();
    assert!(seen == daemon.solve(&queens(20), options).await.solutions);
}
