//! Starts and cancels counts.

use std::time::Duration;

use temporalio_client::errors::{WorkflowInteractionError, WorkflowStartError};
use temporalio_client::{
    WorkflowCancelOptions, WorkflowIdReusePolicy, WorkflowSignalOptions, WorkflowStartOptions,
    WorkflowTerminateOptions,
};
use temporalio_common::MemoValues;

use super::client::{TemporalClient, cause};
use super::history::read_chunks;
use super::messages::{CANCELLED_WITHOUT_WORKER, CountRequest, REQUEST_MEMO, WorkflowInput};
use super::payload::ProblemPayload;
use super::workflow::CountWorkflow;
use crate::input::quote;

/// A worker that takes over a workflow first replays its history, which may hold a large payload.
const WORKFLOW_TASK_TIMEOUT: Duration = Duration::from_secs(30);

/// How long to wait for a worker to cancel a count, before terminating it instead.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(3);

impl TemporalClient {
    /// Repeating a request with the same id succeeds, and starts nothing new. The id of a count
    /// that ended without a total can be reused.
    pub async fn start(
        &self,
        (id, task_queue): (&str, &str),
        payload: &ProblemPayload,
        shards: u32,
    ) -> Result<(), String> {
        let (reference, mut chunks) = payload.to_chunks()?;
        let request = CountRequest { id: id.to_owned(), shards, payload: reference };
        let mut memo = MemoValues::new();
        memo.insert(REQUEST_MEMO, request.clone());
        let options = WorkflowStartOptions::new(task_queue, id)
            .id_reuse_policy(WorkflowIdReusePolicy::AllowDuplicateFailedOnly)
            .task_timeout(WORKFLOW_TASK_TIMEOUT)
            .memo(memo)
            .build();
        match self
            .client
            .start_workflow(CountWorkflow::run, WorkflowInput::Count(request.clone()), options)
            .await
        {
            Ok(_) => {}
            Err(WorkflowStartError::AlreadyStarted { .. }) => {
                if self.describe_count(id).await?.0 != request {
                    return Err(format!("there is already a different count {}", quote(id)));
                }
                // The client that started it may have stopped before it sent every chunk.
                let sent = read_chunks(&self.client, &request)
                    .await
                    .map_err(|cause| self.call_error(cause))?;
                chunks.retain(|chunk| !sent.contains_key(&chunk.index));
            }
            Err(error) => return Err(self.call_error(cause(&error))),
        }
        let workflow = self.client.get_workflow_handle::<CountWorkflow>(id);
        for chunk in chunks {
            let sent = workflow
                .signal(CountWorkflow::receive_chunk, chunk, WorkflowSignalOptions::default())
                .await;
            sent.map_err(|error| self.call_error(cause(&error)))?;
        }
        Ok(())
    }

    /// Returns once the count has ended, whether by this cancellation or otherwise.
    pub async fn cancel(&self, id: &str) -> Result<(), String> {
        // This check keeps a mistyped id from stopping a workflow that is not a count.
        self.describe_count(id).await?;
        let workflow = self.client.get_workflow_handle::<CountWorkflow>(id);
        let stopped = async {
            workflow.cancel(WorkflowCancelOptions::default()).await?;
            let outcome = workflow.get_result(Default::default());
            if tokio::time::timeout(CANCEL_TIMEOUT, outcome).await.is_ok() {
                return Ok(());
            }
            // Cancellation needs a worker, but termination does not.
            let options = WorkflowTerminateOptions::builder().reason(CANCELLED_WITHOUT_WORKER);
            workflow.terminate(options.build()).await
        };
        match stopped.await {
            Ok(()) | Err(WorkflowInteractionError::NotFound(_)) => Ok(()),
            Err(error) => Err(self.call_error(cause(&error))),
        }
    }
}
