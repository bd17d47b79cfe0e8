//! Which jobs run, and which wait their turn.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::job::Job;
use super::{Jobs, runner};
use crate::error;
use crate::schema::Failure;
use crate::store::JobRecord;

#[derive(Default)]
pub struct Queue {
    /// Every job that is not done, by id. The others are only on disk.
    live: HashMap<String, Arc<Job>>,
    /// Oldest first.
    waiting: VecDeque<Arc<Job>>,
    running: usize,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.live.len()
    }

    pub fn get(&self, id: &str) -> Option<Arc<Job>> {
        self.live.get(id).cloned()
    }

    /// Leaves a newer job of the same id alone.
    pub fn forget(&mut self, record: &JobRecord) {
        if self.get(&record.id).is_some_and(|job| job.status().record.number == record.number) {
            self.live.remove(&record.id);
        }
    }
}

impl Jobs {
    pub(super) fn enqueue(self: &Arc<Self>, record: JobRecord) -> Arc<Job> {
        let mut queue = self.queue.lock();
        let (id, job) = (record.id.clone(), Job::new(record));
        queue.live.insert(id, job.clone());
        queue.waiting.push_back(job.clone());
        self.run_those_due(&mut queue);
        job
    }

    /// Starts a job at once if it is waiting, so that it can see that it is cancelled.
    pub(super) fn run_out_of_turn(self: &Arc<Self>, job: &Arc<Job>) {
        let mut queue = self.queue.lock();
        if let Some(place) = queue.waiting.iter().position(|waiting| Arc::ptr_eq(waiting, job)) {
            queue.waiting.remove(place);
            self.run(&mut queue, job.clone());
        }
    }

    fn run_those_due(self: &Arc<Self>, queue: &mut Queue) {
        while queue.running < self.limits.running.get()
            && !self.shutdown.is_cancelled()
            && let Some(job) = queue.waiting.pop_front()
        {
            self.run(queue, job);
        }
        self.count_jobs(queue);
    }

    pub(super) fn count_jobs(&self, queue: &Queue) {
        let failed = queue.live.len().saturating_sub(queue.running + queue.waiting.len());
        for (state, count) in
            [("queued", queue.waiting.len()), ("running", queue.running), ("failed", failed)]
        {
            self.runtime.metrics.set_jobs(state, count);
        }
    }

    fn run(self: &Arc<Self>, queue: &mut Queue, job: Arc<Job>) {
        queue.running += 1;
        job.update(|status| status.is_running = true);
        let jobs = self.clone();
        self.runners.spawn(async move {
            // A task of its own, so that even a panic ends as a failure and frees the job's place.
            let ended = tokio::spawn(runner::run(jobs.clone(), job.clone())).await;
            if let Err(error) = ended.unwrap_or_else(|_| Err(error::internal())) {
                tracing::error!(
                    job = job.status().record.id,
                    cause = error.message(),
                    "job failed"
                );
                job.update(|status| status.failure = Some(Failure::from(&error)));
            }
            let (mut queue, status) = (jobs.queue.lock(), job.status());
            if status.record.summary.is_some() {
                queue.forget(&status.record);
            }
            queue.running -= 1;
            jobs.run_those_due(&mut queue);
        });
    }
}
