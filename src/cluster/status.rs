//! Reads the progress and the outcome of a count. This needs only the server, and no worker.

use std::collections::BTreeSet;
use std::fmt;
use std::time::{Duration, SystemTime};

use futures_util::future::try_join_all;
use temporalio_client::errors::{WorkflowGetResultError, WorkflowInteractionError};
use temporalio_client::{WorkflowExecutionDescription, WorkflowExecutionStatus};
use temporalio_common::protos::temporal::api::enums::v1::PendingActivityState;
use temporalio_common::protos::temporal::api::failure::v1::Failure;
use temporalio_common::protos::temporal::api::failure::v1::failure::FailureInfo;

use super::client::{TemporalClient, cause};
use super::history::read_termination_reason;
use super::messages::{
    CANCELLED_WITHOUT_WORKER, CountRequest, CountResult, DECLINED, REQUEST_MEMO, SUBTOTAL_MEMO,
    ShardCheckpoint, Subtotal,
};
use super::workflow::CountWorkflow;
use crate::input::quote;

pub struct CountStatus {
    pub shards: u32,
    pub task_queue: String,
    /// The time from the count's start until now, or until it ended.
    pub elapsed: Duration,
    /// Whether the preflight has finished, so that shards have been scheduled.
    pub has_started: bool,
    pub progress: ShardProgress,
    pub outcome: Option<CountOutcome>,
}

#[derive(Default)]
pub struct ShardProgress {
    pub shards_done: u32,
    pub shards_running: u32,
    /// The sum of `fraction_done` over the unfinished shards.
    partial_shards: f64,
    pub nodes: i64,
    /// The reasons that workers gave for leaving shards to other workers.
    pub decline_reasons: BTreeSet<String>,
}

pub enum CountOutcome {
    Counted(CountResult),
    Cancelled,
    Terminated(Termination),
    Failed(String),
}

/// An operator stopped the workflow with Temporal's own tools.
pub struct Termination {
    reason: String,
}

impl fmt::Display for Termination {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reason.as_str() {
            "" => write!(formatter, "terminated without a reason"),
            reason => write!(formatter, "terminated with the reason {reason:?}"),
        }
    }
}

impl CountStatus {
    /// An estimate, which assumes that all shards have the same size.
    pub fn fraction_done(&self) -> f64 {
        (f64::from(self.progress.shards_done) + self.progress.partial_shards)
            / f64::from(self.shards)
    }
}

impl TemporalClient {
    pub async fn status(&self, id: &str) -> Result<CountStatus, String> {
        let (request, count) = self.describe_count(id).await?;
        let mut progress = ShardProgress::default();
        progress.add(&count);
        // A group is either in the count's subtotal or among its pending children, never both.
        let groups =
            count.raw().pending_children.iter().map(|child| self.describe(&child.workflow_id));
        try_join_all(groups).await?.iter().flatten().for_each(|group| progress.add(group));

        let outcome = match count.status() {
            WorkflowExecutionStatus::Running | WorkflowExecutionStatus::Paused => None,
            _ => Some(self.outcome(id).await?),
        };
        let end = count.close_time().unwrap_or_else(SystemTime::now);
        let elapsed = count.start_time().and_then(|start| end.duration_since(start).ok());
        Ok(CountStatus {
            shards: request.shards,
            task_queue: count.task_queue().to_owned(),
            elapsed: elapsed.unwrap_or_default(),
            has_started: subtotal(&count).is_some(),
            progress,
            outcome,
        })
    }

    /// Waits for the count to end.
    pub async fn outcome(&self, id: &str) -> Result<CountOutcome, String> {
        match self
            .client
            .get_workflow_handle::<CountWorkflow>(id)
            .get_result(Default::default())
            .await
        {
            Ok(result) => Ok(CountOutcome::Counted(result)),
            Err(WorkflowGetResultError::Failed(error)) => {
                Ok(CountOutcome::Failed(self.describe_failure(error.failure()).await?))
            }
            Err(WorkflowGetResultError::Cancelled { .. }) => Ok(CountOutcome::Cancelled),
            Err(WorkflowGetResultError::Terminated { .. }) => {
                Ok(match self.termination(id).await? {
                    Termination { reason } if reason == CANCELLED_WITHOUT_WORKER => {
                        CountOutcome::Cancelled
                    }
                    termination => CountOutcome::Terminated(termination),
                })
            }
            Err(WorkflowGetResultError::Rpc(status)) => Err(self.call_error(cause(&status))),
            Err(error) => Err(self.call_error(cause(&error))),
        }
    }

    /// Describes the root cause. The outer failures say only that an activity or a group failed.
    async fn describe_failure(&self, mut failure: &Failure) -> Result<String, String> {
        let mut group = None;
        while let Some(cause) = &failure.cause {
            if let Some(FailureInfo::ChildWorkflowExecutionFailureInfo(child)) =
                &failure.failure_info
            {
                group = child.workflow_execution.as_ref().map(|child| &child.workflow_id);
            }
            failure = cause;
        }
        match (group, &failure.failure_info) {
            (Some(group), Some(FailureInfo::TerminatedFailureInfo(_))) => {
                Ok(format!("its group {group} was {}", self.termination(group).await?))
            }
            _ => Ok(failure.message.clone()),
        }
    }

    async fn termination(&self, id: &str) -> Result<Termination, String> {
        let reason = read_termination_reason(&self.client, id).await;
        Ok(Termination { reason: reason.map_err(|cause| self.call_error(cause))? })
    }

    pub(super) async fn describe_count(
        &self,
        id: &str,
    ) -> Result<(CountRequest, WorkflowExecutionDescription), String> {
        let missing = || format!("Temporal at {} has no count {}", self.address, quote(id));
        let count = self.describe(id).await?.ok_or_else(missing)?;
        let request = count.memo().get(REQUEST_MEMO).ok().flatten();
        Ok((request.ok_or_else(|| format!("the workflow {} is not a count", quote(id)))?, count))
    }

    async fn describe(&self, id: &str) -> Result<Option<WorkflowExecutionDescription>, String> {
        match self
            .client
            .get_workflow_handle::<CountWorkflow>(id)
            .describe(Default::default())
            .await
        {
            Ok(description) => Ok(Some(description)),
            Err(WorkflowInteractionError::NotFound(_)) => Ok(None),
            Err(error) => Err(self.call_error(cause(&error))),
        }
    }
}

impl ShardProgress {
    fn add(&mut self, workflow: &WorkflowExecutionDescription) {
        let subtotal = subtotal(workflow).unwrap_or_default();
        self.shards_done += subtotal.shards;
        self.nodes = self.nodes.saturating_add(subtotal.nodes);
        for shard in &workflow.raw().pending_activities {
            self.shards_running += u32::from(shard.state() == PendingActivityState::Started);
            let heartbeat = shard.heartbeat_details.iter().flat_map(|details| &details.payloads);
            for checkpoint in heartbeat
                .flat_map(|payload| serde_json::from_slice::<ShardCheckpoint>(&payload.data))
            {
                self.partial_shards += checkpoint.fraction_done;
                self.nodes = self.nodes.saturating_add(checkpoint.nodes);
            }
            if let Some(failure) = &shard.last_failure
                && let Some(FailureInfo::ApplicationFailureInfo(info)) = &failure.failure_info
                && info.r#type == DECLINED
            {
                self.decline_reasons.insert(failure.message.clone());
            }
        }
    }
}

fn subtotal(workflow: &WorkflowExecutionDescription) -> Option<Subtotal> {
    workflow.memo().get(SUBTOTAL_MEMO).ok()?
}
