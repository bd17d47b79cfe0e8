//! The throughput of steps, the latency under load, and the cost of stalled readers.

use std::time::Duration;

use serde_json::json;

use crate::harness::{Client, queens, word_search};
use crate::measure::*;

pub async fn run() {
    let daemon = Daemon::start(&[]).await;
    let traced =
        json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS"});
    let seconds_per_step = best_of(3, async || {
        let (seconds, stream) =
            daemon.processor_seconds(daemon.solve(&queens(11), traced.clone())).await;
        seconds / stream.steps.len() as f64
    });
    report("steps streamed", 1e-6 / seconds_per_step.await, "million a processor second");

    let mut endless = Vec::new();
    for _ in 0..8 {
        endless.push(
            daemon.open(&queens(25), json!({"goal": "GOAL_COUNT", "trace": "TRACE_NONE"})).await,
        );
    }
    let (small, mut latencies) = (word_search(&["ABCE", "SFCS", "ADEE"], "SEE"), Vec::new());
    for _ in 0..200 {
        latencies.push(wall_seconds(daemon.solve(&small, json!({}))).await.0);
    }
    latencies.sort_by(f64::total_cmp);
    report("a small solve beside eight endless ones, p90", latencies[180] * 1e3, "ms");
    drop(daemon);

    let (daemon, mut stalled) = (Daemon::start(&[]).await, Vec::new());
    for _ in 0..20 {
        stalled
            .push(Client::connect(&daemon.address).await.open(&queens(40), traced.clone()).await);
    }
    tokio::time::sleep(Duration::from_secs(3)).await;
    let (seconds, ()) = daemon.processor_seconds(tokio::time::sleep(Duration::from_secs(1))).await;
    report("20 stalled readers, processor use in a second", seconds * 1e3, "ms");
    report("20 stalled readers, peak memory", daemon.peak_mebibytes(), "MiB");
}
