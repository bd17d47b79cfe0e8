//! A Temporal worker, which runs the workflow and counts shards on this machine's cores.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use temporalio_sdk::runtime::RuntimeOptions;
use temporalio_sdk::runtime::worker_tuner::{FixedSizeSlotSupplier, TunerHolder};
use temporalio_sdk::{Runtime as SdkRuntime, WorkerOptions};

use super::activities::Activities;
use super::client::TemporalClient;
use super::shard;
use super::workflow::CountWorkflow;
use crate::dictionaries::LocalFiles;
use crate::runtime::Runtime;
use crate::search::Simd;

/// How long a workflow task waits for the worker that has cached the workflow, before any other
/// worker may take it.
const STICKY_TIMEOUT: Duration = Duration::from_secs(3);

/// A count has at most 21 running workflows. One that is evicted is replayed when next needed.
const CACHED_WORKFLOWS: usize = 100;

/// How long a worker that is shutting down tries to hand its shards back to the server.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

/// The number of slots for workflow tasks, and also for preflights.
const SHORT_TASK_SLOTS: usize = 8;

pub struct WorkerConfig {
    pub threads: NonZeroUsize,
    /// How many shards run at a time. They share the threads.
    pub slots: NonZeroUsize,
    /// How often each running shard sends its checkpoint to the server.
    pub heartbeat_interval: Duration,
    pub simd: Simd,
    pub files: LocalFiles,
}

pub struct Worker {
    worker: temporalio_sdk::Worker,
    runtime: Arc<Runtime>,
    _sdk_runtime: SdkRuntime,
}

impl Worker {
    pub fn new(
        temporal: &TemporalClient,
        task_queue: &str,
        config: WorkerConfig,
    ) -> Result<Self, String> {
        let WorkerConfig { threads, slots, heartbeat_interval, simd, files } = config;
        let runtime = shard::runtime(threads);
        let runtime =
            Arc::new(runtime.map_err(|error| format!("cannot start {threads} threads: {error}"))?);
        let identity = temporal.identity.clone();
        tracing::info!(identity, threads, slots, simd = simd.name(), "worker opened");
        let activities = Activities {
            identity,
            runtime: runtime.clone(),
            heartbeat_interval,
            simd,
            files,
            problems: Default::default(),
        };

        let tuner = TunerHolder::builder()
            .activity_task_slot_supplier(FixedSizeSlotSupplier::new(slots.get()))
            .workflow_task_slot_supplier(FixedSizeSlotSupplier::new(SHORT_TASK_SLOTS))
            .local_activity_task_slot_supplier(FixedSizeSlotSupplier::new(SHORT_TASK_SLOTS))
            .nexus_task_slot_supplier(FixedSizeSlotSupplier::new(1));
        let options = WorkerOptions::new(task_queue)
            .tuner(tuner.build())
            .max_cached_workflows(CACHED_WORKFLOWS)
            // Otherwise the SDK would delay heartbeats for 80% of their timeout.
            .max_heartbeat_throttle_interval(heartbeat_interval)
            .sticky_queue_schedule_to_start_timeout(STICKY_TIMEOUT)
            .register_activities(activities)
            .register_workflow::<CountWorkflow>()
            .map_err(cannot_start)?;
        let sdk_runtime =
            SdkRuntime::from_current_tokio(RuntimeOptions::default()).map_err(cannot_start)?;
        let worker =
            temporalio_sdk::Worker::new(&sdk_runtime, temporal.client.clone(), options.build());
        Ok(Self { worker: worker.map_err(cannot_start)?, runtime, _sdk_runtime: sdk_runtime })
    }

    /// Runs until `shutdown` completes, and then hands its shards back with their latest tokens.
    pub async fn serve(mut self, shutdown: impl Future<Output = ()>) -> Result<(), String> {
        let stop_polling = self.worker.shutdown_handle();
        let stopping = async {
            shutdown.await;
            tracing::info!("shutting down");
            stop_polling();
            self.runtime.shut_down();
            tokio::time::sleep(SHUTDOWN_TIMEOUT).await;
        };
        tokio::select! {
            served = self.worker.run() => served.map_err(|error| format!("the worker failed: {error}")),
            () = stopping => {
                tracing::warn!("Temporal does not answer: shards go on from their last heartbeats");
                Ok(())
            }
        }
    }
}

fn cannot_start(cause: impl std::fmt::Display) -> String {
    format!("cannot start the worker: {cause}")
}
