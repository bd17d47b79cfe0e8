//! Streams one job's events to one client, at that client's pace.

use std::sync::Arc;

use tokio::sync::watch;
use tonic::Status;

use super::handle::{JobHandle, JobStatus};
use super::{JobManager, not_found};
use crate::error;
use crate::schema::watch_job_response::Event;

pub struct JobWatcher {
    jobs: Arc<JobManager>,
    updates: watch::Receiver<Arc<JobStatus>>,
    /// The status being sent. It is not replaced until all its solutions have been sent, so that
    /// its progress follows exactly the solutions that its token covers.
    status: Arc<JobStatus>,
    /// The events that open the stream, in reverse order.
    initial_events: Vec<Event>,
    next_solution: u64,
    progress_reports_seen: u64,
    has_ended: bool,
}

impl JobWatcher {
    pub(super) async fn new(
        jobs: Arc<JobManager>,
        job: Arc<JobHandle>,
        from_solution: u64,
    ) -> Result<Self, Status> {
        let mut updates = job.subscribe();
        let status = updates.borrow_and_update().clone();
        let number = status.record.number;
        let started = jobs.blocking(move |jobs| Ok(jobs.store.job_started(number)?)).await?;
        let started = Event::Started(started.ok_or_else(|| not_found(&status.record.id))?);
        let progress = (!status.is_finished()).then(|| Event::Progress(status.progress()));
        Ok(Self {
            jobs,
            updates,
            initial_events: progress.into_iter().chain([started]).collect(),
            next_solution: from_solution,
            progress_reports_seen: status.progress_reports,
            status,
            has_ended: false,
        })
    }

    /// `None` after the summary or an error.
    pub async fn next(&mut self) -> Option<Result<Event, Status>> {
        if self.has_ended {
            return None;
        }
        let event = self.next_event().await;
        self.has_ended = matches!(event, Ok(Event::Summary(_)) | Err(_));
        Some(event)
    }

    async fn next_event(&mut self) -> Result<Event, Status> {
        if let Some(event) = self.initial_events.pop() {
            return Ok(event);
        }
        loop {
            if self.jobs.shutdown.is_cancelled() && !self.updates.borrow().is_finished() {
                return Err(error::shutting_down());
            }
            if self.next_solution < self.status.record.next_solution_index {
                return self.next_solutions().await;
            }
            if let Some(summary) = self.status.summary() {
                return Ok(Event::Summary(summary));
            }
            if let Some(failure) = &self.status.record.failure {
                return Err(Status::new(failure.code.into(), &failure.message));
            }
            if self.progress_reports_seen < self.status.progress_reports {
                self.progress_reports_seen = self.status.progress_reports;
                return Ok(Event::Progress(self.status.progress()));
            }
            // This fails if the handle has been dropped, but its last update can still be read.
            self.jobs.shutdown.run_until_cancelled(self.updates.changed()).await;
            self.status = self.updates.borrow_and_update().clone();
        }
    }

    async fn next_solutions(&mut self) -> Result<Event, Status> {
        let (number, from) = (self.status.record.number, self.next_solution);
        let batch =
            self.jobs.blocking(move |jobs| Ok(jobs.store.job_solutions(number, from)?)).await?;
        let batch = batch.unwrap_or_default();
        // The solutions are missing only if the job has been deleted.
        let last = batch.solutions.last().ok_or_else(|| not_found(&self.status.record.id))?;
        self.next_solution = last.index as u64 + 1;
        Ok(Event::Solutions(batch))
    }
}
