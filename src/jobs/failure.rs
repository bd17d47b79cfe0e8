//! Failed jobs: storing a failure, and retrying or cancelling the job afterwards.
//!
//! A job whose failure is stored leaves memory, like one that is done. If even the failure cannot be
//! stored, the job stays in memory, counts as unfinished, and continues at the next start.

use std::sync::Arc;

use tonic::Status;

use super::handle::JobHandle;
use super::{JobManager, MAX_UNFINISHED_JOBS, not_found, runner};
use crate::input::check_name;
use crate::schema::{self, Failure};
use crate::store::{self, JobRecord, Priority};

/// The space that a commit needs besides its solutions, generously rounded up.
const COMMIT_OVERHEAD_BYTES: u64 = 1 << 20;

impl JobManager {
    /// Queues the store's unfinished jobs, oldest first. If the disk has room, that includes the jobs
    /// that failed because it was full. Their next checkpoint clears the stored failure.
    pub(super) fn load_unfinished_jobs(self: &Arc<Self>) -> Result<(), Status> {
        let mut unfinished = self.store.unfinished_jobs(MAX_UNFINISHED_JOBS)?;
        let mut retried = unfinished.out_of_disk;
        if let Some(most) = retried.iter().filter_map(|record| record.needed_disk_bytes).max() {
            let free = self.store.free_space(most);
            retried.retain(|record| record.needed_disk_bytes <= Some(free));
        }
        retried.truncate(MAX_UNFINISHED_JOBS.saturating_sub(unfinished.runnable.len()));
        self.update_queue(|queue| queue.stored_failures = unfinished.failed - retried.len());
        retried.iter_mut().for_each(JobRecord::clear_failure);
        unfinished.runnable.extend(retried);
        unfinished.runnable.sort_by_key(|record| record.number);
        for record in unfinished.runnable {
            self.enqueue(record);
        }
        Ok(())
    }

    /// Ends a job whose runner returned `error`, and frees its place among the running jobs.
    pub(super) fn record_failure(self: &Arc<Self>, job: &JobHandle, error: &Status) {
        let _lookup = self.lookup.lock();
        let mut record = job.status().record.clone();
        // A cancellation whose last solutions do not fit on the disk ends at the last checkpoint.
        if job.cancelled.is_cancelled()
            && let Ok(cancelled) = self.store_cancellation(&record)
        {
            return self.end_run(job, Some(cancelled));
        }

        tracing::error!(job = record.id, cause = error.message(), "job failed");
        let needed_disk_bytes = store::is_disk_full(error)
            .then(|| job.status().failed_checkpoint_bytes + COMMIT_OVERHEAD_BYTES);
        let fail = |record: &mut JobRecord| {
            // A commit can succeed and still report an error, so the job may be done after all.
            if record.summary.is_none() {
                record.failure = Some(Failure::from(error));
                record.needed_disk_bytes = needed_disk_bytes;
            }
        };
        // The shutdown itself may have caused the error, so the job continues at the next start.
        let stored = match self.shutdown.is_cancelled() {
            true => None,
            false => {
                self.store.amend_job(record.number, Priority::Bookkeeping, fail).ok().flatten()
            }
        };
        if stored.is_none() {
            fail(&mut record);
            job.update(|status| status.record = record);
        }
        self.end_run(job, stored);
    }

    /// Queues a failed job again. Any other job is returned unchanged.
    pub async fn retry(self: &Arc<Self>, id: String) -> Result<schema::Job, Status> {
        let job = self.change_if_failed(id, |jobs, failed| {
            let queue = jobs.queue.lock();
            if queue.get(&failed.id).is_none() {
                queue.check_capacity()?;
            }
            drop(queue);
            let record =
                jobs.store.amend_job(failed.number, Priority::Normal, JobRecord::clear_failure)?;
            let record = record.ok_or_else(|| not_found(&failed.id))?;
            jobs.update_queue(|queue| queue.remove_finished(failed));
            Ok(jobs.handle_of_stored(record))
        });
        Ok(job.await?.status().to_message())
    }

    /// Finishes a failed job as cancelled. Any other job is returned unchanged.
    pub(super) async fn cancel_if_failed(
        self: &Arc<Self>,
        id: String,
    ) -> Result<Arc<JobHandle>, Status> {
        self.change_if_failed(id, |jobs, failed| {
            let cancelled = jobs.store_cancellation(failed)?;
            jobs.update_queue(|queue| queue.remove_finished(failed));
            Ok(JobHandle::new(cancelled))
        })
        .await
    }

    async fn change_if_failed(
        self: &Arc<Self>,
        id: String,
        change: fn(&Arc<Self>, &JobRecord) -> Result<Arc<JobHandle>, Status>,
    ) -> Result<Arc<JobHandle>, Status> {
        check_name("id", &id)?;
        self.blocking(move |jobs| {
            let lookup = jobs.lookup.lock();
            let job = jobs.look_up_locked(&lookup, &id)?.ok_or_else(|| not_found(&id))?;
            let status = job.status();
            if status.record.failure.is_some() { change(jobs, &status.record) } else { Ok(job) }
        })
        .await
    }

    fn store_cancellation(&self, record: &JobRecord) -> Result<JobRecord, Status> {
        let stored = self.store.amend_job(record.number, Priority::Cleanup, |record| {
            record.clear_failure();
            if record.summary.is_none() {
                record.summary = Some(runner::cancelled_summary(record));
            }
        });
        stored?.ok_or_else(|| not_found(&record.id))
    }
}
