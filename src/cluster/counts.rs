//! Starts and stops counts, and reads back the parcel that one was started with.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::StreamExt;
use temporalio_client::errors::{WorkflowInteractionError, WorkflowStartError};
use temporalio_client::{
    Client, WorkflowCancelOptions, WorkflowFetchHistoryOptions, WorkflowIdReusePolicy,
    WorkflowSignalOptions, WorkflowStartOptions, WorkflowTerminateOptions,
};
use temporalio_common::MemoValues;
use temporalio_common::protos::temporal::api::history::v1::history_event::Attributes;

use super::messages::{Assignment, ORDER_MEMO, Order, Part};
use super::server::cause;
use super::workflow::Count;
use super::{Parcel, Server};
use crate::input::quote;

/// A worker that takes a count over first replays its history, which may hold a large parcel.
const WORKFLOW_TASK_TIMEOUT: Duration = Duration::from_secs(30);

/// How long the workers get to wind a count up.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(3);

impl Server {
    /// Asking again for the same count under the same id is no fault, and starts nothing. The id
    /// of a count that ended without a total is free again.
    pub async fn start(
        &self,
        (id, task_queue): (&str, &str),
        parcel: &Parcel,
        shards: u32,
    ) -> Result<(), String> {
        let (label, mut parts) = parcel.pack()?;
        let order = Order { id: id.to_owned(), shards, parcel: label };
        let mut memo = MemoValues::new();
        memo.insert(ORDER_MEMO, order.clone());
        let options = WorkflowStartOptions::new(task_queue, id)
            .id_reuse_policy(WorkflowIdReusePolicy::AllowDuplicateFailedOnly)
            .task_timeout(WORKFLOW_TASK_TIMEOUT)
            .memo(memo)
            .build();
        match self
            .client
            .start_workflow(Count::run, Assignment::Count(order.clone()), options)
            .await
        {
            Ok(_) => {}
            Err(WorkflowStartError::AlreadyStarted { .. }) => {
                if self.describe_count(id).await?.0 != order {
                    return Err(format!("there is already a different count {}", quote(id)));
                }
                // Its caller may have been stopped halfway.
                let sent =
                    read_parts(&self.client, &order).await.map_err(|cause| self.blame(cause))?;
                parts.retain(|part| !sent.contains_key(&part.index));
            }
            Err(error) => return Err(self.blame(cause(&error))),
        }
        let workflow = self.client.get_workflow_handle::<Count>(id);
        for part in parts {
            let sent =
                workflow.signal(Count::take_part, part, WorkflowSignalOptions::default()).await;
            sent.map_err(|error| self.blame(cause(&error)))?;
        }
        Ok(())
    }

    /// Returns once the count has ended, one way or another.
    pub async fn cancel(&self, id: &str) -> Result<(), String> {
        // So that no other kind of workflow is stopped by a slip.
        self.describe_count(id).await?;
        let workflow = self.client.get_workflow_handle::<Count>(id);
        let stopped = async {
            workflow.cancel(WorkflowCancelOptions::default()).await?;
            let ending = workflow.get_result(Default::default());
            if tokio::time::timeout(CANCEL_TIMEOUT, ending).await.is_ok() {
                return Ok(());
            }
            // Cancelling takes a worker, and terminating does not.
            let reason = "cancelled, and no worker answered";
            workflow.terminate(WorkflowTerminateOptions::builder().reason(reason).build()).await
        };
        match stopped.await {
            Ok(()) | Err(WorkflowInteractionError::NotFound(_)) => Ok(()),
            Err(error) => Err(self.blame(cause(&error))),
        }
    }
}

/// The parts that have arrived, by index. They are at the head of the history.
pub async fn read_parts(client: &Client, order: &Order) -> Result<BTreeMap<usize, Part>, String> {
    let workflow = client.get_workflow_handle::<Count>(&order.id);
    let mut history = workflow.fetch_history(WorkflowFetchHistoryOptions::default());
    let mut parts = BTreeMap::new();
    while parts.len() < order.parcel.parts
        && let Some(event) = history.next().await
    {
        if let Some(Attributes::WorkflowExecutionSignaledEventAttributes(signal)) =
            event.map_err(|error| cause(&error))?.attributes
        {
            let payloads = signal.input.into_iter().flat_map(|input| input.payloads);
            let signalled =
                payloads.flat_map(|payload| serde_json::from_slice::<Part>(&payload.data));
            parts.extend(signalled.map(|part| (part.index, part)));
        }
    }
    Ok(parts)
}
