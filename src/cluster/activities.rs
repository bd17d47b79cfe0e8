//! What a worker does for the workflow: it surveys a problem, and counts shards.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use parking_lot::Mutex;
use temporalio_sdk::ApplicationFailure;
use temporalio_sdk::activities::{ActivityContext, ActivityError, activities};
use tonic::{Code, Status};

use super::messages::{Checkpoint, DECLINED, Label, Order, ShardOrder, Survey, Tally, too_many};
use super::subject::Subject;
use super::workflow::OPEN_SHARDS;
use super::{Parcel, counts};
use crate::dictionaries::LocalFiles;
use crate::error;
use crate::runtime::{Event, Runtime};
use crate::schema::{Shard, StopReason, Summary};
use crate::search::Simd;

/// How often a checkpoint is made, and the most often that one is sent.
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// The heartbeats of a workflow's open shards share its 8 MiB of state with a little else.
const MAX_TOKEN_BYTES: usize = (6 << 20) / OPEN_SHARDS;

/// A worker that declined at once would take shard after shard from those that can count them.
const DECLINING_PAUSE: Duration = Duration::from_secs(1);

/// Another worker can take a shard that was given back at once, so there is no backing off.
const HANDOVER_DELAY: Duration = Duration::from_millis(50);

/// How many problems stay read. Each may hold an index.
const MAX_SUBJECTS: usize = 4;

pub struct Activities {
    /// Names this worker in what it reports.
    pub identity: String,
    pub runtime: Arc<Runtime>,
    pub simd: Simd,
    pub files: LocalFiles,
    /// The latest used first. It stays locked while one is opened, so that none is opened twice.
    pub subjects: tokio::sync::Mutex<VecDeque<(Label, Arc<Subject>)>>,
}

#[activities]
impl Activities {
    /// Fixes the basis on which every shard must then be counted.
    #[activity(name = "backtrack.survey.v1")]
    pub async fn survey(
        self: Arc<Self>,
        context: ActivityContext,
        order: Order,
    ) -> Result<Survey, ActivityError> {
        match self.subject(&context, &order).await {
            Ok(subject) => Ok(subject.survey.clone()),
            Err(status) => {
                let is_final = status.code() != Code::Unavailable;
                Err(ApplicationFailure::builder(self.report(&order, &status))
                    .non_retryable(is_final)
                    .build()
                    .into())
            }
        }
    }

    /// Returns the tally of the whole shard, whichever attempts had a part in it.
    #[activity(name = "backtrack.count_shard.v1")]
    pub async fn count_shard(
        self: Arc<Self>,
        context: ActivityContext,
        shard: ShardOrder,
    ) -> Result<Tally, ActivityError> {
        let latest: Mutex<Checkpoint> =
            Mutex::new(context.heartbeat_details().deserialize()?.unwrap_or_default());
        // Each heartbeat replaces the last, so even one that has no news carries the checkpoint.
        let beat = || context.record_heartbeat(latest.lock().clone());
        let beating = async {
            loop {
                tokio::time::sleep(HEARTBEAT_INTERVAL).await;
                if let Err(error) = beat().await {
                    return error;
                }
            }
        };
        let status = tokio::select! {
            counted = self.count(&context, &shard, &latest) => match counted {
                Ok(tally) => return Ok(tally),
                Err(status) => status,
            },
            () = context.cancelled() => return Err(ActivityError::cancelled()),
            error = beating => return Err(error.into()),
        };

        beat().await?;
        let failure = ApplicationFailure::builder(self.report(&shard.terms.order, &status))
            .next_retry_delay(HANDOVER_DELAY);
        Err(match status.code() {
            Code::Unavailable => failure.build(),
            Code::OutOfRange => failure.non_retryable(true).build(),
            // The survey found the request sound, so the fault is this worker's. It must not cost
            // the days that the others have spent.
            _ => {
                tokio::time::sleep(DECLINING_PAUSE).await;
                failure.type_name(DECLINED.to_owned()).build()
            }
        }
        .into())
    }
}

impl Activities {
    /// Goes on from `latest`, and keeps that up to date.
    async fn count(
        self: &Arc<Self>,
        context: &ActivityContext,
        ShardOrder { terms, index }: &ShardOrder,
        latest: &Mutex<Checkpoint>,
    ) -> Result<Tally, Status> {
        let subject = self.subject(context, &terms.order).await?;
        subject.check_basis(&terms.basis)?;

        let Checkpoint { resume_token, nodes: nodes_before, fraction_done } = latest.lock().clone();
        let job = format!("{}/{index}", terms.order.id);
        if !resume_token.is_empty() {
            tracing::info!(job, nodes_before, fraction_done, "shard resumed");
        }
        let shard = Shard { index: *index as i32, count: terms.order.shards as i32 };
        let mut plan = self.runtime.prepare(move || subject.plan(shard, resume_token)).await?;
        plan.job = Some(job);
        plan.reporting.progress_interval = Some(HEARTBEAT_INTERVAL / 2);

        let in_all = |nodes: i64| nodes_before.saturating_add(nodes);
        let keep = |resume_token: String, nodes, fraction_done: Option<f64>| {
            let mut latest = latest.lock();
            latest.fraction_done = fraction_done.unwrap_or(latest.fraction_done);
            // An older token costs some work twice, and nothing else.
            if (1..=MAX_TOKEN_BYTES).contains(&resume_token.len()) {
                (latest.resume_token, latest.nodes) = (resume_token, in_all(nodes));
            }
        };
        let mut events = self.runtime.start(plan, Instant::now(), None);
        let summary: Summary = loop {
            match events.next().await.ok_or_else(error::internal)?? {
                Event::Progress(at) => keep(at.resume_token, at.nodes, at.fraction_done),
                Event::Summary(summary) => break summary,
                Event::Started(_) | Event::Steps(_) | Event::Solutions(_) => {}
            }
        };
        match summary.stop_reason() {
            StopReason::Exhausted => Ok(Tally {
                shards: 1,
                solutions: summary.solution_count,
                nodes: in_all(summary.nodes),
            }),
            StopReason::SolutionLimit => Err(too_many()),
            _ => {
                keep(summary.resume_token, summary.nodes, None);
                Err(Status::unavailable("it is shutting down"))
            }
        }
    }

    async fn subject(
        self: &Arc<Self>,
        context: &ActivityContext,
        order: &Order,
    ) -> Result<Arc<Subject>, Status> {
        let mut subjects = self.subjects.lock().await;
        let place = subjects.iter().position(|(label, _)| *label == order.parcel);
        let subject = match place.and_then(|place| subjects.remove(place)) {
            Some((_, subject)) => subject,
            None => {
                let parts = counts::read_parts(&context.client(), order).await;
                let parts = parts.map_err(Status::unavailable)?;
                let (label, worker) = (order.parcel.clone(), self.clone());
                let open = move || {
                    Subject::open(Parcel::unpack(&label, &parts)?, &worker.files, worker.simd)
                };
                Arc::new(error::blocking(open).await?)
            }
        };
        subjects.push_front((order.parcel.clone(), subject.clone()));
        subjects.truncate(MAX_SUBJECTS);
        Ok(subject)
    }

    /// Logs why an activity was given up, and words it for the caller.
    fn report(&self, order: &Order, status: &Status) -> String {
        tracing::warn!(id = order.id, cause = status.message(), "work given back");
        format!("on worker {}, {}", self.identity, status.message())
    }
}
