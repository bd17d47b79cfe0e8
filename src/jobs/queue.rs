//! The queue of jobs, which limits how many run at once.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use tokio::task::spawn_blocking;
use tonic::Status;

use super::handle::JobHandle;
use super::{JobManager, MAX_UNFINISHED_JOBS, runner};
use crate::error;
use crate::store::JobRecord;

#[derive(Default)]
pub struct JobQueue {
    /// The unfinished jobs, by id. A job is only in the store once its summary or failure is stored.
    live: HashMap<String, Arc<JobHandle>>,
    /// Oldest first.
    waiting: VecDeque<Arc<JobHandle>>,
    running: usize,
    /// How many of the running jobs are waiting for memory. They are reported as queued.
    waiting_for_memory: usize,
    /// The number of failed jobs that are only in the store.
    pub stored_failures: usize,
}

impl JobQueue {
    /// Fails if there is no room for another unfinished job.
    pub fn check_capacity(&self) -> Result<(), Status> {
        if self.live.len() < MAX_UNFINISHED_JOBS {
            return Ok(());
        }
        Err(Status::resource_exhausted(format!(
            "the daemon has {MAX_UNFINISHED_JOBS} unfinished jobs, which is its limit"
        )))
    }

    pub fn get(&self, id: &str) -> Option<Arc<JobHandle>> {
        self.live.get(id).cloned()
    }

    /// Stops counting a job that was done or failed, because it was deleted or has a new state.
    pub fn remove_finished(&mut self, record: &JobRecord) {
        if !self.remove(record) && record.failure.is_some() {
            self.stored_failures = self.stored_failures.saturating_sub(1);
        }
    }

    /// Returns whether the job was in memory. Does nothing if the id now belongs to a newer job.
    fn remove(&mut self, record: &JobRecord) -> bool {
        self.get(&record.id).is_some_and(|job| job.status().record.number == record.number)
            && self.live.remove(&record.id).is_some()
    }
}

/// Reports a running job as queued until this is dropped.
pub struct MemoryWait<'a>(&'a JobManager, &'a JobHandle);

impl<'a> MemoryWait<'a> {
    pub fn begin(jobs: &'a JobManager, job: &'a JobHandle) -> Self {
        jobs.update_queue(|queue| queue.waiting_for_memory += 1);
        job.update(|status| status.is_running = false);
        Self(jobs, job)
    }
}

impl Drop for MemoryWait<'_> {
    fn drop(&mut self) {
        self.0.update_queue(|queue| queue.waiting_for_memory -= 1);
        self.1.update(|status| status.is_running = true);
    }
}

impl JobManager {
    pub(super) fn enqueue(self: &Arc<Self>, record: JobRecord) -> Arc<JobHandle> {
        let mut queue = self.queue.lock();
        let (id, job) = (record.id.clone(), JobHandle::new(record));
        queue.live.insert(id, job.clone());
        queue.waiting.push_back(job.clone());
        self.start_waiting_jobs(&mut queue);
        job
    }

    /// Starts a waiting job immediately, so that its runner can record its cancellation.
    pub(super) fn start_if_waiting(self: &Arc<Self>, job: &Arc<JobHandle>) {
        let mut queue = self.queue.lock();
        if let Some(position) = queue.waiting.iter().position(|waiting| Arc::ptr_eq(waiting, job)) {
            queue.waiting.remove(position);
            self.run(&mut queue, job.clone());
        }
    }

    fn start_waiting_jobs(self: &Arc<Self>, queue: &mut JobQueue) {
        while queue.running < self.limits.running.get()
            && !self.shutdown.is_cancelled()
            && let Some(job) = queue.waiting.pop_front()
        {
            self.run(queue, job);
        }
        self.update_metrics(queue);
    }

    pub(super) fn update_queue(&self, change: impl FnOnce(&mut JobQueue)) {
        let mut queue = self.queue.lock();
        change(&mut queue);
        self.update_metrics(&queue);
    }

    fn update_metrics(&self, queue: &JobQueue) {
        let unstored_failures =
            queue.live.len().saturating_sub(queue.running + queue.waiting.len());
        let failed = queue.stored_failures + unstored_failures;
        let queued = queue.waiting.len() + queue.waiting_for_memory;
        let running = queue.running - queue.waiting_for_memory;
        for (state, count) in [("queued", queued), ("running", running), ("failed", failed)] {
            self.runtime.metrics.set_jobs(state, count);
        }
    }

    fn run(self: &Arc<Self>, queue: &mut JobQueue, job: Arc<JobHandle>) {
        queue.running += 1;
        job.update(|status| status.is_running = true);
        let jobs = self.clone();
        self.runners.spawn(async move {
            // The inner task turns even a panic into a failure, after which the next job can start.
            let result = tokio::spawn(runner::run(jobs.clone(), job.clone())).await;
            match result.unwrap_or_else(|_| Err(error::internal())) {
                Ok(()) => jobs.end_run(&job, None),
                Err(error) => {
                    drop(spawn_blocking(move || jobs.record_failure(&job, &error)).await);
                }
            }
        });
    }

    /// Gives a running job's place to the next job. `stored` is the job's final record, if it was
    /// stored on behalf of the runner.
    pub(super) fn end_run(self: &Arc<Self>, job: &JobHandle, stored: Option<JobRecord>) {
        let mut queue = self.queue.lock();
        if let Some(record) = stored {
            queue.remove(&record);
            queue.stored_failures += usize::from(record.failure.is_some());
            job.update(|status| status.record = record);
        } else if job.status().record.summary.is_some() {
            queue.remove(&job.status().record);
        }
        queue.running -= 1;
        self.start_waiting_jobs(&mut queue);
    }
}
