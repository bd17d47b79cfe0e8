//! The queue of jobs, which limits how many run at once.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::handle::JobHandle;
use super::{JobManager, runner};
use crate::error;
use crate::schema::Failure;
use crate::store::JobRecord;

#[derive(Default)]
pub struct JobQueue {
    /// Every job that is not done, by id. Jobs that are done are only in the store.
    live: HashMap<String, Arc<JobHandle>>,
    /// Oldest first.
    waiting: VecDeque<Arc<JobHandle>>,
    running: usize,
}

impl JobQueue {
    pub fn len(&self) -> usize {
        self.live.len()
    }

    pub fn get(&self, id: &str) -> Option<Arc<JobHandle>> {
        self.live.get(id).cloned()
    }

    /// Does nothing if the id now belongs to a newer job.
    pub fn remove(&mut self, record: &JobRecord) {
        if self.get(&record.id).is_some_and(|job| job.status().record.number == record.number) {
            self.live.remove(&record.id);
        }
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

    pub(super) fn update_metrics(&self, queue: &JobQueue) {
        let failed = queue.live.len().saturating_sub(queue.running + queue.waiting.len());
        for (state, count) in
            [("queued", queue.waiting.len()), ("running", queue.running), ("failed", failed)]
        {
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
            if let Err(error) = result.unwrap_or_else(|_| Err(error::internal())) {
                tracing::error!(
                    job = job.status().record.id,
                    cause = error.message(),
                    "job failed"
                );
                job.update(|status| status.failure = Some(Failure::from(&error)));
            }
            let (mut queue, status) = (jobs.queue.lock(), job.status());
            if status.record.summary.is_some() {
                queue.remove(&status.record);
            }
            queue.running -= 1;
            jobs.start_waiting_jobs(&mut queue);
        });
    }
}
