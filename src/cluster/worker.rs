//! Serves a task queue with this machine's cores.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use temporalio_sdk::runtime::RuntimeOptions;
use temporalio_sdk::runtime::worker_tuner::{FixedSizeSlotSupplier, TunerHolder};
use temporalio_sdk::{Runtime as SdkRuntime, WorkerOptions};

use super::Server;
use super::activities::{Activities, HEARTBEAT_INTERVAL};
use super::workflow::Count;
use crate::dictionaries::LocalFiles;
use crate::metrics::Metrics;
use crate::runtime::Runtime;
use crate::search::Simd;

/// How long a workflow waits for the worker that knows it before any other may take it.
const STICKY_TIMEOUT: Duration = Duration::from_secs(3);

/// A count has 21 open at most. The others are replayed when they are next needed.
const CACHED_WORKFLOWS: usize = 100;

/// How long a worker that is told to stop tries to give its shards back.
const LEAVING_TIMEOUT: Duration = Duration::from_secs(10);

/// For workflow tasks, and again for surveys. Both are short.
const LIGHT_SLOTS: usize = 8;

/// What a worker counts with.
pub struct Machine {
    pub threads: NonZeroUsize,
    /// How many shards it holds at a time. They share the threads.
    pub slots: NonZeroUsize,
    pub simd: Simd,
    pub files: LocalFiles,
}

pub struct Worker {
    worker: temporalio_sdk::Worker,
    runtime: Arc<Runtime>,
    _sdk_runtime: SdkRuntime,
}

impl Worker {
    pub fn new(server: &Server, task_queue: &str, machine: Machine) -> Result<Self, String> {
        let Machine { threads, slots, simd, files } = machine;
        let runtime = Runtime::new(threads, Arc::new(Metrics::new()));
        let runtime =
            Arc::new(runtime.map_err(|error| format!("cannot start {threads} threads: {error}"))?);
        let identity = server.identity.clone();
        tracing::info!(identity, threads, slots, simd = simd.name(), "worker opened");
        let activities = Activities {
            identity,
            runtime: runtime.clone(),
            simd,
            files,
            subjects: Default::default(),
        };

        let tuner = TunerHolder::builder()
            .activity_task_slot_supplier(FixedSizeSlotSupplier::new(slots.get()))
            .workflow_task_slot_supplier(FixedSizeSlotSupplier::new(LIGHT_SLOTS))
            .local_activity_task_slot_supplier(FixedSizeSlotSupplier::new(LIGHT_SLOTS))
            .nexus_task_slot_supplier(FixedSizeSlotSupplier::new(1));
        let options = WorkerOptions::new(task_queue)
            .tuner(tuner.build())
            .max_cached_workflows(CACHED_WORKFLOWS)
            .max_heartbeat_throttle_interval(HEARTBEAT_INTERVAL)
            .sticky_queue_schedule_to_start_timeout(STICKY_TIMEOUT)
            .register_activities(activities)
            .register_workflow::<Count>()
            .map_err(cannot_start)?;
        let sdk_runtime =
            SdkRuntime::from_current_tokio(RuntimeOptions::default()).map_err(cannot_start)?;
        let worker =
            temporalio_sdk::Worker::new(&sdk_runtime, server.client.clone(), options.build());
        Ok(Self { worker: worker.map_err(cannot_start)?, runtime, _sdk_runtime: sdk_runtime })
    }

    /// Works until `shutdown` ends, and then gives its shards back with their last tokens.
    pub async fn serve(mut self, shutdown: impl Future<Output = ()>) -> Result<(), String> {
        let stop_polling = self.worker.shutdown_handle();
        let stopping = async {
            shutdown.await;
            tracing::info!("shutting down");
            stop_polling();
            self.runtime.shut_down();
            tokio::time::sleep(LEAVING_TIMEOUT).await;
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
