//! Jobs: solves that outlive their caller and survive restarts of the daemon.
//!
//! The store is the source of truth. A job's runner consumes the solve's events like any client,
//! and stores each checkpoint atomically with the solutions that it covers. Watchers read solutions
//! from the store, and are only notified that there are more, so they cannot slow a job down or
//! make it buffer.

mod failure;
mod handle;
mod planning;
mod queue;
mod runner;
mod watcher;

use std::num::NonZeroUsize;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use prost::Message;
use sha2::{Digest, Sha256};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tonic::Status;
pub use watcher::JobWatcher;

use self::handle::JobHandle;
use self::queue::JobQueue;
use crate::dictionaries::DictionaryRegistry;
use crate::error;
use crate::input::{check_name, quote};
use crate::runtime::Runtime;
use crate::schema::{self, SolveRequest};
use crate::search::Simd;
use crate::store::{JobRecord, Store};

/// Each unfinished job takes a little memory.
const MAX_UNFINISHED_JOBS: usize = 10_000;

/// A page ends once it reaches this size, so that even with the largest job it stays under 4 MiB.
const PAGE_BYTES: usize = 2 << 20;

/// The operator's limits on jobs.
#[derive(Clone, Copy, Debug)]
pub struct JobLimits {
    /// How many jobs may run at once.
    pub running: NonZeroUsize,
    /// The total size of the solutions that one job may store.
    pub solution_bytes: u64,
}

pub struct JobManager {
    store: Arc<Store>,
    runtime: Arc<Runtime>,
    registry: Arc<DictionaryRegistry>,
    simd: Simd,
    limits: JobLimits,
    queue: Mutex<JobQueue>,
    /// Held while a job is looked up on disk, or is failed, retried or deleted, so that memory and the
    /// store agree and no job is queued twice.
    lookup: Mutex<()>,
    /// Held while a new job is validated with more memory than the budget has free.
    overdraft_lock: tokio::sync::Mutex<()>,
    runners: TaskTracker,
    shutdown: CancellationToken,
}

impl JobManager {
    /// Queues the unfinished jobs in the store.
    pub async fn start(
        store: Arc<Store>,
        runtime: Arc<Runtime>,
        registry: Arc<DictionaryRegistry>,
        simd: Simd,
        limits: JobLimits,
    ) -> Result<Arc<Self>, Status> {
        let (queue, lookup, overdraft_lock, runners) = Default::default();
        let shutdown = runtime.shutdown_token();
        let jobs = Arc::new(Self {
            store,
            runtime,
            registry,
            simd,
            limits,
            queue,
            lookup,
            overdraft_lock,
            runners,
            shutdown,
        });
        jobs.blocking(Self::load_unfinished_jobs).await?;
        Ok(jobs)
    }

    /// After the runtime's shutdown, waits until every running job has stored its checkpoint.
    pub async fn wait_for_checkpoints(&self) {
        self.runners.close();
        self.runners.wait().await;
    }

    pub async fn create(
        self: &Arc<Self>,
        id: String,
        mut request: SolveRequest,
    ) -> Result<schema::Job, Status> {
        let id = if id.is_empty() { uuid::Uuid::new_v4().to_string() } else { id };
        check_name("id", &id)?;
        request.options.get_or_insert_default();
        let request = Arc::new(request);

        let (existing_id, hashed) = (id.clone(), request.clone());
        let (existing, request_hash) = self
            .blocking(move |jobs| {
                Ok((jobs.look_up(&existing_id)?, Sha256::digest(hashed.encode_to_vec()).to_vec()))
            })
            .await?;
        let job = match existing {
            Some(job) => job,
            None => {
                self.add(
                    JobRecord { id, request_hash: request_hash.clone(), ..JobRecord::default() },
                    request,
                )
                .await?
            }
        };
        let status = job.status();
        if status.record.request_hash != request_hash {
            let id = quote(&status.record.id);
            return Err(Status::already_exists(format!(
                "job {id} already exists with a different request"
            )));
        }
        Ok(status.to_message())
    }

    pub async fn get(self: &Arc<Self>, id: String) -> Result<schema::Job, Status> {
        Ok(self.find(id).await?.status().to_message())
    }

