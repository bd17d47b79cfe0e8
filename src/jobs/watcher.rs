//! Follows one job for one client, at that client's pace.

use std::sync::Arc;

use tokio::sync::watch;
use tonic::Status;

use super::job::{Job, JobStatus};
use super::{Jobs, not_found};
use crate::error;
use crate::schema::watch_job_response::Event;

pub struct Watcher {
    jobs: Arc<Jobs>,
    updates: watch::Receiver<Arc<JobStatus>>,
    /// The status being told. It is kept until its solutions are all sent, so that its progress
    /// follows exactly the solutions that its token covers.
    status: Arc<JobStatus>,
    /// The first events, the next one last.
    opening: Vec<Event>,
    next_solution: u64,
    announcements_seen: u64,
    has_ended: bool,
}

impl Watcher {
    pub(super) async fn new(
        jobs: Arc<Jobs>,
        job: Arc<Job>,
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
            opening: progress.into_iter().chain([started]).collect(),
            next_solution: from_solution,
            announcements_seen: status.announcements,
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
        if let Some(event) = self.opening.pop() {
            return Ok(event);
        }
        loop {
            if self.jobs.shutdown.is_cancelled() && !self.updates.borrow().is_finished() {
                return Err(error::shutting_down());
            }
            if self.next_solution < self.status.record.solutions_end {
                return self.next_solutions().await;
            }
            if let Some(summary) = self.status.summary() {
                return Ok(Event::Summary(summary));
            }
            if let Some(failure) = &self.status.failure {
                return Err(Status::new(failure.code.into(), &failure.message));
            }
            if self.announcements_seen < self.status.announcements {
                self.announcements_seen = self.status.announcements;
                return Ok(Event::Progress(self.status.progress()));
            }
            // A job that is gone from memory has made its last update, which is read below.
            self.jobs.shutdown.run_until_cancelled(self.updates.changed()).await;
            self.status = self.updates.borrow_and_update().clone();
        }
    }

    async fn next_solutions(&mut self) -> Result<Event, Status> {
        let (number, from) = (self.status.record.number, self.next_solution);
        let batch =
            self.jobs.blocking(move |jobs| Ok(jobs.store.job_solutions(number, from)?)).await?;
        let batch = batch.unwrap_or_default();
        // The job has been deleted if they are missing.
        let last = batch.solutions.last().ok_or_else(|| not_found(&self.status.record.id))?;
        self.next_solution = last.index as u64 + 1;
        Ok(Event::Solutions(batch))
    }
}
