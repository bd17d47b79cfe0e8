//! Runs one attempt at a shard, and keeps its checkpoint up to date.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use parking_lot::Mutex;
use tonic::Status;

use super::messages::{MAX_PENDING_SHARDS, ShardCheckpoint, ShardInput, Subtotal, overflow_error};
use super::prepared::PreparedProblem;
use crate::error;
use crate::memory::MemoryBudget;
use crate::metrics::Metrics;
use crate::runtime::{Event, Runtime};
use crate::runtime::{MemoryEstimate, SearchMemory};
use crate::schema::{Shard, StopReason};

/// How often the checkpoint in memory is updated. A heartbeat sends the latest one.
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(500);

/// A workflow may have 8 MiB of state, and most of it is the heartbeats of its pending shards.
const MAX_TOKEN_BYTES: usize = (6 << 20) / MAX_PENDING_SHARDS;

/// What the tables of counts may take, for each thread.
const TABLE_BYTES_PER_THREAD: usize = 512 << 20;

/// Only the tables of counts use the budget, because a worker's slots bound the number of searches.
pub fn runtime(threads: NonZeroUsize) -> std::io::Result<Runtime> {
    let memory = MemoryBudget::new(TABLE_BYTES_PER_THREAD.saturating_mul(threads.get()));
    Runtime::new(threads, memory.clone(), Arc::new(Metrics::new(memory)))
}

/// Resumes from `checkpoint`, and returns the subtotal of the whole shard, over all its attempts.
pub async fn count(
    runtime: &Runtime,
    problem: Arc<PreparedProblem>,
    ShardInput { spec, index }: &ShardInput,
    checkpoint: &Mutex<ShardCheckpoint>,
) -> Result<Subtotal, Status> {
    problem.check_can_build(&spec.tree)?;

    let ShardCheckpoint { resume_token, nodes: nodes_before, fraction_done, .. } =
        checkpoint.lock().clone();
    let job = format!("{}/{index}", spec.request.id);
    if !resume_token.is_empty() {
        tracing::info!(job, nodes_before, fraction_done, "shard resumed");
    }
    let shard = Shard { index: *index as i32, count: spec.request.shards as i32 };
    let tree_version = spec.tree.tree_version;
    let memory = SearchMemory::reserve(&runtime.memory, MemoryEstimate::default())?;
    let plan = move || problem.plan_shard(shard, tree_version, resume_token);
    let mut plan = runtime.prepare(memory, plan).await?;
    plan.job = Some(job);
    plan.reporting.progress_interval = Some(CHECKPOINT_INTERVAL);

    let total_nodes = |nodes: i64| nodes_before.saturating_add(nodes);
    let save = |resume_token: String, nodes, fraction_done: Option<f64>| {
        let mut checkpoint = checkpoint.lock();
        checkpoint.fraction_done = fraction_done.unwrap_or(checkpoint.fraction_done);
        // Keeping an older token is safe. At worst, some work is repeated.
        if (1..=MAX_TOKEN_BYTES).contains(&resume_token.len()) {
            (checkpoint.resume_token, checkpoint.nodes) = (resume_token, total_nodes(nodes));
        }
    };
    let mut events = runtime.start(plan, Instant::now(), None);
    let summary = loop {
        match events.next().await.ok_or_else(error::internal)?? {
            Event::Progress(progress) => {
                save(progress.resume_token, progress.nodes, progress.fraction_done);
            }
            Event::Summary(summary) => break summary,
            Event::Started(_) | Event::Steps(_) | Event::Solutions(_) => {}
        }
    };
    match summary.stop_reason() {
        StopReason::Exhausted => Ok(Subtotal {
            shards: 1,
            solutions: summary.solution_count,
            nodes: total_nodes(summary.nodes),
        }),
        StopReason::SolutionLimit => Err(overflow_error()),
        _ => {
            save(summary.resume_token, summary.nodes, None);
            Err(Status::unavailable("the worker is shutting down"))
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;
    use tonic::Code;

    use super::*;
    use crate::cluster::messages::{CountRequest, CountSpec, PayloadRef, TreeIdentity};
    use crate::request::{Planner, Purpose, ResolvedIndexes};
    use crate::runtime::Plan;
    use crate::schema::{Options, Strategy};
    use crate::search::Simd;
    use crate::testing::message;

    const SHARDS: u32 = 5;

    pub fn plan_queens(options: &Options) -> Result<Plan, Status> {
        let planner = Planner { simd: Simd::Off, indexes: ResolvedIndexes::default() };
        planner.plan(&message("Problem", json!({"n_queens": {"n": 10}})), options, Purpose::Batch)
    }

    /// Ten queens in a release whose newest tree version is `newest`. The two strategies stand in
    /// for versions 1 and 2, because they divide the solutions among the shards differently.
    fn release(newest: u32) -> Arc<PreparedProblem> {
        let plan = move |options: Options, tree_version: Option<u32>| {
            let tree_version = tree_version.unwrap_or(newest);
            assert!(tree_version <= newest);
            let strategy = if tree_version == 1 { Strategy::Auto } else { Strategy::Textbook };
            let mut plan = plan_queens(&Options { strategy: strategy.into(), ..options })?;
            plan.started.tree_version = tree_version as i32;
            Ok(plan)
        };
        Arc::new(PreparedProblem::new(plan, None, None).unwrap())
    }

    /// The number of solutions in each shard of a count that started with `tree_version`.
    pub async fn count_shards(
        problem: Arc<PreparedProblem>,
        tree_version: u32,
    ) -> Result<Vec<i64>, Status> {
        let runtime = runtime(NonZeroUsize::MIN).unwrap();
        let payload = PayloadRef { sha256: String::new(), chunks: 0 };
        let spec = CountSpec {
            request: CountRequest { id: "test".to_owned(), shards: SHARDS, payload },
            tree: TreeIdentity { tree_version, dictionary_sha256: None },
        };
        let mut solutions = Vec::new();
        for index in 0..SHARDS {
            let input = ShardInput { spec: spec.clone(), index };
            let subtotal = count(&runtime, problem.clone(), &input, &Mutex::default()).await?;
            solutions.push(subtotal.solutions);
        }
        Ok(solutions)
    }

    #[tokio::test]
    async fn a_newer_worker_counts_shards_at_the_version_that_the_count_started_with() {
        let version_1 = count_shards(release(1), 1).await.unwrap();
        let version_2 = count_shards(release(2), 2).await.unwrap();
        assert_eq!((version_1.iter().sum::<i64>(), version_2.iter().sum::<i64>()), (724, 724));
        assert_ne!(version_1, version_2);
        assert_eq!(count_shards(release(2), 1).await.unwrap(), version_1);
    }

    #[tokio::test]
    async fn a_worker_that_lacks_the_version_counts_nothing() {
        let error = count_shards(release(1), 2).await.unwrap_err();
        let message = "the count started with tree_version 2, but the newest supported is 1";
        assert_eq!((error.code(), error.message()), (Code::FailedPrecondition, message));
    }
}
