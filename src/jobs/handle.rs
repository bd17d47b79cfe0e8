//! The in-memory handle of a job, through which any number of watchers follow its status.

use std::sync::Arc;

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::runtime::MAX_TOKEN_BYTES;
use crate::schema::{self, JobState, Progress, Summary};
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
    /// The disk space of the solutions in a checkpoint that could not be stored.
    pub failed_checkpoint_bytes: u64,
    /// Incremented whenever watchers should be sent a `Progress` event.
    pub progress_reports: u64,
}

impl JobHandle {
    pub fn new(record: JobRecord) -> Arc<Self> {
        let status = JobStatus {
            record,
            is_running: false,
            failed_checkpoint_bytes: 0,
            progress_reports: 0,
        };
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
        self.record.summary.is_some() || self.record.failure.is_some()
    }

    pub fn progress(&self) -> Progress {
        let progress = self.record.progress.clone();
        Progress { resume_token: omit_if_too_long(progress.resume_token), ..progress }
    }

    pub fn summary(&self) -> Option<Summary> {
        let summary = self.record.summary.clone()?;
        // A summary's token is always that of the last checkpoint, and may be stored only there.
        let resume_token = omit_if_too_long(self.record.progress.resume_token.clone());
        Some(Summary { resume_token, ..summary })
    }

    pub fn to_message(&self) -> schema::Job {
        let state = match self {
            _ if self.record.failure.is_some() => JobState::Failed,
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
            error: self.record.failure.clone(),
        }
    }
}

/// A checkpoint's token may have any length, but a client is sent only one within the limit.
fn omit_if_too_long(token: String) -> String {
    if token.len() <= MAX_TOKEN_BYTES { token } else { String::new() }
}
