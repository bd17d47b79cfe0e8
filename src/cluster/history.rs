//! Reads from a workflow's event history.

use std::collections::BTreeMap;

use futures_util::StreamExt;
use temporalio_client::{Client, UntypedWorkflow, WorkflowFetchHistoryOptions};
use temporalio_common::protos::temporal::api::history::v1::history_event::Attributes;

use super::client::cause;
use super::messages::{CountRequest, PayloadChunk};

/// The payload's chunks that have arrived, by index. They are near the start of the history.
pub async fn read_chunks(
    client: &Client,
    request: &CountRequest,
) -> Result<BTreeMap<usize, PayloadChunk>, String> {
    let workflow = client.get_workflow_handle::<UntypedWorkflow>(&request.id);
    let mut history = workflow.fetch_history(WorkflowFetchHistoryOptions::default());
    let mut chunks = BTreeMap::new();
    while chunks.len() < request.payload.chunks
        && let Some(event) = history.next().await
    {
        if let Some(Attributes::WorkflowExecutionSignaledEventAttributes(signal)) =
            event.map_err(|error| cause(&error))?.attributes
        {
            let inputs = signal.input.into_iter().flat_map(|input| input.payloads);
            let received =
                inputs.flat_map(|input| serde_json::from_slice::<PayloadChunk>(&input.data));
            chunks.extend(received.map(|chunk| (chunk.index, chunk)));
        }
    }
    Ok(chunks)
}
