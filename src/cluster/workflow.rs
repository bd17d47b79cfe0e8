//! The workflow, which schedules the shards of a count and sums their results (fan-out, fan-in).
//!
//! Temporal allows a workflow 2,000 pending activities, 51,200 events and 8 MiB of heartbeats and
//! other state. So a large count is split into groups, each a child workflow of the same type:
//!
//! ```text
//! the count      up to 1,000 groups, 20 pending at a time     at most 10 events per group
//!   a group      up to 1,000 shards, 100 pending at a time    at most 7 events per shard
//! ```
//!
//! Continue-as-new would also bound the history. But every machine would wait for the slowest shard
//! of each run, and the first run, which holds the payload, would be deleted during the count.
//!
//! Temporal records one result for an activity or a child workflow, however many attempts it took,
//! so no shard is counted twice.

use std::collections::BTreeSet;
use std::future::poll_fn;
use std::ops::Range;
use std::task::Poll;
use std::time::Duration;

use futures_util::FutureExt;
use temporalio_common::RetryPolicy;
use temporalio_macros::{workflow, workflow_methods};
use temporalio_sdk::workflows::select;
use temporalio_sdk::{
    ActivityOptions, ApplicationFailure, CancellableFuture, ChildWorkflowOptions,
    LocalActivityOptions, MemoValue, SyncWorkflowContext, WorkflowContext, WorkflowResult,
    WorkflowTermination,
};

use super::activities::Activities;
use super::messages::{
    CountRequest, CountResult, CountSpec, MAX_PENDING_SHARDS, PayloadChunk, SUBTOTAL_MEMO,
    ShardInput, Subtotal, WorkflowInput,
};

const MAX_PENDING_GROUPS: usize = 20;
const MAX_GROUPS: u32 = 1_000;

/// A shard is retried if its worker sends no heartbeat for this long. It must exceed the longest
/// `--heartbeat-interval`.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(15);

/// Temporal requires a limit. A shard that exceeds it resumes in a new attempt.
const ATTEMPT_TIMEOUT: Duration = Duration::from_hours(365 * 24);

const MAX_RETRY_INTERVAL: Duration = Duration::from_secs(10);

/// The time allowed for the client to send the payload, and also for a worker's preflight.
const PAYLOAD_TIMEOUT: Duration = Duration::from_mins(10);

#[workflow]
#[derive(Default)]
pub struct CountWorkflow {
    /// The indexes of the chunks that have arrived. Workers read the contents from the history.
    chunks: BTreeSet<usize>,
}

#[workflow_methods]
impl CountWorkflow {
    #[run(name = "backtrack.count.v1")]
    pub async fn run(
        context: &mut WorkflowContext<Self>,
        input: WorkflowInput,
    ) -> WorkflowResult<CountResult> {
        let result = match input {
            WorkflowInput::Count(request) => count(context, request).await,
            WorkflowInput::Group { spec, first, end } => {
                let subtotal = sum_shards(context, &spec, first..end).await;
                subtotal.map(|subtotal| CountResult { total: subtotal, preflight: None })
            }
        };
        result.map_err(|error| match context.cancellation_token().is_cancelled() {
            true => WorkflowTermination::cancelled(),
            false => error,
        })
    }

    #[signal(name = "part")]
    pub fn receive_chunk(&mut self, _context: &mut SyncWorkflowContext<Self>, chunk: PayloadChunk) {
        self.chunks.insert(chunk.index);
    }
}

async fn count(
    context: &WorkflowContext<CountWorkflow>,
    request: CountRequest,
) -> WorkflowResult<CountResult> {
    wait_for_payload(context, &request).await?;
    // This is a local activity, so that it does not queue behind the shards of other counts.
    let options = LocalActivityOptions::builder().start_to_close_timeout(PAYLOAD_TIMEOUT);
    let options = options.retry_policy(retry_policy()).build();
    let preflight =
        context.execute_local_activity(Activities::preflight, request.clone(), options).await?;

    let (shards, spec) = (request.shards, CountSpec { request, tree: preflight.tree.clone() });
    let subtotal = if !preflight.needs_search {
        Subtotal { shards, ..Subtotal::default() }
    } else if shards as usize <= MAX_PENDING_SHARDS {
        sum_shards(context, &spec, 0..shards).await?
    } else {
        sum_groups(context, &spec).await?
    };
    Ok(CountResult { total: subtotal, preflight: Some(preflight) })
}

async fn wait_for_payload(
    context: &WorkflowContext<CountWorkflow>,
    request: &CountRequest,
) -> WorkflowResult<()> {
    let mut timer = std::pin::pin!(context.timer(PAYLOAD_TIMEOUT));
    select! {
        arrived = context.wait_condition(|count| count.chunks.len() >= request.payload.chunks) => {
            timer.cancel();
            Ok(arrived?)
        }
        _ = timer.as_mut() => Err(failure("the client stopped before it had sent the whole problem")),
    }
}

