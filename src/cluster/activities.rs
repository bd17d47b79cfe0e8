//! The workflow's two activities: the preflight of a problem, and the count of one shard.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use temporalio_sdk::ApplicationFailure;
use temporalio_sdk::activities::{ActivityContext, ActivityError, activities};
use tonic::{Code, Status};

use super::messages::{
    CountRequest, DECLINED, PayloadRef, Preflight, ShardCheckpoint, ShardInput, Subtotal,
};
use super::payload::ProblemPayload;
use super::prepared::PreparedProblem;
use super::{history, panics, retry, shard};
use crate::dictionaries::LocalFiles;
use crate::error;
use crate::runtime::Runtime;
use crate::search::Simd;

/// A worker that declined immediately would keep taking shards from those that can count them.
const DECLINE_DELAY: Duration = Duration::from_secs(1);

/// Each cached problem may hold a dictionary index.
const MAX_CACHED_PROBLEMS: usize = 4;

pub struct Activities {
    /// This worker's name in error messages.
    pub identity: String,
    pub runtime: Arc<Runtime>,
    pub heartbeat_interval: Duration,
    pub simd: Simd,
    pub files: LocalFiles,
    /// An LRU cache, with the most recently used problem first. It stays locked while a problem is
    /// being opened, so that two shards never open the same one.
    pub problems: tokio::sync::Mutex<VecDeque<(ProblemKey, Arc<PreparedProblem>)>>,
}

/// A payload, and the tree version that it was opened for. `None` stands for the newest.
type ProblemKey = (PayloadRef, Option<u32>);

#[activities]
impl Activities {
    /// Validates the problem, and fixes the tree on which every shard must be counted.
    #[activity(name = "backtrack.survey.v1")]
    pub async fn preflight(
        self: Arc<Self>,
        context: ActivityContext,
        request: CountRequest,
    ) -> Result<Preflight, ActivityError> {
        match panics::catch(self.prepared_problem(&context, &request, None)).await {
            Ok(problem) => Ok(problem.preflight.clone()),
            Err(status) => Err(ApplicationFailure::builder(self.report(&request, &status))
                .non_retryable(status.code() != Code::Unavailable)
                .build()
                .into()),
        }
    }

    #[activity(name = "backtrack.count_shard.v1")]
    pub async fn count_shard(
        self: Arc<Self>,
        context: ActivityContext,
        input: ShardInput,
    ) -> Result<Subtotal, ActivityError> {
        let checkpoint: Mutex<ShardCheckpoint> =
            Mutex::new(context.heartbeat_details().deserialize()?.unwrap_or_default());
        // Each heartbeat replaces the previous one, so it carries even an unchanged checkpoint.
        let heartbeat = || context.record_heartbeat(checkpoint.lock().clone());
        let send_heartbeats = async {
            loop {
                tokio::time::sleep(self.heartbeat_interval).await;
                if let Err(error) = heartbeat().await {
                    return error;
                }
            }
        };
        let attempt = async {
            let problem = self
                .prepared_problem(&context, &input.spec.request, Some(input.spec.tree.tree_version))
                .await?;
            shard::count(&self.runtime, problem, &input, &checkpoint).await
        };
        let status = tokio::select! {
            result = panics::catch(attempt) => match result {
                Ok(subtotal) => return Ok(subtotal),
                Err(status) => status,
            },
            () = context.cancelled() => return Err(ActivityError::cancelled()),
            error = send_heartbeats => return Err(error.into()),
        };

        let message = self.report(&input.spec.request, &status);
        let failure =
            retry::shard_failure(input.index, status.code(), message, &mut checkpoint.lock());
        heartbeat().await?;
        if failure.type_name() == Some(DECLINED) {
            tokio::time::sleep(DECLINE_DELAY).await;
        }
        Err(failure.into())
    }
}

impl Activities {
    async fn prepared_problem(
        self: &Arc<Self>,
        context: &ActivityContext,
        request: &CountRequest,
        tree_version: Option<u32>,
    ) -> Result<Arc<PreparedProblem>, Status> {
        let mut problems = self.problems.lock().await;
        let position = problems.iter().position(|((payload, opened_for), problem)| {
            let versions = [*opened_for, Some(problem.preflight.tree.tree_version)];
            *payload == request.payload && versions.contains(&tree_version)
        });
        let (key, problem) = match position.and_then(|position| problems.remove(position)) {
            Some(cached) => cached,
            None => {
                let chunks = history::read_chunks(&context.client(), request).await;
                let chunks = chunks.map_err(Status::unavailable)?;
                let (reference, worker) = (request.payload.clone(), self.clone());
                let open = move || {
                    let payload = ProblemPayload::from_chunks(&reference, &chunks)?;
                    PreparedProblem::open(payload, &worker.files, worker.simd, tree_version)
                };
                ((request.payload.clone(), tree_version), Arc::new(error::blocking(open).await?))
            }
        };
        problems.push_front((key, problem.clone()));
        problems.truncate(MAX_CACHED_PROBLEMS);
        Ok(problem)
    }

    /// Logs why an attempt failed, and returns the message for the client.
    fn report(&self, request: &CountRequest, status: &Status) -> String {
        tracing::warn!(id = request.id, cause = status.message(), "work given back");
        format!("on worker {}, {}", self.identity, status.message())
    }
}
