//! The cost of checkpoints, shards and stored solutions, and the time to start with a large store.

use std::os::unix::fs::MetadataExt;

use rustix::process::Signal;
use serde_json::json;

use crate::harness::{Process, Stream, queens, with};
use crate::measure::*;

pub async fn run() {
    checkpoints().await;
    shards().await;
    many_solutions().await;
    startup().await;
}

/// Two runs of the same count differ by more than checkpoints cost, so this reports two figures
/// that do not depend on the search's speed: the workers' idle time, and the processor time of all
/// other threads.
async fn checkpoints() {
    let daemon = Daemon::start(&["--threads", "2"]).await;
    let (problem, options) = (queens(22), json!({"goal": "GOAL_COUNT", "time_limit": "10s"}));
    let bare = daemon.solve(&problem, with(&options, json!({"trace": "TRACE_NONE"})));
    report_overhead(&daemon, "a count with no progress", bare).await;
    let job = async {
        daemon.create_job("count", &problem, options).await.unwrap();
        daemon.watch("count", 0).await.unwrap()
    };
    report_overhead(&daemon, "the same as a watched job", job).await;
}

async fn report_overhead(daemon: &Daemon, what: &str, work: impl Future<Output = Stream>) {
    let before = daemon.processor_time_of("worker");
    let (wall, (all, _)) = wall_seconds(daemon.processor_seconds(work)).await;
    let workers = (daemon.processor_time_of("worker") - before).as_secs_f64();
    report(
        &format!("{what}: workers not searching"),
        100.0 * (1.0 - workers / (2.0 * wall)),
        "% of the time",
    );
    report(
        &format!("{what}: other threads"),
        100.0 * (all - workers) / all,
        "% of the processor time",
    );
}

async fn shards() {
    let daemon = Daemon::start(&[]).await;
    let seconds = async |index, count| {
        let options = json!({"threads": 1, "shard": {"index": index, "count": count}});
        best_of(5, async || {
            daemon.processor_seconds(daemon.count(&queens(17), options.clone())).await.0
        })
        .await
    };
    let mut slowest = 0f64;
    for index in 0..16 {
        slowest = slowest.max(seconds(index, 16).await);
    }
    report(
        "17 queens, the slowest of 16 shards",
        slowest / (seconds(0, 1).await / 16.0),
        "times a sixteenth",
    );
}

async fn many_solutions() {
    let daemon = Daemon::start(&[]).await;
    for (id, solutions) in [("some", 1_000_000), ("many", 5_000_000)] {
        daemon
            .create_job(id, &queens(16), json!({"goal": "GOAL_ALL", "max_solutions": solutions}))
            .await
            .unwrap();
        let (seconds, ()) = wall_seconds(async {
            let mut watch = daemon.open_watch(id, 0).await.unwrap();
            while watch.message().await.unwrap().is_some() {}
        })
        .await;
        let peak = format!("s, peak {:.0} MiB", daemon.peak_mebibytes());
        report(&format!("a job that stores {solutions} solutions, watched"), seconds, &peak);
    }
}

/// The store is in the page cache, so this times the checksums and not the disk.
async fn startup() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    // The file is sparse, so its length says little.
    let store_bytes = || folder.path().join("store.redb").metadata().unwrap().blocks() * 512;
    let mut daemon = Process::start(folder.path(), &[]).await;
    let options = json!({"goal": "GOAL_ALL", "pictures": true, "max_solutions": 100_000});
    while store_bytes() < 1 << 30 {
        let id = daemon.create_job("", &queens(16), options.clone()).await.unwrap().id;
        daemon.watch(&id, i64::MAX).await.unwrap();
    }
    for (signal, after) in [(Signal::KILL, "kill -9"), (Signal::TERM, "a clean stop")] {
        let mut best = f64::INFINITY;
        for _ in 0..3 {
            daemon.stop(signal).await;
            let seconds;
            (seconds, daemon) = wall_seconds(Process::start(folder.path(), &[])).await;
            best = best.min(seconds);
        }
        let passes = daemon.bytes_read() as f64 / store_bytes() as f64;
        let unit = format!("s, reading it {passes:.2} times");
        report(&format!("startup with a store of 1 GiB, after {after}"), best, &unit);
    }
}
