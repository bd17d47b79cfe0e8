//! The in-memory handle of a job, through which any number of watchers follow its status.

use std::sync::Arc;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::runtime::MAX_TOKEN_BYTES;
use crate::schema::{self, Failure, JobState, Progress, Summary};
use crate::store::JobRecord;

pub struct JobHandle {
    status: watch::Sender<Arc<JobStatus>>,
    pub cancelled: CancellationToken,
}

#[derive(Clone)]
pub struct JobStatus {
    /// The progress may be newer than the stored record's, but every solution is already stored.
    pub record: JobRecord,
    pub is_running: bool,
    /// This is never stored. The usual cause is a full disk, so after a restart the job should
    /// continue instead of remaining failed.
    pub failure: Option<Failure>,
    /// Incremented whenever watchers should be sent a `Progress` event.
    pub progress_reports: u64,
}

impl JobHandle {
    pub fn new(record: JobRecord) -> Arc<Self> {
        let status = JobStatus { record, is_running: false, failure: None, progress_reports: 0 };
        Arc::new(Self {
            status: watch::Sender::new(Arc::new(status)),
            cancelled: CancellationToken::new(),
        })
    }

    pub fn status(&self) -> Arc<JobStatus> {
        self.status.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Arc<JobStatus>> {
        self.status.subscribe()
    }

    pub fn update(&self, change: impl FnOnce(&mut JobStatus)) {
        self.status.send_modify(|status| change(Arc::make_mut(status)));
    }
}

impl JobStatus {
    pub fn is_finished(&self) -> bool {
        self.record.summary.is_some() || self.failure.is_some()
    }

    pub fn progress(&self) -> Progress {
        let progress = self.record.progress.clone();
        Progress { resume_token: omit_if_too_long(progress.resume_token), ..progress }
    }

    pub fn summary(&self) -> Option<Summary> {
        let summary = self.record.summary.clone()?;
        Some(Summary { resume_token: omit_if_too_long(summary.resume_token), ..summary })
    }

    pub fn to_message(&self) -> schema::Job {
        let state = match self {
            Self { failure: Some(_), .. } => JobState::Failed,
            _ if self.is_finished() => JobState::Done,
            Self { is_running: true, .. } => JobState::Running,
            _ => JobState::Queued,
        };
        schema::Job {
            id: self.record.id.clone(),
            state: state.into(),
            create_time: self.record.create_time,
            progress: Some(self.progress()),
            summary: self.summary(),
            error: self.failure.clone(),
        }
    }
}

/// A checkpoint's token may have any length, but a client is sent only one within the limit.
fn omit_if_too_long(token: String) -> String {
    if token.len() <= MAX_TOKEN_BYTES { token } else { String::new() }
}