    /// The request that the job was created with.
    pub async fn request(self: &Arc<Self>, id: String) -> Result<SolveRequest, Status> {
        let number = self.find(id.clone()).await?.status().record.number;
        self.blocking(move |jobs| jobs.store.job_request(number)?.ok_or_else(|| not_found(&id)))
            .await
    }

    pub async fn cancel(self: &Arc<Self>, id: String) -> Result<schema::Job, Status> {
        let mut job = self.find(id.clone()).await?;
        loop {
            job.cancelled.cancel();
            self.start_if_waiting(&job);
            let mut updates = job.subscribe();
            let finished = updates.wait_for(|status| status.is_finished());
            let status = match self.shutdown.run_until_cancelled(finished).await {
                Some(Ok(status)) => status.clone(),
                _ => return Err(error::shutting_down()),
            };
            if status.record.failure.is_none() {
                return Ok(status.to_message());
            }
            // If another call has retried the job meanwhile, the next round cancels that run.
            job = self.cancel_if_failed(id.clone()).await?;
        }
    }

    pub async fn delete(self: &Arc<Self>, id: String) -> Result<(), Status> {
        check_name("id", &id)?;
        self.blocking(move |jobs| {
            let lookup = jobs.lookup.lock();
            let status = jobs.look_up_locked(&lookup, &id)?.ok_or_else(|| not_found(&id))?.status();
            if !status.is_finished() {
                let id = quote(&id);
                return Err(Status::failed_precondition(format!(
                    "job {id} is unfinished: cancel it first"
                )));
            }
            jobs.store.delete_job(&status.record)?;
            jobs.update_queue(|queue| queue.remove_finished(&status.record));
            Ok(())
        })
        .await
    }

    /// Returns up to `count` jobs that are older than job number `before`, newest first. If there
    /// are more, also returns the `before` of the next page.
    pub async fn list(
        self: &Arc<Self>,
        mut before: u64,
        count: usize,
    ) -> Result<(Vec<schema::Job>, Option<u64>), Status> {
        self.blocking(move |jobs| {
            let (mut page, mut bytes) = (Vec::new(), 0);
            while let Some(record) = jobs.store.job_before(before)? {
                if page.len() == count || bytes >= PAGE_BYTES {
                    return Ok((page, Some(before)));
                }
                before = record.number;
                let live = jobs.queue.lock().get(&record.id);
                let job = live.unwrap_or_else(|| JobHandle::new(record)).status().to_message();
                bytes += job.encoded_len();
                page.push(job);
            }
            Ok((page, None))
        })
        .await
    }

    pub async fn watch(
        self: &Arc<Self>,
        id: String,
        from_solution: u64,
    ) -> Result<JobWatcher, Status> {
        JobWatcher::new(self.clone(), self.find(id).await?, from_solution).await
    }

    async fn find(self: &Arc<Self>, id: String) -> Result<Arc<JobHandle>, Status> {
        check_name("id", &id)?;
        self.blocking(move |jobs| jobs.look_up(&id)?.ok_or_else(|| not_found(&id))).await
    }

    /// Looks in memory and then in the store. An unfinished job that is only in the store is queued.
    fn look_up(self: &Arc<Self>, id: &str) -> Result<Option<Arc<JobHandle>>, Status> {
        self.look_up_locked(&self.lookup.lock(), id)
    }

    fn look_up_locked(
        self: &Arc<Self>,
        _lookup: &MutexGuard<'_, ()>,
        id: &str,
    ) -> Result<Option<Arc<JobHandle>>, Status> {
        if let Some(job) = self.queue.lock().get(id) {
            return Ok(Some(job));
        }
        Ok(self.store.job(id)?.map(|record| self.handle_of_stored(record)))
    }

    /// The handle of a job that is not in memory. The job is queued unless it is done or failed.
    fn handle_of_stored(self: &Arc<Self>, record: JobRecord) -> Arc<JobHandle> {
        let is_finished = record.summary.is_some() || record.failure.is_some();
        if is_finished { JobHandle::new(record) } else { self.enqueue(record) }
    }

    /// Runs `work` on a thread that may block on the disk.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Arc<Self>) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let jobs = self.clone();
        error::blocking(move || work(&jobs)).await
    }
}

fn not_found(id: &str) -> Status {
    Status::not_found(format!("there is no job {}", quote(id)))
}