async fn sum_groups(
    context: &WorkflowContext<CountWorkflow>,
    spec: &CountSpec,
) -> WorkflowResult<Subtotal> {
    // The ids must be unique, because the groups of an earlier count with the same id may still be
    // closing.
    let run = context.uuid4();
    let group = async |Range { start: first, end }| {
        let id = format!("{}/{first}-{}/{run}", spec.request.id, end - 1);
        let input = WorkflowInput::Group { spec: spec.clone(), first, end };
        let options = ChildWorkflowOptions::workflow_id(id);
        let child = context.start_child_workflow(CountWorkflow::run, input, options).await?;
        Ok(child.result().await?.total)
    };
    sum(context, groups(spec.request.shards).map(group), MAX_PENDING_GROUPS).await
}

async fn sum_shards(
    context: &WorkflowContext<CountWorkflow>,
    spec: &CountSpec,
    shards: Range<u32>,
) -> WorkflowResult<Subtotal> {
    let shard = async |index: u32| {
        let options = ActivityOptions::with_start_to_close_timeout(ATTEMPT_TIMEOUT)
            .activity_id(index.to_string())
            .heartbeat_timeout(HEARTBEAT_TIMEOUT)
            .retry_policy(retry_policy())
            .build();
        let input = ShardInput { spec: spec.clone(), index };
        Ok(context.execute_activity(Activities::count_shard, input, options).await?)
    };
    sum(context, shards.map(shard), MAX_PENDING_SHARDS).await
}

/// Runs up to `max_pending` tasks at a time, and keeps the sum of the finished ones in the memo.
async fn sum(
    context: &WorkflowContext<CountWorkflow>,
    mut tasks: impl Iterator<Item: Future<Output = WorkflowResult<Subtotal>>>,
    max_pending: usize,
) -> WorkflowResult<Subtotal> {
    let (mut pending, mut subtotal) = (Vec::new(), Subtotal::default());
    loop {
        context.upsert_memo([(SUBTOTAL_MEMO, Some(MemoValue::new(subtotal)))])?;
        pending.extend(tasks.by_ref().take(max_pending - pending.len()).map(Box::pin));
        if pending.is_empty() {
            return Ok(subtotal);
        }
        for result in take_finished(&mut pending).await {
            subtotal = subtotal.checked_add(result?).map_err(|status| failure(status.message()))?;
        }
    }
}

/// Waits until at least one task has finished. Tasks are polled in a fixed order, so that a replay
/// is deterministic.
async fn take_finished<F: Future + Unpin>(pending: &mut Vec<F>) -> Vec<F::Output> {
    poll_fn(|context| {
        let mut finished = Vec::new();
        pending.retain_mut(|task| {
            task.poll_unpin(context).map(|output| finished.push(output)).is_pending()
        });
        if finished.is_empty() { Poll::Pending } else { Poll::Ready(finished) }
    })
    .await
}

fn groups(shards: u32) -> impl Iterator<Item = Range<u32>> {
    let size = shards.div_ceil(MAX_GROUPS).max(MAX_PENDING_SHARDS as u32);
    (0..shards).step_by(size as usize).map(move |first| first..shards.min(first + size))
}

/// Attempts are unlimited, because machines come and go. An activity marks a failure as
/// non-retryable if another attempt cannot fix it.
fn retry_policy() -> RetryPolicy {
    RetryPolicy::builder().maximum_interval(MAX_RETRY_INTERVAL).build()
}

fn failure(cause: &str) -> WorkflowTermination {
    ApplicationFailure::non_retryable(cause.to_owned()).into()
}

#[cfg(test)]
mod tests {
    use prost::Message;
    use temporalio_common::protos::temporal::api::history::v1::History;
    use temporalio_sdk::workflow_replayer::{WorkflowReplayer, WorkflowReplayerOptions};

    use super::*;

    #[test]
    fn groups_hold_each_shard_once_and_keep_every_history_short() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = [1, 100, 101, 100_000, 100_001, 999_999, 1_000_000];
        for shards in edges.into_iter().chain((0..500).map(|_| random.u32(1..=1_000_000))) {
            let groups: Vec<_> = groups(shards).collect();
            let follow = |next, group: &Range<u32>| (group.start == next).then_some(group.end);
            assert_eq!(groups.iter().try_fold(0, follow), Some(shards));
            assert!(groups.len() <= 1_000);
            assert!(groups.iter().all(|group| (1..=1_000).contains(&group.len())));
        }
    }

    /// If these histories did not replay, counts that were running during an upgrade would stall.
    #[tokio::test]
    async fn histories_of_format_1_replay() {
        let options = WorkflowReplayerOptions::new().register_workflow::<CountWorkflow>().unwrap();
        let replayer = WorkflowReplayer::new(options.build()).unwrap();
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/cluster_format_1");
        for name in ["count", "count_of_groups", "group", "cancelled"] {
            let bytes = std::fs::read(format!("{folder}/{name}.binpb")).unwrap();
            let history = History::decode(&bytes[..]).unwrap();
            replayer.replay_workflow(history.into()).await.expect(name);
        }
    }
}
