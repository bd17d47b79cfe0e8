//! A job's failure is stored, and the job can then be retried, cancelled or deleted.

use std::process::Command;

use rustix::process::Signal;
use serde_json::json;
use tonic::Code;

use crate::harness::schema::{JobState, StopReason};
use crate::harness::*;

#[tokio::test]
async fn a_failed_job_stays_failed_until_it_is_retried_cancelled_or_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let (ids, all) = (["retried", "cancelled", "deleted"], json!({"goal": "GOAL_ALL"}));
    let daemon = Process::start_with_metrics(folder.path(), &["--max-running-jobs", "1"]).await;
    daemon.create_job("blocker", &queens(25), all.clone()).await.unwrap();
    for id in ids {
        daemon.create_job(id, &queens(8), all.clone()).await.unwrap();
    }
    daemon.expect_jobs([3, 1, 0]).await;
    daemon.stop(Signal::KILL).await;

    // A job that lists solutions needs more memory than this.
    let daemon = Process::start_with_metrics(folder.path(), &["--max-memory", "8MiB"]).await;
    daemon.expect_jobs([0, 0, 4]).await;
    assert_eq!(daemon.retry_job("retried").await.unwrap().error, None);
    let error = daemon.watch("retried", 0).await.unwrap_err();
    assert!(error.code() == Code::ResourceExhausted && error.message().contains("--max-memory"));
    daemon.expect_jobs([0, 0, 4]).await;
    daemon.stop(Signal::KILL).await;

    let daemon = Process::start_with_metrics(folder.path(), &[]).await;
    daemon.expect_jobs([0, 0, 4]).await;
    for id in ids {
        let job = daemon.create_job(id, &queens(8), all.clone()).await.unwrap();
        assert_eq!(job.state(), JobState::Failed);
        assert_eq!(job.error.unwrap().message, error.message());
        assert_eq!(daemon.watch(id, 0).await.unwrap_err().message(), error.message());
    }

    let mut retry = Command::new(env!("CARGO_BIN_EXE_backtrack"));
    let output = retry.args(["job", "retry", "retried", "--server", &daemon.address]).output();
    assert!(output.unwrap().stdout.starts_with(b"retried  "));
    let solutions = daemon.solve(&queens(8), all.clone()).await.solutions;
    assert_eq!(daemon.watch("retried", 0).await.unwrap().solutions, solutions);
    assert_eq!(daemon.retry_job("retried").await.unwrap().state(), JobState::Done);

    let cancelled = daemon.cancel_job("cancelled").await.unwrap();
    let summary = cancelled.summary.clone().unwrap();
    assert_eq!(
        (cancelled.state(), summary.stop_reason(), &cancelled.error),
        (JobState::Done, StopReason::Cancelled, &None)
    );
    let rest = with(&all, json!({"resume_token": summary.resume_token}));
    assert_eq!(daemon.solve(&queens(8), rest).await.solutions, solutions);

    daemon.delete_job("deleted").await.unwrap();
    daemon.expect_jobs([0, 0, 1]).await;
    daemon.stop(Signal::KILL).await;

    let daemon = Process::start_with_metrics(folder.path(), &[]).await;
    daemon.expect_jobs([0, 0, 1]).await;
    assert_eq!(daemon.job("cancelled").await.unwrap(), cancelled);
}
