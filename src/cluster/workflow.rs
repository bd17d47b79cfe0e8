//! The workflow, which fans shards out and sums them.
//!
//! Temporal allows a workflow 2,000 pending activities, 51,200 events and 8 MiB of heartbeats and
//! other state. So a large count is cut into groups, each a child of the same workflow:
//!
//! ```text
//! the count      up to 1,000 groups, 20 open at a time     at most 10 events a group
//!   a group      up to 1,000 shards, 100 open at a time    at most 7 events a shard
//! ```
//!
//! Continuing as new would bound the history too. But every machine would wait for the slowest
//! shard of each run, and the first run, which holds the parcel, would be deleted in mid-count.
//!
//! Temporal records one result for an activity or a child, however often it was tried. That is why
//! nothing is counted twice.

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
use super::messages::{Assignment, Order, Part, ShardOrder, TALLY_MEMO, Tally, Terms, Total};

pub const OPEN_SHARDS: usize = 100;
const OPEN_GROUPS: usize = 20;
const MAX_GROUPS: u32 = 1_000;

/// A worker that is silent for this long is taken for dead.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(15);

/// Temporal wants a limit. A shard that passes it only goes on as a new attempt.
const ATTEMPT_TIMEOUT: Duration = Duration::from_hours(365 * 24);

const LONGEST_RETRY_INTERVAL: Duration = Duration::from_secs(10);

/// For the caller to send the parcel, and again for a worker to read and index it.
const PARCEL_TIMEOUT: Duration = Duration::from_mins(10);

type Context = WorkflowContext<Count>;

#[workflow]
#[derive(Default)]
pub struct Count {
    /// Only their indexes: workers read the parts from the history.
    parts: BTreeSet<usize>,
}

#[workflow_methods]
impl Count {
    #[run(name = "backtrack.count.v1")]
    pub async fn run(
        context: &mut WorkflowContext<Self>,
        assignment: Assignment,
    ) -> WorkflowResult<Total> {
        let total = match assignment {
            Assignment::Count(order) => count(context, order).await,
            Assignment::Group { terms, first, end } => {
                let tally = sum_shards(context, &terms, first..end).await;
                tally.map(|tally| Total { tally, survey: None })
            }
        };
        total.map_err(|ending| match context.cancellation_token().is_cancelled() {
            true => WorkflowTermination::cancelled(),
            false => ending,
        })
    }

    #[signal(name = "part")]
    pub fn take_part(&mut self, _context: &mut SyncWorkflowContext<Self>, part: Part) {
        self.parts.insert(part.index);
    }
}

async fn count(context: &Context, order: Order) -> WorkflowResult<Total> {
    wait_for_parcel(context, &order).await?;
    // Local, so that it does not queue behind the shards of other counts.
    let options = LocalActivityOptions::builder().start_to_close_timeout(PARCEL_TIMEOUT);
    let options = options.retry_policy(retry_policy()).build();
    let survey = context.execute_local_activity(Activities::survey, order.clone(), options).await?;

    let (shards, terms) = (order.shards, Terms { order, basis: survey.basis.clone() });
    let tally = if !survey.needs_search {
        Tally { shards, ..Tally::default() }
    } else if shards as usize <= OPEN_SHARDS {
        sum_shards(context, &terms, 0..shards).await?
    } else {
        sum_groups(context, &terms).await?
    };
    Ok(Total { tally, survey: Some(survey) })
}

async fn wait_for_parcel(context: &Context, order: &Order) -> WorkflowResult<()> {
    let mut timer = std::pin::pin!(context.timer(PARCEL_TIMEOUT));
    select! {
        arrived = context.wait_condition(|count| count.parts.len() >= order.parcel.parts) => {
            timer.cancel();
            Ok(arrived?)
        }
        _ = timer.as_mut() => Err(failure("its caller left before the whole problem was sent")),
    }
}

async fn sum_groups(context: &Context, terms: &Terms) -> WorkflowResult<Tally> {
    // The groups of an earlier count of the same name may still be closing.
    let run = context.uuid4();
    let group = async |Range { start: first, end }| {
        let id = format!("{}/{first}-{}/{run}", terms.order.id, end - 1);
        let assignment = Assignment::Group { terms: terms.clone(), first, end };
        let options = ChildWorkflowOptions::workflow_id(id);
        let child = context.start_child_workflow(Count::run, assignment, options).await?;
        Ok(child.result().await?.tally)
    };
    sum(context, groups(terms.order.shards).map(group), OPEN_GROUPS).await
}

async fn sum_shards(context: &Context, terms: &Terms, shards: Range<u32>) -> WorkflowResult<Tally> {
    let shard = async |index: u32| {
        let options = ActivityOptions::with_start_to_close_timeout(ATTEMPT_TIMEOUT)
            .activity_id(index.to_string())
            .heartbeat_timeout(HEARTBEAT_TIMEOUT)
            .retry_policy(retry_policy())
            .build();
        let order = ShardOrder { terms: terms.clone(), index };
        Ok(context.execute_activity(Activities::count_shard, order, options).await?)
    };
    sum(context, shards.map(shard), OPEN_SHARDS).await
}

/// Keeps up to `most_open` pieces going, and the memo up to date with those that are done.
async fn sum(
    context: &Context,
    mut pieces: impl Iterator<Item: Future<Output = WorkflowResult<Tally>>>,
    most_open: usize,
) -> WorkflowResult<Tally> {
    let (mut open, mut tally) = (Vec::new(), Tally::default());
    loop {
        context.upsert_memo([(TALLY_MEMO, Some(MemoValue::new(tally)))])?;
        open.extend(pieces.by_ref().take(most_open - open.len()).map(Box::pin));
        if open.is_empty() {
            return Ok(tally);
        }
        for piece in take_ended(&mut open).await {
            tally = tally.plus(piece?).map_err(|status| failure(status.message()))?;
        }
    }
}

/// Waits until some have ended. It polls in a fixed order, as a replay needs.
async fn take_ended<F: Future + Unpin>(open: &mut Vec<F>) -> Vec<F::Output> {
    poll_fn(|task| {
        let mut ended = Vec::new();
        open.retain_mut(|piece| piece.poll_unpin(task).map(|end| ended.push(end)).is_pending());
        if ended.is_empty() { Poll::Pending } else { Poll::Ready(ended) }
    })
    .await
}

fn groups(shards: u32) -> impl Iterator<Item = Range<u32>> {
    let size = shards.div_ceil(MAX_GROUPS).max(OPEN_SHARDS as u32);
    (0..shards).step_by(size as usize).map(move |first| first..shards.min(first + size))
}

/// Without end, since machines come and go. What another attempt cannot mend is marked so.
fn retry_policy() -> RetryPolicy {
    RetryPolicy::builder().maximum_interval(LONGEST_RETRY_INTERVAL).build()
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

    /// A worker that could not replay these would strand the counts under way at an upgrade.
    #[tokio::test]
    async fn histories_of_format_1_replay() {
        let options = WorkflowReplayerOptions::new().register_workflow::<Count>().unwrap();
        let replayer = WorkflowReplayer::new(options.build()).unwrap();
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/cluster_format_1");
        for name in ["count", "count_of_groups", "group", "cancelled"] {
            let bytes = std::fs::read(format!("{folder}/{name}.binpb")).unwrap();
            let history = History::decode(&bytes[..]).unwrap();
            replayer.replay_workflow(history.into()).await.expect(name);
        }
    }
}
