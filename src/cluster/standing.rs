//! How far a count is. All of it is read from the server, so it needs no worker.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use futures_util::future::try_join_all;
use temporalio_client::errors::{WorkflowGetResultError, WorkflowInteractionError};
use temporalio_client::{WorkflowExecutionDescription, WorkflowExecutionStatus};
use temporalio_common::protos::temporal::api::enums::v1::PendingActivityState;
use temporalio_common::protos::temporal::api::failure::v1::Failure;
use temporalio_common::protos::temporal::api::failure::v1::failure::FailureInfo;

use super::Server;
use super::messages::{Checkpoint, DECLINED, ORDER_MEMO, Order, TALLY_MEMO, Tally, Total};
use super::server::cause;
use super::workflow::Count;
use crate::input::quote;

pub struct Standing {
    pub shards: u32,
    pub task_queue: String,
    /// From its start, to now or to its end.
    pub elapsed: Duration,
    /// Whether a worker has read the problem, so that the shards are out.
    pub has_begun: bool,
    pub underway: Underway,
    pub ending: Option<Ending>,
}

#[derive(Default)]
pub struct Underway {
    pub shards_done: u32,
    pub shards_running: u32,
    /// The sum of the shares that are done of the unfinished shards.
    partly_done: f64,
    pub nodes: i64,
    /// Why workers have left shards to others.
    pub refusals: BTreeSet<String>,
}

pub enum Ending {
    Counted(Total),
    Cancelled,
    Failed(String),
}

impl Standing {
    /// An estimate, which takes all shards to be of one size.
    pub fn fraction_done(&self) -> f64 {
        (f64::from(self.underway.shards_done) + self.underway.partly_done) / f64::from(self.shards)
    }
}

impl Server {
    pub async fn standing(&self, id: &str) -> Result<Standing, String> {
        let (order, count) = self.describe_count(id).await?;
        let mut underway = Underway::default();
        underway.add(&count);
        // A group is in the count's tally or among its pending children, and never both.
        let groups =
            count.raw().pending_children.iter().map(|child| self.describe(&child.workflow_id));
        try_join_all(groups).await?.iter().flatten().for_each(|group| underway.add(group));

        let ending = match count.status() {
            WorkflowExecutionStatus::Running | WorkflowExecutionStatus::Paused => None,
            _ => Some(self.ending(id).await?),
        };
        let end = count.close_time().unwrap_or_else(SystemTime::now);
        let elapsed = count.start_time().and_then(|start| end.duration_since(start).ok());
        Ok(Standing {
            shards: order.shards,
            task_queue: count.task_queue().to_owned(),
            elapsed: elapsed.unwrap_or_default(),
            has_begun: tally(&count).is_some(),
            underway,
            ending,
        })
    }

    /// Waits for the count to end.
    pub async fn ending(&self, id: &str) -> Result<Ending, String> {
        match self.client.get_workflow_handle::<Count>(id).get_result(Default::default()).await {
            Ok(total) => Ok(Ending::Counted(total)),
            Err(WorkflowGetResultError::Failed(error)) => {
                Ok(Ending::Failed(first_cause(error.failure())))
            }
            Err(
                WorkflowGetResultError::Cancelled { .. }
                | WorkflowGetResultError::Terminated { .. },
            ) => Ok(Ending::Cancelled),
            Err(WorkflowGetResultError::Rpc(status)) => Err(self.blame(cause(&status))),
            Err(error) => Err(self.blame(cause(&error))),
        }
    }

    pub(super) async fn describe_count(
        &self,
        id: &str,
    ) -> Result<(Order, WorkflowExecutionDescription), String> {
        let missing = || format!("Temporal at {} has no count {}", self.address, quote(id));
        let count = self.describe(id).await?.ok_or_else(missing)?;
        let order = count.memo().get(ORDER_MEMO).ok().flatten();
        Ok((order.ok_or_else(|| format!("the workflow {} is not a count", quote(id)))?, count))
    }

    async fn describe(&self, id: &str) -> Result<Option<WorkflowExecutionDescription>, String> {
        match self.client.get_workflow_handle::<Count>(id).describe(Default::default()).await {
            Ok(description) => Ok(Some(description)),
            Err(WorkflowInteractionError::NotFound(_)) => Ok(None),
            Err(error) => Err(self.blame(cause(&error))),
        }
    }
}

impl Underway {
    fn add(&mut self, workflow: &WorkflowExecutionDescription) {
        let tally = tally(workflow).unwrap_or_default();
        self.shards_done += tally.shards;
        self.nodes = self.nodes.saturating_add(tally.nodes);
        for shard in &workflow.raw().pending_activities {
            self.shards_running += u32::from(shard.state() == PendingActivityState::Started);
            let heartbeat = shard.heartbeat_details.iter().flat_map(|details| &details.payloads);
            for at in
                heartbeat.flat_map(|payload| serde_json::from_slice::<Checkpoint>(&payload.data))
            {
                self.partly_done += at.fraction_done;
                self.nodes = self.nodes.saturating_add(at.nodes);
            }
            if let Some(failure) = &shard.last_failure
                && let Some(FailureInfo::ApplicationFailureInfo(info)) = &failure.failure_info
                && info.r#type == DECLINED
            {
                self.refusals.insert(failure.message.clone());
            }
        }
    }
}

fn tally(workflow: &WorkflowExecutionDescription) -> Option<Tally> {
    workflow.memo().get(TALLY_MEMO).ok()?
}

/// The outer failures say only that an activity or a child failed.
fn first_cause(failure: &Failure) -> String {
    failure.cause.as_deref().map_or_else(|| failure.message.clone(), first_cause)
}
