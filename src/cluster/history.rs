//! Reads from a workflow's event history.

use std::collections::BTreeMap;

use futures_util::StreamExt;
use temporalio_client::{
    Client, HistoryEventFilterType, UntypedWorkflow, WorkflowFetchHistoryOptions,
};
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

/// The reason that was given for terminating a workflow. The SDK's result for it omits that.
pub async fn read_termination_reason(client: &Client, id: &str) -> Result<String, String> {
    let options = WorkflowFetchHistoryOptions::builder()
        .event_filter_type(HistoryEventFilterType::CloseEvent);
    let mut history =
        client.get_workflow_handle::<UntypedWorkflow>(id).fetch_history(options.build());
    let event = history.next().await.transpose().map_err(|error| cause(&error))?;
    Ok(match event.and_then(|event| event.attributes) {
        Some(Attributes::WorkflowExecutionTerminatedEventAttributes(event)) => event.reason,
        // A new count has reused the id since the termination.
        _ => String::new(),
    })
}
